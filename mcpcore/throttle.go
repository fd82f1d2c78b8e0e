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
// so only different wrong bearers count, and one that was accepted from that
// address passes it by. Were it let through from anywhere, 429 would only be
// another word for "wrong".
type throttle struct {
	mu       sync.Mutex
	tries    map[string]map[bearerID]*try // by network
	accepted map[bearerID]*acceptance     // right bearers alone, so it stays small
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

func (t *throttle) wasAccepted(address string, id bearerID) (fromThere, lately bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if a := t.accepted[id]; a != nil {
		return a.networks[network(address)], time.Since(a.checked) < acceptedFor
	}
	return false, false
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
		makeRoom(t.tries)
		t.tries[network] = map[bearerID]*try{}
	}
	return t.tries[network]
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

// accept notes a right bearer. checked is false if that was known from memory.
func (t *throttle) accept(address string, id bearerID, checked bool) {
	t.mu.Lock()
	defer t.mu.Unlock()
	from := network(address)
	delete(t.tries[from], id)
	if t.accepted == nil {
		t.accepted = map[bearerID]*acceptance{}
	}
	if t.accepted[id] == nil {
		t.accepted[id] = &acceptance{networks: map[string]bool{}}
	}
	a := t.accepted[id]
	if checked {
		a.checked = time.Now()
	}
	makeRoom(a.networks)
	a.networks[from] = true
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
