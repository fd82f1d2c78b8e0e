package caddymodule

import (
	"cmp"
	"crypto/rand"
	"encoding/base64"
	"fmt"
	"io"
	"regexp"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

var plainName = regexp.MustCompile(`^[\pL\pN_.-]{1,64}$`)

func printToken(out io.Writer, name string) error {
	client := policy.Client{Name: cmp.Or(name, "assistant")}
	if !plainName.MatchString(client.Name) || !client.Named() {
		return fmt.Errorf("NAME: %.70q cannot name a client; use up to 64 letters, digits, dots, dashes or underscores, and neither gateway nor passthrough", name)
	}
	random := make([]byte, 32)
	rand.Read(random)
	token := "hmcp_" + base64.RawURLEncoding.EncodeToString(random)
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
