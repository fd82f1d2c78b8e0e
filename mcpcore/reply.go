package mcpcore

import (
	"bytes"
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// maxWriteTime ends the connection of a client that has stopped reading, which would hold memory and the exit.
const maxWriteTime = 10 * time.Second

// reply collects what the SDK writes, and sends it in one piece. Only progress goes out as it comes.
type reply struct {
	to http.ResponseWriter
	// asEvents is false for a client that takes only JSON.
	asEvents, batch, live bool

	status  int
	pending []byte
	begun   bool
	err     error
}

func (r *reply) Header() http.Header    { return r.to.Header() }
func (r *reply) WriteHeader(status int) { r.status = status }

func (r *reply) Write(p []byte) (int, error) {
	r.pending = append(r.pending, p...)
	return len(p), r.err
}

// Flush is called by the SDK after each event.
func (r *reply) Flush() {
	if r.live && r.err == nil {
		r.err = sendPart(r.to, r.pending)
		r.pending, r.begun = r.pending[:0], true
	}
}

// finish sends the rest. An error that the SDK wrote in plain text becomes a refusal.
func (r *reply) finish() *refusal {
	switch kind := r.Header().Get("Content-Type"); {
	case r.begun:
		_ = send(r.to, r.pending, maxWriteTime) // the client has left
		return nil
	case strings.HasPrefix(kind, "text/plain"):
		return &refusal{status: r.status, code: jsonrpc.CodeInvalidRequest, words: string(bytes.TrimSpace(r.pending))}
	case kind == "text/event-stream" && !r.asEvents:
		r.pending = r.asJSON()
		r.Header().Set("Content-Type", "application/json")
	}
	sendWhole(r.to, cmp.Or(r.status, http.StatusOK), r.pending, maxWriteTime)
	return nil
}

// asJSON gives the responses among the events. A single request's is the last.
func (r *reply) asJSON() (last []byte) {
	var all [][]byte
	for line := range bytes.Lines(r.pending) {
		if data, ok := bytes.CutPrefix(line, []byte("data: ")); ok {
			last = bytes.TrimSpace(data)
			all = append(all, last)
		}
	}
	if r.batch {
		return slices.Concat([]byte("["), bytes.Join(all, []byte(",")), []byte("]"))
	}
	return last
}

// sendWhole gives the length, so that the client has its answer before the access log is written.
func sendWhole(w http.ResponseWriter, status int, body []byte, within time.Duration) {
	w.Header().Set("Content-Length", strconv.Itoa(len(body)))
	w.WriteHeader(status)
	_ = send(w, body, within) // the client has left
}

// send leaves its deadline on, for what the server writes after the handler.
func send(w http.ResponseWriter, data []byte, within time.Duration) error {
	control := http.NewResponseController(w)
	_ = control.SetWriteDeadline(time.Now().Add(within)) // a writer without deadlines has no connection
	_, err := w.Write(data)
	_ = control.Flush() // if it fails, so does the next write
	return err
}

// sendPart lifts the deadline again, since HTTP/2 would also end a quiet stream at it.
func sendPart(w http.ResponseWriter, data []byte) error {
	err := send(w, data, maxWriteTime)
	_ = http.NewResponseController(w).SetWriteDeadline(time.Time{})
	return err
}
