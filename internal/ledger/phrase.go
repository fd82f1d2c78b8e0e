package ledger

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

// fitness is how well some texts have a phrase.
type fitness int8

const (
	absent fitness = iota
	// wordsApart has all of its words, in any order and field.
	wordsApart
	// insideWord has it as a part of a word or number.
	insideWord
	// wholeWords has it as it is. A name may be in any order.
	wholeWords
)

// texts are those of one booking or payee. The first is its name.
type texts []string

// search finds the text of a filter and its phrases. Package bills knows whole
// words and numbers; a search adds what is only alike.
type search struct {
	phrases []phrase
	// finder has each phrase, followed by its words.
	finder *bills.Phrases
	size   int
}

type phrase struct {
	text string
	// at is its place in the finder. words are set if it has several.
	at    int
	words []string
	// squeezed is what a part must be. It is looked for across spaces if it is more than one plain word.
	squeezed    bills.Spelling
	skipsSpaces bool
}

func isMark(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

func newSearch(phrases ...string) *search {
	const shortestBare = 4 // or "Öl" would find "Gold"
	s := new(search)
	var all []string
	for _, text := range phrases {
		text = visible(text)
		p := phrase{text: text, at: len(all), squeezed: bills.Spell(strings.ReplaceAll(text, " ", "")), skipsSpaces: strings.ContainsFunc(text, isMark)}
		if p.squeezed.Folded = cmp.Or(p.squeezed.Folded, text); utf8.RuneCountInString(p.squeezed.Bare) < shortestBare {
			p.squeezed.Bare = ""
		}
		words := slices.DeleteFunc(strings.Fields(text), func(word string) bool { return strings.TrimFunc(word, isMark) == "" })
		if len(words) > 1 {
			p.words = words
		}
		s.phrases, all = append(s.phrases, p), append(append(all, text), p.words...)
	}
	s.finder, s.size = bills.NewPhrases(all), len(all)
	return s
}

// finding is what a search has found in some texts.
type finding struct {
	*search
	texts texts
	// hits has an entry for each of the finder's, and so has inName once it is needed.
	hits, inName     []fitness
	spaced, squeezed bills.Spelling
}

func (s *search) in(searched texts) *finding {
	spaced := bills.Spell(strings.Join(searched, " \x00 "))
	return &finding{
		search: s, texts: searched, hits: s.find(searched...), spaced: spaced,
		squeezed: bills.Spelling{Folded: strings.ReplaceAll(spaced.Folded, " ", ""), Bare: strings.ReplaceAll(spaced.Bare, " ", "")},
	}
}

func (s *search) find(searched ...string) []fitness {
	hits := make([]fitness, s.size)
	for _, hit := range s.finder.In(searched...) {
		if hits[hit.Phrase] = insideWord; hit.Whole {
			hits[hit.Phrase] = wholeWords
		}
	}
	return hits
}

// text judges a phrase that may be any part of a text. An empty one is in all texts.
func (f *finding) text(p phrase) fitness {
	switch {
	case p.text == "" || f.hits[p.at] == wholeWords || f.isName(p):
		return wholeWords
	case f.hits[p.at] == insideWord || f.hasPart(p):
		return insideWord
	case p.words != nil && !slices.Contains(f.wordHits(p), absent):
		return wordsApart
	}
	return absent
}

// phrase is stricter, since it tells who has paid: "RE-1" is only alike to "RE-12", and "Jan Berg" to "Jan Bergmann".
func (f *finding) phrase(p phrase) fitness {
	fit := f.text(p)
	if fit == insideWord && (p.words != nil || f.hits[p.at] == absent) {
		return wordsApart
	}
	return fit
}

func (f *finding) wordHits(p phrase) []fitness { return f.hits[p.at+1:][:len(p.words)] }

// isName reports whether the name has two or more of a phrase's words, and lacks none but titles such as "Dr.".
func (f *finding) isName(p phrase) bool {
	hasAll := func(hits []fitness) bool {
		found := 0
		for i, word := range p.words {
			if hits[p.at+1+i] == wholeWords {
				found++
			} else if len(word) <= len("P.") || !strings.HasSuffix(word, ".") {
				return false
			}
		}
		return found > 1
	}
	if !hasAll(f.hits) {
		return false
	}
	if f.inName == nil {
		f.inName = f.find(f.texts[0])
	}
	return hasAll(f.inName)
}

func (f *finding) hasPart(p phrase) bool {
	within := f.spaced
	if p.skipsSpaces {
		within = f.squeezed
	}
	return strings.Contains(within.Folded, p.squeezed.Folded) || p.squeezed.Bare != "" && strings.Contains(within.Bare, p.squeezed.Bare)
}

// wordAround gives the first word that has a phrase inside it, or "".
func (f *finding) wordAround(p phrase) string {
	for word := range strings.FieldsSeq(f.spaced.Folded) {
		if strings.Contains(word, p.squeezed.Folded) {
			return strings.TrimFunc(word, isMark)
		}
	}
	return ""
}
