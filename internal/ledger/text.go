package ledger

import (
	"strings"
	"unicode"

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

var umlauts = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "ß", "ss")

// fold gives one spelling for all letter cases, and for "Müller" and the banks' "MUELLER".
func fold(text string) string {
	return umlauts.Replace(strings.Map(func(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }, text))
}

// search looks for plain text. The zero search finds everything.
type search struct {
	wanted string
	// spaced is set for several words. Their spaces do not count then: people
	// group IBANs, and banks lose a space where they break a line.
	spaced bool
}

func newSearch(text string) search {
	text = fold(visible(text))
	return search{wanted: strings.ReplaceAll(text, " ", ""), spaced: strings.Contains(text, " ")}
}

func (s search) foundIn(texts ...string) bool {
	if s.wanted == "" {
		return true
	}
	for _, text := range texts {
		if text = fold(text); s.spaced {
			text = strings.ReplaceAll(text, " ", "")
		}
		if strings.Contains(text, s.wanted) {
			return true
		}
	}
	return false
}
