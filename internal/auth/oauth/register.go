package oauth

import (
	"encoding/base64"
	"encoding/json"
	"errors"
	"net/http"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
)

// description is what we read of a registration or a document. Any other field may have any type.
type description struct {
	ID        string   `json:"client_id"`
	Name      string   `json:"client_name"`
	Redirects []string `json:"redirect_uris"`
	Method    string   `json:"token_endpoint_auth_method"`
	Methods   []string `json:"token_endpoint_auth_methods_supported"`
}

// register keeps nothing, or strangers could fill the disk: the client id holds the registration.
func (s *Server) register(r *http.Request, body []byte) (any, *failure) {
	var asked description
	if json.Unmarshal(body, &asked) != nil {
		return nil, badRequest("invalid_client_metadata", "The body must be a JSON object with redirect_uris, a list of URLs.")
	}
	app, err := newApp(asked.Name, Registered, asked.Redirects)
	if err != nil {
		return nil, badRequest("invalid_redirect_uri", err.Error())
	}
	if len(app.redirects) > maxRedirects {
		return nil, badRequest("invalid_client_metadata", "redirect_uris has more than 20 URLs; send fewer.")
	}
	s.config.Trail.Write(audit.Record{Event: "app", Outcome: "registered", ClientIP: s.config.ClientIP(r)})
	return &oauthex.ClientRegistrationResponse{ClientID: s.seal(app), ClientRegistrationMetadata: oauthex.ClientRegistrationMetadata{
		ClientName: app.Name, RedirectURIs: app.redirects,
		TokenEndpointAuthMethod: "none", GrantTypes: grantTypes, ResponseTypes: []string{"code"},
	}}, nil
}

// seal gives the client id. Where several redirects would make it long, it has their digests.
func (s *Server) seal(app App) string {
	lines := append([]string{app.Name}, app.redirects...)
	if len(app.redirects) > 1 && len(s.sealLines(lines)) > shortClientID {
		for i, redirect := range app.redirects {
			lines[i+1] = digestOf(redirect)
		}
	}
	return s.sealLines(lines)
}

// sealLines ends the id with a checksum, which tells a damaged id or another server's.
// It needs no key: anyone may register anything, and unseal checks the data anew.
func (s *Server) sealLines(lines []string) string {
	data := base64.RawURLEncoding.EncodeToString([]byte(strings.Join(lines, "\n")))
	return "app." + data + "." + hashOf(s.issuer + " " + data)[:16]
}

func (s *Server) unseal(id string) (App, error) {
	encoded, _, _ := strings.Cut(strings.TrimPrefix(id, "app."), ".")
	data, _ := base64.RawURLEncoding.DecodeString(encoded) // what is damaged fails the comparison
	lines := strings.Split(string(data), "\n")
	if s.sealLines(lines) != id {
		return App{}, errors.New("client_id was not registered here; remove the server from the app, and add it again")
	}
	return App{ID: id, Name: plainName(lines[0]), Source: Registered, redirects: lines[1:]}, nil
}
