package sepa

import (
	"regexp"
	"strings"
	"testing"
)

// permitted is what Hibiscus lets through.
var permitted = regexp.MustCompile(`^[a-zA-Z0-9 äöüÄÖÜß':?,\-(+.)/&*$%]+$`)

func TestText(t *testing.T) {
	for text, want := range map[string]string{
		"äöüÄÖÜß ':?,-(+.)/&*$% a  9":  "äöüÄÖÜß ':?,-(+.)/&*$% a  9",
		"Mu\u0308ller":                 "Müller",
		"Café Señor Łódź Søren Œuvre":  "Cafe Senor Lodz Soren OEuvre",
		"Işık Nguyễn STRAẞE":           "Isik Nguyen STRASSE",
		"„Miete“ – 5 € … O’Neill":      "'Miete' - 5 EUR ... O'Neill",
		"\ufeff a\r\nb\nc\td\u00a0e\n": "a b c d e",
		"Rech\u00adnung":               "Rechnung",
		strings.Repeat("ü", 70) + " ":  strings.Repeat("ü", 70),
	} {
		if got, err := Text(text, MaxName); got != want || err != nil {
			t.Errorf("%q: got %q, %v, want %q", text, got, err, want)
		}
	}
	for text, cause := range map[string]string{
		"":                            "is empty",
		" \r\n\u00ad":                 "is empty",
		"a_b":                         "'_' (U+005F)",
		"<b>":                         "'<' (U+003C)",
		"a\x00":                       "U+0000",
		"a\u202eb":                    "U+202E",
		"Аnna":                        "U+0410",
		"Eis 🍨":                       "U+1F368",
		"m²":                          "U+00B2",
		"M\xfcller":                   "U+FFFD",
		strings.Repeat("a", 71):       "has 71 characters",
		strings.Repeat("a", 68) + "€": "has 71 characters",
		strings.Repeat("a", 1<<20):    "far longer than 70",
	} {
		if got, err := Text(text, MaxName); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%.80q: got %q, %v, want %q", text, got, err, cause)
		}
	}
}

func FuzzText(f *testing.F) {
	f.Add("„Café“ Mu\u0308ller – 5 €\r\n")
	f.Add(" Miete 3/26 ")
	for r := range spellings {
		f.Add("a" + string(r))
	}
	f.Fuzz(func(t *testing.T, text string) {
		got, err := Text(text, MaxName)
		if fits := strings.TrimSpace(text); permitted.MatchString(fits) && len([]rune(text)) <= MaxName && got != fits {
			t.Fatalf("permitted text became %q, %v", got, err)
		}
		if err != nil {
			return
		}
		if !permitted.MatchString(got) || len([]rune(got)) > MaxName {
			t.Fatalf("Hibiscus would refuse %q", got)
		}
		if again, err := Text(got, MaxName); again != got {
			t.Fatalf("%q changes again, to %q, %v", got, again, err)
		}
	})
}
