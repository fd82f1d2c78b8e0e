package caddymodule

import (
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestApplyTakesEffectOrFailsAndChangesNothing(t *testing.T) {
	t.Parallel()
	withBen, withoutBen := withOptions(t, clientBlock("ben", "")), example(t)
	s := start(t, newSimulator(t, simulator.Options{NoTransactions: true}), withBen)
	s.waitLog("serving initial configuration", 1)
	admin, pid := filepath.Join(t.TempDir(), "admin"), strconv.Itoa(s.cmd.Process.Pid)
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer taken.Close()
	applies := func(caddyfile string) (string, error) {
		var printed strings.Builder
		writeFile(t, s.caddyfile, caddyfile)
		err := apply(&printed, pid)
		s.HTTP.CloseIdleConnections()
		return printed.String(), err
	}

	typo := example(t, "upstream_pin", "upstraem_pin")
	line := strings.Count(typo[:strings.Index(typo, "upstraem_pin")], "\n") + 1
	for _, c := range []struct{ caddyfile, cause string }{
		{typo, "own.conf:" + strconv.Itoa(line)},
		{"", "is empty"},
		{"# only this\n", "configures nothing"},
		{strings.ReplaceAll(withoutBen, "\n", "\r"), "CR alone"},
		{withOptions(t, "approve_above 5"), "approve_above needs"},
	} {
		if _, err := applies(c.caddyfile); err == nil || !strings.Contains(err.Error(), c.cause) || !strings.Contains(err.Error(), "still in force") {
			t.Errorf("got %v, want %q", err, c.cause)
		}
		expectStatus(t, "after "+c.cause, s.As("ben-token").Initialize(), http.StatusOK)
	}
	expectRun(t, 1, nil, "apply "+pid, "still in force")

	if _, err := applies(example(t, "admin off", "admin unix/"+admin) + "http://" + taken.Addr().String() + " {\nbind 127.0.0.1\n}\n"); err == nil {
		t.Error("a port that is taken went unnoticed")
	}
	s.waitLog("stopped previous server", 1)
	if conn, err := net.Dial("unix", admin); err == nil {
		conn.Close()
		t.Error("a reload that failed has left the admin endpoint open")
	}

	if printed, err := applies(withoutBen); printed != applied || err != nil {
		t.Errorf("%q, %v", printed, err)
	}
	s.reload(withoutBen) // for the old listener to close
	expectStatus(t, "a removed token", s.As("ben-token").Initialize(), http.StatusUnauthorized)
}

func TestApplySignalsOnlyAServer(t *testing.T) {
	for _, pid := range []string{"", "x", "0", "-1", strconv.Itoa(os.Getpid())} {
		if err := apply(nil, pid); err == nil || !strings.HasPrefix(err.Error(), "PID:") {
			t.Errorf("%q: %v", pid, err)
		}
	}
}
