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

// reader reads bookings for one call, as the client may see them.
type reader struct {
	hibiscus *hibiscus.Client
	view     policy.View
	visible  []hibiscus.Account
	// own has the owner's accounts by IBAN and by national number.
	own map[string][]hibiscus.ID
}

func newReader(client *hibiscus.Client, accounts []hibiscus.Account, view policy.View) *reader {
	r := &reader{hibiscus: client, view: view, own: map[string][]hibiscus.ID{}}
	for _, account := range accounts {
		if view.Sees(account.ID) {
			r.visible = append(r.visible, account)
		}
		number, _ := account.Fields["kontonummer"].(string)
		bankCode, _ := account.Fields["blz"].(string)
		for _, name := range []string{string(account.IBAN), nationalName(number, bankCode)} {
			if name != "" {
				r.own[name] = append(r.own[name], account.ID)
			}
		}
	}
	return r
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
func (r *reader) show(t hibiscus.Transaction) Transaction {
	shown := Transaction{
		ID: t.ID, Account: t.Account, Date: t.Date, Amount: t.Amount,
		Counterparty: r.text(t.Name), IBAN: r.text(string(t.IBAN)), Purpose: r.text(t.Purpose), Category: r.text(t.Category),
	}
	others := r.own[string(t.IBAN)]
	if others == nil {
		others = r.own[nationalName(string(t.IBAN), t.BankCode)]
	}
	if others != nil {
		// Some banks name the account itself as the other party of fees and interest.
		shown.OwnTransfer = !slices.Contains(others, t.Account)
		if !slices.ContainsFunc(others, r.view.Sees) {
			shown.IBAN = ""
		}
	}
	return shown
}

func (r *reader) text(text string) string { return r.view.Text(visible(text)) }

// choose gives the account with that id, or for none all that are visible.
func (r *reader) choose(id hibiscus.ID) ([]hibiscus.Account, error) {
	if id == 0 {
		return r.visible, nil
	}
	i := slices.IndexFunc(r.visible, func(a hibiscus.Account) bool { return a.ID == id })
	if i < 0 {
		return nil, fmt.Errorf("account_id: No matching Hibiscus account found. Leave it out, or choose from: %s.", r.choices())
	}
	return r.visible[i : i+1], nil
}

func (r *reader) choices() string {
	var choices []string
	for _, account := range r.visible {
		choices = append(choices, fmt.Sprintf("%s (%q, %s)", account.ID, shorten(r.text(account.Label), maxLabel), currencyOf(account)))
	}
	return cmp.Or(strings.Join(choices, ", "), "none")
}

const defaultCurrency = "EUR"

func currencyOf(account hibiscus.Account) string {
	return cmp.Or(strings.ToUpper(visible(account.Currency)), defaultCurrency)
}
