package policy

import (
	"cmp"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

const (
	anna     sepa.IBAN = "DE37999500000000002001"
	landlord sepa.IBAN = "DE10999500000000002002"
)

func cents(amount sepa.Amount) *sepa.Amount { return &amount }

func TestCheckPayment(t *testing.T) {
	book := []hibiscus.Address{{ID: 1, IBAN: anna}}
	for _, test := range []struct {
		name            string
		client          Client
		payment         Payment
		spentToday      sepa.Amount
		english, german string // empty if it is allowed
	}{
		{"no limits", Client{}, Payment{Amount: sepa.MaxAmount, Payee: anna}, sepa.MaxAmount, "", ""},
		{"at max_transfer", Client{MaxTransfer: cents(50_00)}, Payment{Amount: 50_00}, 900_00, "", ""},
		{"a cent over it", Client{MaxTransfer: cents(50_00)}, Payment{Amount: 50_01}, 0, "max_transfer allows at most 50.00 EUR", "höchstens 50,00 EUR"},
		{"max_transfer 0", Client{MaxTransfer: cents(0)}, Payment{Amount: 1}, 0, "at most 0.00 EUR", "max_transfer"},
		{"up to max_daily", Client{MaxDaily: cents(200_00)}, Payment{Amount: 50_00}, 150_00, "", ""},
		{"a cent over that", Client{MaxDaily: cents(200_00)}, Payment{Amount: 50_01}, 150_00, "200.00 EUR a day, and 50.00 EUR is left", "noch 50,00 EUR übrig"},
		{"a limit that was lowered", Client{MaxDaily: cents(100_00)}, Payment{Amount: 1}, 150_00, "and 0.00 EUR is left", "noch 0,00 EUR"},
		{"max_daily 0", Client{MaxDaily: cents(0)}, Payment{Amount: 1}, 0, "max_daily", "max_daily"},
		{"a listed payee", Client{Payees: []sepa.IBAN{landlord}}, Payment{Payee: landlord}, 0, "", ""},
		{"the address book does not count unasked", Client{Payees: []sepa.IBAN{landlord}}, Payment{Payee: anna, AddressBook: book}, 0, "payees", "payees"},
		{"in the address book", Client{AddressBook: true}, Payment{Payee: anna, AddressBook: book}, 0, "", ""},
		{"not in it", Client{AddressBook: true}, Payment{Payee: landlord, AddressBook: book}, 0, "payees", "payees"},
		{"an empty one", Client{AddressBook: true}, Payment{Payee: anna}, 0, "payees", "payees"},
		{"listed, so no book is needed", Client{AddressBook: true, Payees: []sepa.IBAN{landlord}}, Payment{Payee: landlord}, 0, "", ""},
		{"not listed, but in the book", Client{AddressBook: true, Payees: []sepa.IBAN{landlord}}, Payment{Payee: anna, AddressBook: book}, 0, "", ""},
		{"an allowed payee has limits too", Client{Payees: []sepa.IBAN{anna}, MaxTransfer: cents(9), MaxDaily: cents(1)}, Payment{Payee: anna, Amount: 2}, 0, "max_daily", "max_daily"},
	} {
		denial := cmp.Or(test.client.CheckPayment(test.payment), test.client.CheckDaily(test.payment.Amount, test.spentToday))
		if (denial == nil) != (test.english == "") ||
			denial != nil && (!strings.Contains(denial.Error(), test.english) || !strings.Contains(denial.German, test.german)) {
			t.Errorf("%s: got %#v, want %q and %q", test.name, denial, test.english, test.german)
		}
	}
}

func TestNeedsApproval(t *testing.T) {
	for _, test := range []struct {
		above  *sepa.Amount
		amount sepa.Amount
		want   bool
	}{{nil, sepa.MaxAmount, false}, {cents(50_00), 50_00, false}, {cents(50_00), 50_01, true}, {cents(0), 1, true}} {
		if got := (&Client{ApproveAbove: test.above}).NeedsApproval(Payment{Amount: test.amount}); got != test.want {
			t.Errorf("%s with approve_above %v: got %t", test.amount, test.above, got)
		}
	}
}

func TestCheckDelete(t *testing.T) {
	for _, test := range []struct {
		client Client
		want   [3]bool // its own, its own that the owner approved, another's
	}{
		{Client{Name: Passthrough}, [3]bool{true, true, true}},
		{Client{Name: Gateway}, [3]bool{true, true, true}},
		{Client{Name: Gateway, MaxDaily: cents(1)}, [3]bool{true, false, false}},
		{Client{Name: "household"}, [3]bool{true, false, false}},
	} {
		may := func(own, approved bool) bool { return test.client.CheckDelete(own, approved) == nil }
		if got := [3]bool{may(true, false), may(true, true), may(false, false)}; got != test.want {
			t.Errorf("%s with max_daily %v: got %v, want %v", test.client.Name, test.client.MaxDaily, got, test.want)
		}
	}
}

func TestDescribeLimits(t *testing.T) {
	const end = ". Never split a payment to get around a limit."
	for want, client := range map[string]Client{
		"": {Name: "household", Scopes: AllScopes},
		"Your limits: only to payees in Hibiscus's address book" + end:                                                   {AddressBook: true},
		"Your limits: only to payees on the owner's list of IBANs" + end:                                                 {Payees: []sepa.IBAN{anna}},
		"Your limits: only to payees in Hibiscus's address book or on the owner's list of IBANs" + end:                   {Payees: []sepa.IBAN{anna}, AddressBook: true},
		"Your limits: only from the accounts that the owner chose, which get_balance lists" + end:                        {AccountIBANs: []sepa.IBAN{anna}},
		"Your limits: above 0.00 EUR the owner must approve through a link that you hand over" + end:                     {ApproveAbove: cents(0)},
		"Your limits: at most 50.00 EUR a transfer; at most 200.00 EUR a day, counted by the day an order is made" + end: {MaxTransfer: cents(50_00), MaxDaily: cents(200_00)},
	} {
		if got := client.DescribeLimits(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
