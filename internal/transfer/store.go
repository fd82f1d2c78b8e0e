package transfer

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
)

// unclearStore is an order that Hibiscus may still be writing.
type unclearStore struct {
	order hibiscus.Order
	at    time.Time
}

// unclearFor is how long an unclear store that has not shown refuses its duplicates.
const unclearFor = 10 * time.Minute

// store counts the order as unclear until it shows in a list, or certainly was
// not stored. Not even a panic, or a success that Hibiscus then rolls back for
// another program's error, lets a duplicate through.
func (h *history) store(ctx context.Context, e *entry) (err error) {
	m := &h.service.memory
	m.mu.Lock()
	m.unclear = append(m.unclear, unclearStore{order: e.Order, at: time.Now()})
	f := m.of(e)
	f.approved, f.readTo, f.readAt = h.Owner != "", newestRows(h.page), h.at
	for _, booking := range h.where(func(b *entry) bool { return b.kind == KindBooking && b.IBAN == e.IBAN }) {
		f.bookingsBefore = max(f.bookingsBefore, booking.ID)
	}
	m.mu.Unlock()

	h.record(audit.Record{Event: "store", Outcome: "begun", Tool: h.Tool, Marker: e.PaymentInfoID})
	e.ID, err = h.Hibiscus.CreateOrder(ctx, e.Order)

	m.mu.Lock()
	defer m.mu.Unlock()
	if last := len(m.unclear) - 1; hibiscus.NoEffect(err) { // only who holds the gate changes this list
		m.unclear = m.unclear[:last]
	} else {
		m.unclear[last].at = time.Now()
	}
	return err
}

func isRefusal(err error) bool { return errors.Is(err, hibiscus.ErrRefused) }

// shows reports whether Hibiscus lists an order that it has answered with a refusal.
func (c *call) shows(ctx context.Context, e *entry) bool {
	h := c.emptyHistory()
	return h.readOrders(ctx, hibiscus.OrderFilter{IBAN: e.IBAN, From: c.today - recentDays}) == nil && h.find(e) != nil
}

// addUnclear adds the unclear stores that have not shown. Who holds the gate also forgets those that
// have, and those too old to be a duplicate or to count towards today's limit. Anyone else's list
// may be newer than that of the call inside, which would then see the order nowhere. m must be locked.
func (h *history) addUnclear(m *memory) {
	h.entries = slices.DeleteFunc(h.entries, func(e *entry) bool { return e.unclear })
	var open []unclearStore
	for _, store := range m.unclear {
		e := orderEntry(store.order)
		if h.find(e) != nil || h.now.Sub(store.at) >= unclearFor && hibiscus.DateOf(store.at) < h.today {
			continue
		}
		e.unclear, e.storedAt = true, store.at
		h.entries, open = append(h.entries, e), append(open, store)
	}
	if h.holdsGate {
		m.unclear = open
	}
}
