package tools

import (
	"context"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/ledger"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

var listPayees = &Tool{
	Name:  "list_payees",
	Title: "List payees",
	Description: "Finds name and IBAN for a transfer, in the address book and among those paid by transfer before. " +
		"Own accounts are in get_balance. If several fit, ask the user which; if none, ask for the IBAN. " + strangersText,
	Scopes: []policy.Scope{policy.Transactions},
	input:  func() input { return new(payeesInput) },
	output: outputSchema[ledger.Payees],
}

type payeesInput struct{ text string }

func (in *payeesInput) params() []param {
	return []param{textParam(&in.text, "text", ledger.MaxText, "A part of the name, IBAN, category or comment.")}
}

func (in *payeesInput) run(ctx context.Context, c *call) (any, error) {
	return c.ledger().Payees(ctx, in.text)
}
