// Package chart holds the page that draws a summary or an outlook in clients that show MCP Apps.
package chart

import (
	_ "embed"
	"regexp"
	"strings"
)

var (
	//go:embed chart.html
	page string
	//go:embed chart.css
	style string
	//go:embed text.js
	text string
	//go:embed summary.js
	summary string
	//go:embed outlook.js
	outlook string
	//go:embed chart.js
	bridge string
)

// HTML gives the page in one piece. It loads nothing, and holds no bank data:
// the client hands it the result. Its scripts become one module, so they lose
// their imports and must not declare a name twice.
func HTML() string {
	script := regexp.MustCompile(`(?m)^import .*\n`).ReplaceAllString(text+summary+outlook+bridge, "")
	return strings.NewReplacer("<style></style>", "<style>\n"+style+"</style>",
		`<script type="module"></script>`, "<script type=\"module\">\n"+script+"</script>").Replace(page)
}
