package ledger

import (
	"cmp"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

// matcher applies the part of a Filter that Hibiscus would apply wrongly or not at all.
type matcher struct {
	Filter
	search   *search
	text     phrase
	anyText  []phrase
	category string
}

func newMatcher(f Filter) *matcher {
	s := newSearch(append([]string{f.Text}, f.AnyText...)...)
	return &matcher{Filter: f, search: s, text: s.phrases[0], anyText: s.phrases[1:], category: bills.Fold(visible(f.Category))}
}

func (m *matcher) hasText() bool { return m.text.text != "" || len(m.anyText) > 0 }

// verdict says which parts of the filter a booking passes, and how well.
type verdict struct {
	category, amount bool
	// anyText is the best of the phrases. One that is only alike is no match.
	text, anyText fitness
	phrases       []fitness
	// found is nil if the filter has no text to look for.
	found *finding
}

func (m *matcher) judge(t Transaction) verdict {
	v := verdict{category: m.category == "" || bills.Fold(cmp.Or(t.Category, none)) == m.category, amount: m.inAmounts(t.Amount), text: wholeWords, anyText: wholeWords}
	if m.hasText() {
		v.found = m.search.in(t.searched())
		v.text = v.found.text(m.text)
	}
	if len(m.anyText) > 0 {
		v.anyText, v.phrases = absent, make([]fitness, len(m.anyText))
	}
	for i, p := range m.anyText {
		if v.phrases[i] = v.found.phrase(p); v.phrases[i] > wordsApart {
			v.anyText = max(v.anyText, v.phrases[i])
		}
	}
	return v
}

// phrasesAt gives the places of the phrases that fit just so well.
func (v verdict) phrasesAt(fit fitness) (places []int) {
	for i, its := range v.phrases {
		if its == fit {
			places = append(places, i)
		}
	}
	return places
}

func (m *matcher) inAmounts(amount sepa.Amount) bool {
	return (m.Min == nil || amount >= *m.Min) && (m.Max == nil || amount <= *m.Max) && (m.Amount == nil || abs(amount) == *m.Amount)
}

// hits counts the phrases and words of the filter that are in the texts.
func (m *matcher) hits(searched texts) (hits int) {
	if !m.hasText() {
		return 0
	}
	found := m.search.in(searched)
	for _, hit := range found.hits {
		count(&hits, hit != absent)
	}
	count(&hits, found.hasPart(m.text))
	return hits
}

// ranking is how well a booking fits text and any_text. It is zero for one that is no match at all.
type ranking struct{ text, anyText fitness }

func (v verdict) rank(f Filter) ranking {
	if f.Unmatched { // the phrases sort the matches, and do not choose them
		v.anyText = wholeWords
	}
	if !v.category || !v.amount || v.text == absent || v.anyText == absent {
		return ranking{}
	}
	return ranking{v.text, v.anyText}
}

func (r ranking) below(other ranking) bool {
	return cmp.Or(cmp.Compare(r.text, other.text), cmp.Compare(r.anyText, other.anyText)) < 0
}

const (
	byWordsNote = "Nothing has the text as one phrase. These have all of its words, in any field, so check that they are what was meant."
	insideNote  = "Nothing has a phrase as a whole word or number. These have one inside a longer one, so check that they are what was meant."
)

// note is for matches that are not sure.
func (r ranking) note() string {
	switch {
	case r.text == wordsApart:
		return byWordsNote
	case r.anyText == insideWord:
		return insideNote
	}
	return ""
}
