package synclog

import "github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"

var (
	thisOrder = lang.New("this order", "diesen Auftrag")
	anOrder   = lang.New("an order", "einen Auftrag")

	inThisSync   = lang.New("Perhaps another order – %s", "Vielleicht ein anderer Auftrag – %s")
	whoseUnknown = lang.New(
		"The log does not tell whether that concerns this order.",
		"Ob das diesen Auftrag betrifft, zeigt das Log nicht.")
	findOutWhose = lang.New(
		`Before you change any order, see which one it is in the account's "Protokoll" in Hibiscus.`,
		"Vor jeder Änderung in Hibiscus im Protokoll des Kontos nachsehen, welcher Auftrag es ist.")
	checkAccount = lang.New(
		"Before the next sync sends anything again, check the account.",
		"Das Konto prüfen, bevor die nächste Synchronisierung etwas erneut sendet.")
	checkThenDelete = lang.New(
		"Before the next sync sends it again, check the account, and delete the order if it was paid.",
		"Das Konto prüfen, bevor die nächste Synchronisierung ihn erneut sendet, und den Auftrag löschen, falls er bezahlt ist.")
	checkBooked = lang.New(
		"Before you count it as paid, check the account.",
		"Das Konto prüfen, bevor die Zahlung als erledigt gilt.")

	// SchedulerHasStopped says what a stopped scheduler means, and the cure.
	SchedulerHasStopped = lang.New(
		"Hibiscus's scheduler has stopped, so no sync starts by itself. Start it again in Hibiscus, or restart Hibiscus.",
		"Der Scheduler von Hibiscus ist angehalten; von selbst startet keine Synchronisierung. Den Scheduler oder Hibiscus neu starten.")
)

// telling is how a fate is told.
type telling struct {
	cause   Cause
	refused bool // as an order's own, it proves that the order was not paid
	heading lang.Text
	// happened may have a %s, for this order or for any.
	happened lang.Text
	step     lang.Text
	// unsureStep replaces a step that would do harm to the wrong order.
	unsureStep lang.Text
}

