// Package approval keeps the bills that wait for the owner, and takes the
// approved ones to be paid. It knows no HTTP.
package approval

import (
	"cmp"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// Asker is who asked: the principal, and its client's name at the time.
type Asker struct {
	ID     auth.ID
	Client string
}

// State is where a request or one of its bills stands. A bill is Waiting until it has ended.
type State string

// The states. Those that end a request without an order are also its outcome in the audit log.
const (
	Waiting   State = "waiting"
	Queued    State = "queued" // approved, and waiting its turn
	Paying    State = "paying"
	Stored    State = "stored" // or perhaps stored; of a request: at least one bill is
	Rejected  State = "rejected"
	Expired   State = "expired"
	Withdrawn State = "withdrawn"
)

// Bill is one payment of a request.
type Bill struct {
	transfer.Payment
	// From is the account as it was when the bill was filed.
	From  hibiscus.Account
	State State
	// Unticked and Result belong to the latest approval.
	Unticked bool
	Result   *transfer.Result
	// Marker finds its order, from the moment of the store.
	Marker string
	// Changed is when it was stored, and later when its payment ended. An older list of orders is out of date.
	Changed time.Time
}

// Request is the bills of one call, under one link. It is guarded by its
// Queue's lock; only copies leave the Queue.
type Request struct {
	ID    string
	Asker Asker
	Asked time.Time
	Bills []Bill
	State State
	// Until is when a waiting request expires, and when one that is over ended.
	Until time.Time

	// Approver, Approved and Setback belong to the latest approval.
	Approver string
	Approved time.Time
	Setback  Setback
	// Rejecter is set by any Reject, also one that came too late.
	Rejecter string

	config  *Requests // that filed it; only those with its Site find it
	several bool      // it came by create_transfers
	attempt *attempt  // set while it is Queued or Paying
}

// Open reports whether a bill of the request may still be paid.
func (r Request) Open() bool { return r.State == Waiting || r.State == Queued || r.State == Paying }

// WaitingBills gives the places of the bills that have not ended.
func (r Request) WaitingBills() (places []int) {
	for i, bill := range r.Bills {
		if bill.State == Waiting {
			places = append(places, i)
		}
	}
	return places
}

func (r Request) has(state State) bool {
	return slices.ContainsFunc(r.Bills, func(b Bill) bool { return b.State == state })
}

func (r Request) payments(state State) (payments []transfer.Payment) {
	for _, bill := range r.Bills {
		if bill.State == state {
			payments = append(payments, bill.Payment)
		}
	}
	return payments
}

// waitsFor reports whether just these payments are waiting, in any order.
func (r Request) waitsFor(payments []transfer.Payment) bool {
	rest := r.payments(Waiting)
	for _, payment := range payments {
		i := slices.Index(rest, payment)
		if i < 0 {
			return false
		}
		rest = slices.Delete(rest, i, i+1)
	}
	return len(rest) == 0
}

// end gives the request, and each bill that still waits, its last state.
func (r *Request) end(state State, now time.Time) {
	for _, i := range r.WaitingBills() {
		r.Bills[i].State = state
	}
	if r.State, r.Until = state, now; r.has(Stored) {
		r.State = Stored
	}
}

// Choice is what the owner has approved.
type Choice struct {
	Owner string
	// Bills are the places of the ticked bills.
	Bills []int
	// Again has, by place, the earlier payment that a bill repeats on purpose.
	Again map[int]transfer.Ref
	// Resend and Announced are those of a [transfer.Request]. An approval that has
	// to wait loses its Resend: the sync ahead of it may have sent those orders again.
	Resend    []transfer.Ref
	Announced *[]transfer.Ref
}

func (r Request) transfer(choice Choice) transfer.Request {
	request := transfer.Request{Several: r.several, Resend: choice.Resend, Announced: choice.Announced}
	for _, i := range choice.Bills {
		payment := r.Bills[i].Payment
		payment.RepeatOf = cmp.Or(choice.Again[i], payment.RepeatOf)
		request.Payments = append(request.Payments, payment)
	}
	return request
}
