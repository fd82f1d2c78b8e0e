package transfer

import (
	"cmp"
	"context"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// bookingDays is how long after an order could first go out its booking may be dated.
const bookingDays = 5

// payment is what an order and its booking always share.
type payment struct {
	account hibiscus.ID
	payee   sepa.IBAN
	amount  sepa.Amount
}

func (e *entry) payment() payment { return payment{e.Account, e.IBAN, e.Amount} }

// firstDay is the day on which an order could first go out. One that was seen
// unsent and is sent now went out no earlier than that.
func (e *entry) firstDay() hibiscus.Date {
	day := max(e.Due, e.made)
	if e.Executed {
		day = max(day, e.fate.seenUnsent)
	}
	return day
}

// readBookingsFor reads, in one list, the bookings that could account for some orders.
func (h *history) readBookingsFor(ctx context.Context, orders []*entry) error {
	var filter hibiscus.TransactionFilter
	for _, e := range orders {
		first := e.firstDay()
		switch {
		case first > h.today, first >= h.today-referenceDays && slices.Contains(h.bookingsOf, e.IBAN):
		case filter.From == 0:
			filter = hibiscus.TransactionFilter{IBAN: e.IBAN, From: first, To: first + bookingDays}
		default:
			filter.From, filter.To = min(filter.From, first), max(filter.To, first+bookingDays)
			if filter.IBAN != e.IBAN {
				filter.IBAN = ""
			}
		}
	}
	if filter.From == 0 {
		return nil
	}
	return h.readBookings(ctx, filter)
}

// matchBookings gives each booking to at most one order that it accounts for. A booking that
// names its order by marker or reference goes to that one. Then sent orders choose first, but for
// one that the bank has turned down: the booking is more likely that of its corrected successor.
func (h *history) matchBookings() {
	var orders []*entry
	bookings := map[payment][]*entry{}
	for _, e := range slices.SortedStableFunc(slices.Values(h.entries), earliestFirst) {
		switch e.match = nil; {
		case e.Unreadable != "" || e.unclear || e.IBAN == "":
		case e.kind == KindBooking:
			bookings[e.payment()] = append(bookings[e.payment()], e)
		default:
			orders = append(orders, e)
		}
	}
	sent := func(order *entry) bool { return order.Executed && !order.markedUnpaid() }
	for _, turn := range []func(order, booking *entry) bool{
		func(order, booking *entry) bool {
			return order.made != 0 && order.PaymentInfoID == booking.PaymentInfoID
		},
		func(order, booking *entry) bool { return sent(order) && sameReference(order, booking) },
		func(order, _ *entry) bool { return sent(order) },
		sameReference,
		func(_, _ *entry) bool { return true },
	} {
		for _, order := range orders {
			for _, booking := range bookings[order.payment()] {
				if order.match == nil && booking.match == nil && mayAccountFor(booking, order) && turn(order, booking) {
					order.match, booking.match = booking, order
				}
			}
		}
	}
}

// freeBookingFor gives a booking that fits an order which is gone, and accounts for no other. It may be nil.
func (h *history) freeBookingFor(order *entry) *entry {
	for _, e := range h.entries {
		if e.kind == KindBooking && e.match == nil && e.Unreadable == "" && e.payment() == order.payment() && mayAccountFor(e, order) {
			return e
		}
	}
	return nil
}

func earliestFirst(a, b *entry) int {
	return cmp.Or(cmp.Compare(a.firstDay(), b.firstDay()), cmp.Compare(a.ID, b.ID))
}

func sameReference(a, b *entry) bool { return sepa.SameReference(a.EndToEndID, b.EndToEndID) }

// mayAccountFor is asked of a booking and an order whose account, IBAN and amount agree.
func mayAccountFor(booking, order *entry) bool {
	if after := booking.Due - order.firstDay(); after < 0 || after > bookingDays || booking.ID <= order.fate.bookingsBefore {
		return false
	}
	marked, _ := origin(booking.Order)
	// Our payment proves no order of the owner's paid, but an unsent one may be for the same bill.
	mayBeSame := marked == 0 || booking.PaymentInfoID == order.PaymentInfoID || !order.Executed && order.PaymentInfoID == ""
	return mayBeSame && !differ(booking.EndToEndID, order.EndToEndID)
}

// differ reports whether two references are both given, and not the same.
func differ(a, b string) bool { return a != "" && b != "" && a != b && !sepa.SameReference(a, b) }
