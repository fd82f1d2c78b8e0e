package ledger

import (
	"context"
	"fmt"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// PastBalance is an account's balance at the end of a day.
type PastBalance struct {
	// Balance is nil if it is unknown.
	Balance *sepa.Amount
	// Day is the one asked for, or an earlier one if Hibiscus knows no later balance.
	Day  hibiscus.Date
	Note string
}

// BalancesOn gives the balance of each account at the end of a past day. It
// shows no booking, so the scope balance is enough for it.
func (l Ledger) BalancesOn(ctx context.Context, all, asked []hibiscus.Account, day hibiscus.Date) (balances []PastBalance, fresh Freshness, err error) {
	err = inTurn(ctx, l, func(ctx context.Context) error {
		r := newReader(l, all)
		fetched := r.askFetches(ctx, asked)
		for _, account := range asked {
			balance, err := r.balanceOn(ctx, account, day)
			if err != nil {
				return err
			}
			balances = append(balances, balance)
		}
		fresh = r.freshness(ctx, fetched(), day)
		return nil
	})
	return balances, fresh, withAdvice(err, "Ask about one account (account_id)")
}

// balanceOn takes the balance that the bank gave with the last booking up to that
// day, if the next booking, or else the present balance, goes on from it.
func (r *reader) balanceOn(ctx context.Context, account hibiscus.Account, day hibiscus.Date) (PastBalance, error) {
	const soon = 31
	if account.AsOf == 0 {
		return PastBalance{}, nil
	}
	if day >= account.AsOf {
		return PastBalance{account.Balance, account.AsOf, "Hibiscus's last balance, from some time on the day as_of. It knows no later one."}, nil
	}
	before, err := r.lastDayUpTo(ctx, account, day)
	if err != nil {
		return PastBalance{}, err
	}
	next, _, err := r.bookedAfter(ctx, account, day, day+soon)
	if err != nil {
		return PastBalance{}, err
	}
	if before == nil {
		note := "Unknown: Hibiscus has no booking of this account up to that day."
		if next.balance != 0 {
			note += fmt.Sprintf(" Before its first one, of %s, the balance was %s.", next.Date, next.balance-next.Amount)
		}
		return PastBalance{Note: note}, nil
	}
	stated := before[0].balance
	if next.ID != 0 && next.balance-next.Amount == stated && (stated != 0 || next.balance != 0) {
		return PastBalance{Balance: &stated, Day: day}, nil
	}
	return r.workBack(ctx, account, day, before)
}

// workBack takes all later bookings from the present balance.
func (r *reader) workBack(ctx context.Context, account hibiscus.Account, day hibiscus.Date, before []Transaction) (PastBalance, error) {
	_, since, err := r.bookedAfter(ctx, account, day, 0)
	if err != nil || account.Balance == nil {
		return PastBalance{}, err
	}
	worked, stated := *account.Balance-since, before[0].balance
	switch {
	case slices.ContainsFunc(before, func(t Transaction) bool { return t.balance == worked }):
		return PastBalance{Balance: &worked, Day: day}, nil
	case stated == 0:
		return PastBalance{&worked, day, "The bank gave no balance for that day. This one is worked back from the latest, and is wrong if Hibiscus lacks a booking since."}, nil
	}
	return PastBalance{&stated, day, fmt.Sprintf("Not certain: this is the bank's balance after the last booking that Hibiscus has up to that day, "+
		"but working back from the latest gives %s. Bookings are missing or doubled, so check the bank's statement.", worked)}, nil
}

// lastDayUpTo gives the bookings of the last day that has any, newest first.
func (r *reader) lastDayUpTo(ctx context.Context, account hibiscus.Account, day hibiscus.Date) (last []Transaction, err error) {
	for bookings, err := range r.days(ctx, []hibiscus.Account{account}, hibiscus.TransactionFilter{To: day}) {
		if last = slices.DeleteFunc(bookings, func(t Transaction) bool { return r.isPending(ctx, t) }); len(last) > 0 || err != nil {
			return last, err
		}
	}
	return nil, nil
}

// bookedAfter gives the first booking after a day, and the sum of all up to another.
func (r *reader) bookedAfter(ctx context.Context, account hibiscus.Account, day, until hibiscus.Date) (first Transaction, sum sepa.Amount, err error) {
	for t, err := range r.bookings(ctx, []hibiscus.Account{account}, hibiscus.TransactionFilter{From: day + 1, To: until}) {
		if err != nil {
			return first, 0, err
		}
		if t.Date <= account.AsOf && !r.isPending(ctx, t) { // the balance holds no other
			first, sum = t, sum+t.Amount
		}
	}
	return first, sum, nil
}
