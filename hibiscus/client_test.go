package hibiscus

import (
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

const password = "secret"

var rent = Order{Account: 1, Name: simulator.LandlordName, IBAN: simulator.LandlordIBAN, Amount: 1234_56, Purpose: "Miete"}

func newClient(t testing.TB, config Config) *Client {
	t.Helper()
	client, err := New(config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client.WithPassword(password)
}

func newSimulator(t testing.TB, options simulator.Options) *simulator.Simulator {
	options.NoTransactions = true
	sim := simulator.New(options)
	t.Cleanup(sim.Close)
	return sim
}

// onLoopback connects a client to a new simulator over TCP.
func onLoopback(t testing.TB, options simulator.Options) (*simulator.Simulator, *Client) {
	t.Helper()
	sim := newSimulator(t, options)
	if err := sim.Listen("127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
	return sim, newClient(t, Config{URL: sim.URL()})
}

// inMemory connects a client to a new simulator in a way that works under synctest.
func inMemory(t testing.TB, options simulator.Options) (*simulator.Simulator, *Client) {
	t.Helper()
	options.PlainHTTP = true
	sim := newSimulator(t, options)
	client := newClient(t, Config{URL: sim.URL()})
	client.keptAlive.DialContext, client.oneShot.DialContext = sim.DialContext, sim.DialContext
	return sim, client
}

func servedBy(t testing.TB, handler http.HandlerFunc) *Client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return newClient(t, Config{URL: server.URL})
}

// answering gives a client whose every request gets the same body.
func answering(t testing.TB, body string) *Client {
	t.Helper()
	return servedBy(t, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, body) })
}

// must gives the value of a call that has to work.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func wantFailure(t *testing.T, err error, problem Problem, noEffect bool) {
	t.Helper()
	if !errors.Is(err, problem) || NoEffect(err) != noEffect {
		t.Errorf("got %#v, want %s with NoEffect %v", err, problem, noEffect)
	}
}

func TestNewRefusesABadConfigWithoutQuotingIt(t *testing.T) {
	pin := strings.Repeat("ab", 32)
	for config, field := range map[[2]string]string{
		{"", ""}:                                "URL:",
		{"127.0.0.1:8080", ""}:                  "URL:",
		{"ftp://127.0.0.1", ""}:                 "URL:",
		{"https://", ""}:                        "URL:",
		{"https://admin:hunter2@127.0.0.1", ""}: "URL:",
		{"https://127.0.0.1/?hunter2", ""}:      "URL:",
		{"https://127.0.0.1/?", ""}:             "URL:",
		{"https://127.0.0.1/#hunter2", ""}:      "URL:",
		{"https://127.0.0.1:99999", ""}:         "URL:",
		{"https://127.0.0.1:hunter2", ""}:       "URL:",
		{"https://127.0.0.1", "hunter2"}:        "Pin:",
		{"https://127.0.0.1", pin[2:]}:          "Pin:",
		{"https://127.0.0.1", "sha256:"}:        "Pin:",
		{"http://127.0.0.1", pin}:               "Pin:",
	} {
		_, err := New(Config{URL: config[0], Pin: config[1]})
		if err == nil || !strings.HasPrefix(err.Error(), field) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: got %v, want an error about %s", config, err, field)
		}
	}
}

func TestErrorsUseTheCallersNames(t *testing.T) {
	sim, _ := onLoopback(t, simulator.Options{})
	names, wrongPin := Names{URL: "--url", Pin: "--pin", Password: "--password"}, strings.Repeat("0", 64)
	for _, c := range []struct {
		err  error
		name string
	}{
		{errorOf(New(Config{Names: names})), "--url"},
		{errorOf(New(Config{URL: sim.URL(), Pin: "x", Names: names})), "--pin"},
		{errorOf(newClient(t, Config{URL: sim.URL(), Pin: wrongPin, Names: names}).Accounts(t.Context())), "--pin"},
		{errorOf(newClient(t, Config{URL: sim.URL(), Names: names}).WithPassword("x").Accounts(t.Context())), "--password"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.name) {
			t.Errorf("got %v, want it to name %s", c.err, c.name)
		}
	}
}

