package orders

import (
	"context"
	"errors"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

// How often the watcher looks.
const (
	// oftenEvery holds while an order of ours is due or about to be, or was moved in the last minute.
	oftenEvery = 10 * time.Second
	// hourly holds while any is open or unbooked, and daily while one was booked in the last two weeks.
	hourly = time.Hour
	daily  = 24 * time.Hour
	never  = time.Duration(1<<63 - 1)

	aboutToBeDue = 10 * time.Minute
	// checkEvery is how often it reads the bookings while it looks often and no sync runs.
	checkEvery = 5 * time.Minute
	// maxBlindChecks is how often in a row it asks again at the next look, if Hibiscus shares no bookings.
	maxBlindChecks = 30
	lookTime       = 5 * time.Minute
	// stalledDays is how long an account may go without bookings being fetched.
	stalledDays = 2
)

// Watcher keeps the orders of one Hibiscus. It alone reads the log, and whoever changes
// something there takes a [Turn] from it. The zero Watcher is ready to use.
type Watcher struct {
	// Queue is that of the Hibiscus's clients.
	Queue hibiscus.Queue
	shelf shelf
	peers peers

	mu      sync.Mutex
	records map[string]record
	// writes counts the changes of records and of rows.
	writes   int
	log      log
	accounts []hibiscus.Account
	fetched  map[hibiscus.ID]hibiscus.Date
	stalled  []Trouble

	line            []*Turn // the first has the turn
	looking, closed bool
	waiters, news   signal

	stations []*Station
	// lent has the password of a call, while there is something to watch.
	lent  Hibiscus
	timer *time.Timer
	// next is the time of the next look. moved and checked are when a row was last written, and the bookings read.
	next, moved, checked time.Time
	// unclear is when a write last had no answer, so that it may yet land.
	unclear time.Time
	// watched is true once a Book with every unsent order was settled.
	watched bool
	// idle is true if a look was due, and nobody had a password.
	idle, failing bool
	stop          context.CancelFunc // of the look that is under way
	// jobs is the length of the last job list, and blindChecks counts the checks in a row without bookings.
	jobs, blindChecks int
}

// Close waits for who has the turn, refuses all later ones, and ends the watching.
func (w *Watcher) Close() {
	if w = w.release(); w == nil {
		return
	}
	w.locked(func() {
		if w.closed, w.lent = true, nil; w.stop != nil {
			w.stop()
		}
		if w.timer != nil {
			w.timer.Stop()
		}
		w.wakeWaiters()
	})
	w.await(context.Background(), func() bool { return len(w.line) == 0 && w.stop == nil }, func() {})
}

// lookIn has the watcher look after a time at the latest. It needs the lock.
func (w *Watcher) lookIn(wait time.Duration, from Hibiscus) {
	if wait == never || w.closed {
		return
	}
	if from != nil {
		w.lent = from
	}
	if at := time.Now().Add(wait); w.next.IsZero() || at.Before(w.next) {
		w.next = at
	}
	if w.timer != nil {
		w.timer.Stop()
	}
	if w.stop == nil { // else that look sets the timer when it ends
		w.timer = time.AfterFunc(time.Until(w.next), w.tick)
	}
}

// notice has the watcher look if a Book shows what its records lack.
func (w *Watcher) notice(b *Book, from Hibiscus) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if !b.unsure && slices.ContainsFunc(b.Orders, func(o *Order) bool {
		r, known := w.records[o.key()]
		return (b.watches(o) || o.Need != "") && w.next.IsZero() || o.next != o.Marker && r.refusal == "" ||
			o.Need != r.need && (o.checked || !o.Executed) && (known || o.Need != "") && o.Kind == KindOrder
	}) {
		w.checked = time.Time{}
		w.lookIn(lastsAfter, from)
	}
}

func (w *Watcher) tick() {
	ctx, cancel := context.WithTimeout(context.Background(), lookTime)
	defer cancel()
	var from Hibiscus
	var stations []*Station
	w.locked(func() {
		if w.stop != nil || w.closed {
			return
		}
		stations, from, w.next = w.liveStations(), w.source(), time.Time{}
		if w.idle = from == nil; !w.idle {
			w.stop = cancel
		}
	})
	if from == nil {
		return
	}
	wait, err := oftenEvery, error(nil)
	defer func() {
		if value := recover(); value != nil {
			stations[0].Trail.Panic(value)
		}
		w.endLook(wait, err, stations[0].Trail)
	}()
	if w.meet(ctx, from) == w {
		wait, err = w.watch(ctx, from, stations)
	} else {
		wait = never
	}
}

