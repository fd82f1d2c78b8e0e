package transfer_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

func TestACompletedTransfer(t *testing.T) {
	atCounter(t, "in full", func(c *counter) {
		c.add(like(-40, true, "")) // so that the payee is no new one
		result := c.pay(invoice(func(r *transfer.Payment) { r.BIC, r.Instant = "MUSTDEM0XXX", true }))
		equal(c.t, "result", asJSON(result), `{"stored":true,"id":"2","instant":true,"sync_triggered":true,"sync_status":"completed","sync_http_status":200,`+
			`"message":"Überweisung erstellt und Synchronisierung erfolgreich abgeschlossen.",`+
			`"next_action":"Report the message to the user. Then stop: do not poll, do not wait for the bank, and do not repeat the call on your own.",`+
			`"order_status":"sent","transfer":{"id":"2","account_id":"1","recipient_name":"Anna Lindqvist","recipient_iban":"DE37999500000000002001",`+
			`"recipient_bic":"MUSTDEM0XXX","amount":"12.50","purpose":"Rechnung 4711","execution_date":"2027-01-15","instant":true}}`)
	})
}

func TestTheResultTable(t *testing.T) {
	const (
		completed   = "Überweisung erstellt und Synchronisierung erfolgreich abgeschlossen."
		failed      = "Überweisung gespeichert; bei der Synchronisierung ist ein Fehler aufgetreten."
		unknown     = "Überweisung gespeichert; Abschluss der Synchronisierung derzeit nicht feststellbar."
		unclear     = "Keine eindeutige Antwort beim Speichern des Auftrags."
		unreachable = "Hibiscus nicht erreichbar oder nicht lesbar; kein Auftrag erstellt."
	)
	bent := func(to endpoint, nth int, change func(*trip)) func(*counter) {
		return func(c *counter) { c.bend(to, nth, change) }
	}
	planned := func(plan syncPlan) func(*counter) {
		return func(c *counter) { c.plan = func() syncPlan { return plan } }
	}
	for _, test := range []struct {
		name          string
		arrange       func(*counter)
		want, message string // want is the outcome, id, sync_status, sync_triggered and order_status
		stores, posts int
		warning       []string
	}{
		{"a clean sync", func(*counter) {}, `stored "1" completed true sent`, completed, 1, 1, nil},
		{"the option is off", func(c *counter) { c.optionOff = checking }, `stored "1" completed true pending`, completed, 1, 1, []string{"did not take it up", "sync option"}},
		{"the line drops", planned(syncPlan{takes: time.Second, failure: lineDrops}), `stored "1" failed true pending`, failed, 1, 1, []string{"may have the order", "check the account"}},
		{"a long sync", planned(syncPlan{takes: time.Minute}), `stored "1" unknown true pending`, unknown, 1, 1, []string{"check the account"}},
		{"a flood", planned(syncPlan{takes: time.Second, chatter: 250}), `stored "1" unknown true sent`, unknown, 1, 1, nil},
		{"the POST finds no connection", bent(postSync, 1, refuseConnection), `stored "1" unknown null pending`, unknown, 1, 0, []string{"next sync may send it"}},
		{"the POST is lost", bent(postSync, 1, loseRequest), `stored "1" unknown null pending`, unknown, 1, 1, []string{"next sync may send it"}},
		{"the POST's reply is lost", bent(postSync, 1, loseReply), `stored "1" unknown true sent`, unknown, 1, 1, nil},
		{"a sync begins during the store", func(c *counter) {
			c.bend(storeOrder, 1, func(*trip) { c.startSync() })
		}, `stored "1" unknown null pending`, unknown, 1, 0, []string{"next sync may send it"}},
		{"a whole sync passes unseen during the store", func(c *counter) {
			c.bend(storeOrder, 1, func(t *trip) { c.startSync(); t.out = time.Second })
			c.bend(readPage, 2, refuseConnection)
			c.bend(postSync, 1, func(t *trip) { t.swallowed = true })
		}, `stored "1" unknown null pending`, unknown, 1, 1, []string{"next sync may send it"}},
		{"the store is rolled back", bent(storeOrder, 1, func(t *trip) { t.rolledBack = true }), `stored null completed true unknown`, completed, 1, 1, []string{"could not be found", "before paying again"}},
		{"the look-up fails", bent(readOrders, 3, loseReply), `stored null completed true unknown`, completed, 1, 1, []string{"could not be found"}},
		{"the look-up fails, but Hibiscus named the id", func(c *counter) {
			c.returnsIDs = true
			c.bend(readOrders, 3, loseReply)
		}, `stored "1" completed true unknown`, completed, 1, 1, []string{"could not be found"}},

		{"the store is lost", bent(storeOrder, 1, loseRequest), `unclear null not_started false`, unclear, 1, 0, nil},
		{"the store's reply is lost", bent(storeOrder, 1, loseReply), `unclear "1" not_started false pending`, unclear, 1, 0, []string{"No sync was started", "check the account"}},
		{"a fault after the write", bent(storeOrder, 1, func(t *trip) { t.faultAfter = true }), `unclear "1" not_started false pending`, unclear, 1, 0, []string{"No sync was started"}},

		{"Hibiscus refuses", bent(storeOrder, 1, func(t *trip) { t.refused = true }), `refused null not_started false`, "Hibiscus hat den Auftrag abgelehnt: Auftragslimit überschritten", 1, 0, nil},
		{"a sync runs", func(c *counter) { c.startSync() }, `sync_running null not_started false`, "Hibiscus synchronisiert bereits; kein Auftrag erstellt.", 0, 0, nil},
		{"the page is unreadable", bent(readPage, 1, loseReply), `unreachable null not_started false`, "Sync-Status nicht lesbar; kein Auftrag erstellt.", 0, 0, nil},
		{"the payee's orders are unreadable", bent(readOrders, 1, loseReply), `unreachable null not_started false`, unreachable, 0, 0, nil},
		{"the recent orders are unreadable", bent(readOrders, 2, refuseConnection), `unreachable null not_started false`, unreachable, 0, 0, nil},
		{"the store finds no connection", bent(storeOrder, 1, refuseConnection), `unreachable null not_started false`, unreachable, 0, 0, nil},
		{"the store's turn comes after 36 s", func(c *counter) {
			c.bend(readOrders, 1, func(t *trip) { t.back = 18 * time.Second })
			c.bend(storeOrder, 1, func(t *trip) { t.wait = 18 * time.Second })
		}, `unreachable null not_started false`, unreachable, 0, 0, nil},
		{"the Service is closed", func(c *counter) { c.process.service.Close() }, `busy null not_started false`, "Dieser MCP verarbeitet bereits eine Überweisung. Kein weiterer Auftrag wurde erstellt.", 0, 0, nil},
	} {
		atCounter(t, test.name, func(c *counter) {
			test.arrange(c)
			result := c.pay(invoice())
			equal(c.t, "result", strings.TrimSpace(fmt.Sprintln(result.Outcome(), asJSON(result.ID), verdict(result.Report), result.OrderStatus)), test.want)
			equal(c.t, "message", result.Message, test.message)
			equal(c.t, "stores", len(c.last.sent[storeOrder]), test.stores)
			equal(c.t, "POSTs", len(c.last.sent[postSync]), test.posts)
			equal(c.t, "isError", result.IsError(), result.Reason == transfer.ReasonRefused)
			equal(c.t, "a German warning too", result.Warning.German != "", test.warning != nil)
			equal(c.t, "told that it was sent all the same", strings.Contains(result.NextAction, "sent all the same"), result.OrderStatus == transfer.Sent && test.message != completed)
			says(c.t, result.Warning.English, test.warning...)
			says(c.t, result.NextAction, "do not repeat the call")
		})
	}
}

