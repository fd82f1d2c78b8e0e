package inflight

import (
	"context"
	"testing"
	"testing/synctest"
	"time"
)

func TestAllClientsTogetherGetOneTurnMoreThanOne(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		takeAll := func(l *Limiter) (releases []func()) {
			for {
				ctx, cancel := context.WithTimeout(t.Context(), time.Second)
				release, err := l.Acquire(ctx)
				if cancel(); err != nil {
					return releases
				}
				releases = append(releases, release)
			}
		}
		pool := new(Pool)
		first, second := &Limiter{Within: pool}, &Limiter{Within: pool}
		held, spare := takeAll(first), takeAll(second)
		if len(held) != Max || len(spare) != 1 {
			t.Fatalf("one client got %d turns, and the next %d", len(held), len(spare))
		}
		for _, release := range append(held, spare...) {
			release()
		}
		if got := len(takeAll(second)); got != Max {
			t.Errorf("after a wait that timed out, a client has %d turns", got)
		}
	})
}
