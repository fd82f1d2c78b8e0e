package payments_test

import (
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestNoAnswerPassesAnUnpaidBillForPaid(t *testing.T) {
	const ask = "only the user knows whether it is this bill"
	atHome(t, "the fee for a second child", func(h *home) {
		lena, paul := invoice.with("purpose", "Klassenfahrt Lena"), invoice.with("purpose", "Klassenfahrt Paul")
		says(h.t, h.payAll("stored duplicate", lena, paul).Results[1].NextAction, "was not paid", "repeat_of")
		says(h.t, h.payAll("duplicate duplicate", lena, paul).Results[1].NextAction, ask, `repeat_of "1"`)
		h.pay("stored", paul.with("repeat_of", "1"))
		h.expectPaid(2)
	})
	atHome(t, "new invoices over yesterday's amounts", func(h *home) {
		h.payAll("stored stored", supplier(1), supplier(2))
		for i, bill := range h.payAll("duplicate duplicate", supplier(1, "reference", "RE-501"), supplier(2, "reference", "RE-502")).Results {
			says(h.t, bill.NextAction+string(bill.DuplicateOf), ask, `"reference":"RE-`+line(i+1))
		}
	})
	atHome(t, "the next week's work, and the rest of an invoice", func(h *home) {
		h.paidOutside(7, 12_50, "Putzen")
		h.paidOutside(40, 10_00, "Rechnung 4711")
		says(h.t, h.pay("duplicate", invoice.with("purpose", "Putzen")).NextAction, ask)
		says(h.t, h.pay("duplicate", invoice.with("amount", 2.5)).NextAction, ask)
	})
	atHome(t, "the message of a pile accounts for each bill", func(h *home) {
		h.household(maxDaily(100_00))
		h.caller.CanAsk = false
		h.paidOutside(40, 1_00, "x")
		all := h.payAll("stored iban_changed forbidden", supplier(1), invoice.with("recipient_iban", landlord), supplier(2, "amount", 99))
		says(h.t, all.Message, "1 von 3 Überweisungen gespeichert, 1 wegen geänderter IBAN gestoppt, 1 nicht ausgeführt.")
	})
}

func TestNoAnswerInvitesASecondPayment(t *testing.T) {
	const another = "Zu einem anderen Auftrag"
	atHome(t, "an older order's trouble does not pass for the new bill's", func(h *home) {
		lacks(h.t, h.fail(simulator.BankReject).Message+h.pay("duplicate", invoice).Message, another)
		for _, outcome := range []string{"stored", "duplicate"} {
			result := h.pay(outcome, supplier(1))
			says(h.t, result.Message, ". "+another+": Ein Auftrag hängt in Hibiscus fest.")
			says(h.t, result.NextAction, "attention is about another order")
		}
	})
	atHome(t, "a refused resend does not say that the bill beside it was not stored", func(h *home) {
		result := h.pay("stored", invoice.with("resend", []string{"7"}))
		says(h.t, result.Resent[0].Warning, "did not send the order again")
		lacks(h.t, result.text, "Nothing was stored")
	})
	atHome(t, "an order in doubt that waits to be sent again is not called unpaid", func(h *home) {
		h.household(func(*policy.Client) {})
		h.fail(simulator.BankDrop)
		h.household(approveAbove(0))
		lacks(h.t, h.resend("approval_required", "1").NextAction, "Nothing is paid")
	})
	for step, pages := range map[string]bool{"the owner can send it at " + site + "/orders/1": true, "only then pay it": false} {
		atHome(t, line("a held order whose bill was paid by hand is to be deleted, with pages:", pages), func(h *home) {
			h.caller.CanAsk = pages
			h.fail(simulator.BankReject)
			h.paidOutside(0, 12_00, "RE 4711")
			next := h.resend("duplicate", "1").NextAction
			says(h.t, next, "delete order 1", step)
			lacks(h.t, next, "repeat_of", "nothing more to do")
			says(h.t, h.delete("1"), "Another payment seems to be for this bill")
		})
	}
	atHome(t, "a resend points to no notes, as it has none", func(h *home) {
		h.fail(simulator.BankReject)
		lacks(h.t, h.resend("stored", "1").NextAction, "notes")
	})
	atHome(t, "an order that came back and was paid anew is not called unpaid", func(h *home) {
		h.pay("stored", invoice)
		h.ReturnPayment("1")
		h.FetchBookings()
		h.away(1)
		says(h.t, h.pay("stored", invoice).codes(), "came_back")
		says(h.t, h.list().Transfers[1].Warning, "Unless another payment has settled this bill")
	})
	atHome(t, "a delete that is the owner's to make gives their page", func(h *home) {
		h.household(approveAbove(0))
		h.byHand(9)
		says(h.t, h.delete("1"), "The owner can delete", site)
	})
	atHome(t, "no resend is offered for an order whose booking shows", func(h *home) {
		h.fail(simulator.BankDrop)
		h.away(3)
		h.FetchBookings()
		next := h.pay("duplicate", invoice).NextAction
		says(h.t, next, "the account shows a booking", "delete the order")
		lacks(h.t, next, "resend")
	})
	atHome(t, "the duplicate of a held order has that order's own next step", func(h *home) {
		h.fail(simulator.BankNameMismatch)
		says(h.t, h.pay("duplicate", invoice).NextAction, "make it again with the right name")
	})
	atHome(t, "an order that could not be held is no dead end", func(h *home) {
		h.at(simulator.CreateOrder, 2, func() { h.SetLimit(1_00) })
		h.fail(simulator.BankDropUnpaid)
		says(h.t, h.sync("1").NextAction, "leave it to Hibiscus's next sync")
		h.SetLimit(100_00)
		h.wholeSync()
		h.expectPaid(1)
	})
}
