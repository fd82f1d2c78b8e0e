package orders

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// Order is a payment that Hibiscus knows of: a single order, a part of a batch, or an
// outgoing booking. One of ours has its first id and its true date, whatever rows it has now.
type Order struct {
	hibiscus.Order
	Kind Kind
	// Marker is zero for what we did not make. Ours is false also once the owner has changed the row.
	Marker Marker
	Ours   bool
	Fate

	// row is the current one, and has no id if the order is known from memory alone.
	// leftovers are its other unsent rows, which an unfinished move has left.
	row       hibiscus.Order
	leftovers []hibiscus.Order
	// copied is true if the owner has a row with its random part.
	copied bool
	// booking is set for that Kind.
	booking hibiscus.Transaction
	record  record
	// checked is true if its payee's bookings were read.
	checked bool
	// next is the marker that it should have.
	next Marker
}

// Ref names the order.
func (o *Order) Ref() Ref {
	if o.Ours && o.Marker.Attempt == 0 && !o.Executed {
		return Ref{Kind: KindRequest, Request: o.Marker.Random}
	}
	return Ref{Kind: o.Kind, ID: o.ID}
}

// AttemptRef names its latest attempt.
func (o *Order) AttemptRef() Ref {
	ref := o.Ref()
	ref.Resends = max(0, o.attempt()-1)
	return ref
}

// Is reports whether ref names the order, by whichever attempt.
func (o *Order) Is(ref Ref) bool {
	if ref.Kind == KindRequest {
		return o.Ours && o.Marker.Random == ref.Request
	}
	return o.Kind == ref.Kind && o.ID == ref.ID && o.ID != 0
}

// Version changes with whatever a decision about the order rests on, so that a stale form does nothing.
func (o *Order) Version() string {
	return fmt.Sprintf("%.8x", sha256.Sum256(fmt.Appendf(nil, "%s %q %d %q %q %d %q %q %d %t %s %s", o.AttemptRef(), o.row.PaymentInfoID,
		o.Account, o.Name, o.IBAN, o.Amount, o.Purpose, o.EndToEndID, o.Due, o.Instant, o.Status, o.next.State)))
}

// Page is the path of the order among the owner's pages.
func (o *Order) Page() string {
	switch {
	case o.Asked:
		return ListPage([]*Order{o})
	case o.ID == 0: // it has never shown in Hibiscus
		return ""
	}
	return "orders/" + o.Ref().String()
}

// ListPage is the path that opens the list with some waiting bills.
func ListPage(waiting []*Order) string {
	var names []string
	for _, o := range waiting {
		names = append(names, o.Marker.Random)
	}
	slices.Sort(names)
	return "bills/" + strings.Join(slices.Compact(names), "-")
}

// key finds the order's record. One of ours has it before it has an id.
func (o *Order) key() string {
	if o.Ours {
		return o.Marker.key()
	}
	return o.Ref().String()
}

// InHibiscus is false for an order that only our memory knows.
func (o *Order) InHibiscus() bool { return !o.gone() }

// Cause gives that of the order's finding, if it is its own.
func (o *Order) Cause() synclog.Cause {
	if o.Finding == nil || !o.Finding.Own {
		return ""
	}
	return o.Finding.Cause
}

func (o *Order) gone() bool { return o.row.ID == 0 }

// rows gives the unsent rows, the current one last.
func (o *Order) rows() []hibiscus.Order {
	if o.gone() || o.row.Executed {
		return o.leftovers
	}
	return append(slices.Clip(o.leftovers), o.row)
}

// live gives a row that a sync can send, now or later, or else one without an id.
func (o *Order) live() (live hibiscus.Order) {
	for _, row := range o.rows() {
		if row.Due != HeldDate || !o.Ours {
			live = row
		}
	}
	return live
}

// Payment gives the order as the rules about bills see it.
func (o *Order) Payment(today hibiscus.Date) bills.Payment {
	if o.Kind == KindBooking {
		return bills.OfBooking(o.booking)
	}
	p := bills.OfOrder(o.Order)
	switch {
	case o.Due == 0:
	case o.Marker.State == Closed:
		p.Date = o.Marker.Step
	case o.Executed && o.Marker.Made != 0: // whatever its date reads, it has gone out
		p.Date = min(o.firstDay(), today)
	case o.Executed:
		p.Date = o.firstDay()
	default:
		p.Date = max(o.Due, today)
	}
	p.Paid = o.Booking != nil || o.Executed && !o.Unpaid()
	return p
}

// firstDay is the day from which the order can have gone out.
func (o *Order) firstDay() hibiscus.Date {
	switch {
	case !o.Executed:
		return o.Due
	case o.Ours && o.Marker.State != Open: // the owner has sent a held row in Hibiscus
		return max(o.Marker.Step, o.record.seenUnsent)
	}
	return max(o.Due, o.Marker.Step, o.record.seenUnsent)
}

// gather makes orders of rows, which are sorted by id. A row is ours if it has our marker and
// the date that we gave it, and is no copy: Hibiscus copies the marker too, to a higher id.
func gather(rows []hibiscus.Order, records map[string]record) (all []*Order) {
	markers, firstIDs := make([]Marker, len(rows)), map[string]hibiscus.ID{}
	for i, row := range rows {
		if m, ok := ParseMarker(row.PaymentInfoID, row.Due); ok {
			markers[i], firstIDs[m.key()] = m, cmp.Or(firstIDs[m.key()], m.FirstID)
		}
	}
	ours, theirs, seen := map[string]*Order{}, map[string]*Order{}, map[string]bool{}
	for i, row := range rows {
		o, m, key := &Order{Order: row, row: row}, markers[i], markers[i].key()
		first := cmp.Or(firstIDs[key], records[key].order.ID, row.ID)
		isCopy := row.Due != HeldDate && (seen[row.PaymentInfoID] || m.FirstID == 0 && row.ID != first)
		seen[row.PaymentInfoID] = true
		switch {
		case m.Made == 0:
		case isCopy || !m.fits(row.Due) || row.AtBank || row.Unreadable != "":
			if theirs[key] = o; !isCopy && ours[key] == nil {
				o.Marker = m
			}
		case ours[key] == nil:
			ours[key], o.Ours = o, true
			o.become(row, m)
		default:
			ours[key].add(row, m)
			continue
		}
		all = append(all, o)
	}
	for key, o := range ours {
		if o.copied = theirs[key] != nil; o.copied {
			theirs[key].Marker = Marker{}
		}
	}
	return all
}

// add takes a row with a higher id. An executed row outweighs all others, and a later attempt an earlier one.
func (o *Order) add(row hibiscus.Order, m Marker) {
	if !o.Executed && (row.Executed || m.Attempt >= o.Marker.Attempt) {
		old := o.row
		o.become(row, m)
		row = old
	}
	if !row.Executed {
		o.leftovers = append(o.leftovers, row)
	}
}

func (o *Order) become(row hibiscus.Order, m Marker) {
	id := cmp.Or(m.FirstID, o.ID)
	o.Order, o.row, o.Marker = row, row, m
	if o.ID = id; m.State != Open {
		o.Due = m.Due
	}
	if o.Fields != nil && (o.ID != row.ID || o.Due != row.Due) {
		o.Fields = maps.Clone(o.Fields)
		o.Fields["id"], o.Fields["termin"] = o.ID.String(), o.Due.Format("02.01.2006")
	}
}
