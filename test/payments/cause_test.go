package payments_test

import (
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestTheCauseForEachBehaviourOfTheBank(t *testing.T) {
	wants := map[simulator.Bank]struct {
		result  string // sync_status, the fate, and the ids in in_doubt
		warning []string
	}{
		simulator.BankOK:                 {"completed sent", nil},
		simulator.BankReject:             {"failed pending:held:bank_refused", []string{"The bank refused", `"9210 Auftrag abgelehnt - Deckung fehlt."`}},
		simulator.BankDrop:               {"failed pending:held:line_dropped 1", []string{"The line dropped", "Check the account"}},
		simulator.BankDropUnpaid:         {"failed pending:held:line_dropped 1", []string{"The line dropped", "Check the account"}},
		simulator.BankUnreachable:        {"failed pending:bank_unreachable", []string{"The bank is unreachable", "sync again later"}},
		simulator.BankWrongPIN:           {"failed pending:held:wrong_pin", []string{"the PIN is wrong", "Bank-Zugänge verwalten"}},
		simulator.BankMissingPIN:         {"failed pending:tan", []string{"no PIN", "Bank-Zugänge verwalten"}},
		simulator.BankNoPassport:         {"failed pending:tan", []string{"no bank access"}},
		simulator.BankCancelled:          {"failed pending", []string{"next sync may send it"}},
		simulator.BankMissingTAN:         {"failed pending:held:tan", []string{"needed a TAN"}},
		simulator.BankFailedTAN:          {"failed pending:held:tan", []string{"needed a TAN"}},
		simulator.BankWrongTAN:           {"failed pending:held:tan", []string{"refused the TAN"}},
		simulator.BankPush:               {"unknown pending:app_approval", []string{"Approve it there"}},
		simulator.BankPushWaiting:        {"unknown pending:app_approval", []string{"Approve it there"}},
		simulator.BankPushLate:           {"failed pending:held:app_approval 1", []string{"A later approval may still pay it"}},
		simulator.BankPushDenied:         {"failed pending:held:bank_refused", []string{`"9941 Freigabe abgelehnt."`}},
		simulator.BankNameMismatch:       {"failed pending:held:payee_check", []string{"name does not match", "delete the order"}},
		simulator.BankMismatchApproved:   {"completed sent:payee_mismatch", []string{"Check the IBAN with the payee"}},
		simulator.BankExecutedUnpaid:     {"failed sent:payee_check", []string{"the bank did not pay it"}},
		simulator.BankInstantUnsupported: {"failed pending:held:no_instant", []string{"no instant payment", "delete it"}},
		simulator.BankInstantRejected:    {"failed pending:held:instant_rejected", []string{"as an instant payment", "delete it"}},
	}
	for _, bank := range simulator.AllBanks() {
		atHome(t, string(bank), func(h *home) {
			h.SetBank(bank)
			// The log quotes the name and the purpose, which must not pass for causes.
			result := h.pay("stored", invoice.with("instant", true,
				"recipient_name", "Fehler beim Empfangen der Daten", "purpose", "Synchronisierung abgebrochen, detected wrong PIN"))
			equal(h.t, "result", line(result.SyncStatus, result.fate(), ids(result.InDoubt)), wants[bank].result)
			equal(h.t, "POSTs", h.Stats().SyncPosts, 1)
			says(h.t, result.Warning, wants[bank].warning...)
			lacks(h.t, result.NextAction, "sent all the same")
		})
	}
}

func TestCausesInHibiscusItself(t *testing.T) {
	const stopped = "scheduler has stopped"
	later := invoice.with("execution_date", "2027-01-25")
	for _, test := range []struct {
		name    string
		arrange func(*home)
		bill    args
		result  string
		warning []string
	}{
		{"an offline account", func(*home) {}, invoice.with("account_id", simulator.OfflineID), "completed pending:left_out", []string{"offline or disabled"}},
		{"the limit was lowered", during(simulator.SyncPost, func(h *home) { h.SetLimit(1_00) }), invoice, "failed pending:over_limit", []string{"over its limit"}},
		{"the owner's order is over the limit", func(h *home) {
			h.byHand(0, toLandlord, func(o *simulator.Order) { o.Cents = 10_000_01 })
		}, invoice, "failed pending:held:blocked", []string{"another order"}},
		{"the scheduler stops in this sync, with REST hidden", func(h *home) {
			h.SetBank(simulator.BankUnreachable)
			h.HideREST(true)
		}, invoice.with("account_id", simulator.SavingsID), "failed pending", []string{"The bank is unreachable", stopped}},
		{"the scheduler has stopped before a later order", func(h *home) { h.SetScheduler(false) }, later, "completed scheduled", []string{stopped}},
		{"its interval was changed", during(simulator.SyncPost, func(h *home) { h.SetSchedule(simulator.Schedule{}) }), later, "completed scheduled", nil},
		{"a later order, with REST hidden", func(h *home) { h.HideREST(true) }, later, "completed scheduled", nil},
	} {
		atHome(t, test.name, func(h *home) {
			test.arrange(h)
			result := h.pay("stored", test.bill)
			equal(h.t, "result", line(result.SyncStatus, result.fate()), test.result)
			says(h.t, result.Warning, test.warning...)
		})
	}
}

func TestAnotherKindOfJobIsNoTransfer(t *testing.T) {
	for kind, add := range map[string]func(*simulator.Simulator, simulator.Order){
		"a direct debit": (*simulator.Simulator).AddDirectDebit, "a standing order": (*simulator.Simulator).AddStandingOrder,
	} {
		for bank, want := range map[simulator.Bank]string{
			simulator.BankReject: "sent", simulator.BankPushLate: "sent", simulator.BankDrop: "pending:held:blocked", simulator.BankPush: "pending",
		} {
			atHome(t, kind+" to the same IBAN meets "+string(bank), func(h *home) {
				add(h.Simulator, simulator.Order{Name: "Verein", IBAN: anna, Cents: 30_00, Purpose: "Beitrag"})
				h.SetBankFor("Verein", bank)
				result := h.pay("stored", invoice)
				equal(h.t, "fate, also_due and in_doubt", line(result.fate(), ids(result.AlsoDue), ids(result.InDoubt)), want)
			})
		}
	}
}

func TestWhatIsQuotedFromTheLog(t *testing.T) {
	atHome(t, "the code alone, if the bank's words hold a secret", func(h *home) {
		h.secrets = []string{"", "Deckung fehlt"}
		result := h.fail(simulator.BankReject)
		says(h.t, result.Warning, `The bank said: "9210"`)
		lacks(h.t, result.text+h.list().text, "Deckung")
	})
	atHome(t, "nothing, for a client with hidden accounts", func(h *home) {
		h.hideSavings()
		result := h.fail(simulator.BankReject)
		says(h.t, result.Warning, "The bank refused")
		lacks(h.t, result.text+h.list().text+h.pay("duplicate", invoice).text, "9210", "Deckung")
	})
}

func TestEachOrderHasItsOwnFate(t *testing.T) {
	atHome(t, "one fails the payee check and holds up the next, but no later call", func(h *home) {
		h.SetBankFor(simulator.IBAN(9001), simulator.BankNameMismatch)
		h.payAll("stored stored", supplier(1), supplier(2))
		h.expectFates("2:pending:held:blocked 1:pending:held:payee_check")
		equal(h.t, "told", h.events("order"), "stuck:1 stuck:2")
		lacks(h.t, h.pay("duplicate", supplier(1)).NextAction, "nothing more to do")
		equal(h.t, "a later bill", h.pay("stored", supplier(3)).fate(), "sent")
	})
	atHome(t, "a sync names the order that it failed on", func(h *home) {
		h.byHand(0)
		h.SetBank(simulator.BankNameMismatch)
		says(h.t, h.sync().Warning, "About order 1: The bank's check stopped this order")
	})
	atHome(t, "marked as sent and unpaid: the corrected order goes out, and gets the booking", func(h *home) {
		h.fail(simulator.BankExecutedUnpaid)
		h.SetBookings(simulator.Bookings{Bare: true})
		says(h.t, h.pay("duplicate", invoice).NextAction, "the bank did not pay it", "still unpaid", `repeat_of "1"`)
		h.pay("stored", invoice.with("repeat_of", "1"))
		h.expectFates("2:booked 1:sent:payee_check")
	})
	atHome(t, "a payee who did not match is still told of once it is booked", func(h *home) {
		h.SetBank(simulator.BankMismatchApproved)
		h.pay("stored", invoice)
		h.expectFates("1:booked:payee_mismatch")
	})
	atHome(t, "an app approval after the call has answered", func(h *home) {
		h.SetBank(simulator.BankPush)
		h.pay("stored", invoice)
		says(h.t, h.list().text, `"sync_running":true`, "Approve it there")
		h.ApprovePush()
		h.pass(2 * time.Minute)
		equal(h.t, "records", h.events("followed_sync")+"|"+h.events("order"), "completed|")
		h.expectFates("1:booked")
	})
	atHome(t, "one that fell due at midnight was not held up by the sync under way", func(h *home) {
		h.pass(time.Until(h.day(1)) - time.Millisecond)
		h.byHand(0)
		h.byHand(1, toLandlord, fromSavings)
		h.SetBank(simulator.BankNameMismatch)
		h.wholeSync()
		h.expectFates("2:pending 1:pending:payee_check")
	})
	for _, hidden := range []bool{false, true} {
		atHome(t, line("the cause of the owner's order outlasts the log, REST hidden:", hidden), func(h *home) {
			h.HideREST(hidden)
			h.byHand(0)
			h.byHand(0, toLandlord)
			h.SetBank(simulator.BankFailedTAN)
			h.wholeSync()
			for range 8 {
				h.expectFates("2:pending:blocked 1:pending:tan")
				h.Flood(29)
				h.pass(2 * time.Second)
			}
		})
	}
	atHome(t, "and ends when a later sync sends it", func(h *home) {
		h.byHand(0)
		h.SetBank(simulator.BankReject)
		h.sync()
		h.SetBank(simulator.BankOK)
		h.scheduler()
		h.expectFates("1:booked")
		h.pass(2 * time.Second)
		says(h.t, h.list().Attention)
	})
}
