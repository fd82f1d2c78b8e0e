package setup

import (
	"cmp"
	"errors"
	"net/url"
	"regexp"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/doctor"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
)

// errOtherAddress goes back to the first question.
var errOtherAddress = errors.New("ask for the address again")

// askHibiscus asks for address, pin and password, and tries each as it is given.
func (iv interview) askHibiscus() error {
	address := cmp.Or(iv.value(settings.EnvUpstreamURL), "https://localhost:8080")
	for {
		var err error
		if address, err = iv.ask("Address of your Hibiscus Server", address, parseAddress); err != nil {
			return err
		}
		if err := iv.tryAddress(address); !errors.Is(err, errOtherAddress) {
			return err
		}
	}
}

var ownPath = regexp.MustCompile(`(//.+)/(webadmin|xmlrpc)$`)

// parseAddress also takes HOST:PORT, since Hibiscus speaks HTTPS unless it is told otherwise.
func parseAddress(text string) (string, error) {
	if !strings.Contains(text, "://") && strings.Contains(text, ":") {
		text = "https://" + text
	}
	address, err := settings.Normalise(settings.EnvUpstreamURL, text)
	if err != nil {
		return "", errors.New(strings.Replace(err.Error(), settings.EnvUpstreamURL, "That", 1))
	}
	return ownPath.ReplaceAllString(address, "$1"), nil
}

func (iv interview) tryAddress(address string) error {
	address = iv.preferTLS(address)
	fingerprint, err := doctor.Reach(iv.ctx, "en", address)
	if err != nil {
		iv.say("%v", err)
		return iv.offerUnchecked(address)
	}
	pin, err := iv.askPin(fingerprint)
	if err != nil {
		return err
	}
	notes, err := iv.tryPassword(address, fingerprint)
	if err != nil {
		return err
	}
	iv.values[settings.EnvUpstreamPin] = pin
	iv.say("Hibiscus accepts the password.")
	if notes != nil {
		iv.say("\nStill to do (Hibiscus shares services under \"System-Einstellungen ändern\", \"XML-RPC Einstellungen\"):\n  %s", strings.Join(notes, "\n  "))
		iv.notice("Hibiscus may not share all that is needed, as listed above. The check below tells when it does.")
	}
	return nil
}

// preferTLS keeps a mistyped http:// from sending the password in the clear.
func (iv interview) preferTLS(address string) string {
	secure, _ := url.Parse(address) // it has been checked
	if secure.Scheme != "http" {
		return address
	}
	// Without a port, the other scheme would lead to another server.
	if secure.Scheme = "https"; secure.Port() != "" {
		if _, err := doctor.Reach(iv.ctx, "en", secure.String()); err == nil {
			iv.say("It speaks HTTPS, so the address is %s.", secure)
			return secure.String()
		}
	}
	iv.say("Over http://, anyone on the way to Hibiscus can read its password.")
	return address
}

// offerUnchecked is for a Hibiscus that is down, or known by name only in a container network.
func (iv interview) offerUnchecked(address string) error {
	stored := iv.found && address == iv.value(settings.EnvUpstreamURL)
	if keep, err := iv.confirm("Keep this address unchecked?", stored); err != nil || !keep {
		return cmp.Or(err, errOtherAddress)
	}
	if strings.HasPrefix(address, "http:") {
		iv.values[settings.EnvUpstreamPin] = "" // there is no certificate
	}
	iv.values[settings.EnvUpstreamURL] = address
	iv.notice("Hibiscus was not checked. Once the server runs, the check below tells what to share there, and which certificate to pin.")
	return inOrder(func() error { return iv.askSecret(settings.EnvPassword, "Hibiscus password") }, iv.askNetwork)
}

// askPin gives the fingerprint to store, or "".
func (iv interview) askPin(fingerprint string) (string, error) {
	stored, _ := iv.normalise(settings.EnvUpstreamPin, iv.value(settings.EnvUpstreamPin))
	if fingerprint == stored {
		return stored, nil
	}
	if stored != "" {
		iv.say("This server does not have the certificate that was pinned, so it may not be your Hibiscus.")
		if trusted, err := iv.confirm("Do you know that it has changed?", false); err != nil || !trusted {
			return "", cmp.Or(err, errOtherAddress)
		}
	}
	if fingerprint == "" {
		return "", nil
	}
	iv.say("It answers, with the certificate %s.", fingerprint)
	if pin, err := iv.confirm("Pin it, so that no other server ever gets your password?", true); err != nil || !pin {
		return "", err
	}
	return fingerprint, nil
}

// tryPassword sends it only to the server whose certificate the owner has just seen.
func (iv interview) tryPassword(address, fingerprint string) (notes []string, err error) {
	stored := iv.value(settings.EnvPassword)
	for {
		prompt := "Hibiscus's master password (hidden): "
		if stored != "" {
			prompt = "Hibiscus's master password (hidden) [keep]: "
		}
		password, err := iv.terminal.ReadPassword(prompt)
		if err != nil {
			return nil, err
		}
		if strings.TrimSpace(password) == "" {
			password = stored
		}
		if password, err = iv.normalise(settings.EnvPassword, password); err != nil || password == "" {
			iv.say("%v.", cmp.Or(err, errors.New("The server needs it to ask Hibiscus")))
			continue
		}
		notes, err = doctor.SignIn(iv.ctx, "en", address, fingerprint, password)
		// An address from the browser ends so, but a proxy's prefix may too.
		if base, page := strings.CutSuffix(address, "/hibiscus"); page && !strings.HasSuffix(base, "/") && err != nil && !errors.Is(err, doctor.ErrPassword) {
			address = base
			notes, err = doctor.SignIn(iv.ctx, "en", address, fingerprint, password)
		}
		switch {
		case err == nil:
			iv.values[settings.EnvUpstreamURL], iv.values[settings.EnvPassword] = address, password
			return notes, nil
		case !errors.Is(err, doctor.ErrPassword):
			iv.say("%v", err)
			return nil, errOtherAddress
		}
		iv.say("%v", err)
	}
}
