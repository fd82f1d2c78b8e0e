package transfer

import (
	"cmp"
	"errors"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
)

// Duplicate is what a refused bill would repeat.
type Duplicate struct {
	// Order is nil if it is an earlier Bill of the same request, counted from 1. It may be on a hidden account.
	Order *orders.Order
	Bill  int
	Rule  bills.Rule
	// Own is true for the booking of the very order that was to be sent again. Unclear
	// is true for a store that has not shown yet. Nothing passes these two.
	Own, Unclear bool
	// Paid is what was paid under the bill's numbers, from the accounts that the caller sees.
	Paid sepa.Amount
	// All has every payment that it would repeat. Naming the Latest passes them all.
	All    []*orders.Order
	Latest orders.Ref
}

var errNothingToRepeat = errors.New("repeat_of: no payment to this IBAN looks like this bill, so there is nothing to repeat; check IBAN and amount, then leave repeat_of out")

// findDuplicate gives a bill its verdict if it repeats a payment that RepeatOf does not pass.
// The order that a repeat makes is a later duplicate, so its replay is refused too.
func (p *planner) findDuplicate(bill *Bill, request Request, earlier []*Bill) error {
	payment := bill.bill(p.today)
	for i, other := range earlier {
		if rule, same := p.guard.SameInCall(other.bill(p.today), payment); same && other.goesAhead() {
			bill.Verdict, bill.Duplicate = ReasonDuplicate, &Duplicate{Bill: i + 1, Rule: rule}
			return nil
		}
	}
	if waiting := p.stillWaits(bill); waiting != nil {
		bill.Verdict, bill.Order = ReasonApprovalRequired, waiting
		return nil
	}
	same := byAge(p.same(bill, request), p.today)
	if i := slices.IndexFunc(same, func(m orders.Match) bool { return p.book.Unclear(m.Order) }); i >= 0 {
		bill.Verdict, bill.Duplicate = ReasonDuplicate, &Duplicate{Order: same[i].Order, Rule: same[i].Rule, Unclear: true}
		return nil
	}
	named := -1
	for i, match := range same {
		if match.Is(bill.RepeatOf) {
			named = i
		}
	}
	if len(same) == 0 && !bill.RepeatOf.IsZero() && p.DuplicateDays != GuardOff && p.Owner == "" {
		return errNothingToRepeat // a made-up id might be the one that this order gets, and then pass twice
	}
	if bill.passed, same = same[:named+1], same[named+1:]; len(same) == 0 {
		return nil
	}
	found := &Duplicate{Latest: same[len(same)-1].Ref(), Paid: p.shown.PaidUnder(payment)}
	for _, match := range same { // the user hears of the strongest, and of those the latest
		if found.All = append(found.All, match.Order); found.Order == nil || match.Rule <= found.Rule {
			found.Order, found.Rule = match.Order, match.Rule
		}
	}
	bill.Verdict, bill.Duplicate = ReasonDuplicate, found
	return nil
}

// stillWaits finds the waiting bill that the same call has made before.
func (p *planner) stillWaits(bill *Bill) (waiting *orders.Order) {
	asked := bill.Payment
	asked.RepeatOf, asked.NewIBAN = orders.Ref{}, false
	for _, o := range p.book.Orders {
		if bill.Order == nil && o.Status == orders.AwaitingApproval && made(p.Client, o) && paymentOf(o, p.today) == asked {
			waiting = o
		}
	}
	if waiting != nil && waiting.Is(bill.RepeatOf) {
		return nil
	}
	return waiting
}

// same gives the payments that count against a bill.
func (p *planner) same(bill *Bill, request Request) []orders.Match {
	self := bill.Order
	same := p.guard.Same(bill.bill(p.today), self, request.query(p.today).Bills...)
	if self != nil {
		if self.Marker.Attempt > 0 {
			same = self.Unconfirmed(same)
		}
		return slices.DeleteFunc(same, func(m orders.Match) bool {
			siblings := m.Ours && !m.Marker.Repeat && m.Rule != bills.SameNumber && orders.Differ(m.EndToEndID, self.EndToEndID)
			return siblings || m.Status == orders.AwaitingApproval && m.ID > self.ID
		})
	}
	for _, o := range p.guard.Orders { // the retry may have dropped the date
		recent := o.Ours && !o.Executed && o.Marker.Made >= p.today-1 && bill.Date == 0 && p.DuplicateDays != GuardOff
		if recent && o.IBAN == bill.IBAN && o.Amount == bill.Amount && !request.hasOtherBill(bill.Payment, o) &&
			!slices.ContainsFunc(same, func(m orders.Match) bool { return m.Order == o }) {
			same = append(same, orders.Match{Order: o, Rule: bills.SameAmount})
		}
	}
	return same
}

// hasOtherBill reports whether an order pays another bill of the request, as their references show.
func (r Request) hasOtherBill(p Payment, o *orders.Order) bool {
	return orders.Differ(p.Reference, o.EndToEndID) && slices.ContainsFunc(r.Payments, func(other Payment) bool {
		return other.IBAN == o.IBAN && sepa.SameReference(other.Reference, o.EndToEndID)
	})
}

// byAge sorts payments by when they were made, as far as that is known. Hibiscus keeps no such
// day, so it errs to one side: a confirmed repeat comes after all that it can have been confirmed against.
func byAge(same []orders.Match, today hibiscus.Date) []orders.Match {
	const bookedAhead = 5
	kinds := []orders.Kind{orders.KindBatch, orders.KindOrder, orders.KindBooking} // a booking of an order's day came later, or had stopped it
	byID := func(a, b orders.Match) int {
		return cmp.Or(slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind), cmp.Compare(a.ID, b.ID))
	}
	slices.SortFunc(same, byID)
	made, latest := map[*orders.Order]hibiscus.Date{}, hibiscus.Date(0)
	for _, m := range same {
		switch {
		case m.Kind == orders.KindBooking:
			made[m.Order] = m.Due
		case m.Kind == orders.KindOrder && m.Marker.Repeat:
			latest = max(latest, m.Marker.Step+bookedAhead)
			made[m.Order] = latest
		case m.Kind == orders.KindOrder:
			latest = max(latest, cmp.Or(m.Marker.Made, min(m.Due, today)))
			made[m.Order] = latest
		}
	}
	slices.SortStableFunc(same, func(a, b orders.Match) int { return cmp.Compare(made[a.Order], made[b.Order]) })
	return same
}
