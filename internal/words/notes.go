package words

import (
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// Note says what a note means for the bill. It quotes no stranger's text.
func Note(note bills.Note) lang.Text {
	day, euros := Day(note.Date), policy.Euros(note.Amount)
	switch note.Code {
	case bills.IBANChanged:
		return lang.New(
			"This name is known with another IBAN. That is how invoice fraud works: ask the payee, by a way that is not on the invoice.",
			"Dieser Name ist mit einer anderen IBAN bekannt. So funktioniert Rechnungsbetrug: Fragen Sie beim Empfänger nach, auf einem Weg, der nicht auf der Rechnung steht.")
	case bills.NewPayee:
		return lang.New(
			"No earlier payment to this IBAN was found. Check it against a source that you trust.",
			"Keine frühere Zahlung an diese IBAN gefunden. Gleichen Sie sie mit einer verlässlichen Quelle ab.")
	case bills.MoneyCameFrom:
		return lang.New(
			"No earlier payment to this IBAN was found, but money came from it, last %s EUR on %s. Check that this was the payee's.",
			"Keine frühere Zahlung an diese IBAN gefunden, aber von ihr kam Geld, zuletzt %s EUR am %s. Prüfen Sie, ob es vom Empfänger stammt.").With(euros, day)
	case bills.CameBack:
		return lang.New(
			"A payment to this IBAN came back on %s. Check the IBAN with the payee.",
			"Eine Zahlung an diese IBAN kam am %s zurück. Prüfen Sie die IBAN beim Empfänger.").With(day)
	case bills.StandingOrder:
		return lang.New(
			"A standing order paid this amount to this payee, last on %s. If it pays this bill too, it is paid twice.",
			"Ein Dauerauftrag zahlte diesen Betrag an diesen Empfänger, zuletzt am %s. Zahlt er auch diese Rechnung, ist sie doppelt bezahlt.").With(day)
	case bills.OtherName:
		return lang.New(
			"This IBAN is known under another name. Check that name and IBAN belong together.",
			"Diese IBAN ist unter einem anderen Namen bekannt. Prüfen Sie, ob Name und IBAN zusammengehören.")
	case bills.PaidBefore:
		if note.Date == 0 || note.Amount == 0 {
			return lang.New(
				"Hibiscus holds a similar payment to this IBAN, with an unreadable date or amount. Check that this is another bill.",
				"Hibiscus enthält eine ähnliche Zahlung an diese IBAN, deren Datum oder Betrag unlesbar ist. Prüfen Sie, ob dies eine andere Rechnung ist.")
		}
		return lang.New(
			"A similar payment to this IBAN, of %s EUR, is dated %s. Check that this is another bill.",
			"Eine ähnliche Zahlung an diese IBAN über %s EUR datiert vom %s. Prüfen Sie, ob dies eine andere Rechnung ist.").With(euros, day)
	case bills.CollectsByDebit:
		return lang.New(
			"This payee collects by direct debit, last on %s. If it collects this bill too, it is paid twice.",
			"Dieser Empfänger zieht per Lastschrift ein, zuletzt am %s. Zieht er auch diese Rechnung ein, ist sie doppelt bezahlt.").With(day)
	case bills.ExceedsBalance:
		return lang.New("This takes more than the account's balance of %s EUR.", "Das übersteigt den Kontostand von %s EUR.").With(euros)
	case bills.NotBankDay:
		return lang.New(
			"Banks carry out no ordinary transfers on that day; the next bank day is %s. Check any deadline.",
			"An diesem Tag führen Banken keine gewöhnlichen Überweisungen aus; der nächste Bankarbeitstag ist der %s. Prüfen Sie etwaige Fristen.").With(day)
	case bills.FarDate:
		return lang.New("The date is more than a year away. Check the year.", "Der Termin liegt mehr als ein Jahr entfernt. Prüfen Sie das Jahr.")
	case bills.Placeholder:
		return lang.New(
			"Hibiscus replaces words such as $monat in the purpose when it sends the order.",
			"Hibiscus ersetzt Wörter wie $monat im Zweck, wenn es den Auftrag sendet.")
	}
	return lang.Text{}
}
