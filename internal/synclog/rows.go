package synclog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// The source and the whole message must match: other rows quote purposes and
// names, which anyone can write.
const executor = "ExecuteServiceImpl"

const workerStatus = "updating synchronization status to: "

var startMessage = regexp.MustCompile(`^synchronizing \d+ backends$`)

func isStart(row hibiscus.LogRow) bool {
	return strings.HasSuffix(row.Source, executor) && startMessage.MatchString(row.Message)
}

func isFinish(row hibiscus.LogRow) bool {
	return strings.HasSuffix(row.Source, executor) && row.Message == "no more backends. synchronization done"
}

func isSecondStart(row hibiscus.LogRow) bool {
	return strings.HasSuffix(row.Source, executor) && strings.HasPrefix(row.Message, "synchronization already running")
}

func isFailure(row hibiscus.LogRow) bool {
	return row.Level == "ERROR" || row.Level == "FATAL" ||
		strings.HasSuffix(row.Source, "SynchronizeErrorMessageConsumer") ||
		begins(row.Message, "Synchronisierung abgebrochen", workerStatus+"CANCEL")
}

func stopsScheduler(row hibiscus.LogRow) bool {
	return begins(row.Message, "stopping scheduler", "scheduler configured to stop on synchronization errors")
}

// begins is how every sign is read. No row begins with a name or a purpose, so
// nobody can write one that passes for a sign.
func begins(text string, signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.HasPrefix(text, sign) })
}

// complaints are the errors of Hibiscus and hbci4java, in German and in English.
var complaints = map[fate][]string{
	dropped: {"Fehler beim Empfangen der Daten", "error while receiving data",
		"kann empfangene Nachricht nicht dekodieren", "can not parse the incoming message"},
	unreachable: {"Fehler beim Senden der HBCI-Nachricht", "error while sending message",
		"Fehler beim Aufbau der Verbindung", "error while connecting to"},
	payeeCheck: {"Vorgang abgebrochen, da der oder die Zahlungsempfänger", "Transaction aborted because the payee"},
	wrongPIN:   {"detected wrong PIN"},
	noSecret: {"*** error while signing", "Fehler beim Erstellen der digitalen Signatur", "can not sign message",
		"PIN muss mindestens", "PIN must not be", "TAN muss mindestens", "TAN must not be", "mark job as tan cancelled",
		"Bitte legen Sie zuerst eine PIN/TAN-Konfiguration an", "Keine PIN/TAN-Konfiguration", "Kein HBCI-Sicherheitsmedium"},
	noInstant:    {"Fehler beim Erzeugen des Jobs InstUebSEPA", "error while creating new job InstUebSEPA"},
	notOffered:   {"Fehler beim Erzeugen des Jobs ", "error while creating new job "},
	overLimit:    {"Auftragslimit überschritten: "},
	approvedLate: {"3956: "},
}

var exceptionClass = regexp.MustCompile(`^(?:error while synchronizing\n)?(?:Caused by: )?org\.kapott\.hbci\.exceptions\.\w+: `)

// complaint gives the gravest error that a message begins with, or that a Java
// exception names among its causes.
func complaint(message string) (found fate) {
	parts := []string{message}
	if exceptionClass.MatchString(message) {
		parts = strings.Split(message, "\nCaused by: ")
	}
	for _, part := range parts {
		part = part[len(exceptionClass.FindString(part)):]
		for f, signs := range complaints {
			if f > found && begins(part, signs...) {
				found = f
			}
		}
	}
	return found
}
