package payments_test

import (
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// The rules are tested in package bills. These show that a payment reads the bookings that they need.
func TestABillThatWasPaidByHand(t *testing.T) {
	type booking = simulator.Transaction
	const german, polish = "DE89370400440532013000", "PL61109010140000071219812874"
	with := func(amount float64, reference string) args {
		return invoice.with("amount", amount, "reference", reference, "purpose", "Danke")
	}
	for _, test := range []struct {
		days    int
		cents   int64
		purpose string
		change  func(*booking)
		bill    args
		want    string // the outcome and the notes
	}{
		{40, 480_00, "Rechnung Nr. 2026/044", nil, with(485, "RE-2026-044"), "duplicate"},
		{40, 1_00, "8046617352", nil, with(5, "804 661 7352"), "duplicate"},
		{40, 1_00, "KURS-073", nil, with(5, "KURS-00073"), "duplicate"},
		{40, 1_00, "RE-900", nil, with(5, "Re-Nr. RE-900"), "duplicate"},
		{40, 1_00, "RE 54101/102/107", nil, with(5, "54102"), "duplicate"},
		{40, 1_00, "RE 7710021", nil, with(5, "M-5501").with("purpose", "Mahnung zu RE 7710021"), "duplicate"},
		{40, 1_00, "RE 7710021, at the second IBAN", func(t *booking) { t.IBAN = german }, with(5, "7710021"), "duplicate iban_changed"},
		{400, 1_00, "the end-to-end id", func(t *booking) { t.EndToEndID = "re-900" }, with(5, "#RE_900"), "duplicate"},
		{401, 1_00, "RE-900", nil, with(5, "RE-900"), "stored new_payee"},
		{12, 143_20, "Werkstatt", nil, with(143.2, "W-5521"), "duplicate"},
		{1, 5_00, "Anna Lindqvist Kino IBAN: " + anna + " BIC: MUSTDEM0XXX", func(t *booking) { t.Name, t.IBAN = "", "" }, with(5, ""), "duplicate"},
		{1, 5_00, "a cut IBAN", func(t *booking) { t.IBAN = polish[:27] }, with(5, "").with("recipient_iban", polish), "duplicate"},
		{1, 5_00, "an account number", func(t *booking) { t.IBAN, t.BIC = "532013000", "37040044" }, with(5, "").with("recipient_iban", german), "duplicate"},
		{-4, 5_00, "dated ahead", func(t *booking) { t.ValueDate = t.Date.AddDate(0, 0, -4) }, with(5, ""), "duplicate"},
		{0, -12_50, "Erstattung Rechnung 4711", nil, invoice, "stored money_came_from"},
		{40, 30_00, "Lieferung vom 04.11.2026", nil, with(12.5, "11/2026"), "stored"},
		{14, 850_00, "Miete 12/2026", nil, with(212.4, "12/2026").with("purpose", "Nebenkosten"), "stored paid_before"},
		{14, 12_50, "Rechnung 4710", nil, invoice, "stored paid_before"},
		{14, 1_00, "Lohn", func(t *booking) { t.Name = "Jörg Übelacker" }, invoice, "stored other_name"},
	} {
		atHome(t, line(test.purpose, test.days), func(h *home) {
			h.paidOutside(test.days, test.cents, test.purpose, func(t *booking) {
				if test.change != nil {
					test.change(t)
				}
			})
			result := h.call("create_transfer", test.bill)
			equal(h.t, "result", line(result.outcome(), result.codes()), test.want)
			if result.codes() == "paid_before" {
				says(h.t, result.Notes[0].Text, inDays(-test.days), line(test.cents/100)+".")
			}
		})
	}
}

func TestARefusalSaysWhatWasPaid(t *testing.T) {
	instalment := invoice.with("amount", 400, "reference", "RE-77", "purpose", "2. Rate")
	atHome(t, "when and under which text, and repeat_of then pays the next instalment", func(h *home) {
		h.paidOutside(30, 400_00, "RE-77 1. Rate")
		result := h.pay("duplicate", instalment)
		equal(h.t, "duplicate_of", string(result.DuplicateOf), `{"id":"booking-1","amount":"400.00","purpose":"RE-77 1. Rate","date":"2026-12-16","paid_under_number":"400.00"}`)
		says(h.t, result.Message, "400,00 EUR", "16.12.2026")
		h.pay("stored", instalment.with("repeat_of", "booking-1"))
		says(h.t, string(h.pay("duplicate", instalment).DuplicateOf), `"paid_under_number":"800.00"`)
	})
	atHome(t, "but no booking's text without the scope transactions", func(h *home) {
		h.paidOutside(30, 400_00, "RE-77 1. Rate")
		h.caller.Client.Scopes = []policy.Scope{policy.Transfer}
		lacks(h.t, h.pay("duplicate", instalment).text+h.check(instalment).text, "1. Rate")
	})
}

func TestMoneyThatComesBack(t *testing.T) {
	for _, test := range []struct {
		purpose, iban, status, again string
	}{
		{"Rücküberweisung AC04 Konto aufgelöst RE-4711", anna, "returned", "stored"},
		{"Rücküberweisung AC04 Konto aufgelöst RE-4711", "", "returned", "stored"},
		{"Erstattung Retoure Bestellung 881", anna, "booked", "duplicate"},
		{"Rücküberweisung Bestellung 881", landlord, "booked", "duplicate"},
	} {
		atHome(t, line(test.purpose, test.iban), func(h *home) {
			bill := invoice.with("purpose", "RE-4711")
			h.pay("stored", bill)
			h.away(2)
			h.AddTransactions(simulator.Transaction{Date: h.Today(), Cents: 12_50, IBAN: test.iban, Purpose: []string{test.purpose}})
			h.expectFates("1:" + test.status)
			h.pay(test.again, bill)
			h.pay("duplicate", bill)
		})
	}
	atHome(t, "it needs nobody if the bill was paid by hand the day before", func(h *home) {
		h.PayOutside(simulator.Payment{Name: simulator.AnnaName, IBAN: anna, Cents: 12_50, Purpose: "Rg 4711", Date: h.day(-1)})
		h.pay("stored", invoice.with("reference", "RE-4711"))
		h.ReturnPayment("1")
		h.FetchBookings()
		h.restart()
		h.expectFates("1:returned")
		says(h.t, h.list().Attention)
	})
	atHome(t, "the owner's order is returned too", func(h *home) {
		h.byHand(0)
		h.sync()
		h.ReturnPayment("1")
		h.FetchBookings()
		h.expectFates("1:returned")
		h.pay("stored", invoice)
	})
}

func TestARepeatOfAnOrderThatWasTakenForUnpaid(t *testing.T) {
	atHome(t, "is told once both are booked", func(h *home) {
		h.fail(simulator.BankDrop)
		h.delete("1")
		h.pay("stored", invoice.with("repeat_of", "1"))
		h.away(3)
		h.FetchBookings()
		h.restart()
		h.expectPaid(2)
		h.expectFates("4:booked 1:booked:paid_twice")
		says(h.t, h.list().Attention, "paid twice")
	})
}

func TestHonestRepeatsGoOut(t *testing.T) {
	atHome(t, "the weekly cleaner with a reference", func(h *home) {
		for _, week := range []string{"KW 2", "KW 3", "KW 4"} {
			h.pay("stored", invoice.with("purpose", "Putzen", "reference", week))
			h.away(7)
		}
		h.expectFates("3:booked 2:booked 1:booked")
	})
	atHome(t, "the monthly rent with one text", func(h *home) {
		for range 3 {
			lacks(h.t, h.pay("stored", invoice.with("purpose", "Miete")).codes(), "paid_before")
			h.away(28)
		}
		equal(h.t, "told", h.events("order"), "")
	})
	atHome(t, "the late booking of an older order is no second payment", func(h *home) {
		h.byHand(-5, sent, func(o *simulator.Order) { o.Purpose = "Rechnung 4710" })
		h.paidOutside(2, 12_50, "Rechnung 4710")
		h.pay("stored", invoice)
	})
}

func TestNotes(t *testing.T) {
	heating := invoice.with("recipient_name", "Müller Heizungsbau GmbH")
	paid := func(name, iban string, changes ...func(*simulator.Transaction)) func(*home) {
		return func(h *home) {
			h.paidOutside(300, 1_00, "x", append(changes, func(t *simulator.Transaction) { t.Name, t.IBAN = name, iban })...)
		}
	}
	nothing, tooMuch := func(*home) {}, invoice.with("amount", 2847.14)
	for _, test := range []struct {
		name    string
		arrange func(*home)
		bill    args
		want    string
	}{
		{"a stranger", nothing, heating, "would_pay new_payee"},
		{"paid from the bank's app", paid("Müller Heizungsbau", anna), heating, "would_pay"},
		{"the owner's savings", nothing, invoice.with("recipient_iban", simulator.SavingsIBAN, "recipient_name", "Mara Beispiel"), "would_pay"},
		{"another IBAN in a booking", paid("HEIZUNGSBAU MUELLER", landlord), heating, "iban_changed iban_changed new_payee"},
		{"another IBAN in an order", func(h *home) {
			h.byHand(-90, sent, func(o *simulator.Order) { o.Name, o.IBAN = "Müller Heizungsbau", landlord })
		}, heating, "iban_changed iban_changed new_payee"},
		{"another IBAN in the address book", func(h *home) {
			h.SetAddresses([]simulator.Address{{Name: "Müller Heizungsbau", IBAN: landlord}})
		}, heating, "iban_changed iban_changed new_payee"},
		{"another IBAN, under a longer name", paid("Müller Heizungsbau", landlord),
			heating.with("recipient_name", "Müller Heizungsbau Forderungsmanagement"), "iban_changed iban_changed new_payee"},
		{"another name", paid("Heizungsbau Meier", landlord), heating, "would_pay new_payee"},
		{"a hidden account's booking", func(h *home) { h.hideSavings(); paid("Müller Heizungsbau", landlord, onSavings)(h) }, heating, "would_pay new_payee"},
		{"a direct debit", paid(simulator.AnnaName, anna, func(t *simulator.Transaction) { t.Kind = "Lastschrift" }), invoice, "would_pay collects_by_debit"},
		{"more than there is", nothing, tooMuch, "would_pay new_payee exceeds_balance"},
		{"the same without the scope balance", func(h *home) { h.caller.Client.Scopes = []policy.Scope{policy.Transfer} }, tooMuch, "would_pay new_payee"},
		{"a far date", nothing, invoice.with("execution_date", "2028-01-17"), "would_pay new_payee far_date"},
		{"a placeholder", nothing, invoice.with("purpose", "Miete $monat"), "would_pay new_payee placeholder"},
	} {
		atHome(t, test.name, func(h *home) {
			test.arrange(h)
			checked := h.check(test.bill).Results[0]
			equal(h.t, "the check", line(checked.Verdict, checked.codes()), test.want)
			equal(h.t, "the payment's notes", h.pay("stored", test.bill.with("new_iban", true)).codes(), checked.codes())
		})
	}
}
