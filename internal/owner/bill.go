package owner

import (
	"fmt"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// billCard is a bill of a request as its template sees it.
type billCard struct {
	approval.Bill
	Place int
	// Status is what became of it, and Order its row in Hibiscus, if that shows.
	Status *notice
	Order  transfer.Transfer
	// Acts is true if the owner can delete that order, or send it again.
	Acts bool

	// The rest is for a bill that waits for the owner.
	Flags []flag
	// Likes look like the same bill, and stand beside it.
	Likes []like
	// Again is the duplicate that the owner may choose to repeat.
	Again transfer.Ref
	// Blocked is true if approving it as it is would store nothing.
	Blocked bool
}

// like is another payment to the same IBAN.
type like struct {
	transfer.Values
	Title, Href string
}

func (v *visit) billCards(r approval.Request, now orders) (cards []billCard) {
	for place, bill := range r.Bills {
		card := billCard{Bill: bill, Place: place}
		switch {
		case bill.State == approval.Stored:
			card.Status, card.Order = v.storedStatus(bill, now)
			card.Acts = needsOwner(card.Order, now) && r.State != approval.Paying && card.Status.Tone != working
		case bill.State != approval.Waiting:
			card.Status = v.ended(bill.State)
		case bill.Unticked && r.State != approval.Waiting:
			card.Status = &notice{Tone: neutral, Title: v.Say("Not ticked", "Nicht ausgewählt")}
		}
		if card.Date <= hibiscus.DateOf(time.Now()) && bill.State == approval.Waiting {
			card.Date = 0 // its day has come while it waited
		}
		cards = append(cards, card)
	}
	return cards
}

// judge puts today's verdict and notes beside a waiting bill.
func (v *visit) judge(card *billCard, bill *transfer.Bill) {
	card.Blocked = bill.Verdict != transfer.WouldPay
	switch duplicate := bill.DuplicateOf; {
	case duplicate != nil && duplicate.Order != nil && duplicate.ID.ID != 0:
		card.Again = duplicate.ID
		card.Likes = append(card.Likes, like{Values: duplicate.Order.Values, Title: v.Name(duplicate.ID) + v.state(duplicate.OrderStatus)})
		card.flag(doubt, v.Say("There is a payment like this already.", "Eine solche Zahlung gibt es schon."))
	case duplicate != nil && duplicate.Bill != 0:
		card.flag(doubt, v.Say("This looks like a bill above. Only one of the two is paid.", "Das gleicht einer Rechnung weiter oben. Nur eine der beiden wird bezahlt."))
	case duplicate != nil:
		card.flag(doubt, v.Say("An order like this was just handed to Hibiscus, with no clear answer, so it may already exist. Look at the transfers in Hibiscus.",
			"Ein solcher Auftrag wurde eben ohne eindeutige Antwort an Hibiscus übergeben; vielleicht gibt es ihn schon. Sehen Sie bei den Überweisungen in Hibiscus nach."))
	case card.Blocked:
		card.flag(bad, v.Say("This cannot be paid. ", "Das lässt sich nicht zahlen. ")+v.In(bill.Why))
	case bill.IBAN == bill.From.IBAN:
	case bill.MostPaid >= bill.Amount:
		card.flag(good, fmt.Sprintf(v.Say("Paid before: up to %s to this IBAN.", "Bekannte IBAN: bisher bis zu %s."), v.Euros(bill.MostPaid)))
	case bill.MostPaid > 0:
		card.flag(doubt, fmt.Sprintf(v.Say("Paid before, but never more than %s. Check this IBAN against a source that you trust.",
			"Bekannte IBAN, aber bisher höchstens %s. Gleichen Sie sie mit einer verlässlichen Quelle ab."), v.Euros(bill.MostPaid)))
	}
	for _, note := range bill.Notes {
		if note.Code == "iban_changed" {
			card.flag(bad, v.In(note.Text))
		} else {
			card.flag(doubt, v.In(note.Text))
		}
	}
}

func (c *billCard) flag(t tone, text string) { c.Flags = append(c.Flags, flag{t, text}) }

func (l Lang) state(status transfer.OrderStatus) string {
	switch status {
	case transfer.Sent:
		return l.Say(", sent", ", gesendet")
	case transfer.Scheduled:
		return l.Say(", scheduled", ", vorgemerkt")
	case transfer.Pending:
		return l.Say(", not marked as sent", ", nicht als gesendet markiert")
	}
	return ""
}

// maxLikes keeps a page short when a client has asked for one bill in many wordings.
const maxLikes = 3

// compare tells what Hibiscus cannot: that the same bill waits in another request, or was rejected.
func (v *visit) compare(card *billCard, requests []approval.Request) {
	var rejected, waits bool
	for _, other := range requests {
		for _, bill := range other.Bills {
			same := bill.IBAN == card.IBAN && (bill.Amount == card.Amount || bill.Reference != "" && bill.Reference == card.Reference)
			switch {
			case !same || other.ID == v.asked.ID:
			case bill.State == approval.Rejected && !rejected:
				rejected = true
				when := other.Until
				if bill.Unticked {
					when = other.Approved
				}
				card.Flags = slices.Insert(card.Flags, 0, flag{bad, fmt.Sprintf(v.Say("A bill like this was rejected here (%s), and is now asked for again.",
					"Eine solche Rechnung wurde hier abgelehnt (%s) und wird nun erneut angefragt."), v.Clock(when))})
			case bill.State == approval.Waiting && len(card.Likes) < maxLikes:
				waits = true
				card.Likes = append(card.Likes, like{
					Values: transfer.Values{Name: bill.Name, Amount: bill.Amount, Purpose: bill.Purpose, Date: bill.Date},
					Title:  v.Say("Also waiting", "Wartet ebenfalls"), Href: v.Href(other.ID),
				})
			}
		}
	}
	if waits {
		card.flag(doubt, v.Say("Another request looks like the same bill. If it is, reject one of them.", "Eine andere Anfrage sieht aus wie dieselbe Rechnung. Wenn ja, lehnen Sie eine davon ab."))
	}
}
