package owner

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// requestPage is a request as its template sees it.
type requestPage struct {
	approval.Request
	Cards    []billCard
	Accounts []hibiscus.Account
	// Subject is the headline, where a TAN has taken its place.
	Subject string
	// WentAlong is what was due besides when the approval's sync started.
	WentAlong []transfer.Summary

	// The rest is for a request that waits for the owner.
	Sends sends
	// Trouble says why nothing can be approved now, where the headline tells of something else.
	Trouble *notice
	// Button is empty if no approval could pay anything.
	Button string
}

// Several reports whether the owner chooses among bills.
func (p requestPage) Several() bool { return len(p.Cards) > 1 }

// Decides reports whether the request waits for the owner.
func (p requestPage) Decides() bool { return p.State == approval.Waiting }

func showRequest(v *visit) {
	v.awaitBeat()
	var now orders
	switch asked, _ := v.Requests.Get(v.path); asked.State {
	case approval.Waiting, approval.Stored:
		now = v.orders(readTime)
	case approval.Queued, approval.Paying:
		now = v.orders(glance)
	}
	var known bool
	if v.asked, known = v.Requests.Get(v.path); !known { // as it is after the wait
		v.refuse(notFound)
		return
	}
	page := requestPage{Request: v.asked, Cards: v.billCards(v.asked, now)}
	for _, bill := range page.Bills {
		if bill.Result != nil && bill.Result.AlsoDue != nil {
			page.WentAlong = bill.Result.AlsoDue
		}
		if !slices.ContainsFunc(page.Accounts, func(a hibiscus.Account) bool { return a.ID == bill.Account }) {
			page.Accounts = append(page.Accounts, hibiscus.Account{ID: bill.Account, Label: bill.From.Label, Holder: bill.From.Holder, IBAN: bill.From.IBAN})
		}
	}
	v.Title, v.Notice = v.Say("Approve this transfer?", "Diese Überweisung freigeben?"), v.outcome(v.asked, page.Cards)
	if page.Decides() {
		v.prepareDecision(&page, now)
	}
	if v.asked.Open() || v.asked.State == approval.Stored {
		// The sync's own wait is what the bank's question is about, so only another headline is kept.
		if v.tanWaits() && (page.Decides() || page.State == approval.Queued) {
			if page.Subject = v.Title; v.Notice != nil {
				page.Subject = v.Notice.Title
			}
		}
		v.Reloads = !page.Decides() && (v.asked.Open() || now.syncRunning || now.err != nil || v.Notice.Tone == working)
		v.live()
	}
	status := http.StatusOK
	if v.asked.State == approval.Expired {
		status = http.StatusGone
	}
	v.show(status, "request", page)
}

// prepareDecision adds today's plan. Without one the page cannot tell what a click would send, and offers none.
func (v *visit) prepareDecision(page *requestPage, now orders) {
	waiting, requests := page.WaitingBills(), v.Requests.List()
	plan, err := v.plan(page.Request, now)
	switch {
	case errors.Is(err, approval.ErrAskerGone):
		page.Trouble = v.notice(bad, "This assistant may no longer pay", "Dieser Assistent darf nicht mehr zahlen",
			"Its access has ended or was limited. Reject the request.", "Sein Zugang ist beendet oder wurde eingeschränkt. Lehnen Sie die Anfrage ab.")
	case err != nil:
		page.Trouble = v.unread(err).add(v.Say("You can approve once it is known what would be sent.", "Freigeben können Sie, sobald feststeht, was gesendet würde."))
	}
	if v.Notice == nil { // "Approve this transfer?" would have no answer
		v.Notice, page.Trouble = page.Trouble, nil
	}
	var total sepa.Amount
	for i, place := range waiting {
		card := &page.Cards[place]
		if total += card.Amount; err == nil {
			bill := plan.Bills[i]
			v.judge(card, bill)
			if account := slices.IndexFunc(page.Accounts, func(a hibiscus.Account) bool { return a.ID == bill.From.ID }); account >= 0 {
				page.Accounts[account] = bill.From
			}
			switch {
			case !card.Blocked:
				page.Button = v.Say("Approve", "Freigeben")
			case card.Again.ID != 0 && page.Button == "":
				page.Button = v.Say("Pay again", "Noch einmal zahlen")
			}
		}
		v.compare(card, requests)
	}
	page.Sends = v.sends(now, plan.AlsoDue, plan.InDoubt, plan.Unchecked)
	if len(waiting) > 1 {
		v.Title = fmt.Sprintf(v.Say("Approve %d bills, %s in all?", "%d Rechnungen über zusammen %s freigeben?"), len(waiting), v.Euros(total))
	}
}
