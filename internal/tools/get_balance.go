package tools

import (
	"context"
	"errors"
	"fmt"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

var getBalance = &Tool{
	Name:  "get_balance",
	Title: "Get account balances",
	Description: "Lists the user's bank accounts in Hibiscus with their ids and balances. Call it without arguments to see all of them. " +
		"A balance is that of the last sync with the bank, so say its as_of date. A null balance is unknown, not zero. available includes the overdraft.",
	Scopes: []policy.Scope{policy.Balance},
	input:  func() input { return new(balanceInput) },
	output: outputSchema[balances],
}

type balanceInput struct {
	account hibiscus.ID
	iban    sepa.IBAN
}

func (in *balanceInput) params() []param {
	return []param{
		idParam(&in.account, "account_id", "Only the account with this id."),
		parsedParam(&in.iban, "iban", "Only the account with this IBAN.", sepa.ParseIBAN),
	}
}

func (*balanceInput) failed(_ *call, err error) (any, error) {
	if _, ok := errors.AsType[argumentError](err); ok {
		err = fmt.Errorf("%w: %w", errNoAccount, err)
	}
	return nil, err
}

var errNoAccount = errors.New("No matching Hibiscus account found")

type balances struct {
	Count    int          `json:"count"`
	Accounts []accountRow `json:"accounts" jsonschema:"Each also has Hibiscus's own fields, such as id, bezeichnung (its label), name (its holder) and iban."`
}

type accountRow struct {
	Balance   *sepa.Amount  `json:"balance" jsonschema:"A decimal such as -1234.50, or null if unknown."`
	Available *sepa.Amount  `json:"available" jsonschema:"What can be spent, the overdraft included, or null if the bank does not say."`
	Currency  *string       `json:"currency"`
	AsOf      hibiscus.Date `json:"as_of" jsonschema:"The day of the balance, or null if the account was never synced."`
	fields    map[string]any
}

func (a accountRow) MarshalJSON() ([]byte, error) {
	type added accountRow
	return withFields(added(a), a.fields)
}

func (in *balanceInput) run(ctx context.Context, c *call) (any, error) {
	accounts, err := c.Hibiscus.Accounts(ctx)
	if err != nil {
		return nil, err
	}
	view := c.Client.View(accounts)
	var rows []accountRow
	var budget rowBudget
	for _, a := range accounts {
		if view.Sees(a.ID) && (in.account == 0 || in.account == a.ID) && (in.iban == "" || in.iban == a.IBAN) {
			if err := budget.spend(a.Fields); err != nil {
				return nil, err
			}
			row := accountRow{Balance: a.Balance, Available: a.Available, AsOf: a.AsOf, fields: view.Fields(a.Fields)}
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
