package tools

import (
	"context"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

var createTransfers = &Tool{
	Name:  "create_transfers",
	Title: "Pay several bills",
	Description: "Pays several bills with real money, in one call and one sync. Use it whenever the user asks you to pay more than one, under the rules of create_transfer. " +
		"Each bill gets its own result; one that seems paid already is skipped as a duplicate. Do what next_action says, and never repeat the call on your own.",
	Scopes:      []policy.Scope{policy.Transfer},
	Changes:     true,
	ReachesBank: true,
	Pays:        true,
	input:       func() input { return &transfersInput{transfer.Request{Several: true}} },
	output:      outputSchema[transfer.Several],
}

type transfersInput struct{ transfer.Request }

func (in *transfersInput) params() []param {
	return []param{billsParam(&in.Payments), resendParam(&in.Resend)}
}

func (in *transfersInput) run(ctx context.Context, c *call) (any, error) {
	return c.paid(c.Transfers.Pay(ctx, c.Payer, in.Request)).Together(), nil
}

func (in *transfersInput) failed(c *call, err error) (any, error) {
	answer := c.paid(c.refusal(in.Request, err)).Together()
	answer.Results = answer.Results[:len(in.Payments)] // none for a list that could not be read
	return answer, nil
}
