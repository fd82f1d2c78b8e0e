package ledger

import (
	"strings"
	"unicode"
	"unicode/utf8"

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
	}, text))
	if strings.Contains(text, "  ") {
		return strings.Join(strings.Fields(text), " ")
	}
	return strings.TrimSpace(text)
}

var (
	umlauts     = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue")
	plainLetter = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d")
)

// fold gives one spelling for what people type and what banks print: "Müller"
// and "MUELLER", "Café" and "CAFE", "H&M" and "H+M", "McDonald’s" and "MCDONALDS".
func fold(text string) string { return spell(text).folded }

// spelling is a folded text. bare has "muller", as card terminals print it.
type spelling struct{ folded, bare string }

func spell(text string) spelling {
	ascii := true
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '&':
			return '+'
		case r == '\'', r == '`':
			return -1
		case r < utf8.RuneSelf:
			return unicode.ToLower(r)
		case strings.ContainsRune("’‘‚´ʼ′", r):
			return -1
		case unicode.Is(unicode.Dash, r):
			return '-'
		}
		ascii = false
		return unicode.ToLower(unicode.ToUpper(r))
	}, text)
	if ascii {
		return spelling{text, text}
	}
	return spelling{withoutAccents(umlauts.Replace(text)), withoutAccents(text)}
}

func withoutAccents(text string) string {
	return plainLetter.Replace(strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(text)))
}
