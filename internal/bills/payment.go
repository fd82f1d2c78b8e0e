// Package bills decides whether two payments are for the same bill, and what else
// should be known of a bill before it is paid. It does no I/O and holds no sentences.
package bills

import (
	"cmp"
	"strings"
	"sync"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// Payment is a bill, an order, an entry of a batch or an outgoing booking.
type Payment struct {
	Account hibiscus.ID
	Name    string
	// IBAN may be cut short in a booking, or be an account number at the bank of BankCode.
	IBAN     sepa.IBAN
	BankCode string
	// Amount is positive. Zero is unreadable, and fits any.
	Amount             sepa.Amount
	Purpose, Reference string
	// Marker is an order's PaymentInfoID, which some banks repeat in its booking.
	Marker string
	// Date is the day that it counts for; a bill to pay at once has today. Zero is unreadable, and fits any.
	Date hibiscus.Date
	// ValueDate, if set, is a second day that it counts for.
	ValueDate hibiscus.Date
	// Paid is true once it is sent or booked. Booked is true if its texts are the bank's.
	Paid, Booked                        bool
	Debit, StandingOrder, Card, Instant bool
}

// OfOrder dates an order by its due date.
func OfOrder(o hibiscus.Order) Payment {
	return Payment{
		Account: o.Account, Name: o.Name, IBAN: o.IBAN, Amount: o.Amount, Purpose: o.Purpose, Reference: o.EndToEndID,
		Marker: o.PaymentInfoID, Date: o.Due, Paid: o.Executed, Instant: o.Instant,
	}
}

// OfBooking takes the other party's IBAN from the text, if the bank gives it only there.
// Of an incoming booking, the amount is negative.
func OfBooking(t hibiscus.Transaction) Payment {
	p := Payment{
		Account: t.Account, Name: t.Name, IBAN: cmp.Or(t.IBAN, t.TaggedIBAN), BankCode: t.BankCode, Amount: -t.Amount,
		Purpose: t.Purpose, Reference: t.EndToEndID, Marker: t.CustomerRef, Date: t.Date, ValueDate: t.ValueDate,
		Paid: true, Booked: true, Debit: t.DirectDebit, StandingOrder: strings.Contains(strings.ToLower(t.Kind), "dauerauftr"), Card: t.Card,
	}
	if p.IBAN == "" {
		p.IBAN = sepa.FindIBAN(t.Purpose)
	}
	return p
}

// Past is what a bill is judged by.
type Past struct {
	// Payments has an order and its booking as one, and none that was returned.
	Payments []Payment
	Incoming []hibiscus.Transaction
	// Accounts are the owner's. One whose balance must not be told has none here.
	Accounts    []hibiscus.Account
	AddressBook []hibiscus.Address
	// Spent is what the earlier bills of a call take from each account: see [Past.Spend].
	Spent map[hibiscus.ID]sepa.Amount
	// DuplicateDays is negative for off.
	DuplicateDays int
	Today         hibiscus.Date

	// names has each name that was read, by its text: a hundred bills meet the same payments.
	names sync.Map
}

func (p *Past) nameOf(text string) name {
	known, ok := p.names.Load(text)
	if !ok {
		known = readName(text)
		p.names.Store(text, known)
	}
	return known.(name)
}

// SamePayee reports whether two payments go to one account, however the bank shows it.
// Where it shows none, the name decides.
func SamePayee(order, booking Payment) bool {
	if order.IBAN == "" || booking.IBAN == "" {
		return !order.Card && !booking.Card && SameName(order.Name, booking.party())
	}
	return sameAccount(order, booking)
}

func sameAccount(a, b Payment) bool {
	return a.IBAN.ShownAs(b.IBAN, b.BankCode) || b.IBAN.ShownAs(a.IBAN, a.BankCode)
}

// party is the text that holds the payee's name. Some banks put everything into the purpose.
func (p Payment) party() string {
	if strings.TrimSpace(p.Name) == "" && p.IBAN != "" {
		return p.Purpose
	}
	return p.Name
}

func sameAmount(a, b Payment) bool { return a.Amount == b.Amount || a.Amount == 0 || b.Amount == 0 }

// nearAmount allows for a cash discount and a reminder's fee.
func nearAmount(bill, other Payment) bool {
	return distance(bill.Amount, other.Amount) <= max(bill.Amount*3/100, min(10_00, bill.Amount/3))
}

func daysApart(a, b Payment) int {
	if a.Date == 0 || b.Date == 0 {
		return 0
	}
	return int(min(distance(a.Date, b.Date), distance(a.Date, cmp.Or(b.ValueDate, b.Date)), distance(cmp.Or(a.ValueDate, a.Date), b.Date)))
}

func distance[T ~int | ~int32 | ~int64](a, b T) T { return max(a-b, b-a) }
