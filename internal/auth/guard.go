package auth

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// Guard decides on bearers under one config.
type Guard struct {
	// Kinds are asked in order. With none, nobody gets in.
	Kinds []Authenticator
	Trail *audit.Trail
}

// Attempt is a request as the Guard sees it.
type Attempt struct {
	Bearer, Address string
	// Session is who opened the session that the request names, if that is open.
	Session ID
}

// Refusal says why a bearer is not let in.
type Refusal struct {
	Status int
	// Reason is the word for log and metrics. It is empty if the bearer could not be checked.
	Reason, Message string
	client          string
}

func unauthorized(reason, message string) *Refusal {
	return &Refusal{Status: http.StatusUnauthorized, Reason: reason, Message: message}
}

func unchecked(err error) *Refusal {
	return &Refusal{Status: http.StatusServiceUnavailable, Message: "The bearer cannot be checked. " + err.Error()}
}

var wrongBearer = unauthorized("wrong", "The bearer is wrong.")

// Check runs on every request, so that a session never has older rights than the config.
func (g *Guard) Check(ctx context.Context, a Attempt) (Principal, *Refusal) {
	principal, refusal := g.check(ctx, a)
	if refusal == nil {
		Vouch(ctx)
		return principal, nil
	}
	if refusal.Reason != "" {
		g.Trail.Write(audit.Record{Event: "bearer", Outcome: refusal.Reason, Client: refusal.client, ClientIP: a.Address})
	}
	return Principal{}, refusal
}

func (g *Guard) check(ctx context.Context, a Attempt) (p Principal, refusal *Refusal) {
	switch {
	case a.Bearer == "":
		return p, unauthorized("missing", "No bearer was sent.")
	case len(a.Bearer) > policy.MaxBearer:
		return p, unauthorized("wrong", fmt.Sprintf("The bearer is longer than %d bytes.", policy.MaxBearer))
	}
	for _, kind := range g.Kinds {
		id, ours, err := kind.Identify(ctx, a.Bearer)
		if err != nil {
			return p, unchecked(err)
		}
		if ours {
			p = Principal{ID: id, Client: kind.Find(ctx, id)}
			return p, judge(ctx, kind, a, p)
		}
	}
	return p, wrongBearer
}

func judge(ctx context.Context, kind Authenticator, a Attempt, p Principal) *Refusal {
	if throttled, ok := kind.(guessable); ok && a.Session == "" {
		if refusal := throttled.admit(ctx, a, p); refusal != nil {
			return refusal
		}
	}
	switch {
	case a.Session != "" && p.ID != "" && p.ID != a.Session:
		return unauthorized("other_session", "This session was opened with another bearer.")
	case p.Client == nil:
		return unauthorized("wrong", "The bearer is no longer valid.")
	case p.expired():
		refusal := unauthorized("expired", "The token has expired; the owner can make a new one.")
		refusal.client = p.Client.Name
		return refusal
	}
	return nil
}

// Find gives a principal again, with the rights of today. It is false if there are none.
func (g *Guard) Find(ctx context.Context, id ID) (Principal, bool) {
	for _, kind := range g.Kinds {
		if p := (Principal{ID: id, Client: kind.Find(ctx, id)}); p.Client != nil && !p.expired() {
			return p, true
		}
	}
	return Principal{}, false
}

func (p Principal) expired() bool { return p.Client.Expired(hibiscus.DateOf(time.Now())) }

// Bearer reads an Authorization header. It allows inner spaces and umlauts,
// since the bearer may be a password.
func Bearer(header string) string {
	header = strings.TrimSpace(header)
	gap := strings.IndexAny(header, " \t")
	if gap < 0 || !strings.EqualFold(header[:gap], "Bearer") {
		return ""
	}
	return strings.TrimSpace(UTF8(header[gap:]))
}

// UTF8 reads a secret that is not UTF-8 as ISO-8859-1, in which JavaScript clients send headers.
func UTF8(secret string) string {
	if !utf8.ValidString(secret) {
		secret, _ = charmap.ISO8859_1.NewDecoder().String(secret)
	}
	return secret
}
