package recurring

import (
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// Price is what a series is expected to come to next time.
type Price struct {
	Amount sepa.Amount
	// Varies marks a series without a fixed price. Amount is then the median of the latest.
	Varies bool
	// Previous is the price up to the day ChangedOn. Both are zero if it never changed.
	Previous  sepa.Amount
	ChangedOn hibiscus.Date
}

const medianOf = 5

func priceOf(c *chain) Price {
	if !c.steady() && c.PerYear > 2 { // where payments are rare, each may bring a new price
		var latest []sepa.Amount
		for _, e := range c.entries[max(0, len(c.entries)-medianOf):] {
			latest = append(latest, e.Amount)
		}
		slices.Sort(latest)
		return Price{Amount: latest[(len(latest)-1)/2], Varies: true}
	}
	price, oneOffs := Price{Amount: c.entries[0].Amount}, 0
	for i, e := range c.entries {
		if e.Amount == price.Amount {
			continue
		}
		if c.isOneOff(i, oneOffs) {
			oneOffs++
			continue
		}
		price = Price{Amount: e.Amount, Previous: price.Amount, ChangedOn: e.Date}
		if i == 1 && len(c.entries) > 2 && c.PerYear > 2 { // the first payment was for a part of the time, or had a fee
			price = Price{Amount: e.Amount}
		}
	}
	return price
}

// isOneOff tells an extra, such as a bonus or a month with roaming, from a new
// price. The latest booking has no successor to tell by: it is an extra if it is
// a leap in income, or an expense that has had extras before.
func (c *chain) isOneOff(i, earlierOneOffs int) bool {
	e, previous := c.entries[i], c.entries[i-1]
	switch {
	case i+1 < len(c.entries):
		return c.PerYear > 2 && c.entries[i+1].Amount != e.Amount
	case e.Amount > 0:
		return c.PerYear > 2 && e.Amount > previous.Amount && !near(e.Amount, previous.Amount, 20)
	}
	return earlierOneOffs >= 2
}
