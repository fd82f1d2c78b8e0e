package transfer

import (
	"context"
	"errors"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// Pay makes one transfer: at most one store and one sync start, within
// 55 s. Cancelling ctx stops it only until the store.
func (d *Desk) Pay(ctx context.Context, caller Caller, request Request) Result {
	now := time.Now() // the one reading that dates both marker and limit
	result := d.pay(ctx, &payment{Caller: caller, Request: request, desk: d, now: now, today: hibiscus.DateOf(now)})
	result.Instant = request.Instant
	return result
}

// payment is one call of Pay, and what it has read so far.
type payment struct {
	Caller
	Request
	desk  *Desk
	now   time.Time
	today hibiscus.Date
	books books
}

func (d *Desk) pay(ctx context.Context, p *payment) Result {
	early, late, cancel := p.deadlines(ctx)
	defer cancel()

	// 1. Check the input.
	var err error
	if p.Request, err = p.checked(p.today); err != nil {
		return Invalid(err)
	}

	// 2. Take the gate.
	if !d.gate.enter() {
		return busy()
	}
	defer d.gate.leave()

	// 3. No order while a sync runs, or may be running.
	page, err := p.Hibiscus.Status(early)
	if err != nil {
		return statusUnreadable(err)
	}
	if page.Running {
		return syncRunning()
	}

	// 4. Read the orders; refuse a twin; apply the limits; ask the owner.
	if p.books, err = p.readBooks(early, page); err != nil {
		return unreachable(err)
	}
	d.settle(p.books.orders, p.now)
	if refusal := p.objection(early); refusal != nil {
		return *refusal
	}

	// 5. Store the order, once.
	order := p.order(newMarker(p.today, p.Client.Name))
	order.ID, err = d.store(early, p.Hibiscus, order)
	if err != nil {
		return p.afterFailedStore(late, order, err)
	}

	// 6 and 7. Start a sync, once, and watch it. A client that leaves stops nothing.
	run := p.runSync(late, p.freshPage(late))

	// 8. Look the order up, and answer.
	order, status := p.lookUp(late, order)
	result := stored(run, order, status, p.books.due(p.today))
	result.warn(p.warning(late, order, status, run))
	return result
}

// store counts the order as unclear until it shows in a list, or certainly was
// not stored. Not even a panic, or a success that Hibiscus then rolls back for
// another program's error, lets a twin through.
func (d *Desk) store(ctx context.Context, bank Hibiscus, order hibiscus.Order) (hibiscus.ID, error) {
	d.unclear = append(d.unclear, unclearStore{order: order, at: time.Now()})
	id, err := bank.CreateOrder(ctx, order)
	if last := len(d.unclear) - 1; hibiscus.NoEffect(err) {
		d.unclear = d.unclear[:last]
	} else {
		d.unclear[last].at = time.Now()
	}
	return id, err
}

// afterFailedStore starts no sync and never stores again.
func (p *payment) afterFailedStore(ctx context.Context, order hibiscus.Order, err error) Result {
	if hibiscus.NoEffect(err) && !errors.Is(err, hibiscus.ErrRefused) {
		return unreachable(err)
	}
	// A refusal is looked up too: a fault can also come after the write.
	order, status := p.lookUp(ctx, order)
	if status == Unknown {
		if hibiscus.NoEffect(err) {
			return refused(err)
		}
		return Unclear()
	}
	result := unclearButFound(order, status)
	result.warn(p.warning(ctx, order, status, nil))
	return result
}

// freshPage reads the log again just before the sync starts, so that rows from
// the time of the store count as old. It gives nil if the page is unreadable.
func (p *payment) freshPage(ctx context.Context) *hibiscus.Page {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Second)
	defer cancel()
	page, _ := p.Hibiscus.Status(ctx)
	return page
}

// lookUp gives the order as Hibiscus holds it, or as it was sent if it does not show.
func (p *payment) lookUp(ctx context.Context, sent hibiscus.Order) (hibiscus.Order, OrderStatus) {
	orders, err := p.Hibiscus.Orders(ctx, hibiscus.OrderFilter{IBAN: sent.IBAN, From: p.today - recentDays})
	if order, ok := withMarker(orders, sent.PaymentInfoID); err == nil && ok {
		p.desk.settle(orders, p.now)
		return order, StatusOf(order, hibiscus.DateOf(time.Now()))
	}
	sent.Due = max(sent.Due, p.today)
	return sent, Unknown
}
