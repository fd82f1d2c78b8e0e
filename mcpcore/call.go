package mcpcore

import (
	"context"
	"encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tools"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// toolHandler connects a tool to the SDK.
func toolHandler(t *tools.Tool) mcp.ToolHandler {
	return func(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		c := callerOf(req)
		h, calls := c.handler, &c.load().calls
		defer calls.Add(-1)
		// The gate takes one payment of a client at a time, and its reads must not cost it that one.
		if pays := t.Pays && t.Changes; calls.Add(1) > maxCalls && !pays {
			h.trail.Write(audit.Record{Client: c.Client.Name, Tool: t.Name, Outcome: "busy"})
			return &mcp.CallToolResult{IsError: true, Content: []mcp.Content{&mcp.TextContent{Text: tooManyCalls}}}, nil
		}
		env := tools.Env{
			Client: c.Client, Hibiscus: c.hibiscus(), Reads: &c.load().reads, Syncs: &c.load().syncs, Trail: h.trail, Link: h.linkFile,
			Transfers: &h.state.transfers, Payer: c.payer(), Secrets: []string{h.config.Password, c.bearer},
		}
		if env.Payer.Tool = t.Name; h.approvals != nil {
			env.Site = h.approvals.URL.String()
		}
		if h.watch(); h.config.Passthrough {
			h.state.transfers.Lend(env.Hibiscus)
		}
		if t.ReachesBank {
			defer h.reportProgress(ctx, req, &env.Payer)()
		}
		answer, err := t.Call(ctx, env, req.Params.Arguments)
		if answer.Problem == hibiscus.ErrPassword && h.config.Passthrough {
			h.state.bearers.Forget(c.ID)
		}
		text := c.shown(answer)
		result := &mcp.CallToolResult{IsError: answer.IsError, Content: []mcp.Content{&mcp.TextContent{Text: string(text)}}}
		if answer.IsObject { // some clients show the model only the one, some only the other
			result.StructuredContent = json.RawMessage(text)
		}
		return result, err
	}
}

// payer gives the caller as package transfer needs it. Its calls go before waiting reads.
func (c *caller) payer() transfer.Caller {
	config := &c.handler.config
	return transfer.Caller{
		Clients: config.everyClient(), CanAsk: config.Approvals != "", DuplicateDays: max(*config.DuplicateDays, transfer.GuardOff),
		Hibiscus: c.hibiscus().Urgent(), Client: c.Client, SyncTimeout: config.SyncTimeout, Arrived: c.arrived, Trail: c.handler.trail,
	}
}

// watch has the watcher of this Hibiscus work for the handler, until that stops.
func (h *Handler) watch() {
	h.watching.Do(func() {
		config := &h.config
		station := orders.Station{
			Audience: config.Approvals + " " + config.Notify, Trail: h.trail,
			DuplicateDays: max(*config.DuplicateDays, transfer.GuardOff), ApprovalTimeout: config.ApprovalTimeout,
		}
		for _, client := range config.everyClient() {
			station.Clients = append(station.Clients, client.Name)
		}
		if !config.Passthrough {
			station.Hibiscus = h.hibiscus.WithPassword(config.Password)
		}
		h.state.transfers.Attach(h.stopped, station)
	})
}
