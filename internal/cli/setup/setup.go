// Package setup writes the files that run Hibiscus MCP as a user Quadlet or a user service.
package setup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"

	"golang.org/x/term"
)

// Options says where setup works and whom it asks.
type Options struct {
	Dir      string              // the checkout; default: the working directory
	NoConfig bool                // ask nothing, and render the units from the files in Dir
	Stdin    *os.File            // questions are asked only if this is a terminal
	Stdout   io.Writer           // default: discarded
	Getenv   func(string) string // default: os.Getenv

	Caddy Caddy
	// Nested is true if our commands stand under the name hibiscus-mcp, as in any other Caddy.
	Nested bool

	// LookupEnv tells an empty variable from an unset one; default: os.LookupEnv.
	LookupEnv func(string) (string, bool)
	// Executable is the binary that the user service runs; default: this one.
	Executable string
}

// Run writes the settings and both units into o.Dir, and prints how to start them.
// If a setting is bad, it writes nothing.
func Run(o Options) error {
	if err := o.complete(); err != nil {
		return err
	}
	home := o.Getenv("HOME")
	configHome := cmp.Or(o.Getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	if !filepath.IsAbs(configHome) {
		return errors.New("HOME or XDG_CONFIG_HOME is not an absolute path: run setup from a login of the user who will run the service")
	}

	c, err := loadConfig(o.Dir, home)
	if err != nil {
		return err
	}
	switch {
	case o.NoConfig && !c.found:
		return fmt.Errorf("there is no %s, %s or %s in %s: run setup without --no-config first", secretsFile, configFile, containerFile, o.Dir)
	case o.NoConfig:
	case o.Stdin != nil && term.IsTerminal(int(o.Stdin.Fd())):
		c.takeEnvironment(o, false)
		if err := askAtTerminal(context.Background(), c, o); err != nil {
			return err
		}
	default:
		c.takeEnvironment(o, true)
	}
	return c.finish(o, configHome)
}

// finish checks the settings, writes the files and says what comes next.
func (c *config) finish(o Options, configHome string) error {
	// From here a signal stops setup before the first file is written, or not at all.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	defer stop()
	c.replaceNodeImage()
	if err := c.check(); err != nil {
		return err
	}

	outputs, err := c.prepareCaddyfile(o.Caddy)
	if err != nil {
		return err
	}
	for _, file := range settingsFiles {
		outputs = append(outputs, output{file.name, formatEnvFile(c.stored(file.name))})
	}
	u := c.units(o.Executable)
	for _, name := range []string{quadletFile, serviceFile} {
		unit, err := u.render(name)
		if err != nil {
			return err
		}
		outputs = append(outputs, unit)
	}
	if ctx.Err() != nil {
		return errCancelled
	}
	if u.Storage != "" { // a unit does not start without it
		if err := os.MkdirAll(u.Storage, 0o700); err != nil {
			return fmt.Errorf("%w: move what is in the way", err)
		}
	}
	if err := writeAll(o.Dir, outputs); err != nil {
		return err
	}
	c.noticePitfalls()
	c.printNextSteps(o, u, configHome)
	return nil
}

// command is what the owner types before the name of one of our commands.
func (o *Options) command() string {
	if o.Nested {
		return shellWord(o.Executable) + " hibiscus-mcp"
	}
	return shellWord(o.Executable)
}

// complete fills in the defaults and checks the two paths that go into the units.
func (o *Options) complete() (err error) {
	if o.Stdout == nil {
		o.Stdout = io.Discard
	}
	if o.Getenv == nil {
		o.Getenv = os.Getenv
	}
	if o.LookupEnv == nil {
		o.LookupEnv = os.LookupEnv
	}
	if o.Dir, err = filepath.Abs(o.Dir); err != nil {
		return err
	}
	if info, err := os.Stat(o.Dir); err != nil || !info.IsDir() {
		return fmt.Errorf("%s is not a folder: give --dir the path of the checkout", o.Dir)
	}
	if err := checkUnitPath(o.Dir); err != nil {
		return fmt.Errorf("the checkout %w", err)
	}
	if o.Executable == "" {
		if o.Executable, err = os.Executable(); err != nil {
			return err
		}
		if strings.Contains(o.Executable, "/go-build") && !strings.HasSuffix(o.Executable, ".test") {
			return errors.New("`go run` makes a binary that does not last, so no service can use it: run ./setup.sh")
		}
	}
	if err := checkUnitPath(o.Executable); err != nil {
		return fmt.Errorf("the binary %w", err)
	}
	return nil
}
