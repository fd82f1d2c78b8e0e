package owner

import (
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestOnlyAnOwnerGetsIn(t *testing.T) {
	for owner, c := range map[string]struct {
		outcome string
		says    []string
	}{
		"":      {"unprotected", []string{"not protected", "@approvals path /approvals /approvals/*", "basic_auth", "forward_auth", "owner_from"}},
		"guest": {"not_owner", []string{"Signed in as guest", "not among the owners"}},
		"Mara":  {"not_owner", []string{"letter case"}},
	} {
		run(t, c.outcome+" "+owner, func(_ *testing.T, g *rig) {
			g.Owners = append(g.Owners, "") // an empty placeholder in the config
			b := g.get(g.ask(bill(1234_00)))
			for _, r := range []*http.Request{
				httptest.NewRequest(http.MethodGet, b.link, nil), b.form("Approve"), b.form("Reject"),
				httptest.NewRequest(http.MethodGet, site, nil), httptest.NewRequest(http.MethodGet, site+"/UNKNOWN", nil),
			} {
				g.serve(r, owner, "Authorization", "Bearer first").is(http.StatusForbidden).says(c.says...).omits(bankData...).omits("jonas").hasForm(false)
			}
			g.wantPaid()
			g.wantAudits(slices.Repeat([]string{c.outcome + "//" + owner}, 5)...)
			g.get(b.link).says(bankData...).hasForm(true)
		})
	}
	run(t, "the cure leaves /mcp open when the pages have no path", func(_ *testing.T, g *rig) {
		g.URL.Path = ""
		g.serve(httptest.NewRequest(http.MethodGet, "/", nil), "").says("@approvals not path /mcp /healthz")
	})
}

func TestCrossSitePosts(t *testing.T) {
	for name, c := range map[string]struct {
		headers []string
		pays    bool
	}{
		"another site":           {[]string{"Sec-Fetch-Site", "cross-site", "Origin", "https://shop.example"}, false},
		"a sibling host":         {[]string{"Sec-Fetch-Site", "same-site", "Origin", "https://blog.example.org"}, false},
		"another origin, no TLS": {[]string{"Origin", "http://bank.example.org:81"}, false},
		"a sandbox":              {[]string{"Origin", "null"}, false},
		"our page":               {[]string{"Sec-Fetch-Site", "same-origin"}, true},
		"our origin alone":       {[]string{"Origin", "https://bank.example.org"}, true},
	} {
		run(t, name, func(_ *testing.T, g *rig) {
			r := g.get(g.ask(bill(1234_00))).form("Approve")
			r.Host = "backend:8000" // as a proxy rewrites it
			if p := g.serve(r, "mara", c.headers...); c.pays {
				p.is(http.StatusSeeOther)
				g.wantPaid("Stadtwerke 1234.00")
			} else {
				p.is(http.StatusForbidden).omits(bankData...)
				g.wantPaid()
				g.wantAudits("cross_site//mara")
			}
		})
	}
	run(t, "the link is not enough to fill in the form", func(_ *testing.T, g *rig) {
		b := g.get(g.ask(bill(100)))
		for _, token := range []string{"", g.Token(""), strings.TrimPrefix(b.link, site+"/")} {
			g.serve(b.form("Approve", "token", token), "mara").is(http.StatusForbidden)
		}
		g.wantPaid()
		g.wantAudits("cross_site//mara", "cross_site//mara", "cross_site//mara")
	})
	run(t, "a link from a chat opens", func(_ *testing.T, g *rig) {
		g.get(g.ask(bill(100)), "Sec-Fetch-Site", "cross-site").hasForm(true)
	})
}

func TestOnlyAClearFormDecides(t *testing.T) {
	run(t, "anything else changes nothing", func(_ *testing.T, g *rig) {
		b := g.get(g.ask(bill(100)))
		fields := "token=" + g.Token(strings.TrimPrefix(b.link, site+"/")) + "&decision=approve"
		for r, status := range map[*http.Request]int{
			httptest.NewRequest(http.MethodGet, b.link+"?"+fields, nil):            http.StatusOK,
			httptest.NewRequest(http.MethodHead, b.link+"?"+fields, nil):           http.StatusOK,
			httptest.NewRequest(http.MethodPut, b.link, strings.NewReader(fields)): http.StatusMethodNotAllowed,
			post(site, fields):                      http.StatusForbidden,
			post(b.link+"?"+fields, ""):             http.StatusForbidden,
			b.form("Approve", "decision", ""):       http.StatusBadRequest,
			b.form("Approve", "decision", "yes"):    http.StatusBadRequest,
			b.form("Approve", "decision", "change"): http.StatusBadRequest,
			b.form("Approve", "bill", " "):          http.StatusBadRequest,
			b.form("Approve", "bill", "x y"):        http.StatusBadRequest,
			b.form("Approve", "due", "x"):           http.StatusBadRequest,

			post(b.link, fields+"&decision=reject"):               http.StatusBadRequest,
			post(b.link, fields+"&%zz"):                           http.StatusBadRequest,
			post(b.link, fields+"&"+strings.Repeat("x", maxForm)): http.StatusRequestEntityTooLarge,
		} {
			g.serve(r, "mara").is(status)
		}
		g.wantPaid()
		g.get(b.link).hasForm(true)
	})
}

func TestEveryAnswerIsLockedDown(t *testing.T) {
	run(t, "pages, refusals and the redirect", func(t *testing.T, g *rig) {
		b := g.get(g.ask(bill(100)))
		sheet := regexp.MustCompile(`(?s)<style>(.*)</style>`).FindStringSubmatch(g.get(site).Body.String())[1]
		hash := sha256.Sum256([]byte(sheet))
		for _, p := range []shown{
			g.get(site), g.get(b.link, "X-Forwarded-Host", "other.example"), g.get(site + "/UNKNOWN"),
			g.serve(b.form("Approve"), ""), g.serve(b.form("Approve"), "guest"), g.serve(b.form("Approve"), "mara"),
		} {
			for _, want := range [][2]string{
				{"Content-Security-Policy", "default-src 'none'"},
				{"Content-Security-Policy", "frame-ancestors 'none'"},
				{"Content-Security-Policy", "style-src 'sha256-" + base64.StdEncoding.EncodeToString(hash[:]) + "'"},
				{"Cache-Control", "no-store"},
				{"X-Frame-Options", "DENY"},
				{"Referrer-Policy", "same-origin"},
			} {
				if !strings.Contains(p.Header().Get(want[0]), want[1]) {
					t.Errorf("status %d: no %s: %s", p.Code, want[0], want[1])
				}
			}
			if outside := regexp.MustCompile(`<script|src=|url\(|://|example`).FindString(strings.Replace(p.Body.String(), `<script data-cfasync="false">`+string(liveScript), "", 1) + p.Header().Get("Location")); outside != "" {
				t.Errorf("status %d: %q in the page", p.Code, outside)
			}
		}
	})
}

func TestTextStaysText(t *testing.T) {
	const hostile = `"><img onerror='x'>{{.}}%d&amp;`
	run(t, "in every field of every page", func(t *testing.T, g *rig) {
		accounts := g.sim.Accounts()
		accounts[0].Label = hostile
		g.sim.SetAccounts(accounts)
		link := g.ask(bill(100))
		id := g.sim.AddOrder(simulator.Order{Name: hostile, IBAN: simulator.AnnaIBAN, Cents: 1, Purpose: hostile, EndToEndID: hostile})
		for address, times := range map[string]int{site: 2, link: 3, site + "/orders/" + id: 5} {
			if p := g.get(address); strings.Count(p.text(), hostile) != times || len(p.all("img")) > 0 {
				t.Errorf("%s: want it as text %d times: %s", address, times, p.text())
			}
		}
	})
}
