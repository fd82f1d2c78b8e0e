package ledger

import (
	"cmp"
	"math"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

const estimateNote = "An estimate from the recurring payments and the orders in Hibiscus, without everyday spending and without the overdraft."

// Outlook is where the balances are heading.
type Outlook struct {
	From     hibiscus.Date    `json:"from" jsonschema:"Today."`
	Until    hibiscus.Date    `json:"until"`
	Accounts []AccountOutlook `json:"accounts"`
	Note     string           `json:"note"`
}

// AccountOutlook has no balances if the account's is unknown, or not for the client to see.
type AccountOutlook struct {
	Account    hibiscus.ID   `json:"account_id"`
	Label      string        `json:"label"`
	Currency   string        `json:"currency"`
	Balance    *sepa.Amount  `json:"balance" jsonschema:"On the day as_of, or null if unknown."`
	AsOf       hibiscus.Date `json:"as_of"`
	Lowest     *sepa.Amount  `json:"lowest_balance" jsonschema:"On any one day, expenses are taken to come before income."`
	LowestDate hibiscus.Date `json:"lowest_date"`
	Last       *sepa.Amount  `json:"last_balance" jsonschema:"Expected on the day until."`
	Change     sepa.Amount   `json:"change" jsonschema:"The sum of all coming payments."`

	IncomePerYear   sepa.Amount `json:"income_per_year" jsonschema:"Of the active series, without own transfers."`
	ExpensesPerYear sepa.Amount `json:"expenses_per_year"`

	Payments []Payment `json:"payments" jsonschema:"Earliest first."`
	Unlisted int       `json:"unlisted,omitempty" jsonschema:"Smaller payments that are in the figures, but not listed."`
}

// Payment is money that is expected to come or go.
type Payment struct {
	Date         hibiscus.Date `json:"date" jsonschema:"Today for what is overdue."`
	Counterparty string        `json:"counterparty"`
	Amount       sepa.Amount   `json:"amount"`
	Balance      *sepa.Amount  `json:"balance,omitempty" jsonschema:"Expected after it."`
	Source       string        `json:"source,omitempty" jsonschema:"order, or pending for an announced booking. Left out for a series."`

	iban string
	// about has the words of an order's purpose.
	about []string
}

// payments gives what is expected on one account, earliest first. No series counts before the period.
func (r *reader) payments(series []Series, orders []Payment, history []Transaction, p period) []Payment {
	var expected []expectation
	until := p.to
	for i, s := range series {
		if s.Missed && s.Amount > 0 { // do not count on it
			continue
		}
		for _, day := range s.schedule.Until(until + hibiscus.Date(s.days)) {
			if day >= p.from {
				expected = append(expected, expectation{&series[i], day})
			}
		}
	}
	all := slices.Clone(orders)
	for _, order := range orders {
		if i := paidBy(order, expected); i >= 0 {
			expected = slices.Delete(expected, i, i+1)
		}
	}
	for _, e := range expected {
		all = append(all, Payment{Date: e.day, Counterparty: cmp.Or(e.Counterparty, e.Purpose), Amount: e.Amount})
	}
	for _, t := range history {
		if t.Pending { // a balance does not hold it yet
			all = append(all, Payment{Date: t.Date, Counterparty: shorten(cmp.Or(t.party(), t.Purpose), maxSeriesText), Amount: t.Amount, Source: "pending"})
		}
	}
	for i := range all {
		all[i].Date = max(all[i].Date, r.Today)
	}
	all = slices.DeleteFunc(all, func(p Payment) bool { return p.Date > until })
	slices.SortStableFunc(all, func(a, b Payment) int { return cmp.Or(cmp.Compare(a.Date, b.Date), cmp.Compare(a.Amount, b.Amount)) })
	return all
}

// expectation is one payment of a series.
type expectation struct {
	*Series
	day hibiscus.Date
}

// paidBy gives the index of the expected payment that an order stands for, or -1.
func paidBy(order Payment, expected []expectation) int {
	const mostDaysApart = 45
	best, name := -1, bills.Fold(order.Counterparty)
	misfit := func(e expectation) (sepa.Amount, hibiscus.Date) {
		return abs(e.Amount - order.Amount), abs(e.day - order.Date)
	}
	for i, e := range expected {
		amount, days := misfit(e)
		// An order beside a direct debit is another bill, unless it is for the very same sum.
		nearSum := (e.Amount < 0) == (order.Amount < 0) && (e.Varies || 4*amount <= abs(e.Amount))
		sameBill := amount == 0 || nearSum && !e.DirectDebit && !aboutOtherThings(e.about, order.about)
		sameParty := e.IBAN != "" && e.IBAN == order.iban || e.name != "" && e.name == name
		if !sameParty || !sameBill || int(days) > min(e.days*2/3, mostDaysApart) {
			continue
		}
		if best >= 0 {
			if bestAmount, bestDays := misfit(expected[best]); cmp.Or(cmp.Compare(amount, bestAmount), cmp.Compare(days, bestDays)) >= 0 {
				continue
			}
		}
		best = i
	}
	return best
}

// aboutOtherThings reports whether each purpose has a word that the other lacks, as two taxes have.
func aboutOtherThings(a, b []string) bool {
	hasMore := func(these, those []string) bool {
		return slices.ContainsFunc(these, func(word string) bool { return !slices.Contains(those, word) })
	}
	return hasMore(a, b) && hasMore(b, a)
}

func (r *reader) outlookOf(account hibiscus.Account, series []Series, payments []Payment) AccountOutlook {
	o := AccountOutlook{
		Account: account.ID, Label: shorten(r.text(account.Label), maxSeriesText), Currency: currencyOf(account),
		Balance: account.Balance, AsOf: account.AsOf, Payments: append([]Payment{}, payments...),
	}
	for _, s := range series {
		if s.Active && !s.OwnTransfer {
			o.IncomePerYear, o.ExpensesPerYear = o.IncomePerYear+max(s.PerYear, 0), o.ExpensesPerYear+min(s.PerYear, 0)
		}
	}
	if o.Balance != nil {
		o.Lowest, o.LowestDate, o.Last = o.Balance, r.Today, o.Balance
	}
	for i, p := range o.Payments {
		if o.Change += p.Amount; o.Balance == nil {
			continue
		}
		o.Last = new(*o.Balance + o.Change)
		if o.Payments[i].Balance = o.Last; *o.Last < *o.Lowest {
			o.Lowest, o.LowestDate = o.Last, p.Date
		}
	}
	return o
}

// keepPayments keeps the largest payments, and the one that leads to the lowest balance.
func (o *AccountOutlook) keepPayments(most int) {
	if len(o.Payments) <= most {
		return
	}
	size := func(i int) sepa.Amount {
		if p := o.Payments[i]; p.Balance == nil || p.Balance != o.Lowest {
			return abs(p.Amount)
		}
		return math.MaxInt64
	}
	places := make([]int, len(o.Payments))
	for i := range places {
		places[i] = i
	}
	slices.SortStableFunc(places, func(a, b int) int { return cmp.Compare(size(b), size(a)) })
	kept := []Payment{}
	for _, i := range slices.Sorted(slices.Values(places[:most])) {
		kept = append(kept, o.Payments[i])
	}
	o.Payments, o.Unlisted = kept, len(o.Payments)-most
}
