package payments_test

import (
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestAlsoDue(t *testing.T) {
	to := func(n int) func(*simulator.Order) {
		return func(o *simulator.Order) { o.Name, o.IBAN = "X", simulator.IBAN(n) }
	}
	fill := func(h *home) {
		h.byHand(-365, to(1))
		h.byHand(0, to(2))
		h.byHand(1, to(3))
		h.byHand(0, to(4), sent)
		h.byHand(0, to(5), fromSavings)
		h.byHand(-31, to(1002)) // the savings account
		h.byHand(20, to(7), func(o *simulator.Order) { o.AtBank = true })
		h.AddBatch(simulator.Batch{Name: "Januar", Entries: []simulator.Order{{Name: "Z", IBAN: landlord, Cents: 2}}})
	}
	for _, hidden := range []bool{false, true} {
		atHome(t, line("has all that the sync sends, REST hidden:", hidden), func(h *home) {
			h.HideREST(hidden)
			fill(h)
			result := h.pay("stored", invoice)
			equal(h.t, "also_due", ids(result.AlsoDue), "1 2 5 6 7 batch-1")
			says(h.t, result.NextAction, "also_due")
		})
	}
	atHome(t, "of a check and a sync", func(h *home) {
		fill(h)
		equal(h.t, "also_due", ids(h.check(invoice).AlsoDue)+"|"+ids(h.sync().AlsoDue), "1 2 5 6 7 batch-1|1 2 5 6 7 batch-1")
	})
	atHome(t, "has nothing of a hidden account", func(h *home) {
		fill(h)
		h.hideSavings()
		result := h.pay("stored", invoice)
		equal(h.t, "also_due", ids(result.AlsoDue), "1 2 6 7 batch-1")
		lacks(h.t, result.text, simulator.SavingsIBAN)
	})
	atHome(t, "lists fifty and counts the rest", func(h *home) {
		for range 53 {
			h.byHand(0, toLandlord)
		}
		result := h.check(invoice)
		equal(h.t, "also_due and also_due_more", line(len(result.AlsoDue), result.MoreDue), "50 3")
	})
}

// The owner's orders are never moved, so one in doubt stops all that would send it again.
func TestTheOwnersOrderInDoubt(t *testing.T) {
	dropped := func(h *home, bank simulator.Bank) {
		h.byHand(0)
		h.SetBookings(simulator.Bookings{DelayDays: 3})
		h.SetBank(bank)
		equal(h.t, "in_doubt", ids(h.sync().InDoubt), "1")
		h.SetBank(simulator.BankOK)
	}
	stopsAll := func(h *home) {
		h.t.Helper()
		posts := h.Stats().SyncPosts
		says(h.t, ids(h.pay("order_in_doubt", supplier(1)).InDoubt), "1")
		h.payAll("order_in_doubt order_in_doubt", supplier(1), supplier(2, "execution_date", inDays(300)))
		equal(h.t, "check and sync", line(h.check(supplier(1)).Results[0].Verdict, h.sync().Reason), "order_in_doubt order_in_doubt")
		equal(h.t, "rows and POSTs", line(len(h.Orders()), h.Stats().SyncPosts), line(1, posts))
	}
	atHome(t, "by our own sync, by the log, and after that is lost", func(h *home) {
		dropped(h, simulator.BankDrop)
		stopsAll(h)
		equal(h.t, "told once", h.events("order"), "unheld:1")
		h.restart()
		stopsAll(h)
		h.Flood(250)
		stopsAll(h)
		h.expectPaid(1)
	})
	atHome(t, "by its booking alone, for months and with REST hidden", func(h *home) {
		dropped(h, simulator.BankDrop)
		h.Restart()
		h.away(3)
		h.FetchBookings()
		stopsAll(h)
		h.expectFates("1:in_doubt:paid_elsewhere")
		h.HideREST(true)
		h.away(90)
		stopsAll(h)
	})
	atHome(t, "a later refusal does not end it", func(h *home) {
		dropped(h, simulator.BankDrop)
		h.Flood(250)
		h.SetBank(simulator.BankReject)
		h.scheduler()
		stopsAll(h)
	})
	for name, remove := range map[string]func(*home){"here": func(h *home) { h.delete("1") }, "in Hibiscus": func(h *home) { h.RemoveOrder("1") }} {
		atHome(t, "deleted "+name+", it stops only its own bill", func(h *home) {
			dropped(h, simulator.BankDrop)
			remove(h)
			refused := h.payAll("duplicate stored", invoice, supplier(1)).Results[0]
			says(h.t, string(refused.DuplicateOf), `"order_status":"unknown"`)
			says(h.t, refused.NextAction, "deleted while in doubt", "still unpaid")
			h.pass(time.Minute)
			h.away(3)
			h.FetchBookings()
			says(h.t, h.pay("duplicate", invoice).NextAction, "nothing more to do")
			h.expectPaid(2)
		})
	}
	atHome(t, "resend ends it, and its replay sends nothing", func(h *home) {
		dropped(h, simulator.BankDropUnpaid)
		equal(h.t, "another id", h.sync("2").Reason, "order_in_doubt")
		h.SetBank(simulator.BankDropUnpaid)
		again := h.sync("1")
		equal(h.t, "resend", line(again.SyncStatus, ids(again.InDoubt)), "failed 1-2")
		h.SetBank(simulator.BankOK)
		h.pass(time.Hour)
		equal(h.t, "its replay", h.sync("1").Reason, "order_in_doubt")
		h.pay("stored", supplier(1).with("resend", []string{"1-2"}))
		h.expectPaid(2)
	})
	atHome(t, "the replay of a resend that was not needed sends nothing", func(h *home) {
		h.byHand(0)
		h.SetBank(simulator.BankDrop)
		equal(h.t, "resend", h.sync("1").SyncStatus, "failed")
		equal(h.t, "its replay", h.sync("1").Reason, "order_in_doubt")
		h.expectPaid(1)
	})
	atHome(t, "a resend that met the scheduler's sync does not end the doubt from that", func(h *home) {
		dropped(h, simulator.BankDropUnpaid)
		h.pass(time.Minute)
		h.SetBank(simulator.BankDrop)
		goOn := h.HoldSync()
		h.StartSync()
		h.WaitHeld()
		equal(h.t, "resend", h.sync("1").Reason, "sync_running")
		goOn()
		h.WaitIdle()
		equal(h.t, "its replay", h.sync("1").Reason, "order_in_doubt")
		h.expectPaid(1)
	})
	atHome(t, "nor one during whose store the scheduler dropped the line", func(h *home) {
		dropped(h, simulator.BankDropUnpaid)
		h.pass(time.Minute)
		h.SetBank(simulator.BankDrop)
		during(simulator.CreateOrder, (*home).wholeSync)(h)
		h.pay("stored", supplier(1).with("resend", []string{"1"}))
		h.expectPaid(1)
	})
	atHome(t, "a resend of some is told all that it must name", func(h *home) {
		h.byHand(0)
		h.byHand(0, toLandlord)
		h.SetBank(simulator.BankPushLate)
		h.sync()
		h.SetBank(simulator.BankOK)
		equal(h.t, "in_doubt", ids(h.sync("1").InDoubt), "1 2")
		equal(h.t, "resend", h.sync("1", "2").SyncStatus, "completed")
	})
	atHome(t, "a booking that accounts for it refuses a resend", func(h *home) {
		h.byHand(0)
		h.paidOutside(0, 12_50, "Kino")
		equal(h.t, "resent", h.sync("1").Resent[0].Reason, "duplicate")
		h.expectPaid(0)
	})
	for _, hidden := range []bool{false, true} {
		atHome(t, line("an old one is found beside an order that no sync sends, REST hidden:", hidden), func(h *home) {
			h.HideREST(hidden)
			h.SetTransferOption(simulator.SavingsID, false)
			h.byHand(-90)
			h.byHand(0, fromSavings)
			h.paidOutside(90, 12_50, "Kino")
			h.pay("order_in_doubt", supplier(1))
		})
	}
	atHome(t, "the scheduler drops the line on it during our store", func(h *home) {
		h.byHand(0, toLandlord)
		h.SetBank(simulator.BankDrop)
		during(simulator.CreateOrder, (*home).wholeSync)(h)
		result := h.pay("stored", invoice)
		equal(h.t, "sync and in_doubt", line(result.report(), ids(result.InDoubt)), "not_started false 1")
		h.expectPaid(1)
	})
	for _, rows := range []int{0, 250} {
		atHome(t, line("or in the second in which our sync failed,", rows, "rows later"), func(h *home) {
			h.byHand(0)
			h.SetBank(simulator.BankNameMismatch)
			h.sync()
			h.Flood(rows)
			h.SetBank(simulator.BankDrop)
			h.wholeSync()
			h.pay("order_in_doubt", supplier(1))
		}, func(o *simulator.Options) { o.SyncDuration = time.Millisecond })
	}
	atHome(t, "beside the booking of a deleted one of ours", func(h *home) {
		h.SetBank(simulator.BankDrop)
		h.pay("stored", invoice)
		h.delete("1")
		h.FetchBookings()
		h.Restart()
		h.byHand(0)
		h.pay("order_in_doubt", supplier(1))
	})
	atHome(t, "a batch counts once", func(h *home) {
		h.AddBatch(simulator.Batch{Name: "Januar", Entries: []simulator.Order{{Name: "X", IBAN: landlord, Cents: 1}, {Name: "Y", IBAN: simulator.IBAN(7), Cents: 2}}})
		h.SetBank(simulator.BankDropUnpaid)
		h.sync()
		equal(h.t, "in_doubt", ids(h.pay("order_in_doubt", invoice).InDoubt), "batch-1")
		h.SetBank(simulator.BankOK)
		h.pay("stored", invoice.with("resend", []string{"batch-1"}))
		h.expectPaid(3)
	})
}
