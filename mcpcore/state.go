package mcpcore

import (
	"sync"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/inflight"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tan"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// State is all that belongs to one Hibiscus and not to one config: the gate,
// the queue of calls, sessions, waiting approvals and the throttle. It lives in
// memory alone. The zero State is ready to use.
type State struct {
	queue     hibiscus.Queue
	transfers transfer.Service
	approvals approval.Queue
	tans      tan.Requests
	reads     inflight.Pool
	sessions  sessionTable
	loads     sync.Map // of *load, by client
	bearers   auth.Memory
	signIns   signIns
	downloads owner.Downloads
	// server is built at the first request, which keeps the start quick.
	server *sdk
	build  sync.Once
}

// NewState makes the State for one Hibiscus.
func NewState() *State { return new(State) }

func (s *State) sdk() *sdk {
	s.build.Do(func() { s.server = newSDK() })
	return s.server
}

// Sessions gives the number of open sessions.
func (s *State) Sessions() int { return s.sessions.count() }

// Close waits for a running transfer, even one whose client has left, and then
// ends all sessions.
func (s *State) Close() {
	s.transfers.Close()
	s.sessions.endAll("")
}
