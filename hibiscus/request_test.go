package hibiscus

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// calls has one call of each kind. In this order, they all work.
var calls = []struct {
	endpoint string
	write    bool
	deadline time.Duration
	run      func(context.Context, *Client) error
}{
	{simulator.FindAccounts, false, 20 * time.Second, func(ctx context.Context, c *Client) error { return errorOf(c.Accounts(ctx)) }},
	{simulator.Page, false, 5 * time.Second, func(ctx context.Context, c *Client) error { return errorOf(c.Status(ctx)) }},
	{simulator.REST, false, 5 * time.Second, func(ctx context.Context, c *Client) error { return errorOf(c.SchedulerRunning(ctx)) }},
	{simulator.CreateOrder, true, 10 * time.Second, func(ctx context.Context, c *Client) error { return errorOf(c.CreateOrder(ctx, rent)) }},
	{simulator.DeleteOrder, true, 10 * time.Second, func(ctx context.Context, c *Client) error { return c.DeleteOrder(ctx, 1) }},
	{simulator.SyncPost, true, 5 * time.Second, func(ctx context.Context, c *Client) error {
		page, err := c.StartSync(ctx)
		if err == nil && page == nil {
			return errNoPage
		}
		return err
	}},
}

var errNoPage = errors.New("the answer to a sync start was no status page")

func countRequests(sim *simulator.Simulator) *atomic.Int32 {
	var requests atomic.Int32
	sim.OnRequest(func(string) { requests.Add(1) })
	return &requests
}

func TestEveryFaultCostsOneRequestThatMayHaveArrived(t *testing.T) {
	for _, f := range []struct {
		name    string
		fault   simulator.Fault
		problem Problem
		status  int
	}{
		{"HangBefore", simulator.HangBefore, ErrTimeout, 0},
		{"HangAfter", simulator.HangAfter, ErrTimeout, 0},
		{"DropBefore", simulator.DropBefore, ErrUnreachable, 0},
		{"DropAfter", simulator.DropAfter, ErrUnreachable, 0},
		{"StoreLate", simulator.StoreLate, ErrUnreachable, 0},
		{"CutReply", simulator.CutReply, ErrUnreachable, 0},
		{"TruncatedReply", simulator.TruncatedReply, ErrNonsense, 0},
		{"HTMLPage", simulator.HTMLPage, ErrNonsense, 0},
		{"HTMLPageAfter", simulator.HTMLPageAfter, ErrNonsense, 0},
		{"HTTP500", simulator.HTTP500, ErrNonsense, 500},
		{"HTTP500After", simulator.HTTP500After, ErrNonsense, 500},
		{"Redirect", simulator.Redirect, ErrNonsense, 307},
		{"Oversize", simulator.Oversize, ErrNonsense, 200},
	} {
		for _, call := range calls {
			t.Run(f.name+"/"+call.endpoint, func(t *testing.T) {
				synctest.Test(t, func(t *testing.T) {
					sim, client := inMemory(t, simulator.Options{})
					sim.AddOrder(simulator.Order{})
					if call.write { // an idle connection is what tempts net/http to repeat
						must(client.Accounts(t.Context()))
					}
					requests := countRequests(sim)
					clearFault := sim.Inject(call.endpoint, f.fault, simulator.UntilCleared)
					start := time.Now()
					err := call.run(t.Context(), client)

					failure, _ := errors.AsType[*Error](err)
					switch {
					case call.endpoint == simulator.SyncPost && f.problem == ErrNonsense && f.status == 0:
						if !errors.Is(err, errNoPage) {
							t.Errorf("got %v, want neither a page nor an error", err)
						}
					case failure == nil || failure.Problem != f.problem || failure.HTTPStatus != f.status || failure.NoEffect:
						t.Errorf("got %#v, want %s with HTTP %d that may have arrived", err, f.problem, f.status)
					}
					if took := time.Since(start); f.problem == ErrTimeout && took != call.deadline {
						t.Errorf("gave up after %v, want %v", took, call.deadline)
					}
					time.Sleep(time.Minute) // a late repeat would come now
					if got := requests.Load(); got != 1 {
						t.Errorf("%d requests, want 1", got)
					}
					clearFault()
					must(client.Accounts(t.Context()))
					must(client.Status(t.Context()))
				})
			})
		}
	}
}

func TestWhatWasNeverSentSaysSo(t *testing.T) {
	for _, call := range calls {
		t.Run(call.endpoint, func(t *testing.T) {
			sim, client := onLoopback(t, simulator.Options{})
			sim.AddOrder(simulator.Order{})
			requests := countRequests(sim)

			cancelled, cancel := context.WithCancel(t.Context())
			cancel()
			wantFailure(t, call.run(cancelled, client), ErrCancelled, true)
			wantFailure(t, call.run(t.Context(), client.WithPassword("wrong")), ErrPassword, true)
			if got := requests.Load(); got != 0 {
				t.Errorf("%d requests were let in, want none", got)
			}
		})
		t.Run(call.endpoint+"/down", func(t *testing.T) {
			sim, client := inMemory(t, simulator.Options{})
			sim.AddOrder(simulator.Order{})
			sim.Down()
			wantFailure(t, call.run(t.Context(), client), ErrUnreachable, true)
			if err := errors.Join(sim.Up(), call.run(t.Context(), client)); err != nil {
				t.Errorf("once it is back: %v", err)
			}
		})
		t.Run(call.endpoint+"/no handshake", func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				near, far := net.Pipe()
				defer far.Close()
				dial := func(context.Context, string, string) (net.Conn, error) { return near, nil }
				client := newClient(t, Config{URL: "https://127.0.0.1:1", Dial: dial})
				wantFailure(t, call.run(t.Context(), client), ErrTimeout, true)
			})
		})
	}
}

