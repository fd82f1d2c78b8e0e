package caddymodule

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

const (
	quietOptions = "{\nadmin off\npersist_config off\n}\n"
	someBcrypt   = "$2a$08$FF8cN11bu7njV/3lBpCiz.rdxArlNi7ggS1aSLOL0qY.v/16Gmd6O"
)

// TestDoctorHoldsTheCaddyfileAgainstHibiscus has each case's lines as "level check: a part of the text".
// No other line may be a fault.
func TestDoctorHoldsTheCaddyfileAgainstHibiscus(t *testing.T) {
	t.Parallel()
	sim, other := newSimulator(t, simulator.Options{}), newSimulator(t, simulator.Options{})
	other.Share("address", false)
	port := freePort(t) // nothing listens there
	origin := "http://localhost:" + port
	block := func(matcher string, sim *simulator.Simulator, options string) string {
		return fmt.Sprintf("hibiscus_mcp %s {\nupstream %s\npassword {env.MY_PASSWORD}\n%s\n}\n", matcher, sim.URL(), options)
	}
	site := func(lines string) string {
		return "http://:" + port + " {\nbind 127.0.0.1\n" + lines + "respond 404\n}\n"
	}
	client, pages := clientBlock("a", ""), "approvals "+origin+"/approve anna\n"
	login := func(path, user string) string {
		return "basic_auth " + path + " {\n" + user + " " + someBcrypt + "\n}\n"
	}
	withStorage := func(folder string) string {
		return strings.Replace(quietOptions, "}", "storage file_system "+folder+"\n}", 1)
	}
	apps := pages + "passkeys\noauth " + origin + "/mcp\nclient a {\napps\n}"

	for name, c := range map[string]struct {
		caddyfile string
		want      []string
	}{
		"a typo":       {quietOptions + site(block("", sim, "max_dayly 5")), []string{"FAIL settings: max_dayly"}},
		"no owners":    {quietOptions + site(block("", sim, clientBlock("a", "approve_above 5"))), []string{"FAIL settings: does not load: hibiscus_mcp: client"}},
		"empty":        {"", []string{"FAIL settings: is empty"}},
		"UTF-16":       {"\xff\xfe{\x00\n\x00a\x00\n\x00}\x00\n\x00a\x00\n\x00b\x00", []string{"FAIL settings: save it as UTF-8"}},
		"BOM and CRLF": {"\ufeff" + strings.ReplaceAll(quietOptions+site(block("", sim, client)), "\n", "\r\n"), []string{"ok password: accepts"}},
		"CR":           {strings.ReplaceAll("# mine\n"+site(block("", sim, client)), "\n", "\r"), []string{"FAIL settings: CR alone"}},
		"no handler":   {quietOptions + site(""), []string{"FAIL settings: no hibiscus_mcp block"}},
		"healthy": {quietOptions + site(login("/approve*", "anna")+block("", sim, pages+clientBlock("a", "accounts 1 2"))),
			[]string{"ok secrets: off", "ok storage: None", "ok owner's pages: Each owner", "ok listening: this machine alone", "warn certificate: set upstream_pin " + sim.Fingerprint(), "ok password: accepts"}},
		"admin and debug": {"{\ndebug\nlog file {\noutput file made-by-doctor.log\n}\n}\n" + site(block("", sim, client)),
			[]string{"warn secrets: admin off", "warn secrets: persist_config off", "warn secrets: debug"}},
		"no sign-in":          {quietOptions + site(block("", sim, pages+client)), []string{"FAIL owner's pages: Nobody can sign in"}},
		"sign-in elsewhere":   {quietOptions + site(login("/approve", "anna")+block("", sim, pages+client)), []string{"FAIL owner's pages: Nobody can sign in"}},
		"sign-in comes later": {quietOptions + site("route {\n"+block("", sim, pages+client)+login("", "anna")+"}\n"), []string{"FAIL owner's pages: Nobody can sign in"}},
		"letter case":         {quietOptions + site(login("/approve*", "Anna")+block("", sim, pages+client)), []string{`FAIL owner's pages: spells the name "Anna"`}},
		"another user":        {quietOptions + site(login("/approve*", "ben")+block("", sim, pages+client)), []string{"FAIL owner's pages: no such user"}},
		"all but MCP":         {quietOptions + site("@pages not path /mcp*\n"+login("@pages", "anna")+block("/mcp", sim, pages+client)), []string{"ok owner's pages: Each owner"}},
		"single sign-on": {quietOptions + site("forward_auth /approve* 127.0.0.1:1 {\nuri /check\n}\n"+block("", sim, pages+client)),
			[]string{"ok owner's pages: doctor cannot see"}},
		"outside the handle": {quietOptions + site("handle /mcp {\n"+block("", sim, pages+client)+"}\n"), []string{"FAIL owner's pages: every approval link is dead"}},
		"inside handle_path": {quietOptions + site("handle_path /bank/* {\n"+login("/approve*", "anna")+block("", sim, "approvals "+origin+"/bank/approve anna\n"+client)+"}\n"),
			[]string{"ok owner's pages: Each owner"}},
		"unknown account": {quietOptions + site(block("", sim, clientBlock("a", "accounts 99 "+simulator.AnnaIBAN))),
			[]string{"FAIL accounts: the account 99", "FAIL accounts: IBAN number 1"}},
		"the second handler": {quietOptions + site(block("/one", sim, client)+block("/two", other, clientBlock("b", "scopes transfer\npayees addressbook"))),
			[]string{"ok handler: 2 of 2", "ok address: is shared", "FAIL address: payees addressbook"}},
		"reads and pays": {quietOptions + site(block("", sim, clientBlock("a", "scopes transactions transfer")+clientBlock("b", "expires 2020-01-01"))),
			[]string{`warn scopes: transfer for "a"`, `warn scopes: last day of "b"`}},
		"reads and pays alone up to a limit": {quietOptions + site(login("/approve*", "anna")+block("", sim, pages+clientBlock("a", "scopes transactions transfer\napprove_above_daily 50"))),
			[]string{`ok scopes: For "a"`, "ok notifications: No device is notified yet"}},
		"certificates": {quietOptions + "localhost:" + port + " {\n" + block("", sim, client) + "}\n", []string{"ok listening: HTTPS"}},
		"apps": {withStorage("folder") + site(block("", sim, apps)),
			[]string{"warn storage: wherever", "warn owner's pages: hibiscus-mcp passkey anna", "warn oauth: does not answer"}},
		"storage in a file":      {withStorage(writeFile(t, "file", "")+"/below") + site(block("", sim, pages+"passkeys\n"+client)), []string{"FAIL storage: cannot be written"}},
		"apps at another path":   {quietOptions + site(block("", sim, strings.Replace(apps, "/mcp", "/bank/mcp", 1))), []string{"FAIL oauth: does not lead"}},
		"apps behind basic_auth": {quietOptions + site(login("", "anna")+block("", sim, apps)), []string{"FAIL oauth: basic_auth covers"}},
		"apps under another name": {quietOptions + "http://other.localhost:" + port + " {\n" + block("", sim, apps) + "}\n",
			[]string{"FAIL owner's pages: does not lead", "FAIL oauth: does not lead"}},
	} {
		t.Run(name, func(t *testing.T) {
			env := []string{"HIBISCUS_MCP_CADDYFILE=" + writeFile(t, "Caddyfile", c.caddyfile), "MY_PASSWORD=" + testPassword}
			exitCode := min(1, strings.Count(strings.Join(c.want, "\n"), "FAIL "))
			output := expectRun(t, exitCode, env, "doctor")
			for _, want := range c.want {
				level, rest, _ := strings.Cut(regexp.QuoteMeta(want), " ")
				if !regexp.MustCompile("(?m)^" + level + " +" + strings.Replace(rest, ": ", " .*", 1)).MatchString(output) {
					t.Errorf("no line %q in:\n%s", want, output)
				}
			}
			for _, fault := range regexp.MustCompile(`(?m)^FAIL  (.{16})`).FindAllStringSubmatch(output, -1) {
				if !strings.Contains(strings.Join(c.want, "\n"), "FAIL "+strings.TrimSpace(fault[1])+":") {
					t.Errorf("an unexpected fault in:\n%s", output)
				}
			}
			if strings.Contains(output, "Blüte") || strings.Contains(output, simulator.AnnaIBAN) || strings.Contains(output, `{"level"`) {
				t.Errorf("it printed too much:\n%s", output)
			}
		})
	}
	expectRun(t, 1, []string{"HIBISCUS_MCP_CADDYFILE=missing"}, "doctor", "FAIL", "missing")
}

