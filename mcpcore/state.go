package mcpcore

import (
	"slices"
	"sync"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/inflight"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tan"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// State is all that belongs to one Hibiscus and not to one config: the watcher
// of its orders, sessions, the owner's decisions and the throttle. It lives in
// memory alone. The zero State is ready to use.
type State struct {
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

// Introduce tells the States of one process of each other. Those whose URLs turn
// out to lead to one Hibiscus then have one watcher, and make one payment at a time.
func Introduce(states ...*State) {
	var watchers []*orders.Watcher
	for _, s := range states {
		watchers = append(watchers, &s.transfers.Watcher)
	}
	orders.Introduce(watchers...)
}

// WaitingRequests gives the number of bills that waited for the owner at the last look.
func (s *State) WaitingRequests() int { return s.count(orders.NeedsApproval) }

// StuckOrders gives the number of orders that were held, stuck or in doubt at the last look.
func (s *State) StuckOrders() int { return s.count(orders.Stuck, orders.NeedsCheck, orders.Unheld) }

func (s *State) count(needs ...orders.Need) int {
	troubles, _ := s.transfers.Troubles()
	return len(slices.DeleteFunc(troubles, func(t orders.Trouble) bool { return !slices.Contains(needs, t.Need) }))
}

// Close waits for a running transfer, even one whose client has left, and then
// ends all sessions.
func (s *State) Close() {
	s.transfers.Close()
	s.sessions.endAll("")
}
