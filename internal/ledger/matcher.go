package ledger

import (
	"cmp"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// matcher applies the part of a Filter that Hibiscus would apply wrongly or not at all.
type matcher struct {
	Filter
	text     phrase
	anyText  []phrase
	category string
	// byWords takes the words of text in place of the whole.
	byWords bool
}

func newMatcher(f Filter, from cursor) *matcher {
	m := &matcher{Filter: f, text: newPhrase(f.Text), category: fold(visible(f.Category)), byWords: from.ByWords}
	for _, text := range f.AnyText {
		m.anyText = append(m.anyText, newPhrase(text).withWholeNumbers())
	}
	return m
}

// verdict says which parts of the filter a booking passes.
type verdict struct{ category, amount, text, anyText bool }

var passesAll = verdict{true, true, true, true}

// judge also gives the texts that it searched, if the filter has any to look for.
func (m *matcher) judge(t Transaction) (v verdict, texts []spelling) {
	if m.text.text != "" || m.anyText != nil {
		texts = t.searched()
	}
	return verdict{
		category: m.category == "" || fold(cmp.Or(t.Category, none)) == m.category,
		amount:   m.inAmounts(t.Amount),
		text:     m.byWords && m.text.wordsIn(texts) || m.text.in(texts),
		anyText:  len(m.anyText) == 0 || slices.ContainsFunc(m.anyText, func(p phrase) bool { return p.in(texts) }),
	}, texts
}

func (m *matcher) inAmounts(amount sepa.Amount) bool {
	return (m.Min == nil || amount >= *m.Min) && (m.Max == nil || amount <= *m.Max) && (m.Amount == nil || abs(amount) == *m.Amount)
}

// hits counts the phrases and words of the filter that are in the texts.
func (m *matcher) hits(texts []spelling) (count int) {
	for _, p := range slices.Concat([]phrase{m.text}, m.text.words, m.anyText) {
		if p.in(texts) {
			count++
		}
	}
	return count
}
