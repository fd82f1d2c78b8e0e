package ledger

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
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
		{Name: "Anna Lindqvist privat", IBAN: iban},
		{Name: "Cafe 'Lodz'", IBAN: iban, BIC: "MUSTDEM0XXX"},
		{Name: strings.Repeat("Über EUR ", 7) + "Über EU", IBAN: iban},
	}
	if got.Count != 3 || !slices.Equal(got.Payees, want) || !strings.Contains(got.Note, "cannot be used in a transfer: 3.") {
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
		for _, payee := range must(l.Payees(t.Context(), text)).Payees {
			names = append(names, payee.Name)
		}
		if strings.Join(names, ", ") != want {
			t.Errorf("%q finds %q, want %q", text, names, want)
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
