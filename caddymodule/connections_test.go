package caddymodule

import (
	"net"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

type closable struct {
	net.Conn
	closed bool
}

func (c *closable) Close() error {
	c.closed = true
	return nil
}

func TestOnlyTheOldestStrangersLoseTheirConnections(t *testing.T) {
	const over = 3
	for name, c := range map[string]struct {
		states       []http.ConnState
		heap         uint64
		open, closed int
		waits        time.Duration
	}{
		"before a request":    {nil, 0, maxStrangers, over, leastTime},
		"between requests":    {[]http.ConnState{http.StateActive, http.StateIdle}, 0, maxStrangers, over, leastTime},
		"inside one":          {[]http.ConnState{http.StateActive}, tightHeap + 1, maxStrangers, over, leastTime},
		"with memory to hand": {[]http.ConnState{http.StateActive}, tightHeap, 1000, 0, 0},
		"that have left":      {[]http.ConnState{http.StateClosed}, tightHeap + 1, 1000, 0, 0},
	} {
		synctest.Test(t, func(t *testing.T) {
			table, began := connectionTable{heapSize: func() uint64 { return c.heap }}, time.Now()
			conns := make([]closable, 1+c.open+over)
			for i := range conns {
				table.changed(&conns[i], http.StateNew)
				if i == 0 {
					table.vouch(&conns[0])
				}
				for _, state := range c.states {
					table.changed(&conns[i], state)
				}
			}
			want := make([]closable, len(conns))
			for i := range c.closed {
				want[1+i].closed = true
			}
			if !slices.Equal(conns, want) || time.Since(began) != c.waits {
				t.Errorf("%s: the first are %v, after %v", name, conns[:2+over], time.Since(began))
			}
		})
	}
}
