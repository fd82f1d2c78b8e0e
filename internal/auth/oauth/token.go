package oauth

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

var (
	grantTypes    = []string{"authorization_code", "refresh_token"}
	verifierShape = regexp.MustCompile(`^[\w.~-]{43,128}$`)

	badCode    = badRequest("invalid_grant", "The code is unknown, used or expired, or not for this client_id, redirect_uri and code_verifier.")
	badRefresh = badRequest("invalid_grant", "The refresh token is not valid. The owner can connect the app again.")
	// notStored must never be invalid_grant, on which a client forgets its tokens.
	notStored = &failure{http.StatusServiceUnavailable, "temporarily_unavailable", "The server cannot write to its storage. Try again."}
)

// code is a consent on its way to the app. A restart ends it.
type code struct {
	Request
	until time.Time
	// grant is what it gave, once it is used.
	grant string
}

type tokenReply struct {
	AccessToken  string `json:"access_token"`
	TokenType    string `json:"token_type"`
	ExpiresIn    int    `json:"expires_in"`
	RefreshToken string `json:"refresh_token"`
	Scope        string `json:"scope"`
}

// readForm takes the body alone, since an access log may keep the query.
func readForm(r *http.Request, body []byte) (url.Values, *failure) {
	form, err := url.ParseQuery(string(body))
	if err != nil || repeats(form) {
		return nil, badRequest("invalid_request", "The body must be a URL-encoded form that repeats no parameter.")
	}
	if user, _, ok := r.BasicAuth(); ok && form.Get("client_id") == "" { // some libraries send it so, with an empty secret
		id, _ := url.QueryUnescape(user)
		form.Set("client_id", id)
	}
	return form, nil
}

func (s *Server) token(r *http.Request, body []byte) (any, *failure) {
	form, failed := readForm(r, body)
	if failed != nil {
		return nil, failed
	}
	if s.foreign(form) {
		return nil, badRequest("invalid_target", "resource must be "+s.Resource())
	}
	s.memory.mu.Lock()
	defer s.memory.mu.Unlock()
	switch form.Get("grant_type") {
	case "authorization_code":
		return s.exchange(form)
	case "refresh_token":
		return s.refresh(form)
	case "":
		return nil, badRequest("invalid_request", "grant_type is missing from the URL-encoded form in the body.")
	}
	return nil, badRequest("unsupported_grant_type", "grant_type must be authorization_code or refresh_token.")
}

func (s *Server) exchange(form url.Values) (any, *failure) {
	now, c := time.Now(), s.memory.codes[policy.Hash(form.Get("code"))]
	verifier, redirect := form.Get("code_verifier"), form.Get("redirect_uri")
	proof := sha256.Sum256([]byte(verifier))
	if c == nil || !now.Before(c.until) || form.Get("client_id") != c.App.ID || redirect != "" && redirect != c.redirect ||
		!verifierShape.MatchString(verifier) || base64.RawURLEncoding.EncodeToString(proof[:]) != c.challenge {
		return nil, badCode
	}
	if c.grant != "" {
		return nil, s.refuseAndEnd(c.grant, "replayed", badCode)
	}
	client := s.rights(c.owner, c.Client.Name)
	if client == nil {
		return nil, badCode
	}

	token := firstRefreshToken()
	g := &grant{
		Version: storage.Version, Resource: s.Resource(), Owner: c.owner, Client: client.Name, App: c.App, Passkey: c.Passkey,
		Connected: now.UTC().Truncate(time.Second), LastUsed: now.UTC().Truncate(time.Second), Pairs: []pair{token.pair("", now)},
		id: token.grantID(), used: usedAt(now),
	}
	if s.write(g) != nil {
		s.memory.undeleted[g.id] = g // it may be there all the same
		return nil, notStored
	}
	c.grant = g.id
	s.config.Trail.Write(g.record("connected"))
	return reply(token, g, client, now), nil
}

func (s *Server) refresh(form url.Values) (any, *failure) {
	now, token := time.Now(), refreshToken(form.Get("refresh_token"))
	if !refreshShape.MatchString(string(token)) {
		return nil, badRefresh
	}
	g := s.live().byID[token.grantID()]
	if g == nil || g.lapsed(now) {
		return nil, s.refuseAndEnd(token.grantID(), "lapsed", badRefresh)
	}
	client := s.rights(g.Owner, g.Client)
	if !g.isFor(form) || client == nil || client.Expired(hibiscus.DateOf(now)) {
		return nil, badRefresh
	}
	token, next := g.refreshed(token, now)
	switch {
	case next == nil:
		return nil, s.refuseAndEnd(g.id, "replayed", badRefresh)
	case next != g || g.unsure: // or a restart could take the token that we answer for a used one
		if g.unsure = true; s.write(next) != nil {
			return nil, notStored
		}
		next.unsure = false
		next.used.at.Store(now.Unix())
		s.config.Trail.Write(g.record("refreshed"))
	}
	return reply(token, next, client, now), nil
}

// isFor passes a form without a client_id, which is no secret and would prove nothing.
func (g *grant) isFor(form url.Values) bool {
	id := form.Get("client_id")
	return id == "" || id == g.App.ID
}

// refuseAndEnd gives the refusal only once the storage no longer has the grant.
func (s *Server) refuseAndEnd(id, outcome string, refusal *failure) *failure {
	var err error
	if g := s.live().byID[id]; g != nil {
		err = s.end(g, outcome)
	} else {
		err = s.delete(id)
	}
	if err != nil {
		return notStored
	}
	return refusal
}

// reply names the client's scopes, whatever was asked for: the owner has chosen them.
func reply(token refreshToken, g *grant, client *policy.Client, now time.Time) tokenReply {
	var scopes []string
	for _, scope := range client.Scopes {
		scopes = append(scopes, string(scope))
	}
	return tokenReply{
		AccessToken: token.accessToken(), TokenType: "Bearer", RefreshToken: string(token),
		ExpiresIn: max(1, int(g.newest().Issued.Add(accessLife).Sub(now).Seconds())),
		Scope:     strings.Join(append(scopes, offlineAccess), " "),
	}
}
