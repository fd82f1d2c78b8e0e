package orders

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// The steps that someone asks for. Only these make a row that a sync can send.

// Why a step was not taken. A *hibiscus.Error can come too.
var (
	// ErrNotKept means that Hibiscus did not keep the new row, and all is as it was.
	ErrNotKept = errors.New("Hibiscus did not keep the change")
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

// Releasable reports whether a held order may be sent: not once the owner has a row of it, which may be paid.
func (o *Order) Releasable() bool {
	return o.Ours && !o.Executed && !o.gone() && !o.copied && o.Booking == nil && o.Marker.State != Releasing && o.Marker.Attempt < MaxAttempts
}

// NextAttempt gives the marker with which a held order is released for a day, or for today.
func (o *Order) NextAttempt(due, today hibiscus.Date) Marker {
	m := o.Marker
	if m.Doubts = 0; o.Marker.Due == today {
		m.Doubts = o.Doubts()
	}
	m.Attempt, m.Due, m.Step, m.Cause, m.InDoubt = m.Attempt+1, max(due, today), today, "", false
	return m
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
		case errors.Is(m.Err, ErrUnclear):
			m.Err = ErrNotKept
		case m.Err != nil:
		case unclear || m.Order.live().ID != 0 || m.Order.copied || m.Order.next != m.Order.Marker:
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

// End takes an unsent order away: how is Deleted, Rejected or Withdrawn. One in doubt is closed, so that its bill stays known.
func (t *Turn) End(ctx context.Context, o *Order, how Status) error {
	switch m := o.Marker; {
	case o.Ours && m.State == Asked && how != Deleted:
		m.State, m.Step = Held, t.Book.Today
		move := &Move{Order: o, Values: o.Order, Marker: m}
		t.Move(ctx, move)
		return move.Err
	case o.Status == InDoubt:
		if !o.Ours {
			m = NewMarker(0, Closed, 0, t.Book.Today)
			m.Due = o.Due
		}
		m.State, m.InDoubt, m.Step = Closed, true, t.Book.Today
		move := &Move{Order: o, Values: o.Order, Marker: m}
		t.Move(ctx, move)
		switch {
		case errors.Is(move.Err, hibiscus.ErrRefused) && o.live().ID != 0: // better that only memory knows it, than that it is sent
		case move.Err != nil:
			return move.Err
		case o.Ours && move.Order.live().ID != 0:
			return ErrUnclear
		case o.Ours:
			return nil
		}
		how = Sent
	}
	t.w.update(o.key(), func(r *record) { r.ended, r.since, r.order, r.live, r.kind = how, time.Now(), o.Order, o.live(), o.Kind })
	err := t.Again(ctx)
	left := t.Book.Where(func(now *Order) bool { return now.key() == o.key() && !now.gone() && (!now.Closed || o.Closed) })
	if err == nil && len(left) == 0 {
		if how == Sent && !o.Ours && t.Book.Find(o.Ref()).Ours { // its closed copy stands for it
			t.w.update(o.key(), func(r *record) { *r = record{} })
		}
		return nil
	}
	t.w.update(o.key(), func(r *record) { r.ended = "" })
	if err == nil {
		return ErrNotKept
	}
	return errors.Join(ErrUnclear, err)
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
