package mcpcore

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"io"
	"mime"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
)

const (
	maxBody  = 1 << 20
	maxBatch = 100
	// The bearer is checked before the body is read, so a slow one would keep rights that are gone.
	maxBodyTime = 10 * time.Second
)

// body is one JSON-RPC message, or a batch of them.
type body []byte

// limitBodyTime comes before the bearer check: a server reads on in a body that it has refused.
func limitBodyTime(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength != 0 { // else the deadline would end the reply
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(maxBodyTime)) // readBody also checks the time
	}
}

func readBody(w http.ResponseWriter, r *http.Request, arrived time.Time) (body, *refusal) {
	tooLarge := &refusal{http.StatusRequestEntityTooLarge, "The request body is larger than the limit of 1 MiB."}
	if r.ContentLength > maxBody {
		return nil, tooLarge
	}
	raw, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if errors.Is(err, os.ErrDeadlineExceeded) || time.Since(arrived) > maxBodyTime {
		return nil, &refusal{http.StatusRequestTimeout, "The request body took longer than the limit of 10 s. Send it again."}
	}
	if _, ok := errors.AsType[*http.MaxBytesError](err); ok {
		return nil, tooLarge
	}
	b := body(bytes.TrimSpace(bytes.TrimPrefix(raw, []byte("\ufeff"))))
	if err != nil || !json.Valid(b) {
		return nil, &refusal{http.StatusBadRequest, "The request body is not JSON. Send one JSON-RPC message in UTF-8."}
	}
	var batch []json.RawMessage
	if b.isBatch() && json.Unmarshal(b, &batch) == nil && len(batch) > maxBatch {
		return nil, &refusal{http.StatusRequestEntityTooLarge, "The batch has more than the limit of 100 messages."}
	}
	return b, nil
}

func (b body) isBatch() bool { return b[0] == '[' }

// method is "" for anything but a single request.
func (b body) method() string {
	var message struct{ Method string }
	if json.Unmarshal(b, &message) != nil {
		return ""
	}
	return message.Method
}

// wantsEventStream is false for "*/*" too: such a client expects plain JSON.
func wantsEventStream(r *http.Request) bool {
	for accepted := range strings.SplitSeq(strings.Join(r.Header.Values("Accept"), ","), ",") {
		if kind, params, _ := mime.ParseMediaType(accepted); kind == "text/event-stream" {
			quality, err := strconv.ParseFloat(params["q"], 64)
			return err != nil || quality > 0
		}
	}
	return false
}

type callerKey struct{}

// forSDK gives the request as the SDK insists on it, with the caller in place of its bearer.
func forSDK(ctx context.Context, r *http.Request, c *caller, b body) *http.Request {
	header := http.Header{
		"Accept":        {"application/json, text/event-stream"},
		"Content-Type":  {"application/json"},
		"Authorization": {"Bearer checked"},
	}
	for name, values := range r.Header {
		if strings.HasPrefix(name, "Mcp-") {
			header[name] = values
		}
	}
	forward := &http.Request{Method: r.Method, URL: r.URL, Header: header, Body: io.NopCloser(bytes.NewReader(b))}
	return forward.WithContext(context.WithValue(ctx, callerKey{}, c))
}
