package recurring

import (
	"math"
	"slices"
	"sort"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

const (
	// longestPause is in intervals. After a longer one, a series counts as a new one.
	longestPause = 8
	// few is how many free bookings of a party can be taken for stragglers of its series.
	few = 4
)

// extend adds what goes before a chain, into its gaps and after it: bookings at
// another price, on another day or under another name, and whole later chains.
func (c *chain) extend() {
	for {
		e := c.neighbour(c.entries[0], 0, c.entries[0].Date)
		if e == nil {
			break
		}
		e.joins(c)
		c.entries = slices.Insert(c.entries, 0, e)
	}
	for i := 0; i < len(c.entries); i++ {
		before := hibiscus.Date(math.MaxInt32)
		if i+1 < len(c.entries) {
			if periods, _ := c.step(c.entries[i], c.entries[i+1]); periods < 2 {
				continue
			}
			before = c.entries[i+1].Date - hibiscus.Date(c.Days()/2)
		}
		e := c.neighbour(c.entries[i], c.entries[i].Date, before)
		if e == nil {
			continue
		}
		added := []*entry{e}
		if later := e.chain; later != nil {
			added, later.entries = later.entries, nil
		}
		for _, e := range added {
			e.joins(c)
		}
		c.entries = slices.Insert(c.entries, i+1, added...)
	}
}

// neighbour gives the booking between two days that best continues the chain from edge, or nil.
func (c *chain) neighbour(edge *entry, after, before hibiscus.Date) (best *entry) {
	reach := hibiscus.Date(longestPause * c.Days())
	after, before = max(after, edge.Date-reach), min(before, edge.Date+reach)
	bestScore := math.MinInt
	for _, g := range append([]*group{edge.party}, edge.renamed...) {
		for _, e := range g.between(after, before) {
			periods, off := c.step(edge, e)
			if score := likeness(edge, e) - off - 40*max(periods, 1); score > bestScore && c.goesOnWith(edge, e) {
				best, bestScore = e, score
			}
		}
	}
	return best
}

// between leaves out both days.
func (g *group) between(after, before hibiscus.Date) []*entry {
	later := g.entries[sort.Search(len(g.entries), func(i int) bool { return g.entries[i].Date > after }):]
	return later[:sort.Search(len(later), func(i int) bool { return later[i].Date >= before })]
}

// link is a step from a chain's booking to one that may continue it.
type link struct {
	periods, off int
	// onTime is within the slack, and soon with at most one payment missing.
	onTime, soon                                  bool
	sameAmount, sameText, sameParty, otherMandate bool
}

func (c *chain) goesOnWith(edge, e *entry) bool {
	if (e.Amount < 0) != (edge.Amount < 0) {
		return false
	}
	l := link{
		sameAmount: e.Amount == edge.Amount, sameText: e.text == edge.text, sameParty: e.party == edge.party,
		otherMandate: e.Mandate != "" && edge.Mandate != "" && e.Mandate != edge.Mandate,
	}
	l.periods, l.off = c.step(edge, e)
	l.onTime, l.soon = l.periods >= 1 && l.off <= c.slack, l.periods <= 2
	if e.chain != nil {
		return c.goesOnWithChain(edge, e, l)
	}
	within := func(percent int) bool { return near(e.Amount, edge.Amount, percent) }
	switch {
	case l.periods > longestStep, l.periods > 1 && len(c.entries) < c.fewest+2 && e.text.free > 1:
		return false
	case !l.sameParty: // at another price, only a party that was not there before
		isNew := e.Date > edge.Date && e == e.party.entries[0] && e.party.free <= few
		return l.onTime && l.soon && (l.sameAmount || isNew && within(35))
	case l.sameAmount && l.onTime:
		return true
	case !l.soon, l.otherMandate && !l.sameText && !l.sameAmount:
		return false
	case !l.onTime: // on another day, such as pay before Christmas
		return (l.sameAmount || l.sameText && c.months == 1 && within(50)) && e.text.free <= few && 3*abs(e.day-edge.day) >= c.Days()
	case e.Card:
		return l.off <= 4 && within(40) && (e.text.free <= few && (l.sameText || e.party.free <= few) || c.repeats(e))
	case l.sameText && e.text.free <= few, e.party.free <= few:
		return within(65)
	}
	return l.sameText && within(40) && c.repeats(e)
}

// goesOnWithChain reports whether e starts a chain that takes over where this one ends.
func (c *chain) goesOnWithChain(edge, e *entry, l link) bool {
	if later := e.chain; later == c || later.finished || e != later.entries[0] || edge != c.last() || e.Date < edge.Date {
		return false
	}
	seamless := l.onTime && l.soon && near(e.Amount, edge.Amount, 60)
	return seamless || l.sameParty && (l.sameAmount || l.sameText)
}

// repeats reports whether the same amount comes one interval before or after a booking.
func (c *chain) repeats(e *entry) bool {
	reach := hibiscus.Date(2 * c.Days())
	return slices.ContainsFunc(e.party.between(e.Date-reach, e.Date+reach), func(other *entry) bool {
		periods, off := c.step(e, other)
		return other.Amount == e.Amount && periods == 1 && 2*off <= c.slack+1
	})
}
