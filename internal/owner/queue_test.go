package owner

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

func TestLinks(t *testing.T) {
	run(t, "the same request gets the same link", func(t *testing.T, g *rig) {
		link := g.ask(household, bill(100))
		if !regexp.MustCompile(`^` + site + `/[A-Z2-7]{26,}$`).MatchString(link) {
			t.Errorf("link %s", link)
		}
		if again := g.ask(household, bill(100)); again != link {
			t.Errorf("%s, then %s", link, again)
		}
	})
	run(t, "any difference gets another", func(t *testing.T, g *rig) {
		links := map[string]bool{g.ask(household, bill(100)): true, g.ask(approval.Asker{Client: "office"}, bill(100)): true}
		changes := []func(*transfer.Bill){
			func(p *transfer.Bill) { p.Account++ },
			func(p *transfer.Bill) { p.Name += "x" },
			func(p *transfer.Bill) { p.IBAN = "DE10999500000000002002" },
			func(p *transfer.Bill) { p.BIC = "MUSTDEM0XXX" },
			func(p *transfer.Bill) { p.Amount++ },
			func(p *transfer.Bill) { p.Purpose += "x" },
			func(p *transfer.Bill) { p.Date++ },
			func(p *transfer.Bill) { p.Instant = true },
			func(p *transfer.Bill) { p.RepeatOf.ID++ },
		}
		for _, change := range changes {
			proposal := bill(100)
			change(&proposal)
			links[g.ask(household, proposal)] = true
		}
		if len(links) != 2+len(changes) {
			t.Errorf("%d links for %d requests", len(links), 2+len(changes))
		}
	})
	for _, decision := range []string{"approve", "reject"} {
		run(t, "a new one after "+decision, func(t *testing.T, g *rig) {
			link := g.ask(household, bill(100))
			g.open(link).click(decision)
			if g.ask(household, bill(100)) == link {
				t.Error("the used-up link came again")
			}
			g.get(link).is(http.StatusOK).hasForm(false)
		})
	}
	run(t, "a rotated token takes the request over", func(t *testing.T, g *rig) {
		b := g.open(g.ask(household, bill(100)))
		g.answers(notStored(transfer.ReasonForbidden))
		b.click("approve").says("may not pay")

		rotated := approval.Asker{Client: household.Client, ID: "second"}
		g.get(g.ask(rotated, bill(100))).omits("may not pay")
		b.click("approve")
		if g.wantPayments(2); g.payments[1].asker != rotated {
			t.Errorf("paid for %v", g.payments[1].asker)
		}
	})
}

func TestTime(t *testing.T) {
	run(t, "a request waits 15 minutes", func(t *testing.T, g *rig) {
		b := g.open(g.ask(household, bill(100)))
		g.get(b.link).says("expires in 15 min")
		time.Sleep(15*time.Minute - time.Second)
		g.get(b.link).hasForm(true).says("expires in 1 min")
		time.Sleep(time.Second)
		b.click("approve").is(http.StatusGone).says("Expired").hasForm(false)
		b.click("reject").says("Expired")
		g.wantPayments(0)
		g.wantAudits("expired/household/")
		g.get(site).says("No transfer is waiting", "Expired")
		if g.ask(household, bill(100)) == b.link {
			t.Error("the expired link came again")
		}
	})
	run(t, "asking again starts them anew", func(_ *testing.T, g *rig) {
		link := g.ask(household, bill(100))
		time.Sleep(14 * time.Minute)
		g.ask(household, bill(100))
		time.Sleep(14 * time.Minute)
		g.get(link).hasForm(true)
	})
	for words, result := range map[string]transfer.Result{"Sent to the bank": sent(), "Last attempt: Hibiscus could not be read": notStored(transfer.ReasonUnreachable)} {
		run(t, "they end during the payment: "+words, func(_ *testing.T, g *rig) {
			g.answer = func(context.Context) transfer.Result { time.Sleep(50 * time.Second); return result }
			b := g.open(g.ask(household, bill(100)))
			time.Sleep(15*time.Minute - time.Second)
			b.click("approve").says("under way").omits("Expired")
			time.Sleep(time.Minute)
			g.get(b.link).says(words).hasForm(false)
		})
	}
	run(t, "a result shows for an hour", func(t *testing.T, g *rig) {
		b := g.open(g.ask(household, bill(100)))
		b.click("approve")
		time.Sleep(time.Hour - time.Second)
		g.get(b.link).says("Sent to the bank")
		time.Sleep(time.Second)
		g.serve(b.form("approve"), "mara").is(http.StatusNotFound).says("look for it in Hibiscus before paying again")
		if g.wantPayments(1); len(g.Requests.List()) != 0 {
			t.Error("the request is still in memory")
		}
	})
}

