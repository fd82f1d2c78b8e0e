package simulator

import (
	"fmt"
	"slices"
)

const (
	callback      = "HBCICallbackServer"
	passport      = "PassportHandleImpl"
	jobGroup      = "HBCISynchronizeBackend$HBCIJobGroup"
	hbciJob       = "AbstractHBCIJob"
	hbciException = "org.kapott.hbci.exceptions.HBCI_Exception: "
	pushWait      = "120000ms for PushTAN decoupled confirmation from other device"
	unknownError  = "Unbekannter Fehler"
)

// dialog plans the steps of one account's talk with the bank.
type dialog struct {
	batch
	s    *Simulator
	run  *run
	last bool

	broken     bool           // the talk ended early, so no later job reaches the bank
	refusals   map[int]string // by index into orders; an order without one is sent
	complaints []string
	lostOrder  bool
}

func (d *dialog) plan() {
	d.refusals = map[int]string{}
	d.run.log(info(console, " "), info(console, "Synchronisiere Konto: "+d.account.longName()),
		info(console, "Initialisiere Bank-Zugang"), info(passport, "open pin/tan passport"))
	if !d.open() {
		return
	}
	for i, o := range d.orders {
		if d.broken {
			d.refusals[i] = unknownError
		} else if refusal := d.send(o); refusal != "" {
			d.refusals[i] = refusal
		}
	}
	if !d.broken {
		d.exchange("Saldo5")
		d.exchange("KUmsZeit5")
		d.chatter(callback, "Führe Dialog-Ende aus", "Beende Dialog")
		d.message("DialogEnd")
		d.chatter(callback, "Dialog beendet")
	}
	d.run.log(info(console, "Aufträge ausgeführt"))
	d.checkJobs()
	d.run.then(func() {
		if d.broken || len(d.refusals) > 0 || d.lostOrder {
			const message = "Es sind Fehler aufgetreten"
			d.abort(message, refusedRow(message))
		}
	})
	d.run.log(info(jobGroup, "closing resources"))
	d.chatter(passport, "closing pin/tan passport", "pin/tan passport closed")
}

// open plans all that comes before the first order, and reports whether the run goes on.
func (d *dialog) open() bool {
	switch d.s.bank {
	case BankNoPassport:
		const message = "Bitte legen Sie zuerst eine PIN/TAN-Konfiguration an"
		d.run.then(func() { d.abort(message, refusedRow(message)) })
		return false
	case BankCancelled:
		d.run.then(func() {
			d.s.say(d.run, info(worker, "updating synchronization status to: CANCEL"),
				info(console, "Synchronisierung via FinTS/HBCI abgebrochen"), failure(statusBar, "Synchronisierung abgebrochen"))
			d.s.endRun()
		})
		return false
	case BankUnreachable:
		const cause = "Fehler beim Ermitteln einer neuen System-ID"
		d.complain(hbciException + "Fehler beim Senden der HBCI-Nachricht zum Server\nCaused by: java.net.ConnectException: Connection refused")
		d.run.log(failure(passport, "error while opening pin/tan passport\n"+hbciException+"Fehler beim Erzeugen eines HBCIHandler Objektes"+stackTrace))
		d.crash(cause, "org.kapott.hbci.exceptions.ProcessException: "+cause)
		return false
	}

	bankCode, number := nationalParts(d.account.IBAN)
	d.chatter("PinTanConfigFactory", "searching config for konto "+number+", blz: "+bankCode, "found config via account. url: bank.example/fints")
	d.chatter(passport, "[PIN/TAN] url         : bank.example/fints", "[PIN/TAN] blz         : "+bankCode,
		"[PIN/TAN] filter      : Base64", "[PIN/TAN] HBCI version: 300", "[PIN/TAN] using stored tan sec mech: <ask-user>")
	d.chatter(jobGroup, "processing jobs")
	for _, j := range d.jobs {
		d.run.log(info(console, `Führe Geschäftsvorfall aus: "`+j.Name+`"`))
	}
	d.chatter(console, "Führe Aufträge aus...")
	for _, o := range d.orders {
		d.run.log(info(jobGroup, "adding job "+jobName(o)+" to queue"))
	}
	if d.s.bank == BankInstantUnsupported && slices.ContainsFunc(d.orders, func(o Order) bool { return o.Instant }) {
		d.refuseInstant()
		return false
	}
	d.chatter(jobGroup, "adding job SaldoReq to queue", "adding job KUmsAll to queue", "executing jobs")
	d.chatter(callback, "Führe Dialog-Initialisierung aus", "Führe Dialog-Initialisierung aus")
	d.message("DialogInit")
	switch d.s.bank {
	case BankWrongPIN:
		d.bankSays("9800:Dialog abgebrochen.", "9942:PIN falsch. (4: DialogInit.ProcPrep)")
		d.run.log(info(callback, "PIN-Fehler erkannt, Meldung der Bank: 9942: PIN falsch."),
			failure(callback, "detected wrong PIN: *** invalid PIN entered []: "))
		d.broken = true
	case BankMissingPIN:
		d.complain(hbciException + "Fehler beim Erstellen der digitalen Signatur\nCaused by: " + hbciException + "PIN muss mindestens ein Zeichen lang sein")
		d.broken = true
	default:
		d.chatter("BPDUtil", "BPD cache update state [expired: false, new version: false]", "UPD cache update state [expired: false, new version: false]")
		d.chatter(callback, "Dialog initialisiert - Dialog-ID ist D4711", "Verarbeite Aufträge")
	}
	return true
}

