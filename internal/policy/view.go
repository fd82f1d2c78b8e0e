package policy

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// View is the part of the owner's accounts that a client sees. The zero View sees everything.
type View struct {
	limited     bool
	visible     []hibiscus.ID
	hiddenIBANs []sepa.IBAN
	// blind hides whatever looks like an IBAN.
	blind bool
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
	for _, account := range all {
		if account.IBAN != "" && !slices.Contains(visibleIBANs, account.IBAN) {
			view.hiddenIBANs = append(view.hiddenIBANs, account.IBAN)
		}
	}
	return view
}

// BlindView stands in for the client's view while the accounts are not known.
func (c *Client) BlindView() View {
	return View{limited: c.LimitsAccounts(), blind: c.LimitsAccounts()}
}

var likeIBAN = regexp.MustCompile(`(?i)\b[A-Z]{2}\d\d[ -]?[A-Z\d]{4}(?:[ -]?\d){7,26}`)

// Text gives a text without the IBANs of hidden accounts, in any letter case
// and whatever stands between their letters and digits.
func (v View) Text(text string) string {
	if v.blind {
		return likeIBAN.ReplaceAllString(text, "…")
	}
	for _, iban := range v.hiddenIBANs {
		var shown strings.Builder
		from := 0
		for i := range text {
			if i < from {
				continue
			}
			if length := spelledAt(text[i:], iban); length > 0 {
				shown.WriteString(text[from:i] + "…")
				from = i + length
			}
		}
		if from > 0 {
			text = shown.String() + text[from:]
		}
	}
	return text
}

// spelledAt gives the length of the IBAN at the start of the text, or else 0.
func spelledAt(text string, iban sepa.IBAN) (length int) {
	for _, wanted := range iban {
		for {
			r, size := utf8.DecodeRuneInString(text[length:])
			if unicode.ToUpper(r) == wanted {
				length += size
				break
			}
			if length == 0 || size == 0 || unicode.IsLetter(r) || unicode.IsDigit(r) {
				return 0
			}
			length += size
		}
	}
	return length
}

// Fields gives a row of Hibiscus without the IBANs of hidden accounts.
func (v View) Fields(row map[string]any) map[string]any {
	if v.hiddenIBANs == nil {
		return row
	}
	shown := make(map[string]any, len(row))
	for name, value := range row {
		switch value := value.(type) {
		case string:
			shown[name] = v.Text(value)
		case []any:
			shown[name] = v.lines(value)
		default:
			shown[name] = value
		}
	}
	return shown
}

// lines joins lines in which it has to hide an IBAN, since that may be broken across them.
func (v View) lines(lines []any) []any {
	var texts []string
	for _, line := range lines {
		if text, _ := line.(string); text != "" {
			texts = append(texts, text)
		}
	}
	whole := strings.Join(texts, " ")
	if shown := v.Text(whole); shown != whole {
		return []any{shown}
	}
	return lines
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
	order.Fields = v.Fields(order.Fields)
	for _, text := range []*string{&order.Name, &order.Purpose, &order.EndToEndID, &order.PaymentInfoID} {
		*text = v.Text(*text)
	}
	if v.Hides(order.IBAN) {
		order.Fields["kontonummer"], order.Fields["blz"] = "", ""
		order.IBAN, order.BIC = "", ""
	}
	return order
}
