package transfer

import (
	"context"
	"errors"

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
// Of the request it takes Resend and Announced.
func (s *Service) Synchronize(ctx context.Context, caller Caller, request Request) (result SyncResult) {
	c := s.begin(caller)
	defer c.end(func(panicked bool) {
		if panicked {
			result = synchronized(synclog.Report{SyncStatus: synclog.Unknown})
		}
		c.record(audit.Record{Event: "sync", Tool: c.Tool, Outcome: result.Outcome(), Problem: result.Problem, Resent: names(request.Resend)})
	})
	untilStart, afterStart, cancel := c.deadlines(ctx)
	defer cancel()

	if !c.enterGate(untilStart) {
		return notStarted(ReasonBusy, "Dieser MCP verarbeitet bereits einen Auftrag; keine Synchronisierung gestartet.")
	}
	h, err := c.openHistory(untilStart)
	page := h.page
	if err == nil && !page.Running {
		if err := h.readBeforeSync(untilStart); err != nil {
			return syncUnreachable("Aufträge nicht lesbar; keine Synchronisierung gestartet.", err)
		}
		page, err = c.look(untilStart)
	}
	switch {
	case err != nil:
		return syncUnreachable("Sync-Status nicht lesbar; keine Synchronisierung gestartet.", err)
	case page.Running:
		return notStarted(ReasonSyncRunning, "Hibiscus synchronisiert bereits; keine weitere Synchronisierung gestartet.")
	case len(h.inDoubt(request.Resend)) > 0:
		return h.syncInDoubt(request)
	case h.changed(request):
		return notStarted(ReasonChanged, "Inzwischen sind weitere Aufträge fällig; keine Synchronisierung gestartet.")
	}

	sync := h.runSync(afterStart, page, nil, request.Resend)
	now := h.afterSync(afterStart)
	if sync == nil {
		return now.syncInDoubt(Request{})
	}
	result = synchronized(sync.Report())
	result.InDoubt, result.Unchecked = now.doubtsForScopes(nil), h.unchecked
	if due := h.alsoDue(); len(due) > 0 && c.Client.Has(policy.Transfer) {
		result.ListDue(due)
		result.NextAction = "A sync can end well and send nothing, so look once with list_transfers before you say that the orders in also_due went out. " + result.NextAction
	}
	if result.SyncStatus != synclog.Completed {
		result.warn(lang.Join(now.aboutSync(sync), now.schedulerNote(afterStart, sync)))
	}
	return result
}

// aboutSync tells a sync's trouble, and names the order if it is one's own.
func (h *history) aboutSync(sync *synclog.Run) lang.Text {
	for _, e := range h.dueEntries() {
		if news := h.newsOf(e); news.Cause != "" && news.Cause == sync.Trouble().Cause && h.view.Sees(e.Account) && h.mayList() {
			return lang.Join(lang.New("About order %s:", "Zu Auftrag %s:").With(e.ref()), news.Warning())
		}
	}
	return h.aboutOthers(sync)
}

func (h *history) mayList() bool {
	return h.Client.Has(policy.Transfer) || h.Client.Has(policy.Transactions)
}

// readBeforeSync reads what the sync would send. It may be meant to refresh balances
// alone, so unreadable orders stop it only if there is or may be something to send.
func (h *history) readBeforeSync(ctx context.Context) error {
	err := h.readView(ctx)
	if err == nil {
		err = h.readRecent(ctx)
	}
	if err == nil {
		err = h.readBatches(ctx)
	}
	if err == nil {
		err = h.readDue(ctx)
	}
	nothingToSend := h.page.ListsJobs && len(h.page.Payees)+len(h.page.Batches) == 0
	neverReadable := errors.Is(err, hibiscus.ErrNotShared) && !h.logAfter(nil).Trouble().MayHaveArrived
	if err != nil && (nothingToSend || neverReadable) {
		h.entries, h.unchecked, h.view = nil, []Unchecked{UncheckedOrders}, h.Client.View(h.accounts)
		return nil
	}
	return err
}

// doubtsForScopes gives the ids alone to a client that may not list orders.
func (h *history) doubtsForScopes(resend []Ref) []Doubt {
	doubts := h.inDoubt(resend)
	if !h.mayList() {
		for i, doubt := range doubts {
			doubts[i] = Doubt{ID: doubt.ID}
		}
	}
	return doubts
}

func (h *history) syncInDoubt(request Request) SyncResult {
	result := notStarted(ReasonOrderInDoubt, "Die Bank hat einen offenen Auftrag womöglich schon; keine Synchronisierung gestartet.")
	result.NextAction, result.InDoubt = "No sync was started. "+doubtAdvice+thenStop, h.doubtsForScopes(request.Resend)
	return result
}

var syncMessages = map[synclog.Status]string{
	synclog.Completed: "Synchronisierung erfolgreich abgeschlossen.",
	synclog.Failed:    "Bei der Synchronisierung ist ein Fehler aufgetreten.",
	synclog.Unknown:   "Abschluss der Synchronisierung derzeit nicht feststellbar.",
}

func synchronized(sync synclog.Report) SyncResult {
	return SyncResult{Report: sync, Advice: Advice{Message: syncMessages[sync.SyncStatus], NextAction: "Report the message to the user." + thenStop}}
}

func notStarted(reason Reason, message string) SyncResult {
	return SyncResult{Report: synclog.NoSync(), Advice: Advice{Reason: reason, Message: message, NextAction: "No sync was started. Report the message to the user." + thenStop}}
}

func syncUnreachable(message string, err error) SyncResult {
	result := notStarted(ReasonUnreachable, message)
	result.SyncDetail, result.SyncHTTPStatus, result.Problem = describe(err)
	return result
}
