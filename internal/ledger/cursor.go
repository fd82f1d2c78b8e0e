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
)

// cursor is a place in a listing. It needs no state on the server, and grants
// nothing: the client's limits are applied anew to every page.
type cursor struct {
	// Date and ID are those of the last row shown, so new rows cannot shift the place.
	Date hibiscus.Date
	ID   hibiscus.ID
	// MaxID keeps later bookings out, so that the pages add up to Count and Total.
	MaxID hibiscus.ID
	Count uint32
	Total sepa.Amount
	// ByWords is set if the first page found the text only word by word.
	ByWords bool
}

var (
	errBadCursor   = errors.New("cursor is damaged or not from this tool; pass next_cursor exactly as it came, or leave it out to start again")
	errOtherFilter = errors.New("cursor belongs to other filters; repeat the filters of the call that gave it, or leave it out to start again")
)

const (
	checkBytes    = 4
	maxCursorText = 100
)

// write gives the fields, a check of the filter, and a check of both.
func (c cursor) write(f Filter) string {
	var data []byte
	var byWords int64
	if c.ByWords {
		byWords = 1
	}
	for _, field := range []int64{int64(c.Date), int64(c.ID), int64(c.MaxID), int64(c.Count), int64(c.Total), byWords} {
		data = binary.AppendVarint(data, field)
	}
	data = append(data, f.checksum()...)
	return base64.RawURLEncoding.EncodeToString(append(data, checksum(data)...))
}

// readCursor gives the zero cursor for no text.
func readCursor(text string, f Filter) (cursor, error) {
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
	if !bytes.HasSuffix(data[:end], f.checksum()) {
		return cursor{}, errOtherFilter
	}
	fields := bytes.NewReader(data)
	next := func() int64 {
		field, _ := binary.ReadVarint(fields) // a bad one fails the comparison below
		return field
	}
	c := cursor{Date: hibiscus.Date(next()), ID: hibiscus.ID(next()), MaxID: hibiscus.ID(next()), Count: uint32(next()), Total: sepa.Amount(next()), ByWords: next() == 1}
	if c.write(f) != text || !c.within(f) {
		return cursor{}, errBadCursor
	}
	return c, nil
}

// within checks the values that are sent to Hibiscus, since a client can forge a cursor.
func (c cursor) within(f Filter) bool {
	_, dateErr := hibiscus.ParseDate(c.Date.String())
	_, idErr := hibiscus.ParseID(c.MaxID.String())
	return dateErr == nil && idErr == nil && c.Date >= f.From && (f.To == 0 || c.Date <= f.To)
}

// checksum is the same for all spellings of one filter.
func (f Filter) checksum() []byte {
	text := fmt.Appendf(nil, "%d %d %d %v %v %v", f.Account, f.From, f.To, f.Min, f.Max, f.Amount)
	for _, phrase := range append([]string{f.Text, f.Category}, f.AnyText...) {
		text = fmt.Appendf(text, " %q", fold(visible(phrase)))
	}
	return checksum(text)
}

func checksum(data []byte) []byte {
	sum := sha256.Sum256(data)
	return sum[:checkBytes]
}
