package transfer_test

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// syncPlan is how a sync will go.
type syncPlan struct {
	takes   time.Duration
	chatter int            // harmless rows before and after its talk with the bank
	failure simulator.Bank // how the bank behaves, if not well
	// fates, if set, gives the exception for one order. appWait is added for each approval in the app.
	fates   func(*record) simulator.Bank
	appWait time.Duration
}

const (
	bankRefuses = simulator.BankReject
	lineDrops   = simulator.BankDrop
)

type modelSync struct {
	by              *call // nil for the scheduler
	began, finished time.Time
	// looksIdle is when the page stopped showing it, a moment before its last row.
	looksIdle time.Time
	attempts  []*attempt
	// rows are the numbers of its first and its last log row.
	rows    [2]int
	crashed bool
}

// attempt is an order that a sync has picked.
type attempt struct {
	*record
	run     *modelSync
	fate    simulator.Bank
	reached time.Time // when its turn came
	// telling is the number of the log row which says that the bank may have it, told its time, and lost when it left the ring.
	telling    int
	told, lost time.Time
}

func (a *attempt) leavesDoubt() bool {
	return !a.reached.IsZero() && (a.fate == simulator.BankDrop || a.fate == simulator.BankDropUnpaid || a.fate == simulator.BankPushLate)
}

// jobs gives the orders and batches that a sync would send now.
func (m *model) jobs() (due []*record) {
	today := m.today()
	for _, r := range m.records {
		if r.removed.IsZero() && !r.Executed && (r.Due <= today || r.AtBank) && r.Account != m.optionOff {
			due = append(due, r)
		}
	}
	for _, r := range m.batches {
		if r.removed.IsZero() && !r.Executed && r.Due <= today && r.Account != m.optionOff {
			due = append(due, r)
		}
	}
	return due
}

func (m *model) startSync() { m.startSyncFor(nil) }

func (m *model) startSyncFor(c *call) {
	if m.running != nil {
		m.write("WARN", executor, secondStartText)
		m.write("ERROR", "StatusBarServerMessageConsumer", "Synchronisierung läuft bereits")
		return
	}
	run, plan := &modelSync{by: c, began: time.Now()}, m.plan()
	m.running, m.syncs = run, append(m.syncs, run)
	for _, job := range m.jobs() {
		a := &attempt{record: job, run: run, fate: plan.failure}
		if plan.fates != nil && a.fate == "" {
			a.fate = plan.fates(job)
		}
		job.attempts, run.attempts = append(job.attempts, a), append(run.attempts, a)
	}
	m.write("INFO", executor, startText)
	run.rows = [2]int{m.logged, m.logged}
	stage := m.stage(run, plan)
	m.after(time.Microsecond/2, func() { m.actOut(run, plan, stage) })
}

// stage is a simulator that holds what the sync has picked, under the same ids.
// It words the log, so that the model's rows are those of a real server.
func (m *model) stage(run *modelSync, plan syncPlan) *simulator.Simulator {
	stage := simulator.New(simulator.Options{NoTransactions: true, Locale: m.locale})
	stage.SetAccounts([]simulator.Account{
		{ID: checking.String(), Label: "Girokonto", IBAN: string(checkingIBAN), TransferOption: true, FetchStatements: true},
		{ID: savings.String(), Label: hiddenWord, IBAN: string(savingsIBAN), TransferOption: true, FetchStatements: m.fetchesSavings},
	})
	stage.SetBank(plan.failure)
	staged := func(r *record) simulator.Order {
		return simulator.Order{AccountID: r.Account.String(), Name: r.Name, IBAN: string(r.IBAN), Cents: int64(r.Amount), Purpose: r.Purpose,
			Due: dayStart(r.Due), Instant: r.Instant, AtBank: r.AtBank, Executed: run.attemptAt(r) == nil}
	}
	for _, r := range m.records {
		stage.AddOrder(staged(r))
	}
	for _, r := range m.batches {
		entry := staged(r)
		stage.AddBatch(simulator.Batch{AccountID: entry.AccountID, Name: r.name(), Due: entry.Due, Executed: entry.Executed, Entries: []simulator.Order{entry}})
	}
	for _, a := range run.attempts {
		if a.batch {
			stage.SetBankFor(a.name(), a.fate)
		} else {
			stage.SetBankFor("#"+a.ID.String(), a.fate)
		}
	}
	return stage
}

func dayStart(day hibiscus.Date) time.Time {
	return simulator.Day(2000, 1, 1+int(day-hibiscus.DateOf(simulator.Day(2000, 1, 1))))
}

func (run *modelSync) attemptAt(r *record) *attempt {
	if i := slices.IndexFunc(run.attempts, func(a *attempt) bool { return a.record == r }); i >= 0 {
		return run.attempts[i]
	}
	return nil
}

// actOut spends the plan's time on the steps of the stage, unless Hibiscus is restarted.
func (m *model) actOut(run *modelSync, plan syncPlan, stage *simulator.Simulator) {
	share, started := plan.takes/time.Duration(6+len(run.attempts)), false
	var doubtful []*attempt
	for step := range stage.Steps() {
		if m.running != run {
			return
		}
		id, _ := strconv.Atoi(step.ID)
		var a *attempt
		if i := slices.IndexFunc(run.attempts, func(a *attempt) bool { return a.batch == step.Batch && int(a.ID) == id }); i >= 0 {
			a = run.attempts[i]
		}
		switch step.Kind {
		case simulator.Logs:
			if row := step.Row; started {
				m.logFor(run, plan, row)
				if row.Level == "WARN" && (strings.Contains(row.Message, "SocketException") || strings.Contains(row.Message, "\n3956")) {
					doubtful[0].telling, doubtful[0].told = m.logged, time.Now()
					m.telling, doubtful = append(m.telling, doubtful[0]), doubtful[1:]
				}
			}
			started = started || step.Row.Message == startText
		case simulator.Pauses:
			m.sleep(share)
			for _, a := range run.attempts {
				if !a.batch && !a.removed.IsZero() {
					stage.RemoveOrder(a.ID.String())
				}
			}
		case simulator.Reaches:
			if a.reached = time.Now(); a.leavesDoubt() {
				doubtful = append(doubtful, a)
			}
		case simulator.Waits:
			if a.fate == simulator.BankPushLate {
				m.askInApp(a)
			}
			m.sleep(plan.appWait)
		case simulator.Pays:
			m.pay(a.record, a)
		case simulator.Marks:
			a.Executed, a.executed = true, time.Now()
		case simulator.Fetches:
			m.fetch(hibiscus.ID(id))
		}
	}
	if m.running == run {
		if m.running = nil; run.looksIdle.IsZero() {
			run.looksIdle = time.Now()
		}
	}
}

func (m *model) logFor(run *modelSync, plan syncPlan, row simulator.LogRow) {
	m.write(row.Level, row.Source, strings.TrimSpace(row.Message)) // as it is read from the page
	run.rows[1] = m.logged
	switch {
	case strings.HasPrefix(row.Message, "BEGIN synchronization of account 1/"):
		m.chat(plan.chatter)
	case strings.HasSuffix(row.Message, "status to: DONE"):
		m.chat(plan.chatter)
		run.looksIdle = time.Now()
	case row.Message == finishText:
		run.finished = time.Now()
	}
}

const (
	executor        = "ExecuteServiceImpl"
	startText       = "synchronizing 2 backends"
	finishText      = "no more backends. synchronization done"
	secondStartText = "synchronization already running, cancel current run"
)
