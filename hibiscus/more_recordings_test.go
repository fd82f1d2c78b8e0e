package hibiscus

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

const recordedGiroIBAN = "DE89370400440532013000"

var bankScheduled = Order{
	ID: 24, Account: 1, Name: "Termin", IBAN: recordedGiroIBAN, BIC: "COBADEFFXXX", Amount: 88_00, Purpose: "Bank-Termin", Due: day("2027-01-14"),
}

var moreExpectations = map[string]expectation{
	"konto.find-card-depot-usd.xml": hasAccounts(
		"1|Giro 1|Erika Muster|DE97100000000001000001|EUR|<nil>|<nil>|",
		"2|Giro 2|Erika Muster|DE70100000000001000002|EUR|<nil>|<nil>|",
		"3|Visa|Erika Muster||EUR|-310.50|<nil>|2026-12-25",
		"4|Depot|Erika Muster||EUR|15000.46|<nil>|2026-12-25",
		"5|Dollar|Erika Muster||USD|900.00|<nil>|2026-12-25"),
	"sepa.find-bank-scheduled.xml": hasOrders(bankScheduled),
	"old-2.10.24-sepa.find.xml": func(t *testing.T, body string) {
		got := must(answering(t, body).Orders(t.Context(), OrderFilter{}))
		same(t, got, []Order{{
			ID: 45, Account: 1, Name: "Inst", IBAN: recordedGiroIBAN, Amount: 121_00, Purpose: "Rechnung 121", Due: day("2026-12-25"),
			InstantUnknown: true, PaymentInfoID: "MCP1-261225-4ea5ee68-5YB65LFTHSGRC7", Executed: true, Fields: got[0].Fields,
		}})
	},
	"batch.find-one.xml": func(t *testing.T, body string) {
		want := Batch{ID: 1, Account: 1, Name: "Dezember", Due: day("2026-12-25"), PaymentInfoID: "MCP1-261225-4ea5ee68-BATCHBATCHBATC"}
		for i := 1; i <= 3; i++ {
			want.Entries = append(want.Entries, Order{
				Account: 1, Name: fmt.Sprint("B", i), IBAN: recordedGiroIBAN, Amount: sepa.Amount(90+i) * 100, Purpose: fmt.Sprint("R", i),
				Due: want.Due, EndToEndID: fmt.Sprint("E", i), PaymentInfoID: want.PaymentInfoID,
			})
		}
		same(t, must(answering(t, body).Batches(t.Context())), []Batch{want})
	},
	"umsatz.list-pending-subcategories-endtoend.xml": func(t *testing.T, body string) {
		hasBookings(12, -1221_49, "umsatz_typ", "Lebensmittel")(t, body)
		got := must(collect(answering(t, body).Transactions(t.Context(), TransactionFilter{IBAN: "DE02120300000000202051"})))
		same(t, []any{len(got), got[0].ID, got[0].EndToEndID, got[0].CustomerRef}, []any{1, ID(10), "RE-4711", "MCP1-261223-abcdef01-X"})
	},

	"page-job-bank-scheduled.html": hasJobs(Page{Payees: []sepa.IBAN{recordedGiroIBAN}, AtBank: []sepa.IBAN{recordedGiroIBAN}}),
	"page-job-batch.html":          hasJobs(Page{Batches: []sepa.Amount{276_00}}),

	"rest-ueberweisung-list-open.json": func(t *testing.T, body string) {
		want := bankScheduled
		want.AtBank = true
		same(t, must(answering(t, body).OpenOrders(t.Context())), []Order{want})
	},
	"rest-konto-list.json": func(t *testing.T, body string) {
		offline := AccountFlags{Offline: true}
		same(t, must(answering(t, body).AccountFlags(t.Context())), map[ID]AccountFlags{1: {}, 2: {}, 3: offline, 4: offline, 5: offline})
	},
	"rest-plugins-list.json": func(t *testing.T, body string) {
		got := must(answering(t, body).Versions(t.Context()))
		same(t, []string{got["hibiscus"], got["jameica.webadmin"]}, []string{"2.13.0-nightly", "2.11.0-nightly"})
	},
	"rest-umsaetze-days-pending.json": hasPending(5),
	"rest-umsaetze-query.json":        hasPending(),
}

func TestEveryFurtherRecordingIsReadRightly(t *testing.T) {
	checkRecordings(t, "HIBISCUS_MORE_RECORDINGS", moreExpectations, func(name string) bool {
		// The tests of internal/synclog and internal/owner say what these mean.
		return strings.HasPrefix(strings.TrimPrefix(name, "en-"), "sync-") || strings.HasPrefix(name, "tan-handler-request")
	})
}

func hasJobs(want Page) expectation {
	return func(t *testing.T, body string) {
		got := must(answering(t, body).Status(t.Context()))
		want.ListsJobs, want.Log, want.Now, want.NextSync = true, got.Log, got.Now, got.NextSync
		same(t, *got, want)
	}
}

func hasPending(want ...ID) expectation {
	return func(t *testing.T, body string) {
		same(t, must(answering(t, body).PendingBookings(t.Context(), 1, 7)), want)
	}
}
