package mcpcore

import (
	"net/http"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tan"
)

// serveOwner sets up the owner's pages, with the TAN handler.
func (h *Handler) serveOwner() error {
	config := h.config
	public, err := owner.ParseURL(config.Approvals)
	if err != nil {
		return &ConfigError{Field: "Approvals", Err: err}
	}
	c := &caller{handler: h, Principal: auth.Principal{Client: &policy.Client{Scopes: policy.AllScopes}}} // with no limits
	desk := &approval.Desk{Queue: &h.state.approvals, Site: public.String(), Owners: config.Owners, Service: &h.state.transfers, Caller: c.payer()}
	desk.Open(h.stopped)
	h.approvals = &owner.Pages{
		URL: public, Owners: config.Owners, Trail: h.trail,
		Desk: desk, Hibiscus: c.hibiscus(), Secrets: []string{config.Password},
	}
	if h.push != nil {
		h.approvals.UsePush(h.push)
	}
	if config.TANHandler != "" {
		h.approvals.TANs = &h.state.tans
		handler, err := tan.NewHandler(h.stopped, h.approvals.TANs, config.TANHandler, h.trail,
			func(r *http.Request) bool { return h.state.signIns.strangers.Allow(config.ClientIP(r)) })
		if err != nil {
			return &ConfigError{Field: "TANHandler", Err: err}
		}
		h.addRoute(func(path string) bool { return strings.TrimSuffix(path, "/") == tan.Path }, handler.ServeHTTP)
	}
	if !config.Passthrough { // there the pages have no password for Hibiscus
		h.linkFile = h.approvals.OfferDownloads(&h.state.downloads, h.hibiscus.WithPassword(config.Password))
	}
	h.addRoute(h.approvals.Serves, func(w http.ResponseWriter, r *http.Request) { h.approvals.Serve(w, r, config.SignedIn(r)) })
	return nil
}
