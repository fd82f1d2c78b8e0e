package mcpcore

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// ConfigError says which setting is wrong, so that a program can name it in its own words.
type ConfigError struct {
	// Field is one of [Config], or of the [Client] with the name in Client.
	Field, Client string
	Err           error
}

func (e *ConfigError) Error() string {
	if e.Client != "" {
		return fmt.Sprintf("client %q: %s: %v", e.Client, e.Field, e.Err)
	}
	return fmt.Sprintf("%s: %v", e.Field, e.Err)
}

func (e *ConfigError) Unwrap() error { return e.Err }

// Causes of a [ConfigError] whose cure depends on how a program is configured.
var (
	ErrMissing = errors.New("is missing")
	ErrNoOwner = errors.New("needs the owner's pages and an owner")
)

func wrong(field, format string, args ...any) *ConfigError {
	return &ConfigError{Field: field, Err: fmt.Errorf(format, args...)}
}

func (c *Config) check() *ConfigError {
	switch {
	case c.Passthrough && (c.Gateway != "" || len(c.Clients) > 0 || c.OAuth != ""):
		return wrong("Passthrough", "excludes every other way in; choose one")
	case !c.Passthrough && c.Password == "":
		return wrong("Password", "%w, and is needed unless it is the bearer", ErrMissing)
	case len(c.Gateway) > policy.MaxBearer:
		return wrong("Gateway", "longer than %d bytes; use a shorter token", policy.MaxBearer)
	case c.Gateway == "" && (c.Rights.DescribeLimits() != "" || c.Rights.Expires != 0 || c.Rights.MaxSyncs != 0):
		return wrong("Gateway", "it is empty, so the limits beside it would bind nobody; set a gateway token, or move them to a named client")
	case c.SessionTimeout < time.Millisecond: // a bare 3600 is nanoseconds
		return wrong("SessionTimeout", "too short; give it with a unit, such as 60m")
	case c.SyncTimeout < time.Millisecond || c.SyncTimeout > transfer.MaxSyncTimeout:
		return wrong("SyncTimeout", "give it with a unit, such as 20s, and at most %s, because clients give up after a minute", transfer.MaxSyncTimeout)
	case *c.DuplicateDays > policy.MaxDuplicateDays:
		return wrong("DuplicateDays", "must be at most %d", policy.MaxDuplicateDays)
	case !slices.Contains([]string{"", "de", "en"}, c.Language):
		return wrong("Language", "must be de or en")
	case (c.Approvals == "") != (len(c.Owners) == 0):
		return wrong("Approvals", "needs a public URL and at least one owner")
	}
	return cmp.Or(c.checkOwner(), c.checkClients())
}

func (c *Config) checkOwner() *ConfigError {
	if c.ApprovalTimeout < time.Second || c.ApprovalTimeout > 90*24*time.Hour {
		return wrong("ApprovalTimeout", "give it with a unit, such as 30d, from a second to 90 days")
	}
	fields := []string{"TANHandler", "Passkeys", "OAuth"}
	if i := slices.Index([]bool{c.TANHandler != "", c.Passkeys, c.OAuth != ""}, true); i >= 0 && c.Approvals == "" {
		return &ConfigError{Field: fields[i], Err: ErrNoOwner}
	}
	return nil
}

func (c *Config) checkClients() *ConfigError {
	if err := c.checkRights(&c.Rights); err != nil {
		return err
	}
	earlier := []Client{c.Rights}
	for _, client := range c.Clients {
		if err := c.checkClient(&client, earlier); err != nil {
			err.Client = client.Name
			return err
		}
		earlier = append(earlier, client)
	}
	return nil
}

func (c *Config) checkClient(client *Client, others []Client) *ConfigError {
	for _, other := range others {
		if client.Name == "" || !client.Named() || client.Name == other.Name {
			return wrong("Name", "each client needs a name of its own, other than gateway and passthrough")
		}
		if slices.ContainsFunc(client.Tokens, other.Holds) {
			return wrong("Tokens", "it shares a token with %q; give each its own", other.Name)
		}
	}
	switch {
	case len(client.Tokens) > 0:
	case !client.Apps:
		return &ConfigError{Field: "Tokens", Err: ErrMissing}
	case c.OAuth == "":
		return wrong("OAuth", "%w, and the client has no token", ErrMissing)
	}
	return c.checkRights(client)
}

func (c *Config) checkRights(client *Client) *ConfigError {
	switch {
	case client.ApproveAbove != nil && c.Approvals == "":
		return &ConfigError{Field: "ApproveAbove", Err: ErrNoOwner}
	case client.ApproveAboveDaily != nil && c.Approvals == "":
		return &ConfigError{Field: "ApproveAboveDaily", Err: ErrNoOwner}
	case client.AskOtherPayees && c.Approvals == "":
		return &ConfigError{Field: "AskOtherPayees", Err: ErrNoOwner}
	case client.AskOtherPayees && len(client.Payees) == 0 && !client.AddressBook:
		return wrong("AskOtherPayees", "no payees are listed, so anyone would be paid without asking; list them")
	case c.TANHandler != "" && client.Holds(HashToken(c.TANHandler)):
		return wrong("TANHandler", "is also a bearer, whose holder could ask the owner for a TAN; give it a secret of its own")
	}
	return nil
}
