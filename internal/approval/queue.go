package approval

import (
	"crypto/rand"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const (
	// waitsFor is how long a request waits after it was last asked for.
	waitsFor = 15 * time.Minute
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
	requests []*request // oldest first
}

// Asker is who asked: the client's name and the hash of the token it used.
type Asker struct {
	Client string
	Token  policy.TokenHash
}

// state is where a request stands. Only a waiting one can be approved.
type state int

const (
	waiting state = iota
	paying
	stored // or perhaps stored
	rejected
	expired
)

// request is guarded by its Queue's lock; only copies leave the Queue.
type request struct {
	// site is the URL of the Pages that filed it. No others find it.
	site string
	id   string
	// formToken, unlike the id, is never shown to the client.
	formToken string
	asker     Asker
	proposal  transfer.Proposal

	state state
	// until is when a waiting request expires, and when one that is over ended.
	until time.Time

	// approver, result and attemptOver belong to the latest attempt to pay.
	approver    string
	result      *transfer.Result
	attemptOver chan struct{}
	// rejecter is set by any Reject, also one that came too late.
	rejecter string
}

func (r *request) open() bool { return r.state == waiting || r.state == paying }

// file gives the id of the open request for a proposal, new or not.
func (q *Queue) file(site string, asker Asker, proposal transfer.Proposal) (id string, err error) {
	now := q.lock()
	defer q.mu.Unlock()
	var all, own int
	for _, r := range q.requests {
		if !r.open() {
			continue
		}
		all++
		if r.site != site || r.asker.Client != asker.Client {
			continue
		}
		own++
		if r.proposal.Request == proposal.Request {
			// The client promises the owner the full time again, and may have a new
			// token. It has just passed every check, so an earlier failure is stale.
			r.asker, r.proposal, r.until, r.result = asker, proposal, now.Add(waitsFor), nil
			return r.id, nil
		}
	}
	switch {
	case own >= maxOpenPerClient:
		return "", fmt.Errorf("%d requests of this client are already waiting, which is the most for one client; the owner must approve or reject one first", own)
	case all >= maxOpen:
		return "", fmt.Errorf("%d requests are already waiting, which is the most for all clients together; the owner must approve or reject one first", all)
	}
	r := &request{site: site, id: rand.Text(), formToken: rand.Text(), asker: asker, proposal: proposal, until: now.Add(waitsFor)}
	q.requests = append(q.requests, r)
	return r.id, nil
}

// list gives a site's requests, newest first.
func (q *Queue) list(site string) (requests []request) {
	q.lock()
	defer q.mu.Unlock()
	for _, r := range slices.Backward(q.requests) {
		if r.site == site {
			requests = append(requests, *r)
		}
	}
	return requests
}

func (q *Queue) get(site, id string) (request, bool) {
	return q.change(site, id, func(*request, time.Time) bool { return true })
}

// begin moves a waiting request to paying. Of any number of callers it says
// true to one, who must call finish.
func (q *Queue) begin(site, id, owner string) (request, bool) {
	return q.change(site, id, func(r *request, _ time.Time) bool {
		if r.state != waiting {
			return false
		}
		r.state, r.approver, r.result, r.attemptOver = paying, owner, nil, make(chan struct{})
		return true
	})
}

// finish ends an attempt to pay. It says true if nothing was stored, so that a
// Reject which came in the meantime now takes effect.
func (q *Queue) finish(site, id string, result transfer.Result) (request, bool) {
	return q.change(site, id, func(r *request, now time.Time) bool {
		r.result = &result
		switch {
		case result.Stored == nil || *result.Stored:
			r.state, r.until = stored, now
		case r.rejecter != "":
			r.state, r.until = rejected, now
		default:
			r.state = waiting
		}
		return r.state == rejected
	})
}

// reject says true if it ended the request. During an attempt to pay, the verdict is left to finish.
func (q *Queue) reject(site, id, owner string) (request, bool) {
	return q.change(site, id, func(r *request, now time.Time) bool {
		if r.rejecter == "" {
			r.rejecter = owner
		}
		if r.state != waiting {
			return false
		}
		r.state, r.until = rejected, now
		return true
	})
}

// change runs step under the lock, and gives the request as step left it. Without such a request it says false.
func (q *Queue) change(site, id string, step func(r *request, now time.Time) bool) (request, bool) {
	now := q.lock()
	defer q.mu.Unlock()
	for _, r := range q.requests {
		if r.site == site && r.id == id {
			ok := step(r, now)
			return *r, ok
		}
	}
	return request{}, false
}

// lock takes the lock and brings the queue up to the time that it gives, so no timer is needed.
func (q *Queue) lock() time.Time {
	q.mu.Lock()
	now := time.Now().Round(0) // the monotonic clock stands still while a laptop sleeps
	var over []*request
	for _, r := range q.requests {
		if r.state == waiting && !now.Before(r.until) {
			r.state = expired
		}
		if !r.open() {
			over = append(over, r)
		}
	}
	slices.SortStableFunc(over, func(a, b *request) int { return a.until.Compare(b.until) })
	surplus := over[:max(0, len(over)-maxOver)]
	q.requests = slices.DeleteFunc(q.requests, func(r *request) bool {
		return !r.open() && now.Sub(r.until) >= shownFor || slices.Contains(surplus, r)
	})
	return now
}
