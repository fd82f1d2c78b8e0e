package transfer_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

func TestList(t *testing.T) {
	atCounter(t, "unsent and recent", func(c *counter) {
		c.add(like(-400, false, ""))
		c.add(like(-32, true, ""))
		c.add(like(-31, true, ""))
		c.add(like(400, false, ""))
		c.add(like(0, false, "")).Account = savings
		list := func(recent bool) string {
			var ids []hibiscus.ID
			c.call(func(caller transfer.Caller) {
				orders, err := c.process.service.Unsent(c.ctx, caller, recent)
				equal(c.t, "error", err, nil)
				for _, order := range orders {
					ids = append(ids, order.ID)
				}
			})
			return fmt.Sprint(ids)
		}
		equal(c.t, "unsent", list(false), "[4 5 1]")
		equal(c.t, "recent", list(true), "[4 5 3 1]")
		c.caller.Client.AccountIDs = []hibiscus.ID{checking}
		equal(c.t, "with a hidden account", list(true), "[4 3 1]")
	})
}

func TestWhoMayDeleteWhat(t *testing.T) {
	const (
		own      = "MCP1-270101-bbcd628c-A"
		others   = "MCP1-270101-00000000-A"
		notFound = "Pending transfer not found: 1"
	)
	var (
		unnamed        = policy.Client{Name: policy.Gateway}
		named          = policy.Client{Name: "household"}
		limited        = *household(100_00)
		limitedGateway = policy.Client{Name: policy.Gateway, MaxDaily: new(sepa.Amount(1))}
		savingsOnly    = policy.Client{Name: "household", AccountIDs: []hibiscus.ID{savings}}
	)
	for _, test := range []struct {
		name    string
		client  policy.Client
		order   hibiscus.Order
		refusal string
		warning []string
	}{
		{"the gateway, the owner's", unnamed, like(1, false, ""), "", nil},
		{"the gateway, a due one", unnamed, like(0, false, others), "", []string{"the bank may have it"}},
		{"the gateway, a sent one", unnamed, like(0, true, ""), notFound, nil},
		{"a named client, its own", named, like(-9, false, own), "", []string{"the bank may have it"}},
		{"a named client, the owner's", named, like(1, false, ""), "only orders that it made", nil},
		{"a named client, another's", named, like(1, false, others), "only orders that it made", nil},
		{"max_daily, not yet due", limited, like(1, false, own), "", nil},
		{"max_daily, due", limited, like(0, false, own), "not yet due", nil},
		{"the gateway with max_daily, due", limitedGateway, like(0, false, ""), "not yet due", nil},
		{"a hidden account", savingsOnly, like(1, false, others), notFound, nil},
	} {
		atCounter(t, test.name, func(c *counter) {
			c.caller.Client = &test.client
			stored := c.add(test.order)
			order, warning, err := c.delete(1)
			if test.refusal == "" {
				equal(c.t, "error", err, nil)
				equal(c.t, "purpose", order.Purpose, stored.Purpose)
			} else {
				says(c.t, fmt.Sprint(err), test.refusal)
			}
			says(c.t, warning, test.warning...)
			equal(c.t, "deleted", !stored.removed.IsZero(), test.refusal == "")
		})
	}
}

func TestWhenADeleteIsRefusedOrUnclear(t *testing.T) {
	for _, test := range []struct {
		name    string
		arrange func(*counter)
		want    string
		deletes int
	}{
		{"a sync runs", func(c *counter) { c.startSync() }, "is synchronizing", 0},
		{"a sync begins while the list is read", func(c *counter) { c.bend(readOrders, 1, func(*trip) { c.startSync() }) }, "is synchronizing", 0},
		{"a whole sync passes while the list is on its way", func(c *counter) {
			c.bend(readOrders, 1, func(t *trip) { c.startSync(); t.back = time.Second })
		}, "is synchronizing", 0},
		{"the page is unreadable", func(c *counter) { c.bend(readPage, 1, loseReply) }, "status is unreadable", 0},
		{"it is unreadable the second time", func(c *counter) { c.bend(readPage, 2, loseReply) }, "status is unreadable", 0},
		{"the orders are unreadable", func(c *counter) { c.bend(readOrders, 1, loseReply) }, "Nothing was deleted", 0},
		{"there is no connection", func(c *counter) { c.bend(deleteOrder, 1, refuseConnection) }, "Nothing was deleted", 0},
		{"the reply is lost", func(c *counter) { c.bend(deleteOrder, 1, loseReply) }, "is unknown", 1},
	} {
		atCounter(t, test.name, func(c *counter) {
			c.add(like(0, false, ""))
			test.arrange(c)
			_, _, err := c.delete(1)
			says(c.t, fmt.Sprint(err), test.want)
			equal(c.t, "deletes", len(c.last.sent[deleteOrder]), test.deletes)
		})
	}
}
