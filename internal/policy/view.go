package policy

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// View is the part of the owner's accounts that a client sees. The zero View sees everything.
type View struct {
	limited     bool
	visible     []hibiscus.ID
	hiddenIBANs []sepa.IBAN
	// inText finds those IBANs however they are spaced. It is nil if there are none.
	inText *regexp.Regexp
}

// LimitsAccounts reports whether some accounts may be hidden from the client.
func (c *Client) LimitsAccounts() bool { return len(c.AccountIDs)+len(c.AccountIBANs) > 0 }

// View gives the client's view of all the owner's accounts.
func (c *Client) View(all []hibiscus.Account) View {
	if !c.LimitsAccounts() {
		return View{}
	}
	view := View{limited: true}
	var visibleIBANs []sepa.IBAN
	for _, account := range all {
		if slices.Contains(c.AccountIDs, account.ID) || slices.Contains(c.AccountIBANs, account.IBAN) {
			view.visible = append(view.visible, account.ID)
			visibleIBANs = append(visibleIBANs, account.IBAN)
		}
	}
	var patterns []string
	for _, account := range all {
		if account.IBAN != "" && !slices.Contains(visibleIBANs, account.IBAN) {
			view.hiddenIBANs = append(view.hiddenIBANs, account.IBAN)
			patterns = append(patterns, spacedPattern(account.IBAN))
		}
	}
	if patterns != nil {
		view.inText = regexp.MustCompile("(?i)" + strings.Join(patterns, "|"))
	}
	return view
}

func spacedPattern(iban sepa.IBAN) string {
	var characters []string
	for _, r := range iban {
		characters = append(characters, regexp.QuoteMeta(string(r)))
	}
	return strings.Join(characters, " ?")
}

// Text gives a name or purpose without the IBANs of hidden accounts.
func (v View) Text(text string) string {
	if v.inText == nil {
		return text
	}
	return v.inText.ReplaceAllLiteralString(text, "…")
}

// Sees reports whether the client may use an account.
func (v View) Sees(account hibiscus.ID) bool {
	return !v.limited || slices.Contains(v.visible, account)
}

// Hides reports whether an IBAN is that of an account which the client may not use.
func (v View) Hides(iban sepa.IBAN) bool { return slices.Contains(v.hiddenIBANs, iban) }

// Addresses gives the address book without the accounts that are hidden.
func (v View) Addresses(book []hibiscus.Address) []hibiscus.Address {
	return slices.DeleteFunc(slices.Clone(book), func(a hibiscus.Address) bool {
		// An own account without an IBAN cannot be told from a hidden one.
		return v.Hides(a.IBAN) || v.limited && a.ID == 0 && a.IBAN == ""
	})
}

// Order gives an order of a visible account without the IBAN of a hidden one.
func (v View) Order(order hibiscus.Order) hibiscus.Order {
	name, purpose := v.Text(order.Name), v.Text(order.Purpose)
	if !v.Hides(order.IBAN) && name == order.Name && purpose == order.Purpose {
		return order
	}
	fields := map[string]any{}
	maps.Copy(fields, order.Fields)
	if name != order.Name || purpose != order.Purpose {
		fields["name"], fields["verwendungszweck"] = name, []any{purpose}
	}
	if v.Hides(order.IBAN) {
		fields["kontonummer"], fields["blz"] = "", ""
		order.IBAN, order.BIC = "", ""
	}
	order.Name, order.Purpose, order.Fields = name, purpose, fields
	return order
}
