package caddymodule

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"syscall"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

const busyMessage = "message=Dieser MCP verarbeitet bereits eine Überweisung. Kein weiterer Auftrag wurde erstellt."

func TestFiftyEqualCallsAndARestartLeaveOneOrder(t *testing.T) {
	t.Parallel()
	sim := newSimulator(t, simulator.Options{})
	for range 2 {
		s := start(t, sim, "")
		var calls sync.WaitGroup
		together := make(chan struct{})
		for range 10 {
			session := s.Open()
			for range 5 {
				calls.Go(func() {
					<-together
					result := session.Call("create_transfer", mcptest.Bill())
					if reason := result.Get("reason"); result.IsError || reason != "busy" && reason != "duplicate" && result.Get("stored") != "true" {
						t.Error(result.Text)
					}
				})
			}
		}
		close(together)
		calls.Wait()
		s.stop()
	}
	expectSent(t, sim, 1, 1)
	if orders, paid := sim.Orders(), sim.Payments(); len(orders) != 1 || len(paid) != 1 || sim.Stats().Overlaps > 0 {
		t.Errorf("orders %+v, paid %+v, %+v", orders, paid, sim.Stats())
	}
}

func TestReloadInTheMiddleOfATransfer(t *testing.T) {
	t.Parallel()
	sim := newSimulator(t, simulator.Options{})
	s := start(t, sim, withOptions(t, clientBlock("anna", "scopes transfer")+clientBlock("ben", "")))
	gateway, anna, ben := s.Open(), s.As("anna-token").Open(), s.As("ben-token").Open()

	sim.Inject(simulator.CreateOrder, simulator.StoreLate, simulator.Once)
	gateway.Call("create_transfer", mcptest.Bill("amount", 7)).Expect("stored=null", "id=null")
	release := sim.HoldSync()
	answer := inBackground(func() mcptest.Result { return gateway.Call("create_transfer", mcptest.Bill()) })
	sim.WaitHeld()

	s.reload(withOptions(t, clientBlock("anna", "scopes balance")))
	gateway.Call("create_transfer", mcptest.Bill("amount", 1)).Expect("reason=busy", busyMessage)
	release()
	(<-answer).Expect("stored=true", "sync_status=completed")

	gateway.Call("create_transfer", mcptest.Bill("amount", 7, "repeat_of", "1")).Expect("reason=duplicate", "duplicate_of.id=null")
	anna.Call("create_transfer", mcptest.Bill("amount", 2)).Expect("reason=forbidden")
	anna.Call("get_balance", nil).Expect("count=3")
	expectStatus(t, "a removed token", ben.Request("ping", mcptest.Args{}), http.StatusUnauthorized)
	expectSent(t, sim, 2, 1)
}

func TestHandlersShareAGateOnlyForOneHibiscus(t *testing.T) {
	t.Parallel()
	sim, other := newSimulator(t, simulator.Options{}), newSimulator(t, simulator.Options{PlainHTTP: true, PathPrefix: "/bank"})
	handler := func(path, upstream string) string {
		return fmt.Sprintf("hibiscus_mcp %s {\nupstream %s\npassword {env.HIBISCUS_STORE_PASSWORD}\ngateway {env.HIBISCUS_MCP_GATEWAY}\n}\n", path, upstream)
	}
	sameSpelledOtherwise := strings.Replace(sim.URL(), "https", "HTTPS", 1) + "/"
	s := start(t, sim, example(t, "\trespond /healthz", handler("/same", sameSpelledOtherwise)+handler("/other/mcp", other.URL())+"respond /healthz"))

	release := sim.HoldSync()
	answer := inBackground(func() mcptest.Result { return s.Open().Call("create_transfer", mcptest.Bill()) })
	sim.WaitHeld()
	s.at("/same").Open().Call("create_transfer", mcptest.Bill()).Expect("reason=busy")
	s.at("/other/mcp").Open().Call("create_transfer", mcptest.Bill()).Expect("sync_status=completed")
	release()
	(<-answer).Expect("sync_status=completed")
}

func TestSIGTERMLetsATransferEndAndAnswer(t *testing.T) {
	t.Parallel()
	sim := newSimulator(t, simulator.Options{})
	s := start(t, sim, "")
	session := s.Open()
	stream, err := session.Start(http.MethodGet, "")
	if err != nil || stream.StatusCode != http.StatusOK {
		t.Fatal(stream, err)
	}
	defer stream.Body.Close()
	release := sim.HoldSync()
	answer := inBackground(func() mcptest.Result { return session.Call("create_transfer", mcptest.Bill()) })
	sim.WaitHeld()

	s.signal(syscall.SIGTERM)
	if _, err := io.ReadAll(stream.Body); err != nil {
		t.Errorf("the idle stream did not end cleanly: %v", err)
	}
	release()
	(<-answer).Expect("sync_status=completed", "order_status=sent")
	s.waitExit()
}

func TestSIGTERMWaitsForATransferWhoseClientHasLeft(t *testing.T) {
	t.Parallel()
	sim := newSimulator(t, simulator.Options{})
	s := start(t, sim, "")
	session := s.Open()
	var leave context.CancelFunc
	session.Context, leave = context.WithCancel(t.Context())
	storing, goOn := make(chan struct{}), make(chan struct{})
	on(simulator.CreateOrder, func(*simulator.Simulator) { close(storing); <-goOn })(sim)
	gone := inBackground(func() mcptest.Result { return session.Call("create_transfer", mcptest.Bill()) })
	<-storing
	leave()
	<-gone

	s.HTTP.CloseIdleConnections()
	s.signal(syscall.SIGTERM)
	s.waitLog("servers shutting down", 1)
	close(goOn)
	s.waitExit()
	expectSent(t, sim, 1, 1)
	if paid := sim.Payments(); len(paid) != 1 || !strings.Contains(s.logged(), `"order_status":"sent"`) {
		t.Errorf("paid %+v, and logged:\n%s", paid, s.logged())
	}
}

func TestTheLongerPathWins(t *testing.T) {
	t.Parallel()
	sim := newSimulator(t, simulator.Options{})
	s := start(t, sim, example(t, "hibiscus_mcp {", "hibiscus_mcp /bank/* {",
		"\trespond /healthz", "hibiscus_mcp /bank/read {\nupstream "+sim.URL()+"\nscopes balance\n}\nrespond /healthz"))
	if got := s.at("/bank/read").As(testPassword).Open().Tools(); got != "get_balance" {
		t.Errorf("tools: %s", got)
	}
}

func TestAMatcherKeepsOtherNetworksOut(t *testing.T) {
	t.Parallel()
	sim := newSimulator(t, simulator.Options{})
	for network, want := range map[string]int{"192.168.0.0/16": http.StatusNotFound, "127.0.0.0/8": http.StatusOK} {
		s := start(t, sim, example(t, "hibiscus_mcp {", "@inside client_ip "+network+"\nhibiscus_mcp @inside {"))
		expectStatus(t, network, s.Initialize(), want)
		expectStatus(t, network, s.at("/mcp/").Initialize(), want)
	}
}
