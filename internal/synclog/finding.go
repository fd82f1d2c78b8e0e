package synclog

// Outcome is what the log proves of an order. Of two outcomes the lesser is
// the more careful.
type Outcome int

// The outcomes.
const (
	// MayHavePaid is the outcome unless the log proves another.
	MayHavePaid Outcome = iota
	// NotPaid means that the bank refused the order, or that a failure kept it from the bank.
	NotPaid
	// Untried means that no sync reached a bank with the order, so it can stay due.
	Untried
	// Accepted means that the order is executed, and nothing speaks against its payment.
	Accepted
)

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

// Detail tells a cause apart as finely as its words need. Of two details the
// greater is the graver or the more exact. The numbers are not stable.
type Detail uint8

// The details. From AwaitsApp on, the bank may have the order.
const (
	NoDetail Detail = iota
	Missed
	OptionOff
	HeldUp
	Unreachable
	LoginUnapproved
	MessageRefused
	Refused
	NoFunds
	InstantBounced
	AboveLimit
	KindUnsupported
	InstantUnsupported
	WrongTAN
	NoTAN
	NoAccess
	PINRefused
	MismatchSent
	WarningsOnly
	NameMismatch
	MarkedUnpaid
	AwaitsTAN
	AwaitsApp
	NoClearAnswer
	ApprovedLate
	SentUnmarked
	Dropped
	detailCount
)

// meanings has each detail's cause, and what it proves if no row was lost.
var meanings = [detailCount]struct {
	cause   Cause
	outcome Outcome
}{
	Missed:             {LeftOut, Untried},
	OptionOff:          {LeftOut, Untried},
	HeldUp:             {Blocked, NotPaid},
	Unreachable:        {BankUnreachable, Untried},
	LoginUnapproved:    {AppApproval, NotPaid},
	MessageRefused:     {BankRefused, NotPaid},
	Refused:            {BankRefused, NotPaid},
	NoFunds:            {BankRefused, NotPaid},
	InstantBounced:     {InstantRejected, NotPaid},
	AboveLimit:         {OverLimit, NotPaid},
	KindUnsupported:    {NotOffered, NotPaid},
	InstantUnsupported: {NoInstant, NotPaid},
	WrongTAN:           {TAN, NotPaid},
	NoTAN:              {TAN, NotPaid},
	NoAccess:           {TAN, Untried},
	PINRefused:         {WrongPIN, NotPaid},
	MismatchSent:       {PayeeMismatch, Accepted},
	WarningsOnly:       {Unconfirmed, MayHavePaid},
	NameMismatch:       {PayeeCheck, NotPaid},
	MarkedUnpaid:       {PayeeCheck, NotPaid},
	AwaitsTAN:          {TAN, MayHavePaid},
	AwaitsApp:          {AppApproval, MayHavePaid},
	NoClearAnswer:      {UnclearAnswer, MayHavePaid},
	ApprovedLate:       {AppApproval, MayHavePaid},
	SentUnmarked:       {NotRecorded, MayHavePaid},
	Dropped:            {LineDropped, MayHavePaid},
}

// Finding is what the log says of one order. Only Outcome clears it. The rest
// explains: beside MayHavePaid, a refusal is one that was seen, while lost rows
// may hide an attempt that paid. The zero Finding knows nothing.
type Finding struct {
	Outcome Outcome
	Cause   Cause
	Detail  Detail
	// Own is true if the log ties the cause to this very order.
	Own bool
	// Waiting is true while the sync waits for the owner. A later finding replaces this one.
	Waiting bool

	reply string // the bank's code and words, unfiltered
}

// Suspect reports whether a row shows that the bank may have an unsent order.
// MayHavePaid says less: only that no row rules it out.
func (f Finding) Suspect() bool { return f.Detail >= AwaitsApp }

func found(detail Detail) Finding {
	return Finding{
		Outcome: meanings[detail].outcome, Cause: meanings[detail].cause, Detail: detail,
		Own: detail != NoDetail, Waiting: detail == AwaitsApp || detail == AwaitsTAN,
	}
}

func (f Finding) saying(reply string) Finding {
	f.reply = reply
	return f
}

func (f Finding) ownIf(sure bool) Finding {
	f.Own = f.Own && sure
	return f
}

func (f Finding) provenIf(sure bool) Finding {
	if !sure {
		f.Outcome = MayHavePaid
	}
	return f
}

// gravest is what is told of an order that met one of these findings. It is
// the order's own only if they all agree.
func gravest(first Finding, more ...Finding) Finding {
	told, outcome, agree := first, first.Outcome, true
	for _, f := range more {
		outcome, agree = min(outcome, f.Outcome), agree && f == first
		if f.Detail > told.Detail {
			told = f
		}
	}
	told.Outcome = outcome
	return told.ownIf(agree)
}

// weight tells which sync's cause is told: the latest, unless an earlier one weighs more.
func (f Finding) weight() int {
	if f.Detail == NoDetail {
		return 0
	}
	return int(Untried - meanings[f.Detail].outcome)
}
