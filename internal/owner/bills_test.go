package owner

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

func (g *rig) askThree() string {
	return g.ask(billTo("Adler", 100_00), billTo("Biber", 200_00), billTo("Dachs", 300_00))
}

func TestApproving(t *testing.T) {
	run(t, "a second tap and an old tab pay once", func(_ *testing.T, g *rig) {
		page := g.get(g.ask(bill(1234_00))).headline("Approve this bill?").says(bankData...).says("New payee")
		page.press("Approve").headline("Transfer under way")
		page.press("Approve").says("changed nothing").later().headline("Sent to the bank")
		page.press("Approve").says("changed nothing")
		page.press("Reject").says("changed nothing")
		g.wantPaid("Stadtwerke 1234.00")
		g.wantAudits("begun//mara", "stored/household/mara")
	})
	run(t, "an unticked bill keeps waiting, and stays unticked", func(_ *testing.T, g *rig) {
		link := g.askThree()
		g.get(link).says("€600.00 3 of 3").press("Biber").ticks("Adler €100.00", "Dachs €300.00").says("€400.00 2 of 3")
		g.get(site).open("Review 3 bills").press("Approve").later().says("Sent to the bank 2 bills, €400.00", "Approve this bill?").ticks()
		g.wantPaid("Adler 100.00", "Dachs 300.00")
		g.get(link).press("Approve").is(http.StatusBadRequest).headline("No bill is ticked")
		g.get(link).press("Biber").press("Approve").later().says("3 bills, €600.00")
		if syncs := g.sim.Stats().SyncPosts; syncs != 2 {
			g.t.Errorf("%d syncs for two approvals", syncs)
		}
	})
	run(t, "a restart ticks nothing", func(_ *testing.T, g *rig) {
		link := g.askThree()
		g.get(link).press("Biber")
		g.restart()
		g.get(link).ticks().says("The server has restarted").press("Adler").press("Approve")
		g.wantPaid("Adler 100.00")
	})
	run(t, "each bill is rejected or withdrawn alone", func(t *testing.T, g *rig) {
		link := g.askThree()
		old := g.get(link)
		old.press("Reject: Adler").later().headline("Approve 2 bills?").says("Rejected")
		ref := g.Desk.List()[0].Orders[0].Ref()
		_, _, err := g.Desk.Service.End(t.Context(), g.assistant(), orders.Withdrawn, transfer.Release{Ref: g.waiting("Biber").Ref()})
		g.must(err)
		g.get(link).ticks("Dachs €300.00").says("Withdrawn by the assistant")
		old.press("Approve").says("changed nothing")
		g.get(site + "/orders/" + ref.String()).headline("Rejected").hasForm(false)
		g.get(g.ask(billTo("Adler", 100_00))).says("was rejected here")
		g.get(site).open("Review 2").press("Reject all").later().headline("Rejected").says("2 bills, €400.00")
		g.wantPaid()
		g.wantAudit("rejected/household/mara")
		time.Sleep(48 * time.Hour)
		g.get(link).is(http.StatusNotFound).headline("Nothing waits under this link")
	})
	run(t, "a correction stands beside its bill, and one tap pays it alone", func(_ *testing.T, g *rig) {
		first, second := g.ask(bill(50_00)), g.ask(bill(60_00))
		g.get(first).ticks("Stadtwerke €60.00")
		g.get(second).says("€50.00", "A newer bill").press("Approve").later()
		g.get(first).ticks()
		g.wantPaid("Stadtwerke 60.00")
	})
	run(t, "a correction unticks its bill even after a tick, but only once", func(_ *testing.T, g *rig) {
		first := g.ask(bill(50_00))
		g.get(first).press("Stadtwerke").press("Stadtwerke").ticks("Stadtwerke €50.00")
		g.get(g.ask(bill(60_00))).ticks("Stadtwerke €60.00").press("Stadtwerke €50.00").ticks("Stadtwerke €50.00", "Stadtwerke €60.00")
	})
	run(t, "the owner changes amount and date", func(_ *testing.T, g *rig) {
		old := g.get(g.ask(bill(50_00)))
		page := old.open("Change")
		for _, amount := range []string{"", "0", "1.234", "x"} {
			page.press("Save", "amount", amount).is(http.StatusBadRequest).says("amount")
		}
		page.press("Save", "date", "2027-03-01").is(http.StatusBadRequest).says("date")
		changed := page.press("Save", "amount", "45,50", "date", "2027-03-24").later().says("€45.50", "To be paid on 24 March 2027")
		old.press("Approve").says("changed nothing")
		changed.press("Approve").later().headline("Scheduled")
		g.wantPaid()
	})
	run(t, "the limits are added up, and a bill beyond them says so", func(_ *testing.T, g *rig) {
		first, second := g.ask(billTo("Adler", 100_00)), g.get(g.ask(billTo("Biber", 200_00)))
		g.household.MaxDaily = new(sepa.Amount(250_00))
		g.get(first).press("Approve")
		second.press("Approve").later().headline("Your approval was not carried out").says("max_daily").ticks()
		g.wantPaid("Adler 100.00")
	})
	run(t, "a hundred fit one form, and the rest are a link away", func(_ *testing.T, g *rig) {
		var bills []transfer.Payment
		for i := range transfer.MaxWaiting {
			b := bill(1_00)
			b.Name, b.IBAN = fmt.Sprint("Firma ", i), sepa.IBAN(simulator.IBAN(i+1))
			bills = append(bills, b)
		}
		for call := range slices.Chunk(bills, transfer.MaxBills) {
			g.ask(call...)
		}
		g.household = &policy.Client{Name: "office", Scopes: policy.AllScopes, ApproveAbove: g.household.ApproveAbove}
		g.Desk.Caller.Clients = append(g.Desk.Caller.Clients, g.household)
		g.ask(billTo("Zander", 5_00))
		page := g.get(site).open("Review 101 bills").says("100 of 100").omits("Zander")
		page.open("Show 1 more").ticks("Zander €5.00")
		page.press("Approve").later().says("100 bills, €100.00")
	})
	run(t, "the link says how many seemed paid", func(_ *testing.T, g *rig) {
		link := g.askThree()
		g.get(link + "?skipped=2).").says("2 more bills of this request are not here")
		g.get(strings.ToLower(link) + ").").headline("Approve 3 bills?").omits("more bills")
	})
}

