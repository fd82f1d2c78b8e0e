package caddymodule

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"time"

	caddycmd "github.com/caddyserver/caddy/v2/cmd"
	_ "github.com/caddyserver/caddy/v2/modules/standard"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

const (
	asProduct    = "RUN_AS_HIBISCUS_MCP"
	testPassword = "Grüne {Blüte} $42"
	testGateway  = "gateway-token-0123456789"
	trapped      = "signals are trapped"
	// patience only turns a hang into a failure.
	patience = 2 * time.Minute
)

// TestMain lets the test binary stand in for the product, so that every test
// has a real Caddy in a process of its own, with real signals.
func TestMain(m *testing.M) {
	if os.Getenv(asProduct) != "" {
		if slices.Contains(os.Args, "serve") {
			announceTraps()
		}
		StandAlone()
		caddycmd.Main()
		return
	}
	os.Exit(m.Run())
}

// announceTraps logs when a signal can be sent. Caddy traps them in a goroutine,
// which a busy machine may run after the first request; SIGUSR2 is its last.
func announceTraps() {
	signal.Ignore(syscall.SIGUSR2)
	go func() {
		for signal.Ignored(syscall.SIGUSR2) {
			runtime.Gosched()
		}
		fmt.Fprintf(os.Stderr, "{\"msg\":%q}\n", trapped)
	}()
}

// product prepares a run of the binary with an empty home, which is also its working directory.
func product(t *testing.T, env []string, args ...string) *exec.Cmd {
	t.Helper()
	self, err := os.Executable()
	if err != nil {
		t.Fatal(err)
	}
	ctx, cancel := context.WithTimeout(context.Background(), patience)
	t.Cleanup(cancel)
	cmd := exec.CommandContext(ctx, self, args...)
	cmd.Dir = t.TempDir()
	cmd.Env = append([]string{asProduct + "=1", "HOME=" + cmd.Dir, "GORACE=atexit_sleep_ms=0", "HIBISCUS_MCP_UPSTREAM_URL=https://127.0.0.1:1"}, env...)
	return cmd
}

