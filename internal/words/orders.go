package words

import (
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
)

// Warning gives the news as one text.
func (n News) Warning() lang.Text { return lang.Join(n.Happened, n.NextStep) }

// Day writes a date as each language does.
func Day(day hibiscus.Date) lang.Text { return lang.New(day.String(), day.Format("02.01.2006")) }

// Reader is whom the news of an order is for.
type Reader struct {
	// View hides the payments of other accounts.
	View policy.View
	// Quotes allows Hibiscus's and the bank's own words, which may be about any account. Secrets are kept out of them.
	Quotes  bool
	Secrets []string
}

var (
	isHeld = lang.New("It is held: no sync sends it until someone decides.", "Der Auftrag ist angehalten: Keine Synchronisierung sendet ihn, bis jemand entscheidet.")
	unheld = lang.New("It could not be held, so Hibiscus's next sync sends it again.", "Der Auftrag ließ sich nicht anhalten; die nächste Synchronisierung von Hibiscus sendet ihn erneut.")

	sendOrDelete = lang.New("Send it again, or delete it.", "Erneut senden oder löschen.")
	closeIfPaid  = lang.New("If that is this bill, delete the order.", "Ist das diese Rechnung, den Auftrag löschen.")
	mayBePaid    = lang.New("This may be paid already", "Das ist womöglich schon bezahlt")
)

// Order gives the zero News for an order of which there is nothing to say.
func (r Reader) Order(o *orders.Order) News {
	news := r.ofOrder(o)
	switch {
	case news == News{} || o.Closed:
	case o.Held:
		news.Happened = lang.Join(news.Happened, isHeld)
	case o.Ours && o.Need == orders.Unheld, o.Refusal != "":
		if news.Happened = lang.Join(news.Happened, unheld); o.Refusal != "" && r.Quotes {
			news.Happened = lang.Join(news.Happened, lang.New(`Hibiscus said: "%s"`, "Meldung von Hibiscus: „%s“").With(o.Refusal))
		}
	}
	return news
}

func (r Reader) ofOrder(o *orders.Order) News {
	switch {
	case o.Return != nil:
		return News{
			lang.New("The payment came back", "Die Zahlung kam zurück"),
			lang.New("The money came back on %s.", "Das Geld kam am %s zurück.").With(Day(o.Return.Date)),
			lang.New("Unless another payment has settled this bill, check the IBAN with the payee, and pay anew.",
				"Falls keine andere Zahlung die Rechnung beglichen hat: die IBAN beim Empfänger prüfen und neu überweisen."),
		}
	case o.Booking != nil && o.Status == orders.InDoubt:
		return News{
			lang.New("Your account shows it", "Ihr Konto zeigt die Zahlung"),
			lang.New("The order is not marked as sent, but the account shows a booking of %s that fits it.",
				"Der Auftrag ist nicht als gesendet markiert, aber das Konto zeigt eine passende Buchung vom %s.").With(Day(o.Booking.Due)),
			closeIfPaid,
		}
	case o.Marker.State == orders.Releasing && o.Need == "" && !o.Executed:
		return News{
			lang.New("It is being released", "Wird gerade freigegeben"),
			lang.New("Whether Hibiscus has stored it for sending is not yet clear.", "Ob Hibiscus ihn zum Senden gespeichert hat, ist noch offen."),
			lang.New("Look again in ten minutes.", "In zehn Minuten erneut nachsehen."),
		}
	case o.Finding == nil:
		return News{}
	}
	switch o.Finding.Cause {
	case orders.PaidTwice:
		return News{
			lang.New("This seems paid twice", "Das ist wohl doppelt bezahlt"),
			lang.Join(lang.New("The account shows it on %s (%s).", "Das Konto zeigt die Zahlung am %s (%s).").With(Day(o.Booking.Due), o.Booking.Ref()), r.twins(o)),
			lang.New("If both are for one bill, ask the payee to pay one back.", "Gelten beide einer Rechnung, den Empfänger um Rückzahlung bitten."),
		}
	case orders.PaidElsewhere:
		return News{mayBePaid, r.twins(o), lang.New("If that is this bill, delete the order; if not, send it again.", "Ist das diese Rechnung, den Auftrag löschen, sonst erneut senden.")}
	case orders.NotBooked:
		return News{
			lang.New("The account does not show it", "Das Konto zeigt die Zahlung nicht"),
			lang.New("It counts as sent, but after three bank days the account shows no such booking.", "Er gilt als gesendet, doch nach drei Banktagen zeigt das Konto keine solche Buchung."),
			lang.New("Ask the bank, and pay anew if it was not paid.", "Bei der Bank nachfragen und neu überweisen, falls nicht gezahlt wurde."),
		}
	case orders.Late:
		return News{
			lang.New("Not sent in time", "Nicht rechtzeitig gesendet"),
			lang.New("No sync has sent it, and it is over a day late.", "Keine Synchronisierung hat ihn gesendet, und er ist über einen Tag verspätet."), sendOrDelete,
		}
	case orders.NotStored:
		if o.Finding.Outcome == synclog.NotPaid {
			return News{
				lang.New("Not sent", "Nicht gesendet"),
				lang.New("Hibiscus did not keep the order for sending.", "Hibiscus hat den Auftrag nicht zum Senden behalten."), sendOrDelete,
			}
		}
		return News{
			mayBePaid, lang.New("Whether Hibiscus stored the order for sending, and sent it, is unknown.", "Ob Hibiscus den Auftrag zum Senden gespeichert und gesendet hat, ist unklar."),
			lang.New("Check the account: delete the order if it was paid, and send it again if not.", "Das Konto prüfen: Ist er bezahlt, den Auftrag löschen, sonst erneut senden."),
		}
	}
	return r.Finding(*o.Finding, o.Held)
}

