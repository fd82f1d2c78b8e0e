package mcpcore

import (
	"errors"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/oauth/oauthtest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/passkey/passkeytest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push/pushtest"
)

// secondDevice is signed in as anna, with a passkey of its own.
func (p *phoneRig) secondDevice(t *testing.T) *passkeytest.Browser {
	t.Helper()
	b := passkeytest.NewBrowser(p.HTTP.Transport, ownerPages)
	b.Device = passkeytest.NewDevice("second", b.Device.Origin, b.Device.Host)
	link, err := passkey.Invite(p.storage, p.handler.approvals.URL, "anna")
	if err = errors.Join(err, b.Enrol(link).Err); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if b.Err != nil {
			t.Error(b.Err)
		}
	})
	return b
}

func withPushService(t *testing.T, test func(*testing.T, *phoneRig, *pushtest.Service)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		service := pushtest.Start(t)
		t.Cleanup(func() { // after the handler has stopped, and before the service does
			time.Sleep(time.Hour) // for what is still being gathered
			synctest.Wait()
		})
		test(t, newPhoneRig(t, newRigWithoutHibiscus(t, withApps())), service)
	})
}

func (p *phoneRig) subscribe(t *testing.T, device, passkeyID string) *push.Subscription {
	t.Helper()
	sub := pushtest.Subscription("anna", "en", url.PathEscape(device))
	sub.Passkey = passkeyID
	if err := p.handler.push.Subscribe(sub); err != nil {
		t.Fatal(err)
	}
	return sub
}

func TestTheOwnerIsToldOfATokenThatWasUsedAgain(t *testing.T) {
	withPushService(t, func(t *testing.T, p *phoneRig, service *pushtest.Service) {
		thief := *p.app
		err := errors.Join(p.app.Refresh(), p.app.Refresh())
		time.Sleep(time.Hour)
		p.subscribe(t, "phone", "")
		if err != nil || thief.Refresh() == nil {
			t.Fatalf("the reuse worked, or the app got %v", err)
		}
		time.Sleep(time.Hour)
		if told := service.Take(); len(told) != 1 || told[0].Event != "app_disconnected" {
			t.Errorf("told %+v", told)
		}
	})
}

func TestACookieAloneOpensNothing(t *testing.T) {
	p := newPhoneRig(t, newRigWithoutHibiscus(t, withApps()))
	otherPort := passkeytest.NewBrowser(p.HTTP.Transport, ownerPages)
	otherPort.HTTP.Jar = p.owner.HTTP.Jar
	for _, page := range []string{"/", "/apps", "/passkeys", "/apps?pass=AAAA"} {
		otherPort.Open(ownerPages + page).Shows("Sign in with a passkey")
		otherPort.Post(url.Values{"sign_out": {""}, "token": {p.handler.approvals.Token(page[1:])}}).Shows("nothing was changed")
	}
	if otherPort.Err != nil {
		t.Error(otherPort.Err)
	}
	p.owner.Open(ownerPages + "/apps").Shows("Claude")
}

func TestRemovingAPasskeyOffersToDisconnectItsApps(t *testing.T) {
	for _, ticked := range []bool{true, false} {
		withPushService(t, func(t *testing.T, p *phoneRig, _ *pushtest.Service) {
			lost := p.owner.Open(ownerPages+"/passkeys").Form("remove", "").Get("remove")
			second, kept := p.secondDevice(t), oauthtest.ChatGPT(p.HTTP)
			if err := kept.Connect(publicSite+"/mcp", second, ownerPages); err != nil {
				t.Fatal(err)
			}
			form := second.Open(ownerPages+"/passkeys").Press("remove", lost).Shows("Disconnect Claude").Form("remove", lost)
			if strings.Contains(second.HTML, "ChatGPT") {
				t.Error("another passkey's app is offered")
			}
			if !ticked {
				form.Del("app")
			}
			p.subscribe(t, "lost", lost)
			p.subscribe(t, "of no known passkey", "")
			other := p.subscribe(t, "other", "another passkey")
			second.Post(form).Confirm().Shows("Your passkeys")
			if left := p.handler.push.Of("anna"); len(left) != 1 || left[0].ID() != other.ID() {
				t.Errorf("still notified: %+v", left)
			}
			if (p.app.Refresh() != nil) != ticked || kept.Refresh() != nil {
				t.Errorf("ticked is %v, and the apps are %+v", ticked, p.handler.apps.Connections())
			}
			p.owner.Open(ownerPages + "/apps").Confirm().Shows("The passkey was not accepted")
		})
	}
}

func TestSignOutEverywhere(t *testing.T) {
	withPushService(t, func(t *testing.T, p *phoneRig, _ *pushtest.Service) {
		second := p.secondDevice(t)
		p.owner.Open(ownerPages+"/apps").Press("connect", "")
		p.subscribe(t, "lost", "any passkey")
		second.Press("sign_out_everywhere", "").Shows("You are signed out everywhere")
		if left := p.handler.push.Of("anna"); len(left) > 0 {
			t.Errorf("still notified: %+v", left)
		}
		for _, b := range []*passkeytest.Browser{p.owner, second} {
			b.Open(ownerPages + "/apps").Shows("Sign in with a passkey").Confirm().Shows("Connect an app").Shows("Claude")
		}
	})
}

func TestRightsNameTheirAccounts(t *testing.T) {
	config := withApps()
	config.Clients[0].AccountIDs = []hibiscus.ID{1, 77}
	config.Clients[0].AccountIBANs = []sepa.IBAN{"DE89370400440532013000"}
	p := newPhoneRig(t, newRig(t, config))
	p.sim.ResetStats()
	p.owner.Open(ownerPages + "/apps").Shows("Only on these accounts: Girokonto (…1001), number 77 in Hibiscus, DE89")
	if calls := p.sim.Stats().Calls; len(calls) > 0 {
		t.Errorf("the names were read again: %v", calls)
	}
}

func TestAFaultyRequestLeadsNowhereByItself(t *testing.T) {
	p := newPhoneRig(t, newRigWithoutHibiscus(t, withApps()))
	p.owner.Open(ownerPages+"/apps").Press("connect", "")
	p.owner.Open(ownerPages + "/authorize?response_type=token&client_id=" + url.QueryEscape(p.app.ID)).Shows("Tell the app at claude.ai")
	if p.owner.Status != http.StatusBadRequest || strings.Contains(p.owner.HTML, "http-equiv") || !strings.Contains(p.owner.Link("back"), "error=unsupported_response_type") {
		t.Errorf("HTTP %d: %s", p.owner.Status, p.owner.HTML)
	}
}
