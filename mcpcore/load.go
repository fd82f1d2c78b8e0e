package mcpcore

import (
	"sync/atomic"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/inflight"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// What one client may have under way, whatever its tokens and sessions.
const (
	maxCalls   = maxBatch
	maxStreams = 1_000
)

const tooManyCalls = "This client already has 100 calls under way, so nothing was done. Wait for their answers."

// load is what one client has under way, so that it cannot take the memory that others need.
type load struct {
	calls, streams atomic.Int32
	// bodies are large requests, and reads are large replies of Hibiscus.
	bodies, reads inflight.Limiter
	syncs         policy.Syncs
}

func (c *caller) load() *load {
	loads := &c.handler.state.loads
	own, ok := loads.Load(c.Client.Name)
	if !ok {
		own, _ = loads.LoadOrStore(c.Client.Name, &load{reads: inflight.Limiter{Within: &c.handler.state.reads}})
	}
	return own.(*load)
}
