package ledger

import (
	"strings"
	"unicode/utf8"
)

// Sizes are in a model's tokens, estimated on the high side.
const (
	// resultTokens is for a page of up to DefaultLimit rows.
	resultTokens = 7_500
	// rowTokens is for the keys and numbers of a row.
	rowTokens = 42
	// A text is never cut to less than leastTokens, so that an IBAN stays whole.
	leastTokens = 26
	mostTokens  = 1_000
	// labelTokens is for the name of a group or an account.
	labelTokens = 80

	ellipsis = "…"
)

// tenths estimates a character in tenths of a token, as it costs in gibberish.
// Only a run of one kind is cheaper than a token a byte.
func tenths(before, r rune) int {
	switch {
	case strings.ContainsRune(`<>&"\`, r): // escaped in JSON
		return 30
	case kind(r) != 0 && kind(r) == kind(before):
		return 6
	}
	return 10 * utf8.RuneLen(r)
}

func kind(r rune) rune {
	switch {
	case 'a' <= r && r <= 'z' || r == ' ':
		return 'a'
	case 'A' <= r && r <= 'Z':
		return 'A'
	case '0' <= r && r <= '9':
		return '0'
	}
	return 0
}

// measure gives the size of a text, and how many of its bytes are within limit.
func measure(text string, limit int) (size, within int) {
	sum, before := 0, rune(0)
	for i, r := range text {
		if sum, before = sum+tenths(before, r), r; sum <= 10*limit {
			within = i + utf8.RuneLen(r)
		}
	}
	return (sum + 9) / 10, within
}

func tokens(text string) int {
	size, _ := measure(text, 0)
	return size
}

// shorten cuts a text that is over the limit, and marks the cut.
func shorten(text string, limit int) string {
	if size, within := measure(text, limit); size > limit {
		return text[:within] + ellipsis
	}
	return text
}

// fit shortens the longest texts until all together are within the budget. It
// reports whether it cut any.
func fit(texts []*string, budget int) (cut bool) {
	sizes := make([]int, len(texts))
	for i, text := range texts {
		sizes[i] = tokens(*text)
	}
	limit := mostTokens
	for ; limit > leastTokens; limit-- {
		sum := 0
		for _, size := range sizes {
			sum += min(size, limit)
		}
		if sum <= budget {
			break
		}
	}
	for i, text := range texts {
		if sizes[i] > limit {
			*text, cut = shorten(*text, limit-1), true
		}
	}
	return cut
}
