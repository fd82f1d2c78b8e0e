package oauth

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"net/netip"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"code.dny.dev/ssrf"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/outbound"
)

// The test certificate of httptest is for this name. No test resolves it.
const documentURL = "https://example.com/client.json"

type dialer = func(ctx context.Context, network, address string) (net.Conn, error)

// fetchThrough gives the rig the product's client, with its dialer wrapped or replaced.
func (r *rig) fetchThrough(dial func(own dialer) dialer) *http.Transport {
	r.documents = newDocumentClient()
	transport := r.documents.Transport.(*http.Transport)
	transport.DialContext = dial(transport.DialContext)
	return transport
}

func document(fields string) string {
	return `{"client_id":"` + documentURL + `","client_name":"Example","redirect_uris":["https://example.com/back"]` + fields + `}`
}

func TestDocuments(t *testing.T) {
	serve := func(body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, body) }
	}
	for _, c := range []struct {
		name, id string
		handler  http.HandlerFunc
		want     string
		requests int32
	}{
		{"plain", documentURL, serve(document("")), "", 1},
		{"none among the plural methods", documentURL, serve(document(`,"token_endpoint_auth_method":"private_key_jwt","token_endpoint_auth_methods_supported":["private_key_jwt","none"],"grant_types":["urn:x"]`)), "", 1},
		{"no none", documentURL, serve(document(`,"token_endpoint_auth_method":"private_key_jwt"`)), "does not offer", 1},
		{"another's document", documentURL + "5", serve(document("")), "names another", 1},
		{"a page", documentURL, serve("<html>secret"), "not the JSON", 1},
		{"too large", documentURL, serve(document("") + strings.Repeat(" ", maxDocument)), "larger than 16 KiB", 1},
		{"a redirect", documentURL, http.RedirectHandler("/other.json", http.StatusFound).ServeHTTP, "HTTP 302", 1},
		{"a name that the certificate lacks", "https://other.test/client.json", serve(""), "could not be fetched", 0},
		{"another port", "https://example.com:8443/client.json", serve(""), "port 443", 0},
		{"no path", "https://example.com/", serve(""), "with a path", 0},
		{"dots", "https://example.com/a/../client.json", serve(""), "plain", 0},
		{"a user", "https://claude.ai@example.com/client.json", serve(""), "plain", 0},
		{"plain HTTP", "http://example.com/client.json", serve(""), "not registered", 0},
	} {
		var requests atomic.Int32
		server := httptest.NewTLSServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			requests.Add(1)
			c.handler(w, r)
		}))
		r := newRig(t)
		transport := r.fetchThrough(func(dialer) dialer {
			return func(context.Context, string, string) (net.Conn, error) {
				return net.Dial("tcp", server.Listener.Addr().String())
			}
		})
		transport.TLSClientConfig = &tls.Config{RootCAs: server.Client().Transport.(*http.Transport).TLSClientConfig.RootCAs}
		request, err := r.ask(query("client_id", c.id, "redirect_uri", "https://example.com/back"))
		server.Close()
		switch {
		case requests.Load() != c.requests || transport.Proxy != nil:
			t.Errorf("%s: %d requests", c.name, requests.Load())
		case c.want == "" && (err != nil || request.App.Name != "Example" || request.App.Verified()):
			t.Errorf("%s: %+v, %v", c.name, request, err)
		case c.want != "" && (err == nil || !strings.Contains(err.Error(), c.want)):
			t.Errorf("%s: got %v, want %q", c.name, err, c.want)
		}
	}
}

func TestTheFetchersOwnDialerRefusesOurLoopbackServer(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	var refusal error
	r := newRig(t)
	r.fetchThrough(func(own dialer) dialer {
		return func(ctx context.Context, network, _ string) (conn net.Conn, _ error) {
			conn, refusal = own(ctx, network, server.Listener.Addr().String()) // as if the name had resolved so
			return conn, refusal
		}
	})
	if _, err := r.fetchApp(t.Context(), documentURL); err == nil || !errors.Is(refusal, ssrf.ErrProhibitedPort) {
		t.Errorf("%v, %v", err, refusal)
	}
	// On the right port, its address is refused. This only asks the rule, and dials nothing.
	ours := netip.MustParseAddrPort(server.Listener.Addr().String()).Addr()
	if err := outbound.PublicOnly.SafeAddrPort(netip.AddrPortFrom(ours, 443)); !errors.Is(err, ssrf.ErrProhibitedIP) {
		t.Error(err)
	}
}

func TestAFetchEndsAfterFiveSeconds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ours, silent := net.Pipe()
		defer silent.Close()
		r, start := newRig(t), time.Now()
		r.fetchThrough(func(dialer) dialer {
			return func(context.Context, string, string) (net.Conn, error) { return ours, nil }
		})
		if _, err := r.fetchApp(t.Context(), documentURL); err == nil || time.Since(start) != 5*time.Second {
			t.Errorf("%v after %s", err, time.Since(start))
		}
	})
}

func FuzzDocument(f *testing.F) {
	f.Add(document(`,"token_endpoint_auth_methods_supported":["none"]`))
	f.Fuzz(func(t *testing.T, body string) {
		app, err := readDocument(documentURL, []byte(body))
		if err == nil && (app.ID != documentURL || app.Verified() || !app.accepts(app.redirects[0]) || strings.ContainsAny(app.Name, "\n\u202e")) {
			t.Errorf("%+v", app)
		}
	})
}
