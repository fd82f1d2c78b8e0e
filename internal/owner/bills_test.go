package owner

import (
	"context"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

func (g *rig) wantPaid(want ...string) {
	g.t.Helper()
	synctest.Wait()
	var got []string
	for _, p := range g.payments {
		var amounts []string
		for _, bill := range p.request.Payments {
			amounts = append(amounts, strings.TrimSpace(bill.Amount.String()+" "+bill.RepeatOf.String()))
		}
		got = append(got, strings.Join(amounts, "+"))
	}
	if fmt.Sprintf("%q", got) != fmt.Sprintf("%q", want) {
		g.t.Errorf("Pay got %q, want %q", got, want)
	}
}

func (g *rig) wantListed(asker approval.Asker, want string) {
	g.t.Helper()
	got := ""
	for _, w := range g.Requests.Of(asker).List() {
		got += fmt.Sprint(w.Status, ":", len(w.Payments), " ")
	}
	if strings.TrimSpace(got) != want {
		g.t.Errorf("%s sees %q, want %q", asker.ID, got, want)
	}
}

func TestSeveralBills(t *testing.T) {
	run(t, "one link, one payment, and what is unticked is rejected", func(t *testing.T, g *rig) {
		b := g.open(g.ask(household, bill(100), bill(200), bill(300)))
		if g.ask(household, bill(300), bill(100), bill(200)) != b.link || g.ask(household, bill(100), bill(200)) == b.link {
			t.Error("the link does not go by the bills")
		}
		g.get(b.link).says("Approve 3 bills, €6.00 in all?", "Reject all")
		b.with("bill", "2", "0").click("approve").says("Sent to the bank", "2 of the 3", "€2.00 Rejected").hasForm(false)
		b.click("approve")
		g.wantPaid("1.00+3.00")
		g.wantAudits("rejected/household/mara")
		g.wantListed(household, "awaiting_approval:2 rejected:1")
	})
	run(t, "a bill that fails stays open, and only that is paid next", func(_ *testing.T, g *rig) {
		g.refuse = map[string]transfer.Result{"2.00": notStored(transfer.ReasonUnreachable)}
		b := g.open(g.ask(household, bill(100), bill(200)))
		b.click("approve").says("still open below", "€1.00 Sent to the bank")
		g.refuse = nil
		b.click("approve").says("2 of the 2").hasForm(false)
		g.wantPaid("1.00+2.00", "2.00")
	})
	run(t, "an approval that stores nothing rejects nothing, and keeps the ticks", func(_ *testing.T, g *rig) {
		g.answers(notStored(transfer.ReasonUnreachable))
		b := g.open(g.ask(household, bill(100), bill(200)))
		b.with("bill", "1").click("approve").omits("Rejected")
		g.open(b.link).click("approve")
		g.wantPaid("2.00", "2.00")
	})
	run(t, "unclear ticks pay nothing", func(_ *testing.T, g *rig) {
		b := g.open(g.ask(household, bill(100), bill(200)))
		g.serve(b.with("bill").form("approve"), "mara").is(http.StatusBadRequest).says("No bill is ticked")
		for _, wrong := range []tab{b.with("bill", "2"), b.with("bill", "-1"), b.with("bill", "0", "0"), b.with("again", "0:7"), b.with("bill", "0:x"), b.with("due"), b.with("resend", "x")} {
			g.serve(wrong.form("approve"), "mara").is(http.StatusBadRequest)
		}
		g.wantPaid()
		g.serve(post(b.link, "decision=approve&token="+b.token), "mara").is(http.StatusSeeOther)
		g.wantPaid("1.00+2.00")
	})
	run(t, "a duplicate is paid only by its own tick", func(_ *testing.T, g *rig) {
		duplicate := bill(100)
		duplicate.Verdict = transfer.ReasonDuplicate
		duplicate.DuplicateOf = &transfer.Duplicate{ID: transfer.Ref{ID: 5}, OrderStatus: transfer.Sent, Order: &transfer.Summary{Values: transfer.Values{Amount: 100, Purpose: "Juli"}}}
		b := g.open(g.ask(household, duplicate))
		g.get(b.link).says("This bill €1.00 Stadtwerke Abschlag Strom", "Order 5, sent €1.00 Juli", "Reject Pay again")
		g.serve(b.form("approve"), "mara").is(http.StatusBadRequest)
		b.with("again", "0:5").click("approve")
		g.wantPaid("1.00 5")
	})
}

// strictGuard confirms nothing, and notes what it was asked.
type strictGuard struct{ actions map[string]bool }

func (strictGuard) welcomes(*visit) bool { return true }

func (strictGuard) signedIn(*visit) string { return "" }

func (p strictGuard) confirmed(_ *visit, action string, _ lang.Text) bool {
	p.actions[action] = true
	return false
}

func TestAConfirmationIsBoundToAllThatTheClickDoes(t *testing.T) {
	run(t, "any difference is another action", func(t *testing.T, g *rig) {
		g.list.Transfers = []transfer.Transfer{stuckOrder(3, transfer.Pending), stuckOrder(4, transfer.Pending)}
		b, other := g.open(g.ask(household, bill(100), bill(200))), g.open(g.ask(household, bill(100), bill(300)))
		order := g.open(site + "/order/3")
		key := strictGuard{map[string]bool{}}
		g.guard = key
		forms := []*http.Request{order.form("delete"), g.open(site + "/order/4").form("delete"), order.form("send"), order.with("resend", "3").form("send")}
		for _, click := range []tab{b, other, b.with("bill", "0"), b.with("bill", "0").with("again", "1:5"), b.with("bill", "0").with("again", "1:6"), b.with("resend", "3"), b.with("due", "3")} {
			forms = append(forms, click.form("approve"))
		}
		for _, form := range forms {
			g.serve(form, "mara")
		}
		if g.wantPaid(); len(key.actions) != len(forms) || len(g.syncs) != 0 || len(g.list.Transfers) != 2 {
			t.Errorf("%d forms gave %v, and %d syncs", len(forms), key.actions, len(g.syncs))
		}
	})
}

func TestWaitingItsTurn(t *testing.T) {
	queued := func(g *rig) tab {
		g.set(func() { g.list.SyncRunning = true })
		b := g.open(g.ask(household, bill(100)))
		b.click("approve").says("waiting its turn", "Take approval back").omits("Reject")
		return b
	}
	syncEnds := func(g *rig) {
		time.Sleep(time.Minute)
		g.set(func() { g.list.SyncRunning = false })
		time.Sleep(2 * time.Second)
		synctest.Wait()
	}
	run(t, "approvals are paid in their order when the sync has ended", func(_ *testing.T, g *rig) {
		b := queued(g)
		for _, later := range []transfer.Bill{bill(200), bill(300)} {
			g.open(g.ask(household, later)).click("approve").says("waiting its turn")
		}
		syncEnds(g)
		g.get(b.link).says("Sent to the bank").omits("busy")
		g.wantPaid("1.00", "1.00", "2.00", "3.00") // the first met the sync
	})
	for decision, words := range map[string]string{"take_back": "Approval taken back", "reject": "Rejected by mara"} {
		run(t, decision+" ends it", func(_ *testing.T, g *rig) {
			b := queued(g)
			b.click(decision).says(words)
			syncEnds(g)
			g.get(b.link).says(words).hasForm(decision == "take_back")
			g.wantPayments(1)
		})
	}
	run(t, "so does its time", func(_ *testing.T, g *rig) {
		b := queued(g)
		time.Sleep(approval.TurnWait)
		syncEnds(g)
		g.get(b.link).says("busy for too long", "Reject Approve")
		g.wantPayments(1)
		g.wantAudits("no_turn/household/mara")
	})
	run(t, "it is paid under the config of that moment", func(t *testing.T, old *rig) {
		queued(old)
		g := newRig(t, old.Requests.Queue, site)
		old.stop()
		syncEnds(old)
		old.wantPayments(1)
		g.wantPayments(1)
	})
	run(t, "and not at all if the pages are gone", func(_ *testing.T, g *rig) {
		queued(g)
		g.stop()
		syncEnds(g)
		g.wantPayments(1)
	})
	run(t, "the client may still withdraw it", func(t *testing.T, g *rig) {
		b := queued(g)
		own := g.Requests.Of(household)
		if !own.Withdraw(own.List()[0].ID) {
			t.Error("not withdrawn")
		}
		syncEnds(g)
		g.get(b.link).says("Withdrawn").hasForm(false)
		g.wantPayments(1)
	})
}

func TestARequestBelongsToItsPrincipal(t *testing.T) {
	run(t, "nobody else lists or withdraws it", func(t *testing.T, g *rig) {
		b := g.open(g.ask(household, bill(100)))
		own, sibling := g.Requests.Of(household), approval.Asker{ID: "another grant", Client: household.Client}
		id := own.List()[0].ID
		g.wantListed(sibling, "")
		if g.Requests.Of(sibling).Withdraw(id) || !own.Withdraw(id) || own.Withdraw(id) {
			t.Error("it was not withdrawn once, by its asker")
		}
		b.click("approve").says("Withdrawn")
		g.wantPayments(0)
		g.wantListed(household, "withdrawn:1")
		g.wantAudits("withdrawn/household/")
	})
	run(t, "during its payment it is too late", func(t *testing.T, g *rig) {
		g.answer = func(context.Context) transfer.Result { time.Sleep(time.Second); return sent() }
		g.open(g.ask(household, bill(100))).click("approve")
		if own := g.Requests.Of(household); own.Withdraw(own.List()[0].ID) {
			t.Error("withdrawn, and paid all the same")
		}
		time.Sleep(time.Second)
	})
	run(t, "it expires on time though nobody looks, into today's audit log", func(t *testing.T, old *rig) {
		old.Requests.Timeout = 3 * 24 * time.Hour
		old.get(old.ask(household, bill(100))).says("expires in 3 days")
		g := newRig(t, old.Requests.Queue, site)
		old.stop()
		time.Sleep(old.Requests.Timeout - time.Second)
		g.wantAudits()
		time.Sleep(time.Second)
		g.wantAudits("expired/household/")
		g.wantListed(household, "expired:1")
	})
	run(t, "a rejected bill does not come back as if new", func(_ *testing.T, g *rig) {
		g.open(g.ask(household, bill(100))).click("reject")
		time.Sleep(5 * time.Hour)
		g.get(g.ask(household, bill(100))).says("was rejected here")
		g.get(g.ask(household, bill(200))).omits("was rejected here")
	})
}
