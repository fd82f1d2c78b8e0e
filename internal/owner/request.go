package owner

import (
	"net/http"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// patience is how long a click waits for the result, before a page that reloads itself takes over.
const patience = 5 * time.Second

// card is a request as the templates see it.
type card struct {
	transfer.Bill
	ID, Client         string
	Approver, Rejecter string
	Waiting            bool
	MinutesLeft        int
	// TellsHistory is false once a duplicate has shown that MostPaid may be outdated.
	TellsHistory bool
	// Notice is what became of it; nil until something did.
	Notice *notice
}

func (v *visit) card(r approval.Request) card {
	c := card{
		Bill: r.Proposal, ID: r.ID, Client: r.Asker.Client, Waiting: r.State == approval.Waiting, Notice: v.outcome(r),
		MinutesLeft: max(1, int(time.Until(r.Until).Round(time.Minute).Minutes())),
	}
	c.TellsHistory = c.Waiting && (r.Result == nil || r.Result.DuplicateOf == nil)
	switch r.State {
	case approval.Paying, approval.Stored:
		c.Approver = r.Approver
	case approval.Rejected:
		c.Rejecter = r.Rejecter
	}
	return c
}

func showRequest(v *visit) {
	v.awaitBeat()
	v.asked, _ = v.Requests.Get(v.path)
	c, status := v.card(v.asked), http.StatusOK
	v.Title, v.Notice = v.Say("Approve this transfer?", "Diese Überweisung freigeben?"), c.Notice
	v.Reloads = v.asked.State == approval.Paying
	if v.asked.State == approval.Expired {
		status = http.StatusGone
	} else {
		v.live()
	}
	v.show(status, "request", c)
}

func decide(v *visit) {
	asked := v.asked
	switch decision := v.r.PostForm["decision"]; {
	case slices.Equal(decision, []string{"approve"}):
		what := lang.New("Pay %s to %s", "%s an %s zahlen").With(v.Euros(asked.Proposal.Amount), asked.Proposal.Name)
		if !v.confirmed("approve "+asked.ID, what) {
			return
		}
		asked = v.Requests.Approve(v.r.Context(), asked.ID, v.Owner)
	case slices.Equal(decision, []string{"reject"}):
		asked = v.Requests.Reject(asked.ID, v.Owner)
	default:
		v.refuse(noDecision)
		return
	}
	if asked.State == approval.Paying {
		select {
		case <-asked.AttemptOver:
		case <-time.After(patience):
		case <-v.r.Context().Done():
		}
	}
	v.redirect(v.path)
}
