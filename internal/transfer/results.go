package transfer

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// Results has a Result for each bill of a request, in its order. What concerns
// the sync stands in each that was stored.
type Results []Result

// AnswerAll gives each bill the same answer. A request without any gets one too.
func (r Request) AnswerAll(result Result) Results {
	results := make(Results, max(len(r.Payments), 1))
	for i := range results {
		results[i] = result
		results[i].Instant = i < len(r.Payments) && r.Payments[i].Instant
	}
	return results
}

func (p Plan) results() (results Results) {
	for _, bill := range p.Bills {
		result := bill.result
		result.Instant, result.Notes, result.Unchecked = bill.Instant, bill.Notes, p.Unchecked
		if result.Transfer != nil {
			result.Instant = result.Transfer.Instant
		}
		if bill.order == nil {
			result.InDoubt = p.InDoubt
		}
		if bill.namesUnchecked {
			result.Unchecked = append(slices.Clip(p.Unchecked), UncheckedNames)
		}
		if named := result.DuplicateOf; named != nil && named.Bill > 0 {
			named.ID.ID = results[named.Bill-1].ID
		}
		if len(result.Notes) > 0 && bill.goesAhead() {
			result.NextAction = "Pass the notes on to the user. " + result.NextAction
		}
		results = append(results, result)
	}
	return results
}

// Outcome is one word for the whole request: that of its weightiest bill.
func (rs Results) Outcome() string {
	for _, outcome := range []string{"unclear", "stored", string(ReasonApprovalRequired)} {
		if slices.ContainsFunc(rs, func(r Result) bool { return r.Outcome() == outcome }) {
			return outcome
		}
	}
	return rs[0].Outcome()
}

// Several is the answer of create_transfers.
type Several struct {
	Results []BillResult `json:"results" jsonschema:"One for each bill, in the order given."`
	synclog.Report
	Advice
	ApprovalURL string `json:"approval_url,omitempty" jsonschema:"The one page where the owner approves all bills that wait."`
}

// BillResult is the part of a [Result] that is one bill's own.
type BillResult struct {
	Stored      *bool         `json:"stored" jsonschema:"Whether the order is in Hibiscus. Null: unknown."`
	ID          hibiscus.ID   `json:"id"`
	Instant     bool          `json:"instant"`
	Reason      Reason        `json:"reason,omitempty" jsonschema:"Why it was not stored, as for create_transfer."`
	Message     string        `json:"message,omitempty"`
	NextAction  string        `json:"next_action,omitempty" jsonschema:"Only where it differs from the call's."`
	Warning     lang.Text     `json:"warning,omitzero" jsonschema:"Pass this on to the user."`
	OrderStatus OrderStatus   `json:"order_status,omitempty" jsonschema:"sent, scheduled, pending or unknown. Pending never means unpaid."`
	Cause       synclog.Cause `json:"cause,omitempty"`
	Transfer    *Summary      `json:"transfer,omitempty"`
	DuplicateOf *Duplicate    `json:"duplicate_of,omitempty"`
	Notes       []Note        `json:"notes,omitempty" jsonschema:"Pass these on to the user."`
}

// Together says once what holds for all bills.
func (rs Results) Together() Several {
	all := Several{Report: rs[0].Report, Advice: rs[0].Advice}
	sameRefusal := rs[0].Reason != "" && !slices.ContainsFunc(rs, func(r Result) bool { return r.Reason != rs[0].Reason || r.NextAction != rs[0].NextAction })
	var others lang.Text
	count := map[string]int{}
	for _, r := range rs {
		bill := BillResult{r.Stored, r.ID, r.Instant, r.Reason, r.Message, "", r.Warning, r.OrderStatus, r.Cause, r.Transfer, r.DuplicateOf, r.Notes}
		if sameRefusal && len(rs) > 1 {
			bill.Message = ""
		} else if r.Outcome() != "stored" && !sameRefusal {
			bill.NextAction = strings.TrimSuffix(r.NextAction, thenStop)
		}
		if r.Outcome() == "stored" {
			all.Report, all.AlsoDue, all.MoreDue, all.InDoubt = r.Report, r.AlsoDue, r.MoreDue, r.InDoubt
		}
		if len(r.Unchecked) > len(all.Unchecked) {
			all.Unchecked = r.Unchecked
		}
		all.Results, all.ApprovalURL, all.Problem = append(all.Results, bill), cmp.Or(all.ApprovalURL, r.ApprovalURL), cmp.Or(all.Problem, r.Problem)
		others = cmp.Or(others, r.others)
		count[r.Outcome()]++
	}
	if sameRefusal {
		return all
	}

	all.Reason, all.Warning, all.Message = "", lang.Text{}, fmt.Sprintf("%d von %d Überweisungen gespeichert", count["stored"], len(rs))
	all.NextAction = "Tell the user what became of each bill, with its warning and notes, and do what a bill's own next_action says."
	for _, more := range []struct{ outcome, words string }{
		{"unclear", "unklar"}, {string(ReasonApprovalRequired), "zur Freigabe vorgelegt"}, {string(ReasonDuplicate), "als doppelt abgewiesen"},
	} {
		if count[more.outcome] > 0 {
			all.Message += fmt.Sprintf(", %d %s", count[more.outcome], more.words)
		}
	}
	all.Message += ". " + cmp.Or(syncMessages[all.SyncStatus], "Keine Synchronisierung gestartet.")
	if len(all.AlsoDue) > 0 {
		all.NextAction += " Mention that the orders in also_due were due too."
	}
	all.NextAction += thenStop
	if len(all.AlsoDue) > 0 || !slices.ContainsFunc(rs, func(r Result) bool { return !r.Warning.IsZero() }) {
		all.warn(others)
	}
	return all
}

// IsError is true only if that holds for every bill.
func (rs Results) IsError() bool {
	return !slices.ContainsFunc(rs, func(r Result) bool { return !r.IsError() })
}
