package ledger

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// everyMonth repeats a booking on a day of the months from January to May.
func everyMonth(day int, b booking) (all []booking) {
	for month := time.January; month <= time.May; month++ {
		b.Date = simulator.Day(2026, month, day)
		all = append(all, b)
	}
	return all
}

var (
	rent    = booking{Cents: -1000_00, Name: simulator.LandlordName, IBAN: simulator.LandlordIBAN, Purpose: []string{"Miete"}}
	power   = booking{Cents: -80_00, Name: "Stadtwerke", IBAN: simulator.IBAN(2003), Kind: "Lastschrift"}
	salary  = booking{Cents: 2000_00, Name: "Nordlicht", IBAN: simulator.IBAN(3001)}
	saving  = booking{Cents: -100_00, Name: "Mara Beispiel", IBAN: simulator.SavingsIBAN}
	savedUp = booking{Cents: 100_00, Name: "Mara Beispiel", IBAN: simulator.CheckingIBAN, AccountID: "2"}
)

// openHousehold has 1,200 euros on 15 June, and its payments come from the 22nd on: the 20th is a Saturday.
func openHousehold(t *testing.T, more ...booking) (Ledger, *simulator.Simulator) {
	l, sim := open(t, slices.Concat(everyMonth(20, rent), everyMonth(22, power), everyMonth(24, saving), everyMonth(24, savedUp), everyMonth(28, salary), more)...)
	accounts := sim.Accounts()
	accounts[0].Balance, accounts[0].BalanceDate, accounts[1].BalanceDate = 1200_00, today, today
	sim.SetAccounts(accounts)
	l.Client = &policy.Client{Scopes: []policy.Scope{policy.Transactions, policy.Balance}}
	return l, sim
}

func paymentsOf(o AccountOutlook) string {
	var all []string
	for _, p := range o.Payments {
		all = append(all, strings.TrimSpace(fmt.Sprint(p.Date.Format("2.1."), " ", p.Amount, " ", p.Source)))
	}
	return strings.Join(all, ", ")
}

func TestTheOutlook(t *testing.T) {
	l, _ := openHousehold(t)
	got := must(l.Recurring(t.Context(), 0, 0))
	const wantRent = `{"counterparty":"Hausverwaltung Sörgel","iban":"DE10999500000000002002","account_id":"1","purpose":"Miete","interval":"monthly",` +
		`"amount":"-1000.00","count":5,"last_date":"2026-05-20","next_date":"2026-06-22","per_year":"-12000.00","direct_debit":false,"active":true}`
	if got.Count != 5 || asJSON(got.Recurring[1]) != wantRent || !strings.Contains(got.Outlook.Note, "without everyday spending") {
		t.Errorf("got %s", asJSON(got))
	}
	o := got.Outlook.Accounts[0]
	if paymentsOf(o) != "22.6. -1000.00, 22.6. -80.00, 24.6. -100.00, 28.6. 2000.00, 20.7. -1000.00" ||
		fmt.Sprint(o.Lowest, o.LowestDate, o.Last, o.IncomePerYear, o.ExpensesPerYear) != "20.00 2026-06-24 1020.00 24000.00 -12960.00" {
		t.Errorf("got %s", asJSON(o))
	}
	for _, until := range []hibiscus.Date{l.Today - 1, l.Today + MaxOutlookDays + 1} {
		wantError(t, errorOf(l.Recurring(t.Context(), 0, until)), "must be from today (2026-06-15) to 2027-06-16")
	}
}

