package mcpcore

import (
	"net/http"
	"time"
)

// keepAliveEvery is below the time after which clients and proxies drop a quiet stream.
const keepAliveEvery = 25 * time.Second

// serveStream holds a session's event stream open, but never a shutdown. We have
// nothing to announce, so it carries only comments.
func (h *Handler) serveStream(w http.ResponseWriter, r *http.Request, c *caller, open *session) *refusal {
	if refused := checkVersion(headerOf(r, versionHeader), ""); refused != nil {
		return refused
	}
	streams := &c.load().streams
	defer streams.Add(-1)
	if streams.Add(1) > maxStreams {
		w.Header().Set("Allow", "POST, DELETE") // 405 is MCP's word for "no stream", after which a client goes on
		return &refusal{status: http.StatusMethodNotAllowed, words: "This client has 1,000 event streams open. Tools work without one."}
	}
	w.Header().Set("Content-Type", "text/event-stream")
	w.Header().Set("Cache-Control", "no-cache, no-transform")
	w.Header().Set("X-Accel-Buffering", "no")
	tick := time.NewTicker(keepAliveEvery)
	defer tick.Stop()
	for more := true; more && sendPart(w, []byte(": ok\n\n")) == nil; {
		select {
		case <-tick.C:
		case <-open.ended:
			more = false
		case <-h.stopped.Done():
			more = false
		case <-r.Context().Done():
			more = false
		}
	}
	return nil
}
