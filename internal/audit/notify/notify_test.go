package notify

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage/storagetest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push/pushtest"
)

const site = "https://bank.example.org/approve"

var requested = audit.Record{Event: "approval", Outcome: "requested", Client: "household", Page: "ID"}

func TestPostsJSONWithoutBankData(t *testing.T) {
	got := make(chan string, 1)
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		_, password, _ := r.BasicAuth()
		got <- fmt.Sprintln(r.Method, r.Header.Get("Content-Type"), password, r.URL.Query().Get("t"), string(body))
	}))
	defer server.Close()
	webhook, err := NewWebhook(strings.Replace(server.URL, "//", "//anna:secret@", 1)+"/topic?tpl=yes&t={{.title}}", "")
	if err != nil {
		t.Fatal(err)
	}
	w := New(t.Context(), Config{Site: site, Webhook: webhook, Log: zap.NewNop()})
	w.Listen(audit.Record{Event: "transfer", Outcome: "stored"})
	record := requested
	record.Order, record.Owner, record.ClientIP = 4711, "anna", "192.0.2.1"
	w.Listen(record)
	want := `POST application/json secret {{.title}} {"event":"approval_required","title":"A payment waits for you",` +
		`"message":"Open it to approve or reject it.","url":"` + site + `/ID","client":"household"}` + "\n"
	if got := <-got; got != want {
		t.Errorf("got  %swant %s", got, want)
	}
}

// hook answers with its statuses in turn, and repeats the last. 0 is a refused connection, -1 one that hangs, -2 an unknown name.
type hook struct {
	statuses []int
	tries    atomic.Int32

	mu  sync.Mutex
	got []notification
}

func (r *hook) RoundTrip(request *http.Request) (*http.Response, error) {
	status := r.statuses[min(int(r.tries.Add(1)), len(r.statuses))-1]
	if status == -2 {
		return nil, &net.OpError{Op: "dial", Err: &net.DNSError{Name: "homeassistant.local"}}
	}
	if status < 0 {
		<-request.Context().Done()
	}
	if status <= 0 {
		return nil, io.ErrUnexpectedEOF
	}
	var n notification
	if err := json.NewDecoder(request.Body).Decode(&n); err != nil {
		return nil, err
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	r.got = append(r.got, n)
	return &http.Response{StatusCode: status, Body: http.NoBody, Header: http.Header{"Location": {"/elsewhere"}}}, nil
}

// after gives what came within a time.
func (r *hook) after(pause time.Duration) (got []notification) {
	time.Sleep(pause)
	r.mu.Lock()
	defer r.mu.Unlock()
	got, r.got = r.got, nil
	return got
}

func webhookTo(t *testing.T, r *hook) (*Notifier, *observer.ObservedLogs) {
	core, logs := observer.New(zap.DebugLevel)
	w, err := NewWebhook("http://127.0.0.1/hunter2", "en")
	if err != nil {
		t.Fatal(err)
	}
	w.client.Transport = r
	return New(t.Context(), Config{Site: site, Webhook: w, Log: zap.New(core)}), logs
}

func TestTriesAFewTimesInTheBackground(t *testing.T) {
	for _, c := range []struct {
		statuses []int
		tries    int32
		problem  string
	}{
		{[]int{204}, 1, ""}, {[]int{0, 503, 429, 200}, 4, ""},
		{[]int{0}, 4, "no answer"}, {[]int{-1}, 4, "no answer"}, {[]int{500}, 4, "HTTP 500"},
		{[]int{-2}, 4, "its .local name was not found; use its IP address"},
		{[]int{404}, 1, "HTTP 404"}, {[]int{302, 200}, 1, "HTTP 302"},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := &hook{statuses: c.statuses}
			w, logs := webhookTo(t, r)
			start := time.Now()
			if w.Listen(requested); time.Since(start) != 0 {
				t.Errorf("%v: Listen waited", c.statuses)
			}
			time.Sleep(time.Hour)
			problem := ""
			for _, entry := range logs.All() {
				if problem += entry.ContextMap()["problem"].(string); strings.Contains(fmt.Sprint(entry), "hunter2") {
					t.Errorf("the URL is in the log: %v", entry)
				}
			}
			if r.tries.Load() != c.tries || problem != c.problem {
				t.Errorf("%v: %d tries and the problem %q, want %d and %q", c.statuses, r.tries.Load(), problem, c.tries, c.problem)
			}
		})
	}
}