func TestWrongInputReachesNothing(t *testing.T) {
	for want, change := range map[string]func(*transfer.Payment){
		"recipient_name: is empty":                   func(r *transfer.Payment) { r.Name = " \n" },
		"recipient_name: has 71 characters":          func(r *transfer.Payment) { r.Name = strings.Repeat("ä", 71) },
		"purpose: has 141 characters":                func(r *transfer.Payment) { r.Purpose = strings.Repeat("€", 47) },
		"purpose: holds the character '<'":           func(r *transfer.Payment) { r.Purpose = "<b>" },
		"account_id: is required":                    func(r *transfer.Payment) { r.Account = 0 },
		"fails its check digits":                     func(r *transfer.Payment) { r.IBAN = "DE38999500000000002001" },
		"recipient_bic: ":                            func(r *transfer.Payment) { r.BIC = "X" },
		"amount: 0.00 is out of range":               func(r *transfer.Payment) { r.Amount = 0 },
		"amount: -12.50 is out of range":             func(r *transfer.Payment) { r.Amount = -12_50 },
		"amount: 1000000000.00 is out of range":      func(r *transfer.Payment) { r.Amount = 1_000_000_000_00 },
		"2027-01-13 is in the past (today is 2027-0": dueIn(-2),
	} {
		atCounter(t, want, func(c *counter) {
			result := c.expect("invalid", invoice(change))
			says(c.t, result.NextAction, want)
			equal(c.t, "isError", result.IsError(), true)
			equal(c.t, "endpoints asked", len(c.last.sent), 0)
		})
	}
}

