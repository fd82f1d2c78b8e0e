package main

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

const (
	waitingCalls = 1_000
	// callsOfOne is as many as one client may have under way.
	callsOfOne = 100
	// grace is the time that a busy machine gets to carry all calls there and back.
	grace = 5 * time.Second
	// heapSlack is about a KiB a call.
	heapSlack = 1 * mib
	hangCap   = 300 * mib
)

// waiter is a kind of call to a Hibiscus that hangs.
type waiter struct {
	tool, arguments string // %d in the arguments makes the calls differ
	stateless       bool
	deadline        time.Duration
	want            string
}

const timedOut = "did not answer in time"

var (
	waitingTransfer = waiter{tool: "create_transfer", arguments: bill, deadline: 12 * time.Second, want: `"stored":false`}
	waitingReads    = []waiter{
		{tool: "get_balance", arguments: `{}`, deadline: 20 * time.Second, want: timedOut},
		{tool: "get_balance", arguments: `{}`, stateless: true, deadline: 20 * time.Second, want: timedOut},
		{tool: "pending_transfers", arguments: `{"action":"recent"}`, deadline: 45 * time.Second, want: timedOut},
		{tool: "synchronize", arguments: `{}`, deadline: 20 * time.Second, want: timedOut},
		{tool: "list_transactions", arguments: `{"min_amount":%d}`, deadline: 45 * time.Second, want: timedOut},
	}
)

func waiterFor(call int) waiter {
	if call == waitingCalls/2 {
		return waitingTransfer
	}
	return waitingReads[call%len(waitingReads)]
}

func tokenFor(call int) string { return fmt.Sprint(otherToken, call/callsOfOne) }

func checkHang(b *bench) error {
	var clients string
	for call := 0; call < waitingCalls; call += callsOfOne {
		clients += clientBlock(fmt.Sprint("c", call), tokenFor(call))
	}
	return b.withInspector(simulator.Options{NoTransactions: true}, clients, hang)
}

func hang(r *rig, admin inspector) (err error) {
	defer r.killAbove(2 * hangCap)()
	clients := make([]*client, waitingCalls)
	for i := range clients {
		if waiterFor(i).stateless {
			clients[i] = r.stateless(newLine())
			clients[i].mcp.Bearer = tokenFor(i)
		} else if clients[i], err = r.openAs(r.client.line, tokenFor(i)); err != nil {
			return err
		}
		clients[i].line = newLine()
	}
	idle, err := admin.usage()
	if err != nil {
		return err
	}
	// Go keeps the records of as many goroutines, timers and connections as it
	// has ever had, so a first, short jam goes before the count.
	if err := connect(clients); err != nil {
		return err
	}
	clearJam := r.hibiscus.Inject(simulator.AnyEndpoint, simulator.HangBefore, simulator.UntilCleared)
	time.AfterFunc(2*time.Second, clearJam)
	if err := together(waitingCalls, func(i int) error {
		defer clients[i].close()
		_, err := clients[i].balance()
		return err
	}); err != nil {
		return err
	}
	before, err := admin.settled(func(u usage) bool { return u.goroutines <= idle.goroutines })
	if err != nil {
		return err
	}

	if err := connect(clients); err != nil {
		return err
	}
	clearHang := r.hibiscus.Inject(simulator.AnyEndpoint, simulator.HangBefore, simulator.UntilCleared)
	failures := []error{waitForAll(r, clients)}
	clearHang()
	took, err := r.client.balance()
	stores := r.hibiscus.Stats().Stores
	failures = append(failures, report("The next call works once Hibiscus is back; nothing was stored", inTime(took), inTime(grace),
		errors.Join(err, unless(took <= grace, "too slow"), unless(stores == 0, "%d stores", stores))))

	after, err := admin.settled(func(u usage) bool { return u.goroutines <= idle.goroutines && u.heap <= before.heap+heapSlack })
	if err != nil {
		return err
	}
	peak, err := r.memory(peakResident)
	return errors.Join(append(failures,
		report("Goroutines afterwards", fmt.Sprint(after.goroutines), fmt.Sprint(idle.goroutines, ", as before"), unless(after.goroutines <= idle.goroutines, "some are left")),
		report("Live heap afterwards", inMiB(after.heap), inMiB(before.heap)+" before, +1", unless(after.heap <= before.heap+heapSlack, "it has grown")),
		report("Peak memory meanwhile", inMiB(peak), inMiB(hangCap), errors.Join(err, unless(peak <= hangCap, "over the cap"))),
	)...)
}

// connect shows each client's token on its line, in turn. So many new connections at once would be capped as strangers'.
func connect(clients []*client) error {
	for _, c := range clients {
		r, err := c.do(func(mcp mcptest.Client) mcptest.Reply { return mcp.Request("prompts/list", mcptest.Args{}) })
		if err = errors.Join(err, r.expect(http.StatusOK, "prompts")); err != nil {
			return err
		}
	}
	return nil
}

// waitForAll makes all calls at once, and asks /healthz until they have ended.
func waitForAll(r *rig, clients []*client) error {
	took, failed := make([]time.Duration, len(clients)), make([]error, len(clients))
	var calls sync.WaitGroup
	for i, c := range clients {
		calls.Go(func() {
			defer c.close()
			w := waiterFor(i)
			took[i], failed[i] = c.expect(w.tool, strings.ReplaceAll(w.arguments, "%d", strconv.Itoa(i)), w.want)
		})
	}
	done := make(chan struct{})
	go func() {
		calls.Wait()
		close(done)
	}()
	var probes []time.Duration
	var unhealthy error
	for waiting := true; waiting; {
		began := time.Now()
		if err := r.healthy(); err != nil {
			unhealthy = err
		}
		probes = append(probes, time.Since(began))
		select {
		case <-done:
			waiting = false
		case <-time.After(100 * time.Millisecond):
		}
	}

	var failures []error
	for _, w := range append(slices.Clone(waitingReads), waitingTransfer) {
		var times []time.Duration
		var failure error
		for i := range clients {
			if waiterFor(i) == w {
				if times = append(times, took[i]); failed[i] != nil {
					failure = failed[i]
				}
			}
		}
		check, last := fmt.Sprintf("Hibiscus hangs: the last of %d × %s", len(times), w.tool), slices.Max(times)
		if w.stateless {
			check += ", no session"
		}
		failures = append(failures, report(check, inTime(last), fmt.Sprintf("%s + %s", w.deadline, grace),
			errors.Join(failure, unless(last <= w.deadline+grace, "past its deadline"))))
	}
	slowest := slices.Max(probes)
	return errors.Join(append(failures, report(fmt.Sprintf("/healthz meanwhile: the median and the slowest of %d", len(probes)),
		inTime(median(probes))+", "+inTime(slowest), inTime(grace), errors.Join(unhealthy, unless(slowest <= grace, "too slow"))))...)
}
