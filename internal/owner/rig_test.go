package owner

import (
	"context"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tan"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const (
	site      = "https://bank.example.org/approvals"
	tanSecret = "a secret for the tests"
)

// bankData is what only an owner may see of bill.
var bankData = []string{"Stadtwerke", "DE66", "DE71", "Abschlag", "Girokonto", "234", "household"}

func bill(cents sepa.Amount) transfer.Payment {
	return transfer.Payment{Account: 1, Name: "Stadtwerke", IBAN: sepa.IBAN(simulator.IBAN(4001)), Amount: cents, Purpose: "Abschlag Strom"}
}

// billTo has a payee of its own.
func billTo(name string, cents sepa.Amount) transfer.Payment {
	return transfer.Payment{Account: 1, Name: name, IBAN: sepa.IBAN(simulator.IBAN(7000 + int(name[0]))), Amount: cents, Purpose: "Arbeit von " + name}
}

// rig is Pages on the real service and a simulated Hibiscus, with a Trail that takes notes.
type rig struct {
	*Pages
	t       *testing.T
	address string
	sim     *simulator.Simulator
	// household is the client, all of whose bills need the owner.
	household *policy.Client
	stop      func()

	mu      sync.Mutex
	audits  []string
	handler *tan.Handler
}

// run is a subtest in fake time.
func run(t *testing.T, name string, test func(t *testing.T, g *rig)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(t, newRig(t, site)) })
	})
}

// newRig starts on a Wednesday noon in the middle of a month.
func newRig(t *testing.T, address string) *rig {
	t.Helper()
	time.Sleep(time.Until(simulator.Day(2027, time.March, 17).Add(12 * time.Hour)))
	g := &rig{t: t, address: address, household: &policy.Client{Name: "household", Scopes: policy.AllScopes, ApproveAbove: new(sepa.Amount(0))}}
	g.sim = simulator.New(simulator.Options{NoTransactions: true, PlainHTTP: true, TANTransport: g})
	g.sim.SetBookings(simulator.Bookings{DelayDays: 1})
	g.sim.SetAddresses(nil) // it has the Stadtwerke at another IBAN
	g.start()
	t.Cleanup(func() {
		g.stop()
		g.sim.Close()
		time.Sleep(approval.TurnWait) // for what is still in line
	})
	return g
}

func (g *rig) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *rig) start() {
	u, err := ParseURL(g.address)
	g.must(err)
	client, err := hibiscus.New(hibiscus.Config{URL: "http://127.0.0.1:1", Dial: g.sim.DialContext})
	g.must(err)
	client = client.WithPassword("secret")
	trail := audit.NewTrail(zap.NewNop(), func(r audit.Record) {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.audits = append(g.audits, r.Outcome+"/"+r.Client+"/"+r.Owner)
	})
	ctx, cancel := context.WithCancel(context.Background())
	service, owners := new(transfer.Service), []string{"mara", "jonas"}
	desk := &approval.Desk{Queue: new(approval.Queue), Site: u.String(), Owners: owners, Service: service, Caller: transfer.Caller{
		Client: &policy.Client{Scopes: policy.AllScopes}, Clients: []*policy.Client{g.household}, CanAsk: true,
		Hibiscus: client, DuplicateDays: policy.DefaultDuplicateDays, SyncTimeout: transfer.MaxSyncTimeout, Trail: trail,
	}}
	desk.Open(ctx)
	service.Attach(ctx, orders.Station{
		Hibiscus: client, Trail: trail, Clients: []string{g.household.Name},
		DuplicateDays: policy.DefaultDuplicateDays, ApprovalTimeout: orders.DefaultApprovalTimeout,
	})
	g.Pages = &Pages{URL: u, Owners: owners, Trail: trail, TANs: new(tan.Requests), Desk: desk, Hibiscus: client}
	g.handler, err = tan.NewHandler(ctx, g.TANs, tanSecret, trail, nil)
	g.must(err)
	g.stop = func() {
		cancel()
		service.Close()
	}
	synctest.Wait()
}

func (g *rig) restart() {
	g.stop()
	g.start()
}

// RoundTrip takes Hibiscus's calls to the TAN handler.
func (g *rig) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	g.handler.ServeHTTP(w, r)
	return w.Result(), nil
}

func (g *rig) askForTANs(kind simulator.TANType) {
	g.must(g.sim.SetTAN(simulator.TAN{Type: kind, URL: "http://127.0.0.1:1" + tan.Path, User: "hibiscus", Password: tanSecret}))
}

func (g *rig) assistant() transfer.Caller {
	caller := g.Desk.Caller
	caller.Client = g.household
	return caller
}

// ask gives the link of some bills.
func (g *rig) ask(bills ...transfer.Payment) string {
	g.t.Helper()
	var waiting []*orders.Order
	for _, b := range g.Desk.Service.Pay(g.t.Context(), g.assistant(), transfer.Request{Payments: bills, Several: true}).Bills {
		if waiting = append(waiting, b.Order); b.Verdict != transfer.ReasonApprovalRequired {
			g.t.Fatalf("%s: %s, %v", b.Name, b.Verdict, b.Err)
		}
	}
	return g.URL.String() + "/" + orders.ListPage(waiting)
}

// settle lets the decisions and syncs that are under way end.
func (g *rig) settle() { time.Sleep(20 * time.Second) }

// wantPaid compares what the bank has paid, as "name amount".
func (g *rig) wantPaid(want ...string) {
	g.t.Helper()
	g.settle()
	var got []string
	for _, p := range g.sim.Payments() {
		got = append(got, p.Name+" "+sepa.Amount(p.Cents).String())
	}
	if !slices.Equal(got, want) {
		g.t.Errorf("the bank has paid %q, want %q", got, want)
	}
}

// wantAudits leaves out the filing of requests.
func (g *rig) wantAudits(want ...string) {
	g.t.Helper()
	synctest.Wait()
	g.mu.Lock()
	defer g.mu.Unlock()
	got := slices.DeleteFunc(slices.Clone(g.audits), func(audit string) bool {
		return strings.HasPrefix(audit, "requested/") || strings.HasPrefix(audit, "approval_required/")
	})
	if !slices.Equal(got, want) {
		g.t.Errorf("audited %q, want %q", got, want)
	}
}

func (g *rig) wantAudit(want string) {
	g.t.Helper()
	g.mu.Lock()
	defer g.mu.Unlock()
	if !slices.Contains(g.audits, want) {
		g.t.Errorf("no %q among %q", want, g.audits)
	}
}
