package approval

import (
	"crypto/rand"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const (
	// WaitsFor is how long a request waits after it was last asked for.
	WaitsFor = 15 * time.Minute
	// shownFor is how long a request that is over can still be looked at.
	shownFor = time.Hour

	maxOpenPerClient = 20
	maxOpen          = 200
	maxOver          = 200
)

// Queue holds the waiting requests of one Hibiscus; it outlives config reloads.
// The zero Queue is ready to use.
type Queue struct {
	mu       sync.Mutex
	requests []*Request // oldest first
}

// Asker is who asked: the client's name and the principal.
type Asker struct {
	Client string
	ID     auth.ID
}

// State is where a request stands. Only a waiting one can be approved.
type State int

// The states of a request.
const (
	Waiting State = iota
	Paying
	Stored // or perhaps stored
	Rejected
	Expired
)

// Request is guarded by its Queue's lock; only copies leave the Queue.
type Request struct {
	// site is that of the Requests that filed it. No others find it.
	site     string
	ID       string
	Asker    Asker
	Proposal transfer.Bill

	State State
	// Until is when a waiting request expires, and when one that is over ended.
	Until time.Time

	// Approver, Result and AttemptOver belong to the latest attempt to pay.
	Approver    string
	Result      *transfer.Result
	AttemptOver chan struct{}
	// Rejecter is set by any Reject, also one that came too late.
	Rejecter string
}

// Open reports whether the request may still be paid.
func (r *Request) Open() bool { return r.State == Waiting || r.State == Paying }

// file gives the id of the open request for a proposal, new or not.
func (q *Queue) file(site string, asker Asker, proposal transfer.Bill) (id string, err error) {
	now := q.lock()
	defer q.mu.Unlock()
	var all, own int
	for _, r := range q.requests {
		if !r.Open() {
			continue
		}
		all++
		if r.site != site || r.Asker.Client != asker.Client {
			continue
		}
		own++
		if r.Proposal.Payment == proposal.Payment {
			// The client promises the owner the full time again, and may have a new
			// token. It has just passed every check, so an earlier failure is stale.
			r.Asker, r.Proposal, r.Until, r.Result = asker, proposal, now.Add(WaitsFor), nil
			return r.ID, nil
		}
	}
	switch {
	case own >= maxOpenPerClient:
		return "", fmt.Errorf("%d requests of this client are already waiting, which is the most for one client; the owner must approve or reject one first", own)
	case all >= maxOpen:
		return "", fmt.Errorf("%d requests are already waiting, which is the most for all clients together; the owner must approve or reject one first", all)
	}
	r := &Request{site: site, ID: rand.Text(), Asker: asker, Proposal: proposal, Until: now.Add(WaitsFor)}
	q.requests = append(q.requests, r)
	return r.ID, nil
}

// List gives the requests, newest first.
func (rs *Requests) List() (requests []Request) {
	q := rs.Queue
	q.lock()
	defer q.mu.Unlock()
	for _, r := range slices.Backward(q.requests) {
		if r.site == rs.Site {
			requests = append(requests, *r)
		}
	}
	return requests
}

// Get finds a request by its id.
func (rs *Requests) Get(id string) (Request, bool) {
	return rs.Queue.change(rs.Site, id, func(*Request, time.Time) bool { return true })
}

// begin moves a waiting request to paying. Of any number of callers it says
// true to one, who must call finish.
func (q *Queue) begin(site, id, owner string) (Request, bool) {
	return q.change(site, id, func(r *Request, _ time.Time) bool {
		if r.State != Waiting {
			return false
		}
		r.State, r.Approver, r.Result, r.AttemptOver = Paying, owner, nil, make(chan struct{})
		return true
	})
}

// finish ends an attempt to pay. It says true if nothing was stored, so that a
// Reject which came in the meantime now takes effect.
func (q *Queue) finish(site, id string, result transfer.Result) (Request, bool) {
	return q.change(site, id, func(r *Request, now time.Time) bool {
		r.Result = &result
		switch {
		case result.Stored == nil || *result.Stored:
			r.State, r.Until = Stored, now
		case r.Rejecter != "":
			r.State, r.Until = Rejected, now
		default:
			r.State = Waiting
		}
		return r.State == Rejected
	})
}

// reject says true if it ended the request. During an attempt to pay, the verdict is left to finish.
func (q *Queue) reject(site, id, owner string) (Request, bool) {
	return q.change(site, id, func(r *Request, now time.Time) bool {
		if r.Rejecter == "" {
			r.Rejecter = owner
		}
		if r.State != Waiting {
			return false
		}
		r.State, r.Until = Rejected, now
		return true
	})
}

// change runs step under the lock, and gives the request as step left it. Without such a request it says false.
func (q *Queue) change(site, id string, step func(r *Request, now time.Time) bool) (Request, bool) {
	now := q.lock()
	defer q.mu.Unlock()
	for _, r := range q.requests {
		if r.site == site && r.ID == id {
			ok := step(r, now)
			return *r, ok
		}
	}
	return Request{}, false
}

// lock takes the lock and brings the queue up to the time that it gives, so no timer is needed.
func (q *Queue) lock() time.Time {
	q.mu.Lock()
	now := time.Now().Round(0) // the monotonic clock stands still while a laptop sleeps
	var over []*Request
	for _, r := range q.requests {
		if r.State == Waiting && !now.Before(r.Until) {
			r.State = Expired
		}
		if !r.Open() {
			over = append(over, r)
		}
	}
	slices.SortStableFunc(over, func(a, b *Request) int { return a.Until.Compare(b.Until) })
	surplus := over[:max(0, len(over)-maxOver)]
	q.requests = slices.DeleteFunc(q.requests, func(r *Request) bool {
		return !r.Open() && now.Sub(r.Until) >= shownFor || slices.Contains(surplus, r)
	})
	return now
}
