package setup

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/doctor"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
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
	variables := map[string]string{}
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
		return nil, fmt.Errorf("there is no %s in %s: give --dir the folder in which setup.sh ran", configFile, dir)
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
		if scopes, _ := settings.Normalise(settings.EnvScopes, ""); c.unedited && c.value(settings.EnvScopes) != scopes {
			c.notice("%s has no effect: the Caddyfile says what the assistant may do.", settings.EnvScopes)
		}
		return caddy.Load(c.environment(), path, content)
	})
	if c.answers == nil {
		c.loaded, err = load.File(path)
	} else {
		if _, err := c.lastAnswers(); err != nil {
			return nil, fmt.Errorf("%s was changed meanwhile, so nothing was written: run setup again", path)
		}
		content, renderErr := c.answers.caddyfile(c.storage())
		c.loaded, err = load(path, content)
		outputs, err = []output{{caddyfileName, content}}, errors.Join(renderErr, err)
	}
	switch {
	case err != nil && c.answers == nil && c.hasQuadletKey("Volume", "Mount", "Secret", "Environment", "EnvironmentFile"):
		c.notice("%v. That is fine only if it is for want of a file or variable that %s gives the container.", err, keyAdditionalLine)
	case err != nil:
		return nil, fmt.Errorf("%w; nothing was written", err)
	default:
		c.noticeCaddyfilePitfalls()
	}
	return outputs, nil
}

var (
	errEdited  = errors.New("the owner has edited the Caddyfile")
	errForeign = errors.New("the owner has written the Caddyfile")
)

// lastAnswers gives those in the checkout's Caddyfile, and none if there is no such file.
func (c *config) lastAnswers() (answers, error) {
	if _, err := os.Lstat(c.ownCaddyfile()); errors.Is(err, fs.ErrNotExist) {
		return answers{}, nil
	}
	content, _ := readSmallFile(c.ownCaddyfile())
	if a := readAnswers(content); a != nil {
		return *a, nil
	}
	if bytes.Contains(content, []byte("\n# setup ")) {
		return answers{}, errEdited
	}
	return answers{}, errForeign
}

func (c *config) usesOwnStorage() bool { return c.loaded != nil && c.loaded.Storage == c.storage() }

func (c *config) noticeCaddyfilePitfalls() {
	if len(c.loaded.Handlers) == 0 {
		c.notice("The Caddyfile has no hibiscus_mcp block, so it serves no assistant.")
	}
	for _, h := range c.loaded.Handlers {
		if h.Passkeys && c.loaded.DefaultStorage {
			c.notice("The service and the passkey command would look for passkeys in different folders. Add this global option to the Caddyfile: storage file_system %s", strconv.Quote(c.storage()))
		}
		for _, l := range h.Listeners {
			if isLowPort(l.Port) && !c.hasQuadletKey("Sysctl") {
				c.notice("The Caddyfile listens on port %s, which an ordinary user usually cannot. docs/deploy.md has three ways to port 443.", l.Port)
			}
		}
	}
}

func isLowPort(port string) bool {
	number, _ := strconv.Atoi(port)
	return number < 1024
}

// hasQuadletKey reports whether an additional line sets one of the keys.
func (c *config) hasQuadletKey(keys ...string) bool {
	return slices.ContainsFunc(c.quadletLines(), func(text string) bool {
		name, _, _ := strings.Cut(text, "=")
		return slices.Contains(keys, strings.TrimSpace(name))
	})
}
