package tools

import (
	"cmp"
	"context"
	"errors"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/words"
)

var synchronize = &Tool{
	Name:  "synchronize",
	Title: "Synchronize with the bank",
	Description: "Tells whether Hibiscus is synchronizing with the bank, or starts one sync and watches it for up to 30 seconds. " +
		"A sync refreshes balances and transactions, and also sends every due order that is not held. " +
		"Start one only when the user asks for it, and then do what next_action says.",
	Scopes:      []policy.Scope{policy.Sync},
	Changes:     true,
	ReachesBank: true,
	input:       func() input { return new(syncInput) },
	output: func() *jsonschema.Schema {
		schema := outputSchema[struct {
			syncState
			syncResult
		}]()
		schema.Required = nil // each action gives its own part
		return schema
	},
}

type syncInput struct {
	action string
	resend []transfer.Release
}

func (in *syncInput) params() []param {
	return []param{
		choiceParam(&in.action, "action", "status (the default) only looks. start starts a sync.", "status", "start"),
		resendParam(&in.resend),
	}
}

type syncState struct {
	Running bool `json:"running" jsonschema:"For status: whether a sync runs now."`
}

func (in *syncInput) run(ctx context.Context, c *call) (any, error) {
	if in.action == "start" {
		return c.syncResult(c.pay(ctx, transfer.Request{Sync: true, Releases: in.resend}), in.resend), nil
	}
	page, err := inTurn(ctx, c, shortRead, c.Hibiscus.Status)
	if err != nil {
		return nil, err
	}
	return syncState{Running: page.Running}, nil
}

type syncResult struct {
	synclog.Report
	advice
}

var syncMessages = map[synclog.Status]string{
	synclog.Completed: "Synchronisierung erfolgreich abgeschlossen.",
	synclog.Failed:    "Bei der Synchronisierung ist ein Fehler aufgetreten.",
	synclog.Unknown:   "Abschluss der Synchronisierung derzeit nicht feststellbar.",
}

var notStarted = map[transfer.Reason]string{
	transfer.ReasonBusy:         "Dieser MCP verarbeitet bereits einen Auftrag; keine Synchronisierung gestartet.",
	transfer.ReasonSyncRunning:  "Hibiscus synchronisiert bereits; keine weitere Synchronisierung gestartet.",
	transfer.ReasonOrderInDoubt: "Die Bank hat einen offenen Auftrag womöglich schon; keine Synchronisierung gestartet.",
	transfer.ReasonUnreachable:  "Aufträge nicht lesbar; keine Synchronisierung gestartet.",
}

func (c *call) syncResult(plan *transfer.Plan, releases []transfer.Release) syncResult {
	r := syncResult{Report: plan.Report()}
	if r.Reason = plan.Reason; r.Reason == "" && plan.Sync == nil && len(plan.Releases) > 0 && !plan.Releases[0].Stored && !plan.Releases[0].Unclear {
		r.Reason = plan.Releases[0].Verdict
	}
	r.Message, r.NextAction = cmp.Or(notStarted[r.Reason], "Keine Synchronisierung gestartet."), "No sync was started. Report the message to the user."
	switch {
	case plan.Sync != nil:
		r.Message, r.NextAction = syncMessages[r.SyncStatus], "Report the message to the user."
		if len(plan.AlsoDue) > 0 && c.Client.Has(policy.Transfer) {
			r.NextAction = "A sync can end well and send nothing, so look once with list_transfers before you say that the orders in also_due went out. " + r.NextAction
		}
		if plan.SchedulerStopped && r.SyncStatus != synclog.Completed {
			r.warn(words.SchedulerStopped)
		}
	case plan.Reason == transfer.ReasonForbidden:
		why := lang.Of(plan.Err)
		r.Message, r.NextAction = r.Message+" "+why.German, why.English+" "+r.NextAction
	case r.Reason == transfer.ReasonOrderInDoubt:
		r.NextAction = "No sync was started. " + doubtAdvice
	case r.Reason == transfer.ReasonUnreachable && plan.Err != nil:
		if r.SyncDetail, r.SyncHTTPStatus = detailOf(plan.Err); errors.Is(plan.Err, orders.ErrNoStatus) {
			r.Message = "Sync-Status nicht lesbar; keine Synchronisierung gestartet."
		}
	}
	c.conclude(&r.advice, plan, releases)
	return r
}
