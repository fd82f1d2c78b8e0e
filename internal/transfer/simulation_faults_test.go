package transfer_test

import (
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// simFaults is what is set to go wrong.
type simFaults struct {
	// While plotting, chance sets no traps and prompts nobody. Once it is calm, nothing fails any more.
	plotting, calm bool
	traps          []*simTrap
	// fates are the bank's answers to the next syncs.
	fates []simulator.Bank
	// Until these times the line is bad, Hibiscus refuses every store, and it does not share its bookings.
	badUntil, refusesUntil, unsharedUntil time.Time
	// pending counts what is still to happen, the scheduler too.
	pending int
}

// simTrap springs at a later request, so that in many runs each step of a move meets each fault.
type simTrap struct {
	fault    simFault
	requests int
	// counts tells which requests count.
	counts func(simEndpoint) bool
}

type simFault int

const (
	simKill simFault = iota
	simCrash
	simReboot
	simSyncBeside
	simSyncFirst
	simOwnerActs
	simLost
	simReplyLost
	simLandsLate
	simSlowBesideSync
	simTakenBack
	simRefusal
	simPaidMeanwhile
	simNoConnection
	simFaultCount
)

func (w *simWorld) setTrap() {
	trap := &simTrap{requests: w.dice.IntN(40), counts: func(simEndpoint) bool { return true }}
	if !w.oneIn(3) {
		trap = &simTrap{requests: w.dice.IntN(6), counts: func(to simEndpoint) bool { return to.writes }}
	}
	if trap.fault = simFault(w.dice.IntN(int(simFaultCount))); w.oneIn(4) {
		trap.fault = simPick(w, []simFault{simKill, simKill, simSyncBeside, simTakenBack})
	}
	w.traps = append(w.traps, trap)
}

// route decides how a request goes.
func (w *simWorld) route(to simEndpoint) simTrip {
	trip := simTrip{out: w.between(time.Millisecond, 5*time.Millisecond), back: w.between(time.Millisecond, 5*time.Millisecond)}
	usual := trip
	if trip.refused = to == simStore && time.Now().Before(w.refusesUntil); time.Now().Before(w.badUntil) {
		trip.out, trip.back = w.between(0, 3*time.Second), w.between(0, 3*time.Second)
		trip.lost, trip.noConnection = w.oneIn(10), w.oneIn(10)
	}
	w.traps = slices.DeleteFunc(w.traps, func(trap *simTrap) bool {
		if trap.counts(to) {
			trap.requests--
		}
		if trap.requests < 0 {
			w.spring(trap.fault, to, &trip)
		}
		return trap.requests < 0
	})
	if trip != usual && (!trip.refused || to != simStore) {
		w.hinder(simNoTime, max(min(trip.back, to.timeout)+trip.out, time.Second))
		w.say("%s goes %+v", to.name, trip)
	}
	return trip
}

// spring lets something happen to a request, or just before or after it.
func (w *simWorld) spring(fault simFault, to simEndpoint, trip *simTrip) {
	soon := w.between(0, simPick(w, []time.Duration{trip.out + trip.back, trip.out + trip.back, 1200 * time.Millisecond}))
	switch fault {
	case simKill:
		w.after(soon, w.killServer)
	case simCrash:
		w.after(soon, w.crashHibiscus)
	case simReboot:
		w.after(soon, w.reboot)
	case simSyncBeside:
		w.after(soon, w.syncBeside)
	case simSyncFirst:
		w.syncBeside()
	case simOwnerActs:
		w.after(soon, w.actInHibiscus)
	case simLost:
		trip.lost = true
	case simReplyLost:
		trip.back = simForever
	case simLandsLate:
		trip.out = w.between(to.timeout, simPick(w, []time.Duration{30 * time.Second, 9 * time.Minute}))
	case simSlowBesideSync:
		trip.out, trip.back = w.between(0, to.timeout/2), w.between(0, to.timeout/2)
		w.after(w.between(0, trip.out+trip.back), w.syncBeside)
	case simTakenBack:
		if trip.takenBack = to.writes; w.oneIn(2) {
			w.after(w.between(0, 5*time.Second), w.killServer)
		}
	case simRefusal:
		trip.refused = to.writes
	case simPaidMeanwhile:
		trip.back = w.between(to.timeout/2, to.timeout)
		w.after(soon, func() {
			w.payByHand()
			w.syncBeside()
		})
	case simNoConnection:
		trip.noConnection = true
	}
}

func (w *simWorld) killServer()    { w.kill(w.aWhile()) }
func (w *simWorld) crashHibiscus() { w.crash(w.between(time.Second, time.Minute)) }
func (w *simWorld) syncBeside()    { w.startSync("someone", new(simSync), w.due()) }

func (w *simWorld) reboot() {
	w.killServer()
	w.crashHibiscus()
}

func (w *simWorld) floodLog() {
	w.say("the log is flooded")
	w.chat(simRingSize + 10)
	w.logLost = time.Now()
}

// aftermath strikes between a sync that has left an order unsent, and the hold.
func (w *simWorld) aftermath() {
	if w.calm || w.plotting || len(w.due()) == 0 {
		return
	}
	switch w.dice.IntN(24) {
	case 0:
		w.floodLog()
	case 1:
		w.after(w.between(0, time.Second), w.crashHibiscus)
	case 2:
		w.say("Hibiscus refuses every store for a minute")
		w.refusesUntil = time.Now().Add(time.Minute)
		w.soon(w.askForSync)
	case 3, 4:
		w.setTrap()
	}
}

func (w *simWorld) beginBadSpell() {
	long := w.between(time.Second, 2*time.Minute)
	switch until := time.Now().Add(long); w.dice.IntN(4) {
	case 0:
		w.say("for %s Hibiscus refuses every store", long)
		w.refusesUntil = until
	case 1:
		w.say("for %s Hibiscus does not share its bookings", long)
		w.unsharedUntil = until
		w.hinder(simNoTime, long)
	default:
		w.say("for %s the line is bad", long)
		w.badUntil = until
	}
}
