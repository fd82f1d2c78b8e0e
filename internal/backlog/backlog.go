// Package backlog keeps a log that stalls, such as a pipe that nobody reads,
// from holding up whoever writes to it.
package backlog

import (
	"sync"
	"sync/atomic"
	"time"
)

const (
	// patience is how long a line is waited for. So while the log works, a line
	// is in it before its writer goes on, and a crash loses none.
	patience = 500 * time.Millisecond
	// maxLines bounds the memory that a stalled log takes.
	maxLines = 10_000
)

// LostMessage is for the line that [Queue.Lost] writes.
const LostMessage = "the log had stalled, and lines were lost"

// unwritten counts the lines of all queues.
var unwritten atomic.Int64

// Queue writes lines in order.
type Queue struct {
	// Lost writes a line that says how many found the queue full.
	Lost func(lines int)

	mu    sync.Mutex
	lines []line // the first is being written
	// stalled lasts from a wait in vain until the queue is empty.
	stalled bool
}

type line struct {
	write     func()
	written   chan struct{}
	lostAfter int
}

// Write waits for write to run, unless the log has stalled: then it runs later.
func (q *Queue) Write(write func()) {
	written, wait := q.add(write)
	if !wait {
		return
	}
	select {
	case <-written:
	case <-time.After(patience):
		q.mu.Lock()
		defer q.mu.Unlock()
		q.stalled = len(q.lines) > 0
	}
}

func (q *Queue) add(write func()) (written chan struct{}, wait bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if len(q.lines) == maxLines {
		q.lines[maxLines-1].lostAfter++
		return nil, false
	}
	unwritten.Add(1)
	written = make(chan struct{})
	q.lines = append(q.lines, line{write: write, written: written})
	if len(q.lines) == 1 {
		go q.writeAll(q.lines[0])
	}
	return written, !q.stalled
}

func (q *Queue) writeAll(first line) {
	for next, more := first, true; more; next, more = q.advance() {
		next.write()
		if next.lostAfter > 0 {
			q.Lost(next.lostAfter)
		}
		unwritten.Add(-1)
		close(next.written)
	}
}

func (q *Queue) advance() (next line, more bool) {
	q.mu.Lock()
	defer q.mu.Unlock()
	if q.lines = q.lines[1:]; len(q.lines) == 0 {
		q.lines, q.stalled = nil, false
		return line{}, false
	}
	return q.lines[0], true
}

// Drain is for the exit. It reports whether all queues were written in time.
func Drain(within time.Duration) bool {
	for end := time.Now().Add(within); unwritten.Load() > 0; time.Sleep(10 * time.Millisecond) {
		if time.Now().After(end) {
			return false
		}
	}
	return true
}
