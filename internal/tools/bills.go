package tools

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// maxResend is as many as a result names.
const maxResend = maxNamed

// billParams are the arguments of one bill, in all three tools that take one.
func billParams(p *transfer.Payment) []param {
	reference := parsedParam(&p.Reference, "reference",
		"Always give it: what identifies this one bill. Its invoice number, or else its period, such as 12/2026. Never a customer number.", parseReference)
	reference.most = sepa.MaxReference
	return []param{
		idParam(&p.Account, "account_id", "The account to pay from: its id from get_balance.").require("take the id from get_balance"),
		sepaTextParam(&p.Name, "recipient_name", sepa.MaxName, "The payee's name, exactly as their bank has it.").require("give the payee's name"),
		parsedParam(&p.IBAN, "recipient_iban", "The payee's IBAN. Copy it; never guess or mend it.", sepa.ParseIBAN).require("give the payee's IBAN"),
		parsedParam(&p.BIC, "recipient_bic", "The payee's BIC. Rarely needed.", sepa.ParseBIC),
		amountParam(&p.Amount, "amount", "Euros, with at most two decimals, such as 12.5.").require("give euros, such as 12.5"),
		sepaTextParam(&p.Purpose, "purpose", sepa.MaxPurpose, "The text that the payee sees. Letters, digits, spaces and ':?,-(+.)/&*$% only.").require("give the text that the payee will see"),
		reference,
		dateParam(&p.Date, "execution_date", "YYYY-MM-DD. The order waits in Hibiscus for a sync on or after this day. Leave it out to pay now."),
		boolParam(&p.Instant, "instant", "True for an instant payment, only if the user asks for one. Default: false."),
		parsedParam(&p.RepeatOf, "repeat_of", "Only after a refusal as a duplicate, and only if the user then confirms a second payment: the id in duplicate_of.", orders.ParseRef),
		boolParam(&p.NewIBAN, "new_iban", "Only after iban_changed, and only if the user then confirms the new IBAN."),
	}
}

// parseReference takes a model's words for "none" as none. As a reference, each would make all later bills duplicates.
func parseReference(text string) (string, error) {
	switch strings.Trim(strings.ToLower(text), "-–—.?()<>[] ") {
	case "", "n/a", "n.a", "na", "k.a", "nil", "null", "none", "unknown", "keine", "ohne", "unbekannt":
		return "", nil
	}
	return sepa.Reference(text)
}

// billsParam leaves the descriptions to create_transfer: a model pays for every word on every turn.
func billsParam(into *[]transfer.Payment) param {
	return listParam(into, "transfers", transfer.MaxBills, "1 to 20 bills, each with the arguments of create_transfer.", func(p *transfer.Payment) param {
		fields := billParams(p)
		for i := range fields {
			fields[i].doc = ""
		}
		return objectParam(fields)
	}).require("give a list of 1 to 20 bills")
}

func resendParam(into *[]transfer.Release) param {
	return listParam(into, "resend", maxResend, "Only if the user confirms that a failed order is unpaid: its resend_id, or the ids in in_doubt.",
		func(release *transfer.Release) param { return parsedParam(&release.Ref, "", "", orders.ParseRef) })
}

// pay carries a request out. Package transfer records it. A sync counts
// towards max_syncs unless the request has something for it to send.
func (c *call) pay(ctx context.Context, request transfer.Request) *transfer.Plan {
	today := hibiscus.DateOf(time.Now())
	if len(request.Releases) > 0 || request.Several || slices.ContainsFunc(request.Payments, func(p transfer.Payment) bool { return p.Date <= today }) {
		return c.paid(c.Transfers.Pay(ctx, c.Payer, request))
	}
	giveBack, denial := c.Syncs.Take(c.Client, time.Now())
	switch {
	case denial != nil && request.Sync:
		return c.refuse(request, denial)
	case denial != nil: // in a list, a bill that is not due starts no sync
		request.Several = true
		return c.pay(ctx, request)
	}
	plan := c.Transfers.Pay(ctx, c.Payer, request)
	if plan.Sync == nil {
		giveBack()
	}
	return c.paid(plan)
}

// refuse answers a request that did not get as far as the payment, or that ended in a panic.
func (c *call) refuse(request transfer.Request, err error) *transfer.Plan {
	if errors.Is(err, errPanic) { // it may have come after a store
		return c.paid(transfer.Unclear(request))
	}
	return c.paid(c.Payer.Refuse(request, err))
}

// paid makes it an error only where a retry cannot pay twice and a correction may help: clients retry errors.
func (c *call) paid(plan transfer.Plan) *transfer.Plan {
	mayBeMended := func(reason transfer.Reason) bool {
		return reason == transfer.ReasonInvalid || reason == transfer.ReasonRefused || reason == transfer.ReasonForbidden
	}
	c.isError = (len(plan.All()) > 0 || mayBeMended(plan.Reason)) && !slices.ContainsFunc(plan.All(), func(b *transfer.Bill) bool { return !mayBeMended(b.Verdict) })
	c.recorded, c.record.Outcome, c.record.Problem = true, plan.Outcome(), plan.Problem()
	return &plan
}

// reader gives the caller for a tool that only reads, and so waits in line with the other reads.
func (c *call) reader() transfer.Caller {
	reader := c.Payer
	reader.Hibiscus = c.Hibiscus
	return reader
}
