package ledger

import (
	"fmt"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestPayeesAreAsATransferTakesThem(t *testing.T) {
	l, sim := open(t)
	const iban = simulator.AnnaIBAN
	sim.SetAddresses([]simulator.Address{
		{Name: "Café „Łódź“", IBAN: strings.ToLower(sepa.IBAN(iban).Grouped()), BIC: "mustdem0xxx"},
		{Name: "Anna 😀 Lind\u200bqvist_privat", IBAN: iban, BIC: "unbekannt"},
		{Name: strings.Repeat("Über € ", 20), IBAN: iban},
		{Name: "Ohne IBAN"}, {Name: "Zahlendreher", IBAN: iban[:20] + "10"}, {Name: "Анна", IBAN: iban},
	})
	got := must(l.Payees(t.Context(), ""))
	want := []Payee{
		{Name: "Anna Lindqvist privat", IBAN: iban, Source: fromBook},
		{Name: "Cafe 'Lodz'", IBAN: iban, BIC: "MUSTDEM0XXX", Source: fromBook},
		{Name: strings.Repeat("Über EUR ", 7) + "Über EU", IBAN: iban, Source: fromBook},
	}
	if got.Count != 3 || asJSON(got.Payees) != asJSON(want) || !strings.Contains(got.Note, "cannot be used in a transfer: 3.") {
		t.Errorf("got %s", asJSON(got))
	}
	for _, payee := range got.Payees {
		if name, err := sepa.Text(payee.Name, sepa.MaxName); name != payee.Name {
			t.Errorf("a transfer makes %q of %q: %v", name, payee.Name, err)
		}
	}
}

func TestPayeesAreFoundByText(t *testing.T) {
	l, _ := open(t)
	for text, want := range map[string]string{
		"ANNA": simulator.AnnaName, "de37 9995": simulator.AnnaName, "freunde": simulator.AnnaName,
		"soergel": simulator.LandlordName, "vermieter": simulator.LandlordName, "_": "", "%": "", simulator.SavingsIBAN: "",
	} {
		var names []string
		got := must(l.Payees(t.Context(), text))
		for _, payee := range got.Payees {
			names = append(names, payee.Name)
		}
		if strings.Join(names, ", ") != want || (got.Note == noPayeeNote) != (want == "") {
			t.Errorf("%q finds %q, want %q; the note is %q", text, names, want, got.Note)
		}
	}
}

func TestALongAddressBookSaysThatThereIsMore(t *testing.T) {
	l, sim := open(t)
	var addresses []simulator.Address
	for i := range 120 {
		addresses = append(addresses, simulator.Address{Name: fmt.Sprint("Laden ", i), IBAN: simulator.IBAN(5000 + i), Comment: strings.Repeat("Notiz ", 150)})
	}
	sim.SetAddresses(addresses)
	got := must(l.Payees(t.Context(), ""))
	if size := len(asJSON(got)); got.Count != 120 || len(got.Payees) != maxPayees || !strings.Contains(got.Note, "first 50 of 120") || size > 16_000 {
		t.Errorf("count %d, %d listed in %d bytes, note %q", got.Count, len(got.Payees), size, got.Note)
	}
}

func TestPayeesComeFromTheHistoryToo(t *testing.T) {
	paid := func(daysAgo int, cents int64, name string, account int) booking {
		return booking{Date: today.AddDate(0, 0, -daysAgo), Cents: -cents, Name: name, IBAN: simulator.IBAN(account)}
	}
	as := func(kind string, b booking) booking {
		b.Kind = kind
		return b
	}
	l, sim := open(t,
		paid(300, 1_00, "MALERBETRIEB KLECKS", 1), paid(30, 480_00, "Klecks & SÃ¶hne", 1),
		paid(200, 5_00, "Holz Huber", 2), paid(20, 6_00, "Holz Huber GmbH", 3), paid(2000, 7_00, "Dach Decker", 4),
		paid(9, 8_00, "Umzug", 5), as("Rücküberweisung", paid(7, -8_00, "Umzug", 5)), paid(3, 9_00, "LINDQVIST A.", 2001),
		paid(1, -1, "Mieter", 6), as("Lastschrift", paid(1, 1, "Holz Huber", 7)), as("Kartenzahlung", paid(1, 1, "Kiosk", 8)),
		as("Rücklastschrift", paid(1, 1, "Mitglied", 9)), paid(1, 1, "Sparen", 1002), paid(1, 1, "Entgelt", 1001),
	)
	sim.AddOrder(simulator.Order{Name: "Gestern", IBAN: simulator.IBAN(10), Cents: 3_00, Due: today.AddDate(0, 0, -1), Executed: true})
	sim.AddOrder(simulator.Order{Name: "Offen", IBAN: simulator.IBAN(11), Cents: 3_00, Due: today})
	sim.AddBatch(simulator.Batch{Due: today, Executed: true, Entries: []simulator.Order{{Name: "Lisa Lohn", IBAN: simulator.IBAN(12), Cents: 2_00}}})
	changed := func(account int, on string) string {
		return " The IBAN changed, or there are two: this name was also paid at " + simulator.IBAN(account) + ", last on " + on + ". Ask the user which one is meant."
	}
	for text, want := range map[string]string{
		"Malerbetrieb": "Klecks & Söhne history 2026-05-16 480.00",
		"huber":        "Holz Huber GmbH history 2026-05-26 6.00" + changed(2, "2025-11-27") + "; Holz Huber history 2025-11-27 5.00" + changed(3, "2026-05-26"),
		"Decker":       "Dach Decker history 2020-12-23 7.00",
		"Umzug":        "Umzug history 2026-06-06 8.00 The last transfer to this IBAN came back: ask the user whether it is still right.",
		"Lindqvist":    "Anna Lindqvist addressbook 2026-06-12 9.00",
		"Lohn":         "Lisa Lohn history 2026-06-15 2.00",
		"Gestern":      "Gestern history 2026-06-14 3.00",
		"Mieter Kiosk": "", "Kiosk": "", "Mitglied": "", "Sparen": "", "Entgelt": "", "Offen": "", simulator.IBAN(6): "",
	} {
		var got []string
		for _, p := range must(l.Payees(t.Context(), text)).Payees {
			got = append(got, strings.TrimSpace(fmt.Sprint(p.Name, " ", p.Source, " ", p.LastPaid, " ", p.LastAmount, " ", p.Note)))
		}
		if strings.Join(got, "; ") != want {
			t.Errorf("%q finds %q, want %q", text, got, want)
		}
	}

	for service, text := range map[string]string{"address": "Klecks", "umsatz": "Anna"} {
		sim.Share(service, false)
		if got := must(l.Payees(t.Context(), text)); got.Count != 1 || !strings.Contains(got.Note, service+".shared=true") {
			t.Errorf("without %s: %s", service, asJSON(got))
		}
		sim.Share(service, true)
	}
}

func TestAClientWithAccountsSeesNoCommentAndNoHiddenPayee(t *testing.T) {
	l, sim := open(t, booking{Cents: -1, Name: "Geheim", IBAN: simulator.IBAN(7), AccountID: "2"}, booking{Cents: -1, Name: "Anna", IBAN: simulator.AnnaIBAN, AccountID: "2"})
	sim.AddOrder(simulator.Order{AccountID: "2", Name: "Geheim", IBAN: simulator.IBAN(8), Cents: 1, Due: today, Executed: true})
	l.Client = &policy.Client{AccountIDs: []hibiscus.ID{1}}
	all := asJSON(must(l.Payees(t.Context(), "")))
	if strings.Contains(all, "comment") || strings.Contains(all, "Geheim") || strings.Contains(all, "last_paid") || must(l.Payees(t.Context(), "Nachbar")).Count > 0 {
		t.Errorf("got %s", all)
	}
}

func TestAKnownPayeeIsFoundWithoutReadingTheLedger(t *testing.T) {
	l, sim := open(t, append(simulator.ManyTransactions(2000, today), booking{Cents: -1, Name: "MUELLER DACHBAU", IBAN: simulator.IBAN(7)})...)
	if got := must(l.Payees(t.Context(), "Müller")); got.Count != 1 || sim.Stats().Rows > 30 {
		t.Errorf("got %s from %d rows", asJSON(got), sim.Stats().Rows)
	}
}
