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

	tooManyVisits = refusal{http.StatusTooManyRequests,
		lang.New("Too many requests", "Zu viele Anfragen"),
		lang.New("Too many came from your address without a sign-in. Try again in a minute.",
			"Von Ihrer Adresse kamen zu viele ohne Anmeldung. Versuchen Sie es in einer Minute erneut.")}
	storageFailed = refusal{http.StatusServiceUnavailable,
		lang.New("The server cannot use its storage", "Der Server kann seinen Speicher nicht nutzen"),
		lang.New("Its disk may be full; its log has the cause. Mend that, and try again.",
			"Vielleicht ist seine Festplatte voll; die Ursache steht in seinem Log. Beheben Sie das, und versuchen Sie es erneut.")}
	notAccepted = lang.New(
		"The passkey was not accepted, so nothing was changed. This page may have been open for over five minutes, or the passkey was removed. Try again.",
		"Der Passkey wurde nicht angenommen, daher wurde nichts geändert. Vielleicht war diese Seite über fünf Minuten offen, oder der Passkey wurde entfernt. Versuchen Sie es erneut.")
	sessionOver = lang.New(
		"Your sign-in had run out, so nothing was changed. Sign in, and do it again.",
		"Ihre Anmeldung war abgelaufen, daher wurde nichts geändert. Melden Sie sich an, und wiederholen Sie den Schritt.")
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
		page{path: passkeysPath, link: lang.New("Passkeys and sign-out", "Passkeys und Abmelden"), get: g.showList, post: g.change},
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

// signedIn shows the sign-in at the address that was asked for, and it posts
// there. So no parameter names a target, and none can lead elsewhere.
func (g *passkeys) signedIn(v *visit) string {
	p, err := g.site.SignedIn(v.r)
	switch {
	case v.storageFailed(err):
	case p != nil:
		return p.Owner
	case !g.welcomes(v):
	case v.r.Method == http.MethodPost && !v.crossSite(v.r):
		g.signIn(v)
	default:
		g.showSignIn(v, lang.Text{})
	}
	return ""
}

// signIn wants no form token: the page that a stranger sees must not hold that of its address.
func (g *passkeys) signIn(v *visit) {
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxForm)
	if v.r.ParseForm() != nil || !v.r.PostForm.Has("sign_in") {
		g.showSignIn(v, sessionOver)
		return
	}
	p, err := g.site.Check(passkey.Action{}, v.r.PostForm.Get("sign_in"))
	switch {
	case v.storageFailed(err):
	case err != nil:
		g.record(v, "refused", "")
		g.showSignIn(v, notAccepted)
	default:
		g.site.SignIn(v.w, v.r, p)
		g.record(v, "signed_in", p.Owner)
		v.allowPopup()
		v.w.Header().Set("Location", v.Here())
		v.w.WriteHeader(http.StatusSeeOther)
	}
}

func (g *passkeys) showSignIn(v *visit, problem lang.Text) {
	options, err := g.site.Ask(passkey.Action{})
	if !v.storageFailed(err) {
		v.Title = v.Say("Sign in", "Anmelden")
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
			g.site.SignIn(v.w, v.r, p)
			g.record(v, "confirmed", v.Owner)
			return true
		}
		if v.storageFailed(err) {
			return false
		}
		g.record(v, "refused", v.Owner)
		form.Del("assertion")
		status, page.Problem = http.StatusForbidden, v.In(notAccepted)
	}
	if options, err := g.site.Ask(action); !v.storageFailed(err) {
		v.Title = v.Say("Confirm with your passkey", "Mit Passkey bestätigen")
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
