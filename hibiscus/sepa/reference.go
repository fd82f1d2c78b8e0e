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

var (
	creditorReference = regexp.MustCompile(`\bRF\d\d(?: ?[A-Z0-9]){6,21}\b`)
	// invoiceOfYear only begins like one.
	invoiceOfYear = regexp.MustCompile(`^RF20[23]\d`)
)

// CheckCreditorReference refuses a text that holds an RF reference (ISO 11649) with wrong check digits.
func CheckCreditorReference(text string) error {
	for _, found := range creditorReference.FindAllString(text, -1) {
		rf, valid := "", invoiceOfYear.MatchString(found)
		for group := range strings.FieldsSeq(found) { // the last groups may be other words
			rf += group
			valid = valid || len(rf) > 4 && mod97(rf[4:]+rf[:4]) == 1
		}
		if !valid {
			return fmt.Errorf("%q fails the check digits of an RF reference, so a character is wrong; copy it again from the bill, "+
				"or put a hyphen after RF if it is an ordinary invoice number", found)
		}
	}
	return nil
}

// SameReference reports whether two texts spell one reference. Letter case and
// spaces do not count, since banks change the one and break lines at will. A
// text that is no reference equals nothing.
func SameReference(a, b string) bool {
	a, errA := Reference(a)
	b, errB := Reference(b)
	return errA == nil && errB == nil && Compact(a) == Compact(b)
}
