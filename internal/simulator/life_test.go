package simulator

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func (w wire) steer(setup string) {
	w.t.Helper()
	if err := w.Control(strings.NewReader(setup)); err != nil {
		w.t.Fatal(err)
	}
}

func (w wire) orderIDs() string { return column(w.call(FindOrders, "", "", ""), "id") }

func TestTheSchedulerResendsUntilItIsStopped(t *testing.T) {
	onWire(t, Options{NoTransactions: true}, func(w wire) { // at 01:00
		w.steer(`{"bank": "drop", "add_orders": [{"cents": 1}], "schedule": {"interval_ms": 10800000, "skip_nights": true}}`)
		w.expect(w.page(), "stopping scheduler service", "Nächste Synchronisierung: 01.01.2000 07:00")
		time.Sleep(10 * time.Hour)
		w.equal("payments", len(w.Payments()), 2)
		w.expect(w.page(), "Nächste Synchronisierung: 01.01.2000 13:00")

		w.AddOrder(Order{AccountID: SavingsID}) // an account after the one that fails
		w.steer(`{"scheduled_sync": true, "wait_idle": true}`)
		time.Sleep(24 * time.Hour)
		w.expect(w.page(), "Scheduler-Service gestoppt", "!Nächste")
		w.equal("a tick", w.ScheduledSync(), false)
		w.equal("payments", len(w.Payments()), 3)

		w.steer(`{"restart": true}`)
		w.expect(w.page(), "Nächste Synchronisierung: 02.01.2000 14:00", "!synchronizing")
	})
}

func TestTheSecondSchedulerSyncsAMinuteAfterAStart(t *testing.T) {
	onWire(t, Options{NoTransactions: true}, func(w wire) {
		w.steer(`{"schedule": {"second_ms": 3600000}, "scheduler": false}`)
		time.Sleep(61 * time.Second)
		w.expect(logText(w.page()), "INFO Synchronize synchronizing 2 backends", "INFO Synchronize no more backends", "!ExecuteServiceImpl")
		w.Restart()
		time.Sleep(62 * time.Minute)
		w.steer(`{"second_sync": true}`)
		w.equal("syncs", w.Stats().Syncs, 4)
	})
}

func TestAKillLosesTheLastHalfSecond(t *testing.T) {
	onWire(t, Options{NoTransactions: true}, func(w wire) {
		w.call(CreateOrder, bill())
		w.call(CreateOrder, bill())
		time.Sleep(time.Second)
		w.call(DeleteOrder, "1")
		w.sync()
		w.call(CreateOrder, bill())
		w.steer(`{"kill": true}`)
		w.equal("orders", w.orderIDs(), "2|1")
		w.equal("paid, and unsent again", len(w.Payments()) == 1 && !w.Orders()[1].Executed, true)
		w.call(CreateOrder, bill())
		w.Restart()
		w.equal("orders", w.orderIDs(), "3|2|1")
	})
}

func TestAConfirmedWriteMayNotLast(t *testing.T) {
	onWire(t, Options{NoTransactions: true}, func(w wire) {
		w.steer(`{"add_orders": [{}, {}], "take_back": ["create", "delete"], "ignore": ["delete"]}`)
		w.expect(w.call(CreateOrder, bill())+w.call(DeleteOrder, "1")+w.call(DeleteOrder, "2"), "!not found", "!fault")
		w.equal("at once", w.orderIDs(), "3|2")
		time.Sleep(time.Second)
		w.call(CreateOrder, bill())
		w.equal("later", w.orderIDs(), "4|2|1")
	})
}

func TestDirectDebitsAndStandingOrdersAreNoPayments(t *testing.T) {
	onWire(t, Options{NoTransactions: true}, func(w wire) {
		w.steer(`{"add_direct_debits": [{"name": "Kunde"}], "add_standing_orders": [{"name": "Verein"}], "add_orders": [{"name": "A"}],
			"bank_for": {"Kunde": "missing-tan", "Verein": "reject"}}`)
		w.expect(w.sync(), "tan cancelled: sepalastschrift:1", "Auftrages an A: Unbekannter Fehler")
		w.SetBankFor("Kunde", BankOK)
		w.expect(w.sync(), "SEPA-Dauerauftrages an Verein: Fehlermeldung", "[sepalastschrift:1] () - executed: true", "Turnus", "!einziehen</b>")
		w.equal("paid", w.paid(), "A")
	})
}

func TestABalanceArrivesWhileTheBookingsFail(t *testing.T) {
	onWire(t, Options{NoTransactions: true}, func(w wire) {
		w.steer(`{"add_orders": [{"cents": 13, "due": "2199-12-31"}], "execute_orders": ["1", "1"], "bookings": {"fail": true}}`)
		w.expect(w.sync(), "Umsatzabruf fehlgeschlagen")
		w.equal("balance and bookings", [2]int64{w.Accounts()[0].Balance, int64(len(w.Transactions()))}, [2]int64{CheckingBalance - 13, 0})
		w.steer(`{"bookings": {}, "return_payments": ["1", "1"], "fetch_bookings": true}`)
		w.equal("bookings", column(w.call(ListTransactions, fields{}), "betrag"), "0,13|-0,13")
		w.equal("balance", w.Accounts()[0].Balance, int64(CheckingBalance))
		w.equal("returned", w.Payments()[0].Returned, true)
	})
}

func TestFarDatesCanSortLast(t *testing.T) {
	onWire(t, Options{NoTransactions: true}, func(w wire) {
		w.steer(`{"add_orders": [{"due": "2199-12-31"}, {"due": "2040-01-01"}, {}]}`)
		w.equal("on H2", w.orderIDs(), "1|2|3")
		w.steer(`{"far_dates_last": true}`)
		w.equal("on MariaDB", w.orderIDs(), "3|2|1")
	})
}

func TestTwoSimulatorsStartWithDifferentRows(t *testing.T) {
	onWire(t, Options{NoTransactions: true}, func(w wire) {
		other := New(Options{NoTransactions: true})
		defer other.Close()
		w.equal("equal logs", slices.Equal(w.LogRows(), other.LogRows()), false)
	})
}
