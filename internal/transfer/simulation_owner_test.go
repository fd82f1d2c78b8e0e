package transfer_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	ownerpages "github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const owner = "mara"

// process is one life of our server.
type process struct {
	service transfer.Service
	pages   ownerpages.Pages
	links   []*link
	killed  bool
}

// link is a request for approval, and what the owner has clicked on it.
type link struct {
	url, formToken     string
	client             *policy.Client
	bill               *bill
	request            transfer.Payment
	approved, rejected bool
	attempts           int // that are under way
}

func (w *world) newProcess() *process {
	p := &process{}
	site, trail := &url.URL{Scheme: "http", Host: "127.0.0.1", Path: "/approvals"}, audit.NewTrail(zap.NewNop())
	p.pages = ownerpages.Pages{URL: site, Owners: []string{owner}, Trail: trail}
	p.pages.Requests = &approval.Requests{
		Queue: new(approval.Queue), Site: site.String(), Trail: trail,
		Pay: func(_ context.Context, asker approval.Asker, request transfer.Payment, _ string) transfer.Result {
			w.turn.Lock()
			defer w.turn.Unlock()
			for _, l := range slices.Backward(p.links) {
				if l.client.Name == asker.Client && l.request == request {
					return w.payApproved(p, l)
				}
			}
			w.fail(approvedFirst, "the page pays what no one asked for: %+v", request)
			return transfer.Unclear()
		},
	}
	return p
}

func (w *world) payApproved(in *process, l *link) transfer.Result {
	if !l.approved || l.rejected {
		w.fail(approvedFirst, "the page pays bill %d, which the owner has not approved", l.bill.number)
	}
	l.attempts++
	defer func() { l.attempts-- }()
	return w.pay(in, purpose{client: l.client, bill: l.bill, request: l.request, approval: l})
}

// askOwner hands the link to an owner who may be slow, undecided or heavy on the button.
func (w *world) askOwner(c *call, plan transfer.Plan) (string, error) {
	w.turn.Lock()
	defer w.turn.Unlock()
	in := c.process
	address, err := in.pages.Requests.Ask(approval.Asker{Client: c.client.Name}, *plan.Bills[0])
	if err != nil || slices.ContainsFunc(in.links, func(l *link) bool { return l.url == address }) {
		return address, err
	}
	l := &link{url: address, client: c.client, bill: c.bill, request: plan.Bills[0].Payment}
	in.links = append(in.links, l)
	wait := w.span(time.Second, 20*time.Minute)
	for range w.random.IntN(4) {
		decision := pick(w, "approve", "approve", "approve", "reject")
		w.after(wait, func() { w.click(l, decision) })
		wait += w.span(10*time.Millisecond, time.Minute)
	}
	return address, nil
}

var formToken = regexp.MustCompile(`name="token" value="(\w+)"`)

func (w *world) click(l *link, decision string) {
	pages := &w.process.pages
	if l.formToken == "" {
		page := httptest.NewRecorder()
		pages.Serve(page, httptest.NewRequest(http.MethodGet, l.url, nil), owner)
		_, form, _ := strings.Cut(page.Body.String(), "<form")
		token := formToken.FindStringSubmatch(form)
		if token == nil { // it has expired, or was lost in a restart
			return
		}
		l.formToken = token[1]
	}
	w.tell("the owner clicks %s for bill %d", decision, l.bill.number)
	if decision == "approve" {
		l.approved = true
		w.reachIf(l.attempts > 0, "owner double-clicked")
		w.reachIf(l.rejected, "owner approved after rejecting")
	} else {
		l.rejected = true
	}
	post := httptest.NewRequest(http.MethodPost, l.url, strings.NewReader("decision="+decision+"&token="+l.formToken))
	post.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	w.outside(func() {
		pages.Serve(httptest.NewRecorder(), post, owner)
		time.Sleep(time.Hour) // the payment may outlast the click
	})
}
