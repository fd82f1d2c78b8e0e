package owner

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// sends is all that a click's sync would send besides. It stands above the
// button, and the form names it, so that nothing goes out that was not shown.
type sends struct {
	Due []transfer.Summary
	// InDoubt go out again only with the owner's tick.
	InDoubt []transfer.Doubt
	// Announced is the form's field "due".
	Announced string
	Unchecked string
	// Once is the word of [once]. With a new one, the page clears its ticks.
	Once string
	// Syncing is true while a sync is at these orders already.
	Syncing bool
}

func (l Lang) sends(now orders, due []transfer.Summary, inDoubt []transfer.Doubt, unchecked []transfer.Unchecked) sends {
	s := sends{InDoubt: inDoubt, Once: now.once, Syncing: now.syncRunning}
	var refs []string
	for _, order := range due {
		refs = append(refs, order.ID.String())
		if order.ID.Kind != transfer.KindOrder || !slices.ContainsFunc(inDoubt, func(d transfer.Doubt) bool { return d.ID == order.ID }) {
			s.Due = append(s.Due, order)
		}
	}
	s.Announced = strings.Join(slices.Compact(refs), " ")
	var unread []string
	for _, part := range unchecked {
		unread = append(unread, l.In(uncheckedWords[part]))
	}
	if len(unread) > 0 {
		s.Unchecked = l.Say("Not checked, as Hibiscus did not tell: ", "Nicht geprüft, da Hibiscus keine Auskunft gab: ") + strings.Join(unread, ", ") + "."
	}
	return s
}

var uncheckedWords = map[transfer.Unchecked]lang.Text{
	transfer.UncheckedBookings:  lang.New("your statement", "Ihr Kontoauszug"),
	transfer.UncheckedBatches:   lang.New("batch orders", "Sammelaufträge"),
	transfer.UncheckedCurrency:  lang.New("the account's currency", "die Währung des Kontos"),
	transfer.UncheckedOrders:    lang.New("other orders", "andere Aufträge"),
	transfer.UncheckedOldOrders: lang.New("old unsent orders", "alte offene Aufträge"),
	transfer.UncheckedNames:     lang.New("other IBANs of this payee", "andere IBANs dieses Empfängers"),
}

// readSends takes the fields that the template "sends" has put into a form.
func readSends(form url.Values) (resend []transfer.Ref, announced *[]transfer.Ref, ok bool) {
	ok = len(form["due"]) == 1
	parse := func(texts []string) (refs []transfer.Ref) {
		for _, text := range texts {
			ref, err := transfer.ParseRef(text)
			refs, ok = append(refs, ref), ok && err == nil
		}
		return refs
	}
	resend, announced = parse(form["resend"]), new(parse(strings.Fields(form.Get("due"))))
	return resend, announced, ok
}

// sendsOf is the part of an action, and of its words, that concerns other orders.
func sendsOf(resend []transfer.Ref, announced *[]transfer.Ref) (action string, what lang.Text) {
	if announced == nil {
		return "with whatever is due", lang.Text{}
	}
	if len(*announced) > 0 {
		what = lang.New("Due orders that go out: %d.", "Fällige Aufträge, die hinausgehen: %d.").With(len(*announced))
	}
	if len(resend) > 0 {
		what = lang.Join(what, lang.New("The bank may have %d of them already.", "%d davon hat die Bank womöglich schon.").With(len(resend)))
	}
	return fmt.Sprintf("resend %v due %v", resend, *announced), what
}
