package transfer_test

import (
	"context"
	"slices"
	"strings"
	"time"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const owner = "mara"

// process is one life of our server.
type process struct {
	service  transfer.Service
	requests *approval.Requests
	links    []*link
	killed   bool
}

// link is a request for approval, and what the owner has clicked on it.
type link struct {
	url                string
	client             *policy.Client
	bill               *bill
	request            transfer.Payment
	approved, rejected bool
	attempts           int // that are under way
}

func (w *world) newProcess() *process {
	p := &process{}
	p.requests = &approval.Requests{
		Queue: new(approval.Queue), Trail: audit.NewTrail(zap.NewNop()), Service: approvedPayments{w: w, in: p},
		Caller: func(_ context.Context, asker approval.Asker) transfer.Caller {
			return transfer.Caller{Client: &policy.Client{Name: asker.Client}, Hibiscus: neverSyncing{}}
		},
	}
	return p
}

// neverSyncing lets an approval that waits its turn try again at each look.
type neverSyncing struct{ transfer.Hibiscus }

func (neverSyncing) Status(context.Context) (*hibiscus.Page, error) { return new(hibiscus.Page), nil }

type approvedPayments struct {
	approval.Service
	w  *world
	in *process
}

func (a approvedPayments) Pay(_ context.Context, caller transfer.Caller, request transfer.Request) transfer.Results {
	a.w.turn.Lock()
	defer a.w.turn.Unlock()
	for _, l := range slices.Backward(a.in.links) {
		if l.client.Name == caller.Client.Name && l.request == request.Payments[0] {
			return transfer.Results{a.w.payApproved(a.in, l)}
		}
	}
	a.w.fail(approvedFirst, "the page pays what no one asked for: %+v", request)
	return transfer.Results{transfer.Unclear()}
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
	address, _, err := in.requests.Of(approval.Asker{Client: c.client.Name}).File(plan)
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

func (w *world) click(l *link, decision string) {
	requests, id := w.process.requests, strings.TrimPrefix(l.url, "/")
	w.tell("the owner clicks %s for bill %d", decision, l.bill.number)
	if decision == "approve" {
		l.approved = true
		w.reachIf(l.attempts > 0, "owner double-clicked")
		w.reachIf(l.rejected, "owner approved after rejecting")
	} else {
		l.rejected = true
	}
	w.outside(func() {
		if decision == "approve" {
			requests.Approve(id, approval.Choice{Owner: owner, Bills: []int{0}})
		} else {
			requests.Reject(id, owner)
		}
		time.Sleep(time.Hour) // the payment may outlast the click
	})
}
