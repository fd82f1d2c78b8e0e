package settings

import (
	"maps"
	"math/rand/v2"
	"strings"
	"testing"
)

func read(env map[string]string) (Settings, error) {
	return Read(func(name string) string { return env[name] })
}

func TestEmptyAndBlankVariablesGetTheDefaults(t *testing.T) {
	want := map[string]string{
		"HIBISCUS_MCP_UPSTREAM_URL":   "https://hibiscus:8080",
		"HIBISCUS_MCP_UPSTREAM_PIN":   "",
		"HIBISCUS_MCP_GATEWAY":        "",
		"HIBISCUS_STORE_PASSWORD":     "",
		"HIBISCUS_MCP_HOST":           "127.0.0.1",
		"HIBISCUS_MCP_PORT":           "8000",
		"HIBISCUS_MCP_SCOPES":         "balance transfer",
		"HIBISCUS_MCP_DUPLICATE_DAYS": "3",
		"HIBISCUS_MCP_CADDYFILE":      "",
	}
	for _, blank := range []string{"", " \t\r\n", "\uFEFF"} {
		s, err := Read(func(string) string { return blank })
		if err != nil || !maps.Equal(s.Environ(), want) {
			t.Errorf("with %q: got %v, %v", blank, s.Environ(), err)
		}
	}
}

func TestValuesAsPeopleWriteThem(t *testing.T) {
	digits := strings.Repeat("ab", 32)
	colons := strings.Repeat("AB:", 31) + "AB"
	for _, test := range [][3]string{
		{EnvUpstreamURL, " HTTPS://bank.lan:8080/ \r", "https://bank.lan:8080"},
		{EnvUpstreamURL, "http://[::1]:8080/prefix/", "http://[::1]:8080/prefix"},
		{EnvUpstreamURL, "http://my_hibiscus/bücher", "http://my_hibiscus/b%C3%BCcher"},
		{EnvUpstreamPin, digits, digits},
		{EnvUpstreamPin, "sha256:" + digits, digits},
		{EnvUpstreamPin, "SHA256 Fingerprint=" + colons, digits},
		{EnvUpstreamPin, strings.ReplaceAll(colons, ":", " "), digits},
		{EnvPassword, ` a "b" {c} $d #ü\ `, `a "b" {c} $d #ü\`},
		{EnvHost, "[::1]", "::1"},
		{EnvHost, "::", "::"},
		{EnvHost, "fe80::1%eth0", "fe80::1%eth0"},
		{EnvHost, "localhost", "localhost"},
		{EnvPort, "08000", "8000"},
		{EnvPort, "65535", "65535"},
		{EnvScopes, "Balance, SYNC,transactions\tsync", "balance sync transactions"},
		{EnvDuplicateDays, "OFF", "off"},
		{EnvDuplicateDays, "0", "0"},
		{EnvDuplicateDays, "+07", "7"},
		{EnvGateway, strings.Repeat("x", 1024), strings.Repeat("x", 1024)},
		{EnvDuplicateDays, "365", "365"},
	} {
		env := map[string]string{EnvPassword: "needed with a gateway"}
		env[test[0]] = test[1]
		s, err := read(env)
		if got := s.Environ()[test[0]]; err != nil || got != test[2] {
			t.Errorf("%s=%q: got %q, %v; want %q", test[0], test[1], got, err, test[2])
		}
	}
}

func TestBadValuesAreRefusedByNameAndNotShown(t *testing.T) {
	for name, values := range map[string][]string{
		EnvUpstreamURL: {
			"bank:8081", "ftp://bank", "https://:8081", "https://admin:s3cret@bank", "https://bank/?a=b", "https://bank/#a",
			"https://bank/a b", "https://bank/{env.X}", "https://bank\nrespond", "https://bank:99999", "https://::1:8081",
		},
		EnvUpstreamPin:   {"abcd", strings.Repeat("g", 64), strings.Repeat("a", 65)},
		EnvGateway:       {"s3cret\nline", strings.Repeat("x", maxValueBytes+1), strings.Repeat("x", 1025)},
		EnvPassword:      {"s3cret\x00"},
		EnvHost:          {"bank:8000", "http://bank", "bank lan", "unix//run/x", "[bank]", "127.0.0.256", "::1%{x}", "bank}"},
		EnvPort:          {"000000", "65536", "-1", "+81", "80 80", "eighty"},
		EnvScopes:        {"balance pay", ",,", "balance;transfer"},
		EnvDuplicateDays: {"366", "-1", "1.5", "never"},
	} {
		for _, value := range values {
			_, err := read(map[string]string{name: value})
			if err == nil || !strings.HasPrefix(err.Error(), name+" ") || strings.Contains(err.Error(), value) || strings.Contains(err.Error(), "s3cret") {
				t.Errorf("%s=%.40q: got %v", name, value, err)
			}
		}
	}
}

func TestGatewayNeedsAPasswordUnlessTheCaddyfileIsTheOwners(t *testing.T) {
	env := map[string]string{EnvGateway: "s3cret", EnvPassword: "  "}
	if _, err := read(env); err == nil || !strings.HasPrefix(err.Error(), EnvPassword) || strings.Contains(err.Error(), "s3cret") {
		t.Errorf("without a password: got %v", err)
	}
	env[EnvCaddyfile] = "/etc/Caddyfile"
	if _, err := read(env); err != nil {
		t.Errorf("with a Caddyfile: got %v", err)
	}
}

func TestNoAcceptedValueCanLeaveItsPlaceInACaddyfile(t *testing.T) {
	pieces := []string{
		"http://", "a", "::1", "%", "%25", "%7B", "%20", "1", "/", "[", "]", ":", ",", "sync",
		" ", "\n", "\u00a0", "\u2028", "{", "}", `"`, "`", "#", `\`, "<<", "$",
	}
	random := rand.New(rand.NewPCG(1, 2))
	accepted := 0
	for range 20000 {
		value := []string{"", "http://a", "::1%"}[random.IntN(3)]
		for range 1 + random.IntN(4) {
			value += pieces[random.IntN(len(pieces))]
		}
		for _, name := range []string{EnvUpstreamURL, EnvUpstreamPin, EnvHost, EnvPort, EnvScopes, EnvDuplicateDays} {
			got, err := Normalise(name, value)
			if err != nil {
				continue
			}
			accepted++
			if strings.ContainsAny(got, "\n\u00a0\u2028{}\"`#\\<") || (name != EnvScopes && strings.Contains(got, " ")) {
				t.Fatalf("%s=%q became %q", name, value, got)
			}
		}
	}
	if accepted < 1000 {
		t.Errorf("only %d values were accepted, so little was checked", accepted)
	}
}
