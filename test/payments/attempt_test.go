package payments_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// fail has the bank treat the invoice so, and all that follows well. No booking shows for three days.
func (h *home) fail(bank simulator.Bank) answer {
	h.t.Helper()
	h.SetBookings(simulator.Bookings{DelayDays: 3})
	h.SetBank(bank)
	defer h.SetBank(simulator.BankOK)
	return h.pay("stored", invoice)
}

// firstRelease stores an order as the release before held orders did.
func (h *home) firstRelease(days int) string {
	return h.AddOrder(simulator.Order{Name: "Anna", IBAN: anna, Cents: 12_50, Purpose: "Rechnung 4711", Due: h.day(days), PmtInfID: "MCP1-270110-4ea5ee68-7QK2M4XWJ5RBTA"})
}

func TestAnOrderGetsOneAttempt(t *testing.T) {
	for _, locale := range []simulator.Locale{simulator.German, simulator.English} {
		atHome(t, "the line drops, and the scheduler comes", func(h *home) {
			result := h.fail(simulator.BankDrop)
			equal(h.t, "result", fmt.Sprint(result.ID, " ", result.fate(), " ", result.ResendID, " ", ids(result.InDoubt)), "1 pending:held:line_dropped 1 1")
			h.expectRows("held")
			h.scheduler()
			h.pay("stored", supplier(1)) // it blocks nothing
			h.expectPaid(2)
			equal(h.t, "told", h.events("order"), "in_doubt:1")
		}, func(o *simulator.Options) { o.Locale = locale })
	}
	atHome(t, "an app approval is left open", func(h *home) {
		h.SetBank(simulator.BankPush)
		equal(h.t, "result", h.pay("stored", invoice).fate(), "pending:app_approval")
		h.pay("sync_running", supplier(1))
		h.pass(3 * time.Minute)
		h.scheduler()
		h.scheduler()
		h.ApprovePush()
		h.expectPaid(1)
		equal(h.t, "records", h.events("followed_sync")+"|"+h.events("order"), "failed|in_doubt:1")
	})
	for bank, want := range map[simulator.Bank]string{simulator.BankDropUnpaid: "in_doubt:held:line_dropped", simulator.BankReject: "pending:held:bank_refused"} {
		atHome(t, "a scheduled order meets "+string(bank)+" in the scheduler's sync", func(h *home) {
			h.pay("stored", invoice.with("execution_date", inDays(1)))
			h.SetBank(bank)
			h.dawn(1)
			h.scheduler()
			h.expectRows("held")
			says(h.t, h.events("order"), ":1")
			h.expectFates("1:" + want)
			equal(h.t, "its date", h.list().Transfers[0].Date, inDays(0))
		})
	}
	for name, lose := range map[string]func(*home){
		"a restart":                   (*home).restart,
		"a reboot of both":            func(h *home) { h.stop(); h.Restart(); h.start() },
		"a change of Hibiscus's name": func(h *home) { h.upstream = "http://localhost:1"; h.restart() },
		"a restart and a flood":       func(h *home) { h.Flood(250); h.restart() },
	} {
		atHome(t, "the doubt outlives "+name, func(h *home) {
			h.fail(simulator.BankDrop)
			lose(h)
			h.expectFates("1:in_doubt:held:line_dropped")
			says(h.t, h.pay("duplicate", invoice).NextAction, "in doubt", `with the id "1"`)
			equal(h.t, "told once more", h.events("order"), "in_doubt:1 in_doubt:1")
		})
	}
	atHome(t, "we are killed during the sync, and the log is lost", func(h *home) {
		h.SetBank(simulator.BankDrop)
		h.caller.SyncTimeout = time.Millisecond
		goOn := h.HoldSync()
		h.pay("stored", invoice)
		h.stop()
		goOn()
		h.WaitIdle()
		h.Restart()
		h.start()
		h.expectRows("held")
		h.expectFates("1:in_doubt:held")
	})
	atHome(t, "a restart holds no order that the log shows untouched", func(h *home) {
		h.pay("stored", invoice.with("execution_date", inDays(1)))
		h.away(1)
		h.expectFates("1:pending")
		h.scheduler()
		h.expectPaid(1)
	})
	atHome(t, "the page is too slow for the last look, so no sync starts", func(h *home) {
		h.at(simulator.CreateOrder, 1, func() { h.Inject(simulator.Page, simulator.HangBefore, simulator.Once) })
		result := h.pay("stored", invoice)
		equal(h.t, "sync", result.SyncStatus+fmt.Sprint(h.Stats().SyncPosts), "not_started0")
		says(h.t, result.Warning, "No sync was started")
	})
	atHome(t, "the scheduler drops the line on our order just before our sync", func(h *home) {
		h.SetBank(simulator.BankDrop)
		h.at(simulator.Page, 2, func() { h.StartSync(); h.WaitIdle() })
		equal(h.t, "result", h.pay("stored", invoice).fate(), "pending:held:line_dropped")
		h.expectPaid(1)
	})
	atHome(t, "Hibiscus is two minutes ahead, and the line drops at 23:59", func(h *home) {
		h.pay("stored", invoice.with("execution_date", inDays(1)))
		h.SetClockAhead(2 * time.Minute)
		h.pass(time.Until(noon.Add(11*time.Hour + 58*time.Minute + 30*time.Second)))
		h.SetBank(simulator.BankDrop)
		h.StartSync()
		h.WaitIdle()
		h.SetBank(simulator.BankOK)
		h.pay("stored", supplier(1))
		h.expectPaid(2)
	})
	atHome(t, "Hibiscus is still in yesterday", func(h *home) {
		h.SetClockAhead(-13 * time.Hour)
		equal(h.t, "result", h.pay("stored", invoice).fate(), "sent")
		equal(h.t, "made by", h.list().Transfers[0].MadeBy, policy.Gateway)
	})
	for bank, cause := range map[simulator.Bank]string{simulator.BankUnreachable: "bank_unreachable", simulator.BankOK: "left_out"} {
		atHome(t, "it stays due after "+cause+", until it is a day late", func(h *home) {
			h.SetTransferOption(simulator.CheckingID, bank != simulator.BankOK)
			equal(h.t, "result", h.fail(bank).fate(), "pending:"+cause)
			h.cutOff(24*time.Hour - time.Minute)
			h.expectRows("due")
			h.pass(time.Minute)
			h.expectFates("1:pending:held:" + cause)
		})
	}
	atHome(t, "an order that the last release left due is held, and keeps its id", func(h *home) {
		h.stop()
		h.firstRelease(-90)
		h.Restart()
		h.start()
		h.expectFates("1:in_doubt:held")
		equal(h.t, "made by", h.list().Transfers[0].MadeBy, policy.Gateway)
		h.resend("stored", "1")
		h.expectPaid(1)
	})
	atHome(t, "one that it has scheduled goes out", func(h *home) {
		h.firstRelease(1)
		h.restart()
		h.dawn(1)
		h.scheduler()
		h.expectFates("1:booked")
	})
	atHome(t, "a store that Hibiscus takes back is kept as a held order", func(h *home) {
		h.Inject(simulator.CreateOrder, simulator.TakenBack, simulator.Once)
		h.payAll("stored", invoice.with("execution_date", inDays(5)))
		h.pass(time.Minute)
		h.expectFates("2:pending:held:not_stored") // the lost row's id may go to another order
		equal(h.t, "told", h.events("order"), "stuck:2")
	})
}