// send plans one order's way to the bank, and returns why it stays unsent.
func (d *dialog) send(o Order) (refusal string) {
	const faulty = "9050:Die Nachricht enthält Fehler."
	d.exchange(jobName(o) + "1")
	switch d.s.bank {
	case BankReject:
		const rejected = "9210:Auftrag abgelehnt - Deckung fehlt. (3: CustomMsg.GV.UebSEPA1)"
		d.bankSays(faulty, rejected, rejected)
		return "Fehlermeldung der Bank: \n9210 - Auftrag abgelehnt - Deckung fehlt."
	case BankPushDenied:
		d.run.log(info(callback, "Waiting "+pushWait), info(callback, "Waited "+pushWait+". Continuing process"))
		const denied = "9941:Freigabe abgelehnt. (3: CustomMsg.GV.TAN2Step7)"
		d.bankSays(faulty, denied, denied, denied)
		return "Fehlermeldung der Bank: \n9941 - Freigabe abgelehnt."
	case BankDrop:
		d.run.then(func() { d.s.pay(o) })
		return d.breakOff("Fehler beim Empfangen der Daten vom HBCI-Server ", "java.net.SocketException: Unexpected end of file from server")
	case BankMissingTAN:
		d.run.log(info(callback, "sending TAN message (decoupled: false)"),
			info(callback, "mark job as tan cancelled: aueberweisung:"+o.ID))
		return d.breakOff("Fehler beim Erstellen der digitalen Signatur", hbciException+"TAN muss mindestens ein Zeichen lang sein")
	case BankNameMismatch:
		const cause = "Vorgang abgebrochen, da der oder die Zahlungsempfänger nicht übereinstimmten (VoP)"
		d.run.log(info(callback, "have VoP result: auto approve: false"))
		d.complain(hbciException + cause)
		return cause
	case BankPushWaiting:
		d.run.log(info(callback, "Waiting "+pushWait))
		d.run.steps = append(d.run.steps, step{wait: d.run.approved})
		d.run.log(info(callback, "Waited "+pushWait+". Continuing process"))
	}
	d.run.then(func() { d.s.pay(o) })
	return ""
}

// checkJobs plans how Hibiscus takes the bank's answers in, after the talk has ended.
func (d *dialog) checkJobs() {
	for i, o := range d.orders {
		refusal, refused := d.refusals[i]
		d.check(jobName(o), !refused)
		if refused {
			d.jobFailed("Fehler beim Ausführen des Auftrages an " + o.Name + ": " + refusal)
		} else {
			d.run.then(func() { d.markExecuted(o) })
		}
	}
	if !d.account.FetchStatements {
		return
	}
	if d.check("SaldoReq", !d.broken); d.broken {
		d.jobFailed("Fehler beim Abrufen das Saldos: " + unknownError)
		d.check("KUmsAll", false)
		d.jobFailed("Umsatzabruf fehlgeschlagen: " + unknownError)
		return
	}
	d.chatter("HBCISaldoJob", "saldo fetched successfully")
	d.check("KUmsAll", true)
	d.chatter(console, " ", "  3010: Keine Umsätze vorhanden.", " ")
	d.chatter("HBCIUmsatzJob", "merge window: not set", "fetching of not-booked (vorgemerkte) entries disabled", "umsatz list fetched successfully")
	d.run.then(func() { d.s.fetchStatement(d.account.ID) })
}

