package owner

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/html"
)

var inGerman = []string{"Accept-Language", "de"}

// shown is a page as a browser without scripts has it.
type shown struct {
	*httptest.ResponseRecorder
	t    *testing.T
	g    *rig
	link string
}

// serve takes headers as names and values in turn.
func (g *rig) serve(r *http.Request, owner string, headers ...string) shown {
	for pair := range slices.Chunk(headers, 2) {
		r.Header.Set(pair[0], pair[1])
	}
	p := shown{httptest.NewRecorder(), g.t, g, r.URL.String()}
	g.Serve(p, r, owner)
	return p
}

func (g *rig) get(link string, headers ...string) shown {
	link, _, _ = strings.Cut(link, "#")
	return g.serve(httptest.NewRequest(http.MethodGet, link, nil), "mara", headers...)
}

func post(link, body string) *http.Request {
	r := httptest.NewRequest(http.MethodPost, link, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	return r
}

func attribute(n *html.Node, name string) (value string, has bool) {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val, true
		}
	}
	return "", false
}

func textOf(n *html.Node) string {
	var words []string
	for part := range n.Descendants() {
		if part.Type == html.TextNode && part.Parent.Data != "style" && part.Parent.Data != "script" {
			words = append(words, strings.Fields(part.Data)...)
		}
	}
	return strings.Join(words, " ")
}

func (p shown) all(tag string) (found []*html.Node) {
	page, err := html.Parse(strings.NewReader(p.Body.String()))
	p.g.must(err)
	for n := range page.Descendants() {
		if n.Type == html.ElementNode && n.Data == tag {
			found = append(found, n)
		}
	}
	return found
}

// find gives the first element whose label starts so.
func (p shown) find(tag, label string) *html.Node {
	p.t.Helper()
	for _, n := range p.all(tag) {
		if aria, _ := attribute(n, "aria-label"); strings.HasPrefix(textOf(n), label) || strings.HasPrefix(aria, label) {
			return n
		}
	}
	p.t.Fatalf("no %s %q in: %s", tag, label, p.text())
	return nil
}

// form gives what a button sends. typed has names and values in turn.
func (p shown) form(label string, typed ...string) *http.Request {
	p.t.Helper()
	button, fields := p.find("button", label), url.Values{}
	form := button
	for form.Data != "form" {
		form = form.Parent
	}
	for n := range form.Descendants() {
		name, _ := attribute(n, "name")
		value, _ := attribute(n, "value")
		kind, _ := attribute(n, "type")
		if _, checked := attribute(n, "checked"); name != "" && (n == button || n.Data == "input" && (kind != "checkbox" || checked)) {
			fields.Add(name, value)
		}
	}
	for pair := range slices.Chunk(typed, 2) {
		fields.Set(pair[0], pair[1])
	}
	action, _ := attribute(form, "action")
	return post(p.g.origin()+action, fields.Encode())
}

func (g *rig) origin() string { return g.URL.Scheme + "://" + g.URL.Host }

// press sends a form, and follows the redirect.
func (p shown) press(label string, typed ...string) shown {
	p.t.Helper()
	answer := p.g.serve(p.form(label, typed...), "mara", "Sec-Fetch-Site", "same-origin")
	if answer.Code != http.StatusSeeOther {
		return answer
	}
	return p.g.get(p.g.origin() + answer.Header().Get("Location"))
}

func (p shown) open(label string) shown {
	p.t.Helper()
	href, _ := attribute(p.find("a", label), "href")
	return p.g.get(p.g.origin() + href)
}

// later is the page when all that was under way has ended.
func (p shown) later() shown {
	p.g.settle()
	return p.g.get(p.link)
}

func (p shown) text() string {
	var text string
	for _, body := range p.all("body") {
		text += textOf(body)
	}
	return text
}

func (p shown) is(status int) shown {
	p.t.Helper()
	if p.Code != status {
		p.t.Errorf("status %d, want %d: %s", p.Code, status, p.text())
	}
	return p
}

func (p shown) headline(want string) shown {
	p.t.Helper()
	if got := textOf(p.find("h1", "")); got != want {
		p.t.Errorf("the headline is %q, want %q: %s", got, want, p.text())
	}
	return p
}

func (p shown) says(words ...string) shown {
	p.t.Helper()
	for _, word := range words {
		if !strings.Contains(p.text(), word) {
			p.t.Errorf("no %q in: %s", word, p.text())
		}
	}
	return p
}

func (p shown) omits(words ...string) shown {
	p.t.Helper()
	for _, word := range words {
		if strings.Contains(p.text(), word) {
			p.t.Errorf("%q in: %s", word, p.text())
		}
	}
	return p
}

// ticks compares the ticked bills, as "name sum".
func (p shown) ticks(want ...string) shown {
	p.t.Helper()
	var got []string
	for _, button := range p.all("button") {
		if ticked, _ := attribute(button, "aria-checked"); ticked == "true" {
			got = append(got, strings.Join(strings.Fields(textOf(button))[:2], " "))
		}
	}
	if !slices.Equal(got, want) {
		p.t.Errorf("ticked are %q, want %q", got, want)
	}
	return p
}

func (p shown) hasForm(want bool) shown {
	p.t.Helper()
	if got := strings.Contains(p.Body.String(), `name="token"`); got != want {
		p.t.Errorf("has a form: %t, want %t: %s", got, want, p.text())
	}
	return p
}
