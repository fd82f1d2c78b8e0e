package ledger

import (
	"cmp"
	"math"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/ledger/recurring"
)

// Series is a payment that recurs. Its texts are those of its latest booking.
type Series struct {
	Counterparty   string        `json:"counterparty"`
	IBAN           string        `json:"iban"`
	Account        hibiscus.ID   `json:"account_id"`
	Purpose        string        `json:"purpose,omitempty"`
	Interval       string        `json:"interval" jsonschema:"weekly, two-weekly, monthly, two-monthly, quarterly, half-yearly or yearly."`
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
	Arrears        sepa.Amount   `json:"arrears,omitempty" jsonschema:"Income that has not come in the last half year, if the usual amount was still owed."`
	Note           string        `json:"note,omitempty"`

	schedule recurring.Schedule
	// days is the length of the interval, and name the folded counterparty.
	days int
	name string
	// about has the words that its latest purposes have in common.
	about []string
}

const (
	maxSeriesText = 40
	// maxSeriesPurpose reaches the merchant's name in a payment service's purpose.
	maxSeriesPurpose = 64
	// longestSilence is how long an account can go without a sync before its series count as ended.
	longestSilence = 62
)

// seriesOf finds the series among one account's bookings, which come newest
// first, and are complete up to the day known.
func (r *reader) seriesOf(account hibiscus.Account, bookings []Transaction, known hibiscus.Date) (found []Series) {
	plain := make([]recurring.Booking, len(bookings))
	for i, t := range bookings {
		plain[i] = recurring.Booking{
			Date: t.Date, Amount: t.Amount, Name: bills.Fold(t.party()), IBAN: t.IBAN, Purpose: bills.Fold(t.Purpose),
			Mandate: t.MandateID, Creditor: t.CreditorID, Card: t.card || t.onCardAccount && t.Amount < 0, DirectDebit: t.directDebit,
		}
		switch b := &plain[i]; {
		case b.Name == "" && b.Card && t.Purpose != "":
			b.Name = b.Purpose
		case b.Name == "" && b.IBAN == "":
			b.Name = bills.Fold(t.Kind)
		}
	}

	silent := known < r.Today-longestSilence
	for _, s := range recurring.Find(plain, max(known, r.Today-longestSilence)) {
		last := bookings[s.Members[len(s.Members)-1]]
		row := Series{
			Counterparty: shorten(cmp.Or(last.party(), last.Kind), maxSeriesText), IBAN: shorten(last.IBAN, maxIBAN), Account: account.ID,
			Purpose: shorten(last.Purpose, maxSeriesPurpose), Interval: s.Interval.Name,
			Amount: s.Amount, Varies: s.Varies, PreviousAmount: s.Previous, ChangedOn: s.ChangedOn, PerYear: s.Amount * sepa.Amount(s.Interval.PerYear),
			Count: len(s.Members), LastDate: last.Date, DirectDebit: last.directDebit, Active: s.Active, Missed: s.Missed, OwnTransfer: last.OwnTransfer,
			schedule: s.Schedule, days: s.Interval.Days(),
		}
		row.name, row.about = bills.Fold(row.Counterparty), commonWords(plain, s.Members)
		if s.Arrears > 0 && !last.OwnTransfer && !silent {
			row.Arrears, row.Note = s.Arrears, arrearsNote
		}
		if last.party() != last.Counterparty { // the card processor's IBAN and time stamp say nothing
			row.IBAN, row.Purpose = "", ""
		}
		if currency := currencyOf(account); currency != defaultCurrency {
			row.Currency = currency
		}
		if s.Active {
			row.NextDate = max(s.Next(), r.Today)
		}
		found = append(found, row)
	}
	return found
}

const arrearsNote = "This may be arrears, not an end or a new price: payments are missing or short."

// commonWords gives the words that the purposes of the last few members have in common.
func commonWords(bookings []recurring.Booking, members []int) (common []string) {
	const few = 3
	for i, member := range members[max(0, len(members)-few):] {
		words := recurring.PlainWords(bookings[member].Purpose)
		if i == 0 {
			common = words
		}
		common = slices.DeleteFunc(common, func(word string) bool { return !slices.Contains(words, word) })
	}
	return common
}

// sortSeries puts the active ones and those in arrears first, the largest of them first, and then those that ended last.
func sortSeries(all []Series) {
	endOf := func(s Series) hibiscus.Date {
		if s.Active || s.Arrears > 0 {
			return math.MaxInt32
		}
		return s.LastDate
	}
	slices.SortStableFunc(all, func(a, b Series) int {
		return cmp.Or(cmp.Compare(endOf(b), endOf(a)), cmp.Compare(abs(b.PerYear), abs(a.PerYear)))
	})
}
