package bills_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

const (
	anna   sepa.IBAN = "DE89370400440532013000"
	second sepa.IBAN = "DE02100100100006820101"
	polish sepa.IBAN = "PL61109010140000071219812874"
	own    sepa.IBAN = "DE37999500000000002001"
)

// today is a Friday.
var today = day("2027-01-15")

func bill(amount sepa.Amount, purpose, reference string) bills.Payment {
	return bills.Payment{Account: 1, Name: "Anna Beispiel", IBAN: anna, Amount: amount, Purpose: purpose, Reference: reference, Date: today}
}

// booked is paid by hand, and ordered through Hibiscus.
func booked(daysAgo hibiscus.Date, amount sepa.Amount, purpose string) bills.Payment {
	return bills.OfBooking(hibiscus.Transaction{Account: 1, Name: "Anna Beispiel", IBAN: anna, Amount: -amount, Purpose: purpose, Date: today - daysAgo})
}

func ordered(daysAgo hibiscus.Date, amount sepa.Amount, purpose, reference string) bills.Payment {
	return with(bill(amount, purpose, reference), func(p *bills.Payment) { p.Date, p.Paid = today-daysAgo, true })
}

func with(p bills.Payment, change func(*bills.Payment)) bills.Payment {
	change(&p)
	return p
}

func at(name string, iban sepa.IBAN) func(*bills.Payment) {
	return func(p *bills.Payment) { p.Name, p.IBAN = name, iban }
}

func pastOf(payments ...bills.Payment) *bills.Past {
	return &bills.Past{Payments: payments, DuplicateDays: 3, Today: today, Accounts: []hibiscus.Account{{ID: 2, IBAN: own}}}
}

func ruleOf(past *bills.Past, b bills.Payment, call ...bills.Payment) bills.Rule {
	if matches := past.Duplicates(b, call...); matches != nil {
		return matches[0].Rule
	}
	return 0
}

