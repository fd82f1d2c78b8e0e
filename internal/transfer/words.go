package transfer

import (
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

var umlauts = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss")

// words gives the runs of letters and digits in a text, as banks leave them:
// without letter case, accents or umlauts.
func words(text string) []string {
	plain := strings.Map(func(r rune) rune {
		if unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(umlauts.Replace(norm.NFC.String(strings.ToLower(text)))))
	return strings.FieldsFunc(plain, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

// squeeze joins words so that "RE-900", "re 900" and "RE900" are equal, but not "1-12" and "11-2".
func squeeze(words []string) string {
	var joined strings.Builder
	for i, word := range words {
		if i > 0 && isDigit(words[i-1][len(words[i-1])-1]) && isDigit(word[0]) {
			joined.WriteByte('-')
		}
		joined.WriteString(word)
	}
	return joined.String()
}

func isDigit(b byte) bool { return '0' <= b && b <= '9' }

// hasWords reports whether a text holds a phrase as whole words: "RE-900" is not in "RE-9001".
func hasWords(text, phrase string) bool {
	all, wanted := words(text), squeeze(words(phrase))
	for start := range all {
		for end := start + 1; end <= len(all); end++ {
			if part := squeeze(all[start:end]); part == wanted {
				return true
			} else if !strings.HasPrefix(wanted, part) {
				break
			}
		}
	}
	return false
}
