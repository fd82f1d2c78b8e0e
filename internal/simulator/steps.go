package simulator

import "iter"

// Step is one thing that happens in a sync.
type Step struct {
	Kind StepKind
	Row  LogRow // without its time
	// ID is that of the order or the batch, or for Fetches of the account.
	ID    string
	Batch bool
}

// StepKind is what happens.
type StepKind int

// The kinds.
const (
	Logs    StepKind = iota
	Pauses           // time passes
	Reaches          // an order's turn has come
	Waits            // for its approval in the app, which only BankPushWaiting gets in time
	Pays             // the bank pays it
	Marks            // Hibiscus marks it as executed
	Fetches          // an account's bookings arrive
)

// Steps plays one sync in the caller's goroutine and in no time, so that a
// model with a clock of its own can act it out with the rows of a real one. An
// order may be removed between two steps. Use a simulator that serves no one.
func (s *Simulator) Steps() iter.Seq[Step] {
	return func(yield func(Step) bool) {
		defer s.lock()()
		wanted := true
		r := &run{s: s, bank: s.bank, approved: true, observer: func(step Step) {
			s.mu.Unlock()
			defer s.mu.Lock()
			wanted = wanted && yield(step)
		}}
		workloads := s.workloads()
		r.begin(workloads)
		r.play(workloads, nil)
	}
}

// tell reports whether the run is played by Steps.
func (r *run) tell(step Step) bool {
	if r.observer != nil {
		r.observer(step)
	}
	return r.observer != nil
}

func (t *turn) step(kind StepKind) Step {
	return Step{Kind: kind, ID: t.id, Batch: t.Class == batchJob}
}

func (d *dialog) pay(t *turn) {
	d.s.pay(t.payments...)
	d.tell(t.step(Pays))
}
