package simulator

import "fmt"

const (
	tanStep     = "TAN2Step7"
	faultyReply = "9050:Die Nachricht enthält Fehler."
)

// answer is what Hibiscus knows of a job once the dialogue is over. The zero
// value is a job whose turn never came.
type answer struct {
	code, text string // the bank's return value
	segment    string // what an error refers to
	global     string // the error of the whole message
	cancelled  bool   // no TAN was given
	bounced    bool   // by the payee's bank
}

var accepted = answer{code: "0020", text: "Auftrag ausgeführt."}

// send is one order's turn: the payee check, its TAN, and the bank's answer.
func (d *dialog) send(t *turn) {
	d.tell(t.step(Reaches))
	name := t.code + "1"
	switch t.bank {
	case BankNameMismatch, BankExecutedUnpaid:
		d.checkPayee(name, false)
		cause := hbciException + d.s.tr("Vorgang abgebrochen, da der oder die Zahlungsempfänger nicht übereinstimmten (VoP)")
		d.breakOff(t, d.s.tr("Fehler beim Speichern der Ergebnisdaten für Job VoPCheck1 im JobResult-Objekt"), cause)
		if t.bank == BankExecutedUnpaid {
			t.answer.code, t.answer.text = "3945", "Freigabe ohne VOP-Bestätigung nicht möglich."
		}
		return
	case BankMismatchApproved:
		d.checkPayee(name, true)
		d.log(info(callback, "adding new vop-auth message to queue [vop-id: VOP"+t.id+"]"))
		d.prepare("VoPAuth1")
	case BankDrop, BankDropUnpaid:
		d.prepare(name)
		d.chatter(callback, d.s.tr("Versende HBCI-Nachricht"), d.s.tr("Warte auf Antwortdaten"))
		if t.bank == BankDrop {
			d.pay(t)
		}
		d.breakOff(t, d.s.tr("Fehler beim Empfangen der Daten vom HBCI-Server "), "java.net.SocketException: Unexpected end of file from server")
		return
	}
	d.exchange(name)
	segment := name
	switch d.tanType(t) {
	case "":
	case TANDecoupled:
		if segment = tanStep; !d.awaitApp(t) {
			return
		}
	default:
		if segment = tanStep; !d.enterTAN(t) {
			return
		}
	}
	switch {
	case t.bank == BankReject:
		d.reject(t, "9210", "Auftrag abgelehnt - Deckung fehlt.", segment)
	case t.bank == BankInstantRejected && t.code == instantCode:
		t.answer = accepted
		t.answer.bounced = true
	default:
		d.pay(t)
		t.answer = accepted
	}
}

func (d *dialog) checkPayee(name string, approve bool) {
	d.prepare("VoPCheck1", name, tanStep)
	d.message("CustomMsg", nil)
	d.log(info(callback, "got VoP single result"), info(callback, "VoP callback needed"),
		info(callback, fmt.Sprint("have VoP result: auto approve: ", approve)))
}

func (d *dialog) reject(t *turn, code, text, segment string) {
	t.answer = answer{code: code, text: text, segment: segment, global: faultyReply}
	d.bankSays(faultyReply, t.answer.status(), t.answer.status())
	if segment == tanStep {
		d.bankSays(t.answer.status())
	}
}

func (d *dialog) breakOff(t *turn, what, cause string) {
	d.broken, t.answer.global = true, cause
	d.complain(hbciException + what + causedBy + cause)
	d.complainAt("aborting current loop because of errors", "manager.HBCIDialog.doJobs(HBCIDialog.java:329)")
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
	d.log(failure(callback, message+" org.kapott.hbci."+caller))
}

func (d *dialog) prepare(names ...string) {
	for _, name := range names {
		d.log(info(callback, d.s.tr("Erstelle Auftragsdaten für Geschäftsvorfall %s", name)))
	}
}

func (d *dialog) exchange(name string) {
	d.prepare(name)
	d.message("CustomMsg", nil)
	d.chatter(callback, d.s.tr("Ergebnisdaten für Geschäftsvorfall %s empfangen", name))
}

// message goes to the bank, unless sign, which may be nil, fails.
func (d *dialog) message(name string, sign func() bool) bool {
	d.chatter(callback, d.s.tr("Erzeuge HBCI-Nachricht %s", name), d.s.tr("signiere HBCI-Nachricht"))
	if sign != nil && !sign() {
		return false
	}
	d.chatter(callback, d.s.tr("Verschlüssele HBCI-Nachricht"), d.s.tr("Versende HBCI-Nachricht"), d.s.tr("Warte auf Antwortdaten"),
		d.s.tr("Warte auf Antwortdaten"), d.s.tr("Entschlüssele Antwortnachricht"), d.s.tr("Überprüfe Signatur der Antwortnachricht"))
	return true
}