func TestNoPaymentCountsTwice(t *testing.T) {
	june := func(day int) time.Time { return simulator.Day(2026, 6, day) }
	order := func(b booking, cents int64, day int) simulator.Order {
		return simulator.Order{AccountID: "1", Name: b.Name, IBAN: b.IBAN, Cents: cents, Due: june(day)}
	}
	anna := booking{Name: simulator.AnnaName, IBAN: simulator.AnnaIBAN, Cents: -50_00, Date: june(12)}
	sent := func(o simulator.Order) simulator.Order {
		o.Executed = true
		return o
	}
	const usual = "22.6. -1000.00, 22.6. -80.00, 24.6. -100.00"
	for name, c := range map[string]struct {
		orders   []simulator.Order
		bookings []booking
		want     string
	}{
		"an order for the rent":      {[]simulator.Order{order(rent, 1000_00, 18)}, nil, "18.6. -1000.00 order, 22.6. -80.00, 24.6. -100.00"},
		"at a new price, after it":   {[]simulator.Order{order(rent, 1050_00, 27)}, nil, "22.6. -80.00, 24.6. -100.00"},
		"two orders for it":          {[]simulator.Order{order(rent, 1000_00, 18), order(rent, 1000_00, 19)}, nil, "18.6. -1000.00 order, 19.6. -1000.00 order, 22.6. -80.00, 24.6. -100.00"},
		"another bill of that payee": {[]simulator.Order{order(rent, 200_00, 25)}, nil, usual + ", 25.6. -200.00 order"},
		"beside a direct debit":      {[]simulator.Order{order(power, 75_00, 25)}, nil, usual + ", 25.6. -75.00 order"},
		"overdue":                    {[]simulator.Order{order(anna, 50_00, 1)}, nil, "15.6. -50.00 order, " + usual},
		"unsent, but booked":         {[]simulator.Order{order(anna, 50_00, 11)}, []booking{anna}, usual},
		"booked for a sent one":      {[]simulator.Order{order(anna, 50_00, 11), sent(order(anna, 50_00, 11))}, []booking{anna}, "15.6. -50.00 order, " + usual},
		"sent before the last sync":  {[]simulator.Order{sent(order(anna, 50_00, 11))}, nil, usual},
		"scheduled at the bank":      {[]simulator.Order{sent(order(anna, 50_00, 25))}, nil, usual + ", 25.6. -50.00 order"},
	} {
		l, sim := openHousehold(t, c.bookings...)
		sim.AddOrders(c.orders...)
		if got := paymentsOf(must(l.Recurring(t.Context(), 1, day("2026-06-26"))).Outlook.Accounts[0]); got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}

	l, sim := openHousehold(t)
	sim.AddOrders(order(saving, 100_00, 23))
	sim.AddBatch(simulator.Batch{AccountID: "1", Due: june(16), Entries: []simulator.Order{order(rent, 1000_00, 16)}})
	accounts := must(l.Recurring(t.Context(), 0, day("2026-06-26"))).Outlook.Accounts
	if got := paymentsOf(accounts[0]) + "; " + paymentsOf(accounts[1]); got != "16.6. -1000.00 order, 22.6. -80.00, 23.6. -100.00 order; 23.6. 100.00 order" {
		t.Errorf("a batch and an own transfer give %s", got)
	}
	sim.Share("sepaueberweisung", false)
	if got := must(l.Recurring(t.Context(), 0, 0)); got.Count != 5 || !strings.Contains(got.Outlook.Note, "Orders are left out") {
		t.Errorf("got %s", asJSON(got))
	}
}

