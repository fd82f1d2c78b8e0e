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
	Bills []*Bill
	// Total is the sum of the bills that would be paid, or wait for the owner.
	Total sepa.Amount
	// AlsoDue is what the sync would send besides. InDoubt is the part of it that stops the payment.
	AlsoDue   []Summary
	InDoubt   []Doubt
	Unchecked []Unchecked

	// Several and Resend are the request's.
	Several bool
	Resend  []Ref
	// changed is true if something is due that the request does not announce.
	changed bool
}

// Bill is a payment, in its SEPA spelling, and the verdict on it.
type Bill struct {
	Payment
	// Verdict is WouldPay, or the reason that a payment would get. Why explains invalid and forbidden.
	Verdict     Reason
	Why         lang.Text
	DuplicateOf *Duplicate
	Notes       []Note
	// From is zero if the accounts cannot be read. MostPaid is the largest payment to this
	// IBAN so far: "paid before" alone says little, as a model can send one cent first.
	From     hibiscus.Account
	MostPaid sepa.Amount

	namesUnchecked bool
	result         Result
	order          *entry // once it is or may be stored
}

// WouldPay is the verdict on a bill that nothing stands against.
const WouldPay Reason = "would_pay"

// Request gives the request that would pay the plan's bills.
func (p Plan) Request() Request {
	request := Request{Several: p.Several, Resend: p.Resend}
	for _, bill := range p.Bills {
		request.Payments = append(request.Payments, bill.Payment)
	}
	return request
}

// Check is Pay's plan with no commit. It takes no gate, and so it looks at no
// hidden account: a question that costs nothing must tell nothing of them.
// Its error names a wrong field, or is Hibiscus's.
func (s *Service) Check(ctx context.Context, caller Caller, request Request) (Plan, error) {
	c := s.begin(caller)
	ctx, cancel := context.WithDeadline(ctx, c.Arrived.Add(lastRead))
	defer cancel()
	request, err := c.checked(request)
	if err != nil {
		return Plan{}, err
	}
	h, err := c.openHistory(ctx)
	if err == nil {
		err = h.readFor(ctx, request)
	}
	if err != nil {
		return Plan{}, err
	}
	h.entries = h.where(func(e *entry) bool { return h.view.Sees(e.Account) })
	plan := h.plan(request)
	h.noteChangedIBANs(ctx, plan.Bills)
	for _, bill := range plan.goingAhead() {
		if h.page.Running && c.Owner == "" {
			bill.Verdict = ReasonSyncRunning
		}
	}
	plan.Unchecked = h.unchecked
	return plan, nil
}

// readFor reads what the guards need, in proportion to the payees' history and the recent weeks.
func (h *history) readFor(ctx context.Context, request Request) error {
	switch err := h.readAccounts(ctx); {
	case errors.Is(err, hibiscus.ErrNotShared) && !h.Client.LimitsAccounts():
		h.miss(UncheckedCurrency)
	case err != nil:
		return err
	}
	var payees []sepa.IBAN
	for _, payment := range request.Payments {
		if !slices.Contains(payees, payment.IBAN) {
			payees = append(payees, payment.IBAN)
		}
	}
	if slices.ContainsFunc(payees, h.Client.NeedsAddressBook) {
		book, err := h.Hibiscus.Addresses(ctx)
		if err != nil {
			return err
		}
		h.addressBook = h.Client.View(h.accounts).Addresses(book)
	}
	for _, payee := range payees {
		if err := h.readOrders(ctx, hibiscus.OrderFilter{IBAN: payee}); err != nil {
			return err
		}
		if err := h.readBookings(ctx, hibiscus.TransactionFilter{IBAN: payee, From: h.today - referenceDays}); err != nil {
			return err
		}
	}
	h.bookingsOf = payees
	if err := h.readRecent(ctx); err != nil {
		return err
	}
	if err := h.readBatches(ctx); err != nil {
		return err
	}
	return h.readDue(ctx)
}

// plan judges each bill by what was read, and adds the limits up in the order given.
func (h *history) plan(request Request) Plan {
	plan := Plan{
		Several: request.Several, Resend: request.Resend, changed: h.changed(request),
		AlsoDue: h.alsoDue(), InDoubt: h.inDoubt(request.Resend), Unchecked: h.unchecked,
	}
	for _, payment := range request.Payments {
		bill := &Bill{Payment: payment, Verdict: WouldPay}
		if refusal := h.judge(bill, request, plan); refusal != nil {
			bill.result, bill.Verdict, bill.Why, bill.DuplicateOf = *refusal, refusal.Reason, refusal.Why, refusal.DuplicateOf
		}
		h.note(bill, plan)
		if plan.Bills = append(plan.Bills, bill); bill.goesAhead() {
			plan.Total += bill.Amount
		}
	}
	// The owner sees the orders in doubt beside the bills, and decides on both at once.
	if len(plan.InDoubt) > 0 && (h.holdsGate || h.Owner == "") {
		for _, bill := range plan.goingAhead() {
			bill.result, bill.Verdict = orderInDoubt(), ReasonOrderInDoubt
		}
		plan.Total = 0
	}
	return plan
}

// changed reports whether a sync would send something that the owner was not shown.
func (h *history) changed(request Request) bool {
	return request.Announced != nil && slices.ContainsFunc(h.dueEntries(), func(e *entry) bool { return !slices.Contains(*request.Announced, e.ref()) })
}

func (b *Bill) goesAhead() bool { return b.Verdict == WouldPay || b.Verdict == ReasonApprovalRequired }

func (p Plan) goingAhead() []*Bill {
	return slices.DeleteFunc(slices.Clone(p.Bills), func(b *Bill) bool { return !b.goesAhead() })
}

// refusalOfAll gives the answer to the whole request, if no bill of it may be paid.
func (p Plan) refusalOfAll() *Result {
	for _, bill := range p.Bills {
		if bill.Verdict == ReasonInvalid {
			return &bill.result
		}
	}
	if p.changed && len(p.goingAhead()) > 0 {
		return new(dueChanged())
	}
	return nil
}

// needsSync is true after every single transfer, and of several if one is due.
func (p Plan) needsSync(stored []*entry) bool {
	return slices.ContainsFunc(stored, func(e *entry) bool { return !p.Several || e.Due == 0 })
}

// askOwner files the bills that need approval, as one request.
func (c *call) askOwner(plan Plan) {
	var waiting []*Bill
	filed := Plan{Several: plan.Several, Resend: plan.Resend}
	for _, bill := range plan.Bills {
		if bill.Verdict == ReasonApprovalRequired {
			waiting, filed.Bills, filed.Total = append(waiting, bill), append(filed.Bills, new(*bill)), filed.Total+bill.Amount
		}
	}
	if len(waiting) == 0 {
		return
	}
	link, wait, err := c.Approvals.File(filed)
	for _, bill := range waiting {
		if bill.result = approvalRequired(link, wait); err != nil {
			bill.Verdict, bill.result = ReasonForbidden, Forbidden(&policy.Denial{Text: lang.New(
				"The owner must approve this (approve_above or other_payees), and cannot be asked now: "+err.Error()+".",
				"Die Überweisung braucht eine Freigabe (approve_above oder other_payees), die derzeit nicht angefragt werden kann.")})
		}
	}
}
