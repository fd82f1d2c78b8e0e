package transfer_test

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// home is a Service before the real client and the simulator, in fake time.
type home struct {
	*simulator.Simulator
	t       *testing.T
	service *transfer.Service
	caller  transfer.Caller
	filed   []transfer.Plan

	mu      sync.Mutex
	records []audit.Record
}

func atHome(t *testing.T, name string, f func(*home), changes ...func(*simulator.Options)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(utc(2027, 1, 15, 11)))
			options := simulator.Options{PlainHTTP: true, NoTransactions: true, SyncDuration: time.Second}
			for _, change := range changes {
				change(&options)
			}
			h := &home{Simulator: simulator.New(options), t: t, service: new(transfer.Service), caller: gateway()}
			client, err := hibiscus.New(hibiscus.Config{URL: h.URL(), Dial: h.DialContext})
			if err != nil {
				t.Fatal(err)
			}
			h.caller.Hibiscus = client.WithPassword("secret").Urgent()
			h.caller.Trail = audit.NewTrail(zap.NewNop(), func(r audit.Record) {
				h.mu.Lock()
				defer h.mu.Unlock()
				h.records = append(h.records, r)
			})
			h.caller.Approvals = filing(func(plan transfer.Plan) (string, error) {
				h.filed = append(h.filed, plan)
				return "https://mcp.example/approvals/A", nil
			})
			defer time.Sleep(2 * time.Minute) // for what the client and the simulator still wait for
			defer client.Close()
			defer h.Close()
			defer func() { h.service.Close() }()
			f(h)
		})
	})
}

func (h *home) restart() {
	h.service.Close()
	h.service = new(transfer.Service)
}

func (h *home) day(days int) time.Time { return h.Today().AddDate(0, 0, days) }
func (h *home) wait(days int)          { time.Sleep(time.Duration(days) * 24 * time.Hour) }

// paidOutside is a payment from the bank's app, some days ago, that Hibiscus has fetched.
func (h *home) paidOutside(days int, cents int64, purpose string, changes ...func(*simulator.Transaction)) {
	t := simulator.Transaction{Date: h.day(-days), Cents: -cents, Name: simulator.AnnaName, IBAN: string(anna), Purpose: []string{purpose}}
	for _, change := range changes {
		change(&t)
	}
	h.AddTransactions(t)
}

func withReference(reference string) func(*transfer.Payment) {
	return func(p *transfer.Payment) { p.Reference = reference }
}

func withPurpose(purpose string) func(*transfer.Payment) {
	return func(p *transfer.Payment) { p.Purpose = purpose }
}

// supplier is a bill of its own for each number.
func supplier(n int, changes ...func(*transfer.Payment)) transfer.Payment {
	return invoice(append([]func(*transfer.Payment){func(p *transfer.Payment) {
		p.Name, p.IBAN, p.Reference = fmt.Sprint("Firma ", strings.Repeat("x", n+2)), sepa.IBAN(simulator.IBAN(9000+n)), fmt.Sprint("RE-", n)
	}}, changes...)...)
}

func (h *home) pay(outcome string, payment transfer.Payment, resend ...transfer.Ref) transfer.Result {
	h.t.Helper()
	result := h.service.Pay(context.Background(), h.caller, transfer.Request{Payments: []transfer.Payment{payment}, Resend: resend})[0]
	if result.Outcome() != outcome {
		h.t.Fatalf("got %s, want %s", asJSON(result), outcome)
	}
	return result
}

func (h *home) payAll(outcomes string, payments ...transfer.Payment) transfer.Results {
	h.t.Helper()
	results := h.service.Pay(context.Background(), h.caller, transfer.Request{Payments: payments, Several: true})
	var got []string
	for _, result := range results {
		got = append(got, result.Outcome())
	}
	if strings.Join(got, " ") != outcomes {
		h.t.Fatalf("got %s, want %s: %s", got, outcomes, asJSON(results.Together()))
	}
	return results
}

func (h *home) check(payments ...transfer.Payment) transfer.Plan {
	h.t.Helper()
	plan, err := h.service.Check(context.Background(), h.caller, transfer.Request{Payments: payments, Several: true})
	if err != nil {
		h.t.Fatal(err)
	}
	return plan
}

// sync begins in a second of its own: two syncs under one stamp can have equal rows, and then count as unknown.
func (h *home) sync(resend ...transfer.Ref) transfer.SyncResult {
	time.Sleep(time.Second)
	return h.service.Synchronize(context.Background(), h.caller, transfer.Request{Resend: resend})
}

func (h *home) delete(id hibiscus.ID) string {
	_, warning, err := h.service.Delete(context.Background(), h.caller, id)
	if err != nil {
		return err.Error()
	}
	return strings.TrimSpace("deleted " + warning)
}

func (h *home) list() transfer.Transfers {
	h.t.Helper()
	list, err := h.service.Transfers(context.Background(), h.caller, transfer.Period{})
	if err != nil {
		h.t.Fatal(err)
	}
	return list
}

// expectFates takes "id:status" or "id:status:cause" for each transfer in the list.
func (h *home) expectFates(want string) {
	h.t.Helper()
	var got []string
	for _, t := range h.list().Transfers {
		got = append(got, strings.TrimSuffix(fmt.Sprintf("%s:%s:%s", t.ID, t.Status, t.Cause), ":"))
	}
	equal(h.t, "transfers", strings.Join(got, " "), want)
}

func (h *home) expectPaid(times int) {
	h.t.Helper()
	equal(h.t, "payments by the bank", len(h.Payments()), times)
}

// events gives the outcomes of one kind of audit record.
func (h *home) events(event string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	var outcomes []string
	for _, r := range h.records {
		if r.Event == event {
			outcomes = append(outcomes, strings.TrimSuffix(r.Outcome+":"+r.Order.String(), ":"))
		}
	}
	return strings.Join(outcomes, " ")
}

func orderRef(id hibiscus.ID) transfer.Ref { return transfer.Ref{ID: id} }

func codes(notes []transfer.Note) string {
	var all []string
	for _, note := range notes {
		all = append(all, note.Code)
	}
	return strings.Join(all, " ")
}
