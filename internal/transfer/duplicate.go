package transfer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// samePurposeDays is how long the same IBAN, amount and purpose count as one bill. A month's rent is further apart.
const samePurposeDays = 25

// Duplicate names what a refused bill would repeat. On a hidden account it holds
// the id alone, and of a booking, whose text is a stranger's, also the date.
type Duplicate struct {
	ID          Ref           `json:"id" jsonschema:"An order, batch-N or booking-N. Pass it as repeat_of to pay again on purpose. Null while there is no such id."`
	OrderStatus OrderStatus   `json:"order_status,omitempty"`
	Purpose     string        `json:"purpose,omitempty"`
	Date        hibiscus.Date `json:"date,omitempty" jsonschema:"Its due date, or the day of the booking."`
	Bill        int           `json:"bill,omitempty" jsonschema:"It is this earlier bill of the same call, counted from 1."`
	// Order has all of its values, for the owner alone.
	Order *Summary `json:"-"`
}

// likeness is why two payments count as one bill.
type likeness string

const (
	unlike        likeness = ""
	likeAmount    likeness = "the same IBAN and amount"
	likeReference likeness = "the same IBAN and this bill's reference"
	likePurpose   likeness = "the same IBAN, amount and purpose"
)

var errNothingToRepeat = errors.New("repeat_of: no order with this IBAN and amount is due around this date, so there is nothing to repeat; check both, then leave repeat_of out")

// refuseDuplicate gives nil if there is no duplicate, or if repeat_of names the latest.
// The order that a repeat makes is a later duplicate, so its replay is refused too.
func (h *history) refuseDuplicate(p Payment, request Request, plan Plan) (*Result, error) {
	for i, earlier := range plan.Bills {
		order := earlier.Payment.order("")
		order.Due = max(order.Due, h.today)
		if like := h.likeness(p, &entry{Order: order}, request); like != unlike && earlier.goesAhead() && !differ(p.Reference, earlier.Reference) {
			return new(duplicateInCall(i+1, like)), nil
		}
	}
	var latest *entry
	for _, e := range slices.Concat(h.entries, h.service.memory.deletedInDoubt(h, p.IBAN)) {
		switch {
		case h.likeness(p, e, request) == unlike:
		case e.unclear && h.now.Sub(e.storedAt) < unclearFor:
			return new(duplicateOfUnclear(h.duplicateOf(e))), nil
		case !e.unclear && (latest == nil || byRank(p, e, latest) > 0):
			latest = e
		}
	}
	switch {
	case latest != nil && latest.ref() != p.RepeatOf:
		return new(h.duplicate(latest, h.likeness(p, latest, request))), nil
	case latest == nil && p.RepeatOf.ID != 0 && h.DuplicateDays != GuardOff:
		return nil, errNothingToRepeat // a made-up id might be the one that this order gets, and then pass twice
	}
	return nil, nil
}

// byRank puts an order above a batch, that above a booking, and a later one above an earlier. Whatever
// has the bill's reference goes first: repeat_of passes all duplicates, so the user must hear of that one.
func byRank(p Payment, a, b *entry) int {
	rank := func(e *entry) int {
		kind := slices.Index([]Kind{KindBooking, KindBatch, KindOrder}, e.kind)
		if p.Reference != "" && e.carries(p.Reference) {
			return 10 + kind
		}
		return kind
	}
	return cmp.Or(rank(a)-rank(b), cmp.Compare(a.ID, b.ID))
}

func (h *history) likeness(p Payment, e *entry, request Request) likeness {
	switch {
	case e.IBAN != p.IBAN:
		return unlike
	case p.Reference != "" && e.carries(p.Reference) && (!e.Executed || e.dateUnknown() || e.firstDay() >= h.today-referenceDays):
		return likeReference
	case e.Amount != p.Amount && !e.amountUnknown(), e.kind == KindBooking && e.match != nil, request.isOtherBill(p, e):
		return unlike
	// The purpose is ignored, since a model that retries often rewords it.
	case h.within(h.DuplicateDays, p, e), !e.Executed && p.Date == 0 && e.made >= h.today-1 && h.DuplicateDays != GuardOff: // the retry may have dropped the date
		return likeAmount
	case request.Several && h.samePurpose(p, e):
		return likePurpose
	}
	return unlike
}

func (h *history) samePurpose(p Payment, e *entry) bool {
	return e.Amount == p.Amount && h.within(samePurposeDays, p, e) && !differ(p.Reference, e.EndToEndID) && squeeze(words(p.Purpose)) == squeeze(words(e.Purpose))
}

// within reports whether a payment and an entry go out at most so many days apart.
func (h *history) within(days int, p Payment, e *entry) bool {
	near := func(day hibiscus.Date) bool {
		apart := int(day - max(p.Date, h.today))
		return max(apart, -apart) <= days
	}
	switch {
	case e.dateUnknown():
		return days != GuardOff
	case !e.Executed:
		return near(max(e.Due, h.today))
	}
	// It went out between its making, or when it was last seen unsent, and today, whatever date it
	// shows: it may have been overdue, Hibiscus's clock may be behind, and other programs' calls garble dates.
	notBefore := max(e.made, e.fate.seenUnsent)
	return near(e.Due) || notBefore != 0 && near(max(notBefore, min(e.Due, h.today)))
}

