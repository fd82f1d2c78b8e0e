package payments_test

import (
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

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
		})
	}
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
