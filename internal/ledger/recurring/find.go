// Package recurring finds the series among bookings, such as a salary, a rent or
// a subscription, and says when each is due again. It reads nothing itself.
//
// For each interval, shortest first, it divides each party's bookings in several
// ways (divide.go), looks in each part for a chain of evenly spaced bookings
// (chain.go), keeps the chains that chance does not explain (evidence.go), and
// adds the bookings that continue them (extend.go).
package recurring

import (
	"cmp"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// Booking is what Find looks at. Name and Purpose are in lower case.
type Booking struct {
	Date                hibiscus.Date
	Amount              sepa.Amount
	Name, IBAN, Purpose string
	Mandate, Creditor   string
	Card, DirectDebit   bool
}

// Series is a payment that recurs.
type Series struct {
	Interval Interval
	// Members are indexes into the bookings, oldest first.
	Members []int
	Price
	Schedule
	// Arrears is the income that has not come in the last half year, if the usual amount was still owed.
	Arrears sepa.Amount
}

// Find gives the series among one account's bookings, which are complete up to the day known.
func Find(bookings []Booking, known hibiscus.Date) []Series {
	parts := divide(bookings)
	var finished []*chain
	for _, interval := range intervals {
		var chains []*chain
		for _, part := range parts {
			chains = append(chains, takeChains(part, interval)...)
		}
		slices.SortStableFunc(chains, func(a, b *chain) int { return cmp.Compare(a.entries[0].Date, b.entries[0].Date) })
		for _, c := range chains {
			if c.entries == nil { // an earlier chain went on with it
				continue
			}
			c.extend()
			c.finished, finished = true, append(finished, c)
		}
	}

	var found []Series
	for _, c := range finished {
		series := Series{Interval: c.Interval, Price: priceOf(c), Schedule: scheduleOf(c, known)}
		series.Arrears = c.arrears(series, known)
		for _, e := range c.entries {
			series.Members = append(series.Members, e.index)
		}
		found = append(found, series)
	}
	return found
}

// takeChains claims every series of that interval among the part's free bookings.
func takeChains(part []*entry, interval Interval) (taken []*chain) {
	for {
		part = slices.DeleteFunc(slices.Clone(part), func(e *entry) bool { return e.chain != nil })
		c := bestChain(part, interval)
		if c == nil || !c.isSeries(part) {
			return taken
		}
		for _, e := range c.entries {
			e.joins(c)
		}
		taken = append(taken, c)
	}
}
