// Package orders owns an order's life: its marker, its states, and the watcher that
// holds it after a failed attempt. life.go has every state and step.
//
// Hibiscus's scheduler sends every due order again and again, so an order of ours gets
// one attempt, and is then moved to a date that no sync reaches. All that decides about
// money follows from Hibiscus's rows. Memory adds explanations.
package orders

import (
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// State is what a marker says of its order. In all but Open, the row is dated HeldDate.
//
//	from             to         when                                       by
//	(a new bill)     Open       nothing stands against it                  a request
//	(a new bill)     Waiting    it needs the owner                         a request
//	Held, Closed     Asked      sending it again needs the owner           a request
//	any but Open     Releasing  it is approved, or sent again              a request
//	Open             Releasing  it is redated, or deleted while due        a request
//	Releasing        Open       the attempt is seen to be used up          that request
//	Open             Held       an attempt fails, it is a day late,        the watcher
//	                            or its bill is paid elsewhere
//	Releasing        Held       no Open row has followed                   the watcher
//	Asked            Held       the approval is rejected, or lapses        either
//	ever in doubt    Closed     it is deleted, called paid, or taken       either
//	                            over by the owner in Hibiscus
//	Held, Asked      Closed     the bookings show its bill paid twice      the watcher
//	never so         (no row)   it is deleted, rejected or has expired     either
//	Closed           (no row)   it is booked, or 400 days have passed      the watcher
//
// Hibiscus marks an Open row as executed. Bookings then make it booked, or returned.
type State string

// The states, as a marker writes them.
const (
	Open      State = "O"
	Waiting   State = "W"
	Held      State = "H"
	Asked     State = "A"
	Releasing State = "R"
	Closed    State = "C"
)

// Status is what callers are told of an order.
type Status string

// The statuses. Only Booked says that the bank has paid.
const (
	AwaitingApproval Status = "awaiting_approval"
	Scheduled        Status = "scheduled"
	Pending          Status = "pending"
	InDoubt          Status = "in_doubt"
	Sent             Status = "sent"
	Booked           Status = "booked"
	Returned         Status = "returned"
	Unknown          Status = "unknown"

	Rejected  Status = "rejected"
	Expired   Status = "expired"
	Withdrawn Status = "withdrawn"
	Deleted   Status = "deleted"
)

// The causes that no log tells.
const (
	PaidElsewhere synclog.Cause = "paid_elsewhere"
	NotStored     synclog.Cause = "not_stored"
	Late          synclog.Cause = "late"
	NotBooked     synclog.Cause = "not_booked"
	PaidTwice     synclog.Cause = "paid_twice"
)

const (
	// unclearFor is how long Hibiscus may still be writing a row that has not shown.
	unclearFor = 10 * time.Minute
	// bankDaysToBook is how long a booking may take, and watchDays how long a booked order is watched.
	bankDaysToBook = 3
	watchDays      = 14
	// closedDays is as long as an invoice number counts.
	closedDays = 400
)

// Fate is what follows from an order's rows, its record and the bookings.
type Fate struct {
	Status Status
	// Held is true if no sync sends it until someone says so, and Closed if it then counts as paid.
	Held, Closed bool
	// Asked is true while it waits for the owner's approval, which it does up to Until.
	Asked bool
	Until time.Time
	Need  Need
	// Finding explains the status, and is nil if there is nothing to explain.
	Finding *synclog.Finding
	// Refusal is Hibiscus's words, if it has refused the copy that would hold the order.
	Refusal string
	// Attempts are those that were seen since our start, the oldest first.
	Attempts []Attempt

	// Booking accounts for the order, and Return has sent that back.
	Booking *Order
	Return  *hibiscus.Transaction
	// Twins pay the same bill, but not through us.
	Twins []*Order
}

// Unpaid reports whether the bank seems not to have paid an order that counts as sent.
func (f Fate) Unpaid() bool {
	return f.Status == Sent && f.Finding != nil && f.Finding.Outcome == synclog.NotPaid
}

// step gives the marker that an unsent order of ours should have now. It only ever holds.
func (b *Book) step(o *Order) Marker {
	next := o.Marker
	finding, tried := o.finding()
	inDoubt := tried && finding.Outcome == synclog.MayHavePaid
	hold := func(state State, cause synclog.Cause, inDoubt bool) {
		next.State, next.Cause, next.InDoubt, next.Step = state, cause, inDoubt, b.Today
	}
	if !finding.Own {
		finding.Cause = ""
	}
	switch state := next.State; {
	case o.gone() && state == Open && !o.record.lasted && o.record.ended == "":
		hold(Held, NotStored, inDoubt)
	case o.gone() && state == Releasing && o.record.ended == "":
		hold(Held, NotStored, true)
	case o.gone() && (inDoubt || next.mayBePaid() || o.record.order.Executed || o.record.ended == Sent):
		hold(Closed, next.Cause, true)
	case o.gone(), state == Waiting, state == Closed:
	case inDoubt && !next.InDoubt:
		hold(Held, finding.Cause, true)
	case (state == Held || state == Asked) && o.Booking != nil && len(o.Twins) > 0:
		hold(Closed, next.Cause, true)
	case state == Open && (o.Booking != nil || len(o.Twins) > 0):
		hold(Held, PaidElsewhere, true)
	case (state == Open || state == Releasing) && tried && finding.Outcome == synclog.NotPaid:
		hold(Held, finding.Cause, false)
	case state == Open && b.isLate(o) && tried:
		hold(Held, finding.Cause, false)
	case state == Open && b.isLate(o):
		hold(Held, Late, false)
	case state == Releasing && b.hasBeen(o, unclearFor):
		hold(Held, NotStored, true)
	case state == Asked && !b.at.Before(b.until(o)):
		hold(Held, next.Cause, next.InDoubt)
	}
	return next
}

func (b *Book) isLate(o *Order) bool {
	return !b.unsure && hibiscus.DateOf(b.at) > max(o.Marker.Due, o.Marker.Step) && b.at.Sub(o.record.stored) >= 24*time.Hour
}

// until gives the end of the wait for the owner. After a restart it counts from the end of the day of asking.
func (b *Book) until(o *Order) time.Time {
	asked := o.record.asked
	if asked.IsZero() {
		asked = (o.Marker.Step + 1).Start()
	}
	return asked.Add(b.station(o).ApprovalTimeout)
}

// isOver reports whether all rows of an order are to be deleted.
func (b *Book) isOver(o *Order) bool {
	switch {
	case o.Executed || o.gone() || o.Status == InDoubt && o.record.ended != Sent:
		return false
	case o.record.ended != "" || o.Status == Expired:
		return true
	}
	return o.Closed && (o.Marker.Step+closedDays < b.Today || o.Booking != nil && max(o.Booking.Due, o.Marker.Step)+watchDays < b.Today)
}

// tell gives an order its status, from the marker that it should have.
func (b *Book) tell(o *Order) {
	if finding, tried := o.finding(); tried && (finding.Cause != "" || o.Ours && finding.Outcome == synclog.MayHavePaid) {
		o.Finding = &finding
	}
	if o.next = o.Marker; o.Ours && !o.Executed && !o.unclear() {
		o.next = b.step(o)
	}
	switch state := o.next.State; {
	case o.unclear() || o.Due == 0 && !o.Executed:
		o.Status = Unknown
	case o.Executed || state == Closed && o.Ours || !o.Ours && o.gone():
		b.tellSent(o)
	case !o.Ours || state == Open:
		b.tellOpen(o)
	case o.gone() && state == Waiting:
		o.Status = o.record.ended
	case state == Waiting && !b.at.Before(b.until(o)):
		o.Status = Expired
	case state == Waiting:
		o.Status, o.Need, o.Asked, o.Until = AwaitingApproval, NeedsApproval, true, b.until(o)
	case state == Releasing:
		o.Status, o.Held = Pending, true
	default:
		b.tellHeld(o)
	}
}

func (b *Book) tellOpen(o *Order) {
	finding, tried := o.finding()
	switch {
	case !b.Sends(o):
		o.Status, o.Finding = Scheduled, nil
	case tried && finding.Outcome == synclog.MayHavePaid:
		o.Status, o.Need = InDoubt, Unheld
	case o.Booking != nil:
		o.Status, o.Need, o.Finding = InDoubt, Unheld, own(PaidElsewhere, synclog.MayHavePaid)
	case o.Finding != nil && !b.Running:
		o.Status, o.Need = Pending, Stuck
	default:
		o.Status = Pending
	}
	if o.Due > b.Today && o.Status == Pending { // the bank is to schedule it
		o.Status = Scheduled
	}
}

func (b *Book) tellHeld(o *Order) {
	o.Status, o.Need, o.Held, o.Refusal = Pending, Stuck, o.live().ID == 0 && !o.gone(), o.record.refusal
	outcome := synclog.NotPaid
	if o.next.InDoubt || o.Booking != nil || len(o.Twins) > 0 {
		o.Status, o.Need, outcome = InDoubt, NeedsCheck, synclog.MayHavePaid
	}
	switch {
	case o.Status == InDoubt && !o.next.InDoubt:
		o.Finding = own(PaidElsewhere, outcome)
	case o.Finding == nil || o.next.Cause != "" && o.next.Cause != o.Finding.Cause:
		o.Finding = own(o.next.Cause, outcome)
	}
	switch {
	case o.next.State == Asked:
		o.Need, o.Asked, o.Until = NeedsApproval, true, b.until(o)
	case o.Status == InDoubt && o.live().ID != 0:
		o.Need = Unheld
	}
}

func (b *Book) tellSent(o *Order) {
	o.Status, o.Closed = Sent, !o.Executed
	if o.Closed || o.Booking != nil && o.Finding != nil && o.Finding.Cause != synclog.PayeeMismatch {
		o.Finding = nil // a booking outweighs the bank's warnings
	}
	switch {
	case o.Return != nil:
		o.Status, o.Need, o.Finding = Returned, CameBack, nil
	case o.Booking != nil && len(o.Twins) > 0:
		o.Status, o.Need, o.Finding = Booked, Twice, own(PaidTwice, synclog.Accepted)
	case o.Booking != nil:
		o.Status = Booked
	case o.Unpaid():
		o.Need = Stuck
	case o.Ours && o.checked && len(o.Twins) == 0 && b.bookedUpTo(o.Account) > lastDayToBook(o):
		o.Need, o.Finding = Missing, own(NotBooked, synclog.NotPaid)
	}
	if o.Need != "" && !b.stillMatters(o) {
		o.Need = ""
	}
}

func own(cause synclog.Cause, outcome synclog.Outcome) *synclog.Finding {
	return &synclog.Finding{Cause: cause, Outcome: outcome, Own: cause != ""}
}
