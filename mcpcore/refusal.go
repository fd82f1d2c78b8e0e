package mcpcore

import (
	"cmp"
	"encoding/json"
	"net/http"
)

// refusal is a JSON-RPC error of our own that says what to do, with its HTTP status.
type refusal struct {
	status int
	// code is JSON-RPC's. Default: -32000, which has no meaning of its own.
	code  int
	words string
	data  any
	id    json.RawMessage
}

// answering gives a refusal, if there is one, the id of its request.
func (r *refusal) answering(id json.RawMessage) *refusal {
	if r == nil {
		return nil
	}
	answer := *r
	answer.id = id
	return &answer
}

func (r *refusal) write(w http.ResponseWriter) {
	problem := map[string]any{"code": cmp.Or(r.code, -32000), "message": r.words}
	if r.data != nil {
		problem["data"] = r.data
	}
	message := map[string]any{"jsonrpc": "2.0", "error": problem}
	if r.id != nil { // MCP's schema allows none, but not null
		message["id"] = r.id
	}
	body, _ := json.Marshal(message) // all of it was JSON before
	w.Header().Set("Content-Type", "application/json")
	sendWhole(w, r.status, append(body, '\n'), maxBodyTime+maxWriteTime) // the server first waits for the rest of the request
}
