package mcpcore

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/words"
)

// reportProgress sends to's progress to a client that has asked for it, until
// stop. It has a goroutine of its own, so that a client that does not read
// cannot hold up the watch, the gate or the audit log.
func (h *Handler) reportProgress(ctx context.Context, req *mcp.CallToolRequest, to *transfer.Caller) (stop func()) {
	token := req.Params.GetProgressToken()
	if token == nil {
		return func() {}
	}
	messages, done := make(chan string, 1), make(chan struct{})
	to.Progress = func(run *synclog.Run) {
		select {
		case messages <- words.Progress(run):
		default:
		}
	}
	go func() {
		defer close(done)
		defer func() {
			if value := recover(); value != nil {
				h.trail.Panic(value)
			}
		}()
		step := 0.0
		for message := range messages {
			step++
			shown := callerOf(req).view().Text(message)
			// A client that has left changes nothing for the transfer.
			_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: step, Message: shown})
		}
	}()
	return func() {
		close(messages)
		<-done
	}
}
