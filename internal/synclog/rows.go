package synclog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

const (
	monitor  = "ConsoleMonitor"
	callback = "HBCICallbackServer"
	finTS    = "HBCISynchronizeBackend"

	workerStatus = "updating synchronization status to: "
)

var startMessage = regexp.MustCompile(`^synchronizing \d+ backends$`)

func isFrom(row hibiscus.LogRow, class string) bool {
	return row.Source == class || strings.HasSuffix(row.Source, "."+class)
}

// fromStarter knows the two classes that start syncs. The second serves Hibiscus's own scheduler.
func fromStarter(row hibiscus.LogRow) bool {
	return isFrom(row, "ExecuteServiceImpl") || isFrom(row, "Synchronize")
}

func isStart(row hibiscus.LogRow) bool {
	return fromStarter(row) && startMessage.MatchString(row.Message)
}

func isFinish(row hibiscus.LogRow) bool {
	return fromStarter(row) && row.Message == "no more backends. synchronization done"
}

func isSecondStart(row hibiscus.LogRow) bool {
	return fromStarter(row) && begins(row.Message, "synchronization already running")
}

// showsWork reports whether only a sync that is under way logs the row.
func showsWork(row hibiscus.LogRow) bool {
	return begins(row.Source, callback, finTS, "AbstractHBCIJob") ||
		begins(row.Message, workerStatus+"RUNNING", "BEGIN synchronization of account ", announcement)
}

func isFailure(row hibiscus.LogRow) bool {
	return row.Level == "ERROR" || row.Level == "FATAL" ||
		strings.HasSuffix(row.Source, "SynchronizeErrorMessageConsumer") ||
		begins(row.Message, "Synchronisierung abgebrochen", workerStatus+"CANCEL")
}

// begins is how every sign is read. No row begins with a name or a purpose, so
// nobody can write one that passes for a sign.
func begins(text string, signs ...string) bool {
	return slices.ContainsFunc(signs, func(sign string) bool { return strings.HasPrefix(text, sign) })
}

// complaints are the errors of Hibiscus and hbci4java, in German and in English.
var complaints = map[Detail][]string{
	Dropped: {"Fehler beim Empfangen der Daten", "error while receiving data",
		"kann empfangene Nachricht nicht dekodieren", "can not parse the incoming message"},
	Unreachable: {"Fehler beim Senden der HBCI-Nachricht", "error while sending message",
		"Fehler beim Aufbau der Verbindung", "error while connecting to"},
	NameMismatch: {"Vorgang abgebrochen, da der oder die Zahlungsempfänger", "Transaction aborted because the payee"},
	PINRefused:   {"detected wrong PIN"},
	NoTAN: {"*** error while signing", "Fehler beim Erstellen der digitalen Signatur", "can not sign message",
		"TAN muss mindestens", "TAN must not be", "mark job as tan cancelled"},
	NoAccess: {"PIN muss mindestens", "PIN must not be",
		"Bitte legen Sie zuerst eine PIN/TAN-Konfiguration an", "Keine PIN/TAN-Konfiguration", "Kein HBCI-Sicherheitsmedium"},
	InstantUnsupported: {"Fehler beim Erzeugen des Jobs InstUebSEPA", "error while creating new job InstUebSEPA"},
	KindUnsupported:    {"Fehler beim Erzeugen des Jobs ", "error while creating new job "},
	AboveLimit:         {"Auftragslimit überschritten: "},
	ApprovedLate:       {"3956: "},
}

var exceptionClass = regexp.MustCompile(`^(?:error while synchronizing\n)?(?:Caused by: )?org\.kapott\.hbci\.exceptions\.\w+: `)

// complaint gives the gravest error that a message begins with, or that a Java
// exception names among its causes.
func complaint(message string) (told Detail) {
	parts := []string{message}
	if exceptionClass.MatchString(message) {
		parts = strings.Split(message, "\nCaused by: ")
	}
	for _, part := range parts {
		part = part[len(exceptionClass.FindString(part)):]
		for f, signs := range complaints {
			if f > told && begins(part, signs...) {
				told = f
			}
		}
	}
	return told
}
