package owner

import (
	"errors"
	"fmt"
	"net/url"
	"path"
	"regexp"
	"strconv"
	"strings"
)

const (
	maxURL     = 500
	exampleURL = "https://bank.example.org/approvals"
	// chatMarks end a sentence or a quotation, and a chat may take them for part of the link before them.
	chatMarks = `.,;:!?)]>*'"` + "`’“”»«"
)

var (
	// plainPath keeps out what Caddy's path matcher, a browser or a chat window would read in its own way.
	plainPath = regexp.MustCompile(`^(/[\pL\pN._~-]+)*$`)
)

// ParseURL reads the public URL of the pages. What it returns has no trailing
// slash, and its origin is spelled as browsers send it. Its errors do not quote
// the text, which may hold a password.
func ParseURL(text string) (*url.URL, error) {
	u, err := parseURL(text, exampleURL)
	if err == nil && taken(strings.ToLower(u.Path)) {
		return nil, fmt.Errorf("the path %s is the server's own; give the pages another, as in %s", u.Path, exampleURL)
	}
	return u, err
}

// ParseEndpointURL reads the public URL of the MCP endpoint, as ParseURL does that of the pages.
func ParseEndpointURL(text string) (*url.URL, error) {
	u, err := parseURL(text, "https://bank.example.org/mcp")
	if err == nil && u.Path == "" {
		return nil, fmt.Errorf("the URL lacks the endpoint's path; write %s/mcp", u)
	}
	return u, err
}

func parseURL(text, exampleURL string) (*url.URL, error) {
	if text = strings.TrimSpace(text); len(text) > maxURL {
		return nil, fmt.Errorf("the URL has more than %d characters; choose a shorter one", maxURL)
	}
	u, err := url.Parse(text)
	switch {
	case err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "":
		return nil, errors.New("not an http or https URL; give the address that the owner's browser opens, such as " + exampleURL)
	case u.User != nil:
		return nil, errors.New("the URL holds a user name or password, which every link would hand to the client; leave it out")
	case strings.ContainsAny(text, "?#"):
		return nil, errors.New("the URL has a query or a fragment; end it with its path, as in " + exampleURL)
	}
	host, err := canonicalHost(u)
	if err != nil {
		return nil, err
	}
	prefix := strings.TrimRight(u.Path, "/")
	if !plainPath.MatchString(prefix) || prefix != "" && prefix != path.Clean(prefix) {
		return nil, errors.New("the URL's path is not plain; use letters, digits and . _ ~ - between single slashes, as in " + exampleURL)
	}
	return &url.URL{Scheme: u.Scheme, Host: host, Path: prefix}, nil
}

// canonicalHost gives the host in lower case, without the scheme's default port.
func canonicalHost(u *url.URL) (string, error) {
	host := strings.TrimSuffix(strings.ToLower(u.Host), ":"+u.Port())
	if u.Port() == "" {
		return host, nil
	}
	port, err := strconv.ParseUint(u.Port(), 10, 16)
	switch {
	case err != nil || port == 0:
		return "", errors.New("the URL's port is out of range; give one from 1 to 65535")
	case u.Scheme == "http" && port == 80, u.Scheme == "https" && port == 443:
		return host, nil
	}
	return fmt.Sprintf("%s:%d", host, port), nil
}

func taken(path string) bool { return path == "/mcp" || path == "/healthz" }

// Serves reports whether a request's path is one of the pages.
func (p *Pages) Serves(path string) bool {
	_, ours := p.route(path)
	return ours
}

// route gives what follows the URL's path: a page's path, or "" for the start page.
// Under a path of their own the pages also answer for a link that was cut short.
func (p *Pages) route(path string) (id string, ours bool) {
	rest, ok := strings.CutPrefix(strings.TrimSuffix(path, "/"), p.URL.Path)
	if !ok || taken(rest) || path == "*" {
		return "", false
	}
	if rest = strings.TrimRight(rest, chatMarks+"/"); rest == "" {
		return "", true
	}
	id, ok = strings.CutPrefix(rest, "/")
	return id, ok && (p.URL.Path != "" || p.named(id).path != "")
}

func (p *Pages) named(path string) page {
	for _, page := range append([]page{
		{path: billsPath, get: showBills, post: decide},
		{path: orderPath, get: showOrder, post: decide},
		{path: monthPath, get: showMonth},
		{path: tanPath, get: func(v *visit) { v.redirect("") }, post: answerTAN},
	}, p.more...) {
		if path == page.path || strings.HasSuffix(page.path, "/") && strings.HasPrefix(path, page.path) {
			return page
		}
	}
	return page{}
}

// Href leads from one page to another, under whichever name the owner reached the first.
func (p *Pages) Href(path string) string { return p.URL.EscapedPath() + "/" + path }
