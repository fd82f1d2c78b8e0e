package transfer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

var (
	noScope          = &policy.Denial{Text: lang.New("The client that asked may no longer make transfers.", "Der anfragende Client darf nicht mehr überweisen.")}
	errNoSuchAccount = errors.New("account_id: Hibiscus has no such account; take the id from get_balance")
)

// judge gives the first reason not to store a bill, or nil. plan holds the bills before it.
//
// The limits that no payment uses up come first, so that a refusal tells nothing of hidden
// accounts. A duplicate comes before max_daily, so that the retry of a payment that used it
// up hears that it was made. The owner comes last, and is never asked what could not be paid.
func (h *history) judge(bill *Bill, request Request, plan Plan) *Result {
	wrong := func(err error) *Result { return new(invalid(request.about(len(plan.Bills), err))) }
	if denial := h.Client.View(h.accounts).CheckAccount(bill.Account); denial != nil {
		return new(Forbidden(denial))
	}
	known := slices.IndexFunc(h.accounts, func(a hibiscus.Account) bool { return a.ID == bill.Account })
	if known >= 0 {
		bill.From = h.accounts[known]
	}
	if currency := strings.ToUpper(strings.TrimSpace(bill.From.Currency)); currency != "" && currency != "EUR" {
		return wrong(fmt.Errorf("account_id: this account is in %.5q, and the bank would pay the amount in that currency; choose an account in euros", currency))
	}
	facts := policy.Payment{Amount: bill.Amount, Payee: bill.IBAN, AddressBook: h.addressBook}
	if denial := h.Client.CheckPayment(facts); denial != nil {
		return new(Forbidden(denial))
	}
	needsOwner := h.Client.NeedsApproval(facts) && h.Owner == ""
	// A single transfer gets Hibiscus's own refusal.
	if known < 0 && h.accounts != nil && (request.Several || needsOwner) {
		return wrong(errNoSuchAccount)
	}

	if refusal, err := h.refuseDuplicate(bill.Payment, request, plan); err != nil {
		return wrong(err)
	} else if refusal != nil {
		return refusal
	}

	spent, denial := h.spentToday()
	if denial == nil {
		denial = h.Client.CheckDaily(bill.Amount, spent+plan.Total)
	}
	switch {
	case denial != nil:
		return new(Forbidden(denial))
	case needsOwner:
		return &Result{Advice: Advice{Reason: ReasonApprovalRequired}}
	}
	return nil
}

// spentToday sums the orders that the client made today, whenever they are due
// and from whichever account, and its unclear stores.
func (h *history) spentToday() (sum sepa.Amount, unknown *policy.Denial) {
	client := clientTag(h.Client.Name)
	for _, e := range h.where(func(e *entry) bool { return e.made == h.today && e.maker == client }) {
		if sum += max(e.Amount, 0); e.amountUnknown() && h.Client.MaxDaily != nil {
			return 0, &policy.Denial{Text: lang.New(
				"The limit max_daily cannot be checked: order %s has no readable amount. The owner can correct or delete it in Hibiscus.",
				"Das Tageslimit (max_daily) ist nicht prüfbar: Auftrag %s hat keinen lesbaren Betrag. Er lässt sich in Hibiscus korrigieren oder löschen.").With(e.ID)}
		}
	}
	return sum, nil
}
