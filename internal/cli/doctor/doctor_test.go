package doctor

import (
	"context"
	"io"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"regexp"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

const (
	password = "Grüne Wiese 7"
	token    = "token-0123456789-0123456789"
	prefix   = "/hidden-prefix"
)

type env = map[string]string

// setUp is a Hibiscus and variables in which doctor finds nothing to remark.
type setUp struct {
	*simulator.Simulator
	env env
	// file is what the Caddyfile loads as.
	file *Caddyfile
}

func newSetUp(t *testing.T, plainHTTP bool) setUp {
	t.Helper()
	sim := simulator.New(simulator.Options{Password: password, PathPrefix: prefix, PlainHTTP: plainHTTP})
	t.Cleanup(sim.Close)
	if err := sim.Listen("127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
	s := setUp{sim, env{settings.EnvUpstreamURL: sim.URL(), settings.EnvGateway: token, settings.EnvPassword: password}, new(Caddyfile)}
	if !plainHTTP {
		s.env[settings.EnvUpstreamPin] = sim.Fingerprint()
	}
	return s
}

// behindProxy lets a handler answer first, for the paths that hold a text.
func (s setUp) behindProxy(t *testing.T, text string, handler http.HandlerFunc) {
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if strings.Contains(r.URL.Path, text) {
			handler(w, r)
		} else {
			s.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(proxy.Close)
	s.env[settings.EnvUpstreamURL], s.env[settings.EnvUpstreamPin] = proxy.URL+prefix, ""
}

var line = regexp.MustCompile(`^(ok  |warn|FAIL|skip)  (.{16})  (\S.*)$`)

// expect runs doctor. Each of want is "level check: a part of its text". The
// checks that it does not name must be ok, or skipped from "skip check...".
// Every run must also leave Hibiscus as it was, and print nothing private.
func (s setUp) expect(ctx context.Context, t *testing.T, want ...string) {
	t.Helper()
	var out strings.Builder
	healthy := Run(ctx, Options{
		Getenv: func(name string) string { return s.env[name] }, Load: func(string, []byte) (*Caddyfile, error) { return s.file, nil }, Out: &out,
	})

	lines, _, _ := strings.Cut(out.String(), "\n\n")
	unnamed, seen := "ok", map[string]bool{}
	for text := range strings.SplitSeq(lines, "\n") {
		parts := line.FindStringSubmatch(text)
		if parts == nil {
			t.Fatalf("the line %q has no level and check", text)
		}
		level, check := strings.TrimSpace(parts[1]), strings.TrimSpace(parts[2])
		seen[check] = true
		switch got := level + " " + check; {
		case len(want) > 0 && want[0] == got+"...":
			unnamed, want = level, want[1:]
		case len(want) > 0 && strings.HasPrefix(want[0], got+": ") && strings.Contains(parts[3], want[0][len(got)+2:]):
			want = want[1:]
		case level != unnamed:
			t.Errorf("unexpected: %s", text)
		}
	}
	if len(want) > 0 || len(seen) < len(checks)+1 || healthy == strings.Contains(lines, "FAIL") {
		t.Errorf("healthy is %v and %q is missing in:\n%s", healthy, want, &out)
	}

	if stats := s.Stats(); stats.Stores+stats.SyncPosts+stats.Calls[simulator.DeleteOrder]+stats.SQLErrors+stats.Overlaps > 0 {
		t.Errorf("doctor did more than read: %+v", stats)
	}
	private := []string{s.env[settings.EnvPassword], s.env[settings.EnvGateway], prefix, "99950000", "9995 0000", "Lindqvist", "Miete", "47,11", "47.11", "2847"}
	for _, text := range private {
		if text != "" && strings.Contains(out.String(), text) {
			t.Errorf("%q is printed in:\n%s", text, &out)
		}
	}
}

func TestAHealthySetUpCostsHibiscusLittle(t *testing.T) {
	for _, plainHTTP := range []bool{false, true} {
		s := newSetUp(t, plainHTTP)
		s.SetTransactions(simulator.ManyTransactions(2000, s.Today()))
		s.expect(t.Context(), t)
		if stats := s.Stats(); stats.Rows > 50 || len(stats.Calls) != 5 {
			t.Errorf("got %+v, want a few rows from each of five services", stats)
		}
		for _, row := range s.LogRows() {
			if row.Level == "ERROR" || row.Level == "WARN" {
				t.Errorf("Hibiscus logged %+v", row)
			}
		}
	}
}

func TestSettings(t *testing.T) {
	for name, c := range map[string]struct {
		env  env
		want []string
	}{
		"two bad values": {env{settings.EnvPort: "x", settings.EnvScopes: password},
			[]string{"FAIL settings: HIBISCUS_MCP_PORT", "FAIL settings: HIBISCUS_MCP_SCOPES", "skip gateway..."}},
		"gateway without password": {env{settings.EnvPassword: ""}, []string{"FAIL settings: HIBISCUS_STORE_PASSWORD is empty", "skip gateway..."}},
		"password in the URL":      {env{settings.EnvUpstreamURL: "https://admin:" + password + "@127.0.0.1:1"}, []string{"FAIL settings: holds a user", "skip gateway..."}},
		"pin over HTTP":            {env{settings.EnvUpstreamURL: "http://127.0.0.1:1"}, []string{"FAIL settings: HIBISCUS_MCP_UPSTREAM_PIN", "skip gateway..."}},
		"token too long":           {env{settings.EnvGateway: strings.Repeat("x", 1025)}, []string{"FAIL settings: longer than 1024", "skip gateway..."}},
		"short token":              {env{settings.EnvGateway: token[:23]}, []string{"warn gateway: shorter than 24"}},
		"token just long enough":   {env{settings.EnvGateway: token[:24]}, nil},
		"token is the password":    {env{settings.EnvGateway: password}, []string{"warn gateway: is the Hibiscus password"}},
		"guard off":                {env{settings.EnvDuplicateDays: "off"}, []string{"warn duplicates: pays again"}},
		"reads and pays":           {env{settings.EnvScopes: "transfer, transactions"}, []string{"warn scopes: both transactions and transfer"}},
		"reads only":               {env{settings.EnvScopes: "balance transactions"}, nil},
		"wildcard":                 {env{settings.EnvHost: "0.0.0.0"}, []string{"warn listening: every interface"}},
		"IPv6 wildcard":            {env{settings.EnvHost: "[::]"}, []string{"warn listening: [::]:8000"}},
		"public address":           {env{settings.EnvHost: "203.0.113.7"}, []string{"warn listening: not a private"}},
		"host name":                {env{settings.EnvHost: "mcp.example"}, []string{"warn listening: not a private"}},
		"private address":          {env{settings.EnvHost: "192.168.1.7"}, []string{"ok listening: a private address"}},
		"localhost":                {env{settings.EnvHost: "localhost"}, []string{"ok listening: this machine alone"}},
		"passthrough":              {env{settings.EnvGateway: ""}, []string{"ok gateway: Passthrough", "ok password: accepts"}},
		"passthrough without password": {env{settings.EnvGateway: "", settings.EnvPassword: ""},
			[]string{"skip password: HIBISCUS_STORE_PASSWORD=", "skip status page..."}},
		"wrong password":    {env{settings.EnvPassword: "Blaue Wiese 7"}, []string{"FAIL password: master password", "skip status page..."}},
		"missing Caddyfile": {env{settings.EnvCaddyfile: "missing"}, []string{"FAIL settings: names missing, which is not a file", "skip gateway..."}},
	} {
		t.Run(name, func(t *testing.T) {
			s := newSetUp(t, false)
			maps.Copy(s.env, c.env)
			s.expect(t.Context(), t, c.want...)
			if attempts := s.Stats().Unauthorized; attempts > 1 || attempts == 1 && name != "wrong password" {
				t.Errorf("%d failed attempts to sign in", attempts)
			}
		})
	}
}

func TestCertificate(t *testing.T) {
	s := newSetUp(t, false)
	s.env[settings.EnvUpstreamPin] = ""
	s.expect(t.Context(), t, "warn certificate: HIBISCUS_MCP_UPSTREAM_PIN="+s.Fingerprint())

	s.OnRequest(func(string) { t.Error("the password went to a server with another certificate") })
	s.env[settings.EnvUpstreamPin] = strings.Repeat("0", 64)
	s.expect(t.Context(), t, "FAIL certificate: HIBISCUS_MCP_UPSTREAM_PIN="+s.Fingerprint(), "skip password...")
}

func TestPlainHTTPToAPublicAddressFails(t *testing.T) {
	for address, want := range map[string]level{
		"203.0.113.7": levelFail, "2001:db8::1": levelFail, "100.128.0.1": levelFail,
		"10.89.0.2": levelOK, "::ffff:100.64.0.1": levelOK, "::1": levelOK, "fd00::1": levelOK, "fe80::1%eth0": levelOK,
	} {
		e := exam{peer: peer{ip: netip.MustParseAddr(address)}}
		if got := e.checkCertificate(t.Context()); got.level != want {
			t.Errorf("%s: got %v", address, got)
		}
	}
}

func TestWithoutAPinAPublicAddressNeedsAValidCertificate(t *testing.T) {
	for verifies, want := range map[bool]level{false: levelFail, true: levelOK} {
		e := exam{peer: peer{ip: netip.MustParseAddr("203.0.113.7"), fingerprint: "ab", verifies: verifies}}
		if got := e.checkCertificate(t.Context()); got.level != want {
			t.Errorf("verifies %t: got %v", verifies, got)
		}
	}
}

func TestAnUnknownNameHasItsOwnCure(t *testing.T) {
	got := new(exam).cannotConnect("hibiscus:8080", &net.OpError{Op: "dial", Err: &net.DNSError{IsNotFound: true}})
	if got.level != levelFail || !strings.Contains(got.text.English, "inside its network") {
		t.Errorf("got %v", got)
	}
}

func TestAWrongUpstream(t *testing.T) {
	s := newSetUp(t, false)
	s.behindProxy(t, "/", http.NotFound)
	s.expect(t.Context(), t, "FAIL password: before those paths", "skip status page...")

	s.env[settings.EnvUpstreamURL] = strings.Replace(s.env[settings.EnvUpstreamURL], "http:", "https:", 1)
	s.expect(t.Context(), t, "FAIL reachability: does not speak TLS", "skip certificate...")

	s.env[settings.EnvUpstreamURL] = strings.Replace(s.URL(), "https:", "http:", 1)
	s.expect(t.Context(), t, "FAIL password: usually speaks https://", "skip status page...")

	s.env[settings.EnvUpstreamURL], s.env[settings.EnvUpstreamPin] = s.URL(), s.Fingerprint()
	s.Inject(simulator.AnyEndpoint, simulator.HTMLPage, simulator.UntilCleared)
	s.expect(t.Context(), t, "FAIL password: HIBISCUS_MCP_UPSTREAM_URL leads to a Hibiscus", "skip status page...")

	s.Down()
	s.expect(t.Context(), t, "FAIL reachability: No connection", "skip certificate...")
}

func TestAServiceIsAFaultOnlyIfTheScopesNeedIt(t *testing.T) {
	for service, needing := range map[string]string{
		"konto": "balance transfer transactions", "sepaueberweisung": "transfer", "umsatz": "transactions", "address": "transactions",
	} {
		for _, scope := range []string{"balance", "transfer", "transactions", "sync"} {
			s := newSetUp(t, true)
			s.Share(service, false)
			s.env[settings.EnvScopes] = scope
			level := map[bool]string{true: "FAIL ", false: "ok "}[strings.Contains(needing, scope)]
			if service == "umsatz" && scope == "transfer" {
				level = "warn " // it weakens the guard against duplicates
			}
			want := []string{level + service + ": hibiscus.xmlrpc." + service + ".shared=true"}
			if service == "sepaueberweisung" {
				want = append(want, "skip overdue orders: needs the service", "skip held orders: needs the service", "skip removal: needs the list", "skip rows: needs the list")
			}
			if service == "konto" {
				want = append(want, "skip accounts: needs the service")
			}
			s.expect(t.Context(), t, want...)
		}
	}
	s := newSetUp(t, true)
	s.Share("sepasammelueberweisung", false)
	s.expect(t.Context(), t, "warn batches: paid in a batch can be paid again")
	s.env[settings.EnvScopes] = "balance"
	s.expect(t.Context(), t, "ok batches: Missing")
}

func TestHibiscussOwnWordsAreNotPrinted(t *testing.T) {
	s := newSetUp(t, true)
	s.behindProxy(t, "/xmlrpc/", func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, "<methodResponse><fault><value><struct><member><name>faultString</name><value>"+
			simulator.AnnaIBAN+password+"</value></member></struct></value></fault></methodResponse>")
	})
	s.expect(t.Context(), t, "FAIL konto: system log", "FAIL sepaueberweisung: system log", "warn batches: system log", "warn umsatz: system log",
		"skip accounts: konto", "skip overdue orders...", "ok version: Hibiscus")
}

func TestAProxyThatHidesRoutes(t *testing.T) {
	s := newSetUp(t, true)
	s.behindProxy(t, "/webadmin/", http.NotFound)
	s.expect(t.Context(), t, "ok scheduler: The next sync is on", "skip version: a proxy may hide it")

	s.behindProxy(t, "/hibiscus/", http.NotFound)
	s.AddOrder(simulator.Order{})
	s.expect(t.Context(), t, "ok password: accepts", "FAIL status page: The scope transfer", "skip sync: status page", "warn overdue orders: may send them")
	s.env[settings.EnvScopes] = "balance"
	s.expect(t.Context(), t, "ok status page: Missing", "skip sync: status page", "warn overdue orders: may send them")
}

func TestAStoppedScheduler(t *testing.T) {
	s := newSetUp(t, true)
	s.SetScheduler(false)
	s.expect(t.Context(), t, "warn scheduler: Service starten")
	s.HideREST(true)
	s.expect(t.Context(), t, "warn scheduler: Service starten", "skip version: proxy")
}

func TestTheNextSyncIsByHibiscussClock(t *testing.T) {
	for hour, want := range map[int]string{22: "on 2027-03-17 at 22:30, by Hibiscus's clock.", 23: "skips those from 23:00 to 05:00.", 4: "to 05:00.", 5: "clock."} {
		if got := nextSync(time.Date(2027, 3, 17, hour, 30, 0, 0, time.UTC)).English; !strings.HasSuffix(got, want) {
			t.Errorf("got %q, want %q at its end", got, want)
		}
	}
}

func TestNoCallIsMadeDuringASync(t *testing.T) {
	s := newSetUp(t, true)
	s.Share("umsatz", false)
	defer s.HoldSync()()
	s.OnRequest(func(endpoint string) {
		if endpoint == simulator.FindOrders {
			s.StartSync()
			s.WaitHeld()
		}
	})
	s.expect(t.Context(), t, "skip batches: a sync has begun", "skip umsatz...")
	s.expect(t.Context(), t, "warn sync: Run doctor again", "skip konto...")
	if got := s.Calls(simulator.AnyEndpoint); len(got) != 2 {
		t.Errorf("got %v, want only the two calls from before the sync", got)
	}
}

func TestOverdueOrders(t *testing.T) {
	s := newSetUp(t, true)
	add := func(account string, days int, executed bool) {
		s.AddOrder(simulator.Order{AccountID: account, Name: simulator.AnnaName, IBAN: simulator.AnnaIBAN, Cents: 47_11,
			Purpose: "Miete", Due: s.Today().AddDate(0, 0, days), Executed: executed})
	}
	s.SetTransferOption(simulator.CheckingID, true)
	s.SetTransferOption(simulator.SavingsID, false)
	add(simulator.CheckingID, -1, true)
	add(simulator.CheckingID, 2, false)
	s.expect(t.Context(), t, "ok overdue orders: None")

	add(simulator.CheckingID, 0, false)
	add(simulator.CheckingID, -900, false)
	s.expect(t.Context(), t, "warn overdue orders: 2 due and unsent; the next sync will send 2. The bank may have one")
	add(simulator.SavingsID, -3, false)
	s.expect(t.Context(), t, "warn overdue orders: 3 due and unsent; the next sync will send 2.")
	s.expect(t.Context(), t, "warn overdue orders: Überfällige SEPA-Überweisungen absenden")
}

// The cases wait side by side, each for one real deadline.
func TestAHangingHibiscusIsWaitedForOnce(t *testing.T) {
	var cases sync.WaitGroup
	for endpoint, want := range map[string][]string{
		simulator.Page:             {"FAIL password: did not answer in time", "skip status page..."},
		simulator.REST:             {"ok scheduler: The next sync is on", "skip version: does not tell"},
		simulator.FindAccounts:     {"FAIL konto: did not answer in time", "skip sepaueberweisung..."},
		simulator.ListTransactions: {"FAIL umsatz: did not answer in time", "skip address..."},
	} {
		s := newSetUp(t, false)
		s.Inject(endpoint, simulator.HangBefore, simulator.UntilCleared)
		cases.Go(func() { t.Run(endpoint, func(t *testing.T) { s.expect(t.Context(), t, want...) }) })
	}
	silent, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer silent.Close()
	defer cases.Wait()
	s := newSetUp(t, false)
	s.env[settings.EnvUpstreamURL] = "https://" + silent.Addr().String()
	s.expect(t.Context(), t, "FAIL reachability: does not answer in 5s", "skip certificate...")
}

func TestAnInterruptedRunIsNotHealthy(t *testing.T) {
	s := newSetUp(t, true)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	s.OnRequest(func(endpoint string) {
		if endpoint == simulator.REST {
			cancel()
		}
	})
	s.expect(ctx, t, "FAIL scheduler: Interrupted", "skip sync...")
}
