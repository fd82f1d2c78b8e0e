package oauth

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestMetadataComesFromTheConfigAlone(t *testing.T) {
	const server = `{"authorization_endpoint":"https://bank.example.org/approvals/authorize",` +
		`"authorization_response_iss_parameter_supported":true,"client_id_metadata_document_supported":true,` +
		`"code_challenge_methods_supported":["S256"],"grant_types_supported":["authorization_code","refresh_token"],` +
		`"issuer":"ISSUER","registration_endpoint":"ISSUER/oauth/register","response_modes_supported":["query"],"response_types_supported":["code"],` +
		`"revocation_endpoint":"ISSUER/oauth/revoke","revocation_endpoint_auth_methods_supported":["none"],"scopes_supported":["offline_access"],` +
		`"token_endpoint":"ISSUER/oauth/token","token_endpoint_auth_methods_supported":["none"]}`
	const protected = `{"authorization_servers":["ISSUER"],"bearer_methods_supported":["header"],"resource":"RESOURCE","resource_name":"Hibiscus MCP"}`
	for _, c := range []struct{ endpoint, issuerPath, path, want string }{
		{"/mcp", "", "/.well-known/oauth-protected-resource", protected},
		{"/mcp", "", "/.well-known/oauth-protected-resource/mcp", protected},
		{"/mcp", "", "/.well-known/oauth-protected-resource/mcp/", strings.Replace(protected, "RESOURCE", "RESOURCE/", 1)},
		{"/mcp", "", "/.well-known/oauth-authorization-server", server},
		{"/mcp", "", "/.well-known/openid-configuration", "null"},
		{"/ben/mcp", "/ben", "/.well-known/oauth-protected-resource/ben/mcp", protected},
		{"/ben/mcp", "/ben", "/.well-known/oauth-authorization-server/ben", server},
		{"/ben/mcp", "/ben", "/.well-known/oauth-protected-resource", "null"}, // another handler's
		{"/ben/mcp", "/ben", "/.well-known/oauth-authorization-server", "null"},
		{"/bank", "/bank", "/.well-known/oauth-authorization-server/bank", server},
	} {
		r := newRig(t)
		r.reload(func(config *Config) { config.Resource = mustParse(issuer + c.endpoint) })
		got, _ := json.Marshal(r.call(http.MethodGet, c.path, "").body)
		if want := strings.NewReplacer("ISSUER", issuer+c.issuerPath, "RESOURCE", issuer+c.endpoint).Replace(c.want); string(got) != want {
			t.Errorf("%s of %s:\n got %s\nwant %s", c.path, c.endpoint, got, want)
		}
		if want := `Bearer resource_metadata="` + issuer + resourceMetadataPath + c.endpoint + `"`; r.Challenge(c.endpoint, false) != want {
			t.Errorf("the challenge is %s, want %s", r.Challenge(c.endpoint, false), want)
		}
	}
}

func TestAClientWithAFinalSlashIsLedToItsOwnSpelling(t *testing.T) {
	if got := newRig(t).Challenge("/mcp/", false); got != `Bearer resource_metadata="`+issuer+resourceMetadataPath+`/mcp/"` {
		t.Error(got)
	}
}

func TestEveryEndpointAnswersCORSAndIsNotCached(t *testing.T) {
	r := newRig(t)
	for path, e := range r.endpoints {
		for method, status := range map[string]int{http.MethodOptions: http.StatusNoContent, http.MethodPut: http.StatusMethodNotAllowed, e.method: 0} {
			a := r.call(method, path, "")
			if status != 0 && a.status != status || a.header.Get("Access-Control-Allow-Origin") != "*" || a.header.Get("Cache-Control") != "no-store" {
				t.Errorf("%s %s: %d %v", method, path, a.status, a.header)
			}
		}
		r.want(r.call(e.method, path, strings.Repeat("x", maxBody+1)), http.StatusRequestEntityTooLarge, "invalid_request")
	}
	r.want(r.call(http.MethodHead, serverMetadataPath, ""), http.StatusOK, "")
}

func TestRegistration(t *testing.T) {
	for _, c := range []struct{ name, body, want string }{
		{"Cursor's three redirects", `{"client_name":"Cursor","redirect_uris":["cursor://anysphere.cursor-mcp/oauth/callback","https://www.cursor.com/agents/mcp/oauth/callback","http://localhost:8787/callback"]}`,
			"Cursor [https://www.cursor.com/agents/mcp/oauth/callback http://localhost:8787/callback] none"},
		{"grants, scopes and a method that we lack", `{"redirect_uris":["http://[::1]:1/"],"grant_types":["client_credentials"],"scope":["openid"],"contacts":"me","token_endpoint_auth_method":"client_secret_post"}`,
			"<nil> [http://[::1]:1/] none"},
		{"a name with line ends and marks of direction", `{"client_name":" A\nhttps://other.example/ \u202e B\u0000 ","redirect_uris":["https://app.example/"]}`,
			"A https://other.example/ B [https://app.example/] none"},
		{"plain HTTP", `{"redirect_uris":["http://n8n.example/callback","http://localhost.example/","http://127.0.0.1.example/"]}`, "invalid_redirect_uri"},
		{"scripts and files", `{"redirect_uris":["javascript://localhost/%0Aalert(1)","data:text/html,x","file://localhost/x"]}`, "invalid_redirect_uri"},
		{"hosts that mislead", `{"redirect_uris":["https://claude.ai@other.example/","https://other.example\\@claude.ai/","https://clаude.ai/","https://cl%D0%B0ude.ai/"]}`, "invalid_redirect_uri"},
		{"a fragment", `{"redirect_uris":["https://app.example/#"]}`, "invalid_redirect_uri"},
		{"none", `{}`, "invalid_redirect_uri"},
		{"no JSON", `redirect_uris=x`, "invalid_client_metadata"},
	} {
		r := newRig(t)
		a := r.call(http.MethodPost, registerPath, c.body)
		got := a.Error
		if a.status == http.StatusCreated {
			got = fmt.Sprint(a.body["client_name"], " ", a.body["redirect_uris"], " ", a.body["token_endpoint_auth_method"])
		}
		if _, writes := r.storage.Calls(); got != c.want || writes > 0 || len(a.ClientID) > 600 {
			t.Errorf("%s: got %q after %d writes, want %q", c.name, got, writes, c.want)
		}
	}
}

