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
	// PaidAlone is what the client has paid today without the owner.
	PaidAlone sepa.Amount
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
	return c.ApproveAbove != nil && p.Amount > *c.ApproveAbove || c.ApproveAboveDaily != nil && p.PaidAlone+p.Amount > *c.ApproveAboveDaily || !c.mayPay(p)
}

// unlimited reports whether the client is the gateway or passthrough bearer with no limit, and so stands for the owner.
func (c *Client) unlimited() bool { return !c.Named() && c.DescribeLimits() == "" }

// CheckDelete gives nil if the client may delete an unsent order.
func (c *Client) CheckDelete(madeByClient, approved bool) *Denial {
	switch {
	case c.unlimited():
	case !madeByClient:
		return deny("This client may delete only orders that it made. The owner can delete this one.", "Dieser Client darf nur eigene Aufträge löschen.")
	case approved:
		return deny("The owner has approved this order, so only the owner can delete it.", "Dieser Auftrag wurde freigegeben; nur der Inhaber kann ihn löschen.")
	}
	return nil
}

// CheckResend gives nil if the client may send an order again. None may send one that waits for the owner.
func (c *Client) CheckResend(madeByClient, waits bool) *Denial {
	switch {
	case waits:
		return deny("This bill waits for the owner, who alone can approve it.", "Diese Rechnung wartet auf die Freigabe durch den Inhaber.")
	case !madeByClient && !c.unlimited():
		return deny("This client may send again only orders that it made. The owner can send this one.", "Dieser Client darf nur eigene Aufträge erneut senden.")
	}
	return nil
}

// MayNoLongerPay is the verdict on a waiting bill whose client is gone, has expired or has lost its scope.
var MayNoLongerPay = deny("The client that asked may no longer make transfers.", "Der anfragende Client darf nicht mehr überweisen.")

// NeedsScope is the verdict on a tool or an argument outside the client's scopes.
func NeedsScope(what string, scope Scope) *Denial {
	return deny("%s needs the scope %s, which the owner has not given to this client.", "Diesem Client fehlt die Berechtigung %[2]s (scopes).", what, scope)
}

// TooManyWaiting is the verdict on one more bill for the owner.
func TooManyWaiting(most int) *Denial {
	return deny("The owner must approve this, and %d bills of this client are waiting already, which is the most. The owner must approve or reject one first.",
		"Es warten bereits %d Rechnungen dieses Clients auf die Freigabe.", most)
}

// DailyUnknown is the verdict while the day's sum cannot be read.
func DailyUnknown(order hibiscus.ID) *Denial {
	return deny("The limit max_daily cannot be checked: order %s has no readable amount. The owner can correct or delete it in Hibiscus.",
		"Das Tageslimit (max_daily) ist nicht prüfbar: Auftrag %s hat keinen lesbaren Betrag. Er lässt sich in Hibiscus korrigieren oder löschen.", order)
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
	if c.ApproveAboveDaily != nil {
		limits = append(limits, fmt.Sprintf("beyond %s EUR a day the owner must approve through a link that you hand over", *c.ApproveAboveDaily))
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
