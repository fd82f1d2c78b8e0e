package transfer_test

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// seenPage is the numbers of the log rows that a page had.
type seenPage struct {
	first, last int
	at          time.Time
}

func read[T any](ctx context.Context, c *call, to endpoint, answer func() T) (value T, err error) {
	var reply T
	if _, err = c.exchange(ctx, to, func(trip) { reply = answer() }); err != nil {
		return value, err
	}
	return reply, nil
}

// readShared is read for a service that Hibiscus may not share.
func readShared[T any](ctx context.Context, c *call, to endpoint, service transfer.Unchecked, answer func() T) (value T, err error) {
	reply, err := read(ctx, c, to, answer)
	if err == nil && c.model.unshared[service] {
		return value, &hibiscus.Error{Problem: hibiscus.ErrNotShared, NoEffect: true}
	}
	return reply, err
}

func (c *call) Accounts(ctx context.Context) ([]hibiscus.Account, error) {
	return read(ctx, c, readAccounts, func() []hibiscus.Account {
		return []hibiscus.Account{{ID: checking, Label: "Girokonto", IBAN: checkingIBAN}, {ID: savings, Label: "Tresor", IBAN: savingsIBAN}}
	})
}

func (c *call) Addresses(ctx context.Context) ([]hibiscus.Address, error) {
	return read(ctx, c, readAddresses, func() []hibiscus.Address {
		return []hibiscus.Address{{ID: 1, IBAN: anna}, {IBAN: checkingIBAN}, {IBAN: savingsIBAN}}
	})
}

func (c *call) Orders(ctx context.Context, filter hibiscus.OrderFilter) ([]hibiscus.Order, error) {
	return read(ctx, c, readOrders, func() []hibiscus.Order {
		found := withoutREST(c.model.find(filter))
		c.rowsRead += len(found)
		return found
	})
}

// withoutREST leaves out what XML-RPC does not tell.
func withoutREST(orders []hibiscus.Order) []hibiscus.Order {
	for i := range orders {
		orders[i].AtBank = false
	}
	return orders
}

func (m *model) all() []hibiscus.Order {
	if m.servesREST {
		return m.find(hibiscus.OrderFilter{})
	}
	return withoutREST(m.find(hibiscus.OrderFilter{}))
}

func (m *model) unsent() []hibiscus.Order {
	return slices.DeleteFunc(m.all(), func(o hibiscus.Order) bool { return o.Executed })
}

func (c *call) OpenOrders(ctx context.Context) ([]hibiscus.Order, error) {
	if !c.model.servesREST {
		return nil, &hibiscus.Error{Problem: hibiscus.ErrNonsense}
	}
	return read(ctx, c, readOpen, c.model.unsent)
}

func (c *call) UnsentOrders(ctx context.Context) ([]hibiscus.Order, error) {
	return read(ctx, c, readOrders, c.model.unsent)
}

func (c *call) FindOrder(ctx context.Context, id hibiscus.ID) (hibiscus.Order, bool, error) {
	orders, err := read(ctx, c, readOrders, c.model.all)
	if i := slices.IndexFunc(orders, func(o hibiscus.Order) bool { return o.ID == id }); i >= 0 {
		return orders[i], true, nil
	}
	return hibiscus.Order{}, false, err
}

func (c *call) Batches(ctx context.Context) ([]hibiscus.Batch, error) {
	return readShared(ctx, c, readBatches, transfer.UncheckedBatches, func() (batches []hibiscus.Batch) {
		for _, r := range slices.Backward(c.model.batches) {
			entry := r.Order
			if entry.ID = 0; r.removed.IsZero() {
				batches = append(batches, hibiscus.Batch{ID: r.ID, Account: r.Account, Name: r.name(), Due: r.Due, Executed: r.Executed, Entries: []hibiscus.Order{entry}})
			}
		}
		return batches
	})
}

func (c *call) Transactions(ctx context.Context, filter hibiscus.TransactionFilter) iter.Seq2[hibiscus.Transaction, error] {
	return func(yield func(hibiscus.Transaction, error) bool) {
		found, err := readShared(ctx, c, readBookings, transfer.UncheckedBookings, func() (found []hibiscus.Transaction) {
			for _, t := range slices.Backward(c.model.bookings) {
				if (filter.IBAN == "" || t.IBAN == filter.IBAN) && (filter.Account == 0 || t.Account == filter.Account) &&
					inPeriod(t.Date, filter.From, filter.To) && holds(t.Name, filter.Name) {
					found = append(found, t)
				}
			}
			slices.SortStableFunc(found, func(a, b hibiscus.Transaction) int { return int(b.Date - a.Date) })
			return found
		})
		if err != nil {
			yield(hibiscus.Transaction{}, err)
		}
		for _, t := range found {
			if !yield(t, nil) {
				return
			}
		}
	}
}

func inPeriod(day, from, to hibiscus.Date) bool { return day >= from && (to == 0 || day <= to) }

func holds(text, part string) bool {
	return part == "" || strings.Contains(strings.ToLower(text), strings.ToLower(part))
}

func (c *call) Status(ctx context.Context) (*hibiscus.Page, error) {
	return c.readPage(ctx, readPage, func(trip) bool { return true })
}

// readPage gives the page if act says so, and notes which rows the call has got.
func (c *call) readPage(ctx context.Context, to endpoint, act func(trip) bool) (*hibiscus.Page, error) {
	var page *hibiscus.Page
	var last int
	if _, err := c.exchange(ctx, to, func(t trip) {
		if act(t) {
			page, last = c.model.page(), c.model.logged
		}
	}); err != nil {
		return nil, err
	}
	c.model.turn.Lock()
	defer c.model.turn.Unlock()
	if page != nil {
		c.pages = append(c.pages, seenPage{last - len(page.Log) + 1, last, time.Now()})
	}
	return page, nil
}

func (c *call) SchedulerRunning(ctx context.Context) (bool, error) {
	return read(ctx, c, readScheduler, func() bool { return true })
}
