package setup

import (
	"bytes"
	"errors"
	"io/fs"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/version"
)

// The values of [Options.Start]. Both variants are called hibiscus-mcp.service, so one stop ends either.
const (
	asService, asContainer = "service", "container"
	// StartUsual is the variant that is installed, or else the one that the settings speak for.
	StartUsual = "usual"
)

// settle is how long a server must last to count as running. The units restart one only after 5 s.
var settle = 3 * time.Second

// variants are those that can work with these settings.
func (c *config) variants() (variants []option) {
	if c.answers == nil || !c.answers.inEdgeNetwork() {
		variants = append(variants, option{asService, lang.New("As a user service", "Als Dienst"),
			lang.New("It runs in the background, also when you are logged out.", "Er läuft im Hintergrund, auch wenn Sie abgemeldet sind.")})
	}
	if c.quadletLines() != nil || !c.hibiscusOnLoopback() {
		variants = append(variants, option{asContainer, lang.New("As a container", "Als Container"),
			lang.New("That needs Podman, and building it takes some minutes.", "Dafür brauchen Sie Podman, und das Bauen dauert einige Minuten.")})
	}
	return variants
}

func (c *config) hibiscusOnLoopback() bool {
	upstream, _ := url.Parse(c.value(settings.EnvUpstreamURL)) // it has been checked
	ip, _ := netip.ParseAddr(upstream.Hostname())
	return ip.IsLoopback() || strings.EqualFold(upstream.Hostname(), "localhost")
}

// link gives the place at which systemd finds a variant's unit.
func (c *config) link(variant string) string {
	if variant == asContainer {
		return filepath.Join(c.configHome, "containers", "systemd", quadletFile)
	}
	return filepath.Join(c.configHome, "systemd", "user", serviceFile)
}

func (c *config) usualVariant() string {
	installed := func(variant string) bool { _, err := os.Lstat(c.link(variant)); return err == nil }
	if installed(asContainer) || c.joinsNetwork() && !installed(asService) {
		return asContainer
	}
	return asService
}

func (iv interview) askStart() (err error) {
	later := option{"", lang.New("Not now", "Jetzt nicht"),
		lang.New("Setup prints the command. A server that runs keeps its old settings.", "Sie erhalten den Befehl dazu. Ein laufender Server behält seine alten Einstellungen.")}
	iv.start, err = iv.choose(lang.New("Start the server now? That replaces one that is running.", "Den Server jetzt starten? Ein bereits laufender wird dabei ersetzt."),
		iv.usualVariant(), append(iv.variants(), later)...)
	return err
}

// startServer installs one variant in place of the other, and sees that it runs.
func (c *config) startServer(o Options, u units) error {
	systemctl := func(args ...string) error {
		return o.command("systemctl", append([]string{"--user", "--quiet"}, args...)...)
	}
	unit, start := serviceFile, []string{"enable", "--now", serviceFile}
	if c.start == asContainer {
		unit, start = quadletFile, []string{"start", serviceFile}
		o.say("\nBuilding the container, which takes some minutes.", "\nDer Container wird gebaut. Das dauert einige Minuten.")
		// Podman's own image format has no health check.
		if err := o.command("podman", "build", "--quiet", "--format", "docker", "--build-arg", "VERSION="+version.String(), "-t", u.Image, c.dir); err != nil {
			return err
		}
	}
	_ = systemctl("stop", serviceFile) // the first time, there is none
	for _, link := range []string{c.link(asContainer), c.link(asService), filepath.Join(filepath.Dir(c.link(asService)), "default.target.wants", serviceFile)} {
		if err := os.Remove(link); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	err := inOrder(
		func() error { return os.MkdirAll(filepath.Dir(c.link(c.start)), 0o700) },
		func() error { return os.Symlink(filepath.Join(c.dir, unit), c.link(c.start)) },
		func() error { return systemctl("daemon-reload") },
		func() error { return systemctl(start...) },
	)
	if err != nil {
		return err
	}
	if time.Sleep(settle); systemctl("is-active", serviceFile) != nil {
		return lang.Errorf("it ended at once, perhaps because its port is taken. This shows why:\n  %s",
			"Er hat sich sofort beendet, vielleicht weil sein Port belegt ist. Den Grund zeigt:\n  %s", "journalctl --user -u hibiscus-mcp")
	}
	o.say("\nThe server is running.", "\nDer Server läuft.")
	if o.command("loginctl", "--no-ask-password", "enable-linger") != nil {
		o.say("It stops when you log out. To keep it running:\n  %s", "Er endet, wenn Sie sich abmelden. Damit er weiterläuft:\n  %s", `sudo loginctl enable-linger "$USER"`)
	}
	return nil
}

// commandIn runs programs with this environment, which loading a Caddyfile has not yet given our secrets.
func commandIn(environ []string) func(string, ...string) error {
	return func(name string, args ...string) error {
		command := exec.Command(name, args...)
		command.Env = environ
		if output, err := command.CombinedOutput(); err != nil {
			return lang.Errorf("%s failed (%s). %s", "%s ist fehlgeschlagen (%s). %s", name, err, bytes.TrimSpace(output))
		}
		return nil
	}
}
