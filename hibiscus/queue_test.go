package hibiscus

import (
	"context"
	"errors"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// lineUp starts a call and returns once it is under way or waiting its turn.
func lineUp(call func() error) <-chan error {
	result := make(chan error, 1)
	go func() { result <- call() }()
	synctest.Wait()
	return result
}

func accounts(ctx context.Context, c *Client) func() error {
	return func() error { return errorOf(c.Accounts(ctx)) }
}

func store(ctx context.Context, c *Client) func() error {
	return func() error { return errorOf(c.CreateOrder(ctx, rent)) }
}

func methods(sim *simulator.Simulator) (names []string) {
	for _, call := range sim.Calls(simulator.AnyEndpoint) {
		names = append(names, call.Method)
	}
	return names
}

// busy runs a test while a first konto.find keeps Hibiscus busy for a second.
// Then it compares the calls that came after that one.
func busy(t *testing.T, test func(*testing.T, *Client), want ...string) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		sim, client := inMemory(t, simulator.Options{Latency: time.Second})
		lineUp(accounts(t.Context(), client))
		test(t, client)
		time.Sleep(time.Minute)
		if got := methods(sim)[1:]; !slices.Equal(got, want) {
			t.Errorf("Hibiscus got %q, want %q", got, want)
		}
	})
}

func TestOneCallAtATimeOverAllClientsOfAQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim, first := inMemory(t, simulator.Options{Latency: 50 * time.Millisecond})
		second := newClient(t, Config{URL: sim.URL(), Queue: first.queue})
		second.keptAlive.DialContext, second.oneShot.DialContext = sim.DialContext, sim.DialContext
		var callers sync.WaitGroup
		for i := range 60 {
			client := []*Client{first, second, second.Urgent()}[i%3]
			callers.Go(func() { must(client.Orders(t.Context(), OrderFilter{From: DateOf(time.Now()) + Date(i)})) })
			callers.Go(func() { must(client.CreateOrder(t.Context(), rent)) })
		}
		callers.Wait()
		if stats := sim.Stats(); stats.Overlaps != 0 || stats.Stores != 60 || stats.Calls[simulator.FindOrders] != 60 {
			t.Errorf("got %+v, want 60 stores, 60 reads and no overlap", stats)
		}
	})
}

func TestUrgentCallsGoFirstAndInTheirOrder(t *testing.T) {
	busy(t, func(t *testing.T, c *Client) {
		lineUp(func() error { return errorOf(c.Addresses(t.Context())) })
		lineUp(accounts(t.Context(), c))
		lineUp(store(t.Context(), c.Urgent()))
		lineUp(accounts(t.Context(), c.Urgent().WithPassword(password)))
	}, simulator.CreateOrder, simulator.FindAccounts, simulator.FindAddresses, simulator.FindAccounts)
}

func TestNoReadGetsBetweenTheCallsOfATransfer(t *testing.T) {
	busy(t, func(t *testing.T, c *Client) {
		lineUp(func() error { return errorOf(c.Addresses(t.Context())) })
		must(c.Urgent().Accounts(t.Context()))
		time.Sleep(50 * time.Millisecond) // the checks between two calls
		must(c.Urgent().CreateOrder(t.Context(), rent))
	}, simulator.FindAccounts, simulator.CreateOrder, simulator.FindAddresses)
}

func TestEqualReadsShareAWaitingTurnButNeverAStartedOne(t *testing.T) {
	busy(t, func(t *testing.T, c *Client) {
		var callers sync.WaitGroup
		for range 100 {
			callers.Go(func() {
				if got, err := c.WithPassword(password).Accounts(t.Context()); len(got) != 3 {
					t.Errorf("got %d accounts and %v", len(got), err)
				}
			})
		}
		callers.Wait()
	}, simulator.FindAccounts)
}

func TestAWrongPasswordNeverSharesTheAnswerToARightOne(t *testing.T) {
	busy(t, func(t *testing.T, c *Client) {
		right := lineUp(accounts(t.Context(), c))
		wantFailure(t, <-lineUp(accounts(t.Context(), c.WithPassword("wrong"))), ErrPassword, true)
		if err := <-right; err != nil {
			t.Error(err)
		}
	}, simulator.FindAccounts)
}

