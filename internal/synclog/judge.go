package synclog

import (
	"cmp"
	"regexp"
	"slices"
)

var lackOfFunds = regexp.MustCompile(`(?i)^9230|deckung|guthaben|insufficient`)

// judge tells what became of the job whose result is at this place.
func (d *dialog) judge(place int) outcome {
	r := d.results[place]
	own := func(f fate) outcome { return outcome{fate: f, own: true} }
	switch {
	case r.mark == unmarked:
		return outcome{}
	case r.mark == markedExecuted:
		return d.judgeExecuted(r)
	case r.mark == markedUnsupported:
		return d.judgeUnsupported(place)
	case r.payeeCheck:
		// It ends the dialog once, but all orders of that message get its text.
		return outcome{fate: payeeCheck, own: count(d.results, func(r result) bool { return r.payeeCheck && r.transfer }) == 1}
	case r.broke && d.signs[noSecret] && !d.signs[dropped] && d.lastAsked != awaitsApp, r.mark == markedNoTAN && !d.signs[dropped]:
		return own(noSecret)
	case r.broke && d.headless && !d.signs[dropped]: // the lost rows may have told of a missing TAN
		return own(noClearAnswer)
	case r.broke, r.mark == markedNoTAN:
		// Also where Hibiscus could not send: the app may have approved the order by then.
		return own(dropped)
	case r.open, r.accepted && r.orderRefusal == "":
		return outcome{noClearAnswer, true, cmp.Or(r.orderRefusal, r.refusal, r.globalRefusal)}
	case r.refusal != "":
		return d.judgeRefusal(cmp.Or(r.orderRefusal, r.refusal))
	case r.pending:
		return own(approvedLate)
	case r.globalRefusal != "" && !d.askedApp:
		return outcome{messageRefused, true, r.globalRefusal}
	case r.answered():
		return outcome{noClearAnswer, true, r.globalRefusal}
	}
	return d.judgeUnanswered(place)
}

func (d *dialog) judgeExecuted(r result) outcome {
	switch {
	case slices.Contains([]string{"2", "6", "8", "9"}, r.instantStatus), r.iban != "":
		return outcome{fate: instantRejected, own: true}
	case r.id == 0 && r.transfer:
		return outcome{fate: notRecorded, own: true}
	case !r.accepted && r.payeeCheck:
		return outcome{fate: markedUnpaid, own: true}
	case !r.accepted && r.transfer, r.instantStatus == "5": // 5: it is being returned
		return outcome{fate: unconfirmed, own: true}
	case d.mismatches > 0 && r.transfer:
		return outcome{fate: mismatchSent, own: d.listed && d.mismatches >= max(d.payments, len(d.jobs))}
	}
	return outcome{}
}

// judgeUnsupported tells the job that Hibiscus could not create from those
// after it, which get the same mark.
func (d *dialog) judgeUnsupported(place int) outcome {
	first := d.allResults && place == slices.IndexFunc(d.results, func(r result) bool { return r.mark == markedUnsupported })
	switch {
	case !d.allResults:
		return d.sign()
	case first && d.signs[noInstant] && d.results[place].instant:
		return outcome{fate: noInstant, own: true}
	case first && d.signs[notOffered]:
		return outcome{fate: notOffered, own: true}
	}
	return outcome{fate: blocked, own: d.signs[noInstant] || d.signs[notOffered]}
}

func (d *dialog) judgeRefusal(reply string) outcome {
	switch {
	case begins(reply, "9930", "9931", "9942"):
		return outcome{fate: wrongPIN, own: true}
	case begins(reply, "9941") && d.lastAsked == awaitsTAN && !d.askedApp && !d.headless, begins(reply, "9941 TAN"):
		return outcome{fate: wrongTAN, own: true}
	case lackOfFunds.MatchString(reply):
		return outcome{noFunds, true, reply}
	}
	return outcome{refused, true, reply}
}

// judgeUnanswered judges a job of which Hibiscus only says "Unbekannter Fehler".
func (d *dialog) judgeUnanswered(place int) outcome {
	sign := d.sign()
	switch {
	case slices.ContainsFunc(d.results[:place], func(r result) bool { return r.broke || r.mark == markedNoTAN }),
		d.signs[noInstant], d.signs[notOffered]:
		return outcome{fate: blocked, own: true}
	case d.stoppedAtSignIn() && d.askedApp && (sign.fate == nothing || sign.fate == approvedLate):
		return outcome{fate: loginUnapproved, own: true}
	case sign.fate.mayHaveArrived():
		sign.own = d.onePayment()
		return sign
	case sign.fate == wrongPIN, sign.fate == noSecret && !d.talking, d.stoppedAtSignIn():
		sign.own = sign.fate != payeeCheck
		return sign
	case d.talking:
		return outcome{fate: noClearAnswer, own: true} // it was sent, and the bank gave no code for it
	}
	return sign
}

// unfinished tells what may have become of an order that was announced, and
// whose result is not in the log.
func (d *dialog) unfinished() outcome {
	sign := d.sign()
	switch {
	case d.signs[overLimit]:
		return outcome{fate: blocked, own: true}
	case sign.fate.mayHaveArrived():
		sign.own = d.onePayment()
		return sign
	case d.askedApp:
		return outcome{fate: approvedLate, own: d.onePayment()}
	case d.torn, d.talking:
		return outcome{fate: noClearAnswer, own: true}
	}
	return sign
}

// untied gives the gravest thing in the dialog that the log ties to no order.
func (d *dialog) untied(live bool) outcome {
	sign := d.sign()
	if !live && d.askedApp && len(d.results) == 0 && !d.stoppedAtSignIn() {
		sign = gravest(sign, outcome{fate: approvedLate})
	}
	var nameless []outcome
	for place, r := range d.results {
		switch judged := d.judge(place); {
		case r.transfer && r.id == 0 && r.name == "" && r.iban == "":
			nameless = append(nameless, judged)
		case d.allResults && !d.torn && (judged.fate == sign.fate || !sign.fate.mayHaveArrived()):
			sign = outcome{} // every order of this dialog has its result
		}
	}
	return gravest(append(nameless, sign)...)
}

// trouble gives the gravest thing in the dialog, whoever's it is.
func (d *dialog) trouble(live bool) (told outcome) {
	if len(d.results) == 0 || d.headless {
		told = gravest(d.sign(), d.untied(live))
	}
	if !live && !d.over && len(d.jobs) > len(d.transfers()) {
		told = gravest(told, d.unfinished())
	}
	for place, r := range d.results {
		if judged := d.judge(place); judged.fate > blocked && (r.transfer || r.batch || !d.talking) {
			told = gravest(told, judged)
		}
	}
	return told
}

func count[T any](list []T, counts func(T) bool) (n int) {
	for _, element := range list {
		if counts(element) {
			n++
		}
	}
	return n
}
