package sepa

import (
	"fmt"
	"math/big"
	"strconv"
	"strings"
	"testing"
	"unicode"
)

const invented = "DE37999500000000002001"

// remainder is the check of ISO 13616, by other means than mod97.
func remainder(iban string) int64 {
	digits := ""
	for _, r := range iban[4:] + iban[:4] {
		value, _ := strconv.ParseInt(string(r), 36, 8)
		digits += fmt.Sprint(value)
	}
	number, _ := new(big.Int).SetString(digits, 10)
	return number.Mod(number, big.NewInt(97)).Int64()
}

func withCheckDigits(country, account string) string {
	return fmt.Sprintf("%s%02d%s", country, 98-remainder(country+"00"+account), account)
}

func TestParseIBAN(t *testing.T) {
	for _, text := range []string{invented, "DE37-9995-0000-0000-0020-01", "Iban: " + invented, "DE37\u200b" + invented[4:], "de37 9995 0000 0000 0020 01", "\tDE37\u00a09995 0000\r\n0000002001 "} {
		if got, err := ParseIBAN(text); got != invented || got.Grouped() != "DE37 9995 0000 0000 0020 01" {
			t.Errorf("%q: got %q, %v", text, got, err)
		}
	}
	for country, length := range map[string]int{"NO": 15, "BE": 16, "NL": 18, "AT": 20, "CH": 21, "GB": 22, "ES": 24, "FR": 27, "IT": 27, "PL": 28, "MT": 31} {
		if _, err := ParseIBAN(withCheckDigits(country, "AZ"+strings.Repeat("7", length-6))); err != nil {
			t.Error(err)
		}
	}
	for cause, texts := range map[string][]string{
		"not an IBAN":    {"", "DE37", "2001", "Konto " + invented, "DE3799950000000000200１", "ſE37999500000000002001"},
		"no country":     {withCheckDigits("US", invented[4:])},
		"from DE has 22": {withCheckDigits("DE", invented[5:]), withCheckDigits("DE", invented[4:]+"0")},
		"check digits":   {"DE37999500000000002002", "DE37999500000000000201"},
		"far longer":     {strings.Repeat(invented, 5)},
	} {
		for _, text := range texts {
			if got, err := ParseIBAN(text); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%q: got %q, %v, want %q", text, got, err, cause)
			}
		}
	}
}

// 00, 01 and 99 pass the arithmetic where 97, 98 and 02 do. Two spellings of
// one account would hide a twin.
func TestAnAccountHasOnlyOnePairOfCheckDigits(t *testing.T) {
	for number := range 97 {
		account := fmt.Sprintf("99950000%010d", number)
		for check := range 100 {
			text := fmt.Sprintf("DE%02d%s", check, account)
			if _, err := ParseIBAN(text); (err == nil) != (text == withCheckDigits("DE", account)) {
				t.Errorf("%s: got %v", text, err)
			}
		}
	}
}

func FuzzParseIBAN(f *testing.F) {
	f.Add("de37 9995 0000 0000 0020 01", uint8(7), uint8(3))
	f.Add(withCheckDigits("NL", "TEST0000002001"), uint8(17), uint8(0))
	f.Fuzz(func(t *testing.T, text string, place, step uint8) {
		iban, err := ParseIBAN(text)
		if err != nil {
			return
		}
		written := strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }), "")
		if string(iban) != strings.TrimPrefix(strings.ToUpper(written), "IBAN") || remainder(string(iban)) != 1 {
			t.Fatalf("got %q", iban)
		}
		if again, err := ParseIBAN(strings.ToLower(iban.Grouped())); again != iban {
			t.Fatalf("%q is read back as %q, %v", iban, again, err)
		}
		typo := []byte(iban)
		if i := int(place) % len(typo); typo[i] <= '9' {
			typo[i] = '0' + (typo[i]-'0'+step%9+1)%10
			if _, err := ParseIBAN(string(typo)); err == nil {
				t.Fatalf("the typo %s passes", typo)
			}
		}
	})
}

func TestParseBIC(t *testing.T) {
	for text, want := range map[string]BIC{
		"MARKDEF1100": "MARKDEF1100", "mark de f1\n": "MARKDEF1",
		"": "", "MARKDEF": "", "MARKDEF11": "", "MARKDEF11000": "", "MARK12F1": "", "MÄRKDEF1": "",
	} {
		if got, err := ParseBIC(text); got != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %q, %v, want %q", text, got, err, want)
		}
	}
}

func TestABICOfAnotherCountryIsLeftOut(t *testing.T) {
	const german, french = IBAN("DE89370400440532013000"), IBAN("FR1420041010050500013M02606")
	for _, c := range []struct {
		bic  BIC
		iban IBAN
		kept bool
	}{{"COBADEFFXXX", german, true}, {"NOTPROVIDED", german, false}, {"BNPAFRPP", german, false}, {"BNPARERX", french, true}, {"", german, false}} {
		if got := c.bic.For(c.iban); (got != "") != c.kept || c.kept && got != c.bic {
			t.Errorf("%s for %s gives %q", c.bic, c.iban, got)
		}
	}
}

func TestAnAccountAsBanksShowIt(t *testing.T) {
	const german, polish = IBAN("DE89370400440532013000"), IBAN("PL61109010140000071219812874")
	for _, c := range []struct {
		iban, shown IBAN
		bank        string
		want        bool
	}{
		{german, german, "COBADEFF", true}, {german, "532013000", "37040044", true}, {german, "0532013000", "37040044", true}, {polish, polish[:27], "", true},
		{german, "32013000", "37040044", false}, {german, "532013000", "", false}, {german, german[:12], "", false}, {german, "", "", false}, {"", "", "", false},
	} {
		if got := c.iban.ShownAs(c.shown, c.bank); got != c.want {
			t.Errorf("%s shown as %s at %q: %v", c.iban, c.shown, c.bank, got)
		}
	}
	for text, want := range map[string]IBAN{
		"RE26 an de89 3704 0044 0532 0130 00 BIC COBADEFF": german, "x" + string(polish): polish, "DE89370400440532013001": "", "DE89": "", "ſk12 K\u212a12": "",
	} {
		if got := FindIBAN(text); got != want {
			t.Errorf("%q has %q", text, got)
		}
	}
}
