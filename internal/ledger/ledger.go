// Package ledger answers questions about transactions and payees: it filters,
// pages and sums what Hibiscus lists, says what is coming, and keeps nothing
// between questions.
//
// Its results are small enough for a model to read. They hold no account that
// the client may not see, and no character that a reader cannot see.
package ledger

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/inflight"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// timeLimit leaves room to answer before clients give up.
const timeLimit = 45 * time.Second

// Ledger answers one client's questions from one Hibiscus.
type Ledger struct {
	Hibiscus *hibiscus.Client
	Client   *policy.Client
	// Reads must be shared by all Ledgers of that client.
	Reads *inflight.Limiter
	Today hibiscus.Date
}

var errTooSlow = fmt.Errorf("%w. It could not be read within %.0f seconds: ask about a shorter period (from, to) or one account (account_id), or try again later.",
	&hibiscus.Error{Problem: hibiscus.ErrTimeout}, timeLimit.Seconds())

// ask works on a question when its turn has come, and within the time limit.
func ask[T any](ctx context.Context, l Ledger, answer func(context.Context, *reader) (T, error)) (result T, err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, errTooSlow)
	defer cancel()
	defer func() {
		if err != nil && errors.Is(context.Cause(ctx), errTooSlow) {
			err = errTooSlow
		}
	}()
	release, err := l.Reads.Acquire(ctx)
	if err != nil {
		return result, err
	}
	defer release()
	accounts, err := l.Hibiscus.Accounts(ctx)
	if err != nil {
		return result, err
	}
	return answer(ctx, newReader(l, accounts))
}
