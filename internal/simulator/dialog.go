package simulator

import (
	"slices"
	"strings"
)

const (
	callback      = "HBCICallbackServer"
	passport      = "PassportHandleImpl"
	jobGroup      = "HBCISynchronizeBackend$HBCIJobGroup"
	hbciException = "org.kapott.hbci.exceptions.HBCI_Exception: "
	causedBy      = "\nCaused by: "
	instantCode   = "InstUebSEPA"
)

// dialog is one account's talk with the bank.
type dialog struct {
	workload
	*run
	last bool

	broken     bool // the talk ended early, so no later job reaches the bank
	failed     bool
	warnings   []string
	complaints []string
}

// hold talks to the bank, and reports whether the run goes on.
func (d *dialog) hold() bool {
	d.log(info(console, " "), info(console, d.s.tr("Synchronisiere Konto: %s", d.account.longName())),
		info(console, "Initialisiere Bank-Zugang"), info(passport, "open pin/tan passport"))
	if !d.connect() || !d.queueJobs() {
		return false
	}
	d.pause()
	greeted := d.greet()
	for _, t := range d.turns {
		if d.pause(); !d.broken {
			d.send(t)
		}
	}
	if d.pause(); !d.broken {
		d.exchange("Saldo5")
		d.exchange("KUmsZeit5")
	}
	if greeted {
		d.chatter(callback, d.s.tr("Führe Dialog-Ende aus"), d.s.tr("Beende Dialog"))
		d.message("DialogEnd", nil)
		d.chatter(callback, d.s.tr("Dialog beendet"))
	}
	d.log(info(console, "Aufträge ausgeführt"))
	d.pause()
	if d.checkJobs(); d.broken || d.failed {
		d.refuse("Es sind Fehler aufgetreten")
		return false
	}
	d.log(info(jobGroup, "closing resources"))
	d.chatter(passport, "closing pin/tan passport", "pin/tan passport closed")
	return true
}

func (d *dialog) connect() bool {
	switch d.bank {
	case BankNoPassport:
		d.refuse("Bitte legen Sie zuerst eine PIN/TAN-Konfiguration an")
		return false
	case BankCancelled:
		d.log(info(worker, "updating synchronization status to: CANCEL"),
			info(console, d.s.tr("Synchronisierung via FinTS/HBCI abgebrochen")), failure(statusBar, "Synchronisierung abgebrochen"))
		return false
	case BankUnreachable:
		cause := d.s.tr("Fehler beim Ermitteln einer neuen System-ID")
		d.complain(hbciException + d.s.tr("Fehler beim Senden der HBCI-Nachricht zum Server") + causedBy + "java.net.ConnectException: Connection refused")
		d.log(failure(passport, "error while opening pin/tan passport\n"+hbciException+d.s.tr("Fehler beim Erzeugen eines HBCIHandler Objektes")+stackTrace))
		d.crash(cause, "org.kapott.hbci.exceptions.ProcessException: "+cause)
		return false
	}
	bankCode, number := d.account.national()
	d.chatter("PinTanConfigFactory", "searching config for konto "+number+", blz: "+bankCode, "found config via account. url: bank.example/fints")
	d.chatter(passport, "[PIN/TAN] url         : bank.example/fints", "[PIN/TAN] blz         : "+bankCode,
		"[PIN/TAN] filter      : Base64", "[PIN/TAN] HBCI version: 300", "[PIN/TAN] using stored tan sec mech: <ask-user>")
	return true
}

