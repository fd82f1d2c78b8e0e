// Package payments_test follows bills from the tools to the bank's ledger: the real
// client, watcher and rules before the simulator, in fake time.
package payments_test

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/inflight"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tools"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const (
	anna     = simulator.AnnaIBAN
	landlord = simulator.LandlordIBAN
	site     = "https://mcp.example/approvals"
)

// noon is when every test begins: on a Friday.
var noon = time.Date(2027, 1, 15, 11, 0, 0, 0, time.UTC)

type home struct {
	*simulator.Simulator
	t       *testing.T
	ctx     context.Context
	service *transfer.Service
	link    *hibiscus.Client
	caller  transfer.Caller
	reads   inflight.Limiter
	// passthrough gives the watcher no password of its own.
	passthrough bool
	timeout     time.Duration
	upstream    string
	secrets     []string

	mu      sync.Mutex
	records []audit.Record
}

func atHome(t *testing.T, name string, f func(*home), changes ...func(*simulator.Options)) {
	t.Helper()
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) {
			time.Sleep(time.Until(noon))
			options := simulator.Options{PlainHTTP: true, NoTransactions: true, SyncDuration: 100 * time.Millisecond}
			for _, change := range changes {
				change(&options)
			}
			h := &home{Simulator: simulator.New(options), t: t, ctx: t.Context(), timeout: orders.DefaultApprovalTimeout}
			h.SetAddresses(nil)
			h.caller = transfer.Caller{
				Client: &policy.Client{Name: policy.Gateway, Scopes: policy.AllScopes}, DuplicateDays: 3, SyncTimeout: transfer.MaxSyncTimeout,
				Trail: audit.NewTrail(zap.NewNop(), func(r audit.Record) {
					h.mu.Lock()
					defer h.mu.Unlock()
					h.records = append(h.records, r)
				}),
			}
			defer time.Sleep(2 * time.Minute) // for what the client and the simulator still wait for
			defer h.Close()
			defer h.stop()
			h.start()
			f(h)
		})
	})
}

// start runs our server, and lets the watcher have its first look.
func (h *home) start() {
	h.service = new(transfer.Service)
	link, err := hibiscus.New(hibiscus.Config{URL: cmp.Or(h.upstream, h.URL()), Dial: h.DialContext, Queue: &h.service.Queue})
	if err != nil {
		h.t.Fatal(err)
	}
	h.link = link.WithPassword("secret")
	h.caller.Hibiscus = h.link.Urgent()
	station := orders.Station{
		Trail: h.caller.Trail, Clients: []string{policy.Gateway, "household"}, DuplicateDays: h.caller.DuplicateDays, ApprovalTimeout: h.timeout,
	}
	if !h.passthrough {
		station.Hibiscus = h.link
	}
	h.service.Attach(h.t.Context(), station)
	h.pass(5 * time.Second)
}

func (h *home) stop() {
	h.service.Close()
	h.link.Close()
}

func (h *home) restart() {
	h.stop()
	h.start()
}

func (h *home) pass(long time.Duration) {
	time.Sleep(long)
	synctest.Wait()
}

func (h *home) wait(days int)          { h.pass(time.Duration(days) * 24 * time.Hour) }
func (h *home) day(days int) time.Time { return h.Today().AddDate(0, 0, days) }

// The watcher looks every ten seconds while an order is due, and hourly while one is
// open. These three let days pass without most of those looks.

// dawn waits for the first second of a later day.
func (h *home) dawn(days int) { h.pass(time.Until(h.day(days)) + time.Second) }

// away has our server stopped for some days.
func (h *home) away(days int) {
	h.stop()
	h.wait(days)
	h.start()
}

// cutOff has Hibiscus out of reach for a time. Both keep what they remember.
func (h *home) cutOff(long time.Duration) {
	h.Down()
	h.pass(long)
	equal(h.t, "reconnecting", h.Up(), nil)
	h.pass(15 * time.Second)
}

