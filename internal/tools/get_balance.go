package tools

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/ledger"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

var getBalance = &Tool{
	Name:  "get_balance",
	Title: "Get account balances",
	Description: "Lists the user's accounts with their ids and balances. " +
		"Say a balance's as_of date. null is unknown, not zero. available includes the overdraft.",
	Scopes: []policy.Scope{policy.Balance},
	input:  func() input { return new(balanceInput) },
	output: outputSchema[balances],
}

type balanceInput struct {
	account hibiscus.ID
	iban    sepa.IBAN
	on      hibiscus.Date
}

func (in *balanceInput) params() []param {
	return []param{
		idParam(&in.account, "account_id", "Default: all."),
		parsedParam(&in.iban, "iban", "Only this account.", sepa.ParseIBAN),
		dateParam(&in.on, "on", "A past day, YYYY-MM-DD: the balances at its end."),
	}
}

func (*balanceInput) failed(_ *call, err error) (any, error) {
	wrong, _ := errors.AsType[argumentError](err)
	if slices.ContainsFunc(wrong, func(problem string) bool { return !strings.HasPrefix(problem, "on:") }) {
		err = fmt.Errorf("%w: %w", errNoAccount, err)
	}
	return nil, err
}

var errNoAccount = errors.New("No matching Hibiscus account found")

type balances struct {
	Count    int          `json:"count"`
	Accounts []accountRow `json:"accounts" jsonschema:"Each also has Hibiscus's own fields, such as id, bezeichnung (its label), name (its holder) and iban."`
	ledger.Freshness
}

type accountRow struct {
	Balance   *sepa.Amount  `json:"balance" jsonschema:"A decimal such as -1234.50, or null if unknown."`
	Available *sepa.Amount  `json:"available" jsonschema:"What can be spent, the overdraft included, or null if the bank does not say."`
	Currency  *string       `json:"currency"`
	AsOf      hibiscus.Date `json:"as_of" jsonschema:"The day of the balance, or null if the account was never synced."`
	Note      string        `json:"note,omitempty" jsonschema:"With on: why the balance is unknown or not certain."`
	fields    map[string]any
}

func (a accountRow) MarshalJSON() ([]byte, error) {
	type added accountRow
	return withFields(added(a), a.fields)
}

func (in *balanceInput) run(ctx context.Context, c *call) (any, error) {
	today := c.ledger().Today
	if in.on > today {
		return nil, fmt.Errorf("on: %s is after today (%s); list_recurring estimates a balance ahead", in.on, today)
	}
	accounts, err := c.Hibiscus.Accounts(ctx)
	if err != nil {
		return nil, err
	}
	view := c.Client.View(accounts)
	var rows []accountRow
	var asked []hibiscus.Account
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
			rows, asked = append(rows, row), append(asked, a)
		}
	}
	if rows == nil {
		return nil, errNoAccount
	}
	result := balances{Count: len(rows), Accounts: rows}
	if in.on == 0 || in.on == today {
		return result, nil
	}
	past, fresh, err := c.ledger().BalancesOn(ctx, accounts, asked, in.on)
	for i, balance := range past {
		rows[i].turnBack(balance)
	}
	result.Freshness = fresh
	return result, err
}

// turnBack drops Hibiscus's own figures, which are today's.
func (a *accountRow) turnBack(past ledger.PastBalance) {
	a.Balance, a.Available, a.AsOf, a.Note, a.fields = past.Balance, nil, past.Day, past.Note, maps.Clone(a.fields)
	maps.DeleteFunc(a.fields, func(name string, _ any) bool { return strings.HasPrefix(name, "saldo") })
}
