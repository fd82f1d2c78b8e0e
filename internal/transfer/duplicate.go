package transfer

import (
	"errors"
	"fmt"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// Duplicate names the order that a refused call would repeat. Of an order on a
// hidden account it holds the id alone.
type Duplicate struct {
	ID          hibiscus.ID   `json:"id" jsonschema:"Pass this as repeat_of to pay again on purpose. Null while it is unclear whether that order exists."`
	OrderStatus OrderStatus   `json:"order_status,omitempty"`
	Purpose     string        `json:"purpose,omitempty"`
	Date        hibiscus.Date `json:"date,omitempty" jsonschema:"Its due date."`
}

var errNothingToRepeat = errors.New("repeat_of: no order with this IBAN and amount is due around this date, so there is nothing to repeat; check both, then leave repeat_of out")

// refuseDuplicate gives nil if there is no duplicate, or if repeat_of names the latest.
// The order that an override makes is a later duplicate, so its replay is refused too.
func (c *call) refuseDuplicate(h *history, p Payment) *Result {
	if c.DuplicateDays == GuardOff {
		return nil
	}
	for _, store := range c.service.unclear {
		if c.now.Sub(store.at) < unclearFor && c.isDuplicate(p, store.order) {
			return new(h.duplicate(store.order, Unknown))
		}
	}
	var latest hibiscus.Order
	for _, order := range h.orders {
		if order.ID > latest.ID && c.isDuplicate(p, order) {
			latest = order
		}
	}
	switch latest.ID {
	case p.RepeatOf:
		return nil
	case 0: // a made-up id might be the one that this order gets, and then pass twice
		return new(invalid(errNothingToRepeat))
	}
	return new(h.duplicate(latest, StatusOf(latest, c.today)))
}

// isDuplicate ignores the purpose, which a model that retries often rewords.
func (c *call) isDuplicate(p Payment, order hibiscus.Order) bool {
	if order.IBAN != p.IBAN || order.Amount != p.Amount {
		return false
	}
	near := func(due hibiscus.Date) bool {
		apart := int(due - max(p.Date, c.today))
		return max(apart, -apart) <= c.DuplicateDays
	}
	made, _ := origin(order)
	if !order.Executed {
		// The retry may have dropped the date.
		return near(max(order.Due, c.today)) || p.Date == 0 && made >= c.today-1
	}
	// One of ours went out between its making and today, whatever date it shows:
	// Hibiscus's clock may be behind, and another program's call garbles dates.
	return near(order.Due) || made != 0 && near(max(made, min(order.Due, c.today)))
}

func (h *history) duplicate(order hibiscus.Order, status OrderStatus) Result {
	named := &Duplicate{ID: order.ID}
	if h.view.Sees(order.Account) {
		named.OrderStatus, named.Purpose, named.Date = status, h.view.Text(order.Purpose), order.Due
	}
	if status == Unknown {
		result := notStored(ReasonDuplicate,
			"Ein gleicher Auftrag wurde eben übergeben, ohne eindeutige Antwort. Kein weiterer Auftrag wurde erstellt.",
			"An order for this IBAN and amount was just handed to Hibiscus, and whether it was stored is still unclear. For up to ten minutes no such order is accepted, whatever repeat_of says. Tell the user to look at the pending transfers later.")
		result.DuplicateOf = named
		return result
	}
	advice := fmt.Sprintf("Order %[1]s has the same IBAN and amount. If this is the same bill, there is nothing more to do: tell the user that it already exists. "+
		"If it may be a second bill of the same amount, ask the user, and only if they confirm, call again with repeat_of %[1]q.", order.ID)
	switch named.OrderStatus {
	case Pending:
		advice += " That order is still in Hibiscus, not marked as sent, so both would be paid. A sync sends it: the synchronize tool if you have it, or Hibiscus's own web page. The bank may already have it, so the user should check the account first."
	case Scheduled:
		advice += " That order is scheduled and not yet sent, so both would be paid. A sync on or after its date sends it; to pay sooner, delete it with pending_transfers first."
	}
	result := notStored(ReasonDuplicate,
		fmt.Sprintf("Auftrag %s an dieselbe IBAN über denselben Betrag existiert bereits. Kein weiterer Auftrag wurde erstellt.", order.ID), advice)
	result.DuplicateOf = named
	return result
}
