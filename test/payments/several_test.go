package payments_test

import (
	"regexp"
	"testing"
	"time"
	"unicode/utf8"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

func TestSeveralBills(t *testing.T) {
	atHome(t, "five take one sync, and each has its own fate", func(h *home) {
		h.SetBankFor(simulator.IBAN(9002), simulator.BankReject)
		all := h.payAll(times(5, "stored"), suppliers(5)...)
		var fates []any
		for _, bill := range all.Results {
			fates = append(fates, bill.fate())
			equal(h.t, "a warning", bill.Warning != "", bill.Cause != "")
		}
		equal(h.t, "fates", line(fates...), "sent sent pending:held:bank_refused sent sent")
		says(h.t, all.Message, "5 von 5", "Fehler")
		equal(h.t, "lines before the stores", h.events("store"), times(5, "begun"))
		again := h.payAll(times(5, "duplicate"), suppliers(5)...)
		says(h.t, again.Results[1].NextAction)
		says(h.t, again.Results[2].NextAction, "The bank refused", `the id "3"`)
		equal(h.t, "syncs", h.Stats().SyncPosts, 1)
	})
	atHome(t, "one invalid bill refuses all, and is named", func(h *home) {
		h.AddAccounts(simulator.DollarAccount())
		for want, change := range map[string][]any{
			"item 2: amount: ":                             {"amount", 0},
			"item 2: recipient_iban: TR is not":            {"recipient_iban", "TR330006100519786457841326"},
			"item 2: reference: ":                          {"reference", "a*b"},
			"item 2: repeat_of: ":                          {"repeat_of", "7"},
			"item 2: account_id: Hibiscus has no":          {"account_id", "99"},
			`item 2: account_id: this account is in "USD"`: {"account_id", "4"},
		} {
			all := h.payAll("invalid invalid", supplier(1), supplier(2, change...))
			says(h.t, all.NextAction, want)
			equal(h.t, "reason and isError", line(all.Reason, all.isError), "invalid true")
		}
		for _, count := range []int{0, 21} {
			says(h.t, h.expect("invalid", h.call("create_transfers", args{"transfers": append([]args{}, suppliers(count)...)})).NextAction, "transfers: ", "20")
		}
		h.pay("invalid", invoice.with("account_id", "4"))
		equal(h.t, "stores", h.Stats().Stores, 0)
	})
	atHome(t, "limits add up in order", func(h *home) {
		h.household(func(c *policy.Client) { c.ApproveAbove, c.MaxDaily = new(sepa.Amount(50_00)), new(sepa.Amount(200_00)) })
		var bills []args
		for n, amount := range []int{60, 50, 91, 70, 20} {
			bills = append(bills, supplier(n, "amount", amount))
		}
		equal(h.t, "total, stores and syncs of a check", line(h.check(bills...).Total, h.Stats().Stores, h.Stats().SyncPosts), "200.00 0 0")
		all := h.payAll("approval_required stored forbidden approval_required stored", bills...)
		equal(h.t, "isError and notifications", line(all.isError, h.events("approval")), "false requested")
		says(h.t, all.ApprovalURL, site)
		first, _ := h.shown(all.Results[0].RequestID)
		second, _ := h.shown(all.Results[3].RequestID)
		h.decide("stored stored", first, second)
		equal(h.t, "syncs and payments", line(h.Stats().SyncPosts, len(h.Payments())), "2 4")
	})
	atHome(t, "equal bills are one, unless their references differ", func(h *home) {
		cinema := invoice.with("purpose", "Kino")
		all := h.payAll("stored duplicate duplicate", cinema, cinema.with("purpose", "anders"), cinema.with("reference", "A"))
		equal(h.t, "duplicate_of", string(all.Results[1].DuplicateOf), `{"id":"1","bill":1}`)
		h.payAll("stored stored duplicate", supplier(1), supplier(1, "reference", "RE-2"), supplier(1, "amount", 99))
		h.payAll("stored stored", supplier(3, "reference", "RE-3/2", "purpose", "Rechnung RE-3/2"), supplier(3))
		h.expectFates("5:booked 4:booked 3:booked 2:booked 1:booked")
	})
	atHome(t, "after an unclear store nothing more happens, and a repeat pays what is missing", func(h *home) {
		bills := []args{supplier(1), supplier(1, "reference", "RE-2"), supplier(1, "reference", "RE-3")}
		h.at(simulator.CreateOrder, 2, func() { h.Inject(simulator.CreateOrder, simulator.DropAfter, simulator.Once) })
		says(h.t, h.payAll("stored unclear not_tried", bills...).Results[0].Warning, "No sync was started")
		equal(h.t, "syncs", h.Stats().SyncPosts, 0)
		h.payAll("duplicate duplicate stored", bills...)
		h.expectPaid(3)
	})
	atHome(t, "no sync starts if nothing new is due", func(h *home) {
		h.payAll("stored stored", supplier(1, "execution_date", inDays(1)), supplier(2, "execution_date", inDays(9)))
		equal(h.t, "syncs", h.Stats().SyncPosts, 0)
	})
	atHome(t, "the owner's click sends nothing that was not announced", func(h *home) {
		h.household(approveAbove(0))
		form, _ := h.shown(h.pay("approval_required", invoice).RequestID)
		h.byHand(0, toLandlord)
		click := func(announced ...orders.Ref) string {
			plan := h.service.Pay(h.ctx, h.owner(), transfer.Request{Releases: []transfer.Release{form}, Several: true, Announced: &announced})
			return line(plan.Outcome(), len(h.Payments()))
		}
		equal(h.t, "unannounced", click(), "changed 0")
		equal(h.t, "announced", click(orders.Ref{ID: 2}), "stored 2")
	})
}

// All eleven payees are new, so each bill has a note.
func TestElevenBillsAnswerInUnder3000Characters(t *testing.T) {
	short := func(h *home, text string) {
		h.t.Helper()
		if size := utf8.RuneCountInString(text); size >= 3000 {
			h.t.Errorf("%d characters: %s", size, text)
		}
	}
	atHome(t, "that wait for the owner, on a Saturday", func(h *home) {
		h.pass(24 * time.Hour)
		h.household(approveAbove(0))
		short(h, h.payAll(times(11, "approval_required"), suppliers(11)...).text)
	})
	atHome(t, "that are paid, beside the values as stored, and that were paid before", func(h *home) {
		paid := h.payAll(times(11, "stored"), suppliers(11)...)
		equal(h.t, "the last one's reference", paid.Results[10].Transfer.Reference, "RE-10") // programs read these
		short(h, regexp.MustCompile(`"transfer":{[^}]*},`).ReplaceAllString(paid.text, ""))
		again := h.payAll(times(11, "duplicate"), suppliers(11)...)
		short(h, again.text)
		says(h.t, again.NextAction, "already exists", "Only if the user confirms", "repeat_of")
	})
}
