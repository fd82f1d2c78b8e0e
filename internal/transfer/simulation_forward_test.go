package transfer_test

import (
	"errors"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// settle is the calm after a run: nothing fails any more, and a careful user
// does what each answer says. Every bill that is still owed must then get paid.
func (w *world) settle() {
	w.tell("all is calm")
	defer func(off hibiscus.ID) { w.optionOff = off }(w.optionOff) // for the judge
	w.calm = true
	w.sleep(2 * time.Hour) // an approval may still be under way
	w.optionOff = 0
	for _, r := range w.records {
		if r.Amount > hibiscusLimit {
			w.remove(r, nil)
		}
	}
	for _, b := range w.bills {
		if !w.payCarefully(b) {
			w.fail(wayForward, "bill %d cannot be paid, whatever the user does", b.number)
		}
	}
}

func (w *world) payCarefully(b *bill) bool {
	client, asked := w.clients[2], b.request
	var resend []transfer.Ref
	for range 6 {
		passed := resend
		waiting := slices.IndexFunc(b.sources, func(r *record) bool { return !r.Executed && r.removed.IsZero() })
		switch {
		case len(w.paymentsOf(b)) > 0, waiting >= 0 && b.sources[waiting].Due > w.today():
			return true
		case waiting >= 0:
			resend = w.resolve(purpose{client: client}, w.synchronize(purpose{client: client, request: transfer.Request{Resend: resend}}).InDoubt)
		default:
			asked.Date = 0
			result := w.pay(w.process, purpose{client: client, bills: []*bill{b}, insists: true,
				request: transfer.Request{Payments: []transfer.Payment{asked}, Resend: resend}})[0]
			if resend = w.resolve(purpose{client: client}, result.InDoubt); result.DuplicateOf != nil {
				asked.RepeatOf = result.DuplicateOf.ID
			} else if result.Reason == transfer.ReasonInvalid {
				asked.RepeatOf = transfer.Ref{}
			}
		}
		if len(passed) > 0 && slices.Equal(passed, resend) { // refused: the answer says to wait
			w.sleep(10 * time.Minute)
		}
		w.sleep(w.span(time.Second, 2*time.Second))
	}
	return len(w.paymentsOf(b)) > 0
}

// resolve is a user who looks at the account: they delete what the bank has paid, and give the rest for resend.
func (w *world) resolve(user purpose, doubts []transfer.Doubt) (resend []transfer.Ref) {
	for _, doubt := range doubts {
		r, _ := w.named(doubt.ID)
		switch {
		case r == nil:
		case r.paid.IsZero() && (r.bill == nil || len(w.paymentsOf(r.bill)) == 0):
			resend = append(resend, doubt.ID)
		case r.batch || w.delete(purpose{client: user.client, asOwner: user.asOwner}, r.ID) != nil && (w.calm || w.chance(0.5)):
			if w.running == nil && !r.Executed {
				w.tell("the owner deletes %s in Hibiscus", r.name())
				w.remove(r, nil)
			}
		}
	}
	return resend
}

// deleteRefused follows the advice of a warning. Even max_daily must not stand in its way.
func (w *world) deleteRefused(paying *call, r *record) {
	syncs := len(w.syncs)
	err := w.delete(purpose{client: paying.client}, r.ID)
	if errors.Is(err, transfer.ErrBusy) {
		w.sleep(w.span(time.Minute, time.Hour))
		err = w.delete(purpose{client: paying.client}, r.ID)
	}
	unchanged := len(w.syncs) == syncs && w.process == paying.process && len(r.attempts) == 1 && !slices.ContainsFunc(w.bookings, r.fits) &&
		!slices.ContainsFunc(w.records, func(other *record) bool { return other != r && other.PaymentInfoID == r.PaymentInfoID })
	if unchanged && isDenial(err) {
		w.fail(wayForward, "the warning says to delete %s, and that is forbidden", r.name())
	}
	w.reachIf(err == nil && paying.client.MaxDaily != nil, "a refused order deleted under max_daily")
}
