package main

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// withInspector turns Caddy's admin endpoint on, which can start the garbage collector
// and the profiler. Its socket is in a directory that only this user may enter.
func (b *bench) withInspector(options simulator.Options, clients string, work func(*rig, inspector) error) error {
	socket := filepath.Join(b.dir, "admin")
	admin := inspector{line{&http.Client{Timeout: time.Minute, Transport: &http.Transport{
		DialContext: func(ctx context.Context, _, _ string) (net.Conn, error) {
			return new(net.Dialer).DialContext(ctx, "unix", socket)
		},
	}}}}
	defer admin.close()
	return b.withGateway(options, "unix/"+socket, clients, func(r *rig) error { return work(r, admin) })
}

// profileBalance writes the server's CPU profile while one client reads balances for 40 s.
func (b *bench) profileBalance(path string) error {
	return b.withInspector(quickHibiscus, "", func(r *rig, admin inspector) error {
		written := make(chan error, 1)
		go func() {
			profile, err := admin.send(http.MethodGet, "http://127.0.0.1/debug/pprof/profile?seconds=40", nil, nil)
			written <- errors.Join(err, profile.expect(http.StatusOK, ""), os.WriteFile(path, profile.body, 0o600))
		}()
		calls := 0
		for ; len(written) == 0; calls++ {
			if _, err := r.client.balance(); err != nil {
				return err
			}
		}
		fmt.Printf("%d calls. Read their profile with: go tool pprof -top -cum %s\n", calls, path)
		return <-written
	})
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
