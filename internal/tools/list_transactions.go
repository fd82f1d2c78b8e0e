package tools

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/ledger"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

var listTransactions = &Tool{
	Name:  "list_transactions",
	Title: "List transactions",
	Description: "Lists the bookings on the user's accounts, newest first, as of the last sync with the bank. Use it for questions like \"did the rent go out?\". " +
		"count and total cover all matches, not only this page, so never add rows up yourself. " + strangersText,
	Scopes: []policy.Scope{policy.Transactions},
	input:  func() input { return new(transactionsInput) },
	output: outputSchema[ledger.Page],
}

type transactionsInput struct {
	filter ledger.Filter
	limit  int
	cursor string
	// zeroLimit comes from a client that fills in every field.
	zeroLimit bool
}

func (in *transactionsInput) params() []param {
	limit := countParam(&in.limit, "limit", 1, ledger.MaxLimit, fmt.Sprintf("Rows on this page. Default: %d.", ledger.DefaultLimit))
	read := limit.read
	limit.read = func(value json.RawMessage) error {
		if in.zeroLimit = strings.TrimSuffix(textOf(value), ".0") == "0"; in.zeroLimit {
			return nil
		}
		return read(value)
	}
	return filterParams(&in.filter, limit, wordParam(&in.cursor, "cursor", "The next_cursor of the page before. Repeat that call's filters with it."))
}

func (in *transactionsInput) run(ctx context.Context, c *call) (any, error) {
	page, err := c.ledger().List(ctx, in.filter, in.limit, in.cursor)
	if in.zeroLimit {
		page.AddNote("Left out because 0 was given: limit.")
	}
	return page, err
}
