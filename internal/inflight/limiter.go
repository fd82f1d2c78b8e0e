// Package inflight limits how many large reads of one Hibiscus run at once, so
// that many callers neither multiply our memory nor crowd Hibiscus.
package inflight

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// Max is how many reads of one client may hold a reply of Hibiscus in memory.
const Max = 4

// Limiter lets Max reads run while the others wait. The zero Limiter is ready to use.
type Limiter struct {
	// Within, if set, also limits them together with those of other clients.
	Within *Pool
	own    turns
}

// Pool has one turn more than a [Limiter], so that no client can take all. The zero Pool is ready to use.
type Pool struct{ all turns }

// Acquire waits for the caller's turn.
func (l *Limiter) Acquire(ctx context.Context) (release func(), err error) {
	own, err := l.own.take(ctx, Max)
	if err != nil || l.Within == nil {
		return own, err
	}
	shared, err := l.Within.all.take(ctx, Max+1)
	if err != nil {
		own()
		return nil, err
	}
	return func() { shared(); own() }, nil
}

type turns struct {
	once  sync.Once
	taken chan struct{}
}

func (t *turns) take(ctx context.Context, of int) (release func(), err error) {
	t.once.Do(func() { t.taken = make(chan struct{}, of) })
	select {
	case t.taken <- struct{}{}:
		return func() { <-t.taken }, nil
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return nil, fmt.Errorf("%w. Earlier calls are still waiting for it; try again later.", &hibiscus.Error{Problem: hibiscus.ErrTimeout})
		}
		return nil, &hibiscus.Error{Problem: hibiscus.ErrCancelled}
	}
}
