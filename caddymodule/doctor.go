package caddymodule

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/doctor"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/setup"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// runDoctor checks the service that was set up in dir, or else what serve would run here.
func runDoctor(ctx context.Context, dir string, testNotifications bool, out io.Writer) error {
	load := inspectAsServe
	if dir == "" && meansSetUpIn(".", os.Environ()) {
		dir = "."
	}
	if dir != "" {
		variables, err := setup.Environment(dir, os.Getenv("HOME"))
		if err != nil {
			return err
		}
		if variables[settings.EnvPassword] == "" { // passthrough: it may be given for this run
			delete(variables, settings.EnvPassword)
		}
		if err := setVariables(variables); err != nil {
			return err
		}
		load = func(path string, content []byte) (*doctor.Caddyfile, error) {
			return inspectAsService(nil, path, content)
		}
	}
	if !doctor.Run(ctx, doctor.Options{Getenv: os.Getenv, Load: load, Out: out, TestNotifications: testNotifications}) {
		return errors.New(lang.New("doctor found a fault", "doctor hat einen Fehler gefunden").In(lang.FromEnvironment(os.Getenv)))
	}
	return nil
}

// meansSetUpIn reports whether the files in dir are all that describes a server.
func meansSetUpIn(dir string, environ []string) bool {
	return setup.RanIn(dir) && !slices.ContainsFunc(environ, func(entry string) bool { return strings.HasPrefix(entry, "HIBISCUS_MCP_") })
}

func inspectAsServe(path string, content []byte) (*doctor.Caddyfile, error) {
	s, err := settings.Read(os.Getenv)
	if err := errors.Join(err, setVariables(s.Environ())); err != nil {
		return nil, err
	}
	return inspect(path, content)
}
