package mcpcore

import (
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

const pagesURL = "https://bank.example.org/approvals"

func withPages() Config {
	config := everything()
	config.Approvals, config.Owners = pagesURL, []string{"mara"}
	config.SignedIn = func(r *http.Request) string { return r.Header.Get("Test-User") }
	return config
}

// download has an error if the connection broke.
func (r *rig) download(t *testing.T, link, user string) (mcptest.Reply, error) {
	t.Helper()
	server := httptest.NewServer(r.handler)
	defer server.Close()
	request, _ := http.NewRequestWithContext(t.Context(), http.MethodGet, strings.Replace(link, "https://bank.example.org", server.URL, 1), nil)
	request.Header.Set("Test-User", user)
	request.Header.Set("Accept-Language", "de")
	response, err := server.Client().Do(request)
	if err != nil {
		return mcptest.Reply{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	return mcptest.Reply{Status: response.StatusCode, Header: response.Header, Body: string(body)}, err
}

func TestTheOwnerGetsTheMatchesAsAFile(t *testing.T) {
	config := withPages()
	config.Rights.AccountIDs = []hibiscus.ID{1}
	r := newRig(t, config)
	day := simulator.Day(2025, 3, 1)
	r.sim.SetTransactions([]simulator.Transaction{
		{Date: day, Cents: 10_00, Name: "OBI", Balance: 0},
		{
			Date: day, ValueDate: day.AddDate(0, 0, 2), Cents: -1234_50, Balance: -1234_50, Name: `OBI "Süd"; Kassel`, IBAN: simulator.AnnaIBAN,
			Purpose: []string{"=1+1 " + simulator.SavingsIBAN}, EndToEndID: "0815", Category: "Haus",
		},
		{Date: day, Cents: -1, Name: "Mobilfunk"}, {Date: day, Cents: -1, Name: "OBI", AccountID: "2"}, {Date: day.AddDate(1, 0, 0), Cents: -1, Name: "OBI"},
	})
	link := r.Open().Call("list_transactions", mcptest.Args{"text": "obi", "from": "2025-01-01", "to": "2025-12-31", "limit": 1}).Expect("count=2").Get("download_url")
	if !regexp.MustCompile(`^` + pagesURL + `/bookings/[A-Z2-7]{26}$`).MatchString(link) {
		t.Fatalf("the link is %s", link)
	}
	const account = `"Girokonto ` + simulator.CheckingIBAN + `"`
	const want = "\ufeffDatum;Wertstellung;Konto;Gegenseite;IBAN;Verwendungszweck;Referenz;Kategorie;Betrag;Saldo\r\n" +
		"01.03.2025;03.03.2025;" + account + `;"OBI ""Süd""; Kassel";"` + simulator.AnnaIBAN + `";"'=1+1 …";"'0815";"Haus";-1234,50;-1234,50` + "\r\n" +
		"01.03.2025;01.03.2025;" + account + `;"OBI";;;;;10,00;0,00` + "\r\n"
	got, err := r.download(t, link, "mara")
	if err != nil || got.Body != want || got.Header.Get("Content-Disposition") != `attachment; filename="Buchungen_2025-01-01_2025-12-31.csv"` ||
		got.Header.Get("Cache-Control") != "no-store" {
		t.Errorf("got %+v, %v", got, err)
	}

	for _, c := range []struct {
		link, user string
		status     int
	}{{link, "", http.StatusForbidden}, {link, "jonas", http.StatusForbidden}, {link[:len(link)-1], "mara", http.StatusNotFound}} {
		if got, _ := r.download(t, c.link, c.user); got.Status != c.status || strings.Contains(got.Body, "OBI") {
			t.Errorf("%+v gets %+v", c, got)
		}
	}
}

func TestAFileIsWholeOrFails(t *testing.T) {
	r := newRig(t, withPages())
	link := r.Open().Call("list_transactions", nil).Get("download_url")
	for _, failing := range []int{1, 4} {
		r.sim.ResetStats()
		r.sim.OnRequest(func(endpoint string) {
			if endpoint == simulator.ListTransactions && r.sim.Stats().Calls[endpoint] == failing {
				r.sim.Inject(endpoint, simulator.HTTP500, simulator.Once)
			}
		})
		if got, err := r.download(t, link, "mara"); (err != nil) != (failing > 1) || failing == 1 && !strings.Contains(got.Body, "keine Datei") {
			t.Errorf("when call %d fails: %d bytes, and the error %v", failing, len(got.Body), err)
		}
	}
}

func TestThereIsNoLinkWithoutThePages(t *testing.T) {
	newRig(t, everything()).Open().Call("list_transactions", mcptest.Args{"limit": 1}).Expect("download_url="+mcptest.Absent, "note~need approvals")
}

func TestOnlyTheNewestLinksAreKept(t *testing.T) {
	r := newRig(t, withPages())
	client, today := r.Open(), r.sim.Today()
	r.sim.SetTransactions([]simulator.Transaction{{Date: today}})
	var links []string
	for range 101 {
		links = append(links, client.Call("list_transactions", mcptest.Args{"account_id": 1, "from": today.Format("2006-01-02")}).Get("download_url"))
	}
	for i, want := range []int{http.StatusNotFound, http.StatusOK} {
		if got, err := r.download(t, links[i], "mara"); got.Status != want {
			t.Errorf("link %d gives %d, %v", i, got.Status, err)
		}
	}
}
