package synclog

import (
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// question asks one sync about one order.
type question struct {
	*sync
	order  hibiscus.Order
	others []hibiscus.Order // that a row without an id could be about
	due    []hibiscus.Order
	page   *hibiscus.Page
	live   bool // the sync is still going on
}

// executed gives what the sync says of an order that it marked as executed.
func (s *sync) executed(id hibiscus.ID) (outcome, bool) {
	for i := range s.dialogs {
		d := &s.dialogs[i]
		if place := slices.IndexFunc(d.results, func(r result) bool { return r.id == id }); place >= 0 && id != 0 {
			judged := d.judge(place)
			if judged.fate == nothing && d.headless && i > 0 && s.dialogs[i-1].torn && s.dialogs[i-1].mismatches > 0 {
				judged.fate = mismatchSent
			}
			return judged, true
		}
	}
	return outcome{}, false
}

// tooEarlyFor reports whether the order was made, or fell due, too late for the sync.
func (s *sync) tooEarlyFor(order hibiscus.Order) bool {
	if s.firstLater != 0 && order.ID >= s.firstLater || s.day != 0 && order.Due > s.day && !order.AtBank {
		return true
	}
	// The row of a new order is logged after it is stored, so a sync may just have caught it.
	return s.cameDuring(order) && !slices.ContainsFunc(s.dialogs, func(d dialog) bool {
		return slices.ContainsFunc(d.jobs, func(j job) bool { return j.is(order) })
	})
}

// cameDuring reports whether the order was made, or fell due at midnight, while the sync ran.
func (s *sync) cameDuring(order hibiscus.Order) bool {
	return s.firstDuring != 0 && order.ID >= s.firstDuring || s.whole && s.firstDay != 0 && order.Due > s.firstDay && !order.AtBank
}

// answer ties the sync's rows to an unsent order: by its place among the jobs
// if no row was lost, else by its name, else not at all.
func (q question) answer() outcome {
	tied, open, sure := q.byJob()
	if len(open) == 0 && len(tied) > 0 {
		return claim(sure, tied...)
	}
	named, onlyName := q.byName()
	if onlyName && len(named) >= len(open) {
		return claim(len(tied) == 0 && (len(open) == 0 || sure), append(named, tied...)...)
	}
	tied = append(tied, named...)
	for _, d := range open {
		if !q.live || d.over || d.sign().fate.mayHaveArrived() {
			tied = append(tied, d.unfinished())
		}
	}
	untied := q.untied()
	switch {
	case len(tied) == 0 && len(open) == 0:
		return q.unnamed(untied)
	case untied.fate.mayHaveArrived():
		tied = append(tied, untied)
	}
	return claim(sure && len(named) == 0, tied...)
}

func claim(sure bool, outcomes ...outcome) outcome {
	told := gravest(outcomes...)
	told.own = told.own && sure
	return told
}

// byJob finds the jobs that could be the order. It gives their outcomes, the
// dialogs of those that have no result, and whether one of them must be it.
func (q question) byJob() (tied []outcome, open []*dialog, sure bool) {
	exact := slices.ContainsFunc(q.dialogs, func(d dialog) bool {
		return slices.ContainsFunc(d.jobs, func(j job) bool { return j.is(q.order) })
	})
	var found []job
	for i := range q.dialogs {
		d := &q.dialogs[i]
		places, paired := d.paired()
		for k, j := range d.jobs {
			if !j.pays(q.order) || !j.is(q.order) && (exact || slices.ContainsFunc(q.others, j.is)) || paired && d.results[places[k]].id != 0 {
				continue
			}
			if found = append(found, j); paired {
				tied = append(tied, d.judge(places[k]))
			} else {
				open = append(open, d)
			}
		}
	}
	lookalikes := count(q.others, func(o hibiscus.Order) bool {
		return slices.ContainsFunc(found, func(j job) bool { return j.is(o) })
	})
	return tied, open, exact && lookalikes < len(found)
}

// byName finds the results with the order's name where jobs cannot be paired
// with results, and reports whether one of them must be the order's.
func (q question) byName() (named []outcome, sure bool) {
	names := func(r result, o hibiscus.Order) bool {
		return r.name != "" && r.name == squeeze(o.Name) || o.Instant && r.iban == string(o.IBAN)
	}
	var found []result
	for i := range q.dialogs {
		d := &q.dialogs[i]
		if _, paired := d.paired(); paired || d.rulesOut(q.order) {
			continue
		}
		for place, r := range d.results {
			if r.transfer && names(r, q.order) {
				found, named = append(found, r), append(named, d.judge(place))
			}
		}
	}
	namesakes := count(q.others, func(o hibiscus.Order) bool {
		return slices.ContainsFunc(found, func(r result) bool { return names(r, o) })
	})
	return named, namesakes < len(found) && !q.deletedSince
}

// rulesOut reports whether the dialog certainly did not carry the order.
func (d *dialog) rulesOut(order hibiscus.Order) bool {
	return d.listed && !slices.ContainsFunc(d.jobs, func(j job) bool { return j.pays(order) })
}

// untied gives the gravest thing in the dialogs whose jobs are not all known.
func (q question) untied() (told outcome) {
	for i := range q.dialogs {
		d := &q.dialogs[i]
		if untied := d.untied(q.live); !d.listed && untied.fate > told.fate {
			told = untied
			// Only then is it certain that the account is this order's.
			told.own = d.onlyAccount && d.stoppedAtSignIn() && q.amongNextJobs()
		}
	}
	return told
}

// unnamed judges an order that no row names.
func (q question) unnamed(untied outcome) outcome {
	limit := slices.IndexFunc(q.dialogs, func(d dialog) bool { return d.limit > 0 })
	switch {
	case untied.fate.mayHaveArrived():
		return outcome{fate: untied.fate, reply: untied.reply}
	case q.live:
		return outcome{}
	case (q.started || q.over) && q.page.ListsJobs && !slices.Contains(q.page.Payees, q.order.IBAN):
		return outcome{fate: optionOff, own: true}
	case q.started && !q.whole && !q.over:
		return outcome{fate: noClearAnswer} // Hibiscus may have been stopped in the middle
	case limit >= 0 && q.order.Amount > q.dialogs[limit].limit:
		return outcome{fate: overLimit, own: true}
	case limit >= 0:
		return outcome{fate: blocked, own: q.amongNextJobs()}
	case untied.fate != nothing || !q.whole || !q.over:
		return untied
	case !q.failed && !q.page.ListsJobs:
		return outcome{fate: optionOff, own: true}
	}
	last := q.dialogs[len(q.dialogs)-1]
	switch {
	case !q.failed, last.listed && last.onlyAccount:
		return outcome{fate: missed, own: true}
	case last.listed:
		return outcome{fate: blocked, own: q.amongNextJobs()} // its account was skipped
	}
	return outcome{}
}

// amongNextJobs reports whether the page proves that Hibiscus means to send the
// order. It lists only IBANs, so it must list as many as there are orders.
func (q question) amongNextJobs() bool {
	return count(q.page.Payees, func(iban sepa.IBAN) bool { return iban == q.order.IBAN }) >
		count(q.due, func(o hibiscus.Order) bool { return o.ID != q.order.ID && o.IBAN == q.order.IBAN && !o.Executed })
}

// batch tells whether a batch may have arrived. No row tells one from another.
func (s *sync) batch(live bool) (told outcome) {
	for i := range s.dialogs {
		d := &s.dialogs[i]
		if _, paired := d.paired(); !paired || len(d.results) == 0 {
			told = gravest(told, d.sign(), d.untied(live))
		}
		for place, r := range d.results {
			if r.batch {
				told = gravest(told, d.judge(place))
			}
		}
	}
	return told
}
