package oauth

import (
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/auth/storage/storagetest"
)

const refused, ok = http.StatusBadRequest, http.StatusOK

func TestCodeExchange(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"resource", "", ""},
		{"resource", resource + "/", ""},
		{"redirect_uri", "", ""},
		{"scope", "openid", ""},
		{"client_assertion", "of a client that prefers private_key_jwt", ""},
		{"resource", "https://other.example/mcp", "invalid_target"},
		{"code_verifier", "", "invalid_grant"},
		{"code_verifier", strings.ToUpper(verifier), "invalid_grant"},
		{"code_verifier", challengeOf(verifier), "invalid_grant"},
		{"client_id", claudeCode, "invalid_grant"},
		{"client_id", "", "invalid_grant"},
		{"redirect_uri", claudeRedirect + "/", "invalid_grant"},
		{"code", "", "invalid_grant"},
		{"grant_type", "client_credentials", "unsupported_grant_type"},
		{"grant_type", "", "invalid_request"},
	} {
		r := newRig(t)
		code := r.code()
		a := r.redeem(code, c.name, c.value)
		if a.Error != c.want || r.works(a.AccessToken) != (c.want == "") {
			t.Errorf("%s=%s: %d %v, want %q", c.name, c.value, a.status, a.body, c.want)
		}
		if c.want != "" { // whoever saw the code cannot spoil it
			r.want(r.redeem(code), ok, "")
		}
	}
}

func TestWhereTheTokenEndpointReads(t *testing.T) {
	r := newRig(t)
	form := url.Values{"grant_type": {"authorization_code"}, "code": {r.code()}, "code_verifier": {verifier}}.Encode()
	r.want(r.call(http.MethodPost, tokenPath+"?"+form+"&client_id="+claude, ""), refused, "invalid_request")
	request := httptest.NewRequest(http.MethodPost, tokenPath, strings.NewReader(form))
	request.SetBasicAuth(url.QueryEscape(claude), "")
	if a := r.want(r.send(request), ok, ""); a.TokenType != "Bearer" || a.ExpiresIn != 3600 || a.Scope != "balance offline_access" {
		t.Errorf("%v", a.body)
	}
}

func TestACodeWorksOnceAndItsValidReuseRevokes(t *testing.T) {
	r := newRig(t)
	code := r.code()
	tokens := r.renew(r.redeem(code).RefreshToken)
	r.want(r.redeem(code, "code_verifier", strings.ToUpper(verifier)), refused, "invalid_grant")
	if !r.works(tokens.AccessToken) {
		t.Error("a reuse without the verifier ended the grant")
	}
	r.want(r.redeem(code), refused, "invalid_grant")
	r.wantEnded(tokens)
}

// wantEnded also restarts.
func (r *rig) wantEnded(tokens answer) {
	r.t.Helper()
	if len(r.ended) != 1 {
		r.t.Errorf("the sessions of %v were ended", r.ended)
	}
	for range 2 {
		if r.works(tokens.AccessToken) || len(r.Connections()) > 0 || len(r.storage.Values()) > 0 {
			r.t.Errorf("the grant is left: %v", r.storage.Values())
		}
		r.want(r.renew(tokens.RefreshToken), refused, "invalid_grant")
		r.restart()
	}
}

func TestLifetimes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		tokens, code := r.connect(), r.code()
		time.Sleep(5 * time.Minute)
		r.want(r.redeem(code), refused, "invalid_grant")
		time.Sleep(55*time.Minute - time.Second)
		next := r.renew(tokens.RefreshToken)
		if !r.works(tokens.AccessToken) || r.works(tokens.RefreshToken) || next.RefreshToken == tokens.RefreshToken {
			t.Error("a refresh must rotate, and leave the calls under way their token")
		}
		if time.Sleep(time.Second); r.works(tokens.AccessToken) || !r.works(next.AccessToken) {
			t.Error("an access token must last an hour")
		}
		time.Sleep(89 * 24 * time.Hour)
		next = r.want(r.renew(next.RefreshToken), ok, "")
		time.Sleep(90 * 24 * time.Hour)
		r.want(r.renew(next.RefreshToken), refused, "invalid_grant")
		r.wantEnded(next)
	})
}