func TestAMove(t *testing.T) {
	for name, arrange := range map[string]func(*home){
		"the copy is taken back":      func(h *home) { h.Inject(simulator.CreateOrder, simulator.TakenBack, simulator.Once) },
		"the copy's reply is lost":    func(h *home) { h.Inject(simulator.CreateOrder, simulator.DropAfter, simulator.Once) },
		"the copy is lost":            func(h *home) { h.Inject(simulator.CreateOrder, simulator.DropBefore, simulator.Once) },
		"the delete fails in silence": func(h *home) { h.Inject(simulator.DeleteOrder, simulator.Ignored, simulator.Once) },
		"the delete is taken back":    func(h *home) { h.Inject(simulator.DeleteOrder, simulator.TakenBack, simulator.Once) },
	} {
		atHome(t, name, func(h *home) {
			h.at(simulator.SyncPost, 1, func() { arrange(h) })
			equal(h.t, "result", h.fail(simulator.BankDrop).fate(), "pending:held:line_dropped")
			h.expectRows("held")
		})
	}
	atHome(t, "the next start finishes one that was interrupted", func(h *home) {
		mend := h.Inject(simulator.DeleteOrder, simulator.DropBefore, simulator.UntilCleared)
		h.fail(simulator.BankDrop)
		h.pay("order_in_doubt", supplier(1))
		h.stop()
		mend()
		h.expectRows("due held")
		h.start()
		h.expectRows("held")
		h.expectFates("1:in_doubt:held:line_dropped")
	})
	for bank, want := range map[simulator.Bank]string{simulator.BankOK: "1:booked", simulator.BankDropUnpaid: "1:in_doubt:held:line_dropped"} {
		atHome(t, "a sync in the middle of it ends with "+string(bank), func(h *home) {
			h.SetBank(simulator.BankReject)
			h.at(simulator.CreateOrder, 2, func() { h.SetBank(bank); h.StartSync() })
			h.pay("stored", invoice)
			h.pass(time.Minute)
			h.expectFates(want)
			equal(h.t, "rows", len(h.Orders()), 1)
		})
	}
	atHome(t, "a sync has the row in hand when it is deleted", func(h *home) {
		h.SetBank(simulator.BankReject)
		h.at(simulator.DeleteOrder, 1, func() {
			h.SetBank(simulator.BankOK)
			release := h.HoldSync()
			h.StartSync()
			h.WaitHeld()
			time.AfterFunc(time.Second, release)
		})
		h.SetBookings(simulator.Bookings{DelayDays: 3})
		h.pay("stored", invoice)
		h.pass(time.Minute)
		h.restart()
		h.expectPaid(1)
		equal(h.t, "status", h.list().Transfers[0].Status, "in_doubt")
	})
	atHome(t, "Hibiscus refuses the copy", func(h *home) {
		h.at(simulator.CreateOrder, 2, func() { h.SetLimit(1_00) })
		result := h.fail(simulator.BankDrop)
		says(h.t, result.Warning, "could not be held", "Hibiscus said")
		equal(h.t, "told", h.events("order"), "unheld:1")
		equal(h.t, "in_doubt", ids(h.pay("order_in_doubt", supplier(1, "amount", 0.5)).InDoubt), "1")
		says(h.t, h.delete("1"), `"deleted":true`)
		h.expectRows("")
		h.SetLimit(100_00)
		h.pay("duplicate", invoice)
	})
	atHome(t, "a delete that fails in silence is not called done", func(h *home) {
		h.pay("stored", invoice.with("execution_date", inDays(5)))
		h.Inject(simulator.DeleteOrder, simulator.Ignored, simulator.UntilCleared)
		says(h.t, h.delete("1"), "Nothing was deleted")
	})
}

