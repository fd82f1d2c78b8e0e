package simulator

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func recording(t *testing.T, name string) string {
	t.Helper()
	return recordingIn(t, "HIBISCUS_RECORDINGS", name)
}

func recordingIn(t *testing.T, variable, name string) string {
	t.Helper()
	folder := os.Getenv(variable)
	if folder == "" {
		t.Skip(variable + " names no folder of a real server's replies")
	}
	if !filepath.IsAbs(folder) {
		folder = filepath.Join("..", "..", folder)
	}
	data, err := os.ReadFile(filepath.Join(folder, name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestRepliesEqualTheRecorded(t *testing.T) {
	for name, call := range map[string]string{
		"sepa.create-ok.xml":                callXML(CreateOrder, bill()),
		"sepa.create-betrag-10000.01.xml":   callXML(CreateOrder, bill("betrag", 10000.01)),
		"sepa.create-iban-bad-checksum.xml": callXML(CreateOrder, bill("kontonummer", "DE03500105170137075030")),
		"sepa.create-konto-unknown.xml":     callXML(CreateOrder, bill("konto", "99")),
		"sepa.create-zweck-euro.xml":        callXML(CreateOrder, bill("verwendungszweck", "5 €")),
		"sepa.delete-unknown.xml":           callXML(DeleteOrder, "9999"),
		"sepa.find-empty.xml":               callXML(FindOrders, "", "", ""),
		"nullfalse-sepa.create-refused.xml": callXML(CreateOrder, bill("betrag", 10000.01)),
		"nullfalse-sepa.delete-unknown.xml": callXML(DeleteOrder, "106"),
		"unshared-service.xml":              callXML(FindAddresses, ""),
	} {
		want := recording(t, name)
		onWire(t, Options{ReturnIDs: strings.HasPrefix(name, "nullfalse")}, func(w wire) {
			w.Share("address", false)
			w.equal(name, w.fetch("/xmlrpc/", call), want)
		})
	}
}

func TestRowsHaveTheRecordedMarkup(t *testing.T) {
	text := regexp.MustCompile(`<value>[^<]+`)
	firstRow := func(reply string) string {
		row, _, _ := strings.Cut(reply, "</struct>")
		return text.ReplaceAllString(row, "<value>")
	}
	for name, call := range map[string]string{
		"konto.find.xml": callXML(FindAccounts), "sepa.find-all.xml": callXML(FindOrders, "", "", ""),
		"address.find-all.xml": callXML(FindAddresses, ""), "umsatz.list-all.xml": callXML(ListTransactions, fields{}),
	} {
		want := firstRow(recording(t, name))
		onWire(t, Options{}, func(w wire) {
			w.call(CreateOrder, bill())
			w.AddTransactions(Transaction{Date: w.Today()})
			w.equal(name, firstRow(w.fetch("/xmlrpc/", call)), want)
		})
	}
}

// tellingRows are the first lines of the last run's errors and of its start and finish.
func tellingRows(page string) (rows []string) {
	for _, row := range logOf(page) {
		if strings.HasPrefix(row, "ERROR") || row == finished || strings.Contains(row, "Waiting 120000ms") && rows == nil {
			line, _, _ := strings.Cut(row, "\n")
			line, _, _ = strings.Cut(line, " org.kapott.hbci.manager.")
			rows = append(rows, line)
		}
		if row == started {
			return append(rows, row)
		}
	}
	return rows
}

func TestSyncsLogTheRecordedErrors(t *testing.T) {
	for name, bank := range map[string]Bank{
		"bank-ok": BankOK, "bank-reject": BankReject, "bank-drop": BankDrop, "bank-refused": BankUnreachable,
		"bank-wrongpin": BankWrongPIN, "bank-push-denied": BankPushDenied, "bank-push-waiting": BankPushWaiting,
		"bank-instant-unsupported": BankInstantUnsupported, "no-passport": BankNoPassport,
	} {
		want := tellingRows(fromLatin1(recording(t, "sync-"+name+".html")))
		onWire(t, Options{}, func(w wire) {
			w.AddOrder(Order{Cents: 1, Instant: bank == BankInstantUnsupported})
			w.SetBank(bank)
			if w.post(); bank == BankPushWaiting {
				w.WaitHeld()
			} else {
				w.WaitIdle()
			}
			if got := tellingRows(w.page()); len(want) < 2 || !slices.Equal(got, want) {
				t.Errorf("%s:\n got %q\nwant %q", name, got, want)
			}
		})
	}
}
