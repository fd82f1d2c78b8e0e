package auth

import (
	"maps"
	"net/netip"
	"sync"
	"time"
)

const (
	maxWrongBearers = 10
	maxTurnedAway   = 100
	wrongWindow     = time.Minute
	acceptedFor     = 5 * time.Minute
	// A client that keeps sending one wrong password must not keep Hibiscus busy.
	maxChecksOfOneBearer = 3
	maxAddresses         = 10_000
)

// throttle slows the guessing of bearers. Many clients may share an address,
// so only different wrong bearers count, and an accepted one passes it by. That
// makes 429 another word for "wrong", so an address that goes on guessing is
// left with the bearers that were accepted from it.
type throttle struct {
	mu       sync.Mutex
	attempts map[string]*attempts // by network
	accepted map[ID]*acceptance   // right bearers alone, so it stays small
}

type attempts struct {
	tries      map[ID]*try
	turnedAway int
	since      time.Time // of turnedAway
}

type acceptance struct {
	checked  time.Time
	networks map[string]bool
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

func (t *throttle) wasAccepted(address string, id ID) (fromThere, lately bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if a := t.accepted[id]; a != nil {
		return a.networks[network(address)], time.Since(a.checked) < acceptedFor
	}
	return false, false
}

// try counts a bearer before it is checked, or a burst would all get through.
func (t *throttle) try(address string, id ID) verdict {
	t.mu.Lock()
	defer t.mu.Unlock()
	a := t.recentAttempts(network(address))
	switch earlier := a.tries[id]; {
	case earlier != nil && earlier.refusals >= maxChecksOfOneBearer:
		return knownWrong
	case earlier != nil:
	case len(a.tries) < maxWrongBearers:
		a.tries[id] = &try{at: time.Now()}
	case t.accepted[id] == nil || a.turnedAway >= maxTurnedAway:
		a.turnedAway++
		return tooManyTries
	}
	return mayTry
}

func (t *throttle) recentAttempts(network string) *attempts {
	if t.attempts == nil {
		t.attempts = map[string]*attempts{}
	}
	if t.attempts[network] == nil {
		makeRoom(t.attempts)
		t.attempts[network] = &attempts{tries: map[ID]*try{}}
	}
	a := t.attempts[network]
	maps.DeleteFunc(a.tries, func(_ ID, old *try) bool { return time.Since(old.at) >= wrongWindow })
	if time.Since(a.since) >= wrongWindow {
		a.turnedAway, a.since = 0, time.Now()
	}
	return a
}

// triesOf gives nil for an address that has made none.
func (t *throttle) triesOf(address string) map[ID]*try {
	if a := t.attempts[network(address)]; a != nil {
		return a.tries
	}
	return nil
}

// makeRoom drops a random network from a table that is full.
func makeRoom[T any](byNetwork map[string]T) {
	for network := range byNetwork {
		if len(byNetwork) < maxAddresses {
			return
		}
		delete(byNetwork, network)
	}
}

// withdraw takes back a try that told its sender nothing.
func (t *throttle) withdraw(address string, id ID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if tries := t.triesOf(address); tries[id] != nil && tries[id].refusals == 0 {
		delete(tries, id)
	}
}

func (t *throttle) refuse(address string, id ID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.accepted, id)
	if earlier := t.triesOf(address)[id]; earlier != nil {
		earlier.refusals++
	}
}

// accept notes a right bearer. checked is false if that was known from memory.
func (t *throttle) accept(address string, id ID, checked bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	delete(t.triesOf(address), id)
	if t.accepted == nil {
		t.accepted = map[ID]*acceptance{}
	}
	if t.accepted[id] == nil {
		t.accepted[id] = &acceptance{networks: map[string]bool{}}
	}
	a := t.accepted[id]
	if checked {
		a.checked = time.Now()
	}
	makeRoom(a.networks)
	a.networks[network(address)] = true
}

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
