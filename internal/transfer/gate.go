package transfer

import (
	"context"
	"slices"
	"sync"
	"time"
)

// gateWait is how long a call waits for another client's. Without any wait, a client that loops would keep the gate.
const gateWait = 10 * time.Second

// gate lets one transfer, delete or sync start at a time through. A client's
// second call is refused at once: it is most likely the retry of its first.
type gate struct {
	mu      sync.Mutex
	closed  bool
	line    []*call // the first is inside
	changed chan struct{}
}

// Changed gives a channel that is closed when next the gate is left, or the followed sync shows news.
func (s *Service) Changed() <-chan struct{} {
	s.gate.mu.Lock()
	defer s.gate.mu.Unlock()
	return s.gate.signal()
}

// signal is Changed, with g locked.
func (g *gate) signal() <-chan struct{} {
	if g.changed == nil {
		g.changed = make(chan struct{})
	}
	return g.changed
}

// change runs step under the lock, and wakes all who wait.
func (g *gate) change(step func()) {
	g.mu.Lock()
	defer g.mu.Unlock()
	if step(); g.changed != nil {
		close(g.changed)
		g.changed = nil
	}
}

// await reports whether done came true before ctx ended. done runs under the lock.
func (g *gate) await(ctx context.Context, done func() bool) bool {
	for {
		g.mu.Lock()
		is, changed := done(), g.signal()
		g.mu.Unlock()
		if is {
			return true
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return false
		}
	}
}

// refuses must be called with g locked.
func (g *gate) refuses(c *call) bool {
	return g.closed || slices.ContainsFunc(g.line, func(other *call) bool { return other.Client.Name == c.Client.Name && other.Owner == c.Owner })
}

func (c *call) gateWouldRefuse() bool {
	g := &c.service.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	return g.refuses(c)
}

// enterGate puts the call in line. Whatever it reports, call.end takes it out.
func (c *call) enterGate(ctx context.Context) bool {
	g := &c.service.gate
	g.mu.Lock()
	if c.inLine = !g.refuses(c); c.inLine {
		g.line = append(g.line, c)
	}
	g.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, gateWait)
	defer cancel()
	return c.inLine && g.await(ctx, func() bool {
		c.holdsGate = g.line[0] == c && !g.closed
		return c.holdsGate || g.closed
	}) && c.holdsGate
}

func (c *call) leaveGate() {
	if g := &c.service.gate; c.inLine {
		g.change(func() { g.line = slices.DeleteFunc(g.line, func(other *call) bool { return other == c }) })
	}
}

func (g *gate) close() {
	g.change(func() { g.closed = true })
	g.await(context.Background(), func() bool { return len(g.line) == 0 })
}
