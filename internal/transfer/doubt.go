package transfer

import (
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// resendPause keeps the replay of a call with resend from sending an order a third time.
const resendPause = 10 * time.Minute

// Doubt is an order that the next sync would send though the bank may have it.
// Of one on a hidden account it holds the id alone.
type Doubt struct {
	ID      Ref           `json:"id" jsonschema:"Delete it if the account shows it as paid. If not, pass it in resend."`
	Name    string        `json:"recipient_name,omitempty"`
	Amount  sepa.Amount   `json:"amount,omitempty"`
	Purpose string        `json:"purpose,omitempty"`
	Date    hibiscus.Date `json:"execution_date,omitempty"`
	Cause   synclog.Cause `json:"cause,omitempty"`
	Why     lang.Text     `json:"why,omitzero"`
}

// inDoubt names the orders and batches in doubt, or none if the caller sends them all again on
// purpose. It never names a part: the next call must pass every id, also those of this one.
func (h *history) inDoubt(resend []Ref) (doubts []Doubt) {
	allResent := true
	for _, e := range h.dueEntries() {
		if !e.inDoubt(h.today) || slices.ContainsFunc(doubts, func(d Doubt) bool { return d.ID == e.ref() }) {
			continue
		}
		allResent = allResent && slices.Contains(resend, e.ref()) && (h.Owner != "" || time.Since(e.fate.paused) >= resendPause)
		doubt := Doubt{ID: e.ref()}
		if h.view.Sees(e.Account) {
			order, news := e.summary(h.view), h.newsOf(e)
			doubt = Doubt{order.ID, order.Name, order.Amount, order.Purpose, order.Date, news.Cause, news.Happened}
		}
		doubts = append(doubts, doubt)
	}
	if allResent {
		return nil
	}
	return doubts[:min(len(doubts), maxAlsoDue)]
}

// resend ends the doubt about an order, and what led to it counts no more. m must be locked.
func (m *memory) resend(e *entry, h *history) {
	f := m.of(e)
	f.doubt, f.doubted, f.trouble = synclog.Finding{}, nil, ""
	f.resent, f.paused = time.Now(), time.Now()
	f.readTo, f.readAt = newestRows(h.page), h.at
	if e.match != nil {
		f.bookingsBefore = max(f.bookingsBefore, e.match.ID)
	}
}

// stuck reports whether a sync has ended and left the order unsent, for a cause that it showed.
func (h *history) stuck(e *entry) bool {
	return e.due(h.today) && !h.page.Running && e.fate.finding.Cause != "" && !e.fate.finding.Waiting
}

// tellOwner writes a record, from which a notification follows, when an order
// comes into doubt or gets stuck. Hibiscus's scheduler can send it at any time.
func (h *history) tellOwner() {
	for _, r := range h.service.memory.newTrouble(h) {
		h.Trail.Write(r)
	}
}

func (m *memory) newTrouble(h *history) (records []audit.Record) {
	m.mu.Lock()
	defer m.mu.Unlock()
	due := map[*fate]bool{}
	for _, e := range h.dueEntries() {
		f, trouble := m.of(e), ""
		if due[f] = true; e.inDoubt(h.today) {
			trouble = string(InDoubt)
			f.keep(e)
		} else if h.stuck(e) {
			trouble = "stuck"
		}
		if trouble != "" && trouble != f.trouble && f.trouble != string(InDoubt) && !h.at.Before(f.resent) {
			f.trouble, f.told = trouble, time.Now()
			records = append(records, audit.Record{Event: "order", Outcome: trouble, Order: e.asOrder().ID, Cause: string(h.newsOf(e).Cause)})
		}
	}
	for _, f := range m.fates {
		if f.trouble != "" && !due[f] && !h.at.Before(f.told) && h.wouldShow(f.ref.Kind, f.payee, f.due) {
			f.trouble = "" // it was sent or deleted
		}
	}
	return records
}

// Stuck gives the number of orders that were in doubt or stuck when they were last read.
func (s *Service) Stuck() (count int) {
	s.memory.mu.Lock()
	defer s.memory.mu.Unlock()
	for _, f := range s.memory.fates {
		if f.trouble != "" {
			count++
		}
	}
	return count
}
