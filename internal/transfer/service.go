// Package transfer takes payments from check to result; pay.go has the sequence.
// It also deletes orders and starts syncs, since all three pass one gate, and it
// writes their audit records. It knows no HTTP, MCP or Caddy.
package transfer

import (
	"cmp"
	"context"
	"iter"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// Hibiscus is what this package needs of a [hibiscus.Client].
type Hibiscus interface {
	Accounts(context.Context) ([]hibiscus.Account, error)
	Addresses(context.Context) ([]hibiscus.Address, error)
	Orders(context.Context, hibiscus.OrderFilter) ([]hibiscus.Order, error)
	OpenOrders(context.Context) ([]hibiscus.Order, error)
	UnsentOrders(context.Context) ([]hibiscus.Order, error)
	FindOrder(context.Context, hibiscus.ID) (hibiscus.Order, bool, error)
	Batches(context.Context) ([]hibiscus.Batch, error)
	Transactions(context.Context, hibiscus.TransactionFilter) iter.Seq2[hibiscus.Transaction, error]
	CreateOrder(context.Context, hibiscus.Order) (hibiscus.ID, error)
	DeleteOrder(context.Context, hibiscus.ID) error
	Status(context.Context) (*hibiscus.Page, error)
	StartSync(context.Context) (*hibiscus.Page, error)
	SchedulerRunning(context.Context) (bool, error)
}

// Deadlines, counted from a call's arrival. Clients give up after 60 s, so we answer by 55.
const (
	// lastStore leaves 10 s for the store's reply, and 7 s to start the sync.
	lastStore = 36 * time.Second
	lastRead  = 54 * time.Second
	// lookUpTime is kept free after the watch.
	lookUpTime = 5 * time.Second
)

// MaxSyncTimeout is the longest that a call watches a sync.
const MaxSyncTimeout = 30 * time.Second

// GuardOff as DuplicateDays lets the same IBAN and amount be paid again.
const GuardOff = -1

// Service is the only way to change something in a Hibiscus. There must be one
// for each Hibiscus. The zero Service is ready to use.
type Service struct {
	gate      gate
	memory    memory
	followers sync.WaitGroup
}

// Close waits for the running call and its audit record, and refuses all later ones as busy.
// It does not wait for the end of a followed sync.
func (s *Service) Close() {
	s.gate.close()
	s.memory.endFollowing(nil)
	s.followers.Wait()
}

// Caller is who asks, and the settings that hold for this call.
type Caller struct {
	Client *policy.Client
	// Owner is who has approved this very request, or acts on the owner's pages. No account is hidden from them.
	Owner string
	// Tool is named in the audit records.
	Tool string
	// Arrived is when the request came in. Default: now.
	Arrived time.Time

	Hibiscus      Hibiscus
	DuplicateDays int
	SyncTimeout   time.Duration
	// ClientNames are those of the config, to tell who made an order.
	ClientNames []string
	// Secrets are kept out of any text that is quoted from the log.
	Secrets []string

	Trail     *audit.Trail
	Approvals Approvals
	// Progress, if set, is told what is going on while a sync is watched. It must not block.
	Progress func(message string)
	// Stored, if set, is told of each bill as soon as it is or may be stored.
	Stored func(bill int, marker string)
}

// Approvals holds the requests of one caller that wait for the owner.
type Approvals interface {
	// File takes the bills that need the owner, and gives the link and how long they wait.
	File(Plan) (link string, wait time.Duration, err error)
	// List gives the requests that have made no order, the newest first.
	List() []Waiting
	// Withdraw ends a request that still waits, and reports whether it did.
	Withdraw(id string) bool
}

// RequestPrefix begins the id of a request, so that it cannot be taken for an order's.
const RequestPrefix = "request-"

// Waiting is a request for approval, or the bills of one that made no order.
type Waiting struct {
	ID string
	// Status is AwaitingApproval, Rejected, Expired or Withdrawn.
	Status   OrderStatus
	Payments []Payment
	MadeOn   hibiscus.Date
	URL      string
}

// call is one use of the Service.
type call struct {
	Caller
	service *Service
	// now and today are read once, so that marker and limit have the same day.
	now               time.Time
	today             hibiscus.Date
	inLine, holdsGate bool
}

func (s *Service) begin(caller Caller) *call {
	now := time.Now()
	caller.Arrived = cmp.Or(caller.Arrived, now)
	return &call{Caller: caller, service: s, now: now, today: hibiscus.DateOf(now)}
}

// deadlines gives the contexts for the steps up to the last store, and for those
// after it, which a client that leaves does not stop.
func (c *call) deadlines(ctx context.Context) (untilStore, afterStore context.Context, cancel func()) {
	untilStore, cancelFirst := context.WithDeadline(ctx, c.Arrived.Add(lastStore))
	afterStore, cancelSecond := context.WithDeadline(context.WithoutCancel(ctx), c.Arrived.Add(lastRead))
	return untilStore, afterStore, func() {
		cancelFirst()
		cancelSecond()
	}
}

// end is deferred by every call that changes something. Even after a panic, it
// has record write the audit log, and only then opens the gate.
func (c *call) end(record func(panicked bool)) {
	defer c.leaveGate()
	if c.holdsGate {
		defer c.followOn()
	}
	value := recover()
	if value != nil {
		c.Trail.Panic(value)
	}
	record(value != nil)
}

// record writes an audit record in the caller's name.
func (c Caller) record(r audit.Record) {
	r.Client, r.Owner = c.Client.Name, c.Owner
	c.Trail.Write(r)
}
