package mcpcore

import (
	"context"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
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

// File makes the caller a transfer.Approvals.
func (c *caller) File(plan transfer.Plan) (link string, wait time.Duration, err error) {
	link, err = c.handler.approvals.Requests.Ask(approval.Asker{Client: c.Client.Name, ID: c.ID}, *plan.Bills[0])
	return link, approval.WaitsFor, err
}

// payApproved runs the ordinary sequence with the rights that the asker has today.
func (h *Handler) payApproved(ctx context.Context, asker approval.Asker, payment transfer.Payment, owner string) transfer.Result {
	principal, found := h.guard.Find(ctx, asker.ID)
	if !found || principal.Client.Name != asker.Client {
		principal.Client = &policy.Client{Name: asker.Client} // with no scope
	}
	payer := (&caller{handler: h, Principal: principal}).payer()
	payer.Owner = owner
	return h.state.transfers.Pay(ctx, payer, transfer.Request{Payments: []transfer.Payment{payment}})[0]
}
