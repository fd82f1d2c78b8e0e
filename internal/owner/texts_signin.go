package owner

import "github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"

// signInTexts are those of the sign-in and the passkeys.
var signInTexts = table{
	"signin.back":          lang.New("Back, and change nothing", "Zurück, ohne etwas zu ändern"),
	"signin.button":        lang.New("Sign in with a passkey", "Mit Passkey anmelden"),
	"signin.confirm":       lang.New("Confirm", "Bestätigen"),
	"signin.confirm_title": lang.New("Confirm with your passkey", "Mit Passkey bestätigen"),
	"signin.damaged": lang.New(
		"This passkey's file on the server is damaged. Use another passkey, or add a new one as described below.",
		"Die Datei dieses Passkeys auf dem Server ist beschädigt. Nehmen Sie einen anderen, oder fügen Sie wie unten beschrieben einen neuen hinzu."),
	"signin.failed": lang.New(
		"No passkey was used. Try again. If you came from an app's own browser, open this page in Safari, Chrome or Firefox.",
		"Es wurde kein Passkey verwendet. Versuchen Sie es erneut. Falls Sie im Browser einer App sind, öffnen Sie diese Seite in Safari, Chrome oder Firefox."),
	"signin.no_passkey": lang.New(
		"No passkey yet, or a lost phone? On the server, run “./hibiscus-mcp passkey” with your name, and open its link.",
		"Noch kein Passkey, oder Telefon verloren? Führen Sie auf dem Server „./hibiscus-mcp passkey“ mit Ihrem Namen aus, und öffnen Sie den Link."),
	"signin.no_script": lang.New(
		"Passkeys need JavaScript. Allow it for this site.",
		"Passkeys brauchen JavaScript. Erlauben Sie es für diese Website."),
	"signin.not_accepted": lang.New(
		"The passkey was not accepted, so nothing was changed. This page may have been open for over five minutes, or the passkey was removed. Try again.",
		"Der Passkey wurde nicht angenommen, daher wurde nichts geändert. Vielleicht war diese Seite über fünf Minuten offen, oder der Passkey wurde entfernt. Versuchen Sie es erneut."),
	"signin.opening":      lang.New("Opening …", "Wird geöffnet …"),
	"signin.opening_file": lang.New("A file goes to your downloads.", "Eine Datei landet in Ihren Downloads."),
	"signin.over": lang.New(
		"Your sign-in had run out, so nothing was changed. Sign in, and do it again.",
		"Ihre Anmeldung war abgelaufen, daher wurde nichts geändert. Melden Sie sich an, und wiederholen Sie den Schritt."),
	"signin.title":    lang.New("Sign in", "Anmelden"),
	"signin.to_start": lang.New("To the start page", "Zur Startseite"),
	"signin.wrong_address": lang.New(
		"Passkeys work only at this address, and with a certificate that this device trusts:",
		"Passkeys gehen nur unter dieser Adresse, und mit einem Zertifikat, dem dieses Gerät vertraut:"),

	"passkeys.add":           lang.New("Add a passkey", "Passkey hinzufügen"),
	"passkeys.add_what":      lang.New("Make a link that adds a passkey", "Einen Link erzeugen, der einen Passkey hinzufügt"),
	"passkeys.added":         lang.New("Added:", "Hinzugefügt:"),
	"passkeys.app_connected": lang.New("Connected: %s", "Verbunden: %s"),
	"passkeys.apps_stay": lang.New(
		"Connected apps keep their access until you disconnect them:",
		"Verbundene Apps behalten ihren Zugang, bis Sie sie trennen:"),
	"passkeys.current":    lang.New("You are signed in with this one.", "Mit diesem sind Sie angemeldet."),
	"passkeys.disconnect": lang.New("Disconnect %s", "%s trennen"),
	"passkeys.its_apps": lang.New(
		"Apps that were connected with this passkey keep their access without it. If the device is lost, disconnect them too.",
		"Apps, die mit diesem Passkey verbunden wurden, behalten ihren Zugang auch ohne ihn. Wenn das Gerät verloren ist, trennen Sie auch sie."),
	"passkeys.last_used":  lang.New("Last used:", "Zuletzt benutzt:"),
	"passkeys.link":       lang.New("Passkeys and sign-out", "Passkeys und Abmelden"),
	"passkeys.link_here":  lang.New("Open it on this device", "Auf diesem Gerät öffnen"),
	"passkeys.link_title": lang.New("Open this link on the new device", "Öffnen Sie diesen Link auf dem neuen Gerät"),
	"passkeys.link_warning": lang.New(
		"It works once, within an hour. Whoever opens it can approve your payments, so never paste it into a chat with an assistant.",
		"Er gilt einmal, innerhalb einer Stunde. Wer ihn öffnet, kann Ihre Zahlungen freigeben; fügen Sie ihn also nie in einen Chat mit einem Assistenten ein."),
	"passkeys.none": lang.New(
		"You have none. On the server, run “./hibiscus-mcp passkey” with your name.",
		"Sie haben keinen. Führen Sie auf dem Server „./hibiscus-mcp passkey“ mit Ihrem Namen aus."),
	"passkeys.perhaps":       lang.New("It is not known with which passkey.", "Mit welchem Passkey, ist nicht bekannt."),
	"passkeys.remove":        lang.New("Remove", "Entfernen"),
	"passkeys.remove_app":    lang.New("Disconnect “%s”.", "„%s“ trennen."),
	"passkeys.remove_button": lang.New("Remove the passkey", "Passkey entfernen"),
	"passkeys.remove_last": lang.New(
		"It is your last: you will need a new link from the server.",
		"Es ist Ihr letzter: Sie brauchen dann einen neuen Link vom Server."),
	"passkeys.remove_named": lang.New("Remove", "Entfernen:"),
	"passkeys.remove_title": lang.New("Remove “%s”?", "„%s“ entfernen?"),
	"passkeys.remove_what": lang.New(
		"Remove “%s”, added %s. Its devices are signed out, and get no more notifications.",
		"„%s“ entfernen, hinzugefügt %s. Seine Geräte werden abgemeldet und erhalten keine Benachrichtigungen mehr."),
	"passkeys.sign_in_again":       lang.New("Sign in again", "Erneut anmelden"),
	"passkeys.sign_out":            lang.New("Sign out", "Abmelden"),
	"passkeys.sign_out_everywhere": lang.New("Sign out everywhere", "Überall abmelden"),
	"passkeys.signed_out":          lang.New("You are signed out everywhere", "Sie sind überall abgemeldet"),
	"passkeys.signed_out_what": lang.New(
		"Each device needs a passkey to get in again, and gets no notifications until you tap “Notify me” on it.",
		"Jedes Gerät braucht einen Passkey, um wieder hereinzukommen, und meldet sich erst wieder, wenn Sie dort auf „Mich benachrichtigen“ tippen."),
	"passkeys.title": lang.New("Your passkeys", "Ihre Passkeys"),

	"enrol.bad_link": lang.New("This link does not work", "Dieser Link gilt nicht"),
	"enrol.bad_link_why": lang.New(
		"A link adds one passkey, within an hour, and a newer link replaces it. It may also be cut short. For a new one, run “./hibiscus-mcp passkey” with your name on the server.",
		"Ein Link fügt einen Passkey hinzu, innerhalb einer Stunde, und ein neuerer Link ersetzt ihn. Vielleicht ist er auch unvollständig. Einen neuen gibt „./hibiscus-mcp passkey“ mit Ihrem Namen auf dem Server aus."),
	"enrol.continue": lang.New("Continue", "Weiter"),
	"enrol.create":   lang.New("Create passkey", "Passkey erstellen"),
	"enrol.has_one":  lang.New("This device has one of your passkeys already.", "Dieses Gerät hat schon einen Ihrer Passkeys."),
	"enrol.name":     lang.New("Name of this device (optional)", "Name dieses Geräts (freiwillig)"),
	"enrol.not_accepted": lang.New(
		"The new passkey was not accepted. Try again.",
		"Der neue Passkey wurde nicht angenommen. Versuchen Sie es erneut."),
	"enrol.purpose": lang.New(
		"With it you sign in and approve payments by fingerprint, face or PIN.",
		"Damit melden Sie sich an und geben Zahlungen frei, per Fingerabdruck, Gesicht oder PIN."),
	"enrol.sign_in": lang.New("Sign in with it", "Damit anmelden"),
	"enrol.title":   lang.New("Add a passkey for %s", "Passkey für %s hinzufügen"),
}
