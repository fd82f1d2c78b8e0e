package hibiscus

import "time"

// The kinds of call, in the order in which a [Queue] serves them.
const (
	urgentLane = iota
	shortLane
	longLane
)

type lane struct {
	waiting []*turn
	// credit grows by a third of the time for which other lanes keep this one
	// waiting, and shrinks by the time that it takes itself.
	credit time.Duration
}

// overtakesAt is the credit from which a lane goes first.
var overtakesAt = [...]time.Duration{shortLane: 500 * time.Millisecond, longLane: 2 * time.Second}

func (c *Client) lane() int {
	if c.urgent {
		return urgentLane
	}
	return shortLane
}

// laneFor places a call of a list. One without a first day is the whole history.
func (c *Client) laneFor(long bool, from Date) int {
	if long && (!c.urgent || from == 0) {
		return longLane
	}
	return c.lane()
}

func (q *Queue) settleCredit() {
	now := time.Now()
	for i := shortLane; i <= longLane; i++ {
		if l := &q.lanes[i]; i == q.lastLane {
			l.credit = max(0, l.credit-now.Sub(q.settled))
		} else if len(l.waiting) > 0 {
			waited := min(now.Sub(q.settled), now.Sub(l.waiting[0].arrived))
			l.credit = min(l.credit+waited/3, overtakesAt[i]*5/4)
		}
	}
	q.settled = now
}

func (q *Queue) choose() *turn {
	for i := shortLane; i <= longLane; i++ {
		if t := q.first(i); t != nil && q.lanes[i].credit >= overtakesAt[i] {
			return t
		}
	}
	for i := range q.lanes {
		if t := q.first(i); t != nil && (i == urgentLane || !time.Now().Before(q.reserved)) {
			return t
		}
	}
	return nil
}

func (q *Queue) first(lane int) *turn {
	for _, t := range q.lanes[lane].waiting {
		if !t.alone || q.overdue == 0 {
			return t
		}
	}
	return nil
}

// reserve gives an urgent caller a moment to make its next call. Otherwise a
// slow read would get in between each two calls of a transfer.
func (q *Queue) reserve() {
	const moment = 100 * time.Millisecond
	if len(q.lanes[shortLane].waiting)+len(q.lanes[longLane].waiting) > 0 {
		q.reserved = time.Now().Add(moment)
		time.AfterFunc(moment, func() {
			q := q.lock()
			defer q.mu.Unlock()
			q.startNext()
		})
	}
}
