package caddymodule

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"regexp"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// stall sends the start of a request, and no more.
func (s *site) stall(request string) net.Conn {
	s.t.Helper()
	conn, err := net.Dial("tcp", strings.TrimPrefix(s.base, "http://"))
	if err != nil {
		s.t.Fatal(err)
	}
	s.t.Cleanup(func() { conn.Close() })
	_, _ = io.WriteString(conn, request) // the server may have hung up
	return conn
}

func TestStrangersWhoStallTakeLittleMemory(t *testing.T) {
	if build, _ := debug.ReadBuildInfo(); slices.Contains(build.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector multiplies the memory")
	}
	t.Parallel()
	s := start(t, newSimulator(t, simulator.Options{NoTransactions: true}), "")
	earlier := s.Open()
	head := "POST /healthz HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 9\r\n"
	for n := range 2600 {
		head += strconv.FormatInt(int64(n), 36) + ":\r\n"
	}
	for n := range 1250 {
		if n < 250 {
			s.stall(head)
		} else {
			s.stall(head + "\r\n")
		}
	}
	earlier.Call("get_balance", nil).Expect("count=3")
	s.HTTP.CloseIdleConnections()
	s.Open().Call("get_balance", nil).Expect("count=3")
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", s.cmd.Process.Pid))
	if err != nil {
		t.Fatal(err)
	}
	peak, _ := strconv.Atoi(string(regexp.MustCompile(`VmHWM:\s*(\d+) kB`).FindSubmatch(status)[1]))
	if t.Logf("%d MiB at the most", peak>>10); peak>>10 >= 256 {
		t.Fail()
	}
}

func TestTheExitWaitsForAPaymentAndNotForAStranger(t *testing.T) {
	t.Parallel()
	sim := newSimulator(t, simulator.Options{NoTransactions: true})
	// Caddy's own timeouts would end the stranger's request too.
	s := start(t, sim, example(t, "admin off", "admin off\nservers {\ntimeouts {\nread_body_idle 1h\n}\n}"))
	s.stall("POST /other HTTP/1.1\r\nHost: 127.0.0.1\r\nContent-Length: 9\r\n\r\n")
	session, release := s.Open(), sim.HoldSync()
	answer := inBackground(func() mcptest.Result { return session.Call("create_transfer", mcptest.Bill()) })
	sim.WaitHeld()
	s.signal(syscall.SIGTERM)
	s.waitLog("servers shutting down", 1)
	release()
	(<-answer).Expect("sync_status=completed")
	s.waitExit()
}

func TestAFloodAndAStalledLogCostAPaymentNeitherItsAnswerNorItsRecord(t *testing.T) {
	t.Parallel()
	s := start(t, newSimulator(t, simulator.Options{NoTransactions: true}), "")
	func() {
		s.mu.Lock() // which stops the reading of the log
		defer s.mu.Unlock()
		for range 500 { // the long path fills the pipe
			expectStatus(t, "a stranger", s.at("/mcp").As("").Do(http.MethodGet, ""), http.StatusUnauthorized)
			s.at("/"+strings.Repeat("x", 4000)).Do(http.MethodGet, "")
		}
		s.Open().Call("create_transfer", mcptest.Bill()).Expect("sync_status=completed")
	}()
	s.stop()
	log := s.logged()
	if lines := strings.Count(log, "\n"); lines > 200 || !strings.Contains(log, `"order_status":"sent"`) || !strings.Contains(log, `"left_out":470`) {
		t.Errorf("%d lines, which end in:\n%s", lines, log[len(log)-3000:])
	}
}
