// Command hibiscus-mcp is Caddy with its standard modules and Hibiscus MCP.
package main

import (
	caddycmd "github.com/caddyserver/caddy/v2/cmd"
	_ "github.com/caddyserver/caddy/v2/modules/standard"

	"github.com/hibiscus-mcp/hibiscus-mcp/caddymodule"
)

func main() {
	caddymodule.StandAlone()
	caddycmd.Main()
}
