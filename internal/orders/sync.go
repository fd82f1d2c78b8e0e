package orders

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// afterSync is kept free to look the orders up.
const afterSync = 5 * time.Second

// Sync starts a sync, once, and follows it for a time, after which the watcher goes on. It
// starts none, and gives nil, unless the page proves that none has run since the bookings were read:
// ours would send what that one has left unclear, or shown as paid. If one is running, it follows that.
// progress is told of the run every two seconds.
func (t *Turn) Sync(ctx context.Context, follow time.Duration, progress func(*synclog.Run)) (*synclog.Run, error) {
	w := t.w
	running, err := w.status(ctx, t.from)
	if err != nil {
		return nil, errors.Join(ErrNoStatus, err)
	}
	if running && t.written.IsZero() { // then there is nothing to follow it for
		return nil, ErrSyncRunning
	}
	deadline, _ := ctx.Deadline()
	var run *synclog.Run
	w.locked(func() {
		if w.log.page.Running || !running && (t.Book == nil || !t.Book.outdated && !t.Book.owesHold() && !w.log.run.MayHaveSynced()) && time.Until(deadline) > afterSync {
			run = synclog.Follow(w.log.page)
			w.log.ours, w.log.asked, w.log.lastRow = run, time.Now(), time.Now()
		}
	})
	if run == nil {
		return nil, nil
	}
	asked := time.Now()
	if !running {
		err = w.look(ctx, t.from, t.from.StartSync)
		w.locked(func() {
			run.HTTPStatus, w.log.asked = http.StatusOK, time.Now()
			if failure, ok := errors.AsType[*hibiscus.Error](err); ok {
				run.HTTPStatus = failure.HTTPStatus
				run.Doubt("The request to start the sync failed. " + failure.Error())
			}
			if hibiscus.NoEffect(err) {
				w.log.ours = nil
			}
		})
	}

	ctx, cancel := context.WithTimeout(ctx, min(follow, time.Until(deadline)-afterSync))
	defer cancel()
	var told time.Time
	for took := time.Since(asked); ; took = time.Since(asked) {
		var seen *synclog.Run
		var pause time.Duration
		w.locked(func() {
			seen, running, pause = run.Snapshot(), w.log.running(), w.log.pause(gapsUnder/4)
			if !running {
				w.log.ours = nil
			}
		})
		if running && progress != nil && time.Since(told) >= 2*time.Second {
			told = time.Now()
			progress(seen)
		}
		if !running || !sleep(ctx, max(pause, took)) { // Hibiscus rests at least as long as it worked
			return seen, nil
		}
		asked = time.Now()
		if err := w.look(ctx, t.from, nil); ctx.Err() == nil {
			w.locked(func() { run.Unreadable = err != nil })
		}
	}
}

// owesHold reports whether a failed order is still due only because there was no time to hold it.
func (b *Book) owesHold() bool {
	return slices.ContainsFunc(b.Orders, func(o *Order) bool { return o.Failed() && b.Sends(o) && o.record.refusal == "" })
}
