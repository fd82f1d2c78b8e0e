package approval

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// DefaultTimeout is how long a request waits after it was last asked for.
const DefaultTimeout = 15 * time.Minute

// Service is what this package needs of a [transfer.Service].
type Service interface {
	Check(context.Context, transfer.Caller, transfer.Request) (transfer.Plan, error)
	Pay(context.Context, transfer.Caller, transfer.Request) transfer.Results
}

// Requests is a Queue under one config; a reload makes new Requests on the same Queue.
type Requests struct {
	Queue *Queue
	// Site is the public URL of the owner's pages.
	Site string
	// Timeout is zero for DefaultTimeout.
	Timeout time.Duration
	Trail   *audit.Trail
	Service Service
	// Caller gives an asker's rights under this config.
	Caller func(context.Context, Asker) transfer.Caller

	stopped bool // guarded by the Queue's lock
}

// Start lets these Requests take over what those of an earlier config have left
// waiting, until ctx ends.
func (rs *Requests) Start(ctx context.Context) {
	q := rs.Queue
	q.lock()
	defer q.unlock()
	q.configs = append(q.configs, rs)
	context.AfterFunc(ctx, func() {
		q.lock()
		defer q.unlock()
		rs.stopped, q.configs = true, slices.DeleteFunc(q.configs, func(other *Requests) bool { return other == rs })
	})
}

// List gives the requests, newest first.
func (rs *Requests) List() (requests []Request) {
	rs.Queue.lock()
	defer rs.Queue.unlock()
	for _, r := range slices.Backward(rs.Queue.requests) {
		if r.config.Site == rs.Site {
			requests = append(requests, r.clone())
		}
	}
	return requests
}

// Get finds a request by its id.
func (rs *Requests) Get(id string) (Request, bool) {
	return rs.change(id, func(*Request, time.Time) bool { return true })
}

// ErrAskerGone means that no approval of the request would pay.
var ErrAskerGone = errors.New("whoever asked may no longer make transfers")

// Check gives what approving would do now, with a Bill for each of WaitingBills.
func (rs *Requests) Check(ctx context.Context, r Request, owner string) (transfer.Plan, error) {
	caller := rs.Caller(ctx, r.Asker)
	if caller.Owner = owner; !caller.Client.Has(policy.Transfer) {
		return transfer.Plan{}, ErrAskerGone
	}
	return rs.Service.Check(ctx, caller, r.transfer(Choice{Bills: r.WaitingBills()}))
}

// Reject ends the bills that are not stored. During a payment, that is left until it is known which those are.
func (rs *Requests) Reject(id, owner string) Request {
	r, _ := rs.change(id, func(r *Request, now time.Time) bool {
		if r.Rejecter == "" {
			r.Rejecter = owner
		}
		return rs.Queue.turnDown(r, Rejected, now)
	})
	return r
}

// turnDown says true if no more of the request's bills can be stored.
func (q *Queue) turnDown(r *Request, state State, now time.Time) bool {
	switch {
	case r.attempt != nil:
		r.attempt.ends = state
		r.attempt.stopWaiting()
		return r.State == Queued
	case r.State == Waiting:
		r.end(state, now)
		q.record(r, string(state), r.Rejecter)
		return true
	}
	return false
}

// change runs step under the lock, and gives the request as step left it. Without such a request it says false.
func (rs *Requests) change(id string, step func(r *Request, now time.Time) bool) (Request, bool) {
	now := rs.Queue.lock()
	defer rs.Queue.unlock()
	for _, r := range rs.Queue.requests {
		if r.ID == id && r.config.Site == rs.Site {
			ok := step(r, now)
			return r.clone(), ok
		}
	}
	return Request{}, false
}

func (r Request) clone() Request {
	r.Bills = slices.Clone(r.Bills)
	return r
}

// record needs the lock.
func (q *Queue) record(r *Request, outcome, owner string) {
	rs, _ := q.successor(r.config)
	rs.Trail.Write(audit.Record{Event: "approval", Outcome: outcome, Client: r.Asker.Client, Owner: owner, Page: r.ID})
}
