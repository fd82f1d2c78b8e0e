package hibiscus

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func describeAccounts(accounts []Account) (lines []string) {
	for _, a := range accounts {
		lines = append(lines, fmt.Sprintf("%v|%s|%s|%s|%s|%v|%v|%v", a.ID, a.Label, a.Holder, a.IBAN, a.Currency, a.Balance, a.Available, a.AsOf))
	}
	return lines
}

func TestAccountsInEveryLocale(t *testing.T) {
	synced := simulator.Day(2026, time.March, 14)
	want := []string{
		"1|Giro & Co|Ömer|DE71999500000000001001|EUR|-1234567.89|0.00|2026-03-14",
		"2|Eis 🍨|||CHF|0.00|<nil>|2026-03-14",
		"7|never synced|||EUR|<nil>|<nil>|",
	}
	for _, locale := range locales {
		sim, client := inMemory(t, simulator.Options{Locale: locale})
		sim.SetAccounts([]simulator.Account{
			{ID: "1", Label: "Giro & Co", Holder: "Ömer", IBAN: simulator.CheckingIBAN, Balance: -1_234_567_89, Available: new(int64(0)), BalanceDate: synced},
			{ID: "2", Label: "Eis\x01 🍨", Currency: "CHF", BalanceDate: synced},
			{ID: "7", Label: "never synced"},
		})
		if got := describeAccounts(must(client.Accounts(t.Context()))); !slices.Equal(got, want) {
			t.Errorf("locale %d: got %q", locale, got)
		}
	}
}

func TestAddresses(t *testing.T) {
	sim, client := inMemory(t, simulator.Options{})
	sim.SetAddresses([]simulator.Address{{ID: "5", Name: "Anna", IBAN: "de37 9995 0000 0000 0020 01", BIC: "markdef1100", Category: "Familie", Comment: "Tante"}})
	got := must(client.Addresses(t.Context()))
	if want := (Address{5, "Anna", simulator.AnnaIBAN, "MARKDEF1100", "Familie", "Tante"}); got[0] != want {
		t.Errorf("got %+v, want %+v", got[0], want)
	}
	if own := got[1]; own.ID != 0 || own.IBAN != simulator.CheckingIBAN {
		t.Errorf("got %+v, want an own account without an id", own)
	}

	cut := answering(t, replyOf(arrayOf(slices.Repeat([]string{"<struct/>"}, 10_001)...)))
	wantFailure(t, errorOf(cut.Addresses(t.Context())), ErrNonsense, false)
}

func readAmount(text string) (sepa.Amount, bool) {
	f := fields{row: row{"betrag": text}}
	amount := f.amount("betrag")
	return amount, f.unreadable == ""
}

func TestAmountsInRows(t *testing.T) {
	for _, text := range []string{"-1234,56", "-1234.56", "-1.234,56", "-1,234.56", "−1\u00a0234,56", "-1\u202f234,56", "-1’234.56", "-1'234.56"} {
		if got, ok := readAmount(text); got != -1234_56 || !ok {
			t.Errorf("%q: got %v, %v", text, got, ok)
		}
	}
	for _, text := range []string{"", "12", "1.234", "12,5", "1.236123062E7", "NaN", "12,50-", "--1,00", "1,00\n", "1,00 EUR", strings.Repeat("9", 19) + ",00"} {
		if got, ok := readAmount(text); ok {
			t.Errorf("%q: got %v", text, got)
		}
	}
}
