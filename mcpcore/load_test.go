package mcpcore

import (
	"context"
	"io"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func withReader() Config {
	config := everything()
	config.Clients = []Client{named("reader", policy.Balance, policy.Transfer)}
	return config
}

func TestASessionIsSmallWhateverItSent(t *testing.T) {
	r := newRigWithoutHibiscus(t, everything())
	bulk := `{"experimental":{"a":[` + strings.Repeat(`{"b":{}},`, 100_000) + `{}]}}`
	heap := func() (stats runtime.MemStats) {
		runtime.GC()
		runtime.GC() // the second empties the pools
		runtime.ReadMemStats(&stats)
		return stats
	}
	r.Open()
	const sessions = 10
	before := heap()
	for range sessions {
		c := r.Client
		c.Session = c.Do(http.MethodPost, request("initialize", `{"protocolVersion":"2025-11-25","capabilities":`+bulk+"}")).Header.Get(sessionHeader)
		expectStatus(t, "initialized", c.Do(http.MethodPost, `{"jsonrpc":"2.0","method":"notifications/initialized","params":{"_meta":`+bulk+"}}"), http.StatusAccepted)
		discover := request("server/discover", strings.Replace(inVersion(statelessVersion, ""), "{}", bulk, 1))
		expectStatus(t, "discover", c.With(versionHeader, statelessVersion).With("Mcp-Method", "server/discover").Do(http.MethodPost, discover), http.StatusOK)
	}
	after := heap()
	runtime.KeepAlive(bulk)
	if each := (int(after.HeapAlloc) - int(before.HeapAlloc)) / sessions; each > 30<<10 || r.handler.state.Sessions() != sessions+1 {
		t.Errorf("each of %d sessions keeps %d bytes", r.handler.state.Sessions(), each)
	}
	if each := (after.TotalAlloc - before.TotalAlloc) / (3 * sessions); each > 15<<20 {
		t.Errorf("a request of 1 MB allocates %d bytes", each)
	}
}

func TestTheClientWithTheMostSessionsMakesRoom(t *testing.T) {
	r := newRigWithoutHibiscus(t, withReader())
	r.handler.state.sessions.limit = 5
	oldest, reader := r.Open(), r.As("reader-token")
	var many []mcptest.Client
	for range 20 {
		many = append(many, reader.Open())
	}
	for _, kept := range []mcptest.Client{oldest, r.Open(), many[17], many[19]} {
		expectStatus(t, "kept", ping(kept), http.StatusOK)
	}
	expectStatus(t, "the reader's longest idle", ping(many[16]), http.StatusNotFound)

	table := &r.handler.state.sessions
	for _, busy := range many[17:] {
		table.acquire(table.find(busy.Session))
		defer table.release(table.find(busy.Session), time.Hour)
	}
	if reader.Initialize().Decode(new(any)) == nil {
		t.Error("with its own sessions busy, the reader took another client's")
	}
}

func TestAClientsCallsAreCappedButNotItsPayment(t *testing.T) {
	r := newRig(t, withReader())
	goOn := make(chan struct{})
	r.sim.OnRequest(func(string) { <-goOn })
	reader, answers := r.As("reader-token").Open(), make(chan mcptest.Result)
	for range maxCalls + 1 {
		go func() { answers <- reader.Call("get_balance", nil) }()
	}
	(<-answers).ExpectError("100 calls under way")
	reader.Call("create_transfer", nil).Expect("reason=invalid")
	r.Open().Call("get_balance", mcptest.Args{"iban": "x"}).ExpectError("iban")
	close(goOn)
	for range maxCalls {
		(<-answers).Expect("count=3")
	}
	reader.Call("get_balance", nil).Expect("count=3")
}

func TestOneClientsLongReadsLeaveATurnForAnother(t *testing.T) {
	r := newRig(t, withReader())
	goOn := r.sim.Inject(simulator.FindOrders, simulator.HangBefore, simulator.UntilCleared)
	reader, answers := r.As("reader-token").Open(), make(chan mcptest.Result)
	for range maxCalls + 1 {
		go func() { answers <- reader.Call("list_transfers", nil) }()
	}
	(<-answers).ExpectError("100 calls under way")
	r.Open().Call("synchronize", nil).Expect("running=false")
	goOn()
	for range maxCalls {
		(<-answers).Expect("count=0")
	}
}

// recorder is a connection whose client, if deaf, reads nothing.
type recorder struct {
	*httptest.ResponseRecorder
	deaf     bool
	deadline time.Time
}

func (w *recorder) SetWriteDeadline(deadline time.Time) error {
	w.deadline = deadline
	return nil
}

func (w *recorder) Write(p []byte) (int, error) {
	if !w.deaf {
		return w.ResponseRecorder.Write(p)
	}
	if w.deadline.IsZero() {
		select {} // synctest reports it
	}
	time.Sleep(time.Until(w.deadline))
	return 0, io.ErrClosedPipe
}

func (r *rig) serve(ctx context.Context, c mcptest.Client, method, body string, deaf bool) *recorder {
	request := httptest.NewRequestWithContext(ctx, method, "/mcp", strings.NewReader(body))
	request.Header = http.Header{"Authorization": {"Bearer " + c.Bearer}, sessionHeader: {c.Session}, "Accept": {"text/event-stream"}}
	w := &recorder{ResponseRecorder: httptest.NewRecorder(), deaf: deaf}
	r.handler.ServeHTTP(w, request)
	return w
}

func TestAClientThatDoesNotReadHoldsLittleAndNotForLong(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRigWithoutHibiscus(t, withReader())
		reader, other, batch := r.As("reader-token").Open(), r.Open(), "["+request("tools/list", "{}")+"]"
		began := time.Now()
		var deaf sync.WaitGroup
		for range 4 {
			deaf.Go(func() { r.serve(t.Context(), r.As("reader-token").Open(), http.MethodPost, batch, true) })
		}
		deaf.Go(func() { r.serve(t.Context(), reader, http.MethodGet, "", true) })
		synctest.Wait()
		expectStatus(t, "another client's batch", other.Do(http.MethodPost, batch), http.StatusOK)
		expectStatus(t, "a small request", ping(reader), http.StatusOK)
		if time.Since(began) > 0 {
			t.Error("they had to wait")
		}
		time.Sleep(time.Second)
		expectStatus(t, "a large request", reader.Request("ping", mcptest.Args{"x": strings.Repeat("x", largeBody)}), http.StatusOK)
		turn := time.Since(began)
		if deaf.Wait(); turn != maxWriteTime || time.Since(began) != maxWriteTime {
			t.Errorf("the large request had its turn after %s, and the last write ended after %s", turn, time.Since(began))
		}
	})
}

