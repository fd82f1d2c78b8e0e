package simulator

import (
	"fmt"
	"strings"
	"time"
)

// Bank is how the bank behaves in a sync.
type Bank string

// The behaviours. Those about orders leave a sync without orders alone. Log rows
// for a missing PIN or TAN, a name mismatch and a cancellation follow Hibiscus's
// source; the others follow recordings.
const (
	BankOK                 Bank = "ok"
	BankReject             Bank = "reject"              // refuses every order for lack of funds
	BankDrop               Bank = "drop"                // pays the first order; the line drops, and it stays unsent
	BankUnreachable        Bank = "unreachable"         // refuses the connection
	BankWrongPIN           Bank = "wrong-pin"           // refuses the PIN
	BankMissingPIN         Bank = "missing-pin"         // Hibiscus has no PIN stored
	BankMissingTAN         Bank = "missing-tan"         // wants a TAN for an order, and Hibiscus has no source of one
	BankPushWaiting        Bank = "push-waiting"        // waits at an order until ApprovePush, then pays
	BankPushDenied         Bank = "push-denied"         // the owner denies every order in the app
	BankNameMismatch       Bank = "name-mismatch"       // the check of the payee's name cancels the order
	BankInstantUnsupported Bank = "instant-unsupported" // an instant order fails every job of its account
	BankNoPassport         Bank = "no-passport"         // Hibiscus has no bank access set up
	BankCancelled          Bank = "cancelled"           // someone cancels the sync before the bank is called
)

// Banks lists every behaviour.
func Banks() []Bank {
	return []Bank{BankOK, BankReject, BankDrop, BankUnreachable, BankWrongPIN, BankMissingPIN, BankMissingTAN,
		BankPushWaiting, BankPushDenied, BankNameMismatch, BankInstantUnsupported, BankNoPassport, BankCancelled}
}

// Payment is money that left the bank.
type Payment struct {
	OrderID   string `json:"order_id"`
	AccountID string `json:"account_id"`
	Name      string `json:"name"`
	IBAN      string `json:"iban"`
	Cents     int64  `json:"cents"`
	Purpose   string `json:"purpose"` // with $tag, $monat and $jahr filled in
	Instant   bool   `json:"instant"`
	PmtInfID  string `json:"pmtinfid"`

	booked bool
}

// SetBank applies to every sync that starts from now on.
func (s *Simulator) SetBank(bank Bank) {
	defer s.lock()()
	s.bank = bank
}

// Payments returns what the bank really paid, oldest first, whatever Hibiscus believes.
func (s *Simulator) Payments() []Payment {
	defer s.lock()()
	payments := append([]Payment{}, s.payments...)
	for i := range payments {
		payments[i].booked = false // callers compare them
	}
	return payments
}

func (s *Simulator) pay(o Order) {
	now := s.now()
	purpose := strings.NewReplacer("$tag", now.Format("02"), "$monat", now.Format("01"), "$jahr", now.Format("2006")).Replace(o.Purpose)
	s.payments = append(s.payments, Payment{OrderID: o.ID, AccountID: o.AccountID, Name: o.Name, IBAN: o.IBAN,
		Cents: o.Cents, Purpose: purpose, Instant: o.Instant, PmtInfID: o.PmtInfID})
}

// fetchStatement brings the payments since the last one into Hibiscus.
func (s *Simulator) fetchStatement(accountID string) {
	account := s.account(accountID)
	if account == nil {
		return
	}
	account.BalanceDate = s.Today()
	var bookings []Transaction
	for i, p := range s.payments {
		if p.booked || p.AccountID != accountID {
			continue
		}
		s.payments[i].booked = true
		account.Balance -= p.Cents
		if account.Available != nil {
			account.Available = new(*account.Available - p.Cents)
		}
		bookings = append(bookings, Transaction{AccountID: accountID, Date: s.Today(), Cents: -p.Cents, Balance: account.Balance,
			Name: p.Name, IBAN: p.IBAN, Kind: "Überweisung", Purpose: []string{p.Purpose}})
	}
	if bookings != nil {
		s.addTransactions(bookings...)
	}
}

// markExecuted fails, after the bank has paid, if the order was deleted meanwhile.
func (d *dialog) markExecuted(o Order) {
	if i := d.s.orderIndex(o.ID); i >= 0 {
		d.s.orders[i].Executed = true
		d.s.say(d.run, info("AbstractBaseUeberweisungImpl", fmt.Sprintf("[aueberweisung:%s] (%s) - executed: true", o.ID, o.Purpose)),
			info("HBCIAuslandsUeberweisungJob", "foreign transfer submitted successfully"))
		return
	}
	d.lostOrder = true
	d.s.say(d.run, failure(hbciJob, "unable to mark job as executed\njava.rmi.RemoteException: update failed; nested exception is: \n\tjava.sql.SQLException: update ambiguous"+stackTrace),
		info(console, "Fehlermeldung der Bank: \n0020 - Auftrag ausgeführt."),
		warn(jobGroup, "Fehlermeldung der Bank: \n0020 - Auftrag ausgeführt."))
}

// abort ends the run with an error. If another account was to follow, it is
// skipped and the scheduler stops.
func (d *dialog) abort(message string, cause LogRow) {
	d.s.say(d.run, warn(jobGroup, "found errors or synchronization cancelled, mark PIN cache dirty [have error: true, interrupted: false]"),
		info(jobGroup, "closing resources"), cause)
	if !d.last {
		d.s.nextSync = time.Time{}
		d.s.say(d.run, info("SchedulerErrorMessageConsumer", "scheduler configured to stop on synchronization errors, stopping scheduler"),
			info("SchedulerServiceImpl", "stopping scheduler service"),
			info("SynchronizeErrorMessageConsumer", "stop sync on error: true"))
	}
	d.s.say(d.run, info(worker, "updating synchronization status to: ERROR"), failure(console, message))
	if d.complaints != nil {
		rule := info(console, strings.Repeat("*", 53))
		d.s.say(d.run, info(console, ""), rule, info(console, "Zusammengefasste Fehlermeldungen:"))
		for _, complaint := range d.complaints {
			d.s.say(d.run, info(console, "   "+complaint))
		}
		d.s.say(d.run, rule)
	}
	d.s.say(d.run, info(worker, "stopping synchronization"), info(worker, "finished"), failure(statusBar, message))
	d.s.endRun()
}
