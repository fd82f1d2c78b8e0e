package orders

import (
	"cmp"
	"maps"
	"slices"
	"sync"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// interpret says of each order what follows from all that was read. It is a pure function of the Book.
func (b *Book) interpret() {
	b.Orders = gather(slices.SortedFunc(maps.Values(b.rows), func(x, y hibiscus.Order) int { return cmp.Compare(x.ID, y.ID) }), b.records)
	for _, batch := range b.batches {
		for _, part := range batch.Entries {
			part.ID = batch.ID
			b.Orders = append(b.Orders, &Order{Order: part, Kind: KindBatch, row: part})
		}
	}
	b.recall()

	var carried []hibiscus.Order
	for _, o := range b.Where(b.Sends) {
		carried = append(carried, asLogged(o, o.live()))
	}
	for _, o := range b.Orders {
		b.learn(o, carried)
	}
	b.Orders = b.Where(func(o *Order) bool {
		return !o.gone() || !o.Ours || o.unclear() || o.Marker.State == Waiting || b.step(o) != o.Marker
	})

	b.sortBookings()
	b.findReturns()
	b.matchBookings()
	b.past = sync.OnceValue(func() *Past { return b.Past(func(hibiscus.ID) bool { return true }, b.station(&Order{}).DuplicateDays) })
	for _, o := range b.Orders {
		if o.checked = b.checked[o.key()] && !slices.Contains(b.Unchecked, UncheckedBookings); o.Marker.Made != 0 && b.checked[o.key()] {
			b.findTwins(o, b.past())
		}
	}
	for _, o := range b.Orders {
		b.tell(o)
	}
}

// sortBookings parts them into outgoing ones, the oldest first, and incoming ones.
func (b *Book) sortBookings() {
	b.bookings, b.incoming = nil, nil
	b.marked, b.newest = map[string][]*Order{}, map[hibiscus.ID]hibiscus.Date{}
	for _, t := range slices.SortedFunc(maps.Values(b.transactions), func(x, y hibiscus.Transaction) int {
		return cmp.Or(cmp.Compare(x.Date, y.Date), cmp.Compare(x.ID, y.ID))
	}) {
		if b.newest[t.Account] = t.Date; t.Amount > 0 {
			b.incoming = append(b.incoming, t)
			continue
		}
		booking := &Order{Kind: KindBooking, booking: t, Order: hibiscus.Order{
			ID: t.ID, Account: t.Account, Name: t.Name, IBAN: t.IBAN, Amount: -t.Amount, Purpose: t.Purpose, Due: t.Date,
			EndToEndID: t.EndToEndID, PaymentInfoID: t.CustomerRef, Executed: true, Unreadable: t.Unreadable,
		}}
		booking.Status = Booked
		if m, ok := ParseMarker(t.CustomerRef, t.Date); ok {
			booking.Marker, b.marked[m.key()] = m, append(b.marked[m.key()], booking)
		}
		b.bookings = append(b.bookings, booking)
	}
}
