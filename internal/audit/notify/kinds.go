package notify

import (
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// kind is one reason to tell the owner.
type kind struct {
	// event is the public name, which several kinds may share.
	event string
	title lang.Text
	// fact says what is true now. step follows it if there is a page to open, and ask if there is none.
	fact, step, ask lang.Text
	// lifetime is set for what is soon over. Such a kind is not held back.
	lifetime time.Duration
}

var (
	openToDecide = lang.New("Open it to approve or reject it.", "Öffnen Sie die Seite, um sie freizugeben oder abzulehnen.")
	openToSee    = lang.New("Open the page to see which one.", "Öffnen Sie die Seite, um zu sehen, welche es ist.")
	askWhich     = lang.New("Ask your assistant which one.", "Fragen Sie Ihren Assistenten, welche es ist.")
	checkAndOpen = lang.New("Check your account, then open the page.", "Prüfen Sie Ihr Konto, und öffnen Sie dann die Seite.")
	checkAndAsk  = lang.New("Check your account, then ask your assistant about it.", "Prüfen Sie Ihr Konto, und fragen Sie dann Ihren Assistenten danach.")

	appDisconnected = &kind{
		event: "app_disconnected",
		title: lang.New("An app was disconnected", "Eine App wurde getrennt"),
		fact:  lang.New("It has no access any more.", "Sie hat keinen Zugang mehr."),
		step:  lang.New("If you still need it, open the page and connect it again.", "Falls Sie sie noch brauchen, öffnen Sie die Seite und verbinden Sie sie neu."),
	}
	trial = &kind{
		event: "test",
		title: lang.New("A test from Hibiscus MCP", "Ein Test von Hibiscus MCP"),
		fact:  lang.New("Notifications reach you here. There is nothing to do.", "Benachrichtigungen erreichen Sie hier. Es ist nichts zu tun."),
	}
)

// kinds are found by a record's event and outcome.
var kinds = map[[2]string]*kind{
	{"approval", "requested"}: {
		event: "approval_required",
		title: lang.New("A payment waits for you", "Eine Zahlung wartet auf Sie"),
		step:  openToDecide,
	},
	{"approval", "reminder"}: {
		event: "approval_required",
		title: lang.New("A payment still waits for you", "Eine Zahlung wartet noch auf Sie"),
		fact:  lang.New("It is not paid until you approve it.", "Ohne Ihre Freigabe wird sie nicht bezahlt."),
		step:  openToDecide,
	},
	{"approval", "expired"}: {
		event: "approval_expired",
		title: lang.New("A request has expired", "Eine Anfrage ist abgelaufen"),
		fact: lang.New("What still waited in it was not paid. To pay it, have the assistant ask again.",
			"Was darin noch wartete, wurde nicht bezahlt. Um es zu bezahlen, lassen Sie den Assistenten neu anfragen."),
	},
	{"tan", "required"}: {
		event: "tan_required",
		title: lang.New("Your bank is waiting for you", "Ihre Bank wartet auf Sie"),
		step: lang.New("Open the page now to enter a TAN, or to confirm that you have approved in the bank's app.",
			"Öffnen Sie jetzt die Seite, um eine TAN einzugeben oder Ihre Freigabe in der App der Bank zu bestätigen."),
		lifetime: 5 * time.Minute,
	},
	{"order", "in_doubt"}: {
		event: "order_in_doubt",
		title: lang.New("A payment may or may not have gone out", "Unklar, ob eine Zahlung ausgeführt wurde"),
		fact:  lang.New("It is held: nothing sends it again until you decide.", "Sie ist angehalten: Nichts sendet sie erneut, bis Sie entscheiden."),
		step:  checkAndOpen,
		ask:   checkAndAsk,
	},
	{"order", "unheld"}: {
		event: "order_in_doubt",
		title: lang.New("A payment may go out twice", "Eine Zahlung könnte doppelt ausgeführt werden"),
		fact: lang.New("The bank may have it already, and Hibiscus's next sync sends it again.",
			"Die Bank hat sie vielleicht schon, und die nächste Synchronisierung von Hibiscus sendet sie erneut."),
		step: checkAndOpen,
		ask:  checkAndAsk,
	},
	{"order", "stuck"}: {
		event: "order_stuck",
		title: lang.New("A payment is stuck", "Eine Zahlung hängt fest"),
		fact:  lang.New("It was not paid, and is held until you decide.", "Sie wurde nicht bezahlt und ist angehalten, bis Sie entscheiden."),
		step:  lang.New("Open the page to see why, and to delete it or send it again.", "Öffnen Sie die Seite, um den Grund zu sehen und sie zu löschen oder erneut zu senden."),
		ask:   lang.New("Ask your assistant why, and to delete it or send it again.", "Fragen Sie Ihren Assistenten nach dem Grund, und lassen Sie sie löschen oder erneut senden."),
	},
	{"order", "paid_twice"}: {
		event: "paid_twice",
		title: lang.New("A bill seems to be paid twice", "Eine Rechnung scheint doppelt bezahlt"),
		fact:  lang.New("Your account shows two payments for it.", "Ihr Konto zeigt zwei Zahlungen dafür."),
		step:  openToSee,
		ask:   askWhich,
	},
	{"order", "returned"}: {
		event: "payment_returned",
		title: lang.New("A payment came back", "Eine Zahlung kam zurück"),
		fact:  lang.New("The money is in your account again, so it did not pay the bill.", "Das Geld ist wieder auf Ihrem Konto; sie hat die Rechnung also nicht beglichen."),
		step:  openToSee,
		ask:   askWhich,
	},
	{"order", "not_booked"}: {
		event: "payment_not_booked",
		title: lang.New("A payment does not show in your account", "Eine Zahlung fehlt auf Ihrem Konto"),
		fact:  lang.New("After three bank days no booking was found, so it may not be paid.", "Nach drei Bankarbeitstagen ist keine Buchung zu finden; sie ist vielleicht nicht bezahlt."),
		step:  checkAndOpen,
		ask:   checkAndAsk,
	},
	{"sync", "stalled"}: {
		event: "sync_stalled",
		title: lang.New("Hibiscus is not keeping up with your bank", "Hibiscus gleicht nicht mehr mit Ihrer Bank ab"),
		fact: lang.New("Its scheduler has stopped, or no bookings were fetched for two days. Payments may not go out.",
			"Sein Scheduler steht, oder seit zwei Tagen wurden keine Umsätze abgerufen. Zahlungen bleiben vielleicht liegen."),
		step: lang.New("Open the page to see what to do.", "Öffnen Sie die Seite, um zu sehen, was zu tun ist."),
		ask:  lang.New("Ask your assistant what to do.", "Fragen Sie Ihren Assistenten, was zu tun ist."),
	},
	{"app", "connected"}: {
		event: "app_connected",
		title: lang.New("An app was connected", "Eine App wurde verbunden"),
		step:  lang.New("If that was not you, open the page and disconnect it.", "Falls Sie das nicht waren, öffnen Sie die Seite und trennen Sie sie."),
	},
	{"app", "disconnected"}: appDisconnected,
	{"app", "replayed"}:     appDisconnected,
	{"app", "lapsed"}:       appDisconnected,
	{"passkey", "added"}: {
		event: "passkey_added",
		title: lang.New("A passkey was added", "Ein Passkey wurde hinzugefügt"),
		step:  lang.New("If that was not you, open the page and remove it.", "Falls Sie das nicht waren, öffnen Sie die Seite und entfernen Sie ihn."),
	},
}

var andMore = lang.New("%s (and %d more)", "%s (und %d weitere)")
