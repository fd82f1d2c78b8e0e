package mcpcore

import (
	"context"
	"net/http"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tan"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// serveOwner sets up the owner's pages, with the TAN handler.
func (h *Handler) serveOwner() error {
	config := h.config
	public, err := owner.ParseURL(config.Approvals)
	if err != nil {
		return &ConfigError{Field: "Approvals", Err: err}
	}
	h.approvals = &owner.Pages{
		URL: public, Owners: config.Owners, Trail: h.trail,
		Service: &h.state.transfers, Caller: h.ownersCaller(), Requests: &approval.Requests{
			Queue: &h.state.approvals, Site: public.String(), Timeout: config.ApprovalTimeout, Trail: h.trail,
			Service: &h.state.transfers, Caller: h.askersCaller,
		},
	}
	h.approvals.Requests.Start(h.stopped)
	if config.TANHandler != "" {
		h.approvals.TANs = &h.state.tans
		handler, err := tan.NewHandler(h.stopped, h.approvals.TANs, config.TANHandler, h.trail,
			func(r *http.Request) bool { return h.state.signIns.strangers.Allow(config.ClientIP(r)) })
		if err != nil {
			return &ConfigError{Field: "TANHandler", Err: err}
		}
		h.addRoute(func(path string) bool { return strings.TrimSuffix(path, "/") == tan.Path }, handler.ServeHTTP)
	}
	h.addRoute(h.approvals.Serves, func(w http.ResponseWriter, r *http.Request) { h.approvals.Serve(w, r, config.SignedIn(r)) })
	return nil
}

// noRequests stays empty: without the owner's pages, no client needs approval.
var noRequests = &approval.Requests{Queue: new(approval.Queue)}

// approvals gives the caller's own requests.
func (c *caller) approvals() transfer.Approvals {
	requests := noRequests
	if c.handler.approvals != nil {
		requests = c.handler.approvals.Requests
	}
	return requests.Of(approval.Asker{ID: c.ID, Client: c.Client.Name})
}

// askersCaller has the rights that an asker has today.
func (h *Handler) askersCaller(ctx context.Context, asker approval.Asker) transfer.Caller {
	principal, found := h.guard.Find(ctx, asker.ID)
	if !found || principal.Client.Name != asker.Client {
		principal.Client = &policy.Client{Name: asker.Client} // with no scope
	}
	return (&caller{handler: h, Principal: principal}).payer()
}

// ownersCaller has no limits. The pages' reads wait behind payments.
func (h *Handler) ownersCaller() transfer.Caller {
	c := &caller{handler: h, Principal: auth.Principal{Client: &policy.Client{Scopes: policy.AllScopes}}}
	payer := c.payer()
	payer.Hibiscus = c.hibiscus()
	return payer
}

// WaitingRequests gives the number of requests that wait for the owner.
func (s *State) WaitingRequests() int { return s.approvals.Waiting() }

// StuckOrders gives the number of orders that were stuck or in doubt when they were last read.
func (s *State) StuckOrders() int { return s.transfers.Stuck() }
