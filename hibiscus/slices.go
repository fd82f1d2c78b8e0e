package hibiscus

import (
	"iter"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// Hibiscus has no paging and takes one call at a time, so a long list would
// hold up everyone else. It is read in slices of days instead, each sized by
// how dense and how slow the one before it was.
const (
	// sliceTime is what the rows of a slice should take, on top of the call itself.
	sliceTime                  = 1200 * time.Millisecond
	minSliceRows, maxSliceRows = 200, 8000
	smallSliceRows             = 1500

	wholeDays = 45 // a period up to this long is one slice
	firstDays = 16
	// restDays is the length at which a slice takes all that is left: rows are sparse by then.
	restDays = 1500
)

// slice is a period to read. A zero end is open.
type slice struct {
	// from is raised by a reader whose list Hibiscus has cut, to the first day that it has whole.
	from, to Date
	// part is false if this is the whole period.
	part bool
	// small is set by a reader that wants the next slice to have few rows.
	small bool

	rows   int
	latest Date
	took   time.Duration
}

// slices divides a period, the latest days first. The loop's body must fill in
// what it found. A list of one payee is short, and is asked for whole.
func (c *Client) slices(from, to Date, onePayee bool) iter.Seq[*slice] {
	return func(yield func(*slice) bool) {
		today := DateOf(time.Now())
		for days, most, first := firstDays, wholeDays, true; ; most, first = days*3/2, false {
			s, end := &slice{from: from, to: to, part: !first}, today
			if to != 0 {
				end = min(to, today)
			}
			if !onePayee && days < restDays && int(end-from) >= most {
				s.from, s.part = end-Date(days)+1, true
			}
			if !yield(s) || s.from <= from {
				return
			}
			to, days = s.from-1, s.nextDays(days, time.Duration(c.callTime.Load()))
		}
	}
}

// nextDays grows with care, as dense years may follow empty ones, and faster
// where a call costs much by itself.
func (s *slice) nextDays(days int, callTime time.Duration) int {
	days = min(days*(2+int(callTime/(400*time.Millisecond))), restDays)
	if s.rows == 0 {
		return days
	}
	budget := min(max(sliceTime, callTime), 3*time.Second)
	fitting := int64(s.rows) * int64(budget) / int64(max(s.took-callTime, 1))
	rows := min(max(fitting, minSliceRows), maxSliceRows)
	if s.small {
		rows = min(rows, smallSliceRows)
	}
	return int(max(1, min(int64(days), int64(s.latest-s.from+1)*rows/int64(s.rows))))
}

// note counts the rows of one call.
func (s *slice) note(rows int, latest Date, took time.Duration) {
	s.rows, s.latest, s.took = s.rows+rows, max(s.latest, latest), s.took+took
}

// namesOnePayee is false also for a name so short that it is part of many.
func namesOnePayee(iban sepa.IBAN, name string) bool {
	return iban != "" || literals(name) >= 5
}

// likeName is for a search text, which Hibiscus puts into an SQL LIKE as it is. What could cause an
// SQL error there stands for any character: a backslash, and all that MariaDB's latin1 tables lack.
func likeName(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '\\' || r == '%' || r > unicode.MaxLatin1 || unicode.IsControl(r) {
			return '_'
		}
		return r
	}, text)
}

// literals counts the characters of a search text that narrow the search.
func literals(text string) int {
	return utf8.RuneCountInString(strings.ReplaceAll(likeName(text), "_", ""))
}

// likeIBAN also matches an IBAN that was stored in groups of four. A group that
// repeats is left out: matching it at every place could take the database long.
func likeIBAN(iban sepa.IBAN) string {
	var pattern []string
	for group := range strings.FieldsSeq(sepa.IBAN(likeName(string(iban))).Grouped()) {
		if len(pattern) == 0 || group != pattern[len(pattern)-1] {
			pattern = append(pattern, group)
		}
	}
	return strings.Join(pattern, "%")
}

func holdsIBAN(text string, iban sepa.IBAN) bool {
	return strings.Contains(sepa.Compact(text), sepa.Compact(string(iban)))
}
