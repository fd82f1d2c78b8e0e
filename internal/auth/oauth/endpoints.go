package oauth

import (
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
)

const (
	resourceMetadataPath = "/.well-known/oauth-protected-resource"
	serverMetadataPath   = "/.well-known/oauth-authorization-server"
	tokenPath            = "/oauth/token"
	registerPath         = "/oauth/register"
	revokePath           = "/oauth/revoke"

	// offlineAccess is the one scope that we advertise: some apps refresh only with it.
	offlineAccess = "offline_access"

	maxBody     = 16 << 10
	bodyTimeout = 10 * time.Second
)

// endpoint answers anyone, from any origin: none of them reads a cookie.
type endpoint struct {
	method string
	status int
	// answer gives neither a value nor a failure to a stranger who has nothing to be told.
	answer func(r *http.Request, body []byte) (any, *failure)
	// byToken says that only a request without a valid code or token is a stranger's.
	byToken bool
}

// failure is an OAuth error.
type failure struct {
	status      int
	Code        string `json:"error"`
	Description string `json:"error_description"`
}

func badRequest(code, description string) *failure {
	return &failure{http.StatusBadRequest, code, description}
}

var tooMany = &failure{http.StatusTooManyRequests, "temporarily_unavailable", "Too many requests came from this address. Try again in a minute."}

func (s *Server) newEndpoints() map[string]endpoint {
	server := s.metadata("server_read", struct {
		oauthex.AuthServerMeta
		NoKeys string `json:"jwks_uri,omitempty"` // hides the SDK's field, whose empty value clients refuse
	}{AuthServerMeta: oauthex.AuthServerMeta{
		Issuer: s.issuer, AuthorizationEndpoint: s.config.Pages.String() + "/" + AuthorizePage,
		TokenEndpoint: s.issuer + tokenPath, RegistrationEndpoint: s.issuer + registerPath, RevocationEndpoint: s.issuer + revokePath,
		ScopesSupported: []string{offlineAccess}, GrantTypesSupported: grantTypes,
		ResponseTypesSupported: []string{"code"}, ResponseModesSupported: []string{"query"}, CodeChallengeMethodsSupported: []string{"S256"},
		TokenEndpointAuthMethodsSupported: []string{"none"}, RevocationEndpointAuthMethodsSupported: []string{"none"},
		ClientIDMetadataDocumentSupported: true, AuthorizationResponseIssParameterSupported: true,
	}})
	base := issuerPath(s.config.Resource.Path)
	endpoints := map[string]endpoint{
		resourceMetadataPath + s.config.Resource.Path:       s.resourceMetadata(""),
		resourceMetadataPath + s.config.Resource.Path + "/": s.resourceMetadata("/"),
		serverMetadataPath + base:                           server,
		base + registerPath:                                 {http.MethodPost, http.StatusCreated, s.register, false},
		base + tokenPath:                                    {http.MethodPost, http.StatusOK, s.token, true},
		base + revokePath:                                   {http.MethodPost, http.StatusOK, s.revoke, true},
	}
	if base == "" {
		endpoints[resourceMetadataPath] = s.resourceMetadata("")
	}
	return endpoints
}

// resourceMetadata spells the resource as the client was given it, or the client takes it for another.
func (s *Server) resourceMetadata(slash string) endpoint {
	return s.metadata("resource_read", oauthex.ProtectedResourceMetadata{
		Resource: s.Resource() + slash, ResourceName: "Hibiscus MCP", AuthorizationServers: []string{s.issuer}, BearerMethodsSupported: []string{"header"},
	})
}

func (s *Server) metadata(outcome string, document any) endpoint {
	return endpoint{method: http.MethodGet, status: http.StatusOK, answer: func(r *http.Request, _ []byte) (any, *failure) {
		s.config.Trail.Write(audit.Record{Event: "app", Outcome: outcome, ClientIP: s.config.ClientIP(r)})
		return document, nil
	}}
}

// Challenge is the WWW-Authenticate of a 401 for a path, which leads an app here.
func (s *Server) Challenge(path string, bearerWasSent bool) string {
	u := *s.config.Resource
	u.Path = resourceMetadataPath + u.Path
	if strings.HasSuffix(path, "/") {
		u.Path += "/"
	}
	if bearerWasSent {
		return `Bearer error="invalid_token", resource_metadata="` + u.String() + `"`
	}
	return `Bearer resource_metadata="` + u.String() + `"`
}

// Serves reports whether a path is one of the endpoints.
func (s *Server) Serves(path string) bool { return s.endpointAt(path).answer != nil }

func (s *Server) endpointAt(path string) endpoint {
	if e, found := s.endpoints[path]; found {
		return e
	}
	return s.endpoints[trimSlash(path)]
}

func trimSlash(path string) string { return strings.TrimSuffix(path, "/") }

// ServeHTTP answers a request for a path that the Server serves.
func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e, header := s.endpointAt(r.URL.Path), w.Header()
	if r.ContentLength != 0 {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(bodyTimeout)) // not every writer has one
	}
	header.Set("Access-Control-Allow-Origin", "*")
	header.Set("Cache-Control", "no-store")
	header.Set("Allow", e.method+", OPTIONS")
	if r.Method == http.MethodOptions {
		header.Set("Access-Control-Allow-Methods", e.method)
		header.Set("Access-Control-Allow-Headers", "Authorization, *")
		w.WriteHeader(http.StatusNoContent)
		return
	}
	status := e.status
	answer, failed := s.answer(e, w, r)
	if failed != nil {
		status, answer = failed.status, failed
	}
	if status == http.StatusTooManyRequests || status == http.StatusServiceUnavailable {
		header.Set("Retry-After", "60")
	}
	header.Set("Content-Type", "application/json")
	header.Set("X-Content-Type-Options", "nosniff")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(answer) // it fails only if the client has left
}

func (s *Server) answer(e endpoint, w http.ResponseWriter, r *http.Request) (answer any, failed *failure) {
	address := s.config.ClientIP(r)
	if !e.byToken && !s.config.Strangers.Allow(address) {
		return nil, tooMany
	}
	body, failed := readBody(e, w, r)
	if failed == nil {
		answer, failed = e.answer(r, body)
	}
	switch {
	case failed == nil && answer != nil, failed == notStored:
		return answer, failed
	case e.byToken && !s.config.Strangers.Allow(address):
		return nil, tooMany
	case failed == nil:
		return struct{}{}, nil
	}
	s.config.Trail.Write(audit.Record{Event: "app", Outcome: "refused", Cause: failed.Code, ClientIP: address})
	return nil, failed
}

func readBody(e endpoint, w http.ResponseWriter, r *http.Request) ([]byte, *failure) {
	if r.Method != e.method && (r.Method != http.MethodHead || e.method != http.MethodGet) {
		return nil, &failure{http.StatusMethodNotAllowed, "invalid_request", "Use " + e.method + "."}
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		return nil, &failure{http.StatusRequestEntityTooLarge, "invalid_request", "The body is larger than 16 KiB."}
	} else if err != nil {
		return nil, &failure{http.StatusRequestTimeout, "invalid_request", "The body did not arrive within 10 s."}
	}
	return body, nil
}
