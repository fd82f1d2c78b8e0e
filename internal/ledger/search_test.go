package ledger

import (
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

var gardenCentre = booking{Date: today, Cents: -23_10, Name: "Landesbank Beispiel", Kind: "Kartenzahlung",
	Purpose: []string{"SVWZ+2026-11-02T10.15 Debit", "k.1 2028-12", "ABWA+Gartenmarkt Lindner//K", "assel/DE"}}

func TestWhatBanksPrintIsFoundAsPeopleTypeIt(t *testing.T) {
	l, _ := open(t,
		gardenCentre,
		booking{Name: "CAFE ROSE"}, booking{Name: "H+M"}, booking{Name: "McDonald's"}, booking{Name: "MCDONALD S 12"},
		booking{Name: "Stadtwerke", Purpose: []string{"Abschlag Strom"}},
		booking{Name: "Stadtwerke", Purpose: []string{"Abschlag Gas"}},
		booking{Name: "Crêperie Łódź", Purpose: []string{"KURS AEROBIC+YOGA JANUAR"}},
		booking{Name: "BACKEREI GOLD", Purpose: []string{"RE-2026- 0815"}},
		booking{Name: "C & A Süd"},
	)
	for text, want := range map[string][]int{
		"Gartenmarkt": {1}, "kassel": {1}, "Café": {2}, "H&M": {3}, "H & M": {3}, "McDonald’s": {5, 4}, "mcdonalds": {5, 4},
		"Stadtwerke Strom": {6}, "strom, stadtwerke": {6}, "Stadtwerke Wasser": nil, "creperie lodz": {8}, "Yoga Januar": {8},
		"Bäckerei": {9}, "Öl": nil, "RE\u20112026\u20110815": {9}, "C&A Sud": {10}, "'": nil,
	} {
		if got := idsOf(must(l.List(t.Context(), Filter{Text: text}, 0, ""))); !slices.Equal(got, want) {
			t.Errorf("%q finds %v, want %v", text, got, want)
		}
	}
}

func TestWordsAreTriedOnlyIfThePhraseIsNowhere(t *testing.T) {
	apart := booking{Cents: -1, Name: "Stadtwerke", Purpose: []string{"Abschlag Strom 120"}}
	l, sim := open(t, apart, apart, apart)
	f := Filter{Text: "Stadtwerke Strom"}
	first := must(l.List(t.Context(), f, 2, ""))
	second := must(l.List(t.Context(), f, 2, *first.NextCursor))
	if first.Count != 3 || first.Note != byWordsNote || !slices.Equal(idsOf(second), []int{1}) || second.Note != byWordsNote {
		t.Errorf("got %s and %s", asJSON(first), asJSON(second))
	}
	if page := must(l.List(t.Context(), Filter{Text: "Stadtwerke 12"}, 0, "")); page.Count != 0 {
		t.Errorf("a part of a number counts as a word: %s", asJSON(page))
	}
	sim.AddTransactions(booking{Date: today.AddDate(-1, 0, 0), Cents: -5, Name: "Stadtwerke Strom GmbH"})
	if summary := must(l.Summarize(t.Context(), f, "", 0, "")); summary.Net != -5 || summary.Note != "" {
		t.Errorf("got %s", asJSON(summary))
	}
	if payees := must(l.Payees(t.Context(), "Stadtwerke Strom")); payees.Count != 1 || payees.Note != byWordsNote {
		t.Errorf("got %s", asJSON(payees))
	}
}

func TestRowsShowTheDetailsThatAddSomething(t *testing.T) {
	debit := booking{Cents: -1, Name: "Verein", Kind: "Lastschrift", Purpose: []string{"EREF+E-4711 MREF+M-77 CRED+DE98ZZZ09999999999 SVWZ+Beitrag ABWA+VEREIN"}}
	l, sim := open(t)
	for _, c := range []struct {
		booking    booking
		text, want string
	}{
		{gardenCentre, "", `,"ultimate_party":"Gartenmarkt Lindner//Kassel/DE"}`},
		{booking{Name: "Maler", Purpose: []string{"EREF+RE-2026-0815"}}, "re-2026-0815", `,"reference":"RE-2026-0815"}`},
		{booking{Name: "Maler", Purpose: []string{"Flur"}, EndToEndID: "RE-2026-0815"}, "", `,"reference":"RE-2026-0815"}`},
		{booking{Name: "Maler", Purpose: []string{"Flur RE-2026-0815"}, EndToEndID: "RE-2026-0815"}, "0815", `}`},
		{booking{Kind: "Bargeldauszahlung"}, "bargeld", `,"kind":"Bargeldauszahlung"}`},
		{debit, "verein", `}`},
		{debit, "4711", `,"reference":"E-4711"}`},
		{debit, "M-77", `,"mandate_id":"M-77"}`},
		{debit, "lastschrift DE98ZZZ09999999999", `,"kind":"Lastschrift","creditor_id":"DE98ZZZ09999999999"}`},
	} {
		c.booking.Date = today
		sim.SetTransactions([]booking{c.booking})
		rows := must(l.List(t.Context(), Filter{Text: c.text}, 0, "")).Transactions
		if _, got, _ := strings.Cut(asJSON(rows), `"category":""`); got != c.want+"]" {
			t.Errorf("%q gives %s, want it to end in %s", c.text, asJSON(rows), c.want)
		}
	}
	sim.SetTransactions([]booking{gardenCentre})
	if got := must(l.Summarize(t.Context(), Filter{}, ByCounterparty, 0, "")).Groups[0].Key; got != "Gartenmarkt Lindner" {
		t.Errorf("the card payment is grouped under %q", got)
	}
}

func TestAnyTextCountsEachPhrase(t *testing.T) {
	l, _ := open(t,
		booking{Cents: -10_00, Purpose: []string{"RE-1 und RE-2"}}, booking{Cents: -5_00, Purpose: []string{"EREF+RE-2"}},
		booking{Cents: -7_00, Purpose: []string{"RE-31"}}, booking{Cents: -1_00, Name: "Maler", Purpose: []string{"Flur"}},
	)
	got := must(l.List(t.Context(), Filter{AnyText: []string{"re-1", "RE-2", " ", "RE-3", "Maler Flur", "RE-4"}}, 0, ""))
	want := []PhraseTotal{
		{Text: "re-1", Count: 1, Total: -10_00, LastDate: l.Today, Shared: -10_00}, {Text: "RE-2", Count: 2, Total: -15_00, LastDate: l.Today, Shared: -10_00},
		{Text: "RE-3", Similar: 1}, {Text: "Maler Flur", Similar: 1}, {Text: "RE-4"},
	}
	if got.Count != 2 || got.Total != -15_00 || !slices.Equal(got.AnyText, want) {
		t.Errorf("got %s", asJSON(got))
	}
	wantError(t, errorOf(l.List(t.Context(), Filter{AnyText: slices.Repeat([]string{"a"}, MaxPhrases+1)}, 0, "")), "at most 200")
}

func TestAnEmptyAnswerSaysWhatWasSearchedAndWhatNearlyMatched(t *testing.T) {
	l, _ := open(t,
		booking{Cents: -71_40, Name: "Eichenblatt", Category: "Versicherungen", Date: simulator.Day(2026, 5, 10)},
		booking{Cents: -86_00, Name: "Stadtwerke", Purpose: []string{"Strom"}},
	)
	amount := func(cents sepa.Amount) *sepa.Amount { return &cents }
	for f, want := range map[*Filter]string{
		{Text: "Kino"}: "Nothing matches. Bookings searched: 2, dated 2026-05-10 to 2026-06-15, by name, IBAN, purpose, kind and references. " +
			"Accounts: 1.",
		{From: day("2026-06-16")}:                        "Hibiscus has no booking at all for this period. Accounts: 1.",
		{Min: amount(71_40), Max: amount(71_40)}:         "Near misses: 1 with the other sign (expenses are negative; amount takes either).",
		{Text: "71,40"}:                                  "Near misses: 1 with the text as their amount (ask with amount).",
		{Text: "Versicherung"}:                           "Near misses: 1 with the text in their category (ask with category).",
		{Text: "Stadtwerke Gas"}:                         `Near misses: 1 with the word "Stadtwerke" alone.`,
		{Amount: amount(74_10)}:                          "Near misses: the closest amount is -71.40, on 2026-05-10.",
		{Amount: amount(5)}:                              "Accounts: 1.",
		{Amount: amount(86_00), Text: "Eichenblatt"}:     "-71.40, on 2026-05-10; 1 with another amount; 1 with another text.",
		{Category: "Versicherungen", Text: "Stadtwerke"}: "Near misses: 1 with another text; 1 in another category.",
	} {
		f.Account = 1
		page, summary := must(l.List(t.Context(), *f, 0, "")), must(l.Summarize(t.Context(), *f, "", 0, ""))
		if page.Count != 0 || !strings.HasSuffix(page.Note, want) || summary.Note != page.Note {
			t.Errorf("%+v gives %q, want it to end in %q", f, page.Note, want)
		}
	}
}
