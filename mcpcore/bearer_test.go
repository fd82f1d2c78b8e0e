package mcpcore

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// The limits of the throttle, as docs/configuration.md states them.
const maxWrongBearers, maxTurnedAway, maxChecksOfOneBearer = 10, 100, 3

func expectStatus(t *testing.T, what string, reply mcptest.Reply, want int) {
	t.Helper()
	if reply.Status != want {
		t.Errorf("%s: HTTP %d, want %d: %s", what, reply.Status, want, reply.Body)
	}
}

func ping(c mcptest.Client) mcptest.Reply { return c.Request("ping", mcptest.Args{}) }

func named(name string, scopes ...policy.Scope) policy.Client {
	return policy.Client{Name: name, Tokens: []policy.TokenHash{policy.Hash(name + "-token")}, Scopes: scopes}
}

func TestGatewayTakesOnlyItsToken(t *testing.T) {
	r := newRig(t, everything())
	for _, bearer := range []string{"", testPassword, testGateway + "x", testGateway[1:], strings.ToUpper(testGateway), strings.Repeat("x", 2000)} {
		expectStatus(t, fmt.Sprintf("bearer %.20q", bearer), r.As(bearer).Initialize(), http.StatusUnauthorized)
	}
	if calls := r.sim.Calls(simulator.AnyEndpoint); len(calls) > 0 || r.handler.state.Sessions() > 0 {
		t.Errorf("a wrong bearer reached Hibiscus or got a session: %v", calls)
	}
	r.Open().Call("get_balance", nil).Expect("count=3")
}

func TestPassthroughNeverUsesTheStoredPassword(t *testing.T) {
	r := newRig(t, Config{Password: testPassword})
	expectStatus(t, "wrong bearer", r.As("guess").Initialize(), http.StatusUnauthorized)

	r.sim.SetPassword("Grüne Blüte 42")
	r.As("Grüne Blüte 42").Open().Call("get_balance", nil).Expect("count=3")
	r.As("Gr\xfcne Bl\xfcte 42").Open().Call("get_balance", nil).Expect("count=3")
}

func TestPassthroughWhileHibiscusIsAway(t *testing.T) {
	r := newRig(t, Config{})
	r.sim.Down()
	for i := range 2 * maxWrongBearers {
		expectStatus(t, "down", r.As(fmt.Sprint("unchecked", i)).Initialize(), http.StatusServiceUnavailable)
	}
	if err := r.sim.Up(); err != nil {
		t.Fatal(err)
	}
	r.sim.Inject(simulator.FindAccounts, simulator.HTMLPage, simulator.Once)
	expectStatus(t, "a proxy's login page", r.Initialize(), http.StatusServiceUnavailable)
	r.sim.Share("konto", false)
	expectStatus(t, "konto not shared", r.Initialize(), http.StatusOK)
}

func TestAcceptedPasswordIsRememberedUntilHibiscusRefusesIt(t *testing.T) {
	r := newRig(t, Config{})
	r.Stateless = true
	for range 5 {
		r.Call("get_balance", nil).Expect("count=3")
	}
	if got := len(r.sim.Calls(simulator.FindAccounts)); got != 6 {
		t.Errorf("five calls took %d at Hibiscus, want one check and five reads", got)
	}
	r.sim.SetPassword("changed")
	r.Call("get_balance", nil).ExpectError("refuses the password")
	expectStatus(t, "old password", r.Request("tools/list", mcptest.Args{}), http.StatusUnauthorized)
}

func TestGatewayTokenIsNoPasswordToAnotherHandler(t *testing.T) {
	r := newRig(t, everything())
	session := r.Open()
	other, err := New(Config{Upstream: r.sim.URL()}, r.handler.state)
	if err != nil {
		t.Fatal(err)
	}
	defer other.Stop()
	session.HTTP = &http.Client{Transport: inProcess{other}}
	expectStatus(t, "on its session", ping(session), http.StatusUnauthorized)
	session.Session = ""
	expectStatus(t, "initialize", session.Initialize(), http.StatusUnauthorized)
}

func TestSessionIsBoundToItsBearer(t *testing.T) {
	config := everything()
	config.Clients = []policy.Client{named("anna")}
	config.Clients[0].Tokens = append(config.Clients[0].Tokens, policy.Hash("rotated"))
	session := newRigWithoutHibiscus(t, config).As("anna-token").Open()
	for _, bearer := range []string{"", "wrong", testGateway, "rotated"} {
		expectStatus(t, "POST as "+bearer, ping(session.As(bearer)), http.StatusUnauthorized)
		expectStatus(t, "GET as "+bearer, session.As(bearer).Do(http.MethodGet, ""), http.StatusUnauthorized)
		expectStatus(t, "DELETE as "+bearer, session.As(bearer).Do(http.MethodDelete, ""), http.StatusUnauthorized)
	}
	expectStatus(t, "its own", ping(session), http.StatusOK)
}

