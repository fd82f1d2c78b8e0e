package simulator

import (
	"strings"
	"sync"
	"testing"
	"time"
)

func TestCreateAndDeleteAnswerInTwoStyles(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		w.expect(w.call(CreateOrder, bill()), nilValue)
		w.expect(w.call(CreateOrder, bill("konto", 99)), "<value>Das Konto mit der ID 99", "!<fault>")
		w.expect(w.call(DeleteOrder, 1), "No method matching arguments: java.lang.Integer")
		w.expect(w.call(DeleteOrder, "1"), nilValue)
		w.expect(w.call(DeleteOrder, "1"), "not found", "!<fault>")
	})
	onWire(t, Options{ReturnIDs: true}, func(w wire) {
		w.expect(w.call(CreateOrder, bill()), "<value>1</value>")
		w.expect(w.call(DeleteOrder, "1"), "<value>1</value>")
		w.expect(w.call(CreateOrder, bill("betrag", 0.0)), "<fault>", "gültigen Betrag")
		w.expect(logOf(w.page())[0], "ERROR XmlRpcStreamServer")
	})
}

func TestCreateRefuses(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		for words, order := range map[string]fields{
			"Auftragslimit": bill("betrag", 10000.01), "Ungültiger Betrag": bill("betrag", "viel"),
			"Prüfziffer": bill("kontonummer", "DE00"+AnnaIBAN[4:]), "Länge falsch": bill("kontonummer", AnnaIBAN+"0"),
			`Zeichen "m"`: bill("blz", "mustdem0"), "Länge der BIC": bill("blz", "MUSTDEM0X"),
			"Namen": bill("name", " "), `Zeichen "é"`: bill("name", "René"),
			"maximal 140": bill("verwendungszweck", strings.Repeat("ä", 141)), "maximal 35": bill("pmtinfid", strings.Repeat("a", 36)),
			"second usage": bill("verwendungszweck", []string{"a", "b"}), "Datum ungültig": bill("termin", "12/12/2026"),
			"cannot be cast": bill("name", 7),
		} {
			w.expect(w.call(CreateOrder, order), words)
		}
		w.equal("orders", len(w.Orders()), 0)
	})
}

func TestCreateAcceptsNonsense(t *testing.T) {
	for locale, amounts := range map[Locale]string{German: "-1234,56|12,00|1,00", English: "-1234.56|12.50|1.00", Grouped: "-1.234,56|1.250,00|1,00"} {
		onWire(t, Options{Locale: locale}, func(w wire) {
			w.call(CreateOrder, bill("betrag", 1.004, "termin", "15.01.27", "pmtinfid", "same"))
			w.call(CreateOrder, bill("betrag", "12.50", "pmtinfid", "same", "name", strings.Repeat("n", 71)))
			w.call(CreateOrder, bill("betrag", -1234.56, "termin", "2027-02-31"))
			all := w.call(FindOrders, "", "", "")
			w.equal("amounts", column(all, "betrag"), amounts)
			w.equal("dates", column(all, "termin"), "03.03.2027|01.01.2000|15.01.0027")
		})
	}
}

func TestFindOrders(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		w.AddOrder(Order{Name: "Müller", Due: Day(2026, 5, 2), PmtInfID: "marker"})
		w.AddOrder(Order{IBAN: AnnaIBAN, Due: Day(2026, 5, 1), Purpose: "a"})
		w.AddOrder(Order{Purpose: "MÜLL", Due: Day(2026, 5, 2)})
		for args, ids := range map[[3]string]string{
			{}: "3|1|2", {"müll"}: "3|1", {"m_l%r"}: "1", {"marker"}: "", {strings.ToLower(AnnaIBAN)}: "2",
			{"", "02.05.2026"}: "3|1", {"", "2026-05-01", "2026-05-01"}: "2",
		} {
			w.equal(strings.Join(args[:], ","), column(w.call(FindOrders, args[0], args[1], args[2]), "id"), ids)
		}
		w.expect(w.call(FindOrders, "müller", "", ""), "<data><value><ex:nil/></value></data>")
		w.expect(w.call(FindOrders, "", "soon", ""), "<fault>")
	})
}

func TestOverlappingCallsGarbleDates(t *testing.T) {
	onWire(t, Options{Latency: time.Millisecond}, func(w wire) {
		w.AddOrder(Order{Due: Day(2026, 5, 2)})
		var calls sync.WaitGroup
		for range 2 {
			calls.Go(func() { w.equal("date", column(w.call(FindOrders, "", "", ""), "termin"), "02.04.2026") })
		}
		calls.Wait()
		w.equal("date alone", column(w.call(FindOrders, "", "", ""), "termin"), "02.05.2026")
		w.equal("overlaps", w.Stats().Overlaps, 1)
	})
}

