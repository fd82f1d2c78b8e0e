package setup

import (
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func init() { settle = 0 }

// machine stands in for systemctl, podman and loginctl. A call that holds one of failing fails.
type machine struct {
	calls, failing []string
	taken          string // an address on which another program listens
}

func (m *machine) run(name string, args ...string) error {
	call := strings.Replace(name+" "+strings.Join(args, " "), " --user --quiet", "", 1)
	m.calls = append(m.calls, call)
	if slices.ContainsFunc(m.failing, func(part string) bool { return strings.Contains(call, part) }) {
		return errors.New(name + " says no")
	}
	return nil
}

func (c checkout) start(variant string) (string, error) {
	c.machine.calls = nil
	var out strings.Builder
	o := c.options(&out, nil)
	o.Start = variant
	err := Run(o)
	return out.String(), err
}

func TestEachStartLeavesOnlyItsVariantLinked(t *testing.T) {
	c := newCheckout(t, "")
	c.wantOnScreen(c.run(false, nil), "setup --start=service --dir", "setup --start=container --dir")
	if c.machine.calls != nil {
		t.Errorf("unasked, it ran %q", c.machine.calls)
	}
	c.machine.failing = []string{"systemctl stop"} // as on a first run
	links := map[string]string{asContainer: ".config/containers/systemd/" + quadletFile, asService: ".config/systemd/user/" + serviceFile}
	calls := map[string]string{
		asContainer: "podman build, systemctl stop, systemctl daemon-reload, systemctl start, systemctl is-active, loginctl --no-ask-password",
		asService:   "systemctl stop, systemctl daemon-reload, systemctl enable, systemctl is-active, loginctl --no-ask-password",
	}
	for _, step := range [][2]string{{StartUsual, asService}, {asContainer, asContainer}, {StartUsual, asContainer}, {asService, asService}} {
		screen, err := c.start(step[0])
		c.must(err)
		c.wantOnScreen(screen, "The server is running.")
		for i, call := range c.machine.calls {
			c.machine.calls[i] = strings.Join(strings.Fields(call)[:2], " ")
		}
		if got := strings.Join(c.machine.calls, ", "); got != calls[step[1]] {
			t.Errorf("%s: called %s", step, got)
		}
		for variant, link := range links {
			target, _ := os.Readlink(filepath.Join(c.home, link))
			if linked := target == filepath.Join(c.dir, filepath.Base(link)); linked != (variant == step[1]) {
				t.Errorf("%s: %s points to %q", step, link, target)
			}
		}
	}
}

func TestAStartThatFailsSaysSo(t *testing.T) {
	c := newCheckout(t, "stored")
	for failing, want := range map[string]string{"podman": "podman says no", "daemon-reload": "systemctl says no", "is-active": "journalctl"} {
		c.machine.failing = []string{failing}
		screen, err := c.start(asContainer)
		if err == nil || !strings.Contains(err.Error(), want) || !strings.Contains(err.Error(), "--start=container") || strings.Contains(screen, "is running") {
			t.Errorf("%s: got %v and:\n%s", failing, err, screen)
		}
		if failing == "podman" && len(c.machine.calls) > 1 {
			t.Errorf("a failed build did not leave the old server alone: %q", c.machine.calls)
		}
	}
	c.machine.failing = []string{"loginctl"}
	screen, err := c.start(asService)
	c.must(err)
	c.wantOnScreen(screen, "It stops when you log out")
	if _, err := c.start("both"); err == nil || c.machine.calls != nil {
		t.Errorf("got %v and %q", err, c.machine.calls)
	}
}

func TestANewTokenIsShownEvenIfTheStartFails(t *testing.T) {
	c := newCheckout(t, "")
	c.machine.failing = []string{"systemctl"}
	screen, err := c.tryGuide(connecting(startHibiscus(t))...)
	if c.wantOnScreen(screen, "Bearer hmcp_"); err == nil {
		t.Error("no error")
	}
}
