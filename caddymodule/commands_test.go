package caddymodule

import (
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func expectRun(t *testing.T, exitCode int, env []string, command string, parts ...string) string {
	t.Helper()
	cmd := product(t, env, strings.Fields(command)...)
	output, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != exitCode {
		t.Errorf("%s: %v, want exit code %d:\n%s", command, err, exitCode, output)
	}
	for _, part := range parts {
		if !strings.Contains(string(output), part) {
			t.Errorf("%s did not print %q:\n%s", command, part, output)
		}
	}
	expectEmpty(t, cmd.Dir)
	return string(output)
}

func expectEmpty(t *testing.T, home string) {
	t.Helper()
	if files, err := os.ReadDir(home); err != nil || len(files) > 0 {
		t.Errorf("it wrote to disk: %v, %v", files, err)
	}
}

func TestDemo(t *testing.T) {
	t.Parallel()
	ignored := []string{"HIBISCUS_MCP_GATEWAY=other", "HIBISCUS_MCP_PORT=nonsense"}
	expectRun(t, 0, ignored, "hibiscus-mcp demo --once --listen localhost:0",
		"2847.13 EUR", "Miete", "expenses since", "Abschlag Strom", "-71.40 to Eichenblatt", "Gartenmarkt Lindner: -", "was -9.99", "ended on", "at its lowest", "sync_status=completed", "reason=duplicate", "/approve/", "asks for a TAN", "Bearer demo")
	expectRun(t, 1, nil, "demo --once --listen 0.0.0.0:0", "--listen", "loopback")
}

func TestServeTrimsAndFillsIn(t *testing.T) {
	t.Parallel()
	sim := newSimulator(t, simulator.Options{})
	s := start(t, sim, "", "HIBISCUS_MCP_HOST= ", "HIBISCUS_MCP_GATEWAY= \r", "HIBISCUS_STORE_PASSWORD=unused", "HIBISCUS_MCP_SCOPES=",
		"HIBISCUS_MCP_UPSTREAM_URL= "+sim.URL()+"/ ", "HIBISCUS_MCP_UPSTREAM_PIN="+strings.ToUpper(sim.Fingerprint()), "HIBISCUS_MCP_DUPLICATE_DAYS=OFF")
	if health := s.at("/healthz").As("").Do(http.MethodGet, ""); health.Body != "ok" || sim.Stats().Connections > 0 {
		t.Errorf("%+v, %+v", health, sim.Stats())
	}
	session := s.As(testPassword).Open()
	if got := session.Tools(); got != "get_balance pending_transfers create_transfer create_transfers check_transfers list_transfers" {
		t.Errorf("tools: %s", got)
	}
	session.Call("create_transfer", mcptest.Bill()).Expect("sync_status=completed", "id=1")
	session.Call("create_transfer", mcptest.Bill()).Expect("sync_status=completed", "id=2")
	s.stop()
	expectEmpty(t, s.cmd.Dir)
}

func TestWrongPinStopsEveryCall(t *testing.T) {
	t.Parallel()
	sim := newSimulator(t, simulator.Options{})
	session := start(t, sim, "", "HIBISCUS_MCP_UPSTREAM_PIN="+strings.Repeat("0", 64)).Open()
	session.Call("get_balance", nil).ExpectError("upstream_pin")
	session.Call("create_transfer", mcptest.Bill()).Expect("stored=false", "sync_detail~upstream_pin")
}

func TestServeRefusesBadVariables(t *testing.T) {
	t.Parallel()
	expectRun(t, 1, []string{"HIBISCUS_MCP_GATEWAY=x"}, "serve", "HIBISCUS_STORE_PASSWORD")
	expectRun(t, 1, []string{"HIBISCUS_MCP_PORT=http"}, "serve", "HIBISCUS_MCP_PORT")
	expectRun(t, 1, []string{"HIBISCUS_MCP_CADDYFILE=missing"}, "serve", "missing")
	expectRun(t, 1, nil, "hibiscus-mcp serv", "unknown command")
}

func TestServeNamesWhyACaddyfileCannotBeRead(t *testing.T) {
	t.Parallel()
	for content, cause := range map[string]string{
		"# mine\r{\r\tadmin off\r}\r": "CR alone", "# mine\r{\r\tadmin off\r}\n": "configures nothing", "# mine\n": "configures nothing", "": "is empty",
	} {
		expectRun(t, 1, []string{"HIBISCUS_MCP_CADDYFILE=" + writeFile(t, "own.conf", content)}, "serve", cause)
	}
}

func TestTokenLetsItsClientIn(t *testing.T) {
	t.Parallel()
	output := expectRun(t, 0, nil, "token household")
	token, block := regexp.MustCompile(`hmcp_\S+`).FindString(output), regexp.MustCompile(`(?s)client household \{.*`).FindString(output)
	s := start(t, newSimulator(t, simulator.Options{}), withOptions(t, block), "HIBISCUS_MCP_GATEWAY=")
	s.As(token).Open().Call("get_balance", nil).Expect("count=3")
	expectStatus(t, "passthrough beside a client block", s.As(testPassword).Initialize(), http.StatusUnauthorized)
	if strings.Contains(expectRun(t, 0, nil, "token"), token) {
		t.Error("the same token twice")
	}
	expectRun(t, 1, nil, "token gateway", "NAME")
}

func TestDoctorExitsWithItsVerdict(t *testing.T) {
	t.Parallel()
	sim := newSimulator(t, simulator.Options{})
	env := []string{"HIBISCUS_MCP_UPSTREAM_URL=" + sim.URL(), "HIBISCUS_STORE_PASSWORD=" + testPassword}
	expectRun(t, 0, env, "doctor", sim.Fingerprint())
	sim.SetPassword("other")
	expectRun(t, 1, env, "doctor", "FAIL")
}
