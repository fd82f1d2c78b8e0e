package oauth

import (
	"net/http"
	"slices"
)

// revoke ends the whole grant, by either kind of token. An unknown token is no error, and gets no answer of its own.
func (s *Server) revoke(r *http.Request, body []byte) (any, *failure) {
	form, failed := readForm(r, body)
	if failed != nil || form.Get("token") == "" {
		return nil, badRequest("invalid_request", "The body must be a URL-encoded form with one token.")
	}
	s.memory.mu.Lock()
	defer s.memory.mu.Unlock()
	switch g := s.stored(form.Get("token")); {
	case g == nil:
		return nil, nil
	case !g.isFor(form):
		return nil, badRequest("invalid_grant", "The token belongs to another client_id.")
	default:
		return struct{}{}, s.refuseAndEnd(g.id, "revoked", nil)
	}
}

// stored finds the grant of a token, also one whose end is not yet written.
func (s *Server) stored(token string) *grant {
	hash, id := hashOf(token), ""
	if refreshShape.MatchString(token) {
		id = refreshToken(token).grantID()
	}
	for _, grants := range []map[string]*grant{s.live().byID, s.memory.undeleted} {
		for _, g := range grants {
			if g.id == id || slices.ContainsFunc(g.Pairs, func(p pair) bool { return p.Access == hash }) {
				return g
			}
		}
	}
	return nil
}
