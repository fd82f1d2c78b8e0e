package caddymodule_test

import (
	"encoding/json"
	"fmt"

	"github.com/caddyserver/caddy/v2/caddyconfig/caddyfile"

	"github.com/hibiscus-mcp/hibiscus-mcp/caddymodule"
)

// Importing the package adds the directive to Caddy. This is the JSON that it stands for.
func Example() {
	var handler caddymodule.Handler
	err := handler.UnmarshalCaddyfile(caddyfile.NewTestDispenser(`hibiscus_mcp {
		password {env.HIBISCUS_STORE_PASSWORD}
		gateway {env.HIBISCUS_MCP_GATEWAY}
		max_daily 200
	}`))
	if err != nil {
		fmt.Println(err)
		return
	}
	config, _ := json.Marshal(handler)
	fmt.Println(string(config))
	// Output: {"password":"{env.HIBISCUS_STORE_PASSWORD}","gateway":"{env.HIBISCUS_MCP_GATEWAY}","max_daily":"200"}
}
