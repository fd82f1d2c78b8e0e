// Package transfer takes one payment from check to result; pay.go has the
// sequence. It also deletes orders and starts syncs, since all three pass one
// gate. It knows no HTTP, MCP or Caddy.
package transfer

import (
	"context"
	"slices"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// Hibiscus is what this package needs of a [hibiscus.Client].
type Hibiscus interface {
	Accounts(context.Context) ([]hibiscus.Account, error)
	Addresses(context.Context) ([]hibiscus.Address, error)
	Orders(context.Context, hibiscus.OrderFilter) ([]hibiscus.Order, error)
	CreateOrder(context.Context, hibiscus.Order) (hibiscus.ID, error)
	DeleteOrder(context.Context, hibiscus.ID) error
	Status(context.Context) (*hibiscus.Page, error)
	StartSync(context.Context) (*hibiscus.Page, error)
	SchedulerRunning(context.Context) (bool, error)
}

// Deadlines, counted from the start of a call. Clients give up after 60 s.
const (
	lastStore = 12 * time.Second
	lastWatch = 49 * time.Second
	lastRead  = 54 * time.Second

	// LongestCall bounds every call of a Desk.
	LongestCall = 55 * time.Second
	// MaxSyncTimeout is the longest that a sync is watched.
	MaxSyncTimeout = 30 * time.Second
)

// GuardOff as DuplicateDays lets twins through.
const GuardOff = -1

// Caller is who asks, and the settings that hold for this call.
type Caller struct {
	Hibiscus      Hibiscus
	Client        *policy.Client
	DuplicateDays int
	SyncTimeout   time.Duration
	// Secrets are kept out of any text that is quoted from the log.
	Secrets []string
	// Progress, if set, is told what is going on while a sync is watched.
	Progress func(message string)
	// AskOwner files a transfer above approve_above, and gives the link to it.
	AskOwner func(Proposal) (link string, err error)
	// Approved is true if the owner has approved this very request.
	Approved bool
}

// view reads the accounts only for a client that has hidden ones.
func (c Caller) view(ctx context.Context) (policy.View, error) {
	if !c.Client.LimitsAccounts() {
		return policy.View{}, nil
	}
	accounts, err := c.Hibiscus.Accounts(ctx)
	return c.Client.View(accounts), err
}

// Desk lets one transfer, delete or sync start at a time through to a Hibiscus.
// There must be one Desk for each Hibiscus. The zero Desk is ready to use.
type Desk struct {
	gate gate
	// unclear is guarded by the gate.
	unclear []unclearStore
}

// Close waits for the running call, and refuses all later ones as busy.
func (d *Desk) Close() { d.gate.close() }

// unclearStore is an order that Hibiscus may still be writing.
type unclearStore struct {
	order hibiscus.Order
	at    time.Time
}

// unclearFor is how long an unclear store that has not shown refuses its twins.
const unclearFor = 10 * time.Minute

// settle forgets the unclear stores that are among orders, and those too old
// to be a twin or to count towards today's limit.
func (d *Desk) settle(orders []hibiscus.Order, now time.Time) {
	d.unclear = slices.DeleteFunc(d.unclear, func(u unclearStore) bool {
		_, shows := withMarker(orders, u.order.PaymentInfoID)
		return shows || now.Sub(u.at) >= unclearFor && hibiscus.DateOf(u.at) < hibiscus.DateOf(now)
	})
}

// gate refuses a second caller instead of queueing it: by its turn, the client
// would have given up and tried again.
type gate struct {
	mu     sync.Mutex
	closed bool
	left   chan struct{} // not nil while someone is inside
}

func (g *gate) enter() bool {
	g.mu.Lock()
	defer g.mu.Unlock()
	if g.closed || g.left != nil {
		return false
	}
	g.left = make(chan struct{})
	return true
}

func (g *gate) leave() {
	g.mu.Lock()
	defer g.mu.Unlock()
	close(g.left)
	g.left = nil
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
