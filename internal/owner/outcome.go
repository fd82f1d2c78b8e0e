package owner

import (
	"fmt"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// tone is a notice's colour and sign, and its class in the style sheet.
type tone string

const (
	good    tone = "good"
	doubt   tone = "doubt"
	bad     tone = "bad"
	neutral tone = "neutral"
	working tone = "working"
)

// notice tells the owner what happened, and claims no more than was seen.
type notice struct {
	Tone  tone
	Title string
	Lines []string
	// German is a detail that exists in no other language.
	German  string
	AlsoDue []transfer.Summary
}

func (n *notice) add(line string) {
	if line != "" {
		n.Lines = append(n.Lines, line)
	}
}

func (l Lang) notice(t tone, englishTitle, germanTitle, englishLine, germanLine string, values ...any) *notice {
	return &notice{Tone: t, Title: l.Say(englishTitle, germanTitle), Lines: []string{fmt.Sprintf(l.Say(englishLine, germanLine), values...)}}
}

// outcome gives nil for a request that has only waited so far.
func (l Lang) outcome(r approval.Request) *notice {
	switch r.State {
	case approval.Paying:
		n := l.notice(working, "Transfer under way", "Überweisung läuft",
			"This takes up to a minute, and your bank may ask for approval in its app. The page updates itself; closing it stops nothing.",
			"Das dauert bis zu einer Minute; eventuell bittet Ihre Bank in ihrer App um Freigabe. Die Seite aktualisiert sich selbst; sie zu schließen hält nichts auf.")
		if r.Rejecter != "" {
			n.add(l.Say("The rejection came after the approval. It counts only if no order is stored.",
				"Die Ablehnung kam nach der Freigabe. Sie gilt nur, falls kein Auftrag gespeichert wird."))
		}
		return n
	case approval.Stored:
		n := l.storedOutcome(*r.Result)
		if r.Rejecter != "" {
			n.add(l.Say("The rejection came too late and changed nothing.", "Die Ablehnung kam zu spät und hat nichts geändert."))
		}
		return n
	case approval.Rejected:
		return l.notice(neutral, "Rejected", "Abgelehnt", "This request made no order.", "Aus dieser Anfrage wurde kein Auftrag erstellt.")
	case approval.Expired:
		n := l.notice(neutral, "Expired", "Abgelaufen",
			"This request made no order, and its %.0f minutes are over. If you still want to pay, have the assistant ask again.",
			"Aus dieser Anfrage wurde kein Auftrag erstellt, und ihre %.0f Minuten sind um. Wenn Sie noch zahlen möchten, lassen Sie den Assistenten neu anfragen.", approval.WaitsFor.Minutes())
		if r.Result != nil {
			n.add(l.Say("Last attempt: ", "Letzter Versuch: ") + l.failure(*r.Result).Title + ".")
		}
		return n
	}
	if r.Result == nil {
		return nil
	}
	n := l.failure(*r.Result)
	n.add(l.Say("No order was made, and the request is still open.", "Es wurde kein Auftrag erstellt; die Anfrage bleibt offen."))
	return n
}

// storedOutcome words a result whose order is, or may be, in Hibiscus.
func (l Lang) storedOutcome(result transfer.Result) *notice {
	n := l.orderState(result)
	if result.Stored == nil && result.Transfer != nil {
		n.Tone = doubt
		n.add(l.Say("Hibiscus gave no clear answer when the order was stored, but it does show there. Do not pay again.",
			"Hibiscus hat beim Speichern nicht eindeutig geantwortet, der Auftrag ist dort aber zu sehen. Zahlen Sie nicht erneut."))
	}
	switch result.SyncStatus {
	case synclog.Failed:
		n.Tone = doubt
		n.add(l.Say("The sync with the bank reported an error.", "Die Synchronisierung mit der Bank hat einen Fehler gemeldet."))
	case synclog.Unknown:
		n.add(l.Say("How the sync with the bank ended is not known.", "Wie die Synchronisierung mit der Bank ausging, ist nicht bekannt."))
	}
	if warning := l.Say(result.Warning.English, result.Warning.German); warning != "" {
		n.Tone = doubt
		n.add(warning)
	}
	n.AlsoDue = result.AlsoDue
	return n
}

func (l Lang) orderState(result transfer.Result) *notice {
	order := l.Say("The order", "Der Auftrag")
	if result.ID != 0 {
		order = l.Say("Order ", "Auftrag ") + result.ID.String()
	}
	switch {
	case result.OrderStatus == transfer.Sent:
		return l.notice(good, "Sent to the bank", "An die Bank gesendet",
			"%s is marked as executed in Hibiscus. Your statement will show whether the bank has booked it.",
			"%s ist in Hibiscus als ausgeführt markiert. Ob die Bank ihn gebucht hat, zeigt Ihr Kontoauszug.", order)
	case result.OrderStatus == transfer.Scheduled:
		return l.notice(good, "Scheduled", "Vorgemerkt",
			"%s waits in Hibiscus until a sync on or after its date.",
			"%s wartet in Hibiscus auf eine Synchronisierung an oder nach seinem Termin.", order)
	case result.OrderStatus == transfer.Pending:
		return l.notice(doubt, "Stored, not marked as sent", "Gespeichert, nicht als gesendet markiert",
			"%s is stored in Hibiscus.", "%s ist in Hibiscus gespeichert.", order)
	case result.Stored != nil:
		return l.notice(doubt, "Stored, state unknown", "Gespeichert, Stand unbekannt",
			"%s was handed to Hibiscus.", "%s wurde an Hibiscus übergeben.", order)
	}
	return l.notice(doubt, "Outcome unclear", "Ausgang unklar",
		"There was no clear answer. The order may be in Hibiscus, where the next sync would send it. Look at the transfers in Hibiscus before paying again.",
		"Es kam keine eindeutige Antwort. Der Auftrag kann in Hibiscus liegen; die nächste Synchronisierung würde ihn dann senden. Sehen Sie vor einer erneuten Zahlung bei den Überweisungen in Hibiscus nach.")
}

// failure words a result that stored nothing.
func (l Lang) failure(result transfer.Result) (n *notice) {
	switch result.Reason {
	case transfer.ReasonSyncRunning:
		return l.notice(doubt, "Hibiscus is syncing right now", "Hibiscus synchronisiert gerade",
			"Approve again when the sync has ended, usually within a few minutes.",
			"Geben Sie erneut frei, wenn die Synchronisierung beendet ist, meist nach wenigen Minuten.")
	case transfer.ReasonBusy:
		return l.notice(doubt, "Hibiscus is busy", "Hibiscus ist beschäftigt",
			"Another transfer, delete or sync is under way. Approve again in a minute.",
			"Gerade läuft eine andere Überweisung, Löschung oder Synchronisierung. Geben Sie in einer Minute erneut frei.")
	case transfer.ReasonUnreachable:
		return l.notice(bad, "Hibiscus could not be read", "Hibiscus war nicht lesbar",
			"Check that Hibiscus is running and reachable, then approve again. The command “hibiscus-mcp doctor” finds the cause.",
			"Prüfen Sie, ob Hibiscus läuft und erreichbar ist, und geben Sie dann erneut frei. Der Befehl „hibiscus-mcp doctor“ findet die Ursache.")
	case transfer.ReasonDuplicate:
		return l.duplicate(result.DuplicateOf)
	case transfer.ReasonForbidden:
		n = l.notice(bad, "Not allowed for this client", "Für diesen Client nicht erlaubt",
			"An approval does not lift the client's other limits, and its token must still be valid.",
			"Eine Freigabe hebt die übrigen Grenzen des Clients nicht auf, und sein Token muss noch gültig sein.")
	case transfer.ReasonRefused:
		n = l.notice(bad, "Hibiscus refused the order", "Hibiscus hat den Auftrag nicht angenommen",
			"Remove the cause and approve again, or reject the request.",
			"Beheben Sie die Ursache und geben Sie erneut frei, oder lehnen Sie die Anfrage ab.")
	default:
		n = l.notice(bad, "The transfer cannot be made like this", "Die Überweisung ist so nicht möglich",
			"Reject the request, and have the assistant ask again.",
			"Lehnen Sie die Anfrage ab, und lassen Sie den Assistenten neu anfragen.")
	}
	if result.Why.IsZero() {
		n.German = result.Message
	} else {
		n.add(l.Say(result.Why.English, result.Why.German))
	}
	return n
}

func (l Lang) duplicate(twin *transfer.Duplicate) *notice {
	if twin == nil || twin.ID.ID == 0 {
		return l.notice(doubt, "This transfer may already exist", "Diese Überweisung gibt es vielleicht schon",
			"An order to the same IBAN for the same amount was just handed to Hibiscus, with no clear answer. Look at the transfers in Hibiscus.",
			"Ein Auftrag an dieselbe IBAN über denselben Betrag wurde eben an Hibiscus übergeben, ohne eindeutige Antwort. Sehen Sie bei den Überweisungen in Hibiscus nach.")
	}
	return l.notice(doubt, "A transfer like this already exists", "Eine solche Überweisung gibt es schon",
		"Order %s in Hibiscus has the same IBAN and amount. If it is the same bill, reject this request. To pay a second time, tell the assistant to repeat that order.",
		"Auftrag %s in Hibiscus hat dieselbe IBAN und denselben Betrag. Ist es dieselbe Rechnung, lehnen Sie diese Anfrage ab. Um ein zweites Mal zu zahlen, lassen Sie den Assistenten diesen Auftrag wiederholen.", twin.ID)
}
