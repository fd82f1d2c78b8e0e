package owner

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

func TestApprove(t *testing.T) {
	run(t, "pays what was asked, once", func(t *testing.T, g *rig) {
		b := g.open(g.ask(household, bill(100)))
		b.click("approve").says("Sent to the bank", "Order 7", "Approved by mara").hasForm(false)
		b.click("approve").says("Sent to the bank")
		if g.wantPayments(1); g.payments[0].asker != household || g.payments[0].owner != "mara" || !slices.Equal(g.payments[0].request.Payments, []transfer.Payment{bill(100).Payment}) {
			t.Errorf("paid %+v", g.payments[0])
		}
		g.wantAudits()
	})
	run(t, "clicks at once all see the one result", func(_ *testing.T, g *rig) {
		g.answer = func(context.Context) transfer.Result { time.Sleep(patience / 2); return sent() }
		b := g.open(g.ask(household, bill(100)))
		var clicks sync.WaitGroup
		for range 20 {
			clicks.Go(func() { b.click("approve").says("Sent to the bank") })
		}
		clicks.Wait()
		g.wantPayments(1)
	})
	run(t, "a slow payment gets a page that reloads itself", func(t *testing.T, g *rig) {
		g.answer = func(context.Context) transfer.Result { time.Sleep(40 * time.Second); return sent() }
		b := g.open(g.ask(household, bill(100)))
		const refresh = `http-equiv="refresh"`
		if p := b.click("approve").says("under way").hasForm(false); !strings.Contains(p.Body.String(), refresh) {
			t.Error("no refresh")
		}
		if g.ask(household, bill(100)) != b.link {
			t.Error("a second link while it is being paid")
		}
		g.get(site).says("Transfer under way")
		time.Sleep(time.Minute)
		if p := g.get(b.link).says("Sent to the bank"); strings.Contains(p.Body.String(), refresh) {
			t.Error("the result reloads itself")
		}
	})
	run(t, "closing the tab stops nothing", func(t *testing.T, g *rig) {
		ctx, closeTab := context.WithCancel(t.Context())
		g.answer = func(ctx context.Context) transfer.Result {
			closeTab()
			if time.Sleep(time.Second); ctx.Err() != nil {
				return notStored(transfer.ReasonUnreachable)
			}
			return sent()
		}
		b := g.open(g.ask(household, bill(100)))
		g.serve(b.form("approve").WithContext(ctx), "mara")
		time.Sleep(time.Minute)
		g.get(b.link).says("Sent to the bank")
	})
	run(t, "what stored nothing can be tried again", func(_ *testing.T, g *rig) {
		b := g.open(g.ask(household, bill(100)))
		g.answers(notStored(transfer.ReasonUnreachable))
		b.click("approve").says("could not be read").omits("Approved by").hasForm(true)
		g.answers(sent())
		b.click("approve").says("Sent to the bank").omits("could not")
		g.wantPayments(2)
	})
	run(t, "an unclear store cannot", func(_ *testing.T, g *rig) {
		b := g.open(g.ask(household, bill(100)))
		g.answers(transfer.Unclear())
		b.click("approve")
		b.click("approve").says("Outcome unclear").hasForm(false)
		g.wantPayments(1)
	})
	run(t, "nor can a panic", func(_ *testing.T, g *rig) {
		b := g.open(g.ask(household, bill(100)))
		g.answer = func(context.Context) transfer.Result { panic("after the store") }
		b.click("approve")
		b.click("approve").says("Outcome unclear").hasForm(false)
		g.wantPayments(1)
		g.wantAudits("panicked/household/mara")
	})
}

