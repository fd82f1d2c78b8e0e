package transfer_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

const simForever = 1000 * time.Hour

// simWorld is one run: Hibiscus, the bank, our server, and what people and chance do to them.
type simWorld struct {
	// mu is held by every goroutine of the simulation, except while it sleeps or is inside the product.
	mu      sync.Mutex
	workers sync.WaitGroup
	over    chan struct{}
	dice    *rand.Rand

	simHibiscus
	simBank
	simPeople
	simFaults
	simVerdict

	server      *simServer
	passthrough bool
	trace       []simEvent
}

// simServer is our server, from a start to a kill.
type simServer struct {
	service *transfer.Service
	line    simLine
	trail   *audit.Trail
	stop    func()
	dead    bool
	started time.Time
	// looked is when Hibiscus last showed it the status page.
	looked time.Time
	// absence lasts from the kill to the next start, and wait until it has a password.
	absence, wait *simHindrance
}

type simEvent struct {
	at     time.Time
	format string
	args   []any
}

func newSimWorld(seed int) *simWorld {
	w := &simWorld{dice: rand.New(rand.NewPCG(uint64(seed), 0)), over: make(chan struct{})}
	begin := time.Date(2026, time.March, 2+w.dice.IntN(7), 0, 0, 0, 0, simBerlin)
	time.Sleep(time.Until(begin) - w.between(0, simPick(w, []time.Duration{3 * time.Minute, 15 * time.Minute, 15 * time.Minute, time.Hour})))

	w.ahead = simPick(w, []time.Duration{0, 0, 0, 0, 2 * time.Minute, 2 * time.Minute, 20 * time.Minute, -2 * time.Minute})
	w.inZone = w.ahead > 2*time.Minute && !w.oneIn(3)
	w.accounts = simAccounts[:simPick(w, []int{1, 1, 1, 1, 2})]
	w.locale = simPick(w, []simulator.Locale{simulator.German, simulator.English})
	w.servesREST, w.passthrough, w.bare = !w.oneIn(4), w.oneIn(5), w.oneIn(3)
	w.booksAfter = simPick(w, []time.Duration{0, 0, time.Minute, 10 * time.Minute, 10 * time.Minute, 2 * time.Hour})
	w.fetched, w.lastSync, w.counts = map[hibiscus.ID]time.Time{}, time.Now(), map[string]int{}

	limited := &policy.Client{Name: "assistant", Scopes: []policy.Scope{policy.Transfer}}
	for limit, cents := range []sepa.Amount{800_00, 900_00, 300_00, 400_00} {
		if w.oneIn(3) {
			*[]**sepa.Amount{&limited.MaxTransfer, &limited.MaxDaily, &limited.ApproveAbove, &limited.ApproveAboveDaily}[limit] = &cents
		}
	}
	w.clients = []*policy.Client{limited, limited, limited, {Name: "script", Scopes: []policy.Scope{policy.Transfer}}}
	w.say("Hibiscus's clock is %s ahead, bookings take %s (bare: %t), passthrough: %t, the assistant's limits: %s",
		w.ahead, w.booksAfter, w.bare, w.passthrough, limited.DescribeLimits())
	return w
}

// run tells the story, lets the world come to rest, and judges it.
func (w *simWorld) run() {
	defer w.workers.Wait()
	w.mu.Lock()
	defer w.mu.Unlock()
	w.chat(10)
	if w.oneIn(20) {
		w.leaveOldOrder()
	}
	w.start()
	w.after(0, w.schedule)
	plotted := w.oneIn(4)
	if plotted {
		w.followPlot()
	}
	for step := range 3 + w.dice.IntN(8) {
		if w.oneIn(2) {
			w.setTrap()
		}
		act := simPick(w, simActs)
		if step == 0 && !plotted {
			act = (*simWorld).payBills
		}
		w.after(w.between(0, time.Millisecond), func() { act(w) })
		w.sleep(w.aWhile())
	}
	w.comeToRest()
	w.judge()
	close(w.over)
	w.kill(0)
}

