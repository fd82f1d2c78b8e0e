package caddymodule

import (
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

var (
	completed = []string{"stored=true", "id=1", "sync_triggered=true", "sync_status=completed", "sync_http_status=200", "order_status=sent",
		"message=Überweisung erstellt und Synchronisierung erfolgreich abgeschlossen.", "warning=" + mcptest.Absent}
	failed  = []string{"stored=true", "id=1", "sync_status=failed", "message~Überweisung gespeichert; bei der Synchronisierung ist ein Fehler aufgetreten."}
	unknown = []string{"stored=true", "id=1", "sync_status=unknown", "message=Überweisung gespeichert; Abschluss der Synchronisierung derzeit nicht feststellbar."}
	unclear = []string{"stored=null", "sync_triggered=false", "sync_status=not_started", "message=Keine eindeutige Antwort beim Speichern des Auftrags."}
	nothing = []string{"stored=false", "id=null", "sync_triggered=false", "sync_status=not_started"}
)

func and(fields []string, more ...string) []string { return slices.Concat(fields, more) }

type arrangement = func(*simulator.Simulator)

func fault(endpoint string, kind simulator.Fault) arrangement {
	return func(sim *simulator.Simulator) { sim.Inject(endpoint, kind, simulator.Once) }
}

// lasting is for a read, since the watcher's may come first.
func lasting(endpoint string, kind simulator.Fault) arrangement {
	return func(sim *simulator.Simulator) { sim.Inject(endpoint, kind, simulator.UntilCleared) }
}

func oddity(kind simulator.Oddity) arrangement {
	return func(sim *simulator.Simulator) { sim.SetOddity(kind) }
}

func bank(kind simulator.Bank) arrangement {
	return func(sim *simulator.Simulator) { sim.SetBank(kind) }
}

// on acts once, when a request to endpoint arrives.
func on(endpoint string, act arrangement) arrangement {
	return func(sim *simulator.Simulator) {
		sim.OnRequest(func(arrived string) {
			if arrived == endpoint {
				sim.OnRequest(nil)
				act(sim)
			}
		})
	}
}

func finishedSync(sim *simulator.Simulator) {
	sim.StartSync()
	sim.WaitIdle()
}

func heldSync(sim *simulator.Simulator) {
	sim.HoldSync()
	sim.StartSync()
	sim.WaitHeld()
}

func TestResultsOfATransfer(t *testing.T) {
	t.Parallel()
	const shortWatch = "sync_timeout 500ms"
	for name, c := range map[string]struct {
		options       string
		returnIDs     bool
		arrange       arrangement
		bill          []any
		want          []string
		isError       bool
		stores, posts int
	}{
		"completed":          {want: and(completed, "transfer.amount=12.50", "instant=false"), stores: 1, posts: 1},
		"completed, with id": {returnIDs: true, want: completed, stores: 1, posts: 1},
		"equal rows":         {arrange: oddity(simulator.EqualRows), want: completed, stores: 1, posts: 1},
		"an old error": {arrange: on(simulator.CreateOrder, func(sim *simulator.Simulator) { sim.Log("ERROR", "Someone", "before the POST") }),
			want: completed, stores: 1, posts: 1},

		"an error": {arrange: bank(simulator.BankReject),
			want: and(failed, "sync_triggered=true", "order_status=pending", "warning~Deckung fehlt", "next_action~warning", "held=true"), stores: 2, posts: 1},
		"a cancellation": {arrange: bank(simulator.BankCancelled), want: and(failed, "order_status=pending"), stores: 1, posts: 1},
		"a dropped line": {arrange: bank(simulator.BankDrop), want: and(failed, "order_status=pending", "warning~Check the account", "held=true"), stores: 2, posts: 1},
		"someone else's error": {arrange: on(simulator.SyncPost, func(sim *simulator.Simulator) { sim.Log("ERROR", "XmlRpcStreamServer", "a fault") }),
			want: and(failed, "order_status=sent", "next_action~was sent"), stores: 1, posts: 1},

		"a dropped line for another order": {arrange: func(sim *simulator.Simulator) {
			sim.AddOrder(simulator.Order{IBAN: simulator.LandlordIBAN, Cents: 900_00})
			sim.SetBank(simulator.BankDrop)
		}, bill: []any{"execution_date", "2099-01-01"},
			want: []string{"sync_status=failed", "order_status=scheduled", "also_due.0.id=1", "warning~line dropped", "warning~check the account"}, stores: 1, posts: 1},

		"a sync during the store": {options: shortWatch, arrange: on(simulator.CreateOrder, heldSync),
			want: and(unknown, "sync_triggered=null", "sync_detail~none was started"), stores: 1},
		"an old success": {options: shortWatch, arrange: func(sim *simulator.Simulator) { finishedSync(sim); sim.SetOddity(simulator.NoRows) },
			want: and(unknown, "sync_triggered=null"), stores: 1, posts: 1},
		"rows lost":         {arrange: oddity(simulator.RingOverflow), want: and(unknown, "sync_triggered=null", "order_status=sent", "next_action~was sent"), stores: 1, posts: 1},
		"overlapping runs":  {arrange: oddity(simulator.SecondRun), want: and(unknown, "sync_triggered=true"), stores: 1, posts: 1},
		"a refused POST":    {options: shortWatch, arrange: on(simulator.SyncPost, heldSync), want: unknown, stores: 1, posts: 1},
		"finish, no start":  {arrange: oddity(simulator.NoStartRow), want: and(unknown, "sync_triggered=null"), stores: 1, posts: 1},
		"time up":           {options: shortWatch, arrange: func(sim *simulator.Simulator) { sim.HoldSync() }, want: and(unknown, "sync_triggered=true", "order_status=pending"), stores: 1, posts: 1},
		"POST reply lost":   {arrange: fault(simulator.SyncPost, simulator.DropAfter), want: unknown, stores: 1, posts: 1},
		"POST answered 500": {arrange: fault(simulator.SyncPost, simulator.HTTP500), want: and(unknown, "sync_triggered=null", "sync_http_status=500"), stores: 1, posts: 1},
		"POST redirected":   {arrange: fault(simulator.SyncPost, simulator.Redirect), want: and(unknown, "sync_http_status=307"), stores: 1, posts: 1},

		"store reply lost": {arrange: fault(simulator.CreateOrder, simulator.DropAfter),
			want: and(unclear, "id=1", "order_status=pending", "warning~still in Hibiscus"), stores: 1},
		"store reply cut":   {arrange: fault(simulator.CreateOrder, simulator.TruncatedReply), want: and(unclear, "id=1"), stores: 1},
		"store gets a page": {arrange: fault(simulator.CreateOrder, simulator.HTMLPage), want: and(unclear, "id=null"), stores: 1},
		"store redirected":  {arrange: fault(simulator.CreateOrder, simulator.Redirect), want: and(unclear, "id=null"), stores: 1},

		"invalid":            {bill: []any{"amount", 1.005}, want: and(nothing, "reason=invalid"), isError: true},
		"refused":            {bill: []any{"amount", 10000.01}, want: and(nothing, "reason=refused", "message~Auftragslimit überschritten"), isError: true, stores: 1},
		"refused as a fault": {returnIDs: true, bill: []any{"account_id", 99}, want: and(nothing, "reason=refused", "message~ID 99"), isError: true, stores: 1},
		"forbidden":          {options: "max_transfer 10", want: and(nothing, "reason=forbidden"), isError: true},
		"duplicate": {arrange: func(sim *simulator.Simulator) {
			sim.AddOrder(simulator.Order{IBAN: simulator.AnnaIBAN, Cents: 12_50, Purpose: "Erste", Executed: true})
		}, want: and(nothing, "reason=duplicate", "duplicate_of.id=1", "duplicate_of.order_status=sent", "duplicate_of.purpose=Erste", "next_action~repeat_of")},
		"sync running": {arrange: heldSync, want: and(nothing, "reason=sync_running", "message=Hibiscus synchronisiert bereits; kein Auftrag erstellt.")},
		"page unreadable": {arrange: lasting(simulator.Page, simulator.HTMLPage),
			want: and(nothing, "reason=unreachable", "message=Sync-Status nicht lesbar; kein Auftrag erstellt.")},
		"orders unreadable": {arrange: lasting(simulator.FindOrders, simulator.TruncatedReply), want: and(nothing, "reason=unreachable")},
		"approval required": {options: "approve_above 0\napprovals https://bank.example.com/approve anna",
			want: and(nothing, "reason=approval_required", "request_id~request-", "approval_url~https://bank.example.com/approve/"), stores: 1},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sim := newSimulator(t, simulator.Options{ReturnIDs: c.returnIDs, NoTransactions: true})
			session := start(t, sim, withOptions(t, c.options)).Open()
			if c.arrange != nil {
				c.arrange(sim)
			}
			result := session.Call("create_transfer", mcptest.Bill(c.bill...)).Expect(c.want...).Expect("execution_confirmed=" + mcptest.Absent)
			if result.IsError != c.isError || !strings.Contains(result.Get("next_action"), "stop") {
				t.Errorf("isError=%v: %s", result.IsError, result.Text)
			}
			expectSent(t, sim, c.stores, c.posts)
		})
	}
}
