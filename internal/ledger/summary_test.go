package ledger

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestMonthsWithoutABookingAreZero(t *testing.T) {
	l, _ := open(t, booking{Cents: 1, Date: simulator.Day(2025, 12, 31)}, booking{Cents: -2, Date: simulator.Day(2026, 2, 1)})
	for f, want := range map[*Filter]string{
		{}:                        "2025-12=1 2026-01=0 2026-02=-2 ",
		{To: day("2026-03-01")}:   "2025-12=1 2026-01=0 2026-02=-2 2026-03=0 ",
		{From: day("2026-02-01")}: "2026-02=-2 2026-03=0 2026-04=0 2026-05=0 2026-06=0 ",
		{From: day("2027-01-01")}: "2027-01=0 ",
		{Text: "nothing"}:         "",
		{To: day("2020-01-01")}:   "",

		{From: day("2025-10-31"), To: day("2025-12-30")}: "2025-10=0 2025-11=0 2025-12=0 ",
		{From: day("0001-01-01"), To: day("9999-12-31")}: "2025-12=1 2026-01=0 2026-02=-2 ",
	} {
		summary, got := must(l.Summarize(t.Context(), *f, "", 0, "")), ""
		for _, group := range summary.Groups {
			got += fmt.Sprintf("%s=%d ", group.Key, group.Net)
		}
		if got != want || summary.Groups == nil {
			t.Errorf("%+v gives %q, want %q", f, got, want)
		}
	}
}

func TestLongTailsFold(t *testing.T) {
	var bookings []booking
	for i := range 150 {
		bookings = append(bookings, booking{Cents: int64(-1 - i), Name: fmt.Sprint("Laden ", i), Date: today.AddDate(0, -i, 0)})
	}
	l, _ := open(t, bookings...)

	groups := must(l.Summarize(t.Context(), Filter{}, ByCounterparty, 0, "")).Groups
	if len(groups) != DefaultGroups || groups[0].Key != "Laden 149" || groups[DefaultGroups-1] != (Group{"(121 others)", 121, Sums{121, 0, -7381, -7381}}) {
		t.Errorf("got %s", asJSON(groups))
	}
	groups = must(l.Summarize(t.Context(), Filter{}, ByMonth, 0, "")).Groups
	if len(groups) != maxMonths || groups[0] != (Group{"(7 earlier months)", 7, Sums{7, 0, -1029, -1029}}) || groups[maxMonths-1].Key != "2026-06" {
		t.Errorf("got %s", asJSON(groups))
	}
}

func TestCounterpartiesAreGroupedByName(t *testing.T) {
	l, _ := open(t, booking{Cents: -4, Name: "MUELLER"}, booking{Cents: 4, Name: "Müller "}, booking{Cents: 2, IBAN: simulator.AnnaIBAN}, booking{Cents: 1})
	const want = "[{Müller 0 {2 0.04 -0.04 0.00}} {" + simulator.AnnaIBAN + " 0 {1 0.02 0.00 0.02}} {(none) 0 {1 0.01 0.00 0.01}}]"
	if got := fmt.Sprint(must(l.Summarize(t.Context(), Filter{}, ByCounterparty, 0, "")).Groups); got != want {
		t.Errorf("got %s", got)
	}
}

// The simulator runs in the same process, so its work is in the figures.
func BenchmarkSummarize(b *testing.B) {
	for _, rows := range []int{10_000, 100_000} {
		b.Run(fmt.Sprint(rows), func(b *testing.B) {
			l, _ := open(b, simulator.ManyTransactions(rows, today)...)
			b.ReportAllocs()
			for b.Loop() {
				if summary := must(l.Summarize(b.Context(), Filter{}, ByCounterparty, 0, "")); summary.Count+summary.OwnTransfers.Count != rows {
					b.Fatalf("got %s", asJSON(summary))
				}
			}
		})
	}
}

