package hibiscus

import (
	"context"
	"crypto/sha256"
	"slices"
	"sync"
	"time"
)

// Queue lets one XML-RPC call at a time through to a Hibiscus, which garbles
// dates when calls overlap. Equal reads that are still waiting share one turn;
// a read that has started is never joined, so no answer is older than its
// question. The zero Queue is ready to use.
type Queue struct {
	mu      sync.Mutex
	working bool
	waiting []*turn // the urgent ones first
	reads   map[readKey]*turn

	urgentCame chan<- struct{}
}

// readKey is equal for equal calls with equal passwords to one URL. It is zero for a write.
type readKey [sha256.Size]byte

type turn struct {
	key    readKey
	urgent bool
	run    func(context.Context) (any, error)

	callers  int
	deadline time.Time // the latest of its callers
	started  bool

	done  chan struct{}
	value any
	err   error
}

// leastTurn is how long a started read may run though its callers have given
// up. Hanging up does not stop Hibiscus, so the next call would overlap it.
const leastTurn = 3 * time.Second

// do runs a call when its turn has come. ctx must have a deadline.
func (q *Queue) do(ctx context.Context, key readKey, urgent bool, run func(context.Context) (any, error)) (any, error) {
	if ctx.Err() != nil {
		return nil, transportError(ctx, ctx.Err(), false)
	}
	t := q.join(ctx, key, urgent, run)
	select {
	case <-t.done:
	case <-ctx.Done():
		if started := q.leave(t); !started || key != (readKey{}) {
			return nil, transportError(ctx, ctx.Err(), started)
		}
		<-t.done // only the write itself knows whether it was sent
	}
	return t.value, t.err
}

func (q *Queue) join(ctx context.Context, key readKey, urgent bool, run func(context.Context) (any, error)) *turn {
	q.mu.Lock()
	defer q.mu.Unlock()
	t := q.reads[key]
	if t == nil || urgent {
		t = &turn{key: key, urgent: urgent, run: run, done: make(chan struct{})}
		q.insert(t)
	}
	t.callers++
	if deadline, _ := ctx.Deadline(); deadline.After(t.deadline) {
		t.deadline = deadline
	}
	if !q.working {
		q.working = true
		go q.work()
	}
	return t
}

func (q *Queue) insert(t *turn) {
	place := len(q.waiting)
	if t.urgent {
		for place = 0; place < len(q.waiting) && q.waiting[place].urgent; {
			place++
		}
		select {
		case q.urgentCame <- struct{}{}:
		default:
		}
	} else if t.key != (readKey{}) {
		if q.reads == nil {
			q.reads = map[readKey]*turn{}
		}
		q.reads[t.key] = t
	}
	q.waiting = slices.Insert(q.waiting, place, t)
}

func (q *Queue) leave(t *turn) (started bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if t.callers--; t.callers == 0 && !t.started {
		q.remove(t)
	}
	return t.started
}

func (q *Queue) remove(t *turn) {
	q.waiting = slices.DeleteFunc(q.waiting, func(other *turn) bool { return other == t })
	if q.reads[t.key] == t {
		delete(q.reads, t.key)
	}
}

func (q *Queue) work() {
	for t := q.next(); t != nil; t = q.next() {
		if t.take(); t.urgent {
			q.awaitUrgent()
		}
	}
}

// awaitUrgent gives an urgent caller a moment to make its next call. Otherwise
// a slow read would get in between each two calls of a transfer.
func (q *Queue) awaitUrgent() {
	q.mu.Lock()
	readIsNext := len(q.waiting) > 0 && !q.waiting[0].urgent
	cameBack := make(chan struct{}, 1)
	q.urgentCame = cameBack
	q.mu.Unlock()
	if readIsNext {
		select {
		case <-cameBack:
		case <-time.After(100 * time.Millisecond):
		}
	}
}

func (q *Queue) next() *turn {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.working = len(q.waiting) > 0; !q.working {
		return nil
	}
	t := q.waiting[0]
	q.remove(t)
	t.started = true
	return t
}

func (t *turn) take() {
	defer close(t.done)
	defer func() {
		if recover() != nil { // it would end every site of a shared Caddy
			t.value, t.err = nil, nonsense("it could not be processed")
		}
	}()
	ctx, cancel := context.WithTimeout(context.Background(), max(time.Until(t.deadline), leastTurn))
	defer cancel()
	t.value, t.err = t.run(ctx)
}
