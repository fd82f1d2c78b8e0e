package orders

import (
	"context"
	"maps"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

const (
	// showsWithin is how long a sync that we asked for may take to show.
	showsWithin = 35 * time.Second
	// gapsUnder is how long a sync can look idle between two of its parts.
	gapsUnder = 2 * time.Second
	quickLook = 25 * time.Millisecond
	// stuckAfter is more silence than an approval in the app takes. Hibiscus waits for a TAN for ever.
	stuckAfter = 5 * time.Minute
)

// log is what the status pages have shown. It is guarded by its Watcher's lock.
type log struct {
	page *hibiscus.Page
	// run has every sync that the records do not know yet.
	run *synclog.Run
	// ours is the sync that we asked for at that time, until it is reported.
	ours  *synclog.Run
	asked time.Time

	lastRow, lastRunning time.Time
	// begun counts the requests for a page, and shown is the number of the one that brought page.
	begun, shown int
}

func (l *log) see(page *hibiscus.Page) (news bool) {
	synced := l.run == nil || l.run.MayHaveSynced()
	if l.run == nil {
		l.run, news = synclog.Past(page), true
	} else {
		news = l.run.See(page) || page.Running != l.page.Running
	}
	if l.page = page; l.ours != nil {
		l.ours.See(page)
	}
	if news {
		l.lastRow = time.Now()
	}
	if page.Running || l.run.MayHaveSynced() && !synced {
		l.lastRunning = time.Now()
	}
	return news
}

// running reports whether a sync is, or may be, under way.
func (l *log) running() bool {
	return l.page != nil && (l.page.Running || l.awaited() || l.inGap())
}

func (l *log) awaited() bool {
	return l.ours != nil && !l.ours.MayHaveSynced() && time.Since(l.asked) < showsWithin
}

func (l *log) inGap() bool {
	return !l.page.Running && l.run.MayHaveSynced() && !l.run.Ended() && time.Since(l.lastRunning) < gapsUnder
}

// pause is short while rows flow, or the ring of 200 would overrun us, and grows with the silence.
func (l *log) pause(longest time.Duration) time.Duration {
	switch quiet := time.Since(l.lastRow); {
	case quiet < 100*time.Millisecond:
		return quickLook
	case quiet < 1200*time.Millisecond:
		return 2 * quickLook
	case quiet < stuckAfter:
		return min(quiet/8, longest)
	default:
		return oftenEvery
	}
}

// look is the only way in which a page reaches the log, so that they come in their order.
// Without get, those who wait share the next status page.
func (w *Watcher) look(ctx context.Context, from Hibiscus, get func(context.Context) (*hibiscus.Page, error)) error {
	w.mu.Lock()
	arrived := w.log.begun
	w.mu.Unlock()
	if !w.await(ctx, func() bool { return !w.looking }, func() { w.looking = true }) {
		return &hibiscus.Error{Problem: hibiscus.ErrTimeout, NoEffect: true}
	}
	var page *hibiscus.Page
	defer w.locked(func() {
		if w.looking = false; page != nil {
			if w.log.shown = w.log.begun; w.log.see(page) {
				w.announce()
			}
		}
		w.wakeWaiters()
	})
	w.mu.Lock()
	shared := get == nil && w.log.shown > arrived
	w.log.begun++
	w.mu.Unlock()
	if shared {
		return nil
	}
	if get == nil {
		get = from.Status
	}
	page, err := get(ctx)
	return err
}

// status looks at the page, and again while it only looks as if a sync had ended.
func (w *Watcher) status(ctx context.Context, from Hibiscus) (running bool, err error) {
	for pause := time.Duration(0); ; pause = min(2*pause+quickLook, gapsUnder/4) {
		if err := w.look(ctx, from, nil); err != nil {
			return false, err
		}
		var inGap bool
		if w.locked(func() { running, inGap = w.log.running(), w.log.inGap() }); !inGap || !sleep(ctx, pause) {
			return running, nil
		}
	}
}

// open begins a Book with the status page. Without that, it is unsure.
func (w *Watcher) open(ctx context.Context, from Hibiscus, b *Book) error {
	_, err := w.status(ctx, from)
	w.locked(func() {
		b.Page, b.run, b.at, b.unsure = new(hibiscus.Page), new(synclog.Run), time.Now(), err != nil
		b.records, b.writes, b.stations, b.fetched = maps.Clone(w.records), w.writes, w.liveStations(), w.fetched
		if err == nil {
			b.Page, b.Running, b.run = w.log.page, w.log.running(), w.log.run.Snapshot()
		}
	})
	b.Today = max(hibiscus.DateOf(b.at), b.Page.Today(), synclog.LatestDay(b.Page))
	return err
}

// close notes whether something may have changed while the orders were read.
func (w *Watcher) close(b *Book, inTurn bool) {
	w.locked(func() {
		if b.unsure = b.unsure || b.Running || !inTurn && w.writes != b.writes; w.writes != b.writes {
			b.records = maps.Clone(w.records)
		}
	})
}

// Log gives the latest status page, and the syncs that were not yet settled. It asks nothing of Hibiscus. Both may be nil.
func (w *Watcher) Log() (page *hibiscus.Page, run *synclog.Run) {
	w = w.self()
	w.locked(func() {
		if page = w.log.page; page != nil {
			run = w.log.run.Snapshot()
		}
	})
	return page, run
}

func sleep(ctx context.Context, long time.Duration) bool {
	select {
	case <-time.After(long):
	case <-ctx.Done():
	}
	return ctx.Err() == nil
}
