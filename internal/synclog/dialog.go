package synclog

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// Hibiscus has no English for these two.
const (
	announcement = "Führe Geschäftsvorfall aus: "
	listEnd      = "Führe Aufträge aus..."
)

// dialog is one account's part of a sync. Hibiscus announces the jobs, talks to
// the bank, and only then logs a result for each job, in the same order.
type dialog struct {
	jobs    []job    // single transfers
	queue   []string // the kinds of all orders, direct debits and standing orders too
	results []result // of every job, the balance too

	moreFollow, onlyAccount bool
	fromStart               bool // its first row was seen
	finTS                   bool // other backends log no jobs
	listed                  bool // jobs lacks none
	talking                 bool // the sign-in is done, so orders may have left

	turns      int    // how many orders have begun to go out
	sending    string // the kind of job that is going out
	mismatches []int  // the turns whose payee check Hibiscus overrode

	askedApp           bool
	waiting, lastAsked Detail // AwaitsApp or AwaitsTAN
	// tanRefused is about the latest TAN, and afterWrongTAN about the one before it.
	tanRefused, afterWrongTAN bool

	signs [detailCount]bool // errors that name no order
	reply string            // of the latest refusal
	limit sepa.Amount       // that an order was over
}

var (
	queued   = regexp.MustCompile(`^adding job (\w{1,40}) to queue$`)
	prepared = regexp.MustCompile(`^(?:Erstelle Auftragsdaten für Geschäftsvorfall|creating jobdata for job) (\w{1,40})$`)
	// bankReply is a FinTS return code with its text, without the segment and Java frame after it.
	bankReply = regexp.MustCompile(`^(9\d{3}): ?(.*?)(?: \(\d+:.*| org\.kapott\..*)?(?:\n|$)`)
	limitText = regexp.MustCompile(`^Auftragslimit überschritten: ([\d.,]+[.,]\d\d) `)
)

func (d *dialog) note(row hibiscus.LogRow) {
	message := row.Message
	d.finTS = d.finTS || begins(row.Source, finTS, "PassportHandleImpl")
	if row.Source == callback {
		d.noteTalk(message)
	}
	if kind, ok := strings.CutPrefix(message, "executing check for job "); ok {
		d.results, d.waiting = append(d.results, result{kind: kind}), NoDetail
		return
	}
	if kind := queued.FindStringSubmatch(message); kind != nil && movesMoney(kind[1]) {
		d.queue = append(d.queue, kind[1])
	}
	switch job, ok := readJob(message); {
	case ok:
		d.jobs = append(d.jobs, job)
	case message == listEnd:
		d.listed = d.fromStart
	case len(d.results) > 0 && d.results[len(d.results)-1].note(row):
	default:
		d.noteSign(message)
	}
}

func (d *dialog) noteTalk(message string) {
	switch kind := prepared.FindStringSubmatch(message); {
	case message == "sending TAN message (decoupled: false)":
		d.ask(AwaitsTAN)
		return
	case message == "sending TAN message (decoupled: true)",
		begins(message, "Waiting ") && strings.Contains(message, "ms for PushTAN decoupled confirmation"):
		d.ask(AwaitsApp)
		return
	case begins(message, "sending TAN message", "image data for TAN", "got no mime type"):
		return
	case message == "Verarbeite Aufträge", message == "processing jobs":
		d.talking = true
	case message == "have VoP result: auto approve: true":
		d.mismatches = append(d.mismatches, d.turns)
	case kind != nil && !begins(kind[1], "TAN"):
		// After an overridden payee check the same order goes out once more.
		if movesMoney(kind[1]) && !begins(d.sending, "VoPAuth") {
			d.turns, d.talking = d.turns+1, true
		}
		d.sending = kind[1]
	}
	d.waiting = NoDetail
}

func (d *dialog) ask(what Detail) {
	if d.waiting == NoDetail {
		d.afterWrongTAN, d.tanRefused = d.tanRefused, false
	}
	d.waiting, d.lastAsked, d.askedApp = what, what, d.askedApp || what == AwaitsApp
}

func (d *dialog) noteSign(message string) {
	if said, ok := strings.CutPrefix(message, "Meldung der Bank: "); ok {
		if reply := readReply(said); reply != "" {
			d.signs[MessageRefused], d.reply = true, moreExact(d.reply, reply)
			d.signs[NoClearAnswer] = d.signs[NoClearAnswer] || leavesOpen(reply)
			d.tanRefused = d.tanRefused || begins(reply, "9941") && d.lastAsked == AwaitsTAN
		}
		return
	}
	if limit := limitText.FindStringSubmatch(message); limit != nil {
		cents, _ := strconv.ParseInt(squeeze(limit[1]), 10, 64) // too large a limit is the largest
		d.limit = sepa.Amount(cents)
	}
	d.signs[complaint(message)] = true
}

// sign gives the gravest error that names no order.
func (d *dialog) sign() Finding {
	for detail := detailCount - 1; detail > NoDetail; detail-- {
		switch {
		case !d.signs[detail]:
		case detail == MessageRefused || detail == NoClearAnswer:
			return found(detail).saying(d.reply)
		case detail == Dropped && d.silent():
			return found(Unreachable)
		default:
			return found(detail)
		}
	}
	return Finding{}
}

// silent reports whether the dialog got no further than the sign-in.
func (d *dialog) silent() bool {
	return d.fromStart && !d.talking && !slices.ContainsFunc(d.results, result.answered)
}

// paired gives the place of each job's result, if the log proves them.
func (d *dialog) paired() (places []int, ok bool) {
	for i, r := range d.results {
		if isTransfer(r.kind) {
			places = append(places, i)
		}
	}
	return places, d.listed && slices.EqualFunc(d.jobs, places, func(j job, place int) bool {
		r := d.results[place]
		return r.mark != unmarked && strings.HasSuffix(j.text, r.name) && (r.iban == "" || r.iban == j.iban)
	})
}

// readable reports whether the log shows all that the dialog sent.
func (d *dialog) readable() bool {
	_, paired := d.paired()
	return paired || d.finTS && !d.listed && len(d.queue)+len(d.results) == 0 && d.silent()
}
