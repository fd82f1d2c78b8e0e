package simulator

import (
	"cmp"
	"strings"
)

// Bank is how the bank behaves in a sync.
type Bank string

// The behaviours that meet a whole account. Log rows for a missing PIN and a
// cancellation follow Hibiscus's source; the others follow recordings.
const (
	BankUnreachable Bank = "unreachable" // refuses the connection
	BankWrongPIN    Bank = "wrong-pin"   // refuses the PIN
	BankMissingPIN  Bank = "missing-pin" // Hibiscus has no PIN stored
	BankNoPassport  Bank = "no-passport" // Hibiscus has no bank access set up
	BankCancelled   Bank = "cancelled"   // someone cancels the sync before the bank is called
)

// The behaviours that meet an order when its turn comes. Those that "end the
// dialogue" hold up the later orders, the balance and the bookings of its
// account. Log rows for a missing TAN follow the source.
const (
	BankOK                 Bank = "ok"
	BankReject             Bank = "reject"              // refuses it for lack of funds
	BankDrop               Bank = "drop"                // pays it; the line drops, it stays unsent, and the dialogue ends
	BankDropUnpaid         Bank = "drop-unpaid"         // the same log, but the bank never got it
	BankNameMismatch       Bank = "name-mismatch"       // the payee check cancels it and ends the dialogue
	BankMismatchApproved   Bank = "mismatch-approved"   // the payee does not match, and with vop.approve=true it is paid
	BankExecutedUnpaid     Bank = "executed-unpaid"     // as name-mismatch, but code 3945 makes Hibiscus mark it as executed
	BankInstantUnsupported Bank = "instant-unsupported" // an instant order fails every job of its account
	BankInstantRejected    Bank = "instant-rejected"    // the payee's bank rejects an instant order
	BankMissingTAN         Bank = "missing-tan"         // wants a TAN, Hibiscus has none, and the dialogue ends
	BankFailedTAN          Bank = "failed-tan"          // the TAN handler gives nothing, and the dialogue ends
	BankWrongTAN           Bank = "wrong-tan"           // refuses its TAN
	BankPush               Bank = "push"                // pays it on ApprovePush; Hibiscus asks once, after its wait
	BankPushWaiting        Bank = "push-waiting"        // as push, but the wait lasts just until ApprovePush, which approves the rest of the run
	BankPushLate           Bank = "push-late"           // as push, but the wait is over at once
	BankPushDenied         Bank = "push-denied"         // the owner denies it in the app, at once
)

// Banks lists the common behaviours.
func Banks() []Bank {
	return []Bank{BankOK, BankReject, BankDrop, BankUnreachable, BankWrongPIN, BankMissingPIN, BankMissingTAN,
		BankPushWaiting, BankPushDenied, BankNameMismatch, BankInstantUnsupported, BankNoPassport, BankCancelled}
}

// AllBanks lists every behaviour.
func AllBanks() []Bank {
	return append(Banks(), BankDropUnpaid, BankFailedTAN, BankWrongTAN, BankPush, BankPushLate,
		BankMismatchApproved, BankExecutedUnpaid, BankInstantRejected)
}

// SetBank applies to every sync that starts from now on.
func (s *Simulator) SetBank(bank Bank) {
	defer s.lock()()
	s.bank = bank
}

// SetBankFor makes an exception from SetBank for the orders to one IBAN or name,
// for one order as "#" and its id, or for a batch by its name, in every sync that
// starts from now on. An empty behaviour ends the exception. Those that meet a
// whole account have no effect here.
func (s *Simulator) SetBankFor(payee string, bank Bank) {
	defer s.lock()()
	s.bankFor[payee] = bank
}

// SetLimit sets the owner's limit for one order, in cents. Create refuses more,
// and an order that is stored with more blocks its account. The default is 10,000 euros.
func (s *Simulator) SetLimit(cents int64) {
	defer s.lock()()
	s.limit = cents
}

func (s *Simulator) behaviour(o Order) Bank {
	return cmp.Or(s.bankFor["#"+o.ID], s.bankFor[o.Name], s.bankFor[compact(o.IBAN)], s.bank)
}

func compact(iban string) string { return strings.ToUpper(strings.ReplaceAll(iban, " ", "")) }
