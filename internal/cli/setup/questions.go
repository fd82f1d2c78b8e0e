package setup

import (
	"crypto/rand"
	"encoding/hex"
	"fmt"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
)

// askEachSetting asks for the variables themselves, and does not contact Hibiscus.
func (iv interview) askEachSetting() error {
	iv.say("A single - clears a value.")
	plain := func(name, label string) func() error {
		return func() error { return iv.askSetting(name, label) }
	}
	return inOrder(
		plain(settings.EnvUpstreamURL, "URL of Hibiscus"),
		plain(settings.EnvUpstreamPin, "SHA-256 fingerprint of its certificate, if you have it"),
		iv.askGateway,
		iv.askPassword,
		plain(settings.EnvScopes, "What a client may do (balance, transactions, transfer, sync)"),
		plain(settings.EnvDuplicateDays, "Days within which the same transfer counts as a duplicate"),
		plain(settings.EnvHost, "Address that the user service listens on"),
		plain(settings.EnvPort, "Port to listen on"),
		plain(keyPublishPort, "Host port that the container publishes"),
		iv.askNetwork,
		plain(settings.EnvCaddyfile, "Your own Caddyfile, for TLS or several clients"),
	)
}

func (iv interview) askSetting(name, label string) error {
	current, err := iv.normalise(name, iv.value(name))
	if err != nil {
		iv.say("The stored %v.", err)
	}
	for {
		answer, readErr := iv.read(fmt.Sprintf("%s [%s]: ", label, current))
		if readErr != nil {
			return readErr
		}
		switch answer {
		case "":
			answer = iv.value(name)
		case "-":
			answer = ""
		}
		if answer, err = iv.normalise(name, answer); err == nil {
			iv.values[name] = answer
			return nil
		}
		iv.say("%v.", err)
	}
}

func (iv interview) askGateway() error {
	iv.say("Clients can send a gateway token, so that they never learn the Hibiscus password.")
	choices, fallback := "(g)enerate one, (t)ype one, or (n)one", "g"
	stored, err := iv.normalise(settings.EnvGateway, iv.value(settings.EnvGateway))
	switch {
	case err != nil:
		iv.say("The stored %v.", err)
	case stored != "":
		choices, fallback = "(k)eep it, "+choices, "k"
	case iv.found:
		fallback = "n"
	}
	for {
		// Hidden, since this is where a token gets pasted by mistake.
		answer, err := iv.terminal.ReadPassword(fmt.Sprintf("Gateway token: %s [%s]: ", choices, fallback))
		if err != nil {
			return err
		}
		if answer = strings.ToLower(strings.TrimSpace(answer)); answer == "" {
			answer = fallback
		}
		switch {
		case stored != "" && (answer == "k" || answer == "keep"):
			return nil
		case answer == "g" || answer == "generate":
			iv.values[settings.EnvGateway] = newToken()
			iv.say("A new token will be in %s.", secretsFile)
			return nil
		case answer == "t" || answer == "type":
			return iv.askSecret(settings.EnvGateway, "Gateway token")
		case answer == "n" || answer == "none" || answer == "-":
			iv.values[settings.EnvGateway] = ""
			iv.say("Clients will send the Hibiscus password itself.")
			return nil
		}
		iv.say("Answer with one of the letters.")
	}
}

func (iv interview) askPassword() error {
	inCaddyfile := iv.value(settings.EnvCaddyfile) != "" && iv.value(settings.EnvPassword) != ""
	if iv.value(settings.EnvGateway) == "" && !inCaddyfile {
		return nil
	}
	return iv.askSecret(settings.EnvPassword, "Hibiscus password")
}

func (iv interview) askSecret(name, label string) error {
	prompt := label + " (hidden): "
	if iv.value(name) != "" {
		prompt = label + " (hidden) [keep]: "
	}
	for {
		answer, err := iv.terminal.ReadPassword(prompt)
		if err != nil {
			return err
		}
		if strings.TrimSpace(answer) == "" && iv.value(name) != "" {
			return nil
		}
		value, err := iv.normalise(name, answer)
		if err != nil {
			iv.say("%v.", err)
			continue
		}
		if value == "" || value == "-" {
			iv.say("The server needs this.")
			continue
		}
		again, err := iv.terminal.ReadPassword("Once more: ")
		if err != nil {
			return err
		}
		if again == answer {
			iv.values[name] = value
			return nil
		}
		iv.say("The two differ.")
	}
}

func (iv interview) askNetwork() error {
	if iv.joinsNetwork() {
		return nil
	}
	for {
		answer, err := iv.read("Podman network that the container shares with Hibiscus or a proxy []: ")
		if err != nil || answer == "" || answer == "-" {
			return err
		}
		if containerName.MatchString(answer) {
			iv.addQuadletLine("Network=" + answer)
			return nil
		}
		iv.say("That is not the name of a network: `podman network ls` lists them.")
	}
}

func newToken() string {
	token := make([]byte, 32)
	_, _ = rand.Read(token) // documented never to fail
	return hex.EncodeToString(token)
}
