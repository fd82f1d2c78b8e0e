// Package settings reads and checks the HIBISCUS_* variables, for serve, doctor and setup.
package settings

import (
	"errors"
	"fmt"
	"strings"
	"unicode"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
)

// The names of the variables.
const (
	EnvUpstreamURL   = "HIBISCUS_MCP_UPSTREAM_URL"
	EnvUpstreamPin   = "HIBISCUS_MCP_UPSTREAM_PIN"
	EnvGateway       = "HIBISCUS_MCP_GATEWAY"
	EnvPassword      = "HIBISCUS_STORE_PASSWORD"
	EnvHost          = "HIBISCUS_MCP_HOST"
	EnvPort          = "HIBISCUS_MCP_PORT"
	EnvScopes        = "HIBISCUS_MCP_SCOPES"
	EnvDuplicateDays = "HIBISCUS_MCP_DUPLICATE_DAYS"
	EnvCaddyfile     = "HIBISCUS_MCP_CADDYFILE"
	// EnvPublishPort is read by setup alone.
	EnvPublishPort = "HIBISCUS_MCP_PUBLISH_PORT"
)

// maxValueBytes is the limit of every value.
const maxValueBytes = 4096

// DefaultUpstreamURL names Hibiscus as a container network would.
const DefaultUpstreamURL = "https://hibiscus:8080"

// Settings holds the variables, trimmed, checked and with defaults filled in.
// UpstreamURL, UpstreamPin, Host, Port, Scopes and DuplicateDays are safe to
// paste into a Caddyfile: they hold no quote, brace, comment or line break.
type Settings struct {
	UpstreamURL   string // without a slash at its end
	UpstreamPin   string // 64 lower-case hex digits, or empty
	Gateway       string // empty means passthrough
	Password      string
	Host          string // an IPv6 address has no brackets
	Port          string
	Scopes        string // lower case, with single spaces between
	DuplicateDays string // "0" to "365", or "off"
	Caddyfile     string
}

type variable struct {
	name      string
	fallback  string
	normalise func(string) (string, error)
	field     func(*Settings) *string
}

var variables = []variable{
	{EnvUpstreamURL, DefaultUpstreamURL, URL, func(s *Settings) *string { return &s.UpstreamURL }},
	{EnvUpstreamPin, "", pin, func(s *Settings) *string { return &s.UpstreamPin }},
	{EnvGateway, "", gateway, func(s *Settings) *string { return &s.Gateway }},
	{EnvPassword, "", oneLine, func(s *Settings) *string { return &s.Password }},
	{EnvHost, "127.0.0.1", Host, func(s *Settings) *string { return &s.Host }},
	{EnvPort, "8000", Port, func(s *Settings) *string { return &s.Port }},
	{EnvScopes, "balance transfer", scopes, func(s *Settings) *string { return &s.Scopes }},
	{EnvDuplicateDays, "3", duplicateDays, func(s *Settings) *string { return &s.DuplicateDays }},
	{EnvCaddyfile, "", oneLine, func(s *Settings) *string { return &s.Caddyfile }},
}

// Read returns the settings that getenv describes. An empty variable counts as
// unset. The error has a line for each bad variable, with its cure, and never
// shows a secret.
func Read(getenv func(string) string) (Settings, error) {
	var s Settings
	var faults []error
	for _, v := range variables {
		value, err := v.read(getenv(v.name))
		*v.field(&s) = value
		faults = append(faults, err)
	}
	if s.Gateway != "" && trim(getenv(EnvPassword)) == "" && s.Caddyfile == "" {
		faults = append(faults, lang.Errorf("%s is empty, but %s is set: set it to the Hibiscus password, or empty %[2]s so that clients send that password themselves",
			"%s ist leer, aber %s ist gesetzt: Tragen Sie das Hibiscus-Passwort ein, oder leeren Sie %[2]s, damit Clients das Passwort selbst senden",
			EnvPassword, EnvGateway))
	}
	if err := errors.Join(faults...); err != nil {
		return Settings{}, err
	}
	return s, nil
}

// Normalise returns what Read makes of one variable's value.
func Normalise(name, value string) (string, error) {
	for _, v := range variables {
		if v.name == name {
			return v.read(value)
		}
	}
	return "", fmt.Errorf("%s is not a setting of the server", name)
}

// Environ returns every variable by name, the empty ones and the secrets too.
func (s Settings) Environ() map[string]string {
	environ := make(map[string]string, len(variables))
	for _, v := range variables {
		environ[v.name] = *v.field(&s)
	}
	return environ
}

func (v variable) read(value string) (string, error) {
	if len(value) > maxValueBytes {
		return "", lang.Errorf("%s is longer than %d bytes: shorten it", "%s ist länger als %d Bytes: Kürzen Sie den Wert", v.name, maxValueBytes)
	}
	if value = trim(value); value == "" {
		return v.fallback, nil
	}
	value, err := v.normalise(value)
	if err != nil {
		return "", lang.Errorf("%s %s", "%s %s", v.name, err)
	}
	return value, nil
}

func trim(value string) string {
	const byteOrderMark = '\uFEFF'
	return strings.TrimFunc(value, func(r rune) bool { return unicode.IsSpace(r) || r == byteOrderMark })
}
