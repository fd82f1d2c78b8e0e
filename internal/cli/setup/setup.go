// Package setup writes the files that run Hibiscus MCP as a user Quadlet or a user service, and starts it.
package setup

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"syscall"

	"golang.org/x/term"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// Options says where setup works and whom it asks.
type Options struct {
	Dir      string   // the checkout; default: the working directory
	NoConfig bool     // ask nothing, and render the units from the files in Dir
	Start    string   // as NoConfig, and then start: "service", "container" or StartUsual
	Stdin    *os.File // questions are asked only if this is a terminal
	Stdout   io.Writer
	// LookupEnv is as os.LookupEnv.
	LookupEnv func(string) (string, bool)

	Caddy Caddy
	// Nested is true if our commands stand under the name hibiscus-mcp, as in any other Caddy.
	Nested bool

	// Executable is the binary that the user service runs; default: this one.
	Executable string

	screen
	command func(name string, args ...string) error
	isTaken func(address string) bool
}

// Run writes the settings and both units into o.Dir, and starts one or says how to.
// If a setting is bad, it writes nothing. It speaks the locale's language, also in its error.
func Run(o Options) error {
	err := o.complete()
	if err == nil {
		err = run(o)
	}
	if err != nil {
		return errors.New(lang.Of(err).In(o.language))
	}
	return nil
}

func run(o Options) error {
	home := o.getenv("HOME")
	configHome := cmp.Or(o.getenv("XDG_CONFIG_HOME"), filepath.Join(home, ".config"))
	if !filepath.IsAbs(configHome) {
		return lang.Errorf("HOME or XDG_CONFIG_HOME is not an absolute path: run setup from a login of the user who will run the service",
			"HOME oder XDG_CONFIG_HOME ist kein absoluter Pfad. Melden Sie sich als der Benutzer an, der den Dienst betreiben soll.")
	}

	c, err := loadConfig(o.Dir, home)
	if err != nil {
		return err
	}
	c.configHome, c.start = configHome, o.Start
	if o.Start == StartUsual {
		c.start = c.usualVariant()
	}
	switch {
	case o.NoConfig && !c.found:
		return lang.Errorf("there is no %s, %s or %s in %s: run setup without --no-config and --start first",
			"Es gibt weder %s noch %s noch %s in %s. Starten Sie die Einrichtung zuerst ohne --no-config und --start.", secretsFile, configFile, containerFile, o.Dir)
	case o.NoConfig:
	case o.Stdin != nil && term.IsTerminal(int(o.Stdin.Fd())):
		c.takeEnvironment(o, false)
		if err := askAtTerminal(c, o); err != nil {
			return err
		}
	default:
		c.takeEnvironment(o, true)
	}
	return c.finish(o)
}

// finish checks the settings, writes the files and says what comes next.
func (c *config) finish(o Options) error {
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
			return lang.Errorf("%s: move what is in the way", "%s: Verschieben Sie, was im Weg liegt.", err)
		}
	}
	if err := writeAll(o.Dir, outputs); err != nil {
		return err
	}
	return c.conclude(o, u)
}

func (o Options) getenv(name string) string { value, _ := o.LookupEnv(name); return value }

// complete fills in the defaults and checks the two paths that go into the units.
func (o *Options) complete() (err error) {
	if o.command == nil {
		o.command, o.isTaken = commandIn(os.Environ()), isTaken
	}
	o.screen, o.NoConfig = screen{o.Stdout, lang.FromEnvironment(o.getenv)}, o.NoConfig || o.Start != ""
	if !slices.Contains([]string{"", asService, asContainer, StartUsual}, o.Start) {
		return lang.Errorf("write --start, --start=service or --start=container", "Schreiben Sie --start, --start=service oder --start=container.")
	}
	if o.Dir, err = filepath.Abs(o.Dir); err != nil {
		return err
	}
	if info, err := os.Stat(o.Dir); err != nil || !info.IsDir() {
		return lang.Errorf("%s is not a folder: give --dir the path of the checkout",
			"%s ist kein Ordner. Geben Sie mit --dir den Ordner von Hibiscus MCP an.", o.Dir)
	}
	if err := checkUnitPath(o.Dir); err != nil {
		return lang.Errorf("the checkout %s", "Der Ordner %s", err)
	}
	if o.Executable == "" {
		if o.Executable, err = os.Executable(); err != nil {
			return err
		}
	}
	if err := checkUnitPath(o.Executable); err != nil {
		return lang.Errorf("the binary %s", "Das Programm %s", err)
	}
	return nil
}
