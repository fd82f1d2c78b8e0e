package oauth

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestAuthorizationRequests(t *testing.T) {
	const accepted, shownOnly = "accepted", "not redirected"
	onLoopback := func(redirect string) string { return query("client_id", claudeCode, "redirect_uri", redirect) }
	for _, c := range []struct{ name, query, want string }{
		{"no state", query("state", ""), accepted},
		{"no resource", query("resource", ""), accepted},
		{"the resource with a final slash", query("resource", resource+"/"), accepted},
		{"the resource as it was typed", query("resource", "HTTPS://Bank.Example.org:443/mcp"), accepted},
		{"the bare origin", query("resource", issuer), accepted},
		{"the bare origin with a slash", query("resource", issuer+"/"), accepted},
		{"the resource twice", query() + "&resource=" + resource, accepted},
		{"scopes that we lack", query("scope", "openid offline_access admin", "prompt", "consent"), accepted},
		{"no redirect, from an app that has one", query("redirect_uri", ""), accepted},
		{"a port on localhost", onLoopback("http://localhost:54321/callback"), accepted},
		{"a port on 127.0.0.1", onLoopback("http://127.0.0.1:1/callback"), accepted},

		{"a foreign resource", query("resource", "https://other.example/mcp"), "invalid_target"},
		{"another handler's resource", query("resource", issuer+"/ben/mcp"), "invalid_target"},
		{"a foreign resource beside ours", query() + "&resource=https://other.example/", "invalid_target"},
		{"no PKCE", query("code_challenge", "", "code_challenge_method", ""), "invalid_request"},
		{"plain PKCE", query("code_challenge_method", "plain"), "invalid_request"},
		{"PKCE with no method, which means plain", query("code_challenge_method", ""), "invalid_request"},
		{"a short challenge", query("code_challenge", "abc"), "invalid_request"},
		{"the implicit flow", query("response_type", "token"), "unsupported_response_type"},

		{"a foreign redirect", query("redirect_uri", "https://other.example/", "response_type", "token"), shownOnly},
		{"a longer redirect", query("redirect_uri", claudeRedirect+"/"), shownOnly},
		{"a redirect with a query", query("redirect_uri", claudeRedirect+"?next=x"), shownOnly},
		{"a port beyond loopback", query("redirect_uri", "https://claude.ai:8443/api/mcp/auth_callback"), shownOnly},
		{"another path on loopback", onLoopback("http://localhost:1/other"), shownOnly},
		{"another loopback address", onLoopback("http://127.0.0.2:1/callback"), shownOnly},
		{"localhost as a user name", onLoopback("http://localhost:1@other.example/callback"), shownOnly},
		{"no redirect, from an app that has two", onLoopback(""), shownOnly},
		{"two redirects", query() + "&redirect_uri=https://other.example/", shownOnly},
		{"an unknown app", query("client_id", "abc"), shownOnly},
		{"no app", query("client_id", ""), shownOnly},
		{"over 8 KiB", query("state", strings.Repeat("s", maxQuery)), shownOnly},
	} {
		_, err := newRig(t).ask(c.query)
		got := accepted
		if fault, ok := errors.AsType[*Fault](err); ok && fault.Back == "" {
			got = shownOnly
		} else if ok {
			back := mustParse(fault.Back).Query()
			if got = back.Get("error"); back.Get("iss") != issuer || back.Get("state") != "xyz" || !strings.HasPrefix(fault.Back, claudeRedirect+"?") {
				t.Errorf("%s: back to %s", c.name, fault.Back)
			}
		}
		if got != c.want || got == accepted && err != nil {
			t.Errorf("%s: got %s (%v), want %s", c.name, got, err, c.want)
		}
	}
}

func TestTheBareOriginIsNotTheResourceOfAHandlerBelowIt(t *testing.T) {
	r := newRig(t)
	r.reload(func(c *Config) { c.Resource = mustParse(issuer + "/ben/mcp") })
	if _, err := r.ask(query("resource", issuer)); err == nil {
		t.Error("accepted")
	}
}

