package caddymodule

import (
	"cmp"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/oauth/oauthtest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey/passkeytest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/doctor"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// tunnel takes each request for the public site to a running product, under that product's own Host.
type tunnel struct {
	to **site
	// user, if set, signs in to basic_auth.
	user string
}

func (t tunnel) RoundTrip(r *http.Request) (*http.Response, error) {
	inner := r.Clone(r.Context())
	inner.URL.Scheme, inner.URL.Host, inner.Host = "http", strings.TrimPrefix((*t.to).base, "http://"), ""
	if t.user != "" {
		inner.SetBasicAuth(t.user, "owner's password")
	}
	reply, err := (*t.to).HTTP.Transport.RoundTrip(inner)
	if err == nil {
		reply.Request = r
	}
	return reply, err
}

// withApps has an access log that keeps the query and the headers, as an owner's own may.
func withApps(storage, handlers string) string {
	return fmt.Sprintf(`{
admin off
persist_config off
debug
storage file_system %q
}
http://:{$HIBISCUS_MCP_PORT} {
bind 127.0.0.1
log
%s
handle /metrics {
metrics
}
respond /healthz ok
respond 404
}`, storage, handlers)
}

// appsHandler has its endpoint and pages below a prefix.
func appsHandler(matcher, prefix, owner, signIn string) string {
	return fmt.Sprintf(`hibiscus_mcp %s {
upstream {env.HIBISCUS_MCP_UPSTREAM_URL}
password {env.HIBISCUS_STORE_PASSWORD}
approvals %s/approve %s
%s
oauth %[2]s/mcp
client assistant {
apps
}
}
`, matcher, publicSite+prefix, owner, signIn)
}

func enrolmentLink(s *site, owner string) string {
	s.t.Helper()
	printed, err := product(s.t, nil, "passkey", owner, "--config", s.caddyfile).CombinedOutput()
	link := regexp.MustCompile(`https://\S+#\w+`).Find(printed)
	if err != nil || link == nil {
		s.t.Fatalf("%v: %s", err, printed)
	}
	return string(link)
}

func expectBalance(s *site, path string, app *oauthtest.App) {
	s.t.Helper()
	s.at(path).As(app.AccessToken).Open().Call("get_balance", mcptest.Args{"account_id": "1"}).Expect("accounts.0.balance=2847.13")
}

func TestClaudeAndChatGPTConnectAndOutliveARestart(t *testing.T) {
	t.Parallel()
	sim, storage := newSimulator(t, simulator.Options{}), t.TempDir()
	caddyfile := withApps(storage, appsHandler("", "", "anna", "passkeys"))
	s := start(t, sim, caddyfile)
	client := &http.Client{Transport: tunnel{to: &s}}
	link := enrolmentLink(s, "anna")
	owner := passkeytest.NewBrowser(client.Transport, publicSite).Enrol(link)
	if owner.Err != nil {
		t.Fatal(owner.Err)
	}
	secrets := []string{link[strings.Index(link, "#")+1:], "hmcpa_", "hmcpr_", owner.HTTP.Jar.Cookies(owner.URL)[0].Value}
	apps := []*oauthtest.App{oauthtest.Claude(client), oauthtest.ChatGPT(client)}
	for _, app := range apps {
		if err := app.Connect(publicSite+"/mcp", owner, publicSite+"/approve"); err != nil {
			t.Fatal(err)
		}
		expectBalance(s, "/mcp", app)
		secrets = append(secrets, app.Code)
	}
	metrics := s.at("/metrics").With("Accept").Do(http.MethodGet, "").Body
	for _, step := range []string{"resource_read", "server_read", "awaited", "asked", "allowed", "connected"} {
		if want := `audit_events_total{event="app",outcome="` + step + `"} 2`; !strings.Contains(metrics, want) {
			t.Errorf("the metrics lack %s", want)
		}
	}
	s.stop()
	kept := s.logged() + metrics

	s = start(t, sim, caddyfile)
	for _, app := range apps {
		expectBalance(s, "/mcp", app)
		if err := app.Refresh(); err != nil {
			t.Fatal(err)
		}
		expectBalance(s, "/mcp", app)
	}
	if owner.Open(publicSite + "/approve/apps").Confirm().Shows("Claude").Shows("ChatGPT"); owner.Err != nil {
		t.Error(owner.Err)
	}

	// Checking a config without the owner ends nothing. Running it does, for good.
	withoutAnna := strings.Replace(caddyfile, "approve anna", "approve ben", 1)
	check := product(t, s.cmd.Env, "validate", "--adapter", "caddyfile", "--config", writeFile(t, "other.conf", withoutAnna))
	if printed, err := check.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, printed)
	}
	s.reload(caddyfile)
	expectBalance(s, "/mcp", apps[0])
	kept += storedIn(t, storage)
	s.reload(withoutAnna)
	s.reload(caddyfile)
	expectStatus(t, "a former owner's app", s.As(apps[0].AccessToken).Initialize(), http.StatusUnauthorized)

	s.stop()
	if kept += s.logged(); !strings.Contains(kept, "code_challenge=") || !strings.Contains(kept, "refresh_sha256") {
		t.Errorf("no query in the log, or no grant in the storage:\n%s", kept)
	}
	for _, secret := range secrets {
		if strings.Contains(kept, secret) {
			t.Errorf("the log, the metrics or the storage have %q", secret)
		}
	}
}