func TestExpiredTokenStopsAnOpenSession(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		anna := named("anna")
		anna.Expires = hibiscus.DateOf(time.Now())
		r := newRigWithoutHibiscus(t, Config{Password: testPassword, Clients: []policy.Client{anna}, SessionTimeout: 48 * time.Hour})
		session := r.As("anna-token").Open()
		time.Sleep(23*time.Hour - time.Second) // the fake clock starts at 01:00 in Berlin
		expectStatus(t, "on its last day", ping(session), http.StatusOK)
		time.Sleep(time.Second)
		expectStatus(t, "after midnight", ping(session), http.StatusUnauthorized)
		expectStatus(t, "a new session", r.As("anna-token").Initialize(), http.StatusUnauthorized)
	})
}

func TestThrottle(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		config := everything()
		config.Clients = []policy.Client{named("anna")}
		r := newRigWithoutHibiscus(t, config)
		for range 30 {
			expectStatus(t, "missing", r.As("").Initialize(), http.StatusUnauthorized)
			expectStatus(t, "repeated", r.As("guess 0").Initialize(), http.StatusUnauthorized)
		}
		for i := 1; i < 10; i++ {
			expectStatus(t, "among the first ten", r.As(fmt.Sprint("guess ", i)).Initialize(), http.StatusUnauthorized)
		}
		expectStatus(t, "the eleventh", r.As("guess 10").Initialize(), http.StatusTooManyRequests)
		expectStatus(t, "a right guess", r.Initialize(), http.StatusTooManyRequests)
		expectStatus(t, "a named client", r.As("anna-token").Initialize(), http.StatusOK)

		session := r.With("Test-Peer", "192.0.2.2:1").Open().With("Test-Peer")
		expectStatus(t, "an open session", ping(session), http.StatusOK)
		expectStatus(t, "a bearer accepted elsewhere", r.Initialize(), http.StatusOK)

		time.Sleep(time.Minute)
		expectStatus(t, "a minute later", r.As("guess 10").Initialize(), http.StatusUnauthorized)
	})
}

func TestThrottleStopsTellingAnAddressThatGoesOnGuessing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		r := newRigWithoutHibiscus(t, everything())
		home, stranger := r.With("Test-Peer", "192.0.2.1:1"), r.With("Test-Peer", "192.0.2.2:1")
		guess := func(from mcptest.Client, times int) {
			for i := range times {
				from.As(fmt.Sprint("guess ", i)).Initialize()
			}
		}
		expectStatus(t, "at home", home.Initialize(), http.StatusOK)
		guess(home, maxWrongBearers+maxTurnedAway)
		guess(stranger, maxWrongBearers+maxTurnedAway)
		expectStatus(t, "a bearer accepted from here", home.Initialize(), http.StatusOK)
		expectStatus(t, "a right guess", stranger.Initialize(), http.StatusTooManyRequests)

		time.Sleep(time.Minute)
		guess(stranger, maxWrongBearers+maxTurnedAway-1)
		expectStatus(t, "a minute later, and one guess fewer", stranger.Initialize(), http.StatusOK)
	})
}

func TestThrottleJoinsAnIPv6Network(t *testing.T) {
	r := newRigWithoutHibiscus(t, everything())
	for i := range 10 {
		r.As(fmt.Sprint("guess ", i)).With("Test-Peer", fmt.Sprintf("[2001:db8::%d]:1", i)).Initialize()
	}
	expectStatus(t, "same /64", r.As("more").With("Test-Peer", "[2001:db8::ffff]:1").Initialize(), http.StatusTooManyRequests)
	expectStatus(t, "other /64", r.As("more").With("Test-Peer", "[2001:db8:0:1::1]:1").Initialize(), http.StatusUnauthorized)
}

func TestThrottleHoldsAgainstABurstAndSparesHibiscus(t *testing.T) {
	r := newRig(t, Config{})
	var burst sync.WaitGroup
	for i := range 50 {
		burst.Go(func() { r.As(fmt.Sprint("guess ", i)).Initialize() })
	}
	burst.Wait()
	if wrong := r.logs.FilterField(zap.String("outcome", "wrong")).Len(); wrong != maxWrongBearers {
		t.Errorf("%d guesses were checked, want %d", wrong, maxWrongBearers)
	}

	stubborn := r.As("old password").With("Test-Peer", "192.0.2.2:1")
	for range maxChecksOfOneBearer {
		stubborn.Initialize()
	}
	r.sim.Down()
	expectStatus(t, "answered without Hibiscus", stubborn.Initialize(), http.StatusUnauthorized)
}
