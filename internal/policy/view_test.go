package policy

import (
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

const (
	checking sepa.IBAN = "DE71999500000000001001"
	savings  sepa.IBAN = "DE44999500000000001002"
)

// Account 3 has no IBAN, and 4 is a sub-account that shares that of 1.
var accounts = []hibiscus.Account{{ID: 1, IBAN: checking}, {ID: 2, IBAN: savings}, {ID: 3}, {ID: 4, IBAN: checking}}

func TestView(t *testing.T) {
	book := []hibiscus.Address{{ID: 1, Name: "anna", IBAN: anna}, {ID: 2, Name: "saved", IBAN: savings}, {ID: 3, Name: "bare"},
		{Name: "checking", IBAN: checking}, {Name: "savings", IBAN: savings}, {Name: "cash"}}
	for _, test := range []struct {
		client          Client
		sees, addresses string
	}{
		{Client{}, "[1 2 3 4 5]", "[anna saved bare checking savings cash]"},
		{Client{AccountIDs: []hibiscus.ID{1}}, "[1]", "[anna bare checking]"},
		{Client{AccountIBANs: []sepa.IBAN{checking}}, "[1 4]", "[anna bare checking]"},
		{Client{AccountIDs: []hibiscus.ID{3}, AccountIBANs: []sepa.IBAN{savings}}, "[2 3]", "[anna saved bare savings]"},
		{Client{AccountIDs: []hibiscus.ID{5}}, "[]", "[anna bare]"},
	} {
		view := test.client.View(accounts)
		var sees, names []string
		for id := hibiscus.ID(1); id <= 5; id++ {
			if view.Sees(id) {
				sees = append(sees, id.String())
			}
			if allowed := view.CheckAccount(id) == nil; allowed != view.Sees(id) {
				t.Errorf("account %s: may pay is %t, unlike sees", id, allowed)
			}
		}
		for _, address := range view.Addresses(book) {
			names = append(names, address.Name)
		}
		if fmt.Sprint(sees) != test.sees || fmt.Sprint(names) != test.addresses {
			t.Errorf("accounts %v %v: sees %v and %v, want %s and %s", test.client.AccountIDs, test.client.AccountIBANs, sees, names, test.sees, test.addresses)
		}
	}
}

func TestAHiddenAccountIsLikeNone(t *testing.T) {
	client := Client{AccountIDs: []hibiscus.ID{1}}
	view := client.View(accounts)
	if hidden, absent := view.CheckAccount(2).Error(), view.CheckAccount(9).Error(); strings.Replace(hidden, "2", "9", 1) != absent {
		t.Errorf("%q differs from %q", hidden, absent)
	}
	if client.View(nil).Sees(1) {
		t.Error("with no accounts read, one is visible")
	}
}

func TestAnOrderToAHiddenAccount(t *testing.T) {
	view := (&Client{AccountIDs: []hibiscus.ID{1}}).View(accounts)
	order := func(iban sepa.IBAN, bic sepa.BIC) hibiscus.Order {
		return hibiscus.Order{ID: 7, Account: 1, IBAN: iban, BIC: bic, Fields: map[string]any{"id": "7", "kontonummer": string(iban), "blz": string(bic)}}
	}
	toSavings := order(savings, "MUSTDEM0XXX")
	for name, pair := range map[string][2]hibiscus.Order{
		"loses its IBAN and BIC":           {view.Order(toSavings), order("", "")},
		"is a copy, since rows are shared": {toSavings, order(savings, "MUSTDEM0XXX")},
		"any other stays":                  {view.Order(order(anna, "MUSTDEM0XXX")), order(anna, "MUSTDEM0XXX")},
	} {
		if !reflect.DeepEqual(pair[0], pair[1]) {
			t.Errorf("%s: got %+v, want %+v", name, pair[0], pair[1])
		}
	}
}

func TestAHiddenIBANIsHiddenInEveryFieldAndSpelling(t *testing.T) {
	view := (&Client{AccountIDs: []hibiscus.ID{1}}).View(accounts)
	for _, spelling := range []string{
		string(savings), strings.ToLower(savings.Grouped()), "DE44-9995-0000-0000-0010-02", "DE44\u20119995\u00a00000.0000/0010_02",
		"DE 44  9995 - 0000\n0000\u200b0010 02",
	} {
		text, want := "DE "+spelling+", "+spelling+"9 "+string(checking), "DE …, …9 "+string(checking)
		got := view.Order(hibiscus.Order{Name: text, Purpose: text, EndToEndID: text, PaymentInfoID: text, Fields: map[string]any{
			"endtoendid": text, "verwendungszweck": []any{spelling[:4], nil, spelling[4:]}, "lines": []any{"a", nil}, "betrag": 1.5,
		}})
		if !reflect.DeepEqual(got, hibiscus.Order{Name: want, Purpose: want, EndToEndID: want, PaymentInfoID: want, Fields: map[string]any{
			"endtoendid": want, "verwendungszweck": []any{"…"}, "lines": []any{"a", nil}, "betrag": 1.5,
		}}) {
			t.Errorf("%q gives %+v", spelling, got)
		}
	}
	if start := string(savings[:21]); view.Text(start) != start {
		t.Errorf("another number becomes %q", view.Text(start))
	}
}
