package caddymodule

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"net/http"
	"net/url"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/modules/caddyhttp"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/doctor"
)

// This file reads the routes of an adapted Caddyfile, for doctor. It serves nothing.

// server is one of Caddy's, which may hold many sites.
type server struct {
	*caddyhttp.Server
	tls bool
}

func serversOf(config *caddy.Config) (servers []server) {
	var app caddyhttp.App
	_ = json.Unmarshal(config.AppsRaw["http"], &app) // it may have none
	for _, name := range slices.Sorted(maps.Keys(app.Servers)) {
		s := app.Servers[name]
		auto := cmp.Or(s.AutoHTTPS, new(caddyhttp.AutoHTTPSConfig))
		address, _ := caddy.ParseNetworkAddress(s.Listen[0])
		automatic := !auto.Disabled && int(address.StartPort) != cmp.Or(app.HTTPPort, caddyhttp.DefaultHTTPPort)
		named := slices.ContainsFunc(s.Routes, func(route caddyhttp.Route) bool {
			var hosts []string
			return len(route.MatcherSetsRaw) > 0 && json.Unmarshal(route.MatcherSetsRaw[0]["host"], &hosts) == nil && !slices.Contains(auto.Skip, hosts[0])
		})
		servers = append(servers, server{s, len(s.TLSConnPolicies) > 0 || automatic && named})
	}
	return servers
}

// step is what doctor needs to know of any of Caddy's handlers.
type step struct {
	Handler         string
	Routes          []caddyhttp.Route
	StripPathPrefix string `json:"strip_path_prefix"`
	// Rewrite is that of a reverse_proxy, which forward_auth is made of.
	Rewrite   json.RawMessage
	Providers map[string]struct{ Accounts []struct{ Username string } }
	AnyPath   bool `json:"any_path"`
	ours      *Handler
}

func stepsOf(route caddyhttp.Route) (steps []step) {
	for _, raw := range route.HandlersRaw {
		var s step
		if _ = json.Unmarshal(raw, &s); s.Handler == directive { // a plugin's fields may have other types
			_ = json.Unmarshal(raw, &s.ours)
			s.ours.AnyPath, s.ours.FixedPathsOnly = false, false // all that differs between the routes of one directive
		}
		steps = append(steps, s)
	}
	return steps
}

// block is one hibiscus_mcp block, and the servers that have it.
type block struct {
	*Handler
	servers []server
}

func blocksOf(servers []server) (blocks []block) {
	var search func(server, []caddyhttp.Route)
	search = func(in server, routes []caddyhttp.Route) {
		for _, route := range routes {
			for _, s := range stepsOf(route) {
				i := slices.IndexFunc(blocks, func(b block) bool { return reflect.DeepEqual(b.Handler, s.ours) })
				switch {
				case s.ours == nil:
					search(in, s.Routes)
				case i < 0:
					blocks = append(blocks, block{s.ours, []server{in}})
				case !slices.Contains(blocks[i].servers, in):
					blocks[i].servers = append(blocks[i].servers, in)
				}
			}
		}
	}
	for _, s := range servers {
		search(s, s.Routes)
	}
	return blocks
}

func (b block) listeners() (listeners []doctor.Listener) {
	for _, s := range b.servers {
		for _, listen := range s.Listen {
			if address, err := caddy.ParseNetworkAddress(listen); err == nil && address.StartPort > 0 {
				listeners = append(listeners, doctor.Listener{Host: address.Host, Port: strconv.Itoa(int(address.StartPort)), TLS: s.tls})
			}
		}
	}
	return listeners
}

// follow sends an imagined request for a path of the public URL through the routes.
func (b block) follow(public *url.URL, path string, toMCP bool) *doctor.Route {
	for _, s := range b.servers {
		t := trip{Route: doctor.Route{URL: public}, target: b.Handler, path: path, toMCP: toMCP}
		// HTTPS that is not ours ends at a proxy, which may call us by another name.
		t.anyHost = public.Scheme == "https" && !s.tls
		if t.pass(s.Routes, true); t.Arrives {
			return &t.Route
		}
	}
	return &doctor.Route{URL: public}
}

// trip takes a matcher that it cannot judge, such as client_ip, in the way that reports no fault.
type trip struct {
	doctor.Route
	target                *Handler
	path                  string
	toMCP, anyHost, ended bool
}

func (t *trip) pass(routes []caddyhttp.Route, sure bool) {
	taken := map[string]bool{}
	for _, route := range routes {
		may, must := t.matches(route.MatcherSetsRaw)
		if !may || taken[route.Group] {
			continue
		}
		taken[route.Group] = must && route.Group != ""
		for _, s := range stepsOf(route) {
			if t.take(s, sure && must); t.ended {
				return
			}
		}
		if t.ended = route.Terminal && sure && must; t.ended {
			return
		}
	}
}

func (t *trip) take(s step, sure bool) {
	switch {
	case reflect.DeepEqual(s.ours, t.target):
		// A proxy may take a prefix off the path, too.
		t.Arrives = !t.toMCP || s.AnyPath || t.path == "/mcp" || t.anyHost
		t.ended = t.Arrives
	case s.Handler == "subroute":
		t.pass(s.Routes, sure)
	case s.Handler == "rewrite" && sure:
		t.path = strings.TrimPrefix(t.path, s.StripPathPrefix)
	case s.Handler == "authentication" && len(s.Providers) == 1 && s.Providers["http_basic"].Accounts != nil:
		for _, account := range s.Providers["http_basic"].Accounts {
			t.Users = append(t.Users, account.Username)
		}
	case s.Handler == "authentication", s.Handler == "reverse_proxy" && s.Rewrite != nil:
		t.OtherSignIn = true
	case slices.Contains([]string{"static_response", "reverse_proxy", "error"}, s.Handler):
		t.ended = sure
	}
}

// matches tells whether any of the sets may match the request, and whether one must.
func (t *trip) matches(sets []caddy.ModuleMap) (may, must bool) {
	for _, set := range sets {
		allMay, allMust := true, true
		for name, raw := range set {
			may, must := t.matchesOne(name, raw)
			allMay, allMust = allMay && may, allMust && must
		}
		may, must = may || allMay, must || allMust
	}
	return may || sets == nil, must || sets == nil
}

func (t *trip) matchesOne(name string, raw json.RawMessage) (may, must bool) {
	var negated []caddy.ModuleMap
	switch {
	case name == "not" && json.Unmarshal(raw, &negated) == nil:
		may, must = t.matches(negated)
		return !must, !may
	case name == "path", name == "path_regexp", name == "host":
		ctx, cancel := caddy.NewContext(caddy.Context{Context: context.Background()})
		defer cancel()
		request := &http.Request{Host: t.URL.Host, URL: &url.URL{Path: t.path}}
		request = request.WithContext(context.WithValue(ctx, caddy.ReplacerCtxKey, caddy.NewReplacer()))
		if matcher, err := ctx.LoadModuleByID("http.matchers."+name, raw); err == nil {
			must, _ = matcher.(caddyhttp.RequestMatcherWithError).MatchWithError(request)
			return must || name == "host" && t.anyHost, must
		}
	}
	return true, false
}
