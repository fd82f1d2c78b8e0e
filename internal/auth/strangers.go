package auth

import (
	"hash/maphash"
	"sync"

	"golang.org/x/time/rate"
)

const (
	strangersPerSecond = 2
	strangersAtOnce    = 120
)

var strangersSeed = maphash.MakeSeed()

// Strangers limits the rate of requests that show neither a sign-in nor a token.
// Networks share a fixed number of budgets, so a flood takes no memory and
// resets nobody's. The zero Strangers is ready to use.
type Strangers struct {
	mu      sync.Mutex
	budgets [1024]*rate.Limiter
}

// Allow counts a request against its address.
func (s *Strangers) Allow(address string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	budget := &s.budgets[maphash.String(strangersSeed, network(address))%uint64(len(s.budgets))]
	if *budget == nil {
		*budget = rate.NewLimiter(strangersPerSecond, strangersAtOnce)
	}
	return (*budget).Allow()
}