// inFakeTime runs a test with a webhook that takes everything.
func inFakeTime(t *testing.T, test func(*testing.T, *Notifier, *hook)) {
	synctest.Test(t, func(t *testing.T) {
		r := &hook{statuses: []int{200}}
		n, _ := webhookTo(t, r)
		test(t, n, r)
	})
}

func bill(i int) audit.Record {
	return audit.Record{Event: "approval", Outcome: "requested", Client: "household", Page: fmt.Sprint("bill-", i)}
}

func TestAHundredBillsAtOnceAreOneNotificationAndCrowdOutNothing(t *testing.T) {
	inFakeTime(t, func(t *testing.T, n *Notifier, r *hook) {
		for i := range 100 {
			n.Listen(bill(i))
		}
		want := map[string]string{}
		for line := range strings.Lines(`approval reminder approval_required
			approval expired approval_expired
			tan required tan_required
			order in_doubt order_in_doubt
			order unheld order_in_doubt
			order stuck order_stuck
			order paid_twice paid_twice
			order returned payment_returned
			order not_booked payment_not_booked
			sync stalled sync_stalled
			app connected app_connected
			app disconnected app_disconnected
			passkey added passkey_added`) {
			words := strings.Fields(line)
			page := words[0] + "/" + words[1]
			n.Listen(audit.Record{Event: words[0], Outcome: words[1], Page: page})
			want[site+"/"+page] = words[2]
		}
		for _, got := range r.after(time.Second) {
			if got.URL == site+"/" {
				if got.Title != "A payment waits for you (and 99 more)" || got.Client != "household" {
					t.Errorf("%+v", got)
				}
			} else if got.Event != want[got.URL] || got.Title == "" || got.Message == "" {
				t.Errorf("%+v", got)
			}
			delete(want, got.URL)
		}
		if r.after(time.Hour); len(want) > 0 || r.tries.Load() != 14 {
			t.Errorf("%d were sent, but not %v", r.tries.Load(), want)
		}
	})
}

func TestTwentyBillsOneByOneAreSixNotificationsAndEachTANIsOne(t *testing.T) {
	inFakeTime(t, func(t *testing.T, n *Notifier, r *hook) {
		var told []string
		for i := range 20 {
			n.Listen(bill(i))
			n.Listen(audit.Record{Event: "tan", Outcome: "required"})
			got := r.after(4 * time.Second)
			others := slices.DeleteFunc(slices.Clone(got), func(n notification) bool { return n.Event == "tan_required" })
			if len(got)-len(others) != 1 {
				t.Errorf("TAN %d was held back: %+v", i, got)
			}
			for _, n := range others {
				told = append(told, strings.TrimPrefix(n.URL, site))
			}
		}
		for _, n := range r.after(calmPace) {
			told = append(told, n.Title)
		}
		if want := []string{"/bill-0", "/bill-1", "/bill-2", "/bill-3", "/bill-4", "A payment waits for you (and 14 more)"}; !slices.Equal(told, want) {
			t.Errorf("told of %q", told)
		}
	})
}

func TestAFewBillsEachKeepTheirLink(t *testing.T) {
	inFakeTime(t, func(t *testing.T, n *Notifier, r *hook) {
		for _, i := range []int{1, 2, 2, 3} {
			n.Listen(bill(i))
		}
		var links []string
		for _, n := range r.after(time.Second) {
			links = append(links, strings.TrimPrefix(n.URL, site))
		}
		if slices.Sort(links); !slices.Equal(links, []string{"/bill-1", "/bill-2", "/bill-3"}) {
			t.Error(links)
		}
		for order := range hibiscus.ID(2) {
			n.Listen(audit.Record{Event: "approval", Outcome: "requested", Page: "call", Order: order})
		}
		if got := r.after(time.Second); len(got) != 1 || got[0].URL != site+"/call" {
			t.Errorf("two bills with one link: %+v", got)
		}
		n.Listen(bill(4))
		n.Listen(bill(5))
		if got := r.after(time.Second); len(got) != 1 {
			t.Errorf("beyond the burst: %+v", got)
		}
		time.Sleep(time.Hour)
	})
}

