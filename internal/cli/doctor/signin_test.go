package doctor

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

func TestTheOAuthAddress(t *testing.T) {
	app := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		fmt.Fprintf(w, `{"resource": %q}`, r.URL.Query().Get("resource"))
	}))
	defer app.Close()
	route := func(address string) *Route {
		parsed, err := url.Parse(address)
		if err != nil {
			t.Fatal(err)
		}
		return &Route{URL: parsed, Arrives: true}
	}
	// The public address is never asked: Discovery leads to loopback.
	for _, c := range []struct{ address, answer, want string }{
		{"https://bank.example.org/mcp", "https://bank.example.org/mcp", "ok https://bank.example.org/mcp answers"},
		{"https://bank.example.org/mcp", "https://other.example.org/mcp", "warn another server"},
		{"https://bank.example.org:8443/mcp", "https://bank.example.org:8443/mcp", "warn needs port 443"},
		{"https://192.168.1.7/mcp", "https://192.168.1.7/mcp", "warn private address"},
		{"http://localhost:8000/mcp", "http://localhost:8000/mcp", "ok Only apps on this machine"},
	} {
		e := exam{Handler: Handler{Clients: []policy.Client{{Apps: true}}, OAuth: route(c.address), Discovery: route(app.URL + "?resource=" + c.answer)}}
		want, text, _ := strings.Cut(c.want, " ")
		if got := e.checkOAuth(t.Context()); got.level != level(want) || !strings.Contains(got.text.English, text) {
			t.Errorf("%s: got %v, want %s", c.address, got, c.want)
		}
	}
}

func TestDamagedFilesAreNamedOnce(t *testing.T) {
	a, b := errors.New("a.json is damaged"), errors.New("b.json is damaged")
	file := Caddyfile{Storage: t.TempDir(), Certificates: true, Damaged: []error{a, b, a}}
	if got := file.checkStorage(); got.level != "warn" || !strings.HasSuffix(got.text.English, ": a.json is damaged. b.json is damaged.") {
		t.Error(got)
	}
}
