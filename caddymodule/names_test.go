package caddymodule

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
)

func TestAPayersNameIsOneClientsOnAHibiscus(t *testing.T) {
	assistant := func(token, scopes string) string {
		return fmt.Sprintf("client assistant {\ntoken_sha256 %x\nscopes %s\n}", policy.Hash(token), scopes)
	}
	const here, elsewhere = "https://127.0.0.1:1", "https://127.0.0.1:2"
	pin := "\nupstream_pin " + strings.Repeat("ab", 32)
	for _, c := range []struct{ first, second, upstream, want string }{
		{assistant("a", "transfer") + pin, assistant("b", "transfer") + strings.ReplaceAll(pin, "ab", "AB"), elsewhere, `client "assistant"`},
		{assistant("a", "transfer") + pin, assistant("b", "transfer") + pin, here + "/club", ""},
		{assistant("a", "transfer") + pin, assistant("b", "transfer") + strings.ReplaceAll(pin, "ab", "cd"), elsewhere, ""},
		{assistant("a", "transfer"), assistant("b", "transfer"), "https://localhost:1/", `client "assistant"`},
		{assistant("a", "transfer"), assistant("b", "transfer"), elsewhere, ""},
		{assistant("a", "transfer"), assistant("a", "balance transfer"), here, ""},
		{assistant("a", "transfer"), assistant("b", "balance"), here, ""},
		{"gateway a\nmax_daily 5", "gateway b", here, "gateway: another"},
		{"gateway a\nmax_daily 5", "gateway a", here, ""},
		{"gateway a", "gateway b", here, ""},
	} {
		const site = "http://127.0.0.1:%d {\nhibiscus_mcp {\npassword x\nupstream %s\n%s\n}\n}\n"
		err := validateSites(fmt.Sprintf(site+site, 1, here, c.first, 2, c.upstream, c.second))
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: %v", c, err)
		}
	}
}

func TestAppsOfTwoEndpointsAreNotOneClient(t *testing.T) {
	const site = "http://127.0.0.1:%d {\nhibiscus_mcp {\npassword x\nupstream https://127.0.0.1:1\n" +
		"approvals https://%[2]s/approvals anna\noauth https://%[2]s/mcp\nclient assistant {\napps\nscopes transfer\n}\n}\n}\n"
	caddyfile := "{\nadmin off\n}\n" + fmt.Sprintf(site, 1, "a.test") + fmt.Sprintf(site, 2, "b.test")
	if _, err := inspect("Caddyfile", []byte(caddyfile)); err == nil || !strings.Contains(err.Error(), "rename one") {
		t.Errorf("got %v", err)
	}
}
