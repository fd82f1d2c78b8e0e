package approval

import (
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// finish ends an attempt. A bill that is, or may be, in Hibiscus is used up,
// and one that failed waits for the owner again. results is nil if the attempt
// never had its turn.
func (rs *Requests) finish(id string, choice Choice, results transfer.Results, panicked bool) {
	q := rs.Queue
	rs.change(id, func(r *Request, now time.Time) bool {
		attempt := r.attempt
		defer close(attempt.over)
		attempt.stopWaiting()
		r.State, r.attempt = Waiting, nil
		if panicked {
			q.record(r, "panicked", choice.Owner)
		}
		if r.take(choice, results, now) && r.rejectUnticked() {
			q.record(r, string(Rejected), choice.Owner)
		}
		switch {
		case !r.has(Waiting):
			r.end(Stored, now)
		case attempt.ends != "":
			q.turnDown(r, attempt.ends, now)
		case results == nil && attempt.takenBackBy != "":
			r.Setback = TakenBack
			q.record(r, string(TakenBack), attempt.takenBackBy)
		case results == nil:
			r.Setback = NoTurn
			q.record(r, string(NoTurn), choice.Owner)
		}
		return true
	})
}

// take notes each bill's result, and reports whether any may be stored.
func (r *Request) take(choice Choice, results transfer.Results, now time.Time) (stored bool) {
	for i, result := range results {
		bill := &r.Bills[choice.Bills[i]]
		bill.Result = &result
		if result.Stored == nil || *result.Stored {
			bill.State, bill.Changed = Stored, now
			stored = true
		}
	}
	return stored
}

// rejectUnticked reports whether there were any.
func (r *Request) rejectUnticked() (some bool) {
	for _, i := range r.WaitingBills() {
		if r.Bills[i].Unticked {
			r.Bills[i].State, some = Rejected, true
		}
	}
	return some
}