// scheduler is a sync that Hibiscus starts by itself, and the time in which the watcher must have acted.
func (h *home) scheduler() {
	h.pass(time.Second)
	if !h.ScheduledSync() {
		h.StartSync()
	}
	h.WaitIdle()
	h.pass(15 * time.Second)
}

// household makes the caller a named client with the owner's pages.
func (h *home) household(change func(*policy.Client)) {
	h.caller.Client = &policy.Client{Name: "household", Scopes: policy.AllScopes}
	change(h.caller.Client)
	h.caller.Clients, h.caller.CanAsk = []*policy.Client{h.caller.Client}, true
}

func maxDaily(cents sepa.Amount) func(*policy.Client) {
	return func(c *policy.Client) { c.MaxDaily = &cents }
}

func approveAbove(cents sepa.Amount) func(*policy.Client) {
	return func(c *policy.Client) { c.ApproveAbove = &cents }
}

// paidOutside is a payment from the bank's app, some days ago, that Hibiscus has fetched.
func (h *home) paidOutside(days int, cents int64, purpose string, changes ...func(*simulator.Transaction)) {
	t := simulator.Transaction{Date: h.day(-days), Cents: -cents, Name: simulator.AnnaName, IBAN: anna, Purpose: []string{purpose}}
	for _, change := range changes {
		change(&t)
	}
	h.AddTransactions(t)
}

// byHand is the invoice as an order that the owner has made in Hibiscus, due in some days.
func (h *home) byHand(days int, changes ...func(*simulator.Order)) (id string) {
	o := simulator.Order{Name: simulator.AnnaName, IBAN: anna, Cents: 12_50, Purpose: "in other words", Due: h.day(days)}
	for _, change := range changes {
		change(&o)
	}
	return h.AddOrder(o)
}

func sent(o *simulator.Order)            { o.Executed = true }
func fromSavings(o *simulator.Order)     { o.AccountID = simulator.SavingsID }
func toLandlord(o *simulator.Order)      { o.Name, o.IBAN = simulator.LandlordName, landlord }
func onSavings(t *simulator.Transaction) { t.AccountID = simulator.SavingsID }

// hideSavings lets the caller see the checking account alone.
func (h *home) hideSavings() { h.caller.Client.AccountIDs = []hibiscus.ID{1} }

type args map[string]any

// with gives a copy with some names and values changed.
func (a args) with(changes ...any) args {
	a = maps.Clone(a)
	for i := 0; i < len(changes); i += 2 {
		a[fmt.Sprint(changes[i])] = changes[i+1]
	}
	return a
}

var invoice = args{"account_id": "1", "recipient_name": simulator.AnnaName, "recipient_iban": anna, "amount": 12.5, "purpose": "Rechnung 4711"}

// supplier is a bill of its own for each number.
func supplier(n int, changes ...any) args {
	return invoice.with("recipient_name", "Firma "+strings.Repeat("x", n+2), "recipient_iban", simulator.IBAN(9000+n),
		"reference", fmt.Sprint("RE-", n), "purpose", "Ware").with(changes...)
}

func suppliers(count int) (bills []args) {
	for n := range count {
		bills = append(bills, supplier(n))
	}
	return bills
}

func inDays(days int) string { return (hibiscus.DateOf(time.Now()) + hibiscus.Date(days)).String() }

// answer has the fields of every result that the tests look at.
type answer struct {
	Stored                     *bool
	ID, Reason, Verdict        string
	Message, Warning, Cause    string
	Status, Attention, Amount  string
	Held, Approved, Instant    bool
	OrderStatus                string          `json:"order_status"`
	NextAction                 string          `json:"next_action"`
	RequestID                  string          `json:"request_id"`
	ResendID                   string          `json:"resend_id"`
	ApprovalURL                string          `json:"approval_url"`
	SyncStatus                 string          `json:"sync_status"`
	SyncDetail                 string          `json:"sync_detail"`
	MadeBy                     string          `json:"made_by"`
	Date                       string          `json:"execution_date"`
	MadeOn                     string          `json:"made_on"`
	SyncTriggered              json.RawMessage `json:"sync_triggered"`
	DuplicateOf                json.RawMessage `json:"duplicate_of"`
	MoreDue                    int             `json:"also_due_more"`
	IBAN                       string          `json:"recipient_iban"`
	Name                       string          `json:"recipient_name"`
	Purpose, Reference, Total  string
	Transfer                   *answer
	Count                      int
	InDoubt                    []answer `json:"in_doubt"`
	AlsoDue                    []answer `json:"also_due"`
	Results, Transfers, Resent []answer
	Notes                      []struct{ Code, Text string }
	Unchecked                  []string

	text    string
	isError bool
}

