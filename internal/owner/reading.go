package owner

import (
	"context"
	"errors"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const (
	// readTime is how long a reading may take, and pageWait how long a page waits for it.
	readTime = 2 * time.Minute
	pageWait = 10 * time.Second
	// glance is that wait when a page has more urgent news: a tap's effect, or a TAN request.
	glance = 150 * time.Millisecond
)

var errSlow = errors.New("no answer yet")

// reading is one look at Hibiscus, which many pages may share.
type reading[T any] struct {
	began time.Time
	done  chan struct{}
	value T
	err   error
}

// readings lets any number of open pages cost Hibiscus one list of orders a beat.
type readings struct {
	mu sync.Mutex
	// recent is the list of all that is open or recent, and last the one before it.
	recent, last *reading[transfer.List]
	changed      <-chan struct{} // since recent began
	month        *reading[transfer.List]
	period       transfer.Period // of month
	fetches      *reading[map[hibiscus.ID]time.Time]
	fetchedAfter time.Time // when a sync last seemed to run
	// paid tells whether an assistant has made an order that is no longer recent.
	paid *reading[bool]
}

func read[T any](p *Pages, from func(context.Context) (T, error)) *reading[T] {
	r := &reading[T]{began: time.Now(), done: make(chan struct{}), err: errors.New("the reading failed")}
	go func() {
		defer close(r.done)
		defer func() {
			if value := recover(); value != nil {
				p.Trail.Panic(value)
			}
		}()
		ctx, cancel := context.WithTimeout(context.Background(), readTime)
		defer cancel()
		r.value, r.err = from(ctx)
	}()
	return r
}

// await reports whether the reading has ended in time.
func (r *reading[T]) await(ctx context.Context, patience time.Duration) bool {
	select {
	case <-r.done:
	case <-time.After(patience):
	case <-ctx.Done():
	}
	return closed(r.done)
}

// serves is also true of a reading that still runs, so that a slow Hibiscus is not asked twice.
func (r *reading[T]) serves(since time.Time) bool {
	return r != nil && (!closed(r.done) || !r.began.Before(since))
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// present is what a page is made from: the orders, and the decisions that may not show in them yet.
type present struct {
	transfer.List
	// read is when the orders were asked for.
	read time.Time
	// err is set if there are none, and the Book is empty.
	err       error
	decisions []approval.Decision
}

// shows reports whether the orders are as a decision has left them.
func (now present) shows(d approval.Decision) bool {
	return !d.Open() && (d.State != approval.Done || now.read.After(d.Ended))
}

// acting reports whether a decision is still on its way.
func (now present) acting() bool {
	for _, d := range now.decisions {
		if !now.shows(d) {
			return true
		}
	}
	return false
}

func (v *visit) presentOf(r *reading[transfer.List]) present {
	now := present{List: transfer.List{Book: &orders.Book{Page: new(hibiscus.Page)}}, err: errSlow, decisions: v.Desk.List()}
	if r != nil && closed(r.done) {
		if now.err = r.err; r.err == nil {
			now.List, now.read = r.value, r.began
		}
	}
	return now
}

func (v *visit) list(period transfer.Period) *reading[transfer.List] {
	caller, service := v.Desk.Caller, v.Desk.Service
	caller.Owner, caller.Hibiscus = v.Owner, v.Hibiscus
	return read(v.Pages, func(ctx context.Context) (transfer.List, error) { return service.Transfers(ctx, caller, period) })
}

// recent gives all that is open or recent. A page with urgent news makes do with the reading before.
func (v *visit) recent() present {
	rs := &v.readings
	rs.mu.Lock()
	// Whoever has just acted must see the effect; a poll gets it with the next beat.
	since := time.Now().Truncate(beat)
	if !v.polls() && closed(rs.changed) {
		since = time.Now().Add(1)
	}
	if !rs.recent.serves(since) {
		rs.changed = v.Desk.Service.Changed()
		rs.last, rs.recent = rs.recent, v.list(transfer.Period{})
	}
	r, last := rs.recent, rs.last
	rs.mu.Unlock()

	before := v.presentOf(last)
	urgent := v.tanWaits() || before.err == nil && before.acting() && time.Since(before.read) < pageWait
	patience := pageWait
	if urgent && v.polls() {
		patience = beat / 2
	} else if urgent || v.justTapped() {
		patience, urgent = glance, true
	}
	if !r.await(v.r.Context(), patience) && urgent {
		r = last
	}
	return v.presentOf(r)
}

// justTapped reports whether the visit is likely the answer to a decision.
func (v *visit) justTapped() bool {
	decisions := v.Desk.List()
	return !v.polls() && len(decisions) > 0 && time.Since(decisions[0].Made) < beat
}

// lastSeen gives the latest reading that has ended, however old, and asks nothing of Hibiscus.
func (v *visit) lastSeen() present {
	rs := &v.readings
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if rs.recent != nil && closed(rs.recent.done) {
		return v.presentOf(rs.recent)
	}
	return v.presentOf(rs.last)
}

// during gives the orders that are due in a period.
func (v *visit) during(period transfer.Period) present {
	rs := &v.readings
	rs.mu.Lock()
	if rs.period != period || !rs.month.serves(time.Now().Add(-pageWait)) {
		rs.period, rs.month = period, v.list(period)
	}
	r := rs.month
	rs.mu.Unlock()
	r.await(v.r.Context(), pageWait)
	return v.presentOf(r)
}

// fetched tells when each account's bookings last arrived. It is read after a sync, and else once a minute.
func (v *visit) fetched(now present) map[hibiscus.ID]time.Time {
	if now.err != nil {
		return nil
	}
	rs, from := &v.readings, v.Hibiscus
	rs.mu.Lock()
	if len(now.decisions) > 0 && now.decisions[0].Ended.After(rs.fetchedAfter) {
		rs.fetchedAfter = now.decisions[0].Ended
	}
	if now.Book.Running {
		rs.fetchedAfter = time.Now()
	} else if !rs.fetches.serves(time.Now().Add(-time.Minute)) || !rs.fetches.serves(rs.fetchedAfter) {
		rs.fetches = read(v.Pages, func(ctx context.Context) (map[hibiscus.ID]time.Time, error) {
			times := map[hibiscus.ID]time.Time{}
			for _, account := range now.Book.Accounts {
				fetches, _ := from.Fetches(ctx, account.ID) // then the time is unknown
				times[account.ID] = fetches.Last
			}
			return times, nil
		})
	}
	r := rs.fetches
	rs.mu.Unlock()
	if r != nil && r.await(v.r.Context(), glance) {
		return r.value
	}
	return nil
}
