package owner

import (
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

func TestTheBrowserChoosesTheLanguage(t *testing.T) {
	for header, want := range map[string]Lang{
		"": english, "*": english, "fr": english, ";;q=": english, "en-GB,de;q=0.9": english, "de;q=0": english, "de;q=0.2, en;q=0.8": english,
		"de": german, "DE-at": german, "de-CH,en;q=0.5": german, "fr,de;q=0.8,en;q=0.5": german,
		strings.Repeat("de,", 1000): english,
	} {
		if got := chooseLanguage(header); got != want {
			t.Errorf("%.30q: %s, want %s", header, got, want)
		}
	}
}

func TestEuros(t *testing.T) {
	for amount, want := range map[sepa.Amount][2]string{
		1:              {"€0.01", "0,01\u00a0€"},
		999_99:         {"€999.99", "999,99\u00a0€"},
		1000_00:        {"€1,000.00", "1.000,00\u00a0€"},
		-123_45:        {"-€123.45", "-123,45\u00a0€"},
		sepa.MaxAmount: {"€999,999,999.99", "999.999.999,99\u00a0€"},
	} {
		if got := [2]string{english.Euros(amount), german.Euros(amount)}; got != want {
			t.Errorf("%s: %q, want %q", amount, got, want)
		}
	}
}