func (g *rig) waiting(name string) *orders.Order {
	list, err := g.Desk.Service.Transfers(g.t.Context(), g.assistant(), transfer.Period{})
	g.must(err)
	return list.Book.Where(func(o *orders.Order) bool { return o.Name == name })[0]
}

func TestWhatStandsBesideABill(t *testing.T) {
	paidBefore := func(g *rig, p transfer.Payment, days int) {
		g.sim.PayOutside(simulator.Payment{Name: p.Name, IBAN: string(p.IBAN), Cents: int64(p.Amount), Purpose: p.Purpose, Date: g.sim.Today().AddDate(0, 0, -days-1)})
		g.sim.FetchBookings()
	}
	run(t, "a duplicate needs its own tick", func(_ *testing.T, g *rig) {
		link := g.ask(bill(80_00))
		paidBefore(g, bill(80_00), 2)
		g.settle()
		page := g.get(link).says("There is a payment like this already", "15 March 2027 · Paid", "Pay again").ticks()
		page.press("Stadtwerke").press("Approve")
		g.wantPaid("Stadtwerke 80.00", "Stadtwerke 80.00")
	})
	run(t, "a near miss", func(_ *testing.T, g *rig) {
		earlier, later := bill(75_00), bill(80_00)
		earlier.Purpose, later.Purpose = "Miete März 2027", "Nebenkosten März 2027"
		paidBefore(g, earlier, 40)
		g.get(g.ask(later)).says("A similar payment", "€75.00 Miete März 2027 5 February 2027 · Paid").ticks("Stadtwerke €80.00")
	})
	run(t, "the old IBAN", func(_ *testing.T, g *rig) {
		old := bill(10_00)
		old.IBAN = sepa.IBAN(simulator.IBAN(4002))
		paidBefore(g, old, 40)
		page := g.get(g.ask(billTo("Adler", 100_00), bill(80_00))).says("known with another IBAN", "Known until now: "+old.IBAN.Grouped(), "I have checked this IBAN")
		page = page.ticks("Adler €100.00").press("Approve").later()
		g.wantPaid("Stadtwerke 10.00", "Adler 100.00")
		page.press("Stadtwerke").press("Approve")
		g.wantPaid("Stadtwerke 10.00", "Adler 100.00", "Stadtwerke 80.00")
	})
	run(t, "a long list shows the changed IBAN that stopped a bill", func(_ *testing.T, g *rig) {
		old, forged := bill(10_00), bill(80_00)
		old.IBAN, forged.Name = sepa.IBAN(simulator.IBAN(4002)), "Stadtwerke Forderungsmanagement"
		paidBefore(g, old, 40)
		g.askThree()
		g.get(g.ask(forged)).says("known with another IBAN").ticks()
	})
	run(t, "an IBAN that is another's needs its own tick too", func(_ *testing.T, g *rig) {
		other := bill(10_00)
		other.Name = "Udo Lang"
		paidBefore(g, other, 40)
		g.get(g.ask(bill(80_00))).says("known under another name").ticks()
	})
	run(t, "a warning that is out of view is named at the top", func(_ *testing.T, g *rig) {
		paidBefore(g, billTo("Dachs", 295_00), 20)
		g.get(g.askThree()).says("Read the warning below before you approve: Dachs", "3 of 3")
	})
	run(t, "one of three was paid by hand before the tap, and the headline is not about the others", func(_ *testing.T, g *rig) {
		page := g.get(g.askThree()).omits("Read the warning")
		paidBefore(g, billTo("Biber", 200_00), 0)
		page.press("Approve").later().headline("Not every bill went through").says("with the reason below: Biber", "A payment like this exists already")
		g.wantPaid("Biber 200.00", "Adler 100.00", "Dachs 300.00")
	})
	run(t, "one cent sent first earns no trust", func(_ *testing.T, g *rig) {
		paidBefore(g, bill(1), 40)
		g.get(g.ask(bill(5000_00))).says("never more than €0.01. Check this IBAN")
	})
	run(t, "an order that was only marked as executed is no earlier payment", func(_ *testing.T, g *rig) {
		g.sim.SetBank(simulator.BankExecutedUnpaid)
		g.get(g.ask(bill(80_00))).press("Approve").later().headline("Marked as sent, but not paid")
		g.get(site).says("Paid in March 2027 €0.00")
		g.get(g.ask(bill(70_00))).omits("Paid before")
	})
	run(t, "an account that is never sent from", func(_ *testing.T, g *rig) {
		link, accounts := g.ask(bill(80_00)), g.sim.Accounts()
		accounts[0].Offline = true
		g.sim.SetAccounts(accounts)
		g.get(link).later().says("offline or disabled").omits("of 1 ticked")
	})
	run(t, "a wrong PIN, until a sync gets through", func(_ *testing.T, g *rig) {
		link := g.ask(bill(80_00))
		g.sim.SetBank(simulator.BankWrongPIN)
		g.get(site).press("Refresh").later().says("The bank refused the PIN")
		g.get(link).says("The last sync failed. The bank refused the PIN")
		g.sim.SetBank(simulator.BankOK)
		g.get(site).press("Refresh").later().omits("PIN").says("Bookings as of 12:00")
	})
}

