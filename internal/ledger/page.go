package ledger

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// How many rows a page has.
const (
	DefaultLimit = 50
	MaxLimit     = 500
)

// Page is some of the matches of a filter, newest first.
type Page struct {
	Count int         `json:"count" jsonschema:"Of all matches, on all pages."`
	Total sepa.Amount `json:"total" jsonschema:"The sum of all matches, own transfers included: a decimal such as -1234.50."`
	Findings
	Transactions []Transaction `json:"transactions" jsonschema:"One page, newest first. Expenses are negative."`
	NextCursor   *string       `json:"next_cursor" jsonschema:"Pass it as cursor for more rows. It is null on the last page."`
}

// List gives up to limit matches, or DefaultLimit for zero. cursorText is empty
// for the first page, and then the NextCursor of the page before.
func (l Ledger) List(ctx context.Context, f Filter, limit int, cursorText string) (Page, error) {
	if limit = cmp.Or(limit, DefaultLimit); limit < 1 || limit > MaxLimit {
		return Page{}, fmt.Errorf("limit must be from 1 to %d; next_cursor leads to further rows", MaxLimit)
	}
	f, leftOut, err := f.checked()
	if err != nil {
		return Page{}, err
	}
	from, err := readCursor(cursorText, f)
	if err != nil {
		return Page{}, err
	}
	page, err := ask(ctx, l, func(ctx context.Context, r *reader) (Page, error) { return r.page(ctx, f, limit, from) })
	page.AddNote(leftOut)
	return page, err
}

// page reads all matches for the first page. For a later one it starts at the
// cursor's day and stops when the page is full.
func (r *reader) page(ctx context.Context, f Filter, limit int, from cursor) (Page, error) {
	first, next, more := from == cursor{}, from, false
	rows := []Transaction{}
	findings, err := r.scan(ctx, f, from, func(t Transaction) bool {
		switch {
		case t.Date == from.Date && t.ID >= from.ID:
			return true
		case len(rows) < limit:
			rows = append(rows, t)
			next.Date, next.ID = t.Date, t.ID
		default:
			more = true
		}
		if first {
			next.Count, next.Total, next.MaxID = next.Count+1, next.Total+t.Amount, max(next.MaxID, t.ID)
		}
		return first || !more
	})
	if err != nil {
		return Page{}, err
	}

	page := Page{Count: int(next.Count), Total: next.Total, Findings: findings, Transactions: rows}
	if more {
		next.ByWords = findings.byWords
		page.NextCursor = new(next.write(f))
	}
	wanted := newMatcher(f, from)
	for i := range rows {
		rows[i].dropIdleDetails(wanted.hits)
	}
	if fitRows(rows, max(limit, DefaultLimit)) {
		page.AddNote("Long texts were cut at " + ellipsis + " to keep the page small. A lower limit leaves them more room.")
	}
	return page, nil
}

// fitRows shortens the rows' texts to the room of that many rows, and reports whether it cut any.
func fitRows(rows []Transaction, room int) (cut bool) {
	const keySize, leastDetail = len(`,"ultimate_party":""`), 8
	var texts, details []*string
	textRoom, detailRoom := room*rowText, room*rowDetails
	for i := range rows {
		row := &rows[i]
		row.IBAN = shorten(row.IBAN, maxIBAN)
		texts, textRoom = append(texts, &row.Counterparty, &row.Purpose, &row.Category), textRoom-len(row.IBAN)
		for _, detail := range row.details() {
			if *detail != "" {
				details, detailRoom = append(details, detail), detailRoom-keySize
			}
		}
	}
	cut = fit(texts, textRoom)
	return fit(details, max(detailRoom, len(details)*leastDetail)) || cut
}
