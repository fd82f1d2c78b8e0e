package orders

import (
	"cmp"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

// Past is the payments of a Book, for the rules about bills. An order and its booking are one
// payment, and what was sent back, or never became an order, is none.
type Past struct {
	bills.Past
	// Orders has the Order of each of Payments.
	Orders []*Order
}

// Match is a payment for the same bill, and the rule that says so.
type Match struct {
	*Order
	Rule bills.Rule
}

// Past gives the payments from the accounts that someone sees.
func (b *Book) Past(sees func(account hibiscus.ID) bool, duplicateDays int) *Past {
	past := &Past{Past: bills.Past{DuplicateDays: duplicateDays, Today: hibiscus.DateOf(b.at)}}
	for _, o := range slices.Concat(b.Orders, b.bookings) {
		over := o.Marker.State == Waiting && o.Ours && (o.gone() || o.Status == Expired) || o.unclear() && !b.Unclear(o)
		if sees(o.Account) && o.Return == nil && !over && (o.Kind != KindBooking || o.Booking == nil) {
			past.Orders, past.Payments = append(past.Orders, o), append(past.Payments, o.Payment(past.Today))
		}
	}
	past.Incoming = slices.DeleteFunc(slices.Clone(b.incoming), func(t hibiscus.Transaction) bool { return !sees(t.Account) })
	past.Accounts = slices.DeleteFunc(slices.Clone(b.Accounts), func(a hibiscus.Account) bool { return !sees(a.ID) })
	return past
}

// Same gives the payments for a bill, by falling strength of the rule. self is the bill's own order, or nil.
func (p *Past) Same(bill bills.Payment, self *Order, call ...bills.Payment) (same []Match) {
	for _, match := range p.Duplicates(bill, call...) {
		if o := p.Orders[match.Index]; o != self {
			same = append(same, Match{o, match.Rule})
		}
	}
	return same
}

// Confirm makes the order a repeat of some payments, if there are any.
func (m *Marker) Confirm(passed []Match) {
	for _, other := range passed {
		if m.Repeat = true; other.Kind == KindBooking && !other.isBefore(m.Made) {
			m.Passed++
		}
	}
}

func (o *Order) isBefore(day hibiscus.Date) bool {
	return min(o.Due, cmp.Or(o.booking.ValueDate, o.Due)) < day
}

func (o *Order) isCopyOf(original *Order) bool {
	m, ok := ParseMarker(o.PaymentInfoID, o.Due)
	return ok && m.key() == original.Marker.key()
}

// Unconfirmed leaves out the payments that the order was confirmed against, if it is a repeat.
func (o *Order) Unconfirmed(same []Match) []Match {
	if !o.Marker.Repeat {
		return same
	}
	id, passed, repeated := o.ID, o.Marker.Passed, false
	if o.Marker.State == Open { // all that was there at its release was passed
		id = o.row.ID
	}
	slices.SortStableFunc(same, func(a, b Match) int { return cmp.Compare(a.ID, b.ID) })
	return slices.DeleteFunc(same, func(other Match) bool {
		switch {
		case other.Kind == KindOrder:
			return other.ID < id && !other.isCopyOf(o)
		case other.Kind == KindBatch:
			return true
		case !o.record.stored.IsZero():
			return other.ID <= o.record.lastBooking
		case other.isBefore(o.Marker.Made):
			return true
		case other.Marker.Made != 0 && !other.Marker.Repeat && other.Marker.key() != o.Marker.key() && !repeated: // its order is gone
			repeated = true
			return true
		}
		passed--
		return passed >= 0
	})
}

// findTwins looks for the payments of an order's bill that did not go through us.
func (b *Book) findTwins(o *Order, past *Past) {
	past.DuplicateDays = b.station(o).DuplicateDays
	bill := o.Payment(past.Today)
	var booked []*Order
	for _, match := range o.Unconfirmed(past.Same(bill, o)) {
		twin := match.Order
		// Who repeats an order in doubt takes it for unpaid.
		mistaken := o.Marker.InDoubt && o.Booking != nil && twin.Marker.Repeat && twin.Booking != nil && twin.ID > o.ID && twin.Amount == o.Amount
		if twin.Ours && twin.Marker.Client != 0 && !mistaken || twin.Kind == KindBooking && (twin.Marker.Repeat && !o.Marker.Repeat || b.Now(twin.Marker) != nil) {
			continue
		}
		o.Twins = append(o.Twins, twin)
		switch {
		case bills.ToldApart(bill, twin.Payment(past.Today)) && match.Rule != bills.SameNumber:
		case twin.Kind == KindBooking:
			booked = append(booked, twin)
		case twin.Booking != nil:
			booked = append(booked, twin.Booking)
		}
	}
	for _, booking := range b.marked[o.Marker.key()] {
		if booking.Booking == nil && booking.Return == nil && booking.Amount == o.Amount {
			o.Twins, booked = append(o.Twins, booking), append(booked, booking)
		}
	}
	tried := o.Marker.Attempt > 1 || o.Marker.State == Closed || o.Marker.InDoubt && o.Marker.Cause != PaidElsewhere
	if o.Booking == nil && tried && len(booked) > 1 && booked[0].Amount == o.Amount { // one of them may be its own
		o.Booking, booked = booked[0], booked[1:]
	}
	if o.Executed || o.Marker.State == Closed || o.Booking != nil {
		o.Twins = booked
	}
}

// stillMatters reports whether the trouble of a sent order is recent, and neither seen nor mended by a later payment.
func (b *Book) stillMatters(o *Order) bool {
	latest := max(o.firstDay(), o.Marker.Step) + bookingDays
	for _, twin := range o.Twins {
		latest = max(latest, twin.Due)
	}
	if o.Return != nil {
		latest = o.Return.Date
	}
	if latest+watchDays < b.Today || o.record.dismissed == o.Need {
		return false
	}
	if o.Need == CameBack && slices.ContainsFunc(o.Twins, func(twin *Order) bool { return twin.Amount == o.Amount }) {
		return false
	}
	return o.Need == Twice || !slices.ContainsFunc(b.past().Same(o.Payment(b.Today), o), func(later Match) bool {
		if o.Need == Missing && o.Executed && later.firstDay() <= lastDayToBook(o) { // it was paid before anyone missed this one
			return false
		}
		return later.Kind == KindOrder && later.ID > o.ID && later.Executed || later.Kind == KindBooking && later.Due >= o.firstDay()
	})
}

// lastBooking gives the id of the latest outgoing booking that was read.
func (b *Book) lastBooking() (last hibiscus.ID) {
	for _, booking := range b.bookings {
		last = max(last, booking.ID)
	}
	return last
}
