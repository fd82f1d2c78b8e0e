package setup

import (
	"net"
	"os"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// conclude starts the server if that is wanted, and says what comes next. It says
// so after a failed start too, since a new token is shown only once.
func (c *config) conclude(o Options, u units) (err error) {
	o.say("The settings are saved in %s.", "Die Einstellungen sind in %s gespeichert.", c.dir)
	if _, err := os.Stat(c.ownCaddyfile()); err == nil && u.Caddyfile == "" {
		c.notice("The Caddyfile here is not used, so none of its limits hold. To use it, set %s=%s in %s.",
			"Das Caddyfile hier wird nicht verwendet, also gilt keines seiner Limits. Um es zu verwenden, setzen Sie %s=%s in %s.", settings.EnvCaddyfile, caddyfileName, configFile)
	}
	for _, notice := range c.notices {
		o.say("Notice: %s", "Hinweis: %s", notice)
	}

	variants := []option{{word: c.start}}
	if c.start == "" {
		variants = c.variants()
		o.say("\nThe server is not started with them yet.", "\nDer Server ist damit noch nicht gestartet.")
		for _, v := range variants {
			o.say("%s, this starts it:\n  %s", "%s starten Sie ihn so:\n  %s", v.text, c.startCommand(o, v.word))
		}
	} else if err = c.startServer(o, u); err != nil {
		err = lang.Errorf("the server did not start: %s\nTo try again:\n  %s", "Der Server ist nicht gestartet: %s\nSo versuchen Sie es erneut:\n  %s", err, c.startCommand(o, c.start))
	}
	for _, v := range variants {
		if v.word == asContainer {
			o.say("To check the container:\n  %s", "So prüfen Sie den Container:\n  %s", "podman exec "+u.ContainerName+" hibiscus-mcp doctor")
		} else {
			o.say("To check the user service:\n  %s", "So prüfen Sie den Dienst:\n  %s", o.ourCommand("doctor", "--dir", c.dir))
		}
	}
	if c.toDo != nil {
		o.say("\nStill to do in Hibiscus, which shares services under %s:", "\nNoch zu tun in Hibiscus, das seine Dienste unter %s freigibt:", `"System-Einstellungen ändern", "XML-RPC Einstellungen"`)
		for _, note := range c.toDo {
			o.say("   - %s", "   - %s", note)
		}
	}

	switch {
	case c.answers != nil:
		c.printGuide(o, u, c.start != "" && err == nil)
	case u.Caddyfile != "":
	case c.value(settings.EnvGateway) != "":
		o.say("\nClients send the token %s in %s as their bearer, to:\n  %s", "\nClients senden das Token %s aus %s als Bearer an:\n  %s", settings.EnvGateway, secretsFile, c.addresses(variants))
	default:
		o.say("\nClients send the Hibiscus password as their bearer, to:\n  %s", "\nClients senden das Hibiscus-Passwort als Bearer an:\n  %s", c.addresses(variants))
	}
	return err
}

func (c *config) startCommand(o Options, variant string) string {
	return o.ourCommand("setup", "--start="+variant, "--dir", c.dir)
}

// addresses gives a line for each variant.
func (c *config) addresses(variants []option) string {
	var lines []string
	for _, v := range variants {
		host, port := c.value(settings.EnvHost), c.value(settings.EnvPort)
		if v.word == asContainer && c.value(keyPublishPort) == "" {
			host = c.value(keyContainerName)
		} else if v.word == asContainer {
			host, port = c.value(keyPublishHost), c.value(keyPublishPort)
		}
		lines = append(lines, "http://"+net.JoinHostPort(host, port)+"/mcp ("+v.word+")")
	}
	return strings.Join(lines, "\n  ")
}

// ourCommand is one of this binary's, as the owner types it.
func (o Options) ourCommand(words ...string) string {
	command := shellWord(o.Executable)
	if o.Nested {
		command += " hibiscus-mcp"
	}
	for _, word := range words {
		command += " " + shellWord(word)
	}
	return command
}

func shellWord(word string) string {
	if word != "" && needsNoQuote.MatchString(word) {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
}
