package caddymodule

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/mcpcore"
)

var upstreamNames = hibiscus.Names{URL: "upstream", Pin: "upstream_pin", Password: "HIBISCUS_STORE_PASSWORD, or as the bearer in passthrough mode"}

var (
	wordStart = regexp.MustCompile(`\B([A-Z][a-z])`)
	// otherNames are the options that are not their field's name in snake case.
	otherNames = map[string]string{"Tokens": "token_sha256", "OAuth": "oauth", "AskOtherPayees": "other_payees"}
	// whereFrom says how an option that is missing gets its value.
	whereFrom = map[string]string{
		"Password": "set HIBISCUS_STORE_PASSWORD and write password {env.HIBISCUS_STORE_PASSWORD}",
		"Tokens":   "the token command makes one",
		"OAuth":    "add: oauth <public URL of /mcp>",
	}
)

// inOptions rewords an error of [mcpcore.New] for someone who writes a Caddyfile.
func inOptions(err error) error {
	wrong, ok := errors.AsType[*mcpcore.ConfigError](err)
	if !ok {
		return err
	}
	if errors.Is(err, mcpcore.ErrStorage) {
		return fmt.Errorf("storage: %w. passkeys and oauth need a folder that this user can write to, in a container a volume; "+
			"name it in the global options, as in: storage file_system /data", wrong.Err)
	}
	option := cmp.Or(otherNames[wrong.Field], strings.ToLower(wordStart.ReplaceAllString(wrong.Field, "_$1")))
	switch {
	case errors.Is(err, mcpcore.ErrMissing):
		err = fmt.Errorf("%s %w; %s", option, wrong.Err, whereFrom[wrong.Field])
	case errors.Is(err, mcpcore.ErrNoOwner):
		err = fmt.Errorf("%s %w; add: approvals <public URL> <owner>", option, wrong.Err)
	default:
		err = fmt.Errorf("%s: %w", option, wrong.Err)
	}
	if wrong.Client != "" {
		return fmt.Errorf("client %q: %w", wrong.Client, err)
	}
	return err
}
