package simulator

import (
	"context"
	"net/http"
	"time"
)

// SetLatency changes Options.Latency and Options.RowLatency.
func (s *Simulator) SetLatency(call, row time.Duration) {
	defer s.lock()()
	s.latency, s.rowLatency = call, row
}

// linger spends the time of the hook and the latency, and reports whether
// another call was at work meanwhile. A call whose client has left counts while
// its latency lasts, but no longer while the hook holds it, which has no end.
func (s *Simulator) linger(r *http.Request, endpoint string) (overlapped bool) {
	s.mu.Lock()
	met := s.working > 0
	for other := range s.inFlight {
		s.inFlight[other], met = true, met || other.Context().Err() == nil
	}
	if s.inFlight[r] = met; met {
		s.stats.Overlaps++
	}
	latency := s.latency
	s.mu.Unlock()
	defer func() {
		defer s.lock()()
		overlapped = s.inFlight[r]
		delete(s.inFlight, r)
	}()
	s.callHook(endpoint)
	s.work(latency)
	return false
}

// work keeps Hibiscus busy for a time, whether or not the client still listens.
func (s *Simulator) work(d time.Duration) {
	if d <= 0 {
		return
	}
	s.mu.Lock()
	s.working++
	s.mu.Unlock()
	sleep(s.closed, d)
	defer s.lock()()
	s.working--
}

func sleep(ctx context.Context, d time.Duration) {
	if d > 0 {
		select {
		case <-time.After(d):
		case <-ctx.Done():
		}
	}
}
