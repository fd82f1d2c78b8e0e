package caddymodule

import (
	"cmp"
	"errors"
	"net/http"
	"regexp"
	"strings"

	"github.com/caddyserver/caddy/v2"
)

// ownerPlaceholder lists what an authentication can have set. A query, a cookie
// or a variable of the environment proves nobody's identity.
var ownerPlaceholder = regexp.MustCompile(`^\{(http\.(?:auth\.user|request\.header|reverse_proxy\.header|request\.tls\.client|vars)\.[\w.-]+)\}$`)

// signedInBy gives the function that tells who has signed in, or "".
func signedInBy(ownerFrom string) (func(*http.Request) string, error) {
	parts := ownerPlaceholder.FindStringSubmatch(cmp.Or(strings.TrimSpace(ownerFrom), "{http.auth.user.id}"))
	if parts == nil {
		return nil, errors.New("owner_from: must be one placeholder that Caddy's authentication sets, such as {http.auth.user.id}, or {header.Remote-User} with forward_auth")
	}
	key := parts[1]
	// Any visitor can send a request header, so we read what forward_auth got
	// from the single sign-on, which is absent if that did not run.
	for _, prefix := range []string{"http.request.header.", "http.reverse_proxy.header."} {
		if header, ok := strings.CutPrefix(parts[1], prefix); ok {
			key = "http.reverse_proxy.header." + http.CanonicalHeaderKey(header)
		}
	}
	return func(r *http.Request) string {
		owner, _ := r.Context().Value(caddy.ReplacerCtxKey).(*caddy.Replacer).GetString(key)
		return owner
	}, nil
}
