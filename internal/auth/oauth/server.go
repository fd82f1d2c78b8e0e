// Package oauth lets apps connect by OAuth 2.1, as the MCP specification asks:
// it is the authorization server, and the resource server's authenticator.
// The pages on which the owner takes part are in package owner.
//
// The four endpoints are our own, since no library fits: fosite is dormant and
// refuses a port on localhost, zitadel/oidc lacks client ID metadata documents,
// registration and resource indicators, and giantswarm/mcp-oauth needs another
// provider behind it.
package oauth

import (
	"errors"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// Config is the settings of a [Server].
type Config struct {
	// Resource is the public URL of the MCP endpoint, and Pages that of the
	// owner's pages. Neither ends in a slash. No URL is ever built from Host.
	Resource, Pages *url.URL
	Owners          []string
	// Clients are those as which apps may be connected.
	Clients []*policy.Client

	Storage   storage.Storage
	Trail     *audit.Trail
	Strangers *auth.Strangers
	ClientIP  func(*http.Request) string
	// Ended is told of each grant that ends, so that its sessions end too.
	Ended func(auth.ID)
}

// Memory is what a Server keeps across reloads. Its zero value is ready.
type Memory struct {
	// live is read without a lock, so that no call waits for the storage.
	live atomic.Pointer[grantIndex]

	// mu orders all changes, and is held while one is written.
	mu sync.Mutex
	// undeleted are the grants that have ended and may still be in the storage.
	undeleted map[string]*grant
	codes     map[policy.TokenHash]*code
	// awaited holds, by owner, the "Connect an app" that is under way.
	awaited map[string]awaited
}

// Server is the OAuth of one MCP endpoint under one config.
type Server struct {
	config    Config
	issuer    string
	memory    *Memory
	grants    storage.Folder[grant]
	endpoints map[string]endpoint
	documents *http.Client
}

// CheckURL tells why apps could not use OAuth at a URL, if so.
func CheckURL(u *url.URL) error {
	if u.Scheme != "https" && !isLoopback(u) {
		return errors.New("apps sign in only over https, or on localhost")
	}
	return nil
}

func isLoopback(u *url.URL) bool {
	ip, err := netip.ParseAddr(u.Hostname())
	return u.Hostname() == "localhost" || err == nil && ip.IsLoopback()
}

// New reads the grants, and changes nothing: the config may be only under validation.
func New(config Config, memory *Memory) (*Server, error) {
	s := &Server{
		config: config, memory: memory, issuer: config.Resource.Scheme + "://" + config.Resource.Host + issuerPath(config.Resource.EscapedPath()),
		grants:    grantsOf(config.Storage, config.Resource),
		documents: newDocumentClient(),
	}
	s.endpoints = s.newEndpoints()
	return s, s.load()
}

// issuerPath differs between the handlers of a host, and is empty for the usual /mcp.
func issuerPath(resourcePath string) string { return strings.TrimSuffix(resourcePath, "/mcp") }

// Resource is the address that an owner pastes into an app.
func (s *Server) Resource() string { return s.config.Resource.String() }

// Clients gives those as which an app can be connected today.
func (s *Server) Clients() []*policy.Client {
	return slices.DeleteFunc(slices.Clone(s.config.Clients), func(c *policy.Client) bool { return c.Expired(hibiscus.DateOf(time.Now())) })
}

// rights gives what an owner's apps may do as a client under this config, or nil.
func (s *Server) rights(owner, client string) *policy.Client {
	for _, c := range s.config.Clients {
		if c.Name == client && slices.Contains(s.config.Owners, owner) {
			return c
		}
	}
	return nil
}
