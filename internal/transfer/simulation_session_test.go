package transfer_test

import (
	"fmt"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// payUntilTired is a session that calls again, whatever it was told: at once,
// days later, or when the reminder comes. Its user is honest, and forgetful.
func (w *world) payUntilTired(bills []*bill, several bool) {
	var fee sepa.Amount
	var last purpose
	for attempt := range 1 + w.random.IntN(5) {
		p := purpose{client: bills[0].client, bills: bills, doubtedBy: last.doubtedBy, replays: last.replays,
			request: transfer.Request{Several: several, Resend: last.request.Resend}}
		if w.chance(0.15) {
			p.client = pick(w, w.clients...)
		}
		if several && w.chance(0.1) {
			p.bills = append(slices.Clone(bills), pick(w, bills...))
		}
		for place, b := range p.bills {
			asked := w.asked(b, attempt, fee)
			if asked.RepeatOf.ID != 0 { // an order lacks repeat_of, so the BIC tells the model which of two equal bills it is
				asked.BIC = sepa.BIC(fmt.Sprintf("TESTDEFF%03d", place))
			}
			p.request.Payments = append(p.request.Payments, asked)
		}
		if w.chance(0.08) {
			w.check(p)
		}
		c := w.payWith(w.process, p, nil)
		last, last.replays = p, true
		doubts := w.react(c)

		wait := pick(w, w.span(time.Millisecond, 10*time.Second), w.span(time.Second, time.Minute), w.span(time.Minute, 3*time.Hour))
		if w.chance(0.2) {
			wait += pick(w, day, 4*day, 7*day, 14*day, 14*day)
			if wait > 14*day && w.chance(0.5) {
				fee += 2_50
			}
			w.after(wait-w.span(time.Millisecond, time.Hour), pick(w, w.disturb, w.fetchAll))
		}
		if w.sleep(wait); len(doubts) > 0 && w.chance(0.6) {
			last = purpose{doubtedBy: c.process, request: transfer.Request{Resend: w.resolve(p, doubts)}}
			if len(last.request.Resend) > 0 && w.chance(0.3) {
				last.client = p.client
				w.resendUntilTired(last)
				last.replays = true
			}
		}
	}
	if w.chance(0.5) {
		w.listTransfers(purpose{client: pick(w, w.clients...)})
	}
}

// resendUntilTired asks for a sync with resend, and repeats that call without a look at the account.
func (w *world) resendUntilTired(p purpose) {
	for range 1 + w.random.IntN(3) {
		result := w.synchronize(p)
		w.reachIf(p.replays && result.Reason == transfer.ReasonOrderInDoubt, "a replayed resend held back")
		p.replays = true
		w.sleep(w.span(time.Millisecond, 3*time.Minute))
	}
}

// react does what the answers suggest, and gives the orders in doubt.
func (w *world) react(c *call) (doubts []transfer.Doubt) {
	for i, result := range c.results {
		if len(result.InDoubt) > 0 {
			doubts = result.InDoubt
		}
		switch b, named := c.bills[i], result.DuplicateOf; {
		case named != nil && w.isAnotherBill(b, named.ID):
			b.repeatOf = named.ID
		case named != nil && named.OrderStatus == transfer.Pending && w.chance(0.4):
			w.synchronize(purpose{client: c.client})
		case result.OrderStatus == transfer.Pending && slices.Contains([]synclog.Cause{"bank_refused", "payee_check", "no_instant"}, result.Cause) && w.chance(0.7):
			w.deleteRefused(c, w.records[result.ID-1])
		}
	}
	return doubts
}

// isAnotherBill is what a user answers who is shown a duplicate, and remembers whether they ever asked to pay this one.
func (w *world) isAnotherBill(b *bill, named transfer.Ref) bool {
	if named.ID == 0 {
		return false
	}
	r, _ := w.named(named)
	return r != nil && r.bill != b && !slices.ContainsFunc(w.calls, func(c *call) bool {
		return slices.ContainsFunc(c.stores, func(s *store) bool { return s.bill == b })
	})
}
