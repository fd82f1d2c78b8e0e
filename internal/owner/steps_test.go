package owner

import (
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestFirstSteps(t *testing.T) {
	run(t, "they go with the first payment, and stay away after months and a restart", func(_ *testing.T, g *rig) {
		g.get(site).says("First steps Connect your assistant", "the token that setup printed", "Please pay this bill with Hibiscus.").omits("done")
		g.get(site, inGerman...).says("Erste Schritte", "Bitte bezahle diese Rechnung")
		g.get(g.ask(bill(80_00))).press("Approve").later()
		g.get(site).omits("First steps")
		g.stop()
		g.sim.SetScheduler(false)
		time.Sleep(200 * 24 * time.Hour)
		g.start()
		g.get(site).omits("First steps", "Stadtwerke")
	})
	run(t, "a rejected bill is no payment", func(_ *testing.T, g *rig) {
		g.get(g.ask(bill(80_00))).press("Reject").later()
		g.get(site).says("Make a first payment")
	})
	run(t, "they stand below what needs the owner, whose own orders do not end them", func(t *testing.T, g *rig) {
		g.sim.AddOrder(simulator.Order{Name: "Verein", IBAN: simulator.IBAN(4002), Cents: 45_00})
		g.sim.SetBank(simulator.BankReject)
		text := g.get(site).press("Refresh").later().says("Please check Verein", "First steps").text()
		if strings.Index(text, "First steps") < strings.Index(text, "Please check") {
			t.Errorf("the steps come first in: %s", text)
		}
	})
	run(t, "an owner whom the server in front has signed in is told to add a passkey", func(_ *testing.T, g *rig) {
		g.guard = strictGuard{}
		g.get(site).says("Add a passkey You approve payments with it", "hibiscus-mcp passkey mara")
	})
	run(t, "an assistant that only reads has none", func(_ *testing.T, g *rig) {
		g.household.Scopes = []policy.Scope{policy.Balance}
		g.get(site).omits("First steps")
	})
}
