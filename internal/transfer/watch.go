package transfer

import (
	"context"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

const (
	progressEvery = 2 * time.Second
	statusOK      = 200
)

// runSync starts a sync, once, and watches the log until the run has ended or
// the time is up. It carries what is due in h, and the orders just stored. It
// gives nil if it started none, because another has just left an order in doubt.
func (h *history) runSync(ctx context.Context, before *hibiscus.Page, stored []*entry, resend []Ref) *synclog.Run {
	idle := before != nil && !before.Running
	if idle && synclog.Past(rowsAfter(before, newestRows(h.page))).Trouble().MayHaveArrived {
		h.page = before
		return nil
	}
	run, asked := synclog.Follow(before), time.Now()
	// If someone else's sync has begun, ours would be turned down, or follow at
	// once and send again what that one left unclear.
	if before == nil || idle {
		page, err := h.Hibiscus.StartSync(ctx)
		if err != nil {
			detail, status, _ := describe(err)
			run.HTTPStatus = status
			if run.Doubt("The request to start the sync failed. " + detail); hibiscus.NoEffect(err) {
				return run
			}
		} else if run.HTTPStatus = statusOK; page != nil {
			run.See(page)
			before = page
		}
	}
	sync := h.beginFollowing(run, before, idle, stored, resend)

	deadline, _ := ctx.Deadline()
	ctx, cancel := context.WithTimeout(ctx, min(h.SyncTimeout, time.Until(deadline)-lookUpTime))
	defer cancel()
	h.watch(ctx, sync, time.Since(asked), pauseInCall)
	run, _, _ = sync.state()
	return run
}

// freshPage reads the log again just before the sync starts, so that rows from
// the time of the store count as old. It gives nil if the page is unreadable.
func (c *call) freshPage(ctx context.Context) *hibiscus.Page {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	page, _ := c.look(ctx)
	return page
}

// watch goes on after the verdict is known, so that each order's state is final
// when it is looked up. took is how long the last request kept Hibiscus busy.
func (c *call) watch(ctx context.Context, sync *followedSync, took time.Duration, pause func(quiet time.Duration) time.Duration) {
	var lastProgress time.Time
	for run, quiet, over := sync.state(); !over; run, quiet, over = sync.state() {
		if c.Progress != nil && time.Since(lastProgress) >= progressEvery {
			c.Progress(run.Progress())
			lastProgress = time.Now()
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(max(pause(quiet), took)): // Hibiscus rests at least as long as it worked
		}
		asked := time.Now()
		_, _ = c.look(ctx) // the followed sync has the page, or knows that it was unreadable
		took = time.Since(asked)
	}
}

// pauseInCall is short while rows flow, or the ring of 200 would overrun us, and
// grows with the silence: a quiet half minute takes under 100 requests.
func pauseInCall(quiet time.Duration) time.Duration {
	switch {
	case quiet < 100*time.Millisecond:
		return 25 * time.Millisecond
	case quiet < 1200*time.Millisecond:
		return 50 * time.Millisecond
	}
	return min(quiet/8, 500*time.Millisecond)
}

// pauseAfterCall is slow while the log is quiet, since nobody waits for the answer.
func pauseAfterCall(quiet time.Duration) time.Duration {
	if quiet < 500*time.Millisecond {
		return pauseInCall(quiet)
	}
	return 2 * time.Second
}
