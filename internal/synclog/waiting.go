package synclog

import (
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// Prompt is a TAN, or an approval in the app, that the running sync waits for.
type Prompt struct {
	// Number and Of count the orders of the account, of any kind: "2 of 3". They
	// are zero if the prompt is for none, as at the sign-in, or rows were lost.
	Number, Of int
	// Order is the transfer that it is for, if that is certain.
	Order hibiscus.ID
	// AfterWrongTAN is true if the bank refused the TAN before this one.
	AfterWrongTAN bool
}

// Asking tells more of what [Run.Waiting] finds. carried is as for [Run.About].
// With no wait the Prompt is zero.
func (r *Run) Asking(carried []hibiscus.Order) Prompt {
	d := r.waiting()
	prompt := Prompt{AfterWrongTAN: d.afterWrongTAN}
	if !d.listed || !movesMoney(d.sending) || d.turns < 1 || d.turns > len(d.queue) || isTransfer(d.sending) != isTransfer(d.queue[d.turns-1]) {
		return prompt
	}
	prompt.Number, prompt.Of = d.turns, len(d.queue)
	if isTransfer(d.sending) && count(d.queue, isTransfer) == len(d.jobs) {
		j := d.jobs[count(d.queue[:d.turns-1], isTransfer)]
		if count(carried, j.is) == 1 {
			prompt.Order = carried[slices.IndexFunc(carried, j.is)].ID
		}
	}
	return prompt
}

// Waiting is what the running sync waits for now, if anything.
func (r *Run) Waiting() Finding { return found(r.waiting().waiting).ownIf(false) }

// waitingFor is the wait, unless the log shows that it is for something else.
func (r *Run) waitingFor(order hibiscus.Order, carried []hibiscus.Order) Finding {
	d, asked := r.waiting(), r.Asking(carried).Order
	switch {
	case asked != 0 && asked == order.ID:
		return found(d.waiting)
	case asked != 0, order.ID != 0 && (d.sending != "" && !isTransfer(d.sending) || d.listed && !slices.ContainsFunc(d.jobs, func(j job) bool { return j.pays(order) })):
		return Finding{}
	}
	return r.Waiting()
}

// waiting gives the dialog that waits for the owner now, or an empty one.
func (r *Run) waiting() *dialog {
	if s := r.history.latest(); !s.closed && r.page.Running && len(s.dialogs) > 0 && s.dialogs[len(s.dialogs)-1].waiting != NoDetail {
		return &s.dialogs[len(s.dialogs)-1]
	}
	return &dialog{}
}
