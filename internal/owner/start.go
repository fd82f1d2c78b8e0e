package owner

import (
	"net/http"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

var startLink = lang.New("All requests", "Alle Anfragen")

func showStart(v *visit) {
	v.awaitBeat()
	var start struct{ Waiting, Over []card }
	for _, r := range v.Requests.List() {
		if r.Open() {
			start.Waiting = append(start.Waiting, v.card(r))
		} else {
			start.Over = append(start.Over, v.card(r))
		}
	}
	v.Title = v.Say("Waiting for approval", "Offene Freigaben")
	v.live()
	v.show(http.StatusOK, "start", start)
}
