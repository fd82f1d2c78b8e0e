package caddymodule

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/caddyconfig"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/demo"
)

func runDemo(ctx context.Context, listen string, once bool, out io.Writer) error {
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	return demo.Run(ctx, demo.Options{
		Listen: listen, Once: once, Out: out,
		Serve: load, Stop: caddy.Stop, Invite: invite,
	})
}

func load(caddyfile []byte) error {
	config, _, err := caddyconfig.GetAdapter("caddyfile").Adapt(caddyfile, nil)
	if err != nil {
		return err
	}
	return caddy.Load(config, true)
}
