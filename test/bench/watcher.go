package main

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// watcherLooksEvery is the time between two looks while an order is due.
const watcherLooksEvery = 10 * time.Second

// measureHold drops the line in our own sync, and then in the scheduler's.
func measureHold(b *bench) error {
	return b.withGateway(realSpeed, "off", "", func(r *rig) error {
		r.hibiscus.SetTransactions(simulator.ManyTransactions(60_000, r.hibiscus.Today()))
		r.hibiscus.SetBank(simulator.BankDrop)
		var own, others []time.Duration
		rounds := b.samples(5, 1)
		for round := range rounds {
			delay, err := r.delayToHold(func() error {
				_, err := r.client.pay(numberedBill(2 * round))
				return err
			})
			if own = append(own, delay); err != nil {
				return err
			}

			r.hibiscus.SetTransferOption(simulator.CheckingID, false) // so our own sync leaves the order due
			if _, err := r.client.pay(numberedBill(2*round + 1)); err != nil {
				return err
			}
			r.hibiscus.SetTransferOption(simulator.CheckingID, true)
			time.Sleep(watcherLooksEvery * time.Duration(rounds+round) / time.Duration(rounds)) // each at another point between two looks
			delay, err = r.delayToHold(func() error { return unless(r.hibiscus.ScheduledSync(), "the scheduler did not start a sync") })
			if others = append(others, delay); err != nil {
				return err
			}
		}
		show := func(whose string, delays []time.Duration, atMost float64) {
			fmt.Println(figure{
				work: "From the end of " + whose + " sync to the hold", measured: inTime(slices.Max(delays)), baseline: fmt.Sprint("the slowest of ", rounds),
				value: slices.Max(delays).Seconds(), format: "%.1f s", atMost: atMost,
			})
		}
		show("our own", own, 3)
		show("another's", others, 15)
		paid := len(r.hibiscus.Payments())
		return unless(paid == 2*rounds, "the bank has paid %d times for %d bills", paid, 2*rounds)
	})
}

// delayToHold gives the time from the end of the sync that start causes until no row is due.
func (r *rig) delayToHold(start func() error) (time.Duration, error) {
	release, started := r.hibiscus.HoldSync(), make(chan error, 1)
	go func() { started <- start() }()
	r.hibiscus.WaitHeld()
	release()
	r.hibiscus.WaitIdle()
	ended := time.Now()
	for slices.ContainsFunc(r.hibiscus.Orders(), func(o simulator.Order) bool { return !o.Due.After(r.hibiscus.Today()) }) {
		if time.Sleep(10 * time.Millisecond); time.Since(ended) > time.Minute {
			return 0, errors.New("the order was not held")
		}
	}
	return time.Since(ended), <-started
}

func measureIdleWatcher(b *bench) error {
	return b.withGateway(realSpeed, "off", "", func(r *rig) error {
		time.Sleep(3 * time.Second)
		atStart, idle := requestsOf(r.hibiscus.Stats()), time.Duration(b.samples(40, 12))*time.Second
		r.hibiscus.ResetStats()
		time.Sleep(idle)
		requests := requestsOf(r.hibiscus.Stats())
		fmt.Println(figure{
			work: "Requests in " + inTime(idle) + " with nothing to watch", measured: fmt.Sprint(requests, " requests"), baseline: fmt.Sprint(atStart, " at our start"),
			value: float64(requests), format: "%.0f", under: 1,
		})
		return nil
	})
}

func requestsOf(stats simulator.Stats) int {
	requests := stats.PageGets + stats.AccountPageGets + stats.RESTGets + stats.SyncPosts
	for _, calls := range stats.Calls {
		requests += calls
	}
	return requests
}
