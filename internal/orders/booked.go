package orders

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// bookingDays is how long after an order could first go out its booking may be dated, if nothing else ties the two.
const bookingDays = 5

// matchBookings gives each booking to at most one order that it accounts for. A booking that names
// its order by marker or reference goes to that one. Then sent orders choose first, but for one
// that the bank has turned down: the booking is more likely that of its corrected successor.
func (b *Book) matchBookings() {
	type debit struct {
		account hibiscus.ID
		amount  sepa.Amount
	}
	byDebit := map[debit][]*Order{}
	for _, booking := range b.bookings {
		byDebit[debit{booking.Account, booking.Amount}] = append(byDebit[debit{booking.Account, booking.Amount}], booking)
	}
	fitting := map[*Order][]*Order{}
	orders := slices.DeleteFunc(slices.Clone(b.Orders), func(o *Order) bool {
		for _, booking := range byDebit[debit{o.Account, o.Amount}] {
			if marks(booking, o) || bills.SamePayee(bills.OfOrder(o.Order), booking.Payment(b.Today)) {
				fitting[o] = append(fitting[o], booking)
			}
		}
		return len(fitting[o]) == 0 || o.Unreadable != "" || o.unclear() || o.gone() && o.Marker.State == Waiting
	})
	slices.SortStableFunc(orders, func(x, y *Order) int { return cmp.Compare(x.firstDay(), y.firstDay()) })

	sent := func(o *Order) bool {
		finding, tried := o.finding()
		return o.Executed && (!tried || finding.Outcome != synclog.NotPaid)
	}
	soon := func(booking, o *Order) bool {
		return b.mayAccountFor(booking, o, fitting[o][0], bookingDays)
	}
	for _, rule := range []func(booking, o *Order) bool{
		func(booking, o *Order) bool { return marks(booking, o) && booking.Return == nil },
		marks,
		func(booking, o *Order) bool { return sent(o) && sameReference(booking, o) && soon(booking, o) },
		func(booking, o *Order) bool { return sent(o) && soon(booking, o) },
		func(booking, o *Order) bool { return sameReference(booking, o) && soon(booking, o) },
		func(booking, o *Order) bool { return samePurpose(booking, o) && soon(booking, o) },
		soon,
		func(booking, o *Order) bool { // it went out late, and we did not see when
			return (sameReference(booking, o) || samePurpose(booking, o)) &&
				(o.Executed || o.Ours) && b.mayAccountFor(booking, o, fitting[o][0], RecentDays)
		},
	} {
		for _, o := range orders {
			for _, booking := range fitting[o] {
				counts := booking.Return == nil || o.Executed || o.Marker.State == Closed
				if o.Booking == nil && booking.Booking == nil && counts && rule(booking, o) {
					o.Booking, o.Return, booking.Booking = booking, booking.Return, o
				}
			}
		}
	}
	for _, o := range orders { // the owner may have made anew what was deleted in doubt, and paid
		for _, booking := range fitting[o] {
			if !o.Ours && !o.Executed && o.Booking == nil && booking.Return == nil && booking.Booking != nil && booking.Booking.Marker.State == Closed && soon(booking, o) {
				o.Booking = booking
			}
		}
	}
}

// marks reports whether a booking carries the marker of any attempt of an order of ours.
func marks(booking, o *Order) bool {
	return o.Ours && booking.Marker.Made != 0 && booking.Marker.key() == o.key() && booking.Due >= o.Marker.Made-1 &&
		(!o.copied || !o.Executed && booking.Marker.State == Open)
}

func sameReference(a, b *Order) bool { return sepa.SameReference(a.EndToEndID, b.EndToEndID) }

func samePurpose(a, b *Order) bool { return a.Purpose != "" && strings.EqualFold(a.Purpose, b.Purpose) }

// Differ reports whether two references are both given, and not the same.
func Differ(a, b string) bool { return a != "" && b != "" && a != b && !sepa.SameReference(a, b) }

// mayAccountFor is asked where account, payee and amount agree. oldest is the first booking in which they do.
func (b *Book) mayAccountFor(booking, o, oldest *Order, days hibiscus.Date) bool {
	finding, tried := o.finding()
	first := o.firstDay()
	if o.Marker.Made != 0 { // Hibiscus's day may have begun before the bank's
		first = min(first, max(first-1, o.Marker.Made))
	}
	switch {
	case booking.Due < first || booking.Due > o.firstDay()+days || booking.ID <= o.record.lastBooking || Differ(booking.EndToEndID, o.EndToEndID):
		return false
	case bills.ToldApart(bills.OfOrder(o.Order), booking.Payment(b.Today)):
		return false
	case booking.Marker.Made != 0 && booking.PaymentInfoID != o.PaymentInfoID: // another order's, though an unsent one by hand may be for that bill
		return !o.Executed && o.PaymentInfoID == ""
	case o.Marker.Passed > 0 && o.record.stored.IsZero() && booking == oldest && booking.Due <= o.Marker.Step: // it may be what was repeated
		return sameReference(booking, o)
	case o.Executed || !o.Ours:
		return o.Executed || o.gone() || b.Sends(o)
	}
	return o.Marker.InDoubt || tried && finding.Outcome == synclog.MayHavePaid
}

// findReturns marks the bookings that were sent back.
func (b *Book) findReturns() {
	outgoing := make([]bills.Payment, len(b.bookings))
	for i, booking := range b.bookings {
		outgoing[i] = booking.Payment(b.Today)
	}
	for i, back := range bills.Returns(outgoing, b.incoming) {
		b.bookings[i].Return = &back
	}
}

// bookedUpTo gives the last day on which an account's bookings are known to have arrived.
func (b *Book) bookedUpTo(account hibiscus.ID) hibiscus.Date {
	return min(max(b.fetched[account], b.newest[account]), b.Today)
}

func lastDayToBook(o *Order) hibiscus.Date {
	day := max(o.firstDay(), o.Marker.Step)
	for range bankDaysToBook {
		day = bills.NextBankDay(day)
	}
	return day
}
