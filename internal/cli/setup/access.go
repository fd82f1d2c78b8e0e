package setup

import (
	"cmp"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"

	"golang.org/x/net/idna"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// askAccess asks what the assistant may do and from where, with the last answers as defaults.
func (iv interview) askAccess(last answers) error {
	a := last
	err := inOrder(
		func() error { return iv.askRights(&a, last) },
		func() error { return iv.askPlace(&a, last) },
		func() error { return iv.askOwner(&a) },
		func() error { return iv.askLanguage(&a, last) },
		func() error { return iv.askToken(&a) },
	)
	if err != nil {
		return err
	}
	// What the owner has since changed in the settings stays, unless an answer changes it.
	if a.host() != last.host() || last.From == "" {
		iv.values[settings.EnvHost], iv.values[keyPublishHost] = a.host(), a.host()
	}
	if a.Port != iv.value(settings.EnvPort) || a.Proxy != last.Proxy || last.From == "" {
		iv.values[settings.EnvPort], iv.values[keyPublishPort] = a.Port, a.Port
	}
	if a.inEdgeNetwork() {
		iv.values[keyPublishPort] = ""
		if !iv.joinsNetwork() {
			iv.addQuadletLine("Network=edge.network")
		}
	}
	iv.answers = &a
	return nil
}

func (iv interview) askPlace(a *answers, last answers) (err error) {
	a.Way, a.Name, a.Proxy = "", "", ""
	a.From, err = iv.choose(lang.New("From where will you use it?", "Von wo aus nutzen Sie ihn?"), last.From,
		option{fromMachine, lang.New("This machine", "Dieser Rechner"),
			lang.New("The assistant must run here. Approving works only in a browser on this machine, and not on your phone.",
				"Der Assistent muss hier laufen. Freigeben können Sie nur in einem Browser auf diesem Rechner, nicht am Handy.")},
		option{fromNetwork, lang.New("My network", "Mein Netzwerk"),
			lang.New("Any device at home, once you have installed a certificate on it. claude.ai and ChatGPT cannot get in.",
				"Jedes Gerät zu Hause, sobald Sie darauf ein Zertifikat installiert haben. claude.ai und ChatGPT kommen nicht herein.")},
		option{fromPhone, lang.New("My phone, from anywhere", "Mein Handy, von überall"),
			lang.New("Also with claude.ai or ChatGPT. The server is then on the internet, and needs a public name.",
				"Auch mit claude.ai oder ChatGPT. Der Server ist dann aus dem Internet erreichbar und braucht einen öffentlichen Namen.")})
	if err == nil && a.From == fromPhone {
		a.Way, err = iv.choose(lang.New("Calls from the internet come to port 443. How do they get here?", "Anfragen aus dem Internet kommen an Port 443 an. Wie gelangen sie hierher?"), last.Way,
			option{byProxy, lang.New("Through the web server or proxy that I already run", "Über den Webserver oder Proxy, den ich schon betreibe"),
				lang.New("You add one site to it, which setup prints.", "Sie ergänzen dort einen Eintrag, den Sie am Ende erhalten.")},
			option{byRouter, lang.New("My router forwards them", "Mein Router leitet sie weiter"),
				lang.New("You forward one port there. That needs a public IPv4 address of your own.", "Sie richten dort eine Portfreigabe ein. Dafür brauchen Sie eine eigene öffentliche IPv4-Adresse.")},
			option{byTunnel, lang.New("Through a tunnel that runs on this machine", "Über einen Tunnel, der auf diesem Rechner läuft"),
				lang.New("The router stays closed. The tunnel's operator may be able to read your bank data.", "Der Router bleibt zu. Der Betreiber des Tunnels kann unter Umständen Ihre Bankdaten mitlesen.")})
	}
	if a.From != last.From {
		last.Name = ""
	}
	switch {
	case err == nil && a.From == fromNetwork:
		a.Name, err = iv.ask(lang.New("The name of this machine in your network", "Name dieses Rechners in Ihrem Netzwerk"), cmp.Or(last.Name, localName()), parseName)
	case err == nil && a.From == fromPhone:
		a.Name, err = iv.ask(lang.New("The public name, such as bank.example.org", "Öffentlicher Name, etwa bank.example.org"), last.Name, parsePublicName)
	}
	if err == nil && a.Way == byProxy {
		a.Proxy, err = iv.ask(lang.New("The IP address that the proxy calls from", "IP-Adresse, von der aus der Proxy anfragt"), cmp.Or(last.Proxy, "127.0.0.1"), parseProxy)
	}
	if err != nil {
		return err
	}
	port := cmp.Or(iv.value(settings.EnvPort), "8000")
	if a.ServesTLS() != last.ServesTLS() {
		port = map[bool]string{true: "8443", false: "8000"}[a.ServesTLS()]
	}
	a.Port, err = iv.ask(lang.New("Port of this server; any free one will do", "Port dieses Servers; jeder freie ist recht"), port, func(text string) (string, error) {
		port, err := parsePort(text)
		ours := iv.found && (port == iv.value(settings.EnvPort) || port == iv.value(keyPublishPort))
		if err == nil && !ours && !a.inEdgeNetwork() && iv.isTaken(net.JoinHostPort(a.host(), port)) {
			return "", lang.Errorf("Another program on this machine has that port. Give another one.", "Diesen Port belegt hier schon ein anderes Programm. Nennen Sie einen anderen.")
		}
		return port, err
	})
	return err
}

func isTaken(address string) bool {
	listener, err := net.Listen("tcp", address)
	if err == nil {
		listener.Close()
	}
	return errors.Is(err, syscall.EADDRINUSE)
}

func localName() string {
	host, _ := os.Hostname()
	if name, err := parseName(host); err == nil {
		return name
	}
	name, _ := parseName(host + ".local")
	return name
}

// parseName takes a host name, also out of a pasted URL.
func parseName(text string) (string, error) {
	text = strings.TrimPrefix(strings.TrimPrefix(strings.ToLower(text), "https://"), "http://")
	text = strings.TrimSuffix(strings.TrimSuffix(strings.TrimSuffix(text, "/"), "/mcp"), ".")
	if _, err := netip.ParseAddr(strings.Trim(text, "[]")); err == nil {
		return "", lang.Errorf("That is an IP address, and passkeys and certificates need a name, such as bank.example.org.",
			"Das ist eine IP-Adresse. Passkeys und Zertifikate brauchen einen Namen, etwa bank.example.org.")
	}
	name, err := idna.Lookup.ToASCII(text)
	if _, invalid := settings.Host(name); err != nil || invalid != nil || !strings.Contains(name, ".") {
		return "", lang.Errorf("Give a name with a dot and without a port or path, such as bank.example.org.",
			"Geben Sie einen Namen mit Punkt an, ohne Port und Pfad, etwa bank.example.org.")
	}
	return name, nil
}

func parsePublicName(text string) (string, error) {
	name, err := parseName(text)
	if slices.ContainsFunc([]string{".local", ".lan", ".internal", ".home.arpa", ".fritz.box"}, func(end string) bool { return strings.HasSuffix(name, end) }) {
		return "", lang.Errorf("Only your network knows that name. Give the one from your domain, your dynamic DNS or your tunnel.",
			"Diesen Namen kennt nur Ihr Netzwerk. Nennen Sie den Ihrer Domain, Ihres DynDNS-Dienstes oder Ihres Tunnels.")
	}
	return name, err
}

func parseProxy(text string) (string, error) {
	address, err := publishHost(text)
	if ip, _ := netip.ParseAddr(address); err != nil || ip.IsUnspecified() {
		return "", lang.Errorf("Give one IP address: 127.0.0.1 if the proxy runs on this machine, or 10.89.100.2 in deploy/edge.network.",
			"Geben Sie eine IP-Adresse an: 127.0.0.1, wenn der Proxy auf diesem Rechner läuft, oder 10.89.100.2 in deploy/edge.network.")
	}
	return address, nil
}

func parsePort(text string) (string, error) {
	port, err := settings.Port(text)
	if number, _ := strconv.Atoi(port); err != nil || number < 1024 {
		return "", lang.Errorf("Give a port from 1024 to 65535: a service of an ordinary user cannot have a lower one.",
			"Geben Sie einen Port von 1024 bis 65535 an. Einen niedrigeren bekommt der Dienst eines gewöhnlichen Benutzers nicht.")
	}
	return port, nil
}

func (iv interview) askOwner(a *answers) (err error) {
	if !a.HasPages() {
		a.Owner = ""
		return nil
	}
	fallback := "owner"
	if settings.IsPlainName(iv.user) {
		fallback = iv.user
	}
	iv.say("\nYou sign in with a passkey: your fingerprint, face or PIN. It belongs to your name, so a new name needs a new one.",
		"\nSie melden sich mit einem Passkey an: Fingerabdruck, Gesicht oder PIN. Er gehört zu Ihrem Namen, ein neuer Name braucht also einen neuen.")
	a.Owner, err = iv.ask(lang.New("Your name", "Ihr Name"), cmp.Or(a.Owner, fallback), func(name string) (string, error) {
		if !settings.IsPlainName(name) || strings.HasPrefix(name, "-") {
			return "", lang.Errorf("Give one word of up to 64 letters, digits, dots, dashes or underscores.",
				"Geben Sie ein Wort an, aus höchstens 64 Buchstaben, Ziffern, Punkten, Binde- oder Unterstrichen.")
		}
		return name, nil
	})
	return err
}

// askLanguage asks only if the terminal's is not that of the notifications so far.
func (iv interview) askLanguage(a *answers, last answers) (err error) {
	change := last.From == ""
	if !change && a.HasPages() && cmp.Or(last.Language, "en") != iv.language {
		change, err = iv.confirm(lang.New("Notifications in English from now on?", "Benachrichtigungen künftig auf Deutsch?"), false)
	}
	if change {
		a.Language = iv.language
	}
	return err
}

// askToken makes a token unless apps sign in by themselves, or the owner keeps the last one.
func (iv interview) askToken(a *answers) error {
	if a.From == fromPhone {
		a.TokenHash = ""
		return nil
	}
	if a.TokenHash != "" {
		if renew, err := iv.confirm(lang.New("Replace the assistant's token? The old one then stops working.", "Token des Assistenten ersetzen? Das alte gilt dann nicht mehr."), false); err != nil || !renew {
			return err
		}
	}
	iv.token = settings.NewClientToken()
	a.TokenHash = fmt.Sprintf("%x", policy.Hash(iv.token))
	return nil
}
