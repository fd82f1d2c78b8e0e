package caddymodule

import (
	"strings"

	"github.com/caddyserver/caddy/v2/caddyconfig/caddyfile"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/owner"
)

const (
	directive     = "hibiscus_mcp"
	rightsOptions = "scopes, expires, accounts, max_transfer, max_daily, payees, other_payees, approve_above, approve_above_daily, max_syncs"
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
		case "approval_timeout":
			return o.duration(&h.ApprovalTimeout)
		case "notify":
			return o.one(&h.Notify)
		case "language":
			return o.one(&h.Language)
		case "tan_handler":
			return o.one(&h.TANHandler)
		case "passkeys":
			return o.flag(&h.Passkeys)
		case "oauth":
			return o.one(&h.OAuth)
		case "origins":
			h.Origins = append(h.Origins, o.values...)
			return nil
		case "client":
			return h.unmarshalClient(o)
		}
		return h.unmarshal(o, "upstream, upstream_pin, password, gateway, session_timeout, sync_timeout, duplicate_days, origins, "+
			"approvals, owner_from, approval_timeout, notify, language, tan_handler, passkeys, oauth, client")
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
		switch o.name {
		case "token_sha256":
			client.TokenSHA256 = append(client.TokenSHA256, o.values...)
			return o.check(second(client.parse()))
		case "apps":
			return o.flag(&client.Apps)
		}
		return client.unmarshal(o, "token_sha256, apps")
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
	case "other_payees":
		r.OtherPayees = string(o.scalar())
	case "max_transfer":
		r.MaxTransfer = o.amount()
	case "max_daily":
		r.MaxDaily = o.amount()
	case "approve_above":
		r.ApproveAbove = o.amount()
	case "approve_above_daily":
		r.ApproveAboveDaily = o.amount()
	case "max_syncs":
		r.MaxSyncs = o.scalar()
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

var _ caddyfile.Unmarshaler = (*Handler)(nil)
