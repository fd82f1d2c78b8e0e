package owner

import (
	"strings"
	"testing"
	"testing/synctest"
)

func TestParseURLSpellsTheOriginAsBrowsersDo(t *testing.T) {
	for text, want := range map[string]string{
		site:          site,
		site + "\r\n": site,
		"HTTPS://Bank.Example.org:443/approvals/": site,
		"http://localhost:80":                     "http://localhost",
		"http://localhost:/":                      "http://localhost",
		"http://localhost:443/A/b":                "http://localhost:443/A/b",
		"http://[::1]:8000/mcp/ok":                "http://[::1]:8000/mcp/ok",
		"https://[::1]:443/":                      "https://[::1]",
		"https://example.org/prüfen":              "https://example.org/pr%C3%BCfen",
	} {
		if got, err := ParseURL(text); err != nil || got.String() != want {
			t.Errorf("%q: %v, %v; want %s", text, got, err, want)
		}
	}
}

func TestParseURLNamesTheCure(t *testing.T) {
	for text, words := range map[string]string{
		"":                                 "such as https://",
		"/approvals":                       "such as https://",
		"bank.example.org:8443/approvals":  "such as https://",
		"ftp://example.org/a":              "such as https://",
		"https://:8443/a":                  "such as https://",
		"https://mara:hunter2@exa mple/a":  "such as https://",
		"https://mara:hunter2@example.org": "leave it out",
		"https://example.org/a?":           "end it with its path",
		"https://example.org/a#top":        "end it with its path",
		"https://example.org:70000/a":      "1 to 65535",
		"https://example.org//other.org":   "single slashes",
		"https://example.org/a/../mcp":     "single slashes",
		"https://example.org/approvals/*":  "single slashes",
		"https://example.org/mcp":          "give the pages another",
		"https://example.org/Healthz/":     "give the pages another",
		site + strings.Repeat("a", 500):    "500 characters",
	} {
		if _, err := ParseURL(text); err == nil || !strings.Contains(err.Error(), words) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q: %v; want %q", text, err, words)
		}
	}
}

func TestServesItsOwnPathsOnly(t *testing.T) {
	const id = "bills/7QK2M4"
	for address, paths := range map[string]map[string]bool{
		site: {
			"/approvals": true, "/approvals/": true, "/approvals/" + id: true, "/approvals/" + id + "/": true, "/approvals/CUT": true,
			"/": false, "/approvalsX": false, "/" + id: false, "/mcp": false, "/approvals/mcp": false,
		},
		"https://bank.example.org/": {
			"/": true, "/" + id: true,
			"/mcp": false, "/mcp/": false, "/healthz": false, "/favicon.ico": false, "/x/" + id: false, "*": false,
		},
		"https://bank.example.org/mcp/approvals": {"/mcp/approvals": true, "/mcp": false},
	} {
		u, _ := ParseURL(address)
		g := &Pages{URL: u}
		for path, want := range paths {
			if g.Serves(path) != want {
				t.Errorf("%s serves %s: want %t", address, path, want)
			}
		}
	}
}

func TestWorksUnderAnyPath(t *testing.T) {
	for _, address := range []string{"http://localhost:8000", "https://example.org/a/prüfen/"} {
		synctest.Test(t, func(t *testing.T) {
			g := newRig(t, address)
			g.ask(bill(100))
			g.get(address).open("Stadtwerke").press("Approve").later().open("Stadtwerke").headline("Sent to the bank")
		})
	}
}
