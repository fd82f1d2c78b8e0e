package mcpcore

import (
	"context"
	"net/http"
	"time"
)

var unknownSession = &refusal{status: http.StatusNotFound, words: "The session has ended or never existed. Start a new one with initialize."}

// serveMCP stands in front of the SDK: it checks bearer, session and message,
// and hands the request on in the one form that the SDK takes.
func (h *Handler) serveMCP(w http.ResponseWriter, r *http.Request) *refusal {
	limitBodyTime(w, r)
	if preflight, refused := h.checkOrigin(w, r); preflight || refused != nil {
		return refused
	}
	sessionID := headerOf(r, sessionHeader)
	open := h.state.sessions.find(sessionID)
	c, refused := h.authenticate(w, r, open)
	switch {
	case refused != nil:
		return refused
	case r.Method == http.MethodPost:
		return h.servePost(w, r, c, open)
	case sessionID != "" && open == nil:
		return unknownSession
	case open == nil:
		w.Header().Set("Allow", "POST")
	case r.Method == http.MethodGet:
		return h.serveStream(w, r, c, open)
	case r.Method == http.MethodDelete:
		h.state.sessions.end(open)
		w.WriteHeader(http.StatusNoContent)
		return nil
	default:
		w.Header().Set("Allow", "GET, POST, DELETE")
	}
	return &refusal{status: http.StatusMethodNotAllowed, words: "Use POST. GET and DELETE need the Mcp-Session-Id that initialize returns."}
}

func (h *Handler) servePost(w http.ResponseWriter, r *http.Request, c *caller, open *session) *refusal {
	reading := time.Now()
	body, release, refused := c.readBody(w, r)
	defer release()
	if refused != nil {
		return refused
	}
	p, refused := parsePost(body)
	switch {
	case refused != nil:
	case h.stopped.Err() != nil && time.Since(reading) > time.Second: // an ordinary request may straddle a reload
		refused = &refusal{status: http.StatusServiceUnavailable, words: "The server was reloaded while this request came in. Send it again."}
	default:
		refused = h.dispatch(w, r, c, open, p)
	}
	return refused.answering(p.id())
}

// dispatch chooses between the SDK's transport with sessions and the one without.
func (h *Handler) dispatch(w http.ResponseWriter, r *http.Request, c *caller, open *session, p post) *refusal {
	sdk, ctx, version := h.state.sdk(), r.Context(), headerOf(r, versionHeader)
	initialize := p.method() == "initialize" && open == nil && p.version() < statelessVersion
	if initialize {
		version = "" // the body says which the client wants
	} else if refused := checkVersion(version, p.version()); refused != nil {
		return refused
	}
	transport, sessionID := sdk.stateful, headerOf(r, sessionHeader)
	switch {
	case !initialize && p.version() >= statelessVersion:
		transport, sessionID = sdk.stateless, ""
	case sessionID != "":
		if open == nil || !h.state.sessions.acquire(open) {
			return unknownSession
		}
		defer h.state.sessions.release(open, h.config.SessionTimeout)
	case initialize:
		// The session keeps this context, and with the request's it would keep all of Caddy's.
		var cancel context.CancelFunc
		ctx, cancel = context.WithCancel(context.Background())
		defer cancel()
	case version >= statelessVersion || p.method() == "server/discover":
		transport = sdk.stateless
	default:
		return &refusal{status: http.StatusBadRequest, words: "Send initialize first, and then its Mcp-Session-Id with every request."}
	}

	answer := &reply{to: w, asEvents: wantsEventStream(r), batch: p.batch}
	body, refused := p.forSDK(version >= statelessVersion, answer)
	if refused != nil {
		return refused
	}
	if body == nil {
		w.WriteHeader(http.StatusAccepted)
		return nil
	}
	transport.ServeHTTP(answer, c.requestForSDK(ctx, r, sessionID, version, body))
	return answer.finish()
}
