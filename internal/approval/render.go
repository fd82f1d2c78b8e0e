package approval

import (
	"bytes"
	"crypto/sha256"
	_ "embed"
	"encoding/base64"
	"html/template"
	"net/http"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

var (
	//go:embed pages.html
	markup string
	//go:embed pages.css
	rawStyle string

	// A browser hashes the style after dropping the CRs that a checkout on Windows adds.
	style     = strings.ReplaceAll(rawStyle, "\r", "")
	styleHash = sha256.Sum256([]byte(style))

	templates = template.Must(template.New("").Funcs(template.FuncMap{
		"style": func() template.CSS { return template.CSS(style) },
	}).Parse(markup))

	headers = map[string]string{
		"Content-Security-Policy": "default-src 'none'; style-src 'sha256-" + base64.StdEncoding.EncodeToString(styleHash[:]) +
			"'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
		"Cache-Control":                "no-store",
		"Cross-Origin-Opener-Policy":   "same-origin", // or whoever opened the tab could swap its request for another
		"Cross-Origin-Resource-Policy": "same-origin",
		"Referrer-Policy":              "same-origin", // with no-referrer, our own form would post "Origin: null"
		"X-Content-Type-Options":       "nosniff",
		"X-Frame-Options":              "DENY",
		"X-Robots-Tag":                 "noindex",
	}
)

// visit is one answer in the making, and what its template sees.
type visit struct {
	lang
	w     http.ResponseWriter
	pages *Pages

	Lang  string
	Owner string
	// Index is the link to the list, for those who may see it.
	Index string
	Title string

	Notice        *notice
	Request       card
	Waiting, Over []card
	// Matcher selects the pages in a Caddyfile.
	Matcher string
}

// card is a request as the templates see it.
type card struct {
	transfer.Proposal
	Href, FormToken    string
	Client             string
	Approver, Rejecter string
	Waiting, Paying    bool
	MinutesLeft        int
	// TellsHistory is false once a twin has shown that MostPaid may be outdated.
	TellsHistory bool
	// Notice is what became of it; nil until something did.
	Notice *notice
}

func (p *Pages) visit(w http.ResponseWriter, r *http.Request, owner string) visit {
	for name, value := range headers {
		w.Header().Set(name, value)
	}
	l := chooseLanguage(r.Header.Get("Accept-Language"))
	return visit{lang: l, w: w, pages: p, Lang: string(l), Owner: owner, Index: p.href("")}
}

func (v visit) card(r request) card {
	c := card{
		Proposal: r.proposal, Href: v.pages.href(r.id), FormToken: r.formToken, Client: r.asker.Client,
		Waiting: r.state == waiting, Paying: r.state == paying, Notice: v.outcome(r),
		MinutesLeft: max(1, int(time.Until(r.until).Round(time.Minute).Minutes())),
	}
	c.TellsHistory = c.Waiting && (r.result == nil || r.result.DuplicateOf == nil)
	switch r.state {
	case paying, stored:
		c.Approver = r.approver
	case rejected:
		c.Rejecter = r.rejecter
	}
	return c
}

func (v visit) showRequest(r request) {
	v.Request = v.card(r)
	v.Title = v.Say("Approve this transfer?", "Diese Überweisung freigeben?")
	if v.Notice = v.Request.Notice; v.Notice != nil {
		v.Title = v.Notice.Title
	}
	status := http.StatusOK
	if r.state == expired {
		status = http.StatusGone
	}
	v.show(status, "request")
}

func (v visit) showIndex(requests []request) {
	v.Title, v.Index = v.Say("Waiting for approval", "Offene Freigaben"), ""
	for _, r := range requests {
		if r.open() {
			v.Waiting = append(v.Waiting, v.card(r))
		} else {
			v.Over = append(v.Over, v.card(r))
		}
	}
	v.show(http.StatusOK, "index")
}

func (v visit) showUnprotected() {
	v.Matcher = "not path /mcp /healthz"
	if prefix := v.pages.URL.Path; prefix != "" {
		v.Matcher = "path " + prefix + " " + prefix + "/*"
	}
	v.refuse(unprotected)
}

func (v visit) refuse(why refusal) {
	v.Title = v.Say(why.title[0], why.title[1])
	v.Notice = &notice{Tone: bad, Title: v.Title, Lines: []string{v.Say(why.text[0], why.text[1])}}
	if why == unprotected || why == notOwner {
		v.Index = ""
	}
	v.show(why.status, "refusal")
}

func (v visit) redirect(id string) {
	v.w.Header().Set("Location", v.pages.href(id))
	v.w.WriteHeader(http.StatusSeeOther)
}

// show sends a whole page or none: half a page could have its buttons and lack its warning.
func (v visit) show(status int, name string) {
	var page bytes.Buffer
	if err := templates.ExecuteTemplate(&page, name, v); err != nil {
		http.Error(v.w, "The page could not be rendered.", http.StatusInternalServerError)
		return
	}
	v.w.Header().Set("Content-Type", "text/html; charset=utf-8")
	v.w.Header().Set("Content-Language", v.Lang)
	v.w.Header().Add("Vary", "Accept-Language")
	v.w.WriteHeader(status)
	_, _ = page.WriteTo(v.w) // fails only if the owner has left
}
