package simulator

import (
	"slices"
	"strings"
	"testing"
	"time"
)

const (
	started  = "INFO ExecuteServiceImpl synchronizing 2 backends"
	finished = "INFO ExecuteServiceImpl no more backends. synchronization done"
	running  = "Synchronisierung läuft..."
)

func TestSyncSendsDueOrdersOnce(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		w.call(CreateOrder, bill("verwendungszweck", "Miete $jahr"))
		w.call(CreateOrder, bill("termin", w.Today().AddDate(0, 0, 1).Format(time.DateOnly)))
		w.call(CreateOrder, bill("konto", OfflineID))
		began := time.Now()
		w.expect(logText(w.sync()), started, finished, "[aueberweisung:1] (Miete 2000) - executed: true", "!ERROR")
		w.equal("duration", time.Since(began).Round(time.Millisecond), 50*time.Millisecond)
		w.sync()
		w.equal("payments", len(w.Payments()), 1)
		w.equal("purpose", w.Payments()[0].Purpose, "Miete 2000")
		w.equal("sent", column(w.call(FindOrders, "", "", ""), "ausgefuehrt"), "false|false|true")
		w.equal("balance", w.Accounts()[0].Balance, int64(CheckingBalance-1250))
		w.equal("booking", w.Transactions()[0].Cents, int64(-1250))
	})
}

func TestOptionOffFinishesCleanlyAndSendsNothing(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		w.call(CreateOrder, bill())
		w.expect(w.fetch("/webadmin/rest/hibiscus/jobs/list", ""), "SepaUeberweisung", "(Miete) 12,50 EUR an "+AnnaName)
		w.SetTransferOption("1", false)
		w.expect(w.fetch("/webadmin/rest/hibiscus/jobs/list", ""), "!SepaUeberweisung", "Kontoauszug")
		w.expect(logText(w.sync()), finished, "!ERROR", "![aueberweisung")
		w.equal("payments", len(w.Payments()), 0)
	})
}

func TestDroppedLinePaysAndTheNextSyncPaysAgain(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		w.call(CreateOrder, bill())
		w.SetBank(BankDrop)
		w.expect(logText(w.sync()), "Unexpected end of file from server", "!"+finished)
		w.equal("sent", column(w.call(FindOrders, "", "", ""), "ausgefuehrt"), "false")
		w.equal("payments", len(w.Payments()), 1)
		w.SetBank(BankOK)
		w.sync()
		w.equal("payments", len(w.Payments()), 2)
	})
}

func TestDeleteDuringSyncSucceedsAndTheBankPays(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		w.call(CreateOrder, bill())
		w.SetBank(BankPushWaiting)
		w.post()
		w.WaitHeld()
		time.Sleep(time.Hour)
		w.expect(logOf(w.page())[0], "Waiting 120000ms for PushTAN")
		w.expect(w.call(DeleteOrder, "1"), nilValue)
		w.equal("payments before approval", len(w.Payments()), 0)
		w.ApprovePush()
		w.WaitIdle()
		w.equal("payments", len(w.Payments()), 1)
		w.expect(logText(w.page()), "ERROR AbstractHBCIJob unable to mark job as executed", "!"+finished)
	})
}

func TestPageIsLatin1WithoutContentType(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		w.HoldSync()
		w.AddOrder(Order{Name: "<i>&", Cents: 1})
		w.Log("WARN", "Test", "<b>ü😀")
		r := w.request("/hibiscus/", "action=execute", "secret")
		w.equal("content types", len(r.header["Content-Type"]), 0)
		w.expect(r.body, "Synchronisierung l\xe4uft...", "!"+running, "charset=iso-8859-1", "an <i>& (", "&lt;b&gt;&#252;&#55357;&#56832;",
			">01.01.2000 01:00:00<")
	})
}

func TestSyncFloodsTheRing(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		if n := slices.Index(logOf(w.sync()), started); n < 100 || n > 120 {
			t.Errorf("one account logged %d rows", n)
		}
		accounts := w.Accounts()
		accounts[1].FetchStatements = true
		w.SetAccounts(accounts)
		w.call(CreateOrder, bill())
		page := w.sync()
		w.equal("rows", len(logOf(page)), 200)
		w.expect(logText(page), finished, "!"+started)
	})
}

