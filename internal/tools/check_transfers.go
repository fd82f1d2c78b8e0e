package tools

import (
	"context"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

var checkTransfers = &Tool{
	Name:  "check_transfers",
	Title: "Check bills before paying",
	Description: "Pays nothing: tells for each bill what create_transfers would do, whether it seems paid already, and what to heed, such as a changed IBAN. " +
		"Use it when the user shows you bills, asks whether they are paid, or a payee is new. Pass the notes on.",
	Scopes: []policy.Scope{policy.Transfer},
	Pays:   true,
	input:  func() input { return &checkInput{transfer.Request{Several: true}} },
	output: outputSchema[checkResult],
}

type checkInput struct{ transfer.Request }

type checkResult struct {
	Results []checkedBill `json:"results" jsonschema:"One for each bill, in the order given."`
	Total   sepa.Amount   `json:"total" jsonschema:"The sum of the bills that would be paid or wait for the owner."`
	Warning lang.Text     `json:"warning,omitzero" jsonschema:"Pass this on to the user."`
	besides
}

type checkedBill struct {
	Verdict     transfer.Reason `json:"verdict" jsonschema:"would_pay, or the reason that a payment would get."`
	Why         lang.Text       `json:"why,omitzero"`
	DuplicateOf *duplicateOf    `json:"duplicate_of,omitempty"`
	Notes       []note          `json:"notes,omitempty"`
}

func (in *checkInput) params() []param { return []param{billsParam(&in.Payments)} }

func (in *checkInput) run(ctx context.Context, c *call) (any, error) {
	plan, err := inTurn(ctx, c, longRead, func(ctx context.Context) (transfer.Plan, error) {
		return c.Transfers.Check(ctx, c.reader(), in.Request)
	})
	if err != nil {
		return nil, err
	}
	result := checkResult{Total: plan.Total, besides: c.besides(&plan)}
	for _, bill := range plan.Bills {
		result.Results = append(result.Results, checkedBill{bill.Verdict, whyNot(bill), c.duplicateOf(bill, &plan), notesOf(bill)})
	}
	if slices.Contains(plan.Unchecked, orders.UncheckedBookings) {
		result.Warning = noBookings
	}
	return result, nil
}
