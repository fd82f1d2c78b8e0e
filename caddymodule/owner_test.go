package caddymodule

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestATANRequestOutlivesAReloadAndHoldsUpNoExit(t *testing.T) {
	t.Parallel()
	const secret = "what-hibiscus-sends-us"
	events := make(chan string, 10)
	webhook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var n struct{ Event string }
		_ = json.NewDecoder(r.Body).Decode(&n) // an empty event fails the test
		events <- n.Event
	}))
	defer webhook.Close()
	sim := newSimulator(t, simulator.Options{})
	config := withOptions(t, "approve_above 0\napprovals "+publicSite+"/approve anna\ntan_handler "+secret+"\nnotify "+webhook.URL+"/secret-topic",
		"\trespond /healthz", "basic_auth /approve* {\nanna "+passwordHash(t)+"\n}\nhandle /metrics {\nmetrics\n}\nrespond /healthz")
	s := start(t, sim, config)
	if err := sim.SetTAN(simulator.TAN{Type: simulator.TANNormal, URL: s.base + "/hibiscus-tan", User: "hibiscus", Password: secret}); err != nil {
		t.Fatal(err)
	}
	expectEvent := func(want string) {
		t.Helper()
		if got := <-events; got != want {
			t.Fatalf("notified of %q, want %s", got, want)
		}
	}
	first := signedIn(ask(s, s.Open()), "anna")
	expectEvent("approval_required")
	second := signedIn(ask(s, s.Open(), "amount", 99, "purpose", "Another bill"), "anna")
	expectEvent("approval_required")
	if metrics := s.at("/metrics").Do(http.MethodGet, "").Body; !strings.Contains(metrics, "_waiting_requests 2\n") || !strings.Contains(metrics, "_stuck_orders 0\n") {
		t.Errorf("no gauges in: %s", metrics)
	}
	approve(t, first)
	expectEvent("tan_required")

	s.reload(strings.Replace(config, "approve_above 0", "approve_above 0\napproval_timeout 1h", 1))
	form := "tan=" + simulator.RightTAN
	for _, field := range regexp.MustCompile(`name="(token|id)" value="(\w+)"`).FindAllStringSubmatch(first.Do(http.MethodGet, "").Body, -1) {
		form += "&" + field[1] + "=" + field[2]
	}
	answer := first
	answer.URL = s.base + "/approve/tan"
	expectStatus(t, "the TAN", answer.Do(http.MethodPost, form), http.StatusSeeOther)
	s.waitLog(`"outcome":"stored","owner":"anna","order_id":"1","order_status":"sent"`, 1)

	approve(t, second)
	expectEvent("tan_required")
	s.stop()
	s.waitLog(`"event":"tan","outcome":"abandoned"`, 1)
	if paid := len(sim.Payments()); paid != 1 {
		t.Errorf("the bank paid %d, want the one with a TAN", paid)
	}
}
