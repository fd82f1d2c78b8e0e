package mcpcore

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

// parseOrigins gives each origin as a browser spells it.
func parseOrigins(texts []string) (origins []string, err error) {
	for _, text := range texts {
		origin := strings.TrimSuffix(strings.ToLower(strings.TrimSpace(text)), "/")
		u, err := url.Parse(origin)
		if err != nil || u.Hostname() == "" || origin != u.Scheme+"://"+u.Host || strings.ContainsFunc(origin, func(r rune) bool { return r == '*' || r > '~' }) {
			return nil, wrong("Origins", "each must be a scheme and a host in ASCII, with no path or wildcard, such as http://localhost:6274")
		}
		defaultPort := map[string]string{"http": ":80", "https": ":443"}[u.Scheme]
		origins = append(origins, strings.TrimSuffix(origin, defaultPort))
	}
	return origins, nil
}

// checkOrigin lets the listed pages call from a browser, and no others. With
// none listed it does nothing: without CORS, a browser cannot send a bearer.
func (h *Handler) checkOrigin(w http.ResponseWriter, r *http.Request) (preflight bool, refused *refusal) {
	if len(h.origins) == 0 {
		return false, nil
	}
	header, origin := w.Header(), r.Header.Get("Origin")
	header.Add("Vary", "Origin")
	if origin == "" {
		return false, nil
	}
	if !slices.Contains(h.origins, origin) {
		return false, &refusal{status: http.StatusForbidden, words: "This page's origin is not among those that the owner has allowed."}
	}
	header.Set("Access-Control-Allow-Origin", origin)
	header.Set("Access-Control-Expose-Headers", "Mcp-Session-Id, WWW-Authenticate, Retry-After")
	if r.Method != http.MethodOptions {
		return false, nil
	}
	header.Set("Access-Control-Allow-Methods", "GET, POST, DELETE")
	header.Set("Access-Control-Allow-Headers", cmp.Or(r.Header.Get("Access-Control-Request-Headers"), "Authorization, Content-Type"))
	header.Set("Access-Control-Max-Age", "600")
	w.WriteHeader(http.StatusNoContent)
	return true, nil
}
