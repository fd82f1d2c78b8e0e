package orders

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

const (
	// lastsAfter is how long it takes until what Hibiscus has confirmed is safe.
	lastsAfter = time.Second
	// WriteTime is kept free for the reply to a write.
	WriteTime = 10 * time.Second
	// A copy that Hibiscus has refused is tried again ever more rarely, up to longestPause. Each try logs an error there.
	longestPause = 10 * time.Minute
	// maxWrites keeps a round's rows from overrunning the log.
	maxWrites = 40
	maxRounds = 8
)

// Settle reads a Book, and holds what must be held. It does nothing while a sync runs.
func (t *Turn) Settle(ctx context.Context, q Query) error {
	book, err := t.w.read(ctx, t.from, q, nil, true)
	if err != nil {
		return err
	}
	t.Book = book
	return t.settle(ctx)
}

// Again does the same with the orders as they are now, and the bookings that were read.
func (t *Turn) Again(ctx context.Context) error {
	if err := t.reread(ctx); err != nil {
		return err
	}
	return t.settle(ctx)
}

// Confirm is Again, once the last write has had its second.
func (t *Turn) Confirm(ctx context.Context) error {
	sleep(ctx, lastsAfter-time.Since(t.written))
	return t.Again(ctx)
}

func (t *Turn) reread(ctx context.Context) error {
	book, err := t.w.read(ctx, t.from, t.Book.query, t.Book, true)
	if err == nil {
		t.Book = book
	}
	return err
}

// settle is the move: store the new row, wait a second, see it, delete the old row, wait, and
// look again. Each round does the next step for all orders, and judges them anew. So it also
// finishes what a crash has left, and meets a sync or an execution that came in between.
func (t *Turn) settle(ctx context.Context) error {
	defer func() { t.w.tell(t.Book) }()
	for round := 0; !t.Book.Running; round++ {
		if t.w.commit(t.Book); round == maxRounds || !t.round(ctx) {
			break
		}
		sleep(ctx, lastsAfter)
		if err := t.reread(ctx); err != nil {
			return err
		}
	}
	return nil
}

// round reports whether it must be looked at in a second.
func (t *Turn) round(ctx context.Context) (again bool) {
	b, writes := t.Book, 0
	for _, o := range b.Orders {
		var surplus []hibiscus.Order
		switch {
		case writes >= maxWrites || !mayWrite(ctx):
			return writes > 0
		case b.isOver(o):
			surplus, again = o.rows(), true
			if o.Status == Expired || o.Closed {
				t.w.update(o.key(), func(r *record) { r.ended, r.since = Expired, time.Now() })
			}
		case o.next != o.Marker && b.at.Sub(o.record.refused) >= o.record.pause:
			writes, again = writes+1, true
			t.hold(ctx, o)
		case o.Executed && o.live().ID == 0 && t.w.mayYetLand(): // a late delete may take the executed row, and then its copy tells of it
		case len(o.leftovers) > 0 && b.hasBeen(o, lastsAfter):
			surplus = o.leftovers
		case len(o.leftovers) > 0:
			again = true
		}
		for _, row := range surplus {
			writes, again = writes+1, again || row.Due != HeldDate                             // a held row that stays does no harm until the next look
			_ = t.write(o.key(), func() error { return t.from.DeleteOrder(ctx, row.ID) }, nil) // only the next look tells
		}
	}
	return again
}

// hold stores the row that the order should have now.
func (t *Turn) hold(ctx context.Context, o *Order) {
	r := audit.Record{Event: "order", Outcome: "held", Order: o.ID, Cause: string(o.next.Cause)}
	if o.Closed {
		r.Outcome = "closed"
	}
	if t.store(ctx, o, o.Order, o.next) == nil {
		t.record(r)
	}
}

func mayWrite(ctx context.Context) bool {
	deadline, bounded := ctx.Deadline()
	return ctx.Err() == nil && (!bounded || time.Until(deadline) >= WriteTime)
}

var errNoTime = &hibiscus.Error{Problem: hibiscus.ErrTimeout, NoEffect: true}

