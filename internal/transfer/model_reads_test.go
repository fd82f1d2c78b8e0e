package transfer_test

import (
	"context"
	"iter"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

func (c *call) OpenOrders(context.Context) ([]hibiscus.Order, error) {
	return nil, &hibiscus.Error{Problem: hibiscus.ErrNonsense} // a proxy hides REST
}

func (c *call) UnsentOrders(ctx context.Context) ([]hibiscus.Order, error) {
	orders, err := c.Orders(ctx, hibiscus.OrderFilter{})
	return slices.DeleteFunc(orders, func(o hibiscus.Order) bool { return o.Executed }), err
}

func (c *call) FindOrder(ctx context.Context, id hibiscus.ID) (hibiscus.Order, bool, error) {
	orders, err := c.Orders(ctx, hibiscus.OrderFilter{})
	if i := slices.IndexFunc(orders, func(o hibiscus.Order) bool { return o.ID == id }); i >= 0 {
		return orders[i], true, nil
	}
	return hibiscus.Order{}, false, err
}

func (c *call) Batches(context.Context) ([]hibiscus.Batch, error) { return nil, nil }

func (c *call) Transactions(context.Context, hibiscus.TransactionFilter) iter.Seq2[hibiscus.Transaction, error] {
	return func(func(hibiscus.Transaction, error) bool) {}
}