func (a answer) outcome() string {
	switch {
	case a.Reason != "":
		return a.Reason
	case a.Stored == nil:
		return "unclear"
	}
	return "stored"
}

// fate is the status, "held" and the cause, as far as it has them.
func (a answer) fate() string {
	held := map[bool]string{true: "held"}[a.Held]
	return strings.Join(strings.Fields(strings.Join([]string{a.OrderStatus, a.Status, held, a.Cause}, " ")), ":")
}

// report is sync_status and sync_triggered.
func (a answer) report() string { return a.SyncStatus + " " + string(a.SyncTriggered) }

func (a answer) codes() string {
	var all []string
	for _, note := range a.Notes {
		all = append(all, note.Code)
	}
	return strings.Join(all, " ")
}

func ids(all []answer) (text string) {
	for _, a := range all {
		text += " " + a.ID
	}
	return strings.TrimSpace(text)
}

func (h *home) call(name string, arguments args) (a answer) {
	h.t.Helper()
	env := tools.Env{
		Client: h.caller.Client, Hibiscus: h.link, Reads: &h.reads, Trail: h.caller.Trail,
		Transfers: h.service, Payer: h.caller, Secrets: h.secrets,
	}
	if h.caller.CanAsk {
		env.Site = site
	}
	if h.passthrough {
		h.service.Lend(h.link)
	}
	raw, _ := json.Marshal(arguments)
	began := time.Now()
	reply, err := tools.All[slices.IndexFunc(tools.All, func(t *tools.Tool) bool { return t.Name == name })].Call(h.ctx, env, raw)
	if err == nil && reply.IsObject {
		err = json.Unmarshal(reply.Text, &a)
	}
	if err != nil {
		h.t.Fatal(err, string(reply.Text))
	}
	if took := time.Since(began); took > 55*time.Second {
		h.t.Errorf("%s answered after %v of fake time, when its client may have given up", name, took)
	}
	a.text, a.isError = string(reply.Text), reply.IsError
	return a
}

func (h *home) expect(outcome string, a answer) answer {
	h.t.Helper()
	if a.outcome() != outcome {
		h.t.Fatalf("got %s, want %s", a.text, outcome)
	}
	return a
}

func (h *home) pay(outcome string, bill args) answer {
	h.t.Helper()
	return h.expect(outcome, h.call("create_transfer", bill))
}

func (h *home) resend(outcome, id string) answer {
	h.t.Helper()
	return h.expect(outcome, h.call("pending_transfers", args{"action": "resend", "id": id}))
}

func (h *home) payAll(outcomes string, bills ...args) answer {
	h.t.Helper()
	all := h.call("create_transfers", args{"transfers": bills})
	var got []string
	for _, result := range all.Results {
		got = append(got, result.outcome())
	}
	if strings.Join(got, " ") != outcomes {
		h.t.Fatalf("got %s, want %s: %s", got, outcomes, all.text)
	}
	return all
}

func (h *home) check(bills ...args) answer {
	return h.call("check_transfers", args{"transfers": bills})
}

// sync begins in a second of its own: two syncs under one stamp can have equal rows.
func (h *home) sync(resend ...string) answer {
	h.pass(time.Second)
	return h.call("synchronize", args{"action": "start", "resend": resend})
}

func (h *home) delete(id string) string {
	return h.call("pending_transfers", args{"action": "delete", "id": id}).text
}

func (h *home) list() answer { return h.call("list_transfers", nil) }

