package mcpcore

import (
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit/notify"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tan"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// serveOwner sets up the owner's pages, with notifications and the TAN handler.
func (h *Handler) serveOwner() error {
	config := h.config
	public, err := owner.ParseURL(config.Approvals)
	if err != nil {
		return &ConfigError{Field: "Approvals", Err: err}
	}
	if config.Notify != "" {
		webhook, err := notify.New(config.Notify, public.String(), config.Logger)
		if err != nil {
			return &ConfigError{Field: "Notify", Err: err}
		}
		h.trail = audit.NewTrail(config.Logger, config.Metrics.count, webhook.Listen)
	}
	h.approvals = &owner.Pages{
		URL: public, Owners: config.Owners, Trail: h.trail,
		Requests: &approval.Requests{Queue: &h.state.approvals, Site: public.String(), Trail: h.trail, Pay: h.payApproved},
	}
	if config.TANHandler != "" {
		h.approvals.TANs = &h.state.tans
		handler, err := tan.NewHandler(h.stopped, h.approvals.TANs, config.TANHandler, h.trail)
		if err != nil {
			return &ConfigError{Field: "TANHandler", Err: err}
		}
		h.addRoute(func(path string) bool { return strings.TrimSuffix(path, "/") == tan.Path }, handler.ServeHTTP)
	}
	h.addRoute(h.approvals.Serves, func(w http.ResponseWriter, r *http.Request) { h.approvals.Serve(w, r, config.SignedIn(r)) })
	return nil
}

// File makes the caller a transfer.Approvals.
func (c *caller) File(plan transfer.Plan) (link string, wait time.Duration, err error) {
	link, err = c.handler.approvals.Requests.Ask(approval.Asker{Client: c.Client.Name, ID: c.ID}, *plan.Bills[0])
	return link, approval.WaitsFor, err
}

func (c *caller) List() []transfer.Waiting { return nil }

func (c *caller) Withdraw(string) bool { return false }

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
