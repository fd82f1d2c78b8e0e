package bills_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

// told gives each note's code, and its day and amount if it has them.
func told(notes []bills.Note) string {
	var all []string
	for _, note := range notes {
		text := strings.TrimSpace(note.Code + " " + note.Date.Format("2.1."))
		if note.Amount != 0 {
			text += " " + note.Amount.String()
		}
		all = append(all, text)
	}
	return strings.Join(all, ", ")
}

func on(date string) func(*bills.Payment) { return func(p *bills.Payment) { p.Date = day(date) } }

func TestNotes(t *testing.T) {
	known, plain := booked(200, 1, "x"), bill(12_50, "Kino", "")
	withBalance := func(p *bills.Past) *bills.Past {
		p.Accounts = []hibiscus.Account{{ID: 1, Balance: new(sepa.Amount(2210_00))}}
		return p
	}
	spent := withBalance(pastOf(known))
	spent.Spend(bill(2200_00, "x", ""))
	spent.Spend(with(bill(2200_00, "x", ""), on("2027-03-01")))
	received := func(t hibiscus.Transaction) *bills.Past {
		past := pastOf()
		t.Date, t.Amount = today-12, 710_00
		past.Incoming = []hibiscus.Transaction{t}
		return past
	}
	cameBack := func(paid bills.Payment) *bills.Past {
		past := received(hibiscus.Transaction{IBAN: anna, Kind: "Retoure"})
		past.Payments = []bills.Payment{paid}
		return past
	}
	standingOrder := bills.OfBooking(hibiscus.Transaction{IBAN: anna, Amount: -850_00, Purpose: "Miete", Kind: "SEPA-DAUERAUFTRAG", Date: today - 30})
	for _, c := range []struct {
		name string
		past *bills.Past
		bill bills.Payment
		want string
	}{
		{"a stranger", pastOf(), plain, "new_payee"},
		{"only ordered", pastOf(with(known, func(p *bills.Payment) { p.Paid = false })), plain, "new_payee"},
		{"paid before", pastOf(known), plain, ""},
		{"an own account", pastOf(), with(plain, at("Ich", own)), ""},
		{"a wage at another's IBAN", pastOf(known), with(plain, at("Bert Muster", anna)), "other_name"},
		{"a deposit back", received(hibiscus.Transaction{IBAN: anna}), plain, "money_came_from 3.1. 710.00"},
		{"a stranger who names the IBAN", received(hibiscus.Transaction{TaggedIBAN: anna}), plain, "new_payee"},
		{"a closed account", received(hibiscus.Transaction{IBAN: anna, Kind: "Retoure"}), plain, "came_back 3.1."},
		{"that was paid for long", cameBack(known), plain, "came_back 3.1."},
		{"and was paid again since", cameBack(booked(5, 1, "x")), plain, ""},
		{"a debit that bounced", received(hibiscus.Transaction{IBAN: anna, Kind: "Rücklastschrift"}), plain, "new_payee"},
		{"the rent, which a standing order pays", pastOf(standingOrder), bill(850_00, "Miete", ""), "standing_order 16.12."},
		{"another amount to that landlord", pastOf(standingOrder), plain, ""},
		{"a direct debit", pastOf(with(booked(30, 1, "x"), func(p *bills.Payment) { p.Debit = true })), plain, "collects_by_debit 16.12."},

		{"the rent of the same month", pastOf(booked(40, 850_00, "Miete 12/2026")), bill(212_40, "Nebenkosten", "12/2026"), "paid_before 6.12. 850.00"},
		{"the amount, under another number", pastOf(booked(9, 12_50, "RE 100")), bill(12_50, "x", "RE-200"), "paid_before 6.1. 12.50"},
		{"the amount, longer ago", pastOf(booked(40, 143_20, "Werkstatt")), bill(143_20, "Reparatur", "W-5521"), "paid_before 6.12. 143.20"},
		{"the amount, but for a fee", pastOf(booked(40, 143_20, "Werkstatt")), bill(148_20, "Mahnung", "W-5521"), "paid_before 6.12. 143.20"},
		{"a shortened number", pastOf(booked(200, 1, "Rg 44")), bill(143_20, "x", "RE-2026-044"), "paid_before 29.6. 0.01"},
		{"last month's rent", pastOf(booked(28, 850_00, "Miete")), bill(850_00, "Miete", ""), ""},
		{"under its own month", pastOf(booked(28, 850_00, "Miete Dezember")), bill(850_00, "Miete", "01/2027"), ""},
		{"a duplicate is no near miss", pastOf(booked(1, 12_50, "Kino")), plain, ""},

		{"a Sunday", pastOf(known), with(plain, on("2027-01-17")), "not_bank_day 18.1."},
		{"an instant payment on it", pastOf(known), with(with(plain, on("2027-01-17")), func(p *bills.Payment) { p.Instant = true }), ""},
		{"Good Friday", pastOf(known), with(plain, on("2027-03-26")), "not_bank_day 30.3."},
		{"New Year's Day", &bills.Past{Today: newYear, Payments: []bills.Payment{known}}, with(plain, on("2027-01-01")), "not_bank_day 4.1."},
		{"the whole balance", withBalance(pastOf(known)), bill(2210_00, "x", ""), ""},
		{"more, in three days", withBalance(pastOf(known)), with(bill(9000_00, "x", ""), on("2027-01-18")), "exceeds_balance 2210.00"},
		{"more, in a month", withBalance(pastOf(known)), with(bill(9000_00, "x", ""), on("2027-02-18")), ""},
		{"more than the call has left", spent, plain, "exceeds_balance 2210.00"},
		{"what it has left", spent, bill(10_00, "x", ""), ""},
		{"a far date", pastOf(known), with(plain, on("2028-01-17")), "far_date"},
		{"a placeholder", pastOf(known), bill(12_50, "Miete $monat", ""), "placeholder"},
	} {
		if got := told(c.past.Notes(c.bill)); got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAChangedIBAN(t *testing.T) {
	fraud := with(bill(4300_00, "Neue Bankverbindung", ""), at("Müller Heizungsbau GmbH", polish))
	paid := with(booked(30, 900_00, "x"), at("HEIZUNGSBAU MUELLER", anna))
	book := func(p *bills.Past, ibans ...sepa.IBAN) *bills.Past {
		for _, iban := range ibans {
			p.AddressBook = append(p.AddressBook, hibiscus.Address{ID: 1, Name: "Müller Heizungsbau", IBAN: iban})
		}
		return p
	}
	const stop, note, none = string(anna) + " true", string(anna) + " false", " false"
	for name, c := range map[string]struct {
		past *bills.Past
		want string
	}{
		"a supplier who was paid":             {pastOf(paid), stop},
		"one in the address book":             {book(pastOf(), anna), stop},
		"only the book has the new IBAN":      {book(pastOf(paid), polish), note},
		"the new IBAN was paid":               {pastOf(paid, with(paid, at("x", polish[:27]))), none},
		"it was only ordered":                 {pastOf(paid, with(fraud, on("2027-02-01"))), stop},
		"money came from it":                  {&bills.Past{Today: today, Payments: []bills.Payment{paid}, Incoming: []hibiscus.Transaction{{IBAN: polish, Amount: 1, Date: today}}}, stop},
		"it is an own account":                {&bills.Past{Today: today, Payments: []bills.Payment{paid}, Accounts: []hibiscus.Account{{IBAN: polish}}}, none},
		"another name":                        {pastOf(with(paid, at("Heizungsbau Meier", anna))), none},
		"a card payment":                      {pastOf(with(paid, func(p *bills.Payment) { p.Card = true })), none},
		"the name only in the booking's text": {pastOf(with(booked(30, 1, "Heizungsbau Müller Wartung"), at("", anna))), stop},
	} {
		old, stops := c.past.ChangedIBAN(fraud)
		if got := fmt.Sprint(old, " ", stops); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if notes := told(c.past.Notes(fraud)); strings.HasPrefix(notes, "iban_changed") != (old != "") {
			t.Errorf("%s: the notes are %q", name, notes)
		}
	}
}

func TestCheck(t *testing.T) {
	accounts := []hibiscus.Account{{ID: 1, IBAN: own}, {ID: 2, IBAN: second}}
	for b, want := range map[bills.Payment]string{
		bill(1, "x", "RF18 5390 0754 7034"):                      "",
		bill(1, "x", "RF18 5390 0754 7043"):                      "reference: ",
		bill(1, "RF18539007547043", ""):                          "purpose: ",
		bill(1, "Rechnung RF18 5390 0754 7043", ""):              "purpose: ",
		bill(1, "RF18 5390 0754 7034 Miete 2027", ""):            "",
		bill(1, "Rechnung RF20260001", "RF20260001"):             "",
		bill(1, "x", "RF-1234567"):                               "",
		with(bill(1, "x", ""), at("x", "CH4431999123000889012")): "recipient_iban: is a Swiss QR-IBAN",
		with(bill(1, "x", ""), at("x", "CH9300762011623852957")): "",
		with(bill(1, "x", ""), at("x", own)):                     "recipient_iban: is that of the paying account",
		with(bill(1, "x", ""), at("x", second)):                  "",
	} {
		if err := bills.Check(b, accounts); (err == nil) != (want == "") || err != nil && !strings.HasPrefix(err.Error(), want) {
			t.Errorf("%s %q %q: got %v, want %q", b.IBAN, b.Purpose, b.Reference, err, want)
		}
	}
}
