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

// Max is how many reads may hold a reply of Hibiscus in memory.
const Max = 4

// Limiter lets Max reads run while the others wait. The zero Limiter is ready to use.
type Limiter struct {
	once    sync.Once
	running chan struct{}
}

// Acquire waits for the caller's turn.
func (l *Limiter) Acquire(ctx context.Context) (release func(), err error) {
	l.once.Do(func() { l.running = make(chan struct{}, Max) })
	select {
	case l.running <- struct{}{}:
		return func() { <-l.running }, nil
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return nil, fmt.Errorf("%w. Earlier calls are still waiting for it; try again later.", &hibiscus.Error{Problem: hibiscus.ErrTimeout})
		}
		return nil, &hibiscus.Error{Problem: hibiscus.ErrCancelled}
	}
}
