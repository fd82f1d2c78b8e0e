package owner

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/oauth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

const passkeysPath = "passkeys"

var badLink = refusal{http.StatusGone, phrase("enrol.bad_link"), phrase("enrol.bad_link_why")}

type passkeyList struct {
	All []*passkey.Passkey
	// Current is the id of the one that this browser has signed in with.
	Current string
}

func (g *passkeys) knows(owner string) bool {
	all, err := g.site.List(owner)
	return len(all) > 0 || err != nil
}

func (g *passkeys) showList(v *visit) {
	all, err := g.site.List(v.Owner)
	if v.storageFailed(err) {
		return
	}
	list := passkeyList{All: all}
	if v.session != nil {
		list.Current = v.session.Passkey
	}
	v.Title = v.T("passkeys.title")
	v.show(http.StatusOK, "passkeys", list)
}

func (g *passkeys) change(v *visit) {
	switch form := v.r.PostForm; {
	case form.Has("sign_out"):
		g.site.SignOut(v.w, v.r)
		g.record(v, "signed_out", v.Owner)
		v.redirect("")
	case form.Has("sign_out_everywhere"):
		g.signOutEverywhere(v)
	case form.Has("add"):
		g.add(v)
	case form.Has("remove"):
		g.remove(v, form.Get("remove"))
	default:
		v.refuse(noDecision)
	}
}

func (g *passkeys) signOutEverywhere(v *visit) {
	v.interruptApps()
	err := errors.Join(g.site.SignOutEverywhere(v.Owner), v.endPush())
	g.record(v, "signed_out_everywhere", v.Owner)
	if v.storageFailed(err) {
		return
	}
	g.site.SignOut(v.w, v.r)
	v.Owner, v.admitted, v.Pass = "", false, ""
	v.Notice = &notice{Tone: good, Title: v.T("passkeys.signed_out"), Lines: []string{v.T("passkeys.signed_out_what")}}
	v.show(http.StatusOK, "signed-out", v.apps != nil)
}

// interruptApps ends the connecting that a lost device may have begun.
func (v *visit) interruptApps() {
	if v.apps != nil {
		v.apps.server.Interrupt(v.Owner)
	}
}

// add gives a link like the command's, since the new passkey is mostly for another device.
func (g *passkeys) add(v *visit) {
	if !v.confirmed("add", phrase("passkeys.add_what")) {
		return
	}
	if link, err := g.site.Invite(v.Owner); !v.storageFailed(err) {
		g.record(v, "invited", v.Owner)
		v.Title = v.T("passkeys.link_title")
		v.Script = copyScript
		v.show(http.StatusOK, "link", link)
	}
}

func (g *passkeys) remove(v *visit, id string) {
	all, err := g.site.List(v.Owner)
	if v.storageFailed(err) {
		return
	}
	i := slices.IndexFunc(all, func(p *passkey.Passkey) bool { return p.ID() == id })
	if i < 0 {
		v.redirect(passkeysPath)
		return
	}
	// The apps come first: the removal may end this very session.
	form, connected := v.r.PostForm, v.appsOf(all[i])
	if connected != nil && !form.Has("apps_shown") {
		v.Title = v.T("passkeys.remove_title", v.NameOf(all[i]))
		v.show(http.StatusOK, "remove-passkey", removal{id, connected})
		return
	}
	ticked := slices.DeleteFunc(connected, func(c oauth.Connection) bool { return !slices.Contains(form["app"], c.ID) })
	if !v.confirmed(fmt.Sprintf("remove %s %q", id, form["app"]), v.removalInWords(all[i], len(all) == 1, ticked)) {
		return
	}
	for _, c := range ticked {
		if v.apps.server.Disconnect(v.Owner, c.ID) != nil {
			v.showNotSaved(c.ID)
			return
		}
	}
	v.interruptApps()
	if v.HasPush() && v.storageFailed(v.push.EndOfPasskey(v.Owner, id)) || v.storageFailed(g.site.Remove(v.Owner, id)) {
		return
	}
	g.record(v, "removed", v.Owner)
	v.redirect(passkeysPath)
}

// removal is a passkey's id, and the apps that can go with it.
type removal struct {
	ID   string
	Apps []oauth.Connection
}

// appsOf gives the apps that a passkey has connected, or may have.
func (v *visit) appsOf(p *passkey.Passkey) (list []oauth.Connection) {
	if v.apps == nil {
		return nil
	}
	for _, c := range v.apps.server.Connections() {
		if c.Passkey == p.ID() || c.Passkey == "" && c.Owner == p.Owner && !c.Connected.Before(p.Added) {
			list = append(list, c)
		}
	}
	return list
}

func (v *visit) removalInWords(p *passkey.Passkey, last bool, apps []oauth.Connection) lang.Text {
	what := phrase("passkeys.remove_what", v.NameOf(p), v.Clock(p.Added))
	for _, c := range apps {
		what = lang.Join(what, phrase("passkeys.remove_app", v.AppName(c.App)))
	}
	if last {
		what = lang.Join(what, phrase("passkeys.remove_last"))
	}
	return what
}

// NameOf gives a passkey's name, also if the owner gave it none.
func (v *visit) NameOf(p *passkey.Passkey) string {
	if p.Name == "" {
		return "Passkey " + p.ID()[:4]
	}
	return p.Name
}

// openLink sees no secret: the page's script posts it from the fragment.
func (g *passkeys) openLink(v *visit) {
	v.Title = v.T("passkeys.add")
	v.prompt(http.StatusOK, "open-link", prompt{}, nil)
}

// afterEnrolling leads a new owner to the first steps, and others to their list, where an old passkey may be to remove.
func (g *passkeys) afterEnrolling(owner string) (path string) {
	if all, _ := g.site.List(owner); len(all) == 1 {
		return ""
	}
	return passkeysPath
}

func (g *passkeys) enrol(v *visit) {
	form := v.r.PostForm
	status, page := http.StatusOK, prompt{Fields: url.Values{"secret": {form.Get("secret")}}}
	if form.Has("credential") {
		p, err := g.site.Enrol(form.Get("secret"), form.Get("name"), form.Get("credential"))
		switch {
		case err == nil:
			g.begin(v, p)
			g.record(v, "added", p.Owner)
			v.redirect(g.afterEnrolling(p.Owner))
			return
		case v.storageFailed(err):
			return
		case errors.Is(err, passkey.ErrRefused):
			g.record(v, "refused", "")
			status, page.Problem = http.StatusForbidden, v.T("enrol.not_accepted")
		}
	}
	switch owner, options, err := g.site.Offer(form.Get("secret")); {
	case v.storageFailed(err):
	case err != nil:
		g.record(v, "bad_link", "")
		v.refuse(badLink)
	default:
		v.Title = v.T("enrol.title", owner)
		v.prompt(status, "enrol", page, options)
	}
}
