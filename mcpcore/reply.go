package mcpcore

import (
	"bytes"
	"cmp"
	"net/http"
	"strconv"
)

// jsonReply collects the SDK's event stream for a client that takes only JSON.
type jsonReply struct {
	header http.Header
	status int
	stream bytes.Buffer
}

func (j *jsonReply) Header() http.Header         { return j.header }
func (j *jsonReply) WriteHeader(status int)      { j.status = status }
func (j *jsonReply) Write(p []byte) (int, error) { return j.stream.Write(p) }

func (j *jsonReply) writeTo(w http.ResponseWriter, batch bool) {
	reply := j.stream.Bytes()
	if j.header.Get("Content-Type") == "text/event-stream" {
		reply = bytes.Join(responsesIn(reply), []byte(","))
		if batch {
			reply = append(append([]byte("["), reply...), ']')
		}
		j.header.Set("Content-Type", "application/json")
	}
	j.header.Set("Content-Length", strconv.Itoa(len(reply)))
	w.WriteHeader(cmp.Or(j.status, http.StatusOK))
	_, _ = w.Write(reply) // it fails only if the client has left
}

// responsesIn leaves out the notifications, for which JSON has no place.
func responsesIn(stream []byte) (responses [][]byte) {
	for line := range bytes.Lines(stream) {
		if data, ok := bytes.CutPrefix(line, []byte("data: ")); ok && body(data).method() == "" {
			responses = append(responses, bytes.TrimSpace(data))
		}
	}
	return responses
}
