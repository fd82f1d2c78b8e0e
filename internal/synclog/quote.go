package synclog

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

const maxQuote = 160

var (
	longNumber     = regexp.MustCompile(`\d[\d ]{2,}\d`)
	mentionsSecret = regexp.MustCompile(`(?i)\b(pin|\w*tan)s?\b|passw|kennw`)
	bankSaid       = lang.New(`The bank said: "%s"`, "Meldung der Bank: „%s“")
)

// BankSaid is the only text that is ever quoted from the log: the bank's code
// and words for a refusal. The words are left out if they could hold a secret.
// It is not for a client with hidden accounts, since the words may name one.
func (f Finding) BankSaid(secrets []string) lang.Text {
	if f.reply == "" {
		return lang.Text{}
	}
	code, words, _ := strings.Cut(f.reply, " ")
	if mentionsSecret.MatchString(words) || slices.ContainsFunc(secrets, func(s string) bool { return s != "" && strings.Contains(words, s) }) {
		return bankSaid.With(code)
	}
	printable := slices.DeleteFunc([]rune(code+" "+longNumber.ReplaceAllString(words, "...")), func(r rune) bool { return !unicode.IsPrint(r) })
	return bankSaid.With(strings.TrimSpace(string(printable[:min(len(printable), maxQuote)])))
}
