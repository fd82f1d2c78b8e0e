package oauth

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"errors"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

const (
	maxClientID = 1024
	// shortClientID is a length that clients are known to keep.
	shortClientID = 600
	maxRedirects  = 20
	maxRedirect   = 512
	maxAppName    = 60
)

// Source says who vouches for an app's name.
type Source string

// The sources.
const (
	// BuiltIn is an app whose document we carry.
	BuiltIn Source = "built_in"
	// Document is an app that names itself in a document at its ID.
	Document Source = "document"
	// Registered is an app that has named itself, and could be anyone.
	Registered Source = "registered"
)

// App is an OAuth client. "Client" is our word for a set of rights.
type App struct {
	ID     string `json:"client_id"`
	Name   string `json:"name"`
	Source Source `json:"source"`
	// Host is where the code was sent, and empty for a program on the owner's device.
	Host string `json:"redirect_host,omitempty"`

	// redirects are URLs, or in a registration perhaps their digests.
	redirects []string
}

// Verified reports whether the name can be trusted. Any program on the
// owner's device can claim the ID of one that listens on loopback.
func (a App) Verified() bool { return a.Source == BuiltIn && a.Host != "" }

var onLoopback = []string{"http://localhost/callback", "http://127.0.0.1/callback"}

// builtIn spares the known apps a fetch, which can meet a bot check.
var builtIn = []App{
	{ID: "https://claude.ai/oauth/mcp-oauth-client-metadata", Name: "Claude", redirects: []string{"https://claude.ai/api/mcp/auth_callback"}},
	{ID: "https://claude.ai/oauth/claude-code-client-metadata", Name: "Claude Code", redirects: onLoopback},
	{ID: "https://chatgpt.com/oauth/client.json", Name: "ChatGPT", redirects: []string{"https://chatgpt.com/connector_platform_oauth_redirect"}},
	{ID: "https://chatgpt.com/oauth/codex/client.json", Name: "Codex", redirects: onLoopback},
	{ID: "https://vscode.dev/oauth/client-metadata.json", Name: "Visual Studio Code", redirects: []string{"http://127.0.0.1/", "https://vscode.dev/redirect"}},
}

// findApp may fetch a document, so only a signed-in owner may cause it.
func (s *Server) findApp(ctx context.Context, id string) (App, error) {
	for _, app := range builtIn {
		if app.ID == id {
			app.Source = BuiltIn
			return app, nil
		}
	}
	switch {
	case len(id) > maxClientID:
		return App{}, errors.New("client_id is longer than 1024 characters")
	case strings.HasPrefix(id, "https://"):
		return s.fetchApp(ctx, id)
	}
	return s.unseal(id)
}

// newApp keeps the redirects that we accept.
func newApp(name string, source Source, redirects []string) (App, error) {
	app := App{Name: plainName(name), Source: source}
	for _, redirect := range redirects {
		if parseRedirect(redirect) != nil && !slices.Contains(app.redirects, redirect) {
			app.redirects = append(app.redirects, redirect)
		}
	}
	if len(app.redirects) == 0 {
		return app, errors.New("redirect_uris needs an https URL, or an http one on localhost, of at most 512 characters and without a fragment")
	}
	return app, nil
}

// plainName keeps what can be shown on one line.
func plainName(name string) string {
	letters := slices.DeleteFunc([]rune(strings.Join(strings.Fields(name), " ")), func(r rune) bool { return !unicode.IsPrint(r) })
	return strings.Join(strings.Fields(string(letters[:min(len(letters), maxAppName)])), " ")
}

// parsePlainURL gives nil for a URL that a browser could read otherwise than we
// do, or whose host could pass for another.
func parsePlainURL(text string) *url.URL {
	u, err := url.Parse(text)
	if err != nil || u.Hostname() == "" || u.User != nil ||
		strings.ContainsFunc(text+u.Host, func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`#\"'<>`, r) }) {
		return nil
	}
	return u
}

// parseRedirect gives nil for an address that we send no code to.
func parseRedirect(text string) *url.URL {
	u := parsePlainURL(text)
	if u == nil || len(text) > maxRedirect || u.Scheme != "https" && (u.Scheme != "http" || !isLoopback(u)) {
		return nil
	}
	return u
}

// accepts wants the very text, but for the port on loopback, which a program picks when it runs.
func (a App) accepts(redirect string) bool {
	return parseRedirect(redirect) != nil &&
		(slices.Contains(a.redirects, digestOf(redirect)) ||
			slices.ContainsFunc(a.redirects, func(own string) bool { return withoutLoopbackPort(own) == withoutLoopbackPort(redirect) }))
}

// digestOf has 96 bits.
func digestOf(redirect string) string {
	sum := sha256.Sum256([]byte(withoutLoopbackPort(redirect)))
	return base64.RawURLEncoding.EncodeToString(sum[:12])
}

func withoutLoopbackPort(redirect string) string {
	if u := parseRedirect(redirect); u != nil && isLoopback(u) {
		return strings.Replace(redirect, u.Host, strings.TrimSuffix(u.Host, ":"+u.Port()), 1)
	}
	return redirect
}
