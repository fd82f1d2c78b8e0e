package payments_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func (h *home) requestsIn(long time.Duration) (count int) {
	h.OnRequest(func(string) { count++ })
	h.pass(long)
	h.OnRequest(nil)
	return count
}

func (h *home) looksIn(long time.Duration) int {
	h.ResetStats()
	h.pass(long)
	return h.Stats().PageGets
}

func TestWhenTheWatcherLooks(t *testing.T) {
	atHome(t, "never, with nothing to watch", func(h *home) {
		h.AddOrder(simulator.Order{Name: "X", IBAN: landlord, Cents: 1, Due: h.day(3)})
		h.restart()
		equal(h.t, "requests", h.requestsIn(30*24*time.Hour), 0)
	})
	atHome(t, "hourly while an order is open, daily once it is booked, and after two weeks no more", func(h *home) {
		h.pay("stored", invoice.with("execution_date", inDays(1)))
		h.pass(2 * time.Minute)
		equal(h.t, "in the next 59 minutes", h.requestsIn(58*time.Minute), 0)
		equal(h.t, "in the hour", h.requestsIn(2*time.Minute) > 0, true)
		h.dawn(1)
		h.scheduler()
		h.pass(2 * time.Minute)
		equal(h.t, "in the next 23 hours", h.requestsIn(23*time.Hour), 0)
		equal(h.t, "in the day", h.requestsIn(time.Hour) > 0, true)
		h.wait(15)
		equal(h.t, "after two weeks", h.requestsIn(30*24*time.Hour), 0)
	})
	atHome(t, "slowly during a quiet sync, and without holding up an exit", func(h *home) {
		h.SetBank(simulator.BankPush)
		h.pay("stored", invoice)
		if pages := h.looksIn(time.Minute); pages > 31 || pages == 0 {
			h.t.Errorf("%d page requests in a quiet minute, want 1 to 31", pages)
		}
		began := time.Now()
		h.stop()
		equal(h.t, "wait", time.Since(began), 0)
	})
	atHome(t, "in passthrough mode from the first call on", func(h *home) {
		h.passthrough = true
		h.restart()
		h.pay("stored", invoice.with("execution_date", inDays(1)))
		h.restart()
		equal(h.t, "without a password", h.requestsIn(2*time.Hour), 0)
		h.call("get_balance", nil)
		h.dawn(1)
		h.SetBank(simulator.BankDrop)
		h.scheduler()
		h.expectRows("held")
	})
}

func TestABillThatIsPaidElsewhere(t *testing.T) {
	for name, elsewhere := range map[string]func(*home){
		"by hand, weeks earlier": func(h *home) { h.paidOutside(0, 12_50, "RE 4711") },
		"from another account": func(h *home) {
			h.paidOutside(0, 12_13, "Re-Nr 4711", func(t *simulator.Transaction) { t.AccountID = simulator.SavingsID })
		},
		"by an order in Hibiscus": func(h *home) {
			h.AddOrder(simulator.Order{Name: "Anna", IBAN: anna, Cents: 12_50, Purpose: "Rechnung 4711", Due: h.day(2)})
		},
	} {
		atHome(t, name+", holds its scheduled order", func(h *home) {
			h.pay("stored", invoice.with("execution_date", inDays(30)))
			h.away(2)
			elsewhere(h)
			h.pass(61 * time.Minute)
			equal(h.t, "told", h.events("order"), "in_doubt:1")
			h.restart()
			order := h.list().Transfers[0]
			equal(h.t, "fate", order.fate(), "in_doubt:held:paid_elsewhere")
			says(h.t, order.Warning, "seems to be for the same bill")
		})
	}
	atHome(t, "a waiting bill stays waiting, and its approval needs the owner's tick", func(h *home) {
		h.household(approveAbove(0))
		id := h.pay("approval_required", invoice).RequestID
		h.paidOutside(0, 12_50, "RE 4711")
		h.pass(61 * time.Minute)
		h.expectFates(id + ":awaiting_approval")
		h.approve("duplicate", id)
		h.expectPaid(0)
	})
	atHome(t, "a near miss holds nothing", func(h *home) {
		h.pay("stored", invoice.with("execution_date", inDays(9)))
		h.paidOutside(0, 12_50, "RE 4712")
		h.pass(61 * time.Minute)
		h.expectFates("1:scheduled")
	})
	atHome(t, "a payment holds it before its own sync", func(h *home) {
		h.fail(simulator.BankUnreachable)
		h.paidOutside(0, 12_50, "Rechnung 4711")
		h.pay("stored", supplier(1))
		h.expectPaid(1)
	})
	atHome(t, "a confirmed repeat is held for none that it was confirmed against", func(h *home) {
		h.paidOutside(0, 12_50, "Rechnung 4711")
		h.pay("stored", invoice.with("repeat_of", "booking-1", "execution_date", inDays(1)))
		h.restart()
		h.dawn(1)
		h.scheduler()
		h.expectFates("1:booked")
		equal(h.t, "told", h.events("order"), "")
	})
	atHome(t, "bookings that are unshared for one call are asked for again", func(h *home) {
		h.paidOutside(1, 12_50, "Rechnung 4711")
		h.Share("umsatz", false)
		result := h.pay("stored", supplier(1))
		equal(h.t, "notes and unchecked", result.codes()+strings.Join(result.Unchecked, " "), "bookings")
		says(h.t, result.Warning, "bookings could not be read")
		h.Share("umsatz", true)
		h.pay("duplicate", invoice)
	})
}

