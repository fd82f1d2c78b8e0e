package transfer_test

import (
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// bank has its own ledger. Hibiscus learns of it only from bookings.
type bank struct {
	payments []*payment
	// bookingDelay is how many days after a payment its booking is dated, and can be fetched.
	bookingDelay hibiscus.Date
	// bare bookings carry neither the end-to-end id nor the marker.
	bare bool
	// approvesLate, if set, tells when the user approves in the app what Hibiscus has given up on. Zero is never.
	approvesLate func() time.Duration
}

// payment is money that left the bank.
type payment struct {
	// source is the order, the batch, or for a payment made outside Hibiscus a record that is in no list.
	source  *record
	attempt *attempt // nil if no sync of this run carried it
	at      time.Time
	booking hibiscus.Transaction
	fetched time.Time
}

func (m *model) pay(source *record, a *attempt) *payment {
	p := &payment{source: source, attempt: a, at: time.Now(), booking: hibiscus.Transaction{
		Account: source.Account, Date: hibiscus.DateOf(time.Now()) + m.bookingDelay, Amount: -source.Amount,
		Name: source.Name, IBAN: source.IBAN, Purpose: source.Purpose,
	}}
	if !m.bare {
		p.booking.EndToEndID, p.booking.CustomerRef = source.EndToEndID, source.PaymentInfoID
	}
	if source.paid.IsZero() {
		source.paid = p.at
	}
	m.payments = append(m.payments, p)
	return p
}

// askInApp leaves an order with the bank, which pays it whenever it is approved.
func (m *model) askInApp(a *attempt) {
	if m.approvesLate != nil {
		if wait := m.approvesLate(); wait > 0 {
			m.after(wait, func() { m.pay(a.record, a) })
		}
	}
}

// fetch brings an account's bookings into Hibiscus.
func (m *model) fetch(account hibiscus.ID) {
	for _, p := range m.payments {
		if p.fetched.IsZero() && p.booking.Account == account && p.booking.Date <= hibiscus.DateOf(time.Now()) {
			p.booking.ID, p.fetched = hibiscus.ID(len(m.bookings)+1), time.Now()
			m.bookings = append(m.bookings, p.booking)
		}
	}
}
