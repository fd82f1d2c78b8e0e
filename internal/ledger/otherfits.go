package ledger

import (
	"fmt"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// otherFits counts the bookings by how well they fit the texts of a filter, so
// that a result can say what it has left out.
type otherFits struct {
	*matcher
	// sums has all that pass the rest of the filter.
	sums map[fitKind]*Sums
	// phrases has an entry for each of any_text.
	phrases []phraseFits
	// longWords are the first that have a text inside them.
	longWords []string
}

type fitKind struct {
	ranking
	currency string
}

type phraseFits struct {
	// alike counts all that fit it in any way.
	alike    int
	reversed bool
	// undone is the sum of its reversals that the rest of the filter has kept out.
	undone sepa.Amount
}

func newOtherFits(m *matcher) otherFits {
	return otherFits{matcher: m, sums: map[fitKind]*Sums{}, phrases: make([]phraseFits, len(m.anyText))}
}

func (o *otherFits) see(t Transaction, v verdict, currency string) {
	if !o.hasText() || v.text == absent {
		return
	}
	passes := v.category && v.amount
	if t.reversal || t.Reversed {
		for _, i := range v.phrasesAt(wholeWords) {
			if o.phrases[i].reversed = true; t.reversal && !passes { // it has the other sign, and often another category
				o.phrases[i].undone += t.Amount
			}
		}
	}
	if !passes {
		return
	}
	rank := fitKind{ranking{v.text, v.anyText}, currency}
	if o.sums[rank] == nil {
		o.sums[rank] = new(Sums)
	}
	o.sums[rank].add(sumsOf(t.Amount))
	if v.text == insideWord && v.anyText != absent {
		o.addLongWord(o.text, v)
	}
	for i, fit := range v.phrases {
		if count(&o.phrases[i].alike, fit != absent); fit == insideWord && v.anyText == insideWord {
			o.addLongWord(o.anyText[i], v)
		}
	}
}

func (o *otherFits) addLongWord(p phrase, v verdict) {
	if len(o.longWords) == maxNamedWords {
		return
	}
	if word := fmt.Sprintf("%.30q", v.found.wordAround(p)); word != `""` && !slices.Contains(o.longWords, word) {
		o.longWords = append(o.longWords, word)
	}
}

// unmatched sums up what fits text as well as any booking does, and no phrase.
func (o *otherFits) unmatched(best ranking, currency string) *Sums {
	if len(o.anyText) == 0 {
		return nil
	}
	if best == (ranking{}) {
		for rank := range o.sums {
			best = ranking{max(best.text, rank.text), wholeWords}
		}
	}
	unmatched := new(Sums)
	for rank, sums := range o.sums {
		if rank.currency == currency && rank.text == best.text && rank.below(best) {
			unmatched.add(*sums)
		}
	}
	return unmatched
}

// note tells of the bookings that were left out for having a text only inside a word.
func (o *otherFits) note(best ranking, currency string) string {
	if o.Unmatched {
		return "With unmatched, all but any_text is about the bookings that fit no phrase."
	}
	var left Sums
	for rank, sums := range o.sums {
		isPart := rank.anyText != absent && (rank.text == insideWord || rank.anyText == insideWord)
		if isPart && rank.currency == currency && rank.below(best) {
			left.add(*sums)
		}
	}
	if left.Count == 0 {
		return ""
	}
	note := fmt.Sprintf("Left out, because they have the text only as a part of a word or number: %d, together %s.", left.Count, left.Net)
	if len(o.longWords) > 0 {
		note += " To include them, add their words to any_text, such as " + firstOf(o.longWords, maxNamedWords) + "."
	}
	return note
}