// The amounts differ, so only a number can make these one bill.
func TestANumberMatchesAsPeoplePrintIt(t *testing.T) {
	for text, references := range map[string]struct{ same, other []string }{
		"Rechnung Nr. 2026/044":                {[]string{"RE-2026-044", "2026-44", "2026044", "202644", "Rg. 2026 044", "26-044"}, []string{"2026", "044", "2026-045", "2027-044", "A-2026-044"}},
		"8046617352":                           {[]string{"804 661 7352", "80-46-61-73-52", "0008046617352"}, []string{"804 661 7353", "8046", "7352"}},
		"804 661 7352":                         {[]string{"8046617352"}, []string{"804", "661", "7352", "804 661 7353"}},
		"KURS-073":                             {[]string{"KURS-00073", "kurs 73", "Kurs073"}, []string{"073", "KURT-073", "KURS-730"}},
		"RE-900":                               {[]string{"Re-Nr. RE-900", "re 900", "900", "Rechnungsnummer 0900", "INV-900"}, []string{"RE-9001", "RE-90", "GS-900", "RE-900-1", "900a"}},
		"RECHNUNG RE900 VOM 3.1.":              {[]string{"RE-900"}, []string{"3", "31", "3-1"}},
		"RE 54101/102/107":                     {[]string{"54101", "54102", "54107"}, []string{"54103", "102", "107"}},
		"2026-107/108":                         {[]string{"2026-107", "2026-108"}, []string{"2026-109", "108"}},
		"Rg. 2026-104, 105 u. 109":             {[]string{"2026-104", "2026-105", "2026-109"}, []string{"2026-106"}},
		"Rechnungen 4711 bis 4714":             {[]string{"4711", "4713", "4714"}, []string{"4715"}},
		"RE 4711-4714":                         {[]string{"4711", "4712", "4714", "4711-4714"}, []string{"4710", "4711-4715"}},
		"RE 2026-104 bis 106":                  {[]string{"2026-105"}, []string{"2026-107"}},
		"4711 4712+4720":                       {[]string{"4711", "4712", "4720"}, nil},
		"RE 77,78":                             {[]string{"RE-77", "78"}, nil},
		"RE-2026-104/RE-2026-107":              {[]string{"2026-104", "2026-107"}, []string{"2026-105"}},
		"133/26/140/26":                        {[]string{"133/26", "140/26"}, []string{"140/27"}},
		"123/26":                               {[]string{"123/26", "123-26", "123/2026"}, []string{"124/26", "126", "123/27", "123/2027"}},
		"Kd12345/RE4711":                       {[]string{"4711"}, []string{"12345"}},
		"Kd.-Nr.: 12345, Rechn.-Nr.: 4711":     {[]string{"4711"}, []string{"12345"}},
		"Rechnung 4711 3 Stunden":              {[]string{"4711"}, []string{"3", "RE-3"}},
		"Rechnung 4711 - 2. Mahnung":           {[]string{"4711"}, []string{"2"}},
		"Rechnung 815 12/2026":                 {[]string{"815"}, nil},
		"RE-2026- 0815":                        {[]string{"2026-0815"}, []string{"0815"}},
		"RE 77100 21":                          {[]string{"7710021"}, nil},
		"2026-RE-044":                          {[]string{"2026-RE-44"}, []string{"2027-RE-044"}},
		"4711-A":                               {[]string{"4711a"}, []string{"4711-B", "4711"}},
		"4711/Schmidt":                         {[]string{"4711"}, []string{"4711-MEIER"}},
		"W 5521":                               {[]string{"W-5521", "w5521"}, []string{"M-5521", "M 5521"}},
		"ST-4711":                              {[]string{"ST-4711"}, nil},
		"in_1Nq8ZkAbCdEf7":                     {[]string{"in-1Nq8ZkAbCdEf7"}, []string{"in-1Nq8ZkXbCdEf7"}},
		"RF18 5390 0754 7034":                  {[]string{"RF18539007547034"}, []string{"5390"}},
		"Rechnung 7":                           {[]string{"7", "RE-7", "Nr-007"}, []string{"17"}},
		"GEBUEHR 7":                            {[]string{"Gebühr 7"}, []string{"RE-7"}},
		"Hauptstr. 7, 12 Stunden":              {nil, []string{"7", "RE-12"}},
		"11-2":                                 {nil, []string{"1-12"}},
		"Lieferung vom 04.11.2026":             {nil, []string{"11/2026", "2026", "RE 11/2026", "04.11.2026", "411"}},
		"Lieferung 2026-11-04":                 {nil, []string{"RE 2026-11", "20261104"}},
		"Miete 12/2026":                        {nil, []string{"12/2026", "Miete 12/2026", "RE 12/2026"}},
		"Rechnung 2026-11":                     {[]string{"2026-11", "RE-2026-11", "202611"}, []string{"2026-12", "11/2026"}},
		"2026-11":                              {[]string{"RE-2026-11"}, []string{"2026-11"}},
		"Re.Nr.4711v.3.1.27":                   {[]string{"4711"}, nil},
		"Rechnung 45,90":                       {nil, []string{"RE-45", "RE-90"}},
		"Miete-12/2026":                        {nil, []string{"Miete-12/2026"}},
		"RE 2031":                              {[]string{"2031"}, nil},
		"Abschlag 143,20 EUR inkl. 190 Euro":   {nil, []string{"143", "14320", "190"}},
		"Kino IBAN: DE89 3704 0044 TAN 123456": {nil, []string{"123456", "3704"}},
		"KLASSENFAHRT LENA":                    {[]string{"Klassenfahrt Lena"}, []string{"Klassenfahrt Paul", "Klasse"}},
	} {
		past := pastOf(booked(40, 480_00, text))
		for _, reference := range slices.Concat(references.same, references.other) {
			if got, want := ruleOf(past, bill(485_00, "Danke", reference)) == bills.SameNumber, slices.Contains(references.same, reference); got != want {
				t.Errorf("%q after %q: a duplicate is %v, want %v", reference, text, got, want)
			}
		}
	}
}

