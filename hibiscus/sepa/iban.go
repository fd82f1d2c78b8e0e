package sepa

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// IBAN is an account number in upper case without spaces.
type IBAN string

// BIC is a bank's code of 8 or 11 characters in upper case.
type BIC string

// countriesByLength follows the IBAN registry (ISO 13616).
var countriesByLength = map[int]string{
	15: "NO",
	16: "BE",
	18: "DK FI FK FO GL NL SD",
	19: "MK SI",
	20: "AT BA EE KZ LT LU MN XK",
	21: "CH HR LI LV",
	22: "BG BH CR DE GB GE IE ME RS VA",
	23: "AE GI IL IQ OM SO TL",
	24: "AD CZ ES MD PK RO SA SE SK TN VG",
	25: "LY PT ST",
	26: "IS TR",
	27: "BI DJ FR GR IT MC MR SM",
	28: "AL AZ BY CY DO GT HN HU LB NI PL SV",
	29: "BR EG PS QA UA",
	30: "JO KW MU YE",
	31: "MT SC",
	32: "LC",
	33: "RU",
}

var (
	ibanShape = regexp.MustCompile(`^[A-Z]{2}\d\d[A-Z0-9]+$`)
	// decoration is what comes along when an IBAN is copied from an invoice.
	decoration = regexp.MustCompile(`^IBAN:?|[\p{Pd}−\p{Cf}]`)
	bicShape   = regexp.MustCompile(`^[A-Z]{6}[A-Z0-9]{2}([A-Z0-9]{3})?$`)
)

// Compact drops white space and raises ASCII letters, so that two spellings of
// one IBAN or BIC compare equal. It checks nothing.
func Compact(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case unicode.IsSpace(r):
			return -1
		case 'a' <= r && r <= 'z':
			return unicode.ToUpper(r)
		}
		return r
	}, text)
}

// ParseIBAN checks the length for the country and the check digits. Letter case,
// spaces, hyphens and a leading "IBAN:" do not matter.
func ParseIBAN(text string) (IBAN, error) {
	if len(text) > 100 {
		return "", errors.New("is far longer than an IBAN, which has at most 34 characters")
	}
	iban := decoration.ReplaceAllString(Compact(text), "")
	if !ibanShape.MatchString(iban) {
		return "", fmt.Errorf("%q is not an IBAN, which has two letters, two check digits, then letters and digits", text)
	}
	switch length := lengthIn(iban[:2]); {
	case length == 0:
		return "", fmt.Errorf("%q begins with %s, which is no country with IBANs; copy it again from its source", text, iban[:2])
	case length != len(iban):
		return "", fmt.Errorf("%q has %d characters, but an IBAN from %s has %d; copy it again from its source", text, len(iban), iban[:2], length)
	}
	if check := iban[2:4]; check < "02" || check > "98" || mod97(iban[4:]+iban[:4]) != 1 {
		return "", fmt.Errorf("%q fails its check digits, so a character is wrong; copy it again from its source, and never guess one", text)
	}
	return IBAN(iban), nil
}

func lengthIn(country string) int {
	for length, countries := range countriesByLength {
		if slices.Contains(strings.Fields(countries), country) {
			return length
		}
	}
	return 0
}

func mod97(text string) int {
	rest := 0
	for _, r := range text {
		if r <= '9' {
			rest = (rest*10 + int(r-'0')) % 97
		} else {
			rest = (rest*100 + int(r-'A') + 10) % 97
		}
	}
	return rest
}

// sepaCountries follows the European Payments Council's list. Territories use their country's IBANs.
const sepaCountries = "AD AL AT BE BG CH CY CZ DE DK EE ES FI FR GB GI GR HR HU IE IS IT LI LT LU LV MC MD ME MK MT NL NO PL PT RO RS SE SI SK SM VA"

// InSEPA reports whether the IBAN's country takes SEPA transfers.
func (i IBAN) InSEPA() bool {
	return len(i) > 2 && slices.Contains(strings.Fields(sepaCountries), string(i[:2]))
}

// IsQR reports whether it is a Swiss or Liechtenstein QR-IBAN. That takes only payments with a QR reference, which SEPA cannot carry.
func (i IBAN) IsQR() bool {
	return len(i) == 21 && (i[:2] == "CH" || i[:2] == "LI") && i[4:9] >= "30000" && i[4:9] <= "31999"
}

// ShortestCut is the least that is left of an IBAN which a bank has cut short.
const ShortestCut = 24

// ShownAs reports whether a booking's account is this one: the IBAN whole or cut short, or its account number and bank code.
func (i IBAN) ShownAs(account IBAN, bankCode string) bool {
	if account == "" || len(account) >= len(i) {
		return account != "" && account == i
	}
	if len(account) >= ShortestCut {
		return strings.HasPrefix(string(i), string(account))
	}
	number, found := strings.CutPrefix(string(i[min(4, len(i)):]), bankCode)
	return found && len(bankCode) >= 3 && strings.TrimLeft(number, "0") == strings.TrimLeft(string(account), "0")
}

var ibanStart = regexp.MustCompile(`[A-Za-z]{2}\d\d`)

// FindIBAN gives the last valid IBAN in a text, in one piece or in groups, or else "".
func FindIBAN(text string) IBAN {
	for _, at := range slices.Backward(ibanStart.FindAllStringIndex(text, -1)) {
		rest := Compact(text[at[0]:min(at[0]+80, len(text))])
		if length := lengthIn(rest[:2]); length > 0 && length <= len(rest) {
			if iban, err := ParseIBAN(rest[:length]); err == nil {
				return iban
			}
		}
	}
	return ""
}

// Grouped gives the IBAN in groups of four, for people to read.
func (i IBAN) Grouped() string {
	var groups []string
	for group := range slices.Chunk([]rune(string(i)), 4) {
		groups = append(groups, string(group))
	}
	return strings.Join(groups, " ")
}

// ParseBIC checks a BIC's shape. Letter case and spaces do not matter.
func ParseBIC(text string) (BIC, error) {
	bic := Compact(text)
	if !bicShape.MatchString(bic) {
		return "", fmt.Errorf("%.40q is not a BIC, which has 8 or 11 letters and digits; correct it or leave it out", text)
	}
	return BIC(bic), nil
}

// territories use another country's IBANs, and have BICs of their own.
var territories = map[IBAN]string{"FR": "BL GF GP MC MF MQ NC PF PM RE TF WF YT", "GB": "GG IM JE", "FI": "AX"}

// For gives the BIC, or none if its country is not the IBAN's, as with NOTPROVIDED. The IBAN alone reaches the bank.
func (b BIC) For(iban IBAN) BIC {
	if len(b) < 6 || len(iban) < 2 || b[4:6] != BIC(iban[:2]) && !slices.Contains(strings.Fields(territories[iban[:2]]), string(b[4:6])) {
		return ""
	}
	return b
}
