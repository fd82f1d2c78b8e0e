package mcpcore

import (
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/oauth/oauthtest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey/passkeytest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage/storagetest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

const publicSite, ownerPages = "https://bank.test", "https://bank.test/approvals"

func withApps() Config {
	return Config{
		Password: testPassword, Approvals: ownerPages, Owners: []string{"anna"},
		Passkeys: true, OAuth: publicSite + "/mcp", Storage: new(storagetest.Memory),
		Clients: []Client{{
			Name: "assistant", Apps: true, Tokens: []policy.TokenHash{HashToken("static")},
			Scopes: []policy.Scope{policy.Balance, policy.Transfer}, ApproveAbove: new(sepa.Amount(0)),
		}},
	}
}

// asClient gives a reply its request, as a real transport does.
type asClient struct{ inProcess }

func (c asClient) RoundTrip(r *http.Request) (*http.Response, error) {
	sent := r.Clone(r.Context())
	if sent.Body == nil {
		sent.Body = http.NoBody
	}
	reply, err := c.inProcess.RoundTrip(sent)
	reply.Request = r
	return reply, err
}

// phoneRig has an owner who is signed in, and Claude connected. Its Client is Claude.
type phoneRig struct {
	*rig
	owner   *passkeytest.Browser
	app     *oauthtest.App
	storage *storagetest.Memory
}

func newPhoneRig(t *testing.T, r *rig) *phoneRig {
	t.Helper()
	r.HTTP = &http.Client{Transport: asClient{inProcess{r.handler}}}
	p := &phoneRig{r, passkeytest.NewBrowser(r.HTTP.Transport, ownerPages), oauthtest.Claude(r.HTTP), r.handler.config.Storage.(*storagetest.Memory)}
	link, err := passkey.Invite(p.storage, r.handler.approvals.URL, "anna")
	if err = errors.Join(err, p.app.Connect(publicSite+"/mcp", p.owner.Enrol(link), ownerPages)); err != nil {
		t.Fatal(err)
	}
	r.Bearer = p.app.AccessToken
	t.Cleanup(func() {
		if p.owner.Err != nil {
			t.Error(p.owner.Err)
		}
	})
	return p
}

func TestAnApprovalNeedsAnAssertionForExactlyItsBills(t *testing.T) {
	p := newPhoneRig(t, newRig(t, withApps()))
	bills := []mcptest.Args{mcptest.Bill("amount", "11.00", "purpose", "Noten"), mcptest.Bill("amount", "22.00", "purpose", "Saiten")}
	link := p.Open().Call("create_transfers", mcptest.Args{"transfers": bills}).Get("approval_url")
	other := p.Open().Call("create_transfer", mcptest.Bill("amount", "99.00")).Get("approval_url")
	ticked := p.owner.Open(link).Form("decision", "approve")
	both := ticked["bill"]
	ticked["bill"] = both[:1]
	answer := p.owner.Post(ticked).Shows("Confirm with your passkey").Shows("Pay €11.00").Answer()

	for _, bills := range [][]string{both, both[1:]} {
		changed := maps.Clone(answer)
		changed["bill"] = bills
		p.owner.Post(changed).Shows("The passkey was not accepted")
	}
	moved := p.owner.Open(other).Form("decision", "approve")
	moved.Set("assertion", answer.Get("assertion"))
	p.owner.Post(moved).Shows("The passkey was not accepted")
	if decisions := p.handler.state.approvals.List(); len(decisions) != 0 {
		t.Fatalf("%d decisions without the passkey", len(decisions))
	}
	if err := p.app.Refresh(); err != nil {
		t.Fatal(err)
	}
	p.owner.Open(link).Post(answer)
	transfers := &p.handler.state.transfers
	for news := transfers.Changed(); len(p.sim.Payments()) == 0 && !t.Failed() && p.owner.Err == nil; news = transfers.Changed() {
		<-news
	}
	if transfers.Close(); len(p.sim.Payments()) != 1 || p.sim.Payments()[0].Cents != 11_00 {
		t.Errorf("the bank paid %+v", p.sim.Payments())
	}
}

func TestDisconnectEndsSessionsAndStreamsAndOffersToReject(t *testing.T) {
	p := newPhoneRig(t, newRig(t, withApps()))
	session, static := p.Open(), p.As("static").Open()
	session.Call("create_transfer", mcptest.Bill()).Expect("reason=approval_required")
	if err := p.app.Refresh(); err != nil {
		t.Fatal(err)
	}
	session = session.As(p.app.AccessToken)
	if session.Call("get_balance", nil).IsError || session.As("static").Request("ping", nil).Status != http.StatusUnauthorized {
		t.Error("a session must belong to its grant, with any of its tokens")
	}
	server := httptest.NewServer(p.handler)
	defer server.Close()
	listener := session
	listener.HTTP, listener.URL = server.Client(), server.URL+"/mcp"
	stream, err := listener.Start(http.MethodGet, "")
	if err != nil || stream.StatusCode != http.StatusOK {
		t.Fatal(stream, err)
	}
	defer stream.Body.Close()

	p.owner.Open(ownerPages+"/apps").Shows("Claude").Press("disconnect", "").Shows("The app is disconnected").Shows("Reject all")
	_, _ = io.Copy(io.Discard, stream.Body) // it hangs unless the stream ends
	if reply := session.Request("ping", nil); reply.Status != http.StatusUnauthorized || !strings.Contains(reply.Header.Get("WWW-Authenticate"), `error="invalid_token"`) {
		t.Errorf("after Disconnect: %+v", reply)
	}
	if p.app.Refresh() == nil || static.Request("ping", nil).Status != http.StatusOK {
		t.Error("the grant must end, and nothing else")
	}
}

func TestAnExpiredTokenIsNoGuessAndAValidOneIsNeverThrottled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p := newPhoneRig(t, newRigWithoutHibiscus(t, withApps()))
		time.Sleep(time.Hour)
		for i := range 200 {
			if status := p.As(p.Bearer + strings.Repeat("x", i)).Initialize().Status; status != http.StatusUnauthorized {
				t.Fatalf("try %d: HTTP %d", i, status)
			}
		}
		if status := p.As(testPassword).Initialize().Status; status != http.StatusUnauthorized {
			t.Errorf("Hibiscus's password as the bearer: HTTP %d", status)
		}
		for i := range 200 {
			p.As(strings.Repeat("guess", i+1)).Initialize()
		}
		if err := p.app.Refresh(); err != nil {
			t.Fatal(err)
		}
		p.As(p.app.AccessToken).Open()
	})
}

