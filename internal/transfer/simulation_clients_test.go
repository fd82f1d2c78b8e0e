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
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// purpose is what a call was for, and how it ended.
type purpose struct {
	client  *policy.Client
	asOwner bool
	request transfer.Request
	bills   []*bill // one for each payment of the request
	// insists marks a user who knows that the bill is unpaid, whatever Hibiscus says.
	insists bool
	// doubtedBy is who named the orders in Resend. A call that replays passes them again, and nobody has looked.
	doubtedBy *process
	replays   bool

	cancelled time.Time
	results   transfer.Results // of a payment
	sync      *synclog.Report  // of a payment or a sync
	unchecked []transfer.Unchecked
}

var errorsOnly = zapcore.NewCore(zapcore.NewJSONEncoder(zapcore.EncoderConfig{}), zapcore.AddSync(io.Discard), zap.ErrorLevel)

func (w *world) newTrail() *audit.Trail {
	return audit.NewTrail(zap.New(zapcore.RegisterHooks(errorsOnly, func(e zapcore.Entry) error {
		w.turn.Lock()
		defer w.turn.Unlock()
		w.fail(noPanic, "%s", e.Message)
		return nil
	})))
}

func (w *world) newCall(in *process, p purpose) *call {
	return &call{model: w.model, process: in, began: time.Now(), sent: map[endpoint][]time.Time{}, purpose: p, delay: time.Duration(3 + len(w.calls))}
}

// call runs f as one call of a client, which may cancel it or leave at any moment.
func (w *world) call(in *process, p purpose, f func(context.Context, transfer.Caller)) *call {
	c := w.newCall(in, p)
	w.calls = append(w.calls, c)
	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	c.cancel = func() {
		if c.ended.IsZero() && c.cancelled.IsZero() && !p.asOwner {
			w.tell("the client cancels")
			c.cancelled = time.Now()
			cancel()
		}
	}
	if !w.calm && w.chance(0.12) {
		w.after(w.span(w.latency/2, 30*w.latency), c.cancel)
	}
	caller := transfer.Caller{
		Hibiscus: c, Client: p.client, DuplicateDays: w.duplicateDays, SyncTimeout: w.syncTimeout,
		Approvals: filing(func(plan transfer.Plan) (string, error) { return w.askOwner(c, plan) }), Trail: w.trail,
	}
	if p.asOwner {
		caller.Owner = owner
	}
	defer func() {
		c.ended = time.Now()
		if panicked := recover(); panicked != nil {
			w.fail(noPanic, "%v", panicked)
		}
	}()
	w.outside(func() {
		f(ctx, caller)
		time.Sleep(c.delay)
	})
	return c
}

func (w *world) pay(in *process, p purpose) transfer.Results { return w.payWith(in, p, nil).results }

func (w *world) payWith(in *process, p purpose, stored func(int, string)) *call {
	for i, b := range p.bills {
		w.tell("%s pays bill %d: %+v, several %t, resend %v, as owner %t", p.client.Name, b.number, p.request.Payments[i], p.request.Several, p.request.Resend, p.asOwner)
	}
	results := slices.Repeat(transfer.Results{transfer.Unclear()}, len(p.bills))
	c := w.call(in, p, func(ctx context.Context, caller transfer.Caller) {
		caller.Stored = stored
		results = in.service.Pay(ctx, caller, p.request)
	})
	c.results, c.sync, c.unchecked = results, new(results.Together().Report), results[0].Unchecked
	for i, result := range results {
		w.tell("bill %d: %s, id %q, sync %s, order %q, cause %q, duplicate %s, in doubt %d, unchecked %v. %s %s", p.bills[i].number, result.Outcome(), result.ID,
			result.SyncStatus, result.OrderStatus, result.Cause, asJSON(result.DuplicateOf), len(result.InDoubt), result.Unchecked, result.SyncDetail, result.Warning.English)
		if named := result.DuplicateOf; named != nil && named.Bill == 0 && named.OrderStatus == transfer.Pending {
			r, _ := w.named(named.ID)
			in.seenUnsent[r] = c.began
		}
		for _, doubt := range result.InDoubt {
			if r, _ := w.named(doubt.ID); in.doubted[r].IsZero() {
				in.doubted[r] = c.ended
			}
		}
	}
	w.checkHidden(c, []any{results, results.Together()})
	return c
}

