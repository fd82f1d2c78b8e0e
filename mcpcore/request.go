package mcpcore

import (
	"bytes"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"

	maxBody = 1 << 20
	// A body of largeBody or more, like a batch, waits for one of its client's few turns.
	largeBody = 64 << 10
	// The bearer is checked before the body is read, so a slow one would keep rights that are gone.
	maxBodyTime = 10 * time.Second
)

var (
	bodyTooLarge  = &refusal{status: http.StatusRequestEntityTooLarge, words: "The request body is larger than the limit of 1 MiB."}
	bodyTooSlow   = &refusal{status: http.StatusRequestTimeout, words: "The request body took longer than the limit of 10 s. Send it again."}
	bodyHasNoTurn = &refusal{status: http.StatusTooManyRequests, words: "Four batches or large requests of this client are under way. Send this one when they are answered."}
)

// headerOf takes a header that is repeated with one value, on one line or
// several, for that value. Different values stay a list, which nothing accepts.
func headerOf(r *http.Request, name string) string {
	all := strings.Join(r.Header[name], ", ")
	first, rest, repeated := strings.Cut(all, ",")
	if !repeated {
		return all
	}
	for value := range strings.SplitSeq(rest, ",") {
		if strings.TrimSpace(value) != strings.TrimSpace(first) {
			return all
		}
	}
	return strings.TrimSpace(first)
}

// limitBodyTime comes before the bearer check: a server reads on in a body that it has refused.
func limitBodyTime(w http.ResponseWriter, r *http.Request) {
	if r.ContentLength != 0 { // else the deadline would end the reply
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(maxBodyTime)) // readBody also checks the time
	}
}

// readBody gives the body, and a function to call once it is answered or refused.
func (c *caller) readBody(w http.ResponseWriter, r *http.Request) (body []byte, release func(), refused *refusal) {
	if release = func() {}; r.ContentLength > maxBody {
		return nil, release, bodyTooLarge
	}
	source := http.MaxBytesReader(w, r.Body, maxBody)
	body, err := io.ReadAll(io.LimitReader(source, largeBody))
	if err == nil && (len(body) == largeBody || bytes.HasPrefix(trimBody(body), []byte("["))) {
		ctx, cancel := context.WithDeadline(r.Context(), c.arrived.Add(maxBodyTime))
		defer cancel()
		done, noTurn := c.load().bodies.Acquire(ctx)
		if noTurn != nil {
			return nil, release, bodyHasNoTurn
		}
		release = done
		body, err = io.ReadAll(io.MultiReader(bytes.NewReader(body), source))
	}
	switch _, tooLarge := errors.AsType[*http.MaxBytesError](err); {
	case errors.Is(err, os.ErrDeadlineExceeded) || time.Since(c.arrived) > maxBodyTime:
		refused = bodyTooSlow
	case tooLarge:
		refused = bodyTooLarge
	case err != nil:
		refused = invalid(jsonrpc.CodeParseError, "The request body was cut off. Send it again.")
	}
	return trimBody(body), release, refused
}

func trimBody(body []byte) []byte { return bytes.TrimSpace(bytes.TrimPrefix(body, []byte("\ufeff"))) }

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
