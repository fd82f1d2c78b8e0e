package transfer_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// bill is one intent: something that the user wants paid once.
type bill struct {
	number  int
	client  *policy.Client
	request transfer.Payment
	// repeatOf is the twin of which the user has said that this is another bill.
	repeatOf transfer.Ref
}

// purpose is what a call was for, and how it ended.
type purpose struct {
	client    *policy.Client
	bill      *bill
	request   transfer.Payment
	approval  *link
	cancelled time.Time
	result    *transfer.Result // of a payment
	sync      *synclog.Report  // of a payment or a sync
}

func (w *world) drawBill() *bill {
	b := &bill{number: len(w.bills) + 1, client: w.clients[pick(w, 0, 0, 0, 1, 2)]}
	b.request = transfer.Payment{
		Account: pick(w, checking, checking, checking, savings), Name: "Empfänger", Purpose: fmt.Sprint("Rechnung ", b.number),
		IBAN: pick(w, anna, landlord, dentist), Amount: pick[sepa.Amount](w, 30_00, 45_00, 55_00, 80_00) + sepa.Amount(b.number),
	}
	if len(w.bills) > 0 && w.chance(0.35) {
		like := pick(w, w.bills...).request
		b.request.IBAN, b.request.Amount = like.IBAN, like.Amount
	}
	if b.request.Account == savings {
		b.request.Name, b.request.Purpose = hiddenWord, hiddenWord+" "+b.request.Purpose
	}
	if w.chance(0.4) {
		b.request.Date = hibiscus.DateOf(time.Now()) + pick[hibiscus.Date](w, -1, 0, 1, 1, 10, 10, 60)
	}
	w.bills = append(w.bills, b)
	return b
}

// payUntilTired is a session that calls again, whatever it was told.
func (w *world) payUntilTired(b *bill) {
	request := b.request
	for attempt := range 1 + w.random.IntN(5) {
		client := b.client
		if w.chance(0.15) {
			client = pick(w, w.clients...)
		}
		if attempt > 0 && w.chance(0.4) {
			request.Purpose = fmt.Sprint(b.request.Purpose, ", Versuch ", attempt)
		}
		if attempt > 0 && w.chance(0.3) {
			request.Date = 0
		}
		request.RepeatOf = pick(w, b.repeatOf, b.repeatOf, b.repeatOf, transfer.Ref{})

		result := w.pay(w.process, purpose{client: client, bill: b, request: request})
		if result.DuplicateOf != nil && !w.wasEverSent(b) {
			b.repeatOf = result.DuplicateOf.ID
		}
		w.sleep(pick(w, w.span(time.Millisecond, 10*time.Second), w.span(time.Second, time.Minute), w.span(time.Minute, 3*time.Hour)))
	}
}

func (w *world) wasEverSent(b *bill) bool {
	return slices.ContainsFunc(w.calls, func(c *call) bool { return c.bill == b && len(c.sent[storeOrder]) > 0 })
}

var errorsOnly = zapcore.NewCore(zapcore.NewJSONEncoder(zapcore.EncoderConfig{}), zapcore.AddSync(io.Discard), zap.ErrorLevel)

// call runs f as one call of a client, which may cancel it or leave at any moment.
func (w *world) call(in *process, p purpose, f func(context.Context, transfer.Caller)) *call {
	c := &call{model: w.model, process: in, began: time.Now(), sent: map[endpoint][]time.Time{}, purpose: p}
	w.calls = append(w.calls, c)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	if w.chance(0.15) {
		w.after(w.span(w.latency/2, 30*w.latency), func() {
			if c.ended.IsZero() {
				w.tell("the client cancels")
				c.cancelled = time.Now()
				cancel()
			}
		})
	}
	caller := transfer.Caller{
		Hibiscus: c, Client: p.client, DuplicateDays: w.duplicateDays, SyncTimeout: w.syncTimeout,
		Approvals: filing(func(plan transfer.Plan) (string, error) { return w.askOwner(c, plan) }),
		Trail: audit.NewTrail(zap.New(zapcore.RegisterHooks(errorsOnly, func(e zapcore.Entry) error {
			w.fail(noPanic, "%s", e.Message)
			return nil
		}))),
	}
	if p.approval != nil {
		caller.Owner = owner
	}
	defer func() {
		c.ended = time.Now()
		if panicked := recover(); panicked != nil {
			w.fail(noPanic, "%v", panicked)
		}
	}()
	w.outside(func() { f(ctx, caller) })
	return c
}

func (w *world) pay(in *process, p purpose) (result transfer.Result) {
	w.tell("%s pays bill %d: %+v", p.client.Name, p.bill.number, p.request)
	c := w.call(in, p, func(ctx context.Context, caller transfer.Caller) {
		result = in.service.Pay(ctx, caller, one(p.request))[0]
	})
	if c != nil {
		c.result, c.sync = &result, &result.Report
		w.tell("bill %d: %s, id %q, sync %s, order %q. %s", p.bill.number, result.Outcome(), result.ID, result.SyncStatus, result.OrderStatus, result.SyncDetail)
		w.checkHidden(p.client, result)
	}
	return result
}

func (w *world) synchronize(client *policy.Client) {
	w.tell("%s asks for a sync", client.Name)
	var result transfer.SyncResult
	in := w.process
	if c := w.call(in, purpose{client: client}, func(ctx context.Context, caller transfer.Caller) {
		result = in.service.Synchronize(ctx, caller, transfer.Request{})
	}); c != nil {
		c.sync = &result.Report
	}
	w.tell("sync: %s", result.Outcome())
	w.reach("sync " + result.Outcome())
	w.checkHidden(client, result)
}

func (w *world) list(client *policy.Client) {
	var orders []hibiscus.Order
	in := w.process
	w.call(w.process, purpose{client: client}, func(ctx context.Context, caller transfer.Caller) { orders, _ = in.service.Unsent(ctx, caller, true) })
	w.checkHidden(client, orders)
}

func (w *world) delete(client *policy.Client, id hibiscus.ID) {
	w.tell("%s deletes order %s", client.Name, id)
	var (
		order   hibiscus.Order
		warning string
		err     error
	)
	in := w.process
	c := w.call(in, purpose{client: client}, func(ctx context.Context, caller transfer.Caller) {
		order, warning, err = in.service.Delete(ctx, caller, id)
	})
	if c == nil {
		return
	}
	w.tell("delete of order %s: %v", id, err)
	_, denied := errors.AsType[*policy.Denial](err)
	w.reachIf(err == nil, "delete done")
	w.reachIf(denied, "delete denied")
	w.reachIf(errors.Is(err, transfer.ErrDeleteUnclear), "delete unclear")
	w.reachIf(errors.Is(err, transfer.ErrSyncRunning), "delete during a sync")
	w.checkHidden(client, []any{order, fmt.Sprint(err)})
	w.checkDelete(c, w.records[id-1], warning, err)
}
