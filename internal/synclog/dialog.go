package synclog

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

const (
	monitor  = "ConsoleMonitor"
	callback = "HBCICallbackServer"

	// Hibiscus has no English for these two.
	announcement = "Führe Geschäftsvorfall aus: "
	listEnd      = "Führe Aufträge aus..."
)

// dialog is one account's part of a sync. Hibiscus announces the jobs, talks to
// the bank, and only then logs a result for each job, in the same order.
type dialog struct {
	jobs    []job    // single transfers
	results []result // of every job, the balance too

	headless   bool // rows before it were lost
	torn       bool // rows after it were lost
	fromStart  bool
	listed     bool // jobs lacks none
	allResults bool // results lacks none of the first
	talking    bool // the sign-in is done, so orders may have left
	over       bool

	onlyAccount bool
	payments    int // jobs that move money, batches and debits too
	mismatches  int // payee checks that Hibiscus overrode
	askedApp    bool
	lastAsked   fate // awaitsApp or awaitsTAN
	waiting     fate
	signs       [fateCount]bool
	reply       string      // of the latest refusal
	limit       sepa.Amount // that an order was over
}

var (
	queuedPayment = regexp.MustCompile(`^adding job \w*(Ueb|Umb|Last)\w* to queue$`)
	// bankReply is a FinTS return code with its text, without the segment and Java frame after it.
	bankReply = regexp.MustCompile(`^(9\d{3}): ?(.*?)(?: \(\d+:.*| org\.kapott\..*)?(?:\n|$)`)
	limitText = regexp.MustCompile(`^Auftragslimit überschritten: ([\d.,]+[.,]\d\d) `)
)

func (d *dialog) note(row hibiscus.LogRow) {
	message := row.Message
	if row.Source == callback {
		d.allResults = d.allResults || len(d.results) == 0
		d.noteTalk(message)
	}
	if kind, ok := strings.CutPrefix(message, "executing check for job "); ok {
		d.results, d.waiting = append(d.results, newResult(kind)), nothing
		return
	}
	switch job, ok := readJob(message); {
	case ok:
		d.jobs = append(d.jobs, job)
	case message == listEnd:
		d.listed, d.allResults = d.fromStart, d.allResults || len(d.results) == 0
	case queuedPayment.MatchString(message):
		d.payments++
	case len(d.results) > 0 && d.results[len(d.results)-1].note(row):
	default:
		d.noteSign(message)
	}
}

func (d *dialog) noteTalk(message string) {
	switch {
	case message == "Verarbeite Aufträge", message == "processing jobs":
		d.talking = true
	case message == "have VoP result: auto approve: true":
		d.mismatches++
	case message == "sending TAN message (decoupled: true)",
		begins(message, "Waiting ") && strings.Contains(message, "ms for PushTAN decoupled confirmation"):
		d.askedApp, d.lastAsked, d.waiting = true, awaitsApp, awaitsApp
	case message == "sending TAN message (decoupled: false)":
		d.lastAsked, d.waiting = awaitsTAN, awaitsTAN
	case begins(message, "sending TAN message", "image data for TAN", "got no mime type"):
	default:
		d.waiting = nothing
	}
}

// noteSign notes an error that names no order.
func (d *dialog) noteSign(message string) {
	if said, ok := strings.CutPrefix(message, "Meldung der Bank: "); ok {
		if reply := readReply(said); reply != "" {
			d.signs[messageRefused], d.reply = true, moreExact(d.reply, reply)
			d.signs[noClearAnswer] = d.signs[noClearAnswer] || leavesOpen(reply)
		}
		return
	}
	if begins(message, "have VoP result: auto approve: false") {
		d.signs[payeeCheck] = true
	}
	if limit := limitText.FindStringSubmatch(message); limit != nil {
		cents, _ := strconv.ParseInt(squeeze(limit[1]), 10, 64) // too large a limit is the largest
		d.limit = sepa.Amount(cents)
	}
	d.signs[complaint(message)] = true
}

// sign gives the gravest error that names no order.
func (d *dialog) sign() outcome {
	for f := fateCount - 1; f > nothing; f-- {
		switch {
		case !d.signs[f]:
		case f == messageRefused || f == noClearAnswer:
			return outcome{fate: f, reply: d.reply}
		case f == dropped && d.stoppedAtSignIn():
			return outcome{fate: unreachable}
		default:
			return outcome{fate: f}
		}
	}
	return outcome{}
}

// stoppedAtSignIn reports whether it is certain that no order has left.
func (d *dialog) stoppedAtSignIn() bool {
	return d.fromStart && !d.torn && !d.talking && len(d.transfers()) == len(d.jobs) &&
		!slices.ContainsFunc(d.results, result.answered)
}

// transfers gives the places of the results that belong to single transfers.
func (d *dialog) transfers() (places []int) {
	for i, r := range d.results {
		if r.transfer {
			places = append(places, i)
		}
	}
	return places
}

// paired gives the place of each job's result, if the log proves them.
func (d *dialog) paired() (places []int, ok bool) {
	places = d.transfers()
	return places, d.listed && !d.torn && slices.EqualFunc(d.jobs, places, func(j job, place int) bool {
		r := d.results[place]
		return r.mark != unmarked && strings.HasSuffix(j.text, r.name) && (r.iban == "" || r.iban == j.iban)
	})
}

// onePayment reports whether whatever the dialog met, it met with one order.
func (d *dialog) onePayment() bool { return d.listed && len(d.jobs) == 1 && d.payments <= 1 }