func TestReject(t *testing.T) {
	run(t, "uses the request up", func(_ *testing.T, g *rig) {
		b := g.open(g.ask(household, bill(100)))
		g.serve(b.form("reject"), "jonas")
		b.click("reject")
		b.click("approve").says("made no order", "Rejected by jonas").hasForm(false)
		g.wantPayments(0)
		g.wantAudits("rejected/household/jonas")
	})
	run(t, "comes too late after a store", func(_ *testing.T, g *rig) {
		b := g.open(g.ask(household, bill(100)))
		b.click("approve")
		b.click("reject").says("Sent to the bank", "too late").omits("Rejected")
		g.wantAudits()
	})
	for name, c := range map[string]struct {
		result      transfer.Result
		says, omits string
		audits      []string
	}{
		"stores":         {sent(), "too late", "Rejected", nil},
		"may store":      {transfer.Unclear(), "too late", "Rejected", nil},
		"stores nothing": {notStored(transfer.ReasonUnreachable), "Rejected by mara", "too late", []string{"rejected/household/mara"}},
	} {
		run(t, "during a payment that "+name, func(_ *testing.T, g *rig) {
			g.answer = func(context.Context) transfer.Result { time.Sleep(30 * time.Second); return c.result }
			b := g.open(g.ask(household, bill(100)))
			b.click("approve")
			b.click("reject").says("under way", "only if no order is stored").omits("Rejected")
			time.Sleep(time.Minute)
			b.click("approve").says(c.says).omits(c.omits).hasForm(false)
			g.wantPayments(1)
			g.wantAudits(c.audits...)
		})
	}
	run(t, "in a race with Approve, one wins and both are told so", func(t *testing.T, g *rig) {
		for i := range 100 {
			g.payments, g.audits = nil, nil
			b := g.open(g.ask(household, bill(100)))
			var seen [2]shown
			var clicks sync.WaitGroup
			for j, decision := range []string{"approve", "reject", "approve"}[i%2:][:2] {
				clicks.Go(func() { seen[j] = b.click(decision) })
			}
			clicks.Wait()
			synctest.Wait()
			if len(g.payments)+len(g.audits) != 2 { // one is the filing
				t.Fatalf("%d payments and audits %q", len(g.payments), g.audits)
			}
			for _, p := range seen {
				p.says([]string{"Rejected by", "Sent to the bank"}[len(g.payments)])
			}
		}
	})
}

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
			b := g.open(g.ask(household, bill(1234_00)))
			for _, r := range []*http.Request{
				httptest.NewRequest(http.MethodGet, b.link, nil), b.form("approve"), b.form("reject"),
				httptest.NewRequest(http.MethodGet, site, nil), httptest.NewRequest(http.MethodGet, site+"/UNKNOWN", nil),
			} {
				g.serve(r, owner, "Authorization", "Bearer first").is(http.StatusForbidden).says(c.says...).omits(bankData...).omits("jonas").hasForm(false)
			}
			g.wantPayments(0)
			known, unknown := c.outcome+"/household/"+owner, c.outcome+"//"+owner
			g.wantAudits(known, known, known, unknown, unknown)
			g.get(b.link).says(bankData...).hasForm(true)
		})
	}
	run(t, "the cure leaves /mcp open when the pages have no path", func(t *testing.T, _ *rig) {
		newRig(t, new(approval.Queue), "https://bank.example.org").serve(httptest.NewRequest(http.MethodGet, "/", nil), "").says("@approvals not path /mcp /healthz")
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
			r := g.open(g.ask(household, bill(1234_00))).form("approve")
			r.Host = "backend:8000" // as a proxy rewrites it
			if p := g.serve(r, "mara", c.headers...); c.pays {
				p.is(http.StatusSeeOther)
				g.wantPayments(1)
			} else {
				p.is(http.StatusForbidden).omits(bankData...)
				g.wantPayments(0)
				g.wantAudits("cross_site/household/mara")
			}
		})
	}
	run(t, "the link is not enough to fill in the form", func(_ *testing.T, g *rig) {
		b, other := g.open(g.ask(household, bill(100))), g.open(g.ask(household, bill(200)))
		for _, token := range []string{"", other.token, strings.TrimPrefix(b.link, site+"/")} {
			g.serve(tab{g, b.link, token, b.fields}.form("approve"), "mara").is(http.StatusForbidden)
		}
		g.wantPayments(0)
		g.wantAudits("cross_site/household/mara", "cross_site/household/mara", "cross_site/household/mara")
	})
	run(t, "a link from a chat opens", func(_ *testing.T, g *rig) {
		g.get(g.ask(household, bill(100)), "Sec-Fetch-Site", "cross-site").hasForm(true)
	})
}

func TestOnlyAClearFormDecides(t *testing.T) {
	run(t, "anything else changes nothing", func(_ *testing.T, g *rig) {
		b := g.open(g.ask(household, bill(100)))
		fields := "token=" + b.token + "&decision=approve"
		for r, status := range map[*http.Request]int{
			httptest.NewRequest(http.MethodGet, b.link+"?"+fields, nil):            http.StatusOK,
			httptest.NewRequest(http.MethodHead, b.link+"?"+fields, nil):           http.StatusOK,
			httptest.NewRequest(http.MethodPut, b.link, strings.NewReader(fields)): http.StatusMethodNotAllowed,
			post(site, fields):          http.StatusMethodNotAllowed,
			post(b.link+"?"+fields, ""): http.StatusForbidden,
			b.form(""):                  http.StatusBadRequest,
			b.form("yes"):               http.StatusBadRequest,

			post(b.link, fields+"&decision=reject"):               http.StatusBadRequest,
			post(b.link, fields+"&%zz"):                           http.StatusBadRequest,
			post(b.link, fields+"&"+strings.Repeat("x", maxForm)): http.StatusRequestEntityTooLarge,
		} {
			g.serve(r, "mara").is(status)
		}
		g.wantPayments(0)
		g.get(b.link).hasForm(true)
	})
}

func TestEveryAnswerIsLockedDown(t *testing.T) {
	run(t, "pages, refusals and the redirect", func(t *testing.T, g *rig) {
		b := g.open(g.ask(household, bill(100)))
		sheet := regexp.MustCompile(`(?s)<style>(.*)</style>`).FindStringSubmatch(g.get(site).Body.String())[1]
		hash := sha256.Sum256([]byte(sheet))
		for _, p := range []shown{
			g.get(site), g.get(b.link, "X-Forwarded-Host", "other.example"), g.get(site + "/UNKNOWN"),
			g.serve(b.form("approve"), ""), g.serve(b.form("approve"), "guest"), g.serve(b.form("approve"), "mara"),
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
