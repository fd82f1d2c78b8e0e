package sepa

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// MaxReference is the most characters that an end-to-end id can have.
const MaxReference = 35

var (
	// Hibiscus would store umlauts and &, but SEPA permits neither in an id.
	referenceSpellings = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue", "Ä", "Ae", "Ö", "Oe", "Ü", "Ue", "ß", "ss", "&", "+")
	slashes            = regexp.MustCompile(`//+`)
	numberSign         = regexp.MustCompile(`(^|[^\pL\d])#+`)
)

// Reference spells an invoice number as an end-to-end id that Hibiscus stores
// and every bank passes on. Umlauts get two letters, _ becomes a hyphen, and so
// does # unless it starts a word, where it is dropped. SEPA permits no slash at
// either end and no two in a row, so those are dropped too. Spelling the result
// again does not change it.
func Reference(text string) (string, error) {
	if len(text) > 16*MaxReference {
		return "", fmt.Errorf("is far longer than %d characters; give just the invoice number", MaxReference)
	}
	var out strings.Builder
	for _, r := range numberSign.ReplaceAllString(norm.NFC.String(text), "$1") {
		spelled, ok := spell(r)
		if r == '#' || r == '_' {
			spelled = "-"
		} else if !ok || strings.ContainsRune("*$%", r) {
			return "", fmt.Errorf("holds the character %q (%U), which a SEPA reference cannot carry; replace it or leave it out (permitted: letters, digits, space and ':?,-(+.)/)", r, r)
		}
		out.WriteString(referenceSpellings.Replace(spelled))
	}
	reference := strings.Trim(slashes.ReplaceAllString(strings.Join(strings.Fields(out.String()), " "), "/"), "/ ")
	switch {
	case !strings.ContainsFunc(reference, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }):
		return "", errors.New("has no letter or digit; give the invoice number, or leave it out")
	case len(reference) > MaxReference:
		return "", fmt.Errorf("has %d characters in SEPA spelling, and at most %d fit; give just the invoice number", len(reference), MaxReference)
	case Compact(reference) == "NOTPROVIDED" || Compact(reference) == "NONREF":
		return "", errors.New("is a bank's word for no reference; give the invoice number, or leave it out")
	}
	return reference, nil
}

var creditorReference = regexp.MustCompile(`^RF\d\d[A-Z0-9]{4,21}$`)

// CheckCreditorReference refuses a text that is an RF reference (ISO 11649) with wrong check digits. Any other text
// passes, and so does what may be an invoice's own number, such as RF2026001 or RF-2026-1.
func CheckCreditorReference(text string) error {
	rf := Compact(text)
	if !creditorReference.MatchString(rf) || mod97(rf[4:]+rf[:4]) == 1 || yearAfterRF.MatchString(strings.TrimSpace(text)) {
		return nil
	}
	return fmt.Errorf("%.40q is an RF reference that fails its check digits, so a character is wrong; copy it again from the bill", text)
}

var yearAfterRF = regexp.MustCompile(`^(?i:RF)(?: |20[23]\d)`)

// SameReference reports whether two texts spell one reference. Letter case and
// spaces do not count, since banks change the one and break lines at will. A
// text that is no reference equals nothing.
func SameReference(a, b string) bool {
	a, errA := Reference(a)
	b, errB := Reference(b)
	return errA == nil && errB == nil && Compact(a) == Compact(b)
}
