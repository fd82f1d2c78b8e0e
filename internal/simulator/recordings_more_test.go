package simulator

import (
	"bufio"
	"encoding/json"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
)

func moreRecording(t *testing.T, name string) string {
	t.Helper()
	return recordingIn(t, "HIBISCUS_MORE_RECORDINGS", name)
}

var (
	// verdictRow matches the rows from which a reader can tell an order's fate.
	verdictRow = regexp.MustCompile(`^(ERROR HBCICallbackServer|ERROR ConsoleMonitor|WARN) |execution state|mark job|retval|only warnings|` +
		`executing check|aueberweisung|have VoP|instant payment|Waiting \d+ms|no more backends`)
	// bankWords matches what differs between banks and between builds of Hibiscus.
	bankWords = regexp.MustCompile(`weisung:\d+\] \(.*\)| org\.kapott\.hbci\.(manager|status)\..*|Deckung (fehlt|nicht ausreichend)|OK\.?$|Keine Umsätze.*|\d+ms`)
)

// verdictRows gives those of the last run's orders and of its end, oldest first.
func verdictRows(page string) (rows []string) {
	all := logOf(page)
	if start := slices.Index(all, started); start >= 0 {
		all = all[:start]
	}
	inStatement := false
	for _, row := range slices.Backward(all) {
		if strings.Contains(row, "executing check") || strings.Contains(row, "closing resources") || strings.Contains(row, "found errors") {
			inStatement = strings.Contains(row, "KUmsAll") // whose rows depend on the bookings
		}
		if strings.HasPrefix(row, "ERROR") {
			row, _, _ = strings.Cut(row, "\n")
		}
		if verdictRow.MatchString(row) && (!inStatement || strings.HasPrefix(row, "WARN")) {
			rows = append(rows, bankWords.ReplaceAllString(row, ""))
		}
	}
	return rows
}

func TestEachOrdersRowsEqualTheRecorded(t *testing.T) {
	type order struct {
		name string
		bank Bank
	}
	for name, test := range map[string]struct {
		orders []order
		tan    TANType
	}{
		"sync-three-orders-three-tans":          {[]order{{"A", BankOK}, {"B", BankOK}, {"C", BankOK}}, TANNormal},
		"sync-three-orders-middle-rejected":     {[]order{{"A", BankOK}, {"REJECT 5", BankReject}, {"C", BankOK}}, TANNormal},
		"sync-three-orders-middle-vop-close":    {orders: []order{{"A", BankOK}, {"CLOSE 8", BankNameMismatch}, {"Bill 9", BankOK}}},
		"sync-vop-nomatch":                      {orders: []order{{"NOMATCH", BankNameMismatch}}},
		"sync-vop-nomatch-auto-approved":        {[]order{{"A", BankMismatchApproved}}, TANNormal},
		"sync-vop-close-marked-executed-unpaid": {orders: []order{{"A", BankExecutedUnpaid}}},
		"sync-instant-rejected-by-payee-bank":   {orders: []order{{"A", BankInstantRejected}}},
		"sync-order-over-limit-blocks-account":  {orders: []order{{"too much", BankOK}, {"B", BankOK}}},
		"sync-push-approval-too-late":           {orders: []order{{"D1", BankPushLate}}},
		"sync-tan-handler-empty":                {orders: []order{{"T1", BankFailedTAN}, {"T2", BankOK}}},
		"sync-tan-handler-wrong-tan":            {orders: []order{{"T1", BankWrongTAN}, {"T2", BankWrongTAN}}},
		"en-sync-line-dropped":                  {orders: []order{{"DROP", BankDrop}}},
	} {
		want := verdictRows(fromLatin1(moreRecording(t, name+".html")))
		options := Options{NoTransactions: true, TANTransport: answering(func(*http.Request) string { return tanReply(RightTAN) })}
		if strings.HasPrefix(name, "en-") {
			options.Locale = English
		}
		onWire(t, options, func(w wire) {
			if test.tan != "" {
				w.setTAN(test.tan)
			}
			for _, o := range test.orders {
				w.AddOrder(Order{Name: o.name, IBAN: "DE89370400440532013000", Instant: o.bank == BankInstantRejected,
					Cents: map[bool]int64{false: 1, true: 10_000_01}[o.name == "too much"]})
				w.SetBankFor(o.name, o.bank)
			}
			if got := verdictRows(w.sync()); len(want) < 2 || !slices.Equal(got, want) {
				t.Errorf("%s:\n got %s\n\nwant %s", name, strings.Join(got, "\n"), strings.Join(want, "\n"))
			}
		})
	}
}