func TestIdentity(t *testing.T) {
	for url, want := range map[string]string{
		"\tHTTPS://Hibiscus.:8080/\n": "hibiscus:8080",
		"https://hibiscus":            "hibiscus:443",
		"http://hibiscus/":            "hibiscus:80",
		"https://localhost:8080":      "127.0.0.1:8080",
		"https://[::1]:8080":          "127.0.0.1:8080",
		"https://hibiscus:8080/anna/": "hibiscus:8080/anna",
	} {
		if got, err := Identity(url); got != want || err != nil {
			t.Errorf("%q: got %q, %v, want %q", url, got, err, want)
		}
	}
}

func TestPin(t *testing.T) {
	sim, _ := onLoopback(t, simulator.Options{})
	var pairs []string
	for pair := range slices.Chunk([]byte(strings.ToUpper(sim.Fingerprint())), 2) {
		pairs = append(pairs, string(pair))
	}
	for _, pin := range []string{sim.Fingerprint(), "sha256:" + sim.Fingerprint(), "SHA256 Fingerprint=" + strings.Join(pairs, ":") + "\r\n"} {
		client := newClient(t, Config{URL: sim.URL(), Pin: pin})
		must(client.Accounts(t.Context()))
		must(client.CreateOrder(t.Context(), rent))
	}

	sim.OnRequest(func(endpoint string) { t.Errorf("%s went to a server with another certificate", endpoint) })
	client := newClient(t, Config{URL: sim.URL(), Pin: strings.Repeat("0", 64)})
	for _, call := range calls {
		wantFailure(t, call.run(t.Context(), client), ErrCertificate, true)
	}
}

func TestPathPrefix(t *testing.T) {
	sim, _ := onLoopback(t, simulator.Options{PathPrefix: "/bank/anna"})
	client := newClient(t, Config{URL: sim.URL() + "/"})
	for _, call := range calls {
		if err := call.run(t.Context(), client); err != nil {
			t.Errorf("%s: %v", call.endpoint, err)
		}
	}
	if sessions := sim.Stats().Sessions; sessions > 2 {
		t.Errorf("%d sessions, want at most one for each web app", sessions)
	}
}

// net/http never uses a proxy for loopback and reads the variables once, so
// this looks at the transports instead of at a request.
func TestNoProxyIsTakenFromTheEnvironment(t *testing.T) {
	client := newClient(t, Config{URL: "https://127.0.0.1:1"})
	if client.keptAlive.Proxy != nil || client.oneShot.Proxy != nil {
		t.Error("a transport asks for a proxy")
	}
}

func TestReadsShareAConnectionAndWritesGetTheirOwn(t *testing.T) {
	sim, client := onLoopback(t, simulator.Options{})
	for range 5 {
		must(client.Accounts(t.Context()))
		must(client.Status(t.Context()))
	}
	if got := sim.Stats().Connections; got != 1 {
		t.Errorf("reads opened %d connections, want 1", got)
	}
	must(client.CreateOrder(t.Context(), rent))
	must(client.CreateOrder(t.Context(), rent))
	must(client.StartSync(t.Context()))
	if got := sim.Stats().Connections; got != 4 {
		t.Errorf("three writes opened %d connections, want 3", got-1)
	}
}

func TestObserveNamesEachRequest(t *testing.T) {
	sim, _ := onLoopback(t, simulator.Options{})
	var seen []string
	client := newClient(t, Config{URL: sim.URL(), Observe: func(call string, _ time.Duration) { seen = append(seen, call) }})
	for _, call := range calls {
		_ = call.run(t.Context(), client)
	}
	want := []string{"konto.find", "page", "scheduler", "sepaueberweisung.create", "sepaueberweisung.delete", "sync"}
	if !slices.Equal(seen, want) {
		t.Errorf("got %q, want %q", seen, want)
	}
}

func TestAPeersWordsStayOutOfErrors(t *testing.T) {
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	defer listener.Close()
	go func() {
		if conn, err := listener.Accept(); err == nil {
			defer conn.Close()
			_, _ = conn.Read(make([]byte, 4096))
			_, _ = io.WriteString(conn, "hunter2\r\n\r\n")
		}
	}()
	_, err := newClient(t, Config{URL: "http://" + listener.Addr().String()}).Status(t.Context())
	if !errors.Is(err, ErrUnreachable) || strings.Contains(err.Error(), "hunter2") {
		t.Errorf("got %v", err)
	}
}
