package mcpcore

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"time"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// Config is the settings of a [Handler]. Only Upstream is required.
type Config struct {
	// Upstream is Hibiscus's URL, and UpstreamPin its certificate's SHA-256.
	Upstream, UpstreamPin string
	// Password is Hibiscus's. It is needed with Gateway or Clients, and unused otherwise.
	Password string
	// Gateway is the bearer that clients send. Without it and without Clients,
	// the bearer is Hibiscus's password: passthrough.
	Gateway string
	// Rights is what the gateway or passthrough bearer may do. Default scopes: balance and transfer.
	Rights policy.Client
	// Clients have tokens and rights of their own. Default scope: balance.
	Clients []policy.Client

	// SessionTimeout ends an idle session. Default: 60 minutes.
	SessionTimeout time.Duration
	// SyncTimeout is how long a sync is watched. Default and maximum: 30 s.
	SyncTimeout time.Duration
	// DuplicateDays is how far apart twins may be due; negative turns the guard off. Default: 3.
	DuplicateDays *int

	// Approvals is the public URL of the pages on which Owners approve transfers.
	Approvals string
	Owners    []string
	// SignedIn tells who the server in front has authenticated. Default: nobody.
	SignedIn func(*http.Request) string

	// AnyPath serves MCP on whatever path arrives, not only on /mcp.
	AnyPath bool
	// ClientIP is the address that wrong bearers count against. Default: the peer's.
	ClientIP func(*http.Request) string
	// Logger gets no secret and no bank data. Its child "audit" gets the audit log. Default: none.
	Logger *zap.Logger
	// Metrics are told what happens.
	Metrics Metrics
}

const maxDuplicateDays = 365

func (c *Config) passthrough() bool { return c.Gateway == "" && len(c.Clients) == 0 }

func (c *Config) fillDefaults() {
	if c.SessionTimeout == 0 {
		c.SessionTimeout = 60 * time.Minute
	}
	if c.SyncTimeout == 0 {
		c.SyncTimeout = transfer.MaxSyncTimeout
	}
	if c.DuplicateDays == nil {
		c.DuplicateDays = new(3)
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
	if len(c.Rights.Scopes) == 0 {
		c.Rights.Scopes = []policy.Scope{policy.Balance, policy.Transfer}
	}
	c.Clients = append([]policy.Client(nil), c.Clients...)
	for i := range c.Clients {
		if len(c.Clients[i].Scopes) == 0 {
			c.Clients[i].Scopes = []policy.Scope{policy.Balance}
		}
	}
}

func (c *Config) check() error {
	switch {
	case !c.passthrough() && c.Password == "":
		return errors.New("password: a gateway or a client block needs Hibiscus's password; set HIBISCUS_STORE_PASSWORD and write password {env.HIBISCUS_STORE_PASSWORD}")
	case len(c.Gateway) > maxBearer:
		return fmt.Errorf("gateway: longer than %d bytes; use a shorter token", maxBearer)
	case c.Gateway == "" && (c.Rights.DescribeLimits() != "" || c.Rights.Expires != 0):
		return errors.New("gateway: it is empty, so the limits beside it would bind nobody; set a gateway token, or move them into a client block")
	case c.SessionTimeout < time.Millisecond: // in JSON, a bare 3600 is nanoseconds
		return errors.New(`session_timeout: too short; give it with a unit, such as "60m"`)
	case c.SyncTimeout < time.Millisecond || c.SyncTimeout > transfer.MaxSyncTimeout:
		return fmt.Errorf(`sync_timeout: give it with a unit, such as "20s", and at most %s, because clients give up after a minute`, transfer.MaxSyncTimeout)
	case *c.DuplicateDays > maxDuplicateDays:
		return fmt.Errorf("duplicate_days: must be from 0 to %d, or off", maxDuplicateDays)
	case (c.Approvals == "") != (len(c.Owners) == 0):
		return errors.New("approvals: needs a public URL and at least one owner, such as: approvals https://bank.example.com/approve anna")
	}
	return c.checkClients()
}

func (c *Config) checkClients() error {
	names := map[string]bool{}
	holders := map[policy.TokenHash]string{}
	for i, client := range append([]policy.Client{c.Rights}, c.Clients...) {
		switch {
		case i > 0 && (client.Name == "" || !client.Named() || names[client.Name]):
			return fmt.Errorf("client %q: each needs a name of its own, other than gateway and passthrough", client.Name)
		case i > 0 && len(client.Tokens) == 0:
			return fmt.Errorf("client %q: token_sha256 is missing; the token command makes one", client.Name)
		case client.ApproveAbove != nil && c.Approvals == "":
			return fmt.Errorf("approve_above of %q: nobody could approve; add: approvals <public URL> <owner>", client.Name)
		}
		names[client.Name] = true
		for _, token := range client.Tokens {
			if holder, taken := holders[token]; taken && holder != client.Name {
				return fmt.Errorf("client %q: it shares a token with %q; give each its own", client.Name, holder)
			}
			holders[token] = client.Name
		}
	}
	return nil
}
