package mcpcore

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestGetBalance(t *testing.T) {
	session := newRig(t, everything()).Open()
	session.Call("get_balance", nil).Expect("count=3",
		"accounts.0.id=1", "accounts.0.saldo=2847,13", "accounts.0.balance=2847.13", "accounts.0.currency=EUR", "accounts.0.as_of~-",
		"accounts.1.bezeichnung=Tagesgeld & Rücklagen",
		"accounts.2.saldo=0,00", "accounts.2.balance=null", "accounts.2.available=null", "accounts.2.as_of=null")
	savings := session.Call("get_balance", mcptest.Args{"account_id": "2"}).Expect("count=1", "accounts.0.balance=12500.00")
	if !strings.Contains(savings.Text, "Tagesgeld & Rücklagen") {
		t.Errorf("the model reads escapes: %s", savings.Text)
	}
	session.Call("get_balance", mcptest.Args{"iban": strings.ToLower(simulator.SavingsIBAN)}).Expect("count=1", "accounts.0.id=2")
	for _, args := range []mcptest.Args{{"account_id": "9"}, {"account_id": "1", "iban": simulator.SavingsIBAN}} {
		if got := session.Call("get_balance", args).ExpectError().Text; got != "No matching Hibiscus account found" {
			t.Errorf("%v: %s", args, got)
		}
	}
}

func TestBadHibiscusIsNamedAndThenWorksAgain(t *testing.T) {
	r := newRig(t, everything())
	session := r.Open()
	inject := func(fault simulator.Fault) func() func() {
		return func() func() { return r.sim.Inject(simulator.FindAccounts, fault, simulator.UntilCleared) }
	}
	for words, breakIt := range map[string]func() (mend func()){
		"is unreachable": func() func() {
			r.sim.Down()
			return func() { _ = r.sim.Up() }
		},
		"refuses the password": func() func() {
			r.sim.SetPassword("other")
			return func() { r.sim.SetPassword(testPassword) }
		},
		"hibiscus.xmlrpc.konto.shared=true": func() func() {
			r.sim.Share("konto", false)
			return func() { r.sim.Share("konto", true) }
		},
		"makes no sense": inject(simulator.HTMLPage),
		"HTTP 500":       inject(simulator.HTTP500),
		"broke":          inject(simulator.CutReply),
	} {
		mend := breakIt()
		session.Call("get_balance", nil).ExpectError(words)
		mend()
		session.Call("get_balance", nil).Expect("count=3")
	}
}

func TestPendingTransfers(t *testing.T) {
	r := newRig(t, everything())
	session, today := r.Open(), r.sim.Today()
	session.Call("pending_transfers", nil).Expect("count=0", "transfers=[]")

	add := func(days int, executed bool) string {
		return r.sim.AddOrder(simulator.Order{Name: "A", IBAN: simulator.AnnaIBAN, Cents: 1234_50, Purpose: "P", Due: today.AddDate(0, 0, days), Executed: executed})
	}
	later, sent, overdue := add(9, false), add(-31, true), add(-400, false)
	add(-32, true)
	session.Call("pending_transfers", nil).Expect("count=2",
		"transfers.0.id="+later, "transfers.0.order_status=scheduled", "transfers.0.betrag=1234,50", "transfers.0.amount=1234.50",
		"transfers.0.due_date="+today.AddDate(0, 0, 9).Format("2006-01-02"), "transfers.0.verwendungszweck=[P]",
		"transfers.1.id="+overdue, "transfers.1.order_status=pending")
	session.Call("pending_transfers", mcptest.Args{"action": "Recent"}).Expect("count=3", "transfers.1.id="+sent, "transfers.1.order_status=sent")

	remove := func(id string) mcptest.Result {
		return session.Call("pending_transfers", mcptest.Args{"action": "delete", "id": id})
	}
	for id, want := range map[string]string{"": "id is required for delete", sent: "Pending transfer not found: " + sent + ". That order was sent to the bank, and deleting it would not call it back", "999": "Pending transfer not found: 999"} {
		if got := remove(id).ExpectError().Text; got != want {
			t.Errorf("delete %q: %s", id, got)
		}
	}
	remove(later).Expect("deleted=true", "id="+later, "transfer.amount=1234.50", "warning="+mcptest.Absent)

	mend := r.sim.Inject(simulator.Page, simulator.HTTP500, simulator.UntilCleared)
	remove(overdue).ExpectError("Nothing was deleted", "unreadable")
	mend()
	r.sim.SetTransferOption("1", false)
	release := r.sim.HoldSync()
	r.sim.StartSync()
	r.sim.WaitHeld()
	remove(overdue).ExpectError("Nothing was deleted", "synchronizing")
	release()
	r.sim.WaitIdle()
	remove(overdue).Expect("deleted=true", "warning~bank may have it")
	if left := r.sim.Orders(); len(left) != 2 {
		t.Errorf("left: %+v", left)
	}
}

func TestLongListOfOrdersComesInPages(t *testing.T) {
	r := newRig(t, everything())
	for range 60 {
		r.sim.AddOrder(simulator.Order{Name: "A", IBAN: simulator.AnnaIBAN, Cents: 1})
	}
	session := r.Open()
	session.Call("pending_transfers", nil).Expect("count=60", "next_offset=50", "transfers.49.id=11", "transfers.50="+mcptest.Absent)
	session.Call("pending_transfers", mcptest.Args{"offset": "50"}).Expect("next_offset="+mcptest.Absent, "transfers.0.id=10", "transfers.9.id=1")
}

func TestSynchronizeSendsWhatWasLeftPending(t *testing.T) {
	r := newRig(t, everything())
	session := r.Open()
	r.sim.SetTransferOption("1", false)
	session.Call("create_transfer", mcptest.Bill()).Expect("sync_status=completed", "order_status=pending", "warning~Überfällige SEPA-Überweisungen absenden")
	session.Call("synchronize", nil).Expect("running=false", "sync_status="+mcptest.Absent)

	r.sim.SetTransferOption("1", true)
	release, answer := r.sim.HoldSync(), make(chan mcptest.Result)
	go func() { answer <- session.Call("synchronize", mcptest.Args{"action": "start"}) }()
	r.sim.WaitHeld()
	session.Call("synchronize", nil).Expect("running=true")
	session.Call("synchronize", mcptest.Args{"action": "start"}).Expect("reason=busy", "sync_triggered=false")
	release()
	(<-answer).Expect("sync_triggered=true", "sync_status=completed", "also_due.0.id=1")
	if paid, stats := r.sim.Payments(), r.sim.Stats(); len(paid) != 1 || stats.Stores != 1 || stats.SyncPosts != 2 {
		t.Errorf("paid %+v with %+v", paid, stats)
	}
}

func TestPanicIsOneFailedRequest(t *testing.T) {
	config, broken := everything(), true
	config.Metrics.ToolCalled = func(string, string) {
		if broken {
			panic(simulator.AnnaIBAN)
		}
	}
	r := newRig(t, config)
	session := r.Open()
	if err := session.Request("tools/call", mcptest.Args{"name": "get_balance"}).Decode(new(any)); err == nil {
		t.Error("the call that panicked has a result")
	}
	broken = false
	session.Call("pending_transfers", nil).Expect("count=0")
	if logged := fmt.Sprint(r.logs.All()); !strings.Contains(logged, "recovered from a panic") || strings.Contains(logged, simulator.AnnaIBAN) {
		t.Errorf("logged: %s", logged)
	}
}
