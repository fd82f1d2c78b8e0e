package transfer

import (
	"context"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

const progressEvery = 2 * time.Second

// freshPage reads the log again just before the sync starts, so that rows from
// the time of the store count as old. It gives nil if the page is unreadable.
func (c Caller) freshPage(ctx context.Context) *hibiscus.Page {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	page, _ := c.Hibiscus.Status(ctx)
	return page
}

// runSync starts a sync, once, and watches the log until the run has ended or
// the time is up. before is the page from just before, or nil.
func (c Caller) runSync(ctx context.Context, before *hibiscus.Page) *synclog.Run {
	run := synclog.Follow(before)
	if before != nil && before.Running {
		// Someone else's began during the store. Ours would be turned down, or
		// follow at once and send again what that one left unclear.
		c.watch(ctx, run, 0)
		return run
	}
	asked := time.Now()
	page, err := c.Hibiscus.StartSync(ctx)
	if err != nil {
		detail, status, _ := describe(err)
		run.HTTPStatus = status
		run.Doubt("The request to start the sync failed. " + detail)
		if hibiscus.NoEffect(err) {
			return run
		}
	} else if run.HTTPStatus = 200; page != nil {
		run.See(page)
	}
	c.watch(ctx, run, time.Since(asked))
	return run
}

// watch goes on after the verdict is known, so that the order's state is final
// when it is looked up. took is how long the last request kept Hibiscus busy.
func (c Caller) watch(ctx context.Context, run *synclog.Run, took time.Duration) {
	deadline, _ := ctx.Deadline()
	ctx, cancel := context.WithTimeout(ctx, min(c.SyncTimeout, time.Until(deadline)-lookUpTime))
	defer cancel()
	lastRow := time.Now()
	var lastProgress time.Time
	for !run.Ended() {
		if c.Progress != nil && time.Since(lastProgress) >= progressEvery {
			c.Progress(run.Progress())
			lastProgress = time.Now()
		}
		select {
		case <-ctx.Done():
			return
		case <-time.After(max(pause(time.Since(lastRow)), took)): // Hibiscus rests at least as long as it worked
		}
		asked := time.Now()
		page, err := c.Hibiscus.Status(ctx)
		took = time.Since(asked)
		if ctx.Err() == nil {
			run.Unreadable = err != nil
		}
		if err == nil && run.See(page) {
			lastRow = time.Now()
		}
	}
}

// pause is short while rows flow, or the ring of 200 would overrun us, and
// grows with the silence: a quiet half minute takes under 100 requests.
func pause(quiet time.Duration) time.Duration {
	switch {
	case quiet < 100*time.Millisecond:
		return 25 * time.Millisecond
	case quiet < 1200*time.Millisecond:
		return 50 * time.Millisecond
	}
	return min(quiet/8, 500*time.Millisecond)
}
