package orders

import (
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// record is what the watcher knows of an order beyond its rows. Only who has the turn
// writes one. A restart loses them all, and then the log must prove what they did.
type record struct {
	// order, kind and marker are as last seen or stored. marker is zero unless the order is ours.
	order  hibiscus.Order
	kind   Kind
	marker Marker
	// live is the row that a sync could send at the last look. No sync before that look is missing from attempts.
	live     hibiscus.Order
	attempts []Attempt
	// seenUnsent is the last day on which it was due or held, and unsent.
	seenUnsent hibiscus.Date
	// lastBooking is the latest booking to the payee that was there before the order.
	lastBooking hibiscus.ID
	booked      bool

	// stored is when we last stored an Open row, and asked when the owner was last asked.
	stored, asked time.Time
	// current is the marker of its newest row, which has been there since that time.
	current string
	since   time.Time
	// confirmed is true once Hibiscus has confirmed or listed it, and lasted once it was there a second later.
	confirmed, lasted bool
	// ended is how someone wants it gone. Sent means that it may be paid, and goes all the same.
	ended Status
	// refusal is why Hibiscus has refused a copy, at the time refused. The next try waits for pause.
	refusal string
	refused time.Time
	pause   time.Duration

	need Need
	page string
	// told has what the owner was told, and dismissed what they have seen.
	told      []string
	dismissed Need
}

// Attempt is what the syncs did with an order, from its release on. For
// one that is not ours, each sync that may have paid it is an attempt.
type Attempt struct {
	Number  int
	At      time.Time
	Finding synclog.Finding
}

// attempt gives the number of the latest.
func (o *Order) attempt() int {
	switch {
	case o.Ours:
		return o.Marker.Attempt
	case len(o.Attempts) > 0:
		return o.Attempts[len(o.Attempts)-1].Number
	}
	return 1
}

// finding gives that of the latest attempt, if a sync has met it.
func (o *Order) finding() (finding synclog.Finding, tried bool) {
	if i := slices.IndexFunc(o.Attempts, o.isLatest); i >= 0 {
		return o.Attempts[i].Finding, true
	}
	return finding, false
}

func (o *Order) isLatest(a Attempt) bool { return a.Number == o.attempt() }

// note adds what a further sync did. A later refusal does not undo a doubt.
func (o *Order) note(finding synclog.Finding, at time.Time) {
	earlier, tried := o.finding()
	o.record.refused = time.Time{} // each sync is worth another try
	attempt, inDoubt := Attempt{o.attempt(), at, finding}, tried && earlier.Outcome == synclog.MayHavePaid
	switch {
	case !tried:
	case inDoubt && !o.Ours && !o.Executed && finding.Outcome == synclog.MayHavePaid:
		attempt.Number++
	case o.Executed || !inDoubt && (finding.Outcome != synclog.Untried || earlier.Outcome == synclog.Untried || !o.Ours):
		o.Attempts = slices.DeleteFunc(slices.Clone(o.Attempts), o.isLatest)
	default:
		return
	}
	o.Attempts = append(slices.Clip(o.Attempts), attempt)
}

// unclear reports whether the order is a store that Hibiscus has neither confirmed nor shown.
func (o *Order) unclear() bool { return o.gone() && o.Ours && !o.record.confirmed }

// Unclear reports whether Hibiscus may still be writing the order.
func (b *Book) Unclear(o *Order) bool { return o.unclear() && b.at.Sub(o.record.stored) < unclearFor }

// hasBeen reports whether the current row was there for so long before it was read.
func (b *Book) hasBeen(o *Order, long time.Duration) bool {
	return o.record.current == o.row.PaymentInfoID && b.at.Sub(o.record.since) >= long
}

// MayNotLast reports whether an unsent order's row is so new that Hibiscus may yet lose it.
func (b *Book) MayNotLast(m Marker) bool {
	o := b.Now(m)
	return o != nil && !o.Executed && !b.hasBeen(o, lastsAfter)
}

// recall gives each order its record, and adds the orders that only a record knows.
func (b *Book) recall() {
	listed := map[string]bool{}
	for _, o := range b.Orders {
		o.record, o.Attempts = b.records[o.key()], b.records[o.key()].attempts
		listed[o.key()] = true
		// The owner may have taken it over. Their row does not stand for an attempt that may be paid.
		if m, ok := ParseMarker(o.PaymentInfoID, o.Due); ok && o.Kind == KindOrder && !b.records[m.key()].marker.mayBePaid() {
			listed[m.key()] = true
		}
		listed[o.ID.String()] = listed[o.ID.String()] || o.Kind == KindOrder // a closed copy stands for an order that was not ours
	}
	for key, r := range b.records {
		if !listed[key] && r.kind == KindOrder && b.stillCounts(r) {
			o := &Order{Order: r.order, Marker: r.marker, Ours: r.marker.Made != 0, record: r}
			if o.Attempts, o.Executed = r.attempts, false; r.marker.State == Closed { // so it is closed anew
				o.Marker.State = Held
			}
			b.Orders = append(b.Orders, o)
		}
	}
}

// stillCounts reports whether an order without a row may yet matter.
func (b *Book) stillCounts(r record) bool {
	switch {
	case r.marker.Made == 0:
		return r.need == Unheld || r.ended == Sent
	case r.marker.State == Waiting:
		return r.ended != "" && b.at.Sub(r.since) < 24*time.Hour
	case !r.confirmed:
		return b.at.Sub(r.stored) < unclearFor || r.marker.Made == hibiscus.DateOf(b.at)
	case r.order.Executed:
		return !r.booked && r.need == "" && r.order.Due+bookingDays >= b.Today
	}
	return (r.marker.State != Closed || r.ended == "") && !b.unsure
}

// learn notes what the syncs since the last look did with an order.
func (b *Book) learn(o *Order, carried []hibiscus.Order) {
	row, known := o.live(), o.record.live
	switch {
	case o.Executed:
		if finding := b.run.About(asLogged(o, o.row), carried); finding.Cause != "" {
			o.note(finding, b.at)
		} else if known.Amount != 0 {
			o.note(synclog.Finding{Outcome: synclog.Accepted}, b.at)
		}
		return
	case o.unclear():
		return
	case o.Ours && o.record.order.Executed && !o.gone(): // the executed row is lost, and only its copy is left
		o.note(*own(synclog.NotRecorded, synclog.MayHavePaid), b.at)
		return
	case row.ID == 0: // a sync may have had the row in hand when it was deleted
		row = known
	}
	if row.Amount == 0 && row.ID == 0 || !b.isDue(row) && !b.isDue(known) {
		return
	}
	run := b.run
	if o.Ours && row.PaymentInfoID != known.PaymentInfoID { // we have not watched it, so the log must tell all
		run = synclog.Past(b.Page)
	}
	if !run.MayHaveSynced() {
		return
	}
	finding := run.About(asLogged(o, row), carried)
	switch {
	case b.unsure && (!o.Ours || o.gone() || o.live().ID != 0): // else it would pass for held and unpaid
		if b.Running && finding.Waiting {
			o.Finding = &finding
		}
		return
	case o.Ours && row.ID == 0: // it was lost before it showed, so the log cannot clear it
		finding = synclog.Finding{}
	case o.Ours || finding.Suspect():
	case finding.Cause == "" || finding.Cause == synclog.LeftOut && known.ID == 0: // it may be younger than the sync
		return
	default: // a log that is lost must not let another's order stop all payments
		finding.Outcome = max(finding.Outcome, synclog.NotPaid)
	}
	o.note(finding, b.at)
}

// asLogged gives no id for a batch, which the log would take for an order's.
func asLogged(o *Order, row hibiscus.Order) hibiscus.Order {
	if o.Kind == KindBatch {
		row.ID = 0
	}
	return row
}

// remember gives the record that an order leaves for the next look.
func (b *Book) remember(o *Order) record {
	r := o.record
	r.kind, r.attempts, r.live, r.page = o.Kind, o.Attempts, o.live(), o.Page()
	if o.checked || !r.need.needsBookings() || o.Need != "" {
		r.need = o.Need
	}
	if o.gone() {
		if !o.Ours {
			r.ended = Sent
		}
		return r
	}
	r.order, r.confirmed, r.booked = o.Order, true, r.booked || o.Booking != nil
	r.lasted = r.lasted || o.Executed || r.stored.IsZero() || b.hasBeen(o, lastsAfter)
	if o.Ours {
		r.marker = o.Marker
	}
	if r.current != o.row.PaymentInfoID {
		r.current, r.since = o.row.PaymentInfoID, time.Now()
	}
	if b.Sends(o) || o.Held && !o.Closed {
		r.seenUnsent = hibiscus.DateOf(b.at)
	}
	return r
}