func TestRightsNameTheCapOnSyncs(t *testing.T) {
	run(t, "", func(t *testing.T, g *rig) {
		g.household.MaxSyncs = 4
		if rights := (&visit{Pages: g.Pages}).Rights(g.household); !slices.Contains(rights, "Syncs a day, beside those that pay: at most 4") {
			t.Errorf("the rights are %q", rights)
		}
	})
}

func TestATapSendsWhatStoodAboveTheButton(t *testing.T) {
	other := simulator.Order{Name: "Verein", IBAN: simulator.IBAN(4002), Cents: 45_00, Purpose: "Beitrag"}
	run(t, "what fell due since stops it", func(_ *testing.T, g *rig) {
		page := g.get(g.ask(bill(80_00)))
		g.sim.AddOrder(other)
		again := page.press("Approve").later().headline("Your approval was not carried out").says("This also sends Verein €45.00")
		g.wantPaid()
		again.press("Approve")
		g.wantPaid("Verein 45.00", "Stadtwerke 80.00")
	})
	run(t, "a stuck order is warned of", func(_ *testing.T, g *rig) {
		link := g.ask(bill(80_00))
		g.sim.SetBankFor("Verein", simulator.BankNameMismatch)
		g.sim.AddOrder(other)
		g.get(link).later()
		g.get(site).says("Refreshing also sends what is due: 1 bill, €45.00").press("Refresh").later()
		g.get(link).says("A failed order goes out with it")
	})
	run(t, "another's order in doubt stops all, until it is called paid", func(_ *testing.T, g *rig) {
		link := g.ask(bill(80_00))
		g.sim.SetBankFor("Verein", simulator.BankDrop)
		g.sim.AddOrder(other)
		g.get(site).later().press("Refresh").later().omits("Refresh")
		order := g.get(link).says("Nothing can be sent now").omits("of 1 ticked").open("Verein")
		order.press("Close the order").later().headline("Counted as paid")
		g.get(link).press("Approve")
		g.wantPaid("Verein 45.00", "Stadtwerke 80.00")
	})
}

