package hibiscus

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// expectation checks how a recorded body is read.
type expectation func(t *testing.T, body string)

const (
	recordedGiro    = "1|Girokonto|Erika Mustermann|DE89370400440532013000|EUR|15551.73|17551.73|2026-12-25"
	recordedSavings = "2|Rücklagen & Büro|Erika Mustermann|DE02120300000000202051|EUR|-1234.56|<nil>|2026-12-25"
	recordedPayee   = "DE02500105170137075030"
	recordedMarker  = "MCP1-261225-gateway0-ABCDEFGHJKMNPQ"
)

var expectations = map[string]expectation{
	"konto.find.xml":          hasAccounts(recordedGiro, recordedSavings),
	"en-konto.find.xml":       hasAccounts(recordedGiro, recordedSavings),
	"grouping-konto.find.xml": hasAccounts(recordedGiro, recordedSavings),
	"konto.find-with-offline.xml": hasAccounts(recordedGiro, recordedSavings,
		"4|Bargeld (offline)|Erika Mustermann|DE02300209000106531065|EUR|<nil>|<nil>|"),
	"address.find-all.xml": func(t *testing.T, body string) {
		same(t, must(answering(t, body).Addresses(t.Context())), []Address{
			{3, "Bäckerei Süß & Söhne", "AT611904300234573201", "BKAUATWWXXX", "Lebensmittel", "Brötchen"},
			{1, "Jürgen Müller", recordedPayee, "INGDDEFFXXX", "Wohnen", "Vermieter"},
			{2, "Max Mustermann", "DE02100100100006820101", "", "", ""},
			{0, "Erika Mustermann", "DE89370400440532013000", "COBADEFFXXX", "Eigenes Konto", "Girokonto"},
			{0, "Erika Mustermann", "DE02120300000000202051", "BYLADEM1001", "Eigenes Konto", "Rücklagen & Büro"},
		})
	},
	"sepa.find-empty.xml": hasOrders(),
	"sepa.find-all.xml": hasOrders(
		Order{ID: 110, Account: 1, Name: "Jürgen Müller", IBAN: "DE02100100100006820101", BIC: "", Amount: 1234_50, Purpose: "Miete Königstraße",
			Due: day("2027-01-15"), Instant: false, EndToEndID: "E2E-1", PaymentInfoID: "", Executed: false},
		Order{ID: 109, Account: 1, Name: "Jürgen Müller", IBAN: recordedPayee, BIC: "INGDDEFFXXX", Amount: 1234_50, Purpose: "Miete Königstraße",
			Due: day("2026-12-25"), Instant: true, EndToEndID: "E2E-1", PaymentInfoID: recordedMarker, Executed: false},
		Order{ID: 108, Account: 1, Name: "Jürgen Müller", IBAN: recordedPayee, BIC: "INGDDEFFXXX", Amount: 1234_50, Purpose: "Miete Königstraße",
			Due: day("2026-12-25"), Instant: true, EndToEndID: "E2E-1", PaymentInfoID: recordedMarker, Executed: true},
		Order{ID: 111, Account: 2, Name: "Jürgen Müller", IBAN: recordedPayee, BIC: "INGDDEFFXXX", Amount: 1234_50, Purpose: "",
			Due: day("2026-12-01"), Instant: true, EndToEndID: "E2E-1", PaymentInfoID: recordedMarker, Executed: false},
	),

	"sepa.create-ok.xml":                succeeds(0),
	"sepa.delete-pending.xml":           succeeds(0),
	"nullfalse-sepa.create-ok.xml":      succeeds(106),
	"nullfalse-sepa.delete-ok.xml":      succeeds(106),
	"sepa.create-betrag-10000.01.xml":   fails(ErrRefused, "Auftragslimit überschritten: 10000,00 EUR"),
	"nullfalse-sepa.create-refused.xml": fails(ErrRefused, "Auftragslimit überschritten: 10000,00 EUR"),
	"sepa.create-iban-bad-checksum.xml": fails(ErrRefused, `IBAN "DE03500105170137075030": Ungültige IBAN. Prüfziffer falsch. DE03500105170137075030`),
	"sepa.create-konto-unknown.xml":     fails(ErrRefused, "Das Konto mit der ID 99 wurde nicht gefunden"),
	"sepa.create-zweck-euro.xml":        fails(ErrRefused, `Das Zeichen "€" darf in "5 €" nicht verwendet werden`),
	"sepa.delete-unknown.xml":           fails(ErrRefused, "object [id: 9999, type: de.willuhn.jameica.hbci.server.AuslandsUeberweisungImpl] not found"),
	"nullfalse-sepa.delete-unknown.xml": fails(ErrRefused, "object [id: 106, type: de.willuhn.jameica.hbci.server.AuslandsUeberweisungImpl] not found"),
	"unknown-service.xml":               fails(ErrNotShared, ""),
	"unshared-service.xml":              fails(ErrNotShared, ""),
	"auth-xmlrpc-wrong-password.html": func(t *testing.T, body string) {
		client := servedBy(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusUnauthorized)
			_, _ = io.WriteString(w, body)
		})
		wantFailure(t, errorOf(client.CreateOrder(t.Context(), rent)), ErrPassword, true)
		wantFailure(t, errorOf(answering(t, body).CreateOrder(t.Context(), rent)), ErrNonsense, false)
	},

	"umsatz.list-all.xml":           hasBookings(30, 6267_18, "zweck_raw", []any{"vorgemerkt Bestellung 42"}),
	"umsatz.list-comment-ctl.xml":   hasBookings(1, 1, "kommentar", "ab"),
	"umsatz.list-comment-emoji.xml": hasBookings(1, 1, "kommentar", "Pizza 🍕"),

	"rest-scheduler-status.json": func(t *testing.T, body string) {
		same(t, must(answering(t, body).SchedulerRunning(t.Context())), true)
	},
	"rest-jobs-list-empty.json": isNoSchedulerStatus,
	"rest-log-last-2.json":      isNoSchedulerStatus,
	"rest-jobs-list-with-transfer.json": func(t *testing.T, body string) {
		isNoSchedulerStatus(t, body)
		var jobs []struct{ Name string } // as on the page
		if err := json.Unmarshal([]byte(body), &jobs); err != nil {
			t.Fatal(err)
		}
		page := pageOf("<b>"+jobs[0].Name+"</b><b>"+jobs[1].Name+"</b>", "", "", "")
		same(t, must(parse(page)).Payees, []sepa.IBAN{recordedPayee})
	},

	"page-fresh-start.html":                     isPage(false, 0, 1, "09:59:39", "09:59:42", "found 6 provider(s)"),
	"page-idle.html":                            isPage(false, 0, 26, "09:56:28", "09:57:24", "test <b>&amp; \"q\" 'a' ü € \nline2 </pre>"),
	"sync-bank-drop.html":                       isPage(false, 1, 4, "10:05:33", "10:05:36", "Es sind Fehler aufgetreten"),
	"sync-bank-instant-unsupported.html":        isPage(false, 2, 3, "10:05:47", "10:05:49", "Fehler: Geschäftsvorfall InstUebSEPA"),
	"sync-bank-ok.html":                         isPage(false, 0, 0, "10:05:23", "10:05:28", "Synchronisierung beendet"),
	"sync-bank-option-off.html":                 isPage(false, 0, 0, "10:04:58", "10:05:24", "Synchronisierung via FinTS/HBCI erfolgreich"),
	"sync-bank-push-approved.html":              isPage(false, 0, 0, "10:06:06", "10:08:07", "finished"),
	"sync-bank-push-deleted-while-waiting.html": isPage(false, 0, 5, "10:08:35", "10:08:41", "Es sind Fehler aufgetreten"),
	"sync-bank-push-denied.html":                isPage(false, 1, 6, "10:08:07", "10:08:29", "finished"),
	"sync-bank-push-waiting.html":               isPage(true, 1, 5, "10:05:52", "10:06:07", "Waiting 120000ms for PushTAN"),
	"sync-bank-refused-post.html":               isPage(true, 1, 1, "09:59:39", "09:59:44", "Initialisiere Bank-Zugang"),
	"sync-bank-refused.html":                    isPage(false, 1, 6, "09:59:40", "09:59:44", "finished"),
	"sync-bank-reject.html":                     isPage(false, 1, 5, "10:05:28", "10:05:31", "finished"),
	"sync-bank-two-accounts-ring-overflow.html": isPage(false, 0, 0, "10:09:08", "10:09:09", "finished"),
	"sync-bank-wrongpin.html":                   isPage(false, 1, 5, "10:05:51", "10:05:53", "finished"),
	"sync-no-passport.html":                     isPage(false, 1, 16, "09:56:33", "09:58:28", "Bitte legen Sie zuerst eine PIN/TAN"),
	"sync-nothing-to-do.html":                   isPage(false, 0, 26, "09:56:30", "09:58:26", "backend FinTS/HBCI contains no jobs"),
	"sync-running.html":                         isPage(true, 1, 6, "09:59:40", "09:59:49", "Versende HBCI-Nachricht"),
	"sync-second-post.html":                     isPage(true, 1, 7, "09:59:40", "09:59:51", "Synchronisierung läuft bereits"),
	"sync-two-accounts.html":                    isPage(false, 1, 20, "09:57:22", "09:58:40", "Fehler: Fehler beim Ermitteln"),
}

