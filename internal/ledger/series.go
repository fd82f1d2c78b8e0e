package ledger

import (
	"cmp"
	"math"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/ledger/recurring"
)

// Series is a payment that recurs. Its texts are those of its latest booking.
type Series struct {
	Counterparty   string        `json:"counterparty"`
	IBAN           string        `json:"iban"`
	Account        hibiscus.ID   `json:"account_id"`
	Purpose        string        `json:"purpose,omitempty"`
	Interval       string        `json:"interval" jsonschema:"weekly, monthly, quarterly, half-yearly or yearly."`
	Amount         sepa.Amount   `json:"amount" jsonschema:"The present price. Expenses are negative."`
	Currency       string        `json:"currency,omitempty" jsonschema:"Comes if it is not EUR."`
	Varies         bool          `json:"varies,omitempty" jsonschema:"There is no fixed price; amount is the median of the last five."`
	PreviousAmount sepa.Amount   `json:"previous_amount,omitempty" jsonschema:"The price before changed_on."`
	ChangedOn      hibiscus.Date `json:"changed_on,omitempty"`
	Count          int           `json:"count" jsonschema:"Bookings found."`
	LastDate       hibiscus.Date `json:"last_date"`
	NextDate       hibiscus.Date `json:"next_date" jsonschema:"An estimate, or null if it has ended."`
	PerYear        sepa.Amount   `json:"per_year"`
	DirectDebit    bool          `json:"direct_debit"`
	Active         bool          `json:"active" jsonschema:"False if it has stopped."`
	Missed         bool          `json:"missed,omitempty" jsonschema:"The latest payment has not come, so it may have ended."`
	OwnTransfer    bool          `json:"own_transfer,omitempty"`

	schedule recurring.Schedule
	// days is the length of the interval, and name the folded counterparty.
	days int
	name string
}

const (
	maxSeriesText = 40
	// maxSeriesPurpose reaches the merchant's name in a payment service's purpose.
	maxSeriesPurpose = 64
	// longestSilence is how long an account can go without a sync before its series count as ended.
	longestSilence = 62
)

// seriesOf finds the series among one account's bookings, which come newest first.
func (r *reader) seriesOf(account hibiscus.Account, bookings []Transaction) (found []Series) {
	if len(bookings) == 0 {
		return nil
	}
	onCard := isCardAccount(account)
	plain := make([]recurring.Booking, len(bookings))
	for i, t := range bookings {
		plain[i] = recurring.Booking{
			Date: t.Date, Amount: t.Amount, Name: fold(t.party()), IBAN: t.IBAN, Purpose: fold(t.Purpose),
			Mandate: t.MandateID, Creditor: t.CreditorID, Card: t.card || onCard && t.Amount < 0, DirectDebit: t.directDebit,
		}
		switch b := &plain[i]; {
		case b.Name == "" && b.Card && t.Purpose != "": // card accounts give the merchant as the purpose
			b.Name = b.Purpose
		case b.Name == "" && b.IBAN == "":
			b.Name = fold(t.Kind)
		}
	}
	known := min(r.today, max(account.AsOf, bookings[0].Date, r.today-longestSilence))

	for _, s := range recurring.Find(plain, known) {
		last := bookings[s.Members[len(s.Members)-1]]
		row := Series{
			Counterparty: shorten(cmp.Or(last.party(), last.Kind), maxSeriesText), IBAN: shorten(last.IBAN, maxIBAN), Account: account.ID,
			Purpose: shorten(last.Purpose, maxSeriesPurpose), Interval: s.Interval.Name,
			Amount: s.Amount, Varies: s.Varies, PreviousAmount: s.Previous, ChangedOn: s.ChangedOn, PerYear: s.Amount * sepa.Amount(s.Interval.PerYear),
			Count: len(s.Members), LastDate: last.Date, DirectDebit: last.directDebit, Active: s.Active, Missed: s.Missed, OwnTransfer: last.OwnTransfer,
			schedule: s.Schedule, days: s.Interval.Days(),
		}
		row.name = fold(row.Counterparty)
		if last.party() != last.Counterparty { // the card processor's IBAN and time stamp say nothing
			row.IBAN, row.Purpose = "", ""
		}
		if currency := currencyOf(account); currency != defaultCurrency {
			row.Currency = currency
		}
		if s.Active {
			row.NextDate = max(s.Next(), r.today)
		}
		found = append(found, row)
	}
	return found
}

// sortSeries puts the active ones first, the largest of them first, and then those that ended last.
func sortSeries(all []Series) {
	endOf := func(s Series) hibiscus.Date {
		if s.Active {
			return math.MaxInt32
		}
		return s.LastDate
	}
	slices.SortStableFunc(all, func(a, b Series) int {
		return cmp.Or(cmp.Compare(endOf(b), endOf(a)), cmp.Compare(abs(b.PerYear), abs(a.PerYear)))
	})
}
