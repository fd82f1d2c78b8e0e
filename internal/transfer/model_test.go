package transfer_test

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

const (
	simRingSize = 200
	// simSavedAfter is how long a write takes to outlive a crash of Hibiscus.
	simSavedAfter = 500 * time.Millisecond
)

var simAccounts = []hibiscus.Account{
	{ID: 1, Label: "Girokonto", IBAN: "DE71999500000000001001", Currency: "EUR"},
	{ID: 2, Label: "Zweitkonto", IBAN: "DE44999500000000001002", Currency: "EUR"},
}

// simHibiscus is a Hibiscus in memory.
type simHibiscus struct {
	ahead      time.Duration // its clock, of ours
	inZone     bool          // it is ahead by its time zone
	locale     simulator.Locale
	accounts   []hibiscus.Account
	servesREST bool

	// rows has all that were ever stored.
	rows     []*simRow
	lastID   hibiscus.ID
	unsaved  []simWrite
	bookings []hibiscus.Transaction
	fetched  map[hibiscus.ID]time.Time
	running  *simSync
	lastSync time.Time
	down     bool
	boots    int

	// log is filled from its end, so that a page is a slice of it. newest is the place of the latest row.
	log     []hibiscus.LogRow
	newest  int
	stamped int64
	stamp   string
	chatted int
	logLost time.Time
}

// simRow is an order in Hibiscus.
type simRow struct {
	hibiscus.Order
	bill *simBill
	// knownTo is the last server that has stored or read it.
	knownTo *simServer
	// call is the one in which our server stored it. It is nil for the watcher, and for the owner's copy.
	call   *simCall
	isCopy bool
	landed time.Time
	gone   bool
	picked bool // by a sync
	erased bool // by another than our server
	fate   simulator.Bank
}

// simWrite is a change that a crash may still undo.
type simWrite struct {
	at   time.Time
	undo func()
}

func (h *simHibiscus) now() time.Time       { return time.Now().Add(h.ahead).In(simBerlin) }
func (h *simHibiscus) today() hibiscus.Date { return hibiscus.DateOf(h.now()) }

var simBerlin = hibiscus.Date(0).Start().Location()

// sendable reports whether a sync would send the row, today or on a later day of the story.
func (r *simRow) sendable() bool {
	return !r.gone && !r.Executed && r.Due < hibiscus.DateOf(r.landed)+365
}

func (h *simHibiscus) where(keep func(*simRow) bool) (found []*simRow) {
	for _, r := range h.rows {
		if !r.gone && keep(r) {
			found = append(found, r)
		}
	}
	return found
}

func (h *simHibiscus) due() []*simRow {
	today := h.today()
	return h.where(func(r *simRow) bool { return !r.Executed && r.Due <= today })
}

func (w *simWorld) addRow(order hibiscus.Order) *simRow {
	w.lastID++
	if order.ID = w.lastID; order.Due == 0 {
		order.Due = w.today()
	}
	r := &simRow{Order: order, bill: w.billOf(order.Purpose), landed: time.Now()}
	w.rows = append(w.rows, r)
	w.unsaved = append(w.unsaved, simWrite{time.Now(), func() {
		w.erase(r)
		w.lastID = r.ID - 1
	}})
	w.say("Hibiscus stores row %s for %s: %s, due %s, %s", r.ID, r.bill, r.Amount, r.Due, r.PaymentInfoID)
	return r
}

// erase takes a row away behind our server's back.
func (w *simWorld) erase(r *simRow) {
	if !r.gone {
		r.gone, r.erased = true, true
		r.bill.erasures = append(r.bill.erasures, simErasure{time.Now(), cmp.Or(r.knownTo, w.server)})
		w.say("row %s is gone", r.ID)
	}
}

func (w *simWorld) deleteRow(r *simRow) {
	r.gone = true
	w.unsaved = append(w.unsaved, simWrite{time.Now(), func() { w.restore(r) }})
	w.say("Hibiscus deletes row %s", r.ID)
}

func (w *simWorld) restore(r *simRow) {
	r.gone = r.erased
	w.say("row %s is back", r.ID)
}

func (h *simHibiscus) page() *hibiscus.Page {
	page := &hibiscus.Page{
		Running: h.running != nil && !h.running.looksIdle, Now: h.now().Truncate(time.Second), ListsJobs: true,
		Log: slices.Clip(h.log[h.newest:min(h.newest+simRingSize, len(h.log))]),
	}
	if _, berlin := page.Now.Zone(); h.inZone {
		page.Now = page.Now.Add(-h.ahead).In(time.FixedZone("", berlin+int(h.ahead.Seconds())))
	}
	for _, r := range h.due() {
		page.Payees = append(page.Payees, r.IBAN)
	}
	return page
}

func (h *simHibiscus) write(level, source, message string) {
	if now := h.now(); now.Unix() != h.stamped {
		h.stamped, h.stamp = now.Unix(), now.Format("02.01.2006 15:04:05")
	}
	if h.newest == 0 {
		kept := h.log[:min(simRingSize, len(h.log))]
		h.newest = 2 * simRingSize
		h.log = append(make([]hibiscus.LogRow, h.newest, h.newest+len(kept)), kept...)
	}
	h.newest--
	h.log[h.newest] = hibiscus.LogRow{Level: level, Time: h.stamp, Source: source, Message: message}
}

func (h *simHibiscus) writeOfRow(verb string, id hibiscus.ID) {
	h.write("INFO", "AbstractBaseUeberweisungServiceImpl", verb+" transfer [ID: "+id.String()+" (de.willuhn.jameica.hbci.server.AuslandsUeberweisungImpl)]")
}

// chat logs rows that have nothing to do with a sync.
func (h *simHibiscus) chat(rows int) {
	for range rows {
		h.chatted++
		h.write("INFO", "PluginLoader", strconv.Itoa(h.chatted/2))
	}
}

// crash loses the log, a running sync, requests under way and the latest writes.
func (w *simWorld) crash(downFor time.Duration) {
	if w.down {
		return
	}
	w.say("Hibiscus crashes, for %s", downFor)
	if w.running != nil {
		w.endSync()
	}
	for _, write := range slices.Backward(w.unsaved) {
		if time.Since(write.at) < simSavedAfter {
			write.undo()
		}
	}
	w.down, w.boots, w.log, w.newest, w.unsaved = true, w.boots+1, nil, 0, nil
	w.logLost = time.Now()
	w.hinder(simNoTime, downFor)
	w.after(downFor, func() {
		w.down = false
		w.chat(10)
	})
}