func TestSendingAgain(t *testing.T) {
	atHome(t, "a refused order goes out once, and a replay sends nothing", func(h *home) {
		equal(h.t, "result", h.fail(simulator.BankReject).fate(), "pending:held:bank_refused")
		h.scheduler()
		h.expectPaid(0)
		result := h.resend("stored", "1")
		equal(h.t, "result", result.ID+":"+result.fate(), "1:sent")
		h.resend("changed", "1")
		h.expectRows("sent")
		h.expectPaid(1)
	})
	atHome(t, "each attempt has its own name, also after a restart", func(h *home) {
		h.fail(simulator.BankDropUnpaid)
		form, _ := h.shown("1")
		h.SetBank(simulator.BankDrop)
		equal(h.t, "resent", h.sync("1").Resent[0].ResendID, "1-2")
		h.SetBank(simulator.BankOK)
		h.pass(time.Hour)
		h.restart()
		equal(h.t, "its replay", h.sync("1").Reason, "changed")
		equal(h.t, "beside a bill", h.pay("stored", supplier(1).with("resend", []string{"1"})).Resent[0].Reason, "changed")
		h.decide("changed", form)
		h.expectPaid(2)
		says(h.t, h.delete("1-2"), `"deleted":true`)
	})
	atHome(t, "a resend before the first attempt is refused, since its replay would pass for a decision", func(h *home) {
		h.fail(simulator.BankUnreachable)
		h.SetBank(simulator.BankDrop)
		for range 2 {
			equal(h.t, "with a sync", h.sync("1").Reason, "invalid")
			h.pay("invalid", supplier(1).with("resend", []string{"1"}))
		}
		h.expectPaid(0)
	})
	atHome(t, "a booking that accounts for it refuses it", func(h *home) {
		h.fail(simulator.BankDrop)
		h.away(3)
		h.FetchBookings()
		h.restart()
		says(h.t, h.resend("duplicate", "1").NextAction, "The account shows a booking")
		h.approve("duplicate", "1")
		says(h.t, h.list().Transfers[0].Warning, "the account shows a booking")
		h.expectPaid(1)
	})
	atHome(t, "a payment by hand refuses it, unless the owner pays again on purpose", func(h *home) {
		h.fail(simulator.BankReject)
		h.away(7)
		h.paidOutside(0, 12_00, "RE 4711")
		h.resend("duplicate", "1")
		form, bill := h.shown("1")
		h.decide("duplicate", form)
		form.Again = bill.Duplicate.Latest
		h.decide("stored", form)
		h.away(4)
		h.scheduler()
		h.expectFates("1:booked")
	})
	atHome(t, "it counts towards max_daily, beside the attempts in doubt", func(h *home) {
		h.household(maxDaily(30_00))
		h.fail(simulator.BankReject)
		h.SetBank(simulator.BankDropUnpaid)
		h.resend("stored", "1")
		h.resend("stored", "1-2")
		h.restart()
		says(h.t, h.resend("forbidden", "1-3").NextAction, "5.00 EUR is left")
		h.delete("1")
		h.pay("forbidden", supplier(1))
		h.away(1)
		h.pay("stored", supplier(1, "amount", 30))
	})
	atHome(t, "it needs the owner again, and stays held if they say no", func(h *home) {
		h.household(approveAbove(0))
		id := h.pay("approval_required", invoice).RequestID
		h.SetBank(simulator.BankDropUnpaid)
		h.approve("stored", id)
		h.SetBank(simulator.BankOK)
		says(h.t, h.resend("approval_required", "1").ApprovalURL, site+"/bills/")
		form, _ := h.shown("1")
		_, _, err := h.service.End(h.ctx, h.owner(), orders.Rejected, form)
		equal(h.t, "error", err, nil)
		h.expectFates("1:in_doubt:held:line_dropped")
		h.resend("approval_required", "1")
		h.away(32)
		equal(h.t, "link after it has lapsed", h.list().Transfers[0].ApprovalURL, "")
		h.expectPaid(0)
		h.approve("stored", "1")
		h.expectPaid(1)
	})
	atHome(t, "who may not", func(h *home) {
		h.fail(simulator.BankReject)
		h.caller.Client.Scopes = []policy.Scope{policy.Sync}
		equal(h.t, "without the scope transfer", h.sync("1").Reason, "forbidden")
		h.household(func(*policy.Client) {})
		h.resend("forbidden", "1")
		h.resend("invalid", "7")
		h.caller.Client.AccountIDs = []hibiscus.ID{2}
		h.resend("invalid", "1")
		h.expectPaid(0)
	})
	for name, owner := range map[string]func(*home){
		"executed it": func(h *home) { h.ExecuteOrder("2") },
		"copied it":   func(h *home) { h.CopyOrder("2"); h.scheduler() },
	} {
		atHome(t, "the owner has "+name+" in Hibiscus", func(h *home) {
			h.fail(simulator.BankReject)
			owner(h)
			equal(h.t, "released", h.call("pending_transfers", args{"action": "resend", "id": "1"}).outcome() == "stored", false)
			h.scheduler()
			h.expectPaid(1)
		})
	}
	atHome(t, "after an unclear release nothing stores a second copy, and in ten minutes it is in doubt", func(h *home) {
		h.fail(simulator.BankReject)
		h.at(simulator.CreateOrder, 2, func() { h.Inject(simulator.CreateOrder, simulator.DropBefore, simulator.Once) })
		h.resend("unclear", "1")
		h.restart()
		h.resend("changed", "1")
		h.resend("changed", "1-2")
		h.pass(11 * time.Minute)
		h.expectFates("1:in_doubt:held:not_stored")
		h.resend("stored", "1-2")
		h.expectPaid(1)
	})
	atHome(t, "the owner gives a scheduled order another date, and no two rows can be sent", func(h *home) {
		h.pay("stored", invoice.with("execution_date", inDays(9)))
		h.OnRequest(func(string) {
			sendable := 0
			for _, row := range h.Orders() {
				if row.Due.Year() != 2199 {
					sendable++
				}
			}
			equal(h.t, "two at once", sendable > 1, false)
		})
		form, _ := h.shown("1")
		form.Date = hibiscus.DateOf(time.Now()) + 1
		h.decide("stored", form)
		equal(h.t, "its date", h.list().Transfers[0].Date, inDays(1))
		h.dawn(1)
		h.scheduler()
		h.expectFates("1:booked")
	})
}

