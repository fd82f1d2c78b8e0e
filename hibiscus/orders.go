package hibiscus

import (
	"cmp"
	"context"
	"iter"
	"slices"
	"time"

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
	// InstantUnknown is true if Hibiscus is too old to know instant payments. It sends an ordinary one.
	InstantUnknown bool
	// AtBank marks an order that the bank schedules: the next sync sends it whatever
	// Due says. [Client.Orders] cannot tell, and CreateOrder cannot make one.
	AtBank bool
	// EndToEndID is a reference that reaches the payee: see [sepa.Reference].
	EndToEndID string
	// PaymentInfoID is a reference that the payee does not see.
	PaymentInfoID string
	// PurposeCode is SEPA's kind of payment, such as SALA.
	PurposeCode string
	// Executed is false also when the line dropped after the bank got the order.
	Executed bool
	// Unreadable names the fields of an odd row that could not be read, as Hibiscus
	// calls them: "termin", or "konto, betrag". Their values are zero here.
	Unreadable string
	// Fields is the row as Hibiscus sent it. Do not modify it.
	Fields map[string]any
}

// OrderFilter narrows a list of orders. Zero fields do not.
type OrderFilter struct {
	// IBAN also finds orders that only mention it in their name or purpose.
	IBAN sepa.IBAN
	// From and To limit the due date, both ends included.
	From, To Date
	// Name is a part of the name, in any letter case. It finds mentions too, and is ignored beside IBAN.
	// A character outside Latin-1 stands for any.
	Name string
}

// lastSortedDay ends the due dates that Hibiscus sorts. On MariaDB, later ones
// overflow a timestamp and come last, in no order.
var lastSortedDay = dateAtUTCMidnight(time.Date(2037, time.December, 31, 0, 0, 0, 0, time.UTC))

// Orders lists the matching orders, sent or not, the latest due date first.
// The list is complete, or there is an error. A long period takes several calls.
func (c *Client) Orders(ctx context.Context, filter OrderFilter) (all []Order, err error) {
	for order, err := range c.orders(ctx, filter) {
		if err != nil {
			return nil, err
		}
		all = append(all, order)
	}
	return all, nil
}

func (c *Client) orders(ctx context.Context, filter OrderFilter) iter.Seq2[Order, error] {
	return func(yield func(Order, error) bool) {
		seen := map[ID]bool{} // the day on which a list was cut is read again
		for s := range c.slices(filter.From, filter.To, namesOnePayee(filter.IBAN, filter.Name)) {
			orders, err := c.orderSlice(ctx, filter, s)
			if err != nil {
				yield(Order{}, err)
				return
			}
			for _, order := range orders {
				if !seen[order.ID] && filter.mentionedIn(order) && !yield(order, nil) {
					return
				}
				seen[order.ID] = true
			}
		}
	}
}

func (f OrderFilter) mentionedIn(o Order) bool {
	return f.IBAN == "" || holdsIBAN(string(o.IBAN), f.IBAN) || holdsIBAN(o.Name, f.IBAN) || holdsIBAN(o.Purpose, f.IBAN)
}

func (c *Client) orderSlice(ctx context.Context, filter OrderFilter, s *slice) ([]Order, error) {
	text := cmp.Or(likeIBAN(filter.IBAN), likeName(filter.Name))
	list, err := c.listIn(ctx, c.laneFor(s.part, filter.From), "sepaueberweisung.find", text, s.from.Format(germanDate), s.to.Format(germanDate))
	if err != nil {
		return nil, err
	}
	orders, err := readRows(list.rows, readOrder)
	if err != nil {
		return nil, err
	}
	var days []Date
	for _, order := range orders {
		if order.Due != 0 && order.Due <= lastSortedDay {
			days = append(days, order.Due)
		}
	}
	if len(days) > 0 {
		s.note(len(orders), days[0], list.took)
	}
	switch far := s.from > lastSortedDay; {
	case !mayBeCut(len(orders)), far && len(orders) < cutAt:
		slices.SortStableFunc(orders, func(a, b Order) int { return cmp.Compare(max(b.Due, lastSortedDay), max(a.Due, lastSortedDay)) })
		return orders, nil
	case far:
		return nil, cutList("orders that are due after 2037")
	case s.to == 0 || s.to > lastSortedDay:
		// The cut may have taken the far dates, or left nothing else.
		farOrders, err := c.orderSlice(ctx, filter, &slice{from: lastSortedDay + 1, to: s.to, part: s.part})
		if orders = append(farOrders, orders...); err != nil || len(days) == 0 {
			s.from = lastSortedDay + 1
			return orders, err
		}
	}
	// The cut fell into the earliest day: read on from that day.
	if slices.Reverse(days); len(days) > 0 && slices.IsSorted(days) {
		switch cutDay := days[0]; {
		case s.to == 0 || cutDay < s.to:
			s.from = cutDay + 1
			return orders, nil
		case cutDay == s.to && len(orders) < cutAt:
			// One day can have such a number by chance, which must not stop all transfers.
			s.from = cutDay
			return orders, nil
		}
	}
	return nil, cutList("orders that are due on one day")
}

func readOrder(f *fields) Order {
	order := Order{
		Account: f.id("konto"), Name: f.text("name"), IBAN: f.iban("kontonummer"), BIC: sepa.BIC(f.text("blz")),
		Amount: f.amount("betrag"), Purpose: f.joined("verwendungszweck"), Due: f.date("termin"),
		Instant: optional(f, "instantpayment", f.boolean), InstantUnknown: f.text("instantpayment") == "",
		PaymentInfoID: f.text("pmtinfid"), EndToEndID: f.text("endtoendid"), PurposeCode: f.text("purposecode"),
		Executed: f.boolean("ausgefuehrt"), Fields: f.row,
	}
	order.Unreadable, order.ID = f.forgive(), f.id("id")
	return order
}

// CreateOrder stores an order. One that was read is copied whole, but for AtBank
// and Executed. The id is zero unless Hibiscus is set to return one. ctx can
// stop the call only while nothing has been sent. After an error the order may
// exist, unless [NoEffect] says otherwise.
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
	if order.EndToEndID != "" {
		params["endtoendid"] = order.EndToEndID
	}
	if order.PurposeCode != "" {
		params["purposecode"] = order.PurposeCode
	}
	if order.Due != 0 {
		params["termin"] = order.Due.Format(germanDate)
	}
	return c.write(ctx, "sepaueberweisung.create", params)
}

// DeleteOrder removes an order. Hibiscus does so even if it was sent or is
// being sent, so the caller must check both first. It may also confirm a delete
// that has failed, so the caller must look again.
func (c *Client) DeleteOrder(ctx context.Context, id ID) error {
	_, err := c.write(ctx, "sepaueberweisung.delete", id.String())
	return err
}