func TestAPeriodMatchesInAnyUsualSpelling(t *testing.T) {
	periods := [][]string{
		{"12/2026", "12/26", "12.2026", "12-2026", "2026-12", "2026/12", "Dezember 2026", "Dez. 26", "DEZ26", "Dezember", "December 2026", "Monat 12", "12 2026", "01.12.2026 - 31.12.2026"},
		{"11/2026", "November", "Nov 2026"},
		{"März 2026", "MAERZ 26", "Mrz. 2026", "3/2026"},
		{"Q4/2026", "Q4 26", "4. Quartal 2026", "4.Qu. 26", "IV/2026", "IV. Quartal", "2026-Q4", "Quartal 4", "4. Vj. 2026"},
		{"Q3 2026", "III/26", "01.07.-30.09.2026"},
		{"KW 49", "KW49/2026", "Woche 49", "2026-W49", "49. KW", "Kalenderwoche 49 2026"},
		{"KW 48"},
		{"04.12.2026", "4.12.26", "4.12.", "2026-12-04", "4. Dezember 2026", "4. Dez.", "04/12/2026"},
		{"05.12.2026"},
		{"2. Halbjahr 2026", "HJ 2/2026"},
		{"2026", "2026/27", "2026/2027", "26/27"},
		{"2025", "1.1.2025 bis 31.12.2025"},
	}
	for i, spellings := range periods {
		for j, others := range periods {
			for _, paid := range spellings {
				for _, asked := range others {
					if got := ruleOf(pastOf(booked(40, 850_00, "Miete "+paid)), bill(850_00, "Wohnung", asked)); (got == bills.SamePeriod) != (i == j) || got == bills.SameNumber {
						t.Errorf("%q after %q: rule %d", asked, paid, got)
					}
				}
			}
		}
	}
}

