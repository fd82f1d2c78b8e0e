package ledger

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// maxPayees is the most payees that one answer lists.
const maxPayees = 50

// Payee is an entry of the address book. A transfer takes its Name, IBAN and BIC as they are.
type Payee struct {
	Name     string    `json:"name"`
	IBAN     sepa.IBAN `json:"iban"`
	BIC      sepa.BIC  `json:"bic" jsonschema:"May be empty: a transfer needs none."`
	Category string    `json:"category,omitempty"`
	Comment  string    `json:"comment,omitempty"`
}

// Payees is the first of the matching payees, by name.
type Payees struct {
	Count  int     `json:"count" jsonschema:"Of all matches that can be paid, also those not listed."`
	Payees []Payee `json:"payees" jsonschema:"At most 50, by name."`
	Note   string  `json:"note,omitempty" jsonschema:"Tells of matches that are not listed."`
}

// Payees looks for text in the names, IBANs, categories and comments of the address book.
func (l Ledger) Payees(ctx context.Context, text string) (Payees, error) {
	if err := checkText("text", text); err != nil {
		return Payees{}, err
	}
	return ask(ctx, l, func(ctx context.Context, r *reader) (Payees, error) {
		addresses, err := l.Hibiscus.Addresses(ctx)
		if err != nil {
			return Payees{}, err
		}
		return r.payees(r.view.Addresses(addresses), newPhrase(text)), nil
	})
}

func (r *reader) payees(addresses []hibiscus.Address, wanted phrase) Payees {
	found, unusable := r.findPayees(addresses, wanted.in)
	var notes []string
	if len(found)+unusable == 0 && len(wanted.words) > 1 {
		if found, unusable = r.findPayees(addresses, wanted.wordsIn); len(found) > 0 {
			notes = append(notes, byWordsNote)
		}
	}
	slices.SortStableFunc(found, func(a, b Payee) int { return strings.Compare(fold(a.Name), fold(b.Name)) })

	listed := found[:min(len(found), maxPayees)]
	var remarks []*string
	budget := rowText * maxPayees
	for i, payee := range listed {
		remarks = append(remarks, &listed[i].Category, &listed[i].Comment)
		budget -= len(payee.Name)
	}
	fit(remarks, budget)

	if len(found) > len(listed) {
		notes = append(notes, fmt.Sprintf("Only the first %d of %d are listed; narrow the search with text.", len(listed), len(found)))
	}
	if unusable > 0 {
		notes = append(notes, fmt.Sprintf("Matching entries left out because their IBAN or name cannot be used in a transfer: %d. The owner can correct them in Hibiscus.", unusable))
	}
	return Payees{Count: len(found), Payees: listed, Note: strings.Join(notes, " ")}
}

func (r *reader) findPayees(addresses []hibiscus.Address, wanted func([]spelling) bool) (found []Payee, unusable int) {
	found = []Payee{}
	for _, address := range addresses {
		if address.ID == 0 { // an own account, which Hibiscus lists with the book
			continue
		}
		name := r.text(address.Name)
		payee := Payee{Name: sepaName(name), Category: r.text(address.Category), Comment: r.text(address.Comment)}
		if !wanted(spellAll(name, payee.Name, r.text(string(address.IBAN)), payee.Category, payee.Comment)) {
			continue
		}
		var err error
		if payee.IBAN, err = sepa.ParseIBAN(string(address.IBAN)); err != nil || payee.Name == "" {
			unusable++
			continue
		}
		payee.BIC, _ = sepa.ParseBIC(address.BIC) // a transfer needs none, but a wrong one would stop it
		found = append(found, payee)
	}
	return found, unusable
}

// sepaName gives as much of a name as a transfer can carry.
func sepaName(name string) string {
	if spelled, err := sepa.Text(name, sepa.MaxName); err == nil {
		return spelled
	}
	var out strings.Builder
	for _, r := range name {
		spelled, err := sepa.Text(string(r), sepa.MaxName)
		if err != nil {
			spelled = " "
		}
		out.WriteString(spelled)
	}
	name = visible(out.String())
	if utf8.RuneCountInString(name) > sepa.MaxName {
		name = strings.TrimSpace(string([]rune(name)[:sepa.MaxName]))
	}
	return name
}
