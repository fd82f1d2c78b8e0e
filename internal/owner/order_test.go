package owner

import (
	"fmt"
	"net/http"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// failed gives the page of an order whose first attempt has met this bank.
func (g *rig) failed(bank simulator.Bank) shown {
	g.sim.SetBank(bank)
	page := g.get(g.ask(bill(80_00))).press("Approve").later().open("Stadtwerke")
	g.sim.SetBank(simulator.BankOK)
	return page
}

func TestHeldOrders(t *testing.T) {
	run(t, "one is sent again, once", func(_ *testing.T, g *rig) {
		page := g.failed(simulator.BankReject).headline("The bank refused: insufficient funds").says("Girokonto", "Attempts 1. The bank refused: insufficient funds (12:00)")
		g.get(site).headline("Something needs you").says("Please check Stadtwerke")
		g.sim.SetBank(simulator.BankReject)
		second := page.press("Send again").later().says("2. The bank refused")
		g.sim.SetBank(simulator.BankOK)
		page.press("Send again").says("changed nothing")
		g.wantPaid()
		second.press("Send again").later().headline("Sent to the bank").hasForm(false)
		g.wantPaid("Stadtwerke 80.00")
	})
	run(t, "one is deleted", func(_ *testing.T, g *rig) {
		g.failed(simulator.BankReject).says("€80.00 to Stadtwerke will not be paid").press("Delete the order").later().headline("Deleted")
		g.get(site).omits("Something needs you", "Stadtwerke")
	})
	run(t, "one in doubt is closed, and sent after all", func(_ *testing.T, g *rig) {
		page := g.failed(simulator.BankDropUnpaid).says("I have checked my account").omits("Delete the order")
		page.press("Close the order").later().headline("Counted as paid").press("Send again").later().headline("Sent to the bank")
		g.wantPaid("Stadtwerke 80.00")
	})
	run(t, "its booking comes", func(_ *testing.T, g *rig) {
		page := g.failed(simulator.BankDrop)
		time.Sleep(24 * time.Hour)
		g.sim.FetchBookings()
		page.later().headline("Your account shows it").omits("Send again").press("It was paid").later().headline("Paid")
		g.get(site).headline("Nothing needs you").says("Paid in March 2027 €80.00")
	})
	run(t, "an approval in the app is still open", func(_ *testing.T, g *rig) {
		g.failed(simulator.BankPushLate).says("reject the old approval", "I have rejected the old approval")
	})
	run(t, "the assistant asks to send it again", func(t *testing.T, g *rig) {
		g.failed(simulator.BankDropUnpaid)
		request := transfer.Request{Releases: []transfer.Release{{Ref: g.waiting("Stadtwerke").AttemptRef()}}}
		link := site + "/" + g.Desk.Service.Pay(t.Context(), g.assistant(), request).Releases[0].Order.Page()
		g.get(link).says("asks to send this order again", "I have checked my account").ticks().press("Reject").later().says("The line dropped")
		g.wantPaid()
	})
	run(t, "the one that needs action comes first, and the blocked one is sent again", func(_ *testing.T, g *rig) {
		g.sim.SetBankFor("Biber", simulator.BankDrop)
		page := g.get(g.askThree()).press("Approve").later().headline("The line dropped: the bank may have paid").says("This concerns Biber").omits("Leave this order")
		g.get(site).says("Please check Biber")
		page.open("Dachs").press("Send again").later().headline("Sent to the bank")
		g.wantPaid("Adler 100.00", "Biber 200.00", "Dachs 300.00")
	})
	run(t, "only what was paid is added up", func(_ *testing.T, g *rig) {
		g.sim.SetBankFor("Biber", simulator.BankReject)
		page := g.get(g.askThree()).press("Approve").later()
		page.open("Biber").press("Delete the order")
		page.later().says("Sent to the bank: 2 bills, €400.00", "Deleted: 1 bill, €200.00")
	})
	run(t, "a returned payment is told of until it is seen", func(_ *testing.T, g *rig) {
		page := g.failed(simulator.BankOK)
		time.Sleep(24 * time.Hour)
		g.sim.ReturnPayment(g.sim.Orders()[0].ID)
		time.Sleep(24 * time.Hour)
		g.sim.FetchBookings()
		page.later().headline("The payment came back").later().press("I have seen it").omits("Please check").says("March 2027 €0.00").find("s", "€80.00")
	})
}

func TestScheduledOrders(t *testing.T) {
	scheduled := func(g *rig) shown {
		later := bill(80_00)
		later.Date = hibiscus.DateOf(time.Now()) + 7
		g.get(g.ask(later)).press("Approve").later()
		return g.get(site).says("Coming up €80.00").open("Stadtwerke").headline("Scheduled")
	}
	run(t, "one is stopped", func(t *testing.T, g *rig) {
		scheduled(g).press("Delete the order").later().headline("Deleted")
		if left := g.sim.Orders(); len(left) > 0 {
			t.Errorf("Hibiscus has %v", left)
		}
	})
	run(t, "one gets another date, and then today's", func(_ *testing.T, g *rig) {
		page := scheduled(g).press("Save", "date", "2027-04-01").later().says("set for 1 April 2027")
		g.wantPaid()
		page.press("Save", "date", "2027-03-17").later().headline("Sent to the bank")
		g.wantPaid("Stadtwerke 80.00")
	})
	run(t, "a stop that comes too late says so", func(_ *testing.T, g *rig) {
		id := g.sim.AddOrder(simulator.Order{Name: "Verein", IBAN: simulator.IBAN(4002), Cents: 45_00})
		release := g.sim.HoldSync()
		g.sim.StartSync()
		page := g.get(site + "/" + orderPath + id).press("Delete the order").later().headline("Noted, waiting its turn")
		release()
		page.later().headline("It was not stopped").says("had gone to the bank")
		g.get(site).says("Please check Verein")
	})
}

func TestEveryRowCanBeReached(t *testing.T) {
	run(t, "behind thirty scheduled orders, and months ago", func(_ *testing.T, g *rig) {
		add := func(name string, days int) {
			g.sim.AddOrder(simulator.Order{Name: name, IBAN: simulator.IBAN(4100 + days), Cents: 10_00, Due: g.sim.Today().AddDate(0, 0, days), Executed: days <= 0})
		}
		for days := 1; days <= 30; days++ {
			add(fmt.Sprint("Rate ", days, "."), days)
		}
		add("Heute", 0)
		add("Februar", -40)
		add("Januar", -2*orders.RecentDays)
		page := g.get(site).says("Coming up €300.00", "Rate 1.", "Rate 30.", "Paid in March 2027 €10.00", "Heute")
		february := page.open("All of February").headline("February 2027").says("Paid €10.00", "Februar").omits("Heute")
		february.open("‹ January").open("Januar €").headline("Sent to the bank")
		for _, path := range []string{"months/2027-13", "months/x", "orders/x", "orders/999"} {
			g.get(site + "/" + path).is(http.StatusNotFound)
		}
	})
	run(t, "a batch", func(_ *testing.T, g *rig) {
		g.sim.AddBatch(simulator.Batch{Name: "Löhne", Entries: []simulator.Order{
			{Name: "Adler", IBAN: simulator.IBAN(1), Cents: 1_00}, {Name: "Biber", IBAN: simulator.IBAN(2), Cents: 2_00},
		}})
		g.get(site).open("Adler").says("Biber", "only in Hibiscus").press("Send now")
		g.wantPaid("Adler 1.00", "Biber 2.00")
	})
	run(t, "while Hibiscus is down, nothing claims that all is well", func(_ *testing.T, g *rig) {
		link := g.ask(bill(80_00))
		g.sim.Down()
		for _, address := range []string{site, link, site + "/orders/1", site + "/months/2027-02"} {
			g.get(address).headline("Hibiscus cannot be read").hasForm(false)
		}
	})
}
