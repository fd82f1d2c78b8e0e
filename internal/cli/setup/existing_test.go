package setup

import (
	"maps"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// releasedAnswers are in testdata/guided-1, which version 1 of the formats wrote, and which is never updated.
var releasedAnswers = answers{May: mayPay, Alone: "20.50", Daily: "100.00", From: fromNetwork, Name: "server.fritz.box", Port: "8443", Owner: "Jörg", TokenHash: strings.Repeat("ab", 32)}

// released is that installation, moved to this folder and this Hibiscus.
func released(t *testing.T, sim *simulator.Simulator) checkout {
	c := newCheckout(t, "guided-1")
	c.write(configFile, strings.NewReplacer("/home/anna/hibiscus-mcp", c.dir, "https://127.0.0.1:8080", sim.URL(), strings.Repeat("cd", 32), sim.Fingerprint()).Replace(c.files()[configFile]))
	return c
}

func (c checkout) wantAnswers(want answers) {
	c.Helper()
	if got := readAnswers([]byte(c.files()[caddyfileName])); got == nil || *got != want {
		c.Errorf("the answers are %+v, want %+v", got, want)
	}
}

func TestAReleasedInstallationOpensAndEnterChangesNothing(t *testing.T) {
	c := released(t, startHibiscus(t))
	c.wantAnswers(releasedAnswers)
	before, values := c.files(), c.values()
	if c.run(true, nil); c.files()[caddyfileName] != before[caddyfileName] {
		t.Error("--no-config changed the Caddyfile")
	}
	c.variables["LANG"] = "de_DE.UTF-8"
	c.wantOnScreen(c.guide(), "Warten lassen statt ablehnen?", "Erlauben?", "TANs dort eingeben?", "künftig auf Deutsch?")
	c.wantAnswers(releasedAnswers)
	handler := func(files env) string {
		return strings.SplitAfter(strings.Split(files[caddyfileName], "hibiscus_mcp {")[1], "404")[0]
	}
	delete(values, "HIBISCUS_MCP_SCOPES") // which it never read
	if after := c.files(); handler(after) != handler(before) || after[secretsFile] != before[secretsFile] || !maps.Equal(c.values(), values) {
		t.Errorf("changed to %v", after)
	}
}

func TestAReleasedInstallationTakesEachOfferAlone(t *testing.T) {
	sim := startHibiscus(t)
	for question, change := range map[int]func(*answers){
		4:  func(a *answers) { a.Daily, a.AloneDaily = "", "100.00" },
		6:  func(a *answers) { a.Syncs = presetSyncs },
		7:  func(a *answers) { a.TAN = true },
		12: func(a *answers) { a.Language = "de" },
	} {
		c, want := released(t, sim), releasedAnswers
		c.variables["LANG"] = "de_DE.UTF-8"
		c.guide(append(make([]string, question), "j")...)
		change(&want)
		c.wantAnswers(want)
		if secret := c.values()[keyTANSecret]; (secret != "") != want.TAN {
			t.Errorf("question %d: the TAN secret is %q", question, secret)
		}
	}
}

func TestASetUpFromVariablesIsAskedOnlyAboutHibiscus(t *testing.T) {
	c, sim := newCheckout(t, "stored"), startHibiscus(t)
	c.write(secretsFile, "HIBISCUS_MCP_GATEWAY="+storedSettings["HIBISCUS_MCP_GATEWAY"]+"\nHIBISCUS_STORE_PASSWORD=old")
	screen := c.guide("", sim.URL(), "yes", "", "", awkwardPassword)
	want := maps.Clone(storedSettings)
	want["HIBISCUS_MCP_UPSTREAM_URL"], want["HIBISCUS_MCP_UPSTREAM_PIN"] = sim.URL(), sim.Fingerprint()
	if !maps.Equal(c.values(), want) || strings.Contains(screen, "0f1e2d") {
		t.Errorf("got %v, and the screen shows:\n%s", c.values(), screen)
	}

	c = newCheckout(t, "")
	c.run(false, env{"HIBISCUS_MCP_UPSTREAM_URL": sim.URL()})
	if screen := c.guide(); strings.Contains(screen, "master password") {
		t.Errorf("it asks for a password that clients send themselves:\n%s", screen)
	}
}
