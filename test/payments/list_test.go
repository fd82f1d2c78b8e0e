package payments_test

import (
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestWhichBookingIsAnOrders(t *testing.T) {
	type booking = simulator.Transaction
	const marker = "MCP1-270101-00000000-7QK2M4XWJ5RBT"
	later := func(days int) func(*booking) { return func(t *booking) { t.Date = t.Date.AddDate(0, 0, days) } }
	for _, test := range []struct {
		name   string
		change func(*booking)
		booked bool
	}{
		{"the same day", later(0), true},
		{"five days later", later(5), true},
		{"six days later", later(6), false},
		{"the day before, as Hibiscus's clock may be ahead of the bank's", later(-1), true},
		{"two days before", later(-2), false},
		{"another account", onSavings, false},
		{"another amount", func(t *booking) { t.Cents-- }, false},
		{"money that came in", func(t *booking) { t.Cents *= -1 }, false},
		{"another IBAN", func(t *booking) { t.IBAN = landlord }, false},
		{"its reference", func(t *booking) { t.EndToEndID = "re-1" }, true},
		{"another reference", func(t *booking) { t.EndToEndID = "RE-2" }, false},
		{"its marker, nine days later", func(t *booking) { later(9)(t); t.CustomerRef = marker + "A" }, true},
		{"another marker", func(t *booking) { t.CustomerRef = marker + "B" }, false},
	} {
		atHome(t, test.name, func(h *home) {
			h.byHand(-10, sent, func(o *simulator.Order) { o.EndToEndID, o.PmtInfID = "RE-1", marker+"A" })
			h.paidOutside(10, 12_50, "x", test.change)
			equal(h.t, "status", h.list().Transfers[0].Status, map[bool]string{true: "booked", false: "sent"}[test.booked])
		})
	}
	atHome(t, "one booking accounts for one order, and a sent one chooses first", func(h *home) {
		h.byHand(-1)
		h.byHand(-1, sent)
		h.byHand(-1, sent)
		h.paidOutside(0, 12_50, "x")
		h.expectFates("3:sent 2:booked 1:pending")
	})
	atHome(t, "also one from before the list's period", func(h *home) {
		h.byHand(-33, sent)
		h.byHand(-31, sent)
		h.paidOutside(30, 12_50, "x")
		h.expectFates("2:sent")
	})
}

func TestTheLists(t *testing.T) {
	atHome(t, "pending_transfers has the unsent, and the recent", func(h *home) {
		h.byHand(-400)
		h.byHand(-32, sent)
		h.byHand(-31, sent)
		h.byHand(400)
		h.byHand(0, fromSavings)
		list := func(action string) string { return ids(h.call("pending_transfers", args{"action": action}).Transfers) }
		equal(h.t, "unsent and recent", list("list")+"|"+list("recent"), "4 5 1|4 5 3 1")
		h.hideSavings()
		equal(h.t, "with a hidden account", list("recent"), "4 3 1")
	})
	atHome(t, "and a held order under its first id and its true date", func(h *home) {
		h.fail(simulator.BankReject)
		list := h.call("pending_transfers", nil).text
		says(h.t, list, `"id":"1"`, `"termin":"15.01.2027"`, `"due_date":"2027-01-15"`, `"order_status":"pending"`, `"held":true`)
		lacks(h.t, list, "2199")
	})
	atHome(t, "list_transfers tells who made an order, and a copy is the owner's", func(h *home) {
		h.household(approveAbove(0))
		h.approve("stored", h.pay("approval_required", invoice).RequestID)
		h.CopyOrder(h.Orders()[0].ID)
		h.restart()
		var made []any
		for _, t := range h.list().Transfers {
			made = append(made, t.MadeBy, t.MadeOn, t.Approved)
		}
		equal(h.t, "made", line(made...), "Hibiscus false household 2027-01-15 true")
	})
	atHome(t, "it has the period and all that is open, and neither it nor a payment reads the years before", func(h *home) {
		h.AddOrders(simulator.ManyOrders(3650, h.day(-60))...)
		h.AddTransactions(simulator.ManyTransactions(3650, h.Today())...)
		old := h.byHand(-900, toLandlord, func(o *simulator.Order) { o.AccountID = simulator.OfflineID })
		later := h.byHand(900, toLandlord)
		h.byHand(0, toLandlord, fromSavings, sent)
		h.caller.Client.AccountIDs = []hibiscus.ID{1, 3}
		h.expectFates(later + ":scheduled " + old + ":pending")
		h.pay("stored", supplier(1))
		if rows := h.Stats().Rows; rows > 200 {
			h.t.Errorf("%d rows were read", rows)
		}
		equal(h.t, "ten days", h.call("list_transfers", args{"from": inDays(-80), "to": inDays(-71)}).Count, 10)
		says(h.t, h.call("list_transfers", args{"from": inDays(0), "to": inDays(-1)}).text, "swap them")
		says(h.t, h.call("list_transfers", args{"from": inDays(-401)}).text, "more than 400 days")
	})
}
