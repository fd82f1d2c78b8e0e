package main

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// caps are what a check may cost: its time, and the peak memory of the whole process.
type caps struct {
	time   time.Duration
	memory int
}

var smallCaps = caps{grace, 128 * mib}

// within runs a check, and then makes sure that the server is still there.
func (s *server) within(limit caps, check string, work func() error) error {
	defer s.killAbove(2 * limit.memory)()
	began := time.Now()
	failure := work()
	took := time.Since(began)
	peak, err := s.memory(peakResident)
	return report(check, inTime(took)+", "+inMiB(peak), fmt.Sprintf("%s, %d MiB", limit.time, limit.memory/mib), errors.Join(failure, err, s.healthy(),
		unless(took <= limit.time, "over the cap on time"), unless(peak <= limit.memory, "over the cap on memory")))
}

// killAbove keeps a server that fails a check from taking the machine with it.
func (s *server) killAbove(bytes int) (stop func()) {
	done := make(chan struct{})
	go func() {
		for {
			select {
			case <-done:
				return
			case <-time.After(50 * time.Millisecond):
				if now, _ := s.memory(resident); now > bytes {
					fmt.Printf("The server has reached %s and is killed.\n", inMiB(now))
					s.stop()
				}
			}
		}
	}()
	return func() { close(done) }
}

// repeated reads as its text, again and again.
type repeated struct {
	text string
	at   int
}

func (r *repeated) Read(p []byte) (int, error) {
	n := copy(p, r.text[r.at:])
	r.at = (r.at + n) % len(r.text)
	return n, nil
}

// endless ends after 1 GiB, far beyond every limit and cap.
func endless(head, unit string) io.Reader {
	return io.MultiReader(strings.NewReader(head), io.LimitReader(&repeated{text: strings.Repeat(unit, 32*kib/len(unit)+1)}, 1<<30))
}

// filled gives exactly size bytes: head, as many units as fit, spaces and tail.
func filled(size int, head, unit, tail string) string {
	room := size - len(head) - len(tail)
	return head + strings.Repeat(unit, room/len(unit)) + strings.Repeat(" ", room%len(unit)) + tail
}

func checkBodyLimit(b *bench) error {
	const head, tail = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"get_balance","arguments":{"unused":[`, `0]}}}`
	return b.withRig(simulator.Options{NoTransactions: true}, func(r *rig) error {
		try := func(check string, body io.Reader, status int, want string) error {
			return r.within(smallCaps, check, func() error {
				answer, err := r.client.send(http.MethodPost, r.client.mcp.URL, r.client.header(), body)
				if err != nil {
					return err
				}
				return answer.expect(status, want)
			})
		}
		return errors.Join(
			try("A body of 1 MiB is served", strings.NewReader(filled(mib, head, " ", tail)), http.StatusOK, "2847.13"),
			try("A body of 1 MiB and a byte gets 413", strings.NewReader(filled(mib+1, head, " ", tail)), http.StatusRequestEntityTooLarge, "1 MiB"),
			try("An endless chunked body gets 413", endless(head, " "), http.StatusRequestEntityTooLarge, "1 MiB"),
			try("1 MiB of open brackets gets 400", strings.NewReader(filled(mib, head, "[", "")), http.StatusBadRequest, "not JSON"),
			try("1 MiB of empty objects is served", strings.NewReader(filled(mib, head, "{},", tail)), http.StatusOK, "2847.13"),
		)
	})
}

func checkSessionLimit(b *bench) error {
	return errors.Join(checkSessionCost(b), checkEviction(b))
}

func checkSessionCost(b *bench) error {
	body := filled(mib, `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{"experimental":{"a":[`, `{"b":{}},`, `{}]}}}}`)
	return b.withRig(simulator.Options{NoTransactions: true}, func(r *rig) error {
		return r.within(caps{2 * grace, smallCaps.memory}, "30 sessions at once, each opened with 1 MiB of small objects", func() error {
			return together(30, func(int) error {
				c := r.stateless(newLine())
				defer c.close()
				answer, err := c.send(http.MethodPost, c.mcp.URL, c.header(), strings.NewReader(body))
				return errors.Join(err, answer.expect(http.StatusOK, "serverInfo"))
			})
		})
	})
}

func checkEviction(b *bench) error {
	return b.withTwoClients(simulator.Options{NoTransactions: true}, func(r *rig, other *client) error {
		return r.within(caps{time.Minute, 400 * mib}, "10,000 sessions and one more: only the longest idle of the client with the most ends", func() (err error) {
			if _, err := r.client.balance(); err != nil { // now the other client's has been idle longest
				return err
			}
			more := make([]*client, 10_000-1)
			for i := range more {
				if more[i], err = r.open(r.client.line); err != nil {
					return err
				}
			}
			evicted, err := r.client.request("get_balance", "{}")
			if err != nil {
				return err
			}
			_, second := more[0].balance()
			_, newest := more[len(more)-1].balance()
			_, others := other.balance()
			return errors.Join(evicted.expect(http.StatusNotFound, "session has ended"), second, newest, others)
		})
	})
}

func checkPageLimit(b *bench) error {
	return b.withLedger(2_000, func(r *rig, _ []simulator.Transaction) error {
		hasRows := func(arguments string, want int) func() error {
			return func() error {
				var p page
				_, _, err := r.client.call("list_transactions", arguments, &p)
				return errors.Join(err, unless(len(p.Transactions) == want && p.NextCursor != "", "%d rows, and the cursor %q", len(p.Transactions), p.NextCursor))
			}
		}
		return errors.Join(
			r.within(smallCaps, "A page of transactions has 50 rows", hasRows(`{}`, 50)),
			r.within(smallCaps, "A limit of 500 gives 500", hasRows(`{"limit":500}`, 500)),
			r.within(smallCaps, "A limit of 501 is refused, and Hibiscus is not asked", func() error {
				r.hibiscus.ResetStats()
				_, err := r.client.expect("list_transactions", `{"limit":501}`, "to 500")
				return errors.Join(err, unless(len(r.hibiscus.Calls(simulator.AnyEndpoint)) == 0, "Hibiscus was asked"))
			}),
		)
	})
}