func (w *Watcher) endLook(wait time.Duration, err error, trail *audit.Trail) {
	failure, _ := errors.AsType[*hibiscus.Error](err)
	warn := false
	w.locked(func() {
		warn, w.failing, w.stop = failure != nil && !w.failing, failure != nil, nil
		switch {
		case errors.Is(err, hibiscus.ErrNotShared) && len(w.records) == 0: // then there are no orders of ours
			wait, warn, w.watched = never, false, true
		case errors.Is(err, hibiscus.ErrPassword):
			w.lent = nil
		}
		if !w.next.IsZero() {
			wait = min(wait, time.Until(w.next))
		}
		if w.lookIn(wait, nil); wait == never {
			w.lent = nil
		}
		w.wakeWaiters()
	})
	if warn {
		trail.Write(audit.Record{Problem: failure.Problem})
	}
}

// watch is one look. It gives the time to the next.
func (w *Watcher) watch(ctx context.Context, from Hibiscus, stations []*Station) (time.Duration, error) {
	var first, occupied bool
	if w.locked(func() { first, occupied = !w.watched, len(w.line) > 0 }); occupied {
		return lastsAfter, nil
	}
	if first {
		_, _ = from.Started(ctx) // it tells the client Hibiscus's time zone, where a proxy does not hide it
	}
	running, err := w.status(ctx, from)
	if err != nil {
		return oftenEvery, err
	}
	var pause time.Duration
	var followed string
	var check bool
	w.locked(func() {
		jobs := len(w.log.page.Payees) + len(w.log.page.Batches)
		if w.log.run.MayHaveSynced() || jobs != w.jobs {
			w.checked = time.Time{}
		}
		pause, check, w.jobs = w.log.pause(gapsUnder), time.Since(w.checked) >= checkEvery, jobs
		if !running && w.log.ours != nil && len(w.line) == 0 {
			followed, w.log.ours = string(w.log.ours.Report().SyncStatus), nil
		}
	})
	record := func(r audit.Record) { stations[0].Trail.Write(r) }
	if followed != "" {
		record(audit.Record{Event: "followed_sync", Outcome: followed})
	}
	if running {
		return pause, nil
	}

	var q Query
	if first {
		if q.Bills, err = longOverdue(ctx, from); err != nil {
			return oftenEvery, err
		}
	}
	// What the log tells is held first, since the bookings can take long.
	book, err := w.inTurn(ctx, from, record, func(t *Turn) error { return t.Settle(ctx, q) })
	if err != nil || book == nil || book.Running {
		return min(oftenEvery, max(pause, gapsUnder)), err
	}
	w.locked(func() { w.watched = true })
	if check && w.wait(book) != never {
		if book, err = w.check(ctx, from, record); err != nil || book == nil || book.Running {
			return oftenEvery, err
		}
	}
	wait := w.wait(book)
	switch {
	case wait == never:
		w.locked(func() { w.stalled = nil })
	case first: // what was written just before our start may not last
		wait = oftenEvery
	}
	return wait, nil
}

// longOverdue gives the unsent orders with a marker that a Book would not have. That can take the whole list, so it has no turn.
func longOverdue(ctx context.Context, from Hibiscus) (old []bills.Payment, err error) {
	unsent, err := from.UnsentOrders(ctx)
	for _, row := range unsent {
		if _, marked := ParseMarker(row.PaymentInfoID, row.Due); marked && row.Due < hibiscus.DateOf(time.Now())-RecentDays {
			old = append(old, bills.OfOrder(row))
		}
	}
	return old, err
}

// inTurn gives the Book that step has left, or nil if the turn did not come.
func (w *Watcher) inTurn(ctx context.Context, from Hibiscus, record func(audit.Record), step func(*Turn) error) (*Book, error) {
	t := w.Enter(ctx, "", from, record)
	if t == nil {
		return nil, nil
	}
	defer t.Leave()
	err := step(t)
	return t.Book, err
}