func writeFile(t *testing.T, path, content string) string {
	t.Helper()
	if !filepath.IsAbs(path) {
		path = filepath.Join(t.TempDir(), path)
	}
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func newSimulator(t *testing.T, options simulator.Options) *simulator.Simulator {
	t.Helper()
	options.Password = testPassword
	sim := simulator.New(options)
	t.Cleanup(sim.Close)
	if err := sim.Listen("127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
	return sim
}

// site is the product, serving in front of a simulator. Its Client has the gateway's bearer.
type site struct {
	mcptest.Client
	t         *testing.T
	sim       *simulator.Simulator
	base      string // http://127.0.0.1:PORT
	caddyfile string // its path, if it is the owner's own
	cmd       *exec.Cmd
	stop      func() // SIGTERM, and waits for the exit

	mu     sync.Mutex
	grew   *sync.Cond
	log    strings.Builder
	exited bool
}

// example gives Caddyfile.example changed by pairs of old and new text.
func example(t *testing.T, changes ...string) string {
	t.Helper()
	text := string(exampleCaddyfile)
	for i := 0; i < len(changes); i += 2 {
		if !strings.Contains(text, changes[i]) {
			t.Fatalf("the example has no %q", changes[i])
		}
		text = strings.Replace(text, changes[i], changes[i+1], 1)
	}
	return text
}

// withOptions gives Caddyfile.example with more lines in its hibiscus_mcp block.
func withOptions(t *testing.T, lines string, changes ...string) string {
	t.Helper()
	return example(t, append(changes, "hibiscus_mcp {\n", "hibiscus_mcp {\n"+lines+"\n")...)
}

var portsHandedOut atomic.Int32

// freePort stays below the range from which the system hands out ports, so that
// no other test's socket takes this one before Caddy does.
func freePort(t *testing.T) string {
	t.Helper()
	for range 100 {
		port := strconv.Itoa(20000 + (os.Getpid()*499+int(portsHandedOut.Add(1)))%10000)
		if listener, err := net.Listen("tcp", "127.0.0.1:"+port); err == nil {
			listener.Close()
			return port
		}
	}
	t.Fatal("no free port")
	return ""
}

// start runs serve: with caddyfile if that is given, else with the embedded example.
func start(t *testing.T, sim *simulator.Simulator, caddyfile string, env ...string) *site {
	t.Helper()
	port := freePort(t)
	s := &site{t: t, sim: sim, base: "http://127.0.0.1:" + port}
	s.grew = sync.NewCond(&s.mu)
	s.Client = mcptest.Client{T: t, HTTP: &http.Client{Transport: new(http.Transport)}, URL: s.base + "/mcp", Bearer: testGateway}
	if caddyfile != "" {
		s.caddyfile = writeFile(t, "own.conf", caddyfile)
	}
	s.cmd = product(t, append([]string{
		"HIBISCUS_MCP_UPSTREAM_URL=" + sim.URL(), "HIBISCUS_MCP_PORT=" + port, "HIBISCUS_MCP_CADDYFILE=" + s.caddyfile,
		"HIBISCUS_MCP_GATEWAY=" + testGateway, "HIBISCUS_STORE_PASSWORD=" + testPassword,
		"HIBISCUS_MCP_SCOPES=balance transactions transfer sync",
	}, env...), "serve")
	output, err := s.cmd.StderrPipe()
	if s.cmd.Stdout = s.cmd.Stderr; err != nil {
		t.Fatal(err)
	}
	if err := s.cmd.Start(); err != nil {
		t.Fatal(err)
	}
	go s.collect(bufio.NewReader(output))
	s.stop = sync.OnceFunc(func() {
		s.HTTP.CloseIdleConnections()
		_ = s.cmd.Process.Signal(syscall.SIGTERM) // it may have exited already
		s.waitExit()
	})
	t.Cleanup(s.stop)
	s.waitLog("server running", 1)
	s.waitLog(trapped, 1)
	return s
}

func (s *site) collect(output *bufio.Reader) {
	for more := true; more; {
		line, err := output.ReadString('\n')
		more = err == nil
		s.mu.Lock()
		s.log.WriteString(line)
		s.exited = !more
		s.mu.Unlock()
		s.grew.Broadcast()
	}
}

func (s *site) logged() string {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log.String()
}

func (s *site) waitLog(words string, times int) {
	s.t.Helper()
	s.mu.Lock()
	defer s.mu.Unlock()
	for strings.Count(s.log.String(), words) < times {
		if s.exited {
			s.t.Fatalf("exited without logging %q:\n%s", words, &s.log)
		}
		s.grew.Wait()
	}
}

func (s *site) waitExit() {
	s.mu.Lock()
	for !s.exited {
		s.grew.Wait()
	}
	s.mu.Unlock()
	if s.cmd.ProcessState != nil {
		return
	}
	if err := s.cmd.Wait(); err != nil || strings.Contains(s.logged(), "DATA RACE") {
		s.t.Errorf("unclean exit: %v\n%s", err, s.logged())
	}
}

func (s *site) signal(which syscall.Signal) {
	s.t.Helper()
	if err := s.cmd.Process.Signal(which); err != nil {
		s.t.Fatal(err)
	}
}

func (s *site) reload(caddyfile string) {
	s.t.Helper()
	const done = "successfully reloaded config"
	s.waitLog("serving initial configuration", 1)
	before := strings.Count(s.logged(), done)
	writeFile(s.t, s.caddyfile, caddyfile)
	s.HTTP.CloseIdleConnections()
	idle := s.idleConnection()
	defer idle.Close()
	s.signal(syscall.SIGUSR1)
	s.waitLog(done, before+1)
	// Caddy logs that while the old listener may still take a connection and drop
	// it. The old server closes its idle connections after its listener.
	_, _ = io.Copy(io.Discard, idle)
}

func (s *site) idleConnection() net.Conn {
	s.t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.base, "http://"))
	if err != nil {
		s.t.Fatal(err)
	}
	fmt.Fprint(conn, "GET /healthz HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n")
	if _, err := conn.Read(make([]byte, 1)); err != nil {
		s.t.Fatal(err)
	}
	return conn
}

// at gives a client for another path.
func (s *site) at(path string) mcptest.Client {
	c := s.Client
	c.URL = s.base + path
	return c
}

func expectStatus(t *testing.T, what string, reply mcptest.Reply, want int) {
	t.Helper()
	if reply.Status != want {
		t.Errorf("%s: HTTP %d, want %d: %.400s", what, reply.Status, want, reply.Body)
	}
}

func expectSent(t *testing.T, sim *simulator.Simulator, stores, posts int) {
	t.Helper()
	if stats := sim.Stats(); stats.Stores != stores || stats.SyncPosts != posts {
		t.Errorf("Hibiscus got %d stores and %d POSTs, want %d and %d", stats.Stores, stats.SyncPosts, stores, posts)
	}
}

// clientBlock gives a client whose token is its name and "-token".
func clientBlock(name, lines string) string {
	return fmt.Sprintf("client %s {\ntoken_sha256 %x\n%s\n}\n", name, policy.Hash(name+"-token"), lines)
}

func inBackground(call func() mcptest.Result) <-chan mcptest.Result {
	answer := make(chan mcptest.Result, 1)
	go func() { answer <- call() }()
	return answer
}
