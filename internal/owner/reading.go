package owner

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const (
	readTime = 10 * time.Second
	// glance is how long a page waits for Hibiscus when it has more urgent news: a click's effect, or a TAN request.
	glance = time.Second
	// keptFor is how long a reading stays in memory after a page last used it.
	keptFor = 3 * beat
)

var errSlow = errors.New("Hibiscus has not answered yet")

// Service is what the pages need of a [transfer.Service].
type Service interface {
	Transfers(context.Context, transfer.Caller, transfer.Period) (transfer.Transfers, error)
	Synchronize(context.Context, transfer.Caller, transfer.Request) transfer.SyncResult
	Delete(context.Context, transfer.Caller, hibiscus.ID) (hibiscus.Order, string, error)
	Changed() <-chan struct{}
}

// reading is one look at Hibiscus, which many pages may share.
type reading[T any] struct {
	began, used time.Time
	// basis is what it was read for. With another, it is out of date.
	basis string
	done  chan struct{}
	value T
	err   error
}

// readings lets any number of open pages cost Hibiscus one list of orders a
// beat. A request's plan is read when its page is shown, and again when the orders have changed.
type readings struct {
	mu      sync.Mutex
	orders  *reading[transfer.Transfers]
	changed <-chan struct{} // since orders began
	plans   map[string]*reading[transfer.Plan]
	sweep   *time.Timer
}

func read[T any](p *Pages, basis string, from func(context.Context) (T, error)) *reading[T] {
	r := &reading[T]{began: time.Now(), basis: basis, done: make(chan struct{}), err: errors.New("the reading failed")}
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

func (r *reading[T]) await(ctx context.Context, patience time.Duration) (value T, err error) {
	select {
	case <-r.done:
		return r.value, r.err
	case <-time.After(patience):
	case <-ctx.Done():
	}
	return value, errSlow
}

// ofThisBeat is also true of a reading that still runs, so that a slow Hibiscus is not asked twice.
func (r *reading[T]) ofThisBeat() bool {
	return !closed(r.done) || !r.began.Before(time.Now().Truncate(beat))
}

func closed(c <-chan struct{}) bool {
	select {
	case <-c:
		return true
	default:
		return false
	}
}

// orders is the recent and the open orders, as Hibiscus has them now.
type orders struct {
	rows        []transfer.Transfer
	due         []transfer.Summary
	syncRunning bool
	// read is when they were asked for.
	read time.Time
	// once is the word of [once] from before they were read, so it is never newer than they are.
	once string
	err  error
}

func (v *visit) orders(patience time.Duration) orders {
	rs := &v.readings
	rs.mu.Lock()
	word := v.sendAgain.current()
	// Whoever has just acted must see the effect; a poll gets it with the next beat.
	if rs.orders == nil || rs.orders.basis != word || !rs.orders.ofThisBeat() || !v.polls() && closed(rs.changed) {
		rs.changed = v.Service.Changed()
		caller := v.caller()
		rs.orders = read(v.Pages, word, func(ctx context.Context) (transfer.Transfers, error) {
			return v.Service.Transfers(ctx, caller, transfer.Period{})
		})
	}
	r := rs.orders
	rs.touch(&r.used)
	rs.mu.Unlock()
	if v.polls() {
		patience = readTime
	} else if v.tanWaits() {
		patience = glance
	}
	list, err := r.await(v.r.Context(), patience)
	if err != nil {
		return orders{err: err}
	}
	rows := slices.Clone(list.Transfers)
	for i, row := range rows {
		if row.Waiting && v.tanWaits() { // the question tops the page, and is about only one of them
			rows[i].News = transfer.News{}
		}
	}
	return orders{rows, list.Due, list.SyncRunning, r.began, word, nil}
}

// plan judges a request's waiting bills.
func (v *visit) plan(asked approval.Request, now orders) (transfer.Plan, error) {
	if now.err != nil {
		return transfer.Plan{}, now.err
	}
	var basis strings.Builder
	fmt.Fprintln(&basis, asked.Asker, asked.Approved, asked.WaitingBills(), now.syncRunning, now.due)
	for _, row := range now.rows {
		fmt.Fprintln(&basis, row.Summary, row.Status)
	}
	rs := &v.readings
	rs.mu.Lock()
	r := rs.plans[asked.ID]
	if r == nil || r.basis != basis.String() || !r.ofThisBeat() && (!v.polls() || r.err != nil) {
		requests, owner := v.Requests, v.Owner
		r = read(v.Pages, basis.String(), func(ctx context.Context) (transfer.Plan, error) { return requests.Check(ctx, asked, owner) })
		if rs.plans == nil {
			rs.plans = map[string]*reading[transfer.Plan]{}
		}
		rs.plans[asked.ID] = r
	}
	rs.touch(&r.used)
	rs.mu.Unlock()
	return r.await(v.r.Context(), readTime)
}

// touch needs the lock. It drops what no page has used lately, and the rest once no page is open.
func (rs *readings) touch(used *time.Time) {
	*used = time.Now()
	maps.DeleteFunc(rs.plans, func(_ string, r *reading[transfer.Plan]) bool { return time.Since(r.used) > keptFor })
	if rs.sweep != nil {
		rs.sweep.Stop()
	}
	rs.sweep = time.AfterFunc(keptFor, func() {
		rs.mu.Lock()
		defer rs.mu.Unlock()
		rs.orders, rs.plans = nil, nil
	})
}
