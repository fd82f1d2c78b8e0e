package simulator

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"time"
)

// The default household. Every name and number is invented.
const (
	CheckingID   = "1"
	CheckingIBAN = "DE71999500000000001001"
	SavingsID    = "2"
	SavingsIBAN  = "DE44999500000000001002"
	OfflineID    = "3"

	AnnaName     = "Anna Lindqvist"
	AnnaIBAN     = "DE37999500000000002001"
	LandlordName = "Hausverwaltung Sörgel"
	LandlordIBAN = "DE10999500000000002002"

	CheckingBalance = 2847_13
	SavingsBalance  = 12500_00

	holder       = "Mara Beispiel"
	householdBIC = "MUSTDEM0XXX"
)

func householdAccounts(today time.Time) []Account {
	return []Account{
		{ID: CheckingID, Label: "Girokonto", Holder: holder, IBAN: CheckingIBAN, BIC: householdBIC, Currency: "EUR",
			Balance: CheckingBalance, Available: new(int64(CheckingBalance + 1000_00)), BalanceDate: today,
			TransferOption: true, FetchStatements: true},
		{ID: SavingsID, Label: "Tagesgeld & Rücklagen", Holder: holder, IBAN: SavingsIBAN, BIC: householdBIC, Currency: "EUR",
			Balance: SavingsBalance, BalanceDate: today, TransferOption: true},
		{ID: OfflineID, Label: "Haushaltskasse (offline)", Holder: holder, IBAN: IBAN(1003), BIC: householdBIC, Currency: "EUR",
			Offline: true},
	}
}

func householdAddresses() []Address {
	return []Address{
		{"1", AnnaName, AnnaIBAN, householdBIC, "Freunde", ""},
		{"2", LandlordName, LandlordIBAN, householdBIC, "Wohnen", "Vermieter"},
		{"3", "Stadtwerke Musterhausen", IBAN(2003), householdBIC, "Wohnen", "Strom"},
		{"4", "Zahnarztpraxis Dr. Weißdorn", IBAN(2004), "", "Gesundheit", ""},
		{"5", "Jörg Übelacker", IBAN(2005), "", "", "Nachbar"},
	}
}

// habit is a booking that recurs: on a day of each month, or else by chance.
type habit struct {
	day, percent          int
	cents, spread         int64 // the amount is up to spread lower
	name                  string
	account               int
	kind, category, label string
}

var habits = []habit{
	{day: 28, cents: 3184_62, name: "Nordlicht Software GmbH & Co. KG", account: 3001, kind: "Lohn/Gehalt", category: "Gehalt", label: "Gehalt"},
	{day: 1, cents: -1090_00, name: LandlordName, account: 2002, kind: "Dauerauftrag", category: "Miete", label: "Miete Lindenstraße 12"},
	{day: 2, cents: -750_00, name: holder, account: 1002, kind: "Umbuchung", label: "Sparrate"},
	{day: 5, cents: -39_99, name: "Funkwelle Telefon AG", account: 3002, kind: "Lastschrift", category: "Internet & Telefon", label: "Internet und Mobilfunk"},
	{day: 7, cents: -58_00, name: "Verkehrsverbund Musterhausen", account: 3003, kind: "Lastschrift", category: "Mobilität", label: "Monatskarte"},
	{day: 10, cents: -71_40, name: "Eichenblatt Versicherung", account: 3004, kind: "Lastschrift", category: "Versicherungen", label: "Haftpflicht und Hausrat"},
	{day: 15, cents: -86_00, name: "Stadtwerke Musterhausen", account: 2003, kind: "Lastschrift", category: "Strom", label: "Abschlag Strom"},
	{day: 27, cents: -4_90, kind: "Entgelt", category: "Gebühren", label: "Kontoführung"},
	{percent: 27, cents: -14_00, spread: 70_00, name: "Frischemarkt Grünfeld", account: 3005, kind: "Kartenzahlung", category: "Lebensmittel", label: "Einkauf, vielen Dank"},
	{percent: 10, cents: -8_00, spread: 35_00, name: "Bioladen Kornblümchen", account: 3006, kind: "Kartenzahlung", category: "Lebensmittel", label: "Kartenzahlung Filiale 3"},
	{percent: 16, cents: -2_80, spread: 9_00, name: "Bäckerei Krüstchen", account: 3007, kind: "Kartenzahlung", category: "Lebensmittel", label: "Brötchen und Gebäck"},
	{percent: 9, cents: -24_00, spread: 55_00, name: "Trattoria Da Nessuno", account: 3008, kind: "Kartenzahlung", category: "Restaurants", label: "Danke für Ihren Besuch"},
	{percent: 8, cents: -6_00, spread: 30_00, name: "Drogerie Seifenblase", account: 3009, kind: "Kartenzahlung", category: "Drogerie", label: "Einkauf"},
	{percent: 8, cents: -15_00, spread: 190_00, name: "Versandhaus Paketfuchs", account: 3010, kind: "Überweisung", label: "Rechnung zur Bestellung im Onlineshop, Kundennummer 48151"},
	{percent: 1, cents: -280_00, spread: 600_00, name: "Reisebüro Fernwehe", account: 3011, kind: "Überweisung", category: "Urlaub", label: "Reisebuchung"},
	{percent: 2, cents: -10_00, spread: 30_00, name: AnnaName, account: 2001, kind: "Überweisung", label: "Kino und Pizza"},
	{percent: 1, cents: 45_00, spread: 20_00, name: AnnaName, account: 2001, kind: "Gutschrift", label: "Anteil Geschenk"},
}

