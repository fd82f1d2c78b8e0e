package transfer_test

import (
	"context"
	"iter"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// simLine is one server's way to the model. It keeps the contract of hibiscus.Client.
type simLine struct {
	w      *simWorld
	server *simServer
}

// simEndpoint is a kind of request, with the timeout that hibiscus.Client gives it.
type simEndpoint struct {
	name    string
	timeout time.Duration
	writes  bool
}

var (
	simRead   = simEndpoint{"a read", 20 * time.Second, false}
	simPage   = simEndpoint{"the status page", 5 * time.Second, false}
	simStore  = simEndpoint{"a store", 10 * time.Second, true}
	simDelete = simEndpoint{"a delete", 10 * time.Second, true}
	simPost   = simEndpoint{"the start of a sync", 5 * time.Second, true}
)

// simTrip is how one request goes.
type simTrip struct {
	// out is spent until Hibiscus acts, and back on the reply.
	out, back time.Duration
	// lost never reaches Hibiscus. takenBack is confirmed and undone within a second.
	noConnection, lost, refused, takenBack bool
}

// exchange has Hibiscus handle a request. A write may land long after its sender has given up.
func (l simLine) exchange(ctx context.Context, to simEndpoint, handle func(simTrip)) error {
	w := l.w
	if call := simCallOf(ctx); call != nil {
		time.Sleep(call.delay)
	} else {
		time.Sleep(time.Microsecond) // the watcher's
	}
	w.mu.Lock()
	defer w.mu.Unlock()
	if ctx.Err() != nil {
		return &hibiscus.Error{Problem: hibiscus.ErrTimeout, NoEffect: true}
	}
	if l.server.dead {
		return &hibiscus.Error{Problem: hibiscus.ErrUnreachable, NoEffect: true}
	}
	trip, patience := w.route(to), to.timeout
	if trip.noConnection || w.down {
		return &hibiscus.Error{Problem: hibiscus.ErrUnreachable, NoEffect: true}
	}
	if deadline, bounded := ctx.Deadline(); bounded && !to.writes {
		patience = min(patience, time.Until(deadline))
	}
	boot, handled := w.boots, false
	arrive := func() {
		// What a killed server has sent lands before the next one starts, or never.
		if handled = !trip.lost && w.boots == boot && w.server == l.server; handled {
			handle(trip)
		}
	}
	if trip.out < patience {
		w.sleep(trip.out)
		arrive()
		w.sleep(min(trip.back, patience-trip.out))
	} else {
		if to.writes {
			w.after(trip.out, arrive)
		}
		w.sleep(patience)
	}
	if !handled || trip.out+trip.back >= patience || w.boots != boot || l.server.dead {
		return &hibiscus.Error{Problem: hibiscus.ErrTimeout}
	}
	return nil
}

func simAsk[T any](ctx context.Context, l simLine, to simEndpoint, answer func() T) (none T, err error) {
	var reply T
	if err = l.exchange(ctx, to, func(simTrip) { reply = answer() }); err != nil {
		return none, err
	}
	return reply, nil
}

func (l simLine) CreateOrder(ctx context.Context, order hibiscus.Order) (hibiscus.ID, error) {
	w, refused := l.w, false
	err := l.exchange(ctx, simStore, func(trip simTrip) {
		if refused = trip.refused; refused {
			w.write("ERROR", "AbstractBaseUeberweisungServiceImpl", "unable to create transfer")
			w.billOf(order.Purpose).refusals = append(w.billOf(order.Purpose).refusals, time.Now())
			w.say("Hibiscus refuses %s", order.PaymentInfoID)
			return
		}
		r := w.addRow(order)
		w.writeOfRow("created", r.ID)
		if r.call, r.knownTo = simCallOf(ctx), l.server; r.call != nil {
			r.call.stored = append(r.call.stored, r)
		}
		w.checkStore(r)
		if trip.takenBack {
			w.after(w.between(0, 900*time.Millisecond), func() { w.erase(r) })
		}
	})
	if err == nil && refused {
		err = &hibiscus.Error{Problem: hibiscus.ErrRefused, Words: "Auftragslimit überschritten", NoEffect: true}
	}
	return 0, err
}

func (l simLine) DeleteOrder(ctx context.Context, id hibiscus.ID) error {
	w, found := l.w, false
	err := l.exchange(ctx, simDelete, func(trip simTrip) {
		for _, r := range w.where(func(r *simRow) bool { return r.ID == id }) {
			if found = true; trip.refused { // which Hibiscus may confirm all the same
				return
			}
			w.deleteRow(r)
			if n := len(r.bill.refusals); n > 0 && time.Since(r.bill.refusals[n-1]) < simTimeToAct { // Hibiscus has refused to keep a trace of it
				r.bill.erasures = append(r.bill.erasures, simErasure{time.Now(), l.server})
			}
			w.writeOfRow("deleted", id)
			if trip.takenBack {
				w.after(w.between(0, 900*time.Millisecond), func() { w.restore(r) })
			}
		}
	})
	if err == nil && !found {
		err = &hibiscus.Error{Problem: hibiscus.ErrRefused, NoEffect: true}
	}
	return err
}

func (l simLine) Status(ctx context.Context) (*hibiscus.Page, error) {
	return simAsk(ctx, l, simPage, func() *hibiscus.Page {
		l.server.looked = time.Now()
		return l.w.page()
	})
}

func (l simLine) StartSync(ctx context.Context) (*hibiscus.Page, error) {
	l.w.mu.Lock()
	run := &simSync{looked: l.server.looked}
	l.w.mu.Unlock()
	return simAsk(ctx, l, simPost, func() *hibiscus.Page {
		l.w.startSync("our server", run, l.w.due())
		return l.w.page()
	})
}

func (l simLine) list(ctx context.Context, keep func(*simRow) bool) ([]hibiscus.Order, error) {
	return simAsk(ctx, l, simRead, func() (found []hibiscus.Order) {
		for _, r := range l.w.where(keep) {
			found, r.knownTo = append(found, r.Order), l.server
		}
		return found
	})
}

func (l simLine) Orders(ctx context.Context, f hibiscus.OrderFilter) ([]hibiscus.Order, error) {
	return l.list(ctx, func(r *simRow) bool {
		return simIs(r.IBAN, f.IBAN) && simHolds(r.Name, f.Name) && simWithin(r.Due, f.From, f.To)
	})
}

func (l simLine) UnsentOrders(ctx context.Context) ([]hibiscus.Order, error) {
	return l.list(ctx, func(r *simRow) bool { return !r.Executed })
}

var errSimHidden = &hibiscus.Error{Problem: hibiscus.ErrNonsense}

func (l simLine) OpenOrders(ctx context.Context) ([]hibiscus.Order, error) {
	if !l.w.servesREST {
		return nil, errSimHidden
	}
	return l.UnsentOrders(ctx)
}

func (l simLine) Transactions(ctx context.Context, f hibiscus.TransactionFilter) iter.Seq2[hibiscus.Transaction, error] {
	return func(yield func(hibiscus.Transaction, error) bool) {
		shared := true
		found, err := simAsk(ctx, l, simRead, func() (found []hibiscus.Transaction) {
			if shared = time.Now().After(l.w.unsharedUntil); !shared {
				l.w.blind = append(l.w.blind, time.Now())
				return nil
			}
			for _, t := range slices.Backward(l.w.bookings) {
				if simIs(t.Account, f.Account) && simIs(t.IBAN, f.IBAN) && simIs(t.IBAN, f.Party) && simIs(t.Amount, f.Amount) &&
					simWithin(t.Date, f.From, f.To) && simWithin(t.ID, f.MinID, f.MaxID) && simHolds(t.Name, f.Name) && simHolds(t.Purpose, f.Mention) {
					found = append(found, t)
				}
			}
			return found
		})
		if err == nil && !shared {
			err = &hibiscus.Error{Problem: hibiscus.ErrNotShared, NoEffect: true}
		}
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

func (l simLine) Accounts(ctx context.Context) ([]hibiscus.Account, error) {
	return simAsk(ctx, l, simRead, func() []hibiscus.Account { return slices.Clone(l.w.accounts) })
}

func (l simLine) Fetches(ctx context.Context, account hibiscus.ID) (hibiscus.Fetches, error) {
	return simAsk(ctx, l, simRead, func() hibiscus.Fetches { return hibiscus.Fetches{Last: l.w.fetched[account]} })
}

func (l simLine) Addresses(context.Context) ([]hibiscus.Address, error) { return nil, nil }
func (l simLine) Batches(context.Context) ([]hibiscus.Batch, error)     { return nil, nil }
func (l simLine) Started(context.Context) (time.Time, error)            { return time.Time{}, errSimHidden }

func (l simLine) AccountFlags(context.Context) (map[hibiscus.ID]hibiscus.AccountFlags, error) {
	return nil, errSimHidden
}

// The filters. One that is zero passes all.

func simIs[T hibiscus.ID | sepa.IBAN | sepa.Amount](value, wanted T) bool {
	var all T
	return wanted == all || value == wanted
}

func simWithin[T hibiscus.ID | hibiscus.Date](value, from, to T) bool {
	return value >= from && (to == 0 || value <= to)
}

func simHolds(text, part string) bool {
	return part == "" || strings.Contains(strings.ToLower(text), strings.ToLower(part))
}
