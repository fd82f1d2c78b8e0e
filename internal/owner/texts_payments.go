package owner

import "github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"

// paymentTexts are those of the start page, the bills, the orders and the TANs.
var paymentTexts = table{
	"start.link":            lang.New("Overview", "Übersicht"),
	"start.needs_you":       lang.New("Something needs you", "Etwas wartet auf Sie"),
	"start.all_done":        lang.New("Nothing needs you", "Nichts wartet auf Sie"),
	"start.check":           lang.New("Please check", "Bitte prüfen"),
	"start.waiting":         lang.New("Waiting for approval", "Offene Freigaben"),
	"start.review":          lang.New("Review %d bills", "%d Rechnungen ansehen"),
	"start.review_one":      lang.New("Review the bill", "Rechnung ansehen"),
	"start.coming":          lang.New("Coming up", "Demnächst"),
	"start.more":            lang.New("Show %d more", "%d weitere zeigen"),
	"start.paid_in":         lang.New("Paid in %s", "Bezahlt im %s"),
	"start.latest_in":       lang.New("Latest in %s", "Zuletzt im %s"),
	"start.all_of":          lang.New("All of %s, and earlier", "Ganzer %s und früher"),
	"start.ended":           lang.New("Rejected, withdrawn or expired (%d)", "Abgelehnt, zurückgezogen, abgelaufen (%d)"),
	"start.fetched":         lang.New("Bookings as of %s.", "Stand der Umsätze: %s."),
	"start.fetched_unknown": lang.New("How old the bookings are is unknown.", "Der Stand der Umsätze ist unbekannt."),
	"start.syncing":         lang.New("Hibiscus is synchronizing with the bank.", "Hibiscus synchronisiert gerade mit der Bank."),
	"start.refresh":         lang.New("Refresh", "Aktualisieren"),
	"start.refresh_sends":   lang.New("Refreshing also sends what is due: %s.", "Das Aktualisieren sendet auch, was fällig ist: %s."),
	"start.stalled": lang.New(
		"No bookings have arrived for “%s” for over two days. Tap Refresh; if that does not help, check the account in Hibiscus.",
		"Für „%s“ kamen seit über zwei Tagen keine Umsätze. Tippen Sie auf Aktualisieren; hilft das nicht, prüfen Sie das Konto in Hibiscus."),

	"month.names": lang.New(
		"January February March April May June July August September October November December",
		"Januar Februar März April Mai Juni Juli August September Oktober November Dezember"),
	"month.none":     lang.New("No payments in this month.", "Keine Zahlungen in diesem Monat."),
	"month.unbooked": lang.New("Of that, %s is not on your statement yet.", "Davon stehen %s noch nicht auf dem Kontoauszug."),

	"bills.one":             lang.New("1 bill, %s", "1\u00a0Rechnung, %s"),
	"bills.several":         lang.New("%d bills, %s", "%d\u00a0Rechnungen, %s"),
	"bills.approve_one":     lang.New("Approve this bill?", "Diese Rechnung freigeben?"),
	"bills.approve_several": lang.New("Approve %d bills?", "%d Rechnungen freigeben?"),
	"bills.approve":         lang.New("Approve", "Freigeben"),
	"bills.of":              lang.New("of %d ticked", "von %d gewählt"),
	"bills.unticked_wait":   lang.New("A bill that is not ticked keeps waiting.", "Eine Rechnung ohne Haken wartet weiter."),
	"bills.no_bank_day": lang.New(
		"Today is no bank day: banks carry out ordinary transfers again on %s.",
		"Heute ist kein Banktag: Gewöhnliche Überweisungen führen Banken wieder am %s aus."),
	"bills.reject_all":      lang.New("Reject all", "Alle ablehnen"),
	"bills.reject_all_now":  lang.New("Reject all %d bills", "Alle %d Rechnungen ablehnen"),
	"bills.asked_by":        lang.New("Asked by", "Angefragt von"),
	"bills.balance":         lang.New("Balance %s on %s", "Kontostand %s am %s"),
	"bills.all_waiting":     lang.New("All waiting bills (%d)", "Alle offenen Freigaben (%d)"),
	"bills.concerns":        lang.New("This concerns %s, %s.", "Das betrifft %s, %s."),
	"bills.warned":          lang.New("Read the warning below before you approve: %s", "Lesen Sie vor der Freigabe unten die Warnung zu: %s"),
	"bills.some_failed":     lang.New("Not every bill went through", "Nicht jede Rechnung wurde ausgeführt"),
	"bills.some_failed_why": lang.New("Still waiting, with the reason below: %s", "Wartet weiter, mit dem Grund unten: %s"),
	"bills.skipped_one": lang.New(
		"One more bill of this request is not here, as it seemed paid or ordered already. Your assistant can tell you which.",
		"Eine weitere Rechnung dieser Anfrage fehlt hier, weil sie schon bezahlt oder beauftragt schien. Ihr Assistent kann sagen, welche."),
	"bills.skipped": lang.New(
		"%d more bills of this request are not here, as they seemed paid or ordered already. Your assistant can tell you which.",
		"%d weitere Rechnungen dieser Anfrage fehlen hier, weil sie schon bezahlt oder beauftragt schienen. Ihr Assistent kann sagen, welche."),
	"bills.restarted": lang.New(
		"The server has restarted, and has forgotten your ticks and any approval that was waiting its turn. The bills below are not paid: tick what you want to pay.",
		"Der Server wurde neu gestartet und hat Ihre Haken vergessen, auch Freigaben, die noch warteten. Die Rechnungen unten sind nicht bezahlt: Wählen Sie aus, was Sie zahlen möchten."),
	"bills.disconnected": lang.New(
		"The app is disconnected. These bills were asked for with its rights, and still wait.",
		"Die App ist getrennt. Diese Rechnungen wurden mit ihren Rechten angefragt und warten noch."),
	"bills.gone": lang.New("Nothing waits under this link", "Unter diesem Link wartet nichts"),
	"bills.gone_why": lang.New(
		"Its bills were rejected, withdrawn or deleted, have expired, or were paid over a month ago. The overview shows what was paid.",
		"Seine Rechnungen wurden abgelehnt, zurückgezogen oder gelöscht, sind abgelaufen oder seit über einem Monat bezahlt. Die Übersicht zeigt, was bezahlt wurde."),
	"bills.some_gone": lang.New(
		"Bills of this link that are not shown: %d. They were rejected, withdrawn or deleted, have expired, or were paid over a month ago.",
		"Nicht gezeigte Rechnungen dieses Links: %d. Sie wurden abgelehnt, zurückgezogen oder gelöscht, sind abgelaufen oder seit über einem Monat bezahlt."),

	"card.on": lang.New("To be paid on %s", "Zahlung am %s"),
	"card.instant": lang.New(
		"Instant transfer: once sent, it cannot be stopped.",
		"Echtzeitüberweisung: Einmal gesendet, ist sie nicht mehr aufzuhalten."),
	"card.no_bank_day": lang.New("That is no bank day; the next is %s.", "Das ist kein Banktag; der nächste ist der %s."),
	"card.similar": lang.New(
		"A similar payment exists. Check that this is another bill.",
		"Es gibt eine ähnliche Zahlung. Prüfen Sie, ob dies eine andere Rechnung ist."),
	"card.change":      lang.New("Change", "Ändern"),
	"card.details":     lang.New("Details", "Details"),
	"card.reject":      lang.New("Reject", "Ablehnen"),
	"card.old_iban":    lang.New("Known until now:", "Bisher bekannt:"),
	"card.new_payee":   lang.New("New payee: check the IBAN.", "Neuer Empfänger: Prüfen Sie die IBAN."),
	"card.paid_before": lang.New("Paid before: up to %s.", "Bekannte IBAN: bisher bis zu %s."),
	"card.paid_less": lang.New(
		"Paid before, but never more than %s. Check this IBAN against a source that you trust.",
		"Bekannte IBAN, aber bisher höchstens %s. Gleichen Sie sie mit einer verlässlichen Quelle ab."),
	"card.duplicate": lang.New("There is a payment like this already.", "Eine solche Zahlung gibt es schon."),
	"card.unclear_twin": lang.New(
		"An order like this was just handed to Hibiscus, with no clear answer. Look again in ten minutes.",
		"Ein solcher Auftrag wurde eben ohne klare Antwort an Hibiscus übergeben. Sehen Sie in zehn Minuten erneut nach."),
	"card.blocked": lang.New("This cannot be paid.", "Das lässt sich nicht zahlen."),
	"card.corrected": lang.New(
		"A newer bill has the same payee and purpose. If it replaces this one, reject this one.",
		"Eine neuere Rechnung hat denselben Empfänger und Zweck. Ersetzt sie diese, lehnen Sie diese ab."),
	"card.rejected_before": lang.New(
		"A bill like this was rejected here, and is now asked for again.",
		"Eine solche Rechnung wurde hier abgelehnt und wird nun erneut angefragt."),
	"card.resend":       lang.New("The assistant asks to send this order again.", "Der Assistent möchte diesen Auftrag erneut senden."),
	"card.pay_again":    lang.New("Pay again: this is another bill.", "Noch einmal zahlen: Das ist eine andere Rechnung."),
	"card.iban_checked": lang.New("I have checked this IBAN with the payee.", "Ich habe diese IBAN beim Empfänger geprüft."),
	"card.not_paid": lang.New(
		"I have checked my account: it was not paid.",
		"Ich habe mein Konto geprüft: Es wurde nicht gezahlt."),
	"card.old_approval": lang.New(
		"I have rejected the old approval in my bank's app.",
		"Ich habe die alte Freigabe in der App meiner Bank abgelehnt."),

	"sends.also":    lang.New("This also sends", "Außerdem gesendet wird"),
	"sends.due":     lang.New("Due orders", "Fällige Aufträge"),
	"sends.blocked": lang.New("Nothing can be sent now", "Zurzeit lässt sich nichts senden"),
	"sends.stuck":   lang.New("A failed order goes out with it", "Ein gescheiterter Auftrag geht mit hinaus"),
	"sends.stuck_why": lang.New(
		"It may hold up your payment. Open it, and settle it first.",
		"Er kann Ihre Zahlung aufhalten. Öffnen und klären Sie ihn zuerst."),
	"sends.last_sync":      lang.New("The last sync failed. %s", "Die letzte Synchronisierung schlug fehl. %s"),
	"sends.unchecked":      lang.New("Not all could be checked", "Nicht alles ließ sich prüfen"),
	"sends.unchecked_why":  lang.New("Hibiscus did not tell of %s.", "Hibiscus gab keine Auskunft über: %s."),
	"unchecked.bookings":   lang.New("your statement", "Ihren Kontoauszug"),
	"unchecked.batches":    lang.New("batch orders", "Sammelaufträge"),
	"unchecked.currency":   lang.New("the accounts", "die Konten"),
	"unchecked.orders":     lang.New("other orders", "andere Aufträge"),
	"unchecked.old_orders": lang.New("old unsent orders", "alte offene Aufträge"),

	"status.waits":     lang.New("Waits for approval", "Wartet auf Freigabe"),
	"status.waits_why": lang.New("Nothing is paid unless you approve it by %s.", "Gezahlt wird nur, wenn Sie bis %s freigeben."),
	"status.paid":      lang.New("Paid", "Bezahlt"),
	"status.paid_why":  lang.New("Your bank booked it on %s.", "Ihre Bank hat die Zahlung am %s gebucht."),
	"status.closed":    lang.New("Counted as paid", "Als bezahlt vermerkt"),
	"status.closed_why": lang.New(
		"It is closed, and no sync sends it. Your statement does not show it yet.",
		"Der Auftrag ist abgeschlossen und wird nicht mehr gesendet. Ihr Kontoauszug zeigt ihn noch nicht."),
	"status.sent":      lang.New("Sent to the bank", "An die Bank gesendet"),
	"status.sent_why":  lang.New("Your statement does not show it yet.", "Ihr Kontoauszug zeigt die Zahlung noch nicht."),
	"status.scheduled": lang.New("Scheduled", "Vorgemerkt"),
	"status.scheduled_why": lang.New(
		"It is set for %s. Until Hibiscus sends it, you can stop it.",
		"Termin ist der %s. Bis Hibiscus den Auftrag sendet, können Sie ihn stoppen."),
	"status.due": lang.New("Due, not sent yet", "Fällig, noch nicht gesendet"),
	"status.due_why": lang.New(
		"The next sync sends it. If it was tried before, check your account first.",
		"Die nächste Synchronisierung sendet den Auftrag. Gab es schon einen Versuch, prüfen Sie zuerst Ihr Konto."),
	"status.under_way": lang.New("Transfer under way", "Überweisung läuft"),
	"status.under_way_why": lang.New(
		"Your bank may ask you to confirm. This page updates itself; closing it stops nothing.",
		"Eventuell bittet Ihre Bank um eine Freigabe. Die Seite aktualisiert sich selbst; sie zu schließen hält nichts auf."),
	"status.held": lang.New("Not sent", "Nicht gesendet"),
	"status.held_why": lang.New(
		"No sync sends it until you say so. Send it again, or delete it.",
		"Der Auftrag ist angehalten. Senden Sie ihn erneut, oder löschen Sie ihn."),
	"status.in_doubt": lang.New("This may be paid already", "Das ist womöglich schon bezahlt"),
	"status.in_doubt_why": lang.New(
		"Check your account before you send it again.",
		"Prüfen Sie Ihr Konto, bevor Sie den Auftrag erneut senden."),
	"status.call_it_paid": lang.New(
		"If that is this bill, choose “It was paid” on the order's page.",
		"Ist das diese Rechnung, wählen Sie beim Auftrag „Wurde bezahlt“."),
	"status.unknown": lang.New("State unknown", "Stand unbekannt"),
	"status.unknown_why": lang.New(
		"Hibiscus shows no readable date for it. Correct that in Hibiscus.",
		"Hibiscus zeigt dafür keinen lesbaren Termin. Korrigieren Sie ihn in Hibiscus."),
	"status.rejected":  lang.New("Rejected", "Abgelehnt"),
	"status.withdrawn": lang.New("Withdrawn by the assistant", "Vom Assistenten zurückgezogen"),
	"status.expired":   lang.New("Expired", "Abgelaufen"),
	"status.deleted":   lang.New("Deleted", "Gelöscht"),
	"status.ended_why": lang.New(
		"It will not be sent. To pay it after all, ask your assistant again.",
		"Das wird nicht gesendet. Um doch zu zahlen, bitten Sie Ihren Assistenten erneut."),
	"status.asking":  lang.New("Asking Hibiscus", "Hibiscus wird gefragt"),
	"status.updates": lang.New("This page updates itself.", "Die Seite aktualisiert sich selbst."),
	"status.unread":  lang.New("Hibiscus cannot be read", "Hibiscus ist nicht lesbar"),
	"status.unread_why": lang.New(
		"Check that it is running. The command “hibiscus-mcp doctor” finds the cause.",
		"Prüfen Sie, ob es läuft. Der Befehl „hibiscus-mcp doctor“ findet die Ursache."),

	"order.number":            lang.New("Number", "Nummer"),
	"order.assistant":         lang.New("Your assistant", "Ihr Assistent"),
	"order.earlier_assistant": lang.New("An earlier assistant", "Ein früherer Assistent"),
	"order.account_number":    lang.New("Account %s", "Konto %s"),
	"order.from":              lang.New("From", "Von"),
	"order.reference":         lang.New("Reference", "Referenz"),
	"order.date":              lang.New("Date", "Termin"),
	"order.amount":            lang.New("Amount in euros", "Betrag in Euro"),
	"order.at_once":           lang.New("At once", "Sofort"),
	"order.made_by":           lang.New("Made by", "Erstellt von"),
	"order.attempts":          lang.New("Attempts", "Versuche"),
	"order.attempt":           lang.New("%d. %s (%s)", "%d. %s (%s)"),
	"order.attempt_unknown":   lang.New("%d. Before the server's last start", "%d. Vor dem letzten Start des Servers"),
	"order.bookings":          lang.New("Payments for this bill", "Zahlungen zu dieser Rechnung"),
	"order.to_approval":       lang.New("To the approval", "Zur Freigabe"),
	"order.save":              lang.New("Save", "Speichern"),
	"order.save_why": lang.New(
		"Saving pays nothing: the bill goes on waiting.",
		"Speichern zahlt nichts: Die Rechnung wartet weiter."),
	"order.send_again": lang.New("Send again", "Erneut senden"),
	"order.send_now":   lang.New("Send now", "Jetzt senden"),
	"order.was_paid":   lang.New("It was paid", "Wurde bezahlt"),
	"order.not_paid":   lang.New("It was not paid", "Wurde nicht bezahlt"),
	"order.close_why": lang.New(
		"%s to %s then counts as paid, and is never sent again. Choose this also if you no longer want to pay.",
		"%s an %s gilt dann als bezahlt und wird nie erneut gesendet. Wählen Sie das auch, wenn Sie nicht mehr zahlen möchten."),
	"order.close":  lang.New("Close the order", "Auftrag abschließen"),
	"order.redate": lang.New("Change the date", "Termin ändern"),
	"order.stop":   lang.New("Stop this payment", "Zahlung stoppen"),
	"order.delete": lang.New("Delete", "Löschen"),
	"order.delete_why": lang.New(
		"%s to %s will not be paid, and the order is deleted from Hibiscus.",
		"%s an %s wird nicht gezahlt, und der Auftrag wird in Hibiscus gelöscht."),
	"order.delete_now":  lang.New("Delete the order", "Auftrag löschen"),
	"order.batch_stays": lang.New("A batch can be deleted only in Hibiscus.", "Ein Sammelauftrag lässt sich nur in Hibiscus löschen."),
	"order.seen":        lang.New("I have seen it", "Zur Kenntnis genommen"),
	"order.gone":        lang.New("This order is not here", "Dieser Auftrag ist nicht zu finden"),
	"order.gone_why": lang.New(
		"It was deleted, or sent over a month ago. The overview leads to the payments of earlier months.",
		"Er wurde gelöscht oder vor über einem Monat gesendet. Die Übersicht führt zu den Zahlungen früherer Monate."),

	"decision.queued_send": lang.New("Approved, waiting its turn", "Freigegeben, wartet noch"),
	"decision.queued":      lang.New("Noted, waiting its turn", "Vermerkt, wartet noch"),
	"decision.queued_why": lang.New(
		"Hibiscus is busy. This is done as soon as it is free, unless you take it back first. It waits until %s.",
		"Hibiscus ist beschäftigt. Das wird erledigt, sobald es frei ist, sofern Sie es nicht vorher zurücknehmen. Es wartet bis %s."),
	"decision.approved_by":    lang.New("Approved by %s, %s", "Freigegeben von %s, %s"),
	"decision.running":        lang.New("One moment", "Einen Moment"),
	"decision.take_back_send": lang.New("Take approval back", "Freigabe zurücknehmen"),
	"decision.take_back":      lang.New("Take it back", "Zurücknehmen"),
	"decision.not_sent":       lang.New("Your approval was not carried out", "Ihre Freigabe wurde nicht ausgeführt"),
	"decision.not_rejected":   lang.New("It was not rejected", "Die Ablehnung wurde nicht ausgeführt"),
	"decision.not_deleted":    lang.New("It was not stopped", "Der Auftrag wurde nicht gestoppt"),
	"decision.not_changed":    lang.New("Your change was not saved", "Ihre Änderung wurde nicht gespeichert"),
	"decision.not_refreshed":  lang.New("No sync was started", "Es wurde nicht synchronisiert"),
	"decision.failed_at":      lang.New("What you decided (%s) was not done.", "Ihre Entscheidung (%s) wurde nicht ausgeführt."),
	"decision.no_turn": lang.New(
		"Hibiscus was busy for too long. Please try again.",
		"Hibiscus war zu lange beschäftigt. Bitte versuchen Sie es erneut."),
	"decision.unclear": lang.New("Outcome unclear", "Ausgang unklar"),
	"decision.unclear_why": lang.New(
		"Hibiscus gave no clear answer to what you decided (%s). This page shows what it has now; do not pay in another way before that is clear.",
		"Hibiscus hat auf Ihre Entscheidung (%s) nicht klar geantwortet. Diese Seite zeigt seinen jetzigen Stand; zahlen Sie nicht auf anderem Weg, bevor der klar ist."),
	"decision.too_late":     lang.New("Taken back too late", "Zu spät zurückgenommen"),
	"decision.too_late_why": lang.New("Your decision was already being carried out.", "Ihre Entscheidung wurde bereits ausgeführt."),

	"obstacle.limits": lang.New(
		"An approval does not lift the assistant's limits.",
		"Eine Freigabe hebt die Grenzen des Assistenten nicht auf."),
	"obstacle.duplicate": lang.New("A payment like this exists already.", "Eine solche Zahlung gibt es schon."),
	"obstacle.in_doubt": lang.New(
		"A sync would send an order again that the bank may have paid. Open that order, and settle it first.",
		"Eine Synchronisierung würde einen womöglich bezahlten Auftrag erneut senden. Öffnen und klären Sie ihn zuerst."),
	"obstacle.sent": lang.New(
		"The order had gone to the bank. Only the bank can call it back.",
		"Der Auftrag war schon bei der Bank. Nur sie kann ihn zurückholen."),
	"obstacle.changed": lang.New(
		"The orders had changed, or more had fallen due. Look again, and decide anew.",
		"Die Aufträge hatten sich geändert, oder weitere waren fällig. Sehen Sie nach, und entscheiden Sie neu."),
	"obstacle.never_sent": lang.New(
		"The account is offline or disabled in Hibiscus, which never sends its orders. Have it paid from another account.",
		"Das Konto ist in Hibiscus offline oder deaktiviert; seine Aufträge werden nie gesendet. Lassen Sie von einem anderen Konto zahlen."),
	"obstacle.owners_copy": lang.New(
		"The order was copied or changed in Hibiscus. Settle it there.",
		"Der Auftrag wurde in Hibiscus kopiert oder geändert. Klären Sie ihn dort."),
	"obstacle.refused": lang.New("Hibiscus refused, and said: “%s”", "Hibiscus hat abgelehnt: „%s“"),
	"obstacle.not_kept": lang.New(
		"Hibiscus did not keep the change. Please try again.",
		"Hibiscus hat die Änderung nicht übernommen. Bitte versuchen Sie es erneut."),
	"obstacle.unreachable": lang.New("Hibiscus could not be read.", "Hibiscus war nicht lesbar."),
	"obstacle.other":       lang.New("The reason: %s", "Der Grund, auf Englisch: %s"),

	"form.stale": lang.New(
		"That page was out of date, so your last tap changed nothing. This is how things stand now.",
		"Die Seite war nicht mehr aktuell; Ihr letztes Tippen hat nichts geändert. Dies ist der jetzige Stand."),
	"form.no_tick": lang.New("No bill is ticked", "Keine Rechnung ausgewählt"),
	"form.no_tick_why": lang.New(
		"Nothing was changed. Go back, and tick what you want to pay.",
		"Es wurde nichts geändert. Gehen Sie zurück, und wählen Sie aus, was Sie zahlen möchten."),
	"form.amount": lang.New("That amount is not clear", "Der Betrag ist nicht eindeutig"),
	"form.amount_why": lang.New(
		"Nothing was changed. Go back, and give euros from 0.01 to 999,999,999.99, such as 1234.50.",
		"Es wurde nichts geändert. Gehen Sie zurück, und geben Sie 0,01 bis 999.999.999,99 Euro an, etwa 1234,50."),
	"form.date": lang.New("That date is not possible", "Der Termin ist nicht möglich"),
	"form.date_why": lang.New(
		"Nothing was changed. Go back, and choose today or a later day; check the year.",
		"Es wurde nichts geändert. Gehen Sie zurück, und wählen Sie heute oder einen späteren Tag; prüfen Sie das Jahr."),

	"confirm.pay":     lang.New("Pay %s to %s.", "%s an %s zahlen."),
	"confirm.pay_on":  lang.New("Pay %s to %s on %s.", "%s an %s am %s zahlen."),
	"confirm.change":  lang.New("Change the bill of %s to %s, on %s.", "Die Rechnung von %s auf %s am %s ändern."),
	"confirm.delete":  lang.New("Delete the order of %s to %s.", "Den Auftrag über %s an %s löschen."),
	"confirm.close":   lang.New("Count %s to %s as paid.", "%s an %s als bezahlt vermerken."),
	"confirm.refresh": lang.New("Start a sync with the bank.", "Eine Synchronisierung mit der Bank starten."),
	"confirm.again": lang.New(
		"This pays a second time what looks paid already.",
		"Damit wird ein zweites Mal gezahlt, was schon bezahlt scheint."),
	"confirm.in_doubt": lang.New("The bank may have paid it already.", "Die Bank hat womöglich schon gezahlt."),
	"confirm.also":     lang.New("Due orders that go out too: %d.", "Fällige Aufträge, die mit hinausgehen: %d."),

	"tan.asked":       lang.New("Your bank asks for a TAN", "Ihre Bank fragt nach einer TAN"),
	"tan.in_app":      lang.New("Confirm in your bank's app now", "Jetzt in der App Ihrer Bank freigeben"),
	"tan.number":      lang.New("Order %d of %d", "Auftrag %d von %d"),
	"tan.bank_writes": lang.New("Your bank writes:", "Ihre Bank schreibt:"),
	"tan.picture":     lang.New("The bank's code, to be scanned", "Der Code der Bank zum Scannen"),
	"tan.flicker": lang.New(
		"A flicker code cannot be shown here. Type the data from the bank's text into your TAN generator, or cancel and choose another TAN method in Hibiscus.",
		"Ein Flickercode lässt sich hier nicht anzeigen. Tippen Sie die Daten aus dem Text der Bank in Ihren TAN-Generator, oder brechen Sie ab und wählen Sie in Hibiscus ein anderes TAN-Verfahren."),
	"tan.no_picture": lang.New(
		"The bank's picture cannot be shown: it is no PNG, JPEG or GIF. Cancel, and choose another TAN method in Hibiscus.",
		"Das Bild der Bank lässt sich nicht anzeigen: Es ist kein PNG, JPEG oder GIF. Brechen Sie ab, und wählen Sie in Hibiscus ein anderes TAN-Verfahren."),
	"tan.last_refused": lang.New(
		"The bank refused the last TAN, and that order is not paid. More wrong ones can lock the access.",
		"Die Bank hat die letzte TAN abgelehnt; jener Auftrag ist nicht bezahlt. Weitere Fehler können den Zugang sperren."),
	"tan.may_be_paid": lang.New(
		"%s to %s may be paid already. Confirm that payment only if your account does not show it.",
		"%s an %s ist womöglich schon bezahlt. Bestätigen Sie diese Zahlung nur, wenn Ihr Konto sie nicht zeigt."),
	"tan.approved": lang.New("I have approved it in the app", "Ich habe in der App freigegeben"),
	"tan.approve_first": lang.New(
		"Approve in the app first: Hibiscus asks the bank only once, at %s at the latest.",
		"Geben Sie zuerst in der App frei: Hibiscus fragt die Bank nur einmal, spätestens um %s."),
	"tan.send":   lang.New("Send TAN", "TAN senden"),
	"tan.cancel": lang.New("Cancel", "Abbrechen"),
	"tan.compare": lang.New(
		"Compare payee and amount with what your TAN app or device shows. Hibiscus waits until %s.",
		"Vergleichen Sie Empfänger und Betrag mit der Anzeige Ihrer TAN-App oder Ihres Geräts. Hibiscus wartet bis %s."),
	"tan.sent": lang.New("TAN sent", "TAN gesendet"),
	"tan.sent_why": lang.New(
		"The bank is checking it. This page updates itself.",
		"Die Bank prüft sie. Die Seite aktualisiert sich selbst."),
	"tan.asking_bank": lang.New("Hibiscus is asking the bank", "Hibiscus fragt bei der Bank nach"),
	"tan.bad":         lang.New("That is not a TAN", "Das ist keine TAN"),
	"tan.bad_why": lang.New(
		"Nothing was sent. Enter up to 32 digits or letters.",
		"Es wurde nichts gesendet. Geben Sie bis zu 32 Ziffern oder Buchstaben ein."),
	"tan.late": lang.New("The bank is no longer waiting for this", "Darauf wartet die Bank nicht mehr"),
	"tan.late_why": lang.New(
		"This answer was not sent: the question was already answered, or its time was over. The overview shows what is true now.",
		"Diese Antwort wurde nicht gesendet: Die Frage war schon beantwortet, oder ihre Zeit war um. Die Übersicht zeigt den aktuellen Stand."),
}
