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
	id := s.seal(app)
	if len(id) > maxClientID {
		return nil, badRequest("invalid_client_metadata", "client_name and redirect_uris have more than 700 bytes together; send fewer.")
	}
	s.config.Trail.Write(audit.Record{Event: "app", Outcome: "registered", ClientIP: s.config.ClientIP(r)})
	return &oauthex.ClientRegistrationResponse{ClientID: id, ClientRegistrationMetadata: oauthex.ClientRegistrationMetadata{
		ClientName: app.Name, RedirectURIs: app.redirects,
		TokenEndpointAuthMethod: "none", GrantTypes: grantTypes, ResponseTypes: []string{"code"},
	}}, nil
}

// seal ends the id with a checksum, which tells a damaged id or another server's.
// It needs no key: anyone may register anything, and unseal checks the data anew.
func (s *Server) seal(app App) string {
	data := base64.RawURLEncoding.EncodeToString([]byte(app.Name + "\n" + strings.Join(app.redirects, "\n")))
	return "app." + data + "." + hashOf(s.issuer + " " + data)[:16]
}

func (s *Server) unseal(id string) (App, error) {
	unknown := errors.New("client_id was not registered here; remove the server from the app, and add it again")
	parts := strings.Split(id, ".")
	if len(parts) != 3 {
		return App{}, unknown
	}
	data, _ := base64.RawURLEncoding.DecodeString(parts[1]) // what is damaged fails the comparison
	lines := strings.Split(string(data), "\n")
	app, err := newApp(lines[0], Registered, lines[1:])
	if app.ID = id; err != nil || s.seal(app) != id {
		return App{}, unknown
	}
	return app, nil
}
