package ledger

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

// cursor is a place in a listing. It needs no state on the server, and grants
// nothing: the client's limits are applied anew to every page.
type cursor struct {
	// Date and ID are those of the last row shown, so new rows cannot shift the place.
	// A summary's cursor has neither, and its Count is that of the groups shown.
	Date hibiscus.Date
	ID   hibiscus.ID
	// MaxID keeps later bookings out, so that the pages add up to Count and Total.
	MaxID hibiscus.ID
	Count uint32
	Total sepa.Amount
	// Rank is how well the first page's matches fit.
	Rank ranking
	// Since is the oldest day that the first page had time for, or zero.
	Since hibiscus.Date
}

var (
	errBadCursor   = errors.New("cursor is damaged or not from this tool; pass next_cursor exactly as it came, or leave it out to start again")
	errOtherFilter = errors.New("cursor belongs to other filters; repeat the filters of the call that gave it, or leave it out to start again")
)

const (
	checkBytes    = 4
	maxCursorText = 100
)

// question is what a cursor belongs to. groupBy is empty for a list.
type question struct {
	Filter
	groupBy GroupBy
}

// write gives the fields, a check of the question, and a check of both.
func (c cursor) write(q question) string {
	var data []byte
	for _, field := range []int64{int64(c.Date), int64(c.ID), int64(c.MaxID), int64(c.Count), int64(c.Total), int64(c.Rank.text), int64(c.Rank.anyText), int64(c.Since)} {
		data = binary.AppendVarint(data, field)
	}
	data = append(data, q.checksum()...)
	return base64.RawURLEncoding.EncodeToString(append(data, checksum(data)...))
}

// readCursor gives the zero cursor for no text.
func readCursor(text string, q question) (cursor, error) {
	if text = strings.TrimSpace(text); text == "" {
		return cursor{}, nil
	}
	if len(text) > maxCursorText {
		return cursor{}, errBadCursor
	}
	data, err := base64.RawURLEncoding.Strict().DecodeString(text)
	end := len(data) - checkBytes
	if err != nil || end < checkBytes || !bytes.Equal(data[end:], checksum(data[:end])) {
		return cursor{}, errBadCursor
	}
	if !bytes.HasSuffix(data[:end], q.checksum()) {
		return cursor{}, errOtherFilter
	}
	fields := bytes.NewReader(data)
	next := func() int64 {
		field, _ := binary.ReadVarint(fields) // a bad one fails the comparison below
		return field
	}
	c := cursor{
		Date: hibiscus.Date(next()), ID: hibiscus.ID(next()), MaxID: hibiscus.ID(next()), Count: uint32(next()), Total: sepa.Amount(next()),
		Rank: ranking{fitness(next()), fitness(next())}, Since: hibiscus.Date(next()),
	}
	if c.write(q) != text || !c.within(q) {
		return cursor{}, errBadCursor
	}
	return c, nil
}

// within checks the values that are sent to Hibiscus, since a client can forge a cursor.
func (c cursor) within(q question) bool {
	isDay := func(d hibiscus.Date) bool {
		_, err := hibiscus.ParseDate(d.String())
		return err == nil && d >= q.From && (q.To == 0 || d <= q.To)
	}
	if _, err := hibiscus.ParseID(c.MaxID.String()); err != nil {
		return false
	}
	if q.groupBy != "" {
		return c.Date == 0 && c.Since == 0
	}
	return isDay(c.Date) && (c.Since == 0 || isDay(c.Since) && c.Since <= c.Date)
}

// checksum is the same for all spellings of one question.
func (q question) checksum() []byte {
	text := fmt.Appendf(nil, "%d %d %d %v %v %v %t %s", q.Account, q.From, q.To, q.Min, q.Max, q.Amount, q.Unmatched, q.groupBy)
	for _, phrase := range append([]string{q.Text, q.Category}, q.AnyText...) {
		text = fmt.Appendf(text, " %q", bills.Fold(visible(phrase)))
	}
	return checksum(text)
}

func checksum(data []byte) []byte {
	sum := sha256.Sum256(data)
	return sum[:checkBytes]
}