func TestClosing(t *testing.T) {
	for name, remove := range map[string]func(*home){
		"here":        func(h *home) { says(h.t, h.delete("1"), "counts as paid") },
		"in Hibiscus": func(h *home) { h.RemoveOrder("2"); h.pass(time.Hour) },
	} {
		atHome(t, "an order in doubt that is deleted "+name+" still counts after a restart", func(h *home) {
			h.fail(simulator.BankDrop)
			remove(h)
			h.restart()
			says(h.t, h.call("pending_transfers", nil).text, `"count":0`)
			says(h.t, h.pay("duplicate", invoice.with("purpose", "anders")).NextAction, "deleted while in doubt", `repeat_of "1"`)
			h.away(3)
			h.scheduler()
			h.expectFates("1:booked")
			h.wait(17)
			h.expectRows("")
			h.expectPaid(1)
		})
	}
	atHome(t, "one that was not paid after all is told, and can be paid anew", func(h *home) {
		h.fail(simulator.BankDropUnpaid)
		h.delete("1")
		h.away(6)
		h.scheduler()
		h.pass(time.Hour)
		h.expectFates("1:sent:not_booked")
		says(h.t, h.events("order"), "not_booked:1")
		h.pay("stored", invoice.with("repeat_of", "1"))
		h.pay("duplicate", invoice.with("repeat_of", "1"))
	})
	atHome(t, "a refused order leaves nothing behind", func(h *home) {
		h.household(maxDaily(20_00))
		h.fail(simulator.BankNameMismatch)
		says(h.t, h.delete("1"), "still open")
		h.expectRows("")
		h.pay("stored", invoice.with("recipient_name", "Anna Lindquist"))
	})
	atHome(t, "an order in doubt that is not ours", func(h *home) {
		h.AddOrder(simulator.Order{Name: "Anna", IBAN: anna, Cents: 12_50})
		h.SetBookings(simulator.Bookings{DelayDays: 3})
		h.SetBank(simulator.BankDrop)
		h.sync()
		h.delete("1")
		h.restart()
		h.expectRows("held")
		h.pay("duplicate", invoice)
	})
}