// isOtherBill reports whether an entry pays another bill of the request, as their references show.
// So a repeated call pays what is missing, even if two of its bills have one amount.
func (r Request) isOtherBill(p Payment, e *entry) bool {
	return differ(p.Reference, e.EndToEndID) && slices.ContainsFunc(r.Payments, func(other Payment) bool {
		return other.IBAN == e.IBAN && sepa.SameReference(other.Reference, e.EndToEndID)
	})
}

// carries reports whether a reference is the entry's end-to-end id, or whole words of its purpose.
func (e *entry) carries(reference string) bool {
	return squeeze(words(reference)) == squeeze(words(e.EndToEndID)) || hasWords(e.Purpose, reference)
}

func (h *history) duplicateOf(e *entry) *Duplicate {
	named := &Duplicate{ID: e.ref()}
	if !h.view.Sees(e.Account) {
		return named
	}
	if named.Date = e.Due; e.kind != KindBooking {
		named.OrderStatus, named.Purpose = StatusOf(e.Order, h.today), h.view.Text(e.Purpose)
	}
	if e.unclear || e.deleted {
		named.OrderStatus = Unknown
	}
	if h.Owner != "" {
		named.Order = new(e.summary(h.view))
	}
	return named
}

func (h *history) duplicate(e *entry, like likeness) Result {
	named := h.duplicateOf(e)
	if !h.view.Sees(e.Account) {
		like = "the same IBAN, and the same amount or reference"
	}
	what, message := "Order "+e.ID.String(), fmt.Sprintf("Auftrag %s an dieselbe IBAN über denselben Betrag existiert bereits.", e.ID)
	switch {
	case e.kind == KindBooking:
		what, message = "A booking on the account", "Das Konto zeigt bereits eine solche Zahlung an dieselbe IBAN."
	case e.kind == KindBatch:
		what, message = "An entry of a batch in Hibiscus", "Eine Sammelüberweisung in Hibiscus enthält bereits eine solche Zahlung an dieselbe IBAN."
	case e.deleted && e.match != nil && h.view.Sees(e.Account):
		message = fmt.Sprintf("Auftrag %s an dieselbe IBAN wurde gelöscht, das Konto zeigt aber eine solche Zahlung.", e.ID)
	case e.deleted && h.view.Sees(e.Account):
		message = fmt.Sprintf("Auftrag %s an dieselbe IBAN wurde gelöscht, die Bank hat ihn aber womöglich ausgeführt.", e.ID)
	case like != likeAmount && like != likePurpose:
		message = fmt.Sprintf("Auftrag %s an dieselbe IBAN existiert bereits, wohl für dieselbe Rechnung.", e.ID)
	}
	result := notStored(ReasonDuplicate, message+" Kein weiterer Auftrag wurde erstellt.", fmt.Sprintf("%s has %s. %s", what, like, h.duplicateAdvice(e)))
	result.DuplicateOf = named
	return result
}

// duplicateAdvice says how a duplicate stands, and what to do if it is the same bill, or another.
func (h *history) duplicateAdvice(e *entry) string {
	const exists = "If this is the same bill, there is nothing more to do: tell the user that it already exists."
	const scheduled = "It is scheduled and not yet sent, so both would be paid. A sync on or after its date sends it; to pay sooner, "
	ifOther := fmt.Sprintf(" If it may be a second bill, ask the user, and only if they confirm, call again with repeat_of %q.", e.ref())
	ifUnpaid := fmt.Sprintf(" Ask the user, and only if they confirm that this bill is still unpaid, call again with repeat_of %q.", e.ref())
	switch status, news := StatusOf(e.Order, h.today), h.newsOf(e); {
	case !h.view.Sees(e.Account):
		return exists + ifOther
	case e.deleted && e.match != nil:
		return fmt.Sprintf("It was deleted while in doubt, and the account shows such a payment on %s. ", e.match.Due) + exists + ifOther
	case e.deleted:
		return "It was deleted while in doubt, so the bank may have paid it." + ifUnpaid
	case e.Unreadable != "":
		return "Hibiscus holds it with an unreadable " + e.Unreadable + ", so it is only a possible duplicate; the owner can correct it there." + ifOther
	case e.markedUnpaid() && e.match == nil:
		return news.Happened.English + ifUnpaid
	case e.inDoubt(h.today):
		return "It is in doubt: the bank may have it though it is not marked as sent. Have the user check the account, and start no sync before that. " +
			"If it is paid, delete it. If not, the synchronize tool sends it with its id in resend, or Hibiscus's own web page." + ifOther
	case h.stuck(e):
		return "It is still in Hibiscus, not marked as sent, so both could be paid. " + news.Warning().English + ifOther
	case status == Pending:
		return "It is still in Hibiscus, not marked as sent, so both would be paid. A sync sends it: the synchronize tool if you have it, or Hibiscus's own web page. " +
			"The bank may already have it, so the user should check the account first." + ifOther
	case status == Scheduled && e.kind == KindBatch:
		return scheduled + "the owner first takes it out of the batch in Hibiscus." + ifOther
	case status == Scheduled:
		return scheduled + "delete it with pending_transfers first." + ifOther
	case !news.Happened.IsZero():
		return news.Warning().English + ifOther
	}
	return exists + ifOther
}
