package caddymodule

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// Each case has a payee of its own, and leaves nothing due behind.
func TestABillIsPaidOnceWhoeverPaidItFirst(t *testing.T) {
	t.Parallel()
	sim := newSimulator(t, simulator.Options{NoTransactions: true})
	s := start(t, sim, "", "HIBISCUS_MCP_SCOPES=balance transfer sync").Open()
	name := func(payee int) string { return "Firma " + strings.Repeat(string(rune('A'+payee)), 4) }
	ago := func(payee, days int) simulator.Order {
		return simulator.Order{Name: name(payee), IBAN: simulator.IBAN(payee), Cents: 12_50, Due: sim.Today().AddDate(0, 0, -days)}
	}
	bill := func(payee int, changes ...any) mcptest.Args {
		return mcptest.Bill(append([]any{"recipient_name", name(payee), "recipient_iban", simulator.IBAN(payee)}, changes...)...)
	}
	expectPaid := func(payee, times int) {
		t.Helper()
		if paid := slices.DeleteFunc(sim.Payments(), func(p simulator.Payment) bool { return p.IBAN != simulator.IBAN(payee) }); len(paid) != times {
			t.Errorf("the bank paid payee %d %d times, want %d", payee, len(paid), times)
		}
	}

	// It was paid from the bank's app, or by standing order.
	sim.PayOutside(simulator.Payment{Name: name(1), IBAN: simulator.IBAN(1), Cents: 12_50, Purpose: "Dauerauftrag"})
	sim.FetchBookings()
	s.Call("create_transfer", bill(1)).Expect("reason=duplicate", "duplicate_of.id=booking-1", "duplicate_of.purpose="+mcptest.Absent)
	expectPaid(1, 1)

	// It is an entry of a batch.
	sim.AddBatch(simulator.Batch{Name: "Monatsende", Entries: []simulator.Order{ago(2, 0)}})
	s.Call("create_transfer", bill(2)).Expect("reason=duplicate", "duplicate_of.id=batch-1")
	s.Call("synchronize", mcptest.Args{"action": "start"}).Expect("also_due.0.id=batch-1")
	expectPaid(2, 1)

	// The invoice comes again two weeks later, and then as a reminder with a fee.
	first := ago(3, 14)
	first.Purpose, first.Executed = "Rechnung RE-900", true
	id := sim.AddOrder(first)
	s.Call("create_transfer", bill(3, "reference", "RE-900")).Expect("reason=duplicate", "duplicate_of.id="+id)
	s.Call("create_transfer", bill(3, "reference", "re-900", "amount", 17.5, "purpose", "Mahnung")).Expect("reason=duplicate")
	s.Call("create_transfers", mcptest.Args{"transfers": []any{bill(3, "purpose", first.Purpose)}}).Expect("results.0.reason=duplicate")
	expectPaid(3, 0)
	s.Call("create_transfer", bill(3, "reference", "RE-9001")).Expect("stored=true", "transfer.reference=RE-9001")

	// An overdue order is refused, and the sync that we advise sends it.
	sim.SetBookings(simulator.Bookings{DelayDays: 2})
	sim.AddOrder(ago(4, 20))
	s.Call("create_transfer", bill(4)).Expect("reason=duplicate", "duplicate_of.order_status=pending")
	s.Call("synchronize", mcptest.Args{"action": "start"}).Expect("sync_triggered=true")
	s.Call("create_transfer", bill(4)).Expect("reason=duplicate", "duplicate_of.order_status=sent")
	expectPaid(4, 1)

	// The line drops. The order is held, so the next sync leaves it alone, and a delete does not forget it.
	sim.SetBank(simulator.BankDrop)
	id = s.Call("create_transfer", bill(5)).Expect("order_status=pending", "cause=line_dropped", "held=true").Get("id")
	sim.SetBank(simulator.BankOK)
	s.Call("create_transfer", bill(6)).Expect("order_status=sent")
	s.Call("list_transfers", mcptest.Args{"status": "in_doubt"}).Expect("count=1", "transfers.0.id="+id, "transfers.0.made_by=gateway")
	s.Call("pending_transfers", mcptest.Args{"action": "delete", "id": id}).Expect("deleted=true")
	s.Call("create_transfer", bill(5)).Expect("reason=duplicate")
	expectPaid(5, 1)

	// Month-end is one call, also if the list comes as a JSON string.
	sim.SetBookings(simulator.Bookings{})
	sim.ResetStats()
	bills := []any{bill(1), bill(7), bill(8), bill(9), bill(10)}
	asString, _ := json.Marshal(bills)
	s.Call("check_transfers", mcptest.Args{"transfers": bills}).Expect("results.0.verdict=duplicate", "results.4.verdict=would_pay", "total=50.00")
	s.Call("create_transfers", mcptest.Args{"transfers": string(asString)}).Expect("results.0.reason=duplicate", "results.4.order_status=sent", "sync_triggered=true")
	s.Call("create_transfers", mcptest.Args{"transfers": bills}).Expect("results.4.reason=duplicate", "sync_status=not_started")

	for want, list := range map[string]any{
		"transfers: is required":            []any{},
		"has 21 items":                      slices.Repeat([]any{bill(11)}, 21),
		"transfers: item 2: recipient_iban": []any{bill(11), bill(12, "recipient_iban", "DE00")},
		`item 1: \"date\": unknown`:         []any{bill(11, "date", "2031-01-01")},
	} {
		s.Call("create_transfers", mcptest.Args{"transfers": list}).ExpectError(want).Expect("reason=invalid")
	}
	expectSent(t, sim, 4, 1)
}