func TestTransactionFilters(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		w.SetTransactions([]Transaction{
			{Date: Day(2026, 3, 2), Cents: -500, Purpose: []string{"Schreibt", "isch"}, Comment: "a\x01😀", Balance: 12361230_62},
			{Date: Day(2026, 3, 1), ValueDate: Day(2026, 3, 4), Cents: 700, AccountID: "2", Category: "Miete"},
			{Date: Day(2026, 3, 2), Cents: -1, Name: "Werk", Purpose: []string{"EREF+E-1 MREF+M SV", "WZ+Strom"}},
		})
		all := w.call(ListTransactions, fields{})
		w.equal("purposes", column(all, "zweck"), "Strom|Schreibt isch|")
		w.equal("end-to-end ids", column(all, "endtoendid"), "E-1||")
		w.equal("balances", column(all, "saldo"), "0.0|1.236123062E7|0.0")
		w.equal("categories", column(all, "umsatz_typ"), "Miete")
		w.expect(all, "a\x01&#55357;&#56832;")
		for _, test := range [][3]any{
			{"konto_id", "2", "2"}, {"datum:min", "2026-03-02", "3|1"}, {"datum:max", "01.03.2026", "2"},
			{"valuta:min", "2026-03-03", "2"}, {"betrag:max", -0.01, "3|1"}, {"id:min", 2, "3|2"}, {"id:max", "1", "1"},
			{"zweck", "s_hr%t", "1"}, {"zweck", "schreibtisch", ""}, {"empfaenger_name", "WERK", "3"},
			{"id", 1, "3|1|2"}, {"datum:min", "12/12/2026", "3|1|2"}, {"datum-min", "2027-01-01", "3|1|2"},
		} {
			w.equal(test[0].(string), column(w.call(ListTransactions, fields{test[0].(string): test[1]}), "id"), test[2])
		}
		w.equal("SQL errors", w.Stats().SQLErrors, 0)
		w.expect(w.call(ListTransactions, fields{"konto_id": "giro"}), "<fault>")
		w.expect(w.call(ListTransactions, fields{"umsatz_typ": "Miete"}), "!<fault>")
		w.equal("SQL errors", w.Stats().SQLErrors, 2)
	})
}

func TestListsAreCutSilently(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		w.SetTransactions(ManyTransactions(10_002, w.Today()))
		reply := w.call(ListTransactions, fields{})
		w.equal("rows", strings.Count(reply, "<struct>"), 10_001)
		w.equal("counted rows", w.Stats().Rows, 10_001)
		w.expect(reply, "<name>id</name><value>2<", "!<name>id</name><value>1<")
	})
}

func TestServicesAreSharedSeparately(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		all := w.call(FindAddresses, "")
		w.equal("ids", column(all, "id"), "1|2|5|3|4")
		w.equal("own accounts", strings.Count(all, "Eigenes Konto"), 3)
		w.equal("Anna", column(w.call(FindAddresses, "ANNA"), "iban"), AnnaIBAN)
		w.Share("address", false)
		w.expect(w.call(FindAddresses, ""), "xmlrpc service not enabled: hibiscus.xmlrpc.address")
		w.equal("dates", column(w.call(FindAccounts), "saldo_datum"), "01.01.2000|01.01.2000|")
	})
}

func TestHouseholdAddsUp(t *testing.T) {
	for day := Day(2026, 1, 1); day.Year() < 2029; day = day.AddDate(0, 0, 47) {
		sim := New(Options{Now: func() time.Time { return day }})
		balances, rents, moved := map[string]int64{CheckingID: CheckingBalance, SavingsID: SavingsBalance}, 0, int64(0)
		for _, booking := range sim.Transactions() {
			if booking.Date.After(day) || booking.Balance != balances[booking.AccountID] || booking.IBAN != "" && checkIBAN(booking.IBAN) != nil {
				t.Fatalf("on %v: %+v", day, booking)
			}
			balances[booking.AccountID] -= booking.Cents
			switch booking.IBAN {
			case LandlordIBAN:
				rents++
			case CheckingIBAN, SavingsIBAN:
				moved += booking.Cents
			}
		}
		if rents != 13 || moved != 0 {
			t.Errorf("on %v: %d rents, own transfers add up to %d", day, rents, moved)
		}
	}
}

func BenchmarkListOf100000(b *testing.B) {
	sim := New(Options{})
	sim.SetTransactions(ManyTransactions(100_000, sim.Today()))
	for b.Loop() {
		if err := sim.listTransactions(invocation{args: []any{fields{"id:max": 20_000}}}, &encoder{}); err != nil {
			b.Fatal(err)
		}
	}
}
