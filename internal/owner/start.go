package owner

import (
	"cmp"
	"net/http"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/words"
)

// fewRows is how many of a long list show before it is opened.
const fewRows = 5

// startPage has three parts: what needs the owner, what is coming, and what was paid.
type startPage struct {
	Remarks []flag
	// Troubles concern no single order.
	Troubles       []*notice
	Needs, Waiting []row
	WaitingPath    string

	Steps []step

	Queued []approval.Decision
	Coming []row

	// Month is this one, and Before the latest rows of the last.
	Month  month
	Before []row
	Ended  []row

	// Fetched says how old the bookings are. Syncing is true while they may be on their way.
	Fetched string
	Syncing bool
	Sends   sends
}

// First gives the rows of a long list that always show, and Rest the others.
func (startPage) First(rows []row) []row { return rows[:min(len(rows), fewRows)] }
func (startPage) Rest(rows []row) []row  { return rows[min(len(rows), fewRows):] }

// StepsOfferPush reports whether the control for notifications stands among the first steps.
func (p startPage) StepsOfferPush() bool {
	return slices.ContainsFunc(p.Steps, func(s step) bool { return s.Name == "push" && !s.Done })
}

func showStart(v *visit) {
	v.awaitBeat()
	now := v.recent()
	rows := v.rows(now, now.Orders)
	page := startPage{
		Remarks: v.remarks(), Troubles: v.troubles(now), Queued: now.queued(rows), Sends: v.sends(now, nil),
		Needs:   where(rows, row.needsOwner),
		Waiting: where(rows, func(r row) bool { return r.Asked && !r.Acting }),
		Ended:   where(rows, func(r row) bool { return !r.Acting && !endings[r.Status].IsZero() }),
		Coming: where(rows, func(r row) bool {
			return r.Acting || !r.Asked && !r.needsOwner() && !wentOut(r) && endings[r.Status].IsZero()
		}),
		WaitingPath: orders.ListPage(now.waiting()), Fetched: v.freshness(now), Steps: v.firstSteps(now),
		Syncing: now.Book.Running || slices.ContainsFunc(now.decisions, func(d approval.Decision) bool { return d.Kind == approval.Refresh && !now.shows(d) }),
	}
	slices.SortStableFunc(page.Needs, gravestFirst)
	slices.SortFunc(page.Waiting, func(a, b row) int { return cmp.Compare(a.ID, b.ID) })
	slices.Reverse(page.Coming)

	switch {
	case now.err != nil:
		v.Notice = v.unread(now.err)
	case len(page.Troubles)+len(page.Needs)+len(page.Waiting) > 0:
		v.Title = v.T("start.needs_you")
	case len(rows) == 0 && page.Steps != nil:
		v.Title = v.T("steps.title")
	default:
		v.Title = v.T("start.all_done")
	}
	if now.err == nil {
		page.Month = monthWith(monthOf(now.Book.Today), rows)
		page.Before = page.First(monthWith(monthOf(page.Month.Before()), rows).Rows)
	}
	v.follow(now)
	v.offerPush()
	v.show(http.StatusOK, "start", page)
}

// troubles tells what keeps Hibiscus from the bank.
func (v *visit) troubles(now present) (troubles []*notice) {
	if i := slices.IndexFunc(now.decisions, func(d approval.Decision) bool { return d.Kind == approval.Refresh }); i >= 0 && now.shows(now.decisions[i]) {
		troubles = append(troubles, v.setback(now.decisions[i], -1))
	}
	troubles = append(troubles, v.accessTrouble(now))
	known, _ := v.Desk.Service.Troubles()
	for _, t := range known {
		if t.Need == orders.Stalled && t.Account != 0 {
			troubles = append(troubles, v.notice(doubt, words.Need(t.Need), phrase("start.stalled", v.account(now, t.Account).Label)))
		} else if t.Need == orders.Stalled && now.Book.Page.SchedulerStopped {
			troubles = append(troubles, v.notice(doubt, words.Need(t.Need), words.SchedulerStopped))
		}
	}
	return slices.DeleteFunc(troubles, func(n *notice) bool { return n == nil })
}

// freshness goes by the oldest bookings of the accounts that the page has orders of, or else by the newest of any.
func (v *visit) freshness(now present) string {
	var oldest, newest time.Time
	for account, at := range v.fetched(now) {
		if at.After(newest) {
			newest = at
		}
		used := slices.ContainsFunc(now.Orders, func(o *orders.Order) bool { return o.Account == account })
		if used && !at.IsZero() && (oldest.IsZero() || at.Before(oldest)) {
			oldest = at
		}
	}
	if newest.IsZero() {
		return v.T("start.fetched_unknown")
	}
	return v.T("start.fetched", v.Clock(cmp.Or(oldest, newest)))
}
