package mcpcore

import (
	"context"
	"net/http"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

const numberedTransfer = `{"jsonrpc":"2.0","id":"t","method":"tools/call","params":{"name":"create_transfer","arguments":
	{"account_id":"1","recipient_name":"A","recipient_iban":"` + simulator.AnnaIBAN + `","amount":1,"purpose":"P"}}}`

const cancelTransfer = `{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"t"}}`

func TestCancelBeforeTheStoreStoresNothing(t *testing.T) {
	for _, stateless := range []bool{false, true} {
		r := newRig(t, everything()).withoutWatcher()
		reading, goOn := make(chan struct{}), make(chan struct{})
		r.sim.OnRequest(func(endpoint string) {
			if endpoint == simulator.FindOrders {
				r.sim.OnRequest(nil)
				close(reading)
				<-goOn
			}
		})
		client := r.Open()
		call := func() { client.Do(http.MethodPost, numberedTransfer) }
		cancel := func() { client.Do(http.MethodPost, cancelTransfer) }
		if stateless {
			client.Session, client.Stateless = "", true
			client.Context, cancel = context.WithCancel(t.Context())
			call = func() { client.Call("create_transfer", mcptest.Bill()) }
		}
		go call()
		<-reading
		cancel()
		r.handler.state.transfers.Close() // waits for the call, which only the cancel can end
		close(goOn)
		if stats := r.sim.Stats(); stats.Stores+stats.SyncPosts > 0 {
			t.Errorf("stateless=%v: %+v", stateless, stats)
		}
	}
}

func TestCancelAfterTheStoreStopsNothing(t *testing.T) {
	r := newRig(t, everything())
	session := r.Open()
	r.sim.OnRequest(func(endpoint string) {
		if endpoint == simulator.CreateOrder {
			session.Do(http.MethodPost, cancelTransfer)
			ping(session) // messages are read in order, so the cancel has arrived
		}
	})
	session.Do(http.MethodPost, numberedTransfer)
	r.handler.state.transfers.Close()
	if paid := r.sim.Payments(); len(paid) != 1 {
		t.Errorf("paid %+v", paid)
	}
}

func TestProgressOnlyForClientsThatAsk(t *testing.T) {
	session := newRig(t, everything()).Open()
	for amount, meta := range map[int]mcptest.Args{1: {}, 2: {"progressToken": "p"}} {
		reply := session.Request("tools/call", mcptest.Args{"name": "create_transfer", "arguments": mcptest.Bill("amount", amount), "_meta": meta})
		if strings.Contains(reply.Body, "notifications/progress") != (len(meta) > 0) {
			t.Errorf("with %v: %s", meta, reply.Body)
		}
	}
}
