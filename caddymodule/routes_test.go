package caddymodule

import (
	"bufio"
	"fmt"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestApprovalLinksWorkBesideAnyPathMatcher(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ matcher, pages string }{
		{"path_regexp ^/bank$", "/approve"},
		{"path_regexp ^/bank$", ""},
		{"path /bank", ""},
	} {
		s := start(t, newSimulator(t, simulator.Options{NoTransactions: true}), example(t, "hibiscus_mcp {", fmt.Sprintf(
			"@pages not path /bank /mcp /healthz\nbasic_auth @pages {\nanna %s\n}\n@bank %s\nhibiscus_mcp @bank {\napprove_above 0\napprovals %s anna",
			passwordHash(t), c.matcher, publicSite+c.pages)))
		expectStatus(t, "/mcp", s.Initialize(), http.StatusNotFound)
		link := s.at("/bank").Open().Call("create_transfer", mcptest.Bill()).Expect("approval_url~" + publicSite + c.pages).Get("approval_url")
		approve(t, signedIn(s.at(strings.TrimPrefix(link, publicSite)).With("Content-Type", "application/x-www-form-urlencoded"), "anna"))
		s.stop()
		expectPaid(t, s.sim, 1)
	}
}

func TestAShadowedDirectiveIsRefused(t *testing.T) {
	const block = " {\nupstream https://127.0.0.1:1\n}\n"
	for site, shadowed := range map[string]bool{
		"hibiscus_mcp% hibiscus_mcp%":                                    true,
		"hibiscus_mcp *% hibiscus_mcp%":                                  true,
		"hibiscus_mcp /a% hibiscus_mcp /a%":                              true,
		"handle {\nhibiscus_mcp% hibiscus_mcp%}\n":                       true,
		"hibiscus_mcp% hibiscus_mcp *%":                                  false,
		"hibiscus_mcp% hibiscus_mcp /a%":                                 false,
		"hibiscus_mcp% handle_path /a/* {\nhibiscus_mcp%}\n":             false,
		"@a host a.test\nhibiscus_mcp @a% hibiscus_mcp%":                 false,
		"hibiscus_mcp%}\nhttp://other.test:1 {\nhibiscus_mcp%":           false,
		"handle /a {\nhibiscus_mcp *%}\nhandle /b {\nhibiscus_mcp *%}\n": false,
	} {
		for _, address := range []string{"http://127.0.0.1:1", "http://:1"} {
			err := validateSites(address + " {\n" + strings.ReplaceAll(site, "%", block) + "}")
			if shadowed != (err != nil) || shadowed && !strings.Contains(err.Error(), "given twice") {
				t.Errorf("%s %q: %v", address, site, err)
			}
		}
	}
}

func TestABodyThatStallsGetsItsAnswer(t *testing.T) {
	t.Parallel()
	s := start(t, newSimulator(t, simulator.Options{NoTransactions: true}), "")
	stalled := map[int]net.Conn{}
	for bearer, want := range map[string]int{testGateway: http.StatusRequestTimeout, "wrong": http.StatusUnauthorized} {
		conn, err := net.Dial("tcp", strings.TrimPrefix(s.base, "http://"))
		if err != nil {
			t.Fatal(err)
		}
		defer conn.Close()
		fmt.Fprintf(conn, "POST /mcp HTTP/1.1\r\nHost: 127.0.0.1\r\nAuthorization: Bearer %s\r\nContent-Length: 99\r\n\r\n{", bearer)
		_ = conn.SetDeadline(time.Now().Add(45 * time.Second)) // before Caddy's own minute
		stalled[want] = conn
	}
	for want, conn := range stalled {
		if line, err := bufio.NewReader(conn).ReadString('\n'); !strings.Contains(line, fmt.Sprint(want)) {
			t.Errorf("got %q, %v; want %d", line, err, want)
		}
	}
}
