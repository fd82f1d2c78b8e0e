package transfer

import (
	"context"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

const (
	// recentDays is how far back orders are read without a reason to go further.
	recentDays = 31
	// maxJobLookups bounds the reads for orders that are overdue for longer.
	maxJobLookups = 10
)

// books is the part of Hibiscus's orders that a call needs. Hibiscus cannot
// filter by "unsent", so all of them would mean years of history.
type books struct {
	view   policy.View
	orders []hibiscus.Order
}

// readBooks reads every order to the payee, for twins; the recent ones and
// those that the next sync will send, for also_due; and with max_daily those
// due later, for the day's sum.
func (p *payment) readBooks(ctx context.Context, page *hibiscus.Page) (books, error) {
	until := p.today
	if p.Client.MaxDaily != nil {
		until = 0
	}
	return p.readOrders(ctx, page, p.today,
		hibiscus.OrderFilter{IBAN: p.IBAN},
		hibiscus.OrderFilter{From: p.today - recentDays, To: until})
}

func (c Caller) readOrders(ctx context.Context, page *hibiscus.Page, today hibiscus.Date, filters ...hibiscus.OrderFilter) (b books, err error) {
	if b.view, err = c.view(ctx); err != nil {
		return b, err
	}
	for _, filter := range filters {
		if err := b.add(ctx, c.Hibiscus, filter); err != nil {
			return b, err
		}
	}
	for _, payee := range b.unexplained(page.Payees, today) {
		if err := b.add(ctx, c.Hibiscus, hibiscus.OrderFilter{IBAN: payee, To: today}); err != nil {
			return b, err
		}
	}
	return b, nil
}

func (b *books) add(ctx context.Context, bank Hibiscus, filter hibiscus.OrderFilter) error {
	orders, err := bank.Orders(ctx, filter)
	known := make(map[hibiscus.ID]bool, len(b.orders))
	for _, order := range b.orders {
		known[order.ID] = true
	}
	for _, order := range orders {
		if !known[order.ID] {
			b.orders = append(b.orders, order)
		}
	}
	return err
}

// unexplained gives the payees that have more jobs on the status page than due orders in b.
func (b *books) unexplained(jobs []sepa.IBAN, today hibiscus.Date) (payees []sepa.IBAN) {
	due := map[sepa.IBAN]int{}
	for _, order := range b.orders {
		if StatusOf(order, today) == Pending {
			due[order.IBAN]++
		}
	}
	for _, payee := range jobs {
		if due[payee]--; due[payee] == -1 && len(payees) < maxJobLookups {
			payees = append(payees, payee)
		}
	}
	return payees
}

// visible gives the orders that the client may see, with hidden payees blanked.
func (b *books) visible(keep func(hibiscus.Order) bool) []hibiscus.Order {
	var orders []hibiscus.Order
	for _, order := range b.orders {
		if b.view.Sees(order.Account) && keep(order) {
			orders = append(orders, b.view.Order(order))
		}
	}
	return orders
}

// due lists what a sync would send now.
func (b *books) due(today hibiscus.Date) []Summary {
	var due []Summary
	for _, order := range b.visible(func(o hibiscus.Order) bool { return StatusOf(o, today) == Pending }) {
		due = append(due, summarize(order))
	}
	slices.SortFunc(due, func(a, b Summary) int { return int(a.ID) - int(b.ID) })
	return due
}
