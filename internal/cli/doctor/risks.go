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
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/upstream"
)

// leastTokenLength is about 140 bits, if the characters are random letters and digits.
const leastTokenLength = 24

func (e *exam) checkGateway(context.Context) finding {
	cure := lang.New(
		"Set %s to a random token, such as from `openssl rand -hex 32`.",
		"Setzen Sie %s auf ein zufälliges Token, etwa aus `openssl rand -hex 32`.").With(e.names.gateway)
	switch {
	case e.Gateway == "" && e.Clients[0].Named():
		return ok(lang.New(
			"None: each client has its own token or sign-in.",
			"Keines: Jeder Client hat sein eigenes Token oder seine Anmeldung."))
	case e.Gateway == "":
		return ok(lang.New(
			"Passthrough mode: clients send the Hibiscus password as their bearer.",
			"Passthrough-Modus: Clients senden das Hibiscus-Passwort als Token."))
	case e.Gateway == e.Password:
		return warn(lang.New(
			"The token is the Hibiscus password, so every client can sign in to Hibiscus itself. %s",
			"Das Token ist das Hibiscus-Passwort; so kann sich jeder Client bei Hibiscus selbst anmelden. %s").With(cure))
	case utf8.RuneCountInString(e.Gateway) < leastTokenLength:
		return warn(lang.New(
			"The token is shorter than %d characters and may be guessed. %s",
			"Das Token hat weniger als %d Zeichen und lässt sich womöglich erraten. %s").With(leastTokenLength, cure))
	}
	return ok(lang.New(
		"Gateway mode: clients send a token and never learn the Hibiscus password.",
		"Gateway-Modus: Clients senden ein Token und erfahren das Hibiscus-Passwort nie."))
}

func (e *exam) checkListening(context.Context) finding {
	var all findings
	for _, listener := range e.Listeners {
		all.add(e.judge(listener))
	}
	return all.or(skip(lang.New("it listens on no TCP port", "er lauscht auf keinem TCP-Port")))
}

func (e *exam) judge(l Listener) finding {
	cure := lang.New(
		"Set %s=127.0.0.1 behind a TLS proxy, or serve TLS with %s.",
		"Setzen Sie hinter einem TLS-Proxy %s=127.0.0.1, oder bieten Sie mit %s selbst TLS an.").With(settings.EnvHost, settings.EnvCaddyfile)
	if e.caddyfile != "" {
		cure = lang.New(
			"Write `bind 127.0.0.1` behind a TLS proxy, or give the site an https:// name.",
			"Schreiben Sie hinter einem TLS-Proxy `bind 127.0.0.1`, oder geben Sie der Site einen https://-Namen.")
	}
	address := net.JoinHostPort(l.Host, l.Port)
	ip, _ := netip.ParseAddr(l.Host)
	switch {
	case l.TLS:
		return ok(lang.New("HTTPS on %s.", "HTTPS auf %s.").With(address))
	case ip.IsLoopback() || strings.EqualFold(l.Host, "localhost"):
		return ok(lang.New("Plain HTTP on %s, for this machine alone.", "Einfaches HTTP auf %s, nur für diesen Rechner.").With(address))
	case ip.IsUnspecified() || l.Host == "":
		return warn(lang.New(
			"Plain HTTP on %s, every interface, so bearers may cross a network unencrypted. %s In a container this is fine if the port is published on loopback or not at all.",
			"Einfaches HTTP auf %s, also in jedem Netz: Tokens gehen womöglich unverschlüsselt hindurch. %s In einem Container ist das in Ordnung, wenn der Port nur auf 127.0.0.1 oder gar nicht veröffentlicht ist.").With(address, cure))
	case !upstream.IsPrivate(ip):
		return warn(lang.New(
			"Plain HTTP on %s, which is not a private IP address, so bearers may cross the internet unencrypted. %s",
			"Einfaches HTTP auf %s, keiner privaten IP-Adresse: Tokens gehen womöglich unverschlüsselt durchs Internet. %s").With(address, cure))
	}
	return ok(lang.New(
		"Plain HTTP on %s, a private address: that network can read the bearers.",
		"Einfaches HTTP auf %s, einer privaten Adresse: Dieses Netz kann die Tokens mitlesen.").With(address))
}

func (e *exam) checkScopes(context.Context) finding {
	var all findings
	for _, c := range e.Clients {
		who, where := lang.New("the bearer", "das Token"), settings.EnvScopes
		if e.caddyfile != "" {
			who, where = verbatim(strconv.Quote(c.Name)), "`scopes`"
		}
		guarded := c.ApproveAbove != nil || c.ApproveAboveDaily != nil || c.Payees != nil || c.AddressBook
		switch {
		case c.Expired(today()):
			all.add(warn(lang.New(
				"The last day of %s has passed. Change `expires`, or remove it.",
				"Der letzte Tag für %s ist vorbei. Ändern oder entfernen Sie `expires`.").With(who)))
		case c.Has(policy.Transactions) && c.Has(policy.Transfer) && !guarded:
			all.add(warn(lang.New(
				"With both transactions and transfer for %s, anyone who sends you a cent can put words before a model that may pay. Take one out of %s, or set payees or approve_above in a Caddyfile.",
				"Mit transactions und transfer zugleich für %s kann jeder, der Ihnen einen Cent überweist, einem Modell Worte vorlegen, das zahlen darf. Nehmen Sie eines aus %s heraus, oder setzen Sie payees oder approve_above in einem Caddyfile.").With(who, where)))
		default:
			all.add(ok(lang.New("For %s: %s.", "Für %s: %s.").With(who, strings.Trim(fmt.Sprint(c.Scopes), "[]"))))
		}
	}
	return all.or(ok(lang.New("No client.", "Kein Client.")))
}

func (e *exam) checkDuplicates(context.Context) finding {
	switch {
	case e.DuplicateDays >= 0:
		return ok(lang.New("The guard is on, for %d days.", "Der Schutz ist an, für %d Tage.").With(e.DuplicateDays))
	case e.caddyfile != "":
		return warn(lang.New(
			"The guard is off, so a repeated call pays again. Take `duplicate_days` out.",
			"Der Schutz ist aus; ein wiederholter Aufruf zahlt erneut. Entfernen Sie `duplicate_days`."))
	}
	return warn(lang.New(
		"The guard is off, so a repeated call pays again. Unset %s.",
		"Der Schutz ist aus; ein wiederholter Aufruf zahlt erneut. Entfernen Sie %s.").With(settings.EnvDuplicateDays))
}
