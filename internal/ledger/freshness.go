package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// Freshness says how old the bookings behind a result are.
type Freshness struct {
	FetchedAt  string `json:"fetched_at,omitempty" jsonschema:"When Hibiscus last fetched bookings from the bank, to the minute. Of several accounts, the oldest."`
	Warning    string `json:"warning,omitempty" jsonschema:"The bookings are over a day old, their last fetch failed, or Hibiscus does not tell."`
	NextAction string `json:"next_action,omitempty" jsonschema:"How to get newer ones."`
}

const (
	staleAfter = 24 * time.Hour
	// fetchesWait is how long an answer that is ready waits to learn its freshness.
	fetchesWait = time.Second
	maxWarnings = 5
	toTheMinute = "2006-01-02 15:04"

	offerSync = "Tell the user. If they want newer bookings, synchronize with action start fetches them, and also sends all due orders."
	askOwner  = "Tell the user. This client cannot start a sync: they can in Hibiscus, whose scheduler may have stopped."
)

// fetch is what Hibiscus tells of an account's bookings.
type fetch struct {
	account hibiscus.Account
	hibiscus.Fetches
}

// fetches are those of the accounts that a question is about.
type fetches []fetch

// askFetches asks beside the reading of the bookings. Its result waits only briefly for the answers.
func (r *reader) askFetches(ctx context.Context, accounts []hibiscus.Account) func() fetches {
	answers := make(chan fetch, len(accounts))
	for _, account := range accounts {
		go func() {
			told, _ := r.Hibiscus.Fetches(ctx, account.ID) // a proxy may hide the page
			answers <- fetch{account, told}
		}()
	}
	return func() fetches {
		told, tooLate := map[hibiscus.ID]hibiscus.Fetches{}, time.After(fetchesWait)
		for waiting := true; waiting && len(told) < len(accounts); {
			select {
			case answer := <-answers:
				told[answer.account.ID] = answer.Fetches
			case <-tooLate:
				waiting = false
			}
		}
		var all fetches
		for _, account := range accounts {
			all = append(all, fetch{account, told[account.ID]})
		}
		return all
	}
}

// day is the last on which the bookings can have been fetched.
func (f fetch) day() hibiscus.Date {
	switch {
	case !f.Last.IsZero():
		return hibiscus.DateOf(f.Last)
	case !f.Failed.IsZero():
		return 0
	case !f.Since.IsZero():
		return min(hibiscus.DateOf(f.Since), f.account.AsOf)
	}
	return f.account.AsOf
}

// neverSynced holds for an account that is kept by hand.
func (f fetch) neverSynced() bool {
	return f.account.AsOf == 0 && f.Last.IsZero() && f.Failed.IsZero()
}

// trouble is empty if the bookings are fresh, or if the question ends well before their fetch.
func (f fetch) trouble(until hibiscus.Date) string {
	switch last := f.Last.Format(toTheMinute); {
	case until != 0 && !f.Last.IsZero() && until+transitDays < f.day():
		return ""
	case !f.Failed.IsZero() && f.Last.IsZero():
		return "the last fetch of its bookings failed, at " + f.Failed.Format(toTheMinute)
	case !f.Failed.IsZero():
		return "the last fetch of its bookings failed, at " + f.Failed.Format(toTheMinute) + ", so they are from " + last
	case f.Last.IsZero():
		return "Hibiscus does not tell when it fetched its bookings (last balance: " + cmp.Or(f.account.AsOf.String(), "never") + ")"
	case time.Since(f.Last) > staleAfter && f.account.AsOf > f.day()+1:
		return "its bookings were last fetched at " + last + ", though its balance is newer, so Hibiscus may be set not to fetch them"
	case time.Since(f.Last) > staleAfter:
		return "its bookings were last fetched at " + last + ", over a day ago"
	}
	return ""
}

// freshness speaks of the accounts that a sync reaches, or of all if it reaches none.
func (r *reader) freshness(ctx context.Context, all fetches, until hibiscus.Date) (fresh Freshness) {
	synced := slices.DeleteFunc(slices.Clone(all), fetch.neverSynced)
	if len(all) > 1 && slices.ContainsFunc(synced, func(f fetch) bool { return f.trouble(until) != "" }) {
		ctx, cancel := context.WithTimeout(ctx, fetchesWait)
		defer cancel()
		flags, _ := r.Hibiscus.AccountFlags(ctx) // a proxy may hide them
		synced = slices.DeleteFunc(synced, func(f fetch) bool { return flags[f.account.ID].Disabled || flags[f.account.ID].Offline })
	}
	if len(synced) == 0 {
		synced = all
	}

	var oldest time.Time
	var warnings []string
	for _, f := range synced {
		if !f.Last.IsZero() && (oldest.IsZero() || f.Last.Before(oldest)) {
			oldest, fresh.FetchedAt = f.Last, f.Last.Format(time.RFC3339)
		}
		if trouble := f.trouble(until); trouble != "" {
			warnings = append(warnings, fmt.Sprintf("Account %s: %s.", f.account.ID, trouble))
		}
	}
	if warnings == nil {
		return fresh
	}
	if len(warnings) > maxWarnings {
		warnings = append(warnings[:maxWarnings], fmt.Sprintf("So it is with %d more accounts.", len(warnings)-maxWarnings))
	}
	fresh.Warning, fresh.NextAction = strings.Join(warnings, " ")+" Newer payments may be missing here.", askOwner
	if r.Client.Has(policy.Sync) {
		fresh.NextAction = offerSync
	}
	return fresh
}
