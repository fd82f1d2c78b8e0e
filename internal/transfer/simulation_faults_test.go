package transfer_test

import (
	"slices"
	"time"
)

// simFaults is what is set to go wrong.
type simFaults struct {
	calm  bool
	traps []*simTrap
	// Until these times the line is bad, Hibiscus refuses every store, and it does not share its bookings.
	badUntil, refusesUntil, unsharedUntil time.Time
	// pending counts what is still to happen, the scheduler too.
	pending int
}

// simTrap springs at a later request, so that in many runs each step of a move meets each fault.
type simTrap struct {
	requests   int
	onlyWrites bool
}

func (w *simWorld) setTrap() {
	trap := &simTrap{requests: w.dice.IntN(40)}
	if !w.oneIn(3) {
		trap = &simTrap{requests: w.dice.IntN(6), onlyWrites: true}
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
		if to.writes || !trap.onlyWrites {
			trap.requests--
		}
		if trap.requests < 0 {
			w.spring(to, &trip)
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
func (w *simWorld) spring(to simEndpoint, trip *simTrip) {
	soon := w.between(0, simPick(w, []time.Duration{trip.out + trip.back, trip.out + trip.back, 1200 * time.Millisecond}))
	switch w.dice.IntN(17) {
	case 0, 1, 2:
		w.after(soon, w.killServer)
	case 3:
		w.after(soon, w.crashHibiscus)
	case 4:
		w.after(soon, w.reboot)
	case 5, 6:
		w.after(soon, w.syncBeside)
	case 7:
		w.after(soon, w.actInHibiscus)
	case 8:
		trip.lost = true
	case 9:
		trip.back = simForever
	case 10:
		trip.out = w.between(to.timeout, simPick(w, []time.Duration{30 * time.Second, 9 * time.Minute}))
	case 11:
		trip.out, trip.back = w.between(0, to.timeout/2), w.between(0, to.timeout/2)
		w.after(w.between(0, trip.out+trip.back), w.syncBeside)
	case 12, 13:
		if trip.takenBack = to.writes; w.oneIn(2) {
			w.after(w.between(0, 5*time.Second), w.killServer)
		}
	case 14:
		trip.refused = to.writes
	case 15:
		trip.back = w.between(to.timeout/2, to.timeout)
		w.after(soon, func() {
			w.payByHand()
			w.syncBeside()
		})
	case 16:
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
}

// aftermath strikes between a sync that has left an order unsent, and the hold.
func (w *simWorld) aftermath() {
	if w.calm || len(w.due()) == 0 {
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
