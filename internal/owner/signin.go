package owner

import (
	"encoding/json"
	"errors"
	"html/template"
	"net/http"
	"net/url"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

var (
	passkeyScript = template.JS(inline("passkey.js"))

	tooManyVisits = refusal{http.StatusTooManyRequests, phrase("refusal.too_many"), phrase("refusal.too_many_why")}
	storageFailed = refusal{http.StatusServiceUnavailable, phrase("refusal.storage"), phrase("refusal.storage_why")}
	notAccepted   = phrase("signin.not_accepted")
)

// passkeys is the guard of pages that sign their owners in themselves.
type passkeys struct {
	site      *passkey.Site
	strangers *auth.Strangers
	clientIP  func(*http.Request) string
}

// UsePasskeys lets the pages sign the owners in, and asks for a passkey before all that matters.
func (p *Pages) UsePasskeys(site *passkey.Site, strangers *auth.Strangers, clientIP func(*http.Request) string) {
	g := &passkeys{site, strangers, clientIP}
	p.guard = g
	p.more = append(p.more,
		page{path: passkeysPath, link: phrase("passkeys.link"), get: g.showList, post: g.change},
		page{path: passkey.EnrolPage, public: true, get: g.openLink, post: g.enrol})
}

// prompt is a page whose form the browser sends with a passkey's answer.
type prompt struct {
	// Options are those of navigator.credentials, as JSON.
	Options string
	// Fields are sent along.
	Fields  url.Values
	Problem string
	// What is the action that the answer confirms.
	What string
}

func (v *visit) prompt(status int, name string, p prompt, options any) {
	encoded, _ := json.Marshal(options) // they are plain data
	p.Options, v.Script = string(encoded), passkeyScript
	v.allowPopup()
	v.show(status, name, p)
}

func (g *passkeys) welcomes(v *visit) bool {
	if g.strangers.Allow(g.clientIP(v.r)) {
		return true
	}
	v.w.Header().Set("Retry-After", "60")
	v.refuse(tooManyVisits)
	return false
}

// signIn wants no form token: the page that a stranger sees must not hold that of its address.
func (g *passkeys) signIn(v *visit) {
	p, err := g.site.Check(passkey.Action{}, v.r.PostForm.Get("sign_in"))
	switch {
	case errors.Is(err, storage.ErrDamaged):
		v.Trail.Damaged(err)
		g.showSignIn(v, phrase("signin.damaged"))
	case v.storageFailed(err):
	case err != nil:
		g.record(v, "refused", "")
		g.showSignIn(v, notAccepted)
	default:
		g.begin(v, p)
		g.record(v, "signed_in", p.Owner)
		v.Pass = "" // so the opener follows, and stays in place of the sign-in if the address is a file's
		v.comeAgain()
	}
}

func (g *passkeys) showSignIn(v *visit, problem lang.Text) {
	options, err := g.site.Ask(passkey.Action{})
	if !v.storageFailed(err) {
		v.Title = v.T("signin.title")
		v.prompt(http.StatusForbidden, "sign-in", prompt{Problem: v.In(problem)}, options)
	}
}

// confirmed shows a page that sends the same form again, with an answer that is good for this action alone.
func (g *passkeys) confirmed(v *visit, exactly string, what lang.Text) bool {
	action, form := passkey.Action{Owner: v.Owner, Exactly: v.path + " " + exactly}, v.r.PostForm
	status, page := http.StatusOK, prompt{Fields: form, What: v.In(what)}
	if form.Has("assertion") {
		p, err := g.site.Check(action, form.Get("assertion"))
		if err == nil {
			if v.session != nil { // else the server in front has signed the owner in
				g.begin(v, p)
			}
			v.confirmedBy = p.ID()
			g.record(v, "confirmed", v.Owner)
			return true
		}
		if v.storageFailed(err) {
			return false
		}
		g.record(v, "refused", v.Owner)
		form.Del("assertion")
		form.Del(keyField)
		status, page.Problem = http.StatusForbidden, v.In(notAccepted)
	}
	if options, err := g.site.Ask(action); !v.storageFailed(err) {
		v.Title = v.T("signin.confirm_title")
		v.prompt(status, "confirm", page, options)
	}
	return false
}

func (g *passkeys) record(v *visit, outcome, owner string) {
	v.Trail.Write(audit.Record{Event: "passkey", Outcome: outcome, Owner: owner, ClientIP: g.clientIP(v.r), Page: passkeysPath})
}

// storageFailed has answered if it says true.
func (v *visit) storageFailed(err error) bool {
	if !errors.Is(err, storage.ErrFailed) {
		return false
	}
	v.Trail.StorageFailed(err)
	v.refuse(storageFailed)
	return true
}

// Here is the address of this page, with its query.
func (v *visit) Here() string {
	return (&url.URL{Path: v.URL.Path + "/" + v.path, RawQuery: v.r.URL.RawQuery}).String()
}
