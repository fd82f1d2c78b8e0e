package owner

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"net/http"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey"
)

var (
	//go:embed *.html *.css *.js
	files embed.FS

	style     = inline("frame.css")
	templates = template.Must(template.New("").Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(style) },
	}).ParseFS(files, "*.html"))

	headers = map[string]string{
		"Content-Security-Policy":      "default-src 'none'; style-src " + source(style) + "; img-src 'self' data:; manifest-src 'self'; worker-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
		"Cache-Control":                "no-store",
		"Cross-Origin-Opener-Policy":   "same-origin", // or whoever opened the tab could swap its request for another
		"Cross-Origin-Resource-Policy": "same-origin",
		"Referrer-Policy":              "same-origin", // with no-referrer, our own form would post "Origin: null"
		"X-Content-Type-Options":       "nosniff",
		"X-Frame-Options":              "DENY",
		"X-Robots-Tag":                 "noindex",
	}
)

// inline gives a file as a browser hashes it: without the CRs that a checkout on Windows adds.
func inline(name string) string {
	text, err := files.ReadFile(name)
	if err != nil {
		panic(err)
	}
	return strings.ReplaceAll(string(text), "\r", "")
}

// source names an inline style or script in a Content-Security-Policy.
func source(text string) string {
	hash := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"
}

// visit is one answer in the making, and what its template sees. A page may
// change the headers in w before it calls show.
type visit struct {
	*Pages
	Lang
	w http.ResponseWriter
	r *http.Request
	// path is what follows the URL's.
	path string

	Owner string
	// admitted is true if Owner is one of the owners.
	admitted bool
	// session is nil, and Pass empty, unless the visit has proved a sign-in by passkey.
	session *passkey.Session
	Pass    string
	// confirmedBy is the id of the passkey that has confirmed the visit's form.
	confirmedBy string

	// Title is the heading, unless there is a Notice.
	Title  string
	Notice *notice
	// Script comes from inline, and is the only one that may run besides session.js.
	Script template.JS
	// Live pages update themselves. Without scripts only those do that Reloads, which must have nothing to fill in.
	Live, Reloads bool
	Questions     []question
	Push          *pushControl
	// Page is the page's own data.
	Page any
}

func (p *Pages) visit(w http.ResponseWriter, r *http.Request, owner string) *visit {
	for name, value := range headers {
		w.Header().Set(name, value)
	}
	return &visit{Pages: p, Lang: chooseLanguage(r.Header.Get("Accept-Language")), w: w, r: r, Owner: owner}
}

// Path is the page's own, for Href and Token.
func (v *visit) Path() string { return v.path }

// link leads to a page.
type link struct{ Href, Text string }

// Links gives the other pages, to those who may see them.
func (v *visit) Links() (links []link) {
	for _, page := range append([]page{{link: phrase("start.link")}}, v.more...) {
		if v.admitted && !page.link.IsZero() && page.path != v.path {
			links = append(links, link{v.Href(page.path), v.In(page.link)})
		}
	}
	return links
}

// redirect answers a form, so that a reload only reads.
func (v *visit) redirect(path string) {
	v.w.Header().Set("Location", v.withPass(v.Href(path)))
	v.w.WriteHeader(http.StatusSeeOther)
}

// show sends a whole page or none: half a page could have its buttons and lack its warning.
func (v *visit) show(status int, name string, data any) {
	if v.Page = data; v.Notice != nil {
		v.Title = v.Notice.Title
	}
	var page bytes.Buffer
	if err := templates.ExecuteTemplate(&page, name, v); err != nil {
		http.Error(v.w, "The page could not be rendered.", http.StatusInternalServerError)
		return
	}
	header := v.w.Header()
	var scripts string
	for _, script := range []template.JS{v.SessionScript(), v.Script} {
		if script != "" {
			scripts += " " + source(string(script))
		}
	}
	if scripts != "" {
		header.Set("Content-Security-Policy", header.Get("Content-Security-Policy")+"; script-src"+scripts)
	}
	header.Set("Content-Type", "text/html; charset=utf-8")
	header.Set("Content-Language", string(v.Lang))
	header.Add("Vary", "Accept-Language")
	v.w.WriteHeader(status)
	_, _ = page.WriteTo(v.w) // fails only if the owner has left
}