func TestWhatIsADuplicate(t *testing.T) {
	nameless := hibiscus.Transaction{Date: today - 1, Amount: -12_50, Purpose: "Anna Beispiel Rechnung 4711 IBAN: " + anna.Grouped() + " BIC: COBADEFFXXX"}
	weekly := func(daysAgo ...hibiscus.Date) (all []bills.Payment) {
		for _, days := range daysAgo {
			all = append(all, booked(days, 45_00, "Putzen"))
		}
		return all
	}
	one := func(payments ...bills.Payment) []bills.Payment { return payments }
	children := func(month string) []bills.Payment {
		return one(booked(50, 60_00, "Essen Lena "+month), booked(50, 60_00, "Essen Paul "+month))
	}
	twoMonths := slices.Concat(children("November"), children("Dezember"), one(booked(9, 60_00, "Essen Lena Januar")))
	for _, c := range []struct {
		name string
		past []bills.Payment
		bill bills.Payment
		want bills.Rule
	}{
		{"a hand payment without the number", one(booked(12, 143_20, "Werkstatt")), bill(143_20, "Reparatur", "W-5521"), bills.SameAmountSoon},
		{"after 25 days", one(booked(25, 143_20, "Werkstatt")), bill(143_20, "Reparatur", "W-5521"), bills.SameAmountSoon},
		{"after 26 days", one(booked(26, 143_20, "Werkstatt")), bill(143_20, "Reparatur", "W-5521"), 0},
		{"25 days before a scheduled one", one(ordered(-25, 143_20, "Werkstatt", "")), bill(143_20, "Reparatur", ""), bills.SameAmountSoon},
		{"a cent more", one(booked(0, 143_21, "Werkstatt")), bill(143_20, "Werkstatt", ""), 0},
		{"within three days, whatever the texts", one(booked(3, 12_50, "RE 100")), bill(12_50, "x", "RE-200"), bills.SameAmount},
		{"after four, other numbers", one(booked(4, 12_50, "RE 100")), bill(12_50, "x", "RE-200"), 0},
		{"other contracts", one(booked(4, 12_50, "Vertrag 1001 Januar")), bill(12_50, "Vertrag 1002", "01/2027"), 0},
		{"other children", one(booked(4, 12_50, "Kind 1 Januar")), bill(12_50, "Kind 2", "01/2027"), 0},
		{"other weeks", one(booked(4, 12_50, "KW 1")), bill(12_50, "Putzen", "KW 2"), 0},
		{"other months of one year's fee", one(booked(20, 12_50, "Beitrag 2027 Januar")), bill(12_50, "Beitrag 2027", "Februar"), 0},
		{"a day within the month", one(booked(9, 12_50, "Miete vom 03.01.2027")), bill(12_50, "Miete", "01/2027"), bills.SameAmountSoon},
		{"hours are no number", one(booked(9, 12_50, "3 Stunden")), bill(12_50, "x", "RE-200"), bills.SameAmountSoon},
		{"nor is the bank's time stamp", one(booked(9, 12_50, "Kino DATUM 06.01.2027, 10.15 UHR1.TAN 123456")), bill(12_50, "vom 02.01.2027", "RE-200"), bills.SameAmountSoon},
		{"nor the bank's own reference", one(with(booked(9, 12_50, "Kino"), func(p *bills.Payment) { p.Reference = "ZV0100295738475" })), bill(12_50, "x", "RE-200"), bills.SameAmountSoon},
		{"a customer's number here, an invoice's there", one(booked(9, 12_50, "Kd-Nr. 55512")), bill(12_50, "x", "RE-200"), bills.SameAmountSoon},

		{"the party only in the text", one(bills.OfBooking(nameless)), bill(12_50, "x", ""), bills.SameAmount},
		{"the party only in a tag", one(bills.OfBooking(hibiscus.Transaction{Date: today, Amount: -12_50, TaggedIBAN: anna})), bill(12_50, "x", ""), bills.SameAmount},
		{"an IBAN cut at 27", one(with(booked(1, 12_50, "x"), at("", polish[:27]))), with(bill(12_50, "y", ""), at("Jan", polish)), bills.SameAmount},
		{"account number and bank code", one(with(booked(1, 12_50, "x"), func(p *bills.Payment) { p.Name, p.IBAN, p.BankCode = "", "532013000", "37040044" })), bill(12_50, "y", ""), bills.SameAmount},
		{"that number at another bank", one(with(booked(1, 12_50, "x"), func(p *bills.Payment) { p.IBAN, p.BankCode = "532013000", "37040045" })), bill(12_50, "y", ""), 0},
		{"the name, and no account at all", one(with(booked(1, 12_50, "x"), at("BEISPIEL, ANNA", ""))), bill(12_50, "y", ""), bills.SameAmount},
		{"another IBAN, with ours in its purpose", one(with(booked(1, 12_50, string(anna)), at("Bert", second))), bill(12_50, "y", ""), 0},
		{"dated four days ahead, with today's value date", one(with(booked(-4, 12_50, "RE 1"), func(p *bills.Payment) { p.ValueDate = today })), bill(12_50, "y", "RE-2"), bills.SameAmount},
		{"an unreadable amount", one(booked(1, 0, "x")), bill(12_50, "y", ""), bills.SameAmount},
		{"an unreadable date", one(with(booked(0, 12_50, "x"), func(p *bills.Payment) { p.Date = 0 })), bill(12_50, "y", ""), bills.SameAmount},

		{"one of a list", one(booked(40, 100_00, "RE 7710021")), bill(900_00, "RE 7710200, 7710021 abzgl. GS 880012", ""), bills.SameNumber},
		{"a credit note in two payments", one(booked(40, 100_00, "RE 7710021 abzgl. GS 880012")), bill(900_00, "RE 7710200 abzgl. GS 880012", ""), 0},
		{"a reminder under its own number", one(booked(40, 100_00, "RE 7710021")), bill(105_00, "Mahnung zu RE 7710021", "M-5501"), bills.SameNumber},
		{"without the word for an invoice", one(booked(40, 100_00, "W4109 55512")), bill(105_00, "Zahlungserinnerung W-4109", "M-5501"), bills.SameNumber},
		{"two second reminders", one(booked(40, 100_00, "Mahnung 2")), bill(105_00, "Mahnung 2", ""), 0},
		{"a bare number in the purpose", one(booked(40, 100_00, "8046617352")), bill(105_00, "804 661 7352", ""), bills.SameNumber},
		{"a fine and its reminder", one(booked(40, 30_00, "Az. 503.12.345678.9")), bill(58_50, "Aktenzeichen 503.12.345678.9", ""), bills.SameNumber},
		{"two invoices of one order", one(booked(40, 30_00, "RE 555 Bestellung 90012")), bill(58_50, "Bestellung 90012", "RE-556"), 0},
		{"the firm's second IBAN", one(with(booked(40, 100_00, "RE 7710021"), at("BEISPIEL ANNA", second))), bill(100_00, "x", "7710021"), bills.SameNumber},
		{"the amount alone at a second IBAN", one(with(booked(1, 100_00, "x"), at("Anna Beispiel", second))), bill(100_00, "x", ""), 0},
		{"another firm's number", one(with(booked(40, 100_00, "RE 7710021"), at("Bert", second))), bill(100_00, "x", "7710021"), 0},
		{"a number of 400 days ago", one(booked(400, 1, "RE-900")), bill(2, "x", "RE-900"), bills.SameNumber},
		{"and of 401", one(booked(401, 1, "RE-900")), bill(2, "x", "RE-900"), 0},
		{"a second instalment", one(ordered(30, 400_00, "1. Rate", "RE-77")), bill(400_00, "2. Rate", "RE-77"), bills.SameNumber},
		{"a shortened number with the amount", one(booked(60, 100_00, "Rg 0815")), bill(100_00, "x", "RE-2026-0815"), bills.SameNumber},
		{"and with another", one(booked(60, 100_00, "Rg 0815")), bill(105_00, "x", "RE-2026-0815"), 0},
		{"but for a reminder's fee", one(booked(60, 100_00, "Rg 0815")), bill(105_00, "Mahnung", "RE-2026-0815"), bills.SameNumber},
		{"paid with the customer's number in front", one(booked(40, 100_00, "4711/261187")), bill(100_00, "Kd 4711 Re 261187", ""), bills.SameNumber},
		{"the year at the other end", one(booked(40, 100_00, "Rechnung 44/2026")), bill(100_00, "Rechnung 2026-44", ""), bills.SameNumber},
		{"a house number", one(booked(30, 850_00, "Miete Hauptstr. 112, 34117 Kassel")), bill(850_00, "Miete Hauptstr. 112, 34117 Kassel", "02/2027"), 0},

		{"a customer's number, by the bill's word", one(ordered(30, 80_00, "Strom", "300123")), bill(80_00, "Kundennummer 300123", "300123"), 0},
		{"by an earlier word", one(booked(30, 80_00, "Vertragskonto 300123")), bill(80_00, "Strom", "300123"), 0},
		{"a tax number", one(booked(30, 80_00, "St.-Nr. 026/123/45678")), bill(90_00, "USt", "026/123/45678"), 0},
		{"one that no word names, beside two periods", one(booked(30, 80_00, "026/123/45678 USt 10/26")), bill(90_00, "USt-VA 11/2026", "026/123/45678"), 0},
		{"but a reminder may name its own month", one(ordered(40, 80_00, "Wartung Oktober", "4711")), bill(85_00, "Mahnung Dezember", "4711"), bills.SameNumber},
		{"a student's number", one(booked(170, 310_00, "Semesterbeitrag Matrikelnummer 1234567")), bill(310_00, "Matrikelnummer 1234567", ""), 0},
		{"carried by two payments", one(booked(30, 1, "300123"), booked(60, 2, "300123")), bill(3, "Strom", "300123"), bills.SameNumber},
		{"by three", one(booked(30, 1, "300123"), booked(60, 2, "300123"), booked(90, 3, "300123")), bill(4, "Strom", "300123"), 0},
		{"of which one calls it an invoice's", one(booked(30, 1, "300123"), booked(60, 2, "300123"), booked(90, 3, "RE 300123")), bill(4, "Strom", "300123"), bills.SameNumber},
		{"beside two invoice numbers", one(ordered(30, 1, "Rechnung 555", "300123")), bill(2, "Rechnung 556", "300123"), 0},
		{"a case's number as the reference", one(ordered(30, 1, "Bußgeld", "Az 503.12")), bill(2, "Mahnung", "Az 503.12"), bills.SameNumber},
		{"a number and its day as the reference", one(ordered(30, 1, "x", "471 vom 3.1.")), bill(2, "Mahnung", "471 vom 3.1."), bills.SameNumber},
		{"beside two periods", one(ordered(30, 1, "Strom", "300123 12/2026")), bill(1, "Strom", "300123 01/2027"), 0},

		{"a day is not its month", one(booked(72, 30_00, "Lieferung vom 04.11.2026")), bill(12_50, "x", "11/2026"), 0},
		{"service charges beside the rent", one(ordered(40, 850_00, "Miete 12/2026", "12/2026")), bill(212_40, "Nebenkosten", "12/2026"), 0},
		{"a period with its year", one(booked(400, 60_00, "Beitrag 2026")), bill(60_00, "x", "2026"), bills.SamePeriod},
		{"without, after 180 days", one(booked(180, 60_00, "Juli")), bill(60_00, "x", "07/2026"), bills.SamePeriod},
		{"and next year's", one(booked(365, 60_00, "Januar")), bill(60_00, "Miete", "01/2027"), 0},
		{"the day of an old contract", one(booked(30, 60_00, "Vertrag vom 01.03.2019")), bill(60_00, "Vertrag vom 01.03.2019", ""), 0},

		{"a second child", slices.Concat(children("Dezember"), one(booked(9, 60_00, "Essen Lena Januar"))), bill(60_00, "Essen Paul", "01/2027"), bills.SamePeriod},
		{"once both were paid twice", twoMonths, bill(60_00, "Essen Paul", "01/2027"), 0},
		{"the first child again", twoMonths, bill(60_00, "Mittagessen Lena", "01/2027"), bills.SamePeriod},
		{"or no child by name", twoMonths, bill(60_00, "Mittagessen", "01/2027"), bills.SamePeriod},

		{"the third week", weekly(7, 14), bill(45_00, "Putzen", ""), bills.SameAmountSoon},
		{"the fourth", weekly(7, 14, 21), bill(45_00, "Putzen", ""), 0},
		{"a day late", weekly(8, 15, 22), bill(45_00, "Putzen", ""), 0},
		{"after a week off", weekly(14, 21, 28, 35, 42), bill(45_00, "Putzen", ""), 0},
		{"out of turn", weekly(4, 11, 18, 25), bill(45_00, "Putzen", ""), bills.SameAmountSoon},
		{"the rent, twice in a month", weekly(12, 42, 73, 103), bill(45_00, "Putzen", ""), bills.SameAmountSoon},
		{"savings", one(with(booked(10, 100_00, "Sparen"), at("Ich", own))), with(bill(100_00, "Sparen", ""), at("Ich", own)), 0},
		{"savings, retried", one(with(booked(0, 100_00, "Sparen"), at("Ich", own))), with(bill(100_00, "Sparen", ""), at("Ich", own)), bills.SameAmount},
	} {
		if got := ruleOf(pastOf(c.past...), c.bill); got != c.want {
			t.Errorf("%s: rule %d, want %d", c.name, got, c.want)
		}
	}
}

