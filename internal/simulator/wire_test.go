package simulator

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
)

// wire is a client that sees only bytes.
type wire struct {
	*Simulator
	t      *testing.T
	client *http.Client
}

// onWire runs a test in a bubble, which also shows that Close leaves nothing running.
func onWire(t *testing.T, options Options, test func(w wire)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		options.PlainHTTP = true
		sim := New(options)
		defer sim.Close()
		test(wire{sim, t, &http.Client{Transport: sim.Transport()}})
	})
}

type response struct {
	status int
	header http.Header
	body   string
	err    error
}

func (w wire) request(path, body, password string) response {
	method := http.MethodPost
	if body == "" {
		method = http.MethodGet
	}
	r, err := http.NewRequestWithContext(w.t.Context(), method, w.URL()+path, strings.NewReader(body))
	if err != nil {
		return response{err: err}
	}
	r.SetBasicAuth("admin", password)
	if path == "/hibiscus/" {
		r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	reply, err := w.client.Do(r)
	if err != nil {
		return response{err: err}
	}
	defer reply.Body.Close()
	data, err := io.ReadAll(reply.Body)
	return response{reply.StatusCode, reply.Header, string(data), err}
}

func (w wire) fetch(path, body string) string {
	w.t.Helper()
	r := w.request(path, body, "secret")
	if r.err != nil || r.status != http.StatusOK {
		w.t.Errorf("%s: status %d, error %v", path, r.status, r.err)
	}
	return r.body
}

type fields = map[string]any

func toXML(value any) string {
	switch v := value.(type) {
	case fields:
		members := ""
		for name, member := range v {
			members += "<member><name>" + name + "</name>" + toXML(member) + "</member>"
		}
		return "<value><struct>" + members + "</struct></value>"
	case []string:
		return "<value><array><data><value>" + strings.Join(v, "</value><value>") + "</value></data></array></value>"
	case float64:
		return fmt.Sprintf("<value><double>%v</double></value>", v)
	case int:
		return fmt.Sprintf("<value><int>%d</int></value>", v)
	}
	return "<value><string>" + html.EscapeString(fmt.Sprint(value)) + "</string></value>"
}

func callXML(method string, args ...any) string {
	params := ""
	for _, arg := range args {
		params += "<param>" + toXML(arg) + "</param>"
	}
	return `<?xml version="1.0"?><methodCall><methodName>hibiscus.xmlrpc.` + method + "</methodName><params>" + params + "</params></methodCall>"
}

func (w wire) call(method string, args ...any) string {
	w.t.Helper()
	return w.fetch("/xmlrpc/", callXML(method, args...))
}

func (w wire) page() string { return fromLatin1(w.fetch("/hibiscus/", "")) }
func (w wire) post() string { return fromLatin1(w.fetch("/hibiscus/", "action=execute")) }

// sync runs one to its end, and returns the page after it.
func (w wire) sync() string {
	w.post()
	w.WaitIdle()
	return w.page()
}

// bill is a good order, with the changes given.
func bill(changes ...any) fields {
	order := fields{"konto": "1", "name": AnnaName, "kontonummer": AnnaIBAN, "betrag": 12.5, "verwendungszweck": "Miete"}
	for pair := range slices.Chunk(changes, 2) {
		order[pair[0].(string)] = pair[1]
	}
	return order
}

// column joins the values of one member in all rows of a reply.
func column(reply, name string) string {
	var values []string
	for _, match := range regexp.MustCompile("<name>"+name+"</name><value>([^<]*)").FindAllStringSubmatch(reply, -1) {
		values = append(values, match[1])
	}
	return strings.Join(values, "|")
}

var pageRow = regexp.MustCompile(`(?s)class="([A-Z]+)">\s*<td[^>]*>\d\d\.\d\d\.\d{4} \d\d:\d\d:\d\d</td>\s*<td><pre>(.*?)</pre></td>\s*<td><pre>(.*?)</pre>`)

// logOf gives a page's rows as "LEVEL source message", newest first.
func logOf(page string) (rows []string) {
	for _, match := range pageRow.FindAllStringSubmatch(page, -1) {
		rows = append(rows, html.UnescapeString(strings.Join(match[1:], " ")))
	}
	return rows
}

func logText(page string) string { return strings.Join(logOf(page), "\n") }

func (w wire) equal(what string, got, want any) {
	w.t.Helper()
	if got != want {
		w.t.Errorf("%s = %v, want %v", what, got, want)
	}
}

// expect wants each part in the text, or with a leading "!" wants it absent.
func (w wire) expect(text string, parts ...string) {
	w.t.Helper()
	for _, part := range parts {
		if needle, absent := strings.CutPrefix(part, "!"); strings.Contains(text, needle) == absent {
			w.t.Errorf("expected %q of:\n%.1500s", part, text)
		}
	}
}
