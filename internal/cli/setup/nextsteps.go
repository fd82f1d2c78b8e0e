package setup

import (
	"fmt"
	"io"
	"net"
	"net/netip"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/version"
)

func (c *config) joinsNetwork() bool {
	return slices.ContainsFunc(c.quadletLines(), func(text string) bool {
		name, _, _ := strings.Cut(text, "=")
		return slices.Contains([]string{"Network", "Pod"}, strings.TrimSpace(name))
	})
}

// noticePitfalls names what is valid but will not work as the owner may expect.
func (c *config) noticePitfalls() {
	if c.value(settings.EnvGateway) == "" && c.value(settings.EnvPassword) != "" && c.value(settings.EnvCaddyfile) == "" {
		c.notice("%s is stored, but without %s the server never uses it.", settings.EnvPassword, settings.EnvGateway)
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
	upstream, err := url.Parse(c.value(settings.EnvUpstreamURL))
	if err != nil {
		return
	}
	host := upstream.Hostname()
	switch ip, notIP := netip.ParseAddr(host); {
	case ip.IsLoopback() || host == "localhost":
		c.notice("Inside a container, %s is the container itself. Choose the user service, or name Hibiscus in a shared network.", host)
	case notIP != nil && !strings.Contains(host, "."):
		c.notice("If %s is a container, ours finds it only in a shared network. "+cure, host)
	}
}

func (c *config) printNextSteps(out io.Writer, u units, configHome string) {
	fmt.Fprintf(out, "Wrote %s, %s, %s, %s and %s.\n", secretsFile, configFile, containerFile, quadletFile, serviceFile)
	for _, notice := range c.notices {
		fmt.Fprintf(out, "Notice: %s\n", notice)
	}
	container, service := startCommands(u, configHome)
	fmt.Fprintf(out, "\nStart one of the two. Each command stops and unlinks the other first.\n")
	fmt.Fprintf(out, "\nAs a container (Podman Quadlet):\n  %s\n", container)
	fmt.Fprintf(out, "\nAs a user service:\n  %s\n\n", service)

	switch {
	case u.Caddyfile != "":
		fmt.Fprintf(out, "Clients connect as %s says.\n", u.Caddyfile)
	case c.value(settings.EnvGateway) != "":
		fmt.Fprintf(out, "Clients send the token %s in %s as their bearer, to %s.\n", settings.EnvGateway, secretsFile, c.addresses())
	default:
		fmt.Fprintf(out, "Clients send the Hibiscus password as their bearer, to %s.\n", c.addresses())
	}
	fmt.Fprintf(out, "To keep it running when you are logged out: loginctl enable-linger\n")
	fmt.Fprintf(out, "To check the container: podman exec %s hibiscus-mcp doctor\n", u.ContainerName)
	fmt.Fprintf(out, "To check the user service: (set -a; . %s; . %s; %s hibiscus-mcp doctor)\n",
		shellWord(filepath.Join(c.dir, configFile)), shellWord(filepath.Join(c.dir, secretsFile)), shellWord(u.Executable))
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
