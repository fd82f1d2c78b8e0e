package transfer

import (
	"errors"
	"fmt"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// MaxBills is the most that one request holds.
const MaxBills = 20

// Request is what a caller asks to be paid.
type Request struct {
	Payments []Payment
	// Several marks a list of bills, even of one. Their purpose tells a duplicate too, and a sync starts only if one is due.
	Several bool
	// Resend has the orders in doubt that the user wants sent again.
	Resend []Ref
	// Announced, if set, is all that the owner was told that the sync sends besides.
	Announced *[]Ref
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
	// RepeatOf names the latest duplicate, to pay again on purpose.
	RepeatOf Ref
}

// checked gives the request as it will be stored. Errors name the tool's arguments.
func (c *call) checked(r Request) (Request, error) {
	if len(r.Payments) == 0 || len(r.Payments) > MaxBills {
		return r, fmt.Errorf("transfers: has %d bills; give 1 to %d", len(r.Payments), MaxBills)
	}
	payments := make([]Payment, len(r.Payments))
	for i, payment := range r.Payments {
		if c.Owner != "" && payment.Date < c.today { // its day may have come while it waited
			payment.Date = 0
		}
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
	}
	if p.Purpose, err = sepa.Text(p.Purpose, sepa.MaxPurpose); err != nil {
		return p, fmt.Errorf("purpose: %w", err)
	}
	if p.Reference != "" {
		if p.Reference, err = sepa.Reference(p.Reference); err != nil {
			return p, fmt.Errorf("reference: %w", err)
		}
	}
	if p.Amount < 1 || p.Amount > sepa.MaxAmount {
		return p, fmt.Errorf("amount: %s is out of range; give euros from 0.01 to %s", p.Amount, sepa.MaxAmount)
	}
	if p.Date != 0 && p.Date < today-1 {
		return p, fmt.Errorf("execution_date: %s is in the past (today is %s); give a later date, or leave it out to pay at once", p.Date, today)
	}
	if p.Date <= today {
		p.Date = 0 // Hibiscus's clock may still be in yesterday, and would let "today" wait
	}
	return p, nil
}

func (p Payment) order(marker string) hibiscus.Order {
	return hibiscus.Order{
		Account: p.Account, Name: p.Name, IBAN: p.IBAN, BIC: p.BIC, Amount: p.Amount,
		Purpose: p.Purpose, Due: p.Date, Instant: p.Instant, PaymentInfoID: marker, EndToEndID: p.Reference,
	}
}