func TestDuplicateDaysOffLeavesNumbersAndPeriods(t *testing.T) {
	past := pastOf(booked(0, 1, "x"), booked(10, 1, "x"), booked(0, 1, "Januar"), booked(0, 2, "RE-900"))
	past.DuplicateDays = -1
	if got := past.Duplicates(bill(1, "Januar", "RE-900")); !slices.Equal(got, []bills.Match{{3, bills.SameNumber}, {2, bills.SamePeriod}}) {
		t.Errorf("got %v", got)
	}
}

func TestWhatWasPaidUnderANumber(t *testing.T) {
	unsent := with(ordered(-30, 400_00, "3. Rate", "RE-77"), func(p *bills.Payment) { p.Paid = false })
	past := pastOf(booked(60, 400_00, "RE-77"), booked(1, 400_00, "Kino"), ordered(30, 300_00, "2. Rate", "RE-77"), unsent)
	rest := bill(400_00, "Rest", "RE 77")
	if got := past.Duplicates(rest); !slices.Equal(got, []bills.Match{{3, bills.SameNumber}, {2, bills.SameNumber}, {0, bills.SameNumber}, {1, bills.SameAmount}}) {
		t.Errorf("duplicates are %v", got)
	}
	if got := past.PaidUnder(rest); got != 700_00 {
		t.Errorf("paid are %s", got)
	}
}

