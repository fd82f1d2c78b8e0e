package setup

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/doctor"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/qr"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

var update = flag.Bool("update", false, "rewrite the samples in testdata/caddyfiles")

// standIn replaces Caddy. The tests of caddymodule load the samples with the real one.
var standIn = Caddy{
	Load: func(_ map[string]string, _ string, content []byte) (*doctor.Caddyfile, error) {
		if strings.Contains(string(content), "typo") {
			return nil, errors.New("it does not load")
		}
		file := &doctor.Caddyfile{Handlers: []doctor.Handler{{}}}
		if folder := regexp.MustCompile(`file_system "(.*)"`).FindSubmatch(content); folder != nil {
			file.Storage = string(folder[1])
		}
		return file, nil
	},
	Invite: func(_, pages, owner string) (string, error) { return pages + "/enrol#" + owner, nil },
}

func startHibiscus(t *testing.T) *simulator.Simulator {
	sim := simulator.New(simulator.Options{Password: awkwardPassword})
	t.Cleanup(sim.Close)
	if err := sim.Listen("127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
	return sim
}

// english also finds a verb that was not filled.
var english = regexp.MustCompile(`(?i)\b(the|is|you|your|and|with|write)\b|%!`)

// interview gives these answers, and then Enter.
func (c checkout) interview(out io.Writer, answers ...string) (*config, Options, error) {
	o := c.options(out, nil)
	c.must(o.complete())
	config, err := loadConfig(c.dir, c.home)
	c.must(err)
	config.configHome = filepath.Join(c.home, ".config")
	keys := strings.Join(slices.Concat(answers, make([]string, 20)), "\r")
	return config, o, newInterview(c.Context(), config, o, strings.NewReader(keys)).run()
}

func (c checkout) tryGuide(answers ...string) (string, error) {
	var screen strings.Builder
	config, o, err := c.interview(&screen, answers...)
	if err == nil {
		err = config.finish(o)
	}
	return screen.String(), err
}

// guide runs all of setup with these answers, and gives what the owner saw.
func (c checkout) guide(answers ...string) string {
	c.Helper()
	screen, err := c.tryGuide(answers...)
	if err != nil || strings.Contains(screen, "Wiese") || strings.Contains(screen, "%!") {
		c.Fatalf("%v, and the screen shows:\n%s", err, screen)
	}
	return screen
}

func (c checkout) wantOnScreen(screen string, parts ...string) {
	c.Helper()
	for _, part := range parts {
		if !strings.Contains(strings.Join(strings.Fields(screen), " "), part) {
			c.Errorf("the screen lacks %q:\n%s", part, screen)
		}
	}
}

// connecting answers the questions about Hibiscus, and then the further ones.
func connecting(sim *simulator.Simulator, further ...string) []string {
	return append([]string{sim.URL(), "", awkwardPassword}, further...)
}

func TestTheDefaultsNeedApprovalOfEveryPayment(t *testing.T) {
	c, sim := newCheckout(t, ""), startHibiscus(t)
	sim.Share("umsatz", false)
	screen := c.guide(connecting(sim)...)
	token := regexp.MustCompile(`hmcp_[\w-]{43}`).FindString(screen)
	c.wantLines(caddyfileName, "\t\t\tapprove_above 0", "\t\tpasskeys", "\t\tlanguage en", "\t\t\tscopes balance transactions transfer sync", "\t\t\tmax_syncs 6",
		fmt.Sprintf("\t\t\ttoken_sha256 %x", policy.Hash(token)))
	c.wantLines(configFile, "HIBISCUS_MCP_UPSTREAM_PIN="+sim.Fingerprint(), "HIBISCUS_MCP_HOST=127.0.0.1")
	c.wantLines(secretsFile, "HIBISCUS_MCP_GATEWAY=")
	c.wantOnScreen(screen, "Share hibiscus.xmlrpc.umsatz", "http://localhost:8000/approvals/enrol#anna", "Bearer "+token, "The server is running", "Now open it",
		"http://127.0.0.1:8000/hibiscus-tan", "hibiscus.getTan", "Passwort "+c.values()[keyTANSecret])
	if secret := c.values()[keyTANSecret]; len(secret) < 16 || strings.Contains(c.files()[caddyfileName]+c.guide(), secret) || strings.Contains(c.files()[configFile], "SCOPES") {
		t.Errorf("got %v", c.files())
	}
	if strings.Contains(screen, "xmlrpc.konto") || strings.Contains(screen, "As a container") || strings.Contains(fmt.Sprint(c.files()), token) {
		t.Errorf("the screen shows:\n%s", screen)
	}
	if stats := sim.Stats(); stats.Stores+stats.SyncPosts > 0 {
		t.Errorf("setup did more than read: %+v", stats)
	}
}

func TestEachChoiceGivesItsCaddyfileAndASecondRunKeepsIt(t *testing.T) {
	sim := startHibiscus(t)
	for name, test := range map[string]struct {
		answers, screen, config, quadlet []string
	}{
		"read":    {[]string{"1", "1", ""}, []string{"http://127.0.0.1:8000/mcp"}, []string{"HIBISCUS_MCP_HOST=127.0.0.1"}, nil},
		"approve": {[]string{"2", "1", "8001", ""}, []string{"localhost:8001/approvals/enrol"}, nil, []string{"PublishPort=127.0.0.1:8001:8001"}},
		"network": {[]string{"3", "20,50 €", "100", "2", "server.fritz.box", "", "Jörg"}, []string{"root.crt", "https://server.fritz.box:8443/mcp"},
			[]string{"HIBISCUS_MCP_HOST=0.0.0.0"}, []string{"PublishPort=0.0.0.0:8443:8443"}},
		"proxy": {[]string{"", "3", "1", "bank.example.org", "", "", ""}, []string{"reverse_proxy 127.0.0.1:8000", "https://bank.example.org/approvals/enrol"}, []string{"HIBISCUS_MCP_HOST=127.0.0.1"}, nil},
		"edge":  {[]string{"", "3", "1", "bank.example.org", "10.89.100.2", "", ""}, []string{"reverse_proxy hibiscus-mcp:8000"}, nil, []string{"Network=edge.network"}},
		"router": {[]string{"", "phone", "2", " HTTPS://Bücher.example.org/mcp/ ", "", ""}, []string{"port 443 to port 8443", "https://xn--bcher-kva.example.org/approvals/enrol"},
			[]string{"HIBISCUS_MCP_HOST=0.0.0.0"}, nil},
		"tunnel": {[]string{"1", "3", "3", "bank.example.org", "", ""}, []string{"http://127.0.0.1:8000", "https://bank.example.org/approvals/enrol"}, []string{"HIBISCUS_MCP_HOST=127.0.0.1"}, nil},
	} {
		t.Run(name, func(t *testing.T) {
			c := newCheckout(t, "")
			c.wantOnScreen(c.guide(connecting(sim, test.answers...)...), test.screen...)
			german := newCheckout(t, "")
			german.variables["LANG"] = "de_DE.UTF-8"
			if screen := german.guide(connecting(sim, test.answers...)...); english.MatchString(screen) {
				t.Errorf("%q in German:\n%s", english.FindString(screen), screen)
			}
			c.wantLines(configFile, test.config...)
			c.wantLines(quadletFile, test.quadlet...)
			first := c.files()
			if screen := c.guide(); !maps.Equal(c.files(), first) || strings.Contains(screen, "hmcp_") {
				t.Errorf("a second run changed the files to %v:\n%s", c.files(), screen)
			}
			if c.run(true, nil); !maps.Equal(c.files(), first) {
				t.Errorf("--no-config changed the files to %v", c.files())
			}

			units, folder := first[quadletFile]+first[serviceFile], strings.ReplaceAll(c.dir, "%", "%%")+"/storage"
			if _, stores := first[storageFolder]; stores != (name != "read") || strings.Contains(units, "/storage") != stores || strings.Contains(units, "XDG_DATA_HOME") {
				t.Errorf("a storage folder: %v, with the units:\n%s", stores, units)
			} else if stores {
				c.wantLines(quadletFile, "Volume="+folder+":"+folder+":z")
				c.wantLines(serviceFile, `BindPaths="`+folder+`"`)
			}

			a := readAnswers([]byte(first[caddyfileName]))
			if a.TokenHash != "" {
				a.TokenHash = strings.Repeat("ab", 32)
			}
			got, err := a.caddyfile("/home/anna/hibiscus-mcp/storage")
			c.must(err)
			sample := filepath.Join("testdata", "caddyfiles", name+".Caddyfile")
			if *update {
				c.must(os.WriteFile(sample, got, 0o644))
			}
			if want, _ := os.ReadFile(sample); !slices.Equal(got, want) {
				t.Errorf("it differs from %s; -update rewrites that:\n%s", sample, got)
			}
		})
	}
}

func TestAWrongAnswerIsAskedAgainWithItsCause(t *testing.T) {
	c, sim, down := newCheckout(t, ""), startHibiscus(t), startHibiscus(t)
	down.Down()
	screen := c.guide(
		"bank", down.URL(), "maybe", "", sim.URL()+"/bank/", "", awkwardPassword, strings.TrimPrefix(sim.URL(), "https://"), "JA",
		"", "wrong", awkwardPassword,
		"4", "3.", "1.000", "-5", "viel", "50", "49", "1.000,00",
		"3", "2", "", "192.168.1.7", "bank.example.org:8443", "bank {", "server.local", "bank.example.org",
		"443", "8443", "an na", "{env.X}", "anna")
	c.wantOnScreen(screen, "is not an http or https URL", "two ways", "No connection", "Answer yes or no", "HTTP 404", "The server needs it", "refuses this password",
		"from 1 to 3", "at least 0.01", "at least 50.00", "That is an IP address", "without a port", "Only your network", "from 1024", "one word")
	c.wantLines(caddyfileName, "\t\t\tapprove_above 50.00", "\t\t\tapprove_above_daily 1000.00", "\t\tapprovals https://bank.example.org/approvals anna")
	c.wantLines(configFile, "HIBISCUS_MCP_UPSTREAM_URL="+sim.URL())
}

func TestAGermanSetUpEndsWithItsLink(t *testing.T) {
	c, link := newCheckout(t, ""), "https://server.fritz.box:8443/approvals/enrol#anna"
	c.variables["LANG"] = "de_DE.UTF-8"
	screen := c.guide(startHibiscus(t).URL(), "vielleicht", "j", awkwardPassword, "3", "1.200", "1.200,50", "", "2", "server.fritz.box", "", "", "2")
	c.wantOnScreen(screen, "ja oder nein.", "mehrdeutig", "[50,00]", "[1200,50]", "https://server.fritz.box:8443/hibiscus-tan", "--start=service", "Starten Sie zuerst den Server")
	c.wantLines(caddyfileName, "\t\tlanguage de", "\t\t\tapprove_above 1200.50", "\t\t\tapprove_above_daily 1200.50")
	if !strings.HasSuffix(screen, qr.Text(link)+"\n  "+link+"\n") || c.machine.calls != nil || strings.Contains(c.files()[caddyfileName], "max_daily") {
		t.Errorf("it ran %q, and the screen shows:\n%s", c.machine.calls, screen)
	}
}

func TestAPortThatIsTakenIsAskedAgainUnlessItIsOurs(t *testing.T) {
	c, sim := newCheckout(t, ""), startHibiscus(t)
	if address := strings.TrimPrefix(sim.URL(), "https://"); !isTaken(address) || isTaken("127.0.0.1:0") {
		t.Errorf("only %s is taken", address)
	}
	c.machine.taken = "127.0.0.1:8000"
	c.wantOnScreen(c.guide(connecting(sim, "", "", "", "8001")...), "has that port", "localhost:8001/approvals")
	c.machine.taken = "127.0.0.1:8001"
	c.wantOnScreen(c.guide(), "localhost:8001/approvals")
}

func TestGoingBackToReadingSaysWhatStays(t *testing.T) {
	c := newCheckout(t, "")
	c.guide(connecting(startHibiscus(t))...)
	c.wantOnScreen(c.guide("", "", "1"), "Scheduled orders still go out")
}

func TestAnAddressFromTheBrowserWorks(t *testing.T) {
	sim := startHibiscus(t)
	for _, page := range []string{"/hibiscus/", "/webadmin/", "/xmlrpc"} {
		c := newCheckout(t, "")
		c.guide(sim.URL()+page, "", awkwardPassword)
		c.wantLines(configFile, "HIBISCUS_MCP_UPSTREAM_URL="+sim.URL())
	}
}

func TestPlainHTTPNeedsAYes(t *testing.T) {
	c, sim := newCheckout(t, ""), startHibiscus(t)
	c.wantOnScreen(c.guide(strings.Replace(sim.URL(), "https:", "http:", 1), "", sim.URL(), "", awkwardPassword), "can read its password")
	c.wantLines(configFile, "HIBISCUS_MCP_UPSTREAM_URL="+sim.URL(), "HIBISCUS_MCP_UPSTREAM_PIN="+sim.Fingerprint())

	c, sim = newCheckout(t, ""), simulator.New(simulator.Options{Password: awkwardPassword, PlainHTTP: true})
	t.Cleanup(sim.Close)
	c.must(sim.Listen("127.0.0.1:0"))
	c.guide(sim.URL(), "yes", awkwardPassword)
	c.wantLines(configFile, "HIBISCUS_MCP_UPSTREAM_URL="+sim.URL())
}

func TestACaddyfileThatIsNotInUseIsPointedOut(t *testing.T) {
	c := newCheckout(t, "")
	c.guide(connecting(startHibiscus(t))...)
	c.write(configFile, "")
	c.wantOnScreen(c.run(true, nil), "none of its limits hold")
}

func TestCtrlCAtAnyQuestionCancels(t *testing.T) {
	c, sim := newCheckout(t, ""), startHibiscus(t)
	answers := connecting(sim, "3", "", "", "3", "1", "bank.example.org", "", "", "", "")
	for i := range answers {
		if _, _, err := c.interview(io.Discard, slices.Concat(answers[:i], []string{"\x03"}, answers[i:])...); !errors.Is(err, errCancelled) || len(c.files()) > 0 {
			t.Errorf("at question %d: %v, %v", i+1, err, c.files())
		}
	}
}

func TestThePasswordIsNotSentToAnotherCertificate(t *testing.T) {
	c, sim, other := newCheckout(t, ""), startHibiscus(t), startHibiscus(t)
	c.write(configFile, "HIBISCUS_MCP_UPSTREAM_PIN="+strings.Repeat("0", 64)+"\nHIBISCUS_MCP_CADDYFILE=Caddyfile")
	c.write(secretsFile, "HIBISCUS_STORE_PASSWORD=stored")
	other.OnRequest(func(string) { t.Error("a request went to the other server") })
	screen := c.guide(other.URL(), "", sim.URL(), "yes", "", awkwardPassword)
	c.wantOnScreen(screen, "may not be your Hibiscus")
	c.wantLines(configFile, "HIBISCUS_MCP_UPSTREAM_PIN="+sim.Fingerprint())
}

func TestAHibiscusOutOfReachCanBeKeptUnchecked(t *testing.T) {
	c, sim := newCheckout(t, ""), startHibiscus(t)
	sim.Down()
	screen := c.guide(sim.URL(), "y", awkwardPassword, awkwardPassword, "bank", "", "", "", "")
	c.wantOnScreen(screen, "Hibiscus was not checked", "To check the container")
	c.wantLines(quadletFile, "Network=bank")
	first := c.files()
	if c.guide(); !maps.Equal(c.files(), first) {
		t.Errorf("a second run changed the files to %v", c.files())
	}
}

func TestAnEditedCaddyfileIsNeverOverwritten(t *testing.T) {
	sim := startHibiscus(t)
	for _, edit := range [][2]string{{"approve_above 0", "approve_above 5"}, {`"may":"approve"`, `"may":"read"`}, {"\n", "\r\n"}, {"# setup 1", "# setup 2"}} {
		c := newCheckout(t, "")
		c.guide(connecting(sim)...)
		edited := strings.ReplaceAll(c.files()[caddyfileName], edit[0], edit[1])
		c.write(caddyfileName, edited)
		c.wantOnScreen(c.guide("", ""), "Your Caddyfile stays as it is", "accepts the password")
		if c.run(false, nil); c.files()[caddyfileName] != edited {
			t.Errorf("%q was overwritten", edit[1])
		}
		c.wantLines(serviceFile, "StateDirectory=hibiscus-mcp", `BindPaths="`+strings.ReplaceAll(c.dir, "%", "%%")+`/storage"`)
	}

	c := newCheckout(t, "")
	c.write(caddyfileName, "mine")
	if c.guide(slices.Concat([]string{""}, connecting(sim))...); c.files()[caddyfileName] != "mine" {
		t.Error("a Caddyfile that was there first was overwritten")
	}

	c = newCheckout(t, "")
	config, o, err := c.interview(io.Discard, connecting(sim)...)
	c.must(err)
	c.write(caddyfileName, "written during the questions")
	if err := config.finish(o); err == nil || len(c.files()) != 1 {
		t.Errorf("got %v and %v", err, c.files())
	}
}

func TestATokenCanBeReplaced(t *testing.T) {
	c, sim := newCheckout(t, ""), startHibiscus(t)
	c.guide(connecting(sim)...)
	token := regexp.MustCompile(`hmcp_[\w-]{43}`).FindString(c.guide("", "", "", "", "", "", "yes"))
	c.wantLines(caddyfileName, fmt.Sprintf("\t\t\ttoken_sha256 %x", policy.Hash(token)))
}

func TestASetUpWithAGatewayCanMoveToLimits(t *testing.T) {
	c, sim := newCheckout(t, ""), startHibiscus(t)
	c.run(false, env{"HIBISCUS_MCP_UPSTREAM_URL": sim.URL(), "HIBISCUS_MCP_GATEWAY": "old", "HIBISCUS_STORE_PASSWORD": awkwardPassword, "HIBISCUS_MCP_PORT": "8005", "HIBISCUS_MCP_SCOPES": "balance"})
	c.wantOnScreen(c.guide("yes", "", "", "", "", "", "", ""), "HIBISCUS_MCP_GATEWAY no longer works", "127.0.0.1:8005/mcp", "HIBISCUS_MCP_SCOPES has no effect")
}

func TestACaddyfileThatDoesNotLoadIsRefused(t *testing.T) {
	c := newCheckout(t, "")
	c.write(caddyfileName, "typo")
	if _, err := c.try(false, env{"HIBISCUS_MCP_CADDYFILE": caddyfileName}); err == nil || len(c.files()) != 1 {
		t.Errorf("got %v and %v", err, c.files())
	}
	// Its files may exist only in the container.
	c.wantOnScreen(c.run(false, env{"HIBISCUS_MCP_CADDYFILE": caddyfileName, "ADDITIONAL_LINE": "Volume=/a:/b"}), "Notice: it does not load")
}
