package transfer

import (
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// entry is a payment that Hibiscus knows of: a single order, a part of a batch,
// or an outgoing booking. All three take the shape of an order.
type entry struct {
	hibiscus.Order
	kind Kind
	// made and maker come from the marker. They are zero for what we did not make.
	made  hibiscus.Date
	maker string
	// unclear marks a store, made at storedAt, that has not shown in Hibiscus.
	unclear  bool
	storedAt time.Time
	// deleted marks an order that was in doubt and is gone. It counts as sent.
	deleted bool
	// debit and card tell how a booking came about.
	debit, card bool

	fate fate
	// match is the booking that accounts for an order, and the reverse.
	match *entry
}

func orderEntry(order hibiscus.Order) *entry {
	e := &entry{Order: order}
	e.made, e.maker = origin(order)
	return e
}

func bookingEntry(t hibiscus.Transaction) *entry {
	return &entry{kind: KindBooking, debit: t.DirectDebit, card: t.Card, Order: hibiscus.Order{
		ID: t.ID, Account: t.Account, Name: t.Name, IBAN: t.IBAN, Amount: -t.Amount, Purpose: t.Purpose, Due: t.Date,
		EndToEndID: t.EndToEndID, PaymentInfoID: t.CustomerRef, Executed: true, Unreadable: t.Unreadable,
	}}
}

func (e *entry) ref() Ref { return Ref{e.kind, e.ID} }

// key finds the entry's fate. An order of ours has its marker before it has an id.
func (e *entry) key() string {
	if e.made != 0 {
		return e.PaymentInfoID
	}
	return e.ref().String()
}

// asOrder gives no id for a batch, which the log would take for an order's.
func (e *entry) asOrder() hibiscus.Order {
	order := e.Order
	if e.kind != KindOrder {
		order.ID = 0
	}
	return order
}

func (e *entry) amountUnknown() bool { return strings.Contains(e.Unreadable, "betrag") }
func (e *entry) dateUnknown() bool   { return e.Due == 0 && !e.unclear }

// due reports whether the next sync would send it.
func (e *entry) due(today hibiscus.Date) bool {
	return !e.unclear && (StatusOf(e.Order, today) == Pending || e.AtBank && !e.Executed)
}

// inDoubt reports whether the next sync would send what the bank may have already.
func (e *entry) inDoubt(today hibiscus.Date) bool {
	return e.due(today) && (e.match != nil || e.fate.doubt.MayHaveArrived)
}

// markedUnpaid reports whether Hibiscus marks an order as sent that the bank has turned down.
func (e *entry) markedUnpaid() bool { return e.Executed && e.fate.ofExecuted && e.fate.finding.Refused }

// OrderStatus is what is known of an order, or of a request for one.
type OrderStatus string

// The states that Hibiscus shows by itself.
const (
	Sent      OrderStatus = "sent"
	Scheduled OrderStatus = "scheduled"
	Pending   OrderStatus = "pending"
	Unknown   OrderStatus = "unknown"
)

// StatusOf gives the state of an order that Hibiscus has listed.
func StatusOf(order hibiscus.Order, today hibiscus.Date) OrderStatus {
	switch {
	case order.Executed:
		return Sent
	case order.Due == 0: // an odd row
		return Unknown
	case order.Due > today:
		return Scheduled
	}
	return Pending
}

// Summary is an order under the names of create_transfer's arguments.
type Summary struct {
	ID Ref `json:"id" jsonschema:"batch-N for an entry of a batch."`
	Values
}

// Values are those of an order, or of a request for one.
type Values struct {
	Account    hibiscus.ID   `json:"account_id"`
	Name       string        `json:"recipient_name"`
	IBAN       sepa.IBAN     `json:"recipient_iban"`
	BIC        sepa.BIC      `json:"recipient_bic,omitempty"`
	Amount     sepa.Amount   `json:"amount"`
	Purpose    string        `json:"purpose"`
	Reference  string        `json:"reference,omitempty"`
	Date       hibiscus.Date `json:"execution_date"`
	Instant    bool          `json:"instant"`
	AtBank     bool          `json:"scheduled_at_bank,omitempty" jsonschema:"Any sync sends it, and the bank pays it on its date."`
	Unreadable string        `json:"unreadable,omitempty" jsonschema:"Fields that Hibiscus holds in an odd form. Their values here mean nothing."`
}

// summary gives the entry without the IBANs that the view hides.
func (e *entry) summary(view policy.View) Summary {
	o := view.Order(e.Order)
	return Summary{e.ref(), Values{
		Account: o.Account, Name: o.Name, IBAN: o.IBAN, BIC: o.BIC, Amount: o.Amount, Purpose: o.Purpose,
		Reference: view.Text(o.EndToEndID), Date: o.Due, Instant: o.Instant, AtBank: o.AtBank, Unreadable: o.Unreadable,
	}}
}

// Values gives a payment as its order would show it.
func (p Payment) Values() Values {
	return orderEntry(p.order("")).summary(policy.View{}).Values
}
