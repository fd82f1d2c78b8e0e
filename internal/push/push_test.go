package push_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"

	"code.dny.dev/ssrf"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage/storagetest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/push/pushtest"
)

var (
	pages   = &url.URL{Scheme: "https", Host: "bank.example.org", Path: "/approvals"}
	owners  = []string{"mara", "jonas"}
	message = push.Message{Event: "order_stuck", Title: lang.New("Stuck", "Hängt"), Body: lang.New("Look", "Nachsehen"), Page: "orders/7"}
)

func subscribe(t *testing.T, site *push.Site, owner, device string) *push.Subscription {
	t.Helper()
	sub := pushtest.Subscription(owner, "de", device)
	if err := site.Subscribe(sub); err != nil {
		t.Fatal(err)
	}
	return sub
}

func wantDevices(t *testing.T, site *push.Site, want ...string) {
	t.Helper()
	all, _ := site.All()
	var got []string
	for _, sub := range all {
		got = append(got, strings.TrimPrefix(sub.Endpoint, "https://push.invalid/"))
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("the devices are %q, want %q", got, want)
	}
}

// Never change the files in testdata/v1: they are what a release has written.
func TestVersion1StillGetsItsMessages(t *testing.T) {
	service := pushtest.Start(t)
	site := push.New(pages, owners, storagetest.FromDir(t, "testdata/v1"))
	all, err := site.All()
	if err != nil || len(all) != 1 || all[0].Owner != "mara" {
		t.Fatalf("%+v, %v", all, err)
	}
	if status, err := site.Send(t.Context(), all[0], message); status != http.StatusCreated {
		t.Fatal(status, err)
	}
	m := service.Take()[0]
	if got := fmt.Sprintln(m.Device, m.Event, m.Title, m.Body, m.Page, m.Size, m.Header.Get("TTL")); got != "phone order_stuck Hängt Nachsehen orders/7 1024 604800\n" {
		t.Error(got)
	}
	const storedKey = "BMHPsrp4TG0lhrnpmA8i7IP25kPAIeBMICcas45UE1JyHFXZB3ZRQF6Gt-H0j_IIYEUEu5SytEjhlChGI1GK7HA"
	if got := m.Header.Get("Authorization"); !strings.HasSuffix(got, ", k="+storedKey) {
		t.Errorf("not signed with the key that the browser knows: %s", got)
	}
}

func TestNothingIsWrittenBeforeTheFirstSubscription(t *testing.T) {
	service, store := pushtest.Start(t), new(storagetest.Memory)
	site, key := push.New(pages, owners, store), push.PublicKey()
	err := errors.Join(site.Start(), site.EndAll("mara"))
	if _, writes := store.Calls(); writes != 0 || err != nil {
		t.Fatal(writes, err)
	}
	_, err = site.Send(t.Context(), subscribe(t, site, "mara", "phone"), message)
	if got := service.Take()[0].Header.Get("Authorization"); err != nil || !strings.HasSuffix(got, ", k="+key) {
		t.Error(got, err)
	}
}

func TestABadSubscriptionNamesItsField(t *testing.T) {
	store := new(storagetest.Memory)
	for words, changes := range map[string][]func(*push.Subscription){
		"endpoint must be": {
			func(s *push.Subscription) { s.Endpoint = "" },
			func(s *push.Subscription) { s.Endpoint = "http://push.invalid/x" },
			func(s *push.Subscription) { s.Endpoint = "https://push.invalid:8443/x" },
			func(s *push.Subscription) { s.Endpoint = "https://user@push.invalid/x" },
		},
		"2000 characters": {func(s *push.Subscription) { s.Endpoint += strings.Repeat("x", 2000) }},
		"p256dh":          {func(s *push.Subscription) { s.P256DH = "B" + strings.Repeat("A", 86) }},
		"auth":            {func(s *push.Subscription) { s.Auth += "AAAA" }, func(s *push.Subscription) { s.Auth += "\n\n" }},
	} {
		for _, change := range changes {
			sub := pushtest.Subscription("mara", "en", "phone")
			change(sub)
			if err := push.New(pages, owners, store).Subscribe(sub); !errors.Is(err, push.ErrInvalid) || !strings.Contains(err.Error(), words) {
				t.Errorf("%v, want %q", err, words)
			}
		}
	}
	if len(store.Values()) != 0 {
		t.Error("one was stored")
	}
}