// queueJobs fails the whole account for one order that cannot be made into a job.
func (d *dialog) queueJobs() bool {
	d.log(info(jobGroup, "processing jobs"))
	for i, j := range d.jobs {
		if i < len(d.turns) && slices.ContainsFunc(d.turns[i].payments, func(p Payment) bool { return p.Cents > d.s.limit }) {
			d.refuse(d.s.overLimit(d.account.currency()))
			return false
		}
		d.log(info(console, `Führe Geschäftsvorfall aus: "`+j.Name+`"`))
	}
	d.log(info(console, "Führe Aufträge aus..."))
	for i, t := range d.turns {
		d.log(info(jobGroup, "adding job "+t.code+" to queue"))
		if t.bank == BankInstantUnsupported && t.code == instantCode {
			d.refuseInstant(i)
			return false
		}
	}
	d.chatter(jobGroup, "adding job SaldoReq to queue", "adding job KUmsAll to queue")
	d.log(info(jobGroup, "executing jobs"))
	return true
}

// greet opens the dialogue, and reports whether the bank let it begin.
func (d *dialog) greet() bool {
	d.chatter(callback, d.s.tr("Führe Dialog-Initialisierung aus"), d.s.tr("Führe Dialog-Initialisierung aus"))
	d.message("DialogInit", nil)
	switch d.bank {
	case BankWrongPIN:
		d.bankSays("9800:Dialog abgebrochen.", "9942:PIN falsch. (4: DialogInit.ProcPrep)")
		d.log(info(callback, "PIN-Fehler erkannt, Meldung der Bank: 9942: PIN falsch."),
			failure(callback, "detected wrong PIN: *** invalid PIN entered []: "))
		d.broken = true
	case BankMissingPIN:
		d.complain(hbciException + d.s.tr("Fehler beim Erstellen der digitalen Signatur") + causedBy + hbciException + d.s.tr("PIN muss mindestens ein Zeichen lang sein"))
		d.broken = true
	default:
		d.chatter("BPDUtil", "BPD cache update state [expired: false, new version: false]", "UPD cache update state [expired: false, new version: false]")
		d.chatter(callback, d.s.tr("Dialog initialisiert - Dialog-ID ist D4711"))
		d.log(info(callback, d.s.tr("Verarbeite Aufträge")))
	}
	return !d.broken
}

// refuse ends the run with an error that Hibiscus foresaw.
func (d *dialog) refuse(message string) {
	d.abort(message, info(worker, message+"\nde.willuhn.util.ApplicationException: "+message+stackTrace))
}

func (d *dialog) crash(message, exception string) {
	d.abort(d.s.tr("Fehler: %s", message), failure(worker, "error while synchronizing\n"+exception+stackTrace))
}

// abort logs the end of a failed run. If another account was to follow, it is
// skipped and the scheduler stops.
func (d *dialog) abort(message string, cause LogRow) {
	d.log(warn(jobGroup, "found errors or synchronization cancelled, mark PIN cache dirty [have error: true, interrupted: false]"),
		info(jobGroup, "closing resources"), cause)
	if !d.last {
		d.s.runScheduler(false)
		d.log(info("SchedulerErrorMessageConsumer", "scheduler configured to stop on synchronization errors, stopping scheduler"),
			info(schedulerService, "stopping scheduler service"),
			info("SynchronizeErrorMessageConsumer", "stop sync on error: true"))
	}
	d.log(info(worker, "updating synchronization status to: ERROR"), failure(console, message))
	d.summarize("Zusammengefasste Warnungen:", d.warnings)
	d.summarize("Zusammengefasste Fehlermeldungen:", d.complaints)
	d.log(info(worker, "stopping synchronization"), info(worker, "finished"), failure(statusBar, message))
}

func (d *dialog) summarize(heading string, messages []string) {
	if len(messages) == 0 {
		return
	}
	rule := info(console, strings.Repeat("*", 53))
	d.log(info(console, ""), rule, info(console, heading))
	for _, message := range messages {
		d.log(info(console, "   "+message))
	}
	d.log(rule)
}

// chatter is the rows that say nothing and fill the ring.
func (d *dialog) chatter(source string, messages ...string) {
	for _, message := range messages {
		if d.account.FetchStatements {
			d.log(info(source, message))
		}
	}
}
