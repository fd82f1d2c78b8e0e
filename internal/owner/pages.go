// Package owner serves the owner's pages. This file has the one sign-in check
// that every visit passes, frame.go what all pages share, and each page has a
// file of its own. It knows neither Caddy nor MCP.
package owner

import (
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/audit"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tan"
)

const (
	maxForm     = 16 << 10
	maxFormTime = 10 * time.Second
)

// formKey lasts as long as the process, so an open form outlives a reload.
var formKey = []byte(rand.Text())

// Pages is the owner's pages under one config.
type Pages struct {
	// URL comes from ParseURL. Links are built from it, never from Host.
	URL *url.URL
	// Owners may see and decide. Letter case matters, as it does to basic_auth.
	Owners []string
	// TANs is nil without a TAN handler.
	TANs  *tan.Requests
	Trail *audit.Trail
	// Desk carries out what the owners decide. The pages read through Hibiscus, whose calls wait behind payments.
	Desk     *approval.Desk
	Hibiscus orders.Hibiscus
	// Secrets are kept out of what the pages quote from Hibiscus's log.
	Secrets []string

	readings readings

	// guard is nil where the server in front signs the owners in.
	guard guard
	// apps is nil without OAuth.
	apps *apps
	// push is nil if there is no storage for subscriptions.
	push *push.Site
	// more are the pages besides the start page and those of the payments.
	more []page
}

// guard signs the owners in, and has them confirm what they do.
type guard interface {
	// welcomes reports whether a stranger is within the limit on requests. If not, it has answered.
	welcomes(v *visit) bool
	// signedIn gives the owner of a visit, or answers with a way to sign in and gives "".
	signedIn(v *visit) string
	// knows reports whether an owner has the means to confirm.
	knows(owner string) bool
	// confirmed reports whether the posted form proves that the owner means
	// exactly this action. If not, it has answered. what is the action in words.
	confirmed(v *visit, action string, what lang.Text) bool
}

// page is one address below the URL.
type page struct {
	// path has no leading slash. With a final one, it also takes all below it.
	path string
	// link, if set, names the page at the foot of the others.
	link lang.Text
	// public pages need no sign-in, and their forms no token.
	public bool
	// post gets a form that is parsed and came from this page. Either may be nil.
	get, post func(*visit)
}

// Serve answers a request for a path that the pages serve. owner is whom the
// server in front has signed in, or "".
func (p *Pages) Serve(w http.ResponseWriter, r *http.Request, owner string) {
	v := p.visit(w, r, owner)
	page := p.find(v)
	if r.ContentLength != 0 {
		_ = http.NewResponseController(w).SetReadDeadline(time.Now().Add(maxFormTime)) // not every writer has one
	}
	if page.public && page.post != nil && p.guard != nil && !p.guard.welcomes(v) { // a mere file uses up no sign-in
		return
	}
	if owner == "" && p.guard != nil && !page.public {
		if v.Owner = p.guard.signedIn(v); v.Owner == "" {
			return
		}
	}
	if v.admitted = v.Owner != "" && slices.Contains(p.Owners, v.Owner); v.admitted {
		auth.Vouch(r.Context())
	}
	switch {
	case !page.public && v.Owner == "":
		v.record("unprotected")
		v.showUnprotected()
	case !page.public && !v.admitted:
		v.record("not_owner")
		v.refuse(notOwner)
	case p.crossSite(r):
		v.record("cross_site")
		v.refuse(foreignForm)
	case page.get == nil && page.post == nil:
		v.refuse(notFound)
	case page.get != nil && (v.r.Method == http.MethodGet || v.r.Method == http.MethodHead):
		page.get(v)
	case page.post != nil && v.r.Method == http.MethodPost:
		if v.parseForm() && (page.public || v.fromItsPage()) {
			page.post(v)
		}
	default:
		if page.get != nil {
			w.Header().Add("Allow", "GET, HEAD")
		}
		if page.post != nil {
			w.Header().Add("Allow", "POST")
		}
		v.refuse(wrongMethod)
	}
}

// find gives the zero page for an unknown path.
func (p *Pages) find(v *visit) (found page) {
	var ours bool
	if v.path, ours = p.route(v.r.URL.Path); ours && v.path == "" {
		return page{get: showStart, post: decide}
	}
	return p.named(v.path)
}

// crossSite trusts the URL's origin, since a proxy in front may have rewritten Host.
func (p *Pages) crossSite(r *http.Request) bool {
	var protection http.CrossOriginProtection
	return protection.AddTrustedOrigin(p.URL.Scheme+"://"+p.URL.Host) != nil || protection.Check(r) != nil
}

// Token is what a form that posts to a page's path must send as "token". The
// client knows the links, and CrossOriginProtection passes a post that names
// no origin, as from an old browser or through a proxy that drops it.
func (p *Pages) Token(path string) string {
	mac := hmac.New(sha256.New, formKey)
	mac.Write([]byte(p.URL.String() + "/" + path))
	return hex.EncodeToString(mac.Sum(nil))
}

// Token is the owner's own where it also proves a sign-in by passkey.
func (v *visit) Token(path string) string {
	if v.session != nil {
		return v.ownersToken(v.session.Owner, path)
	}
	return v.Pages.Token(path)
}

func (v *visit) hasToken(token string) bool {
	return hmac.Equal([]byte(v.r.PostForm.Get("token")), []byte(token))
}

// parseForm has answered if it says false.
func (v *visit) parseForm() bool {
	v.r.Body = http.MaxBytesReader(v.w, v.r.Body, maxForm)
	err := v.r.ParseForm()
	if _, tooLarge := errors.AsType[*http.MaxBytesError](err); tooLarge {
		v.refuse(formTooLarge)
	} else if err != nil {
		v.refuse(noDecision)
	}
	return err == nil
}

// fromItsPage has answered if it says false.
func (v *visit) fromItsPage() bool {
	if v.hasToken(v.Token(v.path)) {
		return true
	}
	v.record("cross_site")
	v.refuse(foreignForm)
	return false
}

// confirmed is the guard's, and passes without one.
func (v *visit) confirmed(action string, what lang.Text) bool {
	return v.guard == nil || v.guard.confirmed(v, action, what)
}

func (v *visit) record(outcome string) {
	v.Trail.Write(audit.Record{Event: "approval", Outcome: outcome, Owner: v.Owner})
}
