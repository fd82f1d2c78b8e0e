package sepa

import (
	"regexp"
	"strings"
	"testing"
)

func TestReference(t *testing.T) {
	for text, want := range map[string]string{
		"RE-2026-0815": "RE-2026-0815", " 12/2026\r\n": "12/2026", "/RE//1///2/ ": "RE/1/2", "/ /7": "7",
		"#4711": "4711", "Rechnung #4711": "Rechnung 4711", "RE#4711": "RE-4711", "INV_2026_01": "INV-2026-01",
		"März  2027": "Maerz 2027", "Ma\u0308rz": "Maerz", "Straße": "Strasse", "H&M‑1": "H+M-1", "Café": "Cafe",
		"RF18 5390 0754 7034": "RF18 5390 0754 7034", strings.Repeat("9", 35): strings.Repeat("9", 35),
	} {
		if got, err := Reference(text); got != want || err != nil || !SameReference(text, strings.ToUpper(want)) {
			t.Errorf("%q: got %q, %v, want %q", text, got, err, want)
		}
	}
	for text, cause := range map[string]string{
		"": "no letter", "/-/": "no letter", "#": "no letter", "NOTPROVIDED": "no reference", "not provided": "no reference", "NONREF": "no reference",
		"$monat": "'$'", "RE@1": "'@'", "счёт 1": "U+0441", strings.Repeat("9", 34) + "ä": "36 characters", strings.Repeat("9", 999): "far longer",
	} {
		if got, err := Reference(text); err == nil || !strings.Contains(err.Error(), cause) || SameReference(text, text) {
			t.Errorf("%q: got %q, %v, want %q", text, got, err, cause)
		}
	}
	if SameReference("RE-900", "RE-9001") || SameReference("1/12", "11/2") || !SameReference("RE 900", "re900") {
		t.Error("SameReference is wrong")
	}
}

func FuzzReference(f *testing.F) {
	f.Add("/ Nr.##7_ä//\u00ad/")
	permitted := regexp.MustCompile(`^[A-Za-z0-9 ':?,(+.)/-]{1,35}$`)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Reference(text)
		if again, _ := Reference(got); err == nil && (again != got || !permitted.MatchString(got) || strings.Contains("/"+got+"/", "//")) {
			t.Errorf("%q gives %q, and then %q", text, got, again)
		}
	})
}

func TestWhatInvoicesPrint(t *testing.T) {
	for text, want := range map[string]Amount{"12,-": 12_00, "12.–": 12_00, "1.234,-- €": 1234_00, "EUR 5, -": 5_00, "-7,-": -7_00} {
		if got, err := ParseAmount(text); got != want || err != nil {
			t.Errorf("%q: got %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"12-", "12,50-", "12,50,-", ",-", "1.234.-"} {
		if got, err := ParseAmount(text); err == nil {
			t.Errorf("%q: got %v", text, got)
		}
	}
	for _, dash := range []string{"\u2011", "\u2010", "–", "−"} {
		if got, err := ParseIBAN(strings.ReplaceAll("DE89 3704 0044 0532 0130 00", " ", dash)); got != "DE89370400440532013000" {
			t.Errorf("%q: got %q, %v", dash, got, err)
		}
	}
}

func TestInSEPA(t *testing.T) {
	for iban, want := range map[IBAN]bool{"DE89370400440532013000": true, "CH9300762011623852957": true, "TR330006100519786457841326": false, "FO6264600001631634": false, "": false} {
		if iban.InSEPA() != want {
			t.Errorf("%q: want %v", iban, want)
		}
	}
	for country := range strings.FieldsSeq(sepaCountries) {
		if lengthIn(country) == 0 {
			t.Errorf("%s has no IBANs", country)
		}
	}
}
