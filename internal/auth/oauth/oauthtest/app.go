// Package oauthtest replays the requests of hosted apps, as their makers document
// them. It learns every address from the server, and sends nothing to the app's own.
package oauthtest

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/modelcontextprotocol/go-sdk/oauthex"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey/passkeytest"
)

// App is a hosted app that names itself by a client ID metadata document.
type App struct {
	ID, Redirect string
	// More is added to its authorization request.
	More url.Values

	HTTP *http.Client
	// Code and the tokens are the latest.
	Code         string
	AccessToken  string `json:"access_token"`
	RefreshToken string `json:"refresh_token"`

	resource string
	server   oauthex.AuthServerMeta
}

// Claude is claude.ai, with Desktop and the phone apps.
func Claude(client *http.Client) *App {
	return &App{HTTP: client, ID: "https://claude.ai/oauth/mcp-oauth-client-metadata", Redirect: "https://claude.ai/api/mcp/auth_callback"}
}

// ChatGPT has this ID and redirect for a server that sends iss.
func ChatGPT(client *http.Client) *App {
	return &App{
		HTTP: client, ID: "https://chatgpt.com/oauth/client.json", Redirect: "https://chatgpt.com/connector_platform_oauth_redirect",
		More: url.Values{"ui_locales": {"de-DE"}},
	}
}

// Connect goes from an address that was pasted to tokens. The owner is signed in, and has the pages at pages.
func (a *App) Connect(endpoint string, owner *passkeytest.Browser, pages string) error {
	if err := a.discover(endpoint); err != nil {
		return err
	}
	verifier, state := rand.Text()+rand.Text(), rand.Text()
	challenge := sha256.Sum256([]byte(verifier))
	query := url.Values{
		"response_type": {"code"}, "client_id": {a.ID}, "redirect_uri": {a.Redirect}, "state": {state}, "resource": {a.resource},
		"code_challenge": {base64.RawURLEncoding.EncodeToString(challenge[:])}, "code_challenge_method": {"S256"},
		"scope": {strings.Join(a.server.ScopesSupported, " ")},
	}
	owner.Open(pages+"/apps").Press("connect", "").Shows(endpoint)
	owner.Open(a.server.AuthorizationEndpoint+"?"+query.Encode()+"&"+a.More.Encode()).Press("decision", "allow")
	if strings.Contains(owner.HTML, `id="passkey"`) {
		owner.Confirm()
	}
	redirect, rawAnswer, _ := strings.Cut(owner.Link("back"), "?")
	answer, _ := url.ParseQuery(rawAnswer)
	if owner.Err != nil {
		return owner.Err
	}
	if a.Code = answer.Get("code"); redirect != a.Redirect || answer.Get("state") != state || answer.Get("iss") != a.server.Issuer {
		return fmt.Errorf("the owner was led to %s with %v", redirect, answer)
	}
	return a.getTokens(url.Values{"grant_type": {"authorization_code"}, "code": {a.Code}, "code_verifier": {verifier}, "redirect_uri": {a.Redirect}})
}

// discover checks all that the apps need in order to use their documents.
func (a *App) discover(endpoint string) error {
	reply, err := a.HTTP.Post(endpoint, "application/json", strings.NewReader(`{"jsonrpc":"2.0","id":0,"method":"initialize","params":{}}`))
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	challenges, err := oauthex.ParseWWWAuthenticate(reply.Header.Values("WWW-Authenticate"))
	if err != nil || reply.StatusCode != http.StatusUnauthorized || len(challenges) != 1 {
		return fmt.Errorf("HTTP %d with %v is no challenge", reply.StatusCode, reply.Header)
	}
	var protected oauthex.ProtectedResourceMetadata
	if err := a.ask(challenges[0].Params["resource_metadata"], nil, &protected); err != nil {
		return err
	}
	if a.resource = protected.Resource; a.resource != endpoint || len(protected.AuthorizationServers) == 0 {
		return fmt.Errorf("the metadata of %s is %+v", endpoint, protected)
	}
	issuer := protected.AuthorizationServers[0]
	u, err := url.Parse(issuer)
	if err != nil {
		return err
	}
	u.Path = "/.well-known/oauth-authorization-server" + u.Path
	if err := a.ask(u.String(), nil, &a.server); err != nil {
		return err
	}
	if s := a.server; s.Issuer != issuer || !s.ClientIDMetadataDocumentSupported || !s.AuthorizationResponseIssParameterSupported ||
		!slices.Contains(s.TokenEndpointAuthMethodsSupported, "none") || !slices.Contains(s.CodeChallengeMethodsSupported, "S256") {
		return fmt.Errorf("the metadata of %s is %+v", issuer, s)
	}
	return nil
}

// Refresh replaces the tokens.
func (a *App) Refresh() error {
	return a.getTokens(url.Values{"grant_type": {"refresh_token"}, "refresh_token": {a.RefreshToken}})
}

func (a *App) getTokens(form url.Values) error {
	form.Set("client_id", a.ID)
	form.Set("resource", a.resource)
	var tokens App
	err := a.ask(a.server.TokenEndpoint, form, &tokens)
	if err == nil {
		a.AccessToken, a.RefreshToken = tokens.AccessToken, tokens.RefreshToken
	}
	return err
}

// ask posts a form, or with none it gets.
func (a *App) ask(address string, form url.Values, into any) (err error) {
	var reply *http.Response
	if form == nil {
		reply, err = a.HTTP.Get(address)
	} else {
		reply, err = a.HTTP.PostForm(address, form)
	}
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	if reply.StatusCode != http.StatusOK {
		return fmt.Errorf("%s: HTTP %d", address, reply.StatusCode)
	}
	return json.NewDecoder(reply.Body).Decode(into)
}
