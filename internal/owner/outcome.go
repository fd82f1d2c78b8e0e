package owner

import (
	"fmt"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// outcome is the headline of a request. It gives nil for one that has only waited so far.
func (l Lang) outcome(r approval.Request, bills []billCard) (n *notice) {
	switch r.State {
	case approval.Queued:
		return l.notice(working, "Approved, waiting its turn", "Freigegeben, wartet noch",
			"Hibiscus is busy. This is paid as soon as it is free, unless you take it back first. It waits until %s.",
			"Hibiscus ist beschäftigt. Gezahlt wird, sobald es frei ist, sofern Sie die Freigabe nicht vorher zurücknehmen. Sie wartet bis %s.", l.Clock(r.Approved.Add(approval.TurnWait)))
	case approval.Paying, approval.Stored:
		n = l.gravest(bills)
		switch {
		case r.Rejecter == "" || slices.ContainsFunc(bills, func(b billCard) bool { return b.State == approval.Rejected }):
		case r.State == approval.Paying:
			n.add(l.Say("The rejection came after the approval. It counts only if no order is stored.", "Die Ablehnung kam nach der Freigabe. Sie gilt nur, falls kein Auftrag gespeichert wird."))
		default:
			n.add(l.Say("The rejection came too late and changed nothing.", "Die Ablehnung kam zu spät und hat nichts geändert."))
		}
		return n
	case approval.Waiting:
		return l.setback(r)
	}
	n = l.ended(r.State)
	if failed := lastFailure(r); failed != nil && r.State == approval.Expired {
		n.add(l.Say("Last attempt: ", "Letzter Versuch: ") + l.failure(*failed).Title + ".")
	}
	return n
}

// gravest tells of the stored bill that most needs the owner.
func (l Lang) gravest(bills []billCard) *notice {
	stored := slices.DeleteFunc(slices.Clone(bills), func(b billCard) bool { return b.State != approval.Stored })
	if len(stored) == 0 {
		return l.underWay()
	}
	first := slices.MaxFunc(stored, func(a, b billCard) int { return a.Status.Tone.gravity() - b.Status.Tone.gravity() })
	n := *first.Status
	n.Lines = slices.Clone(n.Lines)
	if len(bills) == 1 {
		return &n
	}
	alike := len(slices.DeleteFunc(stored, func(b billCard) bool { return b.Status.Title != n.Title }))
	if n.Tone == good {
		n.Lines = nil // they are about one order
	}
	n.Lines = slices.Insert(n.Lines, 0, fmt.Sprintf(l.Say("This concerns %d of the %d bills below.", "Das betrifft %d der %d Rechnungen unten."), alike, len(bills)))
	return &n
}

func (l Lang) ended(state approval.State) *notice {
	switch state {
	case approval.Expired:
		return l.notice(neutral, "Expired", "Abgelaufen", "This request made no order, and its time is over. If you still want to pay, have the assistant ask again.",
			"Aus dieser Anfrage wurde kein Auftrag erstellt, und ihre Zeit ist um. Wenn Sie noch zahlen möchten, lassen Sie den Assistenten neu anfragen.")
	case approval.Withdrawn:
		return l.notice(neutral, "Withdrawn", "Zurückgezogen", "The assistant took this request back. It made no order.",
			"Der Assistent hat diese Anfrage zurückgezogen. Es wurde kein Auftrag erstellt.")
	}
	return l.notice(neutral, "Rejected", "Abgelehnt", "This request made no order.", "Aus dieser Anfrage wurde kein Auftrag erstellt.")
}

// setback tells why a request waits again after an approval.
func (l Lang) setback(r approval.Request) (n *notice) {
	switch failed := lastFailure(r); {
	case r.Setback == approval.TakenBack:
		n = l.notice(neutral, "Approval taken back", "Freigabe zurückgenommen", "", "")
	case r.Setback == approval.NoTurn:
		n = l.notice(doubt, "Hibiscus was busy for too long", "Hibiscus war zu lange beschäftigt", "Approve again to wait once more.", "Geben Sie erneut frei, um noch einmal zu warten.")
	case failed != nil:
		n = l.failure(*failed)
	default:
		return nil
	}
	if len(r.WaitingBills()) < len(r.Bills) {
		return n.add(l.Say("Not every bill became an order. The others are still open below.", "Nicht aus jeder Rechnung wurde ein Auftrag. Die übrigen sind unten noch offen."))
	}
	return n.add(fmt.Sprintf(l.Say("No order was made at %s, and the request is still open.", "Um %s wurde kein Auftrag erstellt; die Anfrage bleibt offen."), l.Clock(r.Approved)))
}

func lastFailure(r approval.Request) *transfer.Result {
	for _, bill := range r.Bills {
		if bill.State != approval.Stored && bill.Result != nil {
			return bill.Result
		}
	}
	return nil
}

// failure words a result that stored nothing. What stands against the bill today is beside it.
func (l Lang) failure(result transfer.Result) (n *notice) {
	switch result.Reason {
	case transfer.ReasonUnreachable:
		return l.notice(bad, "Hibiscus could not be read", "Hibiscus war nicht lesbar",
			"Check that it is running, then approve again. The command “hibiscus-mcp doctor” finds the cause.",
			"Prüfen Sie, ob es läuft, und geben Sie dann erneut frei. Der Befehl „hibiscus-mcp doctor“ findet die Ursache.")
	case transfer.ReasonChanged, transfer.ReasonOrderInDoubt:
		return l.notice(doubt, "More would have been sent", "Es wäre mehr gesendet worden",
			"Look at the other orders above the button, then approve again.", "Sehen Sie sich die anderen Aufträge über der Schaltfläche an, und geben Sie dann erneut frei.")
	case transfer.ReasonDuplicate:
		if like := result.DuplicateOf; like == nil || like.ID.ID == 0 {
			return l.notice(doubt, "This transfer may already exist", "Diese Überweisung gibt es vielleicht schon",
				"Look at the transfers in Hibiscus.", "Sehen Sie bei den Überweisungen in Hibiscus nach.")
		}
		return l.notice(doubt, "A transfer like this already exists", "Eine solche Überweisung gibt es schon",
			"If it is the same bill, reject this request.", "Ist es dieselbe Rechnung, lehnen Sie diese Anfrage ab.")
	case transfer.ReasonNotTried:
		return l.notice(doubt, "Not every bill was tried", "Nicht jede Rechnung kam an die Reihe", "%s", "%s", result.Why)
	case transfer.ReasonForbidden:
		return l.notice(bad, "The assistant may not pay this", "Das darf der Assistent nicht zahlen",
			"An approval does not lift its other limits. %s", "Eine Freigabe hebt seine übrigen Grenzen nicht auf. %s", result.Why)
	case transfer.ReasonRefused:
		n = l.notice(bad, "Hibiscus refused the order", "Hibiscus hat den Auftrag nicht angenommen",
			"Remove the cause and approve again, or reject the request.", "Beheben Sie die Ursache und geben Sie erneut frei, oder lehnen Sie die Anfrage ab.")
	default:
		n = l.notice(bad, "The transfer cannot be made like this", "Die Überweisung ist so nicht möglich",
			"Reject the request, and have the assistant ask again.", "Lehnen Sie die Anfrage ab, und lassen Sie den Assistenten neu anfragen.")
	}
	if result.Why.IsZero() {
		n.German = result.Message
	}
	return n.add(l.In(result.Why))
}
