package setup

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/doctor"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// Caddy is what setup needs of the server.
type Caddy struct {
	// Load reads a Caddyfile as the service would, with these variables.
	Load func(variables map[string]string, path string, content []byte) (*doctor.Caddyfile, error)
	// Invite gives the link with which an owner adds a passkey.
	Invite func(storage, pages, owner string) (string, error)
}

func (c *config) ownCaddyfile() string { return filepath.Join(c.dir, caddyfileName) }

// storage is the one folder that both variants and the passkey command share.
func (c *config) storage() string { return filepath.Join(c.dir, storageFolder) }

// environment is the variables that the service gets.
func (c *config) environment() map[string]string {
	variables := map[string]string{settings.EnvScopes: c.value(settings.EnvScopes)}
	for _, l := range slices.Concat(c.stored(configFile), c.stored(secretsFile)) {
		if l.key != "" {
			variables[l.key] = l.value
		}
	}
	return variables
}

// RanIn reports whether dir holds the settings of a service.
func RanIn(dir string) bool {
	_, err := os.Stat(filepath.Join(dir, configFile))
	return err == nil
}

// Environment gives the variables of the service that was set up in dir.
func Environment(dir, home string) (map[string]string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return nil, err
	}
	c, err := loadConfig(dir, home)
	if err != nil {
		return nil, err
	}
	if !c.found {
		return nil, lang.Errorf("there is no %s in %s: give --dir the folder in which setup.sh ran",
			"Es gibt keine Datei %s in %s. Geben Sie mit --dir den Ordner an, in dem setup.sh lief.", configFile, dir)
	}
	if err := c.check(); err != nil {
		return nil, err
	}
	return c.environment(), nil
}

// prepareCaddyfile loads the file that the service will run, and gives it if it must be written.
func (c *config) prepareCaddyfile(caddy Caddy) (outputs []output, err error) {
	path := c.value(settings.EnvCaddyfile)
	if path == "" {
		return nil, nil
	}
	load := doctor.Loader(func(path string, content []byte) (*doctor.Caddyfile, error) {
		c.unedited = readAnswers(content) != nil
		scopes, _ := settings.Normalise(settings.EnvScopes, "")
		chosen := c.value(settings.EnvScopes) != scopes
		c.scopesUnused = !chosen && !bytes.Contains(content, []byte(settings.EnvScopes))
		if chosen && c.unedited {
			c.notice("%s has no effect, since the Caddyfile says what the assistant may do. Delete it from %s.",
				"%s hat keine Wirkung, denn das Caddyfile sagt, was der Assistent darf. Löschen Sie die Zeile in %s.", settings.EnvScopes, configFile)
		}
		return caddy.Load(c.environment(), path, content)
	})
	if c.answers == nil {
		c.loaded, err = load.File(path)
	} else {
		if _, mayWrite := c.lastAnswers(); !mayWrite {
			return nil, lang.Errorf("%s was changed meanwhile, so nothing was written: run setup again",
				"%s wurde inzwischen geändert, darum wurde nichts geschrieben. Starten Sie die Einrichtung erneut.", path)
		}
		content, renderErr := c.answers.caddyfile(c.storage())
		c.loaded, err = load(path, content)
		outputs, err = []output{{caddyfileName, content}}, errors.Join(renderErr, err)
	}
	switch {
	case err != nil && c.answers == nil && c.hasQuadletKey("Volume", "Mount", "Secret", "Environment", "EnvironmentFile"):
		c.notice("%s. That is fine only if it is for want of a file or variable that %s gives the container.",
			"%s. Das ist nur in Ordnung, wenn es an einer Datei oder Variablen liegt, die der Container über %s erhält.", err, keyAdditionalLine)
	case err != nil:
		return nil, lang.Errorf("%s; nothing was written", "Das Caddyfile hat einen Fehler, darum wurde nichts geschrieben: %s", err)
	case c.loaded.DefaultStorage && slices.ContainsFunc(c.loaded.Handlers, func(h doctor.Handler) bool { return h.Passkeys }):
		c.notice("The service and the passkey command would look for passkeys in different folders. Add this global option to the Caddyfile:\n  storage file_system %q",
			"Der Dienst und der Befehl passkey würden Passkeys in verschiedenen Ordnern suchen. Ergänzen Sie im Caddyfile diese globale Option:\n  storage file_system %q", c.storage())
	}
	return outputs, nil
}

// lastAnswers gives those in the checkout's Caddyfile. Setup may not write one that the owner has written or edited.
func (c *config) lastAnswers() (last answers, mayWrite bool) {
	content, _ := readSmallFile(c.ownCaddyfile())
	if a := readAnswers(content); a != nil {
		return *a, true
	}
	_, err := os.Lstat(c.ownCaddyfile())
	return answers{}, errors.Is(err, fs.ErrNotExist)
}

func (c *config) joinsNetwork() bool { return c.hasQuadletKey("Network", "Pod") }

// hasQuadletKey reports whether an additional line sets one of the keys.
func (c *config) hasQuadletKey(keys ...string) bool {
	return slices.ContainsFunc(c.quadletLines(), func(text string) bool {
		name, _, _ := strings.Cut(text, "=")
		return slices.Contains(keys, strings.TrimSpace(name))
	})
}
