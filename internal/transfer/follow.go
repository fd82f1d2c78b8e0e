package transfer

import (
	"context"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

const (
	// followFor is the longest that a sync is followed. With an app TAN, each order takes two minutes.
	followFor = time.Hour
	// idleFor ends a sync that never showed, or whose end the log does not tell.
	idleFor = 35 * time.Second
	// reviewTime is for the reads after a followed sync.
	reviewTime = 30 * time.Second
)

// followedSync is a sync that we asked for. It is guarded by its memory's lock.
// It holds no gate: while Hibiscus is busy, its status page refuses a payment.
type followedSync struct {
	memory  *memory
	run     *synclog.Run
	carried []*entry
	// fromStart is false if the run has missed its first rows, which the log as it stands must then tell.
	fromStart bool

	// pages counts those that the run has seen. page, which may be nil, is the latest.
	pages           int
	page            *hibiscus.Page
	pageAt, lastRow time.Time
	// stop ends the goroutine that follows it after its call, if there is one.
	stop context.CancelFunc
}

func (h *history) beginFollowing(run *synclog.Run, page *hibiscus.Page, fromStart bool, stored []*entry, resend []Ref) *followedSync {
	m := &h.service.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	m.stopFollowing()
	m.sync = &followedSync{memory: m, run: run, fromStart: fromStart, page: page, pageAt: time.Now(), lastRow: time.Now()}
	for _, e := range slices.Concat(h.dueEntries(), stored) {
		if e.inDoubt(h.today) {
			m.resend(e, h)
		} else if slices.Contains(resend, e.ref()) { // so that a replay cannot end a doubt from this sync
			m.of(e).paused = time.Now()
		}
		if e.Due <= h.today || e.AtBank {
			m.sync.carried = append(m.sync.carried, &entry{Order: e.Order, kind: e.kind, made: e.made})
		}
	}
	return m.sync
}

// stopFollowing keeps what the followed sync has shown. m must be locked.
func (m *memory) stopFollowing() {
	if m.sync == nil {
		return
	}
	if m.sync.teach(m, nil); m.sync.stop != nil {
		m.sync.stop()
	}
	m.sync = nil
}

// look reads the status page, and lets the followed sync see it: whoever
// looks first, nobody acts on a sync's end before that has taught what it knows.
func (c *call) look(ctx context.Context) (*hibiscus.Page, error) {
	m := &c.service.memory
	m.mu.Lock()
	sync, pages := m.sync, 0
	if sync != nil {
		pages = sync.pages
	}
	m.mu.Unlock()

	page, err := c.Hibiscus.Status(ctx)
	if sync == nil || ctx.Err() != nil {
		return page, err
	}
	if sync.see(page, pages) {
		c.service.gate.change(func() {})
	}
	if page != nil && !page.Running && sync.seemsToRun() { // sync.see left this page out: read again, so that it learns of the end
		return c.look(ctx)
	}
	return page, err
}

// see takes a page, or nil for an unreadable one, and reports whether it had news.
// A page is left out if another came in meanwhile, since that may be the later one.
func (f *followedSync) see(page *hibiscus.Page, pagesBefore int) bool {
	f.memory.mu.Lock()
	defer f.memory.mu.Unlock()
	if f.pages != pagesBefore || f.run.Ended() {
		return false
	}
	if f.run.Unreadable = page == nil; page == nil {
		return false
	}
	f.pages, f.page, f.pageAt = f.pages+1, page, time.Now()
	newRows := f.run.See(page)
	if newRows {
		f.lastRow = time.Now()
	}
	return newRows || f.run.Ended()
}

func (f *followedSync) idle() bool { return f.run.Ended() || f.page != nil && !f.page.Running }

func (f *followedSync) seemsToRun() bool {
	f.memory.mu.Lock()
	defer f.memory.mu.Unlock()
	return !f.idle()
}

func (f *followedSync) over() bool {
	return f.run.Ended() || f.memory.sync != f || f.idle() && f.pageAt.Sub(f.lastRow) >= idleFor
}

// state gives a copy of the run, and for how long the log has been quiet.
func (f *followedSync) state() (run *synclog.Run, quiet time.Duration, over bool) {
	f.memory.mu.Lock()
	defer f.memory.mu.Unlock()
	return f.run.Snapshot(), time.Since(f.lastRow), f.over()
}

// isCarrying reports whether the sync is under way with an entry. f may be nil.
func (f *followedSync) isCarrying(e *entry) bool {
	return f != nil && !f.idle() && slices.ContainsFunc(f.carried, func(c *entry) bool { return c.key() == e.key() })
}

// teach writes what the run shows into the fate of each order that it carries.
// h has their ids and their state of now, and is nil for the last time. m must be locked.
func (f *followedSync) teach(m *memory, h *history) {
	orders := make([]hibiscus.Order, len(f.carried))
	for i, carried := range f.carried {
		if h != nil && carried.kind == KindOrder {
			if now := h.find(carried); now != nil {
				carried.Order = now.Order
			}
		}
		orders[i] = carried.asOrder()
	}
	last := h == nil
	for i, carried := range f.carried {
		switch fate := m.of(carried); {
		case f.page == nil:
		case carried.ID != 0:
			if fate.learn(carried, f.run.About(orders[i], orders), f.idle() || last); f.fromStart {
				fate.readTo, fate.readAt = newestRows(f.page), f.pageAt
			}
		case last && f.run.Trouble().MayHaveArrived: // the log cannot clear an order whose id we never learnt
			fate.learn(carried, f.run.Trouble(), true)
		}
	}
}

// followOn ends the following of a sync that is over, or else goes on with it in the background.
func (c *call) followOn() {
	m := &c.service.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	sync := m.sync
	if sync == nil || sync.stop != nil {
		return
	}
	if sync.over() {
		m.stopFollowing()
		return
	}
	ctx, stop := context.WithCancel(context.Background())
	sync.stop = stop
	caller := c.Caller
	caller.Progress, caller.Tool, caller.Arrived = nil, "", time.Time{}
	c.service.followers.Go(func() { c.service.follow(ctx, caller, sync) })
}

func (s *Service) follow(ctx context.Context, caller Caller, sync *followedSync) {
	defer func() {
		if value := recover(); value != nil {
			caller.Trail.Panic(value)
		}
	}()
	defer s.gate.change(func() {})
	defer s.memory.endFollowing(sync)
	following, cancel := context.WithTimeout(ctx, followFor)
	defer cancel()
	s.begin(caller).watch(following, sync, 0, pauseAfterCall)
	if ctx.Err() != nil { // an exit, or a later sync
		return
	}
	run, _, _ := sync.state()
	caller.record(audit.Record{Event: "followed_sync", Outcome: string(run.Report().SyncStatus)})

	ctx, cancel = context.WithTimeout(ctx, reviewTime)
	defer cancel()
	s.begin(caller).emptyHistory().review(ctx)
}

func (m *memory) endFollowing(sync *followedSync) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if sync == nil || m.sync == sync {
		m.stopFollowing()
	}
}

// review reads what became of the orders of the followed sync, and tells the owner of any trouble.
func (h *history) review(ctx context.Context) {
	m := &h.service.memory
	filter, batches := hibiscus.OrderFilter{From: h.today - recentDays}, false
	var old []hibiscus.OrderFilter
	m.mu.Lock()
	if m.sync != nil {
		if m.sync.page != nil {
			h.page, h.pageAt = m.sync.page, m.sync.pageAt
		}
		troubled := m.sync.run.Report().SyncStatus != synclog.Completed
		for _, e := range m.sync.carried {
			if batches = batches || troubled && e.kind == KindBatch; troubled && e.kind == KindOrder && e.Due != 0 && e.Due < filter.From {
				old = append(old, hibiscus.OrderFilter{IBAN: e.IBAN})
			}
		}
	}
	m.mu.Unlock()

	// What cannot be read stays unknown: an order's answer then says so, and the next call reads again.
	if h.readOrders(ctx, filter) == nil {
		for _, filter := range old[:min(len(old), maxOldPayees)] {
			_ = h.readOrders(ctx, filter)
		}
		if batches {
			_ = h.readBatches(ctx)
		}
	}
	h.interpret()
	h.tellOwner()
}
