package ledger

// Generated households. They are told as people live them, and share no code, not
// even a calendar, with the package that looks for their series.

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

type household struct {
	*rand.Rand
	start, today time.Time
	bank         bankStyle
	hasCard      bool
	bookings     []booking
	contracts    []contract
}

// contract is the truth about one series.
type contract struct {
	story, account, interval string
	// name is on the last booking, and cents the price then. It is 0 for a bill that varies.
	name  string
	cents int64
	dates []time.Time
	// next is the first booking after today. It is zero if there is none.
	next time.Time
}

// bankStyle is how much a bank tells.
type bankStyle int

const (
	plusTags  bankStyle = iota // mandates, and merchants behind a card processor
	colonTags                  // mandates after the purpose
	noMandate                  // kinds, but no tags
	bare                       // names and purposes alone: a card payment looks like any other
)

// way is how money moves.
type way int

const (
	debit way = iota
	standingOrder
	byHand
	byCard
	byWallet // a payment service collects for many merchants under one mandate
	credit
	bankCharge
)

type party struct{ name, iban, mandate string }

const cardAccountID = "5"

func newHousehold(seed uint64) *household {
	h := &household{Rand: rand.New(rand.NewPCG(seed, 16))}
	h.today = simulator.Day(2025, 1, 1).AddDate(0, 0, h.IntN(3*365))
	h.start = h.today.AddDate(0, 0, -pick(h.Rand, h.between(120, 400), h.between(400, 1150), 1150, 1150))
	h.bank, h.hasCard = bankStyle(h.IntN(4)), h.chance(35)
	h.signContracts()
	h.live()
	return h
}

func (h *household) chance(percent int) bool     { return h.IntN(100) < percent }
func (h *household) between(least, most int) int { return least + h.IntN(most-least+1) }

func (h *household) newParty(name string) party {
	return party{name, simulator.IBAN(10_000 + h.IntN(900_000)), fmt.Sprintf("M%07d", h.IntN(1e7))}
}

func (h *household) inventName() string {
	return pick(h.Rand, "Ahorn", "Berg", "Falken", "Linden", "Moor", "Rosen", "Stern", "Tannen", "Wiesen", "Elb", "Korn", "Heide") +
		pick(h.Rand, "hof", "feld", "bach", "stein", "au", "tal", "werk", "haus", "berger", "mann", "eck", "grund")
}

var wallet = party{"Zahlfreund Europe S.a.r.l.", simulator.IBAN(9001), "5XK2J7WALLET"}

// book writes a payment as the household's bank would, and gives its account.
func (h *household) book(day time.Time, cents int64, w way, p party, purpose string, onCardAccount bool) (account string) {
	b := booking{AccountID: "1", Date: day, Cents: cents, Name: p.name, IBAN: p.iban,
		Kind: [...]string{"Lastschrift", "Dauerauftrag", "Überweisung", "Kartenzahlung", "Lastschrift", "Gutschrift", "Abschluss"}[w]}
	if w == byWallet {
		purpose = fmt.Sprintf("%d PP.4821.PP . %s, Ihr Einkauf bei %[2]s", 1e12+h.Int64N(1e12), p.name)
		p, w = wallet, debit
		b.Name, b.IBAN = p.name, p.iban
	}
	stamp := fmt.Sprintf("%sT%02d.%02d", day.AddDate(0, 0, -1).Format(time.DateOnly), h.between(7, 21), h.IntN(60))
	switch {
	case onCardAccount:
		b.AccountID, b.Name, b.IBAN, b.Kind, purpose = cardAccountID, "", "", "", p.name
	case w == byCard && h.bank == plusTags:
		b.Name, b.IBAN = "Landesbank Beispiel", simulator.IBAN(9002)
		purpose = "SVWZ+" + stamp + " Debitk.1 2029-12 ABWA+" + p.name + "//Musterhausen/DE"
	case w == byCard:
		b.IBAN, purpose = pick(h.Rand, simulator.IBAN(9002), simulator.IBAN(9003)), stamp+" Karte 1"
	case w == debit && h.bank == plusTags:
		purpose = fmt.Sprintf("EREF+%d MREF+%s CRED+DE11ZZZ%s SVWZ+%s", h.IntN(1e9), p.mandate, p.iban[11:], purpose)
	case w == debit && h.bank == colonTags:
		purpose += fmt.Sprintf(" EREF: %d MREF: %s", h.IntN(1e9), p.mandate)
	case w == bankCharge:
		b.Name, b.IBAN = "", ""
	}
	if h.bank == bare {
		b.Kind = ""
	}
	b.Purpose = []string{purpose}
	if h.bank == plusTags {
		b.Purpose = nil
		for line := range slices.Chunk([]rune(purpose), 27) {
			b.Purpose = append(b.Purpose, string(line))
		}
	}
	if !day.Before(h.start) && !day.After(h.today) {
		h.bookings = append(h.bookings, b)
	}
	return b.AccountID
}

// holidays are Germany's, which are more than those on which the euro's payment system is closed.
var holidays = strings.Fields(`01-01 05-01 10-03 12-24 12-25 12-26 12-31
	2022-04-15 2022-04-18 2022-05-26 2022-06-06 2023-04-07 2023-04-10 2023-05-18 2023-05-29
	2024-03-29 2024-04-01 2024-05-09 2024-05-20 2025-04-18 2025-04-21 2025-05-29 2025-06-09
	2026-04-03 2026-04-06 2026-05-14 2026-05-25 2027-03-26 2027-03-29 2027-05-06 2027-05-17 2028-04-14 2028-04-17`)

