package mcpcore

import (
	"net/http"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

func TestANilOrZeroStateServes(t *testing.T) {
	r := newRig(t, everything())
	for _, state := range []*State{nil, {}} {
		handler, err := New(Config{Upstream: r.sim.URL(), Password: testPassword, Gateway: testGateway}, state)
		if err != nil {
			t.Fatal(err)
		}
		r.HTTP = &http.Client{Transport: inProcess{handler}}
		r.Open().Call("get_balance", nil).Expect("count=3")
		handler.Stop()
	}
}

func TestErrorsNameTheFieldsOfConfig(t *testing.T) {
	const url = "https://127.0.0.1:1"
	for want, config := range map[string]Config{
		"Upstream: ":                     {},
		"UpstreamPin: ":                  {Upstream: url, UpstreamPin: "abc"},
		"Password: is missing":           {Upstream: url, Gateway: "g"},
		"Passthrough: excludes":          {Upstream: url, Gateway: "g", Passthrough: true},
		"SyncTimeout: ":                  {Upstream: url, SyncTimeout: 1},
		`client "a": Tokens: is missing`: {Upstream: url, Password: "p", Clients: []Client{{Name: "a"}}},
		"ApproveAbove: needs":            {Upstream: url, Password: "p", Gateway: "g", Rights: Client{ApproveAbove: new(sepa.Amount(0))}},
	} {
		if _, err := New(config, nil); err == nil || !strings.HasPrefix(err.Error(), want) || strings.ContainsAny(err.Error(), "_{") {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
