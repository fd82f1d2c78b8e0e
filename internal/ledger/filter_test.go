package ledger

import (
	"fmt"
	"slices"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func idsOf(page Page) (ids []int) {
	for _, t := range page.Transactions {
		ids = append(ids, int(t.ID))
	}
	return ids
}

func TestFilters(t *testing.T) {
	l, _ := open(t,
		booking{ID: 1, Cents: -10_00, Name: "Jörg MÜLLER", IBAN: simulator.AnnaIBAN, Category: "Gebühren"},
		booking{ID: 2, Cents: -9_99, Name: "MUELLER GMBH", Purpose: []string{"100% Rabatt auf a_b"}},
		booking{ID: 3, Purpose: []string{"Rechnung 2026-0815 Schreibt", "isch, Königstraße"}, Category: "Gebühren Bank"},
		booking{ID: 4, Cents: 10_00, Purpose: []string{"EREF+4711 SVWZ+Miete", "Januar"}},
		booking{ID: 5, Cents: 10_01, Name: "Ver\u200bsteckt", Purpose: []string{"Ihr Entgelt"}},
	)
	for f, want := range map[*Filter][]int{
		{Text: "müller"}:        {2, 1},
		{Text: "Mu\u0308ller"}:  {2, 1},
		{Text: " jörg  Müller"}: {1},
		{Text: "%"}:             {2},
		{Text: "_"}:             {2},
		{Text: "m%r"}:           nil,
		{Text: "SCHREIBTISCH"}:  {3},
		{Text: "KÖNIGSTRASSE"}:  {3},
		{Text: "miete januar"}:  {4},
		{Text: "EREF"}:          nil,
		{Text: "versteckt"}:     {5},
		{Text: "rent"}:          nil,
		{Text: "de37 9995"}:     {1},
		{Category: "GEBÜHREN "}: {1},
		{Category: "(none)"}:    {5, 4, 2},

		{Max: new(sepa.Amount(0))}:                                   {3, 2, 1},
		{Min: new(sepa.Amount(-9_99)), Max: new(sepa.Amount(10_00))}: {4, 3, 2},
	} {
		if got := idsOf(must(l.List(t.Context(), *f, 0, ""))); !slices.Equal(got, want) {
			t.Errorf("%+v finds %v, want %v", f, got, want)
		}
	}
}

func TestAGuessedCategoryBringsTheRealOnes(t *testing.T) {
	l, _ := open(t, booking{Category: "Lebensmittel"}, booking{Category: "Miete"}, booking{})
	for f, want := range map[*Filter]string{
		{Category: "groceries"}: "[(none) Lebensmittel Miete]", {Category: "miete", Text: "nothing"}: "[]", {}: "[]",
	} {
		if got := fmt.Sprint(must(l.Summarize(t.Context(), *f, ByMonth, 0, "")).KnownCategories); got != want {
			t.Errorf("%+v gives %s, want %s", f, got, want)
		}
	}
}

func TestInvisibleCharactersAreDropped(t *testing.T) {
	for text, want := range map[string]string{
		"Mie\u200bte\u202e\u2066\ufeff\u00ad":    "Miete",
		"ok\U000E0070\U000E0061\U000E0079":       "ok", // tag characters
		"ok\ufe0f\U000E0100\u034f\u3164\u2800":   "ok",
		"\x1b[2J\x00\x7f\u009b\ue000":            "[2J",
		" one\r\n\ttwo\u2028three\u00a0 \u200b ": "one two three",
		"Łódź 11,70 € <b>&😀 e\u0301":             "Łódź 11,70 € <b>&😀 é",
	} {
		if got := visible(text); got != want {
			t.Errorf("%+q gives %+q, want %+q", text, got, want)
		}
	}

	const hidden = "a\u202e\U000E0041b"
	l, _ := open(t, booking{Name: hidden, IBAN: hidden, Purpose: []string{hidden}, Category: hidden})
	const want = `[{"id":"1","account_id":"1","date":"2026-06-15","amount":"0.00","counterparty":"ab","iban":"AB","purpose":"ab","category":"ab"}]`
	if got := asJSON(must(l.List(t.Context(), Filter{}, 0, "")).Transactions); got != want {
		t.Errorf("got %+q", got)
	}
}
