package hibiscus

import (
	"cmp"
	"context"
	"maps"
	"slices"
)

// XML-RPC finds orders neither by id nor by "unsent". REST lists the unsent
// ones, and so tells on which days to look.

// maxLookups bounds the periods that are read for the unsent orders.
const maxLookups = 6

// UnsentOrders lists the orders that are not executed, the latest due date
// first. Where a proxy hides REST it reads all orders, behind every other call,
// and cannot tell AtBank.
func (c *Client) UnsentOrders(ctx context.Context) ([]Order, error) {
	open, err := c.OpenOrders(ctx)
	filters := lookups(open)
	if err != nil {
		filters = []OrderFilter{{}}
	}
	unsent := map[ID]Order{}
	for _, filter := range filters {
		for order, err := range c.orders(ctx, filter) {
			if err != nil {
				return nil, err
			}
			if !order.Executed {
				unsent[order.ID] = order
			}
		}
	}
	for _, o := range open {
		if order, ok := unsent[o.ID]; ok {
			order.AtBank = o.AtBank
			unsent[o.ID] = order
		}
	}
	return slices.SortedFunc(maps.Values(unsent), latestFirst), nil
}

// FindOrder looks for one order, sent or not. An unsent or a recent one takes a
// call or two. For others it reads back through all orders, behind every other call.
func (c *Client) FindOrder(ctx context.Context, id ID) (order Order, found bool, err error) {
	open, _ := c.OpenOrders(ctx)
	open = slices.DeleteFunc(open, func(o Order) bool { return o.ID != id })
	for _, filter := range append(lookups(open), OrderFilter{}) {
		for order, err := range c.orders(ctx, filter) {
			if err != nil || order.ID == id {
				order.AtBank = err == nil && len(open) > 0 && open[0].AtBank
				return order, err == nil, err
			}
		}
	}
	return Order{}, false, nil
}

// lookups gives a few filters that find all of orders between them.
func lookups(orders []Order) (filters []OrderFilter) {
	orders = slices.SortedFunc(slices.Values(orders), latestFirst)
	for gap := Date(wholeDays); ; gap *= 2 {
		filters = nil
		for _, o := range orders {
			last := len(filters) - 1
			if last < 0 || o.Due == 0 && filters[last].From != 0 || filters[last].From-o.Due > gap {
				filters = append(filters, OrderFilter{IBAN: o.IBAN, From: o.Due, To: o.Due})
			} else if filters[last].From = o.Due; filters[last].IBAN != o.IBAN {
				filters[last].IBAN = ""
			}
		}
		if len(filters) <= maxLookups {
			return filters
		}
	}
}

func latestFirst(a, b Order) int { return cmp.Or(cmp.Compare(b.Due, a.Due), cmp.Compare(b.ID, a.ID)) }
