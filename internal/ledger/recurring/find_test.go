package recurring

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

func day(text string) hibiscus.Date {
	d, err := hibiscus.ParseDate("20" + text)
	if err != nil {
		panic(err)
	}
	return d
}

// on repeats a booking on days such as 26-01-31. One like 26-01-31=-500 sets the cents from then on.
func on(days string, b Booking) (all []Booking) {
	for field := range strings.FieldsSeq(days) {
		date, cents, _ := strings.Cut(field, "=")
		_, _ = fmt.Sscan(cents, (*int64)(&b.Amount)) // none leaves the amount
		b.Date = day(date)
		all = append(all, b)
	}
	return all
}

func describe(found []Series) string {
	var all []string
	for _, s := range found {
		text := fmt.Sprint(len(s.Members), " ", s.Interval.Name, " ", s.Amount)
		if s.Varies {
			text += " varies"
		}
		if s.Previous != 0 {
			text += fmt.Sprint(" was ", s.Previous)
		}
		if s.Missed {
			text += " missed"
		}
		if s.Arrears != 0 {
			text += fmt.Sprint(" owes ", s.Arrears)
		}
		if s.Active {
			text += " next " + s.Next().Format("06-01-02")
		}
		all = append(all, text)
	}
	slices.Sort(all)
	return strings.Join(all, "; ")
}

