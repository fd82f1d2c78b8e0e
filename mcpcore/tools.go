package mcpcore

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// tools is the table that listing, permissions, the schema snapshot and
// docs/tools.md all come from. Each entry has a file of its own.
var tools = []*tool{
	getBalance,
	pendingTransfers,
	createTransfer,
	synchronize,
	listTransactions,
	summarizeTransactions,
	listPayees,
}

type tool struct {
	name, title, description string
	scope                    policy.Scope
	// A tool that changes nothing is read-only and idempotent.
	changes bool
	// reachesBank is MCP's "open world".
	reachesBank bool
	// pays marks the tool that refuses unknown arguments, and tells the model its limits.
	pays bool

	params []param
	output func() *jsonschema.Schema
	meta   mcp.Meta

	// run gives the result, which becomes one JSON object, or an error, whose text the model gets.
	run func(context.Context, *call) (any, error)
	// failed, if set, has the last word on any error, also on one from before run.
	failed func(*call, error) (any, error)
}

func (t *tool) definition() *mcp.Tool {
	return &mcp.Tool{
		Name: t.name, Title: t.title, Description: t.description, Meta: t.meta,
		InputSchema: inputSchema(t.params), OutputSchema: t.output(),
		Annotations: &mcp.ToolAnnotations{
			Title: t.title, ReadOnlyHint: !t.changes, IdempotentHint: !t.changes,
			DestructiveHint: new(t.changes), OpenWorldHint: new(t.reachesBank),
		},
	}
}