func TestARepeatGetsTheSameSuccessorForFiveMinutes(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		first := r.connect().RefreshToken
		second := r.renew(first)
		r.restart()
		time.Sleep(5 * time.Minute)
		if again := r.renew(first); again.RefreshToken != second.RefreshToken || again.AccessToken != second.AccessToken || again.ExpiresIn != 3300 {
			t.Errorf("got %v, and then %v", second.body, again.body)
		}
		third := r.renew(second.RefreshToken)
		if again := r.renew(first); again.RefreshToken != third.RefreshToken {
			t.Error("a latecomer got a used token")
		}
		time.Sleep(time.Second)
		r.want(r.renew(first), refused, "invalid_grant")
		r.wantEnded(third)
	})
}

func TestALostReplyIsRepeatedUntilItsTokensAreUsed(t *testing.T) {
	for name, use := range map[string]func(*rig, answer) answer{
		"the access token":  func(r *rig, a answer) answer { r.works(a.AccessToken); return a },
		"the refresh token": func(r *rig, a answer) answer { a = r.renew(a.RefreshToken); r.restart(); return a },
	} {
		synctest.Test(t, func(t *testing.T) {
			r := newRig(t)
			first := r.connect()
			lost := r.renew(first.RefreshToken)
			for _, later := range []time.Duration{6 * time.Minute, 30 * 24 * time.Hour} {
				r.restart()
				time.Sleep(later)
				r.works(first.AccessToken) // the app still has only this one
				again := r.want(r.renew(first.RefreshToken), ok, "")
				if again.tokenReply != lost.tokenReply || !time.Now().Before(r.live().byAccess[hashOf(again.AccessToken)].until) {
					t.Errorf("after %s: got %v, want %v", later, again.body, lost.body)
				}
			}
			newest := use(r, lost)
			time.Sleep(grace + time.Second)
			r.want(r.renew(first.RefreshToken), refused, "invalid_grant")
			if !strings.Contains(r.outcomes(), "replayed") {
				t.Errorf("after a use of %s: %s", name, r.outcomes())
			}
			r.wantEnded(newest)
		})
	}
}

func TestAnOldTokenIsKnownThoughTheRecordStaysSmall(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRig(t)
		first := r.connect()
		tokens := first
		for range 500 {
			time.Sleep(20 * time.Second)
			tokens = r.want(r.renew(tokens.RefreshToken), ok, "")
			if g := r.stored(tokens.RefreshToken); len(g.Pairs) > maxPairs || !r.works(tokens.AccessToken) {
				t.Fatalf("%d pairs", len(g.Pairs))
			}
		}
		r.want(r.renew(first.RefreshToken), refused, "invalid_grant")
		r.wantEnded(tokens)
	})
}

func TestAMistakenRefreshEndsNothing(t *testing.T) {
	r := newRig(t)
	tokens := r.connect()
	for _, change := range [][]string{
		{"client_id", claudeCode}, {"refresh_token", tokens.AccessToken}, {"refresh_token", tokens.RefreshToken[:80]},
		{"refresh_token", refreshPrefix + r.Connections()[0].ID + "00000000000." + newSecret()},
	} {
		r.want(r.renew(tokens.RefreshToken, change...), refused, "invalid_grant")
	}
	r.want(r.renew(tokens.RefreshToken, "resource", issuer+"/other"), refused, "invalid_target")
	r.want(r.cancel(tokens.RefreshToken, "client_id", claudeCode), refused, "invalid_grant")
	r.want(r.cancel("unknown"), ok, "")
	r.want(r.renew(tokens.RefreshToken, "client_id", ""), ok, "")
}

func TestAStorageFailureIs503AndLosesNothing(t *testing.T) {
	for _, fault := range []storagetest.Fault{storagetest.Down, storagetest.ReadOnly, storagetest.Unconfirmed} {
		r := newRig(t)
		failsThenWorks := func(request func() answer) answer {
			t.Helper()
			r.storage.Fail(fault)
			r.want(request(), http.StatusServiceUnavailable, "temporarily_unavailable")
			r.want(request(), http.StatusServiceUnavailable, "temporarily_unavailable")
			r.storage.Fail(storagetest.None)
			return r.want(request(), ok, "")
		}
		code := r.code()
		first := failsThenWorks(func() answer { return r.redeem(code) })
		second := failsThenWorks(func() answer { return r.renew(first.RefreshToken) })
		if r.restart(); !r.works(second.AccessToken) || len(r.Connections()) != 1 {
			t.Errorf("fault %d: stored %v", fault, r.storage.Values())
		}
		failsThenWorks(func() answer {
			defer func() {
				if r.works(second.AccessToken) {
					t.Error("a token works while its end is not yet written")
				}
			}()
			return r.cancel(second.AccessToken)
		})
		r.wantEnded(second)
	}
}
