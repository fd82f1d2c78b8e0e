package ledger

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

var ownIBANs = []string{simulator.CheckingIBAN, simulator.SavingsIBAN, simulator.IBAN(1003)}

func pick[T any](random *rand.Rand, choices ...T) T { return choices[random.IntN(len(choices))] }

// randomBookings have ids that do not follow their dates.
func randomBookings(random *rand.Rand, rows, days int) []booking {
	bookings := make([]booking, rows)
	for i := range bookings {
		account := random.IntN(3)
		bookings[i] = booking{
			AccountID: fmt.Sprint(account + 1), Date: today.AddDate(0, 0, -random.IntN(days)),
			Cents: pick(random, random.Int64N(2001)-1000, random.Int64N(2001)-1000, 7_14, -7_14) + pick[int64](random, 0, 0, 0, 999_999_999_99), Name: fmt.Sprint("Laden ", random.IntN(60)),
			IBAN:    pick(random, "", simulator.AnnaIBAN, simulator.AnnaIBAN, ownIBANs[(account+1)%3]),
			Purpose: []string{pick(random, "Miete", "MIETE 100%", "Kino", "")}, Category: pick(random, "", "Wohnen", "Essen"),
		}
	}
	return bookings
}

func randomFilter(random *rand.Rand, days int) Filter {
	from := hibiscus.DateOf(today) - hibiscus.Date(random.IntN(days))
	return Filter{
		Account: pick[hibiscus.ID](random, 0, 0, 1), From: pick(random, 0, from), To: pick(random, 0, from+hibiscus.Date(random.IntN(days))),
		Text: pick(random, "", "", "miete", "%", "laden", "laden miete", "miete 100"), Category: pick(random, "", "", "Wohnen"),
		AnyText: pick(random, nil, nil, []string{"laden 1", "kino"}, []string{"laden 2", "laden 33", "nirgends"}),
		Amount:  pick(random, nil, nil, nil, new(sepa.Amount(7_14)), new(sepa.Amount(-7_14))),
		Min:     pick(random, nil, nil, new(sepa.Amount(-1-random.IntN(900)))), Max: pick(random, nil, nil, new(sepa.Amount(random.IntN(900)))),
	}
}

func plainMatch(f Filter, client *policy.Client, b booking) bool {
	account, date, amount := must(hibiscus.ParseID(b.AccountID)), hibiscus.DateOf(b.Date), sepa.Amount(b.Cents)
	return (client.AccountIDs == nil || slices.Contains(client.AccountIDs, account)) && (f.Account == 0 || f.Account == account) &&
		date >= f.From && (f.To == 0 || date <= f.To) && (f.Min == nil || amount >= *f.Min) && (f.Max == nil || amount <= *f.Max) &&
		(f.Amount == nil || amount == *f.Amount || amount == -*f.Amount) && (f.Category == "" || f.Category == b.Category) &&
		(f.AnyText == nil || slices.ContainsFunc(f.AnyText, hasPhrase(b))) &&
		!slices.ContainsFunc(strings.Fields(f.Text), func(word string) bool { return !strings.Contains(strings.ToLower(b.Name+" "+b.Purpose[0]), word) })
}

// hasPhrase takes a whole name or purpose, so "laden 1" is not "Laden 12".
func hasPhrase(b booking) func(string) bool {
	return func(phrase string) bool {
		return strings.EqualFold(b.Name, phrase) || strings.EqualFold(b.Purpose[0], phrase)
	}
}

func checkPhrases(t *testing.T, f Filter, got []PhraseTotal, want []booking) {
	t.Helper()
	if !slices.EqualFunc(got, f.AnyText, func(total PhraseTotal, phrase string) bool {
		sums := plainSum(want, func(b booking) bool { return hasPhrase(b)(phrase) })
		return total.Text == phrase && total.Count == sums.Count && total.Total == sums.Net
	}) {
		t.Fatalf("%+v: wrong totals in %+v", f, got)
	}
}

func plainSum(bookings []booking, wanted func(booking) bool) (sums Sums) {
	for _, b := range bookings {
		if !wanted(b) {
			continue
		}
		sums.Count++
		if sums.Net += sepa.Amount(b.Cents); b.Cents > 0 {
			sums.Income += sepa.Amount(b.Cents)
		} else {
			sums.Expenses += sepa.Amount(b.Cents)
		}
	}
	return sums
}

