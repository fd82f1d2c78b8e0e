package transfer

import (
	"errors"
	"fmt"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
)

// MaxBills is the most that one request holds.
const MaxBills = 20

// Request is what a caller asks to be paid.
type Request struct {
	Payments []Payment
	// Several marks a list of bills, even of one. A sync then starts only if one is due.
	Several bool
	// Releases are orders to approve or to send again.
	Releases []Release
	// Sync asks for a sync for its own sake.
	Sync bool
	// Announced, if set, is all that the owner was told that the sync sends besides.
	Announced *[]orders.Ref
}

// Release is a decision to send an order. It names the attempt, and holds for no other.
type Release struct {
	Ref orders.Ref

	// The rest is the owner's. Version is that of the order as it was shown.
	Version string
	// Date, and the Amount of a waiting bill, replace the order's if they are set.
	Amount sepa.Amount
	Date   hibiscus.Date
	// Again is the [Duplicate.Latest] that is to be paid again on purpose.
	Again orders.Ref
}

// Payment is one bill. Equal payments compare equal.
type Payment struct {
	Account hibiscus.ID
	Name    string
	IBAN    sepa.IBAN
	BIC     sepa.BIC // optional
	Amount  sepa.Amount
	Purpose string
	// Reference identifies this one bill, and becomes the end-to-end id. It is optional.
	Reference string
	// Date is the execution date; zero means at once.
	Date    hibiscus.Date
	Instant bool
	// RepeatOf names a duplicate, to pay again on purpose.
	RepeatOf orders.Ref
	// NewIBAN confirms that a known payee has this IBAN now.
	NewIBAN bool
}

// checked gives the request as it will be stored. Errors name the tool's arguments.
func (c *call) checked(r Request) (Request, error) {
	if len(r.Payments)+len(r.Releases) == 0 && !r.Sync || len(r.Payments) > MaxBills {
		return r, fmt.Errorf("transfers: has %d bills; give 1 to %d", len(r.Payments), MaxBills)
	}
	payments := make([]Payment, len(r.Payments))
	for i, payment := range r.Payments {
		var err error
		if payments[i], err = payment.checked(c.today); err != nil {
			return r, r.about(i, err)
		}
	}
	r.Payments = payments
	return r, nil
}

// about names the bill that an error is about, as the reader of arguments does.
func (r Request) about(bill int, err error) error {
	if !r.Several {
		return err
	}
	return fmt.Errorf("transfers: item %d: %w", bill+1, err)
}

func (p Payment) checked(today hibiscus.Date) (Payment, error) {
	var err error
	if p.Account == 0 {
		return p, errors.New("account_id: is required; take the id from get_balance")
	}
	if p.Name, err = sepa.Text(p.Name, sepa.MaxName); err != nil {
		return p, fmt.Errorf("recipient_name: %w", err)
	}
	if p.IBAN, err = sepa.ParseIBAN(string(p.IBAN)); err != nil {
		return p, fmt.Errorf("recipient_iban: %w", err)
	}
	if !p.IBAN.InSEPA() {
		return p, fmt.Errorf("recipient_iban: %s is not a SEPA country, so a SEPA transfer cannot reach this account; use the bank's own form for payments abroad", p.IBAN[:2])
	}
	if p.BIC != "" {
		if p.BIC, err = sepa.ParseBIC(string(p.BIC)); err != nil {
			return p, fmt.Errorf("recipient_bic: %w", err)
		}
		p.BIC = p.BIC.For(p.IBAN)
	}
	if p.Purpose, err = sepa.Text(p.Purpose, sepa.MaxPurpose); err != nil {
		return p, fmt.Errorf("purpose: %w", err)
	}
	if p.Reference != "" {
		if p.Reference, err = sepa.Reference(p.Reference); err != nil {
			return p, fmt.Errorf("reference: %w", err)
		}
	}
	return p.withTerms(p.Amount, p.Date, today)
}

// withTerms checks an amount and a date, and gives the payment with them.
func (p Payment) withTerms(amount sepa.Amount, date, today hibiscus.Date) (Payment, error) {
	switch {
	case amount < 1 || amount > sepa.MaxAmount:
		return p, fmt.Errorf("amount: %s is out of range; give euros from 0.01 to %s", amount, sepa.MaxAmount)
	case date != 0 && date < today-1:
		return p, fmt.Errorf("execution_date: %s is in the past (today is %s); give a later date, or leave it out to pay at once", date, today)
	case date > orders.LastDate:
		return p, fmt.Errorf("execution_date: %s is after %s; check the year", date, orders.LastDate)
	case date <= today:
		date = 0
	}
	p.Amount, p.Date = amount, date
	return p, nil
}

func paymentOf(o *orders.Order, today hibiscus.Date) Payment {
	p := Payment{Account: o.Account, Name: o.Name, IBAN: o.IBAN, BIC: o.BIC, Amount: o.Amount, Purpose: o.Purpose, Reference: o.EndToEndID, Instant: o.Instant}
	if o.Due > today {
		p.Date = o.Due
	}
	return p
}

// Order gives the values to store.
func (p Payment) Order() hibiscus.Order {
	return hibiscus.Order{
		Account: p.Account, Name: p.Name, IBAN: p.IBAN, BIC: p.BIC, Amount: p.Amount,
		Purpose: p.Purpose, Due: p.Date, Instant: p.Instant, EndToEndID: p.Reference,
	}
}

func (p Payment) bill(today hibiscus.Date) bills.Payment {
	bill := bills.OfOrder(p.Order())
	bill.Date = max(p.Date, today)
	return bill
}

// query is what must be read to judge the request.
func (r Request) query(today hibiscus.Date) orders.Query {
	q := orders.Query{Paying: true}
	for _, p := range r.Payments {
		q.Bills = append(q.Bills, p.bill(today))
	}
	for _, release := range r.Releases {
		q.Refs = append(q.Refs, release.Ref)
	}
	return q
}
