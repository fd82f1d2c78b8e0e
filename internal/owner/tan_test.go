package owner

import (
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/tan"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// bankAsks calls the TAN handler as Hibiscus does, and gives the question's id and the reply to come.
func (g *rig) bankAsks(text string, kind tan.Kind, payload string) (string, <-chan string) {
	const secret = "a secret for the tests"
	handler, err := tan.NewHandler(g.t.Context(), g.TANs, secret, g.Trail, nil)
	if err != nil {
		g.t.Fatal(err)
	}
	values := strings.Join([]string{html.EscapeString(text), "1", string(kind), payload}, "</value></param><param><value>")
	r := post(tan.Path, "<methodCall><methodName>hibiscus.getTan</methodName><params><param><value>"+values+"</value></param></params></methodCall>")
	r.SetBasicAuth("hibiscus", secret)
	reply := make(chan string, 1)
	go func() {
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, r)
		reply <- w.Body.String()
	}()
	synctest.Wait()
	return g.TANs.Waiting()[0].ID, reply
}

func (g *rig) tanForm(id, decision, typed, back string) *http.Request {
	return post(site+"/tan", url.Values{"token": {g.Token(tanPath)}, "id": {id}, "decision": {decision}, "tan": {typed}, "back": {back}}.Encode())
}

func TestTANs(t *testing.T) {
	run(t, "only an owner's clear answer goes to the bank, once", func(t *testing.T, g *rig) {
		link := g.ask(household, bill(100))
		id, reply := g.bankAsks("Pay <b>Anna</b>", tan.Normal, "")
		g.get(site).says("Your bank asks for a TAN", "Pay <b>Anna</b>")
		g.get(link, inGerman...).says("Ihre Bank fragt nach einer TAN", "Pay <b>Anna</b>")
		g.serve(g.tanForm(id, "send", "123456", ""), "guest").is(http.StatusForbidden).omits("Anna")
		for _, typed := range []string{"", "12-34", strings.Repeat("1", 33)} {
			g.serve(g.tanForm(id, "send", typed, ""), "mara").is(http.StatusBadRequest).says("not a TAN", "Send TAN")
		}
		back := g.serve(g.tanForm(id, "send", " 123 456\n", strings.TrimPrefix(link, site+"/")), "mara").Header().Get("Location")
		if got := <-reply; !strings.Contains(got, "<string>123456</string>") || "https://bank.example.org"+back != link {
			t.Errorf("Hibiscus got %s, and the owner %s", got, back)
		}
		g.serve(g.tanForm(id, "send", "123456", ""), "mara").is(http.StatusGone).says("was not sent")
		g.wantAudits("required//", "not_owner//guest", "answered//mara")
	})
	run(t, "the question stands once, and not beside each order of the sync", func(_ *testing.T, g *rig) {
		order := stuckOrder(3, transfer.Pending)
		order.Heading, order.Waiting = lang.New("Enter the TAN now", ""), true
		g.list = transfer.Transfers{Transfers: []transfer.Transfer{order}, SyncRunning: true}
		g.get(site).says("Enter the TAN now")
		g.bankAsks("TAN?", tan.Normal, "")
		g.get(site).says("Your bank asks for a TAN", "Transfer under way").omits("Enter the TAN now")
	})
	run(t, "an app approval has nothing to type", func(t *testing.T, g *rig) {
		id, reply := g.bankAsks("Open the app", tan.Decoupled, "")
		g.get(site).says("Confirm in your bank's app now", "I have approved it in the app").omits("Send TAN")
		back := g.serve(g.tanForm(id, "approved", "", "/elsewhere.example"), "mara").Header().Get("Location")
		if got := <-reply; strings.Contains(got, "fault") || back != "/approvals/" {
			t.Errorf("Hibiscus got %s, and the owner %s", got, back)
		}
	})
	for kind, words := range map[tan.Kind]string{tan.Flicker: "A flicker code cannot be shown", tan.QR: "picture cannot be shown"} {
		run(t, words, func(t *testing.T, g *rig) {
			id, reply := g.bankAsks("Scan", kind, "0248A012")
			g.get(site).says(words)
			g.serve(g.tanForm(id, "cancel", "", ""), "mara").is(http.StatusSeeOther)
			if got := <-reply; !strings.Contains(got, "fault") {
				t.Errorf("Hibiscus got %s", got)
			}
		})
	}
}
