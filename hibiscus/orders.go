package hibiscus

import (
	"context"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// Order is a SEPA credit transfer in Hibiscus.
type Order struct {
	ID      ID
	Account ID
	Name    string
	IBAN    sepa.IBAN
	BIC     sepa.BIC
	Amount  sepa.Amount
	Purpose string
	// Due is the day from which a sync sends the order. In a new order, zero
	// means Hibiscus's own today.
	Due     Date
	Instant bool
	// PaymentInfoID is a reference that the payee does not see.
	PaymentInfoID string
	// Executed is false also when the line dropped after the bank got the order.
	Executed bool
	// Fields is the row as Hibiscus sent it. Do not modify it.
	Fields map[string]any
}

// OrderFilter narrows a list of orders. Zero fields do not.
type OrderFilter struct {
	// IBAN also finds orders that only mention it in their name or purpose.
	IBAN sepa.IBAN
	// From and To limit the due date, both ends included.
	From, To Date
}

// Orders lists the matching orders, sent or not, the latest due date first.
// The list is complete, or there is an error.
func (c *Client) Orders(ctx context.Context, filter OrderFilter) ([]Order, error) {
	var all []Order
	for {
		rows, err := c.list(ctx, "sepaueberweisung.find", string(filter.IBAN), filter.From.Format(germanDate), filter.To.Format(germanDate))
		if err != nil {
			return nil, err
		}
		orders, err := readRows(rows, readOrder)
		if err != nil {
			return nil, err
		}
		if !mayBeCut(len(orders)) {
			return append(all, orders...), nil
		}
		// The cut fell into the earliest day: read on from that day.
		cutDay := orders[len(orders)-1].Due
		latestFirst := slices.IsSortedFunc(orders, func(a, b Order) int { return int(b.Due - a.Due) })
		switch {
		case latestFirst && (filter.To == 0 || cutDay < filter.To):
			all = append(all, slices.DeleteFunc(orders, func(o Order) bool { return o.Due == cutDay })...)
			filter.To = cutDay
		case latestFirst && cutDay == filter.To && len(orders) < cutAt:
			// One day can have such a number by chance, which must not stop all transfers.
			all, filter.To = append(all, orders...), cutDay-1
		default:
			return nil, cutList("orders that are due on one day")
		}
	}
}

func readOrder(f *fields) Order {
	return Order{
		ID: f.id("id"), Account: f.id("konto"), Name: f.text("name"), IBAN: f.iban("kontonummer"), BIC: sepa.BIC(f.text("blz")),
		Amount: f.amount("betrag"), Purpose: strings.Join(f.lines("verwendungszweck"), " "), Due: f.date("termin"),
		Instant: optional(f, "instantpayment", f.boolean), PaymentInfoID: f.text("pmtinfid"),
		Executed: f.boolean("ausgefuehrt"), Fields: f.row,
	}
}

// CreateOrder stores an order. The id is zero unless Hibiscus is set to return
// one. ctx can stop the call only while nothing has been sent. After an error
// the order may exist, unless [NoEffect] says otherwise.
func (c *Client) CreateOrder(ctx context.Context, order Order) (ID, error) {
	params := map[string]any{
		"konto":            order.Account.String(),
		"name":             order.Name,
		"kontonummer":      string(order.IBAN),
		"betrag":           float64(order.Amount) / 100, // Hibiscus misreads a string
		"verwendungszweck": order.Purpose,
		"instantpayment":   order.Instant,
		"pmtinfid":         order.PaymentInfoID,
	}
	if order.BIC != "" {
		params["blz"] = string(order.BIC)
	}
	if order.Due != 0 {
		params["termin"] = order.Due.Format(germanDate)
	}
	return c.write(ctx, "sepaueberweisung.create", params)
}

// DeleteOrder removes an order. Hibiscus does so even if it was sent or is
// being sent, so the caller must check both first.
func (c *Client) DeleteOrder(ctx context.Context, id ID) error {
	_, err := c.write(ctx, "sepaueberweisung.delete", id.String())
	return err
}
