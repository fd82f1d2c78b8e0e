package transfer_test

import (
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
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
	route func(endpoint) trip
	plan  func() syncPlan

	lag        time.Duration // how far its clock is behind
	optionOff  hibiscus.ID   // the account whose orders no sync sends
	returnsIDs bool
	down       bool
	boots      int

	records []*record
	syncs   []*modelSync
	running *modelSync
	errors  []time.Time // when error rows were logged

	log     []hibiscus.LogRow // the oldest first
	ring    []hibiscus.LogRow // the newest first; nil if out of date
	chatted int
}

// record is an order and its fate.
type record struct {
	hibiscus.Order
	by        *call // nil for the owner's own
	landed    time.Time
	paid      time.Time // when the bank first got it
	executed  time.Time
	removed   time.Time
	removedBy *call // nil if Hibiscus lost it
}

// syncPlan is how a sync will go.
type syncPlan struct {
	takes   time.Duration
	chatter int    // harmless rows in each of its two halves
	failure string // the error row, if any
}

const (
	bankRefuses = "Meldung der Bank: 9210:Auftrag abgelehnt"
	lineDrops   = "Fehler beim Empfangen der Daten vom HBCI-Server"
)

type modelSync struct {
	began, finished time.Time
	// looksIdle is when the page stopped showing it, a moment before its last row.
	looksIdle time.Time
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

func (m *model) find(filter hibiscus.OrderFilter) (found []hibiscus.Order) {
	for _, r := range m.records {
		mentions := r.IBAN == filter.IBAN || strings.Contains(r.Purpose, string(filter.IBAN))
		if r.removed.IsZero() && mentions && r.Due >= filter.From && (filter.To == 0 || r.Due <= filter.To) {
			found = append(found, r.Order)
		}
	}
	slices.SortStableFunc(found, func(a, b hibiscus.Order) int { return int(b.Due - a.Due) })
	return found
}

// jobs gives the orders that a sync would send now.
func (m *model) jobs() (due []*record) {
	today := m.today()
	for _, r := range m.records {
		if r.removed.IsZero() && !r.Executed && r.Due <= today && r.Account != m.optionOff {
			due = append(due, r)
		}
	}
	return due
}

func (m *model) page() *hibiscus.Page {
	if m.ring == nil {
		m.log = m.log[max(0, len(m.log)-200):]
		m.ring = slices.Clone(m.log)
		slices.Reverse(m.ring)
	}
	page := &hibiscus.Page{Running: m.running != nil && m.running.looksIdle.IsZero(), Log: m.ring}
	for _, job := range m.jobs() {
		page.ListsJobs, page.Payees = true, append(page.Payees, job.IBAN)
	}
	return page
}

func (m *model) write(level, source string, messages ...string) {
	stamp := time.Now().Add(-m.lag).Format("02.01.2006 15:04:05")
	for _, message := range messages {
		m.log, m.ring = append(m.log, hibiscus.LogRow{Level: level, Time: stamp, Source: source, Message: message}), nil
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

func (m *model) startSync() {
	if m.running != nil {
		m.write("WARN", executor, secondStartText)
		m.write("ERROR", "StatusBarServerMessageConsumer", "Synchronisierung läuft bereits")
		return
	}
	run, plan, jobs := &modelSync{began: time.Now()}, m.plan(), m.jobs()
	m.running, m.syncs = run, append(m.syncs, run)
	m.write("INFO", executor, startText)
	for _, job := range jobs {
		m.write("INFO", "ConsoleMonitor", fmt.Sprintf(`Führe Geschäftsvorfall aus: "(%s) %s EUR an %s überweisen"`, job.Purpose, job.Amount, job.Name))
	}
	m.after(plan.takes/2, func() {
		if m.running != run { // Hibiscus was restarted
			return
		}
		m.talkToBank(plan, jobs)
		if m.sleep(plan.takes / 2); m.running != run {
			return
		}
		m.chat(plan.chatter)
		if plan.failure != "" {
			m.write("ERROR", "StatusBarServerMessageConsumer", "Es sind Fehler aufgetreten")
			run.looksIdle, m.running = time.Now(), nil
			return
		}
		for _, job := range jobs {
			job.Executed, job.executed = true, time.Now()
		}
		run.looksIdle = time.Now()
		if m.sleep(plan.takes / 100); m.running == run {
			m.write("INFO", executor, finishText)
			run.finished, m.running = time.Now(), nil
		}
	})
}

func (m *model) talkToBank(plan syncPlan, jobs []*record) {
	for _, job := range jobs {
		if plan.failure == bankRefuses {
			m.write("ERROR", "HBCICallbackServer", bankRefuses+" - "+job.Purpose)
		} else if job.paid.IsZero() {
			job.paid = time.Now()
		}
	}
	if plan.failure != "" && plan.failure != bankRefuses {
		m.write("ERROR", "HBCICallbackServer", plan.failure)
	}
	m.chat(plan.chatter)
}

// crash loses the log, a running sync, requests under way and the orders of the last second.
func (m *model) crash(downFor time.Duration) {
	m.boots++
	if m.running != nil {
		m.running.looksIdle = time.Now()
	}
	m.down, m.running, m.log, m.ring = true, nil, nil, nil
	for _, r := range m.records {
		if r.by != nil && r.removed.IsZero() && time.Since(r.landed) < time.Second {
			r.removed = time.Now()
		}
	}
	m.sleep(downFor)
	m.down = false
	m.chat(10)
}

const (
	executor        = "ExecuteServiceImpl"
	startText       = "synchronizing 2 backends"
	finishText      = "no more backends. synchronization done"
	secondStartText = "synchronization already running, cancel current run"
)
