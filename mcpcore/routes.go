package mcpcore

import (
	"net/http"
	"strings"
)

// route is served beside the MCP endpoint, at a path that links or a protocol fix.
type route struct {
	serves  func(path string) bool
	handler http.HandlerFunc
}

// addRoute adds a route. The first that serves a path gets it, before the endpoint.
func (h *Handler) addRoute(serves func(path string) bool, handler http.HandlerFunc) {
	h.routes = append(h.routes, route{serves, handler})
}

func (h *Handler) routeFor(r *http.Request) http.HandlerFunc {
	for _, route := range h.routes {
		if route.serves(r.URL.Path) {
			return route.handler
		}
	}
	return nil
}

// IsFixedPath reports whether a request is for anything but the MCP endpoint,
// such as the owner's pages. A router must pass these on with their whole path.
func (h *Handler) IsFixedPath(r *http.Request) bool { return h.routeFor(r) != nil }

// Serves reports whether a request is for this handler.
func (h *Handler) Serves(r *http.Request) bool {
	return h.IsFixedPath(r) || h.isEndpoint(r)
}

// IsApprovalPage reports whether a request is for one of the owner's pages.
func (h *Handler) IsApprovalPage(r *http.Request) bool {
	return h.approvals != nil && h.approvals.Serves(r.URL.Path)
}

// isEndpoint takes /mcp/ as it is: clients drop the body or the bearer on a redirect.
func (h *Handler) isEndpoint(r *http.Request) bool {
	if h.config.AnyPath { // a 401 here would send clients into OAuth
		return !strings.Contains(r.URL.Path, "/.well-known/") && r.URL.Path != "/healthz"
	}
	return r.URL.Path == "/mcp" || r.URL.Path == "/mcp/"
}

func (h *Handler) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	switch fixed := h.routeFor(r); {
	case fixed != nil:
		fixed(w, r)
	case h.isEndpoint(r):
		if refusal := h.serveMCP(w, r); refusal != nil {
			refusal.write(w)
		}
	default:
		http.NotFound(w, r)
	}
}
