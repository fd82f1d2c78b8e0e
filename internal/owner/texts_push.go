package owner

import "github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"

// pushTexts are those of the notifications' control.
var pushTexts = table{
	"push.all_off": lang.New("Turn off on all my devices", "Auf allen meinen Geräten ausschalten"),
	"push.blocked": lang.New(
		"This browser blocks notifications from this page. Allow them in its settings for this site, then reload.",
		"Dieser Browser blockiert Benachrichtigungen dieser Seite. Erlauben Sie sie in seinen Website-Einstellungen, und laden Sie die Seite neu."),
	"push.devices": lang.New("Your devices with notifications: %d", "Ihre Geräte mit Benachrichtigungen: %d"),
	"push.failed": lang.New(
		"This browser could not turn notifications on. Try again, or in another browser. A private window gets none.",
		"Dieser Browser konnte Benachrichtigungen nicht einschalten. Versuchen Sie es erneut, oder in einem anderen Browser. Ein privates Fenster erhält keine."),
	"push.greeting": lang.New("Notifications are on", "Benachrichtigungen sind eingeschaltet"),
	"push.greeting_text": lang.New(
		"This device is told when something needs you.",
		"Dieses Gerät meldet sich, wenn etwas auf Sie wartet."),
	"push.insecure": lang.New(
		"Notifications need an https address. Open this page under one to turn them on.",
		"Benachrichtigungen brauchen eine https-Adresse. Öffnen Sie diese Seite unter einer solchen, um sie einzuschalten."),
	"push.invalid": lang.New(
		"What this browser sent cannot be used (%v). Try another browser.",
		"Was dieser Browser gesendet hat, ist nicht verwendbar (%v). Versuchen Sie es mit einem anderen Browser."),
	"push.is_on":     lang.New("Notifications are on for this device.", "Benachrichtigungen sind auf diesem Gerät eingeschaltet."),
	"push.no_script": lang.New("That needs JavaScript, which is off in this browser.", "Dafür braucht es JavaScript, das in diesem Browser ausgeschaltet ist."),
	"push.not_on":    lang.New("Notifications are not on", "Benachrichtigungen sind nicht eingeschaltet"),
	"push.off":       lang.New("Turn off on this device", "Auf diesem Gerät ausschalten"),
	"push.on":        lang.New("Notify me", "Mich benachrichtigen"),
	"push.offer": lang.New(
		"This device can tell you when a payment needs you. It shows no names or amounts.",
		"Dieses Gerät kann sich melden, wenn eine Zahlung auf Sie wartet. Es zeigt dabei keine Namen oder Beträge."),
	"push.too_many": lang.New("%d of your devices get notifications", "%d Ihrer Geräte erhalten Benachrichtigungen"),
	"push.too_many_why": lang.New(
		"That is the limit. Turn them off on one device, or on all, and try again.",
		"Mehr gehen nicht. Schalten Sie sie auf einem Gerät oder auf allen aus, und versuchen Sie es erneut."),
	"push.unreachable": lang.New(
		"This browser's push service did not take a first message. Check that the server can reach the internet, and try again.",
		"Der Push-Dienst dieses Browsers hat eine erste Nachricht nicht angenommen. Prüfen Sie, ob der Server das Internet erreicht, und versuchen Sie es erneut."),
	"push.unsupported": lang.New(
		"This browser offers no notifications here. On an iPhone or iPad, tap Share, then “Add to Home Screen”, and open the page from there.",
		"Dieser Browser bietet hier keine Benachrichtigungen. Tippen Sie auf einem iPhone oder iPad auf „Teilen“, dann „Zum Home-Bildschirm“, und öffnen Sie die Seite von dort."),
}