func TestWhatTheOwnerIsTold(t *testing.T) {
	atHome(t, "a payment by hand beside ours", func(h *home) {
		h.pay("stored", invoice)
		h.wait(4)
		h.paidOutside(0, 12_50, "RE 4711")
		h.wait(1)
		equal(h.t, "told", h.events("order"), "paid_twice:1")
		h.expectFates("1:booked:paid_twice")
		says(h.t, h.list().Transfers[0].Warning, "booking-1", "booking-2")
	})
	for _, bare := range []bool{false, true} {
		atHome(t, "two attempts that both paid", func(h *home) {
			h.fail(simulator.BankDrop)
			h.SetBookings(simulator.Bookings{DelayDays: 3, Bare: bare})
			h.resend("stored", "1")
			h.away(3)
			h.scheduler()
			h.pass(time.Hour)
			says(h.t, h.events("order"), "paid_twice:1")
		})
	}
	atHome(t, "an order that is marked as executed and never booked, after a restart", func(h *home) {
		says(h.t, h.fail(simulator.BankExecutedUnpaid).Warning, "the bank did not pay it")
		h.Restart()
		h.away(5) // Wednesday, the third bank day
		h.scheduler()
		h.pass(time.Hour)
		h.expectFates("1:sent")
		h.wait(1)
		h.scheduler()
		h.pass(time.Hour)
		h.expectFates("1:sent:not_booked")
		says(h.t, h.events("order"), "not_booked:1")
	})
	atHome(t, "but not while the bookings fail, though the balance arrives", func(h *home) {
		h.scheduler()
		h.SetBookings(simulator.Bookings{Fail: true})
		h.pay("stored", invoice)
		h.away(7)
		h.scheduler()
		h.pass(time.Hour)
		equal(h.t, "told", h.events("order")+"|"+h.events("sync"), "|stalled")
	})
	atHome(t, "a payment that came back, which can then be made again", func(h *home) {
		h.pay("stored", invoice)
		h.wait(2)
		h.ReturnPayment("1")
		h.scheduler()
		h.wait(1)
		h.expectFates("1:returned")
		equal(h.t, "told", h.events("order"), "returned:1")
		says(h.t, h.pay("stored", invoice).Attention, "come back")
		h.pass(time.Minute)
		says(h.t, h.list().Attention)
	})
	atHome(t, "a stopped scheduler, but not a changed interval", func(h *home) {
		h.pay("stored", invoice.with("execution_date", inDays(9)))
		h.SetSchedule(simulator.Schedule{})
		h.pass(2 * time.Hour)
		equal(h.t, "told", h.events("sync"), "")
		h.SetScheduler(false)
		h.pass(3 * time.Hour)
		equal(h.t, "told", h.events("sync"), "stalled")
		says(h.t, h.call("get_balance", nil).Attention, "stopped syncing")
	})
	atHome(t, "every result has attention, for whoever may see the order", func(h *home) {
		h.household(func(*policy.Client) {})
		says(h.t, h.fail(simulator.BankDrop).Message, "ist unklar, ob er bezahlt ist: "+site+"/orders/1")
		equal(h.t, "attention", h.call("get_balance", nil).Attention, "A held order may or may not be paid: "+site+"/orders/1")
		h.caller.Client.AccountIDs = []hibiscus.ID{2}
		says(h.t, h.call("get_balance", nil).Attention)
		h.caller.Client.AccountIDs, h.caller.Client.Scopes = nil, []policy.Scope{policy.Balance}
		says(h.t, h.call("get_balance", nil).Attention)
		h.caller.Client.Scopes = policy.AllScopes
		h.delete("1")
		says(h.t, h.call("get_balance", nil).Attention)
	})
}

// Without REST, only the whole list shows an old order that no sync is about to send.
func TestTheFirstLookHoldsUpNoPayment(t *testing.T) {
	atHome(t, "among 10,000 orders on a slow Hibiscus", func(h *home) {
		h.stop()
		h.HideREST(true)
		h.AddOrders(simulator.ManyOrders(10_000, h.Today())...)
		h.SetTransferOption(simulator.CheckingID, false)
		old := h.firstRelease(-200)
		h.SetLatency(300*time.Millisecond, 1300*time.Microsecond)
		h.start()
		h.pay("stored", supplier(1))
		h.pass(2 * time.Minute)
		for _, row := range h.Orders() {
			if row.ID == old {
				h.t.Error("the old order is not held")
			}
		}
	})
}
