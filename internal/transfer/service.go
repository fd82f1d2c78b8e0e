// Package transfer takes payments from plan to commit; pay.go has the sequence. It says
// who may release or end which order, and writes the audit records. It returns verdicts,
// and knows no HTTP, MCP or Caddy.
package transfer

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// Deadlines, counted from a call's arrival. Clients give up after 60 s, so we answer by 55.
const (
	// lastStore leaves 10 s for the store's reply, and 7 s to start the sync.
	lastStore = 36 * time.Second
	lastRead  = 54 * time.Second
)

// MaxSyncTimeout is the longest that a call watches a sync.
const MaxSyncTimeout = 30 * time.Second

// GuardOff as DuplicateDays lets the same IBAN and amount be paid again.
const GuardOff = -1

// Service is the only way for a caller to change something in a Hibiscus. The zero Service is ready to use.
type Service struct{ orders.Watcher }

// Caller is who asks, and the settings that hold for this call.
type Caller struct {
	Client *policy.Client
	// Owner is who acts on the owner's pages. Their Client has no limits.
	Owner string
	// Tool is named in the audit records.
	Tool string
	// Arrived is when the request came in. Default: now.
	Arrived time.Time

	Hibiscus      orders.Hibiscus
	DuplicateDays int
	SyncTimeout   time.Duration
	// Clients are those of the handler. CanAsk is true if it has the owner's pages.
	Clients []*policy.Client
	CanAsk  bool

	Trail *audit.Trail
	// Progress, if set, is told of a sync while it is watched. It must not block.
	Progress func(*synclog.Run)
}

// Maker gives the client that made an order, or nil if the handler has no such client.
func (c Caller) Maker(o *orders.Order) *policy.Client {
	clients := append([]*policy.Client{c.Client}, c.Clients...)
	if i := slices.IndexFunc(clients, func(client *policy.Client) bool { return made(client, o) }); i >= 0 {
		return clients[i]
	}
	return nil
}

func made(client *policy.Client, o *orders.Order) bool {
	return o.Marker.Made != 0 && o.Marker.Client == orders.TagOf(client.Name)
}

// call is one use of the Service.
type call struct {
	Caller
	service *Service
	// today is read once, so that marker and limit have the same day.
	today hibiscus.Date
	turn  *orders.Turn
}

func (s *Service) begin(caller Caller) *call {
	caller.Arrived = cmp.Or(caller.Arrived, time.Now())
	return &call{Caller: caller, service: s, today: hibiscus.DateOf(time.Now())}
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

func (c *call) enter(ctx context.Context) bool {
	c.turn = c.service.Enter(ctx, c.Client.Name+"/"+c.Owner, c.Hibiscus, func(r audit.Record) {
		r.Tool = c.Tool
		c.record(r)
	})
	return c.turn != nil
}

// end is deferred by every call that changes something. Even after a panic, it
// has record write the audit log, and only then ends the turn.
func (c *call) end(record func(panicked bool)) {
	if c.turn != nil {
		defer c.turn.Leave()
	}
	value := recover()
	if value != nil {
		c.Trail.Panic(value)
	}
	record(value != nil)
}

// record writes an audit record in the caller's name.
func (c Caller) record(r audit.Record) {
	r.Client, r.Owner = cmp.Or(r.Client, c.Client.Name), c.Owner
	c.Trail.Write(r)
}
