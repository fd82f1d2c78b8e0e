package mcpcore

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net/http"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tools"
)

const (
	// maxEnvelope bounds what the SDK gets of a message, apart from the arguments of a tool or a prompt.
	maxEnvelope = 4 << 10
	// Each notification repeats the progress token, so a longer one gets none.
	maxProgressToken = 256
	// missingMethod stands in a batch for one that we lack, for which the SDK would refuse all of it.
	missingMethod = "unknown"
)

// forSDK gives the body that the SDK gets, or nil if there is nothing to do. It
// tells the reply whether to expect progress.
func (p post) forSDK(stateless bool, answer *reply) ([]byte, *refusal) {
	var needed []message
	for _, m := range p.messages {
		if m.Method == "" || m.ID == nil && m.Method != "notifications/cancelled" {
			continue // a response, though we ask nothing, or a notification that changes nothing
		}
		if m.ID != nil && !slices.Contains(methods, m.Method) {
			if stateless || !p.batch {
				return nil, noSuchMethod(m.Method, stateless)
			}
			m.Method, m.Params = missingMethod, &params{}
		}
		if m.Result, m.Error = nil, nil; m.Params != nil {
			m.Params.trim(m.Method, stateless, answer.asEvents)
			answer.live = answer.live || m.Params.Meta.ProgressToken != nil
		}
		if len(m.ID)+m.Params.size() > maxEnvelope {
			return nil, invalid(jsonrpc.CodeInvalidParams, "The id and the parameters, apart from arguments, are larger than the limit of 4 KiB.")
		}
		needed = append(needed, m)
	}
	if needed == nil {
		return nil, nil
	}
	var whole any = needed
	if !p.batch {
		whole = &needed[0]
	}
	var body bytes.Buffer
	encoder := json.NewEncoder(&body)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(whole) // all of it was JSON before
	return body.Bytes(), nil
}

// trim drops what this request has no use for.
func (p *params) trim(method string, stateless, asEvents bool) {
	if method != "tools/call" && method != "prompts/get" {
		p.Arguments = nil
	}
	if !stateless {
		p.Meta.Version, p.Meta.Capabilities = "", nil
	}
	token := p.Meta.ProgressToken
	reports := method == "tools/call" && slices.ContainsFunc(tools.All, func(t *tools.Tool) bool { return t.Name == p.Name && t.ReachesBank })
	if !reports || !asEvents || len(token) > maxProgressToken || bytes.IndexAny(token, `"-0123456789`) != 0 {
		p.Meta.ProgressToken = nil
	}
}

func (p *params) size() int {
	if p == nil {
		return 0
	}
	return len(p.Name) + len(p.ProtocolVersion) + len(p.URI) + len(p.Cursor) + len(p.Level) + len(p.RequestID) + len(p.Notifications) + len(p.Meta.Version)
}

type callerKey struct{}

// requestForSDK gives the request as the SDK insists on it, with the caller in place of its bearer.
func (c *caller) requestForSDK(ctx context.Context, r *http.Request, sessionID, version string, body []byte) *http.Request {
	header := http.Header{
		"Accept":        {"application/json, text/event-stream"},
		"Content-Type":  {"application/json"},
		"Authorization": {"Bearer checked"},
	}
	for name, value := range map[string]string{
		sessionHeader: sessionID, versionHeader: version, "Mcp-Method": headerOf(r, "Mcp-Method"), "Mcp-Name": headerOf(r, "Mcp-Name"),
	} {
		if value != "" {
			header[name] = []string{value}
		}
	}
	forward := &http.Request{Method: r.Method, URL: r.URL, Header: header, Body: io.NopCloser(bytes.NewReader(body))}
	return forward.WithContext(context.WithValue(ctx, callerKey{}, c))
}
