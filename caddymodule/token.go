package caddymodule

import (
	"cmp"
	"fmt"
	"io"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

func printToken(out io.Writer, name string) error {
	client := policy.Client{Name: cmp.Or(name, "assistant")}
	if !settings.IsPlainName(client.Name) || !client.Named() {
		return fmt.Errorf("NAME: %.70q cannot name a client; use up to 64 letters, digits, dots, dashes or underscores, and neither gateway nor passthrough", name)
	}
	token := settings.NewClientToken()
	_, err := fmt.Fprintf(out, `The token, for the client to send as its bearer. It is shown only this once:

	%s

The lines for the hibiscus_mcp block of your Caddyfile:

	client %s {
		token_sha256 %x
		scopes balance
	}
`, token, client.Name, policy.Hash(token))
	return err
}
