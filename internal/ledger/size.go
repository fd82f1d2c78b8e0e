package ledger

import (
	"encoding/json"
	"sort"
)

// Sizes are bytes of JSON. A model's token is at least one byte, so they bound
// a result's tokens whatever a stranger writes.
const (
	// rowText is the average room for the texts of one row.
	rowText = 120
	// No text is cut below minText, so that an IBAN stays whole.
	minText = 34
	maxText = 2_000
	// maxLabel is for the name of a group or an account.
	maxLabel = 120

	ellipsis = "…"
)

func jsonSize(text string) int {
	quoted, _ := json.Marshal(text) // a string always encodes
	return len(quoted) - len(`""`)
}

// shorten cuts a text that is over the limit, and marks the cut.
func shorten(text string, limit int) string {
	if jsonSize(text) <= limit {
		return text
	}
	runes := []rune(text)
	kept := sort.Search(min(len(runes), limit), func(i int) bool { return jsonSize(string(runes[:i+1])+ellipsis) > limit })
	return string(runes[:kept]) + ellipsis
}

// fit shortens the longest texts until all together are within the budget. It
// reports whether it cut any.
func fit(texts []*string, budget int) (cut bool) {
	sizes := make([]int, len(texts))
	for i, text := range texts {
		sizes[i] = jsonSize(*text)
	}
	limit := minText + sort.Search(maxText-minText, func(extra int) bool {
		sum := 0
		for _, size := range sizes {
			sum += min(size, minText+extra+1)
		}
		return sum > budget
	})
	for i, text := range texts {
		if sizes[i] > limit {
			*text, cut = shorten(*text, limit), true
		}
	}
	return cut
}
