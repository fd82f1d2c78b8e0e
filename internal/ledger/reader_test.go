package ledger

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestOwnTransfersStandApart(t *testing.T) {
	l, _ := open(t,
		booking{Cents: -750_00, IBAN: strings.ToLower(sepa.IBAN(simulator.SavingsIBAN).Grouped())},
		booking{Cents: 750_00, IBAN: simulator.CheckingIBAN, AccountID: "2"},
		booking{Cents: -20_00, IBAN: "0000001002", BIC: "99950000"}, // from before SEPA
		booking{Cents: -1_00, IBAN: "1002", BIC: "99950001"},        // that number at another bank
		booking{Cents: -4_90, IBAN: simulator.CheckingIBAN},         // a fee
		booking{Cents: 3_00},
	)
	got := must(l.Summarize(t.Context(), Filter{}, ByCategory, 0, ""))
	if got.Sums != (Sums{3, 3_00, -5_90, -2_90}) || got.OwnTransfers != (OwnTransfers{3, 750_00, -770_00, -20_00}) {
		t.Errorf("got %s", asJSON(got))
	}
}

func TestCurrenciesAreNeverAddedUp(t *testing.T) {
	l, sim := open(t, booking{Cents: -1_00, Name: "Miete"}, booking{Cents: -2_00, AccountID: "2", Name: "Broker"})
	accounts := sim.Accounts()
	accounts[1].Currency = "USD"
	sim.SetAccounts(accounts)

	const choices = `account_id: 1 ("Girokonto", EUR), 2 ("Tagesgeld & Rücklagen", USD), 3 (`
	wantError(t, errorOf(l.Summarize(t.Context(), Filter{}, ByMonth, 0, "")), choices)
	wantError(t, errorOf(l.List(t.Context(), Filter{}, 1, "")), choices)
	wantError(t, errorOf(l.List(t.Context(), Filter{AnyText: []string{"Broker"}, Unmatched: true}, 1, "")), choices)
	if got := must(l.List(t.Context(), Filter{AnyText: []string{"Miete"}}, 1, "")); got.Unmatched.Count != 0 {
		t.Errorf("dollars are in %s", asJSON(got))
	}
	for f, want := range map[*Filter]string{
		{Account: 2}: "USD -2.00", {Text: "broker"}: "USD -2.00", {Text: "miete"}: "EUR -1.00", {Account: 2, Text: "miete"}: "USD 0.00",
	} {
		if got := must(l.Summarize(t.Context(), *f, ByMonth, 0, "")); fmt.Sprint(got.Currency, " ", got.Net) != want {
			t.Errorf("%+v gives %s, want %s", f, asJSON(got), want)
		}
	}
}

func TestAHiddenAccountAppearsNowhere(t *testing.T) {
	hidden := sepa.IBAN(simulator.SavingsIBAN)
	l, sim := open(t,
		booking{Cents: -750_00, IBAN: string(hidden), Purpose: []string{"Auf " + strings.ToLower(hidden.Grouped())}},
		booking{Cents: -20_00, IBAN: "1002", BIC: "99950000"},
		booking{Cents: -1_00, Name: "Gebühr " + string(hidden), Category: string(hidden)},
		booking{Cents: 750_00, AccountID: "2", Name: "Geheim", Category: "Geheim"},
		booking{Cents: -2_00, AccountID: "3", Name: "Kasse"},
	)
	sim.SetAddresses([]simulator.Address{{Name: "Geheim", IBAN: string(hidden)}, {Name: "Anna", IBAN: simulator.AnnaIBAN, Comment: "nicht " + string(hidden)}})
	l.Client = &policy.Client{AccountIDs: []hibiscus.ID{1, 3}}
	ctx := t.Context()

	summary := must(l.Summarize(ctx, Filter{}, ByCounterparty, 0, ""))
	if summary.Sums != (Sums{2, 0, -3_00, -3_00}) || summary.OwnTransfers != (OwnTransfers{2, 0, -770_00, -770_00}) {
		t.Errorf("got %s", asJSON(summary))
	}
	for _, text := range []string{string(hidden), "1002", "DE44", "geheim"} {
		if page, payees := must(l.List(ctx, Filter{Text: text}, 0, "")), must(l.Payees(ctx, text)); page.Count+payees.Count > 0 || payees.Note != noPayeeNote {
			t.Errorf("%q finds %s and %s", text, asJSON(page), asJSON(payees))
		}
	}
	hiddenID, unknownID := errorOf(l.List(ctx, Filter{Account: 2}, 0, "")), errorOf(l.List(ctx, Filter{Account: 99}, 0, ""))
	wantError(t, hiddenID, unknownID.Error())

	said := []any{summary, must(l.List(ctx, Filter{}, 0, "")), must(l.Summarize(ctx, Filter{}, ByCategory, 0, "")),
		must(l.List(ctx, Filter{Category: "?"}, 0, "")), must(l.Payees(ctx, "")), hiddenID.Error()}
	accounts := sim.Accounts()
	accounts[2].Currency = "CHF"
	sim.SetAccounts(accounts)
	said = append(said, errorOf(l.Summarize(ctx, Filter{}, ByMonth, 0, "")).Error())
	for _, secret := range []string{"1002", "DE44", "GEHEIM", "TAGESGELD"} {
		if all := asJSON(said); strings.Contains(strings.ToUpper(all), secret) {
			t.Errorf("%s is in %s", secret, all)
		}
	}

	l.Client = &policy.Client{AccountIDs: []hibiscus.ID{99}}
	if page := must(l.List(ctx, Filter{}, 0, "")); page.Count != 0 {
		t.Errorf("a client with no account sees %s", asJSON(page))
	}
}
