package owner

import (
	"cmp"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// billsPath is followed by the names of some bills: see [orders.ListPage].
const billsPath = "bills/"

const (
	// maxCards is as many as one form holds within maxForm.
	maxCards = 100
	// cardsInView is how many a phone shows before any scrolling.
	cardsInView = 1
)

// billsPage is the bills of one link.
type billsPage struct {
	Remarks []flag
	// Decided no longer wait, and Ended never became a payment.
	Decided, Ended []row
	Queued         []approval.Decision

	Cards    []card
	Accounts []hibiscus.Account
	Makers   string
	Sends    sends
	// BankDay is the next one, if today is none.
	BankDay hibiscus.Date
	// Heading tops the cards if the page's headline is about something else.
	Heading string
	// Payable is true if an approval could pay anything. Ticked and Sum are what it would pay now.
	Payable bool
	Ticked  int
	Sum     sepa.Amount
	// Disconnected offers to reject all.
	Disconnected bool

	// OthersLink leads to OthersPath, if more bills wait.
	OthersLink, OthersPath string
}

func (v *visit) namedBills() []string {
	names := strings.Split(strings.ToUpper(strings.TrimPrefix(v.path, billsPath)), "-")
	slices.Sort(names)
	return slices.Compact(names)
}

// billsOf gives the link's bills, the oldest first, and how many of them are unknown. A bill and its correction stand side by side.
func (now present) billsOf(names []string) (found []*orders.Order, unknown int) {
	for _, name := range names {
		if o := now.find(orders.Ref{Kind: orders.KindRequest, Request: name}); len(o) > 0 {
			found = append(found, o[0])
		} else {
			unknown++
		}
	}
	named := slices.Clone(found)
	for _, o := range now.Orders {
		switch older := now.corrects(o); {
		case older == nil:
		case slices.Contains(named, o) && !slices.Contains(found, older):
			found = append(found, older)
		case slices.Contains(named, older) && !slices.Contains(found, o):
			found = append(found, o)
		}
	}
	slices.SortFunc(found, func(a, b *orders.Order) int { return cmp.Compare(a.ID, b.ID) })
	return found, unknown
}

func showBills(v *visit) {
	v.awaitBeat()
	now := v.recent()
	found, unknown := now.billsOf(v.namedBills())
	rows := v.rows(now, found)
	page := billsPage{Queued: now.queued(rows), Remarks: v.remarks(), Disconnected: v.r.URL.Query().Has("disconnected")}
	waiting := where(rows, func(r row) bool { return r.Asked && !r.Acting })
	page.Ended = where(rows, func(r row) bool { return !r.Acting && !endings[r.Status].IsZero() })
	page.Decided = where(rows, func(r row) bool { return r.Acting || !r.Asked && endings[r.Status].IsZero() })
	slices.SortStableFunc(page.Decided, gravestFirst)
	if all := now.waiting(); len(all) > len(waiting) {
		page.OthersLink, page.OthersPath = v.T("bills.all_waiting", len(all)), orders.ListPage(all)
	}
	if len(waiting) > maxCards {
		rest := slices.DeleteFunc(now.waiting(), func(o *orders.Order) bool { return o.ID <= waiting[maxCards-1].ID })
		waiting, page.OthersLink, page.OthersPath = waiting[:maxCards], v.T("start.more", len(rest)), orders.ListPage(rest)
	}
	if len(waiting) > 0 {
		v.prepareApproval(&page, now, waiting)
	}

	status := http.StatusOK
	switch failed := where(waiting, func(r row) bool { return r.Setback != nil }); {
	case now.err != nil:
		v.Notice = v.unread(now.err)
	case len(page.Decided) > 0 && (len(failed) == 0 || page.Decided[0].State.Tone != good):
		v.Notice = v.summary(page.Decided, page.Ended)
	case len(failed) > 0 && len(page.Decided) > 0: // "not carried out" must not pass for the fate of those that were
		v.Notice = v.notice(doubt, phrase("bills.some_failed"), phrase("bills.some_failed_why", namesOf(failed)))
	case len(failed) > 0:
		v.Notice = failed[0].Setback
	case len(waiting) > 0:
		v.Title, page.Heading = page.Heading, ""
	case len(page.Ended) > 0:
		v.Notice = v.summary(page.Ended, nil)
	default:
		status, v.Notice = http.StatusNotFound, v.notice(neutral, phrase("bills.gone"), phrase("bills.gone_why"))
	}
	if unknown > 0 && len(rows) > 0 && now.err == nil {
		page.Remarks = append(page.Remarks, flag{neutral, v.T("bills.some_gone", unknown)})
	}
	v.follow(now)
	v.show(status, "bills", page)
}

// remarks are what the page's address asks to be said.
func (v *visit) remarks() (remarks []flag) {
	query := v.r.URL.Query()
	if query.Has(staleQuery) {
		remarks = append(remarks, flag{doubt, v.T("form.stale")})
	}
	if skipped, _ := strconv.Atoi(strings.TrimRight(query.Get("skipped"), chatMarks)); skipped == 1 {
		remarks = append(remarks, flag{doubt, v.T("bills.skipped_one")})
	} else if skipped > 1 && skipped <= transfer.MaxBills {
		remarks = append(remarks, flag{doubt, v.T("bills.skipped", skipped)})
	}
	return remarks
}

// waiting gives the bills that wait for a decision.
func (now present) waiting() []*orders.Order {
	return slices.DeleteFunc(slices.Clone(now.Orders), func(o *orders.Order) bool {
		return !o.Asked || slices.ContainsFunc(now.decisions, func(d approval.Decision) bool { return !now.shows(d) && d.Place(o) >= 0 })
	})
}

func (v *visit) prepareApproval(page *billsPage, now present, waiting []row) {
	page.Sends = v.sends(now, nil)
	var makers []string
	var warned []row
	var forgotten bool
	for _, r := range waiting {
		c := v.waitingCard(now, r)
		page.Cards, page.Payable = append(page.Cards, c), page.Payable || !c.Blocked && !page.Sends.Blocked
		if c.Ticked {
			page.Ticked, page.Sum = page.Ticked+1, page.Sum+c.Amount
		}
		if c.Ticked && slices.ContainsFunc(c.Flags, func(f flag) bool { return f.Tone.Unusual() }) {
			warned = append(warned, r)
		}
		if !slices.ContainsFunc(page.Accounts, func(a hibiscus.Account) bool { return a.ID == c.Account }) {
			page.Accounts = append(page.Accounts, c.From)
		}
		if c.Day == "" {
			page.BankDay = cmp.Or(page.BankDay, c.BankDay)
		}
		makers, forgotten = append(makers, v.Maker(r.Order)), forgotten || r.AskedBeforeStart()
	}
	slices.Sort(makers)
	page.Makers = strings.Join(slices.Compact(makers), ", ")
	if len(warned) > 0 && len(waiting) > cardsInView {
		page.Remarks = append(page.Remarks, flag{doubt, v.T("bills.warned", namesOf(warned))})
	}
	if forgotten {
		page.Remarks = append(page.Remarks, flag{neutral, v.T("bills.restarted")})
	}
	if page.Heading = v.T("bills.approve_one"); len(waiting) > 1 {
		page.Heading = v.T("bills.approve_several", len(waiting))
	}
}

// namesOf gives the first few payees.
func namesOf(rows []row) string {
	var names []string
	for _, r := range rows {
		if !slices.Contains(names, r.Name) {
			names = append(names, r.Name)
		}
	}
	if len(names) > fewRows {
		names = append(names[:fewRows], "…")
	}
	return strings.Join(names, ", ")
}

// summary is the headline of bills that are sorted by gravity. With several, it adds up those of each state.
func (v *visit) summary(rows, ended []row) *notice {
	first, all := rows[0], slices.Concat(rows, ended)
	n := *cmp.Or(first.Setback, first.State)
	if first.Need != "" {
		n = *first.State
	}
	if n.Lines = slices.Clone(n.Lines); len(all) == 1 {
		return &n
	}
	if n.Tone == doubt || n.Tone == bad {
		n.Lines = slices.Insert(n.Lines, 0, v.T("bills.concerns", first.Name, first.Sum))
		return &n
	}
	if n.Tone != working {
		n.Lines = nil // they are about one order
	}
	if !slices.ContainsFunc(all, func(r row) bool { return r.State.Title != n.Title }) {
		return n.add(v.Count(all))
	}
	for len(all) > 0 {
		title := all[0].State.Title
		n.add(title + ": " + v.Count(where(all, func(r row) bool { return r.State.Title == title })))
		all = where(all, func(r row) bool { return r.State.Title != title })
	}
	return &n
}

// offerRejection leads to the waiting bills of a client whose app was disconnected. It says false if there are none.
func (v *visit) offerRejection(client string) bool {
	waiting := slices.DeleteFunc(v.recent().waiting(), func(o *orders.Order) bool { return o.Marker.Client != orders.TagOf(client) })
	if len(waiting) > 0 {
		v.redirect(orders.ListPage(waiting) + "?disconnected")
	}
	return len(waiting) > 0
}
