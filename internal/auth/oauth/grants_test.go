package oauth

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage/storagetest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

func TestWhatEndsAGrant(t *testing.T) {
	without := func(change func(*Config)) func(*rig, answer) {
		return func(r *rig, tokens answer) {
			if r.reload(change); r.works(tokens.AccessToken) || r.renew(tokens.RefreshToken).status == ok {
				r.t.Error("it works under a config that lacks it")
			}
			if r.reload(nil); !r.works(tokens.AccessToken) {
				r.t.Error("a config that never ran has ended it")
			}
			r.reload(change)
			r.Start()
			r.reload(nil)
		}
	}
	for name, end := range map[string]func(*rig, answer){
		"revoking the access token":  func(r *rig, tokens answer) { r.want(r.cancel(tokens.AccessToken), ok, "") },
		"revoking the refresh token": func(r *rig, tokens answer) { r.want(r.cancel(tokens.RefreshToken), ok, "") },
		"Disconnect":                 func(r *rig, _ answer) { _ = r.Disconnect("ben", r.Connections()[0].ID) },
		"removing the client":        without(func(c *Config) { c.Clients = c.Clients[1:] }),
		"removing the owner":         without(func(c *Config) { c.Owners = c.Owners[1:] }),
		"Disconnect on a full disk": func(r *rig, tokens answer) {
			r.storage.Fail(storagetest.ReadOnly)
			err := r.Disconnect("anna", r.Connections()[0].ID)
			if r.reload(nil); err == nil || r.works(tokens.AccessToken) {
				r.t.Errorf("it must end at once and say that it is not saved, got %v", err)
			}
			r.storage.Fail(storagetest.None)
			r.Start()
		},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			tokens := r.connect()
			end(r, tokens)
			r.wantEnded(tokens)
		})
	}
}

func TestACallHasTodaysRightsAndReadsNoStorage(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		tokens := r.connect()
		before, _, _ := r.Identify(t.Context(), tokens.AccessToken)
		tokens = r.renew(tokens.RefreshToken)
		today := &policy.Client{Name: "assistant", Scopes: []policy.Scope{policy.Sync}}
		r.reload(func(c *Config) { c.Clients[0] = today })
		reads, writes := r.storage.Calls()
		time.Sleep(time.Minute)
		if id, _, _ := r.Identify(t.Context(), tokens.AccessToken); id != before || r.Find(t.Context(), id) != today {
			t.Errorf("%q became %q, with %+v", before, id, r.Find(t.Context(), id))
		}
		if nowReads, nowWrites := r.storage.Calls(); nowReads != reads || nowWrites != writes {
			t.Error("a call used the storage")
		}
	})
}

func TestTheLastUseOutlivesARestartToTheHour(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		tokens := r.connect()
		time.Sleep(9 * 24 * time.Hour)
		tokens = r.renew(tokens.RefreshToken)
		time.Sleep(59 * time.Minute)
		r.works(tokens.AccessToken)
		if r.restart(); time.Since(r.Connections()[0].LastUsed) >= time.Hour {
			t.Errorf("last used %s, at %s", r.Connections()[0].LastUsed, time.Now())
		}
	})
}

func TestADamagedFileStopsOneGrantAndIsKept(t *testing.T) {
	for _, damage := range []string{`{"version":1,"resou`, `{"version":1}`, `{"version":2}`} {
		r := newRig(t)
		hit := r.connect()
		key := slices.Collect(maps.Keys(r.storage.Values()))[0]
		whole, other := r.storage.Values()[key], r.connect()
		_ = r.storage.Store(t.Context(), key, []byte(damage))
		r.restart()
		r.Start()
		r.want(r.renew(hit.RefreshToken), refused, "invalid_grant")
		r.want(r.cancel(hit.RefreshToken), ok, "")
		r.want(r.renew(other.RefreshToken), ok, "")
		if r.works(hit.AccessToken) || r.storage.Values()[key] != damage || !strings.Contains(r.outcomes(), "damaged") {
			t.Errorf("%s: stored %s after %s", damage, r.storage.Values()[key], r.outcomes())
		}
		_ = r.storage.Store(t.Context(), key, []byte(whole))
		if r.reload(nil); !r.works(hit.AccessToken) {
			t.Error("the restored file does not work")
		}
	}
}

func TestAnotherHandlerKnowsNoToken(t *testing.T) {
	r := newRig(t)
	tokens := r.connect()
	r.run(new(Memory), func(c *Config) { c.Resource = mustParse("https://other.example.org/mcp") })
	if r.works(tokens.AccessToken) || r.renew(tokens.RefreshToken).status == ok {
		t.Error("a token works at another resource in the same storage")
	}
}

func TestEachStepIsAuditedAndNoSecretIsStored(t *testing.T) {
	r := newRig(t)
	r.call(http.MethodGet, resourceMetadataPath, "")
	r.call(http.MethodGet, serverMetadataPath, "")
	r.call(http.MethodPost, registerPath, `{"redirect_uris":["https://app.example/"]}`)
	_, _ = r.Authorize(t.Context(), "anna", query())
	code := r.code()
	r.redeem(code, "code_verifier", "")
	first := r.redeem(code)
	second := r.renew(first.RefreshToken)
	for _, value := range r.storage.Values() {
		for _, secret := range []string{code, first.AccessToken, first.RefreshToken, second.AccessToken, second.RefreshToken} {
			if strings.Contains(value, secret[6:30]) || strings.Contains(value, secret[len(secret)-20:]) {
				t.Errorf("the storage has a part of %s", secret)
			}
		}
	}
	r.cancel(second.RefreshToken)
	if want := "resource_read server_read registered not_awaited awaited allowed refused:invalid_grant connected refreshed revoked"; r.outcomes() != want {
		t.Errorf("got %s", r.outcomes())
	}
}

// The sample was written by the first release with OAuth, and must never be changed.
func TestAStoredGrantStillWorks(t *testing.T) {
	const (
		usedRefresh = "hmcpr_bZPzhif6Q9b_Wfwh6Ak1FafvmeqA6fFKjnpU_lDoHf8.OqtBLy9l_ftvI0jOOtiRwhAIe1Av8nl6TDHfTpClm9g"
		refresh     = "hmcpr_bZPzhif6Q9b_Wfwh6Ak1FafvmeqA6fFKjnpU_lDoHf8.Dbn_FuolHBExEGVp5MxKh8aqyz_OPDKfDp_qt6uiq2U"
		access      = "hmcpa_FVX0q5MwtlrrHd9DxNJMsi6X-eyG0Gif5J6PKIfihQ8"
	)
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, storage: storagetest.FromDir(t, "testdata/v1")}
		r.restart()
		c := r.Connections()[0]
		if c.Owner != "anna" || c.Client != "assistant" || c.App.Name != "Claude" || !c.App.Verified() || !r.works(access) {
			t.Errorf("%+v", c)
		}
		if a := r.renew(usedRefresh); a.RefreshToken != refresh || a.AccessToken != access {
			t.Errorf("the repeat got %v", a.body)
		}
		time.Sleep(24 * time.Hour)
		r.want(r.renew(refresh), ok, "")
	})
}