func TestKnownAppsNeedNoFetch(t *testing.T) {
	for _, c := range []struct {
		id, redirect, name string
		verified           bool
	}{
		{claude, claudeRedirect, "Claude", true},
		{"https://chatgpt.com/oauth/client.json", "https://chatgpt.com/connector_platform_oauth_redirect", "ChatGPT", true},
		{claudeCode, "http://localhost:5000/callback", "Claude Code", false},
		{"https://chatgpt.com/oauth/codex/client.json", "http://127.0.0.1:5000/callback", "Codex", false},
		{"https://vscode.dev/oauth/client-metadata.json", "http://127.0.0.1:33418/", "Visual Studio Code", false},
		{"https://vscode.dev/oauth/client-metadata.json", "https://vscode.dev/redirect", "Visual Studio Code", true},
	} {
		request, err := newRig(t).ask(query("client_id", c.id, "redirect_uri", c.redirect))
		if err != nil || request.App.Name != c.name || request.App.Verified() != c.verified {
			t.Errorf("%s: %+v, %v", c.redirect, request, err)
		}
	}
}

func TestOnlyAnAwaitedAppIsConnected(t *testing.T) {
	for name, between := range map[string]func(r *rig){
		"after ten minutes":     func(*rig) { time.Sleep(10 * time.Minute) },
		"after Cancel":          func(r *rig) { _ = r.Await("anna", "") },
		"after an interruption": func(r *rig) { r.Interrupt("anna") },
		"once the owner was removed for a while": func(r *rig) {
			r.reload(func(c *Config) { c.Owners = nil })
			r.Start()
			r.reload(nil)
		},
		"after one app":               func(r *rig) { r.allow() },
		"after a restart":             func(r *rig) { r.restart() },
		"once the client has no apps": func(r *rig) { r.reload(func(c *Config) { c.Clients = nil }) },
		"when another owner awaits one": func(r *rig) {
			_, _ = r.Await("anna", ""), r.Await("ben", "assistant")
		},
	} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t)
			request, _ := r.ask(query())
			between(r)
			_, err := r.Authorize(t.Context(), "anna", query("client_id", "https://app.example/client.json")) // the rig fails a fetch
			if _, allowErr := r.Allow(request); !errors.Is(err, ErrNotAwaited) || !errors.Is(allowErr, ErrNotAwaited) {
				t.Errorf("%s: %v, and %v", name, err, allowErr)
			}
		})
	}
}

func TestConsentHoldsForTheRightsThatWereShown(t *testing.T) {
	r := newRig(t)
	request, _ := r.ask(query())
	_ = r.Await("anna", "reader")
	if _, err := r.Allow(request); !errors.Is(err, ErrNotAwaited) {
		t.Error(err)
	}
}

func TestTheAnswerNamesTheIssuer(t *testing.T) {
	r := newRig(t)
	request, _ := r.ask(query())
	if back := mustParse(r.Deny(request)).Query(); back.Get("error") != "access_denied" || back.Get("iss") != issuer || back.Has("code") {
		t.Errorf("denied with %v", back)
	}
	if back := r.allow("state", "").Query(); back.Get("iss") != issuer || back.Has("state") || len(back.Get("code")) != 43 {
		t.Errorf("allowed with %v", back)
	}
}

func TestAHundredAppsAreTheLimit(t *testing.T) {
	r := newRig(t)
	for range maxGrants {
		r.want(r.redeem(r.code()), http.StatusOK, "")
	}
	if err := r.Await("anna", "assistant"); !errors.Is(err, ErrTooMany) {
		t.Error(err)
	}
}

func FuzzRedirect(f *testing.F) {
	for _, redirect := range []string{"http://localhost:1/callback", "http://localhost:/callback", "http://localhost:1@x/callback", "http://[::1]:1/callback?a"} {
		f.Add(redirect, "state=1")
	}
	f.Fuzz(func(t *testing.T, redirect, more string) {
		r := newRig(t)
		request, err := r.ask(query("client_id", claudeCode, "redirect_uri", redirect, "state", "") + "&" + more)
		var back string
		if fault, ok := errors.AsType[*Fault](err); ok {
			back = fault.Back
		} else {
			back, _ = r.Allow(request)
		}
		u, err := url.Parse(back)
		if back != "" && (err != nil || u.Scheme != "http" || u.Path != "/callback" || u.Hostname() != "localhost" && u.Hostname() != "127.0.0.1") {
			t.Errorf("led to %s", back)
		}
	})
}
