package setup

import (
	"cmp"
	"errors"
	"regexp"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/doctor"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// errOtherAddress goes back to the first question.
var errOtherAddress = errors.New("ask for the address again")

// askHibiscus asks for address, certificate and password, and tries each as it is given.
func (iv interview) askHibiscus(withPassword bool) (err error) {
	address := cmp.Or(iv.value(settings.EnvUpstreamURL), "https://localhost:8080")
	for {
		if address, err = iv.ask(lang.New("Address of your Hibiscus Server", "Adresse Ihres Hibiscus-Servers"), address, parseAddress); err != nil {
			return err
		}
		if err := iv.tryAddress(address, withPassword); !errors.Is(err, errOtherAddress) {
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
	address, err := settings.URL(text)
	if err != nil {
		return "", lang.Errorf("That %s.", "Das %s.", err)
	}
	return ownPath.ReplaceAllString(address, "$1"), nil
}

// goOnIf goes back to the address unless the owner says yes.
func (iv interview) goOnIf(question lang.Text, fallback bool) error {
	if yes, err := iv.confirm(question, fallback); err != nil || !yes {
		return cmp.Or(err, errOtherAddress)
	}
	return nil
}

func (iv interview) tryAddress(address string, withPassword bool) error {
	stored := iv.found && address == iv.value(settings.EnvUpstreamURL)
	if strings.HasPrefix(address, "http:") {
		iv.say("Over http://, anyone on the way to Hibiscus can read its password. Hibiscus speaks https:// unless you have turned that off.",
			"Über http:// kann jeder auf dem Weg zu Hibiscus das Passwort mitlesen. Hibiscus spricht https://, sofern Sie das nicht abgeschaltet haben.")
		if err := iv.goOnIf(lang.New("Use http:// all the same?", "Trotzdem http:// verwenden?"), stored); err != nil {
			return err
		}
	}
	fingerprint, err := doctor.Reach(iv.ctx, iv.language, address)
	if err != nil {
		iv.show(lang.Of(err))
		return iv.offerUnchecked(address, stored, withPassword)
	}
	pin, err := iv.askPin(fingerprint)
	if err == nil && withPassword {
		address, err = iv.tryPassword(address, fingerprint)
	}
	if err == nil {
		iv.values[settings.EnvUpstreamURL], iv.values[settings.EnvUpstreamPin] = address, pin
	}
	return err
}

// offerUnchecked is for a Hibiscus that is down, or known by name only in a container network.
func (iv interview) offerUnchecked(address string, stored, withPassword bool) (err error) {
	if err := iv.goOnIf(lang.New("Keep this address unchecked?", "Diese Adresse ungeprüft übernehmen?"), stored); err != nil {
		return err
	}
	if strings.HasPrefix(address, "http:") {
		iv.values[settings.EnvUpstreamPin] = "" // there is no certificate
	}
	iv.values[settings.EnvUpstreamURL] = address
	iv.notice("Hibiscus was not checked. Once the server runs, the check below tells what is still to do.",
		"Hibiscus wurde nicht geprüft. Sobald der Server läuft, zeigt die Prüfung unten, was noch zu tun ist.")
	if withPassword {
		if iv.values[settings.EnvPassword], err = iv.askUncheckedPassword(); err != nil {
			return err
		}
	}
	return iv.askNetwork()
}

// askPin gives the fingerprint to store, or "".
func (iv interview) askPin(fingerprint string) (string, error) {
	stored, _ := iv.normalise(settings.EnvUpstreamPin, iv.value(settings.EnvUpstreamPin))
	if fingerprint == stored {
		return stored, nil
	}
	if stored != "" {
		iv.say("This server does not have the certificate that was remembered, so it may not be your Hibiscus. If you go on, it gets your password.",
			"Dieser Server hat nicht das gespeicherte Zertifikat. Vielleicht ist es nicht Ihr Hibiscus. Wenn Sie fortfahren, erhält er Ihr Passwort.")
		if err := iv.goOnIf(lang.New("Do you know that it has changed?", "Wissen Sie, dass es sich geändert hat?"), false); err != nil {
			return "", err
		}
	}
	if fingerprint == "" {
		return "", nil
	}
	iv.say("It answers, and shows this certificate:\n  %s\nIf that is remembered, no other server ever gets your password. Should Hibiscus get a new certificate, run setup again.",
		"Dort antwortet ein Server mit diesem Zertifikat:\n  %s\nWird es gespeichert, erhält nie ein anderer Server Ihr Passwort. Bekommt Hibiscus ein neues Zertifikat, starten Sie die Einrichtung erneut.", fingerprint)
	if pin, err := iv.confirm(lang.New("Remember the certificate?", "Zertifikat speichern?"), true); err != nil || !pin {
		return "", err
	}
	return fingerprint, nil
}

// askPassword gives the stored one for Enter.
func (iv interview) askPassword() (string, error) {
	stored, prompt := iv.value(settings.EnvPassword), lang.New("Hibiscus's master password (hidden)", "Master-Passwort von Hibiscus (unsichtbar)")
	if stored != "" {
		prompt = lang.Join(prompt, lang.New("[keep]", "[beibehalten]"))
	}
	for {
		password, err := iv.terminal.ReadPassword(prompt.In(iv.language) + ": ")
		if err != nil {
			return "", err
		}
		if password, err = iv.normalise(settings.EnvPassword, cmp.Or(strings.TrimSpace(password), stored)); err == nil && password != "" {
			return password, nil
		}
		iv.say("%s.", "%s.", cmp.Or(err, lang.Errorf("The server needs it to ask Hibiscus", "Der Server braucht es, um Hibiscus abzufragen")))
	}
}

func (iv interview) askUncheckedPassword() (string, error) {
	for {
		password, err := iv.askPassword()
		if err != nil || password == iv.value(settings.EnvPassword) {
			return password, err
		}
		again, err := iv.terminal.ReadPassword(lang.New("Once more: ", "Noch einmal: ").In(iv.language))
		if err != nil || strings.TrimSpace(again) == password {
			return password, err
		}
		iv.say("The two differ.", "Die beiden Eingaben sind verschieden.")
	}
}

// tryPassword sends it only to the server whose certificate the owner has just seen. It gives the address that took it.
func (iv interview) tryPassword(address, fingerprint string) (string, error) {
	for {
		password, err := iv.askPassword()
		if err != nil {
			return "", err
		}
		notes, err := doctor.SignIn(iv.ctx, iv.language, address, fingerprint, password)
		// An address from the browser ends so, but a proxy's prefix may too.
		if base, page := strings.CutSuffix(address, "/hibiscus"); page && !strings.HasSuffix(base, "/") && err != nil && !errors.Is(err, doctor.ErrPassword) {
			address = base
			notes, err = doctor.SignIn(iv.ctx, iv.language, address, fingerprint, password)
		}
		if err == nil {
			iv.values[settings.EnvPassword] = password
			iv.say("Hibiscus accepts the password.", "Hibiscus akzeptiert das Passwort.")
			iv.toDo = notes
			return address, nil
		}
		if iv.show(lang.Of(err)); !errors.Is(err, doctor.ErrPassword) {
			return "", errOtherAddress
		}
	}
}

func (iv interview) askNetwork() error {
	if iv.joinsNetwork() {
		return nil
	}
	iv.say("If Hibiscus runs in a container, name its Podman network. This server then joins it, as a container too.",
		"Läuft Hibiscus in einem Container, nennen Sie dessen Podman-Netzwerk. Dieser Server tritt ihm dann bei, ebenfalls als Container.")
	name, err := iv.ask(lang.New("Podman network, if any", "Podman-Netzwerk, falls vorhanden"), "", func(name string) (string, error) {
		if name != "" && !containerName.MatchString(name) {
			return "", lang.Errorf("That is not the name of a network: `podman network ls` lists them.", "Das ist kein Name eines Netzwerks. `podman network ls` zeigt sie an.")
		}
		return name, nil
	})
	if name != "" {
		iv.addQuadletLine("Network=" + name)
	}
	return err
}
