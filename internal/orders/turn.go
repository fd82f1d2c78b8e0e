package orders

import (
	"context"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
)

// gateWait is how long a call waits for another's turn. Without any wait, a client that loops would keep the gate.
const gateWait = 10 * time.Second

// Turn is the right to change something in Hibiscus. One at a time has it.
type Turn struct {
	// Book is the latest reading.
	Book *Book
	// Named is the id of the row that was stored last, if Hibiscus names ids.
	Named hibiscus.ID

	w    *Watcher
	who  string
	from Hibiscus
	// record writes to the audit log in the name of who has the turn.
	record func(audit.Record)
	// written is when it last stored or deleted a row.
	written time.Time
}

// Enter waits for the turn, and gives nil if it does not come. A second call by
// one who is in line is refused at once: it is most likely the retry of the first.
func (w *Watcher) Enter(ctx context.Context, who string, from Hibiscus, record func(audit.Record)) *Turn {
	w = w.meet(ctx, from)
	t := &Turn{w: w, who: who, from: from, record: record}
	inLine := false
	w.locked(func() {
		if inLine = !w.closed && !slices.ContainsFunc(w.line, func(other *Turn) bool { return other.who == who }); inLine {
			w.line = append(w.line, t)
		}
	})
	ctx, cancel := context.WithTimeout(ctx, gateWait)
	defer cancel()
	entered := false
	if inLine && w.await(ctx, func() bool { return w.line[0] == t || w.closed }, func() { entered = !w.closed }) && entered {
		return t
	}
	t.Leave()
	return nil
}

// Leave ends the turn. If it has changed something, the watcher looks again soon.
func (t *Turn) Leave() {
	w := t.w
	if t.Book != nil && t.who != "" {
		w.notice(t.Book, t.from)
	}
	w.locked(func() {
		w.line = slices.DeleteFunc(w.line, func(other *Turn) bool { return other == t })
		if !t.written.IsZero() {
			w.moved, w.checked = t.written, time.Time{}
			w.lookIn(oftenEvery, t.from)
		}
		if w.log.ours != nil {
			w.lookIn(0, t.from)
		}
		if w.wakeWaiters(); t.who != "" {
			w.announce()
		}
	})
}

// AwaitIdle waits until no sync runs, or ctx ends. A failure to tell ends it too.
func (w *Watcher) AwaitIdle(ctx context.Context, from Hibiscus) {
	w = w.self()
	for pause := gapsUnder; sleep(ctx, pause); {
		if running, err := w.status(ctx, from); !running || err != nil {
			return
		}
		w.locked(func() { pause = max(gapsUnder, w.log.pause(gapsUnder)) })
	}
}

// Changed gives a channel that is closed when next an order or a sync has news.
func (w *Watcher) Changed() <-chan struct{} {
	w = w.self()
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.news.next()
}

// signal wakes all who wait for it. It is guarded by its Watcher's lock.
type signal struct{ waiting chan struct{} }

func (s *signal) next() <-chan struct{} {
	if s.waiting == nil {
		s.waiting = make(chan struct{})
	}
	return s.waiting
}

func (s *signal) send() {
	if s.waiting != nil {
		close(s.waiting)
		s.waiting = nil
	}
}

func (w *Watcher) announce()    { w.news.send() }
func (w *Watcher) wakeWaiters() { w.waiters.send() }

func (w *Watcher) locked(step func()) {
	w.mu.Lock()
	defer w.mu.Unlock()
	step()
}

// await runs then as soon as ready is true, both under the lock. It reports whether that came before ctx ended.
func (w *Watcher) await(ctx context.Context, ready func() bool, then func()) bool {
	for {
		var changed <-chan struct{}
		if w.locked(func() {
			if ready() {
				then()
			} else {
				changed = w.waiters.next()
			}
		}); changed == nil {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}
