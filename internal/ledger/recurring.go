package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

const (
	// DefaultOutlookDays reaches past the next payday.
	DefaultOutlookDays = 35
	// MaxOutlookDays is a year.
	MaxOutlookDays = 366
	// historyDays is 38 months, in which a yearly series comes three times even if it is late.
	historyDays = 1157
	// maxRecurring is the size of a result in bytes.
	maxRecurring = 15_500
)

// Recurring is the series on the owner's accounts, and what they lead to.
type Recurring struct {
	Count     int      `json:"count" jsonschema:"Of all series, also those not listed."`
	Recurring []Series `json:"recurring" jsonschema:"Active ones first, largest first."`
	Outlook   Outlook  `json:"outlook"`
	Freshness
	Note string `json:"note,omitempty" jsonschema:"Tells of series that are not listed."`
}

// Recurring looks at one account or, for zero, at all. A zero until is DefaultOutlookDays on.
func (l Ledger) Recurring(ctx context.Context, account hibiscus.ID, until hibiscus.Date) (Recurring, error) {
	if until = cmp.Or(until, l.Today+DefaultOutlookDays); until < l.Today || until > l.Today+MaxOutlookDays {
		return Recurring{}, fmt.Errorf("until (%s) must be from today (%s) to %s", until, l.Today, l.Today+MaxOutlookDays)
	}
	result, err := ask(ctx, l, func(ctx context.Context, r *reader) (Recurring, error) {
		return r.recurring(ctx, account, until, l.Client.Has(policy.Balance))
	})
	return result, withAdvice(err, "Ask about one account (account_id)")
}

func (r *reader) recurring(ctx context.Context, account hibiscus.ID, until hibiscus.Date, withBalances bool) (Recurring, error) {
	accounts, err := r.choose(account)
	if err != nil {
		return Recurring{}, err
	}
	fetched := r.askFetches(ctx, accounts)
	history := map[hibiscus.ID][]Transaction{}
	for t, err := range r.bookings(ctx, accounts, hibiscus.TransactionFilter{From: r.Today - historyDays}) {
		if err != nil {
			return Recurring{}, err
		}
		t.Pending = r.isPending(ctx, t)
		history[t.Account] = append(history[t.Account], t)
	}
	orders, notes, err := r.comingOrders(ctx, accounts, history)
	if err != nil {
		return Recurring{}, err
	}

	result := Recurring{Recurring: []Series{}, Outlook: Outlook{From: r.Today, Until: until, Accounts: []AccountOutlook{}}}
	fetches := fetched()
	result.Freshness = r.freshness(ctx, fetches, 0)
	for _, fetch := range fetches {
		account, bookings := fetch.account, history[fetch.account.ID]
		known := fetch.day()
		if len(bookings) > 0 {
			known = max(known, bookings[0].Date)
		}
		series := r.seriesOf(account, bookings, min(known, r.Today))
		result.Recurring = append(result.Recurring, series...)
		if !withBalances {
			account.Balance = nil
		}
		payments := r.payments(series, orders[account.ID], bookings, period{to: until, from: heldByBalance(account, known)})
		if account.Balance != nil || len(series)+len(payments) > 0 {
			result.Outlook.Accounts = append(result.Outlook.Accounts, r.outlookOf(account, series, payments))
		}
	}
	if !withBalances {
		notes = append(notes, "Balances need the scope balance.")
	}
	result.Outlook.Note = strings.TrimSpace(strings.Join(slices.Concat([]string{estimateNote}, notes, []string{r.oddNote()}), " "))
	sortSeries(result.Recurring)
	result.Count = len(result.Recurring)
	result.fit()
	return result, nil
}

// heldByBalance gives the day before which the payments of a series are in the
// balance though their bookings were not fetched, or zero if those are as new as it is.
func heldByBalance(account hibiscus.Account, known hibiscus.Date) hibiscus.Date {
	if known >= account.AsOf {
		return 0
	}
	return account.AsOf
}

// fit leaves out the least telling rows until the result is small enough. No figure changes.
func (result *Recurring) fit() {
	const maxAccounts, maxPayments, noteRoom = 10, 40, 200
	outlook := &result.Outlook
	slices.SortStableFunc(outlook.Accounts, func(a, b AccountOutlook) int { return len(b.Payments) - len(a.Payments) })
	if len(outlook.Accounts) > maxAccounts {
		outlook.Note += fmt.Sprintf(" Only %d of %d accounts are listed; ask for another by account_id.", maxAccounts, len(outlook.Accounts))
		outlook.Accounts = outlook.Accounts[:maxAccounts]
	}
	room := maxPayments
	for i := range slices.Backward(outlook.Accounts) { // the quiet ones leave their share to the busy ones
		outlook.Accounts[i].keepPayments(room / (i + 1))
		room -= len(outlook.Accounts[i].Payments)
	}

	room = maxRecurring - noteRoom - jsonSize(outlook) - jsonSize(result.Freshness)
	for i, series := range result.Recurring {
		if room -= jsonSize(series) + 1; room < 0 {
			active := slices.DeleteFunc(slices.Clone(result.Recurring[i:]), func(s Series) bool { return !s.Active })
			result.Note = fmt.Sprintf("Not listed for lack of room: the %d smallest active series and %d ended ones. One account_id or an earlier until leaves more room.",
				len(active), result.Count-i-len(active))
			result.Recurring = result.Recurring[:i]
			return
		}
	}
}
