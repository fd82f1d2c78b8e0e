package synclog

// Cause is a stable word for what became of an order that did not plainly go out.
type Cause string

// The causes.
const (
	LineDropped     Cause = "line_dropped"
	NotRecorded     Cause = "not_recorded"
	UnclearAnswer   Cause = "unclear_answer"
	AppApproval     Cause = "app_approval"
	PayeeCheck      Cause = "payee_check"
	Unconfirmed     Cause = "unconfirmed"
	PayeeMismatch   Cause = "payee_mismatch"
	WrongPIN        Cause = "wrong_pin"
	TAN             Cause = "tan"
	NoInstant       Cause = "no_instant"
	NotOffered      Cause = "not_offered"
	OverLimit       Cause = "over_limit"
	InstantRejected Cause = "instant_rejected"
	BankRefused     Cause = "bank_refused"
	BankUnreachable Cause = "bank_unreachable"
	Blocked         Cause = "blocked"
	LeftOut         Cause = "left_out"
)

// fate is a cause, told apart as finely as its text needs. Of two fates the
// greater is the graver or the more exact, and is the one that is told.
type fate uint8

const (
	nothing fate = iota
	missed
	optionOff
	blocked
	unreachable
	loginUnapproved
	messageRefused
	refused
	noFunds
	instantRejected
	overLimit
	notOffered
	noInstant
	wrongTAN
	noSecret
	wrongPIN
	mismatchSent
	unconfirmed
	payeeCheck
	markedUnpaid
	awaitsTAN

	// From here on the bank may have the order.
	awaitsApp
	noClearAnswer
	approvedLate
	notRecorded
	dropped
	fateCount
)

func (f fate) mayHaveArrived() bool { return f >= awaitsApp }

// outcome is a fate, and how closely the log ties it to an order.
type outcome struct {
	fate  fate
	own   bool
	reply string // the bank's code and words, unfiltered
}

// gravest is what is told of an order that met one of these outcomes. It is
// the order's own only if they all agree.
func gravest(outcomes ...outcome) (told outcome) {
	agree := true
	for _, o := range outcomes {
		agree = agree && o.own && o.fate == outcomes[0].fate && o.reply == outcomes[0].reply
		if o.fate > told.fate {
			told = o
		}
	}
	told.own = told.own && agree
	return told
}
