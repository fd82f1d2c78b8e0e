package main

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func measureIdleSessions(b *bench) error {
	options := simulator.Options{NoTransactions: true}
	return errors.Join(
		b.withRig(options, func(r *rig) error { return measureSessions(r, "An idle session", 30, nil, 1_000, 10_000) }),
		b.withRig(options, func(r *rig) error {
			return measureSessions(r, "The same with an open event stream", 0, holdStream, 1_000)
		}))
}

// measureSessions divides the growth of resident memory among the sessions, so
// each also carries its share of the garbage collector's headroom.
func measureSessions(r *rig, work string, atMost float64, then func(*client) error, counts ...int) error {
	for range 300 { // pages the code in, and brings the heap to its working size
		if _, err := r.firstBalance(); err != nil {
			return err
		}
	}
	before, err := r.memory(resident)
	if err = errors.Join(err, r.client.end()); err != nil {
		return err
	}
	var sessions []*client
	for _, count := range counts {
		for len(sessions) < count {
			c, err := r.open(r.client.line)
			if err != nil {
				return err
			}
			if _, err = c.balance(); err == nil && then != nil {
				err = then(c)
			}
			if err != nil {
				return err
			}
			sessions = append(sessions, c)
		}
		after, err := r.memory(resident)
		if err != nil {
			return err
		}
		fmt.Println(figure{
			work: fmt.Sprintf("%s, at %d", work, count), measured: inMiB(after), baseline: inMiB(before) + " with none",
			value: float64(after-before) / kib / float64(count), format: "%.1f KiB", atMost: atMost,
		})
	}
	_, err = sessions[0].balance() // the oldest is still open
	return err
}

// holdStream opens the GET stream that many clients keep, until the server ends.
func holdStream(c *client) error {
	resp, err := newLine().begin(http.MethodGet, c.mcp.URL, c.header(), nil) //nolint:bodyclose // the goroutine does
	if err != nil {
		return err
	}
	go func() {
		defer resp.Body.Close()
		for buffer := make([]byte, 64); err == nil; {
			_, err = resp.Body.Read(buffer)
		}
	}()
	return unless(resp.StatusCode == http.StatusOK, "GET /mcp: HTTP %d", resp.StatusCode)
}
