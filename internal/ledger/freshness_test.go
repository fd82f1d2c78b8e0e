package ledger

import (
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// fetchedAt lets every account that is synced have its last fetch then.
func fetchedAt(sim *simulator.Simulator, at time.Time) {
	accounts := sim.Accounts()
	for i := range accounts {
		if !accounts[i].Offline {
			accounts[i].BalanceDate = at
		}
	}
	sim.SetAccounts(accounts)
}

func TestEveryAnswerSaysHowFreshItsBookingsAre(t *testing.T) {
	l, sim := open(t, booking{Cents: -1})
	ctx := t.Context()
	for _, age := range []time.Duration{23 * time.Hour, 25 * time.Hour} {
		at, stale := time.Now().Add(-age).Truncate(time.Minute), age > 24*time.Hour
		fetchedAt(sim, at)
		accounts := must(l.Hibiscus.Accounts(ctx))
		_, ofBalances, _ := l.BalancesOn(ctx, accounts, accounts, hibiscus.DateOf(at)-1)
		for i, got := range []Freshness{
			must(l.List(ctx, Filter{}, 0, "")).Freshness, must(l.Summarize(ctx, Filter{}, "", 0, "")).Freshness,
			must(l.Recurring(ctx, 0, 0)).Freshness, must(l.Payees(ctx, "")).Freshness, ofBalances,
		} {
			if !must(time.Parse(time.RFC3339, got.FetchedAt)).Equal(at) || strings.Contains(got.Warning, "Account 1: its bookings were last fetched") != stale ||
				(got.NextAction == askOwner) != stale || strings.Contains(got.Warning, "Account 3") {
				t.Errorf("answer %d, %v after the fetch: %+v", i, age, got)
			}
		}
	}
	if got := must(l.List(ctx, Filter{To: day("2025-12-31")}, 0, "")); got.Warning != "" || got.FetchedAt == "" {
		t.Errorf("a year that is long over gives %+v", got.Freshness)
	}
	l.Client = &policy.Client{Scopes: []policy.Scope{policy.Sync}, AccountIDs: []hibiscus.ID{1}}
	if got := must(l.List(ctx, Filter{}, 0, "")); got.NextAction != offerSync || strings.Contains(got.Warning, "Account 2") {
		t.Errorf("a client that may sync one account gets %+v", got.Freshness)
	}
}

func TestANewBalanceProvesNoFetch(t *testing.T) {
	l, sim := open(t)
	fetchedAt(sim, time.Now().Add(-72*time.Hour))
	before := must(l.List(t.Context(), Filter{Account: 1}, 0, ""))
	sim.SetBookings(simulator.Bookings{Fail: true})
	sim.StartSync()
	sim.WaitIdle()
	got := must(l.List(t.Context(), Filter{Account: 1}, 0, ""))
	if !sim.Accounts()[0].BalanceDate.Equal(sim.Today()) || got.FetchedAt != before.FetchedAt || !strings.Contains(got.Warning, "the last fetch of its bookings failed") {
		t.Errorf("with a balance of %v: %+v", sim.Accounts()[0].BalanceDate, got.Freshness)
	}

	sim.Inject(simulator.AccountPage, simulator.HTTP500, simulator.UntilCleared)
	if got := must(l.List(t.Context(), Filter{Account: 1}, 0, "")); got.FetchedAt != "" || !strings.Contains(got.Warning, "does not tell") {
		t.Errorf("without the account's page: %+v", got.Freshness)
	}
}

func TestADisabledAccountIsNoReasonToWarn(t *testing.T) {
	l, sim := open(t)
	fetchedAt(sim, time.Now())
	sim.AddAccounts(simulator.Account{ID: "9", Disabled: true, BalanceDate: today})
	if got := must(l.List(t.Context(), Filter{}, 0, "")); got.Warning != "" || strings.HasPrefix(got.FetchedAt, "2026-06-15") {
		t.Errorf("got %+v", got.Freshness)
	}
	if got := must(l.List(t.Context(), Filter{Account: 9}, 0, "")); !strings.Contains(got.Warning, "2026-06-15") {
		t.Errorf("asked about alone, it gives %+v", got.Freshness)
	}
}

func TestPaymentsThatWereNotFetchedAreNeitherMissedNorComing(t *testing.T) {
	l, sim := open(t)
	now := sim.Today()
	l.Today = hibiscus.DateOf(now)
	for week := range 8 {
		sim.AddTransactions(booking{Date: now.AddDate(0, 0, -24-7*week), Cents: 30_00, Name: "Untermieter"})
	}
	fetchedAt(sim, now.AddDate(0, 0, -23))
	sim.SetBookings(simulator.Bookings{Fail: true})
	sim.StartSync() // it brings today's balance, which holds three more payments
	sim.WaitIdle()
	got := must(l.Recurring(t.Context(), 1, l.Today+9))
	if series := got.Recurring[0]; !series.Active || series.Missed || series.Arrears != 0 || got.Outlook.Accounts[0].Change != 30_00 {
		t.Errorf("got %s", asJSON(got))
	}
}
