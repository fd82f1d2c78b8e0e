package caddymodule

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestAChangeOfUpstreamHoldsUpNoRevocation(t *testing.T) {
	t.Parallel()
	sim, other := newSimulator(t, simulator.Options{NoTransactions: true}), newSimulator(t, simulator.Options{NoTransactions: true})
	config := func(upstream *simulator.Simulator, clients string) string {
		return withOptions(t, clients, "{$HIBISCUS_MCP_UPSTREAM_URL:https://hibiscus:8080}", upstream.URL())
	}
	s := start(t, sim, config(sim, clientBlock("ben", "")))
	release, payer := sim.HoldSync(), s.Open()
	answer := inBackground(func() mcptest.Result { return payer.Call("create_transfer", mcptest.Bill()) })
	sim.WaitHeld()

	s.reload(config(other, clientBlock("ben", "")))
	s.reload(config(other, ""))
	expectStatus(t, "a removed token", s.As("ben-token").Initialize(), http.StatusUnauthorized)
	s.reload(config(sim, ""))
	s.Open().Call("create_transfer", mcptest.Bill("amount", 1)).Expect("reason=busy")
	release()
	(<-answer).Expect("sync_status=completed")
}

func TestAClientThatStopsReadingDoesNotHoldUpTheExit(t *testing.T) {
	t.Parallel()
	s := start(t, newSimulator(t, simulator.Options{NoTransactions: true}), "")
	var calls []string
	for id := range 100 {
		calls = append(calls, fmt.Sprintf(`{"jsonrpc":"2.0","id":%d,"method":"tools/list"}`, id))
	}
	batch := "[" + strings.Join(calls, ",") + "]"
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.base, "http://"))
	if err != nil {
		t.Fatal(err)
	}
	defer conn.Close()
	_ = conn.(*net.TCPConn).SetReadBuffer(4096) // so that the reply cannot fit
	fmt.Fprintf(conn, "POST /mcp HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer %s\r\nMcp-Session-Id: %s\r\nContent-Length: %d\r\n\r\n%s",
		testGateway, s.Open().Session, len(batch), batch)
	if _, err := conn.Read(make([]byte, 1)); err != nil {
		t.Fatal(err)
	}
	s.HTTP.CloseIdleConnections()
	s.signal(syscall.SIGTERM)
	defer time.AfterFunc(45*time.Second, func() { _ = s.cmd.Process.Kill() }).Stop() // before Caddy's own minute
	s.waitExit()
}

func TestDebugLoggingIsWarnedOf(t *testing.T) {
	t.Parallel()
	sim := newSimulator(t, simulator.Options{NoTransactions: true})
	for option, want := range map[string]bool{"debug": true, "": false} {
		if s := start(t, sim, example(t, "admin off", "admin off\n"+option)); strings.Contains(s.logged(), "debug logging is on") != want {
			t.Errorf("with %q:\n%s", option, s.logged())
		}
	}
}