func TestAReloadSendsWhatWasHeldBack(t *testing.T) {
	inFakeTime(t, func(t *testing.T, n *Notifier, r *hook) {
		var stop func()
		n.stopped, stop = context.WithCancel(t.Context())
		for i := range burst + 1 {
			n.Listen(bill(i))
			r.after(time.Second)
		}
		if stop(); len(r.after(time.Second)) != 1 {
			t.Error("it still waits")
		}
	})
}

func TestWithoutPagesATextSaysToAskTheAssistant(t *testing.T) {
	inFakeTime(t, func(t *testing.T, n *Notifier, r *hook) {
		n.Site, n.Webhook.language = "", "de"
		for key := range kinds {
			if key[0] == "order" || key[0] == "sync" {
				n.Listen(audit.Record{Event: key[0], Outcome: key[1], Page: "orders/7"})
				if got := r.after(time.Second)[0]; got.URL != "" || !strings.Contains(got.Message, "Ihren Assistenten") || strings.Contains(got.Message, "Seite") {
					t.Errorf("%+v", got)
				}
			}
		}
	})
}

func withDevices(t *testing.T, n *Notifier, subscriptions ...*push.Subscription) *pushtest.Service {
	n.Push = push.New(&url.URL{}, []string{"mara", "jonas"}, new(storagetest.Memory))
	for _, sub := range subscriptions {
		if err := n.Push.Subscribe(sub); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Second) // they are listed by age
	}
	return pushtest.Start(t)
}

func TestEachDeviceGetsEachKindInItsLanguageWithItsItem(t *testing.T) {
	inFakeTime(t, func(t *testing.T, n *Notifier, _ *hook) {
		service := withDevices(t, n, pushtest.Subscription("mara", "de", "de"), pushtest.Subscription("jonas", "en", "en"))
		page := strings.Repeat("p", 400)
		for key, k := range kinds {
			n.Listen(audit.Record{Event: key[0], Outcome: key[1], Page: page})
			time.Sleep(time.Second)
			got := service.Take()
			if len(got) != 2 || got[0].Title == got[1].Title || got[0].Body == got[1].Body {
				t.Errorf("%v: %+v", key, got)
			}
			for _, m := range got {
				if m.Title != k.title.In(m.Device) || m.Page != page || (m.Header.Get("TTL") == "300") != (key[0] == "tan") {
					t.Errorf("%v: %+v", key, m)
				}
			}
		}
	})
}

func TestATestReportsEachReceiver(t *testing.T) {
	inFakeTime(t, func(t *testing.T, n *Notifier, r *hook) {
		service := withDevices(t, n, pushtest.Subscription("mara", "de", "phone"), pushtest.Subscription("jonas", "en", "sold"))
		service.Refuse("sold", http.StatusGone)
		r.statuses = []int{503}
		got, err := n.Test(t.Context())
		if err != nil || len(got) != 3 || got[0].Device != nil || got[0].Problem.English != "HTTP 503" || !got[1].Problem.IsZero() || got[1].Device.Service != "push.invalid" ||
			got[2].Problem.English != "HTTP 410" || got[2].Device.Owner != "jonas" || service.Take()[0].Event != "test" {
			t.Errorf("%+v, %v", got, err)
		}
	})
}

func TestABadURLNamesTheCure(t *testing.T) {
	for address, words := range map[string]string{
		"ntfy.sh/hunter2": "such as https://", "ftp://127.0.0.1/hunter2": "such as https://", "https://": "such as https://",
		"http://127.0.0.1/hunter2?t=a b": "%20", "http://127.0.0.1/" + strings.Repeat("hunter2", 300): "2000 characters",
	} {
		if _, err := NewWebhook(address, ""); err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40q: %v; want %q", address, err, words)
		}
	}
}
