package synclog

import (
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// Finding is what the log says of one order. The zero Finding says nothing.
type Finding struct {
	Cause Cause
	// Own is true if the log ties the cause to this very order. If not, the
	// texts say so, and advise no delete.
	Own bool
	// MayHaveArrived is true if the bank may have the order, though Hibiscus holds it for unsent.
	MayHaveArrived bool
	// Refused is true if this order itself was turned down, and no sync in the log may have paid it.
	Refused bool
	// Waiting is true while the sync waits for the owner. A later finding replaces this one.
	Waiting bool

	// Heading, Happened and NextStep say all that there is to say.
	Heading, Happened, NextStep lang.Text

	reply string // the bank's code and words, unfiltered
}

// About tells what became of an order, executed or not. carried is every order
// that was due, on any account: a row that fits two of them is neither's own.
// An order without an id stands for any batch.
//
// The latest sync counts, unless an earlier one may have paid the order: a
// refusal today does not undo a dropped line before it.
func (r *Run) About(order hibiscus.Order, carried []hibiscus.Order) Finding {
	var told outcome
	var waiting *dialog
	for i, s := range slices.Backward(r.history.syncs) {
		if judged, executed := s.executed(order.ID); executed {
			return judged.about()
		}
		if order.Executed || s.tooEarlyFor(order) {
			continue
		}
		judged := r.ask(&s, r.live(i), order, carried)
		if judged.fate.mayHaveArrived() {
			return judged.about()
		}
		if i == len(r.history.syncs)-1 {
			told, waiting = judged, r.waiting()
		}
	}
	if waiting == nil || told.own {
		return told.about()
	}
	found := outcome{fate: waiting.waiting, own: waiting.onePayment() && waiting.jobs[0].is(order)}.told(anOrder)
	found.MayHaveArrived = found.MayHaveArrived && !waiting.rulesOut(order)
	return found
}

func (r *Run) ask(s *sync, live bool, order hibiscus.Order, carried []hibiscus.Order) outcome {
	if order.ID == 0 {
		return s.batch(live)
	}
	others := slices.DeleteFunc(slices.Clone(carried), func(o hibiscus.Order) bool {
		if o.ID == order.ID || o.IBAN != order.IBAN && squeeze(o.Name) != squeeze(order.Name) {
			return true
		}
		_, executed := s.executed(o.ID)
		return executed || s.tooEarlyFor(o)
	})
	return claim(!s.cameDuring(order), question{s, order, others, carried, r.page, live}.answer())
}

// waiting gives the dialog that waits for the owner now, if any.
func (r *Run) waiting() *dialog {
	if len(r.history.syncs) == 0 || r.ended {
		return nil
	}
	s := r.history.syncs[len(r.history.syncs)-1]
	if d := &s.dialogs[len(s.dialogs)-1]; d.waiting != nothing && !d.over {
		return d
	}
	return nil
}

// Trouble is the gravest cause in the run, whichever order it concerns. Only a
// doubt goes before a wait. It is never an order's own.
func (r *Run) Trouble() Finding {
	var told outcome
	for i, s := range r.history.syncs {
		for _, d := range s.dialogs {
			told = gravest(told, d.trouble(r.live(i)))
		}
	}
	if d := r.waiting(); d != nil && !told.fate.mayHaveArrived() {
		told = outcome{fate: d.waiting}
	}
	told.own = false
	return told.told(anOrder)
}

// live reports whether the sync at this place is still going on.
func (r *Run) live(place int) bool {
	return place == len(r.history.syncs)-1 && !r.ended && !r.history.syncs[place].over
}

// about words the outcome for the order that was asked about.
func (o outcome) about() Finding {
	if o.own || o.fate == nothing {
		return o.told(thisOrder)
	}
	found := o.told(anOrder)
	found.Happened = lang.Join(found.Happened, whoseUnknown)
	return found
}

func (o outcome) told(subject lang.Text) Finding {
	if o.fate == nothing {
		return Finding{}
	}
	t := tellings[o.fate]
	found := Finding{
		Cause: t.cause, Own: o.own, MayHaveArrived: o.fate.mayHaveArrived(), Refused: o.own && t.refused,
		Waiting: o.fate == awaitsApp || o.fate == awaitsTAN,
		Heading: t.heading, Happened: t.happened, NextStep: t.step, reply: o.reply,
	}
	if strings.Contains(t.happened.English, "%s") {
		found.Happened = t.happened.With(subject)
	}
	if !o.own && !t.unsureStep.IsZero() {
		found.NextStep = t.unsureStep
		found.Heading = inThisSync.With(t.heading)
	}
	return found
}
