package transfer

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// MaxWaiting is the most bills of one client that wait for the owner.
const MaxWaiting = 100

var (
	errNoSuchAccount = errors.New("account_id: Hibiscus has no such account; take the id from get_balance")
	// ErrNeverSent is an account that Hibiscus keeps without a bank.
	ErrNeverSent = errors.New("account_id: this account is offline or disabled in Hibiscus, which never sends its orders; choose another")
	// ErrOwnersCopy is an order of which the owner has made or changed a row in Hibiscus.
	ErrOwnersCopy = errors.New("resend: this order was copied or changed in Hibiscus, and that one may be paid; the owner settles it there")
)

// judgePayment judges a new bill. earlier has the request's bills before it.
func (p *planner) judgePayment(request Request, place int, earlier []*Bill) *Bill {
	bill := &Bill{Payment: request.Payments[place], Verdict: WouldPay}
	p.judge(bill, p.Client, request.Several, func() error { return p.findDuplicate(bill, request, earlier) })
	if bill.Verdict == ReasonInvalid {
		bill.Err = request.about(place, bill.Err)
	}
	return bill
}

// judgeRelease judges the decision to send an order. It is a payment like any other.
func (p *planner) judgeRelease(release Release, earlier []*Bill) *Bill {
	o := p.book.Find(release.Ref)
	if o == nil || !p.view.Sees(o.Account) {
		if p.Owner != "" {
			return &Bill{Verdict: ReasonChanged}
		}
		return &Bill{Verdict: ReasonInvalid, Err: fmt.Errorf("resend: there is no unsent order %s; take its resend_id from list_transfers", release.Ref)}
	}
	bill := &Bill{Payment: paymentOf(o, p.today), Verdict: WouldPay, Order: o}
	waits, client := o.Ours && o.Marker.Attempt == 0, p.Client
	if p.Owner != "" && o.Asked { // approval lifts no other limit
		client = p.Maker(o)
	}
	if !waits {
		release.Amount = 0
	}
	var err error
	bill.Payment, err = bill.withTerms(cmp.Or(release.Amount, o.Amount), cmp.Or(release.Date, bill.Date), p.today)
	bill.RepeatOf = release.Again
	stale := o.AttemptRef() != release.Ref || o.Executed || o.Status == orders.Unknown || o.Status == orders.Expired || o.Marker.State == orders.Releasing ||
		slices.ContainsFunc(earlier, func(b *Bill) bool { return b.Order == o })
	switch denial := p.Client.CheckResend(made(p.Client, o) && o.Ours, waits); {
	case denial != nil && p.Owner == "":
		bill.refuse(denial)
	case stale, p.Owner != "" && release.Version != o.Version(), p.Owner == "" && o.Closed:
		bill.Verdict = ReasonChanged
	case client == nil || !client.Has(policy.Transfer) || client.Expired(p.today):
		bill.refuse(policy.MayNoLongerPay)
	case err != nil:
		bill.refuse(err)
	case o.Booking != nil && (o.Ours || p.Owner == ""):
		bill.Verdict, bill.Duplicate = ReasonDuplicate, &Duplicate{Order: o.Booking, Own: true}
	case o.Ours && p.Owner == "" && !o.Failed(): // a retry of this call would pass for a decision on its failure
		bill.refuse(fmt.Errorf("resend: order %s is not held; leave it out, since a sync on or after its date sends it", release.Ref))
	case !o.Ours && p.book.Sends(o), p.book.Sends(o) && o.Status == orders.Pending && bill.Date == 0 && o.Marker.State == orders.Open && o.Refusal == "":
		// It is due as it is, and needs only a sync.
	case !o.Ours, o.Status == orders.Scheduled && release.Date == 0:
		bill.refuse(fmt.Errorf("resend: order %s has not failed; a sync on or after its date sends it", release.Ref))
	case !o.Releasable():
		bill.refuse(ErrOwnersCopy)
	default:
		p.judge(bill, client, true, func() error { return p.findDuplicate(bill, Request{}, nil) })
		bill.marker = o.NextAttempt(bill.Date, p.today)
		if !o.Held && o.Marker.State == orders.Open && o.Refusal == "" { // only its date changes
			bill.marker.Attempt, bill.marker.Step, bill.marker.Doubts = o.Marker.Attempt, o.Marker.Step, o.Marker.Doubts
		}
		if bill.marker.Approved = p.Owner != ""; waits { // only the owner's own tick counts
			bill.marker.Repeat, bill.marker.Passed = false, 0
		}
		bill.marker.Confirm(bill.passed)
	}
	return bill
}

func (b *Bill) refuse(err error) { b.Verdict, b.Err = reasonOf(err), err }

