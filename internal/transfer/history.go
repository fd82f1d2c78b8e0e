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

// history is the part of Hibiscus's orders that a call needs. Hibiscus cannot
// filter by "unsent", so all of them would mean years of rows.
type history struct {
	view   policy.View
	orders []hibiscus.Order
}

// readHistory reads every order to the payees, for duplicates; the recent ones
// and those that the next sync will send, for also_due; and with max_daily those
// due later, for the day's sum.
func (c *call) readHistory(ctx context.Context, page *hibiscus.Page, request Request) (*history, error) {
	var filters []hibiscus.OrderFilter
	for _, payment := range request.Payments {
		filters = append(filters, hibiscus.OrderFilter{IBAN: payment.IBAN})
	}
	recent := hibiscus.OrderFilter{From: c.today - recentDays, To: c.today}
	if c.Client.MaxDaily != nil {
		recent.To = 0
	}
	return c.readOrders(ctx, page, c.today, append(filters, recent)...)
}

func (c Caller) readOrders(ctx context.Context, page *hibiscus.Page, today hibiscus.Date, filters ...hibiscus.OrderFilter) (*history, error) {
	h := new(history)
	if c.Client.LimitsAccounts() {
		accounts, err := c.Hibiscus.Accounts(ctx)
		if err != nil {
			return nil, err
		}
		h.view = c.Client.View(accounts)
	}
	for _, filter := range filters {
		if err := h.add(ctx, c.Hibiscus, filter); err != nil {
			return nil, err
		}
	}
	for _, payee := range h.unexplained(page.Payees, today) {
		if err := h.add(ctx, c.Hibiscus, hibiscus.OrderFilter{IBAN: payee, To: today}); err != nil {
			return nil, err
		}
	}
	return h, nil
}

func (h *history) add(ctx context.Context, bank Hibiscus, filter hibiscus.OrderFilter) error {
	orders, err := bank.Orders(ctx, filter)
	known := make(map[hibiscus.ID]bool, len(h.orders))
	for _, order := range h.orders {
		known[order.ID] = true
	}
	for _, order := range orders {
		if !known[order.ID] {
			h.orders = append(h.orders, order)
		}
	}
	return err
}

// unexplained gives the payees that have more jobs on the status page than due orders in h.
func (h *history) unexplained(jobs []sepa.IBAN, today hibiscus.Date) (payees []sepa.IBAN) {
	due := map[sepa.IBAN]int{}
	for _, order := range h.orders {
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
func (h *history) visible(keep func(hibiscus.Order) bool) []hibiscus.Order {
	var orders []hibiscus.Order
	for _, order := range h.orders {
		if h.view.Sees(order.Account) && keep(order) {
			orders = append(orders, h.view.Order(order))
		}
	}
	return orders
}

// due lists what a sync would send now.
func (h *history) due(today hibiscus.Date) []Summary {
	var due []Summary
	for _, order := range h.visible(func(o hibiscus.Order) bool { return StatusOf(o, today) == Pending }) {
		due = append(due, summarize(order))
	}
	slices.SortFunc(due, func(a, b Summary) int { return int(a.ID) - int(b.ID) })
	return due
}
