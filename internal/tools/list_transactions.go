package tools

import (
	"context"
	"fmt"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/ledger"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

var listTransactions = &Tool{
	Name:  "list_transactions",
	Title: "List transactions",
	Description: "Lists bookings, newest first, as of fetched_at: \"did the rent go out?\", \"who has paid?\". " +
		"count and total cover all matches, so never add rows up. " +
		"For a file or export, use limit 1 and give the user download_url, a CSV of all matches. " + strangersText,
	Scopes: []policy.Scope{policy.Transactions},
	input:  func() input { return new(transactionsInput) },
	output: outputSchema[ledger.Page],
}

type transactionsInput struct {
	filter ledger.Filter
	paging paging
}

func (in *transactionsInput) params() []param {
	return filterParams(&in.filter, in.paging.params(fmt.Sprintf("Rows. Default: %d.", ledger.DefaultLimit))...)
}

func (in *transactionsInput) run(ctx context.Context, c *call) (any, error) {
	page, err := c.ledger().List(ctx, in.filter, in.paging.limit, in.paging.cursor)
	if page.AddNote(in.paging.note()); c.Link == nil && page.NextCursor != nil && in.paging.limit == 1 && in.paging.cursor == "" {
		page.AddNote("There is no download_url: this server is not set up for files, which need approvals and no passthrough. Hibiscus itself can export bookings.")
	}
	return page, err
}
