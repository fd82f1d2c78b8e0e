package mcpcore

import (
	"net/http"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
)

func TestSessionEndsWhenIdleOrDeleted(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRigWithoutHibiscus(t, everything())
		used, idle, deleted := r.Open(), r.Open(), r.Open()
		expectStatus(t, "DELETE", deleted.Do(http.MethodDelete, ""), http.StatusNoContent)
		expectStatus(t, "after DELETE", ping(deleted), http.StatusNotFound)

		time.Sleep(59 * time.Minute)
		expectStatus(t, "after 59 minutes", ping(used), http.StatusOK)
		time.Sleep(time.Minute)
		synctest.Wait()
		expectStatus(t, "idle for an hour", ping(idle), http.StatusNotFound)
		expectStatus(t, "in use", ping(used), http.StatusOK)
		if got := r.handler.state.Sessions(); got != 1 {
			t.Errorf("%d sessions are open, want 1", got)
		}
	})
}

func TestLongestIdleSessionMakesRoom(t *testing.T) {
	r := newRigWithoutHibiscus(t, everything())
	table := &r.handler.state.sessions
	table.limit = 3
	busy, used, idle := r.Open(), r.Open(), r.Open()
	table.acquire(table.find(busy.Session))
	ping(used)

	newest := r.Open()
	expectStatus(t, "longest idle", ping(idle), http.StatusNotFound)
	for _, kept := range []mcptest.Client{busy, used, newest} {
		expectStatus(t, "kept", ping(kept), http.StatusOK)
		table.acquire(table.find(kept.Session))
	}
	if err := r.Initialize().Decode(new(any)); err == nil || table.count() != 3 {
		t.Errorf("with every session busy: %v, and %d sessions", err, table.count())
	}
	for _, kept := range []mcptest.Client{busy, busy, used, newest} {
		table.release(table.find(kept.Session), time.Hour)
	}
}

func TestRequestsThatOpenNoSession(t *testing.T) {
	r := newRigWithoutHibiscus(t, everything())
	expectStatus(t, "a call before initialize", r.Request("tools/list", mcptest.Args{}), http.StatusBadRequest)
	r.Do(http.MethodPost, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":7}}`)
	r.Do(http.MethodPost, `{"jsonrpc":"2.0","id":1,"method":"initialize"}`)
	r.Stateless = true
	expectStatus(t, "discover", r.Request("server/discover", mcptest.Args{}), http.StatusOK)
	if got := r.handler.state.Sessions(); got != 0 {
		t.Errorf("%d sessions are open", got)
	}
}

func TestDeletedSessionStillAnswersItsTransfer(t *testing.T) {
	r := newRig(t, everything())
	session, release := r.Open(), r.sim.HoldSync()
	answer := make(chan mcptest.Result)
	go func() { answer <- session.Call("create_transfer", mcptest.Bill()) }()
	r.sim.WaitHeld()
	expectStatus(t, "DELETE", session.Do(http.MethodDelete, ""), http.StatusNoContent)
	release()
	(<-answer).Expect("stored=true", "sync_status=completed")
}
