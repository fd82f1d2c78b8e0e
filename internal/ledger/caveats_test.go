package ledger

import (
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestSubAccountsThatShareAnIBAN(t *testing.T) {
	const shared = simulator.CheckingIBAN
	l, sim := open(t,
		booking{Cents: -100_00, IBAN: shared, Date: today.AddDate(0, 0, -1)}, booking{Cents: 100_00, IBAN: shared, AccountID: "4"},
		booking{Cents: -100_00, IBAN: shared, Date: today.AddDate(0, -1, 0)},    // too early to be the other half
		booking{Cents: -4_90, IBAN: shared}, booking{Cents: 4_90, IBAN: shared}, // a fee, and its refund
		booking{Cents: -30_00, IBAN: shared, Kind: "Umbuchung"},
	)
	sim.AddAccounts(simulator.Account{ID: "4", IBAN: shared})
	for f, want := range map[*Filter]OwnTransfers{
		{}: {3, 100_00, -130_00, -30_00}, {Account: 4}: {1, 100_00, 0, 100_00}, {Account: 1, To: l.Today - 1}: {1, 0, -100_00, -100_00},
	} {
		if got := must(l.Summarize(t.Context(), *f, "", 0, "")); got.OwnTransfers != want {
			t.Errorf("%+v gives %s", f, asJSON(got))
		}
	}
}

func TestPendingBookingsAreNamedWhereHibiscusCanTell(t *testing.T) {
	l, sim := open(t)
	l.Today = hibiscus.DateOf(sim.Today())
	sim.SetTransactions([]booking{{Date: sim.Today(), Cents: -5_00, Name: "Kino"}, {Date: sim.Today(), Cents: -49_99, Name: "Versand", Pending: true}})
	page := must(l.List(t.Context(), Filter{}, 0, ""))
	if !page.Transactions[0].Pending || page.Transactions[1].Pending || !strings.HasSuffix(page.Note, "in the figures: 1, together -49.99.") {
		t.Errorf("got %s", asJSON(page))
	}
	if got := must(l.Summarize(t.Context(), Filter{Text: "Kino"}, "", 0, "")); got.Note != "" {
		t.Errorf("without a pending match, the note is %q", got.Note)
	}
	sim.HideREST(true)
	if got := must(l.Summarize(t.Context(), Filter{}, "", 0, "")); got.Net != -54_99 || got.Note != "" {
		t.Errorf("got %s", asJSON(got))
	}
}

func TestAnOddBookingIsNamedAndTheRestIsRead(t *testing.T) {
	for field, raw := range map[string]string{"datum": "20277-01-15", "betrag": "", "konto_id": ""} {
		l, sim := open(t, booking{ID: 7, Cents: -1_00}, booking{ID: 8, Cents: -2_00, AccountID: simulator.SavingsID})
		sim.SetField(simulator.ListTransactions, "8", field, raw)
		page, summary := must(l.List(t.Context(), Filter{}, 0, "")), must(l.Summarize(t.Context(), Filter{}, "", 0, ""))
		for _, note := range []string{page.Note, summary.Note, must(l.Recurring(t.Context(), 0, 0)).Outlook.Note} {
			if !strings.Contains(note, "for them: 1, with ids such as [8]") || page.Count != 1 || summary.Net != -1_00 {
				t.Errorf("with an odd %s: %d bookings, a net of %s, and the note %q", field, page.Count, summary.Net, note)
			}
		}
		l.Client = &policy.Client{AccountIDs: []hibiscus.ID{1, 3}}
		if note := must(l.List(t.Context(), Filter{}, 0, "")).Note; note != "" && field != "konto_id" {
			t.Errorf("with an odd %s on a hidden account, the note is %q", field, note)
		}
	}
}

func TestACardsSettlementIsPointedOut(t *testing.T) {
	l, sim := open(t,
		booking{Cents: -310_50, AccountID: "5", Name: "Hotel", Date: today.AddDate(0, 0, -20)},
		booking{Cents: -310_50, Name: "Testbank", Purpose: []string{"Kreditkartenabrechnung"}},
		booking{Cents: 310_50, AccountID: "5", Purpose: []string{"Ausgleich"}, Date: today.AddDate(0, 0, -2)},
		booking{Cents: 20_00, AccountID: "5", Name: "Hotel"}, // a refund
	)
	sim.AddAccounts(simulator.CardAccount())
	for f, want := range map[*Filter]string{
		{}:                          "-310.50 of the expenses and 310.50 of the income",
		{Max: new(sepa.Amount(-1))}: "-310.50 of the expenses and 0.00 of the income",
		{Account: 5}:                "Account 5 is a card account",
		{Account: 1}:                "", {Text: "Hotel"}: "", {Text: "abrechnung"}: "",
	} {
		if got := must(l.Summarize(t.Context(), *f, "", 0, "")).Note; !strings.Contains(got, want) || (got == "") != (want == "") {
			t.Errorf("%+v gives %q, want %q", f, got, want)
		}
	}
	l.Client = &policy.Client{AccountIDs: []hibiscus.ID{1, 2}}
	if got := must(l.Summarize(t.Context(), Filter{}, "", 0, "")).Note; got != "" {
		t.Errorf("a hidden card account shows in %q", got)
	}
}

func TestAHiddenIBANIsInNoDetail(t *testing.T) {
	const spelled = "de44-9995-0000-0000-0010-02"
	l, _ := open(t, booking{Kind: spelled, EndToEndID: spelled, CustomerRef: spelled, Purpose: []string{"MREF+" + spelled + " CRED+" + spelled + " ABWA+" + spelled}})
	for _, f := range []Filter{{Text: "0010-02"}, {AnyText: []string{"de44"}}} {
		l.Client = new(policy.Client)
		if page := must(l.List(t.Context(), f, 0, "")); page.Count != 1 {
			t.Errorf("%+v finds nothing although no account is hidden", f)
		}
		l.Client = &policy.Client{AccountIDs: []hibiscus.ID{1}}
		if page := must(l.List(t.Context(), f, 0, "")); page.Count != 0 || strings.Contains(page.Note, "Near") || strings.Contains(asJSON(page), "similar") {
			t.Errorf("%+v gives %s", f, asJSON(page))
		}
	}
	if page := asJSON(must(l.List(t.Context(), Filter{}, 0, ""))); strings.Contains(page, "9995") {
		t.Errorf("got %s", page)
	}
}

func TestAPageWithLongDetailsStaysSmall(t *testing.T) {
	l, sim := open(t)
	long := strings.Repeat("q7", 100)
	sim.SetTransactions(slices.Repeat([]booking{{Date: today, Name: long, IBAN: long, Category: long, EndToEndID: "E" + long, Kind: "Kx" + long, Purpose: []string{long + " ABWA+A" + long}}}, 60))
	if size := len(asJSON(must(l.List(t.Context(), Filter{Text: "kx"}, 0, "")))); size > 16_000 {
		t.Errorf("a page with every detail has %d bytes", size)
	}
}
