package caddymodule

import (
	"regexp"
	"slices"
	"strings"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/caddyconfig/caddyfile"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
)

const (
	directive     = "hibiscus_mcp"
	rightsOptions = "scopes, expires, accounts, max_transfer, max_daily, payees, approve_above"
)

// UnmarshalCaddyfile reads the directive. docs/configuration.md has its options.
func (h *Handler) UnmarshalCaddyfile(d *caddyfile.Dispenser) error {
	d.Next()
	if d.NextArg() {
		return d.Errf("%s takes only a matcher before its block; write the URL inside it, after upstream", directive)
	}
	return eachOption(d, func(o option) error {
		switch o.name {
		case "upstream":
			return o.one(&h.Upstream)
		case "upstream_pin":
			return o.one(&h.UpstreamPin)
		case "password":
			return o.one(&h.Password)
		case "gateway":
			return o.one(&h.Gateway)
		case "session_timeout":
			return o.duration(&h.SessionTimeout)
		case "sync_timeout":
			return o.duration(&h.SyncTimeout)
		case "duplicate_days":
			h.DuplicateDays = o.scalar()
			return o.check(second(parseDuplicateDays(h.DuplicateDays)))
		case "approvals":
			if len(o.values) < 2 {
				return d.Err("approvals needs a public URL and at least one owner, such as: approvals https://bank.example.com/approve anna")
			}
			h.Approvals = &Approvals{URL: o.values[0], Owners: o.values[1:]}
			if _, err := owner.ParseURL(h.Approvals.URL); err != nil {
				return d.Errf("approvals: %v", err)
			}
			return nil
		case "owner_from":
			h.OwnerFrom = string(o.scalar())
			return o.check(second(signedInBy(h.OwnerFrom)))
		case "client":
			return h.unmarshalClient(o)
		}
		return h.unmarshal(o, "upstream, upstream_pin, password, gateway, session_timeout, sync_timeout, duplicate_days, approvals, owner_from, client")
	})
}

func (h *Handler) unmarshalClient(block option) error {
	var name string
	if err := block.one(&name); err != nil {
		return err
	}
	if _, taken := h.Clients[name]; taken {
		return block.d.Errf("client %q is given twice; merge the two blocks", name)
	}
	var client Client
	err := eachOption(block.d, func(o option) error {
		if o.name != "token_sha256" {
			return client.unmarshal(o, "token_sha256")
		}
		client.TokenSHA256 = append(client.TokenSHA256, o.values...)
		return o.check(second(client.parse()))
	})
	if h.Clients == nil {
		h.Clients = map[string]Client{}
	}
	h.Clients[name] = client
	return err
}

// unmarshal checks each option as it comes, so that an error has its line.
func (r *Rights) unmarshal(o option, otherOptions string) error {
	switch o.name {
	case "scopes":
		r.Scopes = o.values
	case "expires":
		r.Expires = o.scalar()
	case "accounts":
		for _, account := range joinIBANs(o.values) {
			r.Accounts = append(r.Accounts, Scalar(account))
		}
	case "payees":
		r.Payees = append(r.Payees, joinIBANs(o.values)...)
	case "max_transfer":
		r.MaxTransfer = o.amount()
	case "max_daily":
		r.MaxDaily = o.amount()
	case "approve_above":
		r.ApproveAbove = o.amount()
	default:
		return o.d.Errf("unknown option %q; here you can use %s, %s", o.name, otherOptions, rightsOptions)
	}
	return o.check(second(r.parse()))
}

// joinIBANs puts an IBAN together again that was typed in groups of four.
func joinIBANs(words []string) (values []string) {
	const mostGroups = 9
	for len(words) > 0 {
		take := 1
		for n := 2; n <= min(mostGroups, len(words)); n++ {
			if _, err := sepa.ParseIBAN(strings.TrimSuffix(strings.Join(words[:n], ""), ",")); err == nil {
				take = n
			}
		}
		values, words = append(values, strings.Join(words[:take], "")), words[take:]
	}
	return values
}

// option is one line of a block, with at least one value.
type option struct {
	d      *caddyfile.Dispenser
	name   string
	values []string
}

// optionName keeps a token or an IBAN on a line of its own out of an error, which Caddy logs.
var optionName = regexp.MustCompile(`^[A-Za-z_-]{1,20}(256)?$`)

// eachOption refuses an option that comes twice, unless it is a list: the
// second would silently replace a limit, or fail to narrow the scopes.
func eachOption(d *caddyfile.Dispenser, read func(option) error) error {
	lists := []string{"client", "token_sha256", "accounts", "payees"}
	mayBeEmpty := []string{"upstream_pin", "password", "gateway"}
	var seen []string
	for nesting := d.Nesting(); d.NextBlock(nesting); {
		o := option{d: d, name: d.Val(), values: d.RemainingArgs()}
		if !optionName.MatchString(o.name) {
			return d.Err("this line does not begin with an option; a list that goes on needs the option's name again")
		}
		if slices.Contains(seen, o.name) && !slices.Contains(lists, o.name) {
			return d.Errf("%s is given twice; keep one", o.name)
		}
		if strings.Join(o.values, "") == "" && (len(o.values) == 0 || !slices.Contains(mayBeEmpty, o.name)) {
			return d.Errf("%q has no value or is no option; give it one, or remove the line", o.name)
		}
		seen = append(seen, o.name)
		if err := read(o); err != nil {
			return err
		}
	}
	return nil
}

// one does not quote the values, which may be the words of a password.
func (o option) one(into *string) error {
	if len(o.values) > 1 {
		return o.d.Errf("%s takes one value; put it in quotes if it has spaces", o.name)
	}
	*into = o.values[0]
	return nil
}

func (o option) scalar() Scalar { return Scalar(strings.Join(o.values, " ")) }

// amount allows "200 EUR", but keeps "50 200" from being read as one number.
func (o option) amount() Scalar {
	numbers := slices.DeleteFunc(slices.Clone(o.values), func(word string) bool { return !strings.ContainsAny(word, "0123456789") })
	if len(numbers) > 1 {
		return Scalar(strings.Join(o.values, " and "))
	}
	return o.scalar()
}

func (o option) duration(into *caddy.Duration) error {
	duration, err := caddy.ParseDuration(string(o.scalar()))
	if err != nil || duration <= 0 {
		return o.d.Errf("%s: %q is not a duration above zero; write it like 30s or 60m", o.name, o.scalar())
	}
	*into = caddy.Duration(duration)
	return nil
}

func (o option) check(err error) error {
	if err != nil {
		return o.d.WrapErr(err)
	}
	return nil
}

func second[T any](_ T, err error) error { return err }

var _ caddyfile.Unmarshaler = (*Handler)(nil)
