package owner

import (
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/words"
)

// sends is what a tap's sync would send besides, and what it would meet. It stands
// above the button, and the form names it, so that nothing goes out that was not shown.
type sends struct {
	Due []row
	// Announced is the form's field "due".
	Announced string
	// Blocked is true while no sync may start.
	Blocked  bool
	Warnings []*notice
}

// sends leaves out own, which may be nil.
func (v *visit) sends(now present, own *orders.Order) (s sends) {
	book := now.Book
	s.Due = v.rows(now, book.Where(func(o *orders.Order) bool {
		return (book.Sends(o) || book.Blocks(o)) && (own == nil || !o.Is(own.Ref()))
	}))
	var refs []string
	for _, r := range s.Due {
		refs = append(refs, r.Ref().String())
	}
	s.Announced = strings.Join(slices.Compact(refs), " ")
	slices.SortStableFunc(s.Due, gravestFirst)

	if s.Blocked = slices.ContainsFunc(s.Due, func(r row) bool { return book.Blocks(r.Order) }); s.Blocked {
		s.Warnings = append(s.Warnings, v.notice(bad, phrase("sends.blocked"), phrase("obstacle.in_doubt")))
	} else if slices.ContainsFunc(s.Due, func(r row) bool { return r.Need == orders.Stuck }) {
		s.Warnings = append(s.Warnings, v.notice(doubt, phrase("sends.stuck"), phrase("sends.stuck_why")))
	}
	if trouble := v.accessTrouble(now); trouble != nil && (own == nil || own.Cause() != synclog.WrongPIN) {
		s.Warnings = append(s.Warnings, trouble)
	}
	var unread []string
	for _, part := range book.Unchecked {
		unread = append(unread, v.In(uncheckedWords[part]))
	}
	if len(unread) > 0 {
		s.Warnings = append(s.Warnings, v.notice(doubt, phrase("sends.unchecked"), phrase("sends.unchecked_why", strings.Join(unread, ", "))))
	}
	return s
}

// accessTrouble tells if the last sync did not get into the bank. The next one would fare no better.
func (v *visit) accessTrouble(now present) *notice {
	trouble := synclog.Past(now.Book.Page).LatestTrouble()
	if trouble.Detail != synclog.PINRefused && trouble.Detail != synclog.NoAccess && trouble.Detail != synclog.Unreachable {
		return nil
	}
	trouble.Own = true // it concerns every order
	news := words.Cause(trouble, false)
	return v.notice(doubt, phrase("sends.last_sync", news.Heading), news.NextStep)
}

var uncheckedWords = map[orders.Unchecked]lang.Text{
	orders.UncheckedBookings:  phrase("unchecked.bookings"),
	orders.UncheckedBatches:   phrase("unchecked.batches"),
	orders.UncheckedCurrency:  phrase("unchecked.currency"),
	orders.UncheckedOrders:    phrase("unchecked.orders"),
	orders.UncheckedOldOrders: phrase("unchecked.old_orders"),
}
