package doctor

import (
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/cli/settings"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestBatchesAndOrdersAtTheBankAreAmongWhatASyncSends(t *testing.T) {
	for _, hidden := range []string{"", "service", "REST"} {
		s := newSetUp(t, true)
		s.env[settings.EnvScopes] = "balance"
		s.SetTransferOption(simulator.CheckingID, true)
		bill := simulator.Order{Name: simulator.AnnaName, IBAN: simulator.AnnaIBAN, Cents: 47_11, Purpose: "Miete"}
		s.AddBatch(simulator.Batch{Due: s.Today().AddDate(0, 0, 3), Entries: []simulator.Order{bill}})
		s.AddBatch(simulator.Batch{Due: s.Today().AddDate(0, 0, -3), Executed: true, Entries: []simulator.Order{bill}})
		s.expect(t.Context(), t, "ok overdue orders: None")

		s.AddBatch(simulator.Batch{Due: s.Today().AddDate(0, 0, -1), Entries: []simulator.Order{bill}})
		bill.AtBank, bill.Due = true, s.Today().AddDate(0, 1, 0)
		s.AddOrder(bill)
		s.Share("sepasammelueberweisung", hidden != "service")
		s.HideREST(hidden == "REST")
		want := []string{"warn overdue orders: Batches that are due and unsent: 1. A sync sends those too. Unsent orders that the bank is to schedule: 1."}
		if hidden == "REST" {
			want = append(want, "skip version: proxy")
		}
		s.expect(t.Context(), t, want...)
	}
}

func TestAnAccountInDollars(t *testing.T) {
	s := newSetUp(t, true)
	s.AddAccounts(simulator.DollarAccount())
	s.expect(t.Context(), t, "warn accounts: Not in euros, so payments from them are refused: the ids ["+simulator.DollarAccount().ID+"]")
}

func TestOddRowsAreNamedByID(t *testing.T) {
	s := newSetUp(t, true)
	late := s.AddOrder(simulator.Order{Name: simulator.AnnaName, Due: simulator.Day(20277, 1, 15)})
	empty := s.AddOrder(simulator.Order{Due: s.Today().AddDate(0, 0, -400), Executed: true})
	s.SetField(simulator.FindOrders, empty, "betrag", "")
	s.expect(t.Context(), t, "warn rows: order "+late+" (termin), order "+empty+" (betrag)")
}

func TestAnOldHibiscus(t *testing.T) {
	sim := simulator.New(simulator.Options{Password: password, PlainHTTP: true, OldServer: true})
	t.Cleanup(sim.Close)
	if err := sim.Listen("127.0.0.1:0"); err != nil {
		t.Fatal(err)
	}
	s := setUp{Simulator: sim, env: env{settings.EnvUpstreamURL: sim.URL(), settings.EnvPassword: password}}
	s.expect(t.Context(), t, "warn version: Hibiscus 2.10 is older than 2.12")
	s.HideREST(true)
	s.AddOrder(simulator.Order{Executed: true})
	s.expect(t.Context(), t, "warn version: Hibiscus is older than 2.12")
}
