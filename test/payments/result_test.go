package payments_test

import (
	"cmp"
	"context"
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestACompletedTransfer(t *testing.T) {
	atHome(t, "in full", func(h *home) {
		h.paidOutside(40, 1_00, "Kino") // so that the payee is no new one
		equal(h.t, "result", h.pay("stored", invoice.with("recipient_bic", "MUSTDEM0XXX", "instant", true)).text,
			`{"stored":true,"id":"1","instant":true,"order_status":"sent","transfer":{"id":"1","account_id":"1","recipient_name":"Anna Lindqvist",`+
				`"recipient_iban":"DE37999500000000002001","recipient_bic":"MUSTDEM0XXX","amount":"12.50","purpose":"Rechnung 4711","execution_date":"2027-01-15","instant":true},`+
				`"sync_triggered":true,"sync_status":"completed","sync_http_status":200,"message":"Überweisung erstellt und Synchronisierung erfolgreich abgeschlossen.",`+
				`"next_action":"Report the message to the user. Then stop: do not poll, do not wait for the bank, and do not repeat the call on your own."}`)
	})
}

func TestTheTableOfResults(t *testing.T) {
	const (
		completed   = "Überweisung erstellt und Synchronisierung erfolgreich abgeschlossen."
		failed      = "Überweisung gespeichert; bei der Synchronisierung ist ein Fehler aufgetreten."
		unknown     = "Überweisung gespeichert; Abschluss der Synchronisierung derzeit nicht feststellbar."
		unclear     = "Keine eindeutige Antwort beim Speichern des Auftrags."
		unreachable = "Hibiscus nicht erreichbar oder nicht lesbar; kein Auftrag erstellt."

		store, post = simulator.CreateOrder, simulator.SyncPost
	)
	once := func(endpoint string, fault simulator.Fault) func(*home) {
		return func(h *home) { h.Inject(endpoint, fault, simulator.Once) }
	}
	for _, test := range []struct {
		name          string
		arrange       func(*home)
		want, message string // want is the outcome, id, sync_status, sync_triggered and fate
		posts, paid   int
		warning       []string
	}{
		{"a clean sync", func(*home) {}, "stored 1 completed true sent", completed, 1, 1, nil},
		{"the option is off", func(h *home) { h.SetTransferOption("1", false) }, "stored 1 completed true pending:left_out", completed, 1, 0, []string{"did not take it up", "sync option"}},
		{"the line drops", func(h *home) { h.SetBank(simulator.BankDrop) }, "stored 1 failed true pending:held:line_dropped", failed, 1, 1, []string{"may have the order", "Check the account"}},
		{"a long sync", func(h *home) { h.HoldSync() }, "stored 1 unknown true pending", unknown, 1, 0, []string{"check the account"}},
		{"a flood", func(h *home) { h.SetOddity(simulator.LateOverflow) }, "stored 1 unknown true sent", unknown, 1, 1, nil},
		{"another program's error", during(post, func(h *home) { h.Log("ERROR", "UmsatzServiceImpl", "error while parsing parameter") }), "stored 1 failed true sent", failed, 1, 1, nil},
		{"the POST is lost", once(post, simulator.DropBefore), "stored 1 unknown null pending", unknown, 1, 0, []string{"next sync may send it"}},
		{"the POST's reply is lost", once(post, simulator.DropAfter), "stored 1 unknown true sent", unknown, 1, 1, nil},
		{"a sync begins during the store", during(store, (*home).slowSync), "stored 1 unknown null pending", unknown, 0, 0, []string{"next sync may send it"}},
		{"a whole sync passes during the store", during(store, (*home).wholeSync), "stored 1 completed true sent", completed, 1, 1, nil},
		{"the store has no effect", once(store, simulator.Ignored), "stored 2 completed true pending:held:not_stored", completed, 1, 0, []string{"is unknown", "Check the account"}},
		{"the look-up fails", during(post, breaks(simulator.FindOrders, simulator.HangAfter)), "stored completed true unknown", completed, 1, 1, []string{"could not be found", "before paying again"}},

		{"the store is lost", once(store, simulator.DropBefore), "unclear not_started false", unclear, 0, 0, nil},
		{"the store's reply is lost", once(store, simulator.DropAfter), "unclear 1 not_started false pending", unclear, 0, 0, []string{"No sync was started"}},
		{"the store hangs", once(store, simulator.HangAfter), "unclear not_started false", unclear, 0, 0, nil},
		{"an error after the write", once(store, simulator.HTTP500After), "unclear 1 not_started false pending", unclear, 0, 0, []string{"No sync was started"}},

		{"over Hibiscus's own limit", func(h *home) { h.SetLimit(12_49) }, "refused not_started false", "Hibiscus hat den Auftrag abgelehnt: Auftragslimit überschritten", 0, 0, nil},
		{"a sync runs", (*home).slowSync, "sync_running not_started false", "Hibiscus synchronisiert bereits; kein Auftrag erstellt.", 0, 0, nil},
		{"the page is unreadable", breaks(simulator.Page, simulator.HangAfter), "unreachable not_started false", "Sync-Status nicht lesbar; kein Auftrag erstellt.", 0, 0, nil},
		{"the orders are unreadable", breaks(simulator.FindOrders, simulator.HangAfter), "unreachable not_started false", unreachable, 0, 0, nil},
		{"the bookings are unreadable", breaks(simulator.ListTransactions, simulator.HTTP500), "unreachable not_started false", unreachable, 0, 0, nil},
		{"the batches are unreadable", breaks(simulator.FindBatches, simulator.HTTP500), "unreachable not_started false", unreachable, 0, 0, nil},
		{"the accounts are unreadable", breaks(simulator.FindAccounts, simulator.HTTP500), "unreachable not_started false", unreachable, 0, 0, nil},
		{"the address book is unreadable", breaks(simulator.FindAddresses, simulator.DropBefore), "unreachable not_started false", unreachable, 0, 0, nil},
		{"the address book is not shared", func(h *home) { h.Share("address", false) }, "stored 1 completed true sent", completed, 1, 1, nil},
		{"the store's turn comes after 36 s", func(h *home) {
			h.caller.Arrived = time.Now().Add(-35 * time.Second)
			h.at(simulator.FindAddresses, 1, func() { time.Sleep(1001 * time.Millisecond) })
		}, "unreachable not_started false", unreachable, 0, 0, nil},
		{"the server is stopping", func(h *home) { h.service.Close() }, "busy not_started false", "Dieser MCP verarbeitet bereits eine Überweisung. Kein weiterer Auftrag wurde erstellt.", 0, 0, nil},
	} {
		atHome(t, test.name, func(h *home) {
			test.arrange(h)
			result := h.call("create_transfer", invoice)
			equal(h.t, "result", line(result.outcome(), result.ID, result.report(), result.fate()), test.want)
			equal(h.t, "POSTs and payments", line(h.Stats().SyncPosts, len(h.Payments())), line(test.posts, test.paid))
			equal(h.t, "a refusal left an order", result.Reason != "" && len(h.Orders()) > 0, false)
			equal(h.t, "isError", result.isError, result.Reason == "refused")
			equal(h.t, "told that it was sent all the same", strings.Contains(result.NextAction, "sent all the same"), result.OrderStatus == "sent" && test.message != completed)
			says(h.t, result.Message, test.message)
			says(h.t, result.Warning, test.warning...)
			says(h.t, result.NextAction, "do not repeat the call")
		})
	}
	atHome(t, "the look-up fails, but Hibiscus named the id", func(h *home) {
		during(post, breaks(simulator.FindOrders, simulator.HangAfter))(h)
		result := h.pay("stored", invoice)
		equal(h.t, "result", line(result.ID, result.fate()), "1 unknown")
	}, returnIDs)
	atHome(t, "Hibiscus's limit comes as a fault", func(h *home) {
		says(h.t, h.pay("refused", invoice.with("amount", 10_000.01)).Message, "Auftragslimit", "System-Einstellungen")
		h.pay("stored", invoice.with("amount", 10_000))
	}, returnIDs)
}

func returnIDs(o *simulator.Options) { o.ReturnIDs = true }

func TestWrongInputReachesNothing(t *testing.T) {
	atHome(t, "and names its field", func(h *home) {
		h.OnRequest(func(endpoint string) { h.t.Error("a request to", endpoint) })
		for want, bill := range map[string]args{
			"recipient_name: ":                  invoice.with("recipient_name", " \n"),
			"recipient_name: has 71 characters": invoice.with("recipient_name", strings.Repeat("ä", 71)),
			"purpose: has 141 characters":       invoice.with("purpose", strings.Repeat("€", 47)),
			"purpose: holds the character '<'":  invoice.with("purpose", "<b>"),
			"account_id":                        invoice.with("account_id", nil),
			"fails its check digits":            invoice.with("recipient_iban", "DE38999500000000002001"),
			"recipient_iban: TR is not":         invoice.with("recipient_iban", "TR330006100519786457841326"),
			"recipient_bic: ":                   invoice.with("recipient_bic", "X"),
			"amount: 0.00 is out of range":      invoice.with("amount", 0),
			"amount: -12.50 is out of range":    invoice.with("amount", -12.5),
			"amount: ":                          invoice.with("amount", 1e9),
			"2027-01-13 is in the past":         invoice.with("execution_date", inDays(-2)),
			"check the year":                    invoice.with("execution_date", "2199-12-31"),
		} {
			result := h.pay("invalid", bill)
			says(h.t, result.NextAction, want)
			equal(h.t, "isError", result.isError, true)
		}
	})
}

func TestWhatIsStored(t *testing.T) {
	atHome(t, "the SEPA spelling, and the reference as end-to-end id", func(h *home) {
		told := h.pay("stored", invoice.with("recipient_name", "René Müßig", "purpose", "„Café“\r\n5 €", "reference", " #Nr_7 ")).Transfer
		paid := h.Payments()[0]
		equal(h.t, "paid", line(paid.Name, paid.Purpose, paid.EndToEndID), "Rene Müßig 'Cafe' 5 EUR Nr-7")
		equal(h.t, "told", line(told.Name, told.Purpose, told.Reference), "Rene Müßig 'Cafe' 5 EUR Nr-7")
	})
	atHome(t, "the least and the most", func(h *home) {
		h.SetLimit(1_000_000_000_00)
		h.payAll("stored stored", supplier(1, "amount", 0.01), supplier(2, "amount", 999_999_999.99))
		equal(h.t, "cents", line(h.Orders()[0].Cents, h.Orders()[1].Cents), "1 99999999999")
	})
	for days, want := range map[int]string{-1: "sent", 0: "sent", 1: "scheduled"} {
		atHome(t, line("due in", days, "days, with Hibiscus still in yesterday"), func(h *home) {
			h.SetClockAhead(-13 * time.Hour)
			result := h.pay("stored", invoice.with("execution_date", inDays(days)))
			equal(h.t, "fate", result.fate(), want)
			says(h.t, result.Warning)
		})
	}
	atHome(t, "an old server makes no instant payment", func(h *home) {
		result := h.pay("stored", invoice.with("instant", true))
		equal(h.t, "instant", result.Instant, false)
		says(h.t, result.Warning, "too old for instant", "Do not pay again")
	}, func(o *simulator.Options) { o.OldServer = true })
}

func TestAClientThatLeaves(t *testing.T) {
	for endpoint, want := range map[string]string{simulator.FindOrders: "unreachable not_started false 0", simulator.CreateOrder: "stored completed true sent 1"} {
		atHome(t, "during "+endpoint, func(h *home) {
			var leave func()
			h.ctx, leave = context.WithCancel(h.ctx)
			h.at(endpoint, 1, leave)
			result := h.call("create_transfer", invoice)
			equal(h.t, "result and rows", line(result.outcome(), result.report(), result.fate(), len(h.Orders())), want)
		})
	}
}

func TestWhatCannotBeRead(t *testing.T) {
	atHome(t, "an unshared service is named", func(h *home) {
		h.Share("umsatz", false)
		h.Share("sepasammelueberweisung", false)
		h.Share("konto", false)
		equal(h.t, "of a payment", line(h.pay("stored", invoice).Unchecked), "[currency batches bookings]")
		says(h.t, line(h.list().Unchecked), "batches bookings")
		h.pay("duplicate", invoice)
	})
	atHome(t, "so is an address book that makes no sense", func(h *home) {
		h.Inject(simulator.FindAddresses, simulator.HTTP500, simulator.UntilCleared)
		equal(h.t, "unchecked", line(h.pay("stored", invoice).Unchecked), "[payee_names]")
	})
	for field, raw := range map[string]string{"termin": "15.01.20277", "betrag": ""} {
		atHome(t, "an odd "+field+" stops only its own possible duplicate", func(h *home) {
			h.household(maxDaily(100_00))
			h.SetTransferOption(simulator.SavingsID, false)
			h.SetField(simulator.FindOrders, h.byHand(0, fromSavings), field, raw)
			h.pay("stored", supplier(1))
			says(h.t, h.pay("duplicate", invoice).NextAction, "unreadable "+field)
			says(h.t, h.list().text, `"unreadable":"`+field+`"`)
			h.pay("stored", invoice.with("repeat_of", "1"))
		})
	}
}

func TestSynchronize(t *testing.T) {
	for _, test := range []struct {
		name, want, alsoDue string
		arrange             func(*home)
		posts               int
		warning             []string
	}{
		{"sends a due order", "completed true", "1", func(*home) {}, 1, nil},
		{"shows no orders without the scope transfer", "completed true", "", func(h *home) { h.caller.Client.Scopes = []policy.Scope{policy.Sync} }, 1, nil},
		{"the line drops", "failed true", "1", func(h *home) { h.SetBank(simulator.BankDropUnpaid) }, 1, []string{"The line dropped", "check the account"}},
		{"the orders are unreadable", "unreachable not_started false", "", breaks(simulator.FindOrders, simulator.HTTP500), 0, nil},
		{"the orders hang", "unreachable not_started false", "", breaks(simulator.FindOrders, simulator.HangAfter), 0, nil},
		{"the page is unreadable", "unreachable not_started false", "", breaks(simulator.Page, simulator.HangAfter), 0, nil},
		{"the page is unreadable at the last look", "unreachable not_started false", "", during(simulator.FindOrders, breaks(simulator.Page, simulator.HTTP500)), 0, nil},
		{"a sync runs", "sync_running not_started false", "", (*home).slowSync, 0, nil},
		{"a sync begins while the orders are read", "sync_running not_started false", "", during(simulator.FindOrders, (*home).slowSync), 0, nil},
	} {
		atHome(t, test.name, func(h *home) {
			h.byHand(0)
			test.arrange(h)
			result := h.sync()
			equal(h.t, "result", line(result.Reason, result.report()), test.want)
			equal(h.t, "POSTs", h.Stats().SyncPosts, test.posts)
			equal(h.t, "also_due", ids(result.AlsoDue), test.alsoDue)
			equal(h.t, "sent", h.Orders()[0].Executed, test.want == "completed true")
			says(h.t, result.Warning, test.warning...)
		})
	}
	atHome(t, "a Hibiscus that shares no orders still fetches", func(h *home) {
		h.Share("sepaueberweisung", false)
		result := h.sync()
		equal(h.t, "result", line(cmp.Or(result.Reason, result.report()), result.Unchecked), "completed true [orders]")
	})
}
