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
	// rowDetails is the same for what only some rows show, with its keys.
	rowDetails = 56
	maxText    = 2_000
	maxIBAN    = 34
	// maxLabel is for the name of a group or an account.
	maxLabel = 120

	ellipsis = "…"
)

func jsonSize(value any) int {
	encoded, _ := json.Marshal(value) // results always encode
	return len(encoded)
}

func textSize(text string) int { return jsonSize(text) - len(`""`) }

// shorten cuts a text that is over the limit, and marks the cut.
func shorten(text string, limit int) string {
	if textSize(text) <= limit {
		return text
	}
	runes := []rune(text)
	kept := sort.Search(min(len(runes), limit), func(i int) bool { return textSize(string(runes[:i+1])+ellipsis) > limit })
	return string(runes[:kept]) + ellipsis
}

// fit shortens the longest texts until all together are within the budget. It
// reports whether it cut any.
func fit(texts []*string, budget int) (cut bool) {
	sizes := make([]int, len(texts))
	for i, text := range texts {
		sizes[i] = textSize(*text)
	}
	limit := sort.Search(maxText, func(limit int) bool {
		sum := 0
		for _, size := range sizes {
			sum += min(size, limit+1)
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
