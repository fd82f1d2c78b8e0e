package hibiscus

import (
	"context"
	"errors"
	"iter"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// raspberryPi is a slow Hibiscus.
var raspberryPi = simulator.Options{Latency: 300 * time.Millisecond, RowLatency: 1300 * time.Microsecond}

func collect[T any](list iter.Seq2[T, error]) (all []T, err error) {
	for item, err := range list {
		if err != nil {
			return all, err
		}
		all = append(all, item)
	}
	return all, nil
}

func timeOf(work func()) time.Duration {
	start := time.Now()
	work()
	return time.Since(start)
}

// keepDoing repeats work until stop, which waits for its end.
func keepDoing(t *testing.T, n int, work func(ctx context.Context, i int)) (stop func()) {
	ctx, cancel := context.WithCancel(t.Context())
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() {
			for ctx.Err() == nil {
				work(ctx, i)
			}
		})
	}
	return func() { cancel(); all.Wait() }
}

func TestSlicesLoseAndRepeatNothing(t *testing.T) {
	for seed := range uint64(25) {
		synctest.Test(t, func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 1))
			sim, client := inMemory(t, simulator.Options{
				Latency: time.Duration(random.IntN(4)) * 400 * time.Millisecond, RowLatency: time.Duration(random.IntN(3)) * 10 * time.Millisecond,
			})
			today, ago := DateOf(time.Now()), func() int { return random.IntN(1<<(3+random.IntN(11))) - 5 }
			var bookings []simulator.Transaction
			for range random.IntN(400) {
				day := sim.Today().AddDate(0, 0, -ago())
				bookings = append(bookings, simulator.Transaction{Date: day})
				sim.AddOrder(simulator.Order{Due: day})
			}
			sim.SetTransactions(bookings)
			from, to := today-Date(ago()), today-Date(ago())
			for _, period := range [][2]Date{{}, {from, 0}, {0, to}, {from, to}} {
				var want []ID
				for _, b := range sim.Transactions() {
					if date := DateOf(b.Date); date >= period[0] && (period[1] == 0 || date <= period[1]) {
						want = append(want, ID(b.ID))
					}
				}
				var got []ID
				for _, b := range must(collect(client.Transactions(t.Context(), TransactionFilter{From: period[0], To: period[1]}))) {
					got = append(got, b.ID)
				}
				orders := must(client.Orders(t.Context(), OrderFilter{From: period[0], To: period[1]}))
				if !slices.Equal(got, want) || len(orders) != len(want) || !slices.IsSortedFunc(orders, latestFirst) {
					t.Errorf("seed %d, %v: %d bookings and %d orders, want %d in order", seed, period, len(got), len(orders), len(want))
				}
			}
		})
	}
}

func TestFourReadersOfASlowHibiscusHoldUpNoBalanceAndNoStore(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		sim, client := inMemory(t, raspberryPi)
		sim.SetTransactions(simulator.ManyTransactions(50_000, sim.Today()))
		defer keepDoing(t, 4, func(ctx context.Context, i int) {
			_, _ = collect(client.Transactions(ctx, TransactionFilter{MaxID: ID(60_000 + i)})) // so that they share no call
		})()
		defer keepDoing(t, 1, func(ctx context.Context, _ int) {
			if took := timeOf(func() { _, _ = client.Accounts(ctx) }); took >= 5*time.Second {
				t.Errorf("a balance took %v", took)
			}
			time.Sleep(700 * time.Millisecond)
		})()
		for range 3 {
			time.Sleep(8 * time.Second)
			took := timeOf(func() {
				for range 6 {
					must(client.Urgent().Orders(t.Context(), OrderFilter{IBAN: rent.IBAN}))
				}
				must(client.Urgent().CreateOrder(t.Context(), rent))
			})
			if took > 6*time.Second {
				t.Errorf("six reads and a store took %v", took)
			}
		}
		same(t, sim.Stats().Overlaps, 0)
	})
}

