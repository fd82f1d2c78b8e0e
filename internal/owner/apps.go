package owner

import (
	"context"
	"errors"
	"net/http"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/oauth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

var tooManyApps = refusal{http.StatusConflict, phrase("apps.too_many"), phrase("apps.too_many_why")}

// apps are the pages on which owners connect and disconnect apps.
type apps struct {
	server   *oauth.Server
	accounts *accountNames
}

// UseOAuth adds the list of apps and the consent. accounts gives the names for an app's rights.
func (p *Pages) UseOAuth(server *oauth.Server, accounts func(context.Context) ([]hibiscus.Account, error)) {
	a := &apps{server, &accountNames{read: accounts}}
	p.apps = a
	p.more = append(p.more,
		page{path: oauth.AppsPage, link: phrase("apps.title"), get: a.showList, post: a.change},
		page{path: oauth.AuthorizePage, get: a.showConsent, post: a.answer})
}

type appList struct {
	Address string
	Clients []*policy.Client
	// Awaited is the client as which an app can be connected now.
	Awaited     *policy.Client
	Until       time.Time
	Connections []oauth.Connection
}

func (a apps) showList(v *visit) {
	v.awaitBeat()
	list := appList{Address: a.server.Resource(), Clients: a.server.Clients(), Connections: a.server.Connections()}
	list.Awaited, list.Until = a.server.Awaited(v.Owner)
	if v.Title = v.T("apps.title"); list.Awaited != nil {
		v.Title = v.T("apps.paste")
	}
	v.live()
	v.Script += copyScript
	v.show(http.StatusOK, "apps", list)
}

func (a apps) change(v *visit) {
	before := a.server.Connections()
	switch form := v.r.PostForm; {
	case form.Has("connect"):
		if !a.await(v) {
			return
		}
	case form.Has("disconnect"):
		if a.server.Disconnect(v.Owner, form.Get("disconnect")) != nil {
			v.showNotSaved(form.Get("disconnect"))
			return
		}
	default:
		v.refuse(noDecision)
		return
	}
	for _, app := range before {
		if app.ID == v.r.PostForm.Get("disconnect") && v.offerRejection(app.Client) {
			return
		}
	}
	v.redirect(oauth.AppsPage)
}

// await takes a "Connect an app". It has answered if it says false.
func (a apps) await(v *visit) bool {
	if errors.Is(a.server.Await(v.Owner, v.r.PostForm.Get("connect")), oauth.ErrTooMany) {
		v.refuse(tooManyApps)
		return false
	}
	return true
}

func (v *visit) showNotSaved(app string) {
	v.Notice = &notice{Tone: doubt, Title: v.T("apps.not_saved"), Lines: []string{v.T("apps.not_saved_why"), v.In(storageFailed.text)}}
	v.show(http.StatusServiceUnavailable, "not-saved", app)
}

// AppName gives an app's name, also if it has none.
func (v *visit) AppName(app oauth.App) string {
	if app.Name == "" {
		return v.T("apps.nameless")
	}
	return app.Name
}
