package owner

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/approval"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/lang"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

var inGerman = []string{"Accept-Language", "de-DE,de;q=0.9,en;q=0.8"}

func TestThePageShowsWhatIsApproved(t *testing.T) {
	run(t, "a plain transfer", func(_ *testing.T, g *rig) {
		plain := bill(1234_50)
		plain.Notes, plain.From.Balance = []transfer.Note{{Text: lang.New("Never paid before", "Neue IBAN")}}, new(sepa.Amount(2000_00))
		link := g.ask(household, plain)
		g.get(link).says("€1,234.50", "To Stadtwerke DE37 9995 0000 0000 0020 01", "Never paid before", "Purpose Abschlag Strom",
			"From Girokonto Mara Beispiel DE71 9995 0000 0000 0010 01 Balance €2,000.00", "Date At once", "Asked by household", "Reject Approve").
			omits("Instant", "Repeats", "BIC", "Paid before")
		g.get(link, inGerman...).says("1.234,50 €", "Neue IBAN", "Termin Sofort", "Ablehnen Freigeben", "in 15 Min.")
	})
	run(t, "one with everything", func(t *testing.T, g *rig) {
		proposal := bill(100)
		proposal.BIC, proposal.Instant, proposal.RepeatOf, proposal.MostPaid, proposal.From = "MUSTDEM0XXX", true, transfer.Ref{ID: 41}, proposal.Amount, hibiscus.Account{ID: 1}
		var err error
		if proposal.Date, err = hibiscus.ParseDate("2031-03-04"); err != nil {
			t.Fatal(err)
		}
		link := g.ask(household, proposal)
		g.get(link).says("BIC MUSTDEM0XXX", "Instant transfer", "Repeats order 41", "Paid before", "4 March 2031", "From Account 1").omits("Never")
		g.get(link, inGerman...).says("Echtzeitüberweisung", "Wiederholt Auftrag 41", "Bekannte IBAN", "04.03.2031")
	})
	run(t, "the index", func(t *testing.T, g *rig) {
		g.get(site).says("No transfer is waiting").omits("Earlier")
		g.open(g.ask(household, bill(100))).click("reject")
		g.ask(household, bill(200))
		link := g.ask(approval.Asker{Client: "office"}, bill(300))
		p := g.get(site+"/").says("€3.00 Abschlag Strom 01:00 · office · 15 min left Stadtwerke €2.00", "Earlier requests Stadtwerke €1.00 Abschlag Strom 01:00 · household Rejected").hasForm(false)
		if !strings.Contains(p.Body.String(), `href="`+strings.TrimPrefix(link, "https://bank.example.org")+`"`) {
			t.Error("no link to the request")
		}
	})
}

func TestEveryOutcomeHasItsWords(t *testing.T) {
	with := func(result transfer.Result, change func(*transfer.Result)) transfer.Result {
		change(&result)
		return result
	}
	warned := func(status transfer.OrderStatus) transfer.Result {
		return with(sent(), func(r *transfer.Result) { r.OrderStatus, r.Warning = status, lang.New("Mind this.", "Achtung.") })
	}
	twin := func(id hibiscus.ID) transfer.Result {
		return with(notStored(transfer.ReasonDuplicate), func(r *transfer.Result) { r.DuplicateOf = &transfer.Duplicate{ID: transfer.Ref{ID: id}} })
	}
	for name, c := range map[string]struct {
		result          transfer.Result
		tone            tone
		english, german string
	}{
		"sent":      {sent(), good, "Order 7 is marked as executed", "Auftrag 7 ist in Hibiscus als ausgeführt markiert"},
		"scheduled": {with(sent(), func(r *transfer.Result) { r.OrderStatus = transfer.Scheduled }), good, "Order 7 waits", "Auftrag 7 wartet"},
		"sent, sync failed": {with(sent(), func(r *transfer.Result) { r.SyncStatus = synclog.Failed }), doubt,
			"reported an error", "einen Fehler gemeldet"},
		"sent, sync unknown": {with(sent(), func(r *transfer.Result) { r.SyncStatus = synclog.Unknown }), good,
			"marked as executed", "als ausgeführt markiert"},
		"others were due": {with(sent(), func(r *transfer.Result) {
			r.AlsoDue = []transfer.Summary{{ID: transfer.Ref{ID: 3}, Values: transfer.Values{Name: "Anna", Amount: 1250, Purpose: "Kino"}}}
		}), good,
			"may have sent them too. Anna €12.50 Order 3 · Kino", "mitgesendet. Anna 12,50 € Auftrag 3 · Kino"},
		"scheduler stopped": {warned(transfer.Scheduled), doubt, "its date. Mind this.", "danach. Achtung."},
		"pending":           {warned(transfer.Pending), doubt, "not marked as sent Order 7 is due", "Auftrag 7 ist fällig"},
		"not found again":   {with(warned(transfer.Unknown), func(r *transfer.Result) { r.ID = 0 }), doubt, "state unknown The order was", "Stand unbekannt Der Auftrag"},
		"unclear":           {transfer.Unclear(), doubt, "may be in Hibiscus", "kann in Hibiscus liegen"},
		"unclear but found": {with(warned(transfer.Pending), func(r *transfer.Result) { r.Stored = nil }), doubt, "Do not pay again", "Zahlen Sie nicht erneut"},
		"changed":           {notStored(transfer.ReasonChanged), doubt, "More would have been sent", "Es wäre mehr"},
		"unreachable":       {notStored(transfer.ReasonUnreachable), bad, "could not be read", "nicht lesbar"},
		"duplicate":         {twin(5), doubt, "already exists", "gibt es schon"},
		"unclear duplicate": {twin(0), doubt, "may already exist", "vielleicht schon"},
		"forbidden":         {transfer.Forbidden(&policy.Denial{Text: lang.New("Details.", "Einzelheiten.")}), bad, "other limits. Details.", "nicht auf. Einzelheiten."},
		"refused":           {notStored(transfer.ReasonRefused), bad, "the order In German: Einzelheiten", "nicht angenommen Einzelheiten"},
		"invalid":           {notStored(transfer.ReasonInvalid), bad, "like this In German: Einzelheiten", "nicht möglich Einzelheiten"},
	} {
		run(t, name, func(t *testing.T, g *rig) {
			g.answers(c.result)
			b := g.open(g.ask(household, bill(100)))
			p := b.click("approve").says(c.english).omits("%!", "for models", "Achtung")
			g.get(b.link, inGerman...).says(c.german).omits("%!", "for models", "Mind this")
			if !strings.Contains(p.Body.String(), `class="notice `+string(c.tone)) {
				t.Errorf("the tone is not %s", c.tone)
			}
			if c.result.DuplicateOf != nil {
				p.omits("Never paid")
			}
			if c.result.Reason != "" {
				p.hasForm(true).says("No order was made")
			} else {
				p.hasForm(false).omits("No order", "no order")
			}
		})
	}
}