func TestAWriteThatHasLeftOutlivesItsContext(t *testing.T) {
	for _, call := range calls {
		if !call.write {
			continue
		}
		synctest.Test(t, func(t *testing.T) {
			sim, client := inMemory(t, simulator.Options{})
			sim.AddOrder(simulator.Order{})
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			sim.OnRequest(func(string) { cancel(); time.Sleep(time.Second) })
			if err := call.run(ctx, client); err != nil {
				t.Errorf("%s: %v", call.endpoint, err)
			}
		})
	}
}

func TestAWriteCancelledWhileConnectingIsNeverSent(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		sim, client := inMemory(t, simulator.Options{})
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		client.oneShot.DialContext = func(dialing context.Context, network, address string) (net.Conn, error) {
			cancel()
			time.Sleep(time.Second)
			return sim.DialContext(dialing, network, address)
		}
		wantFailure(t, errorOf(client.CreateOrder(ctx, rent)), ErrCancelled, true)
		time.Sleep(time.Minute)
		if got := sim.Stats().Stores; got != 0 {
			t.Errorf("%d stores, want none", got)
		}
	})
}

func TestAReadSurvivesAConnectionThatClosesAsItIsUsed(t *testing.T) {
	sim, client := onLoopback(t, simulator.Options{})
	for _, call := range calls[:3] {
		must(client.Accounts(t.Context()))
		sim.Inject(call.endpoint, simulator.DropBefore, simulator.Once)
		if err := call.run(t.Context(), client); err != nil {
			t.Errorf("%s: %v", call.endpoint, err)
		}
	}
	sim.Restart()
	must(client.Accounts(t.Context()))
}

func TestNoRedirectIsFollowed(t *testing.T) {
	elsewhere := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("a redirect was followed") }))
	defer elsewhere.Close()
	for _, status := range []int{301, 302, 303, 307, 308} {
		client := servedBy(t, func(w http.ResponseWriter, r *http.Request) { http.Redirect(w, r, elsewhere.URL, status) })
		for _, call := range calls {
			wantFailure(t, call.run(t.Context(), client), ErrNonsense, false)
		}
	}
}

func TestAProxysErrorDoesNotProveThatNothingWasStored(t *testing.T) {
	for status, problem := range map[int]Problem{204: ErrNonsense, 404: ErrNonsense, 502: ErrUnreachable, 503: ErrUnreachable, 504: ErrUnreachable} {
		client := servedBy(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			_, _ = io.WriteString(w, replyOf("<ex:nil/>"))
		})
		wantFailure(t, errorOf(client.CreateOrder(t.Context(), rent)), problem, false)
	}
}

func TestSizeLimits(t *testing.T) {
	const limit = 2 << 20
	page := pageOf("", "", "", "")
	for _, announced := range []bool{true, false} {
		for _, size := range []int{limit, limit + 1} {
			_, err := servedBy(t, func(w http.ResponseWriter, _ *http.Request) {
				if announced {
					w.Header().Set("Content-Length", strconv.Itoa(size))
				}
				_, _ = io.WriteString(w, page+strings.Repeat(" ", size-len(page)))
			}).Status(t.Context())
			if (err != nil) != (size > limit) || err != nil && !strings.Contains(err.Error(), "limit of 2 MiB") {
				t.Errorf("%d bytes, announced %v: got %v", size, announced, err)
			}
		}
	}
	_, err := servedBy(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Length", strconv.Itoa(64<<20+1))
	}).Accounts(t.Context())
	if err == nil || !strings.Contains(err.Error(), "limit of 64 MiB") {
		t.Errorf("got %v, want a refusal before the body is read", err)
	}
}

func TestUmlautPasswords(t *testing.T) {
	sim, client := onLoopback(t, simulator.Options{Password: "Grüße: 42"})
	for form, typed := range map[string]string{"UTF-8": "Grüße: 42", "decomposed": "Gru\u0308ße: 42"} {
		if _, err := client.WithPassword(typed).Accounts(t.Context()); err != nil {
			t.Errorf("%s: %v", form, err)
		}
	}
	wantFailure(t, errorOf(client.WithPassword("Grü€e: 42").Accounts(t.Context())), ErrPassword, true)
	if got := sim.Stats().Unauthorized; got != 0 {
		t.Errorf("%d attempts with a password that Hibiscus cannot have", got)
	}
}

func TestTheCookieSparesSessions(t *testing.T) {
	sim, client := onLoopback(t, simulator.Options{})
	for range 2 {
		sim.ResetStats()
		for range 3 {
			must(client.WithPassword(password).Urgent().Status(t.Context()))
		}
		must(client.StartSync(t.Context()))
		if got := sim.Stats().Sessions; got != 1 {
			t.Errorf("%d sessions, want 1", got)
		}
		sim.Restart() // forgets the session
	}
}

func TestTheCookieGoesOnlyWithItsPasswordAndToItsApp(t *testing.T) {
	seen := make(chan string, 10)
	client := servedBy(t, func(w http.ResponseWriter, r *http.Request) {
		_, given, _ := r.BasicAuth()
		seen <- given + " " + r.Header.Get("Cookie")
		w.Header().Add("Set-Cookie", "tracker=1")
		w.Header().Add("Set-Cookie", fmt.Sprint("JSESSIONID=", len(seen)))
		if given != password {
			w.WriteHeader(http.StatusUnauthorized)
		}
	})
	for _, given := range []string{password, "other", "", password} {
		_, _ = client.WithPassword(given).Status(t.Context())
	}
	_, _ = client.SchedulerRunning(t.Context())
	close(seen)
	var got []string
	for request := range seen {
		got = append(got, request)
	}
	if want := []string{"secret ", "other ", " ", "secret JSESSIONID=1", "secret "}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
