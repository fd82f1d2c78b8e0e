package ledger

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// GroupBy is what the groups of a summary have in common.
type GroupBy string

// The ways to group.
const (
	ByMonth        GroupBy = "month"
	ByCategory     GroupBy = "category"
	ByCounterparty GroupBy = "counterparty"
)

// Sums are exact to the cent.
type Sums struct {
	Count    int         `json:"count"`
	Income   sepa.Amount `json:"income"`
	Expenses sepa.Amount `json:"expenses" jsonschema:"Negative: a decimal such as -1234.50."`
	Net      sepa.Amount `json:"net"`
}

func sumsOf(amount sepa.Amount) Sums {
	return Sums{Count: 1, Income: max(amount, 0), Expenses: min(amount, 0), Net: amount}
}

func (s *Sums) add(other Sums) {
	*s = Sums{s.Count + other.Count, s.Income + other.Income, s.Expenses + other.Expenses, s.Net + other.Net}
}

// OwnTransfers are the bookings between the owner's accounts. A transfer is two
// of them if both of its accounts are asked about.
type OwnTransfers struct {
	Count    int         `json:"count"`
	Incoming sepa.Amount `json:"incoming"`
	Outgoing sepa.Amount `json:"outgoing"`
	Net      sepa.Amount `json:"net"`
}

// Summary adds up all matches of a filter.
type Summary struct {
	Findings
	From hibiscus.Date `json:"from" jsonschema:"As asked, or else the day of the first match."`
	To   hibiscus.Date `json:"to" jsonschema:"As asked, or else today if from was given, or else the day of the last match."`
	// Sums are those of the groups, and hold no own transfer.
	Sums
	OwnTransfers OwnTransfers `json:"own_transfers" jsonschema:"Bookings between the user's own accounts. They are in no other figure."`
	GroupBy      GroupBy      `json:"group_by"`
	Groups       []Group      `json:"groups" jsonschema:"Months oldest first, other groups largest first."`
}

// Summarize adds up the matches, by month unless by says otherwise.
func (l Ledger) Summarize(ctx context.Context, f Filter, by GroupBy) (Summary, error) {
	if by = cmp.Or(by, ByMonth); !slices.Contains([]GroupBy{ByMonth, ByCategory, ByCounterparty}, by) {
		return Summary{}, fmt.Errorf("group_by %.40q is not known; choose month, category or counterparty", by)
	}
	f, leftOut, err := f.checked()
	if err != nil {
		return Summary{}, err
	}
	summary, err := ask(ctx, l, func(ctx context.Context, r *reader) (Summary, error) { return r.summarize(ctx, f, by) })
	summary.AddNote(leftOut)
	return summary, err
}

func (r *reader) summarize(ctx context.Context, f Filter, by GroupBy) (Summary, error) {
	var all, own Sums
	var booked period
	groups := tally{}
	findings, err := r.scan(ctx, f, cursor{}, func(t Transaction) bool {
		booked = period{from: t.Date, to: max(booked.to, t.Date)}
		if t.OwnTransfer {
			own.add(sumsOf(t.Amount))
		} else {
			all.add(sumsOf(t.Amount))
			groups.add(by.key(t), sumsOf(t.Amount))
		}
		return true
	})
	if err != nil {
		return Summary{}, err
	}

	asked := period{from: cmp.Or(f.From, booked.from), to: cmp.Or(f.To, booked.to)}
	if f.From != 0 && f.To == 0 { // "since March" runs up to now
		asked.to = max(booked.to, r.today, f.From)
	}
	summary := Summary{
		Findings: findings, From: asked.from, To: asked.to, Sums: all, GroupBy: by,
		OwnTransfers: OwnTransfers{Count: own.Count, Incoming: own.Income, Outgoing: own.Expenses, Net: own.Net},
	}
	if by == ByMonth {
		summary.Groups = groups.byMonth(asked, booked)
	} else {
		summary.Groups = groups.bySize()
	}
	return summary, nil
}

func (by GroupBy) key(t Transaction) string {
	switch by {
	case ByCategory:
		return cmp.Or(t.Category, none)
	case ByCounterparty:
		return cmp.Or(t.party(), t.IBAN, none)
	}
	return t.Date.Format(monthLayout)
}
