package synclog

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// job is an order as a sync announces it, before it calls the bank. The row
// has no id. Name and purpose are anyone's text, so they are never cut out of
// it: an order's own are held against it.
type job struct {
	iban string
	text string // squeezed: account, (purpose), amount, currency, "to", name
}

var (
	announced = regexp.MustCompile(`(?s)^` + announcement + `"(.{1,1000})\(([A-Za-z]{2}\d\d[A-Za-z\d ]{11,40})\)(?: überweisen(?: \(\pL+\))?)?"$`)
	// beforeName has a date if the order is scheduled at the bank.
	beforeName = regexp.MustCompile(`[A-Z]{3}(?:per\d+(?:transfer)?)?(?:an|to)$`)
)

func readJob(message string) (job, bool) {
	match := announced.FindStringSubmatch(message)
	if match == nil {
		return job{}, false
	}
	return job{iban: strings.ToUpper(squeeze(match[2])), text: squeeze(match[1])}, true
}

// pays reports whether the job has the order's IBAN and amount. That holds
// even after the owner has edited its texts. An unreadable amount fits any.
func (j job) pays(order hibiscus.Order) bool {
	return j.iban == string(order.IBAN) && (order.Amount == 0 || strings.Contains(j.text, ")"+squeeze(order.Amount.String())))
}

// is reports whether the job reads exactly as the order's would.
func (j job) is(order hibiscus.Order) bool {
	text, named := strings.CutSuffix(j.text, squeeze(order.Name))
	if !named || !j.pays(order) {
		return false
	}
	text = strings.TrimSuffix(text, beforeName.FindString(text))
	text, priced := strings.CutSuffix(text, ")"+squeeze(order.Amount.String()))
	// Hibiscus has filled in placeholders such as $monat.
	return priced && (strings.HasSuffix(text, "("+squeeze(order.Purpose)) || strings.Contains(order.Purpose, "$"))
}

// squeeze drops what the page and the locale may write in more than one way.
func squeeze(text string) string {
	return strings.Map(func(r rune) rune {
		if r == '.' || r == ',' || unicode.IsSpace(r) {
			return -1
		}
		return r
	}, text)
}