// judge finds the first reason not to pay a bill for a client, and adds the notes.
//
// The limits that no payment uses up come first, so that a refusal tells nothing of hidden
// accounts. A duplicate comes before max_daily, so that the retry of a payment that used it
// up hears that it was made. The owner comes last, and is never asked what could not be paid.
func (p *planner) judge(bill *Bill, client *policy.Client, strict bool, findDuplicate func() error) {
	facts, err := p.checkAlone(bill, client)
	if err == nil {
		err = findDuplicate()
	}
	if err != nil {
		bill.refuse(err)
		return
	}
	changedIBAN := p.note(bill)
	if bill.Verdict != WouldPay {
		return
	}
	spent, alone, err := p.spentToday(client)
	if denial := client.CheckDaily(bill.Amount, spent); err == nil && denial != nil {
		err = denial
	}
	facts.PaidAlone, changedIBAN = alone, changedIBAN && bill.Order == nil
	asks := p.Owner == "" && (client.NeedsApproval(facts) || changedIBAN && p.CanAsk)
	switch {
	case err != nil:
		bill.refuse(err)
	case bill.From.ID == 0 && p.book.Accounts != nil && (strict || asks): // a single transfer gets Hibiscus's own refusal
		bill.refuse(errNoSuchAccount)
	case (asks || p.Owner != "") && (p.flags()[bill.Account].Offline || p.flags()[bill.Account].Disabled):
		bill.refuse(ErrNeverSent)
	case asks && p.waiting(client) >= MaxWaiting:
		bill.refuse(policy.TooManyWaiting(MaxWaiting))
	case asks:
		bill.Verdict = ReasonApprovalRequired
		p.asked++
	case changedIBAN && !bill.NewIBAN:
		bill.Verdict = ReasonIBANChanged
	default:
		p.spentAlone[client.Name] += bill.Amount
	}
	if bill.goesAhead() {
		p.spent[client.Name] += bill.Amount
		p.shown.Spend(bill.bill(p.today))
	}
}

// checkAlone checks what no other payment bears on.
func (p *planner) checkAlone(bill *Bill, client *policy.Client) (policy.Payment, error) {
	facts, view := policy.Payment{Amount: bill.Amount, Payee: bill.IBAN}, client.View(p.book.Accounts)
	if i := slices.IndexFunc(p.book.Accounts, func(a hibiscus.Account) bool { return a.ID == bill.Account && p.view.Sees(a.ID) }); i >= 0 {
		bill.From = p.book.Accounts[i]
	}
	if denial := view.CheckAccount(bill.Account); denial != nil {
		return facts, denial
	}
	if currency := strings.ToUpper(strings.TrimSpace(bill.From.Currency)); currency != "" && currency != "EUR" {
		return facts, fmt.Errorf("account_id: this account is in %.5q, and the bank would pay the amount in that currency; choose an account in euros", currency)
	}
	if client.NeedsAddressBook(bill.IBAN) {
		book, err := p.addresses()
		facts.AddressBook, p.err = view.Addresses(book), cmp.Or(p.err, err)
	}
	if denial := client.CheckPayment(facts); denial != nil {
		return facts, denial
	}
	return facts, bills.Check(bill.bill(p.today), p.book.Accounts)
}

// spentToday sums what a client has made or sent again today, whenever it is
// due and from whichever account, and the part of it that no owner approved.
func (p *planner) spentToday(client *policy.Client) (sum, alone sepa.Amount, unknown error) {
	sum, alone = p.spent[client.Name], p.spentAlone[client.Name]
	for _, o := range p.book.Where(func(o *orders.Order) bool { return made(client, o) && (p.turn != nil || p.view.Sees(o.Account)) }) {
		if o.Marker.Step == p.today && strings.Contains(o.Unreadable, "betrag") && (client.MaxDaily != nil || client.ApproveAboveDaily != nil) {
			return 0, 0, policy.DailyUnknown(o.ID)
		}
		all, unapproved := o.Spent(p.today)
		sum, alone = sum+all, alone+unapproved
	}
	return sum, alone, nil
}

func (p *planner) waiting(client *policy.Client) int {
	return p.asked + len(p.book.Where(func(o *orders.Order) bool { return o.Asked && made(client, o) }))
}

// note adds what should be known of a bill, and reports whether its IBAN is a changed one that stops it.
func (p *planner) note(bill *Bill) (changedIBAN bool) {
	payment, past := bill.bill(p.today), p.shown
	if past.MostPaid(payment) == 0 && past.AddressBook == nil {
		book, err := p.addresses()
		p.noNames = errors.Is(err, hibiscus.ErrNonsense)
		if past.AddressBook = p.view.Addresses(book); !errors.Is(err, hibiscus.ErrNotShared) && !errors.Is(err, hibiscus.ErrNonsense) {
			p.err = cmp.Or(p.err, err)
		}
	}
	blind := slices.Contains(p.book.Unchecked, orders.UncheckedBookings)
	for _, note := range past.Notes(payment) {
		switch {
		case note.Moot() && bill.Verdict == ReasonDuplicate, note.Code == bills.NewPayee && blind:
			continue
		case note.Code == bills.IBANChanged:
			bill.OldIBAN, changedIBAN = past.ChangedIBAN(payment)
		case note.Code == bills.PaidBefore && past.Orders[note.Index] == bill.Order:
			continue
		case note.Code == bills.PaidBefore:
			bill.Alike = append(bill.Alike, past.Orders[note.Index])
		}
		bill.Notes = append(bill.Notes, note)
	}
	for i, o := range past.Orders {
		if (o.Status == orders.Booked || o.Executed && blind) && bills.SamePayee(payment, past.Payments[i]) && past.Payments[i].IBAN != "" {
			bill.MostPaid = max(bill.MostPaid, o.Amount)
		}
		older := bill.Order == nil || o.ID < bill.Order.ID
		if o.Status == orders.AwaitingApproval && older && o.IBAN == bill.IBAN && bills.Fold(o.Purpose) == bills.Fold(bill.Purpose) &&
			!orders.Differ(o.EndToEndID, bill.Reference) && bill.Verdict != ReasonDuplicate {
			bill.Corrects = o
		}
	}
	return changedIBAN
}