func TestFind(t *testing.T) {
	debit := Booking{Amount: -10_00, Name: "verein", IBAN: "DE1", Purpose: "beitrag", DirectDebit: true}
	card := Booking{Amount: -10_00, Name: "laden", Card: true}
	with := func(b Booking, change func(*Booking)) Booking {
		change(&b)
		return b
	}
	const spring = "25-12-10 26-01-12 26-02-10 26-03-10"
	for name, c := range map[string]struct {
		bookings []Booking
		want     string
	}{
		"past Easter":        {on("25-11-03 25-12-03 26-01-05 26-02-03 26-03-03", debit), "5 monthly -10.00 next 26-04-07"},
		"the last bank day":  {on("25-10-31=300000 25-11-28 25-12-31 26-01-30 26-02-27", debit), "5 monthly 3000.00 next 26-03-31"},
		"the 31st, moved on": {on("25-10-31 25-12-01 25-12-31 26-02-02 26-03-02", debit), "5 monthly -10.00 next 26-03-31"},
		"weekly":             {on("26-02-16 26-02-23 26-03-02 26-03-09 26-03-16", debit), "5 weekly -10.00 next 26-03-23"},
		"two-weekly":         {on("26-01-16 26-01-30 26-02-13 26-02-27 26-03-13", debit), "5 two-weekly -10.00 next 26-03-27"},
		"two-monthly":        {on("25-10-15=-6400 25-12-15 26-02-16", debit), "3 two-monthly -64.00 next 26-04-15"},
		"the 1st and the 15th": {on("25-10-01 25-10-15 25-11-03 25-11-17 25-12-01 25-12-15 26-01-02 26-01-15 26-02-02 26-02-16 26-03-02 26-03-16", debit),
			"6 monthly -10.00 next 26-04-01; 6 monthly -10.00 next 26-04-15"},
		"two rents are missing":  {on("25-10-01=71000 25-11-03 25-12-01 26-01-02", debit), "4 monthly 710.00 owes 1420.00"},
		"a part of the rent":     {on("25-12-01=71000 26-01-02 26-02-02 26-03-02=40000", debit), "4 monthly 400.00 was 710.00 owes 310.00 next 26-04-01"},
		"the rest came later":    {on("25-11-03=71000 25-12-01 26-01-02=40000 26-01-19=31000 26-02-02=71000 26-03-02", debit), "5 monthly 710.00 next 26-04-01"},
		"a rent was left out":    {on("25-10-01=71000 25-11-03 25-12-01 26-02-02 26-03-02", debit), "5 monthly 710.00 owes 710.00 next 26-04-01"},
		"a tenant left long ago": {on("25-01-02=71000 25-02-03 25-03-03 25-04-01", debit), "4 monthly 710.00"},
		"quarterly":              {on("25-08-15 25-11-17 26-02-16", debit), "3 quarterly -10.00 next 26-05-15"},
		"half-yearly":            {on("25-07-01 26-01-02", debit), "2 half-yearly -10.00 next 26-07-01"},
		"yearly, and dearer":     {on("23-06-01 24-06-03=-1100 25-06-02=-1250", debit), "3 yearly -12.50 was -11.00 next 26-06-01"},
		"a new price":            {on(spring+"=-1300", debit), "4 monthly -13.00 was -10.00 next 26-04-10"},
		"a bonus":                {on("25-12-10=2000 26-01-12 26-02-10 26-03-10=4000", debit), "4 monthly 20.00 next 26-04-10"},
		"a bill that varies":     {on("25-11-10 25-12-10=-1400 26-01-12=-900 26-02-10=-1200 26-03-10=-3000", debit), "5 monthly -12.00 varies next 26-04-10"},
		"a missed month":         {on("25-10-10 25-11-10 26-01-12 26-02-10 26-03-10", debit), "5 monthly -10.00 next 26-04-10"},
		"the latest is missing":  {on("25-11-10 25-12-10 26-01-12 26-02-10", debit), "4 monthly -10.00 missed next 26-04-10"},
		"ended":                  {on("25-10-10 25-11-10 25-12-10 26-01-12", debit), "4 monthly -10.00"},
		"two contracts": {slices.Concat(on(spring, debit), on(spring, with(debit, func(b *Booking) { b.Amount = -25_00 }))),
			"4 monthly -10.00 next 26-04-10; 4 monthly -25.00 next 26-04-10"},
		"two that take turns": {on("24-01-02 24-07-01=-9000 25-01-02=-1000 25-07-01=-9000 26-01-02=-1000", debit),
			"2 yearly -90.00 next 26-07-01; 3 yearly -10.00 next 27-01-04"},
		"a new name and IBAN": {slices.Concat(on("25-09-10 25-10-10 25-11-10 25-12-10 26-01-12", debit),
			on("26-02-10 26-03-10", with(debit, func(b *Booking) { b.Name, b.IBAN = "sportbund", "DE2" }))), "7 monthly -10.00 next 26-04-10"},
		"a subscription by card":  {on(spring, card), "4 monthly -10.00 next 26-04-10"},
		"shopping every Saturday": {on("26-01-17 26-01-24=-8210 26-01-31=-6400 26-02-07=-7130 26-02-14=-9980 26-02-21=-5500 26-02-28=-8800 26-03-07=-7050 26-03-14=-9000", card), ""},
		"a haircut":               {on("25-08-05 25-09-09 25-10-21 25-11-18 26-01-06 26-02-10 26-03-17", card), ""},
		"twice":                   {on("26-02-10 26-03-10", debit), ""},
	} {
		if got := describe(Find(c.bookings, day("26-03-20"))); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestNoBookingIsInTwoSeries(t *testing.T) {
	found := 0
	for seed := range uint64(200) {
		random := rand.New(rand.NewPCG(seed, 1))
		bookings := make([]Booking, random.IntN(120))
		for i := range bookings {
			bookings[i] = Booking{
				Date: dateIn(12*2024+random.IntN(24), 1+random.IntN(3)), Amount: sepa.Amount(100 * (random.IntN(5) - 3)),
				Name: []string{"", "nord", "nord ost"}[random.IntN(3)], Mandate: fmt.Sprint(random.IntN(2)), DirectDebit: true,
			}
		}
		taken := map[int]bool{}
		for _, s := range Find(bookings, day("26-01-01")) {
			found++
			for i, member := range s.Members {
				if taken[member] || i > 0 && bookings[member].Date < bookings[s.Members[i-1]].Date || (bookings[member].Amount < 0) != (s.Amount < 0) {
					t.Fatalf("seed %d: booking %d is taken twice, out of order or of the other sign in %+v", seed, member, s)
				}
				taken[member] = true
			}
		}
	}
	if found < 100 {
		t.Errorf("only %d series were checked", found)
	}
}
