package owner

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// maxRecent is the most rows of a list that needs nothing of the owner.
const maxRecent = 30

var startLink = lang.New("Overview", "Übersicht")

// row is a line of a list, and leads to a page.
type row struct {
	Path, Name, Purpose string
	Amount              sepa.Amount
	// When also says who.
	When   string
	Status *notice
}

// section is a list on the start page. One without rows shows only if it has Empty.
type section struct {
	ID, Title, Empty string
	Rows             []row
	More             int
}

type startPage struct {
	Unread   *notice
	Sections []section
}

func showStart(v *visit) {
	v.awaitBeat()
	now := v.orders(readTime)
	stuck := section{ID: "stuck", Title: v.Say("Please check", "Bitte prüfen")}
	waiting := section{ID: "waiting", Title: v.Say("Waiting for approval", "Offene Freigaben"), Empty: v.Say("No transfer is waiting.", "Keine Überweisung wartet auf Freigabe.")}
	recent := section{ID: "recent", Title: v.Say("Recent payments", "Letzte Zahlungen")}
	unpaid := section{ID: "unpaid", Title: v.Say("Earlier requests", "Frühere Anfragen")}
	for _, order := range now.rows {
		switch r := v.orderRow(order, now); {
		case order.Status == transfer.InDoubt:
			stuck.Rows = slices.Insert(stuck.Rows, 0, r)
		case troubled(order, now):
			stuck.Rows = append(stuck.Rows, r)
		default:
			recent.add(r)
		}
	}
	needs := len(stuck.Rows) > 0
	for _, asked := range v.Requests.List() {
		v.Reloads = v.Reloads || asked.State == approval.Queued || asked.State == approval.Paying
		needs = needs || asked.State == approval.Waiting
		switch r := v.requestRow(asked, now); {
		case asked.Open():
			waiting.Rows = append(waiting.Rows, r)
		case asked.State != approval.Stored || now.err == nil && slices.ContainsFunc(v.billCards(asked, now), lacksOrder):
			unpaid.add(r)
		}
	}
	page := startPage{Sections: []section{stuck, waiting, recent, unpaid}}
	switch {
	case needs:
		v.Title = v.Say("Something needs you", "Etwas wartet auf Sie")
	case now.err != nil:
		v.Title = v.In(startLink)
	default:
		v.Title = v.Say("Nothing needs you", "Nichts zu tun")
	}
	if now.err != nil {
		page.Unread = v.unread(now.err)
	}
	v.Reloads = v.Reloads || now.syncRunning || now.err != nil
	v.live()
	v.offerPush()
	v.show(http.StatusOK, "start", page)
}

// warnsFor is how many days a warning about a sent order stays on top. Nothing that the owner does here ends it.
const warnsFor = 7

// troubled leaves out an order that has just fallen due, and only waits for the scheduler.
func troubled(order transfer.Transfer, now orders) bool {
	today := hibiscus.DateOf(time.Now())
	switch {
	case order.Status == transfer.Sent || order.Status == transfer.Booked:
		return !order.Heading.IsZero() && order.Date >= today-warnsFor
	case !order.Heading.IsZero():
		return true
	}
	return needsOwner(order, now) && (order.Date < today || order.Date == order.MadeOn)
}

// lacksOrder reports whether a bill was stored, or may be, and no row of an order tells of it.
func lacksOrder(bill billCard) bool { return bill.State == approval.Stored && bill.Order.ID.ID == 0 }

func (s *section) add(r row) {
	if len(s.Rows) < maxRecent {
		s.Rows = append(s.Rows, r)
	} else {
		s.More++
	}
}

func (v *visit) orderRow(order transfer.Transfer, now orders) row {
	return row{
		Path: orderPath + order.ID.String(), Name: order.Name, Purpose: order.Purpose, Amount: order.Amount,
		When: v.Day(order.Date) + " · " + v.Maker(order), Status: v.status(order, now.syncRunning),
	}
}

// Maker says who made an order.
func (l Lang) Maker(order transfer.Transfer) string {
	switch order.MadeBy {
	case transfer.MadeInHibiscus:
		return "Hibiscus"
	case transfer.MadeByOther:
		return l.Who("")
	}
	return l.Who(order.MadeBy)
}

func (v *visit) requestRow(asked approval.Request, now orders) row {
	r := row{Path: asked.ID, When: v.Clock(asked.Asked) + " · " + v.Who(asked.Asker.Client), Status: v.outcome(asked, v.billCards(asked, now))}
	var names []string
	for _, bill := range asked.Bills {
		r.Name, r.Purpose, r.Amount, names = bill.Name, bill.Purpose, r.Amount+bill.Amount, append(names, bill.Name)
	}
	if len(names) > 1 {
		r.Name, r.Purpose = fmt.Sprintf(v.Say("%d bills", "%d Rechnungen"), len(names)), strings.Join(names, ", ")
	}
	if asked.State == approval.Waiting {
		r.When += " · " + fmt.Sprintf(v.Say("%s left", "noch %s"), v.Left(asked.Until))
	}
	return r
}
