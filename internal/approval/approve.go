package approval

import (
	"context"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const (
	// TurnWait is how long an approval waits for Hibiscus to be free: five app TANs of 120 s, and a margin.
	TurnWait = 12 * time.Minute
	// lookEvery is how often the first in line looks whether the sync has ended.
	lookEvery = 2 * time.Second
)

// Setback is why an approval ended before its turn. It is also the outcome in the audit log.
type Setback string

// The setbacks.
const (
	TakenBack Setback = "taken_back"
	NoTurn    Setback = "no_turn"
)

// attempt is one approval on its way to the store.
type attempt struct {
	// waiting ends when the approval may no longer start to pay.
	waiting     context.Context
	stopWaiting context.CancelFunc
	// takenBackBy and ends, Rejected or Withdrawn, tell why it was stopped.
	takenBackBy string
	ends        State
	over        chan struct{}
}

// Settled is closed once the request is neither Queued nor Paying.
func (r Request) Settled() <-chan struct{} {
	if r.attempt == nil {
		over := make(chan struct{})
		close(over)
		return over
	}
	return r.attempt.over
}

// Approve starts to pay the chosen bills of a waiting request, and does not
// wait for the result. Of any number of calls at once, one counts.
func (rs *Requests) Approve(id string, choice Choice) Request {
	r, first := rs.change(id, func(r *Request, now time.Time) bool {
		waiting := r.WaitingBills()
		choice.Bills = slices.DeleteFunc(slices.Clone(waiting), func(i int) bool { return !slices.Contains(choice.Bills, i) })
		if r.State != Waiting || len(choice.Bills) == 0 {
			return false
		}
		for _, i := range waiting {
			r.Bills[i].Unticked, r.Bills[i].Result = !slices.Contains(choice.Bills, i), nil
		}
		r.State, r.Approver, r.Approved, r.Setback = Queued, choice.Owner, now, ""
		r.attempt = &attempt{over: make(chan struct{})}
		r.attempt.waiting, r.attempt.stopWaiting = context.WithTimeout(context.Background(), TurnWait)
		if rs.Queue.turn == nil {
			rs.Queue.turn = make(chan struct{}, 1)
		}
		if slices.ContainsFunc(rs.Queue.requests, func(other *Request) bool { return other != r && other.attempt != nil }) {
			choice.Resend = nil
		}
		return true
	})
	if first {
		go rs.payInTurn(r, choice)
	}
	return r
}

// TakeBack ends an approval that is waiting its turn. The request waits for the owner again.
func (rs *Requests) TakeBack(id, owner string) Request {
	r, _ := rs.change(id, func(r *Request, _ time.Time) bool {
		if r.attempt != nil {
			r.attempt.takenBackBy = owner
			r.attempt.stopWaiting()
		}
		return true
	})
	return r
}

func (rs *Requests) payInTurn(r Request, choice Choice) {
	var results transfer.Results // nil while nothing can have been stored
	defer func() { rs.finish(r.ID, choice, results, recover() != nil) }()
	select {
	case rs.Queue.turn <- struct{}{}:
		defer func() { <-rs.Queue.turn }()
	case <-r.attempt.waiting.Done():
		return
	}
	for {
		// The rights are those of the config, and of the asker, at the moment of paying.
		var today *Requests
		current, may := rs.change(r.ID, func(r *Request, _ time.Time) (may bool) {
			if today, may = rs.Queue.successor(rs); may && r.attempt.waiting.Err() == nil {
				r.State = Paying
			}
			return r.State == Paying
		})
		if !may {
			return
		}
		caller := today.Caller(context.Background(), current.Asker)
		caller.Owner = choice.Owner
		caller.Stored = func(bill int, marker string) { rs.stored(r.ID, choice.Bills[bill], marker) }
		results = slices.Repeat(transfer.Results{transfer.Unclear()}, len(choice.Bills)) // should Pay not return
		results = today.Service.Pay(context.Background(), caller, current.transfer(choice))
		if slices.ContainsFunc(results, hadItsTurn) {
			return
		}
		results, choice.Resend = nil, nil
		rs.change(r.ID, func(r *Request, _ time.Time) bool { r.State = Queued; return true })
		awaitIdle(r.attempt.waiting, caller.Hibiscus)
	}
}

func hadItsTurn(result transfer.Result) bool {
	return result.Reason != transfer.ReasonBusy && result.Reason != transfer.ReasonSyncRunning
}

// awaitIdle only reads the status, so that waiting fills no audit log. A failure is left to Pay to report.
func awaitIdle(ctx context.Context, server transfer.Hibiscus) {
	for {
		select {
		case <-time.After(lookEvery):
		case <-ctx.Done():
			return
		}
		if page, err := server.Status(ctx); err != nil || !page.Running {
			return
		}
	}
}

func (rs *Requests) stored(id string, place int, marker string) {
	rs.change(id, func(r *Request, now time.Time) bool {
		bill := &r.Bills[place]
		bill.State, bill.Marker, bill.Changed = Stored, marker, now
		return true
	})
}
