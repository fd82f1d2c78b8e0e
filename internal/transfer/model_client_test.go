package transfer_test

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// endpoint is a kind of request, with the timeout that hibiscus.Client gives it.
type endpoint struct {
	name    string
	timeout time.Duration
	write   bool
}

var (
	readAccounts  = endpoint{"accounts", 20 * time.Second, false}
	readAddresses = endpoint{"addresses", 20 * time.Second, false}
	readOrders    = endpoint{"orders", 20 * time.Second, false}
	readPage      = endpoint{"page", 5 * time.Second, false}
	readScheduler = endpoint{"scheduler", 5 * time.Second, false}
	storeOrder    = endpoint{"store", 10 * time.Second, true}
	deleteOrder   = endpoint{"delete", 10 * time.Second, true}
	postSync      = endpoint{"post", 5 * time.Second, true}
)

const forever = time.Hour

// trip is how one request goes.
type trip struct {
	// wait is spent before anything is sent, out until Hibiscus acts, and back on the reply.
	wait, out, back time.Duration
	noConnection    bool
	lost            bool          // Hibiscus never gets it
	breaks          time.Duration // if set, the connection breaks this long after sending

	refused    bool // a store that Hibiscus turns down
	faultAfter bool // a store that Hibiscus turns down after writing it
	rolledBack bool // a store that Hibiscus confirms and loses
	swallowed  bool // a POST that a proxy answers with a page of its own
}

// call is a transfer.Hibiscus for one call of a Service, and notes what that call
// sends. It keeps the contract of hibiscus.Client.
type call struct {
	model        *model
	process      *process
	began, ended time.Time

	sent      map[endpoint][]time.Time
	storeOver time.Time      // when CreateOrder returned
	order     hibiscus.Order // as it was sent
	record    *record
	rowsRead  int

	purpose // known in the simulation alone
}

func (c *call) exchange(ctx context.Context, to endpoint, handle func(trip)) (trip, error) {
	m := c.model
	m.turn.Lock()
	defer m.turn.Unlock()
	failure := func(noEffect bool) error {
		problem := hibiscus.ErrUnreachable
		if errors.Is(ctx.Err(), context.Canceled) {
			problem = hibiscus.ErrCancelled
		} else if ctx.Err() != nil {
			problem = hibiscus.ErrTimeout
		}
		return &hibiscus.Error{Problem: problem, NoEffect: noEffect}
	}
	if ctx.Err() != nil {
		return trip{}, failure(true)
	}
	t := m.route(to)
	longestWait := to.timeout - 1 - t.out%time.Microsecond // never the very moment of a deadline
	patience := longestWait - t.wait
	if to == storeOrder || to == deleteOrder { // their timeout counts from the start of their turn
		longestWait, patience = readOrders.timeout, longestWait
	}
	if t.wait > 0 && !m.sleepUnless(ctx, min(t.wait, longestWait)) || t.wait >= longestWait {
		return t, failure(true)
	}
	if t.noConnection || m.down || c.process.killed {
		m.sleepUnless(ctx, min(t.back, patience))
		return t, failure(true)
	}

	c.sent[to] = append(c.sent[to], time.Now())
	boot, handled := m.boots, false
	arrive := func() {
		if handled = !t.lost && m.boots == boot && !m.down; handled {
			handle(t)
		}
	}
	if t.breaks > 0 {
		patience = min(patience, t.breaks)
	}
	if to.write {
		m.after(t.out, arrive) // however long the client waits
		m.sleep(min(t.out+t.back, patience))
	} else {
		if m.sleepUnless(ctx, min(t.out, patience)) && t.out < patience {
			arrive()
			m.sleepUnless(ctx, min(t.back, patience-t.out))
		}
		handled = handled && ctx.Err() == nil
	}
	if !handled || t.out+t.back >= patience || m.boots != boot {
		return t, failure(false)
	}
	return t, nil
}

func read[T any](ctx context.Context, c *call, to endpoint, answer func() T) (value T, err error) {
	var reply T
	if _, err = c.exchange(ctx, to, func(trip) { reply = answer() }); err != nil {
		return value, err
	}
	return reply, nil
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
		found := c.model.find(filter)
		c.rowsRead += len(found)
		return found
	})
}

func (c *call) Status(ctx context.Context) (*hibiscus.Page, error) {
	return read(ctx, c, readPage, c.model.page)
}

func (c *call) SchedulerRunning(ctx context.Context) (bool, error) {
	return read(ctx, c, readScheduler, func() bool { return true })
}

func (c *call) CreateOrder(ctx context.Context, order hibiscus.Order) (hibiscus.ID, error) {
	c.order = order
	var id hibiscus.ID
	t, err := c.exchange(ctx, storeOrder, func(t trip) {
		if t.refused {
			return
		}
		c.record = c.model.add(order)
		c.record.by = c
		if t.rolledBack {
			c.record.removed = time.Now()
		}
		if c.model.returnsIDs {
			id = c.record.ID
		}
	})
	c.model.turn.Lock()
	defer c.model.turn.Unlock()
	c.storeOver = time.Now()
	switch {
	case err != nil:
		return 0, err
	case t.refused || t.faultAfter:
		return 0, &hibiscus.Error{Problem: hibiscus.ErrRefused, Words: "Auftragslimit überschritten", NoEffect: true}
	}
	return id, nil
}

func (c *call) DeleteOrder(ctx context.Context, id hibiscus.ID) error {
	var found bool
	_, err := c.exchange(ctx, deleteOrder, func(trip) {
		i := slices.IndexFunc(c.model.records, func(r *record) bool { return r.ID == id && r.removed.IsZero() })
		if found = i >= 0; found {
			c.model.records[i].removed, c.model.records[i].removedBy = time.Now(), c
		}
	})
	if err == nil && !found {
		return &hibiscus.Error{Problem: hibiscus.ErrRefused, NoEffect: true}
	}
	return err
}

func (c *call) StartSync(ctx context.Context) (*hibiscus.Page, error) {
	var page *hibiscus.Page
	if _, err := c.exchange(ctx, postSync, func(t trip) {
		if !t.swallowed {
			c.model.startSync()
			page = c.model.page()
		}
	}); err != nil {
		return nil, err
	}
	return page, nil
}
