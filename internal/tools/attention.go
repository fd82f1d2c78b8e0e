package tools

import (
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/words"
)

// attention is one sentence and a link, while something is wrong with what the client may see.
func (c *call) attention() lang.Text {
	wrong := c.Transfers.Wrong(c.Client)
	if len(wrong) == 0 {
		return lang.Text{}
	}
	what, page := words.Need(wrong[0].Need), wrong[0].Page
	if len(wrong) > 1 {
		what, page = lang.New("%s (one of %d things that need the owner)", "%s (einer von %d offenen Punkten)").With(what, len(wrong)), ""
	}
	switch {
	case c.Site != "":
		return lang.New("%s: %s", "%s: %s").With(what, c.link(page))
	case wrong[0].Page != "" && (c.Client.Has(policy.Transfer) || c.Client.Has(policy.Transactions)):
		return lang.New("%s; list_transfers tells more.", "%s.").With(what)
	}
	return lang.New("%s.", "%s.").With(what)
}

// withAttention ends a message with it, since some programs print nothing else.
func (c *call) withAttention(message *string) {
	if attention := c.attention(); !attention.IsZero() {
		*message += " " + attention.German
	}
}
