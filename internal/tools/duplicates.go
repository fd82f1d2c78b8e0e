package tools

import (
	"fmt"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// duplicateOf names what a refused bill would repeat. On a hidden account it holds the id alone.
type duplicateOf struct {
	ID          orders.Ref    `json:"id" jsonschema:"An order, batch-N, booking-N or request-X. Pass it as repeat_of to pay again on purpose. Null while there is no such id."`
	OrderStatus orders.Status `json:"order_status,omitempty"`
	holding
	Amount  sepa.Amount `json:"amount,omitempty"`
	Purpose string      `json:"purpose,omitempty" jsonschema:"Of a booking only with the scope transactions."`
	// Reference shows two bills where amount and purpose are alike.
	Reference string        `json:"reference,omitempty" jsonschema:"As purpose, and only if it is not this bill's."`
	Date      hibiscus.Date `json:"date,omitempty" jsonschema:"Its due date, or the day of the booking."`
	Paid      sepa.Amount   `json:"paid_under_number,omitempty" jsonschema:"All that was paid under this invoice number."`
	Bill      int           `json:"bill,omitempty" jsonschema:"It is this earlier bill of the same call, counted from 1."`
}

func (c *call) duplicateOf(bill *transfer.Bill, plan *transfer.Plan) *duplicateOf {
	d := bill.Duplicate
	switch {
	case d == nil:
		return nil
	case d.Order == nil:
		named := &duplicateOf{Bill: d.Bill}
		if o := plan.Bills[d.Bill-1].Order; o != nil {
			named.ID = o.Ref()
		}
		return named
	case !plan.View.Sees(d.Order.Account):
		return &duplicateOf{ID: d.Order.Ref()}
	}
	o := d.Order
	named := &duplicateOf{ID: o.Ref(), Amount: o.Amount, Date: o.Due, Paid: d.Paid, holding: holdingOf(o)}
	if o.Kind != orders.KindBooking {
		named.OrderStatus = orderStatus(o)
	}
	if o.Closed {
		named.OrderStatus = orders.Unknown
	}
	if c.readsTextOf(o) {
		if named.Purpose = plan.View.Text(o.Purpose); orders.Differ(o.EndToEndID, bill.Reference) {
			named.Reference = plan.View.Text(o.EndToEndID)
		}
	}
	return named
}

func (c *call) readsTextOf(o *orders.Order) bool {
	return o.Kind != orders.KindBooking || c.Client.Has(policy.Transactions)
}

// isPlainRepeat reports whether the caller can see that a bill and its duplicate are one. Otherwise only
// the user knows: it may be an instalment, or the fee for a second child.
func (c *call) isPlainRepeat(bill *transfer.Bill, view policy.View) bool {
	o := bill.Duplicate.Order
	return view.Sees(o.Account) && c.readsTextOf(o) && bill.Duplicate.Rule != bills.SameAmountSoon &&
		o.Amount == bill.Amount && bills.Fold(o.Purpose) == bills.Fold(bill.Purpose) && !orders.Differ(o.EndToEndID, bill.Reference)
}

var likenesses = map[bills.Rule]string{
	bills.SameNumber:     "the same payee and invoice number",
	bills.SamePeriod:     "the same IBAN, amount and period",
	bills.SameAmount:     "the same IBAN and amount",
	bills.SameAmountSoon: "the same IBAN and amount, and nothing that tells the two apart",
}

func (c *call) duplicateWords(bill *transfer.Bill, plan *transfer.Plan) (message, next string) {
	const noOther = " Kein weiterer Auftrag wurde erstellt."
	d, view := bill.Duplicate, plan.View
	o, like := d.Order, likenesses[d.Rule]
	switch {
	case o == nil:
		return fmt.Sprintf("Gleicht Rechnung %d dieses Aufrufs.", d.Bill) + noOther,
			fmt.Sprintf("Bill %d of this call has %s, so this one was not paid. Ask the user, and only if they are two bills, "+
				"call again with this one alone, and with the id in duplicate_of as repeat_of.", d.Bill, like)
	case d.Unclear:
		return "Ein gleicher Auftrag wurde eben übergeben, ohne eindeutige Antwort." + noOther,
			"An order for this bill was just handed to Hibiscus, and whether it was stored is still unclear. For up to ten minutes no such order is accepted, " +
				"whatever repeat_of says. Tell the user to look at the pending transfers later."
	case d.Own:
		return "Das Konto zeigt diese Zahlung bereits; nichts wurde erneut gesendet.",
			notResent + " The account shows a booking for it. Tell the user, and if they agree, delete the order with pending_transfers."
	case !view.Sees(o.Account):
		like = "the same IBAN, and the same amount or reference"
	}
	what, message := "Order "+o.Ref().String(), fmt.Sprintf("Auftrag %s an dieselbe IBAN über denselben Betrag existiert bereits.", o.Ref())
	switch {
	case o.Kind == orders.KindBooking:
		what, message = "A booking on the account", "Das Konto zeigt bereits eine solche Zahlung an diesen Empfänger."
	case o.Kind == orders.KindBatch:
		what, message = "An entry of a batch in Hibiscus", "Eine Sammelüberweisung in Hibiscus enthält bereits eine solche Zahlung an dieselbe IBAN."
	case o.Ref().Kind == orders.KindRequest:
		what, message = "The waiting bill "+o.Ref().String(), "Eine solche Rechnung wartet bereits auf die Freigabe."
	case o.Closed && o.Booking != nil && view.Sees(o.Account):
		message = fmt.Sprintf("Auftrag %s an dieselbe IBAN wurde gelöscht, das Konto zeigt aber eine solche Zahlung.", o.Ref())
	case o.Closed && view.Sees(o.Account):
		message = fmt.Sprintf("Auftrag %s an dieselbe IBAN wurde gelöscht, die Bank hat ihn aber womöglich ausgeführt.", o.Ref())
	case d.Rule == bills.SameNumber || !view.Sees(o.Account):
		message = fmt.Sprintf("Auftrag %s an diesen Empfänger existiert bereits, wohl für dieselbe Rechnung.", o.Ref())
	}
	if view.Sees(o.Account) && o.Amount != 0 && o.Due != 0 {
		message += fmt.Sprintf(" Betrag: %s EUR, Datum: %s.", policy.Euros(o.Amount).German, o.Due.Format("02.01.2006"))
	}
	if slices.Contains(plan.Releases, bill) {
		return message + " Der Auftrag wurde nicht erneut gesendet.", fmt.Sprintf("%s %s has %s. %s", notResent, what, like, c.resendAdvice(bill.Order))
	}
	return message + noOther, fmt.Sprintf("%s has %s. %s", what, like, c.duplicateAdvice(bill, view))
}

// resendAdvice is for a held order whose bill seems paid. No argument of resend passes a duplicate.
func (c *call) resendAdvice(held *orders.Order) string {
	ifSame := fmt.Sprintf("Ask the user. If that is the same bill, delete order %s with pending_transfers.", held.Ref())
	if c.Site != "" {
		return ifSame + " If not, the owner can send it at " + c.link(held.Page()) + "."
	}
	return ifSame + " If not, delete it too, and only then pay it with create_transfer."
}

// settledAdvice is said once for the bills of a call that repeat a payment of which there is no more to say.
const settledAdvice = "A duplicate without a next_action already exists: tell the user when, as its duplicate_of shows. " +
	"Only if the user confirms that one is a second bill, call again with that bill alone, and with the id in duplicate_of as repeat_of."

// repeatsSettled reports whether settledAdvice is all there is to say of a bill.
func (c *call) repeatsSettled(bill *transfer.Bill, view policy.View) bool {
	d := bill.Duplicate
	return d != nil && d.Order != nil && !d.Unclear && strings.HasPrefix(c.duplicateAdvice(bill, view), exists)
}

const exists = "If this is the same bill, there is nothing more to do: tell the user that it already exists."

// duplicateAdvice says how a duplicate stands, and what to do if it is the same bill, or another.
func (c *call) duplicateAdvice(bill *transfer.Bill, view policy.View) string {
	o := bill.Duplicate.Order
	const scheduled = "It is scheduled and not yet sent, so both would be paid. A sync on or after its date sends it; to pay sooner, "
	ifOther := fmt.Sprintf(" If it may be a second bill, ask the user, and only if they confirm, call again with repeat_of %q.", o.Ref())
	ifUnpaid := fmt.Sprintf(" Ask the user, and only if they confirm that this bill is still unpaid, call again with repeat_of %q.", o.Ref())
	settled := exists + ifOther
	if !c.isPlainRepeat(bill, view) {
		settled = "That payment already exists, but only the user knows whether it is this bill: tell them what duplicate_of shows. If it is, there is nothing more to do." + ifOther
	}
	switch news := c.news(o, view); {
	case !view.Sees(o.Account):
		return settled
	case o.Asked:
		return "It waits for the owner at " + c.link(o.Page()) + ". If this call corrects it, first withdraw it with pending_transfers." + ifOther
	case o.Closed && o.Booking != nil:
		return fmt.Sprintf("It was deleted while in doubt, and the account shows such a payment on %s. ", o.Booking.Due) + settled
	case o.Closed:
		return "It was deleted while in doubt, so the bank may have paid it." + ifUnpaid
	case o.Unreadable != "":
		return "Hibiscus holds it with an unreadable " + o.Unreadable + ", so it is only a possible duplicate; the owner can correct it there." + ifOther
	case o.Unpaid():
		return news.Happened.English + ifUnpaid
	case o.Status == orders.InDoubt && (o.Booking != nil || o.Cause() == orders.PaidElsewhere): // resend would be refused
		return news.Happened.English + " If that is this bill, tell the user, and if they agree, delete the order with pending_transfers." + ifOther
	case o.Status == orders.InDoubt:
		return fmt.Sprintf("It is in doubt: the bank may have it though it is not marked as sent. Have the user check the account. "+
			"If it is paid, delete it with pending_transfers. If not, its action resend sends it, with the id %q.", o.AttemptRef()) + ifOther
	case o.Held:
		return news.Warning().English + fmt.Sprintf(" Only if the user asks for it, resend or delete it with pending_transfers and the id %q.", o.AttemptRef()) + ifOther
	case o.Status == orders.Pending && o.Need != "":
		return "It is still in Hibiscus, not marked as sent, so both could be paid. " + news.Warning().English + ifOther
	case o.Status == orders.Pending:
		return "It is still in Hibiscus, not marked as sent, so both would be paid. A sync sends it: the synchronize tool if you have it, or Hibiscus's own web page. " +
			"The bank may already have it, so the user should check the account first." + ifOther
	case o.Status == orders.Scheduled && o.Kind == orders.KindBatch:
		return scheduled + "the owner first takes it out of the batch in Hibiscus." + ifOther
	case o.Status == orders.Scheduled:
		return scheduled + "delete it with pending_transfers first." + ifOther
	case !news.Happened.IsZero():
		return news.Warning().English + ifOther
	}
	return settled
}
