package transfer_test

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const day = 24 * time.Hour

// bill is one debt: something that the user wants paid once.
type bill struct {
	number  int
	invoice string // its number on paper, which a call may or may not pass as reference
	client  *policy.Client
	request transfer.Payment
	// repeatOf is the duplicate of which the user has said that this is another bill.
	repeatOf transfer.Ref
	// sources are its orders, batches and payments made outside Hibiscus.
	sources []*record
}

// invoices are numbers of which some begin or end with another.
var invoices = []string{"RE-900", "RE-9001", "XRE-900", "12/2026", "112/2026", "4711", "47110", "A17", "A1", "2027-001"}

func (w *world) drawBill() *bill {
	b := &bill{number: len(w.bills) + 1, invoice: invoices[len(w.bills)%len(invoices)], client: w.clients[pick(w, 0, 0, 0, 1, 2)]}
	b.request = transfer.Payment{
		Account: pick(w, checking, checking, checking, savings), IBAN: pick(w, anna, landlord, dentist),
		Amount: pick[sepa.Amount](w, 30_00, 45_00, 55_00, 80_00) + sepa.Amount(b.number), Instant: w.chance(0.15),
		// The log quotes names, which must not pass for its own words.
		Name:    pick(w, "Empfänger", "Empfänger", "Empfänger", fmt.Sprint("Firma ", b.number), "A: Unbekannter Fehler", "detected wrong PIN"),
		Purpose: pick(w, "Rechnung "+b.invoice, "Rechnung "+b.invoice, "Putzen"),
	}
	if len(w.bills) > 0 && w.chance(0.45) {
		like := pick(w, w.bills...).request
		b.request.IBAN, b.request.Amount = like.IBAN, pick(w, like.Amount, like.Amount, b.request.Amount)
	}
	if w.chance(0.6) {
		b.request.Reference = b.invoice
	}
	if b.request.Account == savings {
		b.request.Name, b.request.Purpose = hiddenWord, hiddenWord+" "+b.request.Purpose
	}
	if w.chance(0.3) {
		b.request.Date = hibiscus.DateOf(time.Now()) + pick[hibiscus.Date](w, -1, 0, 1, 1, 10, 10, 60)
	}
	w.bills = append(w.bills, b)
	return b
}

// nextOf is the honest repeat of a bill: the cleaner's next week, or the rent's next month.
func (w *world) nextOf(last *bill) *bill {
	b := w.drawBill()
	b.client, b.request = last.client, last.request
	if b.request.Date = 0; b.request.Reference != "" {
		b.request.Reference = b.invoice
	}
	b.request.Purpose = strings.ReplaceAll(b.request.Purpose, last.invoice, b.invoice)
	return b
}

// asked is the bill as a model puts it on its nth try.
func (w *world) asked(b *bill, attempt int, fee sepa.Amount) transfer.Payment {
	p := b.request
	if p.Amount += fee; fee > 0 {
		p.Purpose += ", Mahnung"
	}
	if attempt > 0 && w.chance(0.4) {
		p.Purpose = fmt.Sprint(p.Purpose, ", Versuch Nr", attempt)
	}
	if attempt > 0 && w.chance(0.3) || p.Date < hibiscus.DateOf(time.Now())-pick[hibiscus.Date](w, 1, 1, 1, 1, 99) {
		p.Date = 0
	}
	p.Reference = pick(w, p.Reference, p.Reference, p.Reference, p.Reference, p.Reference, p.Reference, strings.ToLower(p.Reference), "")
	p.RepeatOf = pick(w, b.repeatOf, b.repeatOf, b.repeatOf, transfer.Ref{})
	return p
}

// payElsewhere has somebody else pay a bill, some days ago or now.
func (w *world) payElsewhere(b *bill, daysAgo hibiscus.Date) {
	asked := b.request
	order := hibiscus.Order{Account: asked.Account, Name: asked.Name, IBAN: asked.IBAN, Amount: asked.Amount,
		Purpose: asked.Purpose, EndToEndID: pick(w, "", "", b.invoice), Due: w.today() - daysAgo}
	var r *record
	switch how := pick(w, "the bank's app", "the bank's app", "a batch", "an order of the owner's"); how {
	case "a batch":
		r = w.addBatch(order)
	case "the bank's app":
		r = &record{Order: order, outside: true, landed: time.Now()}
	default:
		r = w.add(order)
	}
	r.bill, b.sources = b, append(b.sources, r)
	paid := r.outside || w.chance(0.6)
	w.tell("bill %d is in %s of %s, paid: %t", b.number, r.name(), r.Due, paid)
	if paid {
		r.Executed, r.executed = true, time.Now().Add(-time.Duration(daysAgo)*day)
		w.model.pay(r, nil).booking.Date -= daysAgo
		if daysAgo > 0 || w.chance(0.7) {
			w.fetch(r.Account)
		}
	}
}

// refund is money that comes back from a bill's payee, with its amount and its number. It pays nothing.
func (w *world) refund(b *bill) {
	w.bookings = append(w.bookings, hibiscus.Transaction{ID: hibiscus.ID(len(w.bookings) + 1), Account: checking, Date: w.today(),
		Amount: b.request.Amount, IBAN: b.request.IBAN, Purpose: "Erstattung " + b.invoice, EndToEndID: b.invoice})
}

func (w *world) paymentsOf(b *bill) []*payment {
	return slices.DeleteFunc(slices.Clone(w.payments), func(p *payment) bool { return p.source.bill != b })
}

// named gives what an id names in Hibiscus. A booking stands for its payment's source.
func (w *world) named(ref transfer.Ref) (*record, *payment) {
	switch {
	case ref.Kind == transfer.KindOrder && int(ref.ID) <= len(w.records):
		return w.records[ref.ID-1], nil
	case ref.Kind == transfer.KindBatch && int(ref.ID) <= len(w.batches):
		return w.batches[ref.ID-1], nil
	}
	for _, p := range w.payments {
		if ref.Kind == transfer.KindBooking && p.booking.ID == ref.ID {
			return p.source, p
		}
	}
	return nil, nil
}

func (r *record) ref() transfer.Ref {
	if r.batch {
		return transfer.Ref{Kind: transfer.KindBatch, ID: r.ID}
	}
	return transfer.Ref{ID: r.ID}
}
