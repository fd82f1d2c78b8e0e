package transfer_test

import (
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// simBank has its own ledger. Hibiscus learns of it only from bookings.
type simBank struct {
	ledger []*simAttempt
	// booksAfter is how long a payment takes to be booked. A bare booking has neither reference nor marker.
	booksAfter time.Duration
	bare       bool
}

// simAttempt is an order whose turn at the bank has come, or a payment by hand.
type simAttempt struct {
	bill  *simBill
	order hibiscus.Order
	// row and sync are nil for a payment by hand.
	row  *simRow
	sync *simSync
	at   time.Time

	paid            bool
	booked, fetched time.Time
}

// simSync is one run of Hibiscus.
type simSync struct {
	began, ended time.Time
	// looked is set if our server started it: it is when Hibiscus had last shown it the status page.
	looked time.Time
	// byOwner marks one in which the owner executes a single row.
	byOwner   bool
	looksIdle bool
	hindrance *simHindrance
}

var (
	simOrderFailures = []simulator.Bank{
		simulator.BankDrop, simulator.BankDrop, simulator.BankDrop, simulator.BankDrop, simulator.BankDropUnpaid, simulator.BankReject,
		simulator.BankReject, simulator.BankReject, simulator.BankPushLate, simulator.BankPushDenied, simulator.BankNameMismatch,
		simulator.BankMissingTAN, simulator.BankWrongTAN,
	}
	simAccountFailures = []simulator.Bank{simulator.BankUnreachable, simulator.BankUnreachable, simulator.BankWrongPIN, simulator.BankCancelled}
)

func (w *simWorld) pay(a *simAttempt) {
	a.paid, a.booked = true, time.Now().Add(w.booksAfter)
	w.say("THE BANK PAYS %s (row %q)", a.bill, a.order.ID)
}

func (w *simWorld) toFetch(a *simAttempt) bool {
	return a.paid && a.fetched.IsZero() && !a.booked.After(time.Now())
}

// fetch brings an account's bookings into Hibiscus.
func (w *simWorld) fetch(account hibiscus.ID) {
	w.fetched[account] = w.now()
	for _, a := range w.ledger {
		if o := a.order; w.toFetch(a) && o.Account == account {
			t := hibiscus.Transaction{
				ID: hibiscus.ID(len(w.bookings) + 1), Account: account, Date: hibiscus.DateOf(a.booked),
				Amount: -o.Amount, Name: o.Name, IBAN: o.IBAN, Purpose: o.Purpose,
			}
			if !w.bare {
				t.EndToEndID, t.CustomerRef = o.EndToEndID, o.PaymentInfoID
			}
			a.fetched, w.bookings = time.Now(), append(w.bookings, t)
			w.say("Hibiscus fetches booking %s of %s, for %s (row %q)", t.ID, t.Date, a.bill, o.ID)
		}
	}
}

// schedule is Hibiscus's scheduler. To spare the watcher's looks, its interval is minutes
// and not hours, and it leaves out all but one a day of the syncs that would change nothing.
func (w *simWorld) schedule() {
	for w.pause(w.between(5*time.Second, 3*time.Minute)) {
		if len(w.due()) > 0 || slices.ContainsFunc(w.ledger, w.toFetch) && w.oneIn(4) || time.Since(w.lastSync) > 24*time.Hour {
			w.startSync("the scheduler", new(simSync), w.due())
		}
	}
}

// startSync sends the rows that it is given, even if they are deleted meanwhile.
func (w *simWorld) startSync(who string, run *simSync, rows []*simRow) {
	switch {
	case w.down:
		return
	case w.running != nil:
		w.write("WARN", "ExecuteServiceImpl", "synchronization already running, cancel current run")
		w.write("ERROR", "StatusBarServerMessageConsumer", "Synchronisierung läuft bereits")
		return
	}
	w.say("%s starts a sync", who)
	run.began, run.hindrance, w.running, w.lastSync = time.Now(), w.hinder(simNoTime, simForever), run, time.Now()
	if !run.byOwner {
		w.write("INFO", "ExecuteServiceImpl", simStartText)
	}
	stage := w.stage(rows, run.byOwner)
	w.after(w.between(0, time.Microsecond), func() { w.actOut(run, rows, stage) })
}

const simStartText = "synchronizing 2 backends"

// stage is a simulator that holds what a sync has picked, under the same ids. It words the log.
func (w *simWorld) stage(rows []*simRow, byOwner bool) *simulator.Simulator {
	stage := simulator.New(simulator.Options{NoTransactions: true, Locale: w.locale, Now: w.now})
	var accounts []simulator.Account
	for _, a := range w.accounts {
		accounts = append(accounts, simulator.Account{ID: a.ID.String(), Label: a.Label, IBAN: string(a.IBAN), TransferOption: true, FetchStatements: true})
	}
	stage.SetAccounts(accounts)
	var failure simulator.Bank
	switch {
	case w.calm:
	case len(w.fates) > 0 && len(rows) > 0 && !byOwner:
		failure, w.fates = w.fates[0], w.fates[1:]
	case w.oneIn(12):
		failure = simPick(w, simAccountFailures)
	}
	if slices.Contains(simAccountFailures, failure) {
		stage.SetBank(failure)
		w.say("the bank will be: %s", failure)
	}
	var last hibiscus.ID
	for _, r := range rows {
		for last++; last < r.ID; last++ {
			stage.AddOrder(simulator.Order{AccountID: "1", Executed: true})
		}
		r.picked = true
		stage.AddOrder(simulator.Order{
			AccountID: r.Account.String(), Name: r.Name, IBAN: string(r.IBAN), Cents: int64(r.Amount), Purpose: r.Purpose, Due: min(r.Due, w.today()).Start(),
		})
		fate := simPick(w, simOrderFailures)
		switch {
		case slices.Contains(simOrderFailures, failure) && !r.isCopy:
			fate = failure
		case w.calm || w.oneIn(3):
			continue
		case byOwner || r.isCopy: // Hibiscus would send the owner's own again, and that is not ours to stop
			fate = simulator.BankReject
		case w.oneIn(200):
			fate = simulator.BankExecutedUnpaid
		}
		stage.SetBankFor("#"+r.ID.String(), fate)
		r.fate = fate
		w.say("row %s will meet: %s", r.ID, fate)
	}
	return stage
}

// actOut spends time on the steps of the stage, unless Hibiscus crashes.
func (w *simWorld) actOut(run *simSync, rows []*simRow, stage *simulator.Simulator) {
	share, started := w.between(150*time.Millisecond, 250*time.Millisecond), false
	var attempt *simAttempt
	for step := range stage.Steps() {
		if w.running != run {
			return
		}
		id, _ := hibiscus.ParseID(step.ID)
		switch step.Kind {
		case simulator.Logs:
			if started {
				w.write(step.Row.Level, step.Row.Source, strings.TrimSpace(step.Row.Message))
			}
			started = started || step.Row.Message == simStartText
			run.looksIdle = run.looksIdle || strings.HasSuffix(step.Row.Message, "status to: DONE")
		case simulator.Pauses:
			w.sleep(share)
			for _, r := range rows {
				if r.gone {
					stage.RemoveOrder(r.ID.String())
				}
			}
		case simulator.Reaches:
			r := rows[slices.IndexFunc(rows, func(r *simRow) bool { return r.ID == id })]
			attempt = &simAttempt{bill: r.bill, order: r.Order, row: r, sync: run, at: time.Now()}
			w.ledger = append(w.ledger, attempt)
		case simulator.Waits:
			if late := attempt; late.row.fate == simulator.BankPushLate && w.oneIn(2) {
				w.after(w.between(time.Second, 5*time.Minute), func() { w.pay(late) })
			}
			w.sleep(simPick(w, []time.Duration{share, share, share, 2 * time.Minute}))
		case simulator.Pays:
			if attempt.row.fate == "" && !w.calm && w.oneIn(100) {
				w.say("the bank takes row %s, and will never pay it", id)
			} else {
				w.pay(attempt)
			}
		case simulator.Marks:
			r := rows[slices.IndexFunc(rows, func(r *simRow) bool { return r.ID == id })]
			r.Executed = true
			w.unsaved = append(w.unsaved, simWrite{time.Now(), func() { r.Executed = false }})
			w.say("Hibiscus marks row %s as executed", id)
		case simulator.Fetches:
			w.fetch(id)
		}
	}
	if w.running == run {
		w.endSync()
		w.aftermath()
	}
}

func (w *simWorld) endSync() {
	w.say("the sync ends")
	w.running.ended, w.running.hindrance.until, w.running = time.Now(), time.Now(), nil
}
