package ledger

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

const (
	// paidBeforeTime is short, since a payee is looked up while the user waits to pay.
	paidBeforeTime = 12 * time.Second
	// fewPayees are asked about one by one. For more, one list of all bookings is quicker.
	fewPayees = 5
	// maxSpellings is how many of an account's earlier names a search sees.
	maxSpellings = 10
	// unbookedDays is how far back a sent order is looked for, since its booking may not have come.
	unbookedDays = 30
)

// paidBefore collects the accounts to which the owner has made a transfer. A
// stranger can make a direct debit or a credit under any name, so those add none.
type paidBefore struct {
	*reader
	byIBAN map[sepa.IBAN]*Payee
	asked  map[hibiscus.TransactionFilter]bool
	// err is why the reading has ended early. since is how far back the list of all bookings had come.
	err   error
	since hibiscus.Date
}

// readPaidBefore asks Hibiscus for the payees that a text may mean, which is quick. It
// reads all bookings of three years only if those are many or none, since its search is literal.
func (r *reader) readPaidBefore(ctx context.Context, wanted *search, book []Payee) *paidBefore {
	p := &paidBefore{reader: r, byIBAN: map[sepa.IBAN]*Payee{}, asked: map[hibiscus.TransactionFilter]bool{}}
	ctx, cancel := context.WithTimeout(ctx, paidBeforeTime)
	defer cancel()
	p.readName(ctx, wanted.phrases[0].text)
	p.readOrders(ctx)

	found, fit := bestFitting(p.with(book), wanted)
	if fit < insideWord || len(found) > fewPayees || wanted.phrases[0].text == "" {
		p.read(ctx, hibiscus.TransactionFilter{From: p.Today - historyDays})
		return p
	}
	for _, payee := range found {
		if payee.usable {
			p.read(ctx, hibiscus.TransactionFilter{IBAN: payee.IBAN})
			p.readName(ctx, payee.Name)
		}
	}
	return p
}

func (p *paidBefore) readName(ctx context.Context, name string) {
	const shortest = 3 // or it is a part of most names
	if part := bills.SearchablePart(name); len(part) >= shortest {
		p.read(ctx, hibiscus.TransactionFilter{Name: part})
	}
}

func (p *paidBefore) read(ctx context.Context, f hibiscus.TransactionFilter) {
	if p.err != nil || p.asked[f] {
		return
	}
	p.asked[f] = true
	for t, err := range p.bookings(ctx, p.visible, f) {
		if p.err = err; err != nil {
			return
		}
		if p.add(t); f.From != 0 {
			p.since = t.Date
		}
	}
}

// readOrders finds those whom no booking names: it has not come yet, or is that of a whole batch.
// Hibiscus may share neither service.
func (p *paidBefore) readOrders(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, asideWait)
	defer cancel()
	recent, _ := p.Hibiscus.Orders(ctx, hibiscus.OrderFilter{From: p.Today - unbookedDays, To: p.Today})
	p.addOrders(recent)
	batches, _ := p.Hibiscus.Batches(ctx)
	for _, batch := range batches {
		p.addOrders(batch.Entries)
	}
}

func (p *paidBefore) addOrders(orders []hibiscus.Order) {
	for _, order := range orders {
		sent := order.Executed && order.Unreadable == "" && order.Due <= p.Today
		if sent && p.view.Sees(order.Account) && !p.holdsOneOf(order.Account, p.own[string(order.IBAN)]) {
			p.add(p.showOrder(order))
		}
	}
}

func (p *paidBefore) add(t Transaction) {
	iban := sepa.IBAN(t.IBAN)
	isFee := slices.Contains(p.own[t.IBAN], t.Account)
	if t.Amount >= 0 || t.card || t.directDebit || t.reversal || t.OwnTransfer || isFee || iban == "" || t.Counterparty == "" {
		return
	}
	known := p.byIBAN[iban]
	if known != nil && (known.LastPaid > t.Date || known.LastPaid == t.Date && known.booking >= t.ID) {
		if len(known.searched) < maxSpellings && !slices.Contains(known.searched, t.Counterparty) {
			known.searched = append(known.searched, t.Counterparty)
		}
		return
	}
	payee := newPayee(t.Counterparty, t.IBAN, t.bic, fromHistory)
	if payee.LastPaid, payee.LastAmount, payee.booking = t.Date, -t.Amount, t.ID; t.Reversed {
		payee.Note = "The last transfer to this IBAN came back: ask the user whether it is still right."
	}
	if known != nil {
		payee.searched = append(payee.searched, known.searched[:min(len(known.searched), maxSpellings)]...)
	}
	if payee.usable {
		p.byIBAN[iban] = &payee
	}
}

// with gives the address book with what was last paid to each, and then all others, the last paid first.
func (p *paidBefore) with(book []Payee) []Payee {
	all, others := slices.Clone(book), maps.Clone(p.byIBAN)
	for i, entry := range all {
		if paid := p.byIBAN[entry.IBAN]; paid != nil && entry.usable {
			all[i].LastPaid, all[i].LastAmount, all[i].Note = paid.LastPaid, paid.LastAmount, paid.Note
			all[i].searched = slices.Concat(entry.searched, paid.searched)
			delete(others, entry.IBAN)
		}
	}
	for _, payee := range slices.SortedFunc(maps.Values(others), func(a, b *Payee) int {
		return cmp.Or(cmp.Compare(b.LastPaid, a.LastPaid), cmp.Compare(bills.Fold(a.Name), bills.Fold(b.Name)), cmp.Compare(a.IBAN, b.IBAN))
	}) {
		all = append(all, *payee)
	}
	return all
}

// note is empty if all that was wanted has been read.
func (p *paidBefore) note() string {
	switch {
	case p.err == nil:
		return ""
	case p.since != 0 && errors.Is(p.err, hibiscus.ErrTimeout):
		return fmt.Sprintf("There was time only for the transfers from %s on. list_transactions with text and to finds older ones.", p.since)
	}
	return "Earlier transfers could not all be searched. " + p.err.Error()
}