func TestWhatIsStored(t *testing.T) {
	atCounter(t, "SEPA spelling", func(c *counter) {
		result := c.expect("stored", invoice(func(r *transfer.Payment) { r.Name, r.Purpose = "René Müßig", "„Café“\r\n5 €" }))
		equal(c.t, "stored", c.last.order.Name+"|"+c.last.order.Purpose, "Rene Müßig|'Cafe' 5 EUR")
		equal(c.t, "told", result.Transfer.Purpose, c.last.order.Purpose)
	})
	for _, amount := range []sepa.Amount{1, 999_999_999_99} {
		atCounter(t, amount.String(), func(c *counter) {
			c.expect("stored", invoice(func(r *transfer.Payment) { r.Amount = amount }))
			equal(c.t, "amount", c.last.order.Amount, amount)
		})
	}
	for days, want := range map[hibiscus.Date]string{-1: " sent", 0: " sent", 1: "2027-01-16 scheduled"} {
		atCounter(t, "due "+(today+days).String()+", Hibiscus still in yesterday", func(c *counter) {
			c.lag = 13 * time.Hour
			result := c.expect("stored", invoice(dueIn(days)))
			equal(c.t, "date sent and order_status", c.last.order.Due.String()+" "+string(result.OrderStatus), want)
			says(c.t, result.Warning.English)
		})
	}
	atCounter(t, "the marker has the day in Berlin on which the call began", func(c *counter) {
		c.sleep(time.Until(utc(2027, 1, 15, 23)) - time.Millisecond)
		c.expect("stored", invoice())
		says(c.t, c.last.order.PaymentInfoID, "MCP1-270115-")
		c.expect("stored", invoice(repeating(1)))
		says(c.t, c.last.order.PaymentInfoID, "MCP1-270116-")
	})
}

func TestAClientThatLeaves(t *testing.T) {
	leaveAt := func(c *counter, to endpoint, nth int) {
		ctx, cancel := context.WithCancel(c.ctx)
		c.ctx = ctx
		c.bend(to, nth, func(t *trip) { c.after(t.out/2, cancel) })
	}
	atCounter(t, "before the store stores nothing", func(c *counter) {
		leaveAt(c, readOrders, 2)
		equal(c.t, "problem", c.expect("unreachable", invoice()).Problem, hibiscus.ErrCancelled)
		equal(c.t, "orders", len(c.records), 0)
	})
	atCounter(t, "during the store stops nothing", func(c *counter) {
		leaveAt(c, storeOrder, 1)
		result := c.expect("stored", invoice())
		equal(c.t, "result", verdict(result.Report)+" "+string(result.OrderStatus), "completed true sent")
	})
}

func TestTheSlowestCallTakes54Seconds(t *testing.T) {
	atCounter(t, "each step at its worst", func(c *counter) {
		c.bend(readOrders, 1, func(t *trip) { t.back = 18 * time.Second })
		c.bend(storeOrder, 1, func(t *trip) { t.wait, t.back = 17980*time.Millisecond, 9990*time.Millisecond })
		c.bend(readPage, 2, func(t *trip) { t.back = 1990 * time.Millisecond })
		c.bend(postSync, 1, loseReply)
		c.bend(readOrders, 3, loseReply)
		c.plan = func() syncPlan { return syncPlan{takes: time.Hour} }
		c.expect("stored", invoice())
		equal(c.t, "time", c.last.ended.Sub(c.last.began), 54*time.Second)
	})
}

func TestTheGate(t *testing.T) {
	atCounter(t, "refuses at once while a transfer runs", func(c *counter) {
		c.after(0, func() { c.pay(invoice()) })
		c.sleep(100 * time.Millisecond)
		began := time.Now()
		c.expect("busy", invoice(func(r *transfer.Payment) { r.IBAN = landlord }))
		equal(c.t, "sync", c.synchronize().Outcome(), "busy")
		_, _, err := c.delete(1)
		equal(c.t, "delete is busy", errors.Is(err, transfer.ErrBusy), true)
		equal(c.t, "wait", time.Since(began), 0)
	})
	atCounter(t, "Close waits for the transfer", func(c *counter) {
		c.after(0, func() { c.pay(invoice()) })
		c.sleep(time.Millisecond / 2)
		c.outside(c.process.service.Close)
		equal(c.t, "orders sent", len(c.records) == 1 && c.records[0].Executed, true)
	})
	atCounter(t, "a panic opens it, and leaves the store unclear", func(c *counter) {
		c.bend(storeOrder, 1, func(*trip) { panic("a bug") })
		c.expect("unclear", invoice())
		c.expect("duplicate", invoice())
	})
	atCounter(t, "50 equal calls at once, and again after a restart, make one order", func(c *counter) {
		outcomes := map[string]int{}
		for range 2 {
			for range 50 {
				c.after(0, func() { outcome := c.pay(invoice()).Outcome(); outcomes[outcome]++ })
			}
			c.sleep(time.Minute)
			c.process = new(process)
		}
		equal(c.t, "outcomes", fmt.Sprint(outcomes), "map[busy:98 duplicate:1 stored:1]")
		equal(c.t, "orders", len(c.records), 1)
	})
}
