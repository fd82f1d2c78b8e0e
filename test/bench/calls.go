package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

type timed func() (time.Duration, error)

// interleave gives the median time of each piece of work. All run once in every
// round, in a new order, so that a busy moment or a warm cache is the same for all.
func interleave(rounds int, works ...timed) ([]time.Duration, error) {
	samples := make([][]time.Duration, len(works))
	order := rand.New(rand.NewPCG(1, 1))
	for range rounds {
		for _, i := range order.Perm(len(works)) {
			took, err := works[i]()
			if err != nil {
				return nil, err
			}
			samples[i] = append(samples[i], took)
		}
	}
	medians := make([]time.Duration, len(works))
	for i := range works {
		medians[i] = median(samples[i])
	}
	return medians, nil
}

func measureCalls(b *bench) error {
	return b.withRig(quickHibiscus, func(r *rig) error {
		if err := measureLatency(b, r); err != nil {
			return err
		}
		return measureThroughput(b, r)
	})
}

func measureLatency(b *bench, r *rig) error {
	proxy, err := b.startProxy(r.hibiscus.URL())
	if err != nil {
		return err
	}
	defer proxy.stop()
	direct, proxied, stateless := newLine(), newLine(), r.stateless(newLine())
	defer direct.close()
	defer proxied.close()
	defer stateless.close()
	rounds := b.samples(1000, 100)
	throughProxy := func() (time.Duration, error) { return proxied.askHibiscus(proxy.url) }
	r.hibiscus.ResetStats()
	times, err := interleave(rounds,
		func() (time.Duration, error) { return direct.askHibiscus(r.hibiscus.URL()) },
		r.client.balance, r.firstBalance, stateless.balance, throughProxy)
	if err != nil {
		return err
	}
	if calls := r.hibiscus.Stats().Calls[simulator.FindAccounts]; calls < rounds*len(times) {
		return fmt.Errorf("%d answers came from %d calls to Hibiscus, so some were cached", rounds*len(times), calls)
	}
	show := func(work string, took time.Duration, atMost float64) {
		fmt.Println(figure{work: work, measured: inTime(took), baseline: inTime(times[0]) + " directly", value: ratio(took, times[0]), format: "%.2f×", atMost: atMost})
	}
	fmt.Println(figure{
		work: "get_balance on an open session", measured: inTime(times[1]), baseline: inTime(times[4]) + " through the proxy",
		value: ratio(times[1], times[4]), format: "%.2f×", atMost: 1.05,
	})
	show("get_balance without a session ("+mcptest.StatelessVersion+")", times[3], 0)
	show("The direct call through a bare reverse_proxy", times[4], 0)
	show("Open a session and read a balance", times[2], 2)
	return measureCPU(rounds, r.server, proxy, r.client.balance, throughProxy)
}

// measureCPU tells a call's own cost from the time that it waits, for Hibiscus or for a busy machine.
func measureCPU(rounds int, ours, proxy *server, works ...timed) error {
	oursBefore, proxyBefore := ours.cpuTime(), proxy.cpuTime()
	if _, err := interleave(rounds, works...); err != nil {
		return err
	}
	used, byProxy := (ours.cpuTime()-oursBefore)/time.Duration(rounds), (proxy.cpuTime()-proxyBefore)/time.Duration(rounds)
	fmt.Println(figure{work: "CPU time of a get_balance", measured: inTime(used), baseline: inTime(byProxy) + " in the proxy", value: ratio(used, byProxy), format: "%.2f×"})
	return nil
}

// startProxy shows what one more hop costs, with no MCP in it.
func (b *bench) startProxy(upstream string) (*server, error) {
	caddyfile, err := b.writeCaddyfile("off", `	log
	respond /healthz ok
	reverse_proxy `+upstream+` {
		transport http {
			tls_insecure_skip_verify
		}
	}`)
	if err != nil {
		return nil, err
	}
	return b.start([]string{"run", "--config", caddyfile}, nil)
}

// firstBalance begins with a new connection, as a new client does.
func (s *server) firstBalance() (time.Duration, error) {
	line := newLine()
	defer line.close()
	began := time.Now()
	c, err := s.open(line)
	if err != nil {
		return 0, err
	}
	_, err = c.balance()
	took := time.Since(began)
	return took, errors.Join(err, c.end())
}

func measureThroughput(b *bench, r *rig) (err error) {
	clients := make([]*client, 32)
	for i := range clients {
		if clients[i], err = r.open(newLine()); err != nil {
			return err
		}
		defer clients[i].close()
	}
	r.hibiscus.ResetStats()
	gaps, err := interleave(b.samples(7, 3),
		func() (time.Duration, error) { return gapBetweenAnswers(clients[:1]) },
		func() (time.Duration, error) { return gapBetweenAnswers(clients) })
	if err != nil {
		return err
	}
	fmt.Println(figure{
		work: "get_balance from 32 clients at once", measured: fmt.Sprintf("%.0f calls/s", ratio(time.Second, gaps[1])),
		baseline: fmt.Sprintf("%.0f calls/s from one", ratio(time.Second, gaps[0])), value: ratio(gaps[0], gaps[1]), format: "%.1f×", atLeast: 8,
	})
	overlaps := r.hibiscus.Stats().Overlaps
	return unless(overlaps == 0, "%d calls overlapped in Hibiscus", overlaps)
}

// gapBetweenAnswers lets each client ask again and again for half a second.
func gapBetweenAnswers(clients []*client) (time.Duration, error) {
	var answers atomic.Int64
	began := time.Now()
	err := together(len(clients), func(i int) error {
		for {
			_, err := clients[i].balance()
			if answers.Add(1); err != nil || time.Since(began) > time.Second/2 {
				return err
			}
		}
	})
	return time.Since(began) / time.Duration(answers.Load()), err
}

// together runs work n times at once, and gives one of the errors.
func together(n int, work func(i int) error) error {
	failures := make(chan error, n)
	var all sync.WaitGroup
	for i := range n {
		all.Go(func() {
			if err := work(i); err != nil {
				failures <- err
			}
		})
	}
	all.Wait()
	close(failures)
	return <-failures
}
