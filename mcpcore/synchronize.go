package mcpcore

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

var synchronize = &tool{
	name:  "synchronize",
	title: "Synchronize with the bank",
	description: "Tells whether Hibiscus is synchronizing with the bank, or starts one sync and watches it for up to 30 seconds. " +
		"A sync refreshes balances and transactions, and also sends every due order, even one that the bank may already have. " +
		"Start one only when the user asks for it, and then do what next_action says.",
	scope:       policy.Sync,
	changes:     true,
	reachesBank: true,
	params: []param{
		choiceParam("action", "status (the default) only looks. start starts a sync.", "status", "start"),
	},
	output: func() *jsonschema.Schema {
		schema := outputSchema[struct {
			syncState
			transfer.SyncResult
		}]()
		schema.Required = nil // each action gives its own part
		return schema
	},
	run: func(ctx context.Context, c *call) (any, error) {
		if arg[string](c, "action") == "start" {
			return startSync(ctx, c), nil
		}
		page, err := seated(ctx, c, c.hibiscus().Status)
		if err != nil {
			return nil, err
		}
		return syncState{Running: page.Running}, nil
	},
}

type syncState struct {
	Running bool `json:"running" jsonschema:"For status: whether a sync runs now."`
}

func startSync(ctx context.Context, c *call) transfer.SyncResult {
	c.entry.event = "sync"
	starter := c.atDesk()
	defer c.reportProgress(ctx, &starter)()
	result := c.handler.state.desk.Synchronize(ctx, starter)
	c.entry.outcome, c.entry.problem = result.Outcome(), result.Problem
	return result
}
