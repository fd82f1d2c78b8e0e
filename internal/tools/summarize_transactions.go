package tools

import (
	"context"
	"fmt"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/ledger"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

var summarizeTransactions = &Tool{
	Name:  "summarize_transactions",
	Title: "Sum up transactions",
	Description: "Adds up income and expenses, in total and by group: \"what did I spend on groceries?\". " +
		"Categories are the user's own: group by category to see them. " +
		"Transfers between own accounts are only in own_transfers. " + strangersText,
	Scopes: []policy.Scope{policy.Transactions},
	input:  func() input { return new(summaryInput) },
	output: outputSchema[ledger.Summary],
	meta:   showsChart,
}

type summaryInput struct {
	filter  ledger.Filter
	groupBy ledger.GroupBy
	paging  paging
}

func (in *summaryInput) params() []param {
	groupBy := choiceParam(&in.groupBy, "group_by", "Default: month.", ledger.ByMonth, ledger.ByCategory, ledger.ByCounterparty)
	return append(filterParams(&in.filter, groupBy), in.paging.params(fmt.Sprintf("Groups, except months. Default: %d.", ledger.DefaultGroups))...)
}

func (in *summaryInput) run(ctx context.Context, c *call) (any, error) {
	summary, err := c.ledger().Summarize(ctx, in.filter, in.groupBy, in.paging.limit, in.paging.cursor)
	summary.AddNote(in.paging.note())
	return summary, err
}
