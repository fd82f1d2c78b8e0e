package simulator

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"
)

const (
	executeService = "ExecuteServiceImpl"
	worker         = "AbstractSynchronizeBackend$Worker"
	console        = "ConsoleMonitor"
	// slicesPerRun is the number of bursts in which a run logs.
	slicesPerRun = 10
)

var (
	startRow  = info(executeService, "synchronizing 2 backends")
	finishRow = info(executeService, "no more backends. synchronization done")
)

// Oddity bends the log of a sync, and leaves its payments as they are.
type Oddity int

// The oddities.
const (
	Ordinary     Oddity = iota
	NoStartRow          // a finish with no start
	SecondRun           // the start row of another run comes before the finish
	RingOverflow        // 250 rows at once follow the start row, so no reader sees it
	LateOverflow        // 250 rows at once come between a visible start and the finish
	EqualRows           // blocks of equal rows in one second come before the start and during the run
	NoRows              // the run logs nothing
)

// run is a sync under way. Its steps are planned at the start, which is why an
// order that is deleted later is still paid.
type run struct {
	steps     []step
	stop      context.CancelFunc
	approved  chan struct{}
	heldBy    <-chan struct{}
	finishing bool // the status box is idle again, and the finish row is yet to come
	silent    bool
}

// step does one of three things.
type step struct {
	row  LogRow
	do   func()
	wait <-chan struct{}
}

// SetOddity applies to every sync that starts from now on.
func (s *Simulator) SetOddity(oddity Oddity) {
	defer s.lock()()
	s.oddity = oddity
}

// StartSync starts a sync, as the scheduler or another user would. While one
// runs it is refused with an ERROR row, and reports false.
func (s *Simulator) StartSync() bool {
	defer s.lock()()
	return s.startSync()
}

// HoldSync makes every sync that starts from now on stand still until release
// is called: its start is logged, the page says that it runs, and it has picked
// its orders, but the bank has none of them yet.
func (s *Simulator) HoldSync() (release func()) {
	defer s.lock()()
	hold := make(chan struct{})
	s.hold = hold
	return sync.OnceFunc(func() { close(hold) })
}

// ApprovePush gives the approval that the running sync needs under BankPushWaiting.
func (s *Simulator) ApprovePush() {
	defer s.lock()()
	if s.run != nil && !isClosed(s.run.approved) {
		close(s.run.approved)
	}
}

// WaitHeld returns once a sync stands still, for HoldSync or BankPushWaiting, or
// the simulator is closed. If none has started yet, it waits for one.
func (s *Simulator) WaitHeld() {
	defer s.lock()()
	for (s.run == nil || s.run.heldBy == nil || isClosed(s.run.heldBy)) && s.closed.Err() == nil {
		s.changed.Wait()
	}
}

// WaitIdle returns once no sync runs.
func (s *Simulator) WaitIdle() {
	defer s.lock()()
	for s.run != nil {
		s.changed.Wait()
	}
}

// Running reports whether a sync runs.
func (s *Simulator) Running() bool {
	defer s.lock()()
	return s.run != nil
}

func isClosed(signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	default:
		return false
	}
}

func (s *Simulator) startSync() bool {
	if s.run != nil {
		s.write(warn(executeService, "synchronization already running, cancel current run"),
			failure(statusBar, "Synchronisierung läuft bereits"))
		return false
	}
	s.stats.Syncs++
	ctx, stop := context.WithCancel(s.closed)
	r := &run{stop: stop, approved: make(chan struct{}), silent: s.oddity == NoRows}
	s.run = r
	batches := s.batches()
	s.planStart(r, batches)
	s.perform(r, r.steps...)
	r.steps = nil
	if len(batches) == 0 && (s.hold == nil || isClosed(s.hold)) {
		s.finish(r)
		s.say(r, info(executeService, "backend FinTS/HBCI contains no jobs, skipping"))
		return true
	}
	s.planAccounts(r, batches)
	go s.play(ctx, r)
	return true
}

