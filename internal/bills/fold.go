package bills

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

var (
	umlauts     = strings.NewReplacer("ä", "ae", "ö", "oe", "ü", "ue")
	plainLetter = strings.NewReplacer("ß", "ss", "æ", "ae", "œ", "oe", "ø", "o", "ł", "l", "đ", "d")
	// misread is UTF-8 that a bank took for Latin-1 or Windows-1252, and HTML as models write it.
	misread = strings.NewReplacer("Ã¤", "ä", "Ã¶", "ö", "Ã¼", "ü", "Ã©", "é", "Ã„", "ä", "Ã–", "ö", "Ãœ", "ü", "ÃŸ", "ß",
		"Ã\u0084", "ä", "Ã\u0096", "ö", "Ã\u009c", "ü", "Ã\u009f", "ß", "&amp;", "&")
)

// Fold gives one spelling for what people type and what banks print: "Müller"
// and "MUELLER", "Café" and "CAFE", "H&M" and "H+M", "McDonald’s" and "MCDONALDS".
func Fold(text string) string { return Spell(text).Folded }

// Spelling is a folded text. Bare has "muller", as card terminals print it.
type Spelling struct{ Folded, Bare string }

// Spell folds a text in both ways.
func Spell(text string) Spelling {
	if strings.Contains(text, "Ã") || strings.Contains(text, "&amp;") {
		text = misread.Replace(text)
	}
	ascii := true
	text = strings.Map(func(r rune) rune {
		switch {
		case r == '&':
			return '+'
		case r == '\'', r == '`':
			return -1
		case r < utf8.RuneSelf:
			return unicode.ToLower(r)
		case strings.ContainsRune("’‘‚´ʼ′", r), unicode.Is(unicode.Cf, r):
			return -1
		case unicode.Is(unicode.Dash, r):
			return '-'
		case unicode.IsSpace(r):
			return ' '
		}
		ascii = false
		return unicode.ToLower(unicode.ToUpper(r))
	}, text)
	if ascii {
		return Spelling{text, text}
	}
	return Spelling{withoutAccents(umlauts.Replace(norm.NFC.String(text))), withoutAccents(text)}
}

func withoutAccents(text string) string {
	return plainLetter.Replace(strings.Map(func(r rune) rune {
		if r >= utf8.RuneSelf && unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(text)))
}

// token is a run of letters or of digits, and what stands before it.
type token struct {
	gap, text string
	digits    bool
}

// tokenize ends with an empty token, which has the gap after the last word.
func tokenize(folded string) []token {
	tokens := make([]token, 0, len(folded)/4+2)
	for rest := folded; ; {
		start := strings.IndexFunc(rest, func(r rune) bool { return isDigit(r) || unicode.IsLetter(r) })
		if start < 0 {
			return append(tokens, token{gap: rest})
		}
		t := token{gap: rest[:start], text: rest[start:], digits: isDigit(rune(rest[start]))}
		if end := strings.IndexFunc(t.text, func(r rune) bool { return t.digits && !isDigit(r) || !t.digits && !unicode.IsLetter(r) }); end >= 0 {
			t.text = t.text[:end]
		}
		tokens, rest = append(tokens, t), rest[start+len(t.text):]
	}
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }

// joined reports whether a token is written as one with the token before it. A bank may have broken the line after a dash.
func (t token) joined() bool {
	switch t.gap {
	case "", "-", "/", ".", "_", "- ", "/ ":
		return t.text != ""
	}
	return false
}

func setOf(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

var (
	// nameFillers are the words in which two spellings of one name differ.
	nameFillers = setOf("ag co deutschland dr eg ek ev fa firma frau gbr gmbh herr inc kg ltd mbh med ohg prof se ug und")
	bareVowels  = strings.NewReplacer("ae", "a", "oe", "o", "ue", "u")
)

// nameWords leaves out legal forms, titles and initials, unless the name has nothing else.
func nameWords(name string) (words []string) {
	tokens := tokenize(Fold(name))
	for _, t := range tokens {
		if (len(t.text) > 1 || t.digits) && !nameFillers[t.text] {
			words = append(words, t.text)
		}
	}
	if whole := squeeze(tokens); words == nil && whole != "" {
		return []string{whole}
	}
	return words
}

// SameName reports whether all words of one name are in the other, in any order and spelling.
func SameName(a, b string) bool { return readName(a).same(readName(b)) }

type name struct {
	words []string
	// cut is true if the name fills a bank's line, so that its last word may be a beginning.
	cut bool
}

func readName(text string) name {
	const line = 27
	n := name{words: nameWords(text), cut: utf8.RuneCountInString(text) == line}
	for i, word := range n.words {
		n.words[i] = bareVowels.Replace(word)
	}
	return n
}

func (n name) same(other name) bool {
	return len(n.words) > 0 && len(other.words) > 0 &&
		(n.within(other) || other.within(n) || strings.Join(n.words, "") == strings.Join(other.words, ""))
}

func (n name) within(other name) bool {
	for i, word := range n.words {
		begins := n.cut && i == len(n.words)-1
		if !slices.ContainsFunc(other.words, func(w string) bool { return w == word || begins && strings.HasPrefix(w, word) }) {
			return false
		}
	}
	return true
}

// squeeze joins tokens so that "RE-900", "re 900" and "RE900" are equal, but not "1-12" and "11-2".
func squeeze(tokens []token) string {
	var joined strings.Builder
	for i, t := range tokens {
		if t.digits && i > 0 && tokens[i-1].digits {
			joined.WriteByte('-')
		}
		joined.WriteString(t.text)
	}
	return joined.String()
}
