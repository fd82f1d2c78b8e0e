package owner

import "github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"

// stepTexts are those of the first steps.
var stepTexts = table{
	"steps.connect": lang.New("Connect your assistant", "Assistenten verbinden"),
	"steps.connect_app": lang.New(
		"You get an address to paste into Claude, ChatGPT or another app.",
		"Sie erhalten eine Adresse, die Sie in Claude, ChatGPT oder eine andere App einfügen."),
	"steps.connect_token": lang.New(
		"Give it the address and the token that setup printed. Once it can tell you your balance, it is connected.",
		"Tragen Sie dort die Adresse und das Token aus der Einrichtung ein. Nennt er Ihnen Ihren Kontostand, ist er verbunden."),
	"steps.done":    lang.New("done", "erledigt"),
	"steps.passkey": lang.New("Add a passkey", "Passkey anlegen"),
	"steps.passkey_how": lang.New(
		"You approve payments with it. On the server, run “./hibiscus-mcp passkey %s”, and open its link.",
		"Mit ihm geben Sie Zahlungen frei. Führen Sie auf dem Server „./hibiscus-mcp passkey %s“ aus, und öffnen Sie den Link."),
	"steps.pay": lang.New("Make a first payment", "Erste Rechnung bezahlen"),
	"steps.pay_how": lang.New(
		"Show your assistant a small bill, and say this. What needs your approval then appears on this page.",
		"Zeigen Sie Ihrem Assistenten eine kleine Rechnung, und sagen Sie diesen Satz. Was Ihre Freigabe braucht, erscheint dann auf dieser Seite."),
	"steps.pay_say": lang.New("Please pay this bill with Hibiscus.", "Bitte bezahle diese Rechnung mit Hibiscus."),
	"steps.push":    lang.New("Turn on notifications", "Benachrichtigungen einschalten"),
	"steps.title":   lang.New("First steps", "Erste Schritte"),
}