func TestGroupsCanBeReadToTheirEnd(t *testing.T) {
	var bookings []booking
	for i := range 150 {
		bookings = append(bookings, booking{Cents: int64(150 - i), Name: fmt.Sprint("Mitglied ", i)})
	}
	l, sim := open(t, bookings...)
	var cursor string
	for _, limit := range []int{0, 1, 70} {
		var seen []Group
		for more := true; more; more = cursor != "" {
			got := must(l.Summarize(t.Context(), Filter{}, ByCounterparty, limit, cursor))
			seen, cursor = append(seen, slices.DeleteFunc(got.Groups, func(g Group) bool { return g.Folded > 0 })...), got.NextCursor
			if limit == 1 {
				wantError(t, errorOf(l.Summarize(t.Context(), Filter{}, ByCategory, 0, cursor)), "other filters")
				wantError(t, errorOf(l.List(t.Context(), Filter{}, 0, cursor)), "other filters")
				limit = MaxLimit
			}
			sim.AddTransactions(booking{Date: today, Cents: 999, Name: "Später"})
		}
		if !slices.EqualFunc(seen, bookings, func(g Group, b booking) bool { return g.Key == b.Name && int64(g.Net) == b.Cents }) {
			t.Errorf("limit %d gives %s", limit, asJSON(seen))
		}
		sim.SetTransactions(bookings)
	}
}

func TestAReversedBookingIsNeitherIncomeNorExpense(t *testing.T) {
	withdrawal := booking{Cents: -300_00, Kind: "Bargeldauszahlung", Date: today.AddDate(0, 0, -1)}
	storno := booking{Cents: 300_00, Purpose: []string{"STORNO"}}
	refund := booking{Cents: 20_00, Name: "Laden", Purpose: []string{"Retoure"}}
	l, sim := open(t, withdrawal, booking{Cents: -300_00, Name: "Miete", Date: today.AddDate(0, 0, -20)}, storno, booking{Cents: -20_00, Name: "Laden"}, refund)
	for f, want := range map[*Filter]Sums{{}: {3, 20_00, -320_00, -300_00}, {Max: new(sepa.Amount(-1))}: {2, 0, -320_00, -320_00}} {
		if got := must(l.Summarize(t.Context(), *f, "", 0, "")); got.Sums != want || !strings.Contains(got.Note, "in and -300.00 out") {
			t.Errorf("%+v gives %s", f, asJSON(got))
		}
	}
	if got := must(l.Summarize(t.Context(), Filter{From: l.Today}, "", 0, "")); got.Income != 320_00 {
		t.Errorf("a reversal of what is before the period gives %s", asJSON(got))
	}
	if rows := asJSON(must(l.List(t.Context(), Filter{}, 0, ""))); strings.Count(rows, `"reversed":true`) != 2 {
		t.Errorf("got %s", rows)
	}
	storno.Date = withdrawal.Date
	sim.SetTransactions([]booking{storno, withdrawal})
	if got := must(l.Summarize(t.Context(), Filter{}, "", 0, "")); got.Count != 0 {
		t.Errorf("on one day, and in the other order: %s", asJSON(got))
	}
}

func TestACardsMerchantsAreGroups(t *testing.T) {
	l, sim := open(t, booking{Cents: -2, Purpose: []string{"BAUMARKT NORD", "KASSEL 411111******1111"}}, booking{Cents: -1, AccountID: "5", Purpose: []string{"HOTEL SUED"}})
	sim.AddAccounts(simulator.CardAccount())
	if got := must(l.Summarize(t.Context(), Filter{}, ByCounterparty, 0, "")).Groups; len(got) != 2 || got[0].Key != "BAUMARKT NORD" || got[1].Key != "HOTEL SUED" {
		t.Errorf("got %s", asJSON(got))
	}
}

func TestMoneyFromARelativesAccountIsIncome(t *testing.T) {
	l, sim := open(t, booking{Cents: 500_00, IBAN: simulator.IBAN(8)}, booking{Cents: 7_00, IBAN: simulator.IBAN(9)})
	sim.AddAccounts(simulator.Account{ID: "8", Holder: "Erna Beispiel", IBAN: simulator.IBAN(8)}, simulator.Account{ID: "9", Holder: "BEISPIEL, JONAS U. MARA", IBAN: simulator.IBAN(9)})
	if got := must(l.Summarize(t.Context(), Filter{Account: 1}, "", 0, "")); got.Income != 500_00 || got.OwnTransfers.Incoming != 7_00 {
		t.Errorf("got %s", asJSON(got))
	}
}