func TestSecondPostIsRefusedAndTheRunGoesOn(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		w.call(CreateOrder, bill())
		release := w.HoldSync()
		w.equal("started", w.StartSync(), true)
		w.WaitHeld()
		page := w.post()
		w.expect(page, running, `class="type-1">Synchronisierung läuft bereits`)
		w.equal("last row", logOf(page)[0], "ERROR StatusBarServerMessageConsumer Synchronisierung läuft bereits")
		w.equal("payments while held", len(w.Payments()), 0)
		release()
		w.WaitIdle()
		w.expect(w.page(), "!"+running, `class="type-0">Synchronisierung beendet`)
		w.equal("payments", len(w.Payments()), 1)
		w.equal("runs", w.Stats().Syncs, 1)
	})
}

func TestBanksThatPayNothing(t *testing.T) {
	for bank, words := range map[Bank]string{
		BankReject: "Meldung der Bank: 9210", BankUnreachable: "Connection refused", BankWrongPIN: "detected wrong PIN",
		BankMissingPIN: "PIN muss", BankMissingTAN: "TAN muss", BankPushDenied: "9941:Freigabe abgelehnt",
		BankNameMismatch: "auto approve: false", BankInstantUnsupported: "InstUebSEPA wird nicht unterstützt",
		BankNoPassport: "PIN/TAN-Konfiguration", BankCancelled: "Synchronisierung abgebrochen",
	} {
		onWire(t, Options{}, func(w wire) {
			w.call(CreateOrder, bill())
			w.call(CreateOrder, bill("instantpayment", "true"))
			w.SetBank(bank)
			page := w.sync()
			w.expect(logText(page), words, "!"+finished, "!aueberweisung:1]")
			w.expect(page, "!"+running, `class="type-1"`, "Nächste Synchronisierung")
			w.equal(string(bank)+" payments", len(w.Payments()), 0)
			w.SetBank(BankOK)
			w.sync()
			w.equal(string(bank)+" payments once cured", len(w.Payments()), 2)
		})
	}
}

func TestFailureBeforeAnotherAccountStopsTheScheduler(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		const status = "/webadmin/rest/plugins/hibiscus.server/services/scheduler/status"
		w.call(CreateOrder, bill("konto", SavingsID))
		w.SetBank(BankUnreachable)
		w.expect(w.fetch(status, ""), `"started": "true"`)
		w.expect(w.sync(), "stop sync on error: true", "!account 2/2", "!Nächste Synchronisierung")
		w.expect(w.fetch(status, ""), `"started": "false"`)
	})
}

func TestOddities(t *testing.T) {
	for oddity, want := range map[Oddity][3]int{ // starts in the POST's reply; starts and finishes at the end
		Ordinary: {1, 1, 1}, NoStartRow: {0, 0, 1}, SecondRun: {1, 2, 1}, RingOverflow: {0, 0, 1},
		LateOverflow: {1, 0, 1}, EqualRows: {1, 1, 1}, NoRows: {0, 0, 0},
	} {
		onWire(t, Options{}, func(w wire) {
			w.call(CreateOrder, bill())
			w.SetOddity(oddity)
			first := logText(w.post())
			w.WaitIdle()
			last := logText(w.page())
			w.equal("rows", [3]int{strings.Count(first, started), strings.Count(last, started), strings.Count(last, finished)}, want)
			w.equal("equal rows", strings.Count(first, "Warte auf Antwortdaten") == 12, oddity == EqualRows)
			w.equal("payments", len(w.Payments()), 1)
		})
	}
}

func TestRestartLosesTheLogAndTheRun(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		w.call(CreateOrder, bill())
		release := w.HoldSync()
		w.post()
		w.WaitHeld()
		w.Restart()
		release()
		time.Sleep(time.Second)
		w.expect(w.page(), "!"+running, "!synchronizing", "!type-0")
		w.equal("orders", len(w.Orders()), 1)
		w.equal("payments", len(w.Payments()), 0)
	})
}