var tellings = [fateCount]telling{
	dropped: {cause: LineDropped, step: checkThenDelete, unsureStep: checkAccount,
		heading: lang.New("The line dropped: the bank may have paid", "Verbindung abgebrochen: vielleicht bezahlt"),
		happened: lang.New("The line dropped while Hibiscus was sending %s, so the bank may have the order already.",
			"Die Verbindung brach ab, während Hibiscus %s sendete; die Bank kann ihn bereits haben.")},
	notRecorded: {cause: NotRecorded, step: checkThenDelete, unsureStep: checkAccount,
		heading: lang.New("Probably paid, but not marked as sent", "Wohl bezahlt, aber nicht als gesendet markiert"),
		happened: lang.New("Hibiscus sent %s but could not mark it as sent, so the bank may have the order already.",
			"Hibiscus hat %s gesendet, konnte das aber nicht vermerken; die Bank kann ihn bereits haben.")},
	approvedLate: {cause: AppApproval, step: checkThenDelete, unsureStep: checkAccount,
		heading: lang.New("Not confirmed in time: the bank may still pay", "Nicht rechtzeitig freigegeben: vielleicht doch bezahlt"),
		happened: lang.New("Hibiscus stopped waiting for the approval of %s in the bank's app. A later approval may still pay it.",
			"Hibiscus wartet nicht mehr auf die Freigabe für %s in der App der Bank. Eine spätere Freigabe kann ihn noch ausführen.")},
	noClearAnswer: {cause: UnclearAnswer, step: checkThenDelete, unsureStep: checkAccount,
		heading: lang.New("No clear answer: the bank may have paid", "Keine klare Antwort: vielleicht bezahlt"),
		happened: lang.New("The log has no clear answer to %s, so the bank may have the order already.",
			"Das Log enthält keine klare Antwort auf %s; die Bank kann ihn bereits haben.")},
	awaitsApp: {cause: AppApproval,
		heading:  lang.New("Confirm in your bank's app now", "Jetzt in der App der Bank freigeben"),
		happened: lang.New("Hibiscus is waiting for approval in the bank's app.", "Hibiscus wartet auf die Freigabe in der App der Bank."),
		step:     lang.New("Approve it there now; the sync then goes on by itself.", "Jetzt dort freigeben; die Synchronisierung läuft dann von selbst weiter.")},
	awaitsTAN: {cause: TAN,
		heading:  lang.New("Enter the TAN now", "Jetzt die TAN eingeben"),
		happened: lang.New("Hibiscus is waiting for a TAN.", "Hibiscus wartet auf eine TAN."),
		step: lang.New("The owner enters it where Hibiscus asks for it, never in a chat.",
			"Die TAN dort eingeben, wo Hibiscus danach fragt, nie in einem Chat.")},
	markedUnpaid: {cause: PayeeCheck, refused: true, unsureStep: checkBooked,
		heading: lang.New("Marked as sent, but not paid", "Als gesendet markiert, aber nicht bezahlt"),
		happened: lang.New("Hibiscus marks %s as sent, but the bank did not pay it: the payee's name does not match the IBAN, or could not be checked.",
			"Hibiscus führt %s als gesendet, doch die Bank hat nicht gezahlt: Der Name passt nicht zur IBAN oder war nicht prüfbar."),
		step: lang.New("Check both with the payee, then make a new order with the right name.",
			"Beides beim Empfänger prüfen und einen neuen Auftrag mit dem richtigen Namen anlegen.")},
	payeeCheck: {cause: PayeeCheck, refused: true, unsureStep: findOutWhose,
		heading: lang.New("The bank could not confirm the payee's name", "Die Bank konnte den Empfängernamen nicht bestätigen"),
		happened: lang.New("The bank's check stopped %s: the payee's name does not match the IBAN exactly, or could not be checked. It holds up later orders in every sync.",
			"Die Prüfung der Bank hat %s gestoppt: Der Name passt nicht genau zur IBAN oder war nicht prüfbar. Er hält bei jeder Synchronisierung spätere Aufträge auf."),
		step: lang.New("Check both with the payee, then delete the order and make it again with the right name.",
			"Beides beim Empfänger prüfen, dann den Auftrag löschen und mit dem richtigen Namen neu anlegen.")},
	unconfirmed: {cause: Unconfirmed, step: checkBooked,
		heading: lang.New("Marked as sent, but not confirmed", "Als gesendet markiert, aber nicht bestätigt"),
		happened: lang.New("Hibiscus marks %s as sent, but the bank's answer does not confirm it.",
			"Hibiscus führt %s als gesendet, doch die Antwort der Bank bestätigt das nicht.")},
	mismatchSent: {cause: PayeeMismatch,
		heading: lang.New("Sent, though a payee's name was not confirmed", "Gesendet, obwohl ein Empfängername nicht bestätigt wurde"),
		happened: lang.New("For %s the bank could not confirm that the name matches the IBAN. Hibiscus is set to send all the same, and did.",
			"Für %s konnte die Bank nicht bestätigen, dass der Name zur IBAN passt. Hibiscus hat ihn laut Einstellung trotzdem gesendet."),
		step: lang.New("Check the IBAN with the payee now, and call the bank if it is wrong.",
			"Die IBAN jetzt beim Empfänger prüfen und die Bank anrufen, falls sie falsch ist.")},
	wrongPIN: {cause: WrongPIN,
		heading:  lang.New("The bank refused the PIN", "Die Bank hat die PIN abgelehnt"),
		happened: lang.New("The bank says that the PIN is wrong or locked.", "Laut Bank ist die PIN falsch oder gesperrt."),
		step: lang.New(`Correct it in Hibiscus under "Bank-Zugänge verwalten" before the next sync: more tries can lock the access.`,
			"Vor der nächsten Synchronisierung unter „Bank-Zugänge verwalten“ korrigieren: Weitere Versuche können den Zugang sperren.")},
	noSecret: {cause: TAN,
		heading:  lang.New("A PIN or TAN is missing", "Eine PIN oder TAN fehlt"),
		happened: lang.New("A PIN or TAN is missing: Hibiscus has none, or asked for one and got none.", "Eine PIN oder TAN fehlt: Hibiscus hat keine oder hat auf Nachfrage keine erhalten."),
		step: lang.New(`Check the bank access, its PIN and its TAN method in Hibiscus under "Bank-Zugänge verwalten", then sync.`,
			"Bank-Zugang, PIN und TAN-Verfahren unter „Bank-Zugänge verwalten“ prüfen und synchronisieren.")},
	wrongTAN: {cause: TAN, refused: true,
		heading:  lang.New("The bank refused the TAN", "Die Bank hat die TAN abgelehnt"),
		happened: lang.New("The bank refused the TAN for %s.", "Die Bank hat die TAN für %s abgelehnt."),
		step: lang.New("Sync again and enter the new TAN with care: more wrong ones can lock the access.",
			"Erneut synchronisieren und die neue TAN sorgfältig eingeben: Weitere Fehler können den Zugang sperren.")},
	noInstant: {cause: NoInstant, refused: true, unsureStep: findOutWhose,
		heading: lang.New("The bank offers no instant payment", "Die Bank bietet keine Echtzeitüberweisung an"),
		happened: lang.New("The bank offers no instant payment for %s, which blocks its account in every sync.",
			"Die Bank bietet für %s keine Echtzeitüberweisung an; er blockiert sein Konto bei jeder Synchronisierung."),
		step: lang.New("To pay, delete it and make an ordinary transfer.", "Den Auftrag löschen und als normale Überweisung neu anlegen.")},
	notOffered: {cause: NotOffered, refused: true, unsureStep: findOutWhose,
		heading: lang.New("The bank does not offer this kind of order", "Die Bank bietet diese Auftragsart nicht an"),
		happened: lang.New("The bank does not take %s through Hibiscus, and it blocks its account in every sync.",
			"Die Bank nimmt %s über Hibiscus nicht an; er blockiert sein Konto bei jeder Synchronisierung."),
		step: lang.New("Delete the order, and pay another way.", "Den Auftrag löschen und auf anderem Weg zahlen.")},
	overLimit: {cause: OverLimit, refused: true, unsureStep: findOutWhose,
		heading: lang.New("Over Hibiscus's limit for an order", "Über dem Auftragslimit von Hibiscus"),
		happened: lang.New("Hibiscus does not send %s, as it is over its limit. It blocks its account in every sync.",
			"Hibiscus sendet %s nicht, weil er über dem Auftragslimit liegt. Er blockiert sein Konto bei jeder Synchronisierung."),
		step: lang.New("Delete the order, or raise the limit in Hibiscus.", "Den Auftrag löschen oder das Limit in Hibiscus erhöhen.")},
	instantRejected: {cause: InstantRejected, refused: true, unsureStep: findOutWhose,
		heading:  lang.New("The instant payment was rejected", "Die Echtzeitüberweisung wurde abgelehnt"),
		happened: lang.New("One of the banks rejected %s as an instant payment.", "Eine der Banken hat %s als Echtzeitüberweisung abgelehnt."),
		step: lang.New("Every sync sends it again, so delete it and make an ordinary transfer.",
			"Jede Synchronisierung sendet ihn erneut: löschen und als normale Überweisung neu anlegen.")},
	noFunds: {cause: BankRefused, refused: true, unsureStep: findOutWhose,
		heading:  lang.New("The bank refused: insufficient funds", "Die Bank hat abgelehnt: Deckung fehlt"),
		happened: lang.New("The bank refused %s for lack of funds.", "Die Bank hat %s mangels Deckung abgelehnt."),
		step: lang.New("Every sync sends it again, so top up the account or delete the order.",
			"Jede Synchronisierung sendet ihn erneut: das Konto auffüllen oder den Auftrag löschen.")},
	refused: {cause: BankRefused, refused: true, unsureStep: findOutWhose,
		heading:  lang.New("The bank refused", "Die Bank hat abgelehnt"),
		happened: lang.New("The bank refused %s.", "Die Bank hat %s abgelehnt."),
		step: lang.New("Every sync sends it again, so remove the cause or delete the order.",
			"Jede Synchronisierung sendet ihn erneut: die Ursache beheben oder den Auftrag löschen.")},
	messageRefused: {cause: BankRefused,
		heading:  lang.New("The bank refused", "Die Bank hat abgelehnt"),
		happened: lang.New("The bank refused a request from Hibiscus.", "Die Bank hat eine Anfrage von Hibiscus abgelehnt."),
		step:     lang.New("Read its answer in Hibiscus's log before the next sync.", "Vor der nächsten Synchronisierung ihre Antwort im Log von Hibiscus lesen.")},
	loginUnapproved: {cause: AppApproval,
		heading: lang.New("The sign-in was not confirmed in the bank's app", "Die Anmeldung wurde in der App nicht freigegeben"),
		happened: lang.New("Hibiscus's sign-in at the bank was not approved in the bank's app.",
			"Die Anmeldung von Hibiscus wurde in der App der Bank nicht freigegeben."),
		step: lang.New("Sync again, and approve it there.", "Erneut synchronisieren und dort freigeben.")},
	unreachable: {cause: BankUnreachable,
		heading:  lang.New("The bank is unreachable", "Die Bank ist nicht erreichbar"),
		happened: lang.New("The bank is unreachable.", "Die Bank ist nicht erreichbar."),
		step:     lang.New("Check Hibiscus's connection, and sync again later.", "Die Verbindung von Hibiscus prüfen und später erneut synchronisieren.")},
	blocked: {cause: Blocked,
		heading: lang.New("Held up by another failure", "Durch einen anderen Fehler aufgehalten"),
		happened: lang.New("Hibiscus did not get to %s, because another order or account failed before it.",
			"Hibiscus hat %s nicht gesendet, weil vorher ein anderer Auftrag oder ein anderes Konto fehlschlug."),
		step: lang.New("Leave this order as it is: once that failure is settled, a sync sends it. Hibiscus's log shows what failed.",
			"Diesen Auftrag so lassen: Ist der Fehler behoben, sendet ihn die nächste Synchronisierung. Den Fehler zeigt das Log von Hibiscus.")},
	optionOff: {cause: LeftOut,
		heading: lang.New("Hibiscus does not send from this account", "Hibiscus sendet von diesem Konto nicht"),
		happened: lang.New("The sync did not take it up: most likely the account's sync option for transfers is off. An offline or disabled account never sends.",
			"Die Synchronisierung hat ihn nicht berücksichtigt: Vermutlich ist das Senden für das Konto aus. Offline-Konten und deaktivierte Konten senden nie."),
		step: lang.New(`Turn on "Überfällige SEPA-Überweisungen absenden" under "Konten verwalten" in Hibiscus, then sync.`,
			"Unter „Konten verwalten“ „Überfällige SEPA-Überweisungen absenden“ einschalten und synchronisieren.")},
	missed: {cause: LeftOut,
		heading:  lang.New("Not sent yet", "Noch nicht gesendet"),
		happened: lang.New("The sync did not take it up.", "Die Synchronisierung hat ihn nicht berücksichtigt."),
		step:     lang.New("Start another sync.", "Erneut synchronisieren.")},
}
