package transfer

import (
	"errors"
	"fmt"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// Request is what a caller asks to be paid.
type Request struct {
	Payments []Payment
}

// Payment is one bill. Equal payments compare equal.
type Payment struct {
	Account hibiscus.ID
	Name    string
	IBAN    sepa.IBAN
	BIC     sepa.BIC // optional
	Amount  sepa.Amount
	Purpose string
	// Date is the execution date; zero means at once.
	Date    hibiscus.Date
	Instant bool
	// RepeatOf names the latest duplicate, to pay again on purpose.
	RepeatOf hibiscus.ID
}

// checked gives the request as it will be stored. Errors name the tool's arguments.
func (r Request) checked(today hibiscus.Date) (checked Request, err error) {
	for _, payment := range r.Payments {
		if payment, err = payment.checked(today); err != nil {
			return r, err
		}
		checked.Payments = append(checked.Payments, payment)
	}
	return checked, nil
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
	if p.BIC != "" {
		if p.BIC, err = sepa.ParseBIC(string(p.BIC)); err != nil {
			return p, fmt.Errorf("recipient_bic: %w", err)
		}
	}
	if p.Purpose, err = sepa.Text(p.Purpose, sepa.MaxPurpose); err != nil {
		return p, fmt.Errorf("purpose: %w", err)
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
		Purpose: p.Purpose, Due: p.Date, Instant: p.Instant, PaymentInfoID: marker,
	}
}
