package ledger

import (
	"fmt"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// offer is a kind of contract. Offers of one name share their payee.
type offer struct {
	percent       int
	name, purpose string
	way           way
	// months is 0 for weekly, and -1 for two-weekly. With several, each household has one of them.
	months []int
	// least and most are euros, and negative for income.
	least, most int
	// sway is by how many percent each bill differs, and extras how many percent of them are higher.
	sway, extras int
}

var (
	weekly, monthly, quarterly, yearly = []int{0}, []int{1}, []int{3}, []int{12}
	anyTerm                            = []int{1, 3, 6, 12, 12}

	offers = []offer{
		{75, "Nordlicht Software GmbH", "Lohn/Gehalt {period}", credit, monthly, -4500, -1800, 0, 12},
		{35, "Klinikum Musterhausen", "Bezüge {month}", credit, monthly, -3200, -900, 12, 0},
		{35, "Familienkasse", "KG{number} {period}", credit, monthly, -510, -250, 0, 0},
		{15, "Jonas Untermieter", "Zimmer {month}", credit, monthly, -500, -300, 0, 0},
		{20, "Fondsgesellschaft Anker", "Ausschüttung {invoice}", credit, []int{3, 6, 12}, -90, -20, 15, 0},
		{75, "Hausverwaltung Sörgel", "Miete Whg 12", standingOrder, monthly, 500, 1500, 0, 0},
		{25, "Hausverwaltung Sörgel", "Stellplatz", standingOrder, monthly, 40, 90, 0, 0},
		{25, "Peter Vermieter", "Miete {month}", byHand, monthly, 400, 900, 0, 0},
		{90, "Stadtwerke Musterhausen", "Abschlag Vertrag {number}", debit, monthly, 50, 130, 0, 0},
		{45, "Stadtwerke Musterhausen", "Abschlag Vertrag {number}", debit, monthly, 60, 180, 0, 0},
		{25, "Stadtwerke Musterhausen", "Wasser {quarter} Quartal", debit, quarterly, 60, 160, 20, 0},
		{85, "Funkwelle Telefon AG", "Kd {number} Rechnung {invoice}", debit, monthly, 10, 60, 0, 25},
		{45, "Funkwelle Telefon AG", "Festnetz Rechnung {invoice}", debit, monthly, 30, 55, 8, 0},
		{85, "Beitragsservice Rundfunk", "Beitragsnr. {number} {period}", debit, quarterly, 55, 55, 0, 0},
		{80, "Eichenblatt Versicherung", "Haftpflicht VS {number}", debit, anyTerm, 30, 120, 0, 0},
		{55, "Eichenblatt Versicherung", "Beitrag {year}", debit, anyTerm, 60, 400, 0, 0},
		{35, "Eichenblatt Versicherung", "Beitrag {year}", debit, anyTerm, 100, 900, 0, 0},
		{55, "Bundeskasse", "Kfz-Steuer {number} {year}", debit, yearly, 60, 300, 0, 0},
		{25, "Stadtkasse", "Grundsteuer {quarter} Quartal {year}", byHand, quarterly, 60, 200, 0, 0},
		{40, "Turnverein 1894", "Mitgliedsbeitrag", debit, []int{3, 6, 12}, 30, 120, 0, 0},
		{20, "Musikschule Tonleiter", "Unterricht", debit, monthly, 45, 45, 0, 0},
		{50, "Musikschule Tonleiter", "Unterricht", debit, monthly, 45, 45, 0, 0},
		{40, "Kraftwerk Fitness", "Beitrag {month}", debit, []int{1, 1, 1, 0, -1}, 8, 60, 0, 0},
		{30, "Hilfe für Alle e.V.", "Spende", standingOrder, anyTerm, 10, 50, 0, 0},
		{20, "Lena Beispiel", "Taschengeld", standingOrder, []int{0, 1}, 5, 30, 0, 0},
		{15, "Maria Putzmunter", "Reinigung", byHand, weekly, 35, 60, 0, 10},
		{12, "Gemüsekiste Hof Acker", "Lieferung {invoice}", debit, weekly, 20, 35, 10, 0},
		{60, "Flimmer Streaming", "", byCard, monthly, 5, 20, 0, 0},
		{50, "Klangwolke", "", byWallet, monthly, 5, 17, 0, 0},
		{25, "Appladen", "", byWallet, monthly, 1, 10, 0, 0},
		{25, "Cloudnest Inc", "", byCard, monthly, 8, 25, 2, 0},
		{30, "Domainhafen", "", byCard, yearly, 12, 90, 0, 0},
		{45, "Paketfuchs", "Premium {invoice}", debit, []int{1, 12}, 8, 90, 0, 0},
		{60, "", "Kontoführung {period}", bankCharge, []int{1, 3}, 3, 15, 0, 20},
		{20, "Wasserwerk Auental", "Abschlag Kd {number}", debit, []int{2}, 40, 110, 0, 0},
		{10, "Gartenhilfe Grün", "Gartenpflege", byHand, []int{-1}, 30, 80, 0, 0},
		{50, "Mara Beispiel", "Sparrate", standingOrder, monthly, 50, 800, 0, 0},
	}
	intervalNames = map[int]string{-1: "two-weekly", 0: "weekly", 1: "monthly", 2: "two-monthly", 3: "quarterly", 6: "half-yearly", 12: "yearly"}
)

func (h *household) signContracts() {
	payees := map[string]party{"Mara Beispiel": {name: "Mara Beispiel", iban: simulator.SavingsIBAN}}
	if h.hasCard {
		h.sign(offer{100, "Kartenservice", "Abrechnung {period}", debit, monthly, 300, 900, 70, 0}, h.newParty("Kartenservice"))
	}
	for _, o := range offers {
		if !h.chance(o.percent) {
			continue
		}
		p, known := payees[o.name]
		if !known {
			p = h.newParty(o.name)
		} else if h.chance(70) { // else one mandate covers both contracts
			p.mandate = h.newParty("").mandate
		}
		payees[o.name] = p
		h.sign(o, p)
	}
}

// sign books a contract's whole life, and what happens to it on the way.
func (h *household) sign(o offer, p party) {
	months, days := pick(h.Rand, o.months...), int(h.today.Sub(h.start).Hours()/24)
	c := contract{story: fmt.Sprintf("%s %q, bank %d:", o.name, o.purpose, h.bank), interval: intervalNames[months]}
	never := h.today.AddDate(9, 0, 0)
	// happens gives the day of an event, which may never come.
	happens := func(percent int, event string) time.Time {
		if !h.chance(percent) {
			return never
		}
		day := h.start.AddDate(0, 0, h.IntN(days))
		c.story += " " + event + " " + day.Format(time.DateOnly)
		return day
	}
	due := func(event *time.Time, day time.Time) bool {
		if day.Before(*event) {
			return false
		}
		*event = never
		return true
	}
	begins, ends := happens(25, "begins"), happens(18, "ends")
	if begins.Equal(never) {
		begins = h.start.AddDate(-1, 0, 0)
	}
	raises := []time.Time{happens(45, "raised"), happens(20, "raised")}
	missed, returned, newDay := happens(15, "missed"), happens(4, "returned"), happens(5, "new day")
	newName, newIBAN := happens(8, "renamed"), happens(8, "new IBAN")
	if h.chance(3) {
		newName = happens(100, "taken over")
		newIBAN = newName
	}

	price := int64(h.between(o.least, o.most)*100 + pick(h.Rand, 0, 0, 50, 90, 99))
	if o.least == o.most {
		price = int64(o.least * 100)
	}
	purpose := strings.ReplaceAll(o.purpose, "{number}", fmt.Sprint(h.between(1e5, 1e9)))
	dayOfMonth, direction := pick(h.Rand, 1, 1, 15, 28, 30, 31, h.between(1, 28), h.between(1, 28)), 1
	if o.way == credit {
		direction = -1
	}
	lateness := map[way]int{byHand: 6, byCard: 2, byWallet: 2, debit: pick(h.Rand, 0, 0, 0, 4)}[o.way]
	if months <= 0 {
		lateness = min(lateness, 2)
	}
	onCard := h.hasCard && o.way == byCard && h.chance(70)

	first := begins.AddDate(0, h.IntN(max(months, 1)), 0)
	for i := 0; ; i++ {
		day := first.AddDate(0, 0, 7*i*(1-months))
		if months > 0 {
			endOfMonth := simulator.Day(first.Year(), first.Month()+time.Month(i*months)+1, 0)
			if months == 1 && due(&newDay, endOfMonth) {
				dayOfMonth = (dayOfMonth+13)%28 + 1
			}
			day = endOfMonth.AddDate(0, 0, min(0, dayOfMonth-endOfMonth.Day()))
		}
		if o.way == credit && day.Month() == time.December && day.Day() > 22 { // pay comes before Christmas
			day = simulator.Day(day.Year(), time.December, 21)
		}
		if day = workday(day.AddDate(0, 0, h.IntN(lateness+1)), direction); day.After(ends) {
			break
		}
		if day.After(h.today) {
			c.next = day
			break
		}
		for r := range raises {
			if due(&raises[r], day) {
				price += price * int64(pick(h.Rand, h.between(2, 12), h.between(10, 35), -h.between(5, 20))) / 100
			}
		}
		if p.iban != simulator.SavingsIBAN && o.way != bankCharge && due(&newName, day) {
			p.name = pick(h.Rand, h.inventName()+" GmbH", strings.ToUpper(p.name)+" DEUTSCHLAND")
		}
		if p.iban != simulator.SavingsIBAN && due(&newIBAN, day) {
			p = h.newParty(p.name)
		}
		if months <= 1 && due(&missed, day) {
			continue
		}
		cents := price + price*int64(h.between(-o.sway*10, o.sway*10))/1000
		if h.chance(o.extras) {
			cents += price * int64(h.between(3, 90)) / 100
		}
		if o.way == debit && months > 0 && due(&returned, day) { // and collected again, with a fee
			h.book(day, -cents, o.way, p, h.fill(purpose, day), false)
			h.book(workday(day.AddDate(0, 0, 2), 1), cents, credit, p, "Rücklastschrift", false)
			h.book(workday(day.AddDate(0, 0, 12), 1), -cents-3_00, o.way, p, "Erneuter Einzug", false)
		} else {
			c.account = h.book(day, -cents, o.way, p, h.fill(purpose, day), onCard)
		}
		if !day.Before(h.start) {
			c.dates, c.name, c.cents = append(c.dates, day), p.name, -price
		}
	}
	if o.way == byWallet {
		c.name = wallet.name
	}
	if o.sway > 0 {
		c.cents = 0
	}
	h.contracts = append(h.contracts, c)
}