func TestDoctorSendsATestToTheWebhookOnRequest(t *testing.T) {
	t.Parallel()
	sim, posts := newSimulator(t, simulator.Options{}), make(chan []byte, 2)
	webhook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		posts <- body
	}))
	defer webhook.Close()
	caddyfile := fmt.Sprintf("%shttp://localhost:8000 {\nhibiscus_mcp {\nupstream %s\nnotify %s/secret-topic\nlanguage de\n}\n}\n", quietOptions, sim.URL(), webhook.URL)
	env := []string{"HIBISCUS_MCP_CADDYFILE=" + writeFile(t, "Caddyfile", caddyfile)}
	output := expectRun(t, 0, env, "doctor", "A webhook is set")
	output += expectRun(t, 0, append(env, "LC_ALL=de_DE.UTF-8"), "doctor --notify", "Ein Test an den Webhook wurde angenommen")
	if len(posts) != 1 || !strings.Contains(string(<-posts), "Ein Test von Hibiscus MCP") || strings.Contains(output, "secret-topic") {
		t.Errorf("want one German test, and no URL in:\n%s", output)
	}
	webhook.Close()
	expectRun(t, 1, env, "doctor --notify", "A test to the webhook failed: no answer")
}

func TestSetupRefusesACaddyfileThatDoesNotLoad(t *testing.T) {
	t.Parallel()
	sim, dir := newSimulator(t, simulator.Options{}), t.TempDir()
	env := []string{"HIBISCUS_MCP_CADDYFILE=Caddyfile", "HIBISCUS_MCP_UPSTREAM_URL=" + sim.URL(), "HIBISCUS_STORE_PASSWORD=" + testPassword}
	writeFile(t, filepath.Join(dir, "Caddyfile"), withOptions(t, "gateway_token {env.MY_TOKEN}"))
	expectRun(t, 1, env, "setup --dir "+dir, "does not load", "gateway_token", "nothing was written")
	if files, _ := os.ReadDir(dir); len(files) != 1 {
		t.Errorf("it wrote %v", files)
	}

	// The file sees the stored variables, and paths start at its folder.
	writeFile(t, filepath.Join(dir, "hibiscus-mcp.env"), "MY_LIMIT=50")
	writeFile(t, filepath.Join(dir, "limits"), clientBlock("a", "max_daily {$MY_LIMIT}"))
	writeFile(t, filepath.Join(dir, "Caddyfile"), withOptions(t, "import limits"))
	expectRun(t, 0, env, "hibiscus-mcp setup --dir "+dir, ".test hibiscus-mcp doctor --dir")
	expectRun(t, 0, env, "setup --dir "+dir, ".test doctor --dir")
	expectRun(t, 0, nil, "doctor --dir "+dir, "Hibiscus accepts it", "HIBISCUS_MCP_UPSTREAM_PIN="+sim.Fingerprint())
	expectRun(t, 1, nil, "doctor --dir "+t.TempDir(), "give --dir")
}

