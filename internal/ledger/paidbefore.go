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
	// paidBeforeTime is for each of the two periods that are read. A payee is looked up while the user waits to pay.
	paidBeforeTime = 10 * time.Second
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
	// err is why the bookings before the day since were not read.
	err      error
	since    hibiscus.Date
	sawBatch bool
}

func newPaidBefore(r *reader) *paidBefore {
	return &paidBefore{reader: r, byIBAN: map[sepa.IBAN]*Payee{}}
}

// read goes back through a period for as long as it can.
func (p *paidBefore) read(ctx context.Context, days period) {
	ctx, cancel := context.WithTimeout(ctx, paidBeforeTime)
	defer cancel()
	var sent []hibiscus.Order
	if days.to == 0 {
		sent, _ = p.Hibiscus.Orders(ctx, hibiscus.OrderFilter{From: p.Today - unbookedDays, To: p.Today}) // the service may not be shared
	}
	for t, err := range p.bookings(ctx, p.visible, hibiscus.TransactionFilter{From: days.from, To: days.to}) {
		if p.err = err; err == nil {
			p.since, p.sawBatch = t.Date, p.sawBatch || t.mayBeBatch()
			p.add(t)
		}
	}
	p.addOrders(sent)
}

// readBatches finds those whom no booking names, since the bank booked their batch as one sum.
func (p *paidBefore) readBatches(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, asideWait)
	defer cancel()
	batches, _ := p.Hibiscus.Batches(ctx) // the service may not be shared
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
	if known != nil && known.LastPaid >= t.Date {
		if len(known.searched) < maxSpellings && !slices.Contains(known.searched, t.Counterparty) {
			known.searched = append(known.searched, t.Counterparty)
		}
		return
	}
	payee := newPayee(t.Counterparty, t.IBAN, t.bic, fromHistory)
	if payee.LastPaid, payee.LastAmount = t.Date, -t.Amount; t.Reversed {
		payee.Note = "The last transfer to this IBAN came back: ask the user whether it is still right."
	}
	if known != nil {
		payee.searched = append(payee.searched, known.searched...)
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
