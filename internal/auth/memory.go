package auth

import (
	"crypto/rand"
	"crypto/sha256"
	"net/http"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// key keeps a dictionary from finding a password by its ID.
var key = rand.Text()

// idOf differs by kind, so that a token which one handler has accepted is no
// accepted password to another.
func idOf(kind string, hash policy.TokenHash) ID {
	sum := sha256.Sum256([]byte(key + string(hash[:])))
	return ID(kind + string(sum[:]))
}

// Memory holds which bearers were accepted and refused. It outlives a change
// of config. The zero Memory is ready to use.
type Memory struct{ throttle throttle }

// Forget makes the next request of a principal show its bearer to be right again.
func (m *Memory) Forget(id ID) { m.throttle.refuse("", id) }

// admit counts a bearer against its address, and lets isRight decide on it.
// lately says that it was found right a short while ago.
func (m *Memory) admit(address string, id ID, isRight func(v verdict, lately bool) (bool, error)) *Refusal {
	verdict := mayTry
	fromHere, lately := m.throttle.wasAccepted(address, id)
	if !fromHere {
		verdict = m.throttle.try(address, id)
	}
	if verdict == tooManyTries {
		return &Refusal{Status: http.StatusTooManyRequests, Reason: "throttled", Message: "Too many wrong bearers came from this address. Try again in a minute."}
	}
	switch right, err := isRight(verdict, lately); {
	case err != nil:
		m.throttle.withdraw(address, id)
		return unchecked(err)
	case !right:
		m.throttle.refuse(address, id)
		return wrongBearer
	}
	m.throttle.accept(address, id, !lately)
	return nil
}
