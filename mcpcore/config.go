package mcpcore

import (
	"cmp"
	"net"
	"net/http"
	"time"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// Config is the settings of a [Handler]. Only Upstream is required.
type Config struct {
	// Upstream is Hibiscus's URL, and UpstreamPin its certificate's SHA-256.
	Upstream, UpstreamPin string
	// Password is Hibiscus's. It is needed with Gateway or Clients, and unused otherwise.
	Password string
	// Gateway is the bearer that clients send.
	Gateway string
	// Passthrough takes Hibiscus's password as the bearer. It excludes every other
	// way in, and is the default if none is set.
	Passthrough bool
	// Rights is what the gateway or passthrough bearer may do. Default scopes: balance and transfer.
	Rights Client
	// Clients have tokens and rights of their own. Default scope: balance.
	Clients []Client

	// SessionTimeout ends an idle session. Default: 60 minutes.
	SessionTimeout time.Duration
	// SyncTimeout is how long a sync is watched. Default and maximum: 30 s.
	SyncTimeout time.Duration
	// DuplicateDays is how far apart two equal orders may be due and count as duplicates; negative turns the guard off. Default: 3.
	DuplicateDays *int

	// Approvals is the public URL of the pages on which Owners approve transfers.
	Approvals string
	Owners    []string
	// SignedIn tells who the server in front has authenticated. Default: nobody.
	SignedIn func(*http.Request) string
	// ApprovalTimeout is how long a bill waits for an owner. Default: 30 days; at most 90.
	ApprovalTimeout time.Duration
	// Notify is a URL that is told when an owner is needed.
	Notify string
	// Language is that of the texts sent to Notify: "de" or "en". Default: "en".
	Language string
	// TANHandler is the secret with which Hibiscus may ask the owners for a TAN. It needs Approvals, as the next two do.
	TANHandler string
	// Passkeys lets the pages sign the owners in themselves.
	Passkeys bool
	// OAuth is the public URL of the MCP endpoint. It lets owners connect apps.
	OAuth string
	// Storage is needed with Passkeys or OAuth. With it, the owner's pages also offer Web Push.
	Storage Storage

	// Origins are the web pages that may call the endpoint; any other Origin is
	// refused. Default: no CORS, and no check.
	Origins []string
	// AnyPath serves MCP on whatever path arrives, not only on /mcp.
	AnyPath bool
	// ClientIP is the address that wrong bearers count against. Default: the peer's.
	ClientIP func(*http.Request) string
	// Logger gets no secret and no bank data. Its child "audit" gets the audit log. Default: none.
	Logger *zap.Logger
	// Metrics are told what happens.
	Metrics Metrics
	// Names are what errors call Upstream, UpstreamPin and Password.
	Names hibiscus.Names
}

func (c *Config) fillDefaults() {
	c.Passthrough = c.Passthrough || c.Gateway == "" && len(c.Clients) == 0 && c.OAuth == ""
	c.Password = auth.UTF8(c.Password)
	c.SessionTimeout = cmp.Or(c.SessionTimeout, 60*time.Minute)
	c.SyncTimeout = cmp.Or(c.SyncTimeout, transfer.MaxSyncTimeout)
	c.ApprovalTimeout = cmp.Or(c.ApprovalTimeout, orders.DefaultApprovalTimeout)
	if c.DuplicateDays == nil {
		c.DuplicateDays = new(policy.DefaultDuplicateDays)
	}
	if c.SignedIn == nil {
		c.SignedIn = func(*http.Request) string { return "" }
	}
	if c.ClientIP == nil {
		c.ClientIP = func(r *http.Request) string {
			host, _, _ := net.SplitHostPort(r.RemoteAddr)
			return host
		}
	}
	if c.Logger == nil {
		c.Logger = zap.NewNop()
	}

	c.Rights.Name, c.Rights.Tokens = policy.Passthrough, nil
	if c.Gateway != "" {
		c.Rights.Name, c.Rights.Tokens = policy.Gateway, []policy.TokenHash{policy.Hash(c.Gateway)}
	}
	c.Rights.Scopes = c.Rights.ScopesOrDefault()
	c.Clients = append([]policy.Client(nil), c.Clients...)
	for i := range c.Clients {
		c.Clients[i].Scopes = c.Clients[i].ScopesOrDefault()
	}
}

// everyClient has the gateway or passthrough bearer too, if there is one.
func (c *Config) everyClient() (all []*Client) {
	if c.Passthrough || c.Gateway != "" {
		all = append(all, &c.Rights)
	}
	for i := range c.Clients {
		all = append(all, &c.Clients[i])
	}
	return all
}
