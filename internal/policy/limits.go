package policy

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// Denial is a limit's refusal, which names the limit.
type Denial struct{ lang.Text }

func deny(english, german string, values ...any) *Denial {
	return &Denial{lang.New(english, german).With(values...)}
}

func (d *Denial) Error() string { return d.English }

// Payment is what the limits need to know about a transfer.
type Payment struct {
	Amount sepa.Amount
	Payee  sepa.IBAN
	// AddressBook is needed only if NeedsAddressBook says so.
	AddressBook []hibiscus.Address
}

// NeedsAddressBook reports whether only the address book can allow a payee.
func (c *Client) NeedsAddressBook(payee sepa.IBAN) bool {
	return c.AddressBook && !slices.Contains(c.Payees, payee)
}

// CheckAccount gives nil if the client may pay from an account. A hidden
// account gets the same words as one that does not exist.
func (v View) CheckAccount(account hibiscus.ID) *Denial {
	if v.Sees(account) {
		return nil
	}
	return deny("The limit accounts does not allow this client to pay from account_id %s.",
		"Konto %s ist für diesen Client nicht freigegeben (accounts).", account)
}

// CheckPayment gives nil if a payment is within payees and max_transfer, which no payment uses up.
func (c *Client) CheckPayment(p Payment) *Denial {
	if !c.mayPay(p) && !c.AskOtherPayees {
		return deny("The limit payees does not allow this client to pay this IBAN.",
			"Dieser Empfänger ist für diesen Client nicht freigegeben (payees).")
	}
	if c.MaxTransfer != nil && p.Amount > *c.MaxTransfer {
		return deny("The limit max_transfer allows at most %s EUR a transfer.",
			"Erlaubt sind höchstens %s EUR je Überweisung (max_transfer).", Euros(*c.MaxTransfer))
	}
	return nil
}

// CheckDaily gives nil if an amount is within max_daily, beside the orders that the client made today.
func (c *Client) CheckDaily(amount, spentToday sepa.Amount) *Denial {
	if c.MaxDaily != nil {
		if left := max(0, *c.MaxDaily-spentToday); amount > left {
			return deny("The limit max_daily allows %s EUR a day, and %s EUR is left today.",
				"Vom Tageslimit von %s EUR sind heute noch %s EUR übrig (max_daily).", Euros(*c.MaxDaily), Euros(left))
		}
	}
	return nil
}

func (c *Client) mayPay(p Payment) bool {
	if c.NeedsAddressBook(p.Payee) {
		return slices.ContainsFunc(p.AddressBook, func(a hibiscus.Address) bool { return a.IBAN == p.Payee })
	}
	return len(c.Payees) == 0 || slices.Contains(c.Payees, p.Payee)
}

// NeedsApproval reports whether the owner must approve a transfer.
func (c *Client) NeedsApproval(p Payment) bool {
	return c.ApproveAbove != nil && p.Amount > *c.ApproveAbove || !c.mayPay(p)
}

// CheckDelete gives nil if the client may delete an unsent order.
func (c *Client) CheckDelete(madeByClient, mayBePaid bool) *Denial {
	switch {
	case c.Named() && !madeByClient:
		return &Denial{lang.Text{English: "This client may delete only orders that it made. The owner can delete this one in Hibiscus."}}
	case c.MaxDaily != nil && mayBePaid:
		return &Denial{lang.Text{English: "With the limit max_daily, a client may delete only orders that are not yet due, or that the bank has refused: this one may have reached the bank. The owner can delete it in Hibiscus."}}
	}
	return nil
}

// DescribeLimits tells a model its limits. It is empty if there are none.
func (c *Client) DescribeLimits() string {
	var limits []string
	if c.LimitsAccounts() {
		limits = append(limits, "only from the accounts that the owner chose, which get_balance lists")
	}
	switch {
	case c.AddressBook && len(c.Payees) > 0:
		limits = append(limits, "only to payees in Hibiscus's address book or on the owner's list of IBANs")
	case c.AddressBook:
		limits = append(limits, "only to payees in Hibiscus's address book")
	case len(c.Payees) > 0:
		limits = append(limits, "only to payees on the owner's list of IBANs")
	}
	if c.AskOtherPayees && (c.AddressBook || len(c.Payees) > 0) {
		limits[len(limits)-1] += ", and to others once the owner has approved through a link that you hand over"
	}
	if c.MaxTransfer != nil {
		limits = append(limits, fmt.Sprintf("at most %s EUR a transfer", *c.MaxTransfer))
	}
	if c.MaxDaily != nil {
		limits = append(limits, fmt.Sprintf("at most %s EUR a day, counted by the day an order is made", *c.MaxDaily))
	}
	if c.ApproveAbove != nil {
		limits = append(limits, fmt.Sprintf("above %s EUR the owner must approve through a link that you hand over", *c.ApproveAbove))
	}
	if limits == nil {
		return ""
	}
	return "Your limits: " + strings.Join(limits, "; ") + ". Never split a payment to get around a limit."
}

// Euros gives an amount with the decimal mark of each language.
func Euros(amount sepa.Amount) lang.Text {
	return lang.New(amount.String(), strings.Replace(amount.String(), ".", ",", 1))
}