func TestOneHibiscusByTwoNames(t *testing.T) {
	atHome(t, "pays a bill once", func(h *home) {
		other := new(transfer.Service)
		defer other.Close()
		link, _ := hibiscus.New(hibiscus.Config{URL: "http://another.name:1", Dial: h.DialContext, Queue: &other.Queue})
		defer link.Close()
		orders.Introduce(&h.service.Watcher, &other.Watcher)
		h.SetLatency(100*time.Millisecond, 0)
		caller, done := h.caller, make(chan string)
		caller.Client, caller.Hibiscus = &policy.Client{Name: "household", Scopes: policy.AllScopes}, link.WithPassword("secret")
		go func() {
			plan := other.Pay(h.ctx, caller, transfer.Request{Payments: []transfer.Payment{{Account: 1, Name: "Anna", IBAN: anna, Amount: 12_50, Purpose: "4711"}}})
			done <- plan.Outcome()
		}()
		first, second := h.call("create_transfer", invoice).outcome(), <-done
		equal(h.t, "outcomes", line(min(first, second), max(first, second)), "duplicate stored")
		equal(h.t, "calls that overlapped", h.Stats().Overlaps, 0)
		h.expectPaid(1)
	})
	atHome(t, "two servers stay two", func(h *home) {
		second := simulator.New(simulator.Options{PlainHTTP: true, NoTransactions: true})
		defer second.Close()
		other := new(transfer.Service)
		defer other.Close()
		link, _ := hibiscus.New(hibiscus.Config{URL: second.URL(), Dial: second.DialContext, Queue: &other.Queue})
		defer link.Close()
		orders.Introduce(&h.service.Watcher, &other.Watcher)
		h.fail(simulator.BankDrop)
		caller := h.caller
		caller.Hibiscus = link.WithPassword("secret")
		plan := other.Pay(h.ctx, caller, transfer.Request{Payments: []transfer.Payment{{Account: 1, Name: "Anna", IBAN: anna, Amount: 12_50, Purpose: "4711"}}})
		equal(h.t, "outcome and rows", fmt.Sprint(plan.Outcome(), len(second.Orders())), "stored1")
	})
}
