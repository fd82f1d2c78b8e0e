package ledger

import (
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

// Transaction is a booking as the client may see it.
type Transaction struct {
	ID           hibiscus.ID   `json:"id"`
	Account      hibiscus.ID   `json:"account_id"`
	Date         hibiscus.Date `json:"date"`
	Amount       sepa.Amount   `json:"amount"`
	Counterparty string        `json:"counterparty"`
	IBAN         string        `json:"iban"`
	Purpose      string        `json:"purpose"`
	Category     string        `json:"category"`

	UltimateParty string `json:"ultimate_party,omitempty" jsonschema:"Who is behind the counterparty, such as a card payment's merchant."`
	Reference     string `json:"reference,omitempty" jsonschema:"The end-to-end id, where it adds something or the search found it."`
	Kind          string `json:"kind,omitempty" jsonschema:"The bank's word for the booking. Comes if name or purpose is missing, or the search found it."`
	MandateID     string `json:"mandate_id,omitempty" jsonschema:"Comes if the search found it."`
	CreditorID    string `json:"creditor_id,omitempty" jsonschema:"Comes if the search found it."`
	CustomerRef   string `json:"customer_reference,omitempty" jsonschema:"Comes if the search found it."`

	OwnTransfer bool `json:"own_transfer,omitempty" jsonschema:"The other party is another of the user's accounts."`
	Pending     bool `json:"pending,omitempty" jsonschema:"The bank has only announced it."`
	Reversed    bool `json:"reversed,omitempty" jsonschema:"It was undone (Storno) or sent back, or is what undid another booking of the period."`

	valueDate                        hibiscus.Date
	balance                          sepa.Amount
	bic                              string
	taggedIBAN                       sepa.IBAN
	card, onCardAccount, directDebit bool
	// reversal is set if it calls itself one.
	reversal bool
}

// show is the only way from a booking to a result or a filter, so that a search
// cannot find what a result would not show.
func (r *reader) show(t hibiscus.Transaction) Transaction {
	shown := Transaction{
		ID: t.ID, Account: t.Account, Date: t.Date, Amount: t.Amount,
		Counterparty: r.text(t.Name), IBAN: r.text(string(t.IBAN)), Purpose: r.text(t.Purpose), Category: r.text(t.Category),
		UltimateParty: r.text(t.UltimateParty), Reference: r.text(t.EndToEndID), Kind: r.text(t.Kind),
		MandateID: r.text(t.MandateID), CreditorID: r.text(t.CreditorID), CustomerRef: r.text(t.CustomerRef),
		valueDate: t.ValueDate, balance: t.Balance, bic: t.BankCode, card: t.Card, onCardAccount: r.cards[t.Account], directDebit: t.DirectDebit,
		taggedIBAN: t.TaggedIBAN, reversal: saysReversal(t),
	}
	if own := r.accountsNamedBy(t); own != nil && !slices.ContainsFunc(own, r.view.Sees) {
		shown.IBAN = ""
	}
	return shown
}

// showOrder gives an order as the booking that it would lead to.
func (r *reader) showOrder(o hibiscus.Order) Transaction {
	return r.show(hibiscus.Transaction{
		Account: o.Account, Date: o.Due, Amount: -o.Amount, Name: o.Name, IBAN: o.IBAN, BankCode: string(o.BIC), Purpose: o.Purpose, EndToEndID: o.EndToEndID,
	})
}

// payment gives it as package bills compares it.
func (t *Transaction) payment() bills.Payment {
	return bills.OfBooking(hibiscus.Transaction{
		Name: t.Counterparty, IBAN: sepa.IBAN(t.IBAN), TaggedIBAN: t.taggedIBAN, BankCode: t.bic, Purpose: t.Purpose, EndToEndID: t.Reference, Date: t.Date, Card: t.card,
	})
}

// searched gives the texts that a search sees.
func (t *Transaction) searched() texts {
	return append(texts{t.Counterparty}, slices.DeleteFunc(
		texts{t.IBAN, t.Purpose, t.UltimateParty, t.Reference, t.Kind, t.MandateID, t.CreditorID, t.CustomerRef},
		func(text string) bool { return text == "" })...)
}

// details are the texts that a row shows only where they add something.
func (t *Transaction) details() []*string {
	return []*string{&t.UltimateParty, &t.Reference, &t.Kind, &t.MandateID, &t.CreditorID, &t.CustomerRef}
}

// dropIdleDetails keeps the details that say something new, or why the row was found.
// hits counts how much of the search some texts have.
func (t *Transaction) dropIdleDetails(hits func(texts) int) {
	// A transfer's reference is often the invoice's number. A debit's is the collector's running number.
	const shortestReference = 4
	namesBill := !t.card && !t.directDebit && len(t.Reference) >= shortestReference && !strings.Contains(bills.Fold(t.Purpose), bills.Fold(t.Reference))
	telling := map[*string]bool{
		&t.UltimateParty: !strings.Contains(bills.Fold(t.Counterparty), bills.Fold(t.UltimateParty)),
		&t.Reference:     t.Purpose == "" || namesBill,
		&t.Kind:          t.Counterparty == "" || t.Purpose == "",
	}
	shown := texts{t.Counterparty, t.IBAN, t.Purpose}
	for _, detail := range t.details() {
		with := append(slices.Clip(shown), *detail)
		if *detail != "" && (telling[detail] || hits(with) > hits(shown)) {
			shown = with
		} else {
			*detail = ""
		}
	}
}

// party is who got or paid the money. For a card payment that is the merchant,
// whom banks give as "Name//Town/DE" behind the name of their card processor.
func (t *Transaction) party() string {
	merchant, _, _ := strings.Cut(t.UltimateParty, "/")
	if merchant != "" && (t.card || t.Counterparty == "" || strings.Contains(t.UltimateParty, "//")) {
		return strings.TrimSpace(merchant)
	}
	if t.Counterparty == "" && t.onCardAccount && t.Amount < 0 { // there the purpose is the merchant
		return t.Purpose
	}
	return t.Counterparty
}
