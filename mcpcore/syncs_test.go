package mcpcore

import (
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
)

func TestTheCapOnSyncsCountsOnlyThoseAskedForAndStarted(t *testing.T) {
	config, start := everything(), mcptest.Args{"action": "start"}
	config.Rights.MaxSyncs = 1
	r := newRig(t, config)
	session := r.Open()

	release, paid := r.sim.HoldSync(), make(chan mcptest.Result)
	go func() { paid <- session.Call("create_transfer", mcptest.Bill()) }()
	r.sim.WaitHeld()
	session.Call("synchronize", start).Expect("reason=busy")
	release()
	(<-paid).Expect("order_status=sent")

	session.Call("synchronize", start).Expect("sync_status=completed")
	r.Open().Call("synchronize", start).Expect("reason=forbidden", "sync_triggered=false", "message~das nächste Mal am", "next_action~Try again on")
	session.Call("synchronize", mcptest.Args{"action": "start", "resend": []string{"99"}}).Expect("reason=invalid") // judged as a payment
	session.Call("synchronize", nil).Expect("running=false")
	session.Call("create_transfer", mcptest.Bill("amount", "77.00")).Expect("order_status=sent")
	session.Call("create_transfer", mcptest.Bill("amount", "78.00", "execution_date", "2099-01-01")).Expect("order_status=scheduled", "sync_status=not_started")
	if stats := r.sim.Stats(); stats.SyncPosts != 3 {
		t.Errorf("want the syncs of two payments and one more, got %+v", stats)
	}
}
