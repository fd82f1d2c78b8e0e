package synclog

import (
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// About tells what became of an order, executed or not. carried is every order
// that was due, on any account: a row that fits two of them is neither's own.
// An order without an id stands for any batch.
//
// The outcome is the most careful of all syncs and gaps: a refusal today does
// not undo a dropped line before it, nor rows that were lost.
func (r *Run) About(order hibiscus.Order, carried []hibiscus.Order) Finding {
	syncs := r.history.syncs
	told := Finding{Outcome: Untried}.provenIf(len(syncs) > 0 || !r.sawRunning)
	if place, judged := r.executed(order.ID); place >= 0 {
		switch {
		case !order.Executed && judged.Outcome != NotPaid:
			return found(SentUnmarked)
		case judged.Outcome != NotPaid:
			return judged
		}
		syncs, told = syncs[:place], judged
	} else if order.Executed {
		return Finding{Outcome: Accepted}
	}
	for i := range slices.Backward(syncs) {
		s := &syncs[i]
		if s.tooEarlyFor(order) {
			continue
		}
		others := slices.DeleteFunc(slices.Clone(carried), func(o hibiscus.Order) bool {
			place, _ := r.executed(o.ID)
			return o.ID == order.ID || s.tooEarlyFor(o) || 0 <= place && place <= i
		})
		earlier := question{s, order, others, r.page, !s.closed && r.page.Running}.answer()
		outcome := min(told.Outcome, earlier.Outcome)
		if i == len(syncs)-1 && told.Detail == NoDetail || earlier.weight() > told.weight() {
			told = earlier
		}
		told.Outcome = outcome
	}
	if waiting := r.waitingFor(order, carried); waiting.Waiting && !told.Suspect() {
		return waiting
	}
	return told
}

// executed finds the sync that marked an order as executed, or gives -1.
func (r *Run) executed(id hibiscus.ID) (int, Finding) {
	for i, s := range slices.Backward(r.history.syncs) {
		for _, d := range s.dialogs {
			if place := slices.IndexFunc(d.results, func(r result) bool { return r.id == id }); place >= 0 && id != 0 {
				return i, d.judge(place)
			}
		}
	}
	return -1, Finding{}
}

// tooEarlyFor reports whether the order was made, or fell due, after the sync.
func (s *sync) tooEarlyFor(order hibiscus.Order) bool {
	return s.firstLater != 0 && order.ID >= s.firstLater || s.day != 0 && order.Due > s.day && !order.AtBank
}

// cameDuring reports whether the order was made, or fell due at midnight, while
// the sync ran. It may still have caught it: an order is logged after it is stored.
func (s *sync) cameDuring(order hibiscus.Order) bool {
	return s.firstDuring != 0 && order.ID >= s.firstDuring || s.firstDay != 0 && order.Due > s.firstDay && !order.AtBank
}

// question asks one sync about one unsent order.
type question struct {
	*sync
	order  hibiscus.Order
	others []hibiscus.Order
	page   *hibiscus.Page // the latest, whose job list only explains
	live   bool
}

// answer clears an order only by a sync that has ended, and of which the log
// shows the order's own job, or all that it sent.
func (q question) answer() Finding {
	var tied, guessed []Finding
	readable := true
	for i := range q.dialogs {
		d := &q.dialogs[i]
		if d.readable() {
			tied = append(tied, q.byJob(d)...)
		} else {
			readable, guessed = false, append(guessed, q.guess(d)...)
		}
	}
	all := slices.Concat(tied, guessed)
	switch {
	case len(tied) == 1 && tied[0].Own:
		return tied[0].provenIf(q.done)
	case len(all) > 0:
		return gravest(all[0], all[1:]...).provenIf(q.done && readable)
	case q.done && readable:
		return q.uncarried()
	}
	return Finding{}
}

// fits reports whether the job could be the order's.
func (q question) fits(j job) bool {
	return j.pays(q.order) && (j.is(q.order) || !slices.ContainsFunc(q.others, j.is))
}

// isOnly reports whether the job can be no other order's.
func (q question) isOnly(j job) bool {
	return j.is(q.order) && !q.cameDuring(q.order) && !slices.ContainsFunc(q.others, j.is)
}

// byJob judges each job of a readable dialog that could be the order's.
func (q question) byJob(d *dialog) (tied []Finding) {
	places, _ := d.paired()
	for k, place := range places {
		if j := d.jobs[k]; q.fits(j) && d.results[place].id == 0 {
			tied = append(tied, d.judge(place).ownIf(q.isOnly(j)))
		}
	}
	for place, r := range d.results {
		if q.order.ID == 0 && strings.HasSuffix(r.kind, "MultiUebSEPA") {
			judged := d.judge(place) // no row tells one batch from another
			tied = append(tied, judged.ownIf(false).provenIf(judged.Outcome != Accepted))
		}
	}
	return tied
}

// guess explains from a dialog whose rows are not all there. It clears nothing.
func (q question) guess(d *dialog) (guessed []Finding) {
	if (d.listed || q.cameDuring(q.order)) && q.order.ID != 0 && !slices.ContainsFunc(d.jobs, q.fits) {
		return nil
	}
	names := func(r result, o hibiscus.Order) bool {
		return r.name == squeeze(o.Name) || o.Instant && r.iban == string(o.IBAN)
	}
	for place, r := range d.results {
		judged := d.judge(place).provenIf(false)
		switch {
		case !isTransfer(r.kind) && q.order.ID != 0, r.id != 0:
		case r.name+r.iban == "" && judged.Suspect():
			guessed = append(guessed, judged.ownIf(false))
		case r.name+r.iban != "" && names(r, q.order):
			guessed = append(guessed, judged.ownIf(!slices.ContainsFunc(q.others, func(o hibiscus.Order) bool { return names(r, o) })))
		}
	}
	if untied := d.untied(q.live); untied.Suspect() && (len(guessed) != 1 || !guessed[0].Own) {
		guessed = append(guessed, untied.ownIf(slices.ContainsFunc(d.jobs, q.isOnly)))
	}
	return guessed
}

// uncarried tells why a sync whose whole log is there had no job for the order.
func (q question) uncarried() Finding {
	if q.cameDuring(q.order) {
		return Finding{Outcome: Untried}
	}
	var reasons []Finding
	for i := range q.dialogs {
		d := &q.dialogs[i]
		if q.hasStranger(d) {
			return Finding{}
		}
		// Its account may be one that listed no jobs, or one that was skipped.
		if !d.listed || d.moreFollow && i == len(q.dialogs)-1 {
			reasons = append(reasons, q.stoppedBy(d))
		}
	}
	switch {
	case len(reasons) > 0:
		return gravest(reasons[0], reasons[1:]...)
	case q.amongNextJobs():
		return found(Missed)
	}
	return found(OptionOff)
}

// hasStranger reports whether the bank may have a job that is no known order's.
// It could be this one, which the owner has edited since.
func (q question) hasStranger(d *dialog) bool {
	places, _ := d.paired()
	for k, place := range places {
		if q.order.ID != 0 && d.judge(place).Suspect() && !slices.ContainsFunc(q.others, d.jobs[k].pays) {
			return true
		}
	}
	return false
}

// stoppedBy tells what a dialog's failure means for an order that had no job yet.
func (q question) stoppedBy(d *dialog) Finding {
	switch failure := d.signInFailure(); {
	case d.limit > 0 && q.order.Amount > d.limit:
		return found(AboveLimit)
	case d.limit == 0 && d.silent() && (failure.Outcome == Untried || !d.listed && failure.Outcome == NotPaid):
		return failure.ownIf(d.onlyAccount && q.amongNextJobs())
	case d.limit == 0 && !d.listed:
		return Finding{Outcome: Untried} // cancelled, or an error that has no word here
	}
	return found(HeldUp).ownIf(q.amongNextJobs())
}

// amongNextJobs reports whether the page shows that Hibiscus means to send the
// order. It lists only IBANs, so it must list as many as there are orders.
func (q question) amongNextJobs() bool {
	return count(q.page.Payees, func(iban sepa.IBAN) bool { return iban == q.order.IBAN }) >
		count(q.others, func(o hibiscus.Order) bool { return o.IBAN == q.order.IBAN && !o.Executed })
}

// Trouble is the gravest cause in the run, whichever order it concerns. Only a
// suspect one goes before a wait. It is no order's own, and its outcome is
// only what that cause means.
func (r *Run) Trouble() Finding { return r.troubleOf(r.history.syncs) }

// LatestTrouble is the Trouble of the latest sync alone.
func (r *Run) LatestTrouble() Finding { return r.troubleOf([]sync{*r.history.latest()}) }

func (r *Run) troubleOf(syncs []sync) (told Finding) {
	for _, s := range syncs {
		for _, d := range s.dialogs {
			told = gravest(told, d.trouble(!s.closed && r.page.Running))
		}
	}
	if waiting := r.Waiting(); waiting.Waiting && !told.Suspect() {
		return waiting
	}
	told.Outcome = meanings[told.Detail].outcome
	return told
}
