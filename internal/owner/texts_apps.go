package owner

import "github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"

// appTexts are those of the apps and the consent.
var appTexts = table{
	"apps.awaited_until":    lang.New("Until %s, one app can be connected as “%s”.", "Bis %s lässt sich eine App als „%s“ verbinden."),
	"apps.cancel":           lang.New("Cancel", "Abbrechen"),
	"apps.connect":          lang.New("Connect an app", "App verbinden"),
	"apps.connect_as":       lang.New("Connect an app as", "App verbinden als"),
	"apps.connected":        lang.New("Connected", "Verbunden"),
	"apps.connected_by":     lang.New("Connected by", "Verbunden von"),
	"apps.disconnect":       lang.New("Disconnect", "Trennen"),
	"apps.disconnect_named": lang.New("Disconnect", "Trennen:"),
	"apps.local":            lang.New("A program on your device", "Ein Programm auf Ihrem Gerät"),
	"apps.nameless":         lang.New("An app without a name", "Eine App ohne Namen"),
	"apps.no_client": lang.New(
		"No app can be connected. In the Caddyfile, add “apps” to a client that has not expired.",
		"Es lässt sich keine App verbinden. Ergänzen Sie im Caddyfile „apps“ bei einem Client, der nicht abgelaufen ist."),
	"apps.none":      lang.New("No app is connected.", "Keine App ist verbunden."),
	"apps.not_saved": lang.New("Disconnected, but not saved", "Getrennt, aber nicht gespeichert"),
	"apps.not_saved_why": lang.New(
		"The app is locked out now, but a restart would let it in again: the server cannot write to its storage.",
		"Die App ist jetzt ausgesperrt, käme nach einem Neustart aber wieder herein: Der Server kann nicht in seinen Speicher schreiben."),
	"apps.paste": lang.New("Paste this address into your app", "Fügen Sie diese Adresse in Ihre App ein"),
	"apps.paste_how": lang.New(
		"In Claude or ChatGPT, add it as a custom connector. The app then brings you here to allow it.",
		"In Claude oder ChatGPT fügen Sie sie als eigenen Connector hinzu. Die App führt Sie dann zum Erlauben hierher."),
	"apps.retry":        lang.New("Try again", "Erneut versuchen"),
	"apps.rights":       lang.New("Rights:", "Rechte:"),
	"apps.title":        lang.New("Apps", "Apps"),
	"apps.too_many":     lang.New("100 apps are connected", "100 Apps sind verbunden"),
	"apps.too_many_why": lang.New("That is the limit. Disconnect one first.", "Mehr gehen nicht. Trennen Sie zuerst eine."),
	"apps.unverified":   lang.New("name not verified", "Name nicht geprüft"),

	"rights.accounts":      lang.New("Only on these accounts: %s", "Nur auf diesen Konten: %s"),
	"rights.all_accounts":  lang.New("On all accounts", "Auf allen Konten"),
	"rights.any_payee":     lang.New("To any payee", "An beliebige Empfänger"),
	"rights.balance":       lang.New("Reads balances", "Liest Kontostände"),
	"rights.listed_payees": lang.New("Only to the payees you have listed", "Nur an die Empfänger, die Sie eingetragen haben"),
	"rights.max_daily":     lang.New("At most %s a day", "Höchstens %s am Tag"),
	"rights.max_transfer":  lang.New("At most %s a transfer", "Höchstens %s je Überweisung"),
	"rights.no_limit":      lang.New("No limit on the amount", "Keine Grenze für den Betrag"),
	"rights.other_payees":  lang.New("Asks you about payees you have not listed", "Fragt Sie bei Empfängern, die Sie nicht eingetragen haben"),
	"rights.pays_alone":    lang.New("Pays without asking you", "Zahlt, ohne Sie zu fragen"),
	"rights.pays_approved": lang.New("Pays only after your approval", "Zahlt nur nach Ihrer Freigabe"),
	"rights.pays_up_to":    lang.New("Pays up to %s at a time without asking you", "Zahlt bis %s je Überweisung, ohne Sie zu fragen"),
	"rights.sync":          lang.New("Starts syncs, which send what is due", "Startet Synchronisierungen, die Fälliges senden"),
	"rights.transactions":  lang.New("Reads transactions", "Liest Umsätze"),
	"rights.until":         lang.New("Until %s", "Bis %s"),

	"consent.allow":    lang.New("Allow", "Erlauben"),
	"consent.allowed":  lang.New("Allowed. Back to the app", "Erlaubt. Zurück zur App"),
	"consent.at_host":  lang.New("at %s", "bei %s"),
	"consent.back":     lang.New("Return to the app", "Zurück zur App"),
	"consent.denied":   lang.New("Not connected", "Nicht verbunden"),
	"consent.deny":     lang.New("Deny", "Ablehnen"),
	"consent.document": lang.New("Described at", "Beschrieben unter"),
	"consent.fault":    lang.New("This app cannot be connected", "Diese App lässt sich nicht verbinden"),
	"consent.fault_cure": lang.New(
		"Check the address that you gave it, and try again there.",
		"Prüfen Sie die Adresse, die Sie ihr gegeben haben, und versuchen Sie es dort erneut."),
	"consent.fault_what":  lang.New("Its request has a fault: ", "Ihre Anfrage hat einen Fehler: "),
	"consent.goes_to":     lang.New("Access goes to", "Den Zugang erhält"),
	"consent.local":       lang.New("A program on this device (localhost)", "Ein Programm auf diesem Gerät (localhost)"),
	"consent.not_awaited": lang.New("You have not started to connect an app", "Sie haben nicht begonnen, eine App zu verbinden"),
	"consent.not_awaited_how": lang.New(
		"To connect one, open Apps, choose “Connect an app”, and then sign in again from the app within ten minutes.",
		"Öffnen Sie dazu Apps, wählen Sie „App verbinden“, und melden Sie sich dann binnen zehn Minuten erneut aus der App an."),
	"consent.not_awaited_warning": lang.New(
		"If someone sent you this link, close it: it would have let them at your accounts.",
		"Falls Ihnen jemand diesen Link geschickt hat, schließen Sie ihn: Er hätte Zugriff auf Ihre Konten gegeben."),
	"consent.on_device": lang.New("on this device", "auf diesem Gerät"),
	"consent.own_account": lang.New(
		"Allow it only if you have just started this in your own account there.",
		"Erlauben Sie sie nur, wenn Sie das eben in Ihrem eigenen Konto dort gestartet haben."),
	"consent.rights_of":  lang.New("Rights of", "Rechte von"),
	"consent.title":      lang.New("Connect this app?", "Diese App verbinden?"),
	"consent.unverified": lang.New("Name not verified.", "Name nicht geprüft."),
	"consent.unverified_why": lang.New(
		"Any app can call itself so. Allow it only if you have just started this from the app yourself.",
		"Jede App kann sich so nennen. Erlauben Sie sie nur, wenn Sie das eben selbst in der App gestartet haben."),
	"consent.what": lang.New("Connect the app %s, with the rights of “%s”", "Die App %s verbinden, mit den Rechten von „%s“"),
}
