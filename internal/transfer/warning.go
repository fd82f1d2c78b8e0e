package transfer

import (
	"context"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

var (
	stillThere = text{
		"The order is still in Hibiscus, not marked as sent, and the next sync may send it.",
		"Der Auftrag liegt noch in Hibiscus, nicht als gesendet markiert; die nächste Synchronisierung kann ihn senden."}
	stateUnknown = text{
		"Hibiscus confirmed the order, but it could not be found there afterwards, so it may or may not have been sent. Look in Hibiscus and check the account before paying again.",
		"Hibiscus hat den Auftrag bestätigt, danach war er dort aber nicht abrufbar; ob er gesendet wurde, ist offen. Vor einer erneuten Zahlung in Hibiscus nachsehen und das Konto prüfen."}
	noSyncStarted = text{
		"No sync was started for it.",
		"Für ihn wurde keine Synchronisierung gestartet."}
	optionOff = text{
		"The sync did not take it up: most likely the account's sync option for transfers is off. Turn on \"Überfällige SEPA-Überweisungen absenden\" under \"Konten verwalten\" in Hibiscus, then sync. An offline or disabled account never sends.",
		"Die Synchronisierung hat ihn nicht berücksichtigt: Vermutlich ist für das Konto „Überfällige SEPA-Überweisungen absenden“ aus. Unter „Konten verwalten“ einschalten und synchronisieren. Offline-Konten und deaktivierte Konten senden nie."}
	troubleInSync = text{
		"The sync met a problem, which concerns any order that is due and still unsent.",
		"Bei der Synchronisierung gab es ein Problem; es betrifft fällige, noch nicht gesendete Aufträge."}
	checkUnsent = text{
		"Before the next transfer or sync sends them again, check the account, and delete those that the bank has.",
		"Bevor die nächste Überweisung oder Synchronisierung sie erneut sendet, das Konto prüfen und jene löschen, die die Bank hat."}
	checkAccount = text{
		"This does not mean that it is unpaid: check the account before the next sync sends it again, and delete the order if the bank has it.",
		"Das heißt nicht, dass er unbezahlt ist: Vor der nächsten Synchronisierung das Konto prüfen und den Auftrag löschen, falls die Bank ihn hat."}
)

// warning says why an order has not gone out. run is nil if no sync was asked for.
func (p *payment) warning(ctx context.Context, order hibiscus.Order, status OrderStatus, run *syncRun) (warning text) {
	switch {
	case status == Sent:
		return p.aboutOthers(run)
	case status == Unknown:
		warning.add(stateUnknown)
		warning.add(p.explain(run))
		return warning
	case status == Scheduled:
		warning.add(p.aboutOthers(run))
	case run == nil:
		warning.add(stillThere)
		warning.add(noSyncStarted)
		warning.add(checkAccount) // the scheduler may have had a go meanwhile
	case run.skipped(order):
		warning.add(stillThere)
		warning.add(optionOff)
	default:
		warning.add(stillThere)
		warning.add(p.explain(run))
		warning.add(checkAccount)
	}
	warning.add(p.schedulerNote(ctx, run))
	return warning
}

// aboutOthers tells what kept other orders from going out. After a dropped
// line, the next sync would pay one of them again.
func (c Caller) aboutOthers(run *syncRun) (warning text) {
	if run == nil || run.report().SyncStatus == SyncCompleted {
		return warning
	}
	if cause := c.explain(run); cause != (text{}) {
		warning.add(troubleInSync)
		warning.add(cause)
	}
	if run.clues.seen[causeLineDropped] {
		warning.add(checkUnsent)
	}
	return warning
}

// skipped reports whether the run did not try to send the order, as far as can be seen.
func (r *syncRun) skipped(order hibiscus.Order) bool {
	if !r.ended || r.failed || slices.Contains(r.clues.seen[:causeSchedulerStopped], true) {
		return false
	}
	if r.page.ListsJobs {
		return !slices.Contains(r.page.Payees, order.IBAN)
	}
	return r.report().SyncStatus == SyncCompleted
}

// explain gives the first cause that the log shows, with its cure.
func (c Caller) explain(run *syncRun) (explanation text) {
	seen := run.clues.seen
	seen[causeAppApproval] = seen[causeAppApproval] && !run.ended
	first := cause(slices.Index(seen[:causeSchedulerStopped], true))
	if first < 0 {
		return explanation
	}
	explanation.add(causes[first].text)
	// A row does not tell which account it is about.
	if first == causeBankRefused && run.clues.bankSaid != "" && !c.Client.LimitsAccounts() {
		said := run.clues.excerpt(c.Secrets)
		explanation.add(text{"The bank said: \"" + said + "\"", "Meldung der Bank: „" + said + "“"})
	}
	return explanation
}

func (c Caller) schedulerNote(ctx context.Context, run *syncRun) text {
	if run == nil || !run.clues.seen[causeSchedulerStopped] {
		ctx, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		if running, err := c.Hibiscus.SchedulerRunning(ctx); err != nil || running {
			return text{}
		}
	}
	return causes[causeSchedulerStopped].text
}
