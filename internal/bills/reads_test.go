package bills_test

import (
	"fmt"
	"net/http/httptest"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func daysAgo(days int) time.Time { return simulator.Day(2027, 1, 15).AddDate(0, 0, -days) }

func serve(t testing.TB, bookings []simulator.Transaction) (*simulator.Simulator, *hibiscus.Client) {
	t.Helper()
	sim := simulator.New(simulator.Options{NoTransactions: true})
	t.Cleanup(sim.Close)
	sim.SetTransactions(bookings)
	server := httptest.NewServer(sim)
	t.Cleanup(server.Close)
	client, err := hibiscus.New(hibiscus.Config{URL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	return sim, client.WithPassword("secret")
}

// readFor reads bookings as a payment does, and leaves out those that came back.
func readFor(t testing.TB, client *hibiscus.Client, call ...bills.Payment) *bills.Past {
	t.Helper()
	past, done, seen := pastOf(), map[hibiscus.TransactionFilter]bool{}, map[hibiscus.ID]bool{}
	for filters, before := bills.Reads(call, today), -1; len(done) > before; filters, _ = past.MoreReads(call) {
		before = len(done)
		for _, filter := range filters {
			if done[filter] {
				continue
			}
			done[filter] = true
			for booking, err := range client.Transactions(t.Context(), filter) {
				switch {
				case err != nil:
					t.Fatal(err)
				case seen[booking.ID]:
				case booking.Amount > 0:
					past.Incoming = append(past.Incoming, booking)
				default:
					past.Payments = append(past.Payments, bills.OfBooking(booking))
				}
				seen[booking.ID] = true
			}
		}
	}
	all, returned := past.Payments, bills.Returns(past.Payments, past.Incoming)
	past.Payments = nil
	for i, payment := range all {
		if _, back := returned[i]; !back {
			past.Payments = append(past.Payments, payment)
		}
	}
	return past
}

func TestReadsBringWhatDecides(t *testing.T) {
	type row = simulator.Transaction
	paid := func(days int, name, iban string, lines ...string) row {
		return row{Date: daysAgo(days), Cents: -12_50, Name: name, IBAN: iban, Purpose: lines}
	}
	national := paid(40, "Werkstatt", "532013000", "RE-4711")
	national.BIC = "37040044"
	known := paid(300, "Anna Beispiel", string(anna), "Kino")
	reminder := with(bill(15_00, "Mahnung", "RE-4711"), at("Anna Beispiel", anna))
	for _, c := range []struct {
		name string
		rows []row
		bill bills.Payment
		want bills.Rule
	}{
		{"under another name", []row{paid(400, "Werkstatt", string(anna), "RE-4711")}, reminder, bills.SameNumber},
		{"an IBAN in groups", []row{paid(40, "Werkstatt", anna.Grouped(), "RE-4711")}, reminder, bills.SameNumber},
		{"an account number", []row{national}, reminder, bills.SameNumber},
		{"an IBAN cut short", []row{paid(40, "", string(polish[:27]), "RE-4711")}, with(reminder, at("Jan", polish)), bills.SameNumber},
		{"a second IBAN", []row{known, paid(40, "BEISPIEL, ANNA", string(second), "RE-4711")}, reminder, bills.SameNumber},
		{"a name that banks respell", []row{paid(40, "CAFE MUELLER", string(second), "RE-4711")}, with(reminder, at("Café Müller", anna)), bills.SameNumber},
		{"only in the text", []row{known, paid(1, "", "", "Anna Beispiel Rechnung 4711", " IBAN: DE893704004405320130", "00 BIC: COBADEFFXXX")}, reminder, bills.SameNumber},
		{"there, long ago", []row{paid(300, "", "", "RE-4711 Anna IBAN: DE893704", "00440532013000")}, reminder, bills.SameNumber},
		{"there, broken later", []row{paid(2, "", "", "IBAN: "+string(second)), paid(300, "", "", "RE-4711 IBAN: DE89370400440", "532013000")}, reminder, bills.SameNumber},
		{"dated ahead", []row{{Date: daysAgo(-4), ValueDate: daysAgo(0), Cents: -15_00, IBAN: string(anna), Purpose: []string{"RE-1"}}}, reminder, bills.SameAmount},
		{"sent back, with no party", []row{paid(9, "Anna Beispiel", string(anna), "RE-4711"),
			{Date: daysAgo(7), Cents: 12_50, Purpose: []string{"Rücküberweisung AC04 Konto", "aufgelöst RE-4711"}}}, bill(12_50, "x", "RE-4711"), 0},
	} {
		_, client := serve(t, c.rows)
		if got := ruleOf(readFor(t, client, c.bill), c.bill); got != c.want {
			t.Errorf("%s: rule %d, want %d", c.name, got, c.want)
		}
	}
}

// suppliers gives 20 bills, and a firm's bookings of 400 days, with 100 for each payee.
func suppliers(count int) (call []bills.Payment, bookings []simulator.Transaction) {
	payee := func(n int) (string, string) {
		return fmt.Sprintf("Lieferant%c%c GmbH", 'a'+n%26, 'a'+n/26%26), simulator.IBAN(1_234_567 + 7919*n)
	}
	for i := range count {
		name, iban := payee(i % (count / 100))
		bookings = append(bookings, simulator.Transaction{Date: daysAgo(i * 400 / count), Cents: -int64(100_00 + i), Name: name, IBAN: iban,
			Purpose: []string{fmt.Sprintf("RE-2026-%05d Kd-Nr. 55512", i), "vom 04.11.2026"}})
	}
	for n := range 20 {
		name, iban := payee(n)
		call = append(call, with(bill(12_50, "Kd-Nr. 55512", fmt.Sprint("RE-2027-", n)), at(name, sepa.IBAN(iban))))
	}
	return call, bookings
}

func TestKnownPayeesTakeTwoReadsEach(t *testing.T) {
	call, bookings := suppliers(3000)
	sim, client := serve(t, bookings)
	past := readFor(t, client, call...)
	if got := fmt.Sprint(len(sim.Calls(simulator.ListTransactions)), len(past.Payments), len(bills.OrderReads(call))); got != "41 2000 20" {
		t.Errorf("lists, payments and lists of orders are %s", got)
	}
}

// BenchmarkTwentyBills judges them against 60,000 bookings in the simulator.
func BenchmarkTwentyBills(b *testing.B) {
	call, bookings := suppliers(60_000)
	_, client := serve(b, bookings)
	b.Run("reading", func(b *testing.B) {
		for b.Loop() {
			readFor(b, client, call...)
		}
	})
	b.Run("reading by IBAN alone", func(b *testing.B) {
		for b.Loop() {
			for _, bill := range call {
				for range client.Transactions(b.Context(), hibiscus.TransactionFilter{IBAN: bill.IBAN, From: today - bills.HistoryDays}) {
					continue
				}
			}
		}
	})
	past := readFor(b, client, call...)
	b.Run("judging", func(b *testing.B) {
		for b.Loop() {
			for _, bill := range call {
				past.Duplicates(bill, call...)
				past.ChangedIBAN(bill)
				past.Notes(bill)
			}
		}
	})
}
