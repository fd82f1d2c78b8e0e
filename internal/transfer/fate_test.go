package transfer_test

import (
	"context"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

func TestASyncIsFollowedPastItsCall(t *testing.T) {
	waiting := func(h *home) {
		h.SetBank(simulator.BankPush)
		result := h.pay("stored", invoice())
		equal(h.t, "result", fmt.Sprint(verdict(result.Report), " ", result.Cause, " ", len(result.InDoubt)), "unknown true app_approval 0")
	}
	atHome(t, "an approval after 35 s, slowly and without the gate", func(h *home) {
		waiting(h)
		h.ResetStats()
		time.Sleep(time.Minute)
		if pages := h.Stats().PageGets; pages > 30 || pages == 0 {
			h.t.Errorf("%d page requests in a quiet minute, want 1 to 30", pages)
		}
		h.pay("sync_running", supplier(1))
		equal(h.t, "waiting", h.list().Transfers[0].Waiting, true)
		h.ApprovePush()
		time.Sleep(time.Minute)
		equal(h.t, "records", h.events("followed_sync")+"|"+h.events("order"), "completed|")
		h.ResetStats()
		time.Sleep(time.Minute)
		equal(h.t, "page requests after its end", h.Stats().PageGets, 0)
		h.expectFates("1:booked")
	})
	atHome(t, "no approval: the owner is told, though the log has moved on", func(h *home) {
		waiting(h)
		time.Sleep(3 * time.Minute)
		equal(h.t, "told", h.events("order"), "in_doubt:1")
		h.Flood(250)
		h.expectFates("1:in_doubt:app_approval")
		h.pay("order_in_doubt", supplier(1))
	})
	atHome(t, "it holds up no exit", func(h *home) {
		waiting(h)
		began := time.Now()
		h.service.Close()
		equal(h.t, "wait", time.Since(began), 0)
	})
	atHome(t, "for an hour at most", func(h *home) {
		defer h.HoldSync()()
		h.pay("stored", invoice())
		time.Sleep(61 * time.Minute)
		h.ResetStats()
		time.Sleep(time.Hour)
		equal(h.t, "page requests", h.Stats().PageGets, 0)
	})
}

func TestEachOrderHasItsOwnFate(t *testing.T) {
	atHome(t, "one fails the payee check and holds up the next", func(h *home) {
		h.SetBankFor(simulator.IBAN(9001), simulator.BankNameMismatch)
		h.pay("stored", supplier(1))
		result := h.pay("stored", supplier(2))
		equal(h.t, "cause", result.Cause, "blocked")
		h.expectFates("2:pending:blocked 1:pending:payee_check")
		equal(h.t, "told", h.events("order"), "stuck:1 stuck:2")
		says(h.t, h.sync().Warning.English, "About order 1: The bank's check stopped this order")
		equal(h.t, "nothing to do", strings.Contains(h.pay("duplicate", supplier(1)).NextAction, "nothing more to do"), false)
	})
	atHome(t, "marked as sent and unpaid: the corrected order goes out, and gets the booking", func(h *home) {
		h.SetBookings(simulator.Bookings{Bare: true})
		h.SetBank(simulator.BankExecutedUnpaid)
		h.pay("stored", invoice())
		h.SetBank(simulator.BankOK)
		says(h.t, h.pay("duplicate", invoice()).NextAction, "the bank did not pay it", "still unpaid", `repeat_of "1"`)
		h.pay("stored", invoice(repeating(1)))
		h.expectFates("2:booked 1:sent:payee_check")
	})
	for bank, want := range map[simulator.Bank]string{simulator.BankExecutedUnpaid: "1:sent:payee_check", simulator.BankMismatchApproved: "1:booked:payee_mismatch"} {
		atHome(t, "marked as executed, and "+string(bank), func(h *home) {
			h.SetBank(bank)
			result := h.pay("stored", invoice())
			equal(h.t, "a warning", result.Warning.IsZero(), false)
			equal(h.t, "called sent all the same", strings.Contains(result.NextAction, "all the same"), false)
			h.expectFates(want)
		})
	}
	atHome(t, "one that fell due at midnight was not held up by the sync under way", func(h *home) {
		time.Sleep(12*time.Hour - time.Millisecond)
		h.AddOrder(simulator.Order{Name: "X", IBAN: string(landlord), Cents: 1})
		h.AddOrder(simulator.Order{Name: "Y", IBAN: string(dentist), Cents: 1, Due: h.day(1), AccountID: simulator.SavingsID})
		h.SetTransferOption(simulator.SavingsID, true)
		h.SetBank(simulator.BankNameMismatch)
		h.StartSync()
		h.WaitIdle()
		h.expectFates("2:pending 1:pending:payee_check")
	})
	for _, hidden := range []bool{false, true} {
		atHome(t, fmt.Sprint("a cause stays while the scheduler's sync leaves the log row by row, REST hidden: ", hidden), func(h *home) {
			h.HideREST(hidden)
			h.AddOrder(simulator.Order{IBAN: string(landlord), Cents: 1})
			h.AddOrder(simulator.Order{IBAN: string(dentist), Cents: 1})
			h.SetBank(simulator.BankFailedTAN)
			h.StartSync()
			h.WaitIdle()
			for range 200 {
				h.expectFates("2:pending:blocked 1:pending:tan")
				h.Flood(1)
			}
		})
	}
	atHome(t, "a cause does not stay if a list saw only one of two equal orders", func(h *home) {
		h.SetTransferOption(simulator.SavingsID, false)
		h.AddOrder(simulator.Order{IBAN: string(landlord), Cents: 1, Due: h.day(-20)})
		h.AddOrder(simulator.Order{IBAN: string(landlord), Cents: 1, AccountID: simulator.SavingsID})
		h.SetBank(simulator.BankReject)
		h.StartSync()
		h.WaitIdle()
		_, err := h.service.Transfers(context.Background(), h.caller, transfer.Period{From: hibiscus.DateOf(time.Now())})
		equal(h.t, "error", err, nil)
		h.expectFates("2:pending 1:pending")
	})
	atHome(t, "a cause ends when a later sync sends the order", func(h *home) {
		h.SetBookings(simulator.Bookings{DelayDays: 1})
		h.SetBank(simulator.BankReject)
		h.pay("stored", invoice())
		h.SetBank(simulator.BankOK)
		h.StartSync()
		h.WaitIdle()
		h.expectFates("1:sent")
		equal(h.t, "stuck", h.service.Stuck(), 0)
	})
	atHome(t, "an old server makes no instant payment", func(h *home) {
		result := h.pay("stored", invoice(func(p *transfer.Payment) { p.Instant = true }))
		equal(h.t, "instant", result.Instant, false)
		says(h.t, result.Warning.English, "too old for instant")
	}, func(o *simulator.Options) { o.OldServer = true })
	for _, hidden := range []bool{false, true} {
		atHome(t, fmt.Sprint("also_due has a batch and an order scheduled at the bank, REST hidden: ", hidden), func(h *home) {
			h.HideREST(hidden)
			h.AddOrder(simulator.Order{Name: "X", IBAN: string(landlord), Cents: 1, Due: h.day(20), AtBank: true})
			h.AddOrder(simulator.Order{Name: "Y", IBAN: string(dentist), Cents: 1, Due: h.day(20)})
			h.AddBatch(simulator.Batch{Name: "Januar", Entries: []simulator.Order{{Name: "Z", IBAN: string(dentist), Cents: 2}}})
			equal(h.t, "also_due", idsAndPayees(h.pay("stored", invoice()).AlsoDue), fmt.Sprintf("1:%s batch-1:%s ", landlord, dentist))
		})
	}
}

func TestWhatABookingProves(t *testing.T) {
	const marker = "MCP1-270101-00000000-A"
	for _, test := range []struct {
		name    string
		booking func(*simulator.Transaction)
		want    string
	}{
		{"the same day", func(*simulator.Transaction) {}, "1:booked"},
		{"five days later", func(t *simulator.Transaction) { t.Date = t.Date.AddDate(0, 0, 5) }, "1:booked"},
		{"six days later", func(t *simulator.Transaction) { t.Date = t.Date.AddDate(0, 0, 6) }, "1:sent"},
		{"the day before", func(t *simulator.Transaction) { t.Date = t.Date.AddDate(0, 0, -1) }, "1:sent"},
		{"another account", func(t *simulator.Transaction) { t.AccountID = simulator.SavingsID }, "1:sent"},
		{"another amount", func(t *simulator.Transaction) { t.Cents-- }, "1:sent"},
		{"money that came in", func(t *simulator.Transaction) { t.Cents *= -1 }, "1:sent"},
		{"another IBAN", func(t *simulator.Transaction) { t.IBAN = string(dentist) }, "1:sent"},
		{"its reference", func(t *simulator.Transaction) { t.EndToEndID = "re-1" }, "1:booked"},
		{"another reference", func(t *simulator.Transaction) { t.EndToEndID = "RE-2" }, "1:sent"},
		{"another marker", func(t *simulator.Transaction) { t.CustomerRef = marker + "B" }, "1:sent"},
	} {
		atHome(t, test.name, func(h *home) {
			h.AddOrder(simulator.Order{IBAN: string(anna), Cents: 12_50, Due: h.day(-10), Executed: true, EndToEndID: "RE-1", PmtInfID: marker})
			h.paidOutside(10, 12_50, "x", test.booking)
			h.expectFates(test.want)
		})
	}
	atHome(t, "one booking accounts for one order, and a sent one chooses first", func(h *home) {
		for _, executed := range []bool{false, true, true} {
			h.AddOrder(simulator.Order{IBAN: string(anna), Cents: 12_50, Due: h.day(-1), Executed: executed})
		}
		h.paidOutside(0, 12_50, "x")
		h.expectFates("3:sent 2:booked 1:pending")
	})
	atHome(t, "also one from before the list's period", func(h *home) {
		h.AddOrder(simulator.Order{IBAN: string(anna), Cents: 12_50, Due: h.day(-33), Executed: true})
		h.AddOrder(simulator.Order{IBAN: string(anna), Cents: 12_50, Due: h.day(-31), Executed: true})
		h.paidOutside(30, 12_50, "x")
		h.expectFates("2:sent")
	})
}

func TestTheListOfTransfers(t *testing.T) {
	atHome(t, "has the period and all that is open, and reads no more", func(h *home) {
		h.AddOrders(simulator.ManyOrders(3650, h.day(-60))...)
		h.AddTransactions(simulator.ManyTransactions(3650, h.Today())...)
		old := h.AddOrder(simulator.Order{AccountID: simulator.OfflineID, IBAN: string(anna), Cents: 1, Due: h.day(-900)})
		later := h.AddOrder(simulator.Order{IBAN: string(anna), Cents: 2, Due: h.day(900)})
		h.AddOrder(simulator.Order{AccountID: simulator.SavingsID, IBAN: string(anna), Cents: 3, Executed: true})
		h.caller.Client.AccountIDs = []hibiscus.ID{checking, 3}
		h.expectFates(later + ":scheduled " + old + ":pending")
		if rows := h.Stats().Rows; rows > 100 {
			h.t.Errorf("%d rows were read", rows)
		}
		list, err := h.service.Transfers(context.Background(), h.caller, transfer.Period{From: today - 80, To: today - 71})
		equal(h.t, "ten days", fmt.Sprint(len(list.Transfers), err), "10 <nil>")
		_, err = h.service.Transfers(context.Background(), h.caller, transfer.Period{From: today, To: today - 1})
		says(h.t, fmt.Sprint(err), "swap them")
		_, err = h.service.Transfers(context.Background(), h.caller, transfer.Period{From: today - 401})
		says(h.t, fmt.Sprint(err), "more than 400 days")
	})
	atHome(t, "tells who made an order, and a copy is the owner's", func(h *home) {
		h.caller.Client, h.caller.Owner = household(20_00), "mara"
		h.pay("stored", invoice())
		h.caller.Owner = ""
		h.SetTransferOption(simulator.CheckingID, false)
		h.CopyOrder("1")
		madeBy := func() (all string) {
			for _, t := range h.list().Transfers {
				all += fmt.Sprintf("%s %s %t; ", t.MadeBy, t.MadeOn, t.Approved)
			}
			return all
		}
		equal(h.t, "made", madeBy(), "Hibiscus  false; household 2027-01-15 true; ")
		h.pay("stored", supplier(1, over(7_50))) // the copy is not in the day's sum
		h.caller.Client.MaxDaily = nil
		h.restart()
		says(h.t, h.delete(2), "only orders that it made")
		says(h.t, h.delete(3), "deleted")
		h.wait(100)
		h.RemoveOrder("2")
		h.CopyOrder("1")
		equal(h.t, "made, with the original long ago", madeBy(), "Hibiscus  false; ")
		says(h.t, h.delete(4), "only orders that it made")
	})
}

func TestNoDeadEnd(t *testing.T) {
	for bank, want := range map[simulator.Bank]string{
		simulator.BankNameMismatch: "deleted", simulator.BankReject: "deleted",
		simulator.BankDrop: "max_daily", simulator.BankPushLate: "max_daily", simulator.BankCancelled: "max_daily",
	} {
		atHome(t, "with max_daily, deleting after "+string(bank), func(h *home) {
			h.caller.Client = household(20_00)
			h.SetBank(bank)
			h.pay("stored", invoice())
			says(h.t, h.delete(1), want)
			if h.SetBank(simulator.BankOK); want == "deleted" {
				h.pay("stored", invoice(func(p *transfer.Payment) { p.Name = "Anna Lindquist" }))
				h.expectPaid(1)
			}
		})
	}
	atHome(t, "deleting a sent order says that it was sent", func(h *home) {
		h.AddOrder(simulator.Order{IBAN: string(anna), Cents: 1, Due: h.day(-200), Executed: true})
		says(h.t, h.delete(1), "Pending transfer not found: 1. That order was sent")
		h.caller.Client.AccountIDs = []hibiscus.ID{savings}
		equal(h.t, "of a hidden one", h.delete(1), "Pending transfer not found: 1")
	})
}
