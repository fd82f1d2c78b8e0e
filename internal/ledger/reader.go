package ledger

import (
	"cmp"
	"context"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// reader reads bookings for one call, as the client may see them.
type reader struct {
	Ledger
	view    policy.View
	visible []hibiscus.Account
	// own has the owner's accounts by IBAN and by national number, and byID has all of them.
	own        map[string][]hibiscus.ID
	byID       map[hibiscus.ID]hibiscus.Account
	cards      map[hibiscus.ID]bool
	currencies map[hibiscus.ID]string
	// reversed has the bookings read so far that were undone, and those that undid them.
	reversed map[hibiscus.ID]bool
	// pending has the pending bookings of each account that was asked about.
	pending map[hibiscus.ID][]hibiscus.ID
	// odd has the bookings that were left out because they cannot be read.
	odd map[hibiscus.ID]bool
}

func newReader(l Ledger, accounts []hibiscus.Account) *reader {
	r := &reader{
		Ledger: l, view: l.Client.View(accounts), own: map[string][]hibiscus.ID{}, byID: map[hibiscus.ID]hibiscus.Account{},
		cards: map[hibiscus.ID]bool{}, currencies: map[hibiscus.ID]string{},
		reversed: map[hibiscus.ID]bool{}, pending: map[hibiscus.ID][]hibiscus.ID{}, odd: map[hibiscus.ID]bool{},
	}
	for _, account := range accounts {
		r.byID[account.ID], r.cards[account.ID], r.currencies[account.ID] = account, isCardAccount(account), currencyOf(account)
		if r.view.Sees(account.ID) {
			r.visible = append(r.visible, account)
		}
		number, _ := account.Fields["kontonummer"].(string)
		bankCode, _ := account.Fields["blz"].(string)
		for _, name := range []string{string(account.IBAN), nationalName(number, bankCode)} {
			if name != "" {
				r.own[name] = append(r.own[name], account.ID)
			}
		}
	}
	return r
}

// bookings yields those of the accounts, newest first. An error comes only after a whole day.
func (r *reader) bookings(ctx context.Context, accounts []hibiscus.Account, f hibiscus.TransactionFilter) iter.Seq2[Transaction, error] {
	return func(yield func(Transaction, error) bool) {
		undone := reversals{paired: r.reversed}
		for day, err := range r.days(ctx, accounts, f) {
			if err != nil {
				yield(Transaction{}, err)
				return
			}
			undone.see(day)
			for _, t := range day {
				if !yield(t, nil) {
					return
				}
			}
		}
	}
}

// days yields the bookings of each day that has any. It uses one slice for all of them.
func (r *reader) days(ctx context.Context, accounts []hibiscus.Account, f hibiscus.TransactionFilter) iter.Seq2[[]Transaction, error] {
	f.KeepOdd = true
	if len(accounts) == 1 {
		f.Account = accounts[0].ID
	}
	chosen := map[hibiscus.ID]bool{}
	for _, account := range accounts {
		chosen[account.ID] = true
	}
	return func(yield func([]Transaction, error) bool) {
		if len(accounts) == 0 {
			return
		}
		var day []Transaction
		moves := subAccountMoves{reader: r, period: period{f.From, f.To}}
		for booking, err := range r.Hibiscus.Transactions(ctx, f) {
			if err != nil {
				yield(nil, err)
				return
			}
			if !chosen[booking.Account] && booking.Account != 0 { // an unreadable account may be any
				continue
			}
			if booking.Unreadable != "" {
				r.odd[booking.ID] = true
				continue
			}
			if len(day) > 0 && day[0].Date != booking.Date {
				if !yield(day, nil) {
					return
				}
				day = day[:0]
			}
			t := r.show(booking)
			if t.OwnTransfer, err = moves.isOwnTransfer(ctx, booking); err != nil {
				yield(nil, err)
				return
			}
			day = append(day, t)
		}
		if len(day) > 0 {
			yield(day, nil)
		}
	}
}

// oddNote names the bookings that were left out, if there are any.
func (r *reader) oddNote() string {
	const mostNamed = 5
	ids := slices.Sorted(maps.Keys(r.odd))
	if len(ids) == 0 {
		return ""
	}
	return fmt.Sprintf("Bookings left out, because Hibiscus holds no readable account, date or amount for them: %d, with ids such as %v. The owner can correct them there.",
		len(ids), ids[:min(len(ids), mostNamed)])
}

const (
	// pendingDays is how long a booking may stay pending.
	pendingDays = 14
	// asideWait is the time for a read that only adds to an answer.
	asideWait = 5 * time.Second
)

// isPending is false also where Hibiscus cannot tell.
func (r *reader) isPending(ctx context.Context, t Transaction) bool {
	if t.Date < r.Today-pendingDays {
		return false
	}
	ids, asked := r.pending[t.Account]
	if !asked {
		ctx, cancel := context.WithTimeout(ctx, asideWait)
		defer cancel()
		ids, _ = r.Hibiscus.PendingBookings(ctx, t.Account, pendingDays+1)
		r.pending[t.Account] = ids
	}
	return slices.Contains(ids, t.ID)
}

func (r *reader) text(text string) string { return r.view.Text(visible(text)) }

// choose gives the account with that id, or for none all that are visible.
func (r *reader) choose(id hibiscus.ID) ([]hibiscus.Account, error) {
	if id == 0 {
		return r.visible, nil
	}
	i := slices.IndexFunc(r.visible, func(a hibiscus.Account) bool { return a.ID == id })
	if i < 0 {
		return nil, fmt.Errorf("account_id: No matching Hibiscus account found. Leave it out, or choose from: %s.", r.choices())
	}
	return r.visible[i : i+1], nil
}

func (r *reader) choices() string {
	var choices []string
	for _, account := range r.visible {
		choices = append(choices, fmt.Sprintf("%s (%q, %s)", account.ID, shorten(r.text(account.Label), maxLabel), currencyOf(account)))
	}
	return cmp.Or(strings.Join(choices, ", "), "none")
}

const defaultCurrency = "EUR"

func currencyOf(account hibiscus.Account) string {
	return cmp.Or(strings.ToUpper(visible(account.Currency)), defaultCurrency)
}
