package main

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"net"
	"net/http"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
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

const inspectedSite = `	log
	hibiscus_mcp {
		upstream {$HIBISCUS_MCP_UPSTREAM_URL}
		password {env.HIBISCUS_STORE_PASSWORD}
		gateway {env.HIBISCUS_STORE_PASSWORD}
%s	}
	respond /healthz ok`

// checkHang needs Caddy's admin endpoint, which alone can start the garbage
// collector. Its socket is in a directory that only this user may enter.
func checkHang(b *bench) error {
	socket := filepath.Join(b.dir, "admin")
	var clients string
	for call := 0; call < waitingCalls; call += callsOfOne {
		clients += fmt.Sprintf("\t\tclient c%d {\n\t\t\ttoken_sha256 %x\n\t\t\tscopes {$HIBISCUS_MCP_SCOPES}\n\t\t}\n", call, sha256.Sum256([]byte(tokenFor(call))))
	}
	caddyfile, err := b.writeCaddyfile("unix/"+socket, fmt.Sprintf(inspectedSite, clients))
	if err != nil {
		return err
	}
	admin := inspector{line{&http.Client{Timeout: 10 * time.Second, Transport: &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", socket)
		},
	}}}}
	defer admin.close()
	return b.withRig(simulator.Options{NoTransactions: true}, func(r *rig) error { return hang(r, admin) }, settings.EnvCaddyfile+"="+caddyfile, settings.EnvPassword+"="+password)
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

// inspector reads a server's own figures from its admin endpoint.
type inspector struct{ line }

type usage struct{ goroutines, heap int }

func (a inspector) usage() (usage, error) {
	const collect = "/debug/pprof/heap?gc=1"
	var r reply
	for _, path := range []string{collect, collect, "/metrics"} { // a sync.Pool empties in two cycles
		var err error
		if r, err = a.send(http.MethodGet, "http://127.0.0.1"+path, nil, nil); err == nil {
			err = r.expect(http.StatusOK, "")
		}
		if err != nil {
			return usage{}, err
		}
	}
	goroutines, err := gauge(r.body, "go_goroutines")
	if err != nil {
		return usage{}, err
	}
	heap, err := gauge(r.body, "go_memstats_heap_alloc_bytes")
	return usage{goroutines, heap}, err
}

func gauge(metrics []byte, name string) (int, error) {
	found := regexp.MustCompile(`(?m)^` + name + ` (.+)$`).FindSubmatch(metrics)
	if found == nil {
		return 0, fmt.Errorf("the metrics lack %s", name)
	}
	value, err := strconv.ParseFloat(string(found[1]), 64)
	return int(value), err
}

// settled gives the first reading that is good, or else the last within 30 s.
// An idle connection to Hibiscus, with its goroutines, stays for 20 s.
func (a inspector) settled(good func(usage) bool) (usage, error) {
	for began := time.Now(); ; time.Sleep(100 * time.Millisecond) {
		if u, err := a.usage(); err != nil || good(u) || time.Since(began) > 30*time.Second {
			return u, err
		}
	}
}
