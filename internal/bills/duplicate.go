package bills

import (
	"cmp"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

const (
	// HistoryDays is how long a number or a period counts.
	HistoryDays = 400
	// yearlessDays is how long a period or a shortened number counts, if it names no year.
	yearlessDays = 180
	// soonDays is how long an amount counts. A month's rent is further apart.
	soonDays = 25
)

// Rule is why two payments are for one bill. A lower one is stronger.
type Rule int

// The rules.
const (
	// SameNumber is an invoice number in common, whatever the amount.
	SameNumber Rule = iota + 1
	// SamePeriod is the same period and amount.
	SamePeriod
	// SameAmount is the same amount within DuplicateDays, whatever the texts say.
	SameAmount
	// SameAmountSoon is the same amount within 25 days, with nothing to tell the two apart.
	SameAmountSoon
)

// Match is a payment that a bill would repeat.
type Match struct {
	// Index is its place in [Past.Payments].
	Index int
	Rule  Rule
}

// Duplicates gives the payments that a bill would repeat: by the strongest rule first, and then the latest first.
// call may hold all bills of the bill's call. A payment with the reference of another of them is that one's, and a
// duplicate only by a number. So a repeated call pays what is missing, even if two of its bills have one amount.
func (p *Past) Duplicates(bill Payment, call ...Payment) (matches []Match) {
	c := p.compare(bill)
	for _, other := range c.others {
		rule := c.rule(other)
		isAnothers := func(b Payment) bool { return sameAccount(b, other.Payment) && sameReference(b, other.Payment) }
		if rule == 0 || rule != SameNumber && otherReference(bill, other.Payment) && slices.ContainsFunc(call, isAnothers) {
			continue
		}
		matches = append(matches, Match{other.index, rule})
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Rule, b.Rule) })
	return matches
}

// SameInCall judges two bills of one call. With different references they are one only by a number.
func (p *Past) SameInCall(a, b Payment) (Rule, bool) {
	var rule Rule
	if SamePayee(a, b) || SameName(a.Name, b.Name) {
		rule = p.compare(b).rule(candidate{Payment: a, text: readText(a), samePayee: SamePayee(a, b)})
	}
	if rule != SameNumber && otherReference(a, b) {
		return 0, false
	}
	return rule, rule != 0
}

// PaidUnder sums what has been sent or booked under a bill's numbers.
func (p *Past) PaidUnder(bill Payment) (sum sepa.Amount) {
	for _, match := range p.Duplicates(bill) {
		if paid := p.Payments[match.Index]; match.Rule == SameNumber && paid.Paid {
			sum += paid.Amount
		}
	}
	return sum
}

// comparison is a bill beside the payments to its payee or its name, the latest first.
type comparison struct {
	*Past
	bill   Payment
	text   text
	others []candidate
	// roles has, for each of the bill's numbers, what all these payments say of it.
	roles   []role
	regular bool
}

type candidate struct {
	Payment
	index               int
	text                text
	samePayee, sameName bool
}

func (p *Past) compare(bill Payment) *comparison {
	c := p.beside(bill)
	c.text = readText(bill)
	for i := range c.others {
		c.others[i].text = readText(c.others[i].Payment)
	}
	for _, n := range c.text.numbers {
		c.roles = append(c.roles, c.roleOf(n))
	}
	c.regular = c.isRegular()
	return c
}

// beside reads no texts.
func (p *Past) beside(bill Payment) *comparison {
	c := &comparison{Past: p, bill: bill}
	billName, named := readName(bill.Name), map[string]bool{}
	for i := range p.Payments {
		other := &p.Payments[i]
		party := other.party()
		sameName, seen := named[party]
		if !seen {
			sameName = billName.same(p.nameOf(party))
			named[party] = sameName
		}
		if sameName || bill.IBAN.ShownAs(other.IBAN, other.BankCode) {
			c.others = append(c.others, candidate{Payment: *other, index: i, samePayee: SamePayee(bill, *other), sameName: sameName})
		}
	}
	slices.SortStableFunc(c.others, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.Date, a.Date), b.index-a.index) })
	return c
}

// roleOf takes the bill's own word first. A number that three payments carry, and none calls an invoice's, is a customer's.
func (c *comparison) roleOf(n number) role {
	anyCalls := func(r role) bool {
		return slices.ContainsFunc(c.others, func(o candidate) bool { return o.text.calls(n, r) })
	}
	switch {
	case c.text.calls(n, invoice):
		return invoice
	case c.text.calls(n, standing):
		return standing
	case anyCalls(invoice), c.text.calls(n, reminder) && !n.short:
		return invoice
	case anyCalls(standing), c.threeCarry(func(t text) bool { return slices.ContainsFunc(t.numbers, n.same) }):
		return standing
	case c.text.calls(n, matter):
		return matter
	}
	return unnamed
}

func (c *comparison) threeCarry(carries func(text) bool) bool {
	return count(c.others, func(o candidate) bool { return carries(o.text) }) >= 3
}

func count(all []candidate, is func(candidate) bool) (n int) {
	for _, one := range all {
		if is(one) {
			n++
		}
	}
	return n
}

