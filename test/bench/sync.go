package main

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func measureSyncEnd(b *bench) error {
	var delays, pages []time.Duration
	rounds := b.samples(15, 3)
	for round := range rounds {
		// Syncs of equal length would all end at the same point between two looks at the page.
		length := time.Second + time.Duration(round)*50*time.Millisecond/time.Duration(rounds)
		err := b.withRig(simulator.Options{Latency: 5 * time.Millisecond, SyncDuration: length, NoTransactions: true}, func(r *rig) error {
			delay, err := delayAfterSync(r)
			if err != nil {
				return err
			}
			direct := newLine()
			defer direct.close()
			page, err := interleave(5, func() (time.Duration, error) {
				return direct.direct(http.MethodGet, r.hibiscus.URL()+"/hibiscus/", "", "System-Log")
			})
			delays, pages = append(delays, delay), append(pages, page...)
			return err
		})
		if err != nil {
			return err
		}
	}
	show := func(work string, delay time.Duration) {
		fmt.Println(figure{
			work: work, measured: inTime(delay), baseline: inTime(median(pages)) + " for the page",
			value: ratio(delay, time.Millisecond), format: "%.0f ms", atMost: 100,
		})
	}
	show("From the end of a 1 s sync to the answer", median(delays))
	show(fmt.Sprintf("The slowest of these %d", rounds), slices.Max(delays))
	return nil
}

func delayAfterSync(r *rig) (time.Duration, error) {
	ended := make(chan time.Time, 1)
	release := r.hibiscus.HoldSync() // only to learn that the sync has begun
	go func() {
		r.hibiscus.WaitHeld()
		release()
		r.hibiscus.WaitIdle()
		ended <- time.Now()
	}()
	_, err := r.client.expect("create_transfer", bill, `"sync_status":"completed"`)
	answered := time.Now()
	if err != nil {
		return 0, err
	}
	payments := len(r.hibiscus.Payments())
	return answered.Sub(<-ended), unless(payments == 1, "one transfer made %d payments", payments)
}

func measureQuietWait(b *bench) error {
	return b.withRig(simulator.Options{NoTransactions: true}, func(r *rig) error {
		defer r.hibiscus.HoldSync()()
		took, err := r.client.expect("create_transfer", bill, `"sync_status":"unknown"`)
		if err = errors.Join(err, unless(took >= 30*time.Second, "the wait ended after %s", inTime(took))); err != nil {
			return err
		}
		stats := r.hibiscus.Stats()
		requests := stats.PageGets + stats.SyncPosts
		fmt.Println(figure{
			work: "Page requests of a transfer with a quiet wait", measured: fmt.Sprint(requests, " requests"), baseline: inTime(took) + " of waiting",
			value: float64(requests), format: "%.0f", atMost: 100,
		})

		followed := time.Duration(b.samples(30, 10)) * time.Second
		r.hibiscus.ResetStats()
		time.Sleep(followed)
		requests = r.hibiscus.Stats().PageGets
		fmt.Println(figure{
			work: "Page requests while that sync is followed on", measured: fmt.Sprint(requests, " requests"), baseline: inTime(followed) + " of following",
			value: float64(requests) / followed.Seconds(), format: "%.2f/s", atMost: 0.5,
		})
		return unless(requests > 0, "the sync is not followed")
	})
}