func checkPages(t *testing.T, l Ledger, f Filter, limit int, want []booking) {
	t.Helper()
	all := plainSum(want, func(booking) bool { return true })
	var got []Transaction
	for cursor := new(""); cursor != nil; {
		page := must(l.List(t.Context(), f, limit, *cursor))
		if page.Count != all.Count || page.Total != all.Net || len(page.Transactions) != min(limit, len(want)-len(got)) {
			t.Fatalf("%+v: a page of %d has count %d and total %s, want %+v", f, len(page.Transactions), page.Count, page.Total, all)
		}
		if *cursor == "" {
			checkPhrases(t, f, page.AnyText, want)
		}
		got, cursor = append(got, page.Transactions...), page.NextCursor
	}
	if !slices.EqualFunc(got, want, func(a Transaction, b booking) bool { return int(a.ID) == b.ID && int64(a.Amount) == b.Cents }) {
		t.Fatalf("%+v: the pages have other rows than the ledger", f)
	}
}

func checkSummary(t *testing.T, l Ledger, f Filter, by GroupBy, want []booking) {
	t.Helper()
	isOwn := func(b booking) bool { return slices.Contains(ownIBANs, b.IBAN) }
	key := func(b booking) string {
		switch {
		case by == ByMonth:
			return b.Date.Format("2006-01")
		case by == ByCounterparty:
			return b.Name
		case b.Category == "":
			return "(none)"
		}
		return b.Category
	}
	got, own := must(l.Summarize(t.Context(), f, by, 0, "")), plainSum(want, isOwn)
	checkPhrases(t, f, got.AnyText, want)
	want = slices.DeleteFunc(slices.Clone(want), isOwn)
	if got.Sums != plainSum(want, func(booking) bool { return true }) || got.OwnTransfers != (OwnTransfers{own.Count, own.Income, own.Expenses, own.Net}) {
		t.Fatalf("%+v: wrong totals in %s", f, asJSON(got))
	}
	for _, group := range got.Groups {
		inGroup := func(b booking) bool { return key(b) == group.Key || group.Folded > 0 }
		if sums := plainSum(want, inGroup); group.Sums != sums {
			t.Fatalf("%+v: got %+v, want %+v", f, group, sums)
		}
		want = slices.DeleteFunc(want, inGroup)
	}
	if len(want) > 0 {
		t.Fatalf("%+v: %d bookings are in no group", f, len(want))
	}
}

func TestAnswersAgreeWithAPlainSum(t *testing.T) {
	t.Parallel()
	for seed := range uint64(25) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 7))
			days := pick(random, 1, 3, 40, 900)
			l, sim := open(t, randomBookings(random, random.IntN(150), days)...)
			for range 8 {
				f := randomFilter(random, days)
				l.Client = &policy.Client{AccountIDs: pick(random, nil, nil, []hibiscus.ID{1}, []hibiscus.ID{1, 3})}
				want := slices.DeleteFunc(sim.Transactions(), func(b booking) bool { return !plainMatch(f, l.Client, b) })
				checkPages(t, l, f, pick(random, 2, 5+random.IntN(40), 5+random.IntN(40)), want)
				checkSummary(t, l, f, pick(random, ByMonth, ByCategory, ByCounterparty), want)
			}
		})
	}
}

func TestAnswersAgreeBeyondTheCut(t *testing.T) {
	t.Parallel()
	for days, by := range map[int]GroupBy{1: ByCounterparty, 900: ByMonth} {
		t.Run(fmt.Sprint(days, " days"), func(t *testing.T) {
			t.Parallel()
			l, sim := open(t, randomBookings(rand.New(rand.NewPCG(uint64(days), 7)), 11_000, days)...)
			checkSummary(t, l, Filter{}, by, sim.Transactions())
			f := Filter{Text: "%", Category: "Wohnen"}
			checkPages(t, l, f, MaxLimit, slices.DeleteFunc(sim.Transactions(), func(b booking) bool { return !plainMatch(f, l.Client, b) }))
		})
	}
}
