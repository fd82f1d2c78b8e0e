package caddymodule

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestLogsAndMetrics(t *testing.T) {
	t.Parallel()
	sim := newSimulator(t, simulator.Options{})
	auditFile := filepath.Join(t.TempDir(), "audit.log")
	caddyfile := withOptions(t, clientBlock("anna", ""),
		"admin off", "admin off\ndebug\nlog audit {\ninclude http.handlers.hibiscus_mcp.audit\noutput file "+auditFile+"\n}",
		"\trespond /healthz", "handle /metrics {\nmetrics\n}\nrespond /healthz")
	s := start(t, sim, caddyfile)
	session := s.at("/mcp?token=" + testGateway).Open()

	for _, tool := range []string{"get_balance", "list_transactions", "summarize_transactions", "list_payees", "list_recurring", "pending_transfers"} {
		session.Call(tool, nil)
	}
	session.Call("create_transfer", mcptest.Bill())
	session.Call("create_transfer", mcptest.Bill())
	session.Call("create_transfer", mcptest.Bill("recipient_iban", simulator.AnnaIBAN+"0"))
	session.Call("create_transfer", mcptest.Bill("amount", 20000))
	session.Call("create_transfer", mcptest.Bill("execution_date", "2099-01-01"))
	session.Call("pending_transfers", mcptest.Args{"action": "delete", "id": 2})
	session.Call("synchronize", mcptest.Args{"action": "start"})
	s.As("anna-token").Open().Call("synchronize", nil)
	s.As("wrong-bearer").Initialize()
	mend := sim.Inject(simulator.FindAccounts, simulator.TruncatedReply, simulator.UntilCleared)
	session.Call("get_balance", nil)
	mend()

	s.reload(strings.Replace(caddyfile, "debug", "debug\ngrace_period 1m", 1))
	metrics := s.at("/metrics").With("Accept").Do(http.MethodGet, "").Body
	for _, want := range []string{
		`tool_calls_total{outcome="stored",tool="create_transfer"} 2`, `tool_calls_total{outcome="unreachable",tool="get_balance"} 1`,
		`upstream_duration_seconds_count{call="sepaueberweisung.create"} 3`, `refused_bearers_total{reason="wrong"} 1`, "sessions 2",
	} {
		if !strings.Contains(metrics, "caddy_hibiscus_mcp_"+want+"\n") {
			t.Errorf("the metrics lack %s", want)
		}
	}
	s.stop()

	audit, err := os.ReadFile(auditFile)
	if err != nil {
		t.Fatal(err)
	}
	var entries []string
	for line := range strings.Lines(string(audit)) {
		var e map[string]any
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			t.Fatal(err)
		}
		entries = append(entries, strings.ReplaceAll(fmt.Sprintf("%v %v %v %v", e["event"], e["client"], e["outcome"], e["order_id"]), " <nil>", ""))
	}
	want := "store gateway begun, transfer gateway stored 1, transfer gateway duplicate, transfer gateway invalid, " +
		"store gateway begun, transfer gateway refused, store gateway begun, transfer gateway stored 2, " +
		"delete gateway deleted 2, sync gateway completed, call anna forbidden, bearer wrong"
	if got := strings.Join(entries, ", "); got != want {
		t.Errorf("audit log:\n%s\nwant:\n%s", got, want)
	}

	all := s.logged() + string(audit) + metrics
	if !strings.Contains(all, "handled request") || !strings.Contains(all, `"level":"debug"`) {
		t.Errorf("no access log, or no debug level:\n%s", all)
	}
	for _, secret := range []string{
		testGateway, "anna-token", "wrong-bearer", "Blüte", session.Session, "DE37", "DE71", "Lindqvist", "Kinokarten", "2847,13", `"2847.13`, "Auftragslimit",
	} {
		if i := strings.Index(all, secret); i >= 0 {
			t.Errorf("%q is logged: %.300s", secret, all[max(0, i-200):])
		}
	}
}

func TestThrottleGoesByCaddysClientIP(t *testing.T) {
	t.Parallel()
	sim := newSimulator(t, simulator.Options{NoTransactions: true})
	for options, want := range map[string]int{
		"": http.StatusTooManyRequests,
		"servers {\ntrusted_proxies static 127.0.0.1/32\n}": http.StatusOK,
	} {
		s := start(t, sim, example(t, "admin off", "admin off\n"+options))
		for i := range 10 {
			s.As(fmt.Sprint("guess", i)).With("X-Forwarded-For", "192.0.2.1").Initialize()
		}
		expectStatus(t, "another address, with "+options, s.With("X-Forwarded-For", "192.0.2.2").Initialize(), want)
	}
}
