package transfer

import (
	"context"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

var (
	stillThere = lang.New(
		"The order is still in Hibiscus, not marked as sent, and the next sync may send it.",
		"Der Auftrag liegt noch in Hibiscus, nicht als gesendet markiert; die nächste Synchronisierung kann ihn senden.")
	stateUnknown = lang.New(
		"Hibiscus confirmed the order, but it could not be found there afterwards, so it may or may not have been sent. Look in Hibiscus and check the account before paying again.",
		"Hibiscus hat den Auftrag bestätigt, danach war er dort aber nicht abrufbar; ob er gesendet wurde, ist offen. Vor einer erneuten Zahlung in Hibiscus nachsehen und das Konto prüfen.")
	noSyncStarted = lang.New(
		"No sync was started for it.",
		"Für ihn wurde keine Synchronisierung gestartet.")
	troubleInSync = lang.New(
		"The sync met a problem, which concerns any order that is due and still unsent.",
		"Bei der Synchronisierung gab es ein Problem; es betrifft fällige, noch nicht gesendete Aufträge.")
	checkUnsent = lang.New(
		"Before the next transfer or sync sends them again, check the account, and delete those that the bank has.",
		"Bevor die nächste Überweisung oder Synchronisierung sie erneut sendet, das Konto prüfen und jene löschen, die die Bank hat.")
	checkAccount = lang.New(
		"This does not mean that it is unpaid: check the account before the next sync sends it again, and delete the order if the bank has it.",
		"Das heißt nicht, dass er unbezahlt ist: Vor der nächsten Synchronisierung das Konto prüfen und den Auftrag löschen, falls die Bank ihn hat.")
)

// warning says why an order has not gone out. sync is nil if none was asked for.
func (c *call) warning(ctx context.Context, order hibiscus.Order, status OrderStatus, sync *synclog.Run) lang.Text {
	switch {
	case status == Sent:
		return c.aboutOthers(sync)
	case status == Unknown:
		return lang.Join(stateUnknown, c.explain(sync.Trouble()))
	case status == Scheduled:
		return lang.Join(c.aboutOthers(sync), c.schedulerNote(ctx, sync))
	case sync == nil: // the scheduler may have had a go meanwhile
		return lang.Join(stillThere, noSyncStarted, checkAccount, c.schedulerNote(ctx, sync))
	}
	finding := sync.About(order, nil)
	if finding.Own || finding.MayHaveArrived {
		return lang.Join(stillThere, c.explain(finding), c.schedulerNote(ctx, sync))
	}
	return lang.Join(stillThere, c.explain(finding), checkAccount, c.schedulerNote(ctx, sync))
}

// aboutOthers tells what kept other orders from going out. After a dropped
// line, the next sync would pay one of them again.
func (c Caller) aboutOthers(sync *synclog.Run) lang.Text {
	if sync == nil || sync.Report().SyncStatus == synclog.Completed || sync.Trouble().Cause == "" {
		return lang.Text{}
	}
	warning := lang.Join(troubleInSync, c.explain(sync.Trouble()))
	if sync.Trouble().MayHaveArrived {
		return lang.Join(warning, checkUnsent)
	}
	return warning
}

func (c Caller) explain(finding synclog.Finding) lang.Text {
	if c.Client.LimitsAccounts() { // a row does not tell which account it is about
		return lang.Join(finding.Happened, finding.NextStep)
	}
	return lang.Join(finding.Happened, finding.BankSaid(c.Secrets), finding.NextStep)
}

func (c Caller) schedulerNote(ctx context.Context, sync *synclog.Run) lang.Text {
	if sync == nil || !sync.SchedulerStopped() {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		if running, err := c.Hibiscus.SchedulerRunning(ctx); err != nil || running {
			return lang.Text{}
		}
	}
	return synclog.SchedulerHasStopped
}
