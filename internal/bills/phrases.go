package bills

import (
	"slices"
	"strings"
)

// Phrases finds many phrases in a text at once. It is safe for concurrent use.
type Phrases struct {
	// needles is a tree of the phrases without spaces and marks, a byte a level.
	needles branch
	// numbers has the phrases that are one number, by each way to join its digits.
	numbers map[string][]wanted
}

type branch struct {
	// keys has the byte that leads to each of next.
	keys string
	next []*branch
	ends []needle
}

func (b *branch) add(text string, n needle) {
	for i := range len(text) {
		if !strings.Contains(b.keys, text[i:i+1]) {
			b.keys, b.next = b.keys+text[i:i+1], append(b.next, new(branch))
		}
		b = b.after(text[i])
	}
	b.ends = append(b.ends, n)
}

func (b *branch) after(key byte) *branch {
	if i := strings.IndexByte(b.keys, key); i >= 0 {
		return b.next[i]
	}
	return nil
}

type needle struct {
	phrase int
	// bare is looked for in a text without its umlauts' dots. ofNumber finds only parts: the whole is found as a number.
	bare, ofNumber bool
}

type wanted struct {
	phrase int
	number
}

// Hit is a phrase that a text has.
type Hit struct {
	// Phrase is its index.
	Phrase int
	// Whole is false if it is only a part of a word, or a group of a longer number: "OBI" in "Mobilfunk", "0815" in "2026-0815".
	Whole bool
}

// NewPhrases prepares phrases. A number is found as people print it, also within a list. Words are found
// in any spelling and across a bank's line breaks, and two of them in either order, as names are.
func NewPhrases(phrases []string) *Phrases {
	const shortestBare = 4 // or "Öl" would find "Gold"
	p := &Phrases{numbers: map[string][]wanted{}}
	for i, phrase := range phrases {
		read := readText(Payment{Reference: phrase})
		n, isNumber := read.onlyNumber()
		if isNumber {
			for _, key := range slices.Compact([]string{n.whole, n.uncut()}) {
				p.numbers[key] = append(p.numbers[key], wanted{i, n})
			}
		}
		spelled := Spell(phrase)
		for bare, text := range map[bool]string{false: spelled.Folded, true: spelled.Bare} {
			tokens := tokenize(text)
			forms := []string{squeeze(tokens)}
			if len(tokens) == 3 && read.numbers == nil && len(tokens[0].text) > 1 && len(tokens[1].text) > 1 {
				forms = append(forms, tokens[1].text+tokens[0].text)
			}
			for _, form := range forms {
				if form != "" && (!bare || len(form) >= shortestBare) {
					p.needles.add(form, needle{i, bare, isNumber})
				}
			}
		}
	}
	return p
}

func (t text) onlyNumber() (number, bool) {
	if len(t.numbers) != 1 || t.numbers[0].isPeriod() || len(t.words) > 1 || len(t.words) == 1 && len(t.words[0]) > 2 {
		return number{}, false
	}
	return t.numbers[0], true
}

// In gives the phrases that one of the texts has, in their order.
func (p *Phrases) In(texts ...string) (hits []Hit) {
	for _, text := range texts {
		spelled := Spell(text)
		tokens := tokenize(spelled.Folded)
		hits = p.appendWords(hits, tokens, func(n needle) bool { return !n.bare || spelled.Bare == spelled.Folded })
		if spelled.Bare != spelled.Folded {
			hits = p.appendWords(hits, tokenize(spelled.Bare), func(n needle) bool { return n.bare })
		}
		if len(p.numbers) > 0 && strings.ContainsFunc(text, isDigit) {
			hits = p.appendNumbers(hits, scanTokens(tokens))
		}
	}
	slices.SortFunc(hits, func(a, b Hit) int { return a.rank() - b.rank() })
	return slices.CompactFunc(hits, func(a, b Hit) bool { return a.Phrase == b.Phrase })
}

// rank puts a phrase's whole hit before its others.
func (h Hit) rank() int {
	if h.Whole {
		return 2 * h.Phrase
	}
	return 2*h.Phrase + 1
}

func (p *Phrases) appendNumbers(hits []Hit, t text) []Hit {
	for _, m := range t.numbers {
		for _, key := range [...]string{m.whole, m.uncut()} {
			for _, n := range p.numbers[key] {
				if n.same(m) && (n.role != invoice || m.role != standing && !t.meansPeriod(m)) {
					hits = append(hits, Hit{n.phrase, true})
				}
			}
		}
	}
	return hits
}

// appendWords finds no needle that begins or ends within a run of digits, and none that begins within one word and runs into the next.
func (p *Phrases) appendWords(hits []Hit, tokens []token, applies func(needle) bool) []Hit {
	text, at := squeeze(tokens), 0
	for i, t := range tokens {
		if t.digits && text[at] == '-' {
			at++
		}
		for inner := 0; inner < len(t.text) && (inner == 0 || !t.digits); inner++ {
			for b, end := &p.needles, at+inner; end < len(text); end++ {
				if b = b.after(text[end]); b == nil {
					break
				}
				for _, n := range b.ends {
					last, rest := endOf(tokens[i:], end+1-at)
					if applies(n) && (rest == 0 || !tokens[i+last].digits) && (inner == 0 || last == 0 || tokens[i+1].digits) {
						hits = append(hits, Hit{n.phrase, inner == 0 && rest == 0 && !n.ofNumber})
					}
				}
			}
		}
		at += len(t.text)
	}
	return hits
}

// endOf gives the token in which so many bytes of the squeezed tokens end, and how much of it is left.
func endOf(tokens []token, length int) (index, rest int) {
	for ; length > len(tokens[index].text); index++ {
		if length -= len(tokens[index].text); tokens[index].digits && tokens[index+1].digits {
			length--
		}
	}
	return index, len(tokens[index].text) - length
}
