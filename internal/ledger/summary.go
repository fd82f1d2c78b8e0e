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
	NextCursor   string       `json:"next_cursor,omitempty" jsonschema:"Pass it as cursor for the groups that the last one stands for."`
}

// Summarize adds up the matches, by month unless by says otherwise. limit and
// cursorText are those of the groups, as [Ledger.List] has them for rows.
func (l Ledger) Summarize(ctx context.Context, f Filter, by GroupBy, limit int, cursorText string) (Summary, error) {
	if by = cmp.Or(by, ByMonth); !slices.Contains([]GroupBy{ByMonth, ByCategory, ByCounterparty}, by) {
		return Summary{}, fmt.Errorf("group_by %.40q is not known; choose month, category or counterparty", by)
	}
	if limit < 0 || limit > MaxLimit {
		return Summary{}, errLimit
	}
	f, leftOut, err := f.checked()
	if err != nil {
		return Summary{}, err
	}
	from, err := readCursor(cursorText, question{f, by})
	if err != nil {
		return Summary{}, err
	}
	summary, err := ask(ctx, l, func(ctx context.Context, r *reader) (Summary, error) {
		return r.summarize(ctx, question{f, by}, limit, from)
	})
	summary.AddNote(leftOut)
	return summary, err
}

// totals collects a summary.
type totals struct {
	by                 GroupBy
	all, own, reversed Sums
	groups             tally
	booked             period
	// reversals wait until it is known whether what they undo is in the period.
	reversals []Transaction
}

func (s *totals) reset() { *s = totals{by: s.by, groups: tally{}} }

func (s *totals) add(t Transaction) bool {
	s.booked = period{from: t.Date, to: max(s.booked.to, t.Date)}
	if t.reversal {
		s.reversals = append(s.reversals, t)
	} else {
		s.count(t)
	}
	return true
}

func (s *totals) count(t Transaction) {
	switch sums := sumsOf(t.Amount); {
	case t.OwnTransfer:
		s.own.add(sums)
	case t.Reversed:
		s.reversed.add(sums)
	default:
		s.all.add(sums)
		s.groups.add(s.by.key(t), sums)
	}
}

func (r *reader) summarize(ctx context.Context, q question, limit int, from cursor) (Summary, error) {
	s, err := r.newScan(q.Filter, cursor{MaxID: from.MaxID})
	if err != nil {
		return Summary{}, err
	}
	found := &totals{by: q.groupBy}
	found.reset()
	findings, err := s.run(ctx, found)
	if err != nil {
		return Summary{}, err
	}
	for _, t := range found.reversals {
		t.Reversed = r.reversed[t.ID]
		found.count(t)
	}
	if undone := found.reversed; undone.Count > 0 {
		findings.AddNote(fmt.Sprintf("Bookings that were reversed (Storno) or sent back, and their reversals, are neither income nor expenses: "+
			"%d are left out, with %s in and %s out.", undone.Count, undone.Income, undone.Expenses))
	}

	booked, own := found.booked, found.own
	asked := period{from: cmp.Or(q.From, booked.from), to: cmp.Or(q.To, booked.to)}
	if q.From != 0 && q.To == 0 { // "since March" runs up to now
		asked.to = max(booked.to, r.Today, q.From)
	}
	summary := Summary{
		Findings: findings, From: asked.from, To: asked.to, Sums: found.all, GroupBy: q.groupBy,
		OwnTransfers: OwnTransfers{Count: own.Count, Incoming: own.Income, Outgoing: own.Expenses, Net: own.Net},
	}
	if q.groupBy == ByMonth {
		summary.Groups = found.groups.byMonth(asked, booked)
		return summary, nil
	}
	skipped := min(int(from.Count), len(found.groups))
	if skipped > 0 {
		summary.AddNote(fmt.Sprintf("The %d largest groups were on the pages before. The totals hold them too.", skipped))
	}
	var listed int
	if summary.Groups, listed = found.groups.bySize(skipped, limit); listed < len(summary.Groups) {
		summary.NextCursor = cursor{MaxID: s.maxID, Count: uint32(skipped + listed)}.write(q)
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
