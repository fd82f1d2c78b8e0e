package transfer_test

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const (
	checking hibiscus.ID = 1
	savings  hibiscus.ID = 2

	checkingIBAN sepa.IBAN = "DE71999500000000001001"
	savingsIBAN  sepa.IBAN = "DE44999500000000001002"
	anna         sepa.IBAN = "DE37999500000000002001" // the only entry of the address book
	landlord     sepa.IBAN = "DE10999500000000002002"
	dentist      sepa.IBAN = "DE53999500000000002004"
)

// model is a Hibiscus in memory, for use inside testing/synctest. It forgets
// nothing, so that a result can be held against what really happened.
type model struct {
	// turn is held by every goroutine of a test, except while it sleeps or is
	// inside the code under test.
	turn    sync.Mutex
	workers sync.WaitGroup

	// route and plan decide how the next request and the next sync go.
	route  func(endpoint) trip
	plan   func() syncPlan
	asking *call // whose request route is asked about

	lag                        time.Duration // how far its clock is behind
	optionOff                  hibiscus.ID   // the account whose orders no sync sends
	returnsIDs                 bool
	locale                     simulator.Locale
	servesREST, fetchesSavings bool
	unshared                   map[transfer.Unchecked]bool
	down                       bool
	boots                      int

	bank
	records  []*record
	batches  []*record
	bookings []hibiscus.Transaction
	syncs    []*modelSync
	running  *modelSync
	errors   []time.Time // when error rows were logged

	log     []hibiscus.LogRow // the oldest first
	ring    []hibiscus.LogRow // the newest first; nil if out of date
	logged  int               // the number of the latest row
	wiped   int               // that of the latest which a crash has lost
	stamped int64             // the second that stamp spells
	stamp   string
	chatted int
	telling []*attempt // whose row is still in the ring
}

// record is an order, a batch with its one entry, or a payment made outside Hibiscus, and its fate.
type record struct {
	hibiscus.Order
	batch, outside bool
	store          *store // nil for the owner's own
	bill           *bill
	attempts       []*attempt
	landed         time.Time
	paid           time.Time // when the bank first paid it
	executed       time.Time
	removed        time.Time
	removedBy      *call // nil if Hibiscus lost it, or the owner deleted it there
}

func (r *record) name() string {
	switch {
	case r.outside:
		return "a payment outside Hibiscus"
	case r.batch:
		return "batch " + r.ID.String()
	}
	return "order " + r.ID.String()
}

func newModel() *model {
	return &model{
		route: func(endpoint) trip { return trip{out: time.Millisecond, back: time.Millisecond} },
		plan:  func() syncPlan { return syncPlan{takes: 300 * time.Millisecond, chatter: 20} },
	}
}

// run calls f, and then waits for all that it has set going.
func (m *model) run(f func()) {
	defer m.workers.Wait()
	m.turn.Lock()
	defer m.turn.Unlock()
	f()
}

// outside gives up the turn while f runs.
func (m *model) outside(f func()) {
	m.turn.Unlock()
	defer m.turn.Lock()
	f()
}

func (m *model) sleep(d time.Duration) { m.outside(func() { time.Sleep(d) }) }

// sleepUnless reports whether d passed before ctx was done.
func (m *model) sleepUnless(ctx context.Context, d time.Duration) bool {
	m.outside(func() {
		select {
		case <-ctx.Done():
		case <-time.After(d):
		}
	})
	return ctx.Err() == nil
}

func (m *model) after(d time.Duration, f func()) {
	m.workers.Go(func() {
		time.Sleep(d)
		m.turn.Lock()
		defer m.turn.Unlock()
		f()
	})
}

func (m *model) today() hibiscus.Date { return hibiscus.DateOf(time.Now().Add(-m.lag)) }

// add stores an order unchecked. By default it is on the checking account, and due today.
func (m *model) add(order hibiscus.Order) *record {
	order.ID = hibiscus.ID(len(m.records) + 1)
	order.Account = max(order.Account, checking)
	if order.Due == 0 {
		order.Due = m.today()
	}
	m.records = append(m.records, &record{Order: order, landed: time.Now()})
	return m.records[order.ID-1]
}

func (m *model) addBatch(entry hibiscus.Order) *record {
	entry.ID = hibiscus.ID(len(m.batches) + 1)
	m.batches = append(m.batches, &record{Order: entry, batch: true, landed: time.Now()})
	return m.batches[entry.ID-1]
}

func (m *model) remove(r *record, by *call) {
	if r.removed.IsZero() {
		r.removed, r.removedBy = time.Now(), by
	}
}

func (m *model) find(filter hibiscus.OrderFilter) (found []hibiscus.Order) {
	for _, r := range m.records {
		mentions := r.IBAN == filter.IBAN || strings.Contains(r.Purpose, string(filter.IBAN))
		if r.removed.IsZero() && mentions && holds(r.Name, filter.Name) && inPeriod(r.Due, filter.From, filter.To) {
			found = append(found, r.Order)
		}
	}
	slices.SortStableFunc(found, func(a, b hibiscus.Order) int { return int(b.Due - a.Due) })
	return found
}

func (m *model) page() *hibiscus.Page {
	if m.ring == nil {
		m.log = m.log[max(0, len(m.log)-200):]
		m.ring = slices.Clone(m.log)
		slices.Reverse(m.ring)
	}
	page := &hibiscus.Page{Running: m.running != nil && m.running.looksIdle.IsZero(), Log: m.ring, ListsJobs: true}
	for _, job := range m.jobs() {
		if job.batch {
			page.Batches = append(page.Batches, job.Amount)
		} else if page.Payees = append(page.Payees, job.IBAN); job.AtBank {
			page.AtBank = append(page.AtBank, job.IBAN)
		}
	}
	return page
}

func (m *model) write(level, source string, messages ...string) {
	if now := time.Now().Add(-m.lag); now.Unix() != m.stamped {
		m.stamped, m.stamp = now.Unix(), now.In(dayStart(0).Location()).Format("02.01.2006 15:04:05")
	}
	for _, message := range messages {
		m.log, m.ring = append(m.log, hibiscus.LogRow{Level: level, Time: m.stamp, Source: source, Message: message}), nil
	}
	m.logged += len(messages)
	for len(m.telling) > 0 && m.telling[0].telling <= m.logged-200 {
		m.telling[0].lost, m.telling = time.Now(), m.telling[1:]
	}
	if level == "ERROR" {
		m.errors = append(m.errors, time.Now())
	}
}

// chat logs harmless rows, each of them twice.
func (m *model) chat(rows int) {
	messages := make([]string, rows)
	for i := range messages {
		messages[i] = strconv.Itoa(m.chatted / 2)
		m.chatted++
	}
	m.write("INFO", "HBCICallbackServer", messages...)
}

// crash loses the log, a running sync, requests under way and the orders of the last second.
func (m *model) crash(downFor time.Duration) {
	m.boots++
	if m.running != nil {
		m.running.looksIdle, m.running.crashed = time.Now(), true
	}
	m.down, m.running, m.log, m.ring, m.wiped = true, nil, nil, nil, m.logged
	for _, a := range m.telling {
		a.lost = time.Now()
	}
	m.telling = nil
	for _, r := range m.records {
		if r.store != nil && r.removed.IsZero() && time.Since(r.landed) < time.Second {
			r.removed = time.Now()
		}
	}
	m.sleep(downFor)
	m.down = false
	m.chat(10)
}
