package approval

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// Of gives the requests as one asker may use them.
func (rs *Requests) Of(asker Asker) transfer.Approvals { return ofAsker{rs, asker} }

// ofAsker is a [transfer.Approvals].
type ofAsker struct {
	rs    *Requests
	asker Asker
}

// File gives the same link for the same bills while they wait, and their time
// starts again. The error names the cap that is reached.
func (a ofAsker) File(plan transfer.Plan) (link string, wait time.Duration, err error) {
	q, request := a.rs.Queue, plan.Request()
	now, wait := q.lock(), cmp.Or(a.rs.Timeout, DefaultTimeout)
	defer q.unlock()
	var all, own int
	for _, r := range q.requests {
		if !r.Open() {
			continue
		}
		all++
		if r.config.Site != a.rs.Site || r.Asker.Client != a.asker.Client {
			continue
		}
		own++
		if r.waitsFor(request.Payments) {
			// The client may have a new token. It has just passed every check, so an earlier failure is stale.
			r.Asker, r.Until, r.Setback = a.asker, now.Add(wait), ""
			for _, i := range r.WaitingBills() {
				r.Bills[i].Result = nil
			}
			return a.link(r.ID), wait, nil
		}
	}
	switch {
	case own >= maxOpenPerClient:
		return "", 0, fmt.Errorf("%d requests of this client are already waiting, which is the most for one client; the owner must approve or reject one first", own)
	case all >= maxOpen:
		return "", 0, fmt.Errorf("%d requests are already waiting, which is the most for all clients together; the owner must approve or reject one first", all)
	}
	r := &Request{ID: rand.Text(), Asker: a.asker, Asked: now, State: Waiting, Until: now.Add(wait), config: a.rs, several: request.Several}
	for _, bill := range plan.Bills {
		r.Bills = append(r.Bills, Bill{Payment: bill.Payment, From: bill.From, State: Waiting})
	}
	q.requests = append(q.requests, r)
	q.record(r, "requested", "")
	return a.link(r.ID), wait, nil
}

func (a ofAsker) link(id string) string { return a.rs.Site + "/" + id }

var statuses = map[State]transfer.OrderStatus{
	Waiting: transfer.AwaitingApproval, Rejected: transfer.Rejected, Expired: transfer.Expired, Withdrawn: transfer.Withdrawn,
}

// List gives the bills that made no order. A request shows once for each status among them.
func (a ofAsker) List() (list []transfer.Waiting) {
	for _, r := range a.rs.List() {
		for _, state := range []State{Waiting, Rejected, Expired, Withdrawn} {
			if payments := r.payments(state); r.Asker == a.asker && len(payments) > 0 {
				list = append(list, transfer.Waiting{ID: transfer.RequestPrefix + r.ID, Status: statuses[state], Payments: payments, MadeOn: hibiscus.DateOf(r.Asked), URL: a.link(r.ID)})
			}
		}
	}
	return list
}

// Withdraw says false once the request is being paid, or is over.
func (a ofAsker) Withdraw(id string) bool {
	r, withdrawn := a.rs.change(strings.ToUpper(strings.TrimPrefix(strings.ToLower(id), transfer.RequestPrefix)), func(r *Request, now time.Time) bool {
		return r.Asker == a.asker && r.State != Paying && a.rs.Queue.turnDown(r, Withdrawn, now)
	})
	if withdrawn {
		<-r.Settled()
	}
	return withdrawn
}
