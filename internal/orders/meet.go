package orders

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// meetTime bounds the look at another watcher's Hibiscus.
const meetTime = 3 * time.Second

// peers is how a watcher stands to those of other names. It is guarded by names.
type peers struct {
	// unsure has those that may turn out to watch the same Hibiscus.
	unsure []*Watcher
	// same has taken over. guests counts those that this one has taken over.
	same   *Watcher
	guests int
	closed bool
	// meeting is held while a group of watchers compares logs.
	meeting chan struct{}
}

var names sync.Mutex

// Introduce tells watchers of each other. If two names lead to one Hibiscus, which its log shows, one of them takes over.
func Introduce(watchers ...*Watcher) {
	names.Lock()
	defer names.Unlock()
	meeting := make(chan struct{}, 1)
	for _, w := range watchers {
		if w.peers.meeting != nil {
			meeting = w.peers.meeting
		}
	}
	for _, w := range watchers {
		w.peers.meeting, w.peers.unsure = meeting, slices.DeleteFunc(slices.Clone(watchers), func(other *Watcher) bool { return other == w })
	}
}

// self gives the watcher that stands for w.
func (w *Watcher) self() *Watcher {
	names.Lock()
	defer names.Unlock()
	return w.selfLocked()
}

func (w *Watcher) selfLocked() *Watcher {
	for w.peers.same != nil {
		w = w.peers.same
	}
	return w
}

// release gives the watcher to close, or nil while it still stands for another.
func (w *Watcher) release() *Watcher {
	names.Lock()
	defer names.Unlock()
	self := w.selfLocked()
	if !w.peers.closed {
		w.peers.closed = true
		self.peers.guests--
	}
	if self.peers.guests >= 0 {
		return nil
	}
	return self
}

func (w *Watcher) strangers() (self *Watcher, others []*Watcher, meeting chan struct{}) {
	names.Lock()
	defer names.Unlock()
	self = w.selfLocked()
	for _, other := range self.peers.unsure {
		if other = other.selfLocked(); other != self && other.peers.guests >= 0 {
			others = append(others, other)
		}
	}
	return self, others, self.peers.meeting
}

// meet gives the one watcher of the Hibiscus that from leads to.
func (w *Watcher) meet(ctx context.Context, from Hibiscus) *Watcher {
	w, others, meeting := w.strangers()
	if len(others) == 0 {
		return w
	}
	select {
	case meeting <- struct{}{}:
		defer func() { <-meeting }()
	case <-ctx.Done():
		return w
	}
	w, others, _ = w.strangers()
	for _, other := range others {
		before, fresh := other.pageNow(ctx)
		if w.look(ctx, from, nil) != nil {
			break
		}
		mine, _ := w.Log()
		after := before
		if fresh {
			after, fresh = other.pageNow(ctx)
		}
		switch {
		case before == nil: // it compares when it first reads a page
		case synclog.SameLog(before, mine) || synclog.SameLog(mine, after):
			w.handOver(other, from)
			return other
		case fresh && synclog.SameLog(before, after):
			names.Lock()
			w.peers.unsure = slices.DeleteFunc(w.peers.unsure, func(p *Watcher) bool { return p.selfLocked() == other })
			names.Unlock()
		}
	}
	return w
}

// pageNow gives the watcher's page: a fresh one if it has a password, and else its last.
func (w *Watcher) pageNow(ctx context.Context) (page *hibiscus.Page, fresh bool) {
	ctx, cancel := context.WithTimeout(ctx, meetTime)
	defer cancel()
	var from Hibiscus
	w.locked(func() {
		if from = w.source(); from == nil && len(w.line) > 0 {
			from = w.line[0].from
		}
	})
	fresh = from != nil && w.look(ctx, from, nil) == nil
	page, _ = w.Log()
	return page, fresh
}

// handOver leaves all to another watcher. A record's proof rests on its own watcher's log, so that part stays behind.
func (w *Watcher) handOver(to *Watcher, from Hibiscus) {
	to.Queue.Join(&w.Queue)
	names.Lock()
	w.peers.same, to.peers.guests = to, to.peers.guests+w.peers.guests+1
	names.Unlock()
	var records map[string]record
	var stations []*Station
	w.locked(func() {
		records, stations, w.stations, w.lent = maps.Clone(w.records), w.stations, nil, nil
		w.announce()
	})
	to.locked(func() {
		for key, r := range records {
			if _, known := to.records[key]; !known && to.records != nil {
				r.live = hibiscus.Order{}
				to.records[key] = r
			}
		}
		to.stations = append(to.stations, stations...)
		to.lookIn(0, from)
	})
}
