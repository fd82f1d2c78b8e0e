package mcpcore

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"sync"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/inflight"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// State is all that belongs to one Hibiscus and not to one config: the gate,
// the queue of calls, sessions, waiting approvals and the throttle. It lives in
// memory alone.
type State struct {
	queue     hibiscus.Queue
	transfers transfer.Service
	approvals approval.Queue
	reads     inflight.Limiter
	sessions  sessionTable
	throttle  throttle
	key       string
	// sdk is built at the first request, which keeps the start quick.
	sdk func() *sdk
}

// NewState makes the State for one Hibiscus.
func NewState() *State {
	return &State{sessions: sessionTable{limit: maxSessions}, key: rand.Text(), sdk: sync.OnceValue(newSDK)}
}

// Sessions gives the number of open sessions.
func (s *State) Sessions() int { return s.sessions.count() }

// Close waits for a running transfer, even one whose client has left, and then
// ends all sessions.
func (s *State) Close() {
	s.transfers.Close()
	s.sessions.endAll()
}

// bearerID stands for a bearer in memory. It is keyed, since the bearer may be
// a password that a dictionary would find from a plain hash.
type bearerID [sha256.Size]byte

// bearerID differs between the modes, so that a token which one handler has
// accepted is no accepted password to another.
func (s *State) bearerID(bearer string, passthrough bool) bearerID {
	mode := "token "
	if passthrough {
		mode = "password "
	}
	mac := hmac.New(sha256.New, []byte(s.key))
	mac.Write([]byte(mode + bearer))
	return bearerID(mac.Sum(nil))
}

func (id bearerID) equal(other bearerID) bool { return hmac.Equal(id[:], other[:]) }
