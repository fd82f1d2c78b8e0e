package caddymodule

import (
	"time"

	"github.com/caddyserver/caddy/v2"

	"github.com/hibiscus-mcp/hibiscus-mcp/mcpcore"
)

// states holds a sharedState for each Hibiscus, over all handlers and across reloads.
var states = caddy.NewUsagePool()

type sharedState struct{ *mcpcore.State }

func (s sharedState) Destruct() error {
	s.Close()
	return nil
}

// stateLingers is longer than any transfer.
const stateLingers = 2 * time.Minute

// releaseState does not wait for a running transfer: that would hold up the next
// reload, and with it a revocation. A config that returns to this Hibiscus
// meanwhile finds the same gate.
func releaseState(key string) {
	time.AfterFunc(stateLingers, func() { _, _ = states.Delete(key) }) // Destruct never fails
}

// introduceStates lets those find each other whose names lead to one Hibiscus.
func introduceStates() {
	var all []*mcpcore.State
	states.Range(func(_, state any) bool {
		all = append(all, state.(sharedState).State)
		return true
	})
	mcpcore.Introduce(all...)
}