// check reads the bookings without the turn, and then settles what they show.
func (w *Watcher) check(ctx context.Context, from Hibiscus, record func(audit.Record)) (*Book, error) {
	begun := time.Now()
	book, err := w.read(ctx, from, Query{Listing: true, renew: true}, nil, false)
	if err != nil {
		return nil, err
	}
	w.checkStalled(ctx, from, book)
	blind := slices.Contains(book.Unchecked, UncheckedBookings)
	book, err = w.inTurn(ctx, from, record, func(t *Turn) error {
		t.Book = book
		return t.Again(ctx)
	})
	w.locked(func() {
		if w.blindChecks++; !blind {
			w.blindChecks = 0
		}
		if err == nil && book != nil && !book.Running && !book.outdated && w.moved.Before(begun) && (!blind || w.blindChecks > maxBlindChecks) {
			w.checked = begun
		}
	})
	return book, err
}

// checkStalled tells the owner if no sync starts by itself, or an account that we pay from gets no bookings.
func (w *Watcher) checkStalled(ctx context.Context, from Hibiscus, b *Book) {
	var stalled []Trouble
	watched := b.Where(b.watches)
	if b.Page.SchedulerStopped && len(watched) > 0 {
		stalled = append(stalled, Trouble{Need: Stalled})
	}
	fetched := map[hibiscus.ID]hibiscus.Date{}
	for _, account := range b.Accounts {
		if !slices.ContainsFunc(watched, func(o *Order) bool { return o.Account == account.ID }) {
			continue
		}
		fetches, err := from.Fetches(ctx, account.ID)
		if !fetches.Last.IsZero() {
			fetched[account.ID] = hibiscus.DateOf(fetches.Last)
		}
		old := func(at time.Time) bool { return !at.IsZero() && b.at.Sub(at) > stalledDays*daily }
		never := err == nil && fetches.Last.IsZero() && !fetches.Failed.IsZero() && b.newest[account.ID] < b.Today-stalledDays
		if old(fetches.Last) || fetches.Last.IsZero() && (never || old(fetches.Since) || account.AsOf != 0 && account.AsOf < b.Today-stalledDays) {
			stalled = append(stalled, Trouble{Need: Stalled, Account: account.ID})
		}
	}
	var news bool
	w.locked(func() {
		news = slices.ContainsFunc(stalled, func(t Trouble) bool { return !slices.Contains(w.stalled, t) })
		w.stalled, w.fetched = stalled, fetched
	})
	if news {
		write(b.stations, 0, audit.Record{Event: "sync", Outcome: string(Stalled)})
	}
}

// watches reports whether something may yet become of an order of ours.
func (b *Book) watches(o *Order) bool {
	last := o.firstDay() + RecentDays
	if o.Booking != nil {
		last = o.Booking.Due + watchDays
	}
	return o.Marker.Made != 0 && (!o.Executed || last >= b.Today) && (!o.gone() || o.next != o.Marker || b.Unclear(o))
}

// wait gives the time to the next look.
func (w *Watcher) wait(b *Book) time.Duration {
	if b.unfinished() || w.mayYetLand() {
		return oftenEvery
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if time.Since(w.moved) < time.Minute {
		return oftenEvery
	}
	_, there := b.Page.Now.Zone() // in a zone east of ours, Hibiscus's day begins earlier
	_, here := b.at.In(b.Today.Start().Location()).Zone()
	wait, ahead := never, max(0, b.Page.Now.Sub(b.at))+time.Duration(max(0, there-here))*time.Second
	if slices.ContainsFunc(slices.Collect(maps.Values(w.records)), func(r record) bool { return r.need != "" }) {
		wait = hourly
	}
	for _, o := range b.Where(b.watches) {
		if wait = min(wait, daily); o.Status != Booked && o.Status != Returned {
			wait = min(wait, hourly)
		}
		if live := o.live(); live.ID != 0 && o.Ours {
			wait = min(wait, time.Until(live.Due.Start())-ahead-aboutToBeDue)
		}
		if b.Sends(o) && o.Ours {
			wait = 0
		}
		if o.Asked {
			wait = min(wait, time.Until(o.Until))
		}
	}
	return max(wait, oftenEvery)
}