func (d *dialog) refuseInstant() {
	const cause = "Geschäftsvorfall InstUebSEPA wird nicht unterstützt, evtl. andere HBCI-Version benutzen"
	for _, o := range d.orders {
		d.check(jobName(o), false)
		if o.Instant {
			d.jobFailed("Auftragsart nicht unterstützt")
		} else {
			d.jobFailed("Fehler beim Ausführen des Auftrages an " + o.Name + ": " + unknownError)
		}
	}
	d.crash(cause, hbciException+"Fehler beim Erzeugen des Jobs InstUebSEPA\nCaused by: org.kapott.hbci.exceptions.JobNotSupportedException: "+cause)
}

func jobName(o Order) string {
	if o.Instant {
		return "InstUebSEPA"
	}
	return "UebSEPA"
}

// check logs "executed: true" for a job of any kind, as Hibiscus does: only the
// row with an order's id says that it was sent.
func (d *dialog) check(name string, ok bool) {
	d.chatter(jobGroup, "executing check for job "+name)
	d.chatter(hbciJob, fmt.Sprintf("execution state: tan needed: false, tan-cancel: false, executed: %t, success status: %[1]t, error status: false", ok),
		"global status: ", "job status: ")
	if ok {
		d.chatter(hbciJob, "retval[0]: 0020 - OK.", "mark job executed [executed: true, status: OK]")
	}
}

func (d *dialog) jobFailed(message string) {
	d.run.log(info(hbciJob, "mark job failed"), info(console, message), warn(jobGroup, message))
}

func (d *dialog) breakOff(what, cause string) (refusal string) {
	d.broken = true
	d.complain(hbciException + what + "\nCaused by: " + cause)
	d.complain("aborting current loop because of errors")
	return "Fehlermeldung der Bank: \n" + cause
}

func (d *dialog) crash(message, exception string) {
	d.run.then(func() {
		d.abort("Fehler: "+message, failure(worker, "error while synchronizing\n"+exception+stackTrace))
	})
}

func refusedRow(message string) LogRow {
	return info(worker, message+"\nde.willuhn.util.ApplicationException: "+message+stackTrace)
}

func (d *dialog) bankSays(messages ...string) {
	for _, message := range messages {
		d.complainAt("Meldung der Bank: "+message, "status.HBCIStatus.addRetVal(HBCIStatus.java:72)")
	}
}

func (d *dialog) complain(message string) {
	d.complainAt(message, "manager.HBCIUtils.log(HBCIUtils.java:1628)")
}

func (d *dialog) complainAt(message, caller string) {
	d.complaints = append(d.complaints, message)
	d.run.log(failure(callback, message+" org.kapott.hbci."+caller))
}

func (d *dialog) exchange(name string) {
	d.chatter(callback, "Erstelle Auftragsdaten für Geschäftsvorfall "+name)
	d.message("CustomMsg")
	d.chatter(callback, "Ergebnisdaten für Geschäftsvorfall "+name+" empfangen")
}

func (d *dialog) message(name string) {
	d.chatter(callback, "Erzeuge HBCI-Nachricht "+name, "signiere HBCI-Nachricht", "Verschlüssele HBCI-Nachricht",
		"Versende HBCI-Nachricht", "Warte auf Antwortdaten", "Warte auf Antwortdaten",
		"Entschlüssele Antwortnachricht", "Überprüfe Signatur der Antwortnachricht")
}

// chatter is the rows that say nothing and fill the ring.
func (d *dialog) chatter(source string, messages ...string) {
	for _, message := range messages {
		if d.account.FetchStatements {
			d.run.log(info(source, message))
		}
	}
}
