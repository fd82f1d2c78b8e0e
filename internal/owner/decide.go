package owner

import (
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// patience is how long a click waits for its effect. After it, the page shows what is going on.
const patience = 300 * time.Millisecond

var noTick = refusal{http.StatusBadRequest,
	lang.New("No bill is ticked", "Keine Rechnung ausgewählt"),
	lang.New("Nothing was changed. Go back and tick what you want to pay, or choose Reject.", "Es wurde nichts geändert. Gehen Sie zurück und wählen Sie aus, was Sie zahlen möchten, oder wählen Sie Ablehnen.")}

func decide(v *visit) {
	asked := v.asked
	switch decision := strings.Join(v.r.PostForm["decision"], " "); decision {
	case "approve":
		choice, ok := readChoice(v.r.PostForm, asked)
		switch choice.Owner = v.Owner; {
		case !ok:
			v.refuse(noDecision)
			return
		case asked.State != approval.Waiting: // its page tells why
		case len(choice.Bills) == 0:
			v.refuse(noTick)
			return
		case !v.confirmed(approvalOf(asked, choice)):
			return
		default:
			if len(choice.Resend) > 0 && !v.sendAgain.use(v.r.PostForm.Get("once")) {
				choice.Resend = nil // if the doubt still stands, nothing is paid and the page asks anew
			}
			asked = v.Requests.Approve(asked.ID, choice)
		}
	case "reject":
		asked = v.Requests.Reject(asked.ID, v.Owner)
	case "take_back":
		asked = v.Requests.TakeBack(asked.ID, v.Owner)
	default:
		v.refuse(noDecision)
		return
	}
	select {
	case <-asked.Settled():
	case <-time.After(patience):
	case <-v.r.Context().Done():
	}
	v.redirect(v.path)
}

// readChoice takes the ticks: bill=PLACE, and again=PLACE:DUPLICATE. A form with
// only token and decision, as scripts post it, approves all bills as they were asked.
func readChoice(form url.Values, asked approval.Request) (choice approval.Choice, ok bool) {
	if !form.Has("due") {
		return approval.Choice{Bills: asked.WaitingBills()}, !form.Has("bill") && !form.Has("again") && !form.Has("resend")
	}
	choice.Resend, choice.Announced, ok = readSends(form)
	choice.Again = map[int]transfer.Ref{}
	for _, tick := range slices.Concat(form["bill"], form["again"]) {
		number, duplicate, again := strings.Cut(tick, ":")
		place, err := strconv.Atoi(number)
		if err == nil && again {
			choice.Again[place], err = transfer.ParseRef(duplicate)
		}
		ok = ok && err == nil && place >= 0 && place < len(asked.Bills) && !slices.Contains(choice.Bills, place)
		choice.Bills = append(choice.Bills, place)
	}
	slices.Sort(choice.Bills)
	return choice, ok
}

// approvalOf gives all that an approval does, for a passkey to be bound to, and the same in words.
func approvalOf(asked approval.Request, choice approval.Choice) (action string, what lang.Text) {
	var total sepa.Amount
	var names []string
	for _, place := range choice.Bills {
		total += asked.Bills[place].Amount
		names = append(names, asked.Bills[place].Name)
	}
	what = lang.New("Pay %s to %s.", "%s an %s zahlen.").With(euros(total), strings.Join(names, "; "))
	if len(choice.Again) > 0 {
		what = lang.Join(what, lang.New("This pays a second time what looks paid already.", "Damit wird ein zweites Mal gezahlt, was schon bezahlt scheint."))
	}
	sent, inWords := sendsOf(choice.Resend, choice.Announced)
	return fmt.Sprintf("approve %s bills %v again %v %s", asked.ID, choice.Bills, choice.Again, sent), lang.Join(what, inWords)
}

func euros(amount sepa.Amount) lang.Text {
	return lang.New(english.Euros(amount), german.Euros(amount))
}
