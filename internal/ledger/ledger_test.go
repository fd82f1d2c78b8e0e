package ledger

import (
	"context"
	"encoding/json"
	"errors"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/inflight"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

type booking = simulator.Transaction

var today = simulator.Day(2026, 6, 15)

// open gives a ledger on the household's accounts with these bookings, by default dated today.
func open(t testing.TB, bookings ...booking) (Ledger, *simulator.Simulator) {
	t.Helper()
	sim := simulator.New(simulator.Options{NoTransactions: true, PlainHTTP: true})
	t.Cleanup(sim.Close)
	for i := range bookings {
		if bookings[i].Date.IsZero() {
			bookings[i].Date = today
		}
	}
	sim.SetTransactions(bookings)
	if err := sim.Listen("127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
	client, err := hibiscus.New(hibiscus.Config{URL: sim.URL()})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return Ledger{Hibiscus: client.WithPassword("secret"), Client: new(policy.Client), Reads: new(inflight.Limiter), Today: hibiscus.DateOf(today)}, sim
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func day(text string) hibiscus.Date  { return must(hibiscus.ParseDate(text)) }
func asJSON(value any) string        { return string(must(json.Marshal(value))) }
func errorOf(_ any, err error) error { return err }

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got error %v, want one with %q", err, words)
	}
}

func TestBadQuestionsDoNotReachHibiscus(t *testing.T) {
	l, sim := open(t)
	ctx, long := t.Context(), strings.Repeat("ä", MaxText+1)
	for words, f := range map[string]Filter{
		"from (2026-02-01) is after to": {From: day("2026-02-01"), To: day("2026-01-31")},
		"Amounts are signed":            {Min: new(sepa.Amount(-50_00)), Max: new(sepa.Amount(-100_00))},
		"text is longer than 200":       {Text: long},
		"category is longer than 200":   {Category: long},
	} {
		wantError(t, errorOf(l.List(ctx, f, 0, "")), words)
		wantError(t, errorOf(l.Summarize(ctx, f, "", 0, "")), words)
	}
	wantError(t, errorOf(l.List(ctx, Filter{}, MaxLimit+1, "")), "limit must be from 1 to 500")
	wantError(t, errorOf(l.List(ctx, Filter{}, -1, "")), "limit must be from 1 to 500")
	wantError(t, errorOf(l.Summarize(ctx, Filter{}, "week", 0, "")), "choose month")
	wantError(t, errorOf(l.Payees(ctx, long)), "text is longer")
	if calls := sim.Calls(simulator.AnyEndpoint); len(calls) > 0 {
		t.Errorf("Hibiscus got %v", calls)
	}
}

func TestOneMonthReadsOnlyThatMonth(t *testing.T) {
	l, sim := open(t, simulator.ManyTransactions(3650, today)...)
	f := Filter{Account: 1, From: day("2026-03-01"), To: day("2026-03-31"), Text: "x", Category: "Miete", Min: new(sepa.Amount(-5))}
	must(l.Summarize(t.Context(), f, ByMonth, 0, ""))
	if got, want := sim.Stats().Rows, 31+len(sim.Accounts()); got != want {
		t.Errorf("read %d rows, want %d", got, want)
	}
	if got := asJSON(sim.Calls(simulator.ListTransactions)[0].Args); got != `[{"datum:max":"2026-03-31","datum:min":"2026-03-01","konto_id":"1"}]` {
		t.Errorf("sent %s", got)
	}
}

func TestAFailureGivesNoPartialSum(t *testing.T) {
	l, sim := open(t, simulator.ManyTransactions(10_100, today)...)
	sim.OnRequest(func(string) {
		if sim.Stats().Calls[simulator.ListTransactions] == 2 {
			sim.Inject(simulator.ListTransactions, simulator.TruncatedReply, simulator.Once)
		}
	})
	if summary, err := l.Summarize(t.Context(), Filter{}, ByMonth, 0, ""); !errors.Is(err, hibiscus.ErrNonsense) {
		t.Errorf("got a count of %d and error %v", summary.Count, err)
	}
}

func TestUnsharedServicesSayHowToShareThem(t *testing.T) {
	l, sim := open(t)
	sim.Share("umsatz", false)
	sim.Share("address", false)
	wantError(t, errorOf(l.List(t.Context(), Filter{}, 0, "")), "hibiscus.xmlrpc.umsatz.shared=true")
	wantError(t, errorOf(l.Payees(t.Context(), "")), "hibiscus.xmlrpc.address.shared=true")
}

func TestAQuestionThatWaitsItsTurnEndsInTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		l := Ledger{Reads: new(inflight.Limiter)} // with no Hibiscus, which it must not touch
		for range inflight.Max {
			must(l.Reads.Acquire(t.Context()))
		}
		start := time.Now()
		if _, err := l.Summarize(t.Context(), Filter{}, ByMonth, 0, ""); !errors.Is(err, errTooSlow) || time.Since(start) != timeLimit {
			t.Errorf("got %v after %v", err, time.Since(start))
		}
		cancelled, cancel := context.WithCancel(t.Context())
		cancel()
		if _, err := l.Payees(cancelled, ""); !errors.Is(err, hibiscus.ErrCancelled) {
			t.Errorf("got %v after a cancellation", err)
		}
		brief, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		wantError(t, errorOf(l.Reads.Acquire(brief)), "Hibiscus did not answer in time. Earlier calls are still waiting")
	})
}

func TestEveryQuestionEndsItsTurn(t *testing.T) {
	l, _ := open(t, booking{Cents: 1})
	var questions sync.WaitGroup
	for i := range 5 * inflight.Max {
		questions.Go(func() {
			unknownAccount := i%2 == 1
			if _, err := l.List(t.Context(), Filter{Account: hibiscus.ID(99 * (i % 2))}, 0, ""); (err != nil) != unknownAccount || errors.Is(err, errTooSlow) {
				t.Errorf("question %d: %v", i, err)
			}
		})
	}
	questions.Wait()
	ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
	defer cancel()
	for free := range inflight.Max {
		if _, err := l.Reads.Acquire(ctx); err != nil {
			t.Fatalf("only %d turns are free", free)
		}
	}
}
