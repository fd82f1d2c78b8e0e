package mcpcore

import (
	"cmp"
	"container/list"
	"errors"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
)

const maxSessions = 10_000

var errNoRoom = errors.New("all 10,000 sessions are busy; try again in a minute")

// sessionTable adds to the SDK's sessions what they lack: a principal, a cap, and
// an end that lets a running call answer first.
type sessionTable struct {
	limit int // if not maxSessions

	mu       sync.Mutex
	byID     map[string]*session
	byClient map[string]*share
}

// share is the sessions of one client.
type share struct {
	open int
	idle list.List // of *session, the longest idle first
}

type session struct {
	sdk       *mcp.ServerSession
	principal auth.ID
	share     *share
	ended     chan struct{} // closed at the end

	busy   int           // requests under way
	place  *list.Element // in idle, or nil
	expiry *time.Timer
}

func (t *sessionTable) count() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return len(t.byID)
}

func (t *sessionTable) find(id string) *session {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byID[id]
}

func (t *sessionTable) add(sdk *mcp.ServerSession, who auth.Principal, timeout time.Duration) (*session, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byID == nil {
		t.byID, t.byClient = map[string]*session{}, map[string]*share{}
	}
	own := cmp.Or(t.byClient[who.Client.Name], new(share))
	t.byClient[who.Client.Name] = own
	if len(t.byID) >= cmp.Or(t.limit, maxSessions) && !t.makeRoom(own) {
		return nil, errNoRoom
	}
	s := &session{sdk: sdk, principal: who.ID, share: own, ended: make(chan struct{})}
	s.place, s.expiry = own.idle.PushBack(s), time.AfterFunc(timeout, func() { t.end(s) })
	t.byID[sdk.ID()] = s
	own.open++
	return s, nil
}

// makeRoom ends the longest idle session of the client that has the most, and
// never one of a client that has fewer than the one who asks.
func (t *sessionTable) makeRoom(asker *share) bool {
	most := asker
	for _, other := range t.byClient {
		if other.open > most.open && other.idle.Len() > 0 {
			most = other
		}
	}
	if most.idle.Len() == 0 {
		return false
	}
	t.endLocked(most.idle.Front().Value.(*session))
	return true
}

// acquire keeps a session from ending until release. It is false for one that has ended.
func (t *sessionTable) acquire(s *session) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s.isOver() {
		return false
	}
	s.busy++
	t.wake(s)
	return true
}

func (t *sessionTable) release(s *session, timeout time.Duration) {
	t.mu.Lock()
	defer t.mu.Unlock()
	switch s.busy--; {
	case s.busy > 0:
	case s.isOver():
		s.close()
	default:
		s.place = s.share.idle.PushBack(s)
		s.expiry.Reset(timeout)
	}
}

func (t *sessionTable) wake(s *session) {
	s.expiry.Stop()
	if s.place != nil {
		s.share.idle.Remove(s.place)
		s.place = nil
	}
}

func (t *sessionTable) end(s *session) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.endLocked(s)
}

// endAll ends the sessions of one principal, or with "" all.
func (t *sessionTable) endAll(principal auth.ID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, s := range t.byID {
		if principal == "" || s.principal == principal {
			t.endLocked(s)
		}
	}
}

func (t *sessionTable) endLocked(s *session) {
	if s.isOver() {
		return
	}
	close(s.ended)
	s.share.open--
	t.wake(s)
	delete(t.byID, s.sdk.ID())
	if s.busy == 0 {
		s.close()
	}
}

func (s *session) isOver() bool {
	select {
	case <-s.ended:
		return true
	default:
		return false
	}
}

// close does not wait: the SDK blocks while a call runs whose client has left.
func (s *session) close() {
	go func() { _ = s.sdk.Close() }() // nobody is left to hear of an error
}
