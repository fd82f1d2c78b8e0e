package transfer

import (
	"context"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// News is what there is to say of an order beyond its status: what happened, then one next step.
type News struct {
	// Cause is set only if it is this order's own.
	Cause                       synclog.Cause
	Heading, Happened, NextStep lang.Text
	// Waiting is true while the sync waits for a TAN or for the bank's app.
	Waiting bool
}

// Warning gives the news as one text.
func (n News) Warning() lang.Text { return lang.Join(n.Happened, n.NextStep) }

var (
	bookedUnsent = News{
		Heading: lang.New("This may be paid already", "Das ist womöglich schon bezahlt"),
		Happened: lang.New("The order is not marked as sent, but the account shows a booking that fits it.",
			"Der Auftrag ist nicht als gesendet markiert, aber das Konto zeigt eine passende Buchung."),
		NextStep: lang.New("Before a sync pays it again, check the account, and delete the order if that booking is this bill.",
			"Bevor eine Synchronisierung ihn erneut zahlt: das Konto prüfen und den Auftrag löschen, falls die Buchung diese Rechnung ist."),
	}
	stillThere = lang.New(
		"The order is still in Hibiscus, not marked as sent, and the next sync may send it.",
		"Der Auftrag liegt noch in Hibiscus, nicht als gesendet markiert; die nächste Synchronisierung kann ihn senden.")
	noSyncStarted = lang.New(
		"No sync was started for it.",
		"Für ihn wurde keine Synchronisierung gestartet.")
	checkAccount = lang.New(
		"The bank may have it all the same: check the account before that.",
		"Die Bank kann ihn trotzdem haben: vorher das Konto prüfen.")
	stateUnknown = lang.New(
		"Hibiscus confirmed the order, but it could not be found there afterwards, so it may or may not have been sent. Look in Hibiscus and check the account before paying again.",
		"Hibiscus hat den Auftrag bestätigt, danach war er dort aber nicht abrufbar; ob er gesendet wurde, ist offen. Vor einer erneuten Zahlung in Hibiscus nachsehen und das Konto prüfen.")
	noInstant = lang.New(
		"This Hibiscus is too old for instant payments, so it is an ordinary transfer. Do not pay again; update Hibiscus for the next time.",
		"Dieses Hibiscus ist zu alt für Echtzeitüberweisungen; es ist eine normale Überweisung. Nicht erneut zahlen; Hibiscus für das nächste Mal aktualisieren.")
)

// newsOf gives the zero News for an order of which there is nothing to say.
func (h *history) newsOf(e *entry) News {
	finding := e.fate.finding
	switch {
	case e.Executed && (!e.fate.ofExecuted || e.match != nil && finding.Cause != synclog.PayeeMismatch): // a booking outweighs the bank's warnings
		return News{}
	case e.Executed:
	case !e.due(h.today):
		return News{}
	case h.page.Running && finding.Cause != "":
	case e.fate.doubt.MayHaveArrived: // a later refusal does not prove that the first try was unpaid
		finding = e.fate.doubt
	case e.match != nil:
		return bookedUnsent
	case finding.Waiting: // that sync has ended unseen
		return News{}
	}
	news := News{Heading: finding.Heading, Happened: h.happened(finding), NextStep: finding.NextStep, Waiting: finding.Waiting && h.page.Running}
	if finding.Own {
		news.Cause = finding.Cause
	}
	return news
}

func (h *history) happened(finding synclog.Finding) lang.Text {
	if h.Client.LimitsAccounts() && h.Owner == "" { // the bank's words may be about a hidden account
		return finding.Happened
	}
	return lang.Join(finding.Happened, finding.BankSaid(h.Secrets))
}

// warning is for an order that this call has stored. sync is nil if none was asked for.
func (h *history) warning(ctx context.Context, news News, status OrderStatus, sync *synclog.Run) lang.Text {
	switch {
	case status == Unknown && sync != nil:
		return lang.Join(h.happened(sync.Trouble()), stateUnknown)
	case status == Unknown:
		return stateUnknown
	case status == Sent:
		return news.Warning()
	case status == Scheduled:
		return h.schedulerNote(ctx, sync)
	case !news.Happened.IsZero():
		return lang.Join(news.Warning(), h.schedulerNote(ctx, sync))
	case sync == nil: // the scheduler may have had a go meanwhile
		return lang.Join(stillThere, noSyncStarted, checkAccount, h.schedulerNote(ctx, sync))
	}
	return lang.Join(stillThere, checkAccount, h.schedulerNote(ctx, sync))
}

// aboutOthers tells what kept other orders from going out. After a dropped
// line, Hibiscus's next sync would pay one of them again.
func (h *history) aboutOthers(sync *synclog.Run) lang.Text {
	if sync == nil || sync.Report().SyncStatus == synclog.Completed || sync.Trouble().Cause == "" {
		return lang.Text{}
	}
	return lang.Join(h.happened(sync.Trouble()), sync.Trouble().NextStep)
}

func (h *history) schedulerNote(ctx context.Context, sync *synclog.Run) lang.Text {
	if h.schedulerRuns == nil {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		h.schedulerRuns = new(false)
		if sync == nil || !sync.SchedulerStopped() {
			running, err := h.Hibiscus.SchedulerRunning(ctx)
			*h.schedulerRuns = running || err != nil
		}
	}
	if *h.schedulerRuns {
		return lang.Text{}
	}
	return synclog.SchedulerHasStopped
}

func instantIgnored(asked Payment, stored *entry) lang.Text {
	if asked.Instant && !stored.Instant {
		return noInstant
	}
	return lang.Text{}
}
