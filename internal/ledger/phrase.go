package ledger

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// phrase looks for plain text. The zero phrase finds everything.
type phrase struct {
	text string
	spelling
	// skipsSpaces is set for more than one plain word: people group IBANs, and
	// banks lose or add a space where they break a line.
	skipsSpaces bool
	// wholeNumbers keeps "RE-1" from being found in "RE-12".
	wholeNumbers bool
	// words are set if there are several.
	words []phrase
}

func newPhrase(text string) phrase {
	const shortestBare = 4 // or "Öl" would find "Gold"
	text = visible(text)
	p := phrase{text: text, spelling: spell(strings.ReplaceAll(text, " ", ""))}
	p.folded = cmp.Or(p.folded, text)
	if utf8.RuneCountInString(p.bare) < shortestBare {
		p.bare = ""
	}
	p.skipsSpaces = strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if words := strings.Fields(text); len(words) > 1 {
		for _, word := range words {
			if word = strings.Trim(word, `,.;:!?"()`); word != "" {
				p.words = append(p.words, newPhrase(word).withWholeNumbers())
			}
		}
	}
	return p
}

func (p phrase) withWholeNumbers() phrase {
	p.wholeNumbers = true
	return p
}

func spellAll(texts ...string) []spelling {
	spelled := make([]spelling, 0, len(texts))
	for _, text := range texts {
		if text != "" {
			spelled = append(spelled, spell(text))
		}
	}
	return spelled
}

// in reports whether one of the texts has the phrase.
func (p phrase) in(texts []spelling) bool {
	return p.text == "" || slices.ContainsFunc(texts, func(text spelling) bool {
		bareDiffers := p.bare != "" && (p.bare != p.folded || text.bare != text.folded)
		return p.partOf(text.folded, p.folded) || bareDiffers && p.partOf(text.bare, p.bare)
	})
}

// wordsIn reports whether each of several words is in one of the texts.
func (p phrase) wordsIn(texts []spelling) bool {
	return len(p.words) > 1 && !slices.ContainsFunc(p.words, func(word phrase) bool { return !word.in(texts) })
}

func (p phrase) partOf(text, wanted string) bool {
	for start := 0; ; start++ {
		skipped := strings.IndexByte(text[start:], wanted[0])
		if skipped < 0 {
			return false
		}
		start += skipped
		end, matched := start, 0
		for ; end < len(text) && matched < len(wanted); end++ {
			if text[end] == wanted[matched] {
				matched++
			} else if text[end] != ' ' || !p.skipsSpaces {
				break
			}
		}
		if matched == len(wanted) && (!p.wholeNumbers || !insideNumber(text, start) && !insideNumber(text, end)) {
			return true
		}
	}
}

// insideNumber reports whether there are digits on both sides of a place in a text.
func insideNumber(text string, place int) bool {
	return place > 0 && place < len(text) && unicode.IsDigit(rune(text[place-1])) && unicode.IsDigit(rune(text[place]))
}
