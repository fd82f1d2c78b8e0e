package tools

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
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
	output:      outputSchema[severalResult],
}

type transfersInput struct{ transfer.Request }

func (in *transfersInput) params() []param {
	return []param{billsParam(&in.Payments), resendParam(&in.Releases)}
}

func (in *transfersInput) run(ctx context.Context, c *call) (any, error) {
	return in.answer(c, c.pay(ctx, in.Request)), nil
}

func (in *transfersInput) failed(c *call, err error) (any, error) {
	return in.answer(c, c.refuse(in.Request, err)), nil
}

type severalResult struct {
	Results []oneOfSeveral `json:"results" jsonschema:"One for each bill, in the order given."`
	synclog.Report
	advice
	ApprovalURL string `json:"approval_url,omitempty" jsonschema:"The one page where the owner approves all bills that wait."`
}

type oneOfSeveral struct {
	billResult
	Reason     transfer.Reason `json:"reason,omitempty" jsonschema:"Why it was not stored, as for create_transfer."`
	Message    string          `json:"message,omitempty" jsonschema:"Only where it differs from the call's."`
	NextAction string          `json:"next_action,omitempty" jsonschema:"Only where it differs from the call's."`
	Warning    lang.Text       `json:"warning,omitzero" jsonschema:"Pass this on to the user."`
}

// answer says once what holds for all bills, or for all that wait.
func (in *transfersInput) answer(c *call, plan *transfer.Plan) severalResult {
	all := severalResult{Results: []oneOfSeveral{}}
	bills := plan.Bills
	if len(bills) == 0 { // the list could not be read
		bills = []*transfer.Bill{{Verdict: plan.Reason, Err: plan.Err, Unclear: plan.Reason == ""}}
	}
	var results []paymentResult
	var waiting []*orders.Order
	count := map[string]int{}
	for _, bill := range bills {
		if results = append(results, c.result(bill, plan)); bill.Verdict == transfer.ReasonApprovalRequired {
			waiting = append(waiting, bill.Order)
		}
		count[bill.Outcome()]++
	}
	first := results[0]
	alike := first.Reason != "" && !slices.ContainsFunc(results, func(r paymentResult) bool { return r.Reason != first.Reason || r.Message != first.Message })
	alike = alike && (len(waiting) > 0 || !slices.ContainsFunc(results, func(r paymentResult) bool { return r.NextAction != first.NextAction }))
	settled := slices.DeleteFunc(slices.Clone(bills), func(b *transfer.Bill) bool { return alike || !c.repeatsSettled(b, plan.View) })
	if len(settled) == 1 {
		settled = nil
	}
	saidAt := map[note]int{}
	for i, r := range results[:len(plan.Bills)] {
		own := oneOfSeveral{r.billResult, r.Reason, r.Message, r.NextAction, r.Warning}
		if alike || bills[i].Stored || r.Reason == transfer.ReasonApprovalRequired || slices.Contains(settled, bills[i]) {
			if own.NextAction = ""; len(results) > 1 {
				own.Message = ""
			}
		}
		for n, note := range own.Notes {
			if first, said := saidAt[note]; said {
				own.Notes[n].Text = lang.Text{English: fmt.Sprintf("As bill %d.", first+1)}
			} else {
				saidAt[note] = i
			}
		}
		all.Results = append(all.Results, own)
	}

	all.Report, all.advice = first.Report, first.advice
	if !alike {
		all.Report, all.advice = plan.Report(), summed(count, len(results), plan.Report())
	}
	if len(settled) > 0 {
		all.NextAction += " " + settledAdvice
	}
	if len(waiting) > 0 {
		_, next := c.refusal(&transfer.Bill{Verdict: transfer.ReasonApprovalRequired, Order: waiting[0]}, plan)
		if all.ApprovalURL = c.link(orders.ListPage(waiting)); alike {
			all.NextAction = "Pass any notes on to the user. " + next
		} else {
			all.NextAction += " For those with the reason approval_required: " + next
		}
		if skipped := count[string(transfer.ReasonDuplicate)]; skipped > 0 {
			all.ApprovalURL += fmt.Sprint("?skipped=", skipped)
		}
	}
	if slices.ContainsFunc(results, func(r paymentResult) bool { return r.Held }) {
		all.NextAction += " " + heldAdvice
	}
	c.conclude(&all.advice, plan, in.Releases)
	return all
}

func summed(count map[string]int, bills int, sync synclog.Report) advice {
	message, rest := fmt.Sprintf("%d von %d Überweisungen gespeichert", count["stored"], bills), bills-count["stored"]
	for _, more := range []struct{ outcome, words string }{
		{"unclear", "unklar"}, {string(transfer.ReasonApprovalRequired), "zur Freigabe vorgelegt"}, {string(transfer.ReasonDuplicate), "als doppelt abgewiesen"},
		{string(transfer.ReasonIBANChanged), "wegen geänderter IBAN gestoppt"},
	} {
		if rest -= count[more.outcome]; count[more.outcome] > 0 {
			message += fmt.Sprintf(", %d %s", count[more.outcome], more.words)
		}
	}
	if rest > 0 {
		message += fmt.Sprintf(", %d nicht ausgeführt", rest)
	}
	return advice{
		Message:    message + ". " + cmp.Or(syncMessages[sync.SyncStatus], "Keine Synchronisierung gestartet."),
		NextAction: "Tell the user what became of each bill, with its warning and notes, and do what a bill's own next_action says.",
	}
}
