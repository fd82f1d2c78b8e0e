package caddymodule

import (
	"regexp"
	"slices"
	"strings"

	"github.com/caddyserver/caddy/v2"
	"github.com/caddyserver/caddy/v2/caddyconfig/caddyfile"
)

// option is one line of a block, with at least one value unless it is a flag.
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
	lists := []string{"client", "token_sha256", "accounts", "payees", "origins"}
	flags := []string{"passkeys", "apps"}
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
		if strings.Join(o.values, "") == "" && !slices.Contains(flags, o.name) && (len(o.values) == 0 || !slices.Contains(mayBeEmpty, o.name)) {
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

func (o option) flag(into *bool) error {
	if len(o.values) > 0 {
		return o.d.Errf("%s takes no value; to turn it off, remove the line", o.name)
	}
	*into = true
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