// check asks what a payment would do, which must change nothing.
func (w *world) check(p purpose) {
	var plan transfer.Plan
	in := w.process
	c := w.call(in, p, func(ctx context.Context, caller transfer.Caller) { plan, _ = in.service.Check(ctx, caller, p.request) })
	w.require(len(c.stores)+len(c.sent[postSync]) == 0, sentOnce, c, "a check has written")
	for _, b := range plan.Bills {
		w.reach("check " + string(b.Verdict))
		w.checkHidden(c, []any{b.DuplicateOf, b.Notes, plan.AlsoDue, plan.InDoubt})
	}
}

func (w *world) synchronize(p purpose) (result transfer.SyncResult) {
	w.tell("%s asks for a sync, resend %v, as owner %t", p.client.Name, p.request.Resend, p.asOwner)
	in := w.process
	c := w.call(in, p, func(ctx context.Context, caller transfer.Caller) {
		result = in.service.Synchronize(ctx, caller, p.request)
	})
	c.sync, c.unchecked = &result.Report, result.Unchecked
	w.tell("sync: %s, in doubt %d", result.Outcome(), len(result.InDoubt))
	w.reach("sync " + result.Outcome())
	w.checkHidden(c, result)
	w.checkTrueDoubt(c, result.InDoubt)
	return result
}

func (w *world) listUnsent(client *policy.Client) {
	var orders []hibiscus.Order
	in := w.process
	c := w.call(in, purpose{client: client}, func(ctx context.Context, caller transfer.Caller) { orders, _ = in.service.Unsent(ctx, caller, true) })
	w.checkHidden(c, orders)
}

func (w *world) listTransfers(p purpose) (list transfer.Transfers) {
	in, period := w.process, transfer.Period{}
	if !p.asOwner && w.chance(0.3) {
		period.From = w.today() - pick[hibiscus.Date](w, 0, 2, 14, 60)
		period.To = period.From + pick[hibiscus.Date](w, 0, 1, 30)
	}
	c := w.call(in, p, func(ctx context.Context, caller transfer.Caller) { list, _ = in.service.Transfers(ctx, caller, period) })
	w.checkHidden(c, list)
	w.checkBooked(c, list.Transfers)
	for _, t := range list.Transfers {
		r, _ := w.named(t.ID)
		w.tell("%s lists %s as %s, cause %q. %s", p.client.Name, r.name(), t.Status, t.Cause, t.Warning().English)
		w.checkCause(c, r, t.Cause, t.Warning().English)
		w.require(t.Status != transfer.Sent && t.Status != transfer.Booked || by(r.executed, c.ended), trueStatus, c, "listed as sent, but not executed")
		if t.Status == transfer.InDoubt {
			w.checkTrueDoubt(c, []transfer.Doubt{{ID: t.ID}})
		}
	}
	return list
}

func (w *world) delete(p purpose, id hibiscus.ID) (err error) {
	w.tell("%s deletes order %s, as owner %t", p.client.Name, id, p.asOwner)
	var (
		order   hibiscus.Order
		warning string
	)
	in := w.process
	c := w.call(in, p, func(ctx context.Context, caller transfer.Caller) {
		order, warning, err = in.service.Delete(ctx, caller, id)
	})
	w.tell("delete of order %s: %v", id, err)
	w.reachIf(err == nil, "delete done")
	w.reachIf(err == nil && p.asOwner, "owner deleted")
	w.reachIf(isDenial(err), "delete denied")
	w.reachIf(errors.Is(err, transfer.ErrDeleteUnclear), "delete unclear")
	w.reachIf(errors.Is(err, transfer.ErrSyncRunning), "delete during a sync")
	w.checkHidden(c, []any{order, fmt.Sprint(err)})
	w.checkDelete(c, w.records[id-1], warning, err)
	return err
}

func isDenial(err error) bool {
	_, denied := errors.AsType[*policy.Denial](err)
	return denied
}
