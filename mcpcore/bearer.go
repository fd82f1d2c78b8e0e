package mcpcore

import (
	"net/http"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

// caller is who sent a request, under the config of the handler that took it.
type caller struct {
	auth.Principal
	handler *Handler
	// bearer is empty for a payment that the owner has approved.
	bearer  string
	arrived time.Time
}

func (h *Handler) newGuard() *auth.Guard {
	memory := &h.state.bearers
	var kind auth.Authenticator = auth.Passthrough{Memory: memory, Rights: &h.config.Rights, Hibiscus: h.hibiscus}
	if !h.config.Passthrough {
		kind = auth.Tokens(memory, append([]policy.Client{h.config.Rights}, h.config.Clients...))
	}
	return &auth.Guard{Kinds: []auth.Authenticator{kind}, Trail: h.trail}
}

func (c *caller) hibiscus() *hibiscus.Client {
	if c.handler.config.Passthrough {
		return c.handler.hibiscus.WithPassword(c.bearer)
	}
	return c.handler.hibiscus.WithPassword(c.handler.config.Password)
}

// authenticate checks a request's bearer. open is the session that it names, if that is open.
func (h *Handler) authenticate(w http.ResponseWriter, r *http.Request, open *session) (*caller, *refusal) {
	c := &caller{handler: h, arrived: time.Now(), bearer: auth.Bearer(headerOf(r, "Authorization"))}
	attempt := auth.Attempt{Bearer: c.bearer, Address: h.config.ClientIP(r)}
	if open != nil {
		attempt.Session = open.principal
	}
	var refused *auth.Refusal
	if c.Principal, refused = h.guard.Check(r.Context(), attempt); refused == nil {
		return c, nil
	}
	words := refused.Message
	switch refused.Status {
	case http.StatusTooManyRequests:
		w.Header().Set("Retry-After", "60")
	case http.StatusUnauthorized:
		w.Header().Set("WWW-Authenticate", h.challenge(r.URL.Path, c.bearer != ""))
		secret := "the token that the owner of this server gave you"
		if h.config.Passthrough {
			secret = "Hibiscus's master password"
		}
		words += ` Send the header "Authorization: Bearer SECRET", where SECRET is ` + secret + "."
	}
	return nil, &refusal{status: refused.Status, words: words}
}
