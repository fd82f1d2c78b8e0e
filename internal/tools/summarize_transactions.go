package tools

import (
	"context"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/ledger"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

var summarizeTransactions = &Tool{
	Name:  "summarize_transactions",
	Title: "Sum up transactions",
	Description: "Adds up income and expenses to the cent, in total and by month, category or counterparty. Use it for questions like \"what did I spend on groceries this year?\". " +
		"Categories are the user's own, often German: group by category to see them. " +
		"Transfers between the user's own accounts are only in own_transfers. " + strangersText,
	Scopes: []policy.Scope{policy.Transactions},
	input:  func() input { return new(summaryInput) },
	output: outputSchema[ledger.Summary],
	meta:   showsChart,
}

type summaryInput struct {
	filter  ledger.Filter
	groupBy ledger.GroupBy
}

func (in *summaryInput) params() []param {
	return filterParams(&in.filter, choiceParam(&in.groupBy, "group_by", "Default: month.", ledger.ByMonth, ledger.ByCategory, ledger.ByCounterparty))
}

func (in *summaryInput) run(ctx context.Context, c *call) (any, error) {
	return c.ledger().Summarize(ctx, in.filter, in.groupBy)
}