func workday(day time.Time, direction int) time.Time {
	for day.Weekday()%6 == 0 || slices.Contains(holidays, day.Format("01-02")) || slices.Contains(holidays, day.Format(time.DateOnly)) {
		day = day.AddDate(0, 0, direction)
	}
	return day
}

// live adds what is no series, though much of it is nearly regular.
func (h *household) live() {
	spread := func(least, most int) func() int { return func() int { return h.between(least, most) } }
	prices := func(cents ...int) func() int { return func() int { return pick(h.Rand, cents...) } }
	atRandom := func(days int) func() int { return func() int { return int(h.ExpFloat64() * float64(days)) } }
	for _, habit := range []struct {
		percent       int
		name, purpose string
		way           way
		gap, cents    func() int
	}{
		{100, "Frischemarkt", "", byCard, atRandom(5), spread(4_00, 90_00)},
		{60, "Großeinkauf Center", "", byCard, prices(7, 7, 7, 7, 7, 7, 14), spread(70_00, 150_00)},
		{25, "Discounter Sparfuchs", "Danke fuer Ihren Einkauf", debit, prices(7, 7, 7, 6, 8, 3, 4), spread(20_00, 110_00)},
		{60, "Bäckerei Krume", "", byCard, atRandom(5), prices(2_40, 3_10, 3_80, 4_20, 4_80, 5_50, 6_20, 7_90, 8_60, 11_30)},
		{25, "Kantine Werk Süd", "", byCard, prices(1, 1, 2, 3, 7), prices(5_20, 5_20, 6_40)},
		{60, "Tankstelle Blitz", "", byCard, spread(9, 24), pick(h.Rand, spread(48_00, 78_00), prices(50_00, 50_00, 40_00, 60_00))},
		{70, "Salon Schnittig", "", byCard, spread(26, 52), prices(h.between(18, 60) * 100)},
		{80, "Geldautomat Markt", "", byCard, spread(8, 40), prices(50_00, 100_00, 100_00, 200_00)},
		{30, "Hallenbad", "", byCard, prices(7, 7, 14, 21, 5, 9, 28), prices(4_50)},
		{50, "Lichtspiele", "", byCard, atRandom(70), prices(12_50, 25_00)},
		{80, "Drogerie Seife", "", byCard, spread(15, 45), spread(8_00, 45_00)},
		{80, "Paketfuchs", "Bestellung {invoice}", debit, atRandom(15), spread(5_00, 120_00)},
		{50, "Appladen", "", byWallet, atRandom(50), prices(99, 1_99, 4_99, 9_99)},
		{60, "Modehaus Faden", "Rechnung {invoice}", pick(h.Rand, debit, byHand), atRandom(75), spread(30_00, 160_00)},
		{60, "Zahnarzt Dr. Weiß", "Rechnung {invoice}", byHand, spread(120, 330), spread(80_00, 190_00)},
		{70, "Anna Lindqvist", "Essen", byHand, atRandom(45), prices(10_00, 20_00, 20_00, 25_00, 50_00)},
		{50, "Krankenkasse Vital", "Erstattung {invoice}", credit, atRandom(90), spread(-300_00, -20_00)},
		{40, "Nordlicht Reisestelle", "Reisekosten", credit, spread(15, 80), spread(-400_00, -30_00)},
	} {
		if !h.chance(habit.percent) {
			continue
		}
		p, onCard := h.newParty(habit.name), h.hasCard && habit.way == byCard && h.chance(30)
		for day := h.start.AddDate(0, 0, habit.gap()); !day.After(h.today); day = day.AddDate(0, 0, habit.gap()) {
			h.book(workday(day, 1), -int64(habit.cents()), habit.way, p, h.fill(habit.purpose, day), onCard)
		}
	}
	// Shops and restaurants that are visited a few times, often at common prices.
	days := int(h.today.Sub(h.start).Hours() / 24)
	for range days / 15 {
		p, w := h.newParty(pick(h.Rand, "Café ", "Shop ", "Hotel ", "")+h.inventName()), pick(h.Rand, byCard, byCard, byWallet, debit, byHand)
		cents := pick(h.Rand, spread(5_00, 200_00), spread(20_00, 40_00), prices(9_99, 14_99, 19_99, 20_00, 29_99))
		for range pick(h.Rand, 1, 1, 1, 2, 2, 3, 4, 6) {
			day := workday(h.start.AddDate(0, 0, h.IntN(days)), 1)
			h.book(day, -int64(cents()), w, p, h.fill("Auftrag {invoice}", day), false)
		}
	}
}

func (h *household) fill(purpose string, day time.Time) string {
	months := strings.Fields("Januar Februar März April Mai Juni Juli August September Oktober November Dezember")
	return strings.NewReplacer("{invoice}", fmt.Sprint(h.between(1e6, 1e8)), "{month}", months[day.Month()-1], "{period}", day.Format("01/2006"),
		"{year}", day.Format("2006"), "{quarter}", []string{"erstes", "zweites", "drittes", "viertes"}[(day.Month()-1)/3]).Replace(purpose)
}
