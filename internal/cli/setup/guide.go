package setup

import (
	"fmt"
	"net"
	"path/filepath"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
)

// printGuide leads from the started service to a connected assistant.
func (c *config) printGuide(o Options, u units) {
	a, out := *c.answers, o.Stdout
	origin := a.Origin(a.Port)
	address := origin + "/mcp"
	if a.From == fromMachine { // passkeys need the name, but it may also mean ::1, where we do not listen
		address = "http://" + net.JoinHostPort(a.host(), a.Port) + "/mcp"
	}
	step := func(format string, args ...any) { fmt.Fprintf(out, "\n"+format+"\n", args...) }

	target := net.JoinHostPort("THIS-MACHINE", a.Port)
	switch {
	case a.inEdgeNetwork():
		target = net.JoinHostPort(u.ContainerName, a.Port)
	case a.host() != "0.0.0.0":
		target = net.JoinHostPort(a.host(), a.Port)
	}
	switch {
	case a.From == fromNetwork:
		step("Then make each of your devices trust this certificate, which the first start makes:\n  %s",
			filepath.Join(c.storage(), "pki", "authorities", "local", "root.crt"))
	case a.Way == byProxy:
		step("Then let your proxy pass %s on to http://%s, without retries. For Caddy:\n  %s {\n  \treverse_proxy %[2]s\n  }", origin, target, a.Name)
	case a.Way == byRouter:
		step("Then let your router forward TCP port 443 to port %s of this machine, and let %s point to your\npublic IPv4 address. The server gets its certificate by itself.", a.Port, a.Name)
	case a.Way == byTunnel:
		step("Then let your tunnel pass %s on to:\n  http://%s", origin, target)
	}

	if a.HasPages() {
		again := fmt.Sprintf("%s passkey %s --config %s", o.command(), shellWord(a.Owner), shellWord(u.Caddyfile))
		if slices.Contains(c.loaded.Handlers[0].Enrolled, a.Owner) {
			step("You have a passkey. To add another: %s", again)
		} else if link, err := o.Caddy.Invite(c.storage(), origin+"/approvals", a.Owner); err != nil {
			step("No passkey link could be made: %v\nTo try again: %s", err, again)
		} else {
			step("Then open this link within an hour, to make your passkey. Show it to no one:\n  %s\nFor a new link: %s", link, again)
		}
	}

	switch {
	case a.From == fromPhone:
		step("Then choose \"Connect an app\" at %s/approvals, and give your assistant this address:\n  %s", origin, address)
	case c.token == "":
		step("Your assistant keeps its token, for %s.", address)
	default:
		step("Then give your assistant this address and token. The token is shown only this once:\n  %s\n  %s\n"+
			"For Claude Code:\n  claude mcp add --transport http hibiscus %[1]s --header 'Authorization: Bearer %[2]s'", address, c.token)
	}
	if c.value(settings.EnvGateway) != "" {
		step("The token %s no longer works.", settings.EnvGateway)
	}
	if a.May != mayRead {
		step("Hibiscus pays only from accounts that have \"Überfällige SEPA-Überweisungen absenden\" turned on, under\n" +
			"\"Konten verwalten\". Its next sync then sends every order that is due, so run the check below first.")
	}
	fmt.Fprintln(out)
}
