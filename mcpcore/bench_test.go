package mcpcore

import (
	"net/http"
	"testing"
)

// BenchmarkBalance is for profiles of a call's whole path, the simulator's side included.
func BenchmarkBalance(b *testing.B) {
	r := newRig(b, everything())
	session, call := r.Open(), request("tools/call", `{"name":"get_balance","arguments":{}}`)
	b.ReportAllocs()
	for b.Loop() {
		if reply := r.serve(b.Context(), session, http.MethodPost, call, false); reply.Code != http.StatusOK {
			b.Fatal(reply.Body)
		}
	}
}