func TestAPendingPaymentOfASeriesIsStillToCome(t *testing.T) {
	l, sim := open(t)
	now := sim.Today()
	l.Today = hibiscus.DateOf(now)
	for week := range 6 {
		sim.AddTransactions(booking{Date: now.AddDate(0, 0, -7*week), Cents: -30_00, Name: "Gemüsekiste", Pending: week == 0})
	}
	if got, want := paymentsOf(must(l.Recurring(t.Context(), 1, l.Today+1)).Outlook.Accounts[0]), l.Today.Format("2.1.")+" -30.00 pending"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheOutlookDoesNotCountOnIncomeThatHasFailedToCome(t *testing.T) {
	l, _ := openHousehold(t, slices.Concat(everyMonth(2, booking{Cents: 300_00, Name: "Untermieter"}), everyMonth(2, booking{Cents: -9_00, Name: "Zeitung"}))...)
	got := must(l.Recurring(t.Context(), 1, 0))
	if payments := paymentsOf(got.Outlook.Accounts[0]); !got.Recurring[2].Missed || strings.Contains(payments, "300.00") || !strings.Contains(payments, "2.7. -9.00") {
		t.Errorf("got %s", asJSON(got))
	}
}

func TestRecurringKeepsToTheClientsRights(t *testing.T) {
	l, sim := openHousehold(t, everyMonth(25, booking{AccountID: "2", Cents: -5_00, Name: "Geheim"})...)
	sim.AddOrders(
		simulator.Order{AccountID: "2", Name: "Geheim", IBAN: simulator.CheckingIBAN, Cents: 7_77, Due: today},
		simulator.Order{AccountID: "1", Name: "Auf " + simulator.SavingsIBAN, IBAN: simulator.SavingsIBAN, Cents: 1_00, Due: today},
	)
	l.Client = &policy.Client{AccountIDs: []hibiscus.ID{1}, Scopes: []policy.Scope{policy.Transactions}}
	got := must(l.Recurring(t.Context(), 0, 0))
	if o := got.Outlook.Accounts; got.Count != 4 || len(o) != 1 || o[0].Change != -181_00 || !strings.Contains(got.Outlook.Note, "scope balance") {
		t.Errorf("got %s", asJSON(got))
	}
	for _, secret := range []string{"Geheim", "1002", "Tagesgeld", "7.77", `balance":"`} {
		if strings.Contains(asJSON(got), secret) {
			t.Errorf("%s is in %s", secret, asJSON(got))
		}
	}
	wantError(t, errorOf(l.Recurring(t.Context(), 2, 0)), "No matching Hibiscus account")
}

func TestRecurringStaysSmallAndReadsThreeYears(t *testing.T) {
	var many []booking
	for i := range 150 {
		name := fmt.Sprintf("%c%c%s\u202e", 'a'+i/26, 'a'+i%26, strings.Repeat("x<", 50))
		many = append(many, everyMonth(16+i%12, booking{Cents: int64(-1_00 - i), Name: name, IBAN: simulator.IBAN(5000 + i), Purpose: []string{name}})...)
	}
	l, sim := openHousehold(t, append(many, booking{Date: today.AddDate(0, -39, 0)})...)
	got := must(l.Recurring(t.Context(), 1, l.Today+MaxOutlookDays))
	if size := len(asJSON(got)); size > maxRecurring || got.Count != 154 || !strings.Contains(got.Note, "Not listed") || strings.Contains(asJSON(got), "\u202e") {
		t.Errorf("%d bytes, count %d, note %q", size, got.Count, got.Note)
	}
	o := got.Outlook.Accounts[0]
	if o.Unlisted < 1000 || !slices.ContainsFunc(o.Payments, func(p Payment) bool { return *p.Balance == *o.Lowest }) {
		t.Errorf("the lowest balance %s is not in %s", o.Lowest, asJSON(o))
	}
	if read, want := sim.Stats().Rows, len(sim.Accounts())+len(many)+20; read != want {
		t.Errorf("read %d rows, want %d", read, want)
	}
}

func TestAnotherTaxIsNotTheMonthlyOne(t *testing.T) {
	var vat []booking
	for i, b := range everyMonth(18, booking{Name: "Finanzamt", IBAN: simulator.IBAN(7)}) {
		b.Cents, b.Purpose = int64(-800_00-i*i*10_00), []string{fmt.Sprintf("StNr 026/123/45678 USt-Vorauszahlung %02d/2026", i+1)}
		vat = append(vat, b)
	}
	for purpose, want := range map[string]string{
		"StNr 026/123/45678 ESt-Vorauszahlung II/2026": "16.6. -900.00 order, 18.6. -840.00",
		"USt 06/2026": "16.6. -900.00 order",
	} {
		l, sim := openHousehold(t, vat...)
		sim.AddOrder(simulator.Order{Name: "Finanzamt", IBAN: simulator.IBAN(7), Cents: 900_00, Purpose: purpose, Due: today.AddDate(0, 0, 1)})
		if got := paymentsOf(must(l.Recurring(t.Context(), 1, day("2026-06-19"))).Outlook.Accounts[0]); got != want {
			t.Errorf("%s: got %s, want %s", purpose, got, want)
		}
	}
}

func TestAHeldOrderIsNoComingPayment(t *testing.T) {
	l, sim := openHousehold(t)
	sim.AddOrder(simulator.Order{Name: rent.Name, IBAN: rent.IBAN, Cents: 1000_00, Due: simulator.Day(2199, 12, 31)})
	for _, o := range []struct {
		state    orders.State
		account  string
		executed bool
	}{{orders.Waiting, "1", false}, {orders.Waiting, "2", false}, {orders.Closed, "1", false}, {orders.Held, "1", true}} {
		marker := orders.NewMarker(1, o.state, 0, l.Today).String()
		sim.AddOrder(simulator.Order{AccountID: o.account, Name: "Maler", IBAN: simulator.IBAN(7), Cents: 50_00, Due: simulator.Day(2199, 12, 31), PmtInfID: marker, Executed: o.executed})
	}
	got := must(l.Recurring(t.Context(), 1, day("2026-06-22"))).Outlook
	if paymentsOf(got.Accounts[0]) != "22.6. -1000.00, 22.6. -80.00" || !strings.HasSuffix(got.Note, "account 1, because they are held or wait for approval: 2 orders, together -1050.00.") {
		t.Errorf("got %s", asJSON(got))
	}
}

func TestATenantWhoIsBehindMayBeInArrears(t *testing.T) {
	l, _ := openHousehold(t, everyMonth(3, booking{Cents: 710_00, Name: "Mieter"})[:4]...)
	got := must(l.Recurring(t.Context(), 1, 0)).Recurring
	if tenant := got[2]; tenant.Arrears != 1420_00 || tenant.Note != arrearsNote || strings.Count(asJSON(got), `"arrears"`) != 1 {
		t.Errorf("got %s", asJSON(got))
	}
}
