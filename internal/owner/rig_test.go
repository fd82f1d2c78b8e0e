package owner

import (
	"context"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tan"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const site = "https://bank.example.org/approvals"

var (
	household = approval.Asker{Client: "household", ID: "first"}
	// bankData is what only an owner may see of bill.
	bankData = []string{"Stadtwerke", "DE37", "DE71", "Abschlag", "Girokonto", "234", "household"}
)

func bill(cents sepa.Amount) transfer.Bill {
	return transfer.Bill{
		Payment: transfer.Payment{Account: 1, Name: "Stadtwerke", IBAN: "DE37999500000000002001", Amount: cents, Purpose: "Abschlag Strom"},
		Verdict: transfer.WouldPay,
		From:    hibiscus.Account{ID: 1, Label: "Girokonto", Holder: "Mara Beispiel", IBAN: "DE71999500000000001001"},
	}
}

func sent() transfer.Result {
	return transfer.Result{Stored: new(true), ID: 7, OrderStatus: transfer.Sent, Transfer: &transfer.Summary{ID: transfer.Ref{ID: 7}},
		Report: synclog.Report{SyncStatus: synclog.Completed}}
}

func notStored(reason transfer.Reason) transfer.Result {
	return transfer.Result{Stored: new(false), Advice: transfer.Advice{Reason: reason, Message: "Einzelheiten", NextAction: "for models"}}
}

// rig is Pages with a Trail that takes notes, on a stand-in for the transfer service.
type rig struct {
	*Pages
	*service
	t      *testing.T
	audits []string
	stop   context.CancelFunc
}

func newRig(t *testing.T, queue *approval.Queue, address string) *rig {
	t.Helper()
	u, err := ParseURL(address)
	if err != nil {
		t.Fatal(err)
	}
	g := &rig{t: t, service: newService()}
	trail := audit.NewTrail(zap.NewNop(), func(r audit.Record) {
		g.mu.Lock()
		defer g.mu.Unlock()
		g.audits = append(g.audits, r.Outcome+"/"+r.Client+"/"+r.Owner)
	})
	g.Pages = &Pages{URL: u, Owners: []string{"mara", "jonas"}, Trail: trail, TANs: new(tan.Requests), Service: g.service, Requests: &approval.Requests{
		Queue: queue, Site: u.String(), Trail: trail, Service: g.service,
		Caller: func(_ context.Context, asker approval.Asker) transfer.Caller {
			return transfer.Caller{Client: &policy.Client{Name: asker.Client, Scopes: policy.AllScopes}, Tool: string(asker.ID), Hibiscus: g.service}
		},
	}}
	var ctx context.Context
	ctx, g.stop = context.WithCancel(t.Context())
	g.Requests.Start(ctx)
	return g
}

// run is a subtest in fake time.
func run(t *testing.T, name string, test func(t *testing.T, g *rig)) {
	t.Run(name, func(t *testing.T) {
		synctest.Test(t, func(t *testing.T) { test(t, newRig(t, new(approval.Queue), site)) })
	})
}

func (g *rig) answers(result transfer.Result) {
	g.answer = func(context.Context) transfer.Result { return result }
}

func (g *rig) file(asker approval.Asker, bills ...transfer.Bill) (string, error) {
	plan := transfer.Plan{Several: len(bills) > 1}
	for _, bill := range bills {
		g.set(func() { g.verdicts[bill.Payment] = bill })
		plan.Bills = append(plan.Bills, &bill)
	}
	link, _, err := g.Requests.Of(asker).File(plan)
	return link, err
}

func (g *rig) ask(asker approval.Asker, bills ...transfer.Bill) string {
	g.t.Helper()
	link, err := g.file(asker, bills...)
	if err != nil {
		g.t.Fatal(err)
	}
	return link
}

func (g *rig) wantPayments(n int) {
	g.t.Helper()
	synctest.Wait()
	if len(g.payments) != n {
		g.t.Fatalf("Pay ran %d times, want %d", len(g.payments), n)
	}
}

// wantAudits leaves out the filing of requests.
func (g *rig) wantAudits(want ...string) {
	g.t.Helper()
	synctest.Wait()
	g.mu.Lock() // the queue's alarm may write later
	defer g.mu.Unlock()
	g.audits = slices.DeleteFunc(g.audits, func(audit string) bool { return strings.HasPrefix(audit, "requested/") })
	if !slices.Equal(g.audits, want) {
		g.t.Errorf("audited %q, want %q", g.audits, want)
	}
}

type shown struct {
	*httptest.ResponseRecorder
	t *testing.T
}

// serve takes headers as names and values in turn.
func (g *rig) serve(r *http.Request, owner string, headers ...string) shown {
	for pair := range slices.Chunk(headers, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	p := shown{httptest.NewRecorder(), g.t}
	g.Serve(p, r, owner)
	return p
}

func (g *rig) get(link string, headers ...string) shown {
	return g.serve(httptest.NewRequest(http.MethodGet, link, nil), "mara", headers...)
}

func post(link, body string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, link, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return r
}

var formToken = regexp.MustCompile(`name="token" value="(\w+)"`)

// tab is a request's page as the owner has it open.
type tab struct {
	g           *rig
	link, token string
	// fields are the form's as the page has set them.
	fields url.Values
}

var input = regexp.MustCompile(`<input [^>]*type="(hidden|checkbox)" name="(\w+)" value="([^"]*)"[^>]*?( checked)?>`)

// with sets a field to other values, as ticking does.
func (b tab) with(name string, values ...string) tab {
	b.fields = maps.Clone(b.fields)
	b.fields[name] = values
	return b
}

func (g *rig) open(link string) tab {
	g.t.Helper()
	p := g.get(link)
	match := formToken.FindStringSubmatch(p.Body.String())
	if match == nil {
		g.t.Fatalf("no form in: %s", p.text())
	}
	fields := url.Values{}
	for _, field := range input.FindAllStringSubmatch(p.Body.String(), -1) {
		if field[1] == "hidden" || field[4] != "" {
			fields.Add(field[2], field[3])
		}
	}
	return tab{g, link, match[1], fields}
}

func (b tab) form(decision string) *http.Request {
	return post(b.link, b.with("token", b.token).with("decision", decision).fields.Encode())
}

// click posts the form and follows the redirect.
func (b tab) click(decision string) shown {
	b.g.t.Helper()
	p := b.g.serve(b.form(decision), "mara", "Sec-Fetch-Site", "same-origin")
	if p.Code != http.StatusSeeOther {
		b.g.t.Errorf("%s: status %d: %s", decision, p.Code, p.text())
		return p
	}
	return b.g.get(p.Header().Get("Location"))
}

var tags = regexp.MustCompile(`<[^>]*>`)

func (p shown) text() string {
	body := strings.Replace(p.Body.String(), style, "", 1)
	body = strings.Replace(body, string(liveScript), "", 1)
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(body, " "))), " ")
}

func (p shown) is(status int) shown {
	p.t.Helper()
	if p.Code != status {
		p.t.Errorf("status %d, want %d: %s", p.Code, status, p.text())
	}
	return p
}

func (p shown) says(words ...string) shown {
	p.t.Helper()
	for _, word := range words {
		if !strings.Contains(p.text(), word) {
			p.t.Errorf("no %q in: %s", word, p.text())
		}
	}
	return p
}

func (p shown) omits(words ...string) shown {
	p.t.Helper()
	for _, word := range words {
		if strings.Contains(p.text(), word) {
			p.t.Errorf("%q in: %s", word, p.text())
		}
	}
	return p
}

func (p shown) hasForm(want bool) shown {
	p.t.Helper()
	if got := formToken.MatchString(p.Body.String()); got != want {
		p.t.Errorf("has a form: %t, want %t: %s", got, want, p.text())
	}
	return p
}
