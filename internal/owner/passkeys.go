package owner

import (
	"errors"
	"net/http"
	"net/url"
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

const passkeysPath = "passkeys"

var badLink = refusal{http.StatusGone,
	lang.New("This link does not work", "Dieser Link gilt nicht"),
	lang.New(
		"A link adds one passkey, within an hour, and a newer link replaces it. It may also be cut short. For a new one, run “hibiscus-mcp passkey” with your name on the server.",
		"Ein Link fügt einen Passkey hinzu, innerhalb einer Stunde, und ein neuerer Link ersetzt ihn. Vielleicht ist er auch unvollständig. Einen neuen gibt „hibiscus-mcp passkey“ mit Ihrem Namen auf dem Server aus.")}

type passkeyList struct {
	All []*passkey.Passkey
	// Current is the id of the one that this browser has signed in with.
	Current string
}

func (g *passkeys) showList(v *visit) {
	all, err := g.site.List(v.Owner)
	if v.storageFailed(err) {
		return
	}
	list := passkeyList{All: all}
	if current, _ := g.site.SignedIn(v.r); current != nil {
		list.Current = current.ID()
	}
	v.Title = v.Say("Your passkeys", "Ihre Passkeys")
	v.show(http.StatusOK, "passkeys", list)
}

func (g *passkeys) change(v *visit) {
	switch form := v.r.PostForm; {
	case form.Has("sign_out"):
		g.site.SignOut(v.w, v.r)
		g.record(v, "signed_out", v.Owner)
		v.redirect("")
	case form.Has("add"):
		g.add(v)
	case form.Has("remove"):
		g.remove(v, form.Get("remove"))
	default:
		v.refuse(noDecision)
	}
}

// add gives a link like the command's, since the new passkey is mostly for another device.
func (g *passkeys) add(v *visit) {
	if !v.confirmed("add", lang.New("Make a link that adds a passkey", "Einen Link erzeugen, der einen Passkey hinzufügt")) {
		return
	}
	if link, err := g.site.Invite(v.Owner); !v.storageFailed(err) {
		g.record(v, "invited", v.Owner)
		v.Title = v.Say("Open this link on the new device", "Öffnen Sie diesen Link auf dem neuen Gerät")
		v.show(http.StatusOK, "link", link)
	}
}

func (g *passkeys) remove(v *visit, id string) {
	all, err := g.site.List(v.Owner)
	if v.storageFailed(err) {
		return
	}
	if i := slices.IndexFunc(all, func(p *passkey.Passkey) bool { return p.ID() == id }); i >= 0 {
		what := lang.New("Remove “%s”, added %s.", "„%s“ entfernen, hinzugefügt %s.").With(v.NameOf(all[i]), v.Clock(all[i].Added))
		if len(all) == 1 {
			what = lang.Join(what, lang.New("It is your last: you will need a new link from the server.", "Es ist Ihr letzter: Sie brauchen dann einen neuen Link vom Server."))
		}
		if !v.confirmed("remove "+id, what) || v.storageFailed(g.site.Remove(v.Owner, id)) {
			return
		}
		g.record(v, "removed", v.Owner)
	}
	v.redirect(passkeysPath)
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
	v.Title = v.Say("Add a passkey", "Passkey hinzufügen")
	v.prompt(http.StatusOK, "open-link", prompt{}, nil)
}

func (g *passkeys) enrol(v *visit) {
	form := v.r.PostForm
	status, page := http.StatusOK, prompt{Fields: url.Values{"token": form["token"], "secret": {form.Get("secret")}}}
	if form.Has("credential") {
		p, err := g.site.Enrol(form.Get("secret"), form.Get("name"), form.Get("credential"))
		switch {
		case err == nil:
			g.site.SignIn(v.w, v.r, p)
			g.record(v, "added", p.Owner)
			v.redirect(passkeysPath)
			return
		case v.storageFailed(err):
			return
		case errors.Is(err, passkey.ErrRefused):
			g.record(v, "refused", "")
			status, page.Problem = http.StatusForbidden, v.Say(
				"The new passkey was not accepted. This page may have been open for over five minutes. Try again.",
				"Der neue Passkey wurde nicht angenommen. Vielleicht war diese Seite über fünf Minuten offen. Versuchen Sie es erneut.")
		}
	}
	switch owner, options, err := g.site.Offer(form.Get("secret")); {
	case v.storageFailed(err):
	case err != nil:
		g.record(v, "bad_link", "")
		v.refuse(badLink)
	default:
		v.Title = v.In(lang.New("Add a passkey for %s", "Passkey für %s hinzufügen").With(owner))
		v.prompt(status, "enrol", page, options)
	}
}
