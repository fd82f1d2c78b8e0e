package mcpcore

import (
	"context"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tools"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

func (h *Handler) newApprovalPages() (*owner.Pages, error) {
	public, err := owner.ParseURL(h.config.Approvals)
	if err != nil {
		return nil, err
	}
	return &owner.Pages{
		URL: public, Owners: h.config.Owners, Trail: h.trail,
		Requests: &approval.Requests{Queue: &h.state.approvals, Site: public.String(), Trail: h.trail, Pay: h.payApproved},
	}, nil
}

func (c *caller) askOwner(proposal transfer.Proposal) (link string, err error) {
	return c.handler.approvals.Requests.Ask(approval.Asker{Client: c.client.Name, Token: policy.Hash(c.bearer)}, proposal)
}

// payApproved runs the ordinary sequence with the rights that the asker has today.
func (h *Handler) payApproved(ctx context.Context, asker approval.Asker, request transfer.Request, owner string) (result transfer.Result) {
	h.state.changing.RLock()
	defer h.state.changing.RUnlock()
	defer func() {
		if value := recover(); value != nil {
			h.trail.Panic(value)
			result = transfer.Unclear()
		}
		r := tools.TransferRecord(result)
		r.Event, r.Client, r.Owner = "approval", asker.Client, owner
		h.trail.Write(r)
	}()
	client := h.holderOf(asker.Token)
	if client == nil || client.Name != asker.Client || client.Expired(hibiscus.DateOf(time.Now())) || !client.Has(policy.Transfer) {
		return transfer.Forbidden(&policy.Denial{
			English: "The client that asked may no longer make transfers.",
			German:  "Der anfragende Client darf nicht mehr überweisen.",
		})
	}
	payer := (&caller{handler: h, client: client}).payer()
	payer.Approved = true
	return h.state.desk.Pay(ctx, payer, request)
}
