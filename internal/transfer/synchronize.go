package transfer

import (
	"context"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// SyncResult is the answer to starting a sync.
type SyncResult struct {
	SyncReport
	Advice
}

// Outcome is one word for logs and metrics: the reason, or else the verdict.
func (r SyncResult) Outcome() string {
	if r.Reason != "" {
		return string(r.Reason)
	}
	return string(r.SyncStatus)
}

// Synchronize starts one sync, which sends every due order, and watches it.
func (d *Desk) Synchronize(ctx context.Context, caller Caller) SyncResult {
	today := hibiscus.DateOf(time.Now())
	early, late, cancel := caller.deadlines(ctx)
	defer cancel()

	if !d.gate.enter() {
		return notStarted(ReasonBusy, "Dieser MCP verarbeitet bereits einen Auftrag; keine Synchronisierung gestartet.")
	}
	defer d.gate.leave()

	page, err := caller.Hibiscus.Status(early)
	var due []Summary
	if err == nil && !page.Running && caller.Client.Has(policy.Transfer) {
		// Unreadable orders stop no sync: it may be meant to refresh balances alone.
		brief, cancel := context.WithTimeout(early, 5*time.Second)
		defer cancel()
		if b, err := caller.readOrders(brief, page, today, hibiscus.OrderFilter{From: today - recentDays, To: today}); err == nil {
			due = b.due(today)
		}
		page, err = caller.Hibiscus.Status(early)
	}
	if err != nil {
		result := notStarted(ReasonUnreachable, "Sync-Status nicht lesbar; keine Synchronisierung gestartet.")
		result.SyncDetail, result.SyncHTTPStatus, result.Problem = describe(err)
		return result
	}
	if page.Running {
		return notStarted(ReasonSyncRunning, "Hibiscus synchronisiert bereits; keine weitere Synchronisierung gestartet.")
	}

	run := caller.runSync(late, page)
	result := SyncResult{SyncReport: run.report(), Advice: Advice{NextAction: "Report the message to the user." + thenStop}}
	result.Message = map[SyncStatus]string{
		SyncCompleted: "Synchronisierung erfolgreich abgeschlossen.",
		SyncFailed:    "Bei der Synchronisierung ist ein Fehler aufgetreten.",
		SyncUnknown:   "Abschluss der Synchronisierung derzeit nicht feststellbar.",
	}[result.SyncStatus]
	if result.listDue(due); len(due) > 0 {
		result.NextAction = "A sync can end well and send nothing, so look once with pending_transfers before you say that the orders in also_due went out. " + result.NextAction
	}
	if result.SyncStatus != SyncCompleted {
		warning := caller.aboutOthers(run)
		warning.add(caller.schedulerNote(late, run))
		result.warn(warning)
	}
	return result
}

func notStarted(reason Reason, message string) SyncResult {
	return SyncResult{SyncReport: noSync(), Advice: Advice{Reason: reason, Message: message, NextAction: "No sync was started. Report the message to the user." + thenStop}}
}
