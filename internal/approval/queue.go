package approval

import (
	"slices"
	"sync"
	"time"
)

const (
	maxOpenPerClient = 20
	maxOpen          = 200
	maxOver          = 200

	// A request that is over stays for a while. Hibiscus tells of the bills that
	// were stored, but only we know that one was turned down.
	storedStays = time.Hour
	unpaidStays = 24 * time.Hour
)

// Queue holds the requests of one Hibiscus; it outlives config reloads. The
// zero Queue is ready to use.
type Queue struct {
	mu       sync.Mutex
	requests []*Request  // oldest first
	configs  []*Requests // that have started and not stopped, oldest first
	alarm    *time.Timer
	// turn is held by the approval that is being paid. The others line up for it.
	turn chan struct{}
}

// Waiting counts the requests that wait for the owner.
func (q *Queue) Waiting() (count int) {
	q.lock()
	defer q.unlock()
	for _, r := range q.requests {
		if r.State == Waiting {
			count++
		}
	}
	return count
}

// lock takes the lock, and brings the queue up to the time that it gives.
func (q *Queue) lock() time.Time {
	q.mu.Lock()
	now := time.Now().Round(0) // the monotonic clock stands still while a laptop sleeps
	var over []*Request
	for _, r := range q.requests {
		if r.State == Waiting && !now.Before(r.Until) {
			r.end(Expired, r.Until)
			q.record(r, string(Expired), "")
		}
		if !r.Open() {
			over = append(over, r)
		}
	}
	slices.SortStableFunc(over, func(a, b *Request) int { return a.Until.Compare(b.Until) })
	surplus := over[:max(0, len(over)-maxOver)]
	q.requests = slices.DeleteFunc(q.requests, func(r *Request) bool {
		return !r.Open() && !now.Before(r.nextChange()) || slices.Contains(surplus, r)
	})
	return now
}

// unlock sets the alarm, so that a request expires on time even if nobody looks.
func (q *Queue) unlock() {
	defer q.mu.Unlock()
	if q.alarm != nil {
		q.alarm.Stop()
	}
	var times []time.Time
	for _, r := range q.requests {
		if r.attempt == nil {
			times = append(times, r.nextChange())
		}
	}
	if len(times) > 0 {
		q.alarm = time.AfterFunc(time.Until(slices.MinFunc(times, time.Time.Compare)), func() { q.Waiting() })
	}
}

// nextChange is when a request expires, or is forgotten.
func (r *Request) nextChange() time.Time {
	switch {
	case r.Open():
		return r.Until
	case len(r.payments(Stored)) == len(r.Bills):
		return r.Until.Add(storedStays)
	}
	return r.Until.Add(unpaidStays)
}

// successor gives the config that stands for rs today. It says false if that one has stopped, too.
func (q *Queue) successor(rs *Requests) (*Requests, bool) {
	for _, later := range slices.Backward(q.configs) {
		if rs.stopped && later.Site == rs.Site {
			return later, true
		}
	}
	return rs, !rs.stopped
}