// Finding words what the log says, with the bank's own words if they may be shown.
func (r Reader) Finding(f synclog.Finding, held bool) News {
	news := Cause(f, held)
	if r.Quotes {
		news.Happened = lang.Join(news.Happened, BankSaid(f.BankSaid(r.Secrets)))
	}
	return news
}

// twins names the other payments for an order's bill.
func (r Reader) twins(o *orders.Order) (text lang.Text) {
	for _, twin := range o.Twins[:min(len(o.Twins), 3)] {
		if r.View.Sees(twin.Account) {
			text = lang.Join(text, lang.New("Another payment of %s EUR, dated %s, seems to be for the same bill (%s).",
				"Eine weitere Zahlung über %s EUR vom %s gilt wohl derselben Rechnung (%s).").With(policy.Euros(twin.Amount), Day(twin.Due), twin.Ref()))
		}
	}
	if text.IsZero() {
		return lang.New("Another payment seemed to be for the same bill.", "Eine weitere Zahlung schien derselben Rechnung zu gelten.")
	}
	return text
}

// Need says in one sentence why the owner is needed. It holds no bank data.
func Need(need orders.Need) lang.Text {
	return map[orders.Need]lang.Text{
		orders.Unheld:     lang.New("An order that the bank may have paid goes out again with the next sync", "Ein womöglich bezahlter Auftrag geht mit der nächsten Synchronisierung erneut hinaus"),
		orders.Twice:      lang.New("A bill seems paid twice", "Eine Rechnung ist wohl doppelt bezahlt"),
		orders.NeedsCheck: lang.New("A held order may or may not be paid", "Bei einem angehaltenen Auftrag ist unklar, ob er bezahlt ist"),
		orders.CameBack:   lang.New("A payment has come back", "Eine Zahlung kam zurück"),
		orders.Missing:    lang.New("A sent payment does not show on the account", "Eine gesendete Zahlung fehlt auf dem Konto"),
		orders.Stuck:      lang.New("An order is stuck in Hibiscus", "Ein Auftrag hängt in Hibiscus fest"),
		orders.Stalled:    lang.New("Hibiscus has stopped syncing with the bank", "Hibiscus synchronisiert nicht mehr mit der Bank"),
	}[need]
}
