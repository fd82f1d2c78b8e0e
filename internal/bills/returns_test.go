package bills_test

import (
	"cmp"
	"maps"
	"slices"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

func TestReturns(t *testing.T) {
	type back = hibiscus.Transaction
	invoice := ordered(2, 12_50, "Rechnung 4711", "RE-4711")
	toBert := with(ordered(2, 12_50, "Kino", ""), at("Bert Muster", second))
	for _, c := range []struct {
		name     string
		outgoing []bills.Payment
		back     back
		want     []int
	}{
		{"by its text", nil, back{IBAN: anna, Purpose: "Rücküberweisung AC04 Konto aufgelöst RE-4711"}, []int{0}},
		{"without the payee's IBAN", []bills.Payment{toBert, invoice}, back{Purpose: "Rücküberweisung AC04 Konto aufgelöst RE-4711"}, []int{1}},
		{"from the bank's own account", nil, back{Name: "Sparkasse", IBAN: own, Kind: "Retoure", Purpose: "RE-4711"}, []int{0}},
		{"by its kind", nil, back{IBAN: anna, Kind: "SEPA-RUECKUEBERWEISUNG"}, []int{0}},
		{"by its code", nil, back{Name: "BEISPIEL ANNA", Returned: true}, []int{0}},
		{"by its reference", nil, back{EndToEndID: "RE-4711", Kind: "Gutschrift"}, []int{0}},
		{"by the payee's name in the text", []bills.Payment{invoice, toBert}, back{Purpose: "Retoure SEPA Ueberweisung vom 13.01.2027, IBAN fehlerhaft, Bert Muster"}, []int{1}},
		{"the only payment of that amount", nil, back{Kind: "Retoure"}, []int{0}},
		{"but not one of two", []bills.Payment{invoice, toBert}, back{Kind: "Retoure"}, nil},
		{"the first try, not that day's second", []bills.Payment{ordered(0, 12_50, "x", "RE-4711"), invoice}, back{Kind: "Retoure", EndToEndID: "RE-4711"}, []int{1}},
		{"the week that it names", []bills.Payment{ordered(9, 12_50, "KW 1", ""), ordered(2, 12_50, "KW 2", "")}, back{IBAN: anna, Kind: "Retoure", Purpose: "KW 1"}, []int{0}},

		{"a shop's refund", nil, back{Name: "Versand Beispiel", IBAN: second, Purpose: "Retoure Bestellung 4711"}, nil},
		{"one that it calls a return", nil, back{Name: "Versandhaus", IBAN: second, Purpose: "Rücküberweisung Bestellung 4711"}, nil},
		{"one without its IBAN", nil, back{Name: "Versandhaus", Purpose: "Rücküberweisung"}, nil},
		{"one that names nobody", nil, back{Purpose: "Versandhaus Rücküberweisung Bestellung 99812"}, nil},
		{"the payee's own refund", nil, back{IBAN: anna, Purpose: "Erstattung Rechnung 4711", EndToEndID: "RE-4711"}, nil},
		{"one for goods sent back", nil, back{IBAN: anna, Purpose: "Rücküberweisung Widerruf Rechnung 4711"}, nil},
		{"one for a second payment", nil, back{IBAN: anna, Purpose: "Rücküberweisung Doppelzahlung", EndToEndID: "RE-4711"}, nil},
		{"but not a return that quotes such a word", []bills.Payment{ordered(2, 12_50, "Kaution", "")}, back{IBAN: anna, Purpose: "Rücküberweisung Kaution"}, []int{0}},
		{"the payee's payment", nil, back{IBAN: anna, Purpose: "Rechnung 4711"}, nil},
		{"a tenant's rent with the same period", []bills.Payment{ordered(2, 12_50, "Miete", "01/2027")}, back{Name: "Bert", IBAN: second, EndToEndID: "01/2027"}, nil},
		{"another invoice", nil, back{IBAN: anna, Purpose: "Rücküberweisung Rechnung 4712"}, nil},
		{"another amount", nil, back{IBAN: anna, Kind: "Retoure", Amount: 12_00}, nil},
		{"another account", nil, back{IBAN: anna, Kind: "Retoure", Account: 2}, nil},
		{"before the payment", nil, back{IBAN: anna, Kind: "Retoure", Date: today - 3}, nil},
		{"an unsent order", []bills.Payment{bill(12_50, "x", "")}, back{IBAN: anna, Kind: "Retoure"}, nil},
	} {
		if c.outgoing == nil {
			c.outgoing = []bills.Payment{invoice}
		}
		c.back.Account, c.back.Date, c.back.Amount = cmp.Or(c.back.Account, 1), cmp.Or(c.back.Date, today), cmp.Or(c.back.Amount, 12_50)
		// Two lists may bring one booking.
		if got := slices.Sorted(maps.Keys(bills.Returns(c.outgoing, []back{c.back, c.back}))); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, got, c.want)
		}
	}
}
