package ledger

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestTextAndPhrasesAreFoundAsBanksPrintThem(t *testing.T) {
	l, sim := open(t)
	for asked, b := range map[string]booking{
		"8046617352":       {Purpose: []string{"804 661 7352"}},
		"Peter Müller":     {Name: "Müller, Peter"},
		"Müller, Peter":    {Name: "PETER UND ANNA MUELLER"},
		"Dr. Eva von Berg": {Name: "BERG, EVA VON"},
		"Lena Kern":        {Name: "Oma", Purpose: []string{"Beitrag Kern, Lena"}},
		"Müller":           {Name: "BÃ¤ckerei MÃ¼ller"},
		"Weißdorn":         {Name: "WeiÃ\u009fdorn"},
		"Versorgungs":      {Name: "Stadtwerke Ver sorgungs GmbH"},
		"H&amp;M":          {Name: "H&M"},
		"2026-108":         {Purpose: []string{"2026-107/108"}},
	} {
		b.Date = today
		sim.SetTransactions([]booking{b})
		for _, f := range []Filter{{Text: asked}, {AnyText: []string{asked}}} {
			if page := must(l.List(t.Context(), f, 0, "")); page.Count != 1 || page.Note != "" || strings.Contains(asJSON(page), "Ã") {
				t.Errorf("%+v gives %s", f, asJSON(page))
			}
		}
	}
}

func TestWholeWordsGoBeforeParts(t *testing.T) {
	obi, phone := booking{Cents: -40_00, Name: "OBI Markt"}, booking{Cents: -19_99, Name: "Mobilfunk Eins"}
	for _, bookings := range [][]booking{{obi, phone, obi}, {phone, obi, obi}, {obi, obi, phone}} {
		l, _ := open(t, bookings...)
		for _, f := range []Filter{{Text: "OBI"}, {AnyText: []string{"OBI"}}} {
			summary, first := must(l.Summarize(t.Context(), f, "", 0, "")), must(l.List(t.Context(), f, 1, ""))
			second := must(l.List(t.Context(), f, 5, *first.NextCursor))
			if summary.Expenses != -80_00 || first.Total != -80_00 || len(second.Transactions) != 1 || second.Transactions[0].Amount != -40_00 ||
				!strings.Contains(summary.Note, `part of a word or number: 1, together -19.99. To include them, add their words to any_text, such as "mobilfunk".`) {
				t.Errorf("%+v gives %s, and %s", f, asJSON(summary), asJSON(second))
			}
		}
		if got := must(l.List(t.Context(), Filter{AnyText: []string{"mobil"}}, 0, "")); got.Total != -19_99 || got.Note != insideNote {
			t.Errorf("got %s", asJSON(got))
		}
	}
}

func TestTheDuesOfAClubAreOneCall(t *testing.T) {
	var members []string
	bookings := []booking{
		{Cents: 60_00, Name: "Jan Bergmann"}, {Cents: 25_00, Name: "Unbekannt", Purpose: []string{"Spende"}}, {Cents: -9_00, Name: "Bank"},
		{Cents: 60_00, Name: "Udo Storch", IBAN: simulator.IBAN(7), Date: today.AddDate(0, 0, -9)},
		{Cents: -63_00, Name: "Udo Storch", IBAN: simulator.IBAN(7), Kind: "Rücklastschrift"},
	}
	for i := range MaxPhrases - 2 {
		first, last := fmt.Sprintf("Ann%c", 'a'+i%20), fmt.Sprintf("Kern%c", 'a'+i/20)
		if members = append(members, first+" "+last); i%3 > 0 {
			bookings = append(bookings, booking{Cents: 60_00, Name: []string{last + ", " + first, first + " " + last}[i%2]})
		}
	}
	l, _ := open(t, bookings...)
	f := Filter{AnyText: append(members, "Jan Berg", "Udo Storch"), Min: new(sepa.Amount(1)), Unmatched: true}
	got := must(l.List(t.Context(), f, 0, ""))
	for i, member := range got.AnyText[:len(members)] {
		if want := min(i%3, 1); member.Count != want || member.Total != sepa.Amount(want)*60_00 || member.Shared != 0 {
			t.Errorf("got %+v", member)
		}
	}
	want := []PhraseTotal{{Text: "Jan Berg", Similar: 1}, {Text: "Udo Storch", Count: 1, Total: -3_00, LastDate: l.Today - 9, Reversed: true}}
	if !slices.Equal(got.AnyText[len(members):], want) || !slices.Equal(idsOf(got), []int{2, 1}) || got.Total != 85_00 || got.Unmatched.Net != 85_00 {
		t.Errorf("got %+v, and the rest %s", got.AnyText[len(members):], asJSON(got.Transactions))
	}
	f.Unmatched = false
	if matched := must(l.List(t.Context(), f, 0, "")); !slices.Equal(matched.AnyText, got.AnyText) || *matched.Unmatched != *got.Unmatched || matched.Count != len(bookings)-4 {
		t.Errorf("without unmatched, %d match and %+v do not", matched.Count, matched.Unmatched)
	}
	wantError(t, errorOf(l.List(t.Context(), Filter{Unmatched: true}, 0, "")), "unmatched needs any_text")
}

