package owner

import (
	"cmp"
	"errors"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/words"
)

// row is an order, or a booking, with what is true of it now.
type row struct {
	*orders.Order
	// Href is empty for what has no page.
	Href  string
	State *notice
	// Day is its date in words, or empty if it has none to speak of.
	Day, Sum string
	// Acting is true while a decision about it is on its way. Setback says why the last one came to nothing.
	Acting  bool
	Setback *notice
	// Approval says who has sent it from here lately, and when.
	Approval string
	// Compared is true beside another bill, where it is not evident that one waits.
	Compared bool
}

// needsOwner leaves out the bills that only wait for approval.
func (r row) needsOwner() bool {
	return !r.Acting && !r.Asked && (r.Need != "" && !r.Dismissed() || r.Setback != nil)
}

// gravestFirst sorts by what the owner must do, and then puts last what is most settled.
func gravestFirst(a, b row) int {
	switch needsA, needsB := a.needsOwner() && a.Need != "", b.needsOwner() && b.Need != ""; {
	case needsA && needsB:
		return a.Need.Compare(b.Need)
	case needsA:
		return -1
	case needsB:
		return 1
	}
	settled := []orders.Status{orders.Sent, orders.Scheduled, orders.Booked}
	return cmp.Or(b.State.Tone.gravity()-a.State.Tone.gravity(), slices.Index(settled, a.Status)-slices.Index(settled, b.Status))
}

// paid reports whether the money has left, as far as anyone knows.
func paid(o *orders.Order) bool {
	return o.Status == orders.Booked || o.Status == orders.Sent && !o.Unpaid()
}

// Void reports whether the order stands among the payments, and yet is in no sum of them.
func (r row) Void() bool { return r.Unpaid() || r.Status == orders.Returned }

func total(rows []row) (sum sepa.Amount) {
	for _, r := range rows {
		sum += r.Amount
	}
	return sum
}

// Total gives the sum of some rows.
func (l Lang) Total(rows []row) string { return l.Euros(total(rows)) }

// Count gives "3 bills, €600.00".
func (l Lang) Count(rows []row) string {
	if len(rows) == 1 {
		return l.T("bills.one", l.Euros(total(rows)))
	}
	return l.T("bills.several", len(rows), l.Euros(total(rows)))
}

func where(rows []row, keep func(row) bool) []row {
	return slices.DeleteFunc(slices.Clone(rows), func(r row) bool { return !keep(r) })
}

func (v *visit) rows(now present, list []*orders.Order) (rows []row) {
	for _, o := range list {
		rows = append(rows, v.row(now, o))
	}
	return rows
}

func (v *visit) row(now present, o *orders.Order) row {
	r := row{Order: o, State: v.status(now, o), Sum: v.Euros(o.Amount)}
	if o.Kind != orders.KindBooking {
		r.Href = v.Href(o.Page())
	}
	if o.Executed && r.Href != "" && o.Due != 0 && o.Due < now.Book.Today-orders.RecentDays {
		r.Href += "?month=" + o.Due.Format(monthLayout)
	}
	if o.Due > now.Book.Today || !o.Asked {
		r.Day = v.Day(o.Due)
	}
	i := slices.IndexFunc(now.decisions, func(d approval.Decision) bool { return d.Place(o) >= 0 })
	if i < 0 {
		return r
	}
	d := now.decisions[i]
	if r.Acting = !now.shows(d); !r.Acting {
		r.Setback = v.setback(d, d.Place(o))
	} else if r.Href = v.Href(orderPath + o.Ref().String()); !waitsForBank(o) || v.tanIsHere() {
		r.State = v.progress(d)
	}
	if d.Kind == approval.Send && d.State != approval.TakenBack && r.Setback == nil {
		r.Approval = v.T("decision.approved_by", d.Owner, v.Clock(d.Made))
	}
	return r
}

