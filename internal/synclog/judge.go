package synclog

import (
	"cmp"
	"regexp"
	"slices"
)

var lackOfFunds = regexp.MustCompile(`(?i)^9230|deckung|guthaben|insufficient`)

// judge tells what became of the job whose result is at this place.
func (d *dialog) judge(place int) Finding {
	r := d.results[place]
	switch {
	case r.mark == unmarked:
		return Finding{}
	case r.mark == markedExecuted:
		return d.judgeExecuted(place)
	case r.mark == markedUnsupported:
		return d.judgeUnsupported(place)
	case r.payeeCheck:
		// It ends the dialog once, but all orders of that message get its text.
		return found(NameMismatch).ownIf(count(d.results, func(r result) bool { return r.payeeCheck && movesMoney(r.kind) }) == 1)
	case !d.signs[Dropped] && (r.mark == markedNoTAN || r.broke && d.signs[NoTAN] && d.lastAsked != AwaitsApp):
		return found(NoTAN)
	case r.broke && !d.fromStart && !d.signs[Dropped]: // the lost rows may have told of a missing TAN
		return found(NoClearAnswer)
	case r.broke, r.mark == markedNoTAN:
		// Also where Hibiscus could not send: the app may have approved the order by then.
		return found(Dropped)
	case r.open, r.accepted && r.orderRefusal == "":
		return found(NoClearAnswer).saying(cmp.Or(r.orderRefusal, r.refusal, r.globalRefusal))
	case r.refusal != "":
		return d.judgeRefusal(cmp.Or(r.orderRefusal, r.refusal))
	case r.pending:
		return found(ApprovedLate)
	case r.globalRefusal != "" && !d.askedApp:
		// An error of the whole message, such as a technical one, is no answer to the order.
		return found(MessageRefused).saying(r.globalRefusal).provenIf(false)
	case r.answered():
		return found(NoClearAnswer).saying(r.globalRefusal)
	}
	return d.judgeUnanswered(place)
}

func (d *dialog) judgeExecuted(place int) Finding {
	r := d.results[place]
	turn := count(d.results[:place+1], func(r result) bool { return movesMoney(r.kind) })
	turnKnown := d.listed && turn <= d.turns && d.turns <= len(d.queue)
	switch {
	case slices.Contains([]string{"2", "6", "8", "9"}, r.instantStatus), r.iban != "":
		return found(InstantBounced)
	case r.id == 0 && isTransfer(r.kind):
		return found(SentUnmarked)
	case !r.accepted && r.payeeCheck:
		return found(MarkedUnpaid)
	case !isTransfer(r.kind):
	case !r.accepted, r.instantStatus == "5": // 5: it is being returned
		return found(WarningsOnly)
	case slices.Contains(d.mismatches, turn), len(d.mismatches) > 0 && !turnKnown:
		return found(MismatchSent).ownIf(turnKnown)
	}
	return Finding{Outcome: Accepted}
}

// judgeUnsupported tells the job that Hibiscus could not create from those
// after it, which get the same mark.
func (d *dialog) judgeUnsupported(place int) Finding {
	first := place == slices.IndexFunc(d.results, func(r result) bool { return r.mark == markedUnsupported })
	switch {
	case first && d.signs[InstantUnsupported] && d.results[place].kind == "InstUebSEPA":
		return found(InstantUnsupported).ownIf(d.listed)
	case first && d.signs[KindUnsupported]:
		return found(KindUnsupported).ownIf(d.listed)
	}
	return found(HeldUp).ownIf(d.listed && (d.signs[InstantUnsupported] || d.signs[KindUnsupported]))
}

func (d *dialog) judgeRefusal(reply string) Finding {
	switch {
	case begins(reply, "9930", "9931", "9942"):
		return found(PINRefused)
	case begins(reply, "9941") && d.lastAsked == AwaitsTAN && !d.askedApp && d.fromStart, begins(reply, "9941 TAN"):
		return found(WrongTAN)
	case lackOfFunds.MatchString(reply):
		return found(NoFunds).saying(reply)
	}
	return found(Refused).saying(reply)
}

// judgeUnanswered judges a job of which Hibiscus only says "Unbekannter Fehler".
func (d *dialog) judgeUnanswered(place int) Finding {
	switch {
	case slices.ContainsFunc(d.results[:place], func(r result) bool { return r.broke || r.mark == markedNoTAN }),
		d.signs[InstantUnsupported], d.signs[KindUnsupported]:
		return found(HeldUp)
	case d.silent():
		return d.signInFailure()
	case d.sign().Detail == PINRefused:
		return found(PINRefused)
	case d.talking && !d.sign().Suspect():
		return found(NoClearAnswer) // it was sent, and the bank gave no code for it
	}
	return d.sign().ownIf(d.listed && len(d.queue) == 1)
}

// signInFailure tells why a silent dialog sent nothing.
func (d *dialog) signInFailure() Finding {
	sign := d.sign()
	if d.askedApp && (sign.Detail == NoDetail || sign.Detail == ApprovedLate) {
		return found(LoginUnapproved)
	}
	return sign
}

// untied gives the gravest thing in the dialog that no result accounts for.
func (d *dialog) untied(live bool) Finding {
	sign := d.sign()
	for place, r := range d.results {
		if r.answered() && d.judge(place).Detail == sign.Detail && (d.fromStart || sign.Detail == Dropped) {
			return Finding{}
		}
	}
	switch {
	case live || sign.Suspect() || len(d.results) > 0:
	case d.silent():
		sign = d.signInFailure()
	case d.askedApp:
		sign = found(ApprovedLate)
	}
	return sign.ownIf(d.listed && len(d.queue) == 1)
}

// trouble gives the gravest thing in the dialog, whoever's it is.
func (d *dialog) trouble(live bool) (told Finding) {
	if len(d.results) == 0 || !d.fromStart {
		told = d.untied(live)
	}
	for place, r := range d.results {
		if judged := d.judge(place); judged.Detail > HeldUp && (movesMoney(r.kind) || !d.talking) {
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
