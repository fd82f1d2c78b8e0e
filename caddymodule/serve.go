package caddymodule

import (
	_ "embed"
	"os"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/caddyserver/caddy/v2"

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
	// As Caddy's run does, so that the collector works harder before a container's cap is reached.
	_, _ = memlimit.Set(memlimit.WithProvider(memlimit.ApplyFallback(memlimit.FromCgroup, memlimit.FromSystem)))
	caddyfile := &source{path: s.Caddyfile}
	caddy.SetLastConfig(caddyfile.name(), "caddyfile", caddyfile.reload)
	caddy.TrapSignals()
	if err := caddyfile.load(); err != nil {
		return err
	}
	caddy.Log().Info("serving initial configuration")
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
