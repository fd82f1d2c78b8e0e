package mcpcore

import (
	"net/http"
	"strings"
	"testing"
)

func TestOnlyListedPagesCallFromABrowser(t *testing.T) {
	const inspector, allowed = "http://localhost:6274", "Access-Control-Allow-Origin"
	config := everything()
	config.Origins = []string{"HTTP://Localhost:6274/", "https://chat.example.org:443"}
	r := newRigWithoutHibiscus(t, config)

	preflight := r.As("").With("Origin", inspector).With("Access-Control-Request-Headers", "authorization,mcp-session-id").Do(http.MethodOptions, "")
	expectStatus(t, "preflight", preflight, http.StatusNoContent)
	if h := preflight.Header; h.Get(allowed) != inspector || h.Get("Access-Control-Allow-Headers") != "authorization,mcp-session-id" || h.Get("Vary") != "Origin" {
		t.Errorf("preflight: %v", h)
	}
	for bearer, want := range map[string]int{testGateway: http.StatusOK, "wrong": http.StatusUnauthorized} {
		reply := r.As(bearer).With("Origin", "https://chat.example.org").Initialize()
		if h := reply.Header; reply.Status != want || h.Get(allowed) != "https://chat.example.org" || !strings.Contains(h.Get("Access-Control-Expose-Headers"), sessionHeader) {
			t.Errorf("%s: HTTP %d, %v", bearer, reply.Status, h)
		}
	}
	for _, origin := range []string{"null", "http://localhost:6275", "https://localhost:6274", inspector + ".example.org"} {
		expectStatus(t, origin, r.With("Origin", origin).Initialize(), http.StatusForbidden)
		expectStatus(t, origin, r.With("Origin", origin).Do(http.MethodOptions, ""), http.StatusForbidden)
	}
	expectStatus(t, "no browser", r.Initialize(), http.StatusOK)

	unlisted := newRigWithoutHibiscus(t, everything()).With("Origin", inspector)
	expectStatus(t, "a preflight with none listed", unlisted.As("").Do(http.MethodOptions, ""), http.StatusUnauthorized)
	if reply := unlisted.Initialize(); reply.Status != http.StatusOK || reply.Header.Get(allowed) != "" {
		t.Errorf("with none listed: HTTP %d, %v", reply.Status, reply.Header)
	}
}