// comeToRest ends all faults, and gives our server ten days to do what it still owes.
func (w *simWorld) comeToRest() {
	w.say("all is calm from now on")
	w.calm, w.traps = true, nil
	w.sleep(2 * time.Minute)
	for end := time.Now().Add(10 * 24 * time.Hour); time.Now().Before(end) && !w.atRest(); w.sleep(3 * time.Minute) {
		w.lend()
	}
}

func (w *simWorld) start() {
	ctx, stop := context.WithCancel(context.Background())
	s := &simServer{service: new(transfer.Service), stop: stop, started: time.Now()}
	s.line = simLine{w, s}
	s.trail = audit.NewTrail(zap.New(simPanics{Core: zap.NewNop().Core(), w: w}), func(r audit.Record) {
		w.mu.Lock()
		defer w.mu.Unlock()
		if !s.dead {
			w.hear(r)
		}
	})
	station := orders.Station{
		Hibiscus: s.line, Trail: s.trail, Clients: []string{"assistant", "script"},
		DuplicateDays: policy.DefaultDuplicateDays, ApprovalTimeout: orders.DefaultApprovalTimeout,
	}
	if w.passthrough {
		station.Hibiscus, s.wait = nil, w.hinder(simNoPassword, simForever)
	}
	if w.server != nil {
		w.server.absence.until = time.Now()
	}
	w.server = s
	w.say("our server starts")
	s.service.Attach(ctx, station)
}

// lend is what any call does in passthrough mode.
func (w *simWorld) lend() {
	if s := w.server; w.passthrough && !s.dead {
		s.gotPassword()
		s.service.Lend(s.line)
	}
}

func (s *simServer) gotPassword() {
	if s.wait != nil {
		s.wait.until, s.wait = time.Now(), nil
	}
}

// kill takes all effect from the server's calls, and starts another after a time.
func (w *simWorld) kill(downFor time.Duration) {
	s := w.server
	if s.dead {
		return
	}
	w.say("our server is killed, for %s", downFor)
	s.gotPassword()
	s.dead, s.absence = true, w.hinder(simDown, simForever)
	s.stop()
	w.workers.Go(s.service.Close)
	w.after(downFor+time.Nanosecond, w.start)
}

// outside lets the others go on while f runs.
func (w *simWorld) outside(f func()) {
	w.mu.Unlock()
	defer w.mu.Lock()
	f()
}

func (w *simWorld) sleep(long time.Duration) { w.outside(func() { time.Sleep(long) }) }

// pause reports whether the run still goes on after that time.
func (w *simWorld) pause(long time.Duration) (goesOn bool) {
	w.outside(func() {
		select {
		case <-time.After(long):
			goesOn = true
		case <-w.over:
		}
	})
	return goesOn
}

func (w *simWorld) after(long time.Duration, f func()) {
	w.pending++
	w.workers.Go(func() {
		w.mu.Lock()
		defer w.mu.Unlock()
		if w.pause(long) {
			f()
		}
		w.pending--
	})
}

func (w *simWorld) oneIn(n int) bool { return w.dice.IntN(n) == 0 }

// between is exact to the nanosecond, so that no two things happen at once, and a seed replays.
func (w *simWorld) between(least, most time.Duration) time.Duration {
	return least + time.Duration(w.dice.Int64N(int64(most-least)))
}

func (w *simWorld) aWhile() time.Duration {
	if w.oneIn(150) {
		return w.between(time.Hour, 30*time.Hour)
	}
	return w.between(0, simPick(w, []time.Duration{time.Second, 5 * time.Second, 15 * time.Second, time.Minute, time.Minute, 4 * time.Minute, 20 * time.Minute}))
}

func simPick[T any](w *simWorld, all []T) T { return all[w.dice.IntN(len(all))] }

// say adds to the trace. It is only worded if it is printed.
func (w *simWorld) say(format string, args ...any) {
	w.trace = append(w.trace, simEvent{time.Now(), format, args})
}

func (w *simWorld) story() string {
	var story strings.Builder
	for _, e := range w.trace {
		fmt.Fprintln(&story, e.at.In(simBerlin).Format("Mon 02. 15:04:05.000"), fmt.Sprintf(e.format, e.args...))
	}
	return story.String()
}
