package owner

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

var polling = []string{"Hibiscus-Live", "1"}

func stuckOrder(id hibiscus.ID, status transfer.OrderStatus) transfer.Transfer {
	return transfer.Transfer{
		Summary: transfer.Summary{ID: transfer.Ref{ID: id}, Values: transfer.Values{Name: "Anna", Amount: 1250, Purpose: "Kino"}},
		News:    transfer.News{Heading: lang.New("It failed", "Gescheitert"), NextStep: lang.New("Do this.", "Tun Sie das.")},
		Status:  status, Stuck: status == transfer.Pending, MadeBy: "gateway",
	}
}

func TestAPageShowsTodaysState(t *testing.T) {
	run(t, "from pending to paid, and to deleted", func(_ *testing.T, g *rig) {
		result := sent()
		result.OrderStatus, result.Warning = transfer.Pending, lang.New("Approve it there now.", "")
		g.answers(result)
		b := g.open(g.ask(household, bill(100)))
		b.click("approve").says("not marked as sent")
		for status, words := range map[transfer.OrderStatus]string{transfer.Sent: "Sent to the bank", transfer.Booked: "Your bank booked it"} {
			g.set(func() { g.list.Transfers[0].Status = status })
			g.get(b.link, polling...).says(words).omits("not marked", "Approve it there")
		}
		g.set(func() { g.readErr = errors.New("down") })
		g.get(b.link).says("cannot be read", "Do not pay again").omits("No longer")
		g.set(func() { g.list.Transfers, g.readErr = nil, nil })
		g.get(b.link).says("No longer in Hibiscus")
	})
	run(t, "what cannot be checked cannot be approved", func(_ *testing.T, g *rig) {
		g.readErr = errors.New("down")
		g.get(g.ask(household, bill(100))).says("cannot be read", "Reject").omits("Reject Approve", "Approve this transfer?")
	})
	run(t, "a link with a chat's punctuation opens", func(_ *testing.T, g *rig) {
		link := g.ask(household, bill(100))
		for _, marks := range []string{".", ")", ").", "%22", "**", "/."} {
			g.get(link + marks).says("Approve this transfer?")
			g.get(site + marks).says("Something needs you")
		}
	})
}

// overtaken is a Hibiscus whose list of orders arrives after the payment has sent what it shows as unsent.
type overtaken struct{ *service }

func (o overtaken) Pay(ctx context.Context, caller transfer.Caller, request transfer.Request) transfer.Results {
	results := o.service.Pay(ctx, caller, request)
	o.set(func() { o.list.Transfers[0].Status = transfer.Pending })
	time.Sleep(patience + glance/4)
	o.set(func() { o.list.Transfers[0].Status = transfer.Sent })
	return results
}

func (o overtaken) Transfers(ctx context.Context, caller transfer.Caller, period transfer.Period) (transfer.Transfers, error) {
	defer time.Sleep(glance / 2)
	return o.service.Transfers(ctx, caller, period)
}

func TestAListFromBeforeThePaymentsEndIsNotItsOutcome(t *testing.T) {
	run(t, "the page goes on looking, also without scripts", func(t *testing.T, g *rig) {
		g.Service, g.Requests.Service = overtaken{g.service}, overtaken{g.service}
		b := g.open(g.ask(household, bill(100)))
		page := b.click("approve").says("Transfer under way").omits("not marked as sent", "send it again")
		if !strings.Contains(page.Body.String(), `http-equiv="refresh"`) {
			t.Error("the page does not reload")
		}
		g.get(b.link).says("Sent to the bank")
	})
}

func TestTenPagesCostNoMoreThanOne(t *testing.T) {
	cost := map[int]string{}
	for _, pages := range []int{1, 10} {
		run(t, fmt.Sprint(pages), func(_ *testing.T, g *rig) {
			var links []string
			for i := range pages {
				links = append(links, g.ask(household, bill(sepa.Amount(1+i))))
				g.get(links[i])
			}
			g.lists, g.checks = 0, 0
			var open sync.WaitGroup
			for i, link := range links {
				open.Go(func() {
					time.Sleep(time.Duration(i) * beat / 11)
					for range 30 {
						g.get(link, polling...)
					}
				})
			}
			open.Wait()
			cost[pages] = fmt.Sprint(g.lists, " lists, ", g.checks, " plans")
			time.Sleep(keptFor + time.Second)
			g.readings.mu.Lock()
			defer g.readings.mu.Unlock()
			if g.readings.orders != nil || g.readings.plans != nil {
				t.Error("bank data stays in memory with no page open")
			}
		})
	}
	if cost[1] != "30 lists, 0 plans" || cost[10] != cost[1] {
		t.Errorf("a minute costs %v", cost)
	}
}

