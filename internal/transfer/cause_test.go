package transfer_test

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// onWire gives a simulator on loopback, and the real client for it.
func onWire(t *testing.T) (*simulator.Simulator, *hibiscus.Client) {
	t.Helper()
	sim := simulator.New(simulator.Options{PlainHTTP: true, NoTransactions: true, SyncDuration: time.Millisecond})
	t.Cleanup(sim.Close)
	if err := sim.Listen("127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
	return sim, clientOf(t, sim.URL())
}

func clientOf(t *testing.T, url string) *hibiscus.Client {
	t.Helper()
	client, err := hibiscus.New(hibiscus.Config{URL: url})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(client.Close)
	return client.WithPassword("secret")
}

// held answers a POST only once the sync stands still, so that the watch need not wait for that.
type held struct {
	*hibiscus.Client
	sim *simulator.Simulator
}

func (h held) StartSync(ctx context.Context) (*hibiscus.Page, error) {
	if _, err := h.Client.StartSync(ctx); err != nil {
		return nil, err
	}
	h.sim.WaitHeld()
	return h.Status(ctx)
}

func TestWhyAnOrderIsStillThere(t *testing.T) {
	const check = "check the account"
	wants := map[simulator.Bank]struct {
		result  string
		warning []string
	}{
		simulator.BankOK:                 {"completed true sent", nil},
		simulator.BankReject:             {"failed true pending", []string{"The bank refused", "Every sync sends it again", `"9210 Auftrag abgelehnt - Deckung fehlt."`}},
		simulator.BankDrop:               {"failed true pending", []string{"The line dropped", "the bank may have the order", check}},
		simulator.BankUnreachable:        {"failed true pending", []string{"The bank is unreachable", "sync again later"}},
		simulator.BankWrongPIN:           {"failed true pending", []string{"the PIN is wrong", "Bank-Zugänge verwalten"}},
		simulator.BankMissingPIN:         {"failed true pending", []string{"A PIN or TAN is missing", "Bank-Zugänge verwalten"}},
		simulator.BankMissingTAN:         {"failed true pending", []string{"A PIN or TAN is missing"}},
		simulator.BankNoPassport:         {"failed true pending", []string{"A PIN or TAN is missing"}},
		simulator.BankPushWaiting:        {"unknown true pending", []string{"approval in the bank's app", "Approve it there"}},
		simulator.BankPushDenied:         {"failed true pending", []string{"The bank refused", `"9941 Freigabe abgelehnt."`}},
		simulator.BankNameMismatch:       {"failed true pending", []string{"name does not match", "delete the order"}},
		simulator.BankInstantUnsupported: {"failed true pending", []string{"no instant payment", "delete it"}},
		simulator.BankCancelled:          {"failed true pending", []string{"may send it. The bank may have it all the same"}},
	}
	for _, bank := range simulator.Banks() {
		t.Run(string(bank), func(t *testing.T) {
			t.Parallel()
			sim, client := onWire(t)
			sim.SetBank(bank)
			caller := gateway()
			caller.Hibiscus = client
			if bank == simulator.BankPushWaiting {
				caller.Hibiscus, caller.SyncTimeout = held{client, sim}, time.Millisecond
			}
			// The log quotes the name and the purpose, which must not pass for causes.
			result := new(transfer.Service).Pay(t.Context(), caller, one(invoice(func(r *transfer.Payment) {
				r.Name, r.Purpose, r.Instant = "Fehler beim Empfangen der Daten", "Synchronisierung abgebrochen, detected wrong PIN", true
			})))[0]
			equal(t, "result", verdict(result.Report)+" "+string(result.OrderStatus), wants[bank].result)
			says(t, result.Warning.English, wants[bank].warning...)
			equal(t, "stores and POSTs", [2]int{sim.Stats().Stores, sim.Stats().SyncPosts}, [2]int{1, 1})
		})
	}
}

func TestCausesInHibiscusItself(t *testing.T) {
	const stopped = "scheduler has stopped"
	for _, test := range []struct {
		name    string
		arrange func(*simulator.Simulator, *transfer.Payment)
		result  string
		warning []string
	}{
		{"the option is off", func(sim *simulator.Simulator, _ *transfer.Payment) {
			sim.SetTransferOption(simulator.CheckingID, false)
		}, "completed true pending", []string{"Überfällige SEPA-Überweisungen absenden", "Konten verwalten"}},
		{"an offline account", func(_ *simulator.Simulator, r *transfer.Payment) { r.Account = 3 }, "completed true pending", []string{"offline or disabled"}},
		{"the scheduler stops in this sync, with REST hidden", func(sim *simulator.Simulator, r *transfer.Payment) {
			sim.SetBank(simulator.BankUnreachable)
			sim.Inject(simulator.REST, simulator.HTMLPage, simulator.UntilCleared)
			r.Account = savings
		}, "failed true pending", []string{"The bank is unreachable", stopped}},
		{"the scheduler has stopped before a later order", func(sim *simulator.Simulator, r *transfer.Payment) {
			sim.SetScheduler(false)
			r.Date = hibiscus.DateOf(time.Now()) + 10
		}, "completed true scheduled", []string{stopped}},
		{"a later order, with REST hidden", func(sim *simulator.Simulator, r *transfer.Payment) {
			sim.Inject(simulator.REST, simulator.HTMLPage, simulator.UntilCleared)
			r.Date = hibiscus.DateOf(time.Now()) + 10
		}, "completed true scheduled", nil},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			sim, client := onWire(t)
			caller, request := gateway(), invoice()
			caller.Hibiscus = client
			test.arrange(sim, &request)
			result := new(transfer.Service).Pay(t.Context(), caller, one(request))[0]
			equal(t, "result", verdict(result.Report)+" "+string(result.OrderStatus), test.result)
			says(t, result.Warning.English, test.warning...)
		})
	}
}

// The rules of a quote are tested in synclog.
func TestAWarningQuotesTheBankWithoutTheCallersSecrets(t *testing.T) {
	for said, want := range map[string]string{
		"9210:Code 481516 ist abgelaufen": "9210 Code ... ist abgelaufen",
		"9010:Unbekannt: correct horse":   "9010",
	} {
		atCounter(t, want[:4], func(c *counter) {
			c.caller.Secrets = []string{"", "correct horse"}
			c.script(logs("ERROR", "HBCICallbackServer", "Meldung der Bank: 9050:Die Nachricht enthält Fehler."), logs("ERROR", "HBCICallbackServer", "Meldung der Bank: "+said))
			result := c.pay(invoice())
			says(c.t, result.Warning.English, `The bank said: "`+want+`"`)
			says(c.t, result.Warning.German, "„"+want+"“")
		})
	}
	atCounter(t, "a client with hidden accounts gets none", func(c *counter) {
		c.caller.Client.AccountIDs = []hibiscus.ID{checking}
		c.script(logs("ERROR", "HBCICallbackServer", "Meldung der Bank: 9210:Deckung fehlt."))
		result := c.pay(invoice())
		says(c.t, result.Warning.English, "The bank refused")
		equal(c.t, "it is quoted", strings.Contains(asJSON(result)+result.Warning.German, "Deckung"), false)
	})
	atCounter(t, "no other row is quoted", func(c *counter) {
		c.script(logs("ERROR", "HBCICallbackServer", "detected wrong PIN: tulpe"))
		equal(c.t, "it is quoted", strings.Contains(asJSON(c.pay(invoice())), "tulpe"), false)
	})
}