// lessObvious returns a day's bookings that only a careful reader finds: a
// merchant behind a card processor, a price that rose two months ago, a
// contract that ended four months ago, and a quarterly one.
func lessObvious(day, today time.Time, random *rand.Rand) (booked []Transaction) {
	monthsAgo := 12*(today.Year()-day.Year()) + int(today.Month()-day.Month())
	debit := func(cents int64, name string, account int, category, label string) {
		h := habit{day: day.Day(), cents: cents, name: name, account: account, kind: "Lastschrift", category: category, label: label}
		booked = append(booked, h.book(day, random))
	}
	switch {
	case day.Day() == 3 && monthsAgo > 3:
		debit(-29_90, "Kraftwerk Fitness", 3012, "Freizeit", "Mitgliedsbeitrag")
	case day.Day() == 12 && monthsAgo > 2:
		debit(-9_99, "Flimmerkiste Streaming", 3013, "Freizeit", "Abo")
	case day.Day() == 12:
		debit(-12_99, "Flimmerkiste Streaming", 3013, "Freizeit", "Abo")
	case day.Day() == 16 && day.Month()%3 == 2:
		debit(-55_08, "Beitragsstelle Rundfunk", 3014, "Gebühren", "Rundfunkbeitrag")
	case day.YearDay()%97 == 0 || day.YearDay() == 130:
		h := habit{cents: -18_00, spread: 90_00, name: "Landesbank Beispiel", account: 3015, kind: "Kartenzahlung",
			label: day.Format("SVWZ+2006-01-02") + "T10.15 Debitk.1 2028-12 ABWA+Gartenmarkt Lindner//Kassel/DE"}
		booked = append(booked, h.book(day, random))
	}
	return booked
}

// householdYear returns the bookings of the last twelve months and of this one
// so far. What its habits do on a day depends on the date alone.
func householdYear(today time.Time) []Transaction {
	var year []Transaction
	for day := Day(today.Year()-1, today.Month(), 1); !day.After(today); day = day.AddDate(0, 0, 1) {
		random := rand.New(rand.NewPCG(uint64(day.Unix()), 1))
		for _, h := range habits {
			if h.day != day.Day() && (random.IntN(100) >= h.percent || day.Weekday() == time.Sunday) {
				continue
			}
			t := h.book(day, random)
			year = append(year, t)
			if t.IBAN == SavingsIBAN {
				t.AccountID, t.IBAN, t.Cents = SavingsID, CheckingIBAN, -t.Cents
				year = append(year, t)
			}
		}
		year = append(year, lessObvious(day, today, random)...)
	}
	balances := map[string]int64{CheckingID: CheckingBalance, SavingsID: SavingsBalance}
	for i, t := range slices.Backward(year) {
		year[i].Balance = balances[t.AccountID]
		balances[t.AccountID] -= t.Cents
	}
	return year
}

func (h habit) book(day time.Time, random *rand.Rand) Transaction {
	t := Transaction{AccountID: CheckingID, Date: day, Cents: h.cents - random.Int64N(h.spread+1),
		Name: h.name, Kind: h.kind, Category: h.category}
	if h.account != 0 {
		t.IBAN, t.BIC = IBAN(h.account), householdBIC
	}
	purpose := h.label
	if h.day != 0 {
		purpose += day.Format(" 01/2006")
	}
	if h.kind == "Lastschrift" {
		purpose = fmt.Sprintf("EREF+%d-%s MREF+M-%[1]d CRED+DE98ZZZ09999999999 SVWZ+%[3]s", h.account, day.Format("200601"), purpose)
	}
	for line := range slices.Chunk([]rune(purpose), 27) { // banks cut at this column, even inside a word
		t.Purpose = append(t.Purpose, string(line))
	}
	return t
}

// ManyTransactions returns n bookings of the household's kinds on account 1,
// spread evenly over the ten years up to a day. They are the same on every call.
func ManyTransactions(n int, last time.Time) []Transaction {
	random := rand.New(rand.NewPCG(1, 1))
	many := make([]Transaction, n)
	for i := range many {
		many[i] = habits[random.IntN(len(habits))].book(dayOf(last).AddDate(0, 0, -(n-1-i)*3650/n), random)
	}
	return many
}
