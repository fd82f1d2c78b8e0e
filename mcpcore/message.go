package mcpcore

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const maxBatch = 100

// post is the body of a POST: one JSON-RPC message, or a batch of them.
type post struct {
	messages []message
	batch    bool
}

// message has fields only for what we use. The SDK gets it encoded anew, since
// it turns whatever else comes into maps of 60 times the size, and a session keeps them.
type message struct {
	JSONRPC string          `json:"jsonrpc"`
	ID      json.RawMessage `json:"id,omitempty"`
	Method  string          `json:"method"`
	Params  *params         `json:"params,omitempty"`
	Result  json.RawMessage `json:"result,omitempty"`
	Error   json.RawMessage `json:"error,omitempty"`
}

type params struct {
	Meta            meta            `json:"_meta,omitzero"`
	Name            string          `json:"name,omitempty"`
	Arguments       json.RawMessage `json:"arguments,omitempty"`
	ProtocolVersion json.RawMessage `json:"protocolVersion,omitempty"`
	URI             json.RawMessage `json:"uri,omitempty"`
	Cursor          json.RawMessage `json:"cursor,omitempty"`
	Level           json.RawMessage `json:"level,omitempty"`
	RequestID       json.RawMessage `json:"requestId,omitempty"`
	Notifications   json.RawMessage `json:"notifications,omitempty"`
}

type meta struct {
	Version       string          `json:"io.modelcontextprotocol/protocolVersion,omitempty"`
	Capabilities  *struct{}       `json:"io.modelcontextprotocol/clientCapabilities,omitempty"`
	ProgressToken json.RawMessage `json:"progressToken,omitempty"`
}

func invalid(code int, format string, args ...any) *refusal {
	return &refusal{status: http.StatusBadRequest, code: code, words: fmt.Sprintf(format, args...)}
}

// parsePost leaves a field of the wrong type empty, so [] passes for {}.
func parsePost(body []byte) (p post, refused *refusal) {
	raws := []json.RawMessage{body}
	if p.batch = bytes.HasPrefix(body, []byte("[")); p.batch {
		var first [maxBatch + 1]json.RawMessage // an array drops the rest
		if json.Unmarshal(body, &first) == nil {
			raws = slices.DeleteFunc(first[:], func(raw json.RawMessage) bool { return raw == nil })
		}
	}
	if len(raws) > maxBatch {
		return p, &refusal{status: http.StatusRequestEntityTooLarge, words: "The batch has more than the limit of 100 messages."}
	}
	if len(raws) == 0 {
		return p, invalid(jsonrpc.CodeInvalidRequest, "The batch is empty. Send one JSON-RPC message.")
	}
	p.messages = make([]message, len(raws))
	for i, raw := range raws {
		if _, broken := errors.AsType[*json.SyntaxError](json.Unmarshal(raw, &p.messages[i])); broken {
			return p, invalid(jsonrpc.CodeParseError, "The request body is not JSON. Send one JSON-RPC message in UTF-8.")
		}
		if refused := p.messages[i].check(); refused != nil {
			return p, refused
		}
	}
	return p, nil
}

func (m *message) check() *refusal {
	if string(m.ID) == "null" {
		m.ID = nil
	}
	if _, err := strconv.ParseInt(strings.TrimSuffix(string(m.ID), ".0"), 10, 64); err != nil && m.ID != nil && m.ID[0] != '"' {
		m.ID = nil
		return invalid(jsonrpc.CodeInvalidRequest, "The id must be a string or a whole number.")
	}
	switch {
	case m.JSONRPC != "2.0" || m.Method == "" && m.Result == nil && m.Error == nil:
		return invalid(jsonrpc.CodeInvalidRequest, `The message is no JSON-RPC. It needs "jsonrpc": "2.0" and a method.`)
	case m.ID == nil && m.Method != "" && !strings.HasPrefix(m.Method, "notifications/"):
		return invalid(jsonrpc.CodeInvalidRequest, "A request for %.40q needs an id.", m.Method)
	}
	return nil
}

// single gives the message, or an empty one for a batch.
func (p post) single() message {
	if p.batch || len(p.messages) == 0 {
		return message{}
	}
	return p.messages[0]
}

func (p post) id() json.RawMessage { return p.single().ID }
func (p post) method() string      { return p.single().Method }

// version is the one in _meta, where only stateless requests have it.
func (p post) version() string {
	if params := p.single().Params; params != nil {
		return params.Meta.Version
	}
	return ""
}
