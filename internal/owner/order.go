package owner

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/words"
)

// orderPath is followed by an [orders.Ref].
const orderPath = "orders/"

// orderPage is one order, or one batch.
type orderPage struct {
	card
	// Entries are those of a batch.
	Entries  []row
	Remarks  []flag
	Queued   []approval.Decision
	Tries    []string
	Bookings []row
	Sends    sends
	// Today is the earliest date to choose, and Date the one that is offered.
	Today, Date hibiscus.Date
	// Typed is the amount as one would type it.
	Typed string

	// What the owner can do. Send is the button's text.
	Send                                 string
	Change, Redate, Close, Delete, Notes bool
}

// find gives the order that ref names, or the entries of a batch. One that was deleted here is known for a day.
func (now present) find(ref orders.Ref) []*orders.Order {
	found := slices.DeleteFunc(slices.Clone(now.Orders), func(o *orders.Order) bool { return !o.Is(ref) })
	for _, d := range now.decisions {
		i := slices.IndexFunc(d.Orders, func(o *orders.Order) bool { return o.Is(ref) })
		switch {
		case len(found) > 0 || now.err != nil:
		case i >= 0 && !now.shows(d):
			found = append(found, d.Orders[i])
		case i >= 0 && d.Kind == approval.Delete && d.State == approval.Done && d.Err == nil:
			gone := *d.Orders[i]
			if gone.Fate = (orders.Fate{Status: orders.Deleted}); d.Orders[i].Status == orders.InDoubt {
				gone.Fate = orders.Fate{Status: orders.Sent, Closed: true}
			}
			found = append(found, &gone)
		}
	}
	if i := slices.IndexFunc(found, func(o *orders.Order) bool { return !o.Closed }); i >= 0 && ref.Kind != orders.KindBatch {
		return found[i : i+1]
	}
	return found
}

func showOrder(v *visit) {
	ref, err := orders.ParseRef(strings.TrimPrefix(v.path, orderPath))
	if err != nil {
		v.refuse(notFound)
		return
	}
	v.awaitBeat()
	now := v.recent()
	found, past := now.find(ref), false
	if month, ok := parseMonth(v.r.URL.Query().Get("month")); ok && len(found) == 0 {
		now, past = v.during(month), true
		found = now.find(ref)
	}
	if len(found) == 0 {
		status := http.StatusOK
		if v.Notice = v.unread(now.err); now.err == nil {
			status, v.Notice = http.StatusNotFound, v.notice(neutral, phrase("order.gone"), phrase("order.gone_why"))
		}
		v.follow(now)
		v.show(status, "refusal", nil)
		return
	}
	rows := v.rows(now, found)
	slices.SortStableFunc(rows, gravestFirst)
	page := v.orderPage(now, rows)
	if v.Notice = page.State; page.Setback != nil && page.Need == "" {
		v.Notice, page.Setback = page.Setback, page.State
	}
	if !past {
		v.follow(now)
	}
	v.show(http.StatusOK, "order", page)
}

func (v *visit) orderPage(now present, rows []row) orderPage {
	o := rows[0].Order
	page := orderPage{
		card: v.card(now, rows[0]), Remarks: v.remarks(), Queued: now.queued(rows), Tries: v.tries(o),
		Today: now.Book.Today, Date: max(o.Due, now.Book.Today), Typed: strings.Replace(o.Amount.String(), ".", v.T("format.decimal"), 1),
	}
	if o.Kind == orders.KindBatch {
		page.Entries = rows
	}
	page.Bookings = v.rows(now, slices.DeleteFunc(slices.Concat([]*orders.Order{o.Booking}, o.Twins), func(b *orders.Order) bool { return b == nil }))
	page.Likes = where(page.Likes, func(like row) bool { return !slices.Contains(o.Twins, like.Order) })
	page.Flags = slices.DeleteFunc(page.Flags, func(f flag) bool { return !f.Tone.Unusual() })
	if page.Acting || !slices.Contains(now.Orders, o) || !o.InHibiscus() || o.Status == orders.Expired {
		return page
	}
	page.Notes = (o.Executed || o.Closed) && o.Need != "" && !o.Dismissed()
	page.Change = o.Status == orders.AwaitingApproval
	if o.Executed || o.Asked || o.Held && o.Need == "" {
		return page
	}
	single := o.Kind == orders.KindOrder && !o.Closed
	page.Close, page.Delete = single && o.Status == orders.InDoubt, single && o.Status != orders.InDoubt
	page.Redate = o.Ours && o.Status == orders.Scheduled
	switch page.Sends = v.sends(now, o); {
	case page.Blocked || o.Booking != nil && o.Ours:
	case o.Held || o.Closed || o.Need != "":
		page.Send = v.T("order.send_again")
	case o.Status == orders.Pending && !now.Book.Running:
		page.Send = v.T("order.send_now")
	}
	return page
}

// tries has a line for each attempt. Of those before our start, only the number is known.
func (v *visit) tries(o *orders.Order) (lines []string) {
	for number := 1; number < o.Marker.Attempt; number++ {
		if !slices.ContainsFunc(o.Attempts, func(a orders.Attempt) bool { return a.Number == number }) {
			lines = append(lines, v.T("order.attempt_unknown", number))
		}
	}
	for _, a := range o.Attempts {
		result := words.Cause(a.Finding, true).Heading
		if a.Finding.Cause == orders.NotStored {
			result = phrase("status.held")
		} else if a.Finding.Outcome == synclog.Accepted {
			result = cmp.Or(result, phrase("status.sent"))
		}
		lines = append(lines, v.T("order.attempt", a.Number, result, v.Clock(a.At)))
	}
	return lines
}