// waitsForBank reports whether the running sync waits for a TAN, or for the bank's app.
func waitsForBank(o *orders.Order) bool { return o.Finding != nil && o.Finding.Waiting }

// status words what Hibiscus shows of an order.
func (v *visit) status(now present, o *orders.Order) *notice {
	if news := v.news(o); !news.Heading.IsZero() && (!waitsForBank(o) || !v.tanIsHere()) {
		t := doubt
		if o.Need == orders.Stuck || o.Need == orders.CameBack || o.Need == orders.Twice {
			t = bad
		}
		if o.Status == orders.InDoubt && o.Held && (o.Booking != nil || len(o.Twins) > 0) {
			news.NextStep = phrase("status.call_it_paid")
		}
		return v.notice(t, news.Heading, news.Happened, news.NextStep)
	}
	switch {
	case o.Asked:
		return v.notice(neutral, phrase("status.waits"), phrase("status.waits_why", v.Clock(o.Until)))
	case o.Status == orders.Booked:
		return v.notice(good, phrase("status.paid"), phrase("status.paid_why", v.Day(cmp.Or(o.Booking, o).Due)))
	case o.Closed:
		return v.notice(neutral, phrase("status.closed"), phrase("status.closed_why"))
	case o.Status == orders.Sent:
		return v.notice(good, phrase("status.sent"), phrase("status.sent_why"))
	case o.Status == orders.Scheduled:
		return v.notice(good, phrase("status.scheduled"), phrase("status.scheduled_why", v.Day(o.Due)))
	case o.Status == orders.Unknown:
		return v.notice(doubt, phrase("status.unknown"), phrase("status.unknown_why"))
	case !endings[o.Status].IsZero():
		return v.notice(neutral, endings[o.Status], phrase("status.ended_why"))
	case o.Status == orders.InDoubt:
		return v.notice(doubt, phrase("status.in_doubt"), phrase("status.in_doubt_why"))
	case o.Held:
		return v.notice(bad, phrase("status.held"), phrase("status.held_why"))
	case now.Book.Running:
		return v.underWay()
	}
	return v.notice(neutral, phrase("status.due"), phrase("status.due_why"))
}

var endings = map[orders.Status]lang.Text{
	orders.Rejected:  phrase("status.rejected"),
	orders.Withdrawn: phrase("status.withdrawn"),
	orders.Expired:   phrase("status.expired"),
	orders.Deleted:   phrase("status.deleted"),
}

func (v *visit) news(o *orders.Order) words.News {
	return words.Reader{Quotes: true, Secrets: v.Secrets}.Order(o)
}

func (l Lang) underWay() *notice {
	return l.notice(working, phrase("status.under_way"), phrase("status.under_way_why"))
}

// unread says why a page lacks what Hibiscus would tell.
func (l Lang) unread(err error) *notice {
	if errors.Is(err, errSlow) {
		return l.notice(working, phrase("status.asking"), phrase("status.updates"))
	}
	return l.notice(bad, phrase("status.unread"), phrase("status.unread_why"))
}

// Maker says who made an order, in plain words for a client that the owner has not named.
func (v *visit) Maker(o *orders.Order) string {
	switch client := v.Desk.Caller.Maker(o); {
	case o.Marker.Client == 0:
		return "Hibiscus"
	case client == nil:
		return v.T("order.earlier_assistant")
	case client.Name == policy.Gateway || client.Name == policy.Passthrough:
		return v.T("order.assistant")
	default:
		return client.Name
	}
}

// account gives one with a label, even if Hibiscus tells of none.
func (v *visit) account(now present, id hibiscus.ID) hibiscus.Account {
	account := hibiscus.Account{ID: id}
	if i := slices.IndexFunc(now.Book.Accounts, func(a hibiscus.Account) bool { return a.ID == id }); i >= 0 {
		account = now.Book.Accounts[i]
	}
	account.Label = cmp.Or(account.Label, v.T("order.account_number", id))
	return account
}
