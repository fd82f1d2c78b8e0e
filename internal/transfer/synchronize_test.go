package transfer_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

func TestSynchronize(t *testing.T) {
	for _, test := range []struct {
		name           string
		arrange        func(*counter)
		want           string
		posts, alsoDue int
		warning        []string
	}{
		{"sends a due order", func(*counter) {}, "completed true", 1, 1, nil},
		{"shows no orders without the scope transfer", func(c *counter) { c.caller.Client.Scopes = []policy.Scope{policy.Sync} }, "completed true", 1, 0, nil},
		{"the orders are unreadable", func(c *counter) { c.bend(readOrders, 1, refuseConnection) }, "unreachable not_started false", 0, 0, nil},
		{"the orders hang", func(c *counter) { c.bend(readOrders, 1, loseReply) }, "unreachable not_started false", 0, 0, nil},
		{"the line drops", func(c *counter) {
			c.plan = func() syncPlan { return syncPlan{takes: time.Second, failure: lineDrops} }
		}, "failed true", 1, 1, []string{"The line dropped", "check the account"}},
		{"a sync runs", func(c *counter) { c.startSync() }, "sync_running not_started false", 0, 0, nil},
		{"a sync begins while the orders are read", func(c *counter) { c.bend(readOrders, 1, func(*trip) { c.startSync() }) }, "sync_running not_started false", 0, 0, nil},
		{"the page is unreadable", func(c *counter) { c.bend(readPage, 1, loseReply) }, "unreachable not_started false", 0, 0, nil},
	} {
		atCounter(t, test.name, func(c *counter) {
			order := c.add(like(0, false, ""))
			test.arrange(c)
			result := c.synchronize()
			equal(c.t, "result", strings.TrimSpace(string(result.Reason)+" "+verdict(result.Report)), test.want)
			equal(c.t, "POSTs", len(c.last.sent[postSync]), test.posts)
			equal(c.t, "also_due", len(result.AlsoDue), test.alsoDue)
			equal(c.t, "sent", order.Executed, test.want == "completed true")
			says(c.t, result.Warning.English, test.warning...)
		})
	}
}