func TestTwentyLongRedirectsFitIntoAShortID(t *testing.T) {
	r, redirects := newRig(t), []string{"http://localhost:7777/callback"}
	register := func() answer {
		body, _ := json.Marshal(description{Name: "Gemini", Redirects: redirects})
		return r.call(http.MethodPost, registerPath, string(body))
	}
	for len(redirects) < maxRedirects {
		redirects = append(redirects, fmt.Sprintf("https://app.example/%095d", len(redirects)))
		id := r.want(register(), http.StatusCreated, "").ClientID
		for redirect, accepted := range map[string]bool{
			redirects[1]: true, redirects[len(redirects)-1]: true, "http://localhost:1/callback": true,
			redirects[1] + "0": false, digestOf(redirects[1]): false, "": false,
		} {
			if _, err := r.ask(query("client_id", id, "redirect_uri", redirect)); (err == nil) != accepted || len(id) > shortClientID {
				t.Errorf("%q of %d redirects, in %d characters: %v", redirect, len(redirects), len(id), err)
			}
		}
	}
	id := register().ClientID
	r.want(r.redeem(r.code("client_id", id, "redirect_uri", redirects[5]), "client_id", id, "redirect_uri", redirects[5]), ok, "")
	redirects = append(redirects, "https://app.example/")
	r.want(register(), refused, "invalid_client_metadata")
}

func TestARegistrationOutlivesARestartAndHoldsOnlyHere(t *testing.T) {
	r := newRig(t)
	id := r.call(http.MethodPost, registerPath, `{"client_name":"Claude","redirect_uris":["https://app.example/back"]}`).ClientID
	r.restart()
	request, err := r.ask(query("client_id", id, "redirect_uri", ""))
	if err != nil || request.App.Name != "Claude" || request.App.Verified() || request.App.Host != "app.example" {
		t.Fatalf("%+v, %v", request, err)
	}
	if _, err := r.unseal(strings.Replace(id, "app.Q", "app.R", 1)); err == nil {
		t.Error("a changed id was accepted")
	}
	r.reload(func(config *Config) { config.Resource = mustParse(issuer + "/ben/mcp") })
	if _, err := r.unseal(id); err == nil {
		t.Error("another handler's id was accepted")
	}
}

func TestStrangersAreLimitedAndAnAppAtTheirAddressIsNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		tokens, code := r.connect(), r.code()
		reads, writes := r.storage.Calls()
		r.records = nil
		strangers := []func() answer{
			func() answer { return r.call(http.MethodGet, serverMetadataPath, "") },
			func() answer {
				return r.call(http.MethodPost, registerPath, `{"redirect_uris":["https://app.example/"]}`)
			},
			func() answer { return r.renew(string(firstRefreshToken())) },
			func() answer { return r.redeem(newSecret(), "client_id", "https://app.example/client.json") },
			func() answer { return r.cancel(newSecret()) },
		}
		served := 0
		for i := range 1000 {
			if a := strangers[i%len(strangers)](); a.status != http.StatusTooManyRequests {
				served++
			}
		}
		if nowReads, nowWrites := r.storage.Calls(); served != 120 || len(r.records) > served || nowReads != reads || nowWrites != writes {
			t.Errorf("%d served, %d audit records, %d reads and %d writes", served, len(r.records), nowReads-reads, nowWrites-writes)
		}
		r.want(r.redeem(code), http.StatusOK, "")
		r.want(r.cancel(r.want(r.renew(tokens.RefreshToken), http.StatusOK, "").AccessToken), http.StatusOK, "")
		time.Sleep(time.Second)
		r.want(strangers[0](), http.StatusOK, "")
	})
}

func FuzzEndpoints(f *testing.F) {
	f.Add(`{"client_name":"A\u202e b","redirect_uris":["http://localhost:1/cb?a=b","x:y"]}`)
	f.Add("grant_type=refresh_token&refresh_token=" + string(firstRefreshToken()) + "&resource=%2F&token=hmcpa_")
	f.Add("grant_type=authorization_code&code=&code_verifier=" + verifier)
	f.Fuzz(func(t *testing.T, body string) {
		r := newRig(t)
		if a := r.call(http.MethodPost, tokenPath, body); a.status/100 != 4 {
			t.Errorf("a stranger got %d %v", a.status, a.body)
		}
		r.call(http.MethodPost, revokePath, body)
		if a := r.call(http.MethodPost, registerPath, body); a.status == http.StatusCreated {
			app, err := r.unseal(a.ClientID)
			for _, redirect := range a.body["redirect_uris"].([]any) {
				if err != nil || !app.accepts(redirect.(string)) {
					t.Errorf("registered %v, and read back %+v, %v", a.body, app, err)
				}
			}
		}
		if _, writes := r.storage.Calls(); writes > 0 {
			t.Error("a stranger caused a write")
		}
	})
}
