package synclog

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const maxQuote = 160

var (
	longNumber     = regexp.MustCompile(`\d[\d ]{2,}\d`)
	mentionsSecret = regexp.MustCompile(`(?i)\b(pin|\w*tan)s?\b|passw|kennw`)
)

// BankSaid is the only text that is ever quoted from the log: the bank's code
// and words for a refusal. The words are left out if they could hold a secret.
// It is not for a client with hidden accounts, since the words may name one.
func (f Finding) BankSaid(secrets []string) string {
	code, words, _ := strings.Cut(f.reply, " ")
	if mentionsSecret.MatchString(words) || slices.ContainsFunc(secrets, func(s string) bool { return s != "" && strings.Contains(words, s) }) {
		return code
	}
	printable := slices.DeleteFunc([]rune(code+" "+longNumber.ReplaceAllString(words, "...")), func(r rune) bool { return !unicode.IsPrint(r) })
	return strings.TrimSpace(string(printable[:min(len(printable), maxQuote)]))
}
