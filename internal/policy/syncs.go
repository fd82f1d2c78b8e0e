package policy

import (
	"slices"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// MostSyncs is the highest cap on a client's syncs.
const MostSyncs = 1000

const syncWindow = 24 * time.Hour

// Syncs are those that one client has asked for in the last 24 hours. The zero Syncs is ready to use.
type Syncs struct {
	mu    sync.Mutex
	asked []time.Time
}

// Take counts one more sync, unless the client has had its MaxSyncs. Call giveBack if it did not start.
func (s *Syncs) Take(c *Client, now time.Time) (giveBack func(), denial *Denial) {
	if c.MaxSyncs <= 0 {
		return func() {}, nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.asked = slices.DeleteFunc(s.asked, func(t time.Time) bool { return now.Sub(t) >= syncWindow })
	if over := len(s.asked) - c.MaxSyncs; over >= 0 { // above zero if a reload has lowered the cap
		berlin := hibiscus.DateOf(now).Start().Location()
		again := s.asked[over].Add(syncWindow + time.Minute - 1).In(berlin)
		return nil, deny("The limit max_syncs allows this client %d in 24 hours. Try again on %[2]s, German time. Payments are not held up.",
			"Dieser Client darf die Bank in 24 Stunden höchstens %d-mal abrufen (max_syncs), das nächste Mal am %[3]s Uhr. Überweisungen sind davon nicht betroffen.",
			c.MaxSyncs, again.Format("2006-01-02 at 15:04"), again.Format("02.01.2006 um 15:04"))
	}
	s.asked = append(s.asked, now)
	return func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		if i := slices.Index(s.asked, now); i >= 0 {
			s.asked = slices.Delete(s.asked, i, i+1)
		}
	}, nil
}
