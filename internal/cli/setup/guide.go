package setup

import (
	"fmt"
	"net"
	"path/filepath"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/qr"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tan"
)

// printGuide says what only the owner can do, and ends with the link to their pages.
func (c *config) printGuide(o Options, u units, running bool) {
	a := *c.answers
	if a.May != mayRead {
		o.say("\nHibiscus pays only from accounts that have %s turned on, under %s. It then sends every order that is due, however old. So first run the check above, which finds those.",
			"\nHibiscus überweist nur von Konten, bei denen %s eingeschaltet ist, unter %s. Es sendet dann jeden fälligen Auftrag, auch alte. Führen Sie darum zuerst die Prüfung oben aus, die solche findet.",
			`"Überfällige SEPA-Überweisungen absenden"`, `"Konten verwalten"`)
	}
	if a.TAN {
		c.printTANHandler(o, u)
	}
	c.printWayIn(o, u)

	address := a.Origin(a.Port) + "/mcp"
	if a.From == fromMachine { // passkeys need the name, but it may also mean ::1, where we do not listen
		address = a.local() + "/mcp"
	}
	if c.token != "" {
		o.say("\nYour assistant needs this address, and this token as its password. The token is shown only this once:\n  %s\n  %s",
			"\nIhr Assistent braucht diese Adresse und als Passwort dieses Token. Das Token wird nur dieses eine Mal gezeigt:\n  %s\n  %s", address, c.token)
		o.say("For Claude Code:\n  %s", "Für Claude Code:\n  %s", "claude mcp add --transport http hibiscus "+address+" --header 'Authorization: Bearer "+c.token+"'")
	} else if a.From != fromPhone {
		o.say("\nYour assistant keeps its token, for:\n  %s", "\nIhr Assistent behält sein Token, für:\n  %s", address)
	}
	if c.value(settings.EnvGateway) != "" {
		o.say("\nThe token %s no longer works.", "\nDas Token %s gilt nicht mehr.", settings.EnvGateway)
	}
	if a.HasPages() {
		c.printLink(o, u, running)
	}
}

func (c *config) printTANHandler(o Options, u units) {
	a := *c.answers
	origin := a.Origin(a.Port)
	switch near := c.hibiscusOnLoopback(); {
	case a.ServesTLS():
	case c.joinsNetwork() && !near:
		origin = "http://" + net.JoinHostPort(u.ContainerName, a.Port)
	case near || a.From == fromMachine:
		origin = a.local()
	}
	secret := keyTANSecret + " in " + secretsFile
	if c.newTANSecret {
		secret = c.value(keyTANSecret)
	}
	const fields = "\n  URL des XML-RPC Servers     %s\n  Name der XML-RPC-Funktion   hibiscus.getTan\n  Passwort                    %s"
	o.say("\nIf your bank wants TANs, open its PIN/TAN access in Hibiscus. Set \"TAN-Handler\" to \"XML-RPC Handler\", with any username and these values:"+fields,
		"\nVerlangt Ihre Bank TANs, öffnen Sie in Hibiscus ihren PIN/TAN-Zugang. Stellen Sie \"TAN-Handler\" auf \"XML-RPC Handler\", mit einem beliebigen Usernamen und diesen Werten:"+fields,
		origin+tan.Path, secret)
	if origin == a.local() {
		cure := lang.New(`run setup again and choose "My network"`, `Starten Sie dann die Einrichtung erneut, und wählen Sie "Mein Netzwerk"`)
		if a.From == fromPhone {
			cure = lang.New("enter %s", "Tragen Sie dann %s ein").With(a.Origin(a.Port) + tan.Path)
		}
		o.say("A Hibiscus in a container or on another machine cannot reach that address. In that case, %s.",
			"Ein Hibiscus in einem Container oder auf einem anderen Rechner erreicht diese Adresse nicht. %s.", cure)
	}
}

