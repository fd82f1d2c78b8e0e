package sepa

import (
	"encoding/json"
	"math"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

func TestParseAmount(t *testing.T) {
	for want, texts := range map[Amount][]string{
		0:                  {"0", "-0,00", "000"},
		1:                  {"0.01", "0,010"},
		12_50:              {"12.50", "12,5", "+12.5000", " 12,50 €\r\n", "€12.50", "EUR 12,50", "12,50\u00a0Euro"},
		-5_00:              {"-5", "−5 €", "€ -5"},
		1234_00:            {"1234", "1 234", "1.234,00", "1234.000"},
		1234_56:            {"1.234,56", "1,234.56", "1 234,56", "1\u202f234,56", "1'234.56"},
		1_234_567_00:       {"1.234.567", "1,234,567"},
		999_999_999_999_99: {"999999999999.99"},
	} {
		for _, text := range texts {
			if got, err := ParseAmount(text); got != want || err != nil {
				t.Errorf("%q: got %v, %v, want %v", text, got, err, want)
			}
		}
	}
	for cause, texts := range map[string][]string{
		"ambiguous":          {"1.234", "1,234", "-12.500 €", "1.005"},
		"fraction of a cent": {"0.001", "1234.567", "1.234,567"},
		"12 digits":          {"1000000000000", strings.Repeat("9", 64)},
		"64 characters":      {strings.Repeat("0", 65)},
		"not an amount":      {"", "€", "-", "--5", "+-5", "5-", "1e3", "NaN", "0x10", "$5", "5 USD", "1,23,456", "1.234.56", "12 50", "1_000", "１２"},
	} {
		for _, text := range texts {
			if got, err := ParseAmount(text); err == nil || !strings.Contains(err.Error(), cause) {
				t.Errorf("%q: got %v, %v, want %q", text, got, err, cause)
			}
		}
	}
}

func TestFromEuros(t *testing.T) {
	tenth := 0.1 // a variable, as constants add up exactly
	for euros, want := range map[float64]Amount{tenth + 0.2: 30, 0.29: 29, 1.15: 1_15, -19.99: -19_99, 0: 0, 999999999.99: MaxAmount} {
		if got, err := FromEuros(euros); got != want || err != nil {
			t.Errorf("%v: got %v, %v, want %v", euros, got, err, want)
		}
	}
	for _, euros := range []float64{1.005, 0.001, 0.0100001, 999999999.991, 1e12, -1e300, math.NaN(), math.Inf(1)} {
		if got, err := FromEuros(euros); err == nil {
			t.Errorf("%v: got %v", euros, got)
		}
	}
}

func TestAmountsAreDecimalStringsInJSON(t *testing.T) {
	got, err := json.Marshal([]Amount{0, -5, 1234_50, math.MinInt64})
	if want := `["0.00","-0.05","1234.50","-92233720368547758.08"]`; string(got) != want {
		t.Errorf("got %s, %v", got, err)
	}
}

func significantDigits(text string) string {
	return strings.Trim(strings.Map(func(r rune) rune {
		if r < '0' || r > '9' {
			return -1
		}
		return r
	}, text), "0")
}

func FuzzParseAmount(f *testing.F) {
	for _, seed := range []string{"12,5", "-1.234,56 €", "1'234.50", "EUR 1,234,567", "1.234", "12,-", "€ −12.--"} {
		f.Add(seed)
	}
	dashForCents := regexp.MustCompile(`[.,]\D*$`)
	f.Fuzz(func(t *testing.T, text string) {
		amount, err := ParseAmount(text)
		if err != nil {
			return
		}
		if again, err := ParseAmount(amount.String()); again != amount || err != nil {
			t.Fatalf("%v is read back as %v, %v", amount, again, err)
		}
		if significantDigits(text) != significantDigits(amount.String()) {
			t.Fatalf("%q gives %v, which has other digits", text, amount)
		}
		// A dash for the cents, as in "12,-", is no sign. Any other is.
		signed := strings.ContainsAny(dashForCents.ReplaceAllString(text, ""), "-−")
		if amount != 0 && (amount < 0) != signed {
			t.Fatalf("%q gives %v, which has another sign", text, amount)
		}
		if euros, err := strconv.ParseFloat(text, 64); err == nil && euros != float64(amount)/100 {
			t.Fatalf("got %v, want %v", amount, euros)
		}
	})
}

func FuzzFromEuros(f *testing.F) {
	f.Add(int64(29), uint8(4))
	f.Add(int64(MaxAmount), uint8(0))
	f.Fuzz(func(t *testing.T, cents int64, tenthOfACent uint8) {
		want := Amount(cents) % (MaxAmount + 1)
		exact, _ := strconv.ParseFloat(want.String(), 64)
		if got, err := FromEuros(exact); got != want || err != nil {
			t.Fatalf("%v: got %v, %v", exact, got, err)
		}
		inexact, _ := strconv.ParseFloat(want.String()+strconv.Itoa(int(tenthOfACent%9+1)), 64)
		if got, err := FromEuros(inexact); err == nil {
			t.Fatalf("%v: got %v", inexact, got)
		}
	})
}
