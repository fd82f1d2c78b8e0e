package transfer

import "sync"

// gate lets one transfer, delete or sync start at a time through. It refuses a
// second instead of queueing it: by its turn, the client would have tried again.
type gate struct {
	mu     sync.Mutex
	closed bool
	left   chan struct{} // not nil while someone is inside
}

func (c *call) enterGate() bool {
	g := &c.service.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	if c.holdsGate = !g.closed && g.left == nil; c.holdsGate {
		g.left = make(chan struct{})
	}
	return c.holdsGate
}

func (c *call) leaveGate() {
	g := &c.service.gate
	g.mu.Lock()
	defer g.mu.Unlock()
	if c.holdsGate {
		close(g.left)
		g.left = nil
	}
}

func (g *gate) close() {
	g.mu.Lock()
	g.closed = true
	left := g.left
	g.mu.Unlock()
	if left != nil {
		<-left
	}
}
