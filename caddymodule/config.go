package caddymodule

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/caddyserver/caddy/v2/modules/caddyhttp"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/mcpcore"
)

// Scalar is an option that JSON may give as a string or as a number.
type Scalar string

// UnmarshalJSON keeps a number's digits as they were written. It refuses "",
// which a template makes of an unset variable and which would lift a limit.
func (s *Scalar) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, (*string)(s)) != nil {
		return json.Unmarshal(data, (*json.Number)(s))
	}
	if string(data) == `""` {
		return errors.New(`a limit, an account, expires or duplicate_days is ""; give it a value, or leave it out`)
	}
	return nil
}

func (h *Handler) coreConfig() (config mcpcore.Config, err error) {
	config = mcpcore.Config{
		SessionTimeout: time.Duration(h.SessionTimeout), SyncTimeout: time.Duration(h.SyncTimeout),
		ApprovalTimeout: time.Duration(h.ApprovalTimeout), Passkeys: h.Passkeys, Language: strings.ToLower(h.Language),
		AnyPath: h.AnyPath, ClientIP: clientIP, Names: upstreamNames,
	}
	for _, option := range []struct {
		name, value string
		into        *string
		mayBeUnset  bool
	}{
		{"upstream", h.Upstream, &config.Upstream, true},
		{"upstream_pin", h.UpstreamPin, &config.UpstreamPin, true},
		{"password", h.Password, &config.Password, true},
		{"gateway", h.Gateway, &config.Gateway, true},
		{"notify", h.Notify, &config.Notify, false},
		{"tan_handler", h.TANHandler, &config.TANHandler, false},
		{"oauth", h.OAuth, &config.OAuth, false},
	} {
		if *option.into, err = resolve(option.value); err != nil {
			return config, fmt.Errorf("%s: %w", option.name, err)
		}
		if *option.into == "" && option.value != "" && !option.mayBeUnset {
			return config, fmt.Errorf("%s: its variable is empty; set it, or remove the option", option.name)
		}
	}
	if err := eachOf(h.Origins, func(origin string) error {
		config.Origins = append(config.Origins, origin)
		return nil
	}); err != nil {
		return config, fmt.Errorf("origins: %w", err)
	}
	if h.Upstream == "" { // not for an empty variable: the password would go to a host that nobody named
		config.Upstream = settings.DefaultUpstreamURL
	}
	if config.DuplicateDays, err = parseDuplicateDays(h.DuplicateDays); err != nil {
		return config, err
	}
	if config.SignedIn, err = signedInBy(h.OwnerFrom); err != nil {
		return config, err
	}
	if h.Approvals != nil {
		config.Approvals = h.Approvals.URL
		err := eachOf(h.Approvals.Owners, func(owner string) error {
			if config.Owners = append(config.Owners, owner); strings.ContainsAny(owner, "{}") {
				return errors.New("must be user names, written out")
			}
			return nil
		})
		if err != nil {
			return config, fmt.Errorf("approvals: owners: %w", err)
		}
	}
	if config.Rights, err = h.parse(); err != nil {
		return config, err
	}
	for _, name := range slices.Sorted(maps.Keys(h.Clients)) {
		client, err := h.Clients[name].parse()
		if err != nil {
			return config, fmt.Errorf("client %q: %w", name, err)
		}
		client.Name = name
		config.Clients = append(config.Clients, client)
	}
	return config, nil
}

func parseDuplicateDays(value Scalar) (*int, error) {
	text := strings.TrimSpace(string(value))
	if text == "" {
		return nil, nil
	}
	days, err := policy.ParseDuplicateDays(text)
	if err != nil {
		return nil, fmt.Errorf("duplicate_days: %.40q %w", value, err)
	}
	return &days, nil
}

// clientIP heeds the server's trusted_proxies.
func clientIP(r *http.Request) string {
	ip, _ := caddyhttp.GetVar(r.Context(), caddyhttp.ClientIPVarKey).(string)
	return ip
}
