package orders

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

const (
	// fewOrders is how many a list reads the bookings of without the shelf.
	fewOrders = 3
	// latestDays is how far back a new booking is looked for. Older ones show once the shelf is renewed.
	latestDays = 7
	renewAfter = 50 * time.Minute
	shelfLife  = 25 * time.Hour
)

// shelf keeps lists of bookings in memory, so that a page with a hundred bills need not
// ask for each payee. No payment rests on it.
type shelf struct {
	mu    sync.Mutex
	lists map[hibiscus.TransactionFilter]shelved
}

type shelved struct {
	rows []hibiscus.Transaction
	at   time.Time
}

// readBookings reads those that the query needs.
func (r *reader) readBookings(s *shelf) {
	r.transactions, r.checked = map[hibiscus.ID]hibiscus.Transaction{}, map[string]bool{}
	q, toCheck := r.query, slices.Clone(r.query.Bills)
	var byPayee []*Order
	var latest hibiscus.TransactionFilter
	for _, o := range r.Orders {
		switch {
		case q.Paying && (slices.ContainsFunc(q.Refs, o.Is) || r.Sends(o) || o.Ours && o.live().Due == r.Today+1):
		case q.Paying || !r.Listed(o) && !r.watches(o):
			continue
		case o.Executed || !o.Ours && r.Sends(o) && o.Due >= r.Today-RecentDays:
			if latest.From = min(cmp.Or(latest.From, r.Today-latestDays), cmp.Or(o.firstDay(), r.Today)); !r.watches(o) {
				r.checked[o.key()], toCheck = true, append(toCheck, o.Payment(r.Today))
				continue
			}
		case !o.Ours && !r.Sends(o):
			continue
		}
		r.checked[o.key()], byPayee, toCheck = true, append(byPayee, o), append(toCheck, o.Payment(r.Today))
	}
	if q.Paying || len(toCheck) <= fewOrders {
		r.readAfresh(s, toCheck)
		return
	}

	latest.From = cmp.Or(latest.From, r.Today-latestDays)
	if q.To != 0 && q.To+RecentDays < r.Today-latestDays { // the period lies far back
		r.keep(r.bookingsOf(s, hibiscus.TransactionFilter{From: latest.From, To: q.To + RecentDays}, time.Minute))
		latest.From = r.Today - RecentDays
	}
	age := shelfLife
	if q.renew {
		age = renewAfter
	}
	for _, o := range byPayee {
		for _, filter := range bills.Reads([]bills.Payment{o.Payment(r.Today)}, r.Today) {
			r.keep(slices.DeleteFunc(slices.Clone(r.bookingsOf(s, filter, age)), func(t hibiscus.Transaction) bool { return t.Date >= latest.From }))
		}
	}
	// The latest ones are read again if there is a new one, since a pending booking may have gone.
	rows, newer := r.bookingsOf(s, latest, age), latest
	for _, t := range rows {
		newer.MinID = max(newer.MinID, t.ID+1)
	}
	if len(r.fetch(newer)) > 0 {
		rows = r.bookingsOf(s, latest, 0)
	}
	r.keep(rows)
	r.interpret()

	// A waiting bill's page must show what stopped it, such as a changed IBAN.
	var waiting []bills.Payment
	past := r.past()
	for _, o := range byPayee {
		if o.Marker.State == Waiting && past.MostPaid(o.Payment(r.Today)) == 0 {
			waiting = append(waiting, o.Payment(r.Today))
		}
	}
	known := len(r.transactions)
	more, _ := past.MoreReads(waiting)
	for _, filter := range more {
		r.keep(slices.DeleteFunc(slices.Clone(r.bookingsOf(s, filter, age)), func(t hibiscus.Transaction) bool { return t.Date >= latest.From }))
	}
	if len(r.transactions) > known {
		r.interpret()
	}
}

// readAfresh reads the payees of some payments, and then what their bookings call for.
func (r *reader) readAfresh(s *shelf, payments []bills.Payment) {
	var done []hibiscus.TransactionFilter
	var orders []hibiscus.OrderFilter
	for bookings := bills.Reads(payments, r.Today); r.err == nil; bookings, orders = r.past().MoreReads(payments) {
		reads := len(done) + len(r.done)
		r.list(orders...)
		for _, filter := range toRead(r, bookings, done, hibiscus.TransactionFilter{From: r.Today - bills.HistoryDays}) {
			done = append(done, filter)
			r.keep(r.bookingsOf(s, filter, 0))
		}
		if reads == len(done)+len(r.done) {
			return
		}
		r.interpret()
	}
}

// bookingsOf takes a list from the shelf if it is younger than age, and else puts it there.
func (r *reader) bookingsOf(s *shelf, filter hibiscus.TransactionFilter, age time.Duration) []hibiscus.Transaction {
	s.mu.Lock()
	list, kept := s.lists[filter]
	s.mu.Unlock()
	if kept && time.Since(list.at) < age {
		return list.rows
	}
	list = shelved{at: time.Now()}
	if list.rows = r.fetch(filter); r.err != nil || slices.Contains(r.Unchecked, UncheckedBookings) {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.lists == nil {
		s.lists = map[hibiscus.TransactionFilter]shelved{}
	}
	maps.DeleteFunc(s.lists, func(_ hibiscus.TransactionFilter, old shelved) bool {
		return time.Since(old.at) >= shelfLife || len(s.lists) > maxShelved
	})
	s.lists[filter] = list
	return list.rows
}

// maxShelved bounds the lists on the shelf.
const maxShelved = 2000

func (r *reader) fetch(filter hibiscus.TransactionFilter) []hibiscus.Transaction {
	if filter.KeepOdd = true; slices.Contains(r.Unchecked, UncheckedBookings) {
		return nil
	}
	return orUnshared(r, UncheckedBookings, func(ctx context.Context) (rows []hibiscus.Transaction, _ error) {
		for t, err := range r.from.Transactions(ctx, filter) {
			if err != nil {
				return nil, err
			}
			rows = append(rows, t)
		}
		return rows, nil
	})
}

func (r *reader) keep(rows []hibiscus.Transaction) {
	for _, t := range rows {
		r.transactions[t.ID] = t
	}
}

// Listed reports whether an order belongs to the list that was asked for. Without
// a period that is the recent weeks, and all that is open.
func (b *Book) Listed(o *Order) bool {
	from, to := b.query.From, b.query.To
	switch {
	case o.unclear() || o.gone() && !o.Ours:
		return false
	case from == 0:
		return !o.Executed && !o.Closed || max(o.firstDay(), o.Marker.Step) >= b.Today-RecentDays || o.Need != ""
	}
	return o.Due >= from && (to == 0 || o.Due <= to)
}
