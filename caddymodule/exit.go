package caddymodule

import (
	"context"
	"os"
	"time"

	"github.com/caddyserver/caddy/v2"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/backlog"
)

const (
	// lastAnswers is how long other requests get at the exit, once no payment runs.
	lastAnswers = 2 * time.Second
	// lastLines is how long the exit waits for a log that has stalled.
	lastLines = 5 * time.Second
)

func init() {
	caddy.OnExit(func(context.Context) {
		awaitPayments() // Caddy does not wait for one whose client has left
		if !backlog.Drain(lastLines) {
			os.Exit(caddy.ExitCodeFailedQuit) // the only way left to say that lines are lost
		}
	})
}

// hurryExit runs when a server shuts down. Caddy would wait for every request, a stranger's stalled one too.
func hurryExit() {
	if caddy.Exiting() {
		awaitPayments()
		time.AfterFunc(lastAnswers, connections.closeAll)
	}
}

func awaitPayments() {
	states.Range(func(_, state any) bool {
		state.(sharedState).Close()
		return true
	})
}
