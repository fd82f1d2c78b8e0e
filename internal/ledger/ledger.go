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
	// Link gives the address at which the owner gets a file. It is nil without the owner's pages.
	Link func(File) string
}

var errTooSlow = fmt.Errorf("%w. It could not be read within %.0f seconds: ask about a shorter period (from, to) or one account (account_id), or try again later.",
	&hibiscus.Error{Problem: hibiscus.ErrTimeout}, timeLimit.Seconds())

// withAdvice is for a question that lacks the arguments which errTooSlow names.
func withAdvice(err error, advice string) error {
	if errors.Is(err, errTooSlow) {
		return fmt.Errorf("%w. %s, or try again later.", &hibiscus.Error{Problem: hibiscus.ErrTimeout}, advice)
	}
	return err
}

// inTurn works on a question when its turn has come, and within the time limit.
func inTurn(ctx context.Context, l Ledger, work func(context.Context) error) (err error) {
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, errTooSlow)
	defer cancel()
	defer func() {
		if err != nil && errors.Is(context.Cause(ctx), errTooSlow) {
			err = errTooSlow
		}
	}()
	release, err := l.Reads.Acquire(ctx)
	if err != nil {
		return err
	}
	defer release()
	return work(ctx)
}

// ask answers a question in its turn, with a reader of the accounts as they are then.
func ask[T any](ctx context.Context, l Ledger, answer func(context.Context, *reader) (T, error)) (result T, err error) {
	err = inTurn(ctx, l, func(ctx context.Context) error {
		accounts, err := l.Hibiscus.Accounts(ctx)
		if err == nil {
			result, err = answer(ctx, newReader(l, accounts))
		}
		return err
	})
	return result, err
}
