package owner

import (
	"html/template"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// A session's cookie alone opens nothing: the browser also sends it to other
// ports of the host, such as an app's callback. So a visit brings one proof more:
//   - a form its token, which stands only on the owner's own pages
//   - an address a pass, which works once; redirects and session.js add it
//   - live.js the browser's key
//
// Any other address, such as a link from a chat, gets the opener: a page that
// posts the browser's key, and is led back with a pass.

const (
	keyField = "browser_key"
	// openField marks a post that only asks for its page.
	openField = "open_page"
)

var (
	sessionScript = template.JS(inline("session.js"))
	passAtEnd     = regexp.MustCompile(`(?:^|&)pass=([\w-]*)$`)
)

// signedIn shows the sign-in at the address that was asked for, and it posts
// there. So no parameter names a target, and none can lead elsewhere.
func (g *passkeys) signedIn(v *visit) string {
	pass := v.takePass()
	session, err := g.site.Session(v.r)
	if v.storageFailed(err) || session == nil && !g.welcomes(v) {
		return ""
	}
	switch {
	case v.r.Method == http.MethodPost && !v.crossSite(v.r):
		return g.posted(v, session)
	case session == nil || v.r.Method == http.MethodPost:
		g.showSignIn(v, lang.Text{})
	case g.site.UsePass(session, pass):
		return g.admit(v, session)
	default:
		v.Title = v.T("signin.opening")
		v.allowPopup()
		v.show(http.StatusForbidden, "opener", nil)
	}
	return ""
}

// posted is signedIn for a form. session may be nil.
func (g *passkeys) posted(v *visit, session *passkey.Session) string {
	if !v.parseForm() {
		return ""
	}
	form := v.r.PostForm
	hasKey := session != nil && session.HasKey(form.Get(keyField))
	switch {
	case form.Has("sign_in"):
		if session == nil || g.welcomes(v) { // without a session it has been counted
			g.signIn(v)
		}
	case form.Has(openField) && hasKey && v.polls():
		v.r = v.r.Clone(v.r.Context())
		v.r.Method = http.MethodGet
		return g.admit(v, session)
	case form.Has(openField) && hasKey:
		g.admit(v, session)
		v.comeAgain()
	case form.Has(openField):
		g.showSignIn(v, lang.Text{})
	case session != nil && v.hasToken(v.ownersToken(session.Owner, v.path)):
		return g.admit(v, session)
	default:
		g.showSignIn(v, phrase("signin.over"))
	}
	return ""
}

// admit is for a visit that has proved its session.
func (g *passkeys) admit(v *visit, session *passkey.Session) (owner string) {
	v.session, v.Pass = session, g.site.Pass(session)
	return session.Owner
}

// begin gives a new session to the browser that has just used a passkey.
func (g *passkeys) begin(v *visit, p *passkey.Passkey) {
	g.admit(v, g.site.SignIn(v.w, v.r, p, v.r.PostForm.Get(keyField)))
}

func (p *Pages) ownersToken(owner, path string) string { return p.Token("\n" + owner + "\n" + path) }

// takePass removes the pass from the address, so that no page sees it.
func (v *visit) takePass() string {
	match := passAtEnd.FindStringSubmatch(v.r.URL.RawQuery)
	if match == nil {
		return ""
	}
	v.r = v.r.Clone(v.r.Context())
	v.r.URL.RawQuery = strings.TrimSuffix(v.r.URL.RawQuery, match[0])
	return match[1]
}

// withPass gives an address of ours with the visit's pass, if it has one.
func (v *visit) withPass(address string) string {
	u, err := url.Parse(address)
	if v.Pass == "" || err != nil {
		return address
	}
	u.RawQuery = strings.TrimPrefix(u.RawQuery+"&pass="+v.Pass, "&")
	return u.String()
}

// comeAgain leads to this very page, with its query.
func (v *visit) comeAgain() {
	v.allowPopup()
	v.w.Header().Set("Location", v.withPass(v.Here()))
	v.w.WriteHeader(http.StatusSeeOther)
}

// SessionScript is on every page if the pages sign their owners in.
func (v *visit) SessionScript() template.JS {
	if v.guard == nil {
		return ""
	}
	return sessionScript
}
