package payments_test

import (
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

func TestAWaitingBill(t *testing.T) {
	atHome(t, "is a held order that outlives a restart, and pays once", func(h *home) {
		h.household(approveAbove(0))
		first := h.pay("approval_required", invoice)
		equal(h.t, "link", first.ApprovalURL, site+"/bills/"+strings.TrimPrefix(first.RequestID, "request-"))
		says(h.t, first.NextAction, "30 days")
		h.scheduler()
		h.restart()
		equal(h.t, "the same call's link", h.pay("approval_required", invoice).ApprovalURL, first.ApprovalURL)
		equal(h.t, "told", h.events("approval"), "requested requested")
		says(h.t, h.call("pending_transfers", nil).text, `"count":0`)
		h.expectFates(first.RequestID + ":awaiting_approval")
		h.resend("forbidden", first.RequestID)
		h.resend("forbidden", "1")
		h.expectRows("held")

		h.away(2)
		form, _ := h.shown(first.RequestID)
		h.decide("stored", form)
		h.decide("changed", form)
		h.restart()
		h.expectFates("1:booked")
		equal(h.t, "approved", h.list().Transfers[0].Approved, true)
		h.expectPaid(1)
	})
	atHome(t, "is confirmed to nobody unless it lasts", func(h *home) {
		h.household(approveAbove(0))
		h.Inject(simulator.CreateOrder, simulator.TakenBack, simulator.Once)
		h.pay("unreachable", invoice)
		h.pay("approval_required", invoice)
	})
	atHome(t, "each of a call is decided alone", func(h *home) {
		h.household(approveAbove(0))
		h.paidOutside(1, 12_50, "Rechnung 4711")
		all := h.payAll("duplicate "+times(3, "approval_required"), invoice, supplier(1), supplier(1, "reference", "RE-2"), supplier(3))
		says(h.t, all.ApprovalURL, site+"/bills/", "?skipped=1")
		says(h.t, h.delete(all.Results[3].RequestID), `"withdrawn":"`+all.Results[3].RequestID)
		h.approve("stored", all.Results[2].RequestID)
		h.approve("stored", all.Results[1].RequestID)
		says(h.t, h.delete(all.Results[1].RequestID), "no longer waits")
		h.expectFates(all.Results[3].RequestID + ":withdrawn 2:booked 1:booked")
		var logged []string
		h.mu.Lock()
		defer h.mu.Unlock()
		for _, r := range h.records {
			if strings.Contains(r.Marker, strings.TrimPrefix(all.Results[3].RequestID, "request-")) {
				logged = append(logged, r.Outcome)
			}
		}
		equal(h.t, "its lines in the audit log", strings.Join(logged, " "), "approval_required withdrawn")
	})
	atHome(t, "a correction", func(h *home) {
		h.household(approveAbove(0))
		first := h.pay("approval_required", invoice)
		says(h.t, h.pay("duplicate", invoice.with("amount", 60)).NextAction, first.RequestID, "first withdraw it")
		older := h.pay("approval_required", supplier(1, "reference", "", "amount", 50))
		newer := h.pay("approval_required", supplier(1, "reference", "", "amount", 60))
		says(h.t, newer.Notes[len(newer.Notes)-1].Text, older.RequestID, "withdraw that one")
		_, bill := h.shown(newer.RequestID)
		equal(h.t, "it corrects", bill.Corrects.Ref().String(), older.RequestID)
	})
	atHome(t, "the owner changes its amount and date, and an older form does nothing", func(h *home) {
		h.household(approveAbove(0))
		id := h.pay("approval_required", invoice).RequestID
		stale, _ := h.shown(id)
		change := stale
		change.Amount, change.Date = 11_00, hibiscus.DateOf(time.Now())+1
		equal(h.t, "error", h.service.Change(h.ctx, h.owner(), change), nil)
		h.decide("changed", stale)
		h.approve("stored", id)
		h.expectFates("1:scheduled")
		says(h.t, h.delete("1"), "only the owner can delete it")
		h.dawn(1)
		h.scheduler()
		equal(h.t, "cents paid", h.Payments()[0].Cents, 11_00)
	})
	atHome(t, "repeat_of does not tick Pay again", func(h *home) {
		h.household(approveAbove(0))
		h.paidOutside(1, 12_50, "Rechnung 4711")
		form, bill := h.shown(h.pay("approval_required", invoice.with("repeat_of", "booking-1")).RequestID)
		h.decide("duplicate", form)
		form.Again = bill.Duplicate.Latest
		h.decide("stored", form)
	})
	atHome(t, "approval lifts no other limit, and needs the client", func(h *home) {
		h.household(func(c *policy.Client) { c.ApproveAbove, c.MaxDaily = new(sepa.Amount(0)), new(sepa.Amount(20_00)) })
		first, second := h.pay("approval_required", supplier(1)).RequestID, h.pay("approval_required", supplier(2)).RequestID
		one, _ := h.shown(first)
		other, _ := h.shown(second)
		h.decide("stored forbidden", one, other)
		h.away(1)
		h.caller.Clients = nil
		h.approve("forbidden", second)
		other, _ = h.shown(second)
		_, _, err := h.service.End(h.ctx, h.owner(), orders.Rejected, other)
		equal(h.t, "rejecting", err, nil)
		h.expectRows("sent")
	})
	atHome(t, "the owner is reminded, and told when it expires", func(h *home) {
		h.household(approveAbove(0))
		h.timeout = 4 * 24 * time.Hour
		h.restart()
		id := h.pay("approval_required", invoice).RequestID
		h.wait(3)
		equal(h.t, "told", h.events("approval"), "requested reminder")
		h.wait(1)
		h.pass(time.Minute)
		equal(h.t, "told", h.events("approval"), "requested reminder expired")
		h.expectFates(id + ":expired")
		h.expectRows("")
	})
	atHome(t, "a hundred are the most", func(h *home) {
		h.household(approveAbove(0))
		for round := range transfer.MaxWaiting / 20 {
			var bills []args
			for n := range 20 {
				bills = append(bills, supplier(1, "reference", 1000+round*20+n, "amount", 1+round*20+n))
			}
			h.payAll(times(20, "approval_required"), bills...)
		}
		says(h.t, h.pay("forbidden", invoice).NextAction, "100 bills")
	})
	atHome(t, "an account that never sends is not worth the owner's time", func(h *home) {
		h.household(approveAbove(0))
		says(h.t, h.pay("invalid", invoice.with("account_id", simulator.OfflineID)).NextAction, "offline")
		h.pay("invalid", invoice.with("account_id", 99))
	})
}

func TestWhatNeedsTheOwner(t *testing.T) {
	atHome(t, "what passes approve_above_daily", func(h *home) {
		h.household(func(c *policy.Client) { c.ApproveAboveDaily = new(sepa.Amount(100_00)) })
		all := h.payAll("stored approval_required stored", supplier(1, "amount", 60), supplier(2, "amount", 850), supplier(3, "amount", 30))
		h.approve("stored", all.Results[1].RequestID)
		h.restart()
		h.pay("stored", supplier(4, "amount", 10))
		h.pay("approval_required", supplier(5, "amount", 0.01))
		h.away(1)
		h.pay("stored", supplier(6, "amount", 100))
	})
	atHome(t, "a stranger, with other_payees ask", func(h *home) {
		h.household(func(c *policy.Client) {
			c.Payees, c.AskOtherPayees, c.MaxTransfer = []sepa.IBAN{anna}, true, new(sepa.Amount(50_00))
		})
		h.payAll("stored approval_required forbidden", invoice, supplier(1), supplier(2, "amount", 50.01))
	})
	changed := invoice.with("recipient_iban", landlord, "purpose", "Rechnung 4712")
	atHome(t, "a changed IBAN, whatever the call says", func(h *home) {
		h.household(func(*policy.Client) {})
		h.paidOutside(40, 10_00, "Rechnung 4711")
		_, bill := h.shown(h.pay("approval_required", changed.with("new_iban", true)).RequestID)
		equal(h.t, "the old IBAN", bill.OldIBAN, anna)
	})
	atHome(t, "which without the pages needs new_iban", func(h *home) {
		h.paidOutside(40, 10_00, "Rechnung 4711")
		equal(h.t, "check", h.check(changed).Results[0].Verdict, "iban_changed")
		says(h.t, h.pay("iban_changed", changed).NextAction, "new_iban true")
		h.expectRows("")
		h.pay("stored", changed.with("new_iban", true))
	})
	atHome(t, "and is a note if the address book has it", func(h *home) {
		h.paidOutside(40, 10_00, "Rechnung 4711")
		h.SetAddresses([]simulator.Address{{Name: simulator.AnnaName, IBAN: landlord}})
		says(h.t, h.pay("stored", changed).codes(), "iban_changed")
	})
}
