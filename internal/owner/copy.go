package owner

import (
	"encoding/base64"
	"html/template"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/qr"
)

// copyScript is for a page with the template "copy".
var copyScript = template.JS(inline("copy.js"))

// copyable is an address that the owner takes to another app or device.
type copyable struct {
	Lang
	Text string
	QR   template.URL
}

// Copyable gives what the template "copy" needs.
func (v *visit) Copyable(text string) copyable {
	return copyable{v.Lang, text, template.URL("data:image/png;base64," + base64.StdEncoding.EncodeToString(qr.PNG(text)))}
}
