package transfer_test

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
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
	readBatches   = endpoint{"batches", 20 * time.Second, false}
	readBookings  = endpoint{"bookings", 20 * time.Second, false}
	readOpen      = endpoint{"open orders", 5 * time.Second, false}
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

	// delay is unique, and goes before each request, so that calls which wake at once have a fixed order.
	delay  time.Duration
	cancel func()

	sent      map[endpoint][]time.Time
	stores    []*store
	sending   *store
	storeOver time.Time      // when CreateOrder last returned
	order     hibiscus.Order // the last, as it was sent
	pages     []seenPage
	rowsRead  int

	purpose // known in the simulation alone
}

// store is an order that a call has sent to Hibiscus.
type store struct {
	call         *call
	order        hibiscus.Order
	sentAt, over time.Time
	record       *record // nil unless it has landed

	// place, asked and bill tell which payment of the request it is.
	place int
	asked transfer.Payment
	bill  *bill
}

// placeOf finds a payment in the request, but for those that were stored, or gives -1.
func (c *call) placeOf(p transfer.Payment, stored []*store) int {
	for i, asked := range c.request.Payments {
		if asked.Account == p.Account && asked.IBAN == p.IBAN && asked.BIC == p.BIC && asked.Amount == p.Amount && asked.Name == p.Name && asked.Purpose == p.Purpose &&
			strings.EqualFold(asked.Reference, p.Reference) && (asked.Date == p.Date || asked.Date <= c.day() && p.Date == 0) &&
			(stored != nil || asked.RepeatOf == p.RepeatOf) && !slices.ContainsFunc(stored, func(s *store) bool { return s.place == i }) {
			return i
		}
	}
	return -1
}

func (c *call) exchange(ctx context.Context, to endpoint, handle func(trip)) (trip, error) {
	m := c.model
	time.Sleep(c.delay)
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
	m.asking = c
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
	if to == storeOrder {
		c.sending.sentAt, c.stores = time.Now(), append(c.stores, c.sending)
	}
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

const orderService = "AbstractBaseUeberweisungServiceImpl"

func orderRow(verb string, id hibiscus.ID) string {
	return verb + " transfer [ID: " + id.String() + " (de.willuhn.jameica.hbci.server.AuslandsUeberweisungImpl)]"
}

func (c *call) CreateOrder(ctx context.Context, order hibiscus.Order) (hibiscus.ID, error) {
	s := &store{call: c, order: order}
	s.place = c.placeOf(transfer.Payment{Account: order.Account, Name: order.Name, IBAN: order.IBAN, BIC: order.BIC, Amount: order.Amount,
		Purpose: order.Purpose, Reference: order.EndToEndID, Date: order.Due}, append([]*store{}, c.stores...))
	if s.place >= 0 {
		s.asked, s.bill = c.request.Payments[s.place], c.bills[s.place]
	}
	c.order, c.sending = order, s
	var id hibiscus.ID
	t, err := c.exchange(ctx, storeOrder, func(t trip) {
		if t.refused {
			return
		}
		s.record = c.model.add(order)
		if s.record.store, s.record.bill = s, s.bill; s.bill != nil {
			s.bill.sources = append(s.bill.sources, s.record)
		}
		c.model.write("INFO", orderService, orderRow("created", s.record.ID))
		if t.rolledBack {
			c.model.remove(s.record, nil)
		}
		if c.model.returnsIDs {
			id = s.record.ID
		}
	})
	c.model.turn.Lock()
	defer c.model.turn.Unlock()
	c.storeOver, s.over = time.Now(), time.Now()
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
			c.model.remove(c.model.records[i], c)
			c.model.write("INFO", orderService, orderRow("deleted", id))
		}
	})
	if err == nil && !found {
		return &hibiscus.Error{Problem: hibiscus.ErrRefused, NoEffect: true}
	}
	return err
}

func (c *call) StartSync(ctx context.Context) (*hibiscus.Page, error) {
	return c.readPage(ctx, postSync, func(t trip) bool {
		if !t.swallowed {
			c.model.startSyncFor(c)
		}
		return !t.swallowed
	})
}
