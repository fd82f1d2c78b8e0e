package transfer

import (
	"context"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// SyncResult is the answer to starting a sync.
type SyncResult struct {
	synclog.Report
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
func (s *Service) Synchronize(ctx context.Context, caller Caller) (result SyncResult) {
	c := s.begin(caller)
	defer c.end(func(panicked bool) {
		if panicked {
			result = synchronized(synclog.Report{SyncStatus: synclog.Unknown})
		}
		c.record(audit.Record{Event: "sync", Tool: c.Tool, Outcome: result.Outcome(), Problem: result.Problem})
	})
	untilStart, afterStart, cancel := c.deadlines(ctx)
	defer cancel()

	if !c.enterGate() {
		return notStarted(ReasonBusy, "Dieser MCP verarbeitet bereits einen Auftrag; keine Synchronisierung gestartet.")
	}

	page, err := c.Hibiscus.Status(untilStart)
	var due []Summary
	if err == nil && !page.Running && c.Client.Has(policy.Transfer) {
		// Unreadable orders stop no sync: it may be meant to refresh balances alone.
		brief, cancel := context.WithTimeout(untilStart, 5*time.Second)
		defer cancel()
		if h, err := c.readOrders(brief, page, c.today, hibiscus.OrderFilter{From: c.today - recentDays, To: c.today}); err == nil {
			due = h.due(c.today)
		}
		page, err = c.Hibiscus.Status(untilStart)
	}
	if err != nil {
		result = notStarted(ReasonUnreachable, "Sync-Status nicht lesbar; keine Synchronisierung gestartet.")
		result.SyncDetail, result.SyncHTTPStatus, result.Problem = describe(err)
		return result
	}
	if page.Running {
		return notStarted(ReasonSyncRunning, "Hibiscus synchronisiert bereits; keine weitere Synchronisierung gestartet.")
	}

	run := c.runSync(afterStart, page)
	result = synchronized(run.Report())
	if result.listDue(due); len(due) > 0 {
		result.NextAction = "A sync can end well and send nothing, so look once with pending_transfers before you say that the orders in also_due went out. " + result.NextAction
	}
	if result.SyncStatus != synclog.Completed {
		result.warn(lang.Join(c.aboutOthers(run), c.schedulerNote(afterStart, run)))
	}
	return result
}

func synchronized(sync synclog.Report) SyncResult {
	return SyncResult{Report: sync, Advice: Advice{NextAction: "Report the message to the user." + thenStop, Message: map[synclog.Status]string{
		synclog.Completed: "Synchronisierung erfolgreich abgeschlossen.",
		synclog.Failed:    "Bei der Synchronisierung ist ein Fehler aufgetreten.",
		synclog.Unknown:   "Abschluss der Synchronisierung derzeit nicht feststellbar.",
	}[sync.SyncStatus]}}
}

func notStarted(reason Reason, message string) SyncResult {
	return SyncResult{Report: synclog.NoSync(), Advice: Advice{Reason: reason, Message: message, NextAction: "No sync was started. Report the message to the user." + thenStop}}
}
