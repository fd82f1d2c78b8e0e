package owner

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/oauth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// allowPopup keeps the tie to the window that opened the consent. Without it an
// app takes its popup for closed, so every answer on the way must allow it.
func (v *visit) allowPopup() {
	if v.path == oauth.AuthorizePage {
		v.w.Header().Del("Cross-Origin-Opener-Policy")
	}
}

// request gives the authorization request of a visit, or answers and gives nil.
func (a apps) request(v *visit) *oauth.Request {
	v.allowPopup()
	request, err := a.server.Authorize(v.r.Context(), v.Owner, v.r.URL.RawQuery)
	if fault, ok := errors.AsType[*oauth.Fault](err); ok {
		v.Notice = &notice{Tone: bad, Title: v.Say("This app cannot be connected", "Diese App lässt sich nicht verbinden"), Lines: []string{
			v.Say("Its request has a fault: ", "Ihre Anfrage hat einen Fehler: ") + fault.Description + ".",
			v.Say("Check the address that you gave it, and try again there.", "Prüfen Sie die Adresse, die Sie ihr gegeben haben, und versuchen Sie es dort erneut."),
		}}
		v.show(http.StatusBadRequest, "back", fault.Back)
	} else if err != nil {
		showNotAwaited(v)
	}
	return request
}

func showNotAwaited(v *visit) {
	v.Notice = &notice{Tone: doubt, Title: v.Say("You have not started to connect an app", "Sie haben nicht begonnen, eine App zu verbinden"), Lines: []string{
		v.Say("To connect one, open Apps, choose “Connect an app”, and then sign in again from the app within ten minutes.",
			"Öffnen Sie dazu Apps, wählen Sie „App verbinden“, und melden Sie sich dann binnen zehn Minuten erneut aus der App an."),
		v.Say("If someone sent you this link, close it: it would have let them at your accounts.",
			"Falls Ihnen jemand diesen Link geschickt hat, schließen Sie ihn: Er hätte Zugriff auf Ihre Konten gegeben."),
	}}
	v.show(http.StatusForbidden, "back", "")
}

func (a apps) showConsent(v *visit) {
	if request := a.request(v); request != nil {
		a.ask(v, request)
	}
}

func (a apps) ask(v *visit, request *oauth.Request) {
	v.Trail.Write(request.Record("asked"))
	v.Title = v.Say("Connect this app?", "Diese App verbinden?")
	v.show(http.StatusOK, "consent", request)
}

// decide answers with a page that leads on by itself. A redirect would be
// stopped by form-action, and its Location, with the code, would be logged.
func (a apps) decide(v *visit) {
	request, form := a.request(v), v.r.PostForm
	switch {
	case request == nil:
	case form.Get("decision") == "deny":
		v.Notice = &notice{Tone: neutral, Title: v.Say("Not connected", "Nicht verbunden")}
		v.show(http.StatusOK, "back", a.server.Deny(request))
	case form.Get("decision") != "allow":
		v.refuse(noDecision)
	case form.Get("client") != request.Client.Name: // the owner has chosen other limits in another tab
		a.ask(v, request)
	default:
		a.allow(v, request)
	}
}

func (a apps) allow(v *visit, request *oauth.Request) {
	where := lang.New("on this device", "auf diesem Gerät")
	if host := request.App.Host; host != "" {
		where = lang.New("at %s", "bei %s").With(host)
	}
	what := lang.New("Connect the app %s, with the rights of “%s”", "Die App %s verbinden, mit den Rechten von „%s“").With(where, request.Client.Name)
	if !v.confirmed(fmt.Sprintf("connect %q %q", request.Client.Name, v.r.URL.RawQuery), what) {
		return
	}
	back, err := a.server.Allow(request)
	if err != nil {
		showNotAwaited(v)
		return
	}
	v.Notice = &notice{Tone: good, Title: v.Say("Allowed. Back to the app", "Erlaubt. Zurück zur App")}
	v.show(http.StatusOK, "back", back)
}