// isRegular reports whether three equal payments came at the interval from the nearest of them to the bill.
func (c *comparison) isRegular() bool {
	var days []hibiscus.Date
	interval := hibiscus.Date(HistoryDays)
	for _, other := range c.others {
		if other.samePayee && other.Amount == c.bill.Amount && other.Date != 0 {
			days, interval = append(days, other.Date), min(interval, distance(other.Date, c.bill.Date))
		}
	}
	follows := func(a, b hibiscus.Date) bool { return distance(a-b, interval) <= min(1, interval/4) } // a day early or late is on time
	return interval > 0 && slices.ContainsFunc(days, func(middle hibiscus.Date) bool {
		return anyPair(days, []hibiscus.Date{middle}, follows) && anyPair([]hibiscus.Date{middle}, days, follows)
	})
}

// rule gives 0 for a payment that the bill does not repeat.
func (c *comparison) rule(other candidate) Rule {
	days := daysApart(c.bill, other.Payment)
	switch {
	case (days <= HistoryDays || other.Date >= c.Today-HistoryDays) && c.sharesNumber(other):
		return SameNumber
	case !other.samePayee || !sameAmount(c.bill, other.Payment):
		return 0
	}
	mayBeSame := func() bool { return !apart(c.text, other.text) && !c.areSiblings(other) }
	switch {
	case c.sharesPeriod(other) && mayBeSame():
		return SamePeriod
	case days <= c.DuplicateDays:
		return SameAmount
	case c.DuplicateDays >= 0 && days <= soonDays && !c.regular && !c.isOwn(c.bill.IBAN) && mayBeSame():
		return SameAmountSoon
	}
	return 0
}

// areSiblings reports whether a word of each text, such as "Lena" and "Paul", has
// twice been all the difference between two payments of one amount for one period.
func (c *comparison) areSiblings(other candidate) bool {
	return anyPair(c.text.words, other.text.words, func(mine, theirs string) bool {
		if other.text.says(mine) || c.text.says(theirs) {
			return false
		}
		saying := func(word, not string) []candidate {
			return slices.DeleteFunc(slices.Clone(c.others), func(o candidate) bool { return !o.Paid || !o.text.says(word) || o.text.says(not) })
		}
		siblings := saying(theirs, mine)
		return count(saying(mine, theirs), func(a candidate) bool {
			return slices.ContainsFunc(siblings, func(b candidate) bool {
				return a.Amount == b.Amount && anyPair(a.text.periods, b.text.periods, period.same) && !apart(a.text, b.text)
			})
		}) >= 2
	})
}

func (c *comparison) sharesPeriod(other candidate) bool {
	days := daysApart(c.bill, other.Payment)
	return anyPair(c.text.periods, other.text.periods, func(p, q period) bool {
		return p.same(q) && (days <= yearlessDays || days <= HistoryDays && p.year != 0 && q.year != 0)
	})
}

func (c *comparison) sharesNumber(other candidate) bool {
	if name := c.text.name; other.text.says(name) && !c.threeCarry(func(t text) bool { return t.says(name) }) {
		return true
	}
	for i, n := range c.text.numbers {
		for _, m := range other.text.numbers {
			if c.roles[i] != standing && m.role != standing && c.identifies(n, c.roles[i], m, other) {
				return true
			}
		}
	}
	return false
}

// identifies reports whether the bill's number n, in its role, and the other payment's m name one invoice.
func (c *comparison) identifies(n number, r role, m number, other candidate) bool {
	switch {
	case !n.same(m):
		// A shortened number is weaker evidence, so it needs the amount too, or what a reminder makes of that.
		shortened := !m.short && m.shortens(n) || !n.short && !n.guess && n.shortens(m)
		return shortened && (r == invoice || n.reference) && !m.guess && daysApart(c.bill, other.Payment) <= yearlessDays &&
			(c.bill.Amount == other.Amount || c.text.reminds() && nearAmount(c.bill, other.Payment)) && !apart(c.text, other.text)
	case n.dateLike || m.dateLike:
		return (n.role == invoice || m.role == invoice) && !c.text.meansPeriod(n) && !other.text.meansPeriod(m)
	case r == invoice:
		return true
	case apartByNumber(c.text, other.text, areTwoInvoices), apartByPeriod(c.text, other.text, aWeek) && !c.text.reminds():
		return false // a tax or a policy number is given as the reference, too
	case n.reference || m.reference && r == unnamed:
		return true
	case apartByNumber(c.text, other.text, number.resembles) || apartByPeriod(c.text, other.text, aWeek):
		return false
	}
	// No word calls it an invoice's. It counts if nothing else says which bill this is.
	hasBetter := c.text.name != "" || slices.ContainsFunc(c.text.periods, func(p period) bool { return p.unit > aDay })
	for i, own := range c.text.numbers {
		hasBetter = hasBetter || c.roles[i] == invoice || own.reference && c.roles[i] != standing
	}
	return r == matter && !n.short || !hasBetter && (len(n.whole) > 3 || n.letters != "" && !n.short)
}

func areTwoInvoices(n, m number) bool {
	return n.role == invoice && m.role == invoice || (n.role == invoice || m.role == invoice) && n.resembles(m)
}

func (p *Past) isOwn(iban sepa.IBAN) bool {
	return iban != "" && slices.ContainsFunc(p.Accounts, func(a hibiscus.Account) bool { return a.IBAN == iban })
}