func TestSlicesCostFewCalls(t *testing.T) {
	t.Parallel()
	for name, c := range map[string]struct {
		options     simulator.Options
		rows, calls int
	}{
		"fast":                 {simulator.Options{Latency: time.Millisecond}, 12_000, 9},
		"slow and empty":       {raspberryPi, 0, 8},
		"slow":                 {raspberryPi, 12_000, 20},
		"slow calls, few rows": {simulator.Options{Latency: 3 * time.Second}, 6_000, 4},
	} {
		synctest.Test(t, func(t *testing.T) {
			sim, client := inMemory(t, c.options)
			sim.SetTransactions(simulator.ManyTransactions(c.rows, sim.Today()))
			must(client.Accounts(t.Context()))
			got := must(collect(client.Transactions(t.Context(), TransactionFilter{})))
			if calls := len(sim.Calls(simulator.ListTransactions)); len(got) != c.rows || calls > c.calls {
				t.Errorf("%s: %d rows in %d calls, want %d in at most %d", name, len(got), calls, c.rows, c.calls)
			}
		})
	}
}

func TestAnAbandonedReadDelaysTheStoreByOneSlice(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim, client := inMemory(t, raspberryPi)
		sim.SetTransactions(simulator.ManyTransactions(20_000, sim.Today()))
		ctx, cancel := context.WithTimeout(t.Context(), 4*time.Second)
		defer cancel()
		got, err := collect(client.Urgent().Transactions(ctx, TransactionFilter{From: DateOf(time.Now()) - 3000}))
		took := timeOf(func() { must(client.Urgent().CreateOrder(t.Context(), rent)) })
		if len(got) == 0 || !errors.Is(err, ErrTimeout) || took > 2*time.Second || sim.Stats().Overlaps > 0 {
			t.Errorf("%d rows and %v, then a store in %v with %d overlaps", len(got), err, took, sim.Stats().Overlaps)
		}
	})
}

func TestAPayeesBookingsTakeOneCall(t *testing.T) {
	sim, client := inMemory(t, simulator.Options{})
	day := sim.Today().AddDate(-1, 0, 0)
	sim.SetTransactions([]simulator.Transaction{
		{Date: day, Name: "Anna Beispiel", IBAN: simulator.AnnaIBAN},
		{Date: day, Name: "ANNA BEISPIEL", IBAN: simulator.LandlordIBAN},
		{Date: day, Name: "Bert", IBAN: "de37 9995 0000 0000 0020 01"},
		{Date: day, Name: "Carl", IBAN: "DE37999500000100002001"}, // matches the pattern alone
	})
	for filter, want := range map[TransactionFilter][]ID{{IBAN: simulator.AnnaIBAN}: {3, 1}, {Name: "anna b"}: {2, 1}} {
		sim.ResetStats()
		var got []ID
		for _, b := range must(collect(client.Transactions(t.Context(), filter))) {
			got = append(got, b.ID)
		}
		same(t, []any{got, len(methods(sim))}, []any{want, 1})
	}
}

func TestAnOddBookingIsNamedOnlyOnRequest(t *testing.T) {
	for field, raw := range map[string]string{"datum": "20277-01-15", "betrag": "", "konto_id": ""} {
		sim, client := inMemory(t, simulator.Options{})
		sim.SetTransactions([]simulator.Transaction{{Date: sim.Today()}, {Date: sim.Today().AddDate(-1, 0, 0)}})
		sim.SetField(simulator.ListTransactions, "2", field, raw)
		wantFailure(t, errorOf(collect(client.Transactions(t.Context(), TransactionFilter{}))), ErrNonsense, false)
		var named []string
		for _, b := range must(collect(client.Transactions(t.Context(), TransactionFilter{Account: 1, KeepOdd: true}))) {
			named = append(named, b.Unreadable)
		}
		slices.Sort(named)
		same(t, named, []string{"", field})
	}
}
