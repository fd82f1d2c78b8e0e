package mcpcore

import (
	"bytes"
	"encoding/json"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tools"
)

// view asks Hibiscus nothing: a call of a client with hidden accounts has just read them, or failed to.
func (c *caller) view() policy.View {
	if accounts, known := c.handler.hibiscus.LastAccounts(); known {
		return c.Client.View(accounts)
	}
	return c.Client.BlindView()
}

// shown gives an answer without the IBANs of the caller's hidden accounts,
// whichever tool has quoted them, from whatever source.
func (c *caller) shown(answer tools.Answer) []byte {
	switch {
	case !c.Client.LimitsAccounts():
		return answer.Text
	case answer.IsObject:
		return mapStrings(answer.Text, c.view().Text)
	}
	return []byte(c.view().Text(string(answer.Text)))
}

// mapStrings changes the strings in valid JSON, and leaves all else as it is.
func mapStrings(object []byte, change func(string) string) []byte {
	var changed bytes.Buffer
	encoder, decoder := json.NewEncoder(&changed), json.NewDecoder(bytes.NewReader(object))
	encoder.SetEscapeHTML(false)
	decoder.UseNumber()
	for copied := 0; ; {
		before := int(decoder.InputOffset())
		token, err := decoder.Token()
		if err != nil { // the end
			return append(changed.Bytes(), object[copied:]...)
		}
		if text, ok := token.(string); ok && change(text) != text {
			changed.Write(object[copied : before+bytes.IndexByte(object[before:], '"')])
			_ = encoder.Encode(change(text))    // a string always encodes
			changed.Truncate(changed.Len() - 1) // its newline
			copied = int(decoder.InputOffset())
		}
	}
}
