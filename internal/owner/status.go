package owner

import (
	"cmp"
	"errors"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// status words what Hibiscus shows of an order today.
func (l Lang) status(order transfer.Transfer, syncing bool) *notice {
	if !order.Heading.IsZero() {
		n := &notice{Tone: doubt, Title: l.In(order.Heading)}
		if order.Stuck {
			n.Tone = bad
		}
		return n.add(l.In(order.Happened)).add(l.In(order.NextStep))
	}
	switch name := l.Name(order.ID); {
	case order.Status == transfer.Booked:
		return l.notice(good, "Paid", "Bezahlt", "Your bank booked it on %s.", "Ihre Bank hat die Zahlung am %s gebucht.", l.Day(order.BookedOn))
	case order.Status == transfer.Sent:
		return l.notice(good, "Sent to the bank", "An die Bank gesendet",
			"%s is marked as executed in Hibiscus. Your statement will show whether the bank has booked it.",
			"%s ist in Hibiscus als ausgeführt markiert. Ob die Bank gebucht hat, zeigt Ihr Kontoauszug.", name)
	case order.Status == transfer.Scheduled:
		return l.notice(good, "Scheduled", "Vorgemerkt", "%s waits in Hibiscus until a sync on or after its date.",
			"%s wartet in Hibiscus auf eine Synchronisierung am Termin oder danach.", name)
	case order.Status == transfer.Unknown:
		return l.notice(doubt, "State unknown", "Stand unbekannt", "%s has no readable date. Correct it in Hibiscus.",
			"%s hat keinen lesbaren Termin. Korrigieren Sie ihn in Hibiscus.", name)
	case syncing:
		return l.underWay()
	}
	return l.notice(doubt, "Stored, not marked as sent", "Gespeichert, nicht als gesendet markiert",
		"%s is due, and the next sync sends it. If it was tried before, check your account first.",
		"%s ist fällig und geht mit der nächsten Synchronisierung hinaus. Gab es schon einen Versuch, prüfen Sie zuerst Ihr Konto.", l.Name(order.ID))
}

func (l Lang) underWay() *notice {
	return l.notice(working, "Transfer under way", "Überweisung läuft",
		"Your bank may ask you to confirm. This page updates itself; closing it stops nothing.",
		"Eventuell bittet Ihre Bank um eine Freigabe. Die Seite aktualisiert sich selbst; sie zu schließen hält nichts auf.")
}

func (l Lang) gone() *notice {
	return l.notice(neutral, "No longer in Hibiscus", "Nicht mehr in Hibiscus",
		"The order is gone, so no sync will send it. That does not call back what the bank already has.",
		"Den Auftrag gibt es nicht mehr; er wird nicht mehr gesendet. Was die Bank schon hat, holt das nicht zurück.")
}

// unread says why a page lacks what Hibiscus would tell.
func (l Lang) unread(err error) *notice {
	if errors.Is(err, errSlow) {
		return l.notice(working, "Asking Hibiscus", "Hibiscus wird gefragt", "This page updates itself.", "Die Seite aktualisiert sich selbst.")
	}
	return l.notice(bad, "Hibiscus cannot be read", "Hibiscus ist nicht lesbar",
		"Check that it is running. The command “hibiscus-mcp doctor” finds the cause.",
		"Prüfen Sie, ob es läuft. Der Befehl „hibiscus-mcp doctor“ findet die Ursache.")
}

// storedStatus words a bill that is, or may be, in Hibiscus. It also gives the bill's order, if that shows.
func (l Lang) storedStatus(bill approval.Bill, now orders) (*notice, transfer.Transfer) {
	result := cmp.Or(bill.Result, new(transfer.Result))
	paying, outdated := bill.Result == nil, now.read.Before(bill.Changed)
	// An owner's copy has the same marker, and a higher id.
	own := slices.DeleteFunc(slices.Clone(now.rows), func(row transfer.Transfer) bool {
		return row.Marker == "" || row.Marker != bill.Marker || result.ID != 0 && row.ID.ID != result.ID
	})
	switch {
	case len(own) > 0:
		order := slices.MinFunc(own, func(a, b transfer.Transfer) int { return cmp.Compare(a.ID.ID, b.ID.ID) })
		return l.withResult(l.status(order, now.syncRunning || paying || outdated), order, *result), order
	case paying:
		return l.underWay(), transfer.Transfer{}
	case result.Stored == nil && result.ID == 0:
		return l.notice(doubt, "Outcome unclear", "Ausgang unklar",
			"There was no clear answer. The order may be in Hibiscus, where the next sync would send it. Look at the transfers in Hibiscus before paying again.",
			"Es kam keine eindeutige Antwort. Der Auftrag kann in Hibiscus liegen; die nächste Synchronisierung würde ihn dann senden. Sehen Sie vor einer erneuten Zahlung bei den Überweisungen in Hibiscus nach."), transfer.Transfer{}
	case now.err != nil || outdated:
		return l.unread(cmp.Or(now.err, errSlow)).add(l.Say("The order was handed to Hibiscus. Do not pay again.", "Der Auftrag wurde an Hibiscus übergeben. Zahlen Sie nicht erneut.")), transfer.Transfer{}
	case result.ID == 0:
		return l.notice(doubt, "Stored, state unknown", "Gespeichert, Stand unbekannt",
			"The order was handed to Hibiscus, but does not show there. Check your account before paying again.",
			"Der Auftrag wurde an Hibiscus übergeben, ist dort aber nicht zu sehen. Prüfen Sie Ihr Konto, bevor Sie erneut zahlen."), transfer.Transfer{}
	}
	return l.gone(), transfer.Transfer{}
}

// withResult adds what only the payment's own result knows, as long as it still holds.
func (l Lang) withResult(n *notice, order transfer.Transfer, result transfer.Result) *notice {
	switch {
	case !order.Heading.IsZero() || order.Status != result.OrderStatus:
	case result.Stored == nil:
		n.Tone = doubt
		n.add(l.Say("Hibiscus gave no clear answer when the order was stored, but it does show there. Do not pay again.",
			"Hibiscus hat beim Speichern nicht eindeutig geantwortet, der Auftrag ist dort aber zu sehen. Zahlen Sie nicht erneut."))
	case order.Status == transfer.Pending: // its warning was for that moment
	case !result.Warning.IsZero() && result.SyncStatus != synclog.Unknown:
		n.Tone = doubt
		n.add(l.In(result.Warning))
	case result.SyncStatus == synclog.Failed:
		n.Tone = doubt
		n.add(l.Say("The sync with the bank reported an error.", "Die Synchronisierung mit der Bank hat einen Fehler gemeldet."))
	}
	return n
}

// Name gives "Order 7".
func (l Lang) Name(ref transfer.Ref) string {
	switch ref.Kind {
	case transfer.KindBatch:
		return l.Say("Batch ", "Sammelauftrag ") + ref.ID.String()
	case transfer.KindBooking:
		return l.Say("On your statement", "Auf dem Kontoauszug")
	}
	return l.Say("Order ", "Auftrag ") + ref.ID.String()
}
