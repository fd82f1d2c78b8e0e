package orders

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// The steps that someone asks for. Only these make a row that a sync can send.

// Why a step was not taken. A *hibiscus.Error can come too.
var (
	// ErrNotKept means that Hibiscus did not keep the new row, and all is as it was.
	ErrNotKept = errors.New("Hibiscus did not keep the change")
	// ErrSyncRunning means that a sync has come in between.
	ErrSyncRunning = errors.New("Hibiscus is synchronizing, and the bank may pay the order all the same. Look again when the sync has ended")
	// ErrUnclear means that the step may or may not have been taken.
	ErrUnclear = errors.New("whether Hibiscus has made the change is unknown")
)

// Store makes a new order, or a waiting bill. After an error it may exist, unless [hibiscus.NoEffect] says otherwise.
func (t *Turn) Store(ctx context.Context, values hibiscus.Order, m Marker) error {
	err := t.store(ctx, &Order{}, values, m)
	if m.State == Waiting && !hibiscus.NoEffect(err) {
		t.Renew(m)
	}
	return err
}

// Renew begins the wait for the owner anew.
func (t *Turn) Renew(m Marker) { t.w.update(m.key(), func(r *record) { r.asked = time.Now() }) }

// Move gives an order of ours other values and another marker.
type Move struct {
	Order  *Order
	Values hibiscus.Order
	Marker Marker
	// Err is set if it was not seen to last.
	Err error
}

// Move makes moves to held rows, with the waits shared.
func (t *Turn) Move(ctx context.Context, moves ...*Move) {
	for _, m := range moves {
		if m.Err = t.store(ctx, m.Order, m.Values, m.Marker); m.Marker.State == Asked {
			t.Renew(m.Marker)
		}
	}
	err := t.confirmAll(ctx, moves)
	for _, m := range moves {
		now := t.Book.Now(m.Marker)
		switch {
		case hibiscus.NoEffect(m.Err):
		case err != nil:
			m.Err = errors.Join(ErrUnclear, err)
		case now == nil || now.Executed || now.row.ID == m.Order.row.ID || now.Marker.State != m.Marker.State:
			m.Err = ErrNotKept
		default:
			m.Order, m.Err = now, nil
		}
	}
}

func (t *Turn) confirmAll(ctx context.Context, moves []*Move) error {
	if !slices.ContainsFunc(moves, func(m *Move) bool { return m.Marker.Made != 0 && !hibiscus.NoEffect(m.Err) }) {
		return nil
	}
	return t.Confirm(ctx)
}

// Releasable reports whether an unsent order of ours can get another attempt: not once the owner has a row of it, which may be paid.
func (o *Order) Releasable() bool {
	return !o.gone() && !o.copied && o.Marker.Attempt < MaxAttempts
}

// Failed reports whether an order of ours waits for a decision on its last attempt.
func (o *Order) Failed() bool { return o.Ours && (o.next.State == Held || o.next.State == Asked) }

// NextAttempt gives the marker with which a held order is released for a day, or for today.
func (o *Order) NextAttempt(due, today hibiscus.Date) Marker {
	m := o.Marker
	if m.Doubts = 0; o.Marker.countsOn(today) {
		m.Doubts = o.Doubts()
	}
	m.Doubted = m.Doubted || o.next.InDoubt
	m.Attempt, m.Due, m.Step, m.Cause, m.InDoubt = m.Attempt+1, max(due, today), today, "", false
	return m
}

// countsOn reports whether an attempt may have been asked for on a day. Hibiscus's clock may be in the next.
func (m Marker) countsOn(day hibiscus.Date) bool {
	return m.Made == day || m.Due == day || m.Due == day+1
}

// Doubts counts the attempts of the order's day that may be paid, an open one aside.
func (o *Order) Doubts() int {
	count := o.Marker.Doubts
	if count == maxDoubts {
		count = max(count, o.Marker.Attempt-1)
	}
	if o.next.InDoubt {
		count++
	}
	return count
}

// Release makes orders open. It first uses up the attempt, in Hibiscus: so whatever becomes of
// the open row, nothing stores a second one. A move whose Err is ErrUnclear may have been made.
func (t *Turn) Release(ctx context.Context, moves ...*Move) {
	for _, m := range moves {
		m.Marker.State = Releasing
	}
	t.Move(ctx, moves...)
	var opened []*Move
	unclear := false
	for _, m := range moves {
		switch m.Marker.State = Open; {
		case hibiscus.NoEffect(m.Err): // the attempt is not used up
			continue
		case errors.Is(m.Err, ErrUnclear):
			m.Err = ErrNotKept
		case m.Err != nil:
		case unclear || m.Order.live().ID != 0 || m.Order.copied || m.Order.next != m.Order.Marker,
			t.Book.Running && m.Order.record.live.Amount != 0: // that sync may have its old row in hand
			m.Err = ErrNotKept
		default:
			m.Err = t.store(ctx, m.Order, m.Values, m.Marker)
		}
		if m.Err != nil && !errors.Is(m.Err, ErrNotKept) && !hibiscus.NoEffect(m.Err) {
			m.Err, unclear = errors.Join(ErrUnclear, m.Err), true
		} else if m.Err != nil { // no open row will follow, so the watcher need not wait for one
			t.w.update(m.Marker.key(), func(r *record) {
				if r.live.Amount == 0 && m.Order.Marker.State != Open {
					r.attempts = append(slices.Clip(r.attempts), Attempt{m.Marker.Attempt, time.Now(), *own(NotStored, synclog.NotPaid)})
				}
			})
		}
		opened = append(opened, m)
	}
	err := t.confirmAll(ctx, opened)
	for _, m := range opened {
		if now := t.Book.Now(m.Marker); m.Err == nil && (err != nil || now == nil || now.Marker.State == Releasing) {
			m.Err = errors.Join(ErrUnclear, err)
		}
	}
}

