package doctor

import (
	"net/url"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit/notify"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// Loader reads a Caddyfile as serve would, but starts nothing and writes nothing that lasts.
type Loader func(path string, content []byte) (*Caddyfile, error)

// Caddyfile is what such a file sets up.
type Caddyfile struct {
	// Each of these can give a secret away.
	Admin, PersistConfig, Debug, LogCredentials bool

	// Storage is the folder of Caddy's storage, or "" if a plugin keeps it elsewhere.
	Storage string
	// StorageErr is why the passkeys in it cannot be read.
	StorageErr error
	// Damaged names the passkeys and grants in it that cannot be used.
	Damaged []error
	// DefaultStorage is true if the file names none, so that it depends on the environment.
	DefaultStorage bool
	Certificates   bool
	Handlers       []Handler
}

// NeedsStorage reports whether anything must outlive a restart.
func (c *Caddyfile) NeedsStorage() bool {
	for _, h := range c.Handlers {
		if h.Passkeys || h.OAuth != nil {
			return true
		}
	}
	return c.Certificates
}

// Handler is one hibiscus_mcp block, with its secrets and defaults filled in.
type Handler struct {
	Upstream, Pin, Password, Gateway string
	// PinFromVariable is true if upstream_pin names the usual variable, which may be empty.
	PinFromVariable bool
	// Clients includes the gateway or passthrough bearer.
	Clients       []policy.Client
	DuplicateDays int
	Listeners     []Listener
	// Notify has no Push if the storage is no folder.
	Notify notify.Config

	// Pages is nil without approvals.
	Pages    *Route
	Owners   []string
	Passkeys bool
	// Enrolled is those of the owners who have a passkey.
	Enrolled []string
	// OAuth is the public URL of MCP, and Discovery where apps look first. Both are nil without oauth.
	OAuth, Discovery *Route
}

// Listener is an address on which a handler is served.
type Listener struct {
	Host, Port string
	TLS        bool
}

// Route is the way of a request for URL through the Caddyfile.
type Route struct {
	URL *url.URL
	// Arrives is false if the request cannot reach the handler.
	Arrives bool
	// Users are those of a basic_auth on the way. OtherSignIn is any other, such as forward_auth.
	Users       []string
	OtherSignIn bool
}

// fromVariables gives the handler of the built-in Caddyfile.
func fromVariables(s settings.Settings) Handler {
	scopes, _ := policy.ParseScopes(s.Scopes)
	days, _ := policy.ParseDuplicateDays(s.DuplicateDays)
	return Handler{
		Upstream: s.UpstreamURL, Pin: s.UpstreamPin, Password: s.Password, Gateway: s.Gateway, PinFromVariable: true,
		Clients: []policy.Client{{Name: policy.Gateway, Scopes: scopes}}, DuplicateDays: days,
		Listeners: []Listener{{Host: s.Host, Port: s.Port}},
	}
}

// names are what a cure calls the settings.
type names struct {
	hibiscus.Names
	gateway string
}

// namesOf gives the variable where that holds the handler's value, and else the option.
func namesOf(h Handler, s settings.Settings) names {
	name := func(same bool, variable, option string) string {
		if same {
			return variable
		}
		return option
	}
	return names{hibiscus.Names{
		URL:      name(h.Upstream == s.UpstreamURL, settings.EnvUpstreamURL, "upstream"),
		Pin:      name(h.PinFromVariable, settings.EnvUpstreamPin, "upstream_pin"),
		Password: name(h.Password == s.Password, settings.EnvPassword, "password"),
	}, name(h.Gateway == s.Gateway, settings.EnvGateway, "gateway")}
}

// pinSetting gives the line that pins a fingerprint.
func (n names) pinSetting(fingerprint string) string {
	if n.Pin == settings.EnvUpstreamPin {
		return n.Pin + "=" + fingerprint
	}
	return n.Pin + " " + fingerprint
}