// expectFates takes "id:status", then ":held" and ":cause" if they apply, for each transfer in the list.
func (h *home) expectFates(want string) {
	h.t.Helper()
	var got []string
	for _, t := range h.list().Transfers {
		got = append(got, t.ID+":"+t.fate())
	}
	equal(h.t, "transfers", strings.Join(got, " "), want)
}

func (h *home) expectPaid(times int) {
	h.t.Helper()
	equal(h.t, "payments by the bank", len(h.Payments()), times)
}

// expectRows takes "due", "held" or "sent" for each row in Hibiscus, the oldest first.
func (h *home) expectRows(want string) {
	h.t.Helper()
	var got []string
	for _, row := range h.Orders() {
		got = append(got, map[[2]bool]string{{}: "due", {true}: "held", {false, true}: "sent", {true, true}: "sent"}[[2]bool{row.Due.Year() == 2199, row.Executed}])
	}
	equal(h.t, "rows in Hibiscus", strings.Join(got, " "), want)
}

// events gives the outcomes of one kind of audit record.
func (h *home) events(event string) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	var outcomes []string
	for _, r := range h.records {
		if r.Event == event && r.Outcome != "held" && r.Outcome != "closed" {
			outcomes = append(outcomes, strings.TrimSuffix(r.Outcome+":"+r.Order.String(), ":"))
		}
	}
	return strings.Join(outcomes, " ")
}

// owner is the caller on the owner's pages.
func (h *home) owner() transfer.Caller {
	owner := h.caller
	owner.Owner, owner.Client = "mara", &policy.Client{Scopes: policy.AllScopes}
	return owner
}

// shown gives the decision that the owner's page offers for an order, and what it says of it.
func (h *home) shown(id string) (transfer.Release, *transfer.Bill) {
	h.t.Helper()
	ref, _ := orders.ParseRef(id)
	list, err := h.service.Transfers(h.ctx, h.owner(), transfer.Period{})
	if err != nil || list.Book.Find(ref) == nil {
		h.t.Fatal("no order ", id, err)
	}
	o := list.Book.Find(ref)
	return transfer.Release{Ref: o.AttemptRef(), Version: o.Version()}, list.Bills[o]
}

func (h *home) decide(outcomes string, releases ...transfer.Release) {
	h.t.Helper()
	var got []string
	plan := h.service.Pay(h.ctx, h.owner(), transfer.Request{Releases: releases, Several: true})
	for _, bill := range plan.Releases {
		got = append(got, bill.Outcome())
	}
	equal(h.t, "the owner's decision", strings.Join(got, " "), outcomes)
}

func (h *home) approve(outcome, id string) {
	h.t.Helper()
	release, _ := h.shown(id)
	h.decide(outcome, release)
}

// at runs a step before the nth request to an endpoint from now on.
func (h *home) at(endpoint string, nth int, step func()) {
	h.OnRequest(func(to string) {
		if to == endpoint {
			if nth--; nth == 0 {
				step()
			}
		}
	})
}

// breaks gives a step that makes all further requests to an endpoint go wrong.
func breaks(endpoint string, fault simulator.Fault) func(*home) {
	return func(h *home) { h.Inject(endpoint, fault, simulator.UntilCleared) }
}

// during gives a step that runs another when the first request comes to an endpoint.
func during(endpoint string, step func(*home)) func(*home) {
	return func(h *home) { h.at(endpoint, 1, func() { step(h) }) }
}

// slowSync starts someone else's sync, which does not end.
func (h *home) slowSync() {
	h.HoldSync()
	h.StartSync()
	h.WaitHeld()
}

// wholeSync is someone else's sync, with no time for the watcher to act.
func (h *home) wholeSync() {
	h.StartSync()
	h.WaitIdle()
}

func line(parts ...any) string { return strings.Join(strings.Fields(fmt.Sprintln(parts...)), " ") }

func times(count int, outcome string) string {
	return strings.Join(slices.Repeat([]string{outcome}, count), " ")
}

func equal[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s:\n got %+v\nwant %+v", what, got, want)
	}
}

func lacks(t *testing.T, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q has %q", text, part)
		}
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
