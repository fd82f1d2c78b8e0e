package passkeytest

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/url"
	"regexp"
	"strings"

	"github.com/go-webauthn/webauthn/protocol"
	"golang.org/x/net/html"
)

// Browser opens the owner's pages and sends their forms. After an error it does nothing more.
type Browser struct {
	HTTP   *http.Client
	Device *Device
	// Key is what the pages' script keeps in the browser.
	Key string
	Err error

	// These are of the page that is open.
	URL    *url.URL
	Status int
	Header http.Header
	HTML   string
}

// NewBrowser gives a browser with a device for the pages at a URL.
func NewBrowser(transport http.RoundTripper, pages string) *Browser {
	jar, _ := cookiejar.New(nil)
	u, err := url.Parse(pages)
	if err != nil {
		return &Browser{Err: err}
	}
	return &Browser{HTTP: &http.Client{Transport: transport, Jar: jar}, Key: rand.Text() + rand.Text(), Device: NewDevice(pages, u.Scheme+"://"+u.Host, u.Hostname())}
}

// Open goes to an address.
func (b *Browser) Open(address string) *Browser {
	if b.Err == nil {
		b.Err = b.read(b.HTTP.Get(address))
	}
	return b
}

// Post sends a form to the page that is open.
func (b *Browser) Post(form url.Values) *Browser {
	if b.Err == nil {
		address, _, _ := strings.Cut(b.URL.String(), "#") // unlike a browser, net/http would put it into Referer
		b.Err = b.read(b.HTTP.PostForm(address, form))
	}
	return b
}

// read also does what the script of every page does.
func (b *Browser) read(reply *http.Response, err error) error {
	if err != nil {
		return err
	}
	defer reply.Body.Close()
	body, err := io.ReadAll(reply.Body)
	b.URL, b.Status, b.Header, b.HTML = reply.Request.URL, reply.StatusCode, reply.Header, string(body)
	b.URL.RawQuery = pass.ReplaceAllString(b.URL.RawQuery, "")
	if err == nil && strings.Contains(b.HTML, `id="open-page"`) {
		return b.Post(url.Values{"open_page": {""}, "browser_key": {b.Key}}).Err
	}
	return err
}

var pass = regexp.MustCompile(`(^|&)pass=[\w-]*$`)

// Press sends the form of the first button with a name, and with a value unless that is empty.
func (b *Browser) Press(name, value string) *Browser { return b.Post(b.Form(name, value)) }

// Form gives what Press would send.
func (b *Browser) Form(name, value string) url.Values {
	button := b.find(func(n *html.Node) bool {
		return n.Data == "button" && attribute(n, "name") == name && (value == "" || attribute(n, "value") == value)
	})
	form := url.Values{name: {attribute(button, "value")}}
	for around := range button.Ancestors() {
		if around.Data == "form" {
			addFields(form, around)
		}
	}
	return form
}

// Confirm answers the page's question with the passkey.
func (b *Browser) Confirm() *Browser { return b.Post(b.Answer()) }

// Answer gives what Confirm would send, as the page's script makes it.
func (b *Browser) Answer() url.Values {
	prompt, form := b.find(withID("passkey")), url.Values{}
	addFields(form, prompt)
	form.Set("browser_key", b.Key)
	var options struct{ Challenge protocol.URLEncodedBase64 }
	if b.Err == nil {
		b.Err = json.Unmarshal([]byte("["+attribute(prompt, "data-options")+"]"), &[]any{&options})
	}
	switch field := attribute(prompt, "data-answer"); {
	case b.Err != nil:
	case field == "secret":
		form.Set(field, b.URL.Fragment)
	case field == "credential":
		form.Set(field, b.Device.Create(options.Challenge))
	default:
		form.Set(field, b.Device.Get(options.Challenge))
	}
	return form
}

// Enrol opens a link of the passkey command, and so signs in.
func (b *Browser) Enrol(link string) *Browser {
	return b.Open(link).Confirm().Confirm().Shows("Signed in as")
}

// Link gives the address of the link with an id.
func (b *Browser) Link(id string) string { return attribute(b.find(withID(id)), "href") }

// Shows sets Err unless the page has this HTML.
func (b *Browser) Shows(part string) *Browser {
	if b.Err == nil && !strings.Contains(b.HTML, part) {
		b.Err = fmt.Errorf("no %q in %w", part, b.page())
	}
	return b
}

func (b *Browser) page() error {
	_, main, _ := strings.Cut(b.HTML, "<main")
	main, _, _ = strings.Cut(main, "</main>")
	return fmt.Errorf("HTTP %d at %s: %s", b.Status, b.URL, main)
}

// find gives an empty node, and sets Err, if the page has no such element.
func (b *Browser) find(matches func(*html.Node) bool) *html.Node {
	if page, err := html.Parse(strings.NewReader(b.HTML)); err == nil && b.Err == nil {
		for n := range page.Descendants() {
			if matches(n) {
				return n
			}
		}
		b.Err = errors.Join(errors.New("the page lacks the button, form or link"), b.page())
	}
	return new(html.Node)
}

func withID(id string) func(*html.Node) bool {
	return func(n *html.Node) bool { return attribute(n, "id") == id }
}

func addFields(values url.Values, form *html.Node) {
	for n := range form.Descendants() {
		ticked := false
		for _, a := range n.Attr {
			ticked = ticked || a.Key == "checked"
		}
		if n.Data == "input" && (ticked || attribute(n, "type") == "hidden") {
			values.Add(attribute(n, "name"), attribute(n, "value"))
		}
	}
}

func attribute(n *html.Node, name string) string {
	for _, a := range n.Attr {
		if a.Key == name {
			return a.Val
		}
	}
	return ""
}
