package transfer

import (
	"errors"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// Refuse answers and records a request that does not get as far as Pay. why is
// a *policy.Denial, or names a wrong argument and its cure.
func (c Caller) Refuse(request Request, why error) Results {
	result := invalid(why)
	if denial, ok := errors.AsType[*policy.Denial](why); ok {
		result = Forbidden(denial)
	}
	results := request.AnswerAll(result)
	c.recordPayments(request, results)
	return results
}

func (c Caller) recordPayments(request Request, results Results) {
	for _, result := range results {
		r := audit.Record{
			Event: "transfer", Tool: c.Tool, Outcome: result.Outcome(), Order: result.ID, Problem: result.Problem,
			OrderStatus: string(result.OrderStatus), SyncStatus: string(result.SyncStatus), Cause: string(result.Cause), Resent: names(request.Resend),
		}
		if c.Owner != "" {
			r.Event = "approval"
		}
		if result.DuplicateOf != nil {
			r.DuplicateOf = result.DuplicateOf.ID.String()
		}
		c.record(r)
	}
	if c.Owner != "" { // no tool call counts this one
		tool := "create_transfer"
		if request.Several {
			tool = "create_transfers"
		}
		c.record(audit.Record{Tool: tool, Outcome: results.Outcome()})
	}
}

func (c Caller) recordDelete(id hibiscus.ID, err error) {
	r := audit.Record{Event: "delete", Tool: c.Tool, Order: id}
	r.Outcome, r.Problem = OutcomeOf(err, "deleted")
	c.record(r)
}

// OutcomeOf gives the word for a call's end in logs and metrics, and Hibiscus's part in it.
func OutcomeOf(err error, success string) (outcome string, problem hibiscus.Problem) {
	if failure, ok := errors.AsType[*hibiscus.Error](err); ok {
		problem = failure.Problem
	}
	switch {
	case err == nil:
		return success, ""
	case errors.As(err, new(*policy.Denial)):
		return "forbidden", ""
	case errors.Is(err, ErrDeleteUnclear):
		return "unclear", problem
	case errors.Is(err, ErrBusy):
		return "busy", ""
	case errors.Is(err, ErrSyncRunning):
		return "sync_running", ""
	case errors.Is(err, ErrNotFound):
		return "not_found", ""
	case errors.Is(problem, hibiscus.ErrRefused):
		return "refused", problem
	case problem != "":
		return "unreachable", problem
	}
	return "invalid", ""
}

func names(refs []Ref) string {
	var all []string
	for _, ref := range refs {
		all = append(all, ref.String())
	}
	return strings.Join(all, " ")
}
