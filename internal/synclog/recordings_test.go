package synclog_test

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/words"
)

// recorded is a real server's sync: its orders as they stood afterwards, and what is expected.
type recorded struct {
	orders            []hibiscus.Order
	verdict, findings string
	said              string // of the first order with a cause
}

func orders(list ...hibiscus.Order) []hibiscus.Order { return list }

func rent(id hibiscus.ID) hibiscus.Order {
	return hibiscus.Order{ID: id, Name: "Jürgen Müller", IBAN: "DE02500105170137075030", Amount: 12_50, Purpose: "Miete Königstraße 12 & Co"}
}

func bill(id hibiscus.ID, name string, euros sepa.Amount) hibiscus.Order {
	return hibiscus.Order{ID: id, Name: name, IBAN: "DE89370400440532013000", Amount: euros * 100,
		Purpose: "Rechnung " + strings.TrimSuffix((euros*100).String(), ".00")}
}

func sent(order hibiscus.Order) hibiscus.Order    { order.Executed = true; return order }
func instant(order hibiscus.Order) hibiscus.Order { order.Instant = true; return order }

func TestRecordedSyncs(t *testing.T) {
	good := rent(11)
	good.Purpose = "good one"
	checkRecorded(t, "HIBISCUS_RECORDINGS", map[string]recorded{
		"sync-bank-ok":                         {orders(sent(rent(2))), "completed", "- ok", ""},
		"sync-bank-option-off":                 {orders(rent(1)), "completed", "left_out untried", "sync option for transfers is off"},
		"sync-bank-push-approved":              {orders(sent(rent(35))), "completed", "- ok", ""},
		"sync-nothing-to-do":                   {orders(rent(113)), "completed", "left_out untried", "Überfällige SEPA-Überweisungen absenden"},
		"sync-bank-drop":                       {orders(rent(4)), "failed", "line_dropped doubt", "check the account"},
		"sync-bank-instant-unsupported":        {orders(good, instant(rent(12))), "failed", "blocked unpaid, no_instant unpaid", "Leave this order as it is"},
		"sync-bank-push-deleted-while-waiting": {orders(rent(38)), "failed", "not_recorded doubt", "the bank may have the order"},
		"sync-bank-push-denied":                {orders(rent(36)), "failed", "bank_refused unpaid", `"9941 Freigabe abgelehnt."`},
		"sync-bank-refused":                    {orders(rent(1)), "failed", "bank_unreachable untried", "The bank is unreachable"},
		"sync-bank-reject":                     {orders(rent(3)), "failed", "bank_refused unpaid", `"9210 Auftrag abgelehnt - Deckung fehlt."`},
		"sync-bank-wrongpin":                   {orders(rent(14)), "failed", "wrong_pin unpaid", "the PIN is wrong"},
		"sync-no-passport":                     {orders(rent(113)), "failed", "tan untried", "no bank access"},
		"sync-two-accounts":                    {orders(rent(116)), "failed", "bank_unreachable? untried", "does not tell"},
		"sync-bank-push-waiting":               {orders(rent(35)), "unknown", "app_approval waiting", "Confirm in your bank's app now"},
		"sync-bank-refused-post":               {orders(rent(1)), "unknown", "- open", ""},
		"sync-running":                         {orders(rent(1)), "unknown", "- open", ""},
		"sync-second-post":                     {orders(rent(1)), "unknown", "- open", ""},
		"sync-bank-two-accounts-ring-overflow": {orders(sent(rent(41))), "unknown", "- ok", ""},
	})
}

