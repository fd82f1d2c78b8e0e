package transfer

import (
	"context"
	"errors"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// objection gives the first reason not to store, or nil. A twin comes before
// the limits, so that the retry of a payment that used them up hears that it
// was made. The owner comes last, and is never asked what could not be paid.
func (p *payment) objection(ctx context.Context) *Result {
	if denial := p.books.view.CheckAccount(p.Account); denial != nil {
		return new(Forbidden(denial))
	}
	if refusal := p.refuseTwin(); refusal != nil {
		return refusal
	}
	if refusal := p.applyLimits(ctx); refusal != nil {
		return refusal
	}
	if p.Client.NeedsApproval(p.Amount) && !p.Approved {
		return new(p.askOwner(ctx))
	}
	return nil
}

func (p *payment) applyLimits(ctx context.Context) *Result {
	facts := policy.Payment{Amount: p.Amount, Payee: p.IBAN, SpentToday: p.spentToday()}
	if p.Client.NeedsAddressBook(p.IBAN) {
		book, err := p.Hibiscus.Addresses(ctx)
		if err != nil {
			return new(unreachable(err))
		}
		facts.AddressBook = p.books.view.Addresses(book)
	}
	if denial := p.Client.CheckPayment(facts); denial != nil {
		return new(Forbidden(denial))
	}
	return nil
}

// spentToday sums the orders that the client made today, whenever they are due
// and from whichever account, and its unclear stores.
func (p *payment) spentToday() (sum sepa.Amount) {
	client := clientTag(p.Client.Name)
	count := func(order hibiscus.Order) {
		if made, tag := origin(order); made == p.today && tag == client {
			sum += max(order.Amount, 0)
		}
	}
	for _, order := range p.books.orders {
		count(order)
	}
	for _, store := range p.desk.unclear {
		count(store.order)
	}
	return sum
}

func (p *payment) askOwner(ctx context.Context) Result {
	accounts, err := p.Hibiscus.Accounts(ctx)
	if err != nil {
		return unreachable(err)
	}
	from := slices.IndexFunc(accounts, func(a hibiscus.Account) bool { return a.ID == p.Account })
	if from < 0 {
		return Invalid(errors.New("account_id: Hibiscus has no such account; take the id from get_balance"))
	}
	proposal := Proposal{Request: p.Request, From: accounts[from]}
	for _, order := range p.books.orders {
		if order.IBAN == p.IBAN && order.Executed {
			proposal.MostPaid = max(proposal.MostPaid, order.Amount)
		}
	}
	link, err := p.AskOwner(proposal)
	if err != nil {
		return Forbidden(&policy.Denial{
			English: "The limit approve_above applies, and the owner cannot be asked now: " + err.Error() + ".",
			German:  "Die Überweisung braucht eine Freigabe (approve_above), die derzeit nicht angefragt werden kann.",
		})
	}
	return approvalRequired(link)
}
