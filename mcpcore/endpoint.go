package mcpcore

import (
	"context"
	"encoding/json"
	"net/http"
	"time"
)

const (
	sessionHeader = "Mcp-Session-Id"
	versionHeader = "Mcp-Protocol-Version"
	// statelessVersion is the first protocol version without initialize and sessions.
	statelessVersion = "2026-07-28"
)

var unknownSession = &refusal{http.StatusNotFound, "The session has ended or never existed. Start a new one with initialize."}

// serveMCP stands in front of the SDK: it checks bearer and session, and hands
// the request on in the one form that the SDK takes.
func (h *Handler) serveMCP(w http.ResponseWriter, r *http.Request) *refusal {
	limitBodyTime(w, r)
	if preflight, refused := h.checkOrigin(w, r); preflight || refused != nil {
		return refused
	}
	sessionID := r.Header.Get(sessionHeader)
	open := h.state.sessions.find(sessionID)
	c, refused := h.authenticate(w, r, open)
	switch {
	case refused != nil:
		return refused
	case sessionID != "" && open == nil:
		return unknownSession
	case r.Method == http.MethodPost:
		return h.servePost(w, r, c, open)
	case r.Method == http.MethodGet && open != nil:
		h.serveStream(w, r, c)
		return nil
	case r.Method == http.MethodDelete && open != nil:
		h.state.sessions.end(open)
		w.WriteHeader(http.StatusNoContent)
		return nil
	}
	w.Header().Set("Allow", "POST")
	if open != nil {
		w.Header().Set("Allow", "GET, POST, DELETE")
	}
	return &refusal{http.StatusMethodNotAllowed, "Use POST. GET and DELETE need the Mcp-Session-Id that initialize returns."}
}

func (h *Handler) servePost(w http.ResponseWriter, r *http.Request, c *caller, open *session) *refusal {
	reading := time.Now()
	body, refused := readBody(w, r, c.arrived)
	if refused != nil {
		return refused
	}
	if h.stopped.Err() != nil && time.Since(reading) > time.Second { // an ordinary request may straddle a reload
		return &refusal{http.StatusServiceUnavailable, "The server was reloaded while this request came in. Send it again."}
	}
	sdk := h.state.sdk()
	target, forward := sdk.stateful, forSDK(r.Context(), r, c, body)
	if open != nil {
		if !h.state.sessions.acquire(open) {
			return unknownSession
		}
		defer h.state.sessions.release(open, h.config.SessionTimeout)
	} else {
		switch method := body.method(); {
		case method == "initialize":
			// The session keeps this context, and with the request's it would keep all of Caddy's.
			bare, cancel := context.WithCancel(context.Background())
			defer cancel()
			forward = forSDK(bare, r, c, body)
			forward.Header.Del(versionHeader) // the body says which version the client wants
		case method == "server/discover" || r.Header.Get(versionHeader) >= statelessVersion:
			target = sdk.stateless
		default:
			return &refusal{http.StatusBadRequest, "Send initialize first, and then its Mcp-Session-Id with every request."}
		}
	}
	if wantsEventStream(r) {
		target.ServeHTTP(w, forward)
		return nil
	}
	reply := jsonReply{header: w.Header()}
	target.ServeHTTP(&reply, forward)
	reply.writeTo(w, body.isBatch())
	return nil
}

// serveStream holds a session's event stream open, but never a shutdown.
func (h *Handler) serveStream(w http.ResponseWriter, r *http.Request, c *caller) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(h.stopped, cancel)()
	w.Header().Set("X-Accel-Buffering", "no")
	h.state.sdk().stateful.ServeHTTP(w, forSDK(ctx, r, c, nil))
}

// refusal is an HTTP error that says what to do.
type refusal struct {
	status int
	words  string
}

func (r *refusal) write(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(r.status)
	_ = json.NewEncoder(w).Encode(map[string]any{ // it fails only if the client has left
		"jsonrpc": "2.0", "id": nil, "error": map[string]any{"code": -32000, "message": r.words},
	})
}
