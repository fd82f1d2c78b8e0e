// Package words puts verdicts into English and German.
package words

import (
	"cmp"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// News is all that there is to say of a finding.
type News struct{ Heading, Happened, NextStep lang.Text }

// SchedulerStopped says what a stopped scheduler means, and the cure.
var SchedulerStopped = lang.New(
	"Hibiscus's scheduler has stopped, so no sync starts by itself. Start it again in Hibiscus, or restart Hibiscus.",
	"Der Scheduler von Hibiscus ist angehalten; von selbst startet keine Synchronisierung. Den Scheduler oder Hibiscus neu starten.")

// BankSaid frames the quote from [synclog.Finding.BankSaid], if there is one.
func BankSaid(quote string) lang.Text {
	if quote == "" {
		return lang.Text{}
	}
	return lang.New(`The bank said: "%s"`, "Meldung der Bank: „%s“").With(quote)
}

// Progress says what is going on in a sync, for a client that waits.
func Progress(run *synclog.Run) string {
	switch waiting := run.Waiting(); {
	case waiting.Waiting:
		return tellings[waiting.Detail].happened.English
	case run.MayHaveSynced():
		return "Hibiscus is synchronizing with the bank."
	}
	return "Waiting for Hibiscus to start the sync."
}

// Cause words a finding. held is true for an order that no sync sends until
// someone says "send again", and false for one that every sync sends.
//
// A finding with only Cause and Outcome is taken for the order's own. An
// accepted order without a cause has no news.
func Cause(f synclog.Finding, held bool) News {
	if f.Detail == synclog.NoDetail {
		f.Detail, f.Own = likelyDetail(f), true
	}
	t := tellings[f.Detail]
	news := News{t.heading, t.happened, t.step}
	if strings.Contains(t.happened.English, "%s") {
		subject := anOrder
		if f.Own {
			subject = thisOrder
		}
		news.Happened = t.happened.With(subject)
	}
	if held {
		news.NextStep = cmp.Or(t.heldStep, t.step)
	} else {
		news.Happened = lang.Join(news.Happened, t.blocks)
	}
	if !f.Own && !f.Waiting {
		news.Happened = lang.Join(news.Happened, whoseUnknown)
	}
	if !f.Own && !t.unsureStep.IsZero() {
		news.Heading = perhapsAnother.With(t.heading)
		if !held {
			news.NextStep = t.unsureStep
		} else if !f.Suspect() {
			news.NextStep = findOutThenSend
		}
	}
	// Such a cause sounds unpaid, but lost rows may hide an attempt that paid.
	if f.Outcome == synclog.MayHavePaid && !f.Suspect() && !f.Waiting && f.Detail != synclog.WarningsOnly && f.Detail != synclog.MismatchSent {
		news.Happened = lang.Join(news.Happened, notRuledOut)
		if f.Detail == synclog.MarkedUnpaid {
			news.NextStep = checkBooked
		} else if held {
			news.Heading, news.NextStep = perhapsPaid.With(news.Heading), checkThenSend
		}
	}
	return news
}

// likelyDetail stands in for a detail that a restart has lost.
func likelyDetail(f synclog.Finding) synclog.Detail {
	switch {
	case f.Cause == synclog.TAN && f.Outcome == synclog.Untried:
		return synclog.NoAccess
	case f.Cause == synclog.AppApproval && f.Outcome != synclog.MayHavePaid:
		return synclog.LoginUnapproved
	case f.Cause != "":
		return cmp.Or(usualDetails[f.Cause], synclog.NoClearAnswer)
	case f.Outcome == synclog.MayHavePaid:
		return synclog.NoClearAnswer
	case f.Outcome == synclog.Accepted:
		return synclog.NoDetail
	}
	return synclog.Missed
}

var usualDetails = map[synclog.Cause]synclog.Detail{
	synclog.LineDropped:     synclog.Dropped,
	synclog.NotRecorded:     synclog.SentUnmarked,
	synclog.AppApproval:     synclog.ApprovedLate,
	synclog.PayeeCheck:      synclog.NameMismatch,
	synclog.Unconfirmed:     synclog.WarningsOnly,
	synclog.PayeeMismatch:   synclog.MismatchSent,
	synclog.WrongPIN:        synclog.PINRefused,
	synclog.TAN:             synclog.NoTAN,
	synclog.NoInstant:       synclog.InstantUnsupported,
	synclog.NotOffered:      synclog.KindUnsupported,
	synclog.OverLimit:       synclog.AboveLimit,
	synclog.InstantRejected: synclog.InstantBounced,
	synclog.BankRefused:     synclog.Refused,
	synclog.BankUnreachable: synclog.Unreachable,
	synclog.Blocked:         synclog.HeldUp,
	synclog.LeftOut:         synclog.OptionOff,
}

var (
	thisOrder = lang.New("this order", "diesen Auftrag")
	anOrder   = lang.New("an order", "einen Auftrag")

	perhapsAnother = lang.New("Perhaps another order – %s", "Vielleicht ein anderer Auftrag – %s")
	perhapsPaid    = lang.New("%s – it may be paid all the same", "%s – vielleicht trotzdem bezahlt")
	whoseUnknown   = lang.New("The log does not tell which order that concerns.", "Welchen Auftrag das betrifft, zeigt das Log nicht.")
	notRuledOut    = lang.New("The log does not rule out that it was paid.", "Dass er bezahlt wurde, schließt das Log nicht aus.")
	blocksAccount  = lang.New("It blocks its account in every sync.", "Er blockiert sein Konto bei jeder Synchronisierung.")

	findOutWhose = lang.New(
		`Before you change any order, see which one it is in the account's "Protokoll" in Hibiscus.`,
		"Vor jeder Änderung in Hibiscus im Protokoll des Kontos nachsehen, welcher Auftrag es ist.")
	findOutThenSend = lang.New(
		`Before you send it again, see what failed in the account's "Protokoll" in Hibiscus.`,
		"Vor dem erneuten Senden in Hibiscus im Protokoll des Kontos nachsehen, was fehlschlug.")
	checkAccount = lang.New(
		"Before the next sync sends anything again, check the account.",
		"Das Konto prüfen, bevor die nächste Synchronisierung etwas erneut sendet.")
	checkThenDelete = lang.New(
		"Before the next sync sends it again, check the account, and delete the order if it was paid.",
		"Das Konto prüfen, bevor die nächste Synchronisierung ihn erneut sendet, und den Auftrag löschen, falls er bezahlt ist.")
	checkThenSend = lang.New(
		"Check the account, and send it again only if it was not paid.",
		"Das Konto prüfen und den Auftrag nur erneut senden, wenn er nicht bezahlt ist.")
	checkBooked = lang.New(
		"Before you count it as paid, check the account.",
		"Das Konto prüfen, bevor die Zahlung als erledigt gilt.")
	sendAgain    = lang.New("Send it again.", "Den Auftrag erneut senden.")
	makeOrdinary = lang.New("To pay, delete it and make an ordinary transfer.", "Den Auftrag löschen und als normale Überweisung neu anlegen.")
)

// telling is how a detail is told.
type telling struct {
	heading lang.Text
	// happened may have a %s, for this order or for any.
	happened lang.Text
	// blocks is the harm that the order does unless it is held.
	blocks lang.Text
	// heldStep replaces step for a held order, and unsureStep where step
	// would do harm to the wrong order.
	step, heldStep, unsureStep lang.Text
}

var tellings = map[synclog.Detail]telling{
	synclog.Dropped: {
		heading: lang.New("The line dropped: the bank may have paid", "Verbindung abgebrochen: vielleicht bezahlt"),
		happened: lang.New("The line dropped while Hibiscus was sending %s, so the bank may have the order already.",
			"Die Verbindung brach ab, während Hibiscus %s sendete; die Bank kann ihn bereits haben."),
		step:       checkThenDelete,
		unsureStep: checkAccount,
		heldStep:   checkThenSend,
	},
	synclog.SentUnmarked: {
		heading: lang.New("Probably paid, but not marked as sent", "Wohl bezahlt, aber nicht als gesendet markiert"),
		happened: lang.New("Hibiscus sent %s but could not mark it as sent, so the bank may have the order already.",
			"Hibiscus hat %s gesendet, konnte das aber nicht vermerken; die Bank kann ihn bereits haben."),
		step:       checkThenDelete,
		unsureStep: checkAccount,
		heldStep:   checkThenSend,
	},
	synclog.ApprovedLate: {
		heading: lang.New("Not confirmed in time: the bank may still pay", "Nicht rechtzeitig freigegeben: vielleicht doch bezahlt"),
		happened: lang.New("Hibiscus stopped waiting for the approval of %s in the bank's app. A later approval may still pay it.",
			"Hibiscus wartet nicht mehr auf die Freigabe für %s in der App der Bank. Eine spätere Freigabe kann ihn noch ausführen."),
		step:       checkThenDelete,
		unsureStep: checkAccount,
		heldStep: lang.New("Check the account. If it was not paid, reject the old approval in the bank's app before you send it again.",
			"Das Konto prüfen. Ist er nicht bezahlt, vor dem erneuten Senden die alte Freigabe in der App der Bank ablehnen."),
	},
	synclog.NoClearAnswer: {
		heading: lang.New("No clear answer: the bank may have paid", "Keine klare Antwort: vielleicht bezahlt"),
		happened: lang.New("The log has no clear answer to %s, so the bank may have the order already.",
			"Das Log enthält keine klare Antwort auf %s; die Bank kann ihn bereits haben."),
		step:       checkThenDelete,
		unsureStep: checkAccount,
		heldStep:   checkThenSend,
	},
	synclog.AwaitsApp: {
		heading:  lang.New("Confirm in your bank's app now", "Jetzt in der App der Bank freigeben"),
		happened: lang.New("Hibiscus is waiting for approval in the bank's app.", "Hibiscus wartet auf die Freigabe in der App der Bank."),
		step:     lang.New("Approve it there now; the sync then goes on by itself.", "Jetzt dort freigeben; die Synchronisierung läuft dann von selbst weiter."),
	},
	synclog.AwaitsTAN: {
		heading:  lang.New("Enter the TAN now", "Jetzt die TAN eingeben"),
		happened: lang.New("Hibiscus is waiting for a TAN.", "Hibiscus wartet auf eine TAN."),
		step: lang.New("The owner enters it where Hibiscus asks for it, never in a chat.",
			"Die TAN dort eingeben, wo Hibiscus danach fragt, nie in einem Chat."),
	},
	synclog.MarkedUnpaid: {
		heading: lang.New("Marked as sent, but not paid", "Als gesendet markiert, aber nicht bezahlt"),
		happened: lang.New("Hibiscus marks %s as sent, but the bank did not pay it: the payee's name does not match the IBAN, or could not be checked.",
			"Hibiscus führt %s als gesendet, doch die Bank hat nicht gezahlt: Der Name passt nicht zur IBAN oder war nicht prüfbar."),
		step: lang.New("Check both with the payee, then make a new order with the right name.",
			"Beides beim Empfänger prüfen und einen neuen Auftrag mit dem richtigen Namen anlegen."),
		unsureStep: checkBooked,
	},
	synclog.NameMismatch: {
		heading: lang.New("The bank could not confirm the payee's name", "Die Bank konnte den Empfängernamen nicht bestätigen"),
		happened: lang.New("The bank's check stopped %s: the payee's name does not match the IBAN exactly, or could not be checked.",
			"Die Prüfung der Bank hat %s gestoppt: Der Name passt nicht genau zur IBAN oder war nicht prüfbar."),
		step: lang.New("Check both with the payee, then delete the order and make it again with the right name.",
			"Beides beim Empfänger prüfen, dann den Auftrag löschen und mit dem richtigen Namen neu anlegen."),
		unsureStep: findOutWhose,
		blocks:     lang.New("It holds up later orders in every sync.", "Er hält bei jeder Synchronisierung spätere Aufträge auf."),
	},
	synclog.WarningsOnly: {
		heading: lang.New("Marked as sent, but not confirmed", "Als gesendet markiert, aber nicht bestätigt"),
		happened: lang.New("Hibiscus marks %s as sent, but the bank's answer does not confirm it.",
			"Hibiscus führt %s als gesendet, doch die Antwort der Bank bestätigt das nicht."),
		step: checkBooked,
	},
	synclog.MismatchSent: {
		heading: lang.New("Sent, though a payee's name was not confirmed", "Gesendet, obwohl ein Empfängername nicht bestätigt wurde"),
		happened: lang.New("For %s the bank could not confirm that the name matches the IBAN. Hibiscus is set to send all the same, and did.",
			"Für %s konnte die Bank nicht bestätigen, dass der Name zur IBAN passt. Hibiscus hat ihn laut Einstellung trotzdem gesendet."),
		step: lang.New("Check the IBAN with the payee now, and call the bank if it is wrong.",
			"Die IBAN jetzt beim Empfänger prüfen und die Bank anrufen, falls sie falsch ist."),
	},
	synclog.PINRefused: {
		heading:  lang.New("The bank refused the PIN", "Die Bank hat die PIN abgelehnt"),
		happened: lang.New("The bank says that the PIN is wrong or locked.", "Laut Bank ist die PIN falsch oder gesperrt."),
		step: lang.New(`Correct it in Hibiscus under "Bank-Zugänge verwalten" before the next sync: more tries can lock the access.`,
			"Vor der nächsten Synchronisierung unter „Bank-Zugänge verwalten“ korrigieren: Weitere Versuche können den Zugang sperren."),
		heldStep: lang.New(`Correct it in Hibiscus under "Bank-Zugänge verwalten" before any sync, as more tries can lock the access. Then send the order again.`,
			"Vor jeder Synchronisierung unter „Bank-Zugänge verwalten“ korrigieren: Weitere Versuche können den Zugang sperren. Dann den Auftrag erneut senden."),
	},
	synclog.NoAccess: {
		heading:  lang.New("The bank access or its PIN is missing", "Der Bank-Zugang oder seine PIN fehlt"),
		happened: lang.New("Hibiscus has no bank access for the account, or no PIN for it.", "Hibiscus hat für das Konto keinen Bank-Zugang oder keine PIN."),
		step: lang.New(`Check the bank access, its PIN and its TAN method in Hibiscus under "Bank-Zugänge verwalten", then sync.`,
			"Bank-Zugang, PIN und TAN-Verfahren unter „Bank-Zugänge verwalten“ prüfen und synchronisieren."),
		heldStep: lang.New(`Check the bank access and its PIN in Hibiscus under "Bank-Zugänge verwalten", then send the order again.`,
			"Bank-Zugang und PIN unter „Bank-Zugänge verwalten“ prüfen und den Auftrag erneut senden."),
	},
	synclog.NoTAN: {
		heading: lang.New("No valid TAN was given", "Keine gültige TAN eingegeben"),
		happened: lang.New("Hibiscus needed a TAN and got no valid one: it was cancelled, wrong or too late.",
			"Hibiscus brauchte eine TAN und erhielt keine gültige: abgebrochen, falsch oder zu spät."),
		step: lang.New(`Sync again and enter the TAN. If none is asked for, check the TAN method under "Bank-Zugänge verwalten".`,
			"Erneut synchronisieren und die TAN eingeben. Kommt keine Abfrage, das TAN-Verfahren unter „Bank-Zugänge verwalten“ prüfen."),
		heldStep: lang.New(`Send it again, and enter the TAN. If none is asked for, check the TAN method under "Bank-Zugänge verwalten".`,
			"Erneut senden und die TAN eingeben. Kommt keine Abfrage, das TAN-Verfahren unter „Bank-Zugänge verwalten“ prüfen."),
	},
	synclog.WrongTAN: {
		heading:  lang.New("The bank refused the TAN", "Die Bank hat die TAN abgelehnt"),
		happened: lang.New("The bank refused the TAN for %s.", "Die Bank hat die TAN für %s abgelehnt."),
		step: lang.New("Sync again and enter the new TAN with care: more wrong ones can lock the access.",
			"Erneut synchronisieren und die neue TAN sorgfältig eingeben: Weitere Fehler können den Zugang sperren."),
		heldStep: lang.New("Send it again, and enter the new TAN with care: more wrong ones can lock the access.",
			"Erneut senden und die neue TAN sorgfältig eingeben: Weitere Fehler können den Zugang sperren."),
	},
	synclog.InstantUnsupported: {
		heading: lang.New("The bank offers no instant payment", "Die Bank bietet keine Echtzeitüberweisung an"),
		happened: lang.New("The bank offers no instant payment for %s.",
			"Die Bank bietet für %s keine Echtzeitüberweisung an."),
		step:       makeOrdinary,
		unsureStep: findOutWhose,
		blocks:     blocksAccount,
	},
	synclog.KindUnsupported: {
		heading: lang.New("The bank does not offer this kind of order", "Die Bank bietet diese Auftragsart nicht an"),
		happened: lang.New("The bank does not take %s through Hibiscus.",
			"Die Bank nimmt %s über Hibiscus nicht an."),
		step:       lang.New("Delete the order, and pay another way.", "Den Auftrag löschen und auf anderem Weg zahlen."),
		unsureStep: findOutWhose,
		blocks:     blocksAccount,
	},
	synclog.AboveLimit: {
		heading: lang.New("Over Hibiscus's limit for an order", "Über dem Auftragslimit von Hibiscus"),
		happened: lang.New("Hibiscus does not send %s, as it is over its limit.",
			"Hibiscus sendet %s nicht, weil er über dem Auftragslimit liegt."),
		step:       lang.New("Delete the order, or raise the limit in Hibiscus.", "Den Auftrag löschen oder das Limit in Hibiscus erhöhen."),
		unsureStep: findOutWhose,
		blocks:     blocksAccount,
		heldStep: lang.New("Raise the limit in Hibiscus and send it again, or delete it.",
			"Das Limit in Hibiscus erhöhen und erneut senden, oder den Auftrag löschen."),
	},
	synclog.InstantBounced: {
		heading:  lang.New("The instant payment was rejected", "Die Echtzeitüberweisung wurde abgelehnt"),
		happened: lang.New("One of the banks rejected %s as an instant payment.", "Eine der Banken hat %s als Echtzeitüberweisung abgelehnt."),
		step: lang.New("Every sync sends it again, so delete it and make an ordinary transfer.",
			"Jede Synchronisierung sendet ihn erneut: löschen und als normale Überweisung neu anlegen."),
		unsureStep: findOutWhose,
		heldStep:   makeOrdinary,
	},
	synclog.NoFunds: {
		heading:  lang.New("The bank refused: insufficient funds", "Die Bank hat abgelehnt: Deckung fehlt"),
		happened: lang.New("The bank refused %s for lack of funds.", "Die Bank hat %s mangels Deckung abgelehnt."),
		step: lang.New("Every sync sends it again, so top up the account or delete the order.",
			"Jede Synchronisierung sendet ihn erneut: das Konto auffüllen oder den Auftrag löschen."),
		unsureStep: findOutWhose,
		heldStep: lang.New("Top up the account and send it again, or delete it.",
			"Das Konto auffüllen und erneut senden, oder den Auftrag löschen."),
	},
	synclog.Refused: {
		heading:  lang.New("The bank refused", "Die Bank hat abgelehnt"),
		happened: lang.New("The bank refused %s.", "Die Bank hat %s abgelehnt."),
		step: lang.New("Every sync sends it again, so remove the cause or delete the order.",
			"Jede Synchronisierung sendet ihn erneut: die Ursache beheben oder den Auftrag löschen."),
		unsureStep: findOutWhose,
		heldStep: lang.New("Remove the cause and send it again, or delete it.",
			"Die Ursache beheben und erneut senden, oder den Auftrag löschen."),
	},
	synclog.MessageRefused: {
		heading:  lang.New("The bank refused", "Die Bank hat abgelehnt"),
		happened: lang.New("The bank refused a request from Hibiscus.", "Die Bank hat eine Anfrage von Hibiscus abgelehnt."),
		step:     lang.New("Read its answer in Hibiscus's log before the next sync.", "Vor der nächsten Synchronisierung ihre Antwort im Log von Hibiscus lesen."),
		heldStep: lang.New("Read its answer in Hibiscus's log before you send the order again.",
			"Vor dem erneuten Senden ihre Antwort im Log von Hibiscus lesen."),
	},
	synclog.LoginUnapproved: {
		heading: lang.New("The sign-in was not confirmed in the bank's app", "Die Anmeldung wurde in der App nicht freigegeben"),
		happened: lang.New("Hibiscus's sign-in at the bank was not approved in the bank's app.",
			"Die Anmeldung von Hibiscus wurde in der App der Bank nicht freigegeben."),
		step: lang.New("Sync again, and approve it there.", "Erneut synchronisieren und dort freigeben."),
		heldStep: lang.New("Send it again, and approve the sign-in there.",
			"Erneut senden und die Anmeldung dort freigeben."),
	},
	synclog.Unreachable: {
		heading:  lang.New("The bank is unreachable", "Die Bank ist nicht erreichbar"),
		happened: lang.New("The bank is unreachable.", "Die Bank ist nicht erreichbar."),
		step:     lang.New("Check Hibiscus's connection, and sync again later.", "Die Verbindung von Hibiscus prüfen und später erneut synchronisieren."),
		heldStep: lang.New("Check Hibiscus's connection, then send the order again.",
			"Die Verbindung von Hibiscus prüfen und den Auftrag erneut senden."),
	},
	synclog.HeldUp: {
		heading: lang.New("Held up by another failure", "Durch einen anderen Fehler aufgehalten"),
		happened: lang.New("Hibiscus did not get to %s, because another order or account failed before it.",
			"Hibiscus hat %s nicht gesendet, weil vorher ein anderer Auftrag oder ein anderes Konto fehlschlug."),
		step: lang.New("Leave this order as it is: once that failure is settled, a sync sends it. Hibiscus's log shows what failed.",
			"Diesen Auftrag so lassen: Ist der Fehler behoben, sendet ihn die nächste Synchronisierung. Den Fehler zeigt das Log von Hibiscus."),
		heldStep: sendAgain,
	},
	synclog.OptionOff: {
		heading: lang.New("Hibiscus does not send from this account", "Hibiscus sendet von diesem Konto nicht"),
		happened: lang.New("The sync did not take it up: most likely the account's sync option for transfers is off. An offline or disabled account never sends.",
			"Die Synchronisierung hat ihn nicht berücksichtigt: Vermutlich ist das Senden für das Konto aus. Offline-Konten und deaktivierte Konten senden nie."),
		step: lang.New(`Turn on "Überfällige SEPA-Überweisungen absenden" under "Konten verwalten" in Hibiscus, then sync.`,
			"Unter „Konten verwalten“ „Überfällige SEPA-Überweisungen absenden“ einschalten und synchronisieren."),
		heldStep: lang.New(`Turn on "Überfällige SEPA-Überweisungen absenden" under "Konten verwalten" in Hibiscus, then send it again.`,
			"Unter „Konten verwalten“ „Überfällige SEPA-Überweisungen absenden“ einschalten und erneut senden."),
	},
	synclog.Missed: {
		heading:  lang.New("Not sent yet", "Noch nicht gesendet"),
		happened: lang.New("The sync did not take it up.", "Die Synchronisierung hat ihn nicht berücksichtigt."),
		step:     lang.New("Start another sync.", "Erneut synchronisieren."),
		heldStep: sendAgain,
	},
}
