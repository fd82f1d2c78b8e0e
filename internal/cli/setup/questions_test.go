package setup

import (
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"
)

// answer asks for each setting, as for a set-up that exists.
func answer(t *testing.T, fixture string, answers ...string) (*config, string, error) {
	checkout := newCheckout(t, fixture)
	if fixture == "" {
		checkout.write(configFile, "")
	}
	return checkout.interview(append([]string{""}, answers...)...)
}

func (c checkout) interview(answers ...string) (*config, string, error) {
	config, err := loadConfig(c.dir, c.home)
	c.must(err)
	var screen strings.Builder
	err = interview{config, c.Context(), "anna", newTerminal(strings.NewReader(strings.Join(answers, "\r")+"\r"), &screen)}.run()
	return config, screen.String(), err
}

func TestEachSettingIsAsked(t *testing.T) {
	c, screen, err := answer(t, "",
		"bank", "https://bank:8080", // the first is no URL
		"",
		"g",                                                           // a generated token
		"", awkwardPassword, "typo", awkwardPassword, awkwardPassword, // the password
		"Balance", "", "", "", "-", "edge", "")
	if err != nil {
		t.Fatal(err, screen)
	}
	token := c.values["HIBISCUS_MCP_GATEWAY"]
	if !regexp.MustCompile(`^[0-9a-f]{64}$`).MatchString(token) || token == newToken() {
		t.Errorf("the token is %q", token)
	}
	for name, want := range (env{
		"HIBISCUS_MCP_UPSTREAM_URL": "https://bank:8080", "HIBISCUS_STORE_PASSWORD": awkwardPassword,
		"HIBISCUS_MCP_SCOPES": "balance", "HIBISCUS_MCP_PORT": "8000", "HIBISCUS_MCP_PUBLISH_PORT": "",
	}) {
		if got := c.value(name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
	if got := c.quadletLines(); !slices.Equal(got, []string{"Network=edge"}) {
		t.Errorf("the Quadlet gets %q", got)
	}
	if strings.Contains(screen, "Wiese") || strings.Contains(screen, token) || !strings.Contains(screen, "is not an http or https URL") {
		t.Errorf("the screen shows:\n%s", screen)
	}
}

func TestEnterKeepsEveryValue(t *testing.T) {
	c, screen, err := answer(t, "stored", make([]string, 10)...)
	if err != nil || !maps.Equal(c.values, storedSettings) || strings.Contains(screen, "Wiese") || strings.Contains(screen, "0f1e2d") {
		t.Errorf("got %v, %v, and the screen shows:\n%s", err, c.values, screen)
	}
}

func TestATypedTokenOrNone(t *testing.T) {
	for want, gateway := range map[string][]string{"my-token": {"my-token", "T", "my-token", "my-token", ""}, "": {"n"}} {
		c, screen, err := answer(t, "stored", slices.Concat(make([]string, 2), gateway, make([]string, 6))...)
		if got := c.values["HIBISCUS_MCP_GATEWAY"]; err != nil || got != want || strings.Contains(screen, "my-token") {
			t.Errorf("got %q, %v, and the screen shows:\n%s", got, err, screen)
		}
	}
}

func TestCtrlCCancels(t *testing.T) {
	if _, _, err := answer(t, "", "", "", "g", "pass\x03"); err == nil || !strings.Contains(err.Error(), "cancelled") {
		t.Errorf("got %v", err)
	}
}
