package caddymodule

import (
	"encoding/base64"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/crypto/bcrypt"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

const publicSite = "https://bank.example.com"

func passwordHash(t *testing.T) string {
	t.Helper()
	hash, err := bcrypt.GenerateFromPassword([]byte("owner's password"), bcrypt.MinCost)
	if err != nil {
		t.Fatal(err)
	}
	return string(hash)
}

// ask makes a transfer that needs approval, and gives a visitor of its page who has not signed in.
func ask(s *site, client mcptest.Client, changes ...any) mcptest.Client {
	link := client.Call("create_transfer", mcptest.Bill(changes...)).Expect("reason=approval_required", "approval_url~"+publicSite+"/approve/").Get("approval_url")
	return s.at(strings.TrimPrefix(link, publicSite)).As("").With("Content-Type", "application/x-www-form-urlencoded")
}

func signedIn(page mcptest.Client, user string) mcptest.Client {
	return page.With("Authorization", "Basic "+base64.StdEncoding.EncodeToString([]byte(user+":owner's password")))
}

// approvalForm gives what a click on Approve posts.
func approvalForm(t *testing.T, page mcptest.Client) string {
	t.Helper()
	reply := page.Do(http.MethodGet, "")
	token := regexp.MustCompile(`name="token" value="([^"]+)"`).FindStringSubmatch(reply.Body)
	if token == nil {
		t.Fatalf("no form: HTTP %d: %s", reply.Status, reply.Body)
	}
	return "decision=approve&token=" + token[1]
}

func approve(t *testing.T, page mcptest.Client) {
	t.Helper()
	expectStatus(t, "approve", page.Do(http.MethodPost, approvalForm(t, page)), http.StatusSeeOther)
}

// expectPaid counts the bank's payments. A waiting bill is stored too, so the stores tell little.
func expectPaid(t *testing.T, sim *simulator.Simulator, want int) {
	t.Helper()
	if paid := len(sim.Payments()); paid != want {
		t.Errorf("the bank has paid %d, want %d", paid, want)
	}
}

func TestTheCaddyfileInTheDocsHolds(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("../docs/security.md")
	if err != nil {
		t.Fatal(err)
	}
	documented := regexp.MustCompile("(?s)```caddyfile\n(.*?)```").FindStringSubmatch(string(page))[1]
	sim := newSimulator(t, simulator.Options{})
	filledIn := strings.NewReplacer(
		":8000", ":{$HIBISCUS_MCP_PORT}",
		"PASSWORD_HASH", passwordHash(t), "HOUSEHOLD_HASH", fmt.Sprintf("%x", policy.Hash("household-token")),
		"DASHBOARD_HASH", fmt.Sprintf("%x", policy.Hash("dashboard-token")),
	).Replace(documented)
	s := start(t, sim, filledIn)
	household := s.As("household-token").With("Host", "127.0.0.1").Open()

	if got := s.As("dashboard-token").Open().Tools(); got != "get_balance list_transfers list_transactions summarize_transactions list_payees list_recurring" {
		t.Errorf("the dashboard has %s", got)
	}
	household.Call("create_transfer", mcptest.Bill("recipient_iban", simulator.IBAN(666))).Expect("reason=forbidden")
	household.Call("create_transfer", mcptest.Bill("amount", 50)).Expect("order_status=sent")
	first, second := ask(s, household, "amount", 100, "purpose", "Noten"), ask(s, household, "amount", 101, "purpose", "Saiten")
	expectPaid(t, sim, 1)

	form := approvalForm(t, signedIn(first, "anna"))
	expectStatus(t, "the link alone", first.Do(http.MethodPost, form), http.StatusUnauthorized)
	expectStatus(t, "an MCP bearer", first.As("household-token").Do(http.MethodPost, form), http.StatusUnauthorized)
	expectPaid(t, sim, 1)
	for range 2 {
		expectStatus(t, "approve", signedIn(first, "anna").Do(http.MethodPost, form), http.StatusSeeOther)
	}
	s.waitLog(`"event":"approval","client":"household","outcome":"stored","owner":"anna","order_id":"2"`, 1)

	s.stop()
	restarted := start(t, sim, filledIn)
	restarted.As("household-token").Open().Call("create_transfer", mcptest.Bill("amount", 102)).ExpectError("max_daily", "50.00 EUR is left")
	wrongPin := start(t, sim, filledIn, "HIBISCUS_MCP_UPSTREAM_PIN="+strings.Repeat("0", 64))
	wrongPin.As("household-token").Open().Call("get_balance", nil).ExpectError("upstream_pin")
	waiting := signedIn(second, "anna")
	waiting.URL = strings.Replace(waiting.URL, s.base, restarted.base, 1)
	if page := waiting.Do(http.MethodGet, ""); page.Status != http.StatusOK || !strings.Contains(page.Body, "€101.00") {
		t.Errorf("a bill from before the restart: %+v", page)
	}
	expectPaid(t, sim, 2)
}

func TestApprovalGoesByTodaysConfig(t *testing.T) {
	t.Parallel()
	sim, hash := newSimulator(t, simulator.Options{}), passwordHash(t)
	config := func(clients string) string {
		return withOptions(t, "approvals "+publicSite+"/approve anna\n"+clients,
			"\trespond /healthz", fmt.Sprintf("basic_auth /approve* {\nanna %s\nguest %[1]s\n}\nrespond /healthz", hash))
	}
	const asks = "scopes transfer\napprove_above 0\n"
	s := start(t, sim, config(clientBlock("removed", asks)+clientBlock("limited", asks)+clientBlock("unscoped", asks)+clientBlock("kept", asks)))
	pages := map[string]mcptest.Client{}
	for i, name := range []string{"removed", "limited", "unscoped", "kept"} {
		pages[name] = signedIn(ask(s, s.As(name+"-token").Open(), "recipient_iban", simulator.IBAN(i+1), "recipient_name", name), "anna")
	}
	expectStatus(t, "signed in, but no owner", signedIn(pages["kept"], "guest").Do(http.MethodPost, approvalForm(t, pages["kept"])), http.StatusForbidden)

	s.reload(config(clientBlock("limited", asks+"max_transfer 1") + clientBlock("unscoped", "") + clientBlock("kept", asks)))
	for i, name := range []string{"removed", "limited", "unscoped"} {
		if page := pages[name].Do(http.MethodGet, "").Body; !strings.Contains(page, "This cannot be paid") || strings.Contains(page, `id="approve"`) {
			t.Errorf("the bill of %s: %s", name, page)
		}
		approve(t, pages[name])
		s.waitLog(`"outcome":"forbidden","owner":"anna"`, i+1)
	}
	expectPaid(t, sim, 0)
	approve(t, pages["kept"])
	s.waitLog(`"client":"kept","outcome":"stored"`, 1)
	expectPaid(t, sim, 1)
}

func TestOwnerFromBelievesOnlyTheSingleSignOn(t *testing.T) {
	t.Parallel()
	signOn := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Cookie") == "session=anna" {
			w.Header().Set("Remote-User", "anna")
		}
	}))
	defer signOn.Close()
	const options = "approve_above 0\napprovals " + publicSite + "/approve anna\nowner_from {header.remote-user}"
	sim := newSimulator(t, simulator.Options{})
	s := start(t, sim, withOptions(t, options))
	page := ask(s, s.Open())
	forged := page.With("Remote-User", "anna")
	if reply := forged.Do(http.MethodGet, ""); reply.Status != http.StatusForbidden || !strings.Contains(reply.Body, "forward_auth") || strings.Contains(reply.Body, simulator.AnnaName) {
		t.Errorf("unprotected: %+v", reply)
	}

	s.reload(withOptions(t, options, "\trespond /healthz", "forward_auth /approve* "+signOn.URL+" {\nuri /\ncopy_headers Remote-User\n}\nrespond /healthz"))
	owner := page.With("Cookie", "session=anna")
	expectStatus(t, "a forged header", forged.Do(http.MethodPost, approvalForm(t, owner)), http.StatusForbidden)
	expectPaid(t, sim, 0)
	approve(t, owner)
	s.waitLog(`"outcome":"stored","owner":"anna"`, 1)
}

func TestAPathMatcherKeepsTheApprovalPages(t *testing.T) {
	t.Parallel()
	s := start(t, newSimulator(t, simulator.Options{}), example(t,
		"hibiscus_mcp {", "basic_auth /approve* {\nanna "+passwordHash(t)+"\n}\nhibiscus_mcp /bank {\napprove_above 0\napprovals "+publicSite+"/approve anna"))
	expectStatus(t, "/mcp", s.Initialize(), http.StatusNotFound)
	approve(t, signedIn(ask(s, s.at("/bank").Open()), "anna"))
	s.waitLog(`"outcome":"stored"`, 1)
}

func TestHandlePathKeepsTheApprovalPages(t *testing.T) {
	t.Parallel()
	s := start(t, newSimulator(t, simulator.Options{}), example(t,
		"hibiscus_mcp {", "handle_path /approve/* {\nbasic_auth /pages* {\nanna "+passwordHash(t)+"\n}\nhibiscus_mcp {\napprove_above 0\napprovals "+publicSite+"/approve/pages anna",
		"\trespond /healthz", "}\nrespond /healthz"))
	approve(t, signedIn(ask(s, s.at("/approve/mcp").Open()), "anna"))
	s.waitLog(`"outcome":"stored"`, 1)
}