// printWayIn says what must be done for other devices to get here.
func (c *config) printWayIn(o Options, u units) {
	a := *c.answers
	target := net.JoinHostPort(lang.New("THIS-MACHINE", "DIESER-RECHNER").In(o.language), a.Port)
	switch {
	case a.inEdgeNetwork():
		target = net.JoinHostPort(u.ContainerName, a.Port)
	case a.host() != "0.0.0.0":
		target = net.JoinHostPort(a.host(), a.Port)
	}
	switch {
	case a.From == fromNetwork:
		o.say("\nMake each of your devices trust this certificate, which the first start makes:\n  %s",
			"\nJedes Ihrer Geräte muss diesem Zertifikat vertrauen, das beim ersten Start entsteht:\n  %s", filepath.Join(c.storage(), "pki", "authorities", "local", "root.crt"))
	case a.Way == byProxy:
		const site = "\n  %[1]s {\n  \treverse_proxy %[2]s\n  }"
		o.say("\nLet your proxy pass https://%s on to http://%s, without retries. For Caddy:"+site,
			"\nLassen Sie Ihren Proxy https://%s an http://%s weiterreichen, ohne Wiederholungen. Für Caddy:"+site, a.Name, target)
	case a.Way == byRouter:
		o.say("\nLet your router forward TCP port 443 to port %s of this machine, and let %s point to your public IPv4 address. The server gets its certificate by itself.",
			"\nLeiten Sie im Router den TCP-Port 443 an Port %s dieses Rechners weiter. %s muss auf Ihre öffentliche IPv4-Adresse zeigen. Sein Zertifikat holt der Server selbst.", a.Port, a.Name)
	case a.Way == byTunnel:
		o.say("\nLet your tunnel pass https://%s on to:\n  http://%s", "\nLassen Sie Ihren Tunnel https://%s hierhin weiterreichen:\n  http://%s", a.Name, target)
	}
}

func (c *config) printLink(o Options, u units, running bool) {
	a := *c.answers
	link, again := a.Origin(a.Port)+"/approvals", o.ourCommand("passkey", a.Owner, "--config", u.Caddyfile)
	device := lang.New("on the device that you will approve with", "auf dem Gerät, mit dem Sie freigeben werden")
	if a.From == fromMachine {
		device = lang.New("on this machine", "auf diesem Rechner")
	}
	if slices.Contains(c.loaded.Handlers[0].Enrolled, a.Owner) {
		o.say("\nYou have a passkey. To add another:\n  %s\n\nThis is your start page:", "\nSie haben einen Passkey. So fügen Sie einen weiteren hinzu:\n  %s\n\nDas ist Ihre Startseite:", again)
	} else if invitation, err := o.Caddy.Invite(c.storage(), link, a.Owner); err != nil {
		o.say("\nNo passkey link could be made: %s\nTo try again:\n  %s", "\nDer Link für den Passkey ließ sich nicht erstellen: %s\nSo versuchen Sie es erneut:\n  %s", err, again)
		return
	} else {
		link = invitation
		open := lang.New("Now open it", "Öffnen Sie ihn jetzt")
		if !running {
			open = lang.New("Start the server first, as shown above. Then open the link", "Starten Sie zuerst den Server, wie oben gezeigt. Öffnen Sie dann den Link")
		}
		o.say("\nThe link below works for an hour. For a new one:\n  %s\n\n%s %s, and show it to no one. There you make a passkey, and the page leads you on to your first payment.",
			"\nDer Link unten gilt eine Stunde. Einen neuen erhalten Sie so:\n  %s\n\n%s %s, und zeigen Sie ihn niemandem. Dort legen Sie einen Passkey an, und die Seite führt Sie weiter bis zur ersten Überweisung.", again, open, device)
	}
	if a.From != fromMachine { // no phone gets to localhost
		fmt.Fprint(o.Stdout, "\n", qr.Text(link))
	}
	fmt.Fprintf(o.Stdout, "\n  %s\n", link)
}
