package transfer_test

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// checkPaidOnce counts what the bank paid. It excuses a second payment only by a limit that the docs state.
func (w *world) checkPaidOnce(b *bill) {
	payments := w.paymentsOf(b)
	for i, second := range payments {
		for _, first := range payments[:i] {
			if excuse := w.excuseForPaying(first, second); excuse != "" {
				w.reach("paid twice, excused: " + excuse)
			} else {
				w.fail(paidOnce, "the bank paid bill %d twice, for %s and for %s", b.number, first.source.name(), second.source.name())
			}
		}
	}
}

func (w *world) excuseForPaying(first, second *payment) string {
	earlier, later := first.source, second.source
	if earlier == later {
		return w.excuseForSending(slices.MaxFunc([]*attempt{first.attempt, second.attempt}, func(a, b *attempt) int { return a.run.began.Compare(b.run.began) }))
	}
	if later.made().Before(earlier.made()) {
		earlier, later = later, earlier
	}
	switch {
	case later.store != nil:
		return w.excuseForStoring(later.store, earlier)
	case second.attempt != nil && second.source.store != nil:
		return w.excuseForSending(second.attempt)
	}
	return "somebody else paid after our order was stored"
}

// made is when a source came about, as far as whoever made it could tell.
func (r *record) made() time.Time {
	if r.store != nil {
		return r.store.sentAt
	}
	return r.landed
}

// checkOneOrder is stricter than checkPaidOnce: it wants no second order even if the bank never pays the first.
func (w *world) checkOneOrder(s *store) {
	for _, earlier := range s.bill.sources {
		if earlier.made().Before(s.sentAt) && w.excuseForStoring(s, earlier) == "" {
			w.fail(oneOrder, "bill %d was in %s, and became order %s", s.bill.number, earlier.name(), s.record.ID)
		}
	}
}

// excuseForStoring gives the limit by which a store went through though its bill had an earlier source.
func (w *world) excuseForStoring(s *store, earlier *record) (excuse string) {
	c := s.call
	if earlier.store != nil && earlier.store.call == c {
		return w.excuseForUnlike(s, earlier.Order, max(earlier.store.asked.Date, c.day()))
	}
	if c.insists {
		return "the user passed repeat_of"
	}
	if s.asked.RepeatOf.ID != 0 && (earlier.store == nil || by(earlier.removed, s.sentAt)) {
		// It passes the duplicates that the user was not shown, but never one with this bill's reference.
		byReference := *s
		byReference.asked.Amount, byReference.asked.RepeatOf = 0, transfer.Ref{}
		if shown, _ := w.named(s.asked.RepeatOf); carries(shown.Order, s.asked.Reference) || w.excuseForStoring(&byReference, earlier) != "" {
			return "the user passed repeat_of"
		}
	}
	if excuse = w.excuseForOrder(s, earlier); excuse == "" {
		return ""
	}
	for _, p := range w.payments {
		if p.source == earlier && by(p.fetched, c.began) && !w.unshared[transfer.UncheckedBookings] && w.excuseForBooking(s, p.booking) == "" {
			return ""
		}
	}
	return excuse
}

func (w *world) excuseForOrder(s *store, earlier *record) string {
	c, first := s.call, earlier.store
	stillWriting := earlier.landed.After(c.began)
	switch {
	case earlier.outside:
		return "it was paid outside Hibiscus, and no booking showed it as a duplicate"
	case earlier.batch && w.unshared[transfer.UncheckedBatches]:
		return "Hibiscus does not share batches"
	case by(earlier.removed, s.sentAt) && w.deletedInDoubt(c, earlier): // it counts as sent on a day on which it was in doubt
		return cmp.Or(w.excuseForUnlike(s, earlier.Order, hibiscus.DateOf(c.process.doubted[earlier])-1), w.excuseForUnlike(s, earlier.Order, c.day()))
	case by(earlier.removed, s.sentAt):
		return "the first order was deleted or lost"
	case stillWriting && first == nil:
		return "somebody else stored it during our call"
	case stillWriting && first.call.process != c.process:
		return "a restart while Hibiscus was still writing"
	case stillWriting && !first.over.IsZero() && c.began.Sub(first.over) >= 10*time.Minute:
		return "Hibiscus was writing for over ten minutes"
	}
	goesOut, unsent := earlier.Due, !by(earlier.executed, s.sentAt)
	if first != nil {
		goesOut = max(first.asked.Date, first.call.day())
		if unsent && s.asked.Date <= c.day() && first.call.day() >= c.day()-1 && earlier.Amount == s.asked.Amount {
			return "" // the retry has dropped the date
		}
	}
	if unsent && !stillWriting {
		goesOut = max(goesOut, c.day())
	}
	if seen := c.process.seenUnsent[earlier]; by(seen, c.began) {
		goesOut = max(goesOut, hibiscus.DateOf(seen))
	}
	return w.excuseForUnlike(s, earlier.Order, goesOut)
}

// deletedInDoubt reports whether a call's process had named a deleted order as in doubt, and nobody sent it again.
func (w *world) deletedInDoubt(c *call, r *record) bool {
	return !r.batch && r.executed.IsZero() && by(c.process.doubted[r], c.began) &&
		!slices.ContainsFunc(w.calls, func(other *call) bool { return slices.Contains(other.request.Resend, r.ref()) })
}