func storedIn(t *testing.T, folder string) (all string) {
	t.Helper()
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(path)
		all += string(data)
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	return all
}

func TestSeveralHandlersOnOneHostEachHaveTheirOwnApps(t *testing.T) {
	t.Parallel()
	s := start(t, newSimulator(t, simulator.Options{}), withApps(t.TempDir(),
		appsHandler("/mcp", "", "anna", "passkeys")+appsHandler("/ben/*", "/ben", "ben", "passkeys")+
			appsHandler("/carla/mcp", "/carla", "carla", "")+"basic_auth /carla/approve* {\ncarla "+passwordHash(t)+"\n}"))
	apps := map[string]*oauthtest.App{}
	for _, prefix := range []string{"", "/ben", "/carla"} {
		name, pages := cmp.Or(strings.TrimPrefix(prefix, "/"), "anna"), publicSite+prefix+"/approve"
		owner := passkeytest.NewBrowser(tunnel{&s, name}, pages)
		if name != "carla" {
			owner = passkeytest.NewBrowser(tunnel{to: &s}, pages).Enrol(enrolmentLink(s, name))
		}
		apps[prefix] = oauthtest.Claude(&http.Client{Transport: tunnel{to: &s}})
		if err := apps[prefix].Connect(publicSite+prefix+"/mcp", owner, pages); err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		expectBalance(s, prefix+"/mcp", apps[prefix])
		if name == "ben" && owner.Open(publicSite+"/approve").Confirm().Shows("The passkey was not accepted").Err != nil {
			t.Errorf("ben at anna's pages: %v", owner.Err)
		}
	}
	expectStatus(t, "ben's token at anna's endpoint", s.As(apps["/ben"].AccessToken).Initialize(), http.StatusUnauthorized)
	expectStatus(t, "anna's token at ben's endpoint", s.at("/ben/mcp").As(apps[""].AccessToken).Initialize(), http.StatusUnauthorized)
}

func TestAStorageThatCannotBeWrittenStopsTheStart(t *testing.T) {
	t.Parallel()
	notAFolder := writeFile(t, "file", "")
	caddyfile := writeFile(t, "own.conf", withApps(notAFolder, appsHandler("", "", "anna", "passkeys")))
	printed, err := product(t, []string{"HIBISCUS_MCP_CADDYFILE=" + caddyfile, "HIBISCUS_MCP_PORT=" + freePort(t), "HIBISCUS_STORE_PASSWORD=x"}, "serve").CombinedOutput()
	if err == nil || !strings.Contains(string(printed), notAFolder) || !strings.Contains(string(printed), "storage file_system /data") {
		t.Errorf("%v: %s", err, printed)
	}
}

func TestDamagedFilesAreNamedAndTheServerRuns(t *testing.T) {
	t.Parallel()
	sim, storage := newSimulator(t, simulator.Options{}), t.TempDir()
	caddyfile := withApps(storage, appsHandler("", "", "anna", "passkeys"))
	s := start(t, sim, caddyfile)
	client := &http.Client{Transport: tunnel{to: &s}}
	owner := passkeytest.NewBrowser(client.Transport, publicSite).Enrol(enrolmentLink(s, "anna"))
	if err := oauthtest.Claude(client).Connect(publicSite+"/mcp", owner, publicSite+"/approve"); err != nil {
		t.Fatal(err)
	}
	s.stop()
	files, _ := filepath.Glob(storage + "/hibiscus_mcp/*/*/*.json")
	for _, file := range files {
		if err := os.Truncate(file, 50); err != nil {
			t.Fatal(err)
		}
	}
	s = start(t, sim, caddyfile)
	if owner.Open(publicSite + "/approve").Confirm().Shows("is damaged"); owner.Err != nil || len(files) != 2 {
		t.Fatal(owner.Err, files)
	}
	// Doctor would ask the public site, so only its view of the storage is taken.
	public, _ := url.Parse(publicSite + "/mcp")
	damaged, err := damagedFiles(doctor.Handler{Passkeys: true, Pages: &doctor.Route{URL: public}, OAuth: &doctor.Route{URL: public}}, storage)
	s.stop()
	for _, file := range files {
		if want := filepath.Base(file) + " is damaged"; !strings.Contains(s.logged(), want) || !strings.Contains(fmt.Sprint(damaged), want) {
			t.Errorf("%s is not named: %v, %v\n%s", file, damaged, err, s.logged())
		}
	}
}

func TestAnOwnerWhoIsRemovedAndAddedAgainIsSignedOut(t *testing.T) {
	t.Parallel()
	caddyfile := withApps(t.TempDir(), strings.NewReplacer("oauth "+publicSite+"/mcp", "", "apps\n", "token_sha256 "+strings.Repeat("a", 64)+"\n").
		Replace(appsHandler("", "", "anna", "passkeys")))
	s := start(t, newSimulator(t, simulator.Options{}), caddyfile)
	owner := passkeytest.NewBrowser(tunnel{to: &s}, publicSite).Enrol(enrolmentLink(s, "anna"))
	s.reload(caddyfile)
	owner.Open(publicSite + "/approve/passkeys").Shows("Your passkeys")
	s.reload(strings.Replace(caddyfile, "approve anna", "approve ben", 1))
	s.reload(caddyfile)
	if owner.Open(publicSite + "/approve/passkeys").Shows("Sign in with a passkey").Confirm().Shows("Your passkeys"); owner.Err != nil {
		t.Error(owner.Err)
	}
}
