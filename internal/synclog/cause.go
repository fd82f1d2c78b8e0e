package synclog

import "github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"

// Cause is a stable word for what kept an order from going out.
type Cause string

// The causes.
const (
	LineDropped     Cause = "line_dropped"
	PayeeCheck      Cause = "payee_check"
	WrongPIN        Cause = "wrong_pin"
	TAN             Cause = "tan"
	NoInstant       Cause = "no_instant"
	BankRefused     Cause = "bank_refused"
	BankUnreachable Cause = "bank_unreachable"
	AppApproval     Cause = "app_approval"
	LeftOut         Cause = "left_out"
)

// Where several show, the first one is told: it is the graver or the more exact.
var causes = [...]struct {
	cause Cause
	signs []string
	text  lang.Text
}{
	{LineDropped, []string{"Fehler beim Empfangen der Daten", "unable to mark job as executed"}, lang.New(
		"The line dropped before the bank's answer was recorded, so the bank may have the order already.",
		"Die Verbindung brach ab, bevor die Antwort der Bank vermerkt war; die Bank kann den Auftrag bereits haben.")},
	{PayeeCheck, []string{"have VoP result: auto approve: false"}, lang.New(
		"The bank found that the payee's name does not match the IBAN exactly. Check both with the payee, delete the order and make it again with the right name.",
		"Der Name des Empfängers passt laut Bank nicht genau zur IBAN. Beides prüfen, den Auftrag löschen und mit dem richtigen Namen neu anlegen.")},
	{WrongPIN, []string{"detected wrong PIN"}, lang.New(
		"The bank says that the PIN is wrong. Correct it in Hibiscus under \"Bank-Zugänge verwalten\" before the next sync: more tries can lock the access.",
		"Laut Bank ist die PIN falsch. Vor der nächsten Synchronisierung unter „Bank-Zugänge verwalten“ korrigieren: Weitere Versuche können den Zugang sperren.")},
	{TAN, []string{"PIN/TAN-Konfiguration an", "PIN muss mindestens", "TAN muss mindestens", "mark job as tan cancelled", "no TAN handler", "no tan handlers", "no valid PIN/TAN passport", "invalid TAN message"}, lang.New(
		"A PIN or TAN is missing. Set up the bank access, its PIN and a TAN method in Hibiscus under \"Bank-Zugänge verwalten\".",
		"Eine PIN oder TAN fehlt. Bank-Zugang, PIN und TAN-Verfahren unter „Bank-Zugänge verwalten“ einrichten.")},
	{NoInstant, []string{"InstUebSEPA wird nicht unterstützt", "Fehler beim Erzeugen des Jobs InstUebSEPA"}, lang.New(
		"The bank offers no instant payment here. An instant order blocks everything on its account, in every sync, until it is deleted: delete it and make an ordinary transfer.",
		"Die Bank bietet hier keine Echtzeitüberweisung an. Ein solcher Auftrag blockiert sein Konto bei jeder Synchronisierung: löschen und als normale Überweisung neu anlegen.")},
	{BankRefused, []string{"Meldung der Bank: 9"}, lang.New(
		"The bank refused an order. Every sync sends it again, so remove the cause or delete the order.",
		"Die Bank hat einen Auftrag abgelehnt. Jede Synchronisierung sendet ihn erneut: die Ursache beheben oder den Auftrag löschen.")},
	{BankUnreachable, []string{"Fehler beim Senden der HBCI-Nachricht"}, lang.New(
		"The bank is unreachable. Check Hibiscus's connection, and sync again later.",
		"Die Bank ist nicht erreichbar. Die Verbindung von Hibiscus prüfen und später erneut synchronisieren.")},
	{AppApproval, []string{"ms for PushTAN decoupled confirmation"}, lang.New(
		"Hibiscus is waiting for approval in the bank's app. Approve it there now; the sync then goes on by itself.",
		"Hibiscus wartet auf die Freigabe in der App der Bank. Jetzt dort freigeben; die Synchronisierung läuft dann von selbst weiter.")},
}

var optionOff = lang.New(
	"The sync did not take it up: most likely the account's sync option for transfers is off. Turn on \"Überfällige SEPA-Überweisungen absenden\" under \"Konten verwalten\" in Hibiscus, then sync. An offline or disabled account never sends.",
	"Die Synchronisierung hat ihn nicht berücksichtigt: Vermutlich ist für das Konto „Überfällige SEPA-Überweisungen absenden“ aus. Unter „Konten verwalten“ einschalten und synchronisieren. Offline-Konten und deaktivierte Konten senden nie.")

// SchedulerHasStopped says what a stopped scheduler means, and the cure.
var SchedulerHasStopped = lang.New(
	"Hibiscus's scheduler has stopped, so no sync starts by itself. Start it again in Hibiscus, or restart Hibiscus.",
	"Der Scheduler von Hibiscus ist angehalten; von selbst startet keine Synchronisierung. Den Scheduler oder Hibiscus neu starten.")
