package transfer

import (
	"cmp"
	"errors"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// Refuse answers and records a request that does not get as far as Pay. why is
// a *policy.Denial, or names a wrong argument and its cure.
func (c Caller) Refuse(request Request, why error) Plan {
	plan := refusal(request, reasonOf(why), why)
	c.recordPlan(request, plan)
	return plan
}

// Outcome is one word for logs and metrics: "stored", "unclear" or the reason.
func (b *Bill) Outcome() string {
	switch {
	case b.Unclear:
		return "unclear"
	case b.Stored:
		return "stored"
	}
	return string(b.Verdict)
}

// Outcome is one word for the whole request: that of its weightiest bill, or else of its sync.
func (p *Plan) Outcome() string {
	all := p.All()
	for _, outcome := range []string{"unclear", "stored", string(ReasonApprovalRequired)} {
		if slices.ContainsFunc(all, func(b *Bill) bool { return b.Outcome() == outcome }) {
			return outcome
		}
	}
	if len(all) > 0 {
		return all[0].Outcome()
	}
	return cmp.Or(string(p.Reason), string(p.Report().SyncStatus))
}

// Report tells of the plan's sync.
func (p *Plan) Report() synclog.Report {
	if p.Sync == nil {
		return synclog.NoSync()
	}
	return p.Sync.Report()
}

// Problem gives the kind of Hibiscus's failure, if any. It is safe to log.
func (p *Plan) Problem() hibiscus.Problem {
	problem := problemOf(p.Err)
	for _, bill := range p.All() {
		problem = cmp.Or(problem, bill.problem())
	}
	return problem
}

func (b *Bill) problem() hibiscus.Problem {
	if b.Verdict != ReasonUnreachable {
		return ""
	}
	return problemOf(b.Err)
}

func problemOf(err error) hibiscus.Problem {
	if failure, ok := errors.AsType[*hibiscus.Error](err); ok {
		return failure.Problem
	}
	return ""
}

func (c Caller) recordPlan(request Request, plan Plan) {
	var resent []string
	for _, release := range request.Releases {
		resent = append(resent, release.Ref.String())
	}
	if request.Sync {
		c.record(audit.Record{Event: "sync", Tool: c.Tool, Outcome: plan.Outcome(), Problem: plan.Problem(), Resent: strings.Join(resent, " ")})
	}
	bills := plan.All()
	if len(bills) == 0 && !request.Sync {
		bills = []*Bill{{Verdict: plan.Reason}}
	}
	for i, bill := range bills {
		r := audit.Record{Event: "transfer", Tool: c.Tool, Outcome: bill.Outcome(), Problem: bill.problem(), SyncStatus: string(synclog.NotStarted)}
		if i < len(resent) && request.Releases[i].Ref.Kind != orders.KindRequest {
			r.Resent = resent[i]
		}
		if o := bill.Order; o != nil && (bill.Stored || bill.Unclear) {
			r.Order, r.OrderStatus, r.SyncStatus, r.Cause = o.ID, string(o.Status), string(plan.Report().SyncStatus), string(o.Cause())
		}
		if bill.Order != nil && r.Order == 0 { // a waiting bill has no id yet
			r.Marker = bill.Order.PaymentInfoID
		}
		if bill.Duplicate != nil && bill.Duplicate.Order != nil {
			r.DuplicateOf = bill.Duplicate.Order.Ref().String()
		}
		if c.Owner != "" {
			if r.Event = "approval"; bill.Order != nil && c.Maker(bill.Order) != nil {
				r.Client = c.Maker(bill.Order).Name
			}
		}
		c.record(r)
	}
}

func (c Caller) recordEnd(how orders.Status, named []Release, ended []*orders.Order, err error) {
	for i, release := range named {
		r := audit.Record{Event: "delete", Tool: c.Tool, Order: release.Ref.ID}
		if i < len(ended) && r.Order == 0 {
			r.Marker = ended[i].PaymentInfoID
		}
		if i < len(ended) && c.Maker(ended[i]) != nil && c.Owner != "" {
			r.Client = c.Maker(ended[i]).Name
		}
		if r.Outcome, r.Problem = OutcomeOf(err, string(how)); how != orders.Deleted && c.Owner != "" {
			r.Event = "approval"
		}
		c.record(r)
	}
}

// OutcomeOf gives the word for a call's end in logs and metrics, and Hibiscus's part in it.
func OutcomeOf(err error, success string) (outcome string, problem hibiscus.Problem) {
	for word, known := range map[string]error{
		"unclear": orders.ErrUnclear, "busy": ErrBusy, "sync_running": ErrSyncRunning, "not_found": ErrNotFound, "changed": ErrChanged,
	} {
		if errors.Is(err, known) {
			return word, problemOf(err)
		}
	}
	if err == nil {
		return success, ""
	}
	return string(reasonOf(err)), problemOf(err)
}