func TestCaps(t *testing.T) {
	const maxOpenPerClient, maxOpen, maxOver = 20, 200, 200
	fill := func(g *rig, asker approval.Asker) (last string) {
		for i := range sepa.Amount(maxOpenPerClient) {
			last = g.ask(asker, bill(1+i))
		}
		return last
	}
	wantFull := func(g *rig, asker approval.Asker, words string) {
		g.t.Helper()
		if link, err := g.file(asker, bill(5000)); link != "" || err == nil || !strings.Contains(err.Error(), words) {
			g.t.Errorf("%q, %v; want %q", link, err, words)
		}
	}
	run(t, "one client cannot crowd out another", func(_ *testing.T, g *rig) {
		last := fill(g, household)
		wantFull(g, household, "20 requests of this client")
		wantFull(g, approval.Asker{Client: household.Client, ID: "second"}, "20 requests of this client")
		g.ask(household, bill(1))
		g.ask(approval.Asker{Client: "office"}, bill(5000))
		g.open(last).click("reject")
		g.ask(household, bill(5000))
	})
	run(t, "all clients together", func(_ *testing.T, g *rig) {
		for i := range maxOpen / maxOpenPerClient {
			fill(g, approval.Asker{Client: fmt.Sprint("client", i)})
		}
		wantFull(g, household, "200 requests are")
		time.Sleep(approval.DefaultTimeout)
		g.ask(household, bill(5000))
	})
	run(t, "what ended first is forgotten first", func(t *testing.T, g *rig) {
		waits, endsLast := g.open(g.ask(household, bill(1))), g.open(g.ask(household, bill(2)))
		var links []string
		for range maxOver {
			links = append(links, g.ask(household, bill(3)))
			g.open(links[len(links)-1]).click("reject")
			time.Sleep(time.Second)
		}
		endsLast.click("approve").says("Sent to the bank")
		g.get(links[0]).is(http.StatusNotFound)
		g.get(links[1]).says("Rejected")
		g.get(waits.link).hasForm(true)
		if len(g.Requests.List()) != 1+maxOver {
			t.Errorf("%d requests in memory", len(g.Requests.List()))
		}
	})
}

func TestSharedQueue(t *testing.T) {
	run(t, "a reload keeps the request and brings today's owners and Pay", func(t *testing.T, old *rig) {
		b := old.open(old.ask(household, bill(100)))
		g := newRig(t, old.Requests.Queue, site+"/")
		g.Owners = []string{"jonas"}
		g.serve(b.form("approve"), "mara").is(http.StatusForbidden)
		g.serve(b.form("approve"), "jonas").is(http.StatusSeeOther)
		g.wantPayments(1)
		old.wantPayments(0)
	})
	run(t, "another URL sees nothing of it", func(t *testing.T, g *rig) {
		b := g.open(g.ask(household, bill(1234_00)))
		other := newRig(t, g.Requests.Queue, "https://office.example.org/approvals")
		other.get(site).omits(bankData...)
		other.get(b.link).is(http.StatusNotFound)
		other.serve(b.form("approve"), "mara").is(http.StatusNotFound)
		other.wantPayments(0)
		other.open(other.ask(household, bill(1234_00))).click("reject")
		g.get(b.link).hasForm(true)
	})
}
