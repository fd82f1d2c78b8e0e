package hibiscus

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"
	"time"
)

// Queue lets one XML-RPC call at a time through to a Hibiscus, which garbles
// dates when calls overlap. Urgent calls go first and slices of long lists
// last, but a kind of call that is kept waiting gets a quarter of the time.
// Equal reads that are still waiting share one turn; a read that has started is
// never joined, so no answer is older than its question. The zero Queue is
// ready to use.
type Queue struct {
	mu sync.Mutex
	// into has taken over this queue, and all that it held.
	into  *Queue
	lanes [longLane + 1]lane
	reads map[readKey]*turn

	// running has more than one call only just after a Join.
	running []*turn
	// overdue counts the calls that have run out of time, and that Hibiscus may still be working on.
	overdue int
	// Until reserved, only an urgent call starts.
	reserved time.Time

	// lastLane has had Hibiscus since credit was settled.
	lastLane int
	settled  time.Time
}

// leastTurn is how long a started read keeps its turn though its callers have given up.
const leastTurn = 3 * time.Second

// readKey is equal for equal calls with equal passwords to one URL. It is zero for a write.
type readKey [sha256.Size]byte

// job is a call that needs a turn.
type job struct {
	key  readKey
	lane int
	// alone makes it wait for overdue calls too.
	alone bool
	// run calls overdue if its time is up and it goes on waiting for Hibiscus.
	run func(ctx context.Context, overdue func()) (any, error)
}

type turn struct {
	job
	callers           int
	arrived, deadline time.Time // the first and the latest of its callers
	started           bool

	done  chan struct{}
	value any
	err   error
}

// joining is held by whoever locks two queues.
var joining sync.Mutex

// Join makes q and other one queue from now on, for two names that turn out to
// lead to one Hibiscus. Calls that are waiting keep their place.
func (q *Queue) Join(other *Queue) {
	joining.Lock()
	defer joining.Unlock()
	other = other.lock()
	other.mu.Unlock()
	q = q.lock()
	defer q.mu.Unlock()
	if q == other {
		return
	}
	other.mu.Lock()
	defer other.mu.Unlock()
	for i := range q.lanes {
		l := &q.lanes[i]
		l.waiting = append(l.waiting, other.lanes[i].waiting...)
		slices.SortStableFunc(l.waiting, func(a, b *turn) int { return a.arrived.Compare(b.arrived) })
	}
	q.running, q.overdue = append(q.running, other.running...), q.overdue+other.overdue
	other.into = q
	q.startNext()
}

// lock gives the queue that stands for q, locked.
func (q *Queue) lock() *Queue {
	for q.mu.Lock(); q.into != nil; q.mu.Lock() {
		q.mu.Unlock()
		q = q.into
	}
	return q
}

// do runs a job when its turn has come. ctx must have a deadline.
func (q *Queue) do(ctx context.Context, j job) (any, error) {
	if ctx.Err() != nil {
		return nil, transportError(ctx, ctx.Err(), false)
	}
	t := q.enter(ctx, j)
	select {
	case <-t.done:
	case <-ctx.Done():
		if started := q.leave(t); !started || j.key != (readKey{}) {
			return nil, transportError(ctx, ctx.Err(), started)
		}
		<-t.done // only the write itself knows whether it was sent
	}
	return t.value, t.err
}

func (q *Queue) enter(ctx context.Context, j job) *turn {
	q = q.lock()
	defer q.mu.Unlock()
	t := q.reads[j.key]
	if t == nil || t.lane != j.lane {
		t = &turn{job: j, arrived: time.Now(), done: make(chan struct{})}
		q.lanes[j.lane].waiting = append(q.lanes[j.lane].waiting, t)
		if j.lane != urgentLane && j.key != (readKey{}) {
			if q.reads == nil {
				q.reads = map[readKey]*turn{}
			}
			q.reads[j.key] = t
		}
	}
	t.callers++
	if deadline, _ := ctx.Deadline(); deadline.After(t.deadline) {
		t.deadline = deadline
	}
	q.startNext()
	return t
}

func (q *Queue) leave(t *turn) (started bool) {
	q = q.lock()
	defer q.mu.Unlock()
	if t.callers--; t.callers == 0 && !t.started {
		q.remove(t)
	}
	return t.started
}

func (q *Queue) remove(t *turn) {
	l := &q.lanes[t.lane]
	l.waiting = slices.DeleteFunc(l.waiting, func(other *turn) bool { return other == t })
	if q.reads[t.key] == t {
		delete(q.reads, t.key)
	}
}

func (q *Queue) startNext() {
	if len(q.running) > 0 {
		return
	}
	q.settleCredit()
	if t := q.choose(); t != nil {
		q.remove(t)
		t.started, q.running, q.lastLane = true, append(q.running, t), t.lane
		go q.take(t)
	}
}

func (q *Queue) take(t *turn) {
	ctx, cancel := context.WithTimeout(context.Background(), max(time.Until(t.deadline), leastTurn))
	defer cancel()
	var value any
	var err error
	defer func() {
		if recover() != nil { // it would end every site of a shared Caddy
			value, err = nil, nonsense("it could not be processed")
		}
		q := q.lock()
		defer q.mu.Unlock()
		if slices.Contains(q.running, t) {
			q.end(t, value, err)
		} else {
			q.overdue--
		}
		q.startNext()
	}()
	value, err = t.run(ctx, func() {
		q := q.lock()
		defer q.mu.Unlock()
		if slices.Contains(q.running, t) {
			q.overdue++
			q.end(t, nil, timedOut(true))
			q.startNext()
		}
	})
}

// end answers the callers of a running turn.
func (q *Queue) end(t *turn, value any, err error) {
	q.running = slices.DeleteFunc(q.running, func(other *turn) bool { return other == t })
	t.value, t.err = value, err
	close(t.done)
	if t.lane == urgentLane {
		q.reserve()
	}
}
