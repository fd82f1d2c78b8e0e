package simulator

import (
	"fmt"
	"slices"
	"strings"
)

const (
	hbciJob  = "AbstractHBCIJob"
	orderJob = "HBCIAuslandsUeberweisungJob"

	fetchFailed = "Umsatzabruf fehlgeschlagen: "
)

var noStatement = answer{code: "9010", text: "Umsatzabruf nicht möglich.", segment: "KUmsZeit5", global: faultyReply}

func (a answer) is(class string) bool { return strings.HasPrefix(a.code, class) }

// executed is Hibiscus's reading: warnings alone count as success, but for 3956.
func (a answer) executed() bool { return a.is("0") || a.is("3") && a.code != "3956" }

func (a answer) status() string {
	if !a.is("9") {
		return ""
	}
	return a.code + ":" + a.text + " (3: CustomMsg.GV." + a.segment + ")"
}

// checkJobs is how Hibiscus takes the bank's answers in, after the talk has ended.
func (d *dialog) checkJobs() {
	for _, t := range d.turns {
		d.checkTurn(t)
	}
	if !d.account.FetchStatements {
		return
	}
	if d.broken {
		d.jobFailed(d.s.tr("Fehler beim Abrufen das Saldos: %s", d.check("SaldoReq", answer{})))
		d.jobFailed(fetchFailed + d.check("KUmsAll", answer{}))
		return
	}
	statement := answer{code: "0020", text: "OK."}
	d.check("SaldoReq", statement)
	d.chatter("HBCISaldoJob", "saldo fetched successfully")
	if d.s.bookings.Fail {
		d.s.fetchBalance(d.account.ID)
		d.bankSays(faultyReply, noStatement.status())
		d.jobFailed(fetchFailed + d.check("KUmsAll", noStatement))
		return
	}
	if d.s.fetchStatement(d.account.ID) == 0 {
		statement = answer{code: "3010", text: "Keine Umsätze vorhanden."}
	}
	d.check("KUmsAll", statement)
	d.tell(Step{Kind: Fetches, ID: d.account.ID})
	d.chatter("HBCIUmsatzJob", "merge window: not set", "fetching of not-booked (vorgemerkte) entries disabled", "umsatz list fetched successfully")
}

func (d *dialog) checkTurn(t *turn) {
	errorText := d.check(t.code, t.answer)
	switch {
	case t.answer.cancelled:
	case t.other != nil:
		d.checkOther(t, errorText)
	case t.answer.bounced:
		const why = "Abgelehnt durch Zahlungsdienstleister des Zahlungsempfängers"
		d.log(info(orderJob, "received status code for sepa instant payment: 9 - "+why))
		d.jobFailed("Echtzeitüberweisung an " + t.payments[0].IBAN + " fehlgeschlagen: " + why)
	case t.answer.executed():
		d.markExecuted(t, errorText)
	case t.Class == batchJob:
		d.jobFailed(d.s.tr("Fehler beim Ausführen des SEPA-Sammelauftrages [Bezeichnung: %s]: %s", t.payee, errorText))
	default:
		d.jobFailed(d.s.tr("Fehler beim Ausführen des Auftrages an %s: %s", t.payee, errorText))
	}
}

// check logs "executed: true" for a job of any kind, as Hibiscus does: only the
// row with an order's id says that it was sent. It returns the text of a failure.
func (d *dialog) check(code string, a answer) (errorText string) {
	d.log(info(jobGroup, "executing check for job "+code))
	if a.is("3") && a.executed() {
		d.log(info(hbciJob, "institute did not sent 0xxx success code but only warnings"))
	}
	d.log(info(hbciJob, fmt.Sprintf("execution state: tan needed: false, tan-cancel: %t, executed: %t, success status: %[2]t, error status: %t",
		a.cancelled, a.executed(), a.is("9"))))
	if a.is("3") {
		d.log(info(console, " "), info(console, "  "+a.code+": "+a.text), info(console, " "))
		if a.code != "3010" {
			d.warnings = append(d.warnings, a.code+": "+a.text)
		}
	}
	if a.cancelled {
		d.log(warn(hbciJob, "hbci job cancelled within tan dialog by user, mark job as cancelled [status code: 1, session status: 2]"))
		return ""
	}
	d.log(info(hbciJob, "global status: "+a.global), info(hbciJob, "job status: "+a.status()))
	lines := []string{"", a.status(), a.global}
	if a.code != "" {
		lines[0] = a.code + " - " + a.text
		d.log(info(hbciJob, "retval[0]: "+lines[0]))
	}
	if a.executed() {
		d.log(info(hbciJob, "mark job executed [executed: true, status: OK]"))
	} else {
		d.log(info(hbciJob, "mark job failed"))
	}
	if lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" }); len(lines) == 0 {
		return d.s.tr("Unbekannter Fehler")
	}
	return d.s.tr("Fehlermeldung der Bank: %s", "\n"+strings.Join(lines, "\n"))
}

// markExecuted fails, after the bank has paid, if the order was deleted meanwhile.
func (d *dialog) markExecuted(t *turn, errorText string) {
	if t.Class == batchJob {
		d.s.batches[slices.IndexFunc(d.s.batches, func(b Batch) bool { return b.ID == t.id })].Executed = true
		d.tell(t.step(Marks))
		d.log(info("AbstractSepaSammelTransferImpl", fmt.Sprintf("[sepasueb:%s] (%s) - executed: true", t.id, t.payee)),
			info("AbstractHBCISepaSammelTransferJob", "sepa sammellastschrift submitted successfully"))
		return
	}
	i := d.s.orderIndex(t.id)
	if i < 0 {
		d.log(failure(hbciJob, "unable to mark job as executed\njava.rmi.RemoteException: update failed; nested exception is: \n\tjava.sql.SQLException: update ambiguous"+stackTrace))
		d.jobFailed(errorText)
		return
	}
	unsent := d.s.orders[i]
	d.s.noteChange(change{undo: func() {
		if d.s.removeOrder(unsent.ID) {
			d.s.restoreOrder(unsent)
		}
	}})
	d.s.orders[i].Executed, d.s.orders[i].Purpose = true, t.payments[0].Purpose
	d.tell(t.step(Marks))
	d.log(info("AbstractBaseUeberweisungImpl", fmt.Sprintf("[aueberweisung:%s] (%s) - executed: true", t.id, t.payments[0].Purpose)),
		info(orderJob, "foreign transfer submitted successfully"))
}

// refuseInstant fails every job of the account: those before the instant order
// were queued and never sent, and it and all after it were never queued.
func (d *dialog) refuseInstant(at int) {
	for _, t := range d.turns[:at] {
		d.checkTurn(t)
	}
	var codes []string
	for _, t := range d.turns[at:] {
		codes = append(codes, t.code)
	}
	if d.account.FetchStatements {
		codes = append(codes, "SaldoReq", "KUmsAll")
	}
	for _, code := range codes {
		d.log(info(jobGroup, "executing check for job "+code), info(hbciJob, "mark job unsupported/failed"))
		d.jobFailed("Auftragsart nicht unterstützt")
	}
	cause := d.s.tr("Geschäftsvorfall InstUebSEPA wird nicht unterstützt, evtl. andere HBCI-Version benutzen")
	d.crash(cause, hbciException+d.s.tr("Fehler beim Erzeugen des Jobs InstUebSEPA")+causedBy+"org.kapott.hbci.exceptions.JobNotSupportedException: "+cause)
}

func (d *dialog) jobFailed(message string) {
	d.failed = true
	d.s.addEvent(d.account.ID, true, message)
	d.log(info(console, message), warn(jobGroup, message))
}
