package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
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
	OwnTransfer  bool          `json:"own_transfer,omitempty" jsonschema:"The other party is another of the user's accounts."`
}

// books knows the owner's accounts, and which of them the client may see.
type books struct {
	hibiscus *hibiscus.Client
	view     policy.View
	visible  []hibiscus.Account
	// own has the accounts by each way in which a booking may name them.
	own map[string][]hibiscus.ID
}

func openBooks(client *hibiscus.Client, accounts []hibiscus.Account, view policy.View) *books {
	b := &books{hibiscus: client, view: view, own: map[string][]hibiscus.ID{}}
	for _, account := range accounts {
		if view.Sees(account.ID) {
			b.visible = append(b.visible, account)
		}
		number, _ := account.Fields["kontonummer"].(string)
		bankCode, _ := account.Fields["blz"].(string)
		for _, name := range []string{string(account.IBAN), nationalName(number, bankCode)} {
			if name != "" {
				b.own[name] = append(b.own[name], account.ID)
			}
		}
	}
	return b
}

// nationalName is how bookings from before SEPA name an account.
func nationalName(number, bankCode string) string {
	if number = strings.TrimLeft(number, "0"); number == "" || bankCode == "" {
		return ""
	}
	return bankCode + " " + number
}

// show is the only way from a booking to a result or a filter, so that a search
// cannot find what a result would not show.
func (b *books) show(t hibiscus.Transaction) Transaction {
	shown := Transaction{
		ID: t.ID, Account: t.Account, Date: t.Date, Amount: t.Amount,
		Counterparty: b.text(t.Name), IBAN: b.text(string(t.IBAN)), Purpose: b.text(t.Purpose), Category: b.text(t.Category),
	}
	others := b.own[string(t.IBAN)]
	if others == nil {
		others = b.own[nationalName(string(t.IBAN), t.BankCode)]
	}
	if others != nil {
		// Some banks name the account itself as the other party of fees and interest.
		shown.OwnTransfer = !slices.Contains(others, t.Account)
		if !slices.ContainsFunc(others, b.view.Sees) {
			shown.IBAN = ""
		}
	}
	return shown
}

func (b *books) text(text string) string { return b.view.Text(visible(text)) }

// choose gives the account with that id, or for none all that are visible.
func (b *books) choose(id hibiscus.ID) ([]hibiscus.Account, error) {
	if id == 0 {
		return b.visible, nil
	}
	i := slices.IndexFunc(b.visible, func(a hibiscus.Account) bool { return a.ID == id })
	if i < 0 {
		return nil, fmt.Errorf("account_id: No matching Hibiscus account found. Leave it out, or choose from: %s.", b.choices())
	}
	return b.visible[i : i+1], nil
}

func (b *books) choices() string {
	var choices []string
	for _, account := range b.visible {
		choices = append(choices, fmt.Sprintf("%s (%q, %s)", account.ID, shorten(b.text(account.Label), labelTokens), currencyOf(account)))
	}
	return cmp.Or(strings.Join(choices, ", "), "none")
}

const defaultCurrency = "EUR"

func currencyOf(account hibiscus.Account) string {
	return cmp.Or(strings.ToUpper(visible(account.Currency)), defaultCurrency)
}
