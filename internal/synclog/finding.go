package synclog

import (
	"regexp"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// Finding is what the log says of one order. The zero Finding says nothing.
type Finding struct {
	Cause          Cause
	Own            bool // the log ties the cause to this very order
	MayHaveArrived bool // the bank may have the order, though Hibiscus holds it for unsent
	Refused        bool // the bank has certainly not paid it in this run

	Heading, Happened, NextStep lang.Text

	reply string // the bank's code and words, unfiltered
}

// clues is what a run's rows give away, beyond the verdict.
type clues struct {
	seen  [len(causes)]bool
	reply string
}

// bankReply is a FinTS return code with its text, without the segment and Java frame after it.
var bankReply = regexp.MustCompile(`^Meldung der Bank: (9\d{3}): ?(.*?)(?: \(\d+:.*| org\.kapott\..*)?(?:\n|$)`)

func (c *clues) note(row hibiscus.LogRow) {
	if quotesAnOrder(row) {
		return
	}
	for i, known := range causes {
		c.seen[i] = c.seen[i] || slices.ContainsFunc(known.signs, func(sign string) bool { return strings.Contains(row.Message, sign) })
	}
	// 9050 only says that other codes follow.
	if reply := bankReply.FindStringSubmatch(row.Message); reply != nil && (c.reply == "" || reply[1] != "9050") {
		c.reply = reply[1] + " " + reply[2]
	}
}

// Trouble is the gravest cause in the run, whichever order it concerns.
func (r *Run) Trouble() Finding {
	first := slices.Index(r.clues.seen[:], true)
	if first < 0 || causes[first].cause == AppApproval && r.ended {
		return Finding{}
	}
	found := Finding{Cause: causes[first].cause, Happened: causes[first].text}
	found.MayHaveArrived = found.Cause == LineDropped
	if found.Cause == BankRefused {
		found.reply = r.clues.reply
	}
	return found
}

// About tells what the run did with an order. carried is every order that was due.
func (r *Run) About(order hibiscus.Order, _ []hibiscus.Order) Finding {
	quiet := r.ended && !r.failed && !slices.Contains(r.clues.seen[:], true)
	if quiet && (r.page.ListsJobs && !slices.Contains(r.page.Payees, order.IBAN) || !r.page.ListsJobs && r.Report().SyncStatus == Completed) {
		return Finding{Cause: LeftOut, Own: true, Happened: optionOff}
	}
	return r.Trouble()
}