func TestBillsOfOneCall(t *testing.T) {
	for _, c := range []struct {
		a, b bills.Payment
		want bills.Rule
	}{
		{bill(1, "x", ""), bill(1, "y", ""), bills.SameAmount},
		{bill(1, "x", ""), bill(1, "x", "A"), bills.SameAmount},
		{bill(1, "x", "RE-1"), bill(1, "x", "RE-2"), 0},
		{bill(1, "Rechnung RE-3/2", "RE-3/2"), bill(1, "Rechnung RE-3", "RE-3"), 0},
		{bill(1, "Essen", "Lena 01/2027"), bill(1, "Essen", "Paul 01/2027"), 0},
		{bill(1, "Miete", "Whg 1 01/2027"), bill(1, "Miete", "Whg 2 01/2027"), 0},
		{bill(1, "Miete", "01/2027"), bill(1, "Miete", "Januar 2027"), bills.SamePeriod},
		{bill(1, "Miete", "01/2027"), bill(2, "Nebenkosten", "01/2027"), 0},
		{bill(1, "x", "RE-700"), bill(2, "Mahnung zu RE 700", "M-1"), bills.SameNumber},
		{bill(1, "x", "RE-700"), with(bill(2, "x", "700"), at("Anna Beispiel", second)), bills.SameNumber},
		{bill(1, "x", "RE-700"), with(bill(1, "x", "RE-700"), at("Bert", second)), 0},
	} {
		for _, pair := range [][2]bills.Payment{{c.a, c.b}, {c.b, c.a}} {
			if got, same := pastOf().SameInCall(pair[0], pair[1]); got != c.want || same != (c.want != 0) {
				t.Errorf("%+v: rule %d, want %d", pair, got, c.want)
			}
		}
	}
}

