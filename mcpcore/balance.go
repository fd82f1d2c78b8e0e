package mcpcore

import (
	"context"
	"errors"
	"fmt"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

var getBalance = &tool{
	name:  "get_balance",
	title: "Get account balances",
	description: "Lists the user's bank accounts in Hibiscus with their ids and balances. Call it without arguments to see all of them. " +
		"A balance is that of the last sync with the bank, so say its as_of date. A null balance is unknown, not zero.",
	scope: policy.Balance,
	params: []param{
		idParam("account_id", "Only the account with this id."),
		parsedParam("iban", "Only the account with this IBAN.", sepa.ParseIBAN),
	},
	output: outputSchema[balances],
	run:    readBalances,
	failed: func(_ *call, err error) (any, error) {
		if _, ok := errors.AsType[argumentError](err); ok {
			err = fmt.Errorf("%w: %w", errNoAccount, err)
		}
		return nil, err
	},
}

var errNoAccount = errors.New("No matching Hibiscus account found")

type balances struct {
	Count    int          `json:"count"`
	Accounts []accountRow `json:"accounts" jsonschema:"Each also has Hibiscus's own fields, such as id, bezeichnung (its label), name (its holder) and iban."`
}

type accountRow struct {
	Balance   *sepa.Amount  `json:"balance" jsonschema:"A decimal such as -1234.50, or null if unknown."`
	Available *sepa.Amount  `json:"available" jsonschema:"What can be spent, or null if the bank does not say."`
	Currency  *string       `json:"currency"`
	AsOf      hibiscus.Date `json:"as_of" jsonschema:"The day of the balance, or null if the account was never synced."`
	fields    map[string]any
}

func (a accountRow) MarshalJSON() ([]byte, error) {
	type added accountRow
	return withFields(added(a), a.fields)
}

func readBalances(ctx context.Context, c *call) (any, error) {
	accounts, err := c.hibiscus().Accounts(ctx)
	if err != nil {
		return nil, err
	}
	view, id, iban := c.client.View(accounts), arg[hibiscus.ID](c, "account_id"), arg[sepa.IBAN](c, "iban")
	var rows []accountRow
	var budget rowBudget
	for _, a := range accounts {
		if view.Sees(a.ID) && (id == 0 || id == a.ID) && (iban == "" || iban == a.IBAN) {
			if err := budget.spend(a.Fields); err != nil {
				return nil, err
			}
			row := accountRow{Balance: a.Balance, Available: a.Available, AsOf: a.AsOf, fields: a.Fields}
			if a.Currency != "" {
				row.Currency = &a.Currency
			}
			rows = append(rows, row)
		}
	}
	if rows == nil {
		return nil, errNoAccount
	}
	return balances{Count: len(rows), Accounts: rows}, nil
}
