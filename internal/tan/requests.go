// Package tan is Hibiscus's XML-RPC TAN handler: it holds the bank's question
// until the owner has answered it. Neither question nor answer is ever logged.
package tan

import (
	"cmp"
	"context"
	"crypto/rand"
	"slices"
	"sync"
	"time"
)

const (
	// appWait is what Hibiscus waits for an app approval when it has no handler.
	appWait = 120 * time.Second
	tanWait = 5 * time.Minute
	// Hibiscus asks one question at a time.
	maxWaiting = 4
)

// Kind is Hibiscus's word for a way to get a TAN.
type Kind string

// The kinds. Any other is treated as Normal.
const (
	Normal    Kind = "NORMAL"
	Flicker   Kind = "CHIPTAN"
	Photo     Kind = "PHOTOTAN"
	QR        Kind = "QRTAN"
	Decoupled Kind = "DECOUPLED" // approved in the bank's app, with nothing to type
)

// Request is one question of the bank.
type Request struct {
	ID   string
	Kind Kind
	Text string
	// Image is the data URI of a PNG, JPEG or GIF, or "".
	Image        string
	Asked, Until time.Time

	ended chan ending
}

// ending is how a request ended. Its outcome goes to the audit log.
type ending struct{ outcome, tan, owner string }

// Requests holds the open questions of one Hibiscus; it outlives config
// reloads. The zero Requests is ready to use.
type Requests struct {
	mu       sync.Mutex
	waiting  []Request
	handlers int
	// ended is when the last one ended, and answered its kind if the owner answered it.
	ended    time.Time
	answered Kind
}

// Waiting gives the open questions, oldest first.
func (rs *Requests) Waiting() []Request {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return slices.Clone(rs.waiting)
}

// Answer hands the owner's TAN, or "" for an app approval, to Hibiscus. It says
// false if the request is over, so that a late TAN never answers the next one.
func (rs *Requests) Answer(id, tan, owner string) bool {
	return rs.end(id, ending{"answered", tan, owner})
}

// Last tells when the last question ended. answered is its kind, or "" if it got no answer.
func (rs *Requests) Last() (ended time.Time, answered Kind) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	return rs.ended, rs.answered
}

// Cancel ends a request without a TAN.
func (rs *Requests) Cancel(id, owner string) bool {
	return rs.end(id, ending{outcome: "cancelled", owner: owner})
}

// add says false if there is no room, or no handler any more.
func (rs *Requests) add(r *Request) bool {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	if len(rs.waiting) >= maxWaiting || rs.handlers == 0 {
		return false
	}
	r.ID, r.Asked, r.ended = rand.Text(), time.Now(), make(chan ending, 1)
	if r.Until = r.Asked.Add(tanWait); r.Kind == Decoupled {
		r.Until = r.Asked.Add(appWait)
	}
	rs.waiting = append(rs.waiting, *r)
	return true
}

// await gives the first of the owner's answer, the end of the time, and the end of ctx.
func (rs *Requests) await(ctx context.Context, r Request) ending {
	defer time.AfterFunc(time.Until(r.Until), func() { rs.end(r.ID, ending{outcome: "expired"}) }).Stop()
	defer context.AfterFunc(ctx, func() { rs.end(r.ID, ending{outcome: "abandoned"}) })()
	return <-r.ended
}

func (rs *Requests) end(id string, how ending) bool {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	i := slices.IndexFunc(rs.waiting, func(r Request) bool { return r.ID == id })
	if i >= 0 {
		if rs.ended, rs.answered = time.Now(), ""; how.outcome == "answered" {
			rs.answered = cmp.Or(rs.waiting[i].Kind, Normal)
		}
		rs.waiting[i].ended <- how
		rs.waiting = slices.Delete(rs.waiting, i, i+1)
	}
	return i >= 0
}

// servedUntil counts a handler until ctx ends. A reload starts the next handler
// first; with the last one the requests end, or they would hold up the exit.
func (rs *Requests) servedUntil(ctx context.Context) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.handlers++
	context.AfterFunc(ctx, func() {
		rs.mu.Lock()
		defer rs.mu.Unlock()
		if rs.handlers--; rs.handlers == 0 {
			for _, r := range rs.waiting {
				r.ended <- ending{outcome: "abandoned"}
			}
			rs.waiting = nil
		}
	})
}
