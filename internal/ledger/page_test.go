package ledger

import (
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestPagesHoldWhileBookingsComeAndGo(t *testing.T) {
	yesterday := today.AddDate(0, 0, -1)
	l, sim := open(t, booking{Cents: 1}, booking{Cents: 2}, booking{Cents: 4}, booking{Cents: 8, Date: yesterday}, booking{Cents: 16, Date: yesterday})
	var ids []int
	for cursor := new(""); cursor != nil; {
		page := must(l.List(t.Context(), Filter{}, 2, *cursor))
		if ids, cursor = append(ids, idsOf(page)...), page.NextCursor; page.Count != 5 || page.Total != 31 {
			t.Fatalf("got %s", asJSON(page))
		}
		sim.AddTransactions(booking{Date: today}, booking{Date: yesterday}, booking{Date: today.AddDate(-1, 0, 0)})
		sim.SetTransactions(slices.DeleteFunc(sim.Transactions(), func(b booking) bool { return b.ID == ids[len(ids)-1] }))
	}
	if want := []int{3, 2, 1, 5, 4}; !slices.Equal(ids, want) {
		t.Errorf("got %v, want %v", ids, want)
	}
}

func TestCursorsAreChecked(t *testing.T) {
	l, sim := open(t, booking{Name: "Müller"}, booking{Name: "Müller"})
	f := Filter{Text: "Müller", Max: new(sepa.Amount(5))}
	good := *must(l.List(t.Context(), f, 1, "")).NextCursor
	if page := must(l.List(t.Context(), Filter{Text: "MÜLLER", Max: new(sepa.Amount(5))}, 9, " "+good+"\n")); !slices.Equal(idsOf(page), []int{1}) {
		t.Errorf("the same filter in another spelling gives %s", asJSON(page))
	}

	sim.ResetStats()
	for _, change := range []func(*Filter){
		func(f *Filter) { f.Account = 1 }, func(f *Filter) { f.From = day("2020-01-01") }, func(f *Filter) { f.To = day("2030-01-01") },
		func(f *Filter) { f.AnyText = []string{"x"} }, func(f *Filter) { f.Amount = f.Max },
		func(f *Filter) { f.Text = "" }, func(f *Filter) { f.Category = "x" }, func(f *Filter) { f.Min, f.Max = f.Max, nil },
	} {
		other := f
		change(&other)
		wantError(t, errorOf(l.List(t.Context(), other, 1, good)), "belongs to other filters")
	}
	bad := []string{"2", "null", "ä", good + "A", strings.Repeat(good, 1000),
		cursor{}.write(question{Filter: f}), cursor{Date: 1 << 30, ID: 1, MaxID: 1}.write(question{Filter: f}), cursor{Date: l.Today, ID: 1, MaxID: 1 << 40}.write(question{Filter: f})}
	for i := range good {
		bad = append(bad, good[:i+1]+good[i:], good[:i]+good[i+1:], good[:i]+string(good[i]^1)+good[i+1:])
	}
	for _, text := range bad {
		wantError(t, errorOf(l.List(t.Context(), f, 1, text)), "cursor is damaged")
	}
	if calls := sim.Calls(simulator.AnyEndpoint); len(calls) > 0 {
		t.Errorf("Hibiscus got %v", calls)
	}
}

func TestADefaultPageStaysSmall(t *testing.T) {
	l, sim := open(t, simulator.ManyTransactions(60, today)...)
	if page := must(l.List(t.Context(), Filter{}, 0, "")); len(page.Transactions) != DefaultLimit || page.Note != "" {
		t.Errorf("ordinary texts are cut: %s", asJSON(page))
	}
	for _, c := range []struct {
		unit     string
		maxBytes int // a page's keys and numbers take 8,000
	}{{"Rechnung ", 16_000}, {"😀", 12_500}, {"<", 17_000}, {"q7", 12_500}} {
		long := strings.Repeat(c.unit, 100)
		sim.SetTransactions(slices.Repeat([]booking{{Date: today, Name: long, IBAN: simulator.AnnaIBAN, Purpose: []string{long}, Category: long}}, 60))
		page := must(l.List(t.Context(), Filter{}, 0, ""))
		if size := len(asJSON(page)); len(page.Transactions) != DefaultLimit || size > c.maxBytes || page.Note == "" {
			t.Errorf("%q: %d rows in %d bytes, note %q", c.unit, len(page.Transactions), size, page.Note)
		}
		if row := page.Transactions[0]; row.IBAN != simulator.AnnaIBAN || !strings.HasSuffix(row.Purpose, ellipsis) {
			t.Errorf("%q: got %+v", c.unit, row)
		}
		if few := must(l.List(t.Context(), Filter{}, 2, "")); few.Transactions[0].Purpose != strings.TrimSpace(long) || few.Note != "" {
			t.Errorf("%q is cut on a short page too", c.unit)
		}
	}
}
