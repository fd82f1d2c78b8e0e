package owner

import (
	"net/http"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

var startLink = lang.New("Overview", "Übersicht")

func showStart(v *visit) {
	v.awaitBeat()
	v.Title = v.In(startLink)
	v.live()
	v.show(http.StatusOK, "start", nil)
}
