package owner

import (
	"html/template"
	"time"
)

// beat is how often open pages look again. All of them wake at the same
// moments, so that they can share one look at Hibiscus.
const beat = 2 * time.Second

var liveScript = template.JS(inline("live.js"))

// polls reports whether the visit comes from live.js.
func (v *visit) polls() bool { return v.r.Header.Get("Hibiscus-Live") != "" }

// awaitBeat holds a poll until the next beat.
func (v *visit) awaitBeat() {
	if v.polls() {
		select {
		case <-time.After(time.Until(time.Now().Truncate(beat).Add(beat))):
		case <-v.r.Context().Done():
		}
	}
}

// live makes a page keep itself up to date, and puts the bank's questions on top of it.
func (v *visit) live() {
	v.Live, v.Script = true, liveScript
	if v.tanWaits() {
		v.askForTANs(v.recent())
	}
}

// follow is live for a page that shows orders. Without scripts, it reloads while they are changing.
func (v *visit) follow(now present) {
	v.Live, v.Script = true, liveScript
	v.Reloads = now.acting() || now.Book.Running || now.err != nil
	v.askForTANs(now)
}
