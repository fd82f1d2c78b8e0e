package caddymodule

import (
	"context"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/modules/caddyevents"
)

// startWithConfig starts the handler once Caddy runs its config. That never
// happens for validate, or for a reload that fails, and these must end no grant or subscription, and move no order.
func (h *Handler) startWithConfig(ctx caddy.Context) error {
	events, err := ctx.App("events")
	if err != nil {
		return err
	}
	return events.(*caddyevents.App).On("started", onEvent(h.core.Start))
}

type onEvent func()

func (run onEvent) Handle(context.Context, caddy.Event) error {
	run()
	return nil
}
