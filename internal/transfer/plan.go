package transfer

import (
	"context"
	"errors"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// Plan is what paying a request would do now.
type Plan struct {
	Bills   []*Bill
	alsoDue []Summary
}

// Bill is a payment, in its SEPA spelling, and the verdict on it.
type Bill struct {
	Payment
	// Verdict is WouldPay, or the reason that a payment would get.
	Verdict Reason
	// From and MostPaid are known of a bill that needs the owner. MostPaid is the largest
	// sent order to this IBAN: "paid before" alone says little, as a model can send one cent first.
	From     hibiscus.Account
	MostPaid sepa.Amount

	order  hibiscus.Order
	result Result
}

var noScope = &policy.Denial{Text: lang.New("The client that asked may no longer make transfers.", "Der anfragende Client darf nicht mehr überweisen.")}

// WouldPay is the verdict on a bill that nothing stands against.
const WouldPay Reason = "would_pay"

func (p Plan) with(verdict Reason) []*Bill {
	return slices.DeleteFunc(slices.Clone(p.Bills), func(b *Bill) bool { return b.Verdict != verdict })
}

func (p Plan) results() (results Results) {
	for _, bill := range p.Bills {
		bill.result.Instant = bill.Instant
		results = append(results, bill.result)
	}
	return results
}

func (c *call) plan(ctx context.Context, page *hibiscus.Page, request Request) (plan Plan, err error) {
	h, err := c.readHistory(ctx, page, request)
	if err != nil {
		return plan, err
	}
	c.service.settle(h.orders, c.now)
	spent := c.spentToday(h)
	for _, payment := range request.Payments {
		bill := &Bill{Payment: payment, Verdict: WouldPay}
		if refusal := c.judge(ctx, h, bill, spent); refusal != nil {
			bill.Verdict, bill.result = refusal.Reason, *refusal
		}
		plan.Bills = append(plan.Bills, bill)
	}
	plan.alsoDue = h.due(c.today)
	return plan, nil
}

// judge gives the first reason not to store, or nil. A duplicate comes before
// the limits, so that the retry of a payment that used them up hears that it
// was made. The owner comes last, and is never asked what could not be paid.
func (c *call) judge(ctx context.Context, h *history, bill *Bill, spent sepa.Amount) *Result {
	if denial := h.view.CheckAccount(bill.Account); denial != nil {
		return new(Forbidden(denial))
	}
	if refusal := c.refuseDuplicate(h, bill.Payment); refusal != nil {
		return refusal
	}
	facts := policy.Payment{Amount: bill.Amount, Payee: bill.IBAN, SpentToday: spent}
	if c.Client.NeedsAddressBook(bill.IBAN) {
		book, err := c.Hibiscus.Addresses(ctx)
		if err != nil {
			return new(unreachable(err))
		}
		facts.AddressBook = h.view.Addresses(book)
	}
	if denial := c.Client.CheckPayment(facts); denial != nil {
		return new(Forbidden(denial))
	}
	if !c.Client.NeedsApproval(bill.Amount) || c.Owner != "" {
		return nil
	}
	accounts, err := c.Hibiscus.Accounts(ctx)
	if err != nil {
		return new(unreachable(err))
	}
	from := slices.IndexFunc(accounts, func(a hibiscus.Account) bool { return a.ID == bill.Account })
	if from < 0 {
		return new(invalid(errors.New("account_id: Hibiscus has no such account; take the id from get_balance")))
	}
	bill.From = accounts[from]
	for _, order := range h.orders {
		if order.IBAN == bill.IBAN && order.Executed {
			bill.MostPaid = max(bill.MostPaid, order.Amount)
		}
	}
	return &Result{Advice: Advice{Reason: ReasonApprovalRequired}}
}

// spentToday sums the orders that the client made today, whenever they are due
// and from whichever account, and its unclear stores.
func (c *call) spentToday(h *history) (sum sepa.Amount) {
	client := clientTag(c.Client.Name)
	count := func(order hibiscus.Order) {
		if made, tag := origin(order); made == c.today && tag == client {
			sum += max(order.Amount, 0)
		}
	}
	for _, order := range h.orders {
		count(order)
	}
	for _, store := range c.service.unclear {
		count(store.order)
	}
	return sum
}

// askOwner files the bills that need approval, as one request.
func (c *call) askOwner(plan Plan) {
	if plan.Bills = plan.with(ReasonApprovalRequired); len(plan.Bills) == 0 {
		return
	}
	link, wait, err := c.Approvals.File(plan)
	result := approvalRequired(link, wait)
	if err != nil {
		result = Forbidden(&policy.Denial{Text: lang.New(
			"The limit approve_above applies, and the owner cannot be asked now: "+err.Error()+".",
			"Die Überweisung braucht eine Freigabe (approve_above), die derzeit nicht angefragt werden kann.")})
	}
	for _, bill := range plan.Bills {
		bill.result = result
	}
}