func TestAClickSendsWhatStoodAboveTheButton(t *testing.T) {
	run(t, "other orders, and those in doubt by their tick", func(t *testing.T, g *rig) {
		due, inDoubt := stuckOrder(3, transfer.Pending), stuckOrder(4, transfer.InDoubt)
		g.plan = transfer.Plan{AlsoDue: []transfer.Summary{due.Summary, inDoubt.Summary}, InDoubt: []transfer.Doubt{{ID: inDoubt.ID, Name: "Bert"}}, Unchecked: []transfer.Unchecked{transfer.UncheckedBookings}}
		b := g.open(g.ask(household, bill(100)))
		above, _, _ := strings.Cut(g.get(b.link).text(), "Reject Approve")
		for _, words := range []string{"may have this order already Bert", "also sends Anna €12.50 Order 3", "did not tell: your statement"} {
			if !strings.Contains(above, words) {
				t.Errorf("no %q in: %s", words, above)
			}
		}
		g.answers(notStored(transfer.ReasonOrderInDoubt))
		b.click("approve").says("More would have been sent")
		b.with("resend", "4").click("approve")
		for i, want := range []string{"[] [3 4]", "[4] [3 4]"} {
			if request := g.payments[i].request; fmt.Sprint(request.Resend, *request.Announced) != want {
				t.Errorf("resend %v and announced %v, want %s", request.Resend, *request.Announced, want)
			}
		}
	})
}

func TestATickToSendAgainCountsForOneSync(t *testing.T) {
	ticked := func(g *rig, cents sepa.Amount) tab {
		g.plan = transfer.Plan{InDoubt: []transfer.Doubt{{ID: transfer.Ref{ID: 4}}}}
		return g.open(g.ask(household, bill(cents))).with("resend", "4")
	}
	wantResends := func(g *rig, want string) {
		g.t.Helper()
		synctest.Wait()
		var resends [][]transfer.Ref
		for _, payment := range g.payments {
			resends = append(resends, payment.request.Resend)
		}
		if fmt.Sprint(resends) != want {
			g.t.Errorf("resent %v, want %s", resends, want)
		}
	}
	run(t, "not in a tab from before another approval", func(_ *testing.T, g *rig) {
		first, old := ticked(g, 100), ticked(g, 200)
		first.click("approve")
		old.click("approve")
		ticked(g, 300).click("approve")
		wantResends(g, "[[4] [] [4]]")
	})
	run(t, "not in a tab from before Send again", func(_ *testing.T, g *rig) {
		g.list.Transfers = []transfer.Transfer{stuckOrder(4, transfer.InDoubt)}
		old := ticked(g, 100)
		g.open(site+"/order/4").with("resend", "4").click("send")
		old.click("approve")
		wantResends(g, "[[]]")
	})
	run(t, "not after a sync that the approval had to wait for", func(_ *testing.T, g *rig) {
		g.list.SyncRunning = true
		ticked(g, 100).click("approve").says("waiting its turn")
		g.set(func() { g.list.SyncRunning = false })
		time.Sleep(time.Minute)
		wantResends(g, "[[4] []]") // the first met the sync
	})
	run(t, "not after an approval that was ahead of it", func(_ *testing.T, g *rig) {
		g.answer = func(context.Context) transfer.Result { time.Sleep(10 * time.Second); return sent() }
		ticked(g, 100).click("approve")
		ticked(g, 200).click("approve").says("waiting its turn")
		time.Sleep(time.Minute)
		wantResends(g, "[[4] []]")
	})
}

func TestStuckOrders(t *testing.T) {
	run(t, "they come first, and can be sent again once or deleted", func(t *testing.T, g *rig) {
		g.list.Transfers = []transfer.Transfer{{Status: transfer.Sent}, stuckOrder(3, transfer.InDoubt)}
		g.list.Due = []transfer.Summary{g.list.Transfers[1].Summary}
		g.ask(household, bill(100))
		g.get(site).says("Something needs you Please check Anna €12.50 Kino", "Your assistant It failed Waiting for approval Stadtwerke", "left Recent payments").omits("gateway")
		b := g.open(site+"/order/3").with("resend", "3")
		g.serve(b.form("send"), "guest").is(http.StatusForbidden)
		b.click("send").says("It failed Do this.")
		g.serve(b.form("send"), "mara").is(http.StatusConflict)
		if len(g.syncs) != 1 || fmt.Sprint(g.syncs[0].Resend, *g.syncs[0].Announced) != "[3] [3]" {
			t.Errorf("synchronized %+v", g.syncs)
		}
		g.serve(b.form("delete"), "mara").says("No longer in Hibiscus")
		g.get(b.link).is(http.StatusNotFound)
	})
	run(t, "a warning about a sent order needs the owner, and an order that waits for the scheduler does not", func(_ *testing.T, g *rig) {
		order := transfer.Transfer{Status: transfer.Pending}
		order.Date = hibiscus.DateOf(time.Now())
		g.list.Transfers = []transfer.Transfer{order}
		g.get(site).says("Nothing needs you")
		g.set(func() { g.list.Transfers[0].MadeOn = order.Date })
		g.get(site).says("Something needs you")
		order.Status, order.Heading = transfer.Sent, lang.New("Not paid", "")
		g.set(func() { g.list.Transfers[0] = order })
		g.get(site).says("Something needs you", "Not paid")
	})
	run(t, "not while a sync runs", func(_ *testing.T, g *rig) {
		g.list = transfer.Transfers{Transfers: []transfer.Transfer{stuckOrder(3, transfer.Pending)}, SyncRunning: true}
		g.get(site + "/order/3").hasForm(false)
	})
}
