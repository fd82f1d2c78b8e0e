package notify

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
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
	w, err := New(strings.Replace(server.URL, "//", "//anna:secret@", 1)+"/topic?tpl=yes&t={{.title}}", site, zap.NewNop())
	if err != nil {
		t.Fatal(err)
	}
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

// receiver answers with its statuses in turn, and repeats the last. 0 is a refused connection, -1 one that hangs.
type receiver struct {
	statuses []int
	tries    atomic.Int32
}

func (r *receiver) RoundTrip(request *http.Request) (*http.Response, error) {
	status := r.statuses[min(int(r.tries.Add(1)), len(r.statuses))-1]
	if status < 0 {
		<-request.Context().Done()
	}
	if status <= 0 {
		return nil, io.ErrUnexpectedEOF
	}
	return &http.Response{StatusCode: status, Body: http.NoBody, Header: http.Header{"Location": {"/elsewhere"}}}, nil
}

func webhookTo(t *testing.T, r *receiver) (*Webhook, *observer.ObservedLogs) {
	core, logs := observer.New(zap.DebugLevel)
	w, err := New("http://127.0.0.1/hunter2", site, zap.New(core))
	if err != nil {
		t.Fatal(err)
	}
	w.client.Transport = r
	return w, logs
}

func TestTriesAFewTimesInTheBackground(t *testing.T) {
	for _, c := range []struct {
		statuses []int
		tries    int32
		problem  string
	}{
		{[]int{204}, 1, ""}, {[]int{0, 503, 429, 200}, 4, ""},
		{[]int{0}, 4, "no answer"}, {[]int{-1}, 4, "no answer"}, {[]int{500}, 4, "HTTP 500"},
		{[]int{404}, 1, "HTTP 404"}, {[]int{302, 200}, 1, "HTTP 302"},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := &receiver{statuses: c.statuses}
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

func TestAFloodOfRequestsLeavesRoomForATAN(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := &receiver{statuses: []int{-1}}
		w, logs := webhookTo(t, r)
		for range maxUnderWay + 5 {
			w.Listen(requested)
		}
		w.Listen(audit.Record{Event: "tan", Outcome: "required"})
		if synctest.Wait(); r.tries.Load() != maxUnderWay+1 || logs.Len() != 5 {
			t.Errorf("%d under way, %d dropped", r.tries.Load(), logs.Len())
		}
		time.Sleep(time.Hour)
	})
}

func TestABadURLNamesTheCure(t *testing.T) {
	for address, words := range map[string]string{
		"ntfy.sh/hunter2": "such as https://", "ftp://127.0.0.1/hunter2": "such as https://", "https://": "such as https://",
		"http://127.0.0.1/hunter2?t=a b": "%20", "http://127.0.0.1/" + strings.Repeat("hunter2", 300): "2000 characters",
	} {
		if _, err := New(address, site, zap.NewNop()); err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40q: %v; want %q", address, err, words)
		}
	}
}
