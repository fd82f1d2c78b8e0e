package recurring

import (
	"slices"
	"strings"
	"unicode"
)

// fillers change between the bookings of one contract, or say nothing about it.
var fillers = func() map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(`
		januar februar maerz april mai juni juli august september oktober november dezember
		january february march may june july october december
		jan feb mar mrz maer apr jun jul aug sep sept okt oct nov dez dec
		gmbh mbh kgaa ohg gbr ltd inc sarl und`) {
		set[word] = true
	}
	return set
}()

func words(text string) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}

func hasDigit(word string) bool { return strings.ContainsFunc(word, unicode.IsDigit) }

// isPlain leaves out numbers, months, legal forms and abbreviations.
func isPlain(word string) bool { return len(word) > 2 && !hasDigit(word) && !fillers[word] }

// PlainWords are the words of a text in lower case that say what it is about.
func PlainWords(text string) []string {
	return slices.DeleteFunc(words(text), func(word string) bool { return !isPlain(word) })
}

// isLongNumber takes what may be a contract's number, and no year or time of day.
func isLongNumber(word string) bool {
	digits := 0
	for _, r := range word {
		if unicode.IsDigit(r) {
			digits++
		}
	}
	return digits >= 5
}
