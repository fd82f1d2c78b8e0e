package payments_test

import (
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// Each order has an invoice number of its own, so that only duplicate_days can make it a duplicate.
func TestWhichOrderIsADuplicate(t *testing.T) {
	type changes = []func(*simulator.Order)
	const atOnce = 0
	made := func(day string) func(*simulator.Order) {
		return func(o *simulator.Order) { o.PmtInfID = "MCP1-" + day + "-4ea5ee68-7QK2M4XWJ5RBTA" }
	}
	today, yesterday, dayBefore := made("270115"), made("270114"), made("270113")
	for _, test := range []struct {
		name              string
		due               int
		order             changes
		callsDate, window int
		duplicate         bool
	}{
		{"sent today", 0, changes{sent}, atOnce, 3, true},
		{"unsent", 0, nil, atOnce, 3, true},
		{"from another account", 0, changes{fromSavings}, atOnce, 3, true},
		{"its IBAN has spaces", 2, changes{func(o *simulator.Order) { o.IBAN = sepa.IBAN(anna).Grouped() }}, atOnce, 3, true},
		{"a cent more", 0, changes{func(o *simulator.Order) { o.Cents++ }}, atOnce, 3, false},
		{"another IBAN, with ours in its purpose", 0, changes{toLandlord, func(o *simulator.Order) { o.Purpose = anna }}, atOnce, 3, false},

		{"sent three days ago", -3, changes{sent}, atOnce, 3, true},
		{"sent four days ago", -4, changes{sent}, atOnce, 3, false},
		{"due in three days", 3, nil, atOnce, 3, true},
		{"due in four days", 4, nil, atOnce, 3, false},
		{"three days after the call's date", 63, nil, 60, 3, true},
		{"four days before the call's date", 56, nil, 60, 3, false},
		{"a call dated yesterday is due today", -4, changes{sent}, -1, 3, false},
		{"a window of 90 days", -90, changes{sent}, atOnce, 90, true},
		{"a window of 0, the same day", 0, changes{sent}, atOnce, 0, true},
		{"a window of 0, the day before", -1, changes{sent, yesterday}, atOnce, 0, false},
		{"a window of 0, made today while Hibiscus was in yesterday", -1, changes{sent, today}, atOnce, 0, true},
		{"made and sent today, its date garbled into the past", -30, changes{sent, today}, atOnce, 3, true},
		{"made and sent today, its date garbled into the future", 30, changes{sent, today}, atOnce, 3, true},
		{"made long ago, and sent a month ago", -30, changes{sent, made("261001")}, atOnce, 3, false},
		{"the guard is off", 0, changes{today}, atOnce, transfer.GuardOff, false},

		{"overdue for a year", -365, nil, atOnce, 3, true},
		{"overdue, the call due in three days", -365, nil, 3, 3, true},
		{"overdue, the call due in four days", -365, nil, 4, 3, false},

		{"the date dropped, made today", 60, changes{today}, atOnce, 3, true},
		{"the date dropped, made yesterday", 60, changes{yesterday}, atOnce, 3, true},
		{"the date dropped, made the day before", 60, changes{dayBefore}, atOnce, 3, false},
		{"next month's, made today", 30, changes{today}, 60, 3, false},
	} {
		atHome(t, test.name, func(h *home) {
			h.byHand(test.due, append(changes{func(o *simulator.Order) { o.Purpose = "Rechnung 4710" }}, test.order...)...)
			h.caller.DuplicateDays = test.window
			bill := invoice
			if test.callsDate != atOnce {
				bill = invoice.with("execution_date", inDays(test.callsDate))
			}
			equal(h.t, "a duplicate", h.check(bill).Results[0].Verdict == "duplicate", test.duplicate)
			if test.duplicate {
				h.pay("duplicate", bill)
			}
		})
	}
}

func TestTheRefusalOfADuplicate(t *testing.T) {
	for status, test := range map[string]struct {
		due    int
		advice []string
	}{
		"sent":      {-2, []string{"nothing more to do", "ask the user"}},
		"pending":   {-2, []string{"both would be paid", "A sync sends it"}},
		"scheduled": {2, []string{"both would be paid", "A sync on or after its date"}},
	} {
		atHome(t, status, func(h *home) {
			h.byHand(3) // listed first, but with a lower id
			h.byHand(test.due, func(o *simulator.Order) { o.Executed = status == "sent" })
			h.byHand(-26, sent) // a higher id, but no duplicate
			result := h.pay("duplicate", invoice)
			equal(h.t, "duplicate_of", string(result.DuplicateOf),
				`{"id":"2","order_status":"`+status+`","amount":"12.50","purpose":"in other words","date":"`+inDays(test.due)+`"}`)
			equal(h.t, "isError", result.isError, false)
			says(h.t, result.NextAction, append(test.advice, `repeat_of "2"`)...)
		})
	}
	atHome(t, "an entry of a batch", func(h *home) {
		h.AddBatch(simulator.Batch{Name: "Januar", Executed: true, Entries: []simulator.Order{
			{Name: "X", IBAN: landlord, Cents: 12_50}, {Name: "Anna", IBAN: anna, Cents: 12_50, Purpose: "Kino"},
		}})
		h.paidOutside(0, 12_50, "Kino")
		equal(h.t, "duplicate_of", string(h.pay("duplicate", invoice).DuplicateOf), `{"id":"batch-1","order_status":"sent","amount":"12.50","purpose":"Kino","date":"2027-01-15"}`)
		h.pay("duplicate", invoice.with("repeat_of", "1"))
		h.pay("stored", invoice.with("repeat_of", "batch-1"))
	})
	atHome(t, "a scheduled batch is left to the owner, since no tool deletes one", func(h *home) {
		h.AddBatch(simulator.Batch{Name: "Januar", Due: h.day(2), Entries: []simulator.Order{{Name: "Anna", IBAN: anna, Cents: 12_50}}})
		says(h.t, h.pay("duplicate", invoice).NextAction, "the owner first takes it out of the batch")
		says(h.t, h.delete("batch-1"), "the owner can delete a batch")
	})
	atHome(t, "an overdue order counts from its sending, so the advised sync lets nothing through", func(h *home) {
		h.SetBookings(simulator.Bookings{DelayDays: 1})
		h.byHand(-60)
		says(h.t, h.pay("duplicate", invoice).NextAction, "A sync sends it")
		h.sync()
		h.pay("duplicate", invoice)
		h.wait(1)
		h.FetchBookings()
		h.expectFates("1:booked")
	})
	atHome(t, "a reference outlives a restart, whatever the amount and duplicate_days", func(h *home) {
		h.SetBookings(simulator.Bookings{Bare: true})
		h.pay("stored", invoice.with("reference", "Nr-7", "purpose", "Danke"))
		h.away(399)
		h.caller.DuplicateDays = transfer.GuardOff
		reminder := invoice.with("reference", "nr 7", "amount", 17.5)
		says(h.t, h.pay("duplicate", reminder).NextAction, "invoice number", `repeat_of "1"`)
		h.pay("stored", reminder.with("recipient_iban", landlord, "recipient_name", simulator.LandlordName))
	})
}

func TestRepeatOf(t *testing.T) {
	atHome(t, "pays once", func(h *home) {
		h.pay("stored", invoice)
		h.pay("stored", invoice.with("repeat_of", "1"))
		h.restart()
		says(h.t, string(h.pay("duplicate", invoice.with("repeat_of", "1")).DuplicateOf), `"id":"2"`)
		h.pay("stored", invoice.with("repeat_of", "2"))
		h.expectFates("3:booked 2:booked 1:booked")
	})
	atHome(t, "of a booking too", func(h *home) {
		h.paidOutside(2, 12_50, "Kino")
		h.pay("stored", invoice.with("repeat_of", "booking-1"))
		says(h.t, string(h.pay("duplicate", invoice.with("repeat_of", "booking-1")).DuplicateOf), `"id":"1"`)
		h.expectPaid(1)
	})
	atHome(t, "must name a duplicate", func(h *home) {
		h.byHand(0, sent)
		h.byHand(-26, sent)
		h.pay("duplicate", invoice.with("repeat_of", "2"))
		h.pay("duplicate", invoice.with("repeat_of", "3"))
	})
	atHome(t, "cannot name the id that the order will get", func(h *home) {
		says(h.t, h.pay("invalid", invoice.with("repeat_of", "1")).NextAction, "repeat_of: ", "nothing to repeat")
	})
	atHome(t, "passes no payment that was made after the one that it names", func(h *home) {
		h.paidOutside(9, 12_50, "RE-7")
		h.pay("stored", invoice.with("reference", "RE-8", "purpose", "Ware"))
		again := invoice.with("reference", "RE-7", "purpose", "Ware")
		says(h.t, string(h.pay("duplicate", again).DuplicateOf), `"id":"booking-1"`) // the number goes before the amount
		says(h.t, string(h.pay("duplicate", again.with("repeat_of", "booking-1")).DuplicateOf), `"id":"1"`)
		h.pay("stored", again.with("repeat_of", "1"))
	})
	atHome(t, "what was repeated on purpose raises no doubt", func(h *home) {
		h.paidOutside(0, 12_50, "Kino")
		h.SetBank(simulator.BankReject)
		h.pay("stored", invoice.with("repeat_of", "booking-1"))
		h.restart()
		h.expectFates("1:pending:held:bank_refused")
	})
}

func TestAnUnclearStore(t *testing.T) {
	lose := func(h *home, fault simulator.Fault) (land func()) {
		return h.Inject(simulator.CreateOrder, fault, simulator.Once)
	}
	atHome(t, "refuses its duplicate for ten minutes, whatever repeat_of says", func(h *home) {
		h.byHand(0, sent)
		lose(h, simulator.DropBefore)
		again := invoice.with("repeat_of", "1")
		h.pay("unclear", again)
		h.pass(10*time.Minute - 5*time.Second)
		says(h.t, string(h.pay("duplicate", again).DuplicateOf), `{"id":null,"order_status":"unknown"`, `"purpose":"Rechnung 4711"`)
		h.pass(5 * time.Second)
		h.pay("stored", again)
	})
	atHome(t, "or until it shows", func(h *home) {
		land := lose(h, simulator.StoreLate)
		h.pay("unclear", invoice)
		h.pay("duplicate", invoice.with("repeat_of", "1"))
		land()
		says(h.t, string(h.pay("duplicate", invoice).DuplicateOf), `"id":"1"`)
		h.pay("stored", invoice.with("repeat_of", "1"))
	})
	atHome(t, "also past midnight and without its date", func(h *home) {
		h.pass(time.Until(h.day(1)) - time.Minute)
		lose(h, simulator.DropBefore)
		h.pay("unclear", invoice.with("execution_date", inDays(60), "purpose", "Kino"))
		h.pass(2 * time.Minute)
		h.pay("duplicate", invoice)
	})
	atHome(t, "lets other payments through", func(h *home) {
		lose(h, simulator.DropBefore)
		h.pay("unclear", invoice)
		h.pay("stored", invoice.with("amount", 12.51, "purpose", "Rechnung 4712"))
	})
	atHome(t, "is also one that was confirmed and does not show", func(h *home) {
		lose(h, simulator.Ignored)
		h.pay("stored", invoice)
		h.pay("duplicate", invoice)
	})
	atHome(t, "is not one that was refused", func(h *home) {
		h.SetLimit(1_00)
		h.pay("refused", invoice)
		h.SetLimit(100_00)
		h.pay("stored", invoice)
	})
}
