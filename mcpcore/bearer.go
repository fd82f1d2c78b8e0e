package mcpcore

import (
	"context"
	"errors"
	"net/http"
	"strings"
	"time"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

const (
	maxBearer = 1024
	// passwordCheckTimeout and the longest call together stay under a client's minute.
	passwordCheckTimeout = 5 * time.Second
)

// caller is who sent a request, under the config of the handler that took it.
type caller struct {
	handler *Handler
	client  *policy.Client
	bearer  string
	id      bearerID
	arrived time.Time
}

func (c *caller) hibiscus() *hibiscus.Client {
	if c.handler.config.passthrough() {
		return c.handler.hibiscus.WithPassword(c.bearer)
	}
	return c.handler.hibiscus.WithPassword(c.handler.config.Password)
}

// bearerOf allows inner spaces and umlauts, since the bearer may be a password.
func bearerOf(r *http.Request) string {
	header := strings.TrimSpace(r.Header.Get("Authorization"))
	gap := strings.IndexAny(header, " \t")
	if gap < 0 || !strings.EqualFold(header[:gap], "Bearer") {
		return ""
	}
	bearer := header[gap:]
	if !utf8.ValidString(bearer) { // JavaScript clients send headers as ISO-8859-1
		bearer, _ = charmap.ISO8859_1.NewDecoder().String(bearer)
	}
	return strings.TrimSpace(bearer)
}

// authenticate runs on every request, so that a session never has older rights
// than the config. open is the session that the request names, if it is open.
func (h *Handler) authenticate(r *http.Request, open *session) (*caller, *refusal) {
	bearer := bearerOf(r)
	switch {
	case bearer == "":
		return nil, h.refuseBearer(r, "missing", "", "No bearer was sent.")
	case len(bearer) > maxBearer:
		return nil, h.refuseBearer(r, "wrong", "", "The bearer is longer than 1024 bytes.")
	}
	c := &caller{handler: h, arrived: time.Now(), bearer: bearer, id: h.state.bearerID(bearer, h.config.passthrough())}
	c.client = h.holderOf(policy.Hash(bearer))
	switch {
	case open != nil && !open.bearer.equal(c.id):
		return nil, h.refuseBearer(r, "other_session", "", "This session was opened with another bearer.")
	case open != nil && c.client == nil:
		return nil, h.refuseBearer(r, "wrong", "", "The bearer is no longer valid.")
	case open == nil && (c.client == nil || !c.client.Named()): // a named token is too long to guess
		if refusal := h.admit(r, c); refusal != nil {
			return nil, refusal
		}
	}
	if c.client.Expired(hibiscus.DateOf(time.Now())) {
		return nil, h.refuseBearer(r, "expired", c.client.Name, "The token has expired; the owner can make a new one.")
	}
	return c, nil
}

// holderOf gives the client that a token belongs to, or nil. In passthrough
// mode any token may be the password.
func (h *Handler) holderOf(token policy.TokenHash) (holder *policy.Client) {
	if h.config.passthrough() {
		return &h.config.Rights
	}
	for _, client := range h.holders {
		if client.Holds(token) {
			holder = client
		}
	}
	return holder
}

// admit decides on a bearer that comes without an open session and could be a guess.
func (h *Handler) admit(r *http.Request, c *caller) *refusal {
	throttle, passthrough := &h.state.throttle, h.config.passthrough()
	address, verdict := h.config.ClientIP(r), mayTry
	fromHere, lately := throttle.wasAccepted(address, c.id)
	if !fromHere {
		verdict = throttle.try(address, c.id)
	}
	if verdict == tooManyTries {
		h.noteRefusedBearer(r, "throttled", "")
		return &refusal{http.StatusTooManyRequests, "Too many wrong bearers came from this address. Try again in a minute."}
	}

	right := c.client != nil
	if passthrough && !lately {
		var err error
		if right, err = c.passwordIsRight(r.Context(), verdict); err != nil {
			throttle.withdraw(address, c.id)
			return &refusal{http.StatusServiceUnavailable, "The bearer cannot be checked. " + err.Error()}
		}
	}
	if !right {
		throttle.refuse(address, c.id)
		return h.refuseBearer(r, "wrong", "", "The bearer is wrong.")
	}
	throttle.accept(address, c.id, !lately)
	return nil
}

func (c *caller) passwordIsRight(ctx context.Context, verdict verdict) (bool, error) {
	if verdict == knownWrong {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, passwordCheckTimeout)
	defer cancel()
	_, err := c.hibiscus().Accounts(ctx)
	switch {
	case errors.Is(err, hibiscus.ErrPassword):
		return false, nil
	case err == nil, errors.Is(err, hibiscus.ErrNotShared), errors.Is(err, hibiscus.ErrRefused):
		return true, nil // Hibiscus checks the password before it says either
	}
	return false, err
}

func (h *Handler) refuseBearer(r *http.Request, reason, client, words string) *refusal {
	h.noteRefusedBearer(r, reason, client)
	secret := "the token that the owner of this server gave you"
	if h.config.passthrough() {
		secret = "Hibiscus's master password"
	}
	return &refusal{http.StatusUnauthorized, words + ` Send the header "Authorization: Bearer SECRET", where SECRET is ` + secret + "."}
}

func (h *Handler) noteRefusedBearer(r *http.Request, reason, client string) {
	h.trail.Write(audit.Record{Event: "bearer", Outcome: reason, Client: client, ClientIP: h.config.ClientIP(r)})
}
