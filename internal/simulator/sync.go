package simulator

import (
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"
)

const (
	executeService = "ExecuteServiceImpl"
	worker         = "AbstractSynchronizeBackend$Worker"
	console        = "ConsoleMonitor"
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

// run is a sync under way. It picks its orders and settings at the start, which
// is why an order that is deleted later is still paid. It holds the simulator's
// lock, except in pause and await.
type run struct {
	s        *Simulator
	ctx      context.Context
	stop     context.CancelFunc
	bank     Bank
	tan      TAN
	oddity   Oddity
	second   bool // the second scheduler started it
	observer func(Step)

	pauses    int // still to come
	timeLeft  time.Duration
	heldBy    <-chan struct{}
	approved  bool // ApprovePush was called
	finishing bool // the status box is idle again, and the finish row is yet to come
}

// SetOddity applies to every sync that starts from now on.
func (s *Simulator) SetOddity(oddity Oddity) {
	defer s.lock()()
	s.oddity = oddity
}

// StartSync starts a sync, as another user would. While one
// runs it is refused with an ERROR row, and reports false.
func (s *Simulator) StartSync() bool {
	defer s.lock()()
	return s.startSync(executeService)
}

// HoldSync makes every sync that starts from now on stand still until release
// is called: its start is logged, the page says that it runs, and it has picked
// its orders, but the bank has none of them yet.
func (s *Simulator) HoldSync() (release func()) {
	defer s.lock()()
	hold := make(chan struct{})
	s.hold, s.release = hold, sync.OnceFunc(func() { close(hold) })
	return s.release
}

func (s *Simulator) releaseHold() {
	defer s.lock()()
	if s.release != nil {
		s.release()
	}
}

// WaitHeld returns once a sync stands still, for HoldSync, an app approval or a
// TAN handler, or the simulator is closed. If none has started yet, it waits for one.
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

func (s *Simulator) startSync(starter string) bool {
	if s.run != nil {
		s.write(warn(executeService, "synchronization already running, cancel current run"),
			failure(statusBar, "Synchronisierung läuft bereits"))
		return false
	}
	s.stats.Syncs++
	r := &run{s: s, second: starter == secondStarter, bank: s.bank, tan: s.tan, oddity: s.oddity, timeLeft: s.options.SyncDuration}
	r.ctx, r.stop = context.WithCancel(s.closed)
	s.run = r
	workloads := s.workloads()
	r.begin(workloads)
	if len(workloads) == 0 && (s.hold == nil || isClosed(s.hold)) {
		r.finish()
		r.log(info(executeService, "backend FinTS/HBCI contains no jobs, skipping"))
		s.endRun()
	} else {
		go func(hold <-chan struct{}) {
			defer s.lock()()
			r.play(workloads, hold)
		}(s.hold)
	}
	return true
}

func (r *run) begin(workloads []workload) {
	if r.oddity == EqualRows {
		r.s.writeEqualRows()
	}
	r.log(info(statusBar, "Synchronisierung läuft"))
	if r.oddity != NoStartRow {
		r.log(startRow)
	}
	jobs := 0
	r.pauses = 3
	for _, w := range workloads {
		jobs, r.pauses = jobs+len(w.jobs), r.pauses+3+len(w.turns)
	}
	if running := r.s.tr("Synchronisierung via FinTS/HBCI läuft"); jobs > 0 {
		r.log(info(executeService, fmt.Sprintf("synchronizing backend FinTS/HBCI with %d jobs", jobs)),
			info("AbstractSynchronizeBackend", "starting FinTS/HBCI synchronization"),
			info(worker, fmt.Sprintf("accounts to synchronize: %d, jobs: %d", len(workloads), jobs)),
			info(worker, "updating synchronization status to: RUNNING"), info(console, running), info(statusBar, running))
	}
	if r.oddity == RingOverflow {
		r.s.flood(ringSize + 50)
	}
}

func (r *run) play(workloads []workload, hold <-chan struct{}) {
	if r.pause(); hold != nil {
		r.await(hold)
	}
	switch r.oddity {
	case SecondRun:
		r.log(info(statusBar, "Synchronisierung läuft"), startRow)
	case LateOverflow:
		r.s.flood(ringSize + 50)
	case EqualRows:
		r.s.writeEqualRows()
	}
	for i, w := range workloads {
		r.log(info(worker, fmt.Sprintf("BEGIN synchronization of account %d/%d", i+1, len(workloads))))
		if d := (dialog{run: r, workload: w, last: i == len(workloads)-1}); !d.hold() {
			r.s.endRun()
			return
		}
		r.log(info(worker, fmt.Sprintf("END synchronization of account %d/%d", i+1, len(workloads))))
	}
	r.pause()
	r.log(info(worker, "updating synchronization status to: DONE"),
		info(console, r.s.tr("Synchronisierung via FinTS/HBCI erfolgreich beendet")),
		info(worker, "stopping synchronization"), info(worker, "finished"))
	r.finishing = true
	r.pause()
	r.finish()
	r.s.endRun()
}

func (r *run) finish() {
	r.log(info(executeService, "backend Scripting contains no jobs, skipping"), finishRow, info(statusBar, "Synchronisierung beendet"))
}

// pause spends an equal share of SyncDuration.
func (r *run) pause() {
	if r.tell(Step{Kind: Pauses}) {
		return
	}
	share := r.timeLeft / time.Duration(r.pauses)
	r.timeLeft, r.pauses = r.timeLeft-share, r.pauses-1
	r.unlocked(func() { sleep(r.ctx, share) })
}

func (r *run) await(signal <-chan struct{}) {
	if r.observer != nil {
		return
	}
	r.heldBy = signal
	r.s.changed.Broadcast()
	r.unlocked(func() {
		select {
		case <-signal:
		case <-r.ctx.Done():
		}
	})
}

// unlocked does not return if Hibiscus was restarted or closed meanwhile: the run
// dies where it stands.
func (r *run) unlocked(wait func()) {
	r.s.mu.Unlock()
	wait()
	r.s.mu.Lock()
	if r.ctx.Err() != nil {
		runtime.Goexit()
	}
}

func (r *run) log(rows ...LogRow) {
	for _, row := range rows {
		if r.second && row.Source == executeService {
			row.Source = secondStarter
		}
		if !r.tell(Step{Row: row}) && r.oddity != NoRows {
			r.s.write(row)
		}
	}
}

func (s *Simulator) writeEqualRows() {
	s.write(slices.Repeat([]LogRow{info(callback, "Warte auf Antwortdaten")}, 12)...)
}

func (s *Simulator) endRun() {
	if s.run != nil {
		s.run.stop()
	}
	s.run = nil
	s.changed.Broadcast()
}
