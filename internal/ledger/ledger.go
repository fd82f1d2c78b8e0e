// Package ledger answers questions about transactions and payees: it filters,
// pages and sums what Hibiscus lists, and keeps nothing between questions.
//
// Its results are small enough for a model to read. They hold no account that
// the client may not see, and no character that a reader cannot see.
package ledger

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

const (
	// timeLimit leaves room to answer before clients give up.
	timeLimit = 45 * time.Second
	// atOnce is how many questions may hold a reply of Hibiscus in memory.
	atOnce = 4
)

// Ledger is one client's way to the books of one Hibiscus.
type Ledger struct {
	Hibiscus *hibiscus.Client
	Client   *policy.Client
	// Seats must be shared by all Ledgers of that Hibiscus.
	Seats *Seats
	Today hibiscus.Date
}

// Seats bounds memory: it lets a few questions be worked on while the others
// wait. The zero Seats is ready to use.
type Seats struct {
	once  sync.Once
	taken chan struct{}
}

var errTooSlow = fmt.Errorf("%w. It could not be read within %.0f seconds: ask about a shorter period (from, to) or one account (account_id), or try again later.",
	&hibiscus.Error{Problem: hibiscus.ErrTimeout}, timeLimit.Seconds())

// Take waits for a seat.
func (s *Seats) Take(ctx context.Context) (leave func(), err error) {
	s.once.Do(func() { s.taken = make(chan struct{}, atOnce) })
	select {
	case s.taken <- struct{}{}:
		return func() { <-s.taken }, nil
	case <-ctx.Done():
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return nil, fmt.Errorf("%w. Earlier calls are still waiting for it; try again later.", &hibiscus.Error{Problem: hibiscus.ErrTimeout})
		}
		return nil, &hibiscus.Error{Problem: hibiscus.ErrCancelled}
	}
}

// ask works on a question once it has a seat, and within the time limit.
func ask[T any](ctx context.Context, l Ledger, answer func(context.Context, *books) (T, error)) (result T, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, errTooSlow)
	defer cancel()
	defer func() {
		if err != nil && errors.Is(context.Cause(ctx), errTooSlow) {
			err = errTooSlow
		}
	}()
	leave, err := l.Seats.Take(ctx)
	if err != nil {
		return result, err
	}
	defer leave()
	accounts, err := l.Hibiscus.Accounts(ctx)
	if err != nil {
		return result, err
	}
	return answer(ctx, openBooks(l.Hibiscus, accounts, l.Client.View(accounts)))
}
