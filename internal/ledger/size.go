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
func tenths(r rune) int {
	switch {
	case 'a' <= r && r <= 'z' || r == ' ':
		return 6
	case 'A' <= r && r <= 'Z' || '0' <= r && r <= '9':
		return 7
	case strings.ContainsRune(`<>&"\`, r): // escaped in JSON
		return 30
	}
	return 10 * utf8.RuneLen(r)
}

func tokens(text string) int {
	sum := 0
	for _, r := range text {
		sum += tenths(r)
	}
	return (sum + 9) / 10
}

// shorten cuts a text that is over the limit, and marks the cut.
func shorten(text string, limit int) string {
	sum := 0
	for i, r := range text {
		if sum += tenths(r); sum > 10*limit {
			return text[:i] + ellipsis
		}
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
