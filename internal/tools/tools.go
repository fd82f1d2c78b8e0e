// Package tools holds what a model can call: the table of tools, a file for each,
// and the one reader of their arguments. It knows no HTTP and no session.
package tools

import (
	"context"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// All is the table that listing, permissions, the schema snapshot and
// docs/tools.md come from.
var All = []*Tool{
	getBalance,
	pendingTransfers,
	createTransfer,
	createTransfers,
	checkTransfers,
	listTransfers,
	synchronize,
	listTransactions,
	summarizeTransactions,
	listPayees,
	listRecurring,
}

// Tool is one entry of the table.
type Tool struct {
	Name, Title, Description string
	// Scopes are those of which a client needs one.
	Scopes []policy.Scope
	// A tool that changes nothing is read-only and idempotent.
	Changes bool
	// ReachesBank is MCP's "open world". Such a tool reports progress.
	ReachesBank bool
	// Pays marks a tool that tells the model its limits, and refuses unknown
	// arguments: with a misspelt date it would pay today.
	Pays bool

	input  func() input
	output func() *jsonschema.Schema
	meta   mcp.Meta
}

// input is the struct of one call's arguments.
type input interface {
	// params binds each argument to its field.
	params() []param
	// run gives the result, which becomes one JSON object, or an error, whose text the model gets.
	run(context.Context, *call) (any, error)
}

// explainer is an input that has the last word on any error, also on one from
// before run. Its fields then hold the arguments that could be read.
type explainer interface {
	failed(*call, error) (any, error)
}

// Allows reports whether a client may see and call the tool.
func (t *Tool) Allows(client *policy.Client) bool { return slices.ContainsFunc(t.Scopes, client.Has) }

// Result describes the tool's result, with the meaning of its fields.
func (t *Tool) Result() *jsonschema.Schema { return t.output() }

// Definition gives the tool as tools/list shows it.
func (t *Tool) Definition() *mcp.Tool {
	result := outline(t.Result(), 0)
	result.Properties["attention"] = &jsonschema.Schema{Type: "string"} // every call can add it
	return &mcp.Tool{
		Name: t.Name, Title: t.Title, Description: t.Description, Meta: t.meta,
		InputSchema: objectParam(t.input().params()).schema(), OutputSchema: result,
		Annotations: &mcp.ToolAnnotations{
			Title: t.Title, ReadOnlyHint: !t.Changes, IdempotentHint: !t.Changes,
			DestructiveHint: new(t.Changes), OpenWorldHint: new(t.ReachesBank),
		},
	}
}
