package bills_test

import (
	"cmp"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// The generator invents a household or a small firm, and knows the truth about each of its bills.
// It uses nothing of the package that it tests.

var newYear = day("2027-01-01")

func day(text string) hibiscus.Date {
	date, err := hibiscus.ParseDate(text)
	if err != nil {
		panic(err)
	}
	return date
}

// event is a booking of a payment by hand, or else a call that asks to pay bills.
type event struct {
	day     hibiscus.Date
	booking *hibiscus.Transaction
	call    []asked
}

type asked struct {
	hibiscus.Order
	kind string
	// repeated is true if the bill is paid already. shown is true if the two payments share the invoice's
	// number, or the amount and one of these: a shortened number, the period, or a span of 25 days.
	repeated, shown bool
}

type payee struct {
	name, customer string
	iban, second   sepa.IBAN
	format         string
	counter        int
	// lazy is true if the assistant gives the customer number as the reference.
	lazy bool
}

// debt is what is owed once.
type debt struct {
	kind, what string
	to         *payee
	day        hibiscus.Date
	amount     sepa.Amount
	number     string
	// periods are the spellings of its period.
	periods []string
}

// wording is a payment's text, and what it shows of its debt.
type wording struct {
	purpose, reference        string
	number, shortened, period bool
}

type world struct {
	*rand.Rand
	events []event
	// start is the day of the first booking. The assistant is asked from newYear on.
	start  hibiscus.Date
	byHand float64
	bank   int
	names  []string
}

func generate(seed uint64) []event {
	w := &world{Rand: rand.New(rand.NewPCG(seed, 21))}
	w.start, w.byHand, w.bank = newYear-hibiscus.Date(pick(w, 0, 90, 400, 400)), pick(w, 0.1, 0.3, 0.5), w.IntN(8)
	for _, trade := range strings.Fields("Elektro Autohaus Zahnarztpraxis Malerbetrieb Druckerei Spedition Gärtnerei Bürobedarf") {
		for _, name := range strings.Fields("Müller Schäfer Krause Öztürk Weiß Lindner Brandt Nowak Vogel Hartmann") {
			w.names = append(w.names, trade+" "+name+pick(w, "", " GmbH", " GmbH & Co. KG"))
		}
	}
	w.Shuffle(len(w.names), func(i, j int) { w.names[i], w.names[j] = w.names[j], w.names[i] })
	if seed%2 == 0 {
		w.household()
	} else {
		w.firm()
	}
	slices.SortStableFunc(w.events, func(a, b event) int { return cmp.Compare(a.day, b.day) })
	return w.events
}

func pick[T any](w *world, choices ...T) T { return choices[w.IntN(len(choices))] }

func (w *world) chance(p float64) bool { return w.Float64() < p }

func (w *world) days(from, to int) hibiscus.Date { return hibiscus.Date(from + w.IntN(to-from+1)) }

func (w *world) euros(from, to int) sepa.Amount { return sepa.Amount(from*100 + w.IntN((to-from)*100)) }

func (w *world) iban() sepa.IBAN {
	bank, account := 10_000_000+w.Int64N(8e7), 100_000+w.Int64N(2e9)
	check := 98 - ((bank*1e10+account)%97*1e6+131400)%97
	return sepa.IBAN(fmt.Sprintf("DE%02d%08d%010d", check, bank, account))
}

func (w *world) payee(name string) *payee {
	if name == "" {
		name, w.names = w.names[0], w.names[1:]
	}
	return &payee{
		name: name, iban: w.iban(), customer: fmt.Sprint(10_000 + w.IntN(pick(w, 80_000, 900_000_000))), lazy: w.chance(0.1),
		counter: pick(w, 1, 40, 700, 4000) + w.IntN(60),
		format: pick(w, "RE-YYYY-%03d", "YYYY/%03d", "YYYY-%d", "RE%05d", "R-%d", "77%05d", "804661%04d", "W-%04d",
			"%d/YY", "RGYY-%04d", "INV-%06d", "YYYY%04d", "AB-YY-%04d", "%d", "YY.%04d.K"),
	}
}

// months yields a day in every nth month.
func (w *world) months(step, dayOfMonth int, each func(hibiscus.Date, time.Time)) {
	for month := time.Date(2025, 10, 1, 12, 0, 0, 0, time.UTC); month.Year() < 2028; month = month.AddDate(0, step, 0) {
		each(hibiscus.DateOf(month)+hibiscus.Date(dayOfMonth-1)+w.days(-2, 2), month)
	}
}

func monthSpellings(t time.Time) []string {
	name := strings.Fields("Januar Februar März April Mai Juni Juli August September Oktober November Dezember")[t.Month()-1]
	short := string([]rune(name)[:3])
	return []string{t.Format("01/2006"), name + t.Format(" 2006"), t.Format("2006-01"), t.Format("1/06"), name, short + t.Format(". 06"), t.Format("01.2006"), short}
}

func quarterSpellings(t time.Time) []string {
	q, year := (int(t.Month())+2)/3, t.Year()
	return []string{fmt.Sprintf("Q%d/%d", q, year), fmt.Sprintf("%d. Quartal %d", q, year), fmt.Sprintf("%d-Q%d", year, q),
		fmt.Sprintf("Q%d", q), fmt.Sprintf("%s/%d", []string{"I", "II", "III", "IV"}[q-1], year), fmt.Sprintf("%d.Quart. %d", q, year%100)}
}

func (w *world) monthly(kind, what string, to *payee, dayOfMonth int, amount func() sepa.Amount) {
	w.months(1, dayOfMonth, func(d hibiscus.Date, t time.Time) {
		w.owe(debt{kind: kind, what: what, to: to, day: d, amount: amount(), periods: monthSpellings(t)})
	})
}

func fixed(amount sepa.Amount) func() sepa.Amount { return func() sepa.Amount { return amount } }

func (w *world) household() {
	landlord := w.payee("Hausverwaltung Sonnenhof")
	w.monthly("rent", "Miete", landlord, 1, fixed(w.euros(500, 1500)))
	w.monthly("service charges", "Nebenkosten", landlord, 3, fixed(w.euros(100, 300)))
	w.monthly("utility", "Abschlag Strom", w.payee("Stadtwerke Kassel"), 15, fixed(w.euros(50, 150)))
	town, tax := w.payee("Stadtkasse Kassel"), w.euros(60, 200)
	w.months(3, 15, func(d hibiscus.Date, t time.Time) {
		w.owe(debt{kind: "tax", what: "Grundsteuer", to: town, day: d, amount: tax, periods: quarterSpellings(t)})
	})
	for _, name := range []string{"Turnverein Jahn e.V.", "Eichenblatt Versicherung AG"} {
		to, fee := w.payee(name), w.euros(40, 400)
		w.months(12, 100+w.IntN(200), func(d hibiscus.Date, t time.Time) {
			w.owe(debt{kind: "yearly fee", what: "Beitrag", to: to, day: d, amount: fee, periods: []string{fmt.Sprint(t.Year() + 1)}})
		})
	}
	if w.chance(0.3) {
		w.twoChildren()
	}
	if w.chance(0.3) {
		w.cleaner()
	}
	for range 8 {
		w.invoices(w.payee(""), 150)
	}
}

func (w *world) firm() {
	w.monthly("rent", "Miete Büro", w.payee("Gewerbehof Nord GbR"), 1, fixed(w.euros(900, 3000)))
	for _, name := range []string{"Anna Müller", "Peter Müller", "Jörg Krause", "Elif Öztürk"}[:2+w.IntN(3)] {
		employee := w.payee(name)
		employee.customer = ""
		w.monthly("wage", pick(w, "Gehalt", "Lohn"), employee, 27, fixed(w.euros(1200, 3500)))
	}
	office := w.payee("Finanzamt Kassel")
	office.customer = fmt.Sprintf("026/%03d/%05d", w.IntN(1000), w.IntN(100_000))
	w.monthly("tax", "Lohnsteuer", office, 10, fixed(w.euros(400, 2000)))
	w.monthly("tax", "Umsatzsteuer", office, 10, func() sepa.Amount { return w.euros(300, 5000) })
	if w.chance(0.3) {
		w.cleaner()
	}
	for range 12 {
		w.invoices(w.payee(""), pick(w, 14, 30, 60, 120))
	}
}

// twoChildren owe one amount for one month. The school may number them, or know them by name alone.
func (w *world) twoChildren() {
	school, fee, numbered := w.payee("Grundschule am Park"), w.euros(40, 90), w.chance(0.7)
	w.months(1, 5, func(d hibiscus.Date, t time.Time) {
		var both []asked
		together, month := w.chance(0.9), monthSpellings(t)[w.IntN(3)]
		for i, child := range []string{"Lena", "Paul"} {
			order := hibiscus.Order{Name: school.name, IBAN: school.iban, Amount: fee, Purpose: "Essensgeld " + child + " " + month, EndToEndID: child + " " + month}
			if numbered {
				order.Purpose += fmt.Sprintf(" Kassenzeichen %s%d", school.customer, i)
			}
			if d < newYear {
				w.book(d, order)
			} else if both = append(both, asked{Order: order, kind: "two children"}); !together || i == 1 {
				w.events, both = append(w.events, event{day: d + hibiscus.Date(i)*w.days(0, 8), call: both}), nil
			}
		}
	})
}

func (w *world) cleaner() {
	to, wage, style := w.payee("Maria Nowak"), sepa.Amount(pick(w, 45_00, 60_00)), w.IntN(5)
	to.customer = ""
	for d := day("2025-10-03"); d < newYear+365; d += 7 {
		t, _ := time.Parse(time.DateOnly, d.String())
		year, week := t.ISOWeek()
		periods := []string{fmt.Sprintf("KW %d", week), fmt.Sprintf("KW%02d/%d", week, year), fmt.Sprintf("Woche %d", week)}
		switch style {
		case 0:
			periods = nil
		case 1, 2:
			periods = []string{d.Format("02.01.2006"), d.String(), d.Format("2.1."), d.Format("02.01.06")}
		}
		if !w.chance(0.08) {
			w.owe(debt{kind: "cleaner", what: "Putzen", to: to, day: d + pick[hibiscus.Date](w, 0, 0, 0, 1), amount: wage, periods: periods})
		}
	}
}

func (w *world) invoice(to *payee, d hibiscus.Date, amount sepa.Amount) debt {
	to.counter += 1 + w.IntN(9)
	number := strings.NewReplacer("YYYY", d.Format("2006"), "YY", d.Format("06")).Replace(fmt.Sprintf(to.format, to.counter))
	return debt{kind: "invoice", what: pick(w, "Reparatur", "Lieferung", "Wartung", "Material"), to: to, day: d, amount: amount, number: number}
}

func (w *world) invoices(to *payee, every int) {
	flat, moves := w.chance(0.2), w.chance(0.03)
	if w.chance(0.1) {
		to.second = w.iban()
	}
	price, moveDay := w.euros(20, 900), newYear+w.days(0, 364)
	for d := w.start + w.days(0, every); d < newYear+365; d += w.days(every/2, every*3/2) {
		if !flat {
			price = w.euros(20, 2500)
		}
		bill := w.invoice(to, d, price)
		if moves && d >= moveDay {
			to.iban, moves, bill.kind = w.iban(), false, "changed IBAN"
		}
		switch share := w.Float64(); {
		case share < 0.005:
			for i := range 2 {
				part := bill
				part.kind, part.what, part.day, part.amount = "instalment", fmt.Sprintf("%d. Rate", i+1), d+hibiscus.Date(30*i), price/2
				w.owe(part)
			}
		case share < 0.05:
			rest := bill
			bill.what, bill.amount = "abzgl. 2% Skonto", price*98/100
			rest.kind, rest.what, rest.day, rest.amount = "rest of a discount", "Restbetrag", d+w.days(10, 30), price-bill.amount
			if w.owe(bill); w.chance(0.1) {
				w.owe(rest)
			}
		case share < 0.09:
			w.threeAtOnce(bill, w.invoice(to, d, w.euros(20, 900)), w.invoice(to, d, w.euros(20, 900)))
		default:
			w.owe(bill)
		}
	}
}

// threeAtOnce pays three invoices by hand in one transfer. Later one of them is asked for.
func (w *world) threeAtOnce(three ...debt) {
	first, sum := three[0], three[0].amount
	separator, abridged := pick(w, ", ", " ", "+", ",", " u. ", "/"), w.chance(0.4)
	purpose := pick(w, "RE ", "Rechnungen ", "Rg. ", "") + first.number
	for _, next := range three[1:] {
		number, cut := next.number, len(next.number)-3
		if abridged && separator != " " && cut > 1 && strings.HasPrefix(first.number, number[:cut]) && strings.Trim(number[cut:], "0123456789") == "" {
			number = number[cut:]
		}
		purpose, sum = purpose+separator+number, sum+next.amount
	}
	w.book(first.day, hibiscus.Order{Name: first.to.name, IBAN: first.to.iban, Amount: sum, Purpose: purpose})
	again := pick(w, three...)
	again.kind = "one of three"
	w.repeat(again, wording{number: true})
}

// owe has a debt paid, by hand or by the assistant, and sometimes asked for again.
func (w *world) owe(d debt) {
	text := w.asAssistant(d)
	if d.day < newYear || w.chance(w.byHand) {
		text = w.asTyped(d)
		name := pick(w, d.to.name, d.to.name, strings.TrimSuffix(d.to.name, " GmbH"))
		w.book(d.day, hibiscus.Order{Name: name, IBAN: d.to.iban, Amount: d.amount, Purpose: text.purpose})
	} else {
		w.events = append(w.events, event{day: d.day, call: []asked{{Order: d.order(text), kind: d.kind}}})
	}
	if w.chance(0.15) {
		w.repeat(d, text)
	}
}

func (d debt) order(text wording) hibiscus.Order {
	return hibiscus.Order{Name: d.to.name, IBAN: d.to.iban, Amount: d.amount, Purpose: text.purpose, EndToEndID: text.reference}
}

func (w *world) repeat(d debt, paid wording) {
	after, text := pick(w, w.days(0, 3), w.days(4, 25), w.days(26, 90)), w.asAssistant(d)
	order, kind := d.order(text), d.kind
	if d.number != "" && after > 14 && w.chance(0.5) {
		kind, order.Amount = "reminder", order.Amount+pick[sepa.Amount](w, 0, 2_50, 5_00)
		order.Purpose = pick(w, "Mahnung zu RE ", "1. Mahnung Rechnung Nr. ", "Zahlungserinnerung ") + d.number + pick(w, "", " inkl. 5,00 EUR Gebühr", " vom "+d.day.Format("02.01.2006"))
		order.EndToEndID = pick(w, d.number, fmt.Sprint("M-", 5000+w.IntN(4000)))
	}
	if d.to.second != "" && w.chance(0.5) {
		order.IBAN = d.to.second
	}
	shown := paid.number || order.Amount == d.amount && (paid.shortened || paid.period || after <= 25)
	if d.day >= w.start && d.day+after >= newYear {
		w.events = append(w.events, event{day: d.day + after, call: []asked{{order, kind, true, shown}}})
	}
}

func (w *world) customerNumber(d debt) string {
	if d.to.customer == "" {
		return ""
	}
	if strings.Contains(d.to.customer, "/") {
		return pick(w, " St.-Nr. ", " Steuernummer ", " StNr ", " ") + d.to.customer
	}
	return pick(w, " Kd-Nr. ", " Kundennummer ", " Kd ", " Vertragskonto ", " KdNr.", " ") + d.to.customer
}

func (w *world) asAssistant(d debt) wording {
	text := wording{purpose: d.what, number: d.number != "", period: d.periods != nil}
	if text.number {
		text.reference = pick(w, d.number, d.number, d.number, d.number, "Re-Nr. "+d.number, "")
		text.purpose = pick(w, "Rechnung ", "Rechnung Nr. ", "Rechnungsnummer: ", d.what+" RE ", "") + d.number + pick(w, "", "", " vom "+(d.day-7).Format("02.01.2006"), " "+d.what)
	} else if text.period {
		text.reference = d.periods[w.IntN(min(3, len(d.periods)))]
		text.purpose += " " + d.periods[w.IntN(min(3, len(d.periods)))]
	}
	if d.to.lazy && d.to.customer != "" {
		text.reference = d.to.customer
	}
	if w.chance(0.6) {
		text.purpose += w.customerNumber(d)
	}
	return text
}

func (w *world) asTyped(d debt) wording {
	text := wording{purpose: d.what}
	switch {
	case w.chance(0.12):
	case d.number != "":
		number := strings.TrimLeft(d.number, "REGINV-")
		text.number = true
		switch w.IntN(8) {
		case 0:
			number = strings.NewReplacer("-", "", "/", "", ".", "").Replace(number)
		case 1:
			number = strings.NewReplacer("-", " ", "/", " ").Replace(number)
		case 2:
			number = strings.NewReplacer("-", "/", "/", "-").Replace(number)
		case 3:
			number = strings.TrimLeft(strings.NewReplacer("-00", "-", "-0", "-", "/0", "/").Replace(number), "0")
		case 4:
			if len(number) == 10 && strings.Trim(number, "0123456789") == "" {
				number = number[:3] + " " + number[3:6] + " " + number[6:]
			} else if tail := number[strings.LastIndex(number, "-")+1:]; tail != number && len(tail) >= 3 {
				number, text.number, text.shortened = tail, false, true
			}
		default:
			number = d.number
		}
		text.purpose = pick(w, "Rechnung ", "Re. ", "RG ", "Rg.-Nr. ", "ReNr ", "Rechn.Nr.", "Nr. ", "", d.what+" ") + number + pick(w, "", "", " danke", " v. "+(d.day-7).Format("2.1."))
	case d.periods != nil:
		text.purpose, text.period = d.what+" "+pick(w, d.periods...), true
	}
	if w.chance(0.3) {
		text.purpose += w.customerNumber(d)
	}
	text.purpose = pick(w, text.purpose, text.purpose, strings.ToLower(text.purpose))
	return text
}

// book shows a payment as this world's bank does.
func (w *world) book(d hibiscus.Date, o hibiscus.Order) {
	t := hibiscus.Transaction{Account: 1, Date: d, Amount: -o.Amount, Name: o.Name, IBAN: o.IBAN, Purpose: o.Purpose}
	switch w.bank {
	case 0:
		capitals := strings.NewReplacer("Ä", "AE", "Ö", "OE", "Ü", "UE", "ß", "SS", "&", "+")
		t.Name, t.Purpose = capitals.Replace(strings.ToUpper(t.Name)), capitals.Replace(strings.ToUpper(t.Purpose))
		t.Name = t.Name[:min(len(t.Name), 27)]
	case 1:
		t.IBAN, t.BankCode = sepa.IBAN(strings.TrimLeft(string(o.IBAN[12:]), "0")), string(o.IBAN[4:12])
	case 2:
		t.Name, t.IBAN, t.Purpose = "", "", o.Name+" "+o.Purpose+" IBAN: "+o.IBAN.Grouped()
	case 3:
		t.Purpose += fmt.Sprintf(" DATUM %s, %02d.%02d UHR", d.Format("02.01.2006"), w.IntN(24), w.IntN(60))
	case 4:
		t.EndToEndID = fmt.Sprintf("ZV%016d", w.Int64N(1e15))
	}
	if d >= w.start {
		w.events = append(w.events, event{day: d, booking: &t})
	}
}