func TestACallerThatLeavesTakesOnlyItsOwnCallAlong(t *testing.T) {
	busy(t, func(t *testing.T, c *Client) {
		ctx, leave := context.WithCancel(t.Context())
		leaving := []<-chan error{
			lineUp(accounts(ctx, c)),
			lineUp(store(ctx, c)),
			lineUp(func() error { return errorOf(c.Addresses(ctx)) }),
		}
		staying := lineUp(accounts(t.Context(), c))
		start := time.Now()
		leave()
		for _, result := range leaving {
			wantFailure(t, <-result, ErrCancelled, true)
		}
		if waited := time.Since(start); waited != 0 {
			t.Errorf("leaving took %v", waited)
		}
		if err := <-staying; err != nil {
			t.Error(err)
		}
	}, simulator.FindAccounts)
}

func TestAReadKeepsItsTurnAfterItsCallerHasGivenUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, client := inMemory(t, simulator.Options{Latency: time.Second})
		start := time.Now()
		ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
		defer cancel()
		wantFailure(t, errorOf(client.Accounts(ctx)), ErrTimeout, false)
		must(client.Urgent().Addresses(t.Context()))
		if took := time.Since(start); took != 2*time.Second {
			t.Errorf("two calls of a second took %v", took)
		}
	})
}

func TestASharedReadRunsForItsMostPatientCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		_, client := inMemory(t, simulator.Options{Latency: 5 * time.Second})
		lineUp(accounts(t.Context(), client))
		ctx, cancel := context.WithTimeout(t.Context(), 6*time.Second)
		defer cancel()
		hasty, patient := lineUp(accounts(ctx, client)), lineUp(accounts(t.Context(), client))
		wantFailure(t, <-hasty, ErrTimeout, false)
		if err := <-patient; err != nil {
			t.Error(err)
		}
	})
}

func TestThePageDoesNotWaitForTheQueue(t *testing.T) {
	busy(t, func(t *testing.T, c *Client) {
		start := time.Now()
		must(c.Status(t.Context()))
		if waited := time.Since(start); waited != 0 {
			t.Errorf("waited %v", waited)
		}
	})
}

// synctest.Test fails if a goroutine stays behind.
func TestAThousandWaitersOnAHangingServer(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim, client := inMemory(t, simulator.Options{})
		clearFault := sim.Inject(simulator.AnyEndpoint, simulator.HangBefore, simulator.UntilCleared)
		lineUp(accounts(t.Context(), client))
		start := time.Now()
		var callers sync.WaitGroup
		for i := range 1000 {
			callers.Go(func() {
				_, err := client.Orders(t.Context(), OrderFilter{From: DateOf(start) + Date(i/2)})
				if took := time.Since(start); !errors.Is(err, ErrTimeout) || took != readTimeout {
					t.Errorf("got %v after %v", err, took)
				}
			})
		}
		callers.Wait()
		time.Sleep(leastTurn)
		synctest.Wait()
		client.queue.mu.Lock()
		if q := client.queue; len(q.running) > 0 || len(q.lanes[shortLane].waiting) > 0 || len(q.reads) > 0 {
			t.Errorf("%v is running, with %d turns and %d reads left", q.running, len(q.lanes[shortLane].waiting), len(q.reads))
		}
		client.queue.mu.Unlock()
		if got := methods(sim); len(got) > 2 {
			t.Errorf("%d calls went to the hanging server", len(got))
		}
		clearFault()
		must(client.Accounts(t.Context()))
	})
}

func TestAPanicIsOneFailedCall(t *testing.T) {
	_, client := inMemory(t, simulator.Options{})
	client.observe = func(string, time.Duration) { panic("a bug") }
	wantFailure(t, errorOf(client.CreateOrder(t.Context(), rent)), ErrNonsense, false)
	client.observe = nil
	must(client.Accounts(t.Context()))
}

func TestJoinedQueuesLetOneCallThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim, first := inMemory(t, simulator.Options{Latency: time.Second})
		clients := []*Client{first}
		for range 2 {
			clients = append(clients, newClient(t, Config{URL: sim.URL(), Dial: sim.DialContext}))
		}
		var results []<-chan error
		callEach := func() {
			for _, client := range clients {
				results = append(results, lineUp(store(t.Context(), client)))
				time.Sleep(100 * time.Millisecond)
			}
		}
		callEach() // these overlap
		callEach()
		gone, leave := context.WithCancel(t.Context())
		left := lineUp(store(gone, clients[2]))
		clients[1].queue.Join(clients[2].queue)
		first.queue.Join(clients[2].queue)
		clients[1].queue.Join(first.queue)
		leave()
		callEach()
		for _, result := range results {
			same(t, <-result, nil)
		}
		wantFailure(t, <-left, ErrCancelled, true)
		same(t, []int{sim.Stats().Overlaps, sim.Stats().Stores}, []int{2, 9})
	})
}
