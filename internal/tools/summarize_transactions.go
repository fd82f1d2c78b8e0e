package tools

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/ledger"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// ChartURI names the page that draws a summary.
const ChartURI = "ui://hibiscus-mcp/summary.html"

var summarizeTransactions = &Tool{
	Name:  "summarize_transactions",
	Title: "Sum up transactions",
	Description: "Adds up income and expenses to the cent, in total and by month, category or counterparty. Use it for questions like \"what did I spend on groceries this year?\". " +
		"Categories are the user's own, often German: group by category to see them. " +
		"Transfers between the user's own accounts are only in own_transfers. " + strangersText,
	Scopes: []policy.Scope{policy.Transactions},
	input:  func() input { return new(summaryInput) },
	output: outputSchema[ledger.Summary],
	// The flat key is what older hosts read; clients without MCP Apps ignore both.
	meta: mcp.Meta{"ui": map[string]any{"resourceUri": ChartURI}, "ui/resourceUri": ChartURI},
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
