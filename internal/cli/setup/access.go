package setup

import (
	"cmp"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"strings"

	"golang.org/x/net/idna"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// askAccess asks what the assistant may do and from where, with the last answers as defaults.
func (iv interview) askAccess(last answers) error {
	a := last
	err := inOrder(
		func() error { return iv.askRights(&a) },
		func() error { return iv.askPlace(&a, last) },
		func() error { return iv.askOwner(&a) },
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

func (iv interview) askRights(a *answers) (err error) {
	a.May, err = iv.choose("What may the assistant do?", cmp.Or(a.May, mayAsk),
		option{mayRead, "Read balances and transactions"},
		option{mayAsk, "Read, and pay after I approve each payment"},
		option{mayPay, "Read, and pay alone up to a limit"})
	if err != nil || a.May != mayPay {
		a.Alone, a.Daily = "", ""
		return err
	}
	if a.Alone, err = iv.ask("Euros that it may pay alone; a larger payment waits for you", cmp.Or(a.Alone, "50.00"), parseEuros("0.01")); err != nil {
		return err
	}
	iv.say("Small payments add up, so there is a limit for the day. Approved payments count too.")
	a.Daily, err = iv.ask("Euros in one day", cmp.Or(a.Daily, "500.00"), parseEuros(a.Alone))
	return err
}

func parseEuros(least string) func(string) (string, error) {
	return func(text string) (string, error) {
		amount, err := sepa.ParseAmount(text)
		if lowest, _ := sepa.ParseAmount(least); err == nil && amount < lowest {
			err = fmt.Errorf("That is too little: give at least %s", least)
		}
		return amount.String(), err
	}
}

func (iv interview) askPlace(a *answers, last answers) (err error) {
	a.Way, a.Name, a.Proxy = "", "", ""
	a.From, err = iv.choose("From where?", last.From,
		option{fromMachine, "This machine"},
		option{fromNetwork, "My network"},
		option{fromPhone, "My phone: claude.ai or ChatGPT, over the internet"})
	if err == nil && a.From == fromPhone {
		a.Way, err = iv.choose("Those call a public name on port 443, on which this server cannot listen. How do they get here?", last.Way,
			option{byProxy, "Through the web server or proxy that I already run"},
			option{byRouter, "My router forwards port 443 to this machine"},
			option{byTunnel, "Through a tunnel that runs on this machine"})
	}
	if a.From != last.From {
		last.Name = ""
	}
	switch {
	case err == nil && a.From == fromNetwork:
		a.Name, err = iv.ask("The name of this machine in your network", cmp.Or(last.Name, localName()), parseName)
	case err == nil && a.From == fromPhone:
		a.Name, err = iv.ask("The public name, such as bank.example.org", last.Name, parsePublicName)
	}
	if err == nil && a.Way == byProxy {
		a.Proxy, err = iv.ask("The IP address that the proxy calls from", cmp.Or(last.Proxy, "127.0.0.1"), parseProxy)
	}
	if err != nil {
		return err
	}
	port := cmp.Or(iv.value(settings.EnvPort), "8000")
	if a.ServesTLS() != last.ServesTLS() {
		port = map[bool]string{true: "8443", false: "8000"}[a.ServesTLS()]
	}
	a.Port, err = iv.ask("Port to listen on", port, parsePort)
	return err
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
		return "", errors.New("That is an IP address, and passkeys and certificates need a name, such as bank.example.org")
	}
	name, err := idna.Lookup.ToASCII(text)
	if _, invalid := settings.Host(name); err != nil || invalid != nil || !strings.Contains(name, ".") {
		return "", errors.New("Give a name with a dot and without a port or path, such as bank.example.org")
	}
	return name, nil
}

func parsePublicName(text string) (string, error) {
	name, err := parseName(text)
	if slices.ContainsFunc([]string{".local", ".lan", ".internal", ".home.arpa", ".fritz.box"}, func(end string) bool { return strings.HasSuffix(name, end) }) {
		return "", errors.New("Only your network knows that name. Give the one from your domain, your dynamic DNS or your tunnel")
	}
	return name, err
}

func parseProxy(text string) (string, error) {
	address, err := publishHost(text)
	if ip, _ := netip.ParseAddr(address); err != nil || ip.IsUnspecified() {
		return "", errors.New("Give one IP address: 127.0.0.1 if the proxy runs on this machine, or 10.89.100.2 in deploy/edge.network")
	}
	return address, nil
}

func parsePort(text string) (string, error) {
	port, err := settings.Port(text)
	if err != nil || isLowPort(port) {
		return "", errors.New("Give a port from 1024 to 65535: a service of an ordinary user cannot have a lower one")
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
	a.Owner, err = iv.ask("Your name, for your passkey", cmp.Or(a.Owner, fallback), func(name string) (string, error) {
		if !settings.IsPlainName(name) || strings.HasPrefix(name, "-") {
			return "", errors.New("Give one word of up to 64 letters, digits, dots, dashes or underscores")
		}
		return name, nil
	})
	return err
}

// askToken makes a token unless apps sign in by themselves, or the owner keeps the last one.
func (iv interview) askToken(a *answers) error {
	if a.From == fromPhone {
		a.TokenHash = ""
		return nil
	}
	if a.TokenHash != "" {
		if renew, err := iv.confirm("Replace the assistant's token? The old one then stops working.", false); err != nil || !renew {
			return err
		}
	}
	iv.token = settings.NewClientToken()
	a.TokenHash = fmt.Sprintf("%x", policy.Hash(iv.token))
	return nil
}
