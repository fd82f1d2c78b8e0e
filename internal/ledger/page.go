package ledger

import (
	"cmp"
	"context"
	"fmt"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// How many rows a page has.
const (
	DefaultLimit = 50
	MaxLimit     = 500
)

var errLimit = fmt.Errorf("limit must be from 1 to %d; next_cursor leads to further rows", MaxLimit)

// Page is some of the matches of a filter, newest first.
type Page struct {
	Count        int           `json:"count" jsonschema:"Of all matches, on all pages."`
	Total        sepa.Amount   `json:"total" jsonschema:"The sum of all matches, own transfers included: a decimal such as -1234.50."`
	SearchedFrom hibiscus.Date `json:"searched_from,omitempty" jsonschema:"Comes if there was time only for the bookings from this day on. No figure holds older ones."`
	Findings
	DownloadURL  string        `json:"download_url,omitempty" jsonschema:"All matches as a CSV file, for the signed-in owner. On the first page, if the server has the owner's pages."`
	Transactions []Transaction `json:"transactions" jsonschema:"One page, newest first. Expenses are negative."`
	NextCursor   *string       `json:"next_cursor" jsonschema:"Pass it as cursor for more rows. It is null on the last page."`
}

// List gives up to limit matches, or DefaultLimit for zero. cursorText is empty
// for the first page, and then the NextCursor of the page before.
func (l Ledger) List(ctx context.Context, f Filter, limit int, cursorText string) (Page, error) {
	if limit = cmp.Or(limit, DefaultLimit); limit < 1 || limit > MaxLimit {
		return Page{}, errLimit
	}
	f, leftOut, err := f.checked()
	if err != nil {
		return Page{}, err
	}
	from, err := readCursor(cursorText, question{Filter: f})
	if err != nil {
		return Page{}, err
	}
	page, err := ask(ctx, l, func(ctx context.Context, r *reader) (Page, error) { return r.page(ctx, f, limit, from) })
	page.AddNote(leftOut)
	return page, err
}

// pageRows collects a page. For the first one it also sums up all matches.
type pageRows struct {
	limit      int
	from, next cursor
	rows       []Transaction
	more       bool
}

func (p *pageRows) reset() { p.next, p.rows, p.more = p.from, []Transaction{}, false }

func (p *pageRows) add(t Transaction) bool {
	switch {
	case t.Date == p.from.Date && t.ID >= p.from.ID:
		return true
	case len(p.rows) < p.limit:
		p.rows = append(p.rows, t)
		p.next.Date, p.next.ID = t.Date, t.ID
	default:
		p.more = true
	}
	if p.from != (cursor{}) {
		return !p.more
	}
	p.next.Count, p.next.Total, p.next.MaxID = p.next.Count+1, p.next.Total+t.Amount, max(p.next.MaxID, t.ID)
	return true
}

// page reads all matches for the first page. For a later one it starts at the
// cursor's day and stops when the page is full.
func (r *reader) page(ctx context.Context, f Filter, limit int, from cursor) (Page, error) {
	s, err := r.newScan(f, from)
	if err != nil {
		return Page{}, err
	}
	first := from == cursor{}
	s.newestWillDo = first && f.From == 0
	found := &pageRows{limit: limit, from: from}
	found.reset()
	findings, err := s.run(ctx, found)
	if err != nil {
		return Page{}, err
	}

	next, rows := found.next, found.rows
	next.Rank, next.Since = s.at.Rank, s.at.Since
	page := Page{Count: int(next.Count), Total: next.Total, SearchedFrom: next.Since, Findings: findings, Transactions: rows}
	if found.more {
		page.NextCursor = new(next.write(question{Filter: f}))
	}
	if first && page.Count > 0 && r.Link != nil {
		page.DownloadURL = r.Link(File{client: r.Client, filter: f, rank: next.Rank})
		if next.Since != 0 {
			page.AddNote("The file at download_url has the older ones too.")
		}
	}
	for i := range rows {
		rows[i].Reversed = r.reversed[rows[i].ID]
		rows[i].dropIdleDetails(s.match.hits)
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
