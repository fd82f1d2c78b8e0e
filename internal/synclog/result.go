package synclog

import (
	"regexp"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// result is what Hibiscus logs of one job after its talk with the bank.
type result struct {
	kind string // of the job, such as UebSEPA

	// What tells whose it is: an executed order has an id, a failed one a name,
	// and a rejected instant payment an IBAN.
	id         hibiscus.ID
	name, iban string

	mark          mark
	accepted      bool   // code 0010 or 0020
	pending       bool   // code 3956
	otherCodes    bool   // it got an answer, whatever that says
	refusal       string // the bank's error for this job
	orderRefusal  string // that error, if it is on the order itself and not on its TAN step
	globalRefusal string // its error for the whole message
	open          bool   // one of these errors leaves open whether it paid
	broke         bool   // an exception ended the dialog here
	payeeCheck    bool   // and that was the payee check
	instantStatus string
}

// mark is what Hibiscus made of a job.
type mark uint8

const (
	unmarked mark = iota
	markedExecuted
	markedFailed
	markedNoTAN
	markedUnsupported
)

// isTransfer tells a single transfer from a batch, a direct debit and a standing order.
func isTransfer(kind string) bool {
	return begins(kind, "UebSEPA", "InstUebSEPA", "TermUebSEPA", "UmbSEPA")
}

// movesMoney reports whether a job of this kind takes its turn as an order, with a TAN of its own.
var movesMoney = regexp.MustCompile(`^\w*(Ueb|Umb|Last|DauerSEPA(New|Edit|Del))\w*$`).MatchString

var (
	returnCode    = regexp.MustCompile(`^retval\[\d+\]: (\d{4}) - (.*)`)
	orderSegment  = regexp.MustCompile(`(?m)\(\d+[^()]*: CustomMsg\.GV\w*\.\w*(?:Ueb|Umb)\w*[^()]*\)\r?$`)
	executedOrder = regexp.MustCompile(`(?s)^\[aueberweisung:(\d+)\] \(.*\) - executed: true$`)
	instantStatus = regexp.MustCompile(`^received status code for sepa instant payment: (\d) `)
	instantFailed = regexp.MustCompile(`^Echtzeitüberweisung an (\w{1,34}) fehlgeschlagen: `)
	// Hibiscus's own words end the first line, so the name is all that stands before them.
	failedOrder = regexp.MustCompile(`^(?:Fehler beim Ausführen des Auftrages an|Error while executing task to) (.{1,500}): ` +
		`(?:Fehlermeldung der Bank:|Bank Error Messages:|Unbekannter Fehler|Unknown Error) *(?:\r?\n|$)`)
)

// note takes in a row, and reports whether it was about this job.
func (r *result) note(row hibiscus.LogRow) bool {
	message := row.Message
	if status, ok := strings.CutPrefix(message, "global status:"); ok {
		r.noteGlobal(strings.TrimSpace(status))
	} else if begins(message, "job status:") {
		r.noteStatus(strings.TrimSpace(strings.TrimPrefix(message, "job status:")))
	} else if code := returnCode.FindStringSubmatch(message); code != nil {
		r.noteCode(code[1], code[2])
	} else if order := executedOrder.FindStringSubmatch(message); order != nil {
		r.id, _ = hibiscus.ParseID(order[1]) // zero is no order's
	} else if order := failedOrder.FindStringSubmatch(message); order != nil {
		r.name = squeeze(order[1])
	} else if order := instantFailed.FindStringSubmatch(message); order != nil {
		r.iban = strings.ToUpper(order[1])
	} else if status := instantStatus.FindStringSubmatch(message); status != nil {
		r.instantStatus = strings.Clone(status[1])
	} else {
		return r.noteMark(message)
	}
	return true
}

func (r *result) noteMark(message string) bool {
	switch {
	case begins(message, "mark job executed"):
		r.mark = markedExecuted
	case begins(message, "mark job failed", "hbci session cancelled by user"):
		r.mark = markedFailed
	case begins(message, "hbci job cancelled within tan dialog"):
		r.mark = markedNoTAN
	case begins(message, "mark job unsupported"):
		r.mark = markedUnsupported
	default:
		return false
	}
	return true
}

// noteGlobal reads the errors of the message that carried the job: exceptions, then the bank's.
func (r *result) noteGlobal(status string) {
	r.broke = status != "" && readReply(status) == ""
	r.payeeCheck = complaint(status) == NameMismatch
	for line := range strings.Lines(status) {
		if reply := readReply(line); reply != "" {
			r.globalRefusal, r.open = moreExact(r.globalRefusal, reply), r.open || leavesOpen(reply)
		}
	}
}

// noteStatus finds the error on the order itself. hbci4java takes the TAN step
// even after one, and the answer to that says nothing of the order.
func (r *result) noteStatus(status string) {
	for line := range strings.Lines(status) {
		if orderSegment.MatchString(line) {
			r.orderRefusal = moreExact(r.orderRefusal, readReply(line))
		}
	}
}

func (r *result) noteCode(code, words string) {
	switch {
	case code == "0010", code == "0020":
		r.accepted = true
	case code == "3956":
		r.pending = true
	case code[0] == '9':
		reply := readReply(code + ":" + words)
		r.refusal, r.open = moreExact(r.refusal, reply), r.open || leavesOpen(reply)
	default:
		r.otherCodes = true
	}
}

// answered reports whether anything shows that the job went to the bank.
func (r result) answered() bool {
	return r.broke || r.accepted || r.pending || r.otherCodes || r.refusal != "" || r.globalRefusal != "" || r.mark == markedExecuted
}

const maxReply = 1000

// readReply gives the code and the words of a bank's error, or nothing.
func readReply(text string) string {
	reply := bankReply.FindStringSubmatch(text)
	if reply == nil {
		return ""
	}
	if len(reply[2]) > maxReply {
		return strings.Clone(reply[1]) // cut words could hide that they hold a secret
	}
	return reply[1] + " " + strings.TrimSpace(reply[2])
}

// moreExact keeps the earlier error, unless that only says that there was one.
func moreExact(earlier, later string) string {
	if earlier == "" || begins(earlier, "9050", "9800", "9010") && later != "" && !begins(later, "9050", "9800") {
		return later
	}
	return earlier
}

// leavesOpen knows the errors that are no proof of an unpaid bill: the bank
// cannot tell (9000), or has this very order already (9390).
func leavesOpen(reply string) bool { return begins(reply, "9000", "9390") }
