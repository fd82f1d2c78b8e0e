package mcpcore

import (
	"maps"
	"net/netip"
	"sync"
	"time"
)

const (
	maxWrongBearers = 10
	wrongWindow     = time.Minute
	acceptedFor     = 5 * time.Minute
	// A client that keeps sending one wrong password must not keep Hibiscus busy.
	maxChecksOfOneBearer = 3
	maxAddresses         = 10_000
)

// throttle slows the guessing of bearers. Many clients may share an address,
// so only different wrong bearers count, and accepted ones pass it by.
type throttle struct {
	mu       sync.Mutex
	tries    map[string]map[bearerID]*try // by network
	accepted map[bearerID]time.Time       // right bearers alone, so it stays small
}

type try struct {
	at       time.Time
	refusals int
}

type verdict int

const (
	mayTry verdict = iota
	knownWrong
	tooManyTries
)

func (t *throttle) wasAccepted(id bearerID) (ever, lately bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	at, ever := t.accepted[id]
	return ever, ever && time.Since(at) < acceptedFor
}

// try counts a bearer before it is checked, or a burst would all get through.
func (t *throttle) try(address string, id bearerID) verdict {
	t.mu.Lock()
	defer t.mu.Unlock()
	tries := t.triesOf(network(address))
	maps.DeleteFunc(tries, func(_ bearerID, old *try) bool { return time.Since(old.at) >= wrongWindow })
	switch earlier := tries[id]; {
	case earlier != nil && earlier.refusals >= maxChecksOfOneBearer:
		return knownWrong
	case earlier == nil && len(tries) >= maxWrongBearers:
		return tooManyTries
	case earlier == nil:
		tries[id] = &try{at: time.Now()}
	}
	return mayTry
}

func (t *throttle) triesOf(network string) map[bearerID]*try {
	if t.tries == nil {
		t.tries = map[string]map[bearerID]*try{}
	}
	if t.tries[network] == nil {
		for other := range t.tries { // in random order
			if len(t.tries) < maxAddresses {
				break
			}
			delete(t.tries, other)
		}
		t.tries[network] = map[bearerID]*try{}
	}
	return t.tries[network]
}

// withdraw takes back a try that told its sender nothing.
func (t *throttle) withdraw(address string, id bearerID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if tries := t.tries[network(address)]; tries[id] != nil && tries[id].refusals == 0 {
		delete(tries, id)
	}
}

func (t *throttle) refuse(address string, id bearerID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.accepted, id)
	if earlier := t.tries[network(address)][id]; earlier != nil {
		earlier.refusals++
	}
}

func (t *throttle) accept(address string, id bearerID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.tries[network(address)], id)
	if t.accepted == nil {
		t.accepted = map[bearerID]time.Time{}
	}
	t.accepted[id] = time.Now()
}

func (t *throttle) forget(id bearerID) { t.refuse("", id) }

// network joins the IPv6 addresses that one household or attacker gets.
func network(address string) string {
	ip, err := netip.ParseAddr(address)
	if err != nil {
		return address
	}
	if ip = ip.Unmap(); ip.Is4() {
		return ip.String()
	}
	return netip.PrefixFrom(ip, 64).Masked().String()
}