func TestAStrangerSeesOnlyTheSignInAndIsLimited(t *testing.T) {
	p := newPhoneRig(t, newRig(t, withApps()).withoutWatcher())
	link, _ := p.Open().Call("create_transfer", mcptest.Bill()).Object["approval_url"].(string)
	approve := p.owner.Open(link).Form("decision", "approve")
	reads, writes := p.storage.Calls()
	p.sim.ResetStats()
	stranger := passkeytest.NewBrowser(p.HTTP.Transport, ownerPages)
	for _, address := range []string{link, ownerPages, ownerPages + "/apps", ownerPages + "/passkeys", ownerPages + "/order/1", ownerPages + "/authorize?client_id=https://app.test/client.json"} {
		stranger.Open(address).Shows("Sign in with a passkey")
		if strings.Contains(stranger.HTML, `name="token"`) || strings.Contains(stranger.HTML, "Claude") || stranger.Header.Get("Access-Control-Allow-Origin") != "" {
			t.Errorf("%s shows too much:\n%v\n%s", address, stranger.Header, stranger.HTML)
		}
		if popup := strings.Contains(address, "authorize"); popup != (stranger.Header.Get("Cross-Origin-Opener-Policy") == "") {
			t.Errorf("%s has the headers %v", address, stranger.Header)
		}
		stranger.Post(approve).Shows("nothing was changed")
	}
	if nowReads, nowWrites := p.storage.Calls(); stranger.Err != nil || nowReads != reads || nowWrites != writes || len(p.sim.Stats().Calls) > 0 {
		t.Errorf("%v; %d reads, %d writes, and of Hibiscus %v", stranger.Err, nowReads-reads, nowWrites-writes, p.sim.Stats().Calls)
	}
	for _, page := range []string{"/enrol", "/apps"} {
		for tries := 0; stranger.Open(ownerPages+page).Status != http.StatusTooManyRequests; tries++ {
			if tries > 1000 {
				t.Fatalf("%s has no limit", page)
			}
		}
	}
	p.owner.Open(link).Shows(`value="approve"`)
}

func TestAConsentIsBoundToItsRequest(t *testing.T) {
	p := newPhoneRig(t, newRigWithoutHibiscus(t, withApps()))
	request := func(challenge string) string {
		return ownerPages + "/authorize?response_type=code&code_challenge_method=S256&client_id=" + url.QueryEscape(p.app.ID) + "&code_challenge=" + strings.Repeat(challenge, 43)
	}
	p.owner.Open(request("a")).Shows("You have not started")
	p.owner.Open(ownerPages+"/apps").Press("connect", "")
	answer := p.owner.Open(request("a")).Shows("claude.ai").Shows("Pays only after your approval").Press("decision", "allow").Answer()
	p.owner.Open(request("b")).Post(answer).Shows("The passkey was not accepted")
	p.owner.Open(request("a")).Post(answer).Shows("auth_callback?code=")
}

func TestWhatPasskeysAndOAuthNeed(t *testing.T) {
	full := new(storagetest.Memory)
	full.Fail(storagetest.ReadOnly)
	for want, change := range map[string]func(*Config){
		"Storage: is missing":                 func(c *Config) { c.Storage = nil },
		"Storage: the storage failed":         func(c *Config) { c.Storage = full },
		"Passkeys: browsers offer":            func(c *Config) { c.Approvals = "https://192.0.2.1/approvals" },
		"OAuth: apps sign in only over https": func(c *Config) { c.OAuth = "http://bank.test/mcp" },
		"on the owner's pages":                func(c *Config) { c.Approvals, c.Passkeys = "http://bank.test/approvals", false },
		"write https://bank.test/mcp":         func(c *Config) { c.OAuth = " HTTPS://Bank.test:443/ " },
		"the address of the owner's pages":    func(c *Config) { c.OAuth = ownerPages },
		"OAuth: not an http or https URL":     func(c *Config) { c.OAuth = "bank.test/mcp" },
	} {
		config := withApps()
		config.Upstream = "https://127.0.0.1:1"
		change(&config)
		if _, err := New(config, nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	config, untouched := everything(), new(storagetest.Memory)
	config.Storage = untouched
	newRigWithoutHibiscus(t, config).handler.Start()
	if reads, writes := untouched.Calls(); reads+writes > 0 {
		t.Error("the storage was used without passkeys or OAuth")
	}
}
