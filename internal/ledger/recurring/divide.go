package recurring

import (
	"cmp"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// entry is a booking with what has been worked out about it.
type entry struct {
	Booking
	index int
	// day counts every month as 30 days, so that monthly steps are equal.
	day int
	// party has the bookings of its payee or payer, and text those of them that read like it.
	party, text *group
	// renamed has the bookings that could be this one under another name and IBAN.
	renamed []*group
	chain   *chain
}

// group is bookings that have something in common, oldest first.
type group struct {
	entries []*entry
	// free is how many of them are in no series.
	free int
}

func (e *entry) joins(c *chain) {
	if e.chain == nil {
		e.party.free--
		e.text.free--
	}
	e.chain = c
}

// key is what the bookings of a group have in common. Fields that do not matter are zero.
type key struct {
	party, text *group
	word        string
	amount      sepa.Amount
}

// groups are kept in the order in which they came up, so that results do not vary.
type groups struct {
	byKey map[key]*group
	all   []*group
}

func (gs *groups) add(k key, e *entry) *group {
	if gs.byKey == nil {
		gs.byKey = map[key]*group{}
	}
	g := gs.byKey[k]
	if g == nil {
		g = new(group)
		gs.byKey[k], gs.all = g, append(gs.all, g)
	}
	g.entries, g.free = append(g.entries, e), g.free+1
	return g
}

// divisions tell one party's contracts from each other and from its other
// bookings. The most telling come first.
var divisions = []func(*entry) key{
	func(e *entry) key { return key{text: e.text, word: e.contract()} },
	func(e *entry) key { return key{party: e.party, word: e.contract()} },
	func(e *entry) key { return key{text: e.text} },
	func(e *entry) key { return key{party: e.party} },
	func(e *entry) key { return key{text: e.text, amount: e.Amount} },
	func(e *entry) key { return key{party: e.party, amount: e.Amount} },
}

func (e *entry) contract() string { return cmp.Or(e.Mandate, e.IBAN) }

// divide gives the parts in which to look for a series. They overlap.
func divide(bookings []Booking) (parts [][]*entry) {
	var entries []*entry
	for i, b := range bookings {
		if b.Card { // these are the card processor's, whoever the merchant is
			b.IBAN, b.Purpose, b.Mandate, b.Creditor = "", "", "", ""
		}
		if b.Amount != 0 {
			entries = append(entries, &entry{Booking: b, index: i, day: evenDay(b.Date)})
		}
	}
	slices.SortStableFunc(entries, func(a, b *entry) int { return cmp.Compare(a.Date, b.Date) })
	for _, party := range groupByParty(entries) {
		groupByText(party)
	}
	groupByRenaming(entries)

	for _, keyOf := range divisions {
		var divided groups
		for _, e := range entries {
			divided.add(keyOf(e), e)
		}
		for _, part := range divided.all {
			if len(part.entries) > 1 {
				parts = append(parts, part.entries)
			}
		}
	}
	return parts
}
