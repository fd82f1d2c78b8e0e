package transfer_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// today is the day on which every test at a counter begins, at noon.
var today = hibiscus.DateOf(utc(2027, 1, 15, 11))

// counter is a Service before a model in which nothing goes wrong by itself.
type counter struct {
	*model
	t       *testing.T
	ctx     context.Context
	process *process
	caller  transfer.Caller
	last    *call
}

func atCounter(t *testing.T, name string, f func(*counter)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(utc(2027, 1, 15, 11)))
			c := &counter{model: newModel(), t: t, ctx: t.Context(), process: new(process), caller: gateway()}
			c.chat(200)
			c.run(func() { f(c) })
			time.Sleep(2 * time.Hour) // a followed sync ends
		})
	})
}

func gateway() transfer.Caller {
	return transfer.Caller{
		Client: &policy.Client{Name: policy.Gateway, Scopes: policy.AllScopes},
		Trail:  audit.NewTrail(zap.NewNop()), DuplicateDays: 3, SyncTimeout: transfer.MaxSyncTimeout,
	}
}

func invoice(changes ...func(*transfer.Payment)) transfer.Payment {
	request := transfer.Payment{Account: checking, Name: "Anna Lindqvist", IBAN: anna, Amount: 12_50, Purpose: "Rechnung 4711"}
	for _, change := range changes {
		change(&request)
	}
	return request
}

func one(payment transfer.Payment) transfer.Request {
	return transfer.Request{Payments: []transfer.Payment{payment}}
}

// filing is a transfer.Approvals that hands each plan to a function.
type filing func(transfer.Plan) (link string, err error)

func (f filing) File(plan transfer.Plan) (string, time.Duration, error) {
	link, err := f(plan)
	return link, 15 * time.Minute, err
}

func (filing) List() []transfer.Waiting { return nil }
func (filing) Withdraw(string) bool     { return false }

func dueIn(days hibiscus.Date) func(*transfer.Payment) {
	return func(r *transfer.Payment) { r.Date = today + days }
}

func repeating(id hibiscus.ID) func(*transfer.Payment) {
	return func(r *transfer.Payment) { r.RepeatOf.ID = id }
}

func (c *counter) call(f func(transfer.Caller)) {
	this := &call{model: c.model, process: c.process, began: time.Now(), sent: map[endpoint][]time.Time{}}
	caller := c.caller
	caller.Hibiscus = this
	c.outside(func() { f(caller) })
	c.last, this.ended = this, time.Now()
}

func (c *counter) pay(payment transfer.Payment) (result transfer.Result) {
	service, ctx := &c.process.service, c.ctx
	c.call(func(caller transfer.Caller) { result = service.Pay(ctx, caller, one(payment))[0] })
	return result
}

func (c *counter) synchronize() (result transfer.SyncResult) {
	c.call(func(caller transfer.Caller) {
		result = c.process.service.Synchronize(c.ctx, caller, transfer.Request{})
	})
	return result
}

func (c *counter) delete(id hibiscus.ID) (order hibiscus.Order, warning string, err error) {
	c.call(func(caller transfer.Caller) { order, warning, err = c.process.service.Delete(c.ctx, caller, id) })
	return order, warning, err
}

// expect pays, and checks the outcome.
func (c *counter) expect(outcome string, request transfer.Payment) transfer.Result {
	c.t.Helper()
	result := c.pay(request)
	if result.Outcome() != outcome {
		c.t.Fatalf("got %s, want %s", asJSON(result), outcome)
	}
	return result
}

// bend changes how the nth request from now on to an endpoint goes.
func (c *counter) bend(to endpoint, nth int, change func(*trip)) {
	usual := c.route
	c.route = func(e endpoint) trip {
		t := usual(e)
		if e == to {
			if nth--; nth == 0 {
				change(&t)
			}
		}
		return t
	}
}

func refuseConnection(t *trip) { t.noConnection = true }
func loseRequest(t *trip)      { t.lost = true }
func loseReply(t *trip)        { t.back = forever }

func asJSON(value any) string {
	text, err := json.Marshal(value)
	if err != nil {
		return err.Error()
	}
	return string(text)
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

// says checks that text holds each part, and that it is empty if there are none.
func says(t *testing.T, text string, parts ...string) {
	t.Helper()
	if len(parts) == 0 && text != "" {
		t.Errorf("got %q, want nothing", text)
	}
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q lacks %q", text, part)
		}
	}
}

// verdict is sync_status and sync_triggered.
func verdict(report synclog.Report) string {
	return string(report.SyncStatus) + " " + asJSON(report.SyncTriggered)
}
