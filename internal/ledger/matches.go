package ledger

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// PhraseTotal is the matches of one phrase of Filter.AnyText.
type PhraseTotal struct {
	Text     string        `json:"text"`
	Count    int           `json:"count"`
	Total    sepa.Amount   `json:"total"`
	LastDate hibiscus.Date `json:"last_date,omitempty"`
	Shared   sepa.Amount   `json:"shared_total,omitempty" jsonschema:"The part of total that other phrases have too. It was paid once, for all of them."`
	Reversed bool          `json:"reversed,omitempty" jsonschema:"A payment with this phrase was reversed or sent back. That is taken off total, whatever the other filters."`
	InBatch  sepa.Amount   `json:"in_batches,omitempty" jsonschema:"Its entries in batches that were sent. They are not in total if the bank booked a batch as one sum."`
	Similar  int           `json:"similar,omitempty" jsonschema:"Bookings that are not counted: they have its words apart, or have it inside a longer word or number."`
}

const (
	maxPhraseEcho  = 60
	maxNamedShares = 5
)

// matches keeps the facts about the matches that Findings tell.
type matches struct {
	currency string
	// mixed is set if there is a second currency.
	mixed   bool
	pending Sums

	totals []PhraseTotal
	// flows has, for each of totals, its bookings that undo no other.
	flows []Sums
	// shares has a sentence on each of the first bookings that fit several phrases.
	shares []string
	shared int
}

func newMatches(match *matcher) *matches {
	m := &matches{flows: make([]Sums, len(match.anyText))}
	for _, p := range match.anyText {
		m.totals = append(m.totals, PhraseTotal{Text: shorten(p.text, maxPhraseEcho)})
	}
	return m
}

func (m *matches) addCurrency(currency string) {
	m.currency = cmp.Or(m.currency, currency)
	m.mixed = m.mixed || currency != m.currency
}

func (m *matches) pendingNote() string {
	if m.pending.Count == 0 {
		return ""
	}
	return fmt.Sprintf("Pending bookings, which the bank may still change or drop, are in the figures: %d, together %s.", m.pending.Count, m.pending.Net)
}

// addPhrases counts a booking for each of the phrases.
func (m *matches) addPhrases(t Transaction, phrases []int) {
	var names []string
	for _, i := range phrases {
		total := &m.totals[i]
		total.Count, total.Total, total.LastDate = total.Count+1, total.Total+t.Amount, max(total.LastDate, t.Date)
		if !t.reversal {
			m.flows[i].add(sumsOf(t.Amount))
		}
		if len(phrases) > 1 {
			total.Shared += t.Amount
			names = append(names, fmt.Sprintf("%q", total.Text))
		}
	}
	if count(&m.shared, names != nil); names != nil && len(m.shares) < maxNamedShares {
		m.shares = append(m.shares, fmt.Sprintf("%s share one booking of %s on %s", firstOf(names, 2*maxNamedShares), t.Amount, t.Date))
	}
}

// phraseTotals adds what the other bookings say of each phrase.
func (m *matches) phraseTotals(others otherFits) []PhraseTotal {
	totals := slices.Clone(m.totals)
	for i, fits := range others.phrases {
		total := &totals[i]
		if total.Similar, total.Reversed = fits.alike-total.Count, fits.reversed; total.Count > 0 {
			total.Total += fits.undone
		}
	}
	return totals
}

// phraseNote says where a total could be misread, and what the rarer fields mean.
func (m *matches) phraseNote(totals []PhraseTotal, unmatched *Sums) string {
	var notes, netted []string
	for i, flow := range m.flows {
		if flow.Income != 0 && flow.Expenses != 0 {
			netted = append(netted, fmt.Sprintf("%q (%s in, %s out)", totals[i].Text, flow.Income, -flow.Expenses))
		}
	}
	if netted != nil {
		notes = append(notes, "total is net where money went both ways: "+firstOf(netted, maxNamedShares)+". min_amount 0.01 gives only what came in.")
	}
	if slices.ContainsFunc(totals, func(p PhraseTotal) bool { return p.Count == 0 }) && unmatched.Count > 0 {
		notes = append(notes, "A count of 0 does not prove that nothing was paid: a booking may have an initial, a relative's name or no number. Look through those that unmatched true gives.")
	}
	if m.shared > 0 {
		notes = append(notes, fmt.Sprintf("Bookings that fit several phrases: %d. Each was paid once, yet is in the total of each phrase (shared_total), "+
			"so do not add those up: %s.", m.shared, strings.Join(m.shares, "; ")))
	}
	if slices.ContainsFunc(totals, func(p PhraseTotal) bool { return p.Reversed }) {
		notes = append(notes, "Where a phrase has reversed, a payment was reversed or sent back, and total is what is left. Pass it as text to see both.")
	}
	if slices.ContainsFunc(totals, func(p PhraseTotal) bool { return p.Similar > 0 }) {
		notes = append(notes, "similar counts bookings that were left out: they have a phrase's words apart, or have it inside a longer word or number.")
	}
	return strings.Join(notes, " ")
}

// firstOf lists the first of some names, and says how many follow.
func firstOf(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
