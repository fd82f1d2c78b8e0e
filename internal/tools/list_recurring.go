package tools

import (
	"context"
	"fmt"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/ledger"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

var listRecurring = &Tool{
	Name:  "list_recurring",
	Title: "List recurring payments",
	Description: "Finds subscriptions, contracts and regular income, with new prices and arrears, and estimates each balance ahead: " +
		"\"will it last until payday?\". " + strangersText,
	Scopes: []policy.Scope{policy.Transactions},
	input:  func() input { return new(recurringInput) },
	output: outputSchema[ledger.Recurring],
	meta:   showsChart,
}

type recurringInput struct {
	account hibiscus.ID
	until   hibiscus.Date
}

func (in *recurringInput) params() []param {
	return []param{
		idParam(&in.account, "account_id", "Default: all."),
		dateParam(&in.until, "until", fmt.Sprintf("The outlook's last day, within a year. Default: %d days on.", ledger.DefaultOutlookDays)),
	}
}

func (in *recurringInput) run(ctx context.Context, c *call) (any, error) {
	return c.ledger().Recurring(ctx, in.account, in.until)
}
