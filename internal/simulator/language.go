package simulator

import (
	"cmp"
	"fmt"
)

// tr words a message in the server's language. What has no translation in
// Hibiscus stays German on an English server too.
func (s *Simulator) tr(german string, args ...any) string {
	format := german
	if s.options.Locale == English {
		format = cmp.Or(english[german], german)
	}
	return fmt.Sprintf(format, args...)
}

var english = map[string]string{
	// Hibiscus
	"%s: Umsätze/Salden abrufen":                                           "%s:Get Transactions/Balance",
	"%s: (%s) %s an %s (%s) überweisen":                                    "%s: Transfer (%s) %s to %s (%s)",
	"%s: (%s) %s per %s an %s (%s) überweisen":                             "%s: (%s) %s per %s transfer to %s (%s)",
	"%s: (%s) %s als SEPA-Sammelüberweisung absenden":                      "%s: (%s) %s process as SEPA Collective Credit Transfer",
	standingOrder.name:                                                     "%s: (%s) %s an %s (%s), Recurrence: Monthly, on 1. of month",
	standingOrder.failure:                                                  "Error while executing SEPA Standing Order to %s: %s",
	fetchedWords:                                                           "Transactions have been fetched",
	"Synchronisierung via FinTS/HBCI läuft":                                "Synchronization via FinTS/HBCI in progress",
	"Synchronisierung via FinTS/HBCI erfolgreich beendet":                  "Synchronization via FinTS/HBCI successfully finished",
	"Synchronisierung via FinTS/HBCI abgebrochen":                          "Synchronization via FinTS/HBCI aborted",
	"Synchronisiere Konto: %s":                                             "Synchronizing Account: %s",
	"Fehler: %s":                                                           "Error: %s",
	"Unbekannter Fehler":                                                   "Unknown Error",
	"Fehlermeldung der Bank: %s":                                           "Bank Error Messages: %s",
	"Fehler beim Abrufen das Saldos: %s":                                   "Error while fetching balance of account: %s",
	"Fehler beim Ausführen des Auftrages an %s: %s":                        "Error while executing task to %s: %s",
	"Fehler beim Ausführen des SEPA-Sammelauftrages [Bezeichnung: %s]: %s": "Error while executing SEPA Collective Order [Details: %s]: %s",

	// hbci4java
	"Führe Dialog-Initialisierung aus":                 "initializing dialog",
	"Dialog initialisiert - Dialog-ID ist D4711":       "dialog initialized - dialogid is D4711",
	"Verarbeite Aufträge":                              "processing jobs",
	"Erstelle Auftragsdaten für Geschäftsvorfall %s":   "creating jobdata for job %s",
	"Ergebnisdaten für Geschäftsvorfall %s empfangen":  "received jobdata for job %s",
	"Erzeuge HBCI-Nachricht %s":                        "creating hbci message %s",
	"signiere HBCI-Nachricht":                          "signing hbci message",
	"Verschlüssele HBCI-Nachricht":                     "encrypting hbci message",
	"Versende HBCI-Nachricht":                          "sending hbci message",
	"Warte auf Antwortdaten":                           "waiting for response message",
	"Entschlüssele Antwortnachricht":                   "decrypting response message",
	"Überprüfe Signatur der Antwortnachricht":          "verifying signature of response message",
	"Führe Dialog-Ende aus":                            "processing dialog end",
	"Beende Dialog":                                    "ending dialog",
	"Dialog beendet":                                   "dialog finished",
	"Fehler beim Senden der HBCI-Nachricht zum Server": "error while sending message to HBCI server",
	"Fehler beim Empfangen der Daten vom HBCI-Server ": "error while receiving data from HBCI server ",
	"Fehler beim Ermitteln einer neuen System-ID":      "error while fetching new sysid from institute",
	"Fehler beim Erzeugen eines HBCIHandler Objektes":  "can not create HBCI handle",
	"Fehler beim Erstellen der digitalen Signatur":     "can not sign message",
	"Fehler beim Erzeugen des Jobs InstUebSEPA":        "error while creating new job InstUebSEPA",
	"Fehler in Callback-Routine aufgetreten":           "error in callback",
	"PIN muss mindestens ein Zeichen lang sein":        "PIN must not be of length zero",
	"TAN muss mindestens ein Zeichen lang sein":        "TAN must not be of length zero",

	"Fehler beim Speichern der Ergebnisdaten für Job VoPCheck1 im JobResult-Objekt":           "error while storing job result data of job VoPCheck1 in result object",
	"Vorgang abgebrochen, da der oder die Zahlungsempfänger nicht übereinstimmten (VoP)":      "Transaction aborted because the payee(s) did not match (VoP)",
	"Geschäftsvorfall InstUebSEPA wird nicht unterstützt, evtl. andere HBCI-Version benutzen": "task InstUebSEPA is not supported by this institute (maybe you have to use a higher hbci-version number)",
}
