package owner

import (
	"errors"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// setbackLasts is how long a failed decision is told of. One to pay a bill that still waits is told of for longer.
const setbackLasts = time.Hour

// progress words a decision that is on its way.
func (l Lang) progress(d approval.Decision) *notice {
	until := l.Clock(d.Made.Add(approval.TurnWait))
	switch {
	case waitsItsTurn(d) && d.Kind == approval.Send:
		return l.notice(working, phrase("decision.queued_send"), phrase("decision.queued_why", until))
	case waitsItsTurn(d):
		return l.notice(working, phrase("decision.queued"), phrase("decision.queued_why", until))
	case d.Kind == approval.Send:
		return l.underWay()
	}
	return l.notice(working, phrase("decision.running"), phrase("status.updates"))
}

func waitsItsTurn(d approval.Decision) bool { return d.State == approval.Queued && d.TakenBackBy == "" }

// queued gives the decisions that can be taken back, of those about any of the rows.
func (now present) queued(rows []row) []approval.Decision {
	return slices.DeleteFunc(slices.Clone(now.decisions), func(d approval.Decision) bool {
		return !waitsItsTurn(d) || !slices.ContainsFunc(rows, func(r row) bool { return d.Place(r.Order) >= 0 })
	})
}

// setback says why an ended decision did nothing for one of its orders, or for none with a place of -1. It is nil if it did.
func (l Lang) setback(d approval.Decision, place int) *notice {
	bill := &transfer.Bill{Verdict: d.Plan.Reason, Err: errors.Join(d.Err, d.Plan.Err)}
	if place >= 0 && place < len(d.Plan.Releases) {
		bill = d.Plan.Releases[place]
	}
	why := obstacle(bill)
	switch {
	case d.State == approval.TakenBack, time.Since(d.Ended) > setbackLasts && (place < 0 || !d.Orders[place].Asked):
		return nil
	case d.State == approval.NoTurn:
		why = phrase("decision.no_turn")
	case bill.Unclear || errors.Is(bill.Err, orders.ErrUnclear):
		return l.notice(doubt, phrase("decision.unclear"), phrase("decision.unclear_why", l.Clock(d.Made)))
	case bill.Stored || why.IsZero() || d.Kind == approval.Refresh && bill.Verdict == transfer.ReasonSyncRunning:
		if d.TakenBackBy == "" {
			return nil
		}
		return l.notice(doubt, phrase("decision.too_late"), phrase("decision.too_late_why"))
	}
	return l.notice(doubt, failures[d.Kind], phrase("decision.failed_at", l.Clock(d.Made)), why)
}

var failures = map[approval.Kind]lang.Text{
	approval.Send:    phrase("decision.not_sent"),
	approval.Reject:  phrase("decision.not_rejected"),
	approval.Delete:  phrase("decision.not_deleted"),
	approval.Change:  phrase("decision.not_changed"),
	approval.Refresh: phrase("decision.not_refreshed"),
}

// obstacle words what stands, or stood, against a decision. It says nothing if nothing does.
func obstacle(bill *transfer.Bill) lang.Text {
	err := bill.Err
	failure, failed := errors.AsType[*hibiscus.Error](err)
	if denial, denied := errors.AsType[*policy.Denial](err); denied {
		return lang.Join(denial.Text, phrase("obstacle.limits"))
	}
	switch {
	case bill.Verdict == transfer.ReasonDuplicate:
		return phrase("obstacle.duplicate")
	case bill.Verdict == transfer.ReasonOrderInDoubt:
		return phrase("obstacle.in_doubt")
	case errors.Is(err, transfer.ErrSent):
		return phrase("obstacle.sent")
	case bill.Verdict == transfer.ReasonChanged, errors.Is(err, transfer.ErrChanged), errors.Is(err, transfer.ErrNotFound):
		return phrase("obstacle.changed")
	case errors.Is(err, transfer.ErrNeverSent):
		return phrase("obstacle.never_sent")
	case errors.Is(err, transfer.ErrOwnersCopy):
		return phrase("obstacle.owners_copy")
	case errors.Is(err, hibiscus.ErrRefused) && failed:
		return phrase("obstacle.refused", failure.Words)
	case errors.Is(err, orders.ErrNotKept), errors.Is(err, transfer.ErrNoTime):
		return phrase("obstacle.not_kept")
	case failed, bill.Verdict == transfer.ReasonUnreachable:
		return lang.Join(phrase("obstacle.unreachable"), phrase("status.unread_why"))
	case err != nil:
		return phrase("obstacle.other", err)
	case bill.Verdict != "" && bill.Verdict != transfer.WouldPay:
		return phrase("obstacle.other", bill.Verdict)
	}
	return lang.Text{}
}