func TestNewRowsHaveTheRecordedMarkup(t *testing.T) {
	text := regexp.MustCompile(`(<value>|<double>)[^<]+`)
	firstRow := func(reply string) string {
		row, _, _ := strings.Cut(reply, "</struct>")
		return text.ReplaceAllString(row, "$1")
	}
	for name, call := range map[string]string{
		"batch.find-one.xml": callXML(FindBatches, fields{}), "old-2.10.24-sepa.find.xml": callXML(FindOrders, "", "", ""),
		"sepa.find-bank-scheduled.xml": callXML(FindOrders, "", "", ""), "konto.find-card-depot-usd.xml": callXML(FindAccounts),
		"umsatz.list-pending-subcategories-endtoend.xml": callXML(ListTransactions, fields{}),
	} {
		want := firstRow(moreRecording(t, name))
		onWire(t, Options{NoTransactions: true, OldServer: strings.HasPrefix(name, "old-")}, func(w wire) {
			w.SetAccounts([]Account{CardAccount()})
			w.AddOrder(Order{Purpose: "Miete", AtBank: true})
			w.AddBatch(Batch{Entries: []Order{{Cents: 91_00}}})
			w.AddTransactions(Transaction{Date: w.Today(), Category: "Lebensmittel", Pending: true})
			w.equal(name, firstRow(w.fetch("/xmlrpc/", call)), want)
		})
	}
}

func TestJobsAndOpenOrdersEqualTheRecorded(t *testing.T) {
	var want, got []map[string]string
	if err := json.Unmarshal([]byte(moreRecording(t, "rest-ueberweisung-list-open.json")), &want); err != nil {
		t.Fatal(err)
	}
	job := regexp.MustCompile(`<b>.*?\]: (.*?)</b>`)
	scheduled, batch := fromLatin1(moreRecording(t, "page-job-bank-scheduled.html")), fromLatin1(moreRecording(t, "page-job-batch.html"))
	onWire(t, Options{NoTransactions: true}, func(w wire) {
		w.AddOrders(ManyOrders(23, w.Today())...)
		w.AddOrder(Order{Name: "Termin", IBAN: "DE89370400440532013000", BIC: "COBADEFFXXX", Cents: 88_00, Purpose: "Bank-Termin", Due: Day(2027, 1, 14), AtBank: true})
		w.AddBatch(Batch{Name: "Dezember", Entries: []Order{{Cents: 91_00}, {Cents: 185_00}}})
		w.expect(w.page(), job.FindStringSubmatch(scheduled)[1], job.FindStringSubmatch(batch)[1])
		w.equal("error", json.Unmarshal([]byte(w.fetch("/webadmin/rest/hibiscus/ueberweisung/list/open", "")), &got), nil)
	})
	if gotText, wantText := must(json.Marshal(got)), must(json.Marshal(want)); string(gotText) != string(wantText) {
		t.Errorf("got %s, want %s", gotText, wantText)
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func TestCallsTheTANHandlerAsRecorded(t *testing.T) {
	for name, test := range map[string]struct {
		payee string
		kind  TANType
	}{"tan-handler-request.txt": {"Bill 3", TANNormal}, "tan-handler-request-decoupled.txt": {"D4", TANDecoupled}} {
		head, wantBody, _ := strings.Cut(moreRecording(t, name), "<?xml")
		want := must(http.ReadRequest(bufio.NewReader(strings.NewReader(head + "\n"))))
		called := false
		onWire(t, Options{NoTransactions: true, SyncDuration: time.Second, TANTransport: answering(func(r *http.Request) string {
			called = true
			if body := string(must(io.ReadAll(r.Body))); body != strings.TrimSpace("<?xml"+wantBody) {
				t.Errorf("%s: body %s", name, body)
			}
			for _, header := range []string{"Authorization", "Content-Type", "User-Agent", "Accept"} {
				if r.Header.Get(header) != want.Header.Get(header) {
					t.Errorf("%s: %s is %q", name, header, r.Header.Get(header))
				}
			}
			return tanReply(RightTAN)
		})}, func(w wire) {
			w.setTAN(test.kind)
			w.AddOrder(Order{Name: test.payee, Cents: 1})
			w.sync()
			w.equal("called", called, true)
		})
	}
}
