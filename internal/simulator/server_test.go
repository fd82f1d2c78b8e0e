package simulator

import (
	"context"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestACallStaysAtWorkAfterItsClientHasLeft(t *testing.T) {
	for _, options := range []Options{{Latency: 10 * time.Second}, {RowLatency: 5 * time.Second}} {
		onWire(t, options, func(w wire) {
			w.AddOrders(Order{Due: Day(2026, 5, 2)}, Order{Due: Day(2026, 5, 2)})
			ctx, cancel := context.WithTimeout(w.t.Context(), time.Second)
			defer cancel()
			r := must(http.NewRequestWithContext(ctx, http.MethodPost, w.URL()+"/xmlrpc/", strings.NewReader(callXML(FindOrders, "", "", ""))))
			r.SetBasicAuth("admin", "secret")
			if reply, err := w.client.Do(r); err == nil {
				_ = reply.Body.Close()
				t.Fatal("the call was quick")
			}
			time.Sleep(time.Second)
			w.equal("dates meanwhile", column(w.call(FindOrders, "", "", ""), "termin"), "02.04.2026|02.04.2026")
			began := time.Now()
			w.equal("dates later", column(w.call(FindOrders, "", "", ""), "termin"), "02.05.2026|02.05.2026")
			w.equal("duration", time.Since(began), 10*time.Second)
			w.equal("overlaps and rows", [2]int{w.Stats().Overlaps, w.Stats().Rows}, [2]int{1, 6})
		})
	}
}

func TestAnOldServerIgnoresInstant(t *testing.T) {
	onWire(t, Options{OldServer: true}, func(w wire) {
		w.call(CreateOrder, bill("instantpayment", "true"))
		w.sync()
		w.equal("instant", w.Payments()[0].Instant, false)
		w.expect(w.call(ListTransactions, fields{}), "!endtoendid")
		w.expect(w.fetch("/webadmin/rest/plugins/list", ""), "2.10.24")
	})
}

func TestOddRowsAndCopies(t *testing.T) {
	onWire(t, Options{NoTransactions: true}, func(w wire) {
		id := w.AddOrder(Order{Due: Day(20277, 1, 15), PmtInfID: "M1", Cents: 5})
		w.CopyOrder(id)
		w.SetField(FindOrders, id, "betrag", "")
		rows := w.call(FindOrders, "", "", "")
		w.equal("rows", column(rows, "termin")+" "+column(rows, "betrag")+" "+column(rows, "pmtinfid"), "15.01.20277|01.01.2000 |0,05 M1|M1")
		w.equal("amounts in REST", strings.Count(w.fetch("/webadmin/rest/hibiscus/ueberweisung/list/open", ""), "betrag"), 1)
		w.expect(w.fetch("/simulator/stats", ""), `"pmtinfid":"M1"`)
	})
}

func TestRESTTellsFlagsUnlessHidden(t *testing.T) {
	onWire(t, Options{NoTransactions: true}, func(w wire) {
		w.AddAccounts(Account{ID: "9", Disabled: true})
		w.AddTransactions(Transaction{Date: w.Today(), Pending: true}, Transaction{Date: w.Today().AddDate(0, 0, -4), Name: "old"})
		w.expect(w.fetch("/webadmin/rest/hibiscus/konto/list", ""), `"flags": "1"`, `"flags": "2"`, `"saldo": "2847.13"`)
		w.expect(w.fetch("/webadmin/rest/hibiscus/konto/1/umsaetze/days/3", ""), `"flags": "2"`, "!old")
		w.equal("unknown route", w.request("/webadmin/rest/nothing", "", "secret").status, http.StatusInternalServerError)
		w.HideREST(true)
		w.equal("hidden", w.request("/webadmin/rest/hibiscus/konto/list", "", "secret").status, http.StatusNotFound)
	})
}

func TestControl(t *testing.T) {
	const path = "/simulator/control"
	onWire(t, Options{NoTransactions: true, Control: true}, func(w wire) {
		w.expect(w.fetch(path, `{"bank_for": {"A": "push-late"}, "add_orders": [{"name": "A", "cents": 5, "due": -2}, {"due": "2027-01-14"}],
			"pay_outside": [{"name": "B", "cents": 1}], "start_sync": true, "wait_idle": true}`), `"open_pushes":1`, "1999-12-30", "2027-01-14")
		w.fetch(path, `{"approve_push": true, "fetch_bookings": true}`)
		w.equal("paid", w.paid(), "B A")
		w.equal("bookings", len(w.Transactions()), 2)
		w.expect(w.fetch(path, `{"hold_sync": true, "start_sync": true, "wait_held": true}`), `"running":true`)
		w.expect(w.fetch(path, `{"hold_sync": false, "wait_idle": true}`), `"running":false`)

		for body, words := range map[string]string{`"banks": "ok"`: "unknown field", `"bank": "kind"`: "wrong-pin", `"share": {"x": true}`: "umsatz",
			`"tan": {"type": "SMS"}`: "PHOTOTAN", `"add_accounts": ["yen"]`: "dollar", `"pay_outside": [{"date": "soon"}]`: "soon"} {
			r := w.request(path, `{"add_orders": [{}], `+body+"}", "")
			w.equal(body, r.status, http.StatusBadRequest)
			w.expect(r.body, words)
		}
		w.equal("orders", len(w.Orders()), 2)
	})
	onWire(t, Options{NoTransactions: true}, func(w wire) {
		w.equal("without the option", w.request(path, "{}", "secret").status, http.StatusNotFound)
	})
}
