// Package approval takes the owner's decisions to the transfer service. A tap is
// answered at once, and its decision waits in memory until Hibiscus is free. The
// bills themselves are held orders, so a restart loses none. It knows no HTTP.
package approval

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// Kind is what the owner wants done.
type Kind string

// The kinds.
const (
	Send    Kind = "send" // approve, send again, or give a scheduled order another date
	Reject  Kind = "reject"
	Delete  Kind = "delete"
	Change  Kind = "change" // the amount or date of a waiting bill
	Refresh Kind = "refresh"
)

// State is where a decision stands.
type State string

// The states. The last two are also outcomes in the audit log.
const (
	Queued    State = "queued"
	Running   State = "running"
	Done      State = "done" // it has had its turn, and Plan or Err tell with what result
	TakenBack State = "taken_back"
	NoTurn    State = "no_turn"
)

// Decision is one tap. Only copies leave the Queue.
type Decision struct {
	Kind  Kind
	Owner string
	// Orders are as the owner was shown them, one for each of Releases.
	Orders   []*orders.Order
	Releases []transfer.Release
	// Announced is all that the owner was told that a sync sends besides.
	Announced []orders.Ref

	ID          string
	State       State
	Made, Ended time.Time
	TakenBackBy string
	// Plan is the result of Send and Refresh, and Err that of the others.
	Plan transfer.Plan
	Err  error

	stop context.CancelFunc
}

// Open reports whether the decision may still take effect.
func (d Decision) Open() bool { return d.State == Queued || d.State == Running }

// Place gives that of an order among the decision's, in whatever state it is now, or -1.
func (d Decision) Place(o *orders.Order) int {
	return slices.IndexFunc(d.Orders, func(shown *orders.Order) bool { return o.Is(shown.Ref()) })
}

// carryOut reports whether the decision has had its turn. If not, nothing was changed.
func (d *Decision) carryOut(service *transfer.Service, caller transfer.Caller) (hadTurn bool) {
	ctx := context.Background() // the service sets the deadlines
	switch d.Kind {
	case Send, Refresh:
		d.Plan = service.Pay(ctx, caller, transfer.Request{Releases: d.Releases, Several: true, Sync: d.Kind == Refresh, Announced: &d.Announced})
		d.Plan.Book = nil // it is large, and soon out of date
		return d.Plan.Reason != transfer.ReasonBusy && (d.Plan.Reason != transfer.ReasonSyncRunning || d.Kind == Refresh)
	case Change:
		d.Err = service.Change(ctx, caller, d.Releases[0])
	case Reject:
		_, _, d.Err = service.End(ctx, caller, orders.Rejected, d.Releases...)
	case Delete:
		_, _, d.Err = service.End(ctx, caller, orders.Deleted, d.Releases...)
	}
	return !errors.Is(d.Err, transfer.ErrBusy) && !errors.Is(d.Err, transfer.ErrSyncRunning)
}