// store writes a row with these values for an order of ours, once.
func (t *Turn) store(ctx context.Context, o *Order, values hibiscus.Order, m Marker) error {
	if !mayWrite(ctx) {
		return errNoTime
	}
	if !o.gone() || o.record.lasted { // else Hibiscus may give its id to another order
		m.FirstID = cmp.Or(m.FirstID, o.ID)
	}
	row, key := values, m.key()
	row.ID, row.Fields, row.PaymentInfoID, row.Due = 0, nil, m.String(), m.rowDate()
	// The record comes first: not even a panic lets a duplicate through.
	var before record
	t.w.update(key, func(r *record) {
		if before = *r; r.marker.Made == 0 {
			r.order, r.marker, r.lastBooking = row, m, t.Book.lastBooking()
			r.order.Due = m.Due
		}
		if m.State == Releasing { // an earlier release of that number has left no row
			r.attempts = slices.DeleteFunc(slices.Clone(r.attempts), func(a Attempt) bool { return a.Number > o.attempt() })
		}
		if m.State == Open || m.State == Asked { // what comes of it is news
			r.told = nil
		}
		if r.ended = ""; m.State == Open {
			r.live, r.stored = row, time.Now()
			if r.live.Due = m.Due; m.Repeat {
				r.lastBooking = t.Book.lastBooking()
			}
		}
	})
	if m.State == Open {
		t.record(audit.Record{Event: "store", Outcome: "begun", Marker: row.PaymentInfoID})
	}
	writeCtx := ctx
	if deadline, bounded := ctx.Deadline(); bounded {
		var cancel context.CancelFunc
		writeCtx, cancel = context.WithDeadline(ctx, deadline.Add(-WriteTime))
		defer cancel()
	}
	return t.write(key, func() (err error) {
		t.Named, err = t.from.CreateOrder(writeCtx, row)
		return err
	}, func(r *record, err error) {
		failure, _ := errors.AsType[*hibiscus.Error](err)
		switch {
		case err == nil:
			r.confirmed, r.current, r.since = true, row.PaymentInfoID, time.Now()
			r.refusal, r.refused = "", time.Time{}
		case !hibiscus.NoEffect(err):
		case failure.Problem == hibiscus.ErrRefused:
			*r = before
			if r.refusal = failure.Words; m.State == o.next.State { // another step's refusal must not put off a hold
				r.refused, r.pause = time.Now(), min(max(2*r.pause, 3*oftenEvery), longestPause)
			}
		default:
			*r = before
		}
		if m.State == Open && !hibiscus.NoEffect(err) {
			r.stored = time.Now()
		}
	})
}

// write counts as a change from its start to its end, so that no reader in between is sure.
func (t *Turn) write(key string, do func() error, after func(*record, error)) error {
	t.w.update(key, func(*record) {})
	t.written = time.Now()
	err := do()
	t.written = time.Now()
	t.w.update(key, func(r *record) {
		if err != nil && !hibiscus.NoEffect(err) {
			t.w.unclear = t.written
		}
		if after != nil {
			after(r, err)
		}
	})
	return err
}

// mayYetLand reports whether a write without an answer may still take effect.
func (w *Watcher) mayYetLand() (may bool) {
	w.locked(func() { may = time.Since(w.unclear) < unclearFor })
	return may
}

func (w *Watcher) update(key string, change func(*record)) {
	w.locked(func() {
		if w.records == nil {
			w.records = map[string]record{}
		}
		r := w.records[key]
		change(&r)
		w.records[key] = r
		w.writes++
	})
}

// commit puts what a Book has shown into the records. The log then begins anew at its page.
func (w *Watcher) commit(b *Book) {
	w.mu.Lock()
	defer w.mu.Unlock()
	records := map[string]record{}
	for key, r := range w.records { // of an old order that was not read, keep the day on which it was last seen unsent
		if r.marker.Made == 0 && r.seenUnsent >= b.Today-RecentDays {
			records[key] = record{order: r.order, seenUnsent: r.seenUnsent}
		}
	}
	for _, o := range b.Orders {
		r := b.remember(o)
		r.told, r.dismissed = w.records[o.key()].told, w.records[o.key()].dismissed
		if records[o.key()].need == "" && (o.Ours || r.seenUnsent != 0 || r.need != "" || r.ended != "" || len(r.attempts) > 0) {
			records[o.key()] = r
		}
	}
	w.records = records
	if b.Accounts != nil {
		w.accounts = b.Accounts
	}
	if b.run.MayHaveSynced() {
		w.checked = time.Time{}
	}
	w.log.run = synclog.Follow(b.Page)
	w.log.run.See(w.log.page)
	w.writes++
	b.writes = w.writes
}

// unfinished reports whether a move is left for the next look.
func (b *Book) unfinished() bool {
	return slices.ContainsFunc(b.Orders, func(o *Order) bool {
		return len(o.leftovers) > 0 || b.isOver(o) || o.next != o.Marker && o.record.refusal == "" || o.next.State == Releasing || b.Unclear(o)
	})
}
