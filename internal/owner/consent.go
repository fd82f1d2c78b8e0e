package owner

import (
	"errors"
	"fmt"
	"net/http"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/oauth"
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
		v.Notice = &notice{Tone: bad, Title: v.T("consent.fault"), Lines: []string{
			v.T("consent.fault_what", fault.Description),
			v.T("consent.fault_cure"),
		}}
		v.show(http.StatusBadRequest, "fault", fault)
	} else if err != nil {
		showNotAwaited(v)
	}
	return request
}

// showNotAwaited keeps the request in the address, and only there. So the owner
// can take it up in this tab, and no later "Connect an app" meets a stranger's.
func showNotAwaited(v *visit) {
	v.Notice = &notice{Tone: doubt, Title: v.T("consent.not_awaited"), Lines: []string{
		v.T("consent.not_awaited_how"),
		v.T("consent.not_awaited_warning"),
	}}
	v.show(http.StatusForbidden, "not-awaited", nil)
}

func (a apps) showConsent(v *visit) {
	if request := a.request(v); request != nil {
		a.ask(v, request)
	}
}

func (a apps) ask(v *visit, request *oauth.Request) {
	v.Trail.Write(request.Record("asked"))
	v.Title = v.T("consent.title")
	v.show(http.StatusOK, "consent", request)
}

// answer takes the forms on the way to the consent, and that of the consent itself.
func (a apps) answer(v *visit) {
	v.allowPopup()
	switch form := v.r.PostForm; {
	case form.Has("mine"):
		v.Title = v.T("consent.choose")
		v.show(http.StatusOK, "choose-client", appList{Clients: a.server.Clients()})
	case !form.Has("connect"):
		a.decide(v)
	case a.await(v):
		v.comeAgain()
	}
}

// decide answers with a page that leads on by itself. A redirect would be
// stopped by form-action, and its Location, with the code, would be logged.
func (a apps) decide(v *visit) {
	request, form := a.request(v), v.r.PostForm
	switch {
	case request == nil:
	case form.Get("decision") == "deny":
		v.Notice = &notice{Tone: neutral, Title: v.T("consent.denied")}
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
	where := phrase("consent.on_device")
	if host := request.App.Host; host != "" {
		where = phrase("consent.at_host", host)
	}
	what := phrase("consent.what", where, request.Client.Name)
	if !v.confirmed(fmt.Sprintf("connect %q %q", request.Client.Name, v.r.URL.RawQuery), what) {
		return
	}
	request.Passkey = v.confirmedBy
	back, err := a.server.Allow(request)
	if err != nil {
		showNotAwaited(v)
		return
	}
	v.Notice = &notice{Tone: good, Title: v.T("consent.allowed")}
	v.show(http.StatusOK, "back", back)
}
