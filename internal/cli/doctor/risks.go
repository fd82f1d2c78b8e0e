package doctor

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/upstream"
)

// leastTokenLength is about 140 bits, if the characters are random letters and digits.
const leastTokenLength = 24

func (e *exam) checkGateway(context.Context) finding {
	cure := "Set " + e.names.gateway + " to a random token, such as from `openssl rand -hex 32`."
	switch {
	case e.Gateway == "" && e.Clients[0].Named():
		return ok("None: each client has its own token or sign-in.")
	case e.Gateway == "":
		return ok("Passthrough mode: clients send the Hibiscus password as their bearer.")
	case e.Gateway == e.Password:
		return warn("The token is the Hibiscus password, so every client can sign in to Hibiscus itself. %s", cure)
	case utf8.RuneCountInString(e.Gateway) < leastTokenLength:
		return warn("The token is shorter than %d characters and may be guessed. %s", leastTokenLength, cure)
	}
	return ok("Gateway mode: clients send a token and never learn the Hibiscus password.")
}

func (e *exam) checkListening(context.Context) finding {
	var all findings
	for _, listener := range e.Listeners {
		all.add(e.judge(listener))
	}
	return all.or(skip("Not checked: it listens on no TCP port."))
}

func (e *exam) judge(l Listener) finding {
	cure := "Set " + settings.EnvHost + "=127.0.0.1 behind a TLS proxy, or serve TLS with " + settings.EnvCaddyfile + "."
	if e.caddyfile != "" {
		cure = "Write `bind 127.0.0.1` behind a TLS proxy, or give the site an https:// name."
	}
	address := net.JoinHostPort(l.Host, l.Port)
	ip, _ := netip.ParseAddr(l.Host)
	switch {
	case l.TLS:
		return ok("HTTPS on %s.", address)
	case ip.IsLoopback() || strings.EqualFold(l.Host, "localhost"):
		return ok("Plain HTTP on %s, for this machine alone.", address)
	case ip.IsUnspecified() || l.Host == "":
		return warn("Plain HTTP on %s, every interface, so bearers may cross a network unencrypted. %s"+
			" In a container this is fine if the port is published on loopback or not at all.", address, cure)
	case !upstream.IsPrivate(ip):
		return warn("Plain HTTP on %s, which is not a private IP address, so bearers may cross the internet unencrypted. %s", address, cure)
	}
	return ok("Plain HTTP on %s, a private address: that network can read the bearers.", address)
}

func (e *exam) checkScopes(context.Context) finding {
	var all findings
	for _, c := range e.Clients {
		who, where := "the bearer", settings.EnvScopes
		if e.caddyfile != "" {
			who, where = strconv.Quote(c.Name), "its scopes"
		}
		guarded := c.ApproveAbove != nil || c.Payees != nil || c.AddressBook
		switch {
		case c.Expired(today()):
			all.add(warn("The last day of %s has passed. Change `expires`, or remove it.", who))
		case c.Has(policy.Transactions) && c.Has(policy.Transfer) && !guarded:
			all.add(warn("With both transactions and transfer for %s, anyone who sends you a cent can put words before a model that may pay. "+
				"Take one out of %s, or set payees or approve_above in a Caddyfile.", who, where))
		default:
			all.add(ok("For %s: %s.", who, strings.Trim(fmt.Sprint(c.Scopes), "[]")))
		}
	}
	return all.or(ok("No client."))
}

func (e *exam) checkDuplicates(context.Context) finding {
	switch {
	case e.DuplicateDays >= 0:
		return ok("The guard is on, for %d days.", e.DuplicateDays)
	case e.caddyfile != "":
		return warn("The guard is off, so a repeated call pays again. Take `duplicate_days` out.")
	}
	return warn("The guard is off, so a repeated call pays again. Unset %s.", settings.EnvDuplicateDays)
}