func TestMoreRecordedSyncs(t *testing.T) {
	car := bill(28, "Gross", 20_000)
	car.Purpose = "Auto"
	checkRecorded(t, "HIBISCUS_MORE_RECORDINGS", map[string]recorded{
		"en-sync-line-dropped":                 {orders(bill(44, "DROP", 120)), "failed", "line_dropped doubt", "The line dropped"},
		"sync-instant-rejected-by-payee-bank":  {orders(instant(bill(21, "INSTFAIL", 46))), "failed", "instant_rejected unpaid", "ordinary transfer"},
		"sync-order-over-limit-blocks-account": {orders(car, bill(29, "Small", 102)), "failed", "over_limit unpaid, blocked unpaid", "over its limit"},
		"sync-push-approval-too-late":          {orders(bill(37, "D1", 112)), "failed", "app_approval doubt", "may still pay"},
		"sync-tan-handler-empty":               {orders(bill(33, "T1", 110), bill(34, "T2", 111)), "failed", "tan unpaid, blocked unpaid", "needed a TAN"},
		"sync-tan-handler-wrong-tan":           {orders(bill(33, "T1", 110), bill(34, "T2", 111)), "unknown", "tan open, tan open", "refused the TAN"},
		"sync-three-orders-middle-rejected": {orders(sent(bill(7, "Bill 4", 24)), bill(8, "REJECT 5", 25), sent(bill(9, "Bill 6", 26))),
			"unknown", "- ok, bank_refused open, - ok", "The bank refused: insufficient funds"},
		"sync-three-orders-middle-vop-close": {orders(sent(bill(10, "Bill 7", 27)), bill(11, "CLOSE 8", 28), bill(12, "Bill 9", 29)),
			"failed", "- ok, payee_check unpaid, blocked unpaid", "delete the order"},
		"sync-three-orders-three-tans": {orders(sent(bill(4, "Bill 1", 21)), sent(bill(5, "Bill 2", 22)), sent(bill(6, "Bill 3", 23))),
			"unknown", "- ok, - ok, - ok", ""},
		"sync-vop-close-marked-executed-unpaid": {orders(sent(bill(16, "CLOSE b", 33))), "failed", "payee_check unpaid", "Marked as sent, but not paid"},
		"sync-vop-nomatch-auto-approved":        {orders(sent(bill(20, "NOMATCH c", 45))), "completed", "payee_mismatch ok", "send all the same"},
		"sync-vop-nomatch":                      {orders(bill(14, "NOMATCH", 38)), "failed", "payee_check unpaid", "name does not match"},
	})
}

func checkRecorded(t *testing.T, variable string, wants map[string]recorded) {
	t.Helper()
	folder := os.Getenv(variable)
	if folder == "" {
		t.Skip(variable + " names no folder of a real server's replies")
	}
	if !filepath.IsAbs(folder) {
		folder = filepath.Join("..", "..", folder)
	}
	files, err := filepath.Glob(filepath.Join(folder, "*sync-*.html"))
	if err != nil || len(files) != len(wants) {
		t.Fatalf("found %d recorded syncs, want %d (%v)", len(files), len(wants), err)
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".html")
		page, want := served(t, file), wants[name]
		run := synclog.Follow(beforeSync(page))
		run.See(page)
		run.See(page)
		equal(t, name, string(run.Report().SyncStatus), want.verdict)
		equal(t, name, told(run, want.orders), want.findings)
		equal(t, name+", not followed", causes(told(synclog.Past(page), want.orders)), causes(want.findings))
		if stopped := run.SchedulerStopped(); stopped != (name == "sync-two-accounts") {
			t.Errorf("%s: the scheduler has stopped: %t", name, stopped)
		}
		var said string
		for _, order := range slices.Backward(want.orders) {
			if found := run.About(order, want.orders); found.Cause != "" {
				news := words.Cause(found, false)
				said = news.Heading.English + news.Happened.English + words.BankSaid(found.BankSaid(nil)).English + news.NextStep.English
			}
		}
		if !strings.Contains(said, want.said) {
			t.Errorf("%s: %q lacks %q", name, said, want.said)
		}
	}
}

// causes leaves out the outcomes that depend on where the log begins.
var causes = strings.NewReplacer(" unpaid", "", " untried", "", " open", "").Replace

// beforeSync cuts the latest sync off. If the ring has lost its start, no row is left in common.
func beforeSync(page *hibiscus.Page) *hibiscus.Page {
	start := slices.IndexFunc(page.Log, func(row hibiscus.LogRow) bool { return row.Message == "synchronizing 2 backends" })
	if start < 0 {
		return &hibiscus.Page{Log: []hibiscus.LogRow{{Message: "an old row"}}}
	}
	return &hibiscus.Page{Log: append(slices.Clone(page.Log[start+1:]), make([]hibiscus.LogRow, start+1)...)}
}

// served gives a page as the real client reads it from loopback.
func served(t *testing.T, file string) *hibiscus.Page {
	t.Helper()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header()["Content-Type"] = nil
		http.ServeFile(w, r, file)
	}))
	defer server.Close()
	client, err := hibiscus.New(hibiscus.Config{URL: server.URL})
	if err != nil {
		t.Fatal(err)
	}
	defer client.Close()
	page, err := client.WithPassword("secret").Status(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	return page
}