func (w *world) excuseForBooking(s *store, booking hibiscus.Transaction) string {
	entry := hibiscus.Order{IBAN: booking.IBAN, Amount: -booking.Amount, Purpose: booking.Purpose, EndToEndID: booking.EndToEndID}
	if !carries(entry, s.asked.Reference) && len(w.claimants(booking, s.sentAt)) > 0 {
		return "an order accounts for the booking"
	}
	return w.excuseForUnlike(s, entry, booking.Date)
}

// excuseForUnlike is the table of duplicates: it gives nothing if a row of it applies.
func (w *world) excuseForUnlike(s *store, entry hibiscus.Order, goesOut hibiscus.Date) string {
	asked := s.asked
	apart := int(goesOut - max(asked.Date, s.call.day()))
	switch apart = max(apart, -apart); {
	case carries(entry, asked.Reference) && goesOut >= s.call.day()-400:
		return ""
	case entry.Amount != asked.Amount:
		return "the amount changed, and no reference tied the two"
	case apart <= w.duplicateDays:
		return ""
	case s.call.request.Several && apart <= 25 && entry.Purpose == asked.Purpose && !differ(entry.EndToEndID, asked.Reference):
		return ""
	}
	return "the dates are too far apart, and no reference tied the two"
}

func carries(entry hibiscus.Order, reference string) bool {
	same := func(word string) bool { return strings.EqualFold(strings.Trim(word, ","), reference) }
	return reference != "" && (same(entry.EndToEndID) || slices.ContainsFunc(strings.Fields(entry.Purpose), same))
}

func differ(a, b string) bool { return a != "" && b != "" && !strings.EqualFold(a, b) }

// firstDay is the day on which an order could first go out.
func (r *record) firstDay() hibiscus.Date {
	if r.store != nil {
		return max(r.Due, r.store.call.day())
	}
	return r.Due
}

// fits reports whether a booking and an order agree in all but their dates.
func (r *record) fits(booking hibiscus.Transaction) bool {
	return r.Account == booking.Account && r.IBAN == booking.IBAN && r.Amount == -booking.Amount &&
		!differ(r.EndToEndID, booking.EndToEndID) && !differ(r.PaymentInfoID, booking.CustomerRef)
}

// claimants are the orders and batches for which a booking may be taken.
func (w *world) claimants(booking hibiscus.Transaction, at time.Time) (found []*record) {
	for _, r := range slices.Concat(w.records, w.batches) {
		if r.fits(booking) && booking.Date >= r.Due && by(r.landed, at) && !by(r.removed, at.Add(-time.Minute)) {
			found = append(found, r)
		}
	}
	return found
}

// checkTrueDuplicate wants a reason in the table for every refusal: an honest repeat must go out.
func (w *world) checkTrueDuplicate(c *call, asked transfer.Payment, named *transfer.Duplicate) {
	if named.Bill > 0 {
		other := c.request.Payments[named.Bill-1]
		w.require(other.IBAN == asked.IBAN && !differ(other.Reference, asked.Reference), trueDuplicate, c, "two bills of a call were taken for one")
	}
	if named.Bill > 0 || named.ID.ID == 0 || named.OrderStatus == transfer.Unknown {
		return
	}
	r, booked := w.named(named.ID)
	if r == nil || r.IBAN != asked.IBAN {
		w.require(false, trueDuplicate, c, "duplicate_of "+named.ID.String()+" is no payment to this IBAN")
		return
	}
	entry, earliest, latest := r.Order, r.Due, max(r.Due, c.day())
	if by(r.executed, c.began) {
		latest = max(r.firstDay(), hibiscus.DateOf(r.executed))
	}
	if booked != nil {
		entry.EndToEndID, earliest, latest = booked.booking.EndToEndID, booked.booking.Date, booked.booking.Date
	}
	within := func(days int) bool {
		goesOut := int(max(asked.Date, c.day()))
		return goesOut >= int(earliest)-days && goesOut <= int(latest)+days
	}
	droppedDate := booked == nil && r.PaymentInfoID != "" && hibiscus.DateOf(r.landed) >= c.day()-1
	samePurpose := c.request.Several && strings.EqualFold(entry.Purpose, asked.Purpose) && !differ(entry.EndToEndID, asked.Reference)
	justified := carries(entry, asked.Reference) || entry.Amount == asked.Amount && (within(w.duplicateDays) || droppedDate || samePurpose && within(25))
	// The memory of an unclear store knows no id, so any order may stand for it.
	w.require(justified, trueDuplicate, c, "bill "+asked.Purpose+" was refused for "+named.ID.String()+", which is not like it")
	w.reachIf(carries(entry, asked.Reference) && entry.Amount != asked.Amount, "duplicate by reference, with a fee")
	w.reachIf(!carries(entry, asked.Reference) && !within(w.duplicateDays) && !droppedDate, "duplicate by purpose")
	w.reach("duplicate of " + map[transfer.Kind]string{transfer.KindOrder: "an order", transfer.KindBatch: "a batch", transfer.KindBooking: "a booking"}[named.ID.Kind])
}
