package tools

import (
	"context"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

var synchronize = &Tool{
	Name:  "synchronize",
	Title: "Synchronize with the bank",
	Description: "Tells whether Hibiscus is synchronizing with the bank, or starts one sync and watches it for up to 30 seconds. " +
		"A sync refreshes balances and transactions, and also sends every due order, even one that the bank may already have. " +
		"Start one only when the user asks for it, and then do what next_action says.",
	Scopes:      []policy.Scope{policy.Sync},
	Changes:     true,
	ReachesBank: true,
	input:       func() input { return new(syncInput) },
	output: func() *jsonschema.Schema {
		schema := outputSchema[struct {
			syncState
			transfer.SyncResult
		}]()
		schema.Required = nil // each action gives its own part
		return schema
	},
}

type syncInput struct {
	action string
	resend []transfer.Ref
}

func (in *syncInput) params() []param {
	return []param{
		choiceParam(&in.action, "action", "status (the default) only looks. start starts a sync.", "status", "start"),
		resendParam(&in.resend),
	}
}

type syncState struct {
	Running bool `json:"running" jsonschema:"For status: whether a sync runs now."`
}

func (in *syncInput) run(ctx context.Context, c *call) (any, error) {
	if in.action == "start" {
		c.recorded = true
		result := c.Transfers.Synchronize(ctx, c.Payer, transfer.Request{Resend: in.resend})
		c.record.Outcome, c.record.Problem = result.Outcome(), result.Problem
		return result, nil
	}
	page, err := inTurn(ctx, c, shortRead, c.Hibiscus.Status)
	if err != nil {
		return nil, err
	}
	return syncState{Running: page.Running}, nil
}
