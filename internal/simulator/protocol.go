package simulator

import (
	"fmt"
	"net/http"
	"slices"
	"time"
)

const (
	shownEvents  = 200
	fetchedWords = "Umsätze abgerufen"
)

// event is a row of an account's protocol, which outlives a restart.
type event struct {
	at     time.Time
	failed bool
	words  string
}

// protocolOf begins with the fetch that brought the account's first balance. The oldest row is first.
func (s *Simulator) protocolOf(a *Account) []event {
	if s.protocols[a.ID] == nil && !a.BalanceDate.IsZero() {
		s.protocols[a.ID] = []event{{at: a.BalanceDate, words: s.tr(fetchedWords)}}
	}
	return s.protocols[a.ID]
}

func (s *Simulator) addEvent(accountID string, failed bool, words string) {
	if a := s.account(accountID); a != nil {
		events := append(s.protocolOf(a), event{s.now(), failed, words})
		s.protocols[accountID] = events[max(0, len(events)-shownEvents):]
	}
}

func (s *Simulator) orderEvent(o Order, what string) {
	s.addEvent(o.AccountID, false, "Auftrag [Gegenkonto: "+o.Name+", Kto. "+o.IBAN+"] EUR "+s.options.Locale.format(o.Cents)+" "+what)
}

// serveAccountPage shares the date formatter with XML-RPC, so an overlap garbles those replies.
func (s *Simulator) serveAccountPage(w http.ResponseWriter, r *http.Request) {
	id, action := r.FormValue("id"), r.FormValue("action")
	s.mu.Lock()
	s.stats.AccountPageGets++
	s.joinSession(w, r, "/hibiscus")
	s.mu.Unlock()
	s.linger(r, AccountPage)
	s.answer(w, r, AccountPage, func() reply {
		if action == "delete" {
			s.accounts = slices.DeleteFunc(s.accounts, func(a Account) bool { return a.ID == id })
			s.orders = slices.DeleteFunc(s.orders, func(o Order) bool { return o.AccountID == id })
		}
		return reply{status: http.StatusOK, body: s.renderAccountPage(s.account(id))}
	})
}

// renderAccountPage escapes nothing.
func (s *Simulator) renderAccountPage(a *Account) []byte {
	var page latin1
	if page.raw(pageHead); a != nil {
		page.raw("<h3>Letzte Umsätze</h3>\n<table class=\"data\">\n")
		shown := 0
		for t := range s.bookedBetween(s.Today().AddDate(0, 0, -30), time.Time{}) {
			if t.AccountID == a.ID && shown < 500 && len(t.Purpose) > 0 {
				shown++
				page.raw("<tr><td>", t.Name, "</td><td>", t.Purpose[0], "</td><td>", t.Date.Format(germanDate), "</td></tr>\n")
			}
		}
		page.raw("</table>\n<h3>Letzte Zeilen des Ereignis-Protokolls</h3>\n<table class=\"data\">\n<tr><th>Datum</th><th>Kommentar</th></tr>\n")
		for _, e := range slices.Backward(s.protocolOf(a)) {
			page.raw(fmt.Sprintf("<tr onmouseover=\"\" class=\"type-%d\">\n  <td style=\"white-space: nowrap\"><pre>%s</pre></td>\n  <td><pre>%s</pre></td>\n</tr>\n",
				map[bool]int{false: 1, true: 2}[e.failed], e.at.In(berlin).Format(germanMinute), e.words))
		}
		page.raw("</table>\n")
	}
	s.endPage(&page)
	return page
}