// End takes unsent orders away: how is Deleted, Rejected or Withdrawn. One that may be paid is closed, so that
// its bill stays known. One that only waits to be sent again stays held, unless it is deleted.
func (t *Turn) End(ctx context.Context, how Status, orders ...*Order) error {
	var moves []*Move
	var moved []*Order // as they were before
	var failures []error
	ends := map[*Order]Status{}
	for _, o := range orders {
		m := o.Marker
		switch m.Step = t.Book.Today; {
		case o.Ours && m.State == Asked && how != Deleted:
			m.State = Held
		case o.Ours && (o.Status == InDoubt || m.Doubted):
			m.State, m.InDoubt = Closed, true
		case o.Status == InDoubt || m.mayBePaid():
			m, ends[o] = NewMarker(0, Closed, 0, t.Book.Today), Sent
			m.Due, m.InDoubt = o.Due, true
		case o.Ours && t.Book.Sends(o): // a sync may take it as it goes, and then a held row is left to tell
			m.State, ends[o] = Releasing, how
		default:
			ends[o] = how
			continue
		}
		moves, moved = append(moves, &Move{Order: o, Values: o.Order, Marker: m}), append(moved, o)
	}
	t.Move(ctx, moves...)
	for i, m := range moves {
		switch o := moved[i]; {
		case errors.Is(m.Err, hibiscus.ErrRefused) && o.live().ID != 0: // better that only memory knows it, than that it is sent
			ends[o] = cmp.Or(ends[o], Sent)
		case m.Err != nil:
			failures = append(failures, m.Err)
			delete(ends, o)
		case m.Order.live().ID != 0:
			failures = append(failures, ErrUnclear)
		case m.Marker.State == Releasing:
			delete(ends, o)
			ends[m.Order] = how
		}
	}
	return errors.Join(append(failures, t.remove(ctx, ends))...)
}

// remove deletes all rows of some orders, and looks whether they are gone.
func (t *Turn) remove(ctx context.Context, ends map[*Order]Status) error {
	if len(ends) == 0 {
		return nil
	}
	for o, how := range ends {
		t.w.update(o.key(), func(r *record) {
			if r.ended, r.since = how, time.Now(); !o.Ours { // it may have had no record
				r.order, r.live = o.Order, o.live()
			}
		})
	}
	var failure error
	if err := t.Again(ctx); err != nil {
		failure = errors.Join(ErrUnclear, err)
	}
	for o := range ends {
		stays := slices.ContainsFunc(t.Book.Orders, func(now *Order) bool { return now.key() == o.key() && !now.gone() && now.Closed == o.Closed })
		switch {
		case failure != nil:
		case stays && t.w.mayYetLand():
			failure = ErrUnclear
		case stays && t.Book.Running:
			failure = ErrSyncRunning
		case stays:
			failure = ErrNotKept
		case t.Book.outdated && t.Book.Sends(o): // a sync may have taken it as it went
			failure = ErrUnclear
		}
		if stays {
			t.w.update(o.key(), func(r *record) { r.ended = "" })
		}
	}
	return failure
}

// SendAgain ends the doubt about an order that is not ours, so that a sync may send it.
func (t *Turn) SendAgain(o *Order) {
	t.w.update(o.key(), func(r *record) {
		r.attempts = append(slices.Clip(o.Attempts), Attempt{o.attempt() + 1, time.Now(), synclog.Finding{Outcome: synclog.Untried}})
		for _, part := range t.Book.Where(func(part *Order) bool { return part.key() == o.key() && part.Booking != nil }) {
			r.lastBooking = max(r.lastBooking, part.Booking.ID)
		}
	})
}

// Spent gives what the order takes of its client's limits on a day: its attempts that are or may be
// paid, and the part that may have had no approval. The marker tells that only of the latest.
func (o *Order) Spent(day hibiscus.Date) (all, alone sepa.Amount) {
	attempts, latest, m := 0, o.next.InDoubt, o.Marker
	switch {
	case o.Executed || !o.Ours || o.live().ID != 0 || o.next.State == Open || o.next.State == Releasing:
		if latest = true; m.Step == day {
			attempts = 1 + o.Doubts()
		}
	case m.countsOn(day):
		attempts = o.Doubts()
	}
	amount := max(o.Amount, 0)
	if all = amount * sepa.Amount(attempts); m.Approved && latest {
		return all, max(0, all-amount)
	}
	return all, all
}
