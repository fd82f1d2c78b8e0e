package ledger

import (
	"fmt"
	"testing"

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
		summary, got := must(l.Summarize(t.Context(), *f, "")), ""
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

	groups := must(l.Summarize(t.Context(), Filter{}, ByCounterparty)).Groups
	if len(groups) != maxGroups || groups[0].Key != "Laden 149" || groups[maxGroups-1] != (Group{"(121 others)", 121, Sums{121, 0, -7381, -7381}}) {
		t.Errorf("got %s", asJSON(groups))
	}
	groups = must(l.Summarize(t.Context(), Filter{}, ByMonth)).Groups
	if len(groups) != maxMonths || groups[0] != (Group{"(7 earlier months)", 7, Sums{7, 0, -1029, -1029}}) || groups[maxMonths-1].Key != "2026-06" {
		t.Errorf("got %s", asJSON(groups))
	}
}

func TestCounterpartiesAreGroupedByName(t *testing.T) {
	l, _ := open(t, booking{Cents: -4, Name: "MUELLER"}, booking{Cents: 4, Name: "Müller "}, booking{Cents: 2, IBAN: simulator.AnnaIBAN}, booking{Cents: 1})
	const want = "[{Müller 0 {2 0.04 -0.04 0.00}} {" + simulator.AnnaIBAN + " 0 {1 0.02 0.00 0.02}} {(none) 0 {1 0.01 0.00 0.01}}]"
	if got := fmt.Sprint(must(l.Summarize(t.Context(), Filter{}, ByCounterparty)).Groups); got != want {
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
				if summary := must(l.Summarize(b.Context(), Filter{}, ByCounterparty)); summary.Count+summary.OwnTransfers.Count != rows {
					b.Fatalf("got %s", asJSON(summary))
				}
			}
		})
	}
}
