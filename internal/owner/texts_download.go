package owner

import "github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"

// downloadTexts are those of the file of bookings.
var downloadTexts = table{
	"download.columns": lang.New(
		"Date;Value date;Account;Counterparty;IBAN;Purpose;Reference;Category;Amount;Balance",
		"Datum;Wertstellung;Konto;Gegenseite;IBAN;Verwendungszweck;Referenz;Kategorie;Betrag;Saldo"),
	"download.failed": lang.New("Hibiscus did not give the bookings", "Hibiscus hat die Buchungen nicht geliefert"),
	"download.failed_why": lang.New(
		"So there is no file. Open the link again in a few minutes.",
		"Daher gibt es keine Datei. Öffnen Sie den Link in ein paar Minuten erneut."),
	"download.gone": lang.New("This link no longer works", "Dieser Link gilt nicht mehr"),
	"download.gone_why": lang.New(
		"It is incomplete or old, or the server has restarted. Ask your assistant for the file again.",
		"Er ist unvollständig oder alt, oder der Server wurde neu gestartet. Bitten Sie Ihren Assistenten erneut um die Datei."),
	"download.name":    lang.New("bookings", "Buchungen"),
	"download.pending": lang.New("pending", "vorgemerkt"),
}