func TestEveryRecordingIsReadRightly(t *testing.T) {
	checkRecordings(t, "HIBISCUS_RECORDINGS", expectations, func(string) bool { return false })
}

func checkRecordings(t *testing.T, variable string, expectations map[string]expectation, testedElsewhere func(name string) bool) {
	folder := os.Getenv(variable)
	if folder == "" {
		t.Skip(variable + " names no folder of a real server's replies")
	}
	if !filepath.IsAbs(folder) {
		folder = filepath.Join("..", folder)
	}
	for _, file := range must(os.ReadDir(folder)) {
		if name := file.Name(); expectations[name] == nil && name != "README.md" && !testedElsewhere(name) {
			t.Errorf("%s has no expectation", name)
		}
	}
	for name, expect := range expectations {
		t.Run(name, func(t *testing.T) { expect(t, string(must(os.ReadFile(filepath.Join(folder, name))))) })
	}
}

func same[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got  %+v\nwant %+v", got, want)
	}
}

func hasAccounts(want ...string) expectation {
	return func(t *testing.T, body string) {
		same(t, describeAccounts(must(answering(t, body).Accounts(t.Context()))), want)
	}
}

func hasOrders(want ...Order) expectation {
	return func(t *testing.T, body string) {
		got := must(answering(t, body).Orders(t.Context(), OrderFilter{}))
		for i := range got {
			same(t, len(got[i].Fields), 14)
			got[i].Fields = nil
		}
		same(t, got, want)
	}
}

