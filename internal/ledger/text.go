package ledger

import (
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/encoding/charmap"
	"golang.org/x/text/unicode/norm"
)

// visible drops control and invisible characters, in which a stranger could
// hide words from the user but not from the model, and evens out white space.
func visible(text string) string {
	text = norm.NFC.String(strings.Map(func(r rune) rune {
		const blankBraille = '\u2800'
		switch {
		case ' ' <= r && r <= '~':
			return r
		case unicode.IsSpace(r):
			return ' '
		case !unicode.IsGraphic(r), r == blankBraille, unicode.In(r, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point):
			return -1
		}
		return r
	}, mended(text)))
	if strings.Contains(text, "  ") {
		return strings.Join(strings.Fields(text), " ")
	}
	return strings.TrimSpace(text)
}

var misreadLetter = regexp.MustCompile(`Ã[\x{80}-\x{bf}„–œŸ‰]`)

// mended gives "Müller" for "MÃ¼ller": UTF-8 that a bank took for Latin-1 or Windows-1252.
func mended(text string) string {
	if !strings.Contains(text, "Ã") {
		return text
	}
	return misreadLetter.ReplaceAllStringFunc(text, func(pair string) string {
		second := []rune(pair)[1]
		if asByte, ok := charmap.Windows1252.EncodeRune(second); ok {
			second = rune(asByte)
		}
		return string('À' + second - 0x80)
	})
}
