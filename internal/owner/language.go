package owner

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"golang.org/x/text/language"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// Lang is a page's language. Every text stands beside its translation, so none can be missing.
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

// Say picks one of two texts.
func (l Lang) Say(inEnglish, inGerman string) string {
	if l == german {
		return inGerman
	}
	return inEnglish
}

// In picks a text's language.
func (l Lang) In(text lang.Text) string { return l.Say(text.English, text.German) }

// Euros gives "€1,234.50" or "1.234,50 €".
func (l Lang) Euros(amount sepa.Amount) string {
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
func (l Lang) Day(date hibiscus.Date) string {
	return date.Format(l.Say("2 January 2006", "02.01.2006"))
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

// Left gives the time until a moment, in the unit that suits it.
func (l Lang) Left(until time.Time) string {
	const day = 24 * time.Hour
	switch left := time.Until(until); {
	case left >= 2*day:
		return fmt.Sprintf(l.Say("%d days", "%d Tg."), left.Round(day)/day)
	case left >= 2*time.Hour:
		return fmt.Sprintf(l.Say("%d h", "%d Std."), left.Round(time.Hour)/time.Hour)
	default:
		return fmt.Sprintf(l.Say("%d min", "%d Min."), max(1, left.Round(time.Minute)/time.Minute))
	}
}

// Who gives a client's name, or plain words for one that the owner has not named.
func (l Lang) Who(client string) string {
	switch client {
	case policy.Gateway, policy.Passthrough:
		return l.Say("Your assistant", "Ihr Assistent")
	case "":
		return l.Say("An earlier assistant", "Ein früherer Assistent")
	}
	return client
}
