package transfer

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// text is the same thing said for the model and for the owner's page.
type text struct{ english, german string }

func (t *text) add(more text) {
	t.english = strings.TrimSpace(t.english + " " + more.english)
	t.german = strings.TrimSpace(t.german + " " + more.german)
}

// cause is something in the log that keeps orders from going out.
type cause int

// Where several show, the first one is told: it is the graver or the more exact.
const (
	causeLineDropped cause = iota
	causeNameMismatch
	causeWrongPIN
	causeNoPINOrTAN
	causeNoInstant
	causeBankRefused
	causeBankUnreachable
	causeAppApproval
	causeSchedulerStopped
	causeCount
)

var causes = [causeCount]struct {
	signs []string
	text
}{
	causeLineDropped: {[]string{"Fehler beim Empfangen der Daten", "unable to mark job as executed"}, text{
		"The line dropped before the bank's answer was recorded, so the bank may have the order already.",
		"Die Verbindung brach ab, bevor die Antwort der Bank vermerkt war; die Bank kann den Auftrag bereits haben."}},
	causeNameMismatch: {[]string{"have VoP result: auto approve: false"}, text{
		"The bank found that the payee's name does not match the IBAN exactly. Check both with the payee, delete the order and make it again with the right name.",
		"Der Name des Empfängers passt laut Bank nicht genau zur IBAN. Beides prüfen, den Auftrag löschen und mit dem richtigen Namen neu anlegen."}},
	causeWrongPIN: {[]string{"detected wrong PIN"}, text{
		"The bank says that the PIN is wrong. Correct it in Hibiscus under \"Bank-Zugänge verwalten\" before the next sync: more tries can lock the access.",
		"Laut Bank ist die PIN falsch. Vor der nächsten Synchronisierung unter „Bank-Zugänge verwalten“ korrigieren: Weitere Versuche können den Zugang sperren."}},
	causeNoPINOrTAN: {[]string{"PIN/TAN-Konfiguration an", "PIN muss mindestens", "TAN muss mindestens", "mark job as tan cancelled", "no TAN handler", "no tan handlers", "no valid PIN/TAN passport", "invalid TAN message"}, text{
		"A PIN or TAN is missing. Set up the bank access, its PIN and a TAN method in Hibiscus under \"Bank-Zugänge verwalten\".",
		"Eine PIN oder TAN fehlt. Bank-Zugang, PIN und TAN-Verfahren unter „Bank-Zugänge verwalten“ einrichten."}},
	causeNoInstant: {[]string{"InstUebSEPA wird nicht unterstützt", "Fehler beim Erzeugen des Jobs InstUebSEPA"}, text{
		"The bank offers no instant payment here. An instant order blocks everything on its account, in every sync, until it is deleted: delete it and make an ordinary transfer.",
		"Die Bank bietet hier keine Echtzeitüberweisung an. Ein solcher Auftrag blockiert sein Konto bei jeder Synchronisierung: löschen und als normale Überweisung neu anlegen."}},
	causeBankRefused: {[]string{"Meldung der Bank: 9"}, text{
		"The bank refused an order. Every sync sends it again, so remove the cause or delete the order.",
		"Die Bank hat einen Auftrag abgelehnt. Jede Synchronisierung sendet ihn erneut: die Ursache beheben oder den Auftrag löschen."}},
	causeBankUnreachable: {[]string{"Fehler beim Senden der HBCI-Nachricht"}, text{
		"The bank is unreachable. Check Hibiscus's connection, and sync again later.",
		"Die Bank ist nicht erreichbar. Die Verbindung von Hibiscus prüfen und später erneut synchronisieren."}},
	causeAppApproval: {[]string{"ms for PushTAN decoupled confirmation"}, text{
		"Hibiscus is waiting for approval in the bank's app. Approve it there now; the sync then goes on by itself.",
		"Hibiscus wartet auf die Freigabe in der App der Bank. Jetzt dort freigeben; die Synchronisierung läuft dann von selbst weiter."}},
	causeSchedulerStopped: {[]string{"stopping scheduler"}, text{
		"Hibiscus's scheduler has stopped, so no sync starts by itself. Start it again in Hibiscus, or restart Hibiscus.",
		"Der Scheduler von Hibiscus ist angehalten; von selbst startet keine Synchronisierung. Den Scheduler oder Hibiscus neu starten."}},
}

// clues is what a run's rows give away, beyond the verdict.
type clues struct {
	seen     [causeCount]bool
	bankSaid string
}

// bankReply is a FinTS return code with its text, without the segment and Java frame after it.
var bankReply = regexp.MustCompile(`^Meldung der Bank: (9\d{3}): ?(.*?)(?: \(\d+:.*| org\.kapott\..*)?(?:\n|$)`)

func (c *clues) note(row hibiscus.LogRow) {
	if quotesAnOrder(row) {
		return
	}
	for cause, known := range causes {
		if slices.ContainsFunc(known.signs, func(sign string) bool { return strings.Contains(row.Message, sign) }) {
			c.seen[cause] = true
		}
	}
	// 9050 only says that other codes follow.
	if reply := bankReply.FindStringSubmatch(row.Message); reply != nil && (c.bankSaid == "" || reply[1] != "9050") {
		c.bankSaid = reply[1] + " " + reply[2]
	}
}

const maxExcerpt = 160

var (
	longNumber     = regexp.MustCompile(`\d[\d ]{2,}\d`)
	mentionsSecret = regexp.MustCompile(`(?i)\b(pin|\w*tan)s?\b|passw|kennw`)
)

// excerpt is the only text that is ever quoted from the log: the bank's code
// and words. The words are left out if they could hold a secret.
func (c *clues) excerpt(secrets []string) string {
	code, words, _ := strings.Cut(c.bankSaid, " ")
	if mentionsSecret.MatchString(words) || slices.ContainsFunc(secrets, func(s string) bool { return s != "" && strings.Contains(words, s) }) {
		return code
	}
	printable := slices.DeleteFunc([]rune(code+" "+longNumber.ReplaceAllString(words, "...")), func(r rune) bool { return !unicode.IsPrint(r) })
	return strings.TrimSpace(string(printable[:min(len(printable), maxExcerpt)]))
}