func TestTextStaysText(t *testing.T) {
	const hostile = `"><img onerror='x'>{{.}}%d&amp;`
	run(t, "in every field of every page", func(t *testing.T, g *rig) {
		check := func(p shown, times int) {
			t.Helper()
			if got := strings.Count(p.text(), hostile); got != times || strings.Contains(p.Body.String(), "<img") {
				t.Errorf("shown as text %d times, want %d: %s", got, times, p.text())
			}
		}
		proposal := bill(100)
		proposal.Name, proposal.Purpose, proposal.From.Label, proposal.From.Holder, proposal.From.IBAN = hostile, hostile, hostile, hostile, "<img"
		b := g.open(g.ask(approval.Asker{Client: hostile}, proposal))
		check(g.get(b.link), 5)
		check(g.get(site), 3)
		check(g.serve(httptest.NewRequest(http.MethodGet, site, nil), hostile), 1)

		result := notStored(transfer.ReasonRefused)
		result.Message = hostile
		g.answers(result)
		check(b.click("approve"), 6)

		result = sent()
		result.Warning, result.AlsoDue = lang.New(hostile, hostile), []transfer.Summary{{Values: transfer.Values{Name: hostile, Purpose: hostile}}}
		g.answers(result)
		check(b.click("approve"), 8)
	})
}

func TestTheBrowserChoosesTheLanguage(t *testing.T) {
	for header, want := range map[string]Lang{
		"": english, "*": english, "fr": english, ";;q=": english, "en-GB,de;q=0.9": english, "de;q=0": english, "de;q=0.2, en;q=0.8": english,
		"de": german, "DE-at": german, "de-CH,en;q=0.5": german, "fr,de;q=0.8,en;q=0.5": german,
		strings.Repeat("de,", 1000): english,
	} {
		if got := chooseLanguage(header); got != want {
			t.Errorf("%.30q: %s, want %s", header, got, want)
		}
	}
}

func TestEuros(t *testing.T) {
	for amount, want := range map[sepa.Amount][2]string{
		1:              {"€0.01", "0,01\u00a0€"},
		999_99:         {"€999.99", "999,99\u00a0€"},
		1000_00:        {"€1,000.00", "1.000,00\u00a0€"},
		-123_45:        {"-€123.45", "-123,45\u00a0€"},
		sepa.MaxAmount: {"€999,999,999.99", "999.999.999,99\u00a0€"},
	} {
		if got := [2]string{english.Euros(amount), german.Euros(amount)}; got != want {
			t.Errorf("%s: %q, want %q", amount, got, want)
		}
	}
}

func TestOneCentSentFirstEarnsNoTrust(t *testing.T) {
	run(t, "the page tells how little it was", func(t *testing.T, g *rig) {
		proposal := bill(5000_00)
		proposal.MostPaid = 1
		p := g.get(g.ask(household, proposal)).says("Paid before, but never more than €0.01. Check this IBAN")
		if strings.Contains(p.Body.String(), `"flag good"`) {
			t.Error("the IBAN is marked as good")
		}
	})
}
