package recurring

// isSeries reports whether a chain is more than the part's bookings would form by chance.
func (c *chain) isSeries(part []*entry) bool {
	if len(c.entries) < c.fewest {
		return false
	}
	m := c.measure()
	return m.punctual() && m.longEnough() && m.explains(part) && !c.interleaved() && !m.drifts()
}

// measures counts what speaks for and against a chain.
type measures struct {
	*chain
	count, steps int
	// missed is in payments, and off in days over all steps.
	missed, off int
	// card and debit hold for most of its bookings.
	card, debit bool
}

func (c *chain) measure() measures {
	m := measures{chain: c, count: len(c.entries), steps: len(c.entries) - 1}
	cards, debits := 0, 0
	for i, e := range c.entries {
		if e.Card {
			cards++
		}
		if e.DirectDebit {
			debits++
		}
		if i > 0 {
			periods, off := c.step(c.entries[i-1], e)
			m.missed, m.off = m.missed+periods-1, m.off+off
		}
	}
	m.card, m.debit = 2*cards > m.count, 2*debits > m.count
	return m
}

// stepsWithin counts the steps at which the amount changes by at most that much.
func (c *chain) stepsWithin(percent int) (steps int) {
	for i, e := range c.entries[1:] {
		if near(c.entries[i].Amount, e.Amount, percent) {
			steps++
		}
	}
	return steps
}

// steady reports whether there is a price, which changes now and then at most.
func (c *chain) steady() bool { return 2*c.stepsWithin(0) >= len(c.entries)-1 }

// short chains, and those picked from many like bookings, come about by chance most easily.
func (m measures) short() bool  { return m.count < m.fewest+2 }
func (m measures) picked() bool { return m.last().text.free > m.count+m.count/3 }

// punctual asks more of a chain the less else speaks for it. A habit such as a haircut is nearly regular too.
func (m measures) punctual() bool {
	// allows takes one missed payment in so many, and tenths of a day off in the average step.
	allows := func(missedIn, tenths int) bool { return m.missed <= m.count/missedIn && 10*m.off <= tenths*m.steps }
	switch {
	case m.months == 0 && m.card:
		return allows(8, 10)
	case m.months == 0:
		return allows(3, 15)
	case m.picked() && m.short():
		return allows(8, 15)
	case m.picked():
		return allows(8, 20)
	case m.card:
		return allows(4, 25)
	case m.short() && (!m.debit || !m.steady()):
		return allows(4, 35)
	}
	return allows(3, 5*m.slack+5)
}

// drifts tells two monthly contracts, due on the 1st and the 15th, from a two-weekly one, which keeps its weekday.
func (m measures) drifts() bool {
	days := int(m.last().Date - m.entries[0].Date)
	return m.weeks > 1 && abs(days-(m.steps+m.missed)*m.Days()) > m.slack
}

// longEnough asks for more bookings where their amounts say less.
func (m measures) longEnough() bool {
	mostly := func(percent int) bool { return 4*m.stepsWithin(percent) >= 3*m.steps }
	amongMany := func(g *group) bool { return g.free > 3*m.count+2 }
	switch last := m.last(); {
	case m.short() && (amongMany(last.text) || amongMany(last.party) && !m.steady()):
		return false
	case m.months == 0 && (m.card || !m.steady()):
		return m.count >= 8 && (m.steady() || !m.card && mostly(15))
	case m.steady():
		return true
	case m.card: // a price in another currency
		return m.count >= 4 && mostly(5)
	case m.count == 2:
		return mostly(25) && (m.debit || m.off <= 1)
	}
	return m.debit || m.count >= 4 || mostly(25)
}

// explains reports whether the chain leaves few of the part's bookings aside.
func (m measures) explains(part []*entry) bool {
	aside := -m.count // within the chain's own time
	for _, e := range part {
		if e.Date >= m.entries[0].Date && e.Date <= m.last().Date {
			aside++
		}
	}
	long := m.count >= 2*m.fewest+2 || m.count >= 6 && !m.card && m.months > 0
	switch {
	case m.count == 2:
		return len(part) == 2
	case 3*m.count >= 2*len(part):
		return true
	case long && 3*aside <= m.count: // the others are before or after a pause, or a change of day
		return true
	}
	// The others may be further contracts at the same price.
	return long && !m.card && m.months > 0 && m.stepsWithin(0) == m.steps && 2*m.off <= 3*m.steps && mostAtOnce*m.count >= len(part)
}

// interleaved reports whether the chain is two or three contracts of a longer interval that take turns.
func (c *chain) interleaved() bool {
	for _, turns := range []int{2, 3} {
		if c.months == 0 || c.months*turns == 2 || 12%(c.months*turns) != 0 || len(c.entries) <= turns {
			continue
		}
		returns := 0
		for i := turns; i < len(c.entries); i++ {
			e, previous, round := c.entries[i], c.entries[i-1], c.entries[i-turns]
			byMandate := e.Mandate == round.Mandate && e.Mandate != previous.Mandate
			byAmount := len(c.entries) >= 2*turns && near(e.Amount, round.Amount, 10) && !near(e.Amount, previous.Amount, 10)
			if byMandate || byAmount {
				returns++
			}
		}
		if 4*returns >= 3*(len(c.entries)-turns) {
			return true
		}
	}
	return false
}
