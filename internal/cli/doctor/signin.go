package doctor

import (
	"context"
	"encoding/json"
	"io"
	"net/http"
	"net/netip"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/upstream"
)

var routeCure = lang.New(
	"Check the site's name, the directive's matcher, and any handle or route around it.",
	"Prüfen Sie im Caddyfile den Namen der Site, den Matcher von hibiscus_mcp und jedes handle oder route darum.")

// damage names each file once, though the handlers of a host share their passkeys.
func (c *Caddyfile) damage() finding {
	var files []string
	for _, err := range c.Damaged {
		files = append(files, err.Error()+".")
	}
	slices.Sort(files)
	return warn(lang.New("A passkey or an app does not work. In %s: %s", "Ein Passkey oder eine App funktioniert nicht. In %s: %s").With(c.Storage, strings.Join(slices.Compact(files), " ")))
}

// checkPages finds out whether each owner can get in.
func (e *exam) checkPages(context.Context) finding {
	pages := e.Pages
	switch {
	case pages == nil:
		return ok(lang.New("None: there is no `approvals` line.", "Keine: Es gibt keine Zeile `approvals`."))
	case !pages.Arrives:
		return fail(lang.New(
			"%s does not lead to this handler, so every approval link is dead. %s",
			"%s führt nicht zu diesem Block; jeder Link zur Freigabe geht ins Leere. %s").With(pages.URL, routeCure))
	case !e.Passkeys && pages.Users == nil && !pages.OtherSignIn:
		return fail(lang.New(
			"Nobody can sign in at %s. Add `passkeys`, or a basic_auth or forward_auth that covers %s*.",
			"Unter %s kann sich niemand anmelden. Ergänzen Sie `passkeys`, oder ein basic_auth oder forward_auth für %s*.").With(pages.URL, pages.URL.Path))
	}
	var all findings
	for _, owner := range e.Owners {
		alike := slices.IndexFunc(pages.Users, func(user string) bool { return strings.EqualFold(user, owner) })
		switch {
		case e.Passkeys && !slices.Contains(e.Enrolled, owner):
			all.add(warn(lang.New(
				"%q has no passkey yet. `./hibiscus-mcp passkey %[1]s` prints the link to add one.",
				"%q hat noch keinen Passkey. `./hibiscus-mcp passkey %[1]s` gibt den Link aus, um einen anzulegen.").With(owner)))
		case e.Passkeys || pages.OtherSignIn || slices.Contains(pages.Users, owner):
		case alike >= 0:
			all.add(fail(lang.New(
				"The owner %q cannot sign in: basic_auth spells the name %q. Spell both alike.",
				"%q kann sich nicht anmelden: basic_auth schreibt den Namen %q. Schreiben Sie beide gleich.").With(owner, pages.Users[alike])))
		default:
			all.add(fail(lang.New(
				"The owner %q cannot sign in: basic_auth has no such user. Add one, or correct the `approvals` line.",
				"%q kann sich nicht anmelden: basic_auth kennt diesen Benutzer nicht. Legen Sie ihn an, oder korrigieren Sie die Zeile `approvals`.").With(owner)))
		}
	}
	if pages.OtherSignIn && !e.Passkeys {
		return ok(lang.New(
			"%s is behind a sign-in whose users doctor cannot see.",
			"%s liegt hinter einer Anmeldung, deren Benutzer doctor nicht sieht.").With(pages.URL))
	}
	return all.or(ok(lang.New("Each owner can sign in at %s.", "Jeder Inhaber kann sich unter %s anmelden.").With(pages.URL)))
}

func (e *exam) checkOAuth(ctx context.Context) finding {
	if e.OAuth == nil {
		return ok(lang.New("Off: clients need a token.", "Aus: Clients brauchen ein Token."))
	}
	var all findings
	for _, route := range []*Route{e.OAuth, e.Discovery} {
		switch {
		case !route.Arrives:
			return fail(lang.New(
				"%s does not lead to this handler, so no app can connect. %s",
				"%s führt nicht zu diesem Block; keine App kann sich verbinden. %s").With(route.URL, routeCure))
		case route.Users != nil:
			return fail(lang.New(
				"basic_auth covers %s, so no app can connect. Limit it to %s*.",
				"basic_auth gilt auch für %s; so kann sich keine App verbinden. Beschränken Sie es auf %s*.").With(route.URL, e.Pages.URL.Path))
		}
	}
	if !slices.ContainsFunc(e.Clients, func(c policy.Client) bool { return c.Apps }) {
		all.add(fail(lang.New(
			"No client has `apps`, so no app can connect. Add it to a client block.",
			"Kein Client hat `apps`; so kann sich keine App verbinden. Ergänzen Sie es in einem client-Block.")))
	}
	address := e.OAuth.URL
	ip, _ := netip.ParseAddr(address.Hostname())
	switch port := address.Port(); {
	case address.Scheme == "http":
		all.add(ok(lang.New("Only apps on this machine reach %s.", "Nur Apps auf diesem Rechner erreichen %s.").With(address)))
	case upstream.IsPrivate(ip):
		all.add(warn(lang.New(
			"claude.ai and ChatGPT cannot reach a private address. Give `oauth` a public name.",
			"claude.ai und ChatGPT erreichen keine private Adresse. Geben Sie `oauth` einen öffentlichen Namen.")))
	case port != "" && port != "443":
		all.add(warn(lang.New(
			"claude.ai needs port 443, not %s. docs/deploy.md has three ways to it.",
			"claude.ai braucht Port 443, nicht %s. docs/deploy.md nennt drei Wege dorthin.").With(port)))
	}
	if problem := e.discover(ctx); !problem.IsZero() {
		all.add(warn(lang.New(
			"Asked from here, %s %s. Check that the server runs, and the way to it: name, certificate, and proxy, router or tunnel.",
			"Von hier aus gefragt: %s %s. Prüfen Sie, ob der Server läuft, und den Weg dorthin: Name, Zertifikat und Proxy, Router oder Tunnel.").With(address, problem)))
	}
	return all.or(ok(lang.New("%s answers.", "%s antwortet.").With(address)))
}

// discover asks the public address as an app would, with no credential.
func (e *exam) discover(ctx context.Context) (problem lang.Text) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	request, _ := http.NewRequestWithContext(ctx, http.MethodGet, e.Discovery.URL.String(), nil)
	reply, err := (&http.Transport{DisableKeepAlives: true}).RoundTrip(request)
	if err != nil {
		return lang.New("does not answer (%v)", "antwortet nicht (%v)").With(err)
	}
	defer reply.Body.Close()
	var metadata struct{ Resource string }
	if json.NewDecoder(io.LimitReader(reply.Body, 64<<10)).Decode(&metadata) != nil || metadata.Resource != e.OAuth.URL.String() {
		return lang.New(
			"is answered by another server or an older config",
			"führt zu einem anderen Server oder einer älteren Konfiguration")
	}
	return lang.Text{}
}