func TestARepeatedCallPaysWhatIsMissing(t *testing.T) {
	call := []bills.Payment{bill(1, "x", "RE-1"), bill(1, "x", "RE-2")}
	past := pastOf(ordered(0, 1, "x", "RE-1"))
	got := []bills.Rule{ruleOf(past, call[0], call...), ruleOf(past, call[1], call...), ruleOf(past, call[1])}
	if !slices.Equal(got, []bills.Rule{bills.SameNumber, 0, bills.SameAmount}) {
		t.Errorf("got %v", got)
	}
}

func TestAnOrderAndItsBooking(t *testing.T) {
	order := bill(1, "Rechnung 4711 vom 3.1.2027", "RE-4711")
	for _, c := range []struct {
		purpose, reference string
		apart              bool
	}{
		{"", "", false}, {"RECHNUNG 4711 VOM 3.1.2027", "RE-4711", false}, {"Rechnung 47", "re 4711", false}, {"Danke", "ZV0100295738475", false},
		{"Rechnung 4712", "", true}, {order.Purpose, "RE-4712", true}, {"", "B", true},
	} {
		booking := with(booked(0, 1, c.purpose), func(p *bills.Payment) { p.Reference = c.reference })
		if got := bills.ToldApart(order, booking); got != c.apart || bills.ToldApart(booking, order) != got {
			t.Errorf("%q %q: told apart is %v", c.purpose, c.reference, got)
		}
	}
	card := with(booked(0, 1, ""), func(p *bills.Payment) { p.IBAN, p.Card = "", true })
	for _, other := range []bills.Payment{card, with(booked(0, 1, "Entgelt"), at("", "")), with(booked(0, 1, ""), at(order.Name, second))} {
		if bills.SamePayee(order, other) {
			t.Errorf("%+v has the order's payee", other)
		}
	}
}

func FuzzReference(f *testing.F) {
	for _, seed := range []string{"RE-2026-044", "12/2026", "Klassenfahrt", "4711-4714 bis 20, 1.1.", "12,50", "Nr", "TAN 1", "2026 2026"} {
		f.Add(seed, "Rechnung")
	}
	f.Fuzz(stopsItsRepeat)
}

func stopsItsRepeat(t *testing.T, text, purpose string) {
	bills.NewPhrases([]string{text}).In(purpose, text)
	reference, err := sepa.Reference(text)
	if err == nil && ruleOf(pastOf(ordered(20, 1, purpose, reference)), bill(1, purpose, reference)) == 0 {
		t.Errorf("%q %q is paid twice", purpose, reference)
	}
}

// Texts are strung together from the pieces that the scanner knows, which a fuzzer rarely finds.
func TestAnyReferenceStopsItsOwnRepeat(t *testing.T) {
	pieces := strings.Split("RE|Nr|Kd|KW|Q|v|u|bis|Mai|IV|EUR|Uhr|TAN|Datum|Mahnung|a|W|Miete|1|04|12|26|27|104|107|150|2026|54101|0| | |-|/|.|.|,|+|:|- ", "|")
	random := rand.New(rand.NewPCG(1, 2))
	text := func() (text string) {
		for range 1 + random.IntN(9) {
			text += pieces[random.IntN(len(pieces))]
		}
		return text
	}
	for range 3000 {
		stopsItsRepeat(t, text(), text())
	}
}
