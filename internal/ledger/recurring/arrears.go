package recurring

import (
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

const (
	// arrearsDays is how far back a missing payment counts.
	arrearsDays = 190
	// settledAfter is how many payments make a lower amount the new price.
	settledAfter = 4
)

// arrears compares what was due at the usual amount with all that the payer has
// sent since, so that a payment made up for later leaves none.
func (c *chain) arrears(s Series, known hibiscus.Date) (missing sepa.Amount) {
	since := known - arrearsDays
	if s.Amount <= 0 || s.Varies || c.last().Date+hibiscus.Date(c.Days()) < since {
		return 0
	}
	usual := s.Amount
	if s.Previous > usual && s.ChangedOn > c.entries[max(0, len(c.entries)-settledAfter)].Date {
		usual = s.Previous
	}
	var start *entry
	for _, e := range slices.Backward(c.entries) {
		if e.Amount == usual && (start == nil || e.Date >= since) {
			start = e
		}
	}
	if start == nil {
		return 0
	}

	period, _ := s.nearest(start)
	for ; s.date(period)+hibiscus.Date(c.slack) < known || s.date(period) <= c.last().Date+hibiscus.Date(c.slack); period += s.every {
		missing += usual
	}
	for _, e := range c.entries {
		if e.Date >= start.Date {
			missing -= e.Amount
		}
	}
	for _, e := range c.last().party.between(start.Date, known+1) {
		if e.chain == nil {
			missing -= e.Amount
		}
	}
	if 10*missing < usual { // as much as a wage changes with its deductions
		return 0
	}
	return missing
}
