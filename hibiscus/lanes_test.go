package hibiscus

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestLoopingCallsStarveNobody(t *testing.T) {
	for _, latency := range []time.Duration{20 * time.Millisecond, 300 * time.Millisecond} {
		for _, urgent := range []bool{true, false} {
			synctest.Test(t, func(t *testing.T) {
				_, client := inMemory(t, simulator.Options{Latency: latency})
				looping := client
				if urgent {
					looping = client.Urgent()
				}
				defer keepDoing(t, 3, func(ctx context.Context, i int) {
					_, _ = looping.Orders(ctx, OrderFilter{From: DateOf(time.Now()) + Date(i)})
				})()
				time.Sleep(time.Second)
				balance := timeOf(func() { must(client.Accounts(t.Context())) })
				store := timeOf(func() { must(client.Urgent().CreateOrder(t.Context(), rent)) })
				history := timeOf(func() { must(collect(client.Transactions(t.Context(), TransactionFilter{}))) })
				if balance > 3*time.Second || store > 2*time.Second || history > 20*time.Second {
					t.Errorf("%v a call, urgent %v: a balance took %v, a store %v, all bookings %v", latency, urgent, balance, store, history)
				}
			})
		}
	}
}

func TestNothingAboutOrdersOverlapsACallThatTimedOut(t *testing.T) {
	for _, slow := range []func(context.Context, *Client) func() error{accounts, store} {
		for _, next := range []func(context.Context, *Client) error{
			func(ctx context.Context, c *Client) error { return errorOf(c.Urgent().Accounts(ctx)) },
			func(ctx context.Context, c *Client) error { return errorOf(c.Orders(ctx, OrderFilter{})) },
			func(ctx context.Context, c *Client) error { return errorOf(c.Batches(ctx)) },
			func(ctx context.Context, c *Client) error { return store(ctx, c)() },
		} {
			synctest.Test(t, func(t *testing.T) {
				sim, client := inMemory(t, simulator.Options{Latency: 28 * time.Second})
				start := time.Now()
				wantFailure(t, slow(t.Context(), client)(), ErrTimeout, false)
				sim.SetLatency(0, 0)
				if err := next(t.Context(), client); err != nil || sim.Stats().Overlaps > 0 || time.Since(start) != 28*time.Second {
					t.Errorf("got %v after %v, with %d overlaps", err, time.Since(start), sim.Stats().Overlaps)
				}
			})
		}
	}
}

func TestACallThatNeverEndsIsAwaitedForAMinute(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim, client := inMemory(t, simulator.Options{})
		sim.Inject(simulator.FindAddresses, simulator.HangBefore, simulator.Once)
		start := time.Now()
		wantFailure(t, errorOf(client.Addresses(t.Context())), ErrTimeout, false)

		refused := lineUp(store(t.Context(), client.Urgent()))
		same(t, timeOf(func() { must(client.Accounts(t.Context())) }), 0)
		wantFailure(t, <-refused, ErrTimeout, true)
		time.Sleep(time.Second)
		must(client.Urgent().CreateOrder(t.Context(), rent))
		same(t, []any{time.Since(start), sim.Stats().Stores}, []any{time.Minute, 1})
	})
}
