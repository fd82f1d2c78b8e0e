package hibiscus

import (
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func transactionsFrom(t *testing.T, server http.Handler, filter TransactionFilter) (all []Transaction, err error) {
	t.Helper()
	upstream := httptest.NewServer(server)
	defer upstream.Close()
	client, err := New(Config{URL: upstream.URL})
	if err != nil {
		t.Fatal(err)
	}
	for transaction, err := range client.WithPassword("secret").Transactions(t.Context(), filter) {
		if err != nil {
			return all, err
		}
		all = append(all, transaction)
	}
	return all, nil
}

func TestTransactionsAreReadPastTheCut(t *testing.T) {
	t.Parallel()
	last := simulator.Day(2026, 3, 31)
	for name, c := range map[string]struct {
		rows    int
		daysAgo func(i int) int
	}{
		"one row more than the cut":    {10_002, func(i int) int { return (10_002 - i) / 7 }},
		"ids that do not follow dates": {10_500, func(i int) int { return i * 31 % 50 }},
		"two cuts in one day":          {20_400, func(i int) int { return min(max(i/100-1, 0), 1) + i/20_350 }},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sim := simulator.New(simulator.Options{NoTransactions: true})
			defer sim.Close()
			bookings := make([]simulator.Transaction, c.rows)
			for i := range bookings {
				bookings[i] = simulator.Transaction{Date: last.AddDate(0, 0, -c.daysAgo(i)), Cents: int64(i)}
			}
			sim.SetTransactions(bookings)

			got, err := transactionsFrom(t, sim, TransactionFilter{})
			same := func(a Transaction, b simulator.Transaction) bool {
				return int(a.ID) == b.ID && int64(a.Amount) == b.Cents
			}
			if err != nil || !slices.EqualFunc(got, sim.Transactions(), same) {
				t.Fatalf("got %d of %d rows, or not in order; error %v", len(got), c.rows, err)
			}
			if served := sim.Stats().Rows; served != c.rows {
				t.Errorf("Hibiscus served %d rows for %d", served, c.rows)
			}
		})
	}
}

func TestTransactionsSendOnlyWhatIsSet(t *testing.T) {
	sim := simulator.New(simulator.Options{NoTransactions: true})
	defer sim.Close()
	day, from := DateOf(simulator.Day(2026, 3, 1)), DateOf(time.Now())+9
	for filter, want := range map[TransactionFilter]map[string]any{
		{From: from}:                                    {"datum:min": from.String()},
		{IBAN: "DE89370400440532013000"}:                {"empfaenger_konto": "DE89%3704%0044%0532%0130%00"},
		{To: day, Name: `100% A\B`}:                     {"datum:max": "2026-03-01", "empfaenger_name": "100_ A_B"},
		{To: day, Name: "Łódź ß\u0080😀"}:                {"datum:max": "2026-03-01", "empfaenger_name": "_ód_ ß__"},
		{Account: 2, From: day, To: day + 30, MaxID: 9}: {"konto_id": "2", "datum:min": "2026-03-01", "datum:max": "2026-03-31", "id:max": "9"},
	} {
		sim.ResetStats()
		if _, err := transactionsFrom(t, sim, filter); err != nil {
			t.Fatal(err)
		}
		if calls := sim.Calls(simulator.ListTransactions); len(calls) != 1 || !maps.Equal(calls[0].Args[0].(map[string]any), want) {
			t.Errorf("sent %v, want %v", calls, want)
		}
	}
}

// deafHibiscus gives the same rows whatever it is asked. Each is "id account date".
func deafHibiscus(rows []string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprint(w, "<methodResponse><params><param><value><array><data>")
		for _, row := range rows {
			fmt.Fprint(w, "<value><struct>")
			for i, value := range strings.Fields(row + " -1,00") {
				fmt.Fprintf(w, "<member><name>%s</name><value>%s</value></member>", []string{"id", "konto_id", "datum", "betrag"}[i], value)
			}
			fmt.Fprint(w, "</struct></value>")
		}
		fmt.Fprint(w, "</data></array></value></param></params></methodResponse>")
	}
}

func TestTransactionsCheckWhatComesBack(t *testing.T) {
	day := DateOf(simulator.Day(2026, 3, 1))
	got, err := transactionsFrom(t, deafHibiscus([]string{
		"1 1 2026-03-01", "2 1 2026-02-28", "3 2 2026-03-02", "4 1 2026-03-31", "5 1 2026-04-01", "6 1 2026-03-02",
	}), TransactionFilter{Account: 1, From: day, To: day + 30, MaxID: 5})
	if err != nil || len(got) != 2 || got[0].ID != 4 || got[1].ID != 1 {
		t.Errorf("got %v, %v; want ids 4 and 1", got, err)
	}

	var cut []string // as xmlrpc.result.limit=200 leaves it
	for id := 300; len(cut) < 201; id-- {
		cut = append(cut, fmt.Sprint(id, " 1 2026-03-01"))
	}
	unsorted := slices.Clone(cut)
	slices.Reverse(unsorted)
	for name, rows := range map[string][]string{"cut and never filtered": cut, "cut and unsorted": unsorted, "unreadable": {"1 1 March"}} {
		if _, err := transactionsFrom(t, deafHibiscus(rows), TransactionFilter{}); !errors.Is(err, ErrNonsense) {
			t.Errorf("%s: got %v, want an error", name, err)
		}
	}
}

func TestRecordedTransactions(t *testing.T) {
	folder := os.Getenv("HIBISCUS_RECORDINGS")
	if folder == "" {
		t.Skip("HIBISCUS_RECORDINGS is not set")
	}
	reply, err := os.ReadFile(filepath.Join(folder, "umsatz.list-all.xml"))
	if err != nil {
		t.Fatal(err)
	}
	got, err := transactionsFrom(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(reply) }), TransactionFilter{})
	if want := strings.Count(string(reply), "<struct>"); err != nil || len(got) != want {
		t.Fatalf("got %d rows, %v; want %d", len(got), err, want)
	}
	if first := got[0]; first.ID != 30 || first.Account != 1 || first.Date.String() != "2026-12-24" || first.Amount != -49_99 {
		t.Errorf("first row is %+v", first)
	}
	if !slices.ContainsFunc(got, func(t Transaction) bool { return strings.Contains(t.Purpose, "Schreibtisch und Stühle dritte") }) {
		t.Error("the purpose of several lines is not in one piece")
	}
}