func TestAQuietStreamGetsCommentsAndEndsWithItsSession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRigWithoutHibiscus(t, withReader())
		reader, ended := r.As("reader-token").Open(), make(chan *recorder)
		for range maxStreams + 1 {
			go func() { ended <- r.serve(t.Context(), reader, http.MethodGet, "", false) }()
		}
		if got := (<-ended).Code; got != http.StatusMethodNotAllowed {
			t.Errorf("one stream too many: HTTP %d", got)
		}
		time.Sleep(6 * time.Minute)
		reader.Do(http.MethodDelete, "")
		for range maxStreams {
			if w := <-ended; strings.Count(w.Body.String(), ": ok\n\n") < 12 || !w.deadline.IsZero() {
				t.Fatalf("six minutes gave %q, and left the deadline %v", w.Body, w.deadline)
			}
		}
	})
}

func TestAHugeProgressTokenIsNotRepeated(t *testing.T) {
	r := newRig(t, everything())
	reply := r.Open().Request("tools/call", mcptest.Args{
		"name": "create_transfer", "arguments": mcptest.Bill(), "_meta": mcptest.Args{"progressToken": strings.Repeat("x", 900_000)},
	})
	if len(reply.Body) > 10_000 || !strings.Contains(reply.Body, `"stored":true`) {
		t.Errorf("%d bytes: %.300s", len(reply.Body), reply.Body)
	}
}

// stuck takes no byte until it is closed.
type stuck struct {
	http.ResponseWriter
	closed chan struct{}
}

func (s stuck) Write([]byte) (int, error) {
	<-s.closed
	return 0, io.ErrClosedPipe
}

func TestATransfersRecordWaitsForNoClient(t *testing.T) {
	config, recorded := everything(), make(chan struct{})
	config.Metrics.Audited = func(event, outcome string) {
		if event == "transfer" && outcome == "stored" {
			close(recorded)
		}
	}
	r := newRig(t, config)
	body := strings.Replace(numberedTransfer, `"name"`, `"_meta":{"progressToken":1},"name"`, 1)
	request := httptest.NewRequestWithContext(t.Context(), http.MethodPost, "/mcp", strings.NewReader(body))
	request.Header = http.Header{"Authorization": {"Bearer " + testGateway}, sessionHeader: {r.Open().Session}, "Accept": {"text/event-stream"}}
	r.handler.ServeHTTP(stuck{httptest.NewRecorder(), recorded}, request) // returns only once the record is written
	if paid := r.sim.Payments(); len(paid) != 1 || paid[0].IBAN != simulator.AnnaIBAN {
		t.Errorf("paid %+v", paid)
	}
}
