package synclog

import (
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

const (
	ringSize   = 200
	minOverlap = 3
)

// freshRows gives the rows of now that were not in before, the newest first.
// Stamps have one-second steps and rows repeat, so only an overlap with the
// page before tells, and only if it fits in one place alone. If not, sure is
// false: rows may have been lost.
func freshRows(before, now []hibiscus.LogRow) (fresh []hibiscus.LogRow, sure bool) {
	if grown := len(now) - len(before); len(now) < ringSize && grown >= 0 && slices.Equal(now[grown:], before) {
		return now[:grown], true // the ring has not dropped a row yet
	}
	fits := 0
	for count := max(0, len(now)-len(before)); len(now)-count >= minOverlap; count++ {
		if fits == 1 && comesOnce(now[count-1]) {
			break // a second place would make this row both old and new
		}
		if old := now[count:]; slices.Equal(old, before[:len(old)]) {
			fresh = now[:count]
			fits++
		}
	}
	if fits == 1 {
		return fresh, true
	}
	// All that is newer than a new row is new, even if it equals an old one.
	for len(now) > 0 && slices.Contains(before, now[len(now)-1]) {
		now = now[:len(now)-1]
	}
	return now, false
}

// SameLog reports whether two pages that were read moments apart are of one
// Hibiscus: one continues the other, and they have rows in common.
func SameLog(a, b *hibiscus.Page) bool {
	_, forward := freshRows(a.Log, b.Log)
	_, backward := freshRows(b.Log, a.Log)
	return len(a.Log) > 0 && len(b.Log) > 0 && (forward || backward || slices.Equal(a.Log, b.Log))
}

// comesOnce tells two syncs of the same second apart, which are otherwise equal row by row.
func comesOnce(row hibiscus.LogRow) bool {
	return strings.HasPrefix(row.Message, "created transfer [ID: ") || strings.HasPrefix(row.Message, "deleted transfer [ID: ")
}