func TestWaitingItsTurn(t *testing.T) {
	queued := func(g *rig) (page shown, release func()) {
		link := g.ask(bill(80_00))
		release = g.sim.HoldSync()
		g.sim.StartSync()
		return g.get(link).press("Approve").later().headline("Approved, waiting its turn"), release
	}
	run(t, "it is paid when the sync has ended", func(_ *testing.T, g *rig) {
		page, release := queued(g)
		g.get(site).says("Approved, waiting its turn", "Take approval back")
		release()
		page.later().headline("Sent to the bank")
		g.wantPaid("Stadtwerke 80.00")
	})
	run(t, "it is taken back", func(_ *testing.T, g *rig) {
		page, release := queued(g)
		page.press("Take approval back").later().headline("Approve this bill?")
		release()
		g.wantPaid()
		g.wantAudit("taken_back/household/mara")
	})
	run(t, "its time runs out", func(_ *testing.T, g *rig) {
		page, release := queued(g)
		time.Sleep(time.Hour)
		release()
		page.later().says("busy for too long")
		g.wantPaid()
		g.wantAudit("no_turn/household/mara")
	})
	run(t, "after a restart the bill still waits, and the page says why", func(_ *testing.T, g *rig) {
		page, release := queued(g)
		g.restart()
		release()
		page.later().headline("Approve this bill?").says("any approval that was waiting its turn")
		g.wantPaid()
	})
}

// strictGuard confirms nothing, and notes what it was asked.
type strictGuard map[string]string

func (strictGuard) welcomes(*visit) bool { return true }

func (strictGuard) signedIn(*visit) string { return "" }

func (strictGuard) knows(string) bool { return false }

func (s strictGuard) confirmed(_ *visit, action string, what lang.Text) bool {
	s[action] = what.English
	return false
}

func TestAConfirmationIsBoundToAllThatTheTapDoes(t *testing.T) {
	run(t, "and without one nothing is done", func(t *testing.T, g *rig) {
		page, asked := g.get(g.askThree()), strictGuard{}
		change := page.open("Change")
		g.guard = asked
		page.press("Approve")
		page.press("Approve", "due", "7")
		page.press("Adler").press("Approve")
		change.press("Save", "amount", "1")
		change.press("Save", "amount", "2")
		change.press("Save", "amount", "2", "date", "2027-04-01")
		change.press("Save", "decision", "send").is(http.StatusBadRequest) // its words would name the old amount
		page.press("Approve", "decision", "delete")
		if len(asked) != 7 || len(g.Desk.List()) != 0 {
			t.Errorf("%d decisions, and the actions %q", len(g.Desk.List()), asked)
		}
	})
}
