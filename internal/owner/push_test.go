package owner

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/url"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage/storagetest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push/pushtest"
)

func (g *rig) withPush() (*pushtest.Service, *storagetest.Memory) {
	store := new(storagetest.Memory)
	g.UsePush(push.New(g.URL, g.Owners, store))
	return pushtest.Start(g.t), store
}

func (g *rig) subscription(device string) url.Values {
	sub := pushtest.Subscription("", "", device)
	return url.Values{"token": {g.Token(pushPath)}, "endpoint": {sub.Endpoint}, "p256dh": {sub.P256DH}, "auth": {sub.Auth}}
}

func (g *rig) postPush(owner string, form url.Values, headers ...string) shown {
	return g.serve(post(site+"/"+pushPath, form.Encode()), owner, headers...)
}

func TestSubscribing(t *testing.T) {
	run(t, "only an owner, from the page", func(t *testing.T, g *rig) {
		service, store := g.withPush()
		form := g.subscription("phone")
		g.postPush("", form).is(http.StatusForbidden)
		g.postPush("guest", form).is(http.StatusForbidden)
		g.postPush("mara", form, "Sec-Fetch-Site", "cross-site").is(http.StatusForbidden)
		form.Del("token")
		g.postPush("mara", form).is(http.StatusForbidden)
		g.get(site).says("Notify me")
		if _, writes := store.Calls(); writes != 0 || len(service.Take()) != 0 {
			t.Error("something was written or sent")
		}
		g.postPush("mara", g.subscription("phone"), "Accept-Language", "de").is(http.StatusSeeOther)
		if got := g.push.Of("mara"); len(got) != 1 || got[0].Language != "de" || len(service.Take()) != 1 {
			t.Errorf("%+v", got)
		}
	})
	run(t, "each refusal has its cause, and keeps nothing", func(t *testing.T, g *rig) {
		service, store := g.withPush()
		form := g.subscription("phone")
		form.Set("auth", "short")
		g.postPush("mara", form).is(http.StatusBadRequest).says("auth must be 16 bytes")
		service.Refuse("refused", http.StatusForbidden)
		g.postPush("mara", g.subscription("refused")).is(http.StatusBadGateway).says("Notifications are not on")
		store.Fail(storagetest.ReadOnly)
		g.postPush("mara", g.subscription("phone")).is(http.StatusServiceUnavailable)
		if store.Fail(storagetest.None); len(store.Values()) != 0 || len(service.Take()) != 0 {
			t.Error("something was kept or sent")
		}
		for i := range push.MaxDevices {
			g.postPush("mara", g.subscription(fmt.Sprint(i))).is(http.StatusSeeOther)
		}
		g.postPush("mara", g.subscription("phone")).is(http.StatusConflict).says("10 of your devices")
	})
	run(t, "the browser's own fetches need no sign-in", func(_ *testing.T, g *rig) {
		g.withPush()
		for _, path := range []string{workerPath, manifestPath, iconPath} {
			g.serve(httptest.NewRequest(http.MethodGet, site+"/"+path, nil), "").is(http.StatusOK)
		}
	})
}
