package caddymodule

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"reflect"
	"sync"

	"github.com/caddyserver/caddy/v2"
	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
)

// source loads the server's Caddyfile, in the same way at the start and at each SIGUSR1.
type source struct {
	path string // empty for the built-in example

	mu      sync.Mutex
	running *caddy.Config
}

func (s *source) name() string { return cmp.Or(s.path, "Caddyfile.example") }

func (s *source) load() (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	name, content := s.name(), exampleCaddyfile
	switch {
	case s.path != "":
		if content, err = os.ReadFile(s.path); err != nil {
			return fmt.Errorf("%s: %w", settings.EnvCaddyfile, err)
		}
	case s.running != nil:
		return fmt.Errorf("this server has no %s, and variables need a restart", settings.EnvCaddyfile)
	}
	config, warnings, err := adaptCaddyfile(name, content)
	if err != nil {
		return err
	}
	useLogStreams(config)
	if err := caddy.Run(config); err != nil {
		return errors.Join(fmt.Errorf("%s does not load: %s", name, innermost(err)), s.undo(config))
	}
	s.running = config
	for _, w := range warnings {
		caddy.Log().Warn(w.Message, zap.String("file", w.File), zap.Int("line", w.Line))
	}
	return nil
}

// undo is needed because Caddy changes its log and its admin endpoint first, and leaves them so if the rest fails.
func (s *source) undo(failed *caddy.Config) error {
	if s.running == nil || reflect.DeepEqual(failed.Admin, s.running.Admin) && reflect.DeepEqual(failed.Logging, s.running.Logging) {
		return nil
	}
	return caddy.Run(s.running)
}

// reload is what Caddy calls at SIGUSR1.
func (s *source) reload(_, _ string) error {
	tell := findApply()
	err := s.load()
	tell(err)
	return err
}
