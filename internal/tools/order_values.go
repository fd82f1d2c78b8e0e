package tools

import (
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/words"
)

// orderSummary is an order under the names of create_transfer's arguments.
type orderSummary struct {
	ID orders.Ref `json:"id" jsonschema:"batch-N for an entry of a batch."`
	orderValues
}

type orderValues struct {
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

// summary gives the order without the IBANs that the view hides.
func summary(order *orders.Order, view policy.View) orderSummary {
	o := view.Order(order.Order)
	return orderSummary{order.Ref(), orderValues{
		Account: o.Account, Name: o.Name, IBAN: o.IBAN, BIC: o.BIC, Amount: o.Amount, Purpose: o.Purpose,
		Reference: o.EndToEndID, Date: o.Due, Instant: o.Instant, AtBank: o.AtBank, Unreadable: o.Unreadable,
	}}
}

// holding tells of an order that waits for a decision.
type holding struct {
	Held     bool       `json:"held,omitempty" jsonschema:"No sync sends it until someone decides."`
	ResendID orders.Ref `json:"resend_id,omitzero" jsonschema:"Pass it in resend to send it again, only if the user confirms that it is unpaid."`
}

func holdingOf(o *orders.Order) holding {
	if !o.Held || o.Marker.State == orders.Releasing && o.Need == "" {
		return holding{Held: o.Held}
	}
	return holding{true, o.AttemptRef()}
}

// orderStatus is the status in the words that a payment's result has always had. list_transfers tells more.
func orderStatus(o *orders.Order) orders.Status {
	switch o.Status {
	case orders.InDoubt:
		return orders.Pending
	case orders.Booked, orders.Returned:
		return orders.Sent
	}
	return o.Status
}

// doubt is an order that the bank may have. Of one on a hidden account it holds the id alone.
type doubt struct {
	ID      orders.Ref    `json:"id" jsonschema:"Delete it if the account shows it as paid. If not, pass it in resend."`
	Name    string        `json:"recipient_name,omitempty"`
	Amount  sepa.Amount   `json:"amount,omitempty"`
	Purpose string        `json:"purpose,omitempty"`
	Date    hibiscus.Date `json:"execution_date,omitempty"`
	Held    bool          `json:"held,omitempty"`
	Cause   synclog.Cause `json:"cause,omitempty"`
	Why     lang.Text     `json:"why,omitzero"`
}

// besides is what a call has to say of other orders, and of what it could not read.
type besides struct {
	AlsoDue   []orderSummary     `json:"also_due,omitempty" jsonschema:"Other orders that were due when the sync started, so that it may have sent them too. At most 50."`
	MoreDue   int                `json:"also_due_more,omitempty" jsonschema:"How many more than those were due."`
	InDoubt   []doubt            `json:"in_doubt,omitempty" jsonschema:"Unsent orders that the bank may have. While one is not held, nothing is stored and no sync starts."`
	Unchecked []orders.Unchecked `json:"unchecked,omitempty" jsonschema:"What could not be read, and so was not checked: bookings, batches, currency, orders or old_orders."`
}

// maxNamed keeps a result short enough that no client cuts it.
const maxNamed = 50

func (c *call) besides(plan *transfer.Plan) besides {
	b := besides{Unchecked: plan.Unchecked}
	if c.Client.Has(policy.Transfer) {
		for _, o := range plan.AlsoDue[:min(len(plan.AlsoDue), maxNamed)] {
			b.AlsoDue = append(b.AlsoDue, summary(o, plan.View))
		}
		b.MoreDue = len(plan.AlsoDue) - len(b.AlsoDue)
	}
	inDoubt := plan.InDoubt
	if len(inDoubt) == 0 && plan.Book != nil { // held ones stop nothing
		inDoubt = plan.Book.Where(func(o *orders.Order) bool { return o.Status == orders.InDoubt && c.mayHearOf(o, plan.View) })
	}
	for _, o := range inDoubt {
		d := doubt{ID: o.AttemptRef()}
		if c.mayHearOf(o, plan.View) {
			values := summary(o, plan.View)
			d = doubt{d.ID, values.Name, values.Amount, values.Purpose, values.Date, o.Held, o.Cause(), c.news(o, plan.View).Happened}
		}
		if last := len(b.InDoubt) - 1; last < 0 || last < maxNamed-1 && b.InDoubt[last].ID != d.ID { // a batch counts once
			b.InDoubt = append(b.InDoubt, d)
		}
	}
	return b
}

func (c *call) mayHearOf(o *orders.Order, view policy.View) bool {
	return view.Sees(o.Account) && (c.Client.Has(policy.Transfer) || c.Client.Has(policy.Transactions))
}

// reading says how orders are worded for the caller. The bank's words may be about a hidden account.
func (c *call) reading(view policy.View) words.Reader {
	return words.Reader{View: view, Quotes: !c.Client.LimitsAccounts(), Secrets: c.Secrets}
}

func (c *call) news(o *orders.Order, view policy.View) words.News { return c.reading(view).Order(o) }

// link gives the address of one of the owner's pages, or nothing if there are none.
func (c *call) link(page string) string {
	if c.Site == "" {
		return ""
	}
	return c.Site + "/" + page
}
