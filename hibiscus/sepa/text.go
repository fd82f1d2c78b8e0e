package sepa

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// The most characters that a payee's name and a purpose can have.
const (
	MaxName    = 70
	MaxPurpose = 140
)

const (
	permittedUmlauts = "äöüÄÖÜß"
	permittedMarks   = "':?,-(+.)/&*$%"
)

// spellings holds what dropping an accent does not solve.
var spellings = map[rune]string{
	'€': "EUR", '…': "...", '\u00ad': "", '\ufeff': "",
	'‘': "'", '’': "'", '‚': "'", '‛': "'", '‹': "'", '›': "'", '´': "'", '`': "'", '′': "'", 'ʼ': "'",
	'“': "'", '”': "'", '„': "'", '‟': "'", '«': "'", '»': "'", '"': "'",
	'‐': "-", '‑': "-", '‒': "-", '–': "-", '—': "-", '―': "-", '−': "-", '•': "-", '·': "-",
	'æ': "ae", 'Æ': "AE", 'œ': "oe", 'Œ': "OE", 'ø': "o", 'Ø': "O", 'ł': "l", 'Ł': "L",
	'đ': "d", 'Đ': "D", 'ð': "d", 'Ð': "D", 'þ': "th", 'Þ': "TH", 'ħ': "h", 'Ħ': "H",
	'ı': "i", 'ẞ': "SS", 'ĳ': "ij", 'Ĳ': "IJ", 'ﬀ': "ff", 'ﬁ': "fi", 'ﬂ': "fl", 'ﬃ': "ffi", 'ﬄ': "ffl",
}

// Text spells a name or purpose with the characters that Hibiscus permits.
// Accents, typographic marks and € get their SEPA spelling, and line breaks
// become spaces. Any other character is refused, as is a result that is empty
// or longer than limit.
func Text(text string, limit int) (string, error) {
	if len(text) > 16*limit {
		return "", fmt.Errorf("is far longer than %d characters; shorten it", limit)
	}
	var out strings.Builder
	for _, r := range norm.NFC.String(strings.ReplaceAll(text, "\r\n", "\n")) {
		spelled, ok := spell(r)
		if !ok {
			return "", fmt.Errorf("holds the character %q (%U), which a SEPA transfer cannot carry; replace it or leave it out (permitted: letters, digits, space, %s and %s)", r, r, permittedUmlauts, permittedMarks)
		}
		out.WriteString(spelled)
	}
	result := strings.TrimSpace(out.String())
	switch length := utf8.RuneCountInString(result); {
	case length == 0:
		return "", errors.New("is empty; give some text")
	case length > limit:
		return "", fmt.Errorf("has %d characters in SEPA spelling, and at most %d fit; shorten it", length, limit)
	}
	return result, nil
}

func spell(r rune) (string, bool) {
	if isASCIILetter(r) || '0' <= r && r <= '9' || strings.ContainsRune(permittedUmlauts+permittedMarks, r) {
		return string(r), true
	}
	if unicode.IsSpace(r) {
		return " ", true
	}
	if spelled, ok := spellings[r]; ok {
		return spelled, true
	}
	base, _ := utf8.DecodeRuneInString(norm.NFD.String(string(r)))
	return string(base), isASCIILetter(base)
}

func isASCIILetter(r rune) bool { return 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' }
