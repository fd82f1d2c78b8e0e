package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

// maxPayees is the most payees that one answer lists.
const maxPayees = 50

const noPayeeNote = "None was found. The user's own accounts are in get_balance, and who has only sent money is no payee. For anyone else, ask the user for the IBAN."

// Where a payee is known from.
const (
	fromBook    = "addressbook"
	fromHistory = "history"
)

// Payee is an entry of the address book, or an account that was paid before. A transfer takes its Name, IBAN and BIC as they are.
type Payee struct {
	Name       string        `json:"name"`
	IBAN       sepa.IBAN     `json:"iban"`
	BIC        sepa.BIC      `json:"bic" jsonschema:"May be empty: a transfer needs none."`
	Category   string        `json:"category,omitempty"`
	Comment    string        `json:"comment,omitempty" jsonschema:"Left out for a client with accounts."`
	Source     string        `json:"source" jsonschema:"addressbook, or history for one who is only known from a transfer."`
	LastPaid   hibiscus.Date `json:"last_paid,omitempty" jsonschema:"The day of the last transfer to this IBAN."`
	LastAmount sepa.Amount   `json:"last_amount,omitempty" jsonschema:"Its amount, without a sign."`
	Note       string        `json:"note,omitempty" jsonschema:"Comes if this name has another IBAN too, or the last transfer came back."`

	// searched has its name first. usable is false if a transfer cannot take it.
	searched texts
	usable   bool
	// booking is that of the last transfer, or zero for an order.
	booking hibiscus.ID
}

// Payees is the first of the matching payees.
type Payees struct {
	Count  int     `json:"count" jsonschema:"Of all matches that can be paid, also those not listed."`
	Payees []Payee `json:"payees" jsonschema:"At most 50: the address book by name, and then the others, the last paid first."`
	Freshness
	Note string `json:"note,omitempty" jsonschema:"Tells of matches that are not listed."`
}

// Payees looks for text in the address book, and among those whom the owner has paid by transfer.
func (l Ledger) Payees(ctx context.Context, text string) (Payees, error) {
	if err := checkText("text", text); err != nil {
		return Payees{}, err
	}
	result, err := ask(ctx, l, func(ctx context.Context, r *reader) (Payees, error) { return r.payees(ctx, newSearch(text)) })
	return result, withAdvice(err, "Ask the user for the IBAN")
}

func (r *reader) payees(ctx context.Context, wanted *search) (Payees, error) {
	fetched := r.askFetches(ctx, r.visible)
	addresses, bookErr := r.Hibiscus.Addresses(ctx)
	if bookErr != nil && !errors.Is(bookErr, hibiscus.ErrNotShared) {
		return Payees{}, bookErr
	}
	book := r.bookPayees(r.view.Addresses(addresses))

	past := r.readPaidBefore(ctx, wanted, book)
	all := past.with(book)
	found, fit := bestFitting(all, wanted)
	if err := cmp.Or(bookErr, ctx.Err()); err != nil && (len(found) == 0 || ctx.Err() != nil) {
		return Payees{}, err
	}

	usable := slices.DeleteFunc(slices.Clone(found), func(p Payee) bool { return !p.usable })
	listed := append([]Payee{}, usable[:min(len(usable), maxPayees)]...)
	noteOtherIBANs(listed, all)
	fitRemarks(listed)

	var notes Findings
	notes.AddNote(ranking{text: fit}.note())
	if len(found) == 0 {
		notes.AddNote(noPayeeNote)
	}
	if len(usable) > len(listed) {
		notes.AddNote(fmt.Sprintf("Only the first %d of %d are listed; narrow the search with text.", len(listed), len(usable)))
	}
	if unusable := len(found) - len(usable); unusable > 0 {
		notes.AddNote(fmt.Sprintf("Matching entries left out because their IBAN or name cannot be used in a transfer: %d. The owner can correct them in Hibiscus.", unusable))
	}
	if bookErr != nil {
		notes.AddNote("The address book was not searched. " + bookErr.Error())
	}
	notes.AddNote(past.note())
	return Payees{Count: len(usable), Payees: listed, Freshness: r.freshness(ctx, fetched(), 0), Note: notes.Note}, nil
}

// bookPayees gives the entries of the address book, by name.
func (r *reader) bookPayees(addresses []hibiscus.Address) (book []Payee) {
	for _, address := range addresses {
		if address.ID == 0 { // an own account, which Hibiscus lists with the book
			continue
		}
		payee := newPayee(r.text(address.Name), r.text(string(address.IBAN)), address.BIC, fromBook)
		if payee.Category = r.text(address.Category); !r.Client.LimitsAccounts() { // a comment may speak of any account
			payee.Comment = r.text(address.Comment)
		}
		payee.searched = append(payee.searched, payee.Category, payee.Comment)
		book = append(book, payee)
	}
	slices.SortStableFunc(book, func(a, b Payee) int { return strings.Compare(bills.Fold(a.Name), bills.Fold(b.Name)) })
	return book
}

func newPayee(name, iban, bic, source string) Payee {
	payee := Payee{Name: sepaName(name), Source: source}
	payee.searched = texts{name, payee.Name, iban}
	payee.IBAN, _ = sepa.ParseIBAN(iban)
	payee.BIC, _ = sepa.ParseBIC(bic) // a transfer needs none, but a wrong one would stop it
	payee.usable = payee.IBAN != "" && payee.Name != ""
	return payee
}

// bestFitting gives all that have the text, whole words first. Only if none has are its words tried apart.
func bestFitting(all []Payee, wanted *search) (found []Payee, best fitness) {
	byFit := map[fitness][]Payee{}
	for _, payee := range all {
		fit := wanted.in(payee.searched).text(wanted.phrases[0])
		byFit[fit], best = append(byFit[fit], payee), max(best, fit)
	}
	if best == wordsApart {
		return byFit[wordsApart], best
	}
	return append(byFit[wholeWords], byFit[insideWord]...), best
}

// noteOtherIBANs says where one name has several IBANs, of which one was paid.
func noteOtherIBANs(listed, all []Payee) {
	paid := slices.DeleteFunc(slices.Clone(all), func(p Payee) bool { return !p.usable || p.LastPaid == 0 })
	slices.SortStableFunc(paid, func(a, b Payee) int { return cmp.Compare(b.LastPaid, a.LastPaid) })
	for i, payee := range listed {
		latest := slices.IndexFunc(paid, func(p Payee) bool { return p.IBAN != payee.IBAN && bills.SameName(p.Name, payee.Name) })
		if latest >= 0 {
			other := paid[latest]
			listed[i].Note = strings.TrimSpace(fmt.Sprintf("%s The IBAN changed, or there are two: this name was also paid at %s, last on %s. Ask the user which one is meant.",
				payee.Note, other.IBAN, other.LastPaid))
		}
	}
}

func fitRemarks(listed []Payee) {
	var remarks []*string
	budget := rowText * maxPayees
	for i, payee := range listed {
		remarks = append(remarks, &listed[i].Category, &listed[i].Comment)
		budget -= len(payee.Name)
	}
	fit(remarks, budget)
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
