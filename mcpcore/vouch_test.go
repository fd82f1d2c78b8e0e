package mcpcore

import (
	"net/http"
	"net/http/httptest"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
)

func TestOnlyATokenOrASignInVouchesForAConnection(t *testing.T) {
	const tanSecret = "0123456789abcdef0123456789abcdef"
	config := everything()
	config.Approvals, config.Owners, config.TANHandler = ownerPages, []string{"anna"}, tanSecret
	config.SignedIn = func(r *http.Request) string { return r.Header.Get("User") }
	handler := newRigWithoutHibiscus(t, config).handler
	for _, c := range []struct {
		path, valid string
		show        func(r *http.Request, secret string)
	}{
		{"/mcp", testGateway, func(r *http.Request, secret string) { r.Header.Set("Authorization", "Bearer "+secret) }},
		{"/hibiscus-tan", tanSecret, func(r *http.Request, secret string) { r.SetBasicAuth("hibiscus", secret) }},
		{"/approvals/none", "anna", func(r *http.Request, secret string) { r.Header.Set("User", secret) }},
	} {
		for _, secret := range []string{c.valid, "wrong", ""} {
			vouched := false
			r := httptest.NewRequestWithContext(auth.OnVouch(t.Context(), func() { vouched = true }), http.MethodGet, publicSite+c.path, nil)
			c.show(r, secret)
			if handler.ServeHTTP(httptest.NewRecorder(), r); vouched != (secret == c.valid) {
				t.Errorf("%s with %q: vouched is %t", c.path, secret, vouched)
			}
		}
	}
}
