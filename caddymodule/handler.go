// Package caddymodule plugs Hibiscus MCP into Caddy: the handler
// http.handlers.hibiscus_mcp, its Caddyfile directive, its metrics and the
// hibiscus-mcp commands. It maps config onto package mcpcore, and holds no rule
// about money.
package caddymodule

import (
	"fmt"
	"net/http"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp"
	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/mcpcore"
)

func init() { caddy.RegisterModule(Handler{}) }

// Handler serves MCP for one Hibiscus Server on /mcp, and the approval pages.
// Other requests go on to the next handler.
type Handler struct {
	// Hibiscus's URL. Default: https://hibiscus:8080
	Upstream string `json:"upstream,omitempty"`

	// The SHA-256 fingerprint of Hibiscus's certificate. Default: at a public
	// address the certificate must verify, and at a private one it is not checked.
	UpstreamPin string `json:"upstream_pin,omitempty"`

	// Hibiscus's password, as {env.NAME} or {file.PATH}. Needed with a gateway or clients.
	Password string `json:"password,omitempty"`

	// The bearer that clients send, as {env.NAME} or {file.PATH}. Default, unless
	// there are clients: passthrough, where the bearer is Hibiscus's password.
	Gateway string `json:"gateway,omitempty"`

	// What the gateway bearer may do. In passthrough mode only scopes can be set.
	Rights

	// Named clients, each with tokens and rights of its own.
	Clients map[string]Client `json:"clients,omitempty"`

	// How long a session may be idle. Default: 60m
	SessionTimeout caddy.Duration `json:"session_timeout,omitempty"`

	// How long a sync is watched. Default and maximum: 30s
	SyncTimeout caddy.Duration `json:"sync_timeout,omitempty"`

	// How many days apart two equal orders count as duplicates, or "off". Default: 3
	DuplicateDays Scalar `json:"duplicate_days,omitempty"`

	// Where, and by whom, transfers above approve_above are approved.
	Approvals *Approvals `json:"approvals,omitempty"`

	// The placeholder that names who has signed in. Default: {http.auth.user.id}
	OwnerFrom string `json:"owner_from,omitempty"`

	// How long a bill waits for an owner. Default: 30d; at most 90d
	ApprovalTimeout caddy.Duration `json:"approval_timeout,omitempty"`

	// The URL that is told when an owner is needed, or its {env.NAME} or {file.PATH}.
	Notify string `json:"notify,omitempty"`

	// The language of the texts sent to notify: de or en. Default: en
	Language string `json:"language,omitempty"`

	// The secret with which Hibiscus asks for TANs on /hibiscus-tan, as {env.NAME} or {file.PATH}.
	TANHandler string `json:"tan_handler,omitempty"`

	// Let the owner's pages sign the owners in themselves, with passkeys.
	Passkeys bool `json:"passkeys,omitempty"`

	// The public URL of the MCP endpoint. It lets owners connect OAuth apps.
	OAuth string `json:"oauth,omitempty"`

	// The web pages that may call the endpoint from a browser. Default: none.
	Origins []string `json:"origins,omitempty"`

	// Serve MCP on every path that the route matches, not only on /mcp. The
	// Caddyfile sets this if the directive has a path matcher.
	AnyPath bool `json:"any_path,omitempty"`

	// Serve all but MCP: the owner's pages and the other fixed paths. The Caddyfile
	// sets this on a second route, for those that lie outside a path matcher.
	FixedPathsOnly bool `json:"fixed_paths_only,omitempty"`

	core     *mcpcore.Handler
	stateKey string
}

// Approvals configures the owner's pages.
type Approvals struct {
	// The public URL. The pages are served under its path, and links are built from it.
	URL string `json:"url"`

	// The user names that may approve.
	Owners []string `json:"owners"`
}

// CaddyModule describes the module to Caddy.
func (Handler) CaddyModule() caddy.ModuleInfo {
	return caddy.ModuleInfo{ID: "http.handlers.hibiscus_mcp", New: func() caddy.Module { return new(Handler) }}
}

// Provision also runs for validate, so it does not contact Hibiscus.
func (h *Handler) Provision(ctx caddy.Context) error {
	if err := refuseShadowed(ctx); err != nil {
		return err
	}
	config, err := h.coreConfig()
	if err != nil {
		return err
	}
	config.Logger, config.Storage = ctx.Logger(), ctx.Storage()
	if ctx.Logger(new(caddyhttp.App)).Named("auto_https").Check(zap.DebugLevel, "") != nil {
		config.Logger.Warn("debug logging is on, at which Caddy may log its whole config, with payees and any secret that is written out; remove the debug option")
	}
	if config.Metrics, err = registerMetrics(ctx.GetMetricsRegistry()); err != nil {
		return err
	}
	key, err := hibiscus.Identity(config.Upstream)
	if err != nil {
		return fmt.Errorf("upstream: %w", err)
	}
	if err := h.claimNames(ctx, key, config); err != nil {
		return err
	}
	state, _, err := states.LoadOrNew(key, func() (caddy.Destructor, error) { return sharedState{mcpcore.NewState()}, nil })
	if err != nil {
		return err
	}
	h.stateKey = key
	introduceStates()
	if h.core, err = mcpcore.New(config, state.(sharedState).State); err != nil {
		return inOptions(err)
	}
	// Cleanup would be too late: at exit, Caddy first waits for every open event stream.
	if server, ok := ctx.Value(caddyhttp.ServerCtxKey).(*caddyhttp.Server); ok {
		server.RegisterOnShutdown(h.core.Stop)
		server.RegisterOnShutdown(hurryExit)
		connections.watch(server)
	}
	return h.startWithConfig(ctx)
}

// Cleanup also runs after a Provision that failed.
func (h *Handler) Cleanup() error {
	claims.Delete(h)
	if h.core != nil {
		h.core.Stop()
	}
	if h.stateKey != "" {
		releaseState(h.stateKey)
	}
	return nil
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request, next caddyhttp.Handler) error {
	if r = h.withFixedPath(r); !h.core.Serves(r) || h.FixedPathsOnly && !h.core.IsFixedPath(r) {
		return next.ServeHTTP(w, r)
	}
	h.core.ServeHTTP(w, r)
	return nil
}

// withFixedPath gives an approval link back the prefix that handle_path has taken off.
func (h *Handler) withFixedPath(r *http.Request) *http.Request {
	if h.Approvals == nil {
		return r
	}
	original, ok := r.Context().Value(caddyhttp.OriginalRequestCtxKey).(http.Request)
	if !ok || original.URL.Path == r.URL.Path {
		return r
	}
	restored := r.WithContext(r.Context())
	if restored.URL = original.URL; h.core.IsFixedPath(restored) {
		return restored
	}
	return r
}

var (
	_ caddy.Provisioner           = (*Handler)(nil)
	_ caddy.CleanerUpper          = (*Handler)(nil)
	_ caddyhttp.MiddlewareHandler = (*Handler)(nil)
)
