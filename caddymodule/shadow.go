package caddymodule

import (
	"encoding/json"
	"errors"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp"
)

var errShadowed = errors.New("hibiscus_mcp is given twice for the same requests, so the second would never get one; merge the two, or give each a path such as: hibiscus_mcp /other/mcp")

// refuseShadowed looks for a handler whose limits would only seem to hold. A
// Caddyfile directive cannot see its siblings, so it reads the routes around the
// handler that is being provisioned: its own and the later ones are still JSON.
func refuseShadowed(ctx caddy.Context) error {
	var routes caddyhttp.RouteList
	if server, ok := ctx.Value(caddyhttp.ServerCtxKey).(*caddyhttp.Server); ok {
		routes = server.Routes
	}
	for _, module := range ctx.Modules() {
		if subroute, ok := module.(*caddyhttp.Subroute); ok {
			routes = subroute.Routes
		}
	}
	var always reach // what the routes without a matcher take
	for _, route := range routes {
		taken := always
		for _, raw := range route.HandlersRaw {
			var h struct {
				Handler        string
				AnyPath        bool `json:"any_path"`
				FixedPathsOnly bool `json:"fixed_paths_only"`
			}
			if json.Unmarshal(raw, &h) != nil || h.Handler != directive || h.FixedPathsOnly {
				continue
			}
			if taken.anyPath || taken.mcp && !h.AnyPath {
				return errShadowed
			}
			taken = reach{mcp: true, anyPath: h.AnyPath}
		}
		if len(route.MatcherSets)+len(route.MatcherSetsRaw) == 0 && route.Group == "" {
			always = taken
		}
	}
	return nil
}

// reach is which paths the earlier handlers take.
type reach struct{ mcp, anyPath bool }
