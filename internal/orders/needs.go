package orders

import (
	"cmp"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
)

// Need is why the owner is needed. It is also the outcome in the audit log.
type Need string

// The needs.
const (
	// Unheld is an order in doubt that the next sync sends again: it is not ours, or could not be moved.
	Unheld        Need = "unheld"
	Twice         Need = "paid_twice"
	NeedsCheck    Need = "in_doubt"
	CameBack      Need = "returned"
	Missing       Need = "not_booked"
	Stuck         Need = "stuck"
	Stalled       Need = "stalled"
	NeedsApproval Need = "requested"
)

// byGravity has the gravest first.
var byGravity = []Need{Unheld, Twice, NeedsCheck, CameBack, Missing, Stuck, Stalled, NeedsApproval}

// Compare puts the graver need first.
func (n Need) Compare(other Need) int {
	return slices.Index(byGravity, n) - slices.Index(byGravity, other)
}

func (n Need) needsBookings() bool { return n == Twice || n == CameBack || n == Missing }

// Trouble is something that needs the owner.
type Trouble struct {
	Need Need
	// Account is zero if it concerns all, as a stopped scheduler does.
	Account hibiscus.ID
	// Page is its path among the owner's pages.
	Page string
}

// Troubles gives what needed the owner at the last look, the gravest first, and the accounts. It asks nothing of Hibiscus.
func (w *Watcher) Troubles() (troubles []Trouble, accounts []hibiscus.Account) {
	w = w.self()
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, r := range w.records {
		if r.need != "" && r.need != r.dismissed {
			troubles = append(troubles, Trouble{r.need, r.order.Account, r.page})
		}
	}
	troubles = append(troubles, w.stalled...)
	slices.SortFunc(troubles, func(a, b Trouble) int { return cmp.Or(a.Need.Compare(b.Need), cmp.Compare(a.Page, b.Page)) })
	return troubles, w.accounts
}

// Dismiss notes that the owner has seen the trouble of a sent order. A restart forgets that.
func (w *Watcher) Dismiss(o *Order) {
	if w = w.self(); o.Executed || o.Closed {
		w.update(o.key(), func(r *record) { r.dismissed = o.Need })
		w.locked(w.announce)
	}
}

// Dismissed reports whether the owner has seen the order's trouble.
func (o *Order) Dismissed() bool { return o.Need != "" && o.Need == o.record.dismissed }

// AskedBeforeStart reports whether the order has waited for the owner since before our start.
func (o *Order) AskedBeforeStart() bool { return o.Asked && o.record.asked.IsZero() }

// maxListed is how many waiting bills a notification's link names.
const maxListed = 20

// tell writes a record, from which a notification follows, of each need that is new since our start.
func (w *Watcher) tell(b *Book) {
	if b.unsure {
		return
	}
	type call struct {
		client  Tag
		outcome string
	}
	waiting := map[call][]*Order{}
	for _, o := range b.Orders {
		need := string(o.Need)
		add := func(outcome string) {
			key := call{o.Marker.Client, outcome}
			waiting[key] = append(waiting[key], o)
		}
		switch {
		case o.Status == Expired && w.isNews(o, "expired"):
			add("expired")
		case o.Need == NeedsApproval:
			remind := o.Marker.Step+3 <= b.Today || o.Due > o.Marker.Step+1 && o.Due-1 <= b.Today
			if first, again := w.isNews(o, need), remind && w.isNews(o, "reminder"); first {
				add(need)
			} else if again {
				add("reminder")
			}
		case o.Need != "" && w.isNews(o, need):
			r := audit.Record{Event: "order", Outcome: need, Order: asLogged(o, o.Order).ID, Cause: string(o.Cause()), Page: o.Page()}
			if o.ID == 0 {
				r.Marker = o.PaymentInfoID
			}
			write(b.stations, o.Marker.Client, r)
		}
	}
	for key, bills := range waiting {
		write(b.stations, key.client, audit.Record{Event: "approval", Outcome: key.outcome, Page: ListPage(bills[:min(len(bills), maxListed)])})
	}
}

// isNews reports whether the owner was not yet told this of the order's attempt, and notes that they are now.
func (w *Watcher) isNews(o *Order, what string) (news bool) {
	what += " " + o.AttemptRef().String() + string(o.next.State)
	w.locked(func() {
		r, known := w.records[o.key()]
		if news = known && !slices.Contains(r.told, what); news {
			r.told = append(slices.Clip(r.told), what)
			w.records[o.key()] = r
			w.announce()
		}
	})
	return news
}

// write tells each audience once. Of a waiting bill, only those are told whose pages can approve it, if there are any.
func write(stations []*Station, client Tag, r audit.Record) {
	var told []string
	for _, mustKnow := range []bool{true, false} {
		for _, s := range stations {
			if r.Client = s.nameOf(client); (r.Client != "") == mustKnow && !slices.Contains(told, s.Audience) {
				told = append(told, s.Audience)
				s.Trail.Write(r)
			}
		}
		if r.Event == "approval" && told != nil {
			return
		}
	}
}
