// Command standin is the product with one change: every push goes to a
// port on loopback. The product itself has no such setting.
package main

import (
	"net"
	"net/http"

	caddycmd "github.com/caddyserver/caddy/v2/cmd"
	_ "github.com/caddyserver/caddy/v2/modules/standard"

	"github.com/hibiscus-mcp/hibiscus-mcp/caddymodule"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push"
)

// port is set by the linker.
var port string

type toLoopback struct{}

func (toLoopback) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.URL.Scheme, r.URL.Host = "http", net.JoinHostPort("127.0.0.1", port)
	return http.DefaultTransport.RoundTrip(r)
}

func main() {
	push.Client.Transport = toLoopback{}
	caddymodule.StandAlone()
	caddycmd.Main()
}
