// Package mcpcore serves MCP for one Hibiscus as a plain http.Handler: bearers,
// sessions and the table of tools.
package mcpcore

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// Handler serves /mcp and the approval pages under one Config. What must
// outlive a change of config is in its [State].
type Handler struct {
	config   Config
	state    *State
	hibiscus *hibiscus.Client
	// holders are the clients that have tokens: the gateway and the named ones.
	holders   []*policy.Client
	approvals *owner.Pages // nil if there are none
	trail     *audit.Trail

	stopped context.Context
	stop    context.CancelFunc
}

// New checks config and makes a Handler, without contacting Hibiscus. All
// handlers of one Hibiscus must share one state.
func New(config Config, state *State) (*Handler, error) {
	config.fillDefaults()
	if err := config.check(); err != nil {
		return nil, err
	}
	client, err := hibiscus.New(hibiscus.Config{
		URL: config.Upstream, Pin: config.UpstreamPin, Queue: &state.queue, Observe: config.Metrics.UpstreamCalled,
		Names: hibiscus.Names{URL: "upstream", Pin: "upstream_pin", Password: "HIBISCUS_STORE_PASSWORD, or as the bearer in passthrough mode"},
	})
	if err != nil {
		return nil, err
	}
	h := &Handler{config: config, state: state, hibiscus: client, trail: audit.NewTrail(config.Logger, config.Metrics.count)}
	h.holders = append(h.holders, &h.config.Rights)
	for i := range h.config.Clients {
		h.holders = append(h.holders, &h.config.Clients[i])
	}
	if config.Approvals != "" {
		if h.approvals, err = h.newApprovalPages(); err != nil {
			return nil, fmt.Errorf("approvals: %w", err)
		}
	}
	config.Logger.Info("ready", zap.Bool("passthrough", config.passthrough()), zap.Bool("gateway", config.Gateway != ""),
		zap.Int("clients", len(config.Clients)), zap.Bool("pinned", config.UpstreamPin != ""))
	if config.Gateway != "" && len(config.Clients) > 0 && config.Rights.Has(policy.Transfer) && config.Rights.DescribeLimits() == "" {
		config.Logger.Warn("the gateway token can pay without limits, whatever the client blocks say; unset it or limit it")
	}
	h.stopped, h.stop = context.WithCancel(context.Background())
	return h, nil
}

// Stop ends idle event streams and connections, so that a server can shut down.
// Calls that are under way run to their end, and sessions stay open.
func (h *Handler) Stop() {
	h.stop()
	h.hibiscus.Close()
}

// Serves reports whether a request is for this handler.
func (h *Handler) Serves(r *http.Request) bool {
	return h.IsApprovalPage(r) || h.isEndpoint(r)
}

// IsApprovalPage reports whether a request is for one of the owner's pages.
func (h *Handler) IsApprovalPage(r *http.Request) bool {
	return h.approvals != nil && h.approvals.Serves(r.URL.Path)
}

// isEndpoint takes /mcp/ as it is: clients drop the body or the bearer on a redirect.
func (h *Handler) isEndpoint(r *http.Request) bool {
	if h.config.AnyPath { // a 401 here would send clients into OAuth
		return !strings.Contains(r.URL.Path, "/.well-known/") && r.URL.Path != "/healthz"
	}
	return r.URL.Path == "/mcp" || r.URL.Path == "/mcp/"
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch {
	case h.IsApprovalPage(r):
		h.approvals.Serve(w, r, h.config.SignedIn(r))
	case h.isEndpoint(r):
		if refusal := h.serveMCP(w, r); refusal != nil {
			refusal.write(w)
		}
	default:
		http.NotFound(w, r)
	}
}
