package doctor

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/upstream"
)

const routeCure = "Check the site's name, the directive's matcher, and any handle or route around it."

// checkPages finds out whether each owner can get in.
func (e *exam) checkPages(context.Context) finding {
	pages := e.Pages
	switch {
	case pages == nil:
		return ok("None: there is no `approvals` line.")
	case !pages.Arrives:
		return fail("%s does not lead to this handler, so every approval link is dead. "+routeCure, pages.URL)
	case !e.Passkeys && pages.Users == nil && !pages.OtherSignIn:
		return fail("Nobody can sign in at %s. Add `passkeys`, or a basic_auth or forward_auth that covers %s*.", pages.URL, pages.URL.Path)
	}
	var all findings
	for _, owner := range e.Owners {
		alike := slices.IndexFunc(pages.Users, func(user string) bool { return strings.EqualFold(user, owner) })
		switch {
		case e.Passkeys && !slices.Contains(e.Enrolled, owner):
			all.add(warn("%q has no passkey yet. `hibiscus-mcp passkey %[1]s` prints the link to add one.", owner))
		case e.Passkeys || pages.OtherSignIn || slices.Contains(pages.Users, owner):
		case alike >= 0:
			all.add(fail("The owner %q cannot sign in: basic_auth spells the name %q. Spell both alike.", owner, pages.Users[alike]))
		default:
			all.add(fail("The owner %q cannot sign in: basic_auth has no such user. Add one, or correct the `approvals` line.", owner))
		}
	}
	if pages.OtherSignIn && !e.Passkeys {
		return ok("%s is behind a sign-in whose users doctor cannot see.", pages.URL)
	}
	return all.or(ok("Each owner can sign in at %s.", pages.URL))
}

func (e *exam) checkOAuth(ctx context.Context) finding {
	if e.OAuth == nil {
		return ok("Off: clients need a token.")
	}
	var all findings
	for _, route := range []*Route{e.OAuth, e.Discovery} {
		switch {
		case !route.Arrives:
			return fail("%s does not lead to this handler, so no app can connect. "+routeCure, route.URL)
		case route.Users != nil:
			return fail("basic_auth covers %s, so no app can connect. Limit it to %s*.", route.URL, e.Pages.URL.Path)
		}
	}
	if !slices.ContainsFunc(e.Clients, func(c policy.Client) bool { return c.Apps }) {
		all.add(fail("No client has `apps`, so no app can connect. Add it to a client block."))
	}
	address := e.OAuth.URL
	ip, _ := netip.ParseAddr(address.Hostname())
	switch port := address.Port(); {
	case address.Scheme == "http":
		all.add(ok("Only apps on this machine reach %s.", address))
	case upstream.IsPrivate(ip):
		all.add(warn("claude.ai and ChatGPT cannot reach a private address. Give `oauth` a public name."))
	case port != "" && port != "443":
		all.add(warn("claude.ai needs port 443, not %s. docs/deploy.md has three ways to it.", port))
	}
	if problem := e.discover(ctx); problem != "" {
		all.add(warn("Asked from here, %s %s. Check that the server runs, and the way to it: name, certificate, and proxy, router or tunnel.", address, problem))
	}
	return all.or(ok("%s answers.", address))
}

// discover asks the public address as an app would, with no credential.
func (e *exam) discover(ctx context.Context) (problem string) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, e.Discovery.URL.String(), nil)
	reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return "does not answer (" + err.Error() + ")"
	}
	defer reply.Body.Close()
	var metadata struct{ Resource string }
	if json.NewDecoder(io.LimitReader(reply.Body, 64<<10)).Decode(&metadata) != nil || metadata.Resource != e.OAuth.URL.String() {
		return "is answered by another server or an older config"
	}
	return ""
}