func (r *run) log(rows ...LogRow) {
	for _, row := range rows {
		r.steps = append(r.steps, step{row: row})
	}
}

func (r *run) then(do func()) { r.steps = append(r.steps, step{do: do}) }

func (s *Simulator) planStart(r *run, batches []batch) {
	if s.oddity == EqualRows {
		r.then(s.writeEqualRows)
	}
	r.log(info(statusBar, "Synchronisierung läuft"))
	if s.oddity != NoStartRow {
		r.log(startRow)
	}
	if jobs := len(s.jobs()); jobs > 0 {
		r.log(info(executeService, fmt.Sprintf("synchronizing backend FinTS/HBCI with %d jobs", jobs)),
			info("AbstractSynchronizeBackend", "starting FinTS/HBCI synchronization"),
			info(worker, fmt.Sprintf("accounts to synchronize: %d, jobs: %d", len(batches), jobs)),
			info(worker, "updating synchronization status to: RUNNING"),
			info(console, "Synchronisierung via FinTS/HBCI läuft"),
			info(statusBar, "Synchronisierung via FinTS/HBCI läuft"))
	}
	if s.oddity == RingOverflow {
		r.then(func() { s.flood(ringSize + 50) })
	}
}

func (s *Simulator) planAccounts(r *run, batches []batch) {
	r.steps = append(r.steps, step{wait: s.hold})
	switch s.oddity {
	case SecondRun:
		r.log(info(statusBar, "Synchronisierung läuft"), startRow)
	case LateOverflow:
		r.then(func() { s.flood(ringSize + 50) })
	case EqualRows:
		r.then(s.writeEqualRows)
	}
	for i, b := range batches {
		r.log(info(worker, fmt.Sprintf("BEGIN synchronization of account %d/%d", i+1, len(batches))))
		d := dialog{s: s, run: r, batch: b, last: i == len(batches)-1}
		d.plan()
		r.log(info(worker, fmt.Sprintf("END synchronization of account %d/%d", i+1, len(batches))))
	}
	r.log(info(worker, "updating synchronization status to: DONE"),
		info(console, "Synchronisierung via FinTS/HBCI erfolgreich beendet"),
		info(worker, "stopping synchronization"), info(worker, "finished"))
	r.then(func() { r.finishing = true })
}

func (s *Simulator) writeEqualRows() {
	s.write(slices.Repeat([]LogRow{info(callback, "Warte auf Antwortdaten")}, 12)...)
}

// play spreads the steps over SyncDuration.
func (s *Simulator) play(ctx context.Context, r *run) {
	bursts := slices.Collect(slices.Chunk(r.steps, len(r.steps)/slicesPerRun+1))
	pause := s.options.SyncDuration / time.Duration(len(bursts)+1)
	for _, burst := range append(bursts, []step{{do: func() { s.finish(r) }}}) {
		sleep(ctx, pause)
		s.mu.Lock()
		for _, next := range burst {
			if ctx.Err() == nil && next.wait != nil {
				r.heldBy = next.wait
				s.changed.Broadcast()
				s.mu.Unlock()
				select {
				case <-next.wait:
				case <-ctx.Done():
				}
				s.mu.Lock()
			}
			if ctx.Err() == nil {
				s.perform(r, next)
			}
		}
		s.mu.Unlock()
	}
}

func (s *Simulator) perform(r *run, steps ...step) {
	for _, next := range steps {
		if next.do != nil {
			next.do()
		} else if next.row.Level != "" {
			s.say(r, next.row)
		}
	}
}

// say logs for a run from within a step.
func (s *Simulator) say(r *run, rows ...LogRow) {
	if !r.silent {
		s.write(rows...)
	}
}

func (s *Simulator) finish(r *run) {
	s.say(r, info(executeService, "backend Scripting contains no jobs, skipping"), finishRow, info(statusBar, "Synchronisierung beendet"))
	s.endRun()
}

func (s *Simulator) endRun() {
	if s.run != nil {
		s.run.stop()
	}
	s.run = nil
	s.changed.Broadcast()
}
