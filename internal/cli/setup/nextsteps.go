package setup

import (
	"fmt"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/version"
)

func (c *config) joinsNetwork() bool { return c.hasQuadletKey("Network", "Pod") }

// noticePitfalls names what is valid but will not work as the owner may expect.
func (c *config) noticePitfalls() {
	if c.value(settings.EnvGateway) == "" && c.value(settings.EnvPassword) != "" && c.value(settings.EnvCaddyfile) == "" {
		c.notice("%s is stored, but without %s the server never uses it.", settings.EnvPassword, settings.EnvGateway)
	}
	if _, err := os.Stat(c.ownCaddyfile()); err == nil && c.value(settings.EnvCaddyfile) == "" {
		c.notice("The Caddyfile here is not used, so none of its limits hold. To use it, set %s=%s in %s.", settings.EnvCaddyfile, caddyfileName, configFile)
	}
	if !c.offersContainer() {
		return
	}
	if _, err := os.Stat(filepath.Join(c.dir, "Containerfile")); err != nil {
		c.notice("There is no Containerfile here. For the container, give `podman build` the path of the checkout.")
	}
	if c.joinsNetwork() {
		return
	}
	const cure = "Add " + keyAdditionalLine + "=Network=NAME to " + containerFile + "."
	if c.value(keyPublishPort) == "" {
		c.notice("The container publishes no port and joins no network, so nothing can reach it. " + cure)
	}
	host := c.hibiscusHost()
	switch _, notIP := netip.ParseAddr(host); {
	case c.hibiscusOnLoopback():
		c.notice("Inside a container, %s is the container itself. Choose the user service, or name Hibiscus in a shared network.", host)
	case notIP != nil && !strings.Contains(host, "."):
		c.notice("If %s is a container, ours finds it only in a shared network. "+cure, host)
	}
}

func (c *config) hibiscusHost() string {
	upstream, _ := url.Parse(c.value(settings.EnvUpstreamURL)) // it has been checked
	return upstream.Hostname()
}

func (c *config) hibiscusOnLoopback() bool {
	ip, _ := netip.ParseAddr(c.hibiscusHost())
	return ip.IsLoopback() || strings.EqualFold(c.hibiscusHost(), "localhost")
}

// After the guided questions, a variant that cannot work is left out.
func (c *config) offersService() bool { return c.answers == nil || !c.answers.inEdgeNetwork() }

func (c *config) offersContainer() bool {
	return c.answers == nil || c.joinsNetwork() || !c.hibiscusOnLoopback()
}

func (c *config) printNextSteps(o Options, u units, configHome string) {
	out := o.Stdout
	written := []string{secretsFile, configFile, containerFile, quadletFile}
	if c.answers != nil {
		written = append([]string{caddyfileName}, written...)
	}
	fmt.Fprintf(out, "Wrote %s and %s.\n", strings.Join(written, ", "), serviceFile)
	for _, notice := range c.notices {
		fmt.Fprintf(out, "Notice: %s\n", notice)
	}

	asContainer, asService := c.offersContainer(), c.offersService()
	container, service := startCommands(u, configHome)
	if asContainer && asService {
		fmt.Fprintf(out, "\nStart one of the two. Each command stops and unlinks the other first.\n")
	} else {
		fmt.Fprintf(out, "\nStart it with this one command.\n")
	}
	if asContainer {
		fmt.Fprintf(out, "\nAs a container (Podman Quadlet):\n  %s\n", container)
	}
	if asService {
		fmt.Fprintf(out, "\nAs a user service:\n  %s\n", service)
	}

	switch {
	case c.answers != nil:
		c.printGuide(o, u)
	case u.Caddyfile != "":
		fmt.Fprintf(out, "\nClients connect as %s says.\n", u.Caddyfile)
	case c.value(settings.EnvGateway) != "":
		fmt.Fprintf(out, "\nClients send the token %s in %s as their bearer, to %s.\n", settings.EnvGateway, secretsFile, c.addresses())
	default:
		fmt.Fprintf(out, "\nClients send the Hibiscus password as their bearer, to %s.\n", c.addresses())
	}
	fmt.Fprintf(out, "To keep it running when you are logged out: loginctl enable-linger\n")
	if asContainer {
		fmt.Fprintf(out, "To check the container: podman exec %s hibiscus-mcp doctor\n", u.ContainerName)
	}
	if asService {
		fmt.Fprintf(out, "To check the user service: %s doctor --dir %s\n", o.command(), shellWord(c.dir))
	}
}

func (c *config) addresses() string {
	address := func(host, port string) string { return "http://" + net.JoinHostPort(host, port) + "/mcp" }
	service := address(c.value(settings.EnvHost), c.value(settings.EnvPort))
	container := address(c.value(keyPublishHost), c.value(keyPublishPort))
	if c.value(keyPublishPort) == "" {
		container = address(c.value(keyContainerName), c.value(settings.EnvPort))
	}
	if container == service {
		return service
	}
	return container + " (container) or " + service + " (user service)"
}

// startCommands returns one shell command for each variant. Both variants are
// called hibiscus-mcp.service, so one stop ends whichever is running.
func startCommands(u units, configHome string) (container, service string) {
	quadlets := filepath.Join(configHome, "containers", "systemd")
	services := filepath.Join(configHome, "systemd", "user")
	word := func(parts ...string) string { return shellWord(filepath.Join(parts...)) }
	const (
		stop   = "{ systemctl --user stop " + serviceFile + " 2>/dev/null || true; }"
		reload = "systemctl --user daemon-reload"
	)
	container = strings.Join([]string{
		// Podman's own image format has no health check.
		"podman build --format docker --build-arg " + shellWord("VERSION="+version.String()) + " -t " + u.Image + " " + word(u.Dir),
		stop,
		"rm -f " + word(services, serviceFile) + " " + word(services, "default.target.wants", serviceFile),
		"mkdir -p " + word(quadlets),
		"ln -sfn " + word(u.Dir, quadletFile) + " " + word(quadlets, quadletFile),
		reload,
		"systemctl --user start " + serviceFile,
	}, " && ")
	service = strings.Join([]string{
		stop,
		"rm -f " + word(quadlets, quadletFile),
		"mkdir -p " + word(services),
		"ln -sfn " + word(u.Dir, serviceFile) + " " + word(services, serviceFile),
		reload,
		"systemctl --user enable --now " + serviceFile,
	}, " && ")
	return container, service
}

func shellWord(word string) string {
	if word != "" && needsNoQuote.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
