package transfer

import (
	"maps"
	"slices"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

const (
	// maxFates bounds the memory. The fate that was of use longest ago makes room, and one in doubt last.
	maxFates = 2000
	// unsharedFor is how long a service that Hibiscus does not share is not asked again.
	unsharedFor = 15 * time.Minute
)

// memory is what we have learnt and Hibiscus does not keep. It outlives a reload but no restart.
type memory struct {
	mu       sync.Mutex
	unclear  []unclearStore
	fates    map[string]*fate // by entry.key
	sync     *followedSync    // the latest that we asked for, until it is over
	unshared map[Unchecked]time.Time
}

// fate is what we know of one order or batch.
type fate struct {
	ref   Ref
	payee sepa.IBAN
	due   hibiscus.Date
	used  time.Time

	approved bool
	// bookingsBefore is the latest booking to the payee that is known not to be this order's.
	bookingsBefore hibiscus.ID
	// seenUnsent is the last day on which it was seen due and unsent.
	seenUnsent hibiscus.Date

	// finding is from the latest sync that carried it. doubt stays through later ones, until a resend.
	finding, doubt synclog.Finding
	// ofExecuted is true if the order was marked as sent when finding was made.
	ofExecuted bool
	// resent is when a resend last ended a doubt.
	resent time.Time
	// paused is when it was last sent again, or seen to be. For resendPause after that, a client's resend is refused.
	paused time.Time
	// doubted has the values of an order in doubt, so that its bill is known after a delete.
	doubted *hibiscus.Order
	// The log up to readTo, as it was at readAt, is in finding already.
	readTo []hibiscus.LogRow
	readAt time.Time

	// trouble is what the owner was told, and when: "in_doubt", "stuck" or "".
	trouble string
	told    time.Time
}

// of gives the fate of an entry, new if need be. m must be locked.
func (m *memory) of(e *entry) *fate {
	f := m.fates[e.key()]
	if f == nil {
		if m.fates == nil {
			m.fates = map[string]*fate{}
		}
		if len(m.fates) >= maxFates {
			m.forgetOldest()
		}
		f = new(fate)
		m.fates[e.key()] = f
	}
	if e.ID != 0 {
		f.ref = e.ref()
	}
	f.payee, f.due, f.used = e.IBAN, e.Due, time.Now()
	return f
}

func (m *memory) forgetOldest() {
	keys := slices.SortedFunc(maps.Keys(m.fates), func(a, b string) int {
		x, y := m.fates[a], m.fates[b]
		if x.doubt.MayHaveArrived == y.doubt.MayHaveArrived {
			return x.used.Compare(y.used)
		}
		if x.doubt.MayHaveArrived {
			return 1
		}
		return -1
	})
	for _, key := range keys[:maxFates/10] {
		delete(m.fates, key)
	}
}

// learn takes in a finding. While its sync runs, a wait is no reason for doubt yet.
func (f *fate) learn(e *entry, finding synclog.Finding, syncOver bool) {
	if f.finding, f.ofExecuted = finding, e.Executed; syncOver && finding.MayHaveArrived {
		f.doubt = finding
		f.keep(e)
	}
}

func (f *fate) keep(e *entry) {
	if e.kind == KindOrder && !e.Executed {
		f.doubted = new(e.Order)
		f.doubted.Fields = nil
	}
}

// deletedInDoubt gives a payee's orders that were in doubt and are gone. The user is told to delete
// one that the bank has paid, and no sync may have fetched its booking yet. h has all of the payee's orders.
func (m *memory) deletedInDoubt(h *history, payee sepa.IBAN) (gone []*entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, f := range m.fates {
		if f.doubted == nil || f.doubted.IBAN != payee || f.ref.ID == 0 || h.known[f.ref] != nil {
			continue
		}
		asItWas := orderEntry(*f.doubted)
		asItWas.fate = *f
		e := &entry{Order: *f.doubted, deleted: true, match: h.freeBookingFor(asItWas)}
		e.ID, e.Due, e.Executed = f.ref.ID, hibiscus.DateOf(f.used), true
		if h.holdsGate || h.view.Sees(e.Account) { // a check looks at no hidden account
			gone = append(gone, e)
		}
	}
	return gone
}

// recall gives each entry its fate, brought up to date by the followed sync and by the log as it stands.
func (h *history) recall() {
	m := &h.service.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	h.addUnclear(m)
	// Orders that are older than the sync's page would look left out by it.
	if m.sync != nil && (h.holdsGate || !h.pageAt.Before(m.sync.pageAt)) {
		m.sync.teach(m, h)
	}
	var due []hibiscus.Order
	for _, e := range h.dueEntries() {
		due = append(due, e.asOrder())
		m.of(e).seenUnsent = h.today
	}
	allJobsRead := h.allJobsRead()
	for _, e := range h.where(func(e *entry) bool { return e.kind != KindBooking }) {
		if f := m.fates[e.key()]; f != nil {
			if e.Executed {
				f.doubted = nil
			}
			e.fate = *m.of(e)
		}
		if m.sync.isCarrying(e) || !e.due(h.today) && (!e.Executed || e.kind == KindBatch) || h.isBehind(e.fate) {
			continue
		}
		// A sync that we did not follow may be older than the order, which it then did not leave out.
		if finding := h.logAfter(e.fate.readTo).About(e.asOrder(), due); finding.Cause != "" && finding.Cause != synclog.LeftOut {
			f, over := m.of(e), !h.page.Running
			if over && finding.MayHaveArrived && (f.doubt.MayHaveArrived || f.trouble == string(InDoubt)) {
				f.paused = time.Now() // someone else has sent it again, maybe after the user looked at the account
			}
			// Final rows are read once. Otherwise a doubt would count twice, and what is left of a sync in the
			// log would raise a false one. A cause is not final while an unread order may have a claim to it.
			if f.learn(e, finding, over); over && (finding.MayHaveArrived || finding.Own && allJobsRead) {
				f.readTo, f.readAt = newestRows(h.page), h.pageAt
			}
			e.fate = *f
		}
	}
}

// isBehind reports whether h's page may be older than what a fate has read. Who
// holds the gate reads it all the same: a needless doubt is better than a missed one.
func (h *history) isBehind(f fate) bool {
	return !h.holdsGate && h.at.Before(f.readAt) && len(rowsAfter(h.page, f.readTo).Log) == len(h.page.Log)
}

// logAfter reads the log as it stands after some rows, or for nil all of it.
func (h *history) logAfter(read []hibiscus.LogRow) *synclog.Run {
	page := rowsAfter(h.page, read)
	if h.logs[len(page.Log)] == nil {
		h.logs[len(page.Log)] = synclog.Past(page)
	}
	return h.logs[len(page.Log)]
}

// rowsAfter gives the page with only the rows that are newer than those read. If
// they fit in two places, it takes the older.
func rowsAfter(page *hibiscus.Page, read []hibiscus.LogRow) *hibiscus.Page {
	cut := *page
	for i := range page.Log {
		if n := min(len(read), len(page.Log)-i); n > 0 && slices.Equal(page.Log[i:i+n], read[:n]) {
			cut.Log = page.Log[:i]
		}
	}
	return &cut
}

// newestRows marks a place in the log. One row would not: two syncs that fail in one
// second end alike, and differ only in the errors that they repeat before that.
func newestRows(page *hibiscus.Page) []hibiscus.LogRow {
	return slices.Clone(page.Log[:min(len(page.Log), 20)])
}

func (m *memory) isUnshared(service Unchecked) bool {
	m.mu.Lock()
	defer m.mu.Unlock()
	return time.Since(m.unshared[service]) < unsharedFor
}

func (m *memory) noteUnshared(service Unchecked) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.unshared == nil {
		m.unshared = map[Unchecked]time.Time{}
	}
	m.unshared[service] = time.Now()
}

// payeesToRead gives the payees of the remembered orders that are wanted, and that h's reads would not show.
func (m *memory) payeesToRead(h *history, wanted func(*fate) bool) (payees []sepa.IBAN) {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, f := range m.fates {
		if f.ref.Kind == KindOrder && f.due != 0 && wanted(f) && !h.wouldShow(KindOrder, f.payee, f.due) {
			payees = append(payees, f.payee)
		}
	}
	slices.Sort(payees)
	return slices.Compact(payees)
}

// deleted is told by who holds the gate. The order's id stays known, so that a copy does not pass for it.
func (m *memory) deleted(e *entry) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.unclear = slices.DeleteFunc(m.unclear, func(store unclearStore) bool { return store.order.PaymentInfoID == e.key() })
	f := m.of(e)
	f.trouble, f.seenUnsent = "", 0
}
