package mcpcore

import (
	"cmp"
	"context"
	"net/http"
	"net/http/httptest"
	"testing"

	"go.uber.org/zap"
	"go.uber.org/zap/zaptest/observer"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/mcptest"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

const (
	testPassword = "secret"
	testGateway  = "gateway-token"
)

// rig is a Handler in front of a simulator. Its Client has the gateway's
// bearer, or else the password, and no session yet: call Open.
type rig struct {
	mcptest.Client
	sim     *simulator.Simulator
	handler *Handler
	logs    *observer.ObservedLogs
}

// everything is a gateway with every scope.
func everything() Config {
	return Config{Password: testPassword, Gateway: testGateway, Rights: policy.Client{Scopes: policy.AllScopes}}
}

func newRig(t testing.TB, config Config) *rig {
	t.Helper()
	sim := simulator.New(simulator.Options{})
	t.Cleanup(sim.Close)
	if err := sim.Listen("127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
	config.Upstream = sim.URL()
	r := newRigWithoutHibiscus(t, config)
	r.sim = sim
	return r
}

// newRigWithoutHibiscus opens no socket, so it also works under synctest.
func newRigWithoutHibiscus(t testing.TB, config Config) *rig {
	t.Helper()
	core, logs := observer.New(zap.DebugLevel)
	config.Upstream, config.Logger = cmp.Or(config.Upstream, "https://127.0.0.1:1"), zap.New(core)
	state := NewState()
	handler, err := New(config, state)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(state.Close)
	t.Cleanup(handler.Stop)
	return &rig{handler: handler, logs: logs, Client: mcptest.Client{
		T: t, HTTP: &http.Client{Transport: inProcess{handler}}, URL: "http://mcp.test/mcp", Bearer: cmp.Or(config.Gateway, testPassword),
	}}
}

// withoutWatcher leaves Hibiscus to the test's own calls.
func (r *rig) withoutWatcher() *rig {
	r.handler.watching.Do(func() {})
	return r
}

type inProcess struct{ http.Handler }

func (p inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	r = r.Clone(ctx)
	r.RemoteAddr = cmp.Or(r.Header.Get("Test-Peer"), "192.0.2.1:1000")
	recorder := httptest.NewRecorder()
	p.ServeHTTP(recorder, r)
	return recorder.Result(), nil
}
