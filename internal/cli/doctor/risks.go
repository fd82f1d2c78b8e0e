package doctor

import (
	"context"
	"net"
	"net/netip"
	"strings"
	"unicode/utf8"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
)

// leastTokenLength is about 140 bits, if the characters are random letters and digits.
const leastTokenLength = 24

func (e *exam) checkGateway(context.Context) finding {
	const cure = "Set " + settings.EnvGateway + " to a random token, such as from `openssl rand -hex 32`."
	switch {
	case e.Gateway == "" && e.Caddyfile != "":
		return skip("Not checked: the Caddyfile says who may connect.")
	case e.Gateway == "":
		return ok("Passthrough mode: clients send the Hibiscus password as their bearer.")
	case e.Gateway == e.Password:
		return warn("The token is the Hibiscus password, so every client can sign in to Hibiscus itself. " + cure)
	case utf8.RuneCountInString(e.Gateway) < leastTokenLength:
		return warn("The token is shorter than %d characters and may be guessed. "+cure, leastTokenLength)
	}
	return ok("Gateway mode: clients send a token and never learn the Hibiscus password.")
}

func (e *exam) checkListening(context.Context) finding {
	const cure = "Set " + settings.EnvHost + "=127.0.0.1 behind a TLS proxy, or serve TLS with " + settings.EnvCaddyfile + "."
	address := net.JoinHostPort(e.Host, e.Port)
	ip, _ := netip.ParseAddr(e.Host)
	switch {
	case e.Caddyfile != "":
		return skip("Not checked: the Caddyfile says where to listen.")
	case ip.IsLoopback() || strings.EqualFold(e.Host, "localhost"):
		return ok("Plain HTTP on %s, for this machine alone.", address)
	case ip.IsUnspecified():
		return warn("Plain HTTP on %s, every interface, so bearers may cross a network unencrypted. "+cure+
			" In a container this is fine if the port is published on loopback or not at all.", address)
	case !isPrivate(ip):
		return warn("Plain HTTP on %s, which is not a private IP address, so bearers may cross the internet unencrypted. "+cure, address)
	}
	return ok("Plain HTTP on %s, a private address: that network can read the bearers.", address)
}

// sharedSpace is not routed on the internet; VPNs such as Tailscale use it.
var sharedSpace = netip.MustParsePrefix("100.64.0.0/10")

func isPrivate(ip netip.Addr) bool {
	return ip.IsLoopback() || ip.IsPrivate() || ip.IsLinkLocalUnicast() || sharedSpace.Contains(ip.Unmap())
}

func (e *exam) checkScopes(context.Context) finding {
	if e.granted("transactions") != "" && e.granted("transfer") != "" {
		return warn("With both transactions and transfer, anyone who sends you a cent can put words before a model that may pay. "+
			"Take one out of %s, or set payees or approve_above in a Caddyfile.", settings.EnvScopes)
	}
	return ok("The bearer has: %s.", e.Scopes)
}

func (e *exam) checkDuplicates(context.Context) finding {
	if e.DuplicateDays == "off" {
		return warn("The guard is off, so a repeated call pays again. Unset %s.", settings.EnvDuplicateDays)
	}
	return ok("The guard is on (%s=%s).", settings.EnvDuplicateDays, e.DuplicateDays)
}
