package owner

import (
	"net/http"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func TestTANs(t *testing.T) {
	run(t, "only an owner's clear answer goes to the bank, once", func(t *testing.T, g *rig) {
		g.askForTANs(simulator.TANNormal)
		link := g.ask(bill(80_00))
		page := g.get(link).press("Approve").later().headline("Your bank asks for a TAN").omits("Enter the TAN now", "may be paid")
		g.get(site, inGerman...).headline("Ihre Bank fragt nach einer TAN")
		g.serve(page.form("Send TAN", "tan", simulator.RightTAN), "guest").is(http.StatusForbidden).omits(bankData...)
		for _, typed := range []string{"", "12-34", "123456789012345678901234567890123"} {
			page.press("Send TAN", "tan", typed).is(http.StatusBadRequest).says("not a TAN", "Send TAN")
		}
		sent := page.press("Send TAN", "tan", " 123 456\n").headline("TAN sent").omits("Enter the TAN now")
		if sent.later().headline("Sent to the bank"); sent.link != link {
			t.Errorf("led to %s", sent.link)
		}
		page.press("Send TAN", "tan", simulator.RightTAN).is(http.StatusGone).says("was not sent")
		g.wantPaid("Stadtwerke 80.00")
	})
	run(t, "each question names its place and its bill, and a refusal before it", func(_ *testing.T, g *rig) {
		g.askForTANs(simulator.TANNormal)
		page := g.get(g.askThree()).press("Approve").later().says("Order 1 of 3 Adler €100.00").omits("refused")
		page = page.press("Send TAN", "tan", "000000").later().says("Order 2 of 3 Biber €200.00", "The bank refused the last TAN")
		page.press("Send TAN", "tan", simulator.RightTAN).later().says("Order 3 of 3 Dachs").omits("refused the last")
	})
	run(t, "an order that may be paid is warned of beside the field", func(_ *testing.T, g *rig) {
		page := g.failed(simulator.BankDrop)
		g.askForTANs(simulator.TANNormal)
		page.press("Send again").later().says("€80.00 to Stadtwerke may be paid already. Confirm that payment only if your account does not show it. TAN")
	})
	run(t, "one that is cancelled, or expires, leads to Send again", func(_ *testing.T, g *rig) {
		g.askForTANs(simulator.TANChip)
		page := g.get(g.ask(bill(80_00))).press("Approve").later().says("A flicker code cannot be shown")
		page = page.press("Cancel").later().headline("No valid TAN was given").open("Stadtwerke").press("Send again")
		time.Sleep(10 * time.Minute)
		page.later().headline("No valid TAN was given").says("Send again").omits("PIN")
	})
	run(t, "an app approval has nothing to type, and leads nowhere else", func(t *testing.T, g *rig) {
		g.askForTANs(simulator.TANDecoupled)
		page := g.get(g.ask(bill(80_00))).press("Approve").later().headline("Confirm in your bank's app now").omits("Send TAN")
		if next := page.press("I have approved", "back", "/elsewhere.example"); next.link != site+"/" {
			t.Errorf("led to %s", next.link)
		}
		g.wantPaid("Stadtwerke 80.00")
	})
}
