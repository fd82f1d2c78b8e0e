package transfer

import (
	"errors"
	"fmt"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// Request is a transfer that a caller asks for. Equal requests compare equal.
type Request struct {
	Account hibiscus.ID
	Name    string
	IBAN    sepa.IBAN
	BIC     sepa.BIC // optional
	Amount  sepa.Amount
	Purpose string
	// Date is the execution date; zero means at once.
	Date    hibiscus.Date
	Instant bool
	// RepeatOf names the latest twin, to pay again on purpose.
	RepeatOf hibiscus.ID
}

// Proposal is a transfer that waits for the owner's approval.
type Proposal struct {
	// Request is checked, and its text has its SEPA spelling.
	Request
	From hibiscus.Account
	// MostPaid is the largest sent order to this IBAN, or zero. "Paid before"
	// alone would say little: a model can send one cent first.
	MostPaid sepa.Amount
}

// checked gives the request as it will be stored. Errors name the tool's arguments.
func (r Request) checked(today hibiscus.Date) (Request, error) {
	var err error
	if r.Name, err = sepa.Text(r.Name, sepa.MaxName); err != nil {
		return r, fmt.Errorf("recipient_name: %w", err)
	}
	if r.Purpose, err = sepa.Text(r.Purpose, sepa.MaxPurpose); err != nil {
		return r, fmt.Errorf("purpose: %w", err)
	}
	if r.Amount < 1 || r.Amount > sepa.MaxAmount {
		return r, fmt.Errorf("amount: %s is out of range; give euros from 0.01 to %s", r.Amount, sepa.MaxAmount)
	}
	if r.Date != 0 && r.Date < today-1 {
		return r, fmt.Errorf("execution_date: %s is in the past (today is %s); give a later date, or leave it out to pay at once", r.Date, today)
	}
	if r.Date <= today {
		r.Date = 0 // Hibiscus's clock may still be in yesterday, and would let "today" wait
	}
	return r, nil
}

var errNoTwinToRepeat = errors.New("repeat_of: no order with this IBAN and amount is due around this date, so there is nothing to repeat; check both, then leave repeat_of out")

func (r Request) order(marker string) hibiscus.Order {
	return hibiscus.Order{
		Account: r.Account, Name: r.Name, IBAN: r.IBAN, BIC: r.BIC, Amount: r.Amount,
		Purpose: r.Purpose, Due: r.Date, Instant: r.Instant, PaymentInfoID: marker,
	}
}
