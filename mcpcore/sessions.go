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

	mu   sync.Mutex
	byID map[string]*session
	idle list.List // of *session, the longest idle first
}

type session struct {
	sdk       *mcp.ServerSession
	principal auth.ID

	busy   int           // requests under way
	place  *list.Element // in idle, or nil
	expiry *time.Timer
	ended  bool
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

// add makes room by ending the session that has been idle longest.
func (t *sessionTable) add(sdk *mcp.ServerSession, principal auth.ID, timeout time.Duration) (*session, error) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if len(t.byID) >= cmp.Or(t.limit, maxSessions) {
		if t.idle.Len() == 0 {
			return nil, errNoRoom
		}
		t.endLocked(t.idle.Front().Value.(*session))
	}
	if t.byID == nil {
		t.byID = map[string]*session{}
	}
	s := &session{sdk: sdk, principal: principal}
	s.place, s.expiry = t.idle.PushBack(s), time.AfterFunc(timeout, func() { t.end(s) })
	t.byID[sdk.ID()] = s
	return s, nil
}

// acquire keeps a session from ending until release. It is false for one that has ended.
func (t *sessionTable) acquire(s *session) bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	if s.ended {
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
	case s.ended:
		s.close()
	default:
		s.place = t.idle.PushBack(s)
		s.expiry.Reset(timeout)
	}
}

func (t *sessionTable) wake(s *session) {
	s.expiry.Stop()
	if s.place != nil {
		t.idle.Remove(s.place)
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
	if s.ended {
		return
	}
	s.ended = true
	t.wake(s)
	delete(t.byID, s.sdk.ID())
	if s.busy == 0 {
		s.close()
	}
}

// close does not wait: the SDK blocks while a call runs whose client has left.
func (s *session) close() {
	go func() { _ = s.sdk.Close() }() // nobody is left to hear of an error
}