func TestTheLimitIsEachOwnersOwn(t *testing.T) {
	site := push.New(pages, owners, new(storagetest.Memory))
	for i := range push.MaxDevices {
		subscribe(t, site, "mara", fmt.Sprint(i))
	}
	subscribe(t, site, "mara", "0")
	subscribe(t, site, "jonas", "his")
	if err := site.Subscribe(pushtest.Subscription("mara", "en", "one-more")); !errors.Is(err, push.ErrTooMany) {
		t.Error(err)
	}
}

func TestWhatEndsASubscription(t *testing.T) {
	service, store := pushtest.Start(t), new(storagetest.Memory)
	site := push.New(pages, owners, store)
	phone, his := subscribe(t, site, "mara", "phone"), subscribe(t, site, "jonas", "his")
	subscribe(t, site, "mara", "laptop")
	for device, status := range map[string]int{"gone": 410, "unknown": 404, "busy": 503} {
		service.Refuse(device, status)
		if got, err := site.Send(t.Context(), subscribe(t, site, "mara", device), message); got != status {
			t.Error(got, err)
		}
	}
	err := errors.Join(site.End("mara", phone.ID()), site.End("mara", his.ID()))
	wantDevices(t, site, "busy", "his", "laptop")

	withoutJonas := push.New(pages, []string{"mara"}, store)
	wantDevices(t, withoutJonas, "busy", "laptop")
	wantDevices(t, site, "busy", "his", "laptop") // a config that is only checked ends nothing
	err = errors.Join(err, withoutJonas.Start())
	wantDevices(t, site, "busy", "laptop")

	subscribe(t, site, "jonas", "new")
	if err = errors.Join(err, site.EndAll("mara")); err != nil {
		t.Error(err)
	}
	wantDevices(t, site, "new")
	for _, fault := range []storagetest.Fault{storagetest.Down, storagetest.ReadOnly} {
		if store.Fail(fault); !errors.Is(site.EndAll("jonas"), storage.ErrFailed) {
			t.Errorf("fault %d went unreported", fault)
		}
	}
}

func TestADamagedFileDisablesOnlyItself(t *testing.T) {
	for _, damage := range []string{"", `{"version": 1, "own`, `{"version": 1, "owner": "mara"}`, `{"version": 2}`} {
		store := new(storagetest.Memory)
		site := push.New(pages, owners, store)
		broken := subscribe(t, site, "mara", "broken")
		key := slices.Collect(maps.Keys(store.Values()))[0]
		if err := store.Store(t.Context(), key, []byte(damage)); err != nil {
			t.Fatal(err)
		}
		subscribe(t, site, "mara", "phone")
		wantDevices(t, site, "phone")
		if err := site.Start(); err == nil || !strings.Contains(err.Error(), broken.ID()) {
			t.Errorf("%q is not named: %v", damage, err)
		}
		if site.Subscribe(broken) == nil || site.EndAll("mara") != nil || !maps.Equal(store.Values(), map[string]string{key: damage}) {
			t.Errorf("%q: the storage has %v", damage, store.Values())
		}
	}
}

func TestALinkThatDoesNotFitLeadsToTheStartPage(t *testing.T) {
	service, site := pushtest.Start(t), push.New(pages, owners, new(storagetest.Memory))
	sub, long := subscribe(t, site, "mara", "phone"), message
	for size := 840; size < 870; size++ {
		long.Page = strings.Repeat("x", size)
		if _, err := site.Send(t.Context(), sub, long); err != nil {
			t.Fatal(size, err)
		}
	}
	if got := service.Take(); len(got[0].Page) != 840 || got[len(got)-1].Page != "" {
		t.Errorf("%+v", got)
	}
}

func TestTheSendersOwnDialerRefusesOurLoopbackServer(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	transport := push.Client.Transport.(*http.Transport)
	own := transport.DialContext
	defer func() { transport.DialContext = own }()
	transport.DialContext = func(ctx context.Context, network, _ string) (net.Conn, error) {
		return own(ctx, network, server.Listener.Addr().String()) // as if the name had resolved so
	}
	site := push.New(pages, owners, new(storagetest.Memory))
	if _, err := site.Send(t.Context(), subscribe(t, site, "mara", "phone"), message); !errors.Is(err, ssrf.ErrProhibitedPort) {
		t.Error(err)
	}
}
