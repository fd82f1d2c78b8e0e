package caddymodule

import (
	_ "embed"
	"errors"
	"os"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/caddyconfig"
	caddycmd "github.com/caddyserver/caddy/v2/cmd"
	"github.com/spf13/cobra"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/doctor"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
)

// exampleCaddyfile is a copy of the one at the top, which embed cannot reach. A test keeps them equal.
//
//go:embed Caddyfile.example
var exampleCaddyfile []byte

// serve returns only with an error: a signal ends the process.
func serve() error {
	s, err := settings.Read(os.Getenv)
	if err != nil {
		return err
	}
	// A Caddyfile's {$NAME:default} neither trims nor treats empty as unset.
	if err := setVariables(s.Environ()); err != nil {
		return err
	}
	if s.Caddyfile != "" {
		return runCaddyfile(s.Caddyfile)
	}
	caddy.TrapSignals()
	if err := load(exampleCaddyfile); err != nil {
		return err
	}
	select {}
}

func setVariables(variables map[string]string) error {
	for name, value := range variables {
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}

// runCaddyfile is Caddy's own run command, so that SIGUSR1 reloads the file.
func runCaddyfile(path string) error {
	// Caddy can misread a file as an empty config, which opens its admin endpoint.
	if content, err := doctor.ReadCaddyfile(path); err == nil {
		if _, err := readConfig(path, content); err != nil {
			return err
		}
	}
	run := new(cobra.Command)
	caddycmd.Commands()["run"].CobraFunc(run)
	if err := errors.Join(run.Flags().Set("config", path), run.Flags().Set("adapter", "caddyfile")); err != nil {
		return err
	}
	return run.RunE(run, nil)
}

func load(caddyfile []byte) error {
	config, _, err := caddyconfig.GetAdapter("caddyfile").Adapt(caddyfile, nil)
	if err != nil {
		return err
	}
	return caddy.Load(config, true)
}
