package approval

import (
	"strings"

	"golang.org/x/text/language"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// lang is a page's language. Every text stands beside its translation, so none can be missing.
type lang string

const (
	english lang = "en"
	german  lang = "de"
)

// maxAcceptLanguage is more than any browser sends.
const maxAcceptLanguage = 1 << 10

var offered = language.NewMatcher([]language.Tag{language.English, language.German})

func chooseLanguage(acceptLanguage string) lang {
	if len(acceptLanguage) <= maxAcceptLanguage {
		if _, index := language.MatchStrings(offered, acceptLanguage); index == 1 {
			return german
		}
	}
	return english
}

// Say picks one of two texts.
func (l lang) Say(inEnglish, inGerman string) string {
	if l == german {
		return inGerman
	}
	return inEnglish
}

// Euros gives "€1,234.50" or "1.234,50 €".
func (l lang) Euros(amount sepa.Amount) string {
	digits, negative := strings.CutPrefix(amount.String(), "-")
	whole, cents, _ := strings.Cut(digits, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + l.Say(",", ".") + whole[i:]
	}
	text := l.Say("€"+whole+"."+cents, whole+","+cents+"\u00a0€")
	if negative {
		return "-" + text
	}
	return text
}

// Day spells the month out in English, where its place differs by country.
func (l lang) Day(date hibiscus.Date) string {
	return date.Format(l.Say("2 January 2006", "02.01.2006"))
}