func succeeds(id ID) expectation {
	return func(t *testing.T, body string) {
		client := answering(t, body)
		same(t, must(client.CreateOrder(t.Context(), rent)), id)
		same(t, client.DeleteOrder(t.Context(), 1), nil)
	}
}

func fails(problem Problem, words string) expectation {
	return func(t *testing.T, body string) {
		client := answering(t, body)
		for _, err := range []error{errorOf(client.CreateOrder(t.Context(), rent)), client.DeleteOrder(t.Context(), 1)} {
			wantFailure(t, err, problem, true)
			if failure, ok := errors.AsType[*Error](err); ok {
				same(t, failure.Words, words)
			}
		}
	}
}

// hasBookings compares the rows as decoded, and one field of the first.
func hasBookings(count int, sum sepa.Amount, field string, value any) expectation {
	return func(t *testing.T, body string) {
		rows := must(rowsOf(must(decode(body))))
		var total sepa.Amount
		members := 0
		for i, amount := range must(readRows(rows, func(f *fields) sepa.Amount { return f.amount("betrag") })) {
			total += amount
			members += len(rows[i])
		}
		same(t, []any{len(rows), total, members, rows[0][field]}, []any{count, sum, strings.Count(body, "<member>"), value})
	}
}

func isNoSchedulerStatus(t *testing.T, body string) {
	wantFailure(t, errorOf(answering(t, body).SchedulerRunning(t.Context())), ErrNonsense, false)
}

func isPage(running bool, transfers, errorRows int, oldest, newest, newestWords string) expectation {
	return func(t *testing.T, body string) {
		page := must(answering(t, body).Status(t.Context()))
		levels := map[string]int{}
		for _, row := range page.Log {
			levels[row.Level]++
			if strings.ContainsRune(row.Message, '\ufffd') {
				t.Errorf("garbled text in %q", row.Message)
			}
		}
		same(t, []any{page.Running, page.ListsJobs, len(page.Log), levels["ERROR"]}, []any{running, true, 200, errorRows})
		same(t, fmt.Sprint(page.Payees), fmt.Sprint(slices.Repeat([]string{recordedPayee}, transfers)))
		same(t, []string{page.Log[199].Time, page.Log[0].Time}, []string{"25.12.2026 " + oldest, "25.12.2026 " + newest})
		if !strings.HasPrefix(page.Log[0].Message, newestWords) {
			t.Errorf("the newest row is %q", page.Log[0].Message)
		}
	}
}