func TestDoctorTakesTheSetUpOfItsFolderUnlessAVariableIsSet(t *testing.T) {
	dir := t.TempDir()
	passthrough := []string{"HOME=/home/anna", "HIBISCUS_STORE_PASSWORD=for-this-run"}
	if meansSetUpIn(dir, passthrough) {
		t.Error("it takes an empty folder")
	}
	writeFile(t, filepath.Join(dir, "hibiscus-mcp_config.conf"), "")
	if !meansSetUpIn(dir, passthrough) {
		t.Error("it ignores the files")
	}
	if meansSetUpIn(dir, []string{"HIBISCUS_MCP_UPSTREAM_URL=https://127.0.0.1:1"}) {
		t.Error("it ignores the variable")
	}
}

func TestPasskeyPrintsALinkForEachHostName(t *testing.T) {
	t.Parallel()
	storage := t.TempDir()
	site := func(host, path, owners string) string {
		return fmt.Sprintf("http://%s:8000 {\nhibiscus_mcp {\npassword {env.UNSET}\napprovals http://%[1]s:8000/%s %s\npasskeys\n}\n}\n", host, path, owners)
	}
	config := writeFile(t, "own.conf", "{\nstorage file_system "+storage+"\n}\n"+site("a.localhost", "one", "anna, ben")+site("b.localhost", "two", "anna"))
	output := expectRun(t, 0, nil, "passkey anna --config "+config, "http://a.localhost:8000/one/enrol#", "http://b.localhost:8000/two/enrol#", "████", storage)
	if links, _ := filepath.Glob(storage + "/hibiscus_mcp/links/*/*.json"); len(links) != 2 {
		t.Errorf("the storage has %v after:\n%s", links, output)
	}
	if output := expectRun(t, 0, []string{"HIBISCUS_MCP_CADDYFILE=" + config}, "passkey ben", "a.localhost"); strings.Contains(output, "b.localhost") {
		t.Errorf("a link to pages that are not ben's:\n%s", output)
	}
	expectRun(t, 1, nil, "passkey Anna --config "+config, `"anna"`, "letter case")
	german := []string{"LANG=de_DE.UTF-8"}
	expectRun(t, 0, german, "passkey anna --config "+config, "innerhalb einer Stunde", storage)
	expectRun(t, 1, german, "passkey Anna --config "+config, `"anna"`, "Kleinschreibung")
	expectRun(t, 1, nil, "passkey anna", "name the file with --config")
	expectRun(t, 1, nil, "passkey anna --config "+writeFile(t, "Caddyfile", example(t)), "no hibiscus_mcp block with approvals and passkeys")
}

func TestHelpAndVersionAreOurs(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"", "--help", "-h", "help", "help me", "--help me", "doctor --help", "help setup", "hibiscus-mcp"} {
		output := expectRun(t, 0, nil, command, "Usage:")
		if found := regexp.MustCompile(`\$ caddy|upgrade|-package|caddyserver\.com`).FindString(output); found != "" {
			t.Errorf("%q offers %q:\n%s", command, found, output)
		}
	}
	expectRun(t, 0, nil, "--help", "demo", "serve", "doctor", "token", "passkey", "setup")
	for _, command := range []string{"version", "--version", "-v"} {
		expectRun(t, 0, nil, command, "Hibiscus MCP ", "\nGo 1.")
	}
	expectRun(t, 0, nil, "list-modules", "http.handlers.hibiscus_mcp")
	expectRun(t, 0, nil, "run --help", "--config")
}