func TestAMemberWhoHasPaidDoesNotLookAsIfHeHadNot(t *testing.T) {
	l, _ := open(t, booking{Cents: 60_00, Name: "Peter Müller"}, booking{Cents: -45_00, Name: "Peter Müller"}, booking{Cents: 60_00, Name: "T. Özdemir"})
	const refund, initial = `"Peter Müller" (60.00 in, 45.00 out)`, "that unmatched true gives"
	members := []string{"Peter Müller", "Tarik Özdemir"}
	if note := must(l.List(t.Context(), Filter{AnyText: members}, 0, "")).Note; !strings.Contains(note, refund) || !strings.Contains(note, initial) {
		t.Errorf("got %q", note)
	}
	if note := must(l.List(t.Context(), Filter{AnyText: members[:1], Min: new(sepa.Amount(1))}, 0, "")).Note; note != "" {
		t.Errorf("income alone gives %q", note)
	}
}

func TestOnePaymentForThreeInvoicesIsNotThree(t *testing.T) {
	l, _ := open(t, booking{Cents: 3315_00, Purpose: []string{"2026-104, 2026-105, 2026-106"}}, booking{Cents: 10_00, Purpose: []string{"Rest 2026-104"}})
	got := must(l.List(t.Context(), Filter{AnyText: []string{"2026-104", "2026-105", "2026-106", "2026-107"}}, 0, ""))
	if first := got.AnyText[0]; got.Total != 3325_00 || first.Total != 3325_00 || first.Shared != 3315_00 || got.AnyText[3].Count != 0 ||
		!strings.Contains(got.Note, `"2026-104", "2026-105", "2026-106" share one booking of 3315.00 on 2026-06-15`) {
		t.Errorf("got %s", asJSON(got))
	}
}

func TestABatchThatWasBookedAsOneSumIsNamed(t *testing.T) {
	l, sim := open(t, booking{Cents: -3000_00, Kind: "SEPA-Sammelüberweisung"}, booking{Cents: -50_00, Name: "Bert Brot"})
	entries := []simulator.Order{{Name: simulator.AnnaName, IBAN: simulator.AnnaIBAN, Cents: 2100_00}, {Name: "Bert Brot", IBAN: simulator.IBAN(7), Cents: 900_00}}
	sim.AddBatch(simulator.Batch{Name: "Löhne Juni", Due: today, Executed: true, Entries: entries})
	sim.AddBatch(simulator.Batch{Name: "Nicht gesendet", Due: today, Entries: entries})
	sim.AddBatch(simulator.Batch{Name: "Geheim", Due: today, Executed: true, Entries: entries, AccountID: "2"})
	l.Client = &policy.Client{AccountIDs: []hibiscus.ID{1}}
	for f, want := range map[*Filter]string{
		{Text: "Lindqvist"}: "-2100.00", {Text: "Brot"}: "-900.00", {Amount: new(sepa.Amount(900_00))}: "-900.00",
		{Text: "Kino"}: "", {Text: "Brot", To: l.Today - 1}: "", {Text: "Brot", Min: new(sepa.Amount(1))}: "",
	} {
		note := must(l.List(t.Context(), *f, 0, "")).Note
		if strings.Contains(note, `sent: "Löhne Juni" of 2026-06-15 (matching entries: 1, together `+want+").") != (want != "") || want == "" && strings.Contains(note, "batch") {
			t.Errorf("%+v gives %q", f, note)
		}
	}
	if got := must(l.List(t.Context(), Filter{AnyText: []string{"Lindqvist Anna", "Kino"}}, 0, "")).AnyText; got[0].InBatch != -2100_00 || got[1].InBatch != 0 {
		t.Errorf("got %+v", got)
	}
}

func TestAListWithoutDatesAnswersForWhatItHadTimeToRead(t *testing.T) {
	l, sim := open(t)
	l.Today = hibiscus.DateOf(sim.Today())
	sim.SetTransactions(simulator.ManyTransactions(7300, sim.Today()))
	timeIsUp := func() context.Context {
		ctx, cancel := context.WithCancelCause(t.Context())
		sim.ResetStats()
		sim.OnRequest(func(string) {
			if sim.Stats().Calls[simulator.ListTransactions] == 3 {
				cancel(errTooSlow)
			}
		})
		return ctx
	}
	first := must(l.List(timeIsUp(), Filter{}, 0, ""))
	since := first.SearchedFrom
	all := must(l.List(t.Context(), Filter{From: since}, MaxLimit, ""))
	rest := must(l.List(t.Context(), Filter{}, MaxLimit, *first.NextCursor))
	if first.Count != all.Count || first.Total != all.Total || first.Count > 500 || !slices.Equal(append(idsOf(first), idsOf(rest)...), idsOf(all)) ||
		rest.SearchedFrom != since || !strings.Contains(first.Note, fmt.Sprintf("from %s on. For older ones, ask again with to %s.", since, since-1)) {
		t.Errorf("from %s there are %d bookings, and got %d and %q", since, all.Count, first.Count, first.Note)
	}
	wantError(t, errorOf(l.List(timeIsUp(), Filter{From: l.Today - 3000}, 0, "")), "within 45 seconds")
	wantError(t, errorOf(l.Summarize(timeIsUp(), Filter{}, "", 0, "")), "within 45 seconds")
}
