package owner

import (
	"strings"
	"sync"
	"time"

	"golang.org/x/text/language"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// Lang is a page's language.
type Lang string

const (
	english Lang = "en"
	german  Lang = "de"
)

// maxAcceptLanguage is more than any browser sends.
const maxAcceptLanguage = 1 << 10

var offered = language.NewMatcher([]language.Tag{language.English, language.German})

func chooseLanguage(acceptLanguage string) Lang {
	if len(acceptLanguage) <= maxAcceptLanguage {
		if _, index := language.MatchStrings(offered, acceptLanguage); index == 1 {
			return german
		}
	}
	return english
}

// In picks a text's language.
func (l Lang) In(text lang.Text) string { return text.In(string(l)) }

// Euros gives "€1,234.50" or "1.234,50 €".
func (l Lang) Euros(amount sepa.Amount) string {
	digits, negative := strings.CutPrefix(amount.String(), "-")
	whole, cents, _ := strings.Cut(digits, ".")
	for i := len(whole) - 3; i > 0; i -= 3 {
		whole = whole[:i] + l.T("format.thousands") + whole[i:]
	}
	text := l.T("format.euros", whole+l.T("format.decimal")+cents)
	if negative {
		return "-" + text
	}
	return text
}

// Day spells the month out in English, where its place differs by country.
func (l Lang) Day(date hibiscus.Date) string {
	return date.Format(l.T("format.day"))
}

var berlin = sync.OnceValue(func() *time.Location {
	zone, _ := time.LoadLocation("Europe/Berlin") // package hibiscus embeds the zones
	return zone
})

// Clock gives the time of day in Berlin, and the day too unless it is today.
func (l Lang) Clock(t time.Time) string {
	clock := t.In(berlin()).Format("15:04")
	if day := hibiscus.DateOf(t); day != hibiscus.DateOf(time.Now()) {
		return l.Day(day) + ", " + clock
	}
	return clock
}

// Month gives "January 2027".
func (l Lang) Month(date hibiscus.Date) string {
	return strings.Fields(l.T("month.names"))[date.Start().Month()-1] + date.Format(" 2006")
}

// inBoth gives a value as each language writes it.
func inBoth[T any](write func(Lang, T) string, value T) lang.Text {
	return lang.New(write(english, value), write(german, value))
}
