package approval

import (
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const (
	// TurnWait is how long a decision waits for Hibiscus to be free: five app TANs of 120 s, and a margin.
	TurnWait = 12 * time.Minute
	// An ended decision is kept for a day, and until maxKept newer ones have come.
	keptFor = 24 * time.Hour
	maxKept = 200
)

// Queue holds the decisions about one Hibiscus, and outlives config reloads. The zero Queue is ready to use.
type Queue struct {
	Ticks Ticks

	mu        sync.Mutex
	decisions []*Decision // oldest first
	desks     []*Desk     // that have been opened, oldest first
	// clear is closed once all decisions so far have ended. It is nil before the first.
	clear chan struct{}
}

// Desk is a Queue under one config.
type Desk struct {
	*Queue
	// Site is the URL of the owner's pages. After a reload, the new Desk of that Site takes over.
	Site    string
	Owners  []string
	Service *transfer.Service
	// Caller has no limits, and lacks only its Owner.
	Caller transfer.Caller

	ctx context.Context
}

// Open has the Desk carry out decisions until ctx ends.
func (k *Desk) Open(ctx context.Context) {
	k.mu.Lock()
	defer k.mu.Unlock()
	k.ctx = ctx
	k.desks = append(slices.DeleteFunc(k.desks, func(old *Desk) bool { return old.ctx.Err() != nil }), k)
}

// List gives the decisions, the newest first.
func (q *Queue) List() (list []Decision) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, d := range slices.Backward(q.decisions) {
		if d.Open() || time.Since(d.Ended) < keptFor {
			list = append(list, *d)
		}
	}
	return list
}

// Add puts a decision in line. It says false if one about any of its orders, or another Refresh, is still open.
func (k *Desk) Add(d Decision) bool {
	k.mu.Lock()
	defer k.mu.Unlock()
	if slices.ContainsFunc(k.decisions, func(other *Decision) bool {
		same := slices.ContainsFunc(d.Orders, func(o *orders.Order) bool { return other.Place(o) >= 0 })
		return other.Open() && (same || d.Kind == Refresh && other.Kind == Refresh)
	}) {
		return false
	}
	if oldest := slices.IndexFunc(k.decisions, func(d *Decision) bool { return !d.Open() }); oldest >= 0 && len(k.decisions) >= maxKept {
		k.decisions = slices.Delete(k.decisions, oldest, oldest+1)
	}
	waiting, stop := context.WithTimeout(context.Background(), TurnWait)
	d.ID, d.State, d.Made, d.stop = rand.Text(), Running, time.Now(), stop
	var ahead chan struct{}
	if slices.ContainsFunc(k.decisions, (*Decision).Open) {
		ahead = k.clear
	}
	if ahead != nil || k.mustWait(d.Kind) {
		d.State = Queued
	}
	k.decisions, k.clear = append(k.decisions, &d), make(chan struct{})
	go k.lineUp(waiting, &d, ahead, k.clear)
	return true
}

// mustWait reports whether a sync ran at the last look. A Refresh is content with that one.
func (k *Desk) mustWait(kind Kind) bool {
	page, _ := k.Service.Log()
	return page != nil && page.Running && kind != Refresh
}

// TakeBack ends a decision's wait. One that has its turn goes on.
func (q *Queue) TakeBack(id, owner string) {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, d := range q.decisions {
		if d.ID == id && d.Open() {
			d.TakenBackBy = owner
			d.stop()
		}
	}
}

// lineUp keeps decisions in the order of their taps. ahead is nil for the first in line.
func (k *Desk) lineUp(waiting context.Context, d *Decision, ahead <-chan struct{}, over chan<- struct{}) {
	defer close(over)
	if ahead != nil {
		select {
		case <-ahead:
		case <-waiting.Done():
		}
	}
	k.follow(waiting, d)
	if k.giveUp(d); ahead != nil {
		<-ahead
	}
}

// follow tries a decision whenever Hibiscus is free, until waiting ends.
func (k *Desk) follow(waiting context.Context, d *Decision) {
	if k.mustWait(d.Kind) {
		k.Service.AwaitIdle(waiting, k.Caller.Hibiscus)
	}
	for {
		today, try := k.begin(waiting, d)
		if today == nil {
			return
		}
		caller := today.Caller
		caller.Owner = try.Owner
		hadTurn := try.carryOut(today.Service, caller)
		k.mu.Lock()
		if d.State = Queued; hadTurn {
			d.State, d.Ended, d.Plan, d.Err = Done, time.Now(), try.Plan, try.Err
		}
		k.mu.Unlock()
		if hadTurn {
			return
		}
		today.Service.AwaitIdle(waiting, caller.Hibiscus)
	}
}

// begin gives the Desk whose rights hold now, or nil if the decision may no longer be carried out.
func (k *Desk) begin(waiting context.Context, d *Decision) (*Desk, Decision) {
	k.mu.Lock()
	defer k.mu.Unlock()
	today := k.today()
	if waiting.Err() != nil || today.ctx.Err() != nil || !slices.Contains(today.Owners, d.Owner) {
		return nil, *d
	}
	d.State = Running
	return today, *d
}

// today needs the lock.
func (k *Desk) today() *Desk {
	for _, later := range slices.Backward(k.desks) {
		if k.ctx.Err() != nil && later.ctx.Err() == nil && later.Site == k.Site {
			return later
		}
	}
	return k
}

// giveUp ends a decision that has had no turn.
func (k *Desk) giveUp(d *Decision) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if d.stop(); !d.Open() {
		return
	}
	caller, owner := k.today().Caller, d.Owner
	if d.State, d.Ended = NoTurn, time.Now(); d.TakenBackBy != "" {
		d.State, owner = TakenBack, d.TakenBackBy
	}
	r := audit.Record{Event: "approval", Outcome: string(d.State), Owner: owner}
	if len(d.Orders) > 0 && caller.Maker(d.Orders[0]) != nil {
		r.Client = caller.Maker(d.Orders[0]).Name
	}
	caller.Trail.Write(r)
}
