package ledger

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func balanceOn(t *testing.T, l Ledger, day hibiscus.Date) PastBalance {
	t.Helper()
	accounts := must(l.Hibiscus.Accounts(t.Context()))
	balances, _, err := l.BalancesOn(t.Context(), accounts, accounts[:1], day)
	if err != nil {
		t.Fatal(err)
	}
	return balances[0]
}

func TestTheBalanceOfAPastDay(t *testing.T) {
	// Each story ends on 15 June with the account's balance of 2847.13.
	at := func(date string, cents, balance int64) booking {
		return booking{Date: today.AddDate(0, 0, int(day(date)-hibiscus.DateOf(today))), Cents: cents, Balance: balance}
	}
	l, sim := open(t)
	fetchedAt(sim, today)
	for name, c := range map[string]struct {
		bookings   []booking
		want, note string
	}{
		"the bank's":        {[]booking{at("2025-12-30", 5_00, 900_00), at("2025-12-30", 100_00, 1000_00), at("2026-01-02", 1847_13, 2847_13)}, "1000.00", ""},
		"on the day":        {[]booking{at("2025-12-31", 100_00, 1000_00), at("2026-01-01", 1847_13, 2847_13)}, "1000.00", ""},
		"exactly zero":      {[]booking{at("2025-12-30", -5_00, 0), at("2026-01-02", 2847_13, 2847_13)}, "0.00", ""},
		"a quiet account":   {[]booking{at("2023-03-01", 100_00, 2847_13)}, "2847.13", ""},
		"out of order":      {[]booking{at("2025-12-30", 100_00, 1000_00), at("2025-12-30", 5_00, 900_00), at("2026-01-02", 1847_13, 2847_13)}, "1000.00", ""},
		"no balances":       {[]booking{at("2025-12-30", 100_00, 0), at("2026-01-02", 847_13, 0), at("2026-06-16", -5_00, 0)}, "2000.00", "worked back"},
		"a gap":             {[]booking{at("2025-11-30", 100_00, 1000_00), at("2026-01-20", 47_13, 2847_13)}, "1000.00", "Not certain"},
		"the first is near": {[]booking{at("2026-01-02", 100_00, 2847_13)}, "<nil>", "first one, of 2026-01-02, the balance was 2747.13"},
		"before the first":  {[]booking{at("2026-03-01", 100_00, 2847_13)}, "<nil>", "no booking of this account up to that day"},
	} {
		sim.SetTransactions(c.bookings)
		if got := balanceOn(t, l, day("2025-12-31")); fmt.Sprint(got.Balance) != c.want || !strings.Contains(got.Note, c.note) || (got.Note == "") != (c.note == "") {
			t.Errorf("%s: got %v, %q", name, got.Balance, got.Note)
		}
	}
	if got := balanceOn(t, l, day("2026-06-20")); got.Day != day("2026-06-15") || !strings.Contains(got.Note, "no later one") {
		t.Errorf("a day after the last sync gives %+v", got)
	}
}

func TestAPastBalanceReadsOnlyAroundItsDay(t *testing.T) {
	bookings, balance := simulator.ManyTransactions(3650, today), int64(0)
	for i := range bookings {
		balance += bookings[i].Cents
		bookings[i].Balance = balance
	}
	l, sim := open(t, bookings...)
	got := balanceOn(t, l, hibiscus.DateOf(bookings[1000].Date))
	if rows := sim.Stats().Rows; int64(*got.Balance) != bookings[1000].Balance || got.Note != "" || rows > 60 {
		t.Errorf("got %+v from %d rows", got, rows)
	}
}
