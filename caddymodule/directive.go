package caddymodule

import (
	"maps"

	"github.com/caddyserver/caddy/v2/caddyconfig"
	"github.com/caddyserver/caddy/v2/caddyconfig/httpcaddyfile"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
)

func init() {
	httpcaddyfile.RegisterDirective(directive, parseDirective)
	// After authentication, and before a site's catch-all.
	httpcaddyfile.RegisterDirectiveOrder(directive, httpcaddyfile.Before, "handle")
}

func parseDirective(h httpcaddyfile.Helper) ([]httpcaddyfile.ConfigValue, error) {
	h.Next()
	matchers, hasMatcher, err := h.MatcherToken()
	if err != nil {
		return nil, err
	}
	if hasMatcher {
		h.Delete()
	}
	h.Reset()
	byPath := matchers["path"] != nil || matchers["path_regexp"] != nil
	handler := &Handler{AnyPath: hasMatcher && (matchers == nil || byPath)}
	if err := handler.UnmarshalCaddyfile(h.Dispenser); err != nil {
		return nil, err
	}
	routes := h.NewRoute(matchers, handler)
	if handler.Approvals == nil || !byPath {
		return routes, nil
	}
	// The fixed paths may lie outside the matcher's, so they get a route of their
	// own. It keeps the matcher's other conditions, such as remote_ip.
	matchers = maps.Clone(matchers)
	delete(matchers, "path")
	delete(matchers, "path_regexp")
	handler.AnyPath, handler.FixedPathsOnly = false, true
	if public, err := owner.ParseURL(handler.Approvals.URL); err == nil && public.Path != "" && handler.TANHandler+handler.OAuth == "" {
		matchers["path"] = caddyconfig.JSON([]string{public.Path + "*"}, nil) // Caddy sorts routes by the length of their path
	}
	return append(routes, h.NewRoute(matchers, handler)...), nil
}
