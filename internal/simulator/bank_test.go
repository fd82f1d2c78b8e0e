package simulator

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func (w wire) addBills(names ...string) {
	for i, name := range names {
		w.AddOrder(Order{Name: name, IBAN: IBAN(7000 + i), Cents: 1_00})
	}
}

// paid gives the names to which the bank has paid, and sent those that Hibiscus marks.
func (w wire) paid() string {
	var names []string
	for _, p := range w.Payments() {
		names = append(names, p.Name)
	}
	return strings.Join(names, " ")
}

func (w wire) sent() string {
	var names []string
	for _, o := range w.Orders() {
		if o.Executed {
			names = append(names, o.Name)
		}
	}
	return strings.Join(names, " ")
}

func TestOneOrdersFateAndThatOfTheOthers(t *testing.T) {
	for bank, want := range map[Bank][2]string{ // paid, sent
		BankReject: {"A C", "A C"}, BankWrongTAN: {"A C", "A C"}, BankPushDenied: {"A C", "A C"}, BankPushLate: {"A C", "A C"},
		BankInstantRejected: {"A C", "A C"}, BankMismatchApproved: {"A B C", "A B C"}, BankInstantUnsupported: {"", ""},
		BankDrop: {"A B", "A"}, BankDropUnpaid: {"A", "A"}, BankNameMismatch: {"A", "A"}, BankExecutedUnpaid: {"A", "A B"},
		BankMissingTAN: {"A", "A"}, BankFailedTAN: {"A", "A"},
	} {
		onWire(t, Options{NoTransactions: true}, func(w wire) {
			w.AddOrders(Order{Name: "A"}, Order{Name: "B", IBAN: "de37 9995 0000 0000 0020 01", Instant: true}, Order{Name: "C"})
			w.SetBankFor(AnnaIBAN, bank)
			w.sync()
			w.equal(string(bank), [2]string{w.paid(), w.sent()}, want)
			w.equal(string(bank)+" fetched bookings", len(w.Transactions()) > 0, strings.HasSuffix(want[0], "C"))
		})
	}
}

func TestTurnsAndWhatASyncSendsBesides(t *testing.T) {
	onWire(t, Options{NoTransactions: true}, func(w wire) {
		today := w.Today()
		w.AddBatch(Batch{Name: "Dezember", Entries: []Order{{Name: "b1", Cents: 1}, {Name: "b2", Cents: 2}}})
		w.AddBatch(Batch{Due: today.AddDate(0, 0, 1), Entries: []Order{{Name: "later"}}})
		w.AddOrders(Order{Name: "overdue", Due: today.AddDate(0, 0, -3)}, Order{Name: "first"}, Order{Name: "second"},
			Order{Name: "atBank", AtBank: true, Due: today.AddDate(0, 0, 9)})
		w.expect(logText(w.sync()), "[sepasueb:1] (Dezember) - executed: true", "job TermUebSEPA", finished)
		w.equal("paid", w.paid(), "first second overdue b1 b2")
		w.equal("sent", w.sent(), "overdue first second atBank")
		w.equal("batches", column(w.call(FindBatches, fields{}), "ausgefuehrt"), "false|true")
		time.Sleep(9 * 24 * time.Hour)
		w.expect(w.paid(), "atBank")
		w.Share("sepasammelueberweisung", false)
		w.expect(w.call(FindBatches, fields{}), "xmlrpc service not enabled")
	})
}

func TestBookingsFollowPayments(t *testing.T) {
	onWire(t, Options{NoTransactions: true}, func(w wire) {
		w.AddAccounts(DollarAccount())
		w.call(CreateOrder, bill("endtoendid", "RE-1", "pmtinfid", "M1"))
		w.call(CreateOrder, bill("konto", "4"))
		w.PayOutside(Payment{IBAN: LandlordIBAN, Cents: 700})
		w.equal("before a sync", len(w.Transactions()), 0)
		w.sync()
		w.equal("currency", w.Payments()[2].Currency, "USD")
		rows := w.call(ListTransactions, fields{"empfaenger_konto": strings.ToLower(AnnaIBAN), "betrag": -12.5})
		w.equal("references", column(rows, "endtoendid")+" "+column(rows, "customer_ref"), "RE-1 M1")

		w.SetBookings(Bookings{DelayDays: 2, Bare: true})
		w.PayOutside(Payment{Name: "slow", EndToEndID: "RE-2", Cents: 1})
		w.FetchBookings()
		w.equal("too early", column(w.call(ListTransactions, fields{"empfaenger_name": "slow"}), "id"), "")
		time.Sleep(72 * time.Hour)
		w.FetchBookings()
		w.equal("late and bare", w.Transactions()[0].Date.Format(time.DateOnly)+w.Transactions()[0].EndToEndID, "2000-01-03")
	})
}

func TestAnOrderOverTheLimitBlocksItsAccount(t *testing.T) {
	onWire(t, Options{NoTransactions: true}, func(w wire) {
		w.addBills("A")
		w.AddOrder(Order{Cents: 50_01})
		w.SetLimit(50_00)
		w.expect(w.call(CreateOrder, bill("betrag", 50.01)), "Auftragslimit überschritten: 50,00 EUR")
		w.expect(logText(w.sync()), "ERROR ConsoleMonitor Auftragslimit überschritten")
		w.equal("paid", w.paid(), "")
	})
}

func TestAnEnglishServerLogsInEnglish(t *testing.T) {
	for bank, words := range map[Bank]string{BankUnreachable: "error while sending message to HBCI server",
		BankInstantUnsupported: "InstUebSEPA is not supported", BankNameMismatch: "did not match (VoP)", BankMissingPIN: "PIN must not be"} {
		onWire(t, Options{Locale: English, NoTransactions: true}, func(w wire) {
			w.call(CreateOrder, bill("instantpayment", "true"))
			w.SetBank(bank)
			w.expect(logText(w.sync()), words, "!%!", "!Fehler beim")
		})
	}
}

func TestStepsLogWhatASyncLogs(t *testing.T) {
	onWire(t, Options{NoTransactions: true}, func(w wire) {
		acted := New(Options{NoTransactions: true})
		for _, sim := range []*Simulator{w.Simulator, acted} {
			sim.AddOrders(Order{Name: "A"}, Order{Name: "A"}, Order{Name: "A"})
			sim.SetBankFor("#2", BankDrop)
		}
		w.sync()
		var rows []LogRow
		var events []Step
		for step := range acted.Steps() {
			if step.Kind == Logs {
				step.Row.Time = time.Now().Truncate(time.Second).In(berlin)
				rows = append(rows, step.Row)
			} else if step.Kind != Pauses {
				events = append(events, step)
			}
		}
		served := w.LogRows()
		w.equal("rows", slices.Equal(rows, served[len(served)-len(rows):]), true)
		w.equal("events", slices.Equal(events, []Step{{Kind: Reaches, ID: "1"}, {Kind: Pays, ID: "1"},
			{Kind: Reaches, ID: "2"}, {Kind: Pays, ID: "2"}, {Kind: Marks, ID: "1"}}), true)
	})
}
