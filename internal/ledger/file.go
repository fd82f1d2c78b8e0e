package ledger

import (
	"cmp"
	"context"
	"iter"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// File stands for all matches of a client's question. It holds no booking.
type File struct {
	client *policy.Client
	filter Filter
	rank   ranking
}

// Client names who asked.
func (f File) Client() string { return f.client.Name }

// Period is the one that was asked for. A zero end is open.
func (f File) Period() (from, to hibiscus.Date) { return f.filter.From, f.filter.To }

// Row is a booking in a file. No text is cut.
type Row struct {
	Date, ValueDate                                  hibiscus.Date
	Account, Currency                                string
	Counterparty, IBAN, Purpose, Reference, Category string
	Amount                                           sepa.Amount
	// Balance is nil where the bank gave none.
	Balance *sepa.Amount
	Pending bool
}

// Rows reads the matches anew, newest first, as that client may see them. They are complete, or end with an error.
func (f File) Rows(ctx context.Context, from *hibiscus.Client, today hibiscus.Date) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		accounts, err := from.Accounts(ctx)
		if err != nil {
			yield(Row{}, err)
			return
		}
		r, match := newReader(Ledger{Hibiscus: from, Client: f.client, Today: today}, accounts), newMatcher(f.filter)
		if accounts, err = r.choose(f.filter.Account); err != nil {
			yield(Row{}, err)
			return
		}
		startsAtZero := map[hibiscus.ID]bool{}
		for t, err := range r.bookings(ctx, accounts, hibiscus.TransactionFilter{From: f.filter.From, To: f.filter.To, SmallReplies: true}) {
			if err != nil {
				yield(Row{}, err)
				return
			}
			// A zero is a balance only if the next booking goes on from it.
			zeroIsBalance := startsAtZero[t.Account]
			startsAtZero[t.Account] = t.balance == t.Amount
			v := match.judge(t)
			if v.rank(f.filter).below(f.rank) || f.filter.Unmatched && v.anyText == wholeWords {
				continue
			}
			t.Pending = r.isPending(ctx, t)
			if !yield(r.row(t, zeroIsBalance), nil) {
				return
			}
		}
	}
}

func (r *reader) row(t Transaction, zeroIsBalance bool) Row {
	account := r.byID[t.Account]
	row := Row{
		Date: t.Date, ValueDate: t.valueDate, Account: r.text(account.Label + " " + string(account.IBAN)), Currency: currencyOf(account),
		Counterparty: t.party(), IBAN: t.IBAN, Purpose: cmp.Or(t.Purpose, t.Kind), Reference: t.Reference, Category: t.Category,
		Amount: t.Amount, Pending: t.Pending,
	}
	if !t.Pending && (t.balance != 0 || zeroIsBalance) {
		row.Balance = &t.balance
	}
	return row
}
