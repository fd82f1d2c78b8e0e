// Package transfer takes one payment from check to result; pay.go has the
// sequence. It also deletes orders and starts syncs, since all three pass one
// gate. It knows no HTTP, MCP or Caddy.
package transfer

import (
	"cmp"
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

// Deadlines, counted from a call's arrival. Clients give up after 60 s, so we answer by 55.
const (
	lastStore = 12 * time.Second
	lastRead  = 54 * time.Second
	// lookUpTime is kept free after the watch.
	lookUpTime = 5 * time.Second
)

// MaxSyncTimeout is the longest that a sync is watched.
const MaxSyncTimeout = 30 * time.Second

// GuardOff as DuplicateDays lets twins through.
const GuardOff = -1

// Caller is who asks, and the settings that hold for this call.
type Caller struct {
	Hibiscus      Hibiscus
	Client        *policy.Client
	DuplicateDays int
	SyncTimeout   time.Duration
	// Arrived is when the request came in. Default: now.
	Arrived time.Time
	// Secrets are kept out of any text that is quoted from the log.
	Secrets []string
	// Progress, if set, is told what is going on while a sync is watched.
	Progress func(message string)
	// AskOwner files a transfer above approve_above, and gives the link to it.
	AskOwner func(Proposal) (link string, err error)
	// Approved is true if the owner has approved this very request.
	Approved bool
}

// deadlines gives the contexts for before and after the point of no return. Only early ends with ctx.
func (c Caller) deadlines(ctx context.Context) (early, late context.Context, cancel func()) {
	arrived := cmp.Or(c.Arrived, time.Now())
	early, cancelEarly := context.WithDeadline(ctx, arrived.Add(lastStore))
	late, cancelLate := context.WithDeadline(context.WithoutCancel(ctx), arrived.Add(lastRead))
	return early, late, func() {
		cancelEarly()
		cancelLate()
	}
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
