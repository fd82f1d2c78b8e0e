package oauth

import (
	"context"
	"errors"
	"maps"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

const (
	// AuthorizePage is the authorization endpoint, below the owner's pages, so that their sign-in covers it.
	AuthorizePage = "authorize"
	// AppsPage is where owners see and end the grants.
	AppsPage = "apps"

	awaitFor  = 10 * time.Minute
	codeLife  = 5 * time.Minute
	maxQuery  = 8 << 10
	maxGrants = 100
)

var (
	// ErrNotAwaited is for a request that the owner has not started, such as a stranger's link.
	ErrNotAwaited = errors.New("no app is awaited")
	// ErrTooMany is for an app beyond the limit.
	ErrTooMany = errors.New("100 apps are connected")

	challengeShape = regexp.MustCompile(`^[\w-]{43}$`)
)

// awaited is an owner's "Connect an app".
type awaited struct {
	client string
	until  time.Time
}

// Await lets an owner connect one app as a client, for ten minutes. An empty client takes that back.
func (s *Server) Await(owner, client string) error {
	s.memory.mu.Lock()
	defer s.memory.mu.Unlock()
	delete(s.memory.awaited, owner)
	switch {
	case client == "":
		return nil
	case s.rights(owner, client) == nil:
		return ErrNotAwaited
	case len(s.Connections()) >= maxGrants:
		return ErrTooMany
	}
	s.memory.awaited[owner] = awaited{client, time.Now().Add(awaitFor)}
	s.config.Trail.Write(audit.Record{Event: "app", Outcome: "awaited", Client: client, Owner: owner})
	return nil
}

// Interrupt ends all of an owner's connecting that is under way.
func (s *Server) Interrupt(owner string) {
	s.memory.mu.Lock()
	defer s.memory.mu.Unlock()
	s.memory.forget(func(name string) bool { return name == owner })
}

func (m *Memory) forget(chosen func(owner string) bool) {
	maps.DeleteFunc(m.awaited, func(owner string, _ awaited) bool { return chosen(owner) })
	maps.DeleteFunc(m.codes, func(_ policy.TokenHash, c *code) bool { return c.grant == "" && chosen(c.owner) })
}

// Awaited gives the client as which an owner can connect an app now, or nil.
func (s *Server) Awaited(owner string) (client *policy.Client, until time.Time) {
	s.memory.mu.Lock()
	defer s.memory.mu.Unlock()
	return s.awaitedBy(owner)
}

func (s *Server) awaitedBy(owner string) (*policy.Client, time.Time) {
	if a := s.memory.awaited[owner]; time.Now().Before(a.until) {
		return s.rights(owner, a.client), a.until
	}
	return nil, time.Time{}
}

// Request is an authorization request that waits for consent.
type Request struct {
	App    App
	Client *policy.Client
	// Passkey is for the page to set: the id of the one that has confirmed the request.
	Passkey string

	owner, redirect, state, challenge string
}

// Fault is what is wrong with an authorization request.
type Fault struct {
	Description string
	// Back tells the app, and is empty if the app or its redirect is in doubt. Anyone
	// can register a redirect, so only the owner's click may lead there.
	Back string
	// Host is that of Back.
	Host string
}

func (f *Fault) Error() string { return f.Description }

// Authorize reads the query of a request that a signed-in owner has opened.
// Its error is [ErrNotAwaited] or a [Fault].
func (s *Server) Authorize(ctx context.Context, owner, rawQuery string) (*Request, error) {
	r := &Request{owner: owner}
	if r.Client, _ = s.Awaited(owner); r.Client == nil {
		s.config.Trail.Write(audit.Record{Event: "app", Outcome: "not_awaited", Owner: owner})
		return nil, ErrNotAwaited
	}
	refuse := func(code, description string) (*Request, error) {
		s.config.Trail.Write(audit.Record{Event: "app", Outcome: "refused", Cause: code, Client: r.Client.Name, Owner: owner})
		fault := &Fault{Description: description}
		if r.redirect != "" {
			fault.Host = parseRedirect(r.redirect).Host
			fault.Back = s.back(r, url.Values{"error": {code}, "error_description": {description}})
		}
		return nil, fault
	}

	query, err := url.ParseQuery(rawQuery)
	if len(rawQuery) > maxQuery || err != nil || repeats(query) {
		return refuse("invalid_request", "the query is malformed, repeats a parameter or is larger than 8 KiB")
	}
	if r.App, err = s.findApp(ctx, query.Get("client_id")); err != nil {
		return refuse("invalid_client", err.Error())
	}
	redirect := query.Get("redirect_uri")
	if redirect == "" && len(r.App.redirects) == 1 {
		redirect = r.App.redirects[0]
	}
	if !r.App.accepts(redirect) {
		return refuse("invalid_redirect_uri", "redirect_uri is not one of the app's own")
	}
	r.redirect, r.state, r.challenge = redirect, query.Get("state"), query.Get("code_challenge")
	if u := parseRedirect(redirect); !isLoopback(u) {
		r.App.Host = strings.ToLower(u.Host)
	}
	switch {
	case query.Get("response_type") != "code":
		return refuse("unsupported_response_type", "response_type must be code")
	case query.Get("code_challenge_method") != "S256" || !challengeShape.MatchString(r.challenge):
		return refuse("invalid_request", "PKCE is required: send code_challenge, and code_challenge_method S256")
	case s.foreign(query):
		return refuse("invalid_target", "resource must be "+s.Resource())
	}
	return r, nil
}

// repeats lets only resource be given twice, as RFC 8707 does.
func repeats(values url.Values) bool {
	for name, list := range values {
		if len(list) > 1 && name != "resource" {
			return true
		}
	}
	return false
}

// foreign reports whether a request names a resource other than ours.
// The bare origin stands for its /mcp, whose metadata is served at the root too.
func (s *Server) foreign(values url.Values) bool {
	ours := []string{s.Resource()}
	if issuerPath(s.config.Resource.Path) == "" {
		ours = append(ours, s.issuer)
	}
	return slices.ContainsFunc(values["resource"], func(resource string) bool {
		if u, err := url.Parse(resource); err == nil { // as a user may have typed it
			u.Host = strings.TrimSuffix(strings.ToLower(u.Host), map[string]string{"http": ":80", "https": ":443"}[u.Scheme])
			resource = u.String()
		}
		return resource != "" && !slices.Contains(ours, trimSlash(resource))
	})
}

// Allow connects the one app that was awaited, and gives the address that takes the code to it.
func (s *Server) Allow(r *Request) (back string, err error) {
	m := s.memory
	m.mu.Lock()
	defer m.mu.Unlock()
	if client, _ := s.awaitedBy(r.owner); client != r.Client {
		return "", ErrNotAwaited
	}
	delete(m.awaited, r.owner)
	maps.DeleteFunc(m.codes, func(_ policy.TokenHash, old *code) bool { return !time.Now().Before(old.until) })
	secret := newSecret()
	m.codes[policy.Hash(secret)] = &code{Request: *r, until: time.Now().Add(codeLife)}
	s.config.Trail.Write(r.Record("allowed"))
	return s.back(r, url.Values{"code": {secret}}), nil
}

// Deny gives the address that tells the app. The app that the owner meant can still come.
func (s *Server) Deny(r *Request) (back string) {
	s.config.Trail.Write(r.Record("denied"))
	return s.back(r, url.Values{"error": {"access_denied"}, "error_description": {"the owner did not connect this app"}})
}

// Record gives the audit record of a step of the request.
func (r *Request) Record(outcome string) audit.Record {
	return audit.Record{Event: "app", Outcome: outcome, Client: r.Client.Name, Owner: r.owner}
}

func (s *Server) back(r *Request, answer url.Values) string {
	answer.Set("iss", s.issuer)
	if r.state != "" {
		answer.Set("state", r.state)
	}
	if strings.Contains(r.redirect, "?") {
		return r.redirect + "&" + answer.Encode()
	}
	return r.redirect + "?" + answer.Encode()
}
