// Package chart holds the page that draws a summary in clients that show MCP Apps.
package chart

import (
	_ "embed"
	"strings"
)

var (
	//go:embed chart.html
	page string
	//go:embed chart.css
	style string
	//go:embed chart.js
	script string
)

// HTML gives the page in one piece. It loads nothing, and holds no bank data:
// the client hands it the summary.
func HTML() string {
	return strings.NewReplacer("<style></style>", "<style>\n"+style+"</style>",
		`<script type="module"></script>`, "<script type=\"module\">\n"+script+"</script>").Replace(page)
}
