package owner

import (
	"net/http"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// orderPath is followed by the id of an order or a batch.
const orderPath = "order/"

var noOrder = refusal{http.StatusNotFound, lang.New("No such order", "Auftrag nicht gefunden"), lang.New(
	"It is not among the open orders, or those of the last 31 days. If it was deleted, no sync will send it; that does not call back what the bank already has.",
	"Er ist nicht unter den offenen Aufträgen oder denen der letzten 31 Tage. Wurde er gelöscht, wird er nicht mehr gesendet; was die Bank schon hat, holt das nicht zurück.")}

// orderPage is an order, or the entries of a batch.
type orderPage struct {
	ID      transfer.Ref
	Entries []transfer.Transfer
	// Acts is true while it can be deleted or sent again.
	Acts, InDoubt bool
	Sends         sends
}

func showOrder(v *visit) {
	v.awaitBeat()
	var page orderPage
	page.ID, _ = transfer.ParseRef(strings.TrimPrefix(v.path, orderPath))
	now := v.orders(readTime)
	page.Entries = slices.DeleteFunc(slices.Clone(now.rows), func(row transfer.Transfer) bool { return row.ID != page.ID })
	switch {
	case now.err != nil:
		v.Notice = v.unread(now.err)
	case len(page.Entries) == 0:
		v.refuse(noOrder)
		return
	default:
		order := page.Entries[0]
		v.Notice, page.InDoubt = v.status(order, now.syncRunning), order.Status == transfer.InDoubt
		page.Acts, page.Sends = needsOwner(order, now), v.sends(now, now.due, now.inDoubt(), nil)
	}
	v.Reloads = now.syncRunning
	v.live()
	v.show(http.StatusOK, "order", page)
}

// needsOwner reports whether an order is due and unsent, and no sync is at it.
func needsOwner(order transfer.Transfer, now orders) bool {
	return !now.syncRunning && (order.Status == transfer.Pending || order.Status == transfer.InDoubt)
}

func (o orders) inDoubt() (doubts []transfer.Doubt) {
	for _, row := range o.rows {
		if row.Status == transfer.InDoubt && !slices.ContainsFunc(doubts, func(d transfer.Doubt) bool { return d.ID == row.ID }) {
			doubts = append(doubts, transfer.Doubt{ID: row.ID, Name: row.Name, Amount: row.Amount, Purpose: row.Purpose, Date: row.Date, Why: row.Happened})
		}
	}
	return doubts
}
