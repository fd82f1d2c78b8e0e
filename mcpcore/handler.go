// Package mcpcore serves MCP for one Hibiscus as a plain http.Handler: its routes,
// the protocol and its sessions.
package mcpcore

import (
	"cmp"
	"context"
	"sync"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/oauth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/ledger"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push"
)

// Handler serves /mcp and the approval pages under one Config. What must
// outlive a change of config is in its [State].
type Handler struct {
	config   Config
	origins  []string
	state    *State
	hibiscus *hibiscus.Client
	guard    *auth.Guard
	passkeys *passkey.Site
	// challenge gives the WWW-Authenticate of a 401.
	challenge func(path string, bearerWasSent bool) string
	routes    []route
	approvals *owner.Pages  // nil if there are none
	apps      *oauth.Server // nil without OAuth
	push      *push.Site    // nil without the pages, or without Storage
	trail     *audit.Trail
	// linkFile is nil without the owner's pages.
	linkFile func(ledger.File) string

	watching sync.Once
	stopped  context.Context
	stop     context.CancelFunc
}

// New checks config and makes a Handler, without contacting Hibiscus. All
// handlers of one Hibiscus must share one state; nil gives this one its own.
func New(config Config, state *State) (_ *Handler, err error) {
	config.fillDefaults()
	if err := config.check(); err != nil {
		return nil, err
	}
	origins, err := parseOrigins(config.Origins)
	if err != nil {
		return nil, err
	}
	if state == nil {
		state = NewState()
	}
	names := config.Names
	client, err := hibiscus.New(hibiscus.Config{
		URL: config.Upstream, Pin: config.UpstreamPin, Queue: &state.transfers.Queue, Observe: config.Metrics.UpstreamCalled,
		Names: hibiscus.Names{URL: cmp.Or(names.URL, "Upstream"), Pin: cmp.Or(names.Pin, "UpstreamPin"), Password: names.Password},
	})
	if err != nil {
		return nil, err
	}
	h := &Handler{config: config, origins: origins, state: state, hibiscus: client}
	h.stopped, h.stop = context.WithCancel(context.Background())
	defer func() {
		if err != nil {
			h.stop() // or the state would count it among its handlers
		}
	}()
	if err := h.openTrail(); err != nil {
		return nil, err
	}
	h.guard, h.challenge = h.newGuard(), func(string, bool) string { return "Bearer" }
	if config.Approvals != "" {
		if err := h.serveOwner(); err != nil {
			return nil, err
		}
	}
	if err := h.serveSignIns(); err != nil {
		return nil, err
	}
	config.Logger.Info("ready", zap.Bool("passthrough", config.Passthrough), zap.Bool("gateway", config.Gateway != ""),
		zap.Int("clients", len(config.Clients)), zap.Bool("pinned", config.UpstreamPin != ""))
	if config.Gateway != "" && len(config.Clients) > 0 && config.Rights.Has(policy.Transfer) && config.Rights.DescribeLimits() == "" {
		config.Logger.Warn("the gateway token can pay without limits, whatever the named clients may do; unset it or limit it")
	}
	return h, nil
}

// Stop ends idle event streams and connections, so that a server can shut down.
// Calls that are under way run to their end, and sessions stay open.
func (h *Handler) Stop() {
	h.stop()
	h.hibiscus.Close()
	h.trail.Flush()
}
