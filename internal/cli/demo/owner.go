package demo

import (
	"fmt"
	"html"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// tanSecret is what the simulated Hibiscus sends to the TAN handler.
const tanSecret = "the-demo's-tan-secret"

// askOwner has the owner approve one of two bills with a TAN, and delete an order that the bank refuses.
func (w *walker) askOwner() {
	bill := func(name string, account, euros int, reference string) object {
		return object{"account_id": simulator.SavingsID, "recipient_name": name, "recipient_iban": simulator.IBAN(account),
			"amount": euros, "purpose": "Rechnung " + reference, "reference": reference}
	}
	ask := func(bills ...object) string {
		result := w.call("create_transfers", object{"transfers": bills})
		link, _ := result["approval_url"].(string)
		w.show("approval_url=%s", link)
		w.notified("approval_required", link)
		return link
	}
	handler := simulator.TAN{Type: simulator.TANPhoto, URL: w.site + "/hibiscus-tan", User: "hibiscus", Password: tanSecret}

	w.say("Pay the roofer and the painter.")
	link := ask(bill("Dachdeckerei Firstlein", 5001, 2400, "D-311"), bill("Malerbetrieb Tupfer", 5002, 1150, "M-87"))
	w.say("(The owner unticks the painter, approves, and enters the bank's photoTAN.)")
	w.askForTANs(handler)
	w.approveFirst(w.ownerSees(link, "Approve 2 bills"))
	w.notified("tan_required", "")
	w.click(w.ownerSees(link, "Your bank asks for a TAN"), "send", "tan", simulator.RightTAN)
	w.ownerSees(link, "Sent to the bank")
	handler.Type = "" // from now on the bank asks only where it is told to
	w.askForTANs(handler)

	w.say("Pay for the kitchen.")
	w.hibiscus.SetBankFor("Küchenstudio Herdlich", simulator.BankReject)
	link = ask(bill("Küchenstudio Herdlich", 5003, 9800, "K-52"))
	w.say("(The owner approves, the bank refuses, and the owner deletes the order.)")
	w.approveFirst(w.ownerSees(link, "Approve this bill?"))
	page := w.ownerSees(link, "The bank refused")
	w.notified("order_stuck", "")
	w.click(w.ownerSees(w.site+orderLink.FindString(page), "The bank refused"), "delete")
	w.ownerSees(link, "Deleted")

	w.say("Pay the gardener and the plumber. (This one is left for you; the bank will ask in its app.)")
	w.hibiscus.SetBankFor("Gartenbau Wurzelwerk", simulator.BankPush)
	ask(bill("Gartenbau Wurzelwerk", 5004, 1320, "G-19"), bill("Sanitär Tropfstein", 5005, 1045, "S-204"))
}

func (w *walker) askForTANs(tan simulator.TAN) {
	if w.err == nil {
		w.err = w.hibiscus.SetTAN(tan)
	}
}

var (
	headline    = regexp.MustCompile(`<title>(.*) · `)
	formAction  = regexp.MustCompile(`<form [^>]*action="([^"]*)"`)
	hiddenField = regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`)
	billField   = regexp.MustCompile(`name="bill" value="([^"]*)"`)
	orderLink   = regexp.MustCompile(`/approve/orders/\d+`)
)

// ownerSees reads a page as the owner until it has come to rest with this headline.
func (w *walker) ownerSees(link, want string) (page string) {
	for end := time.Now().Add(storyWait); w.err == nil; time.Sleep(50 * time.Millisecond) {
		page = w.asOwner(http.MethodGet, link, nil)
		if title := headline.FindStringSubmatch(page); title != nil && strings.HasPrefix(title[1], want) && !strings.Contains(page, `http-equiv="refresh"`) {
			w.show("The page: %s", html.UnescapeString(title[1]))
			break
		}
		if w.err == nil && time.Now().After(end) {
			w.err = fmt.Errorf("the owner's page did not say %q", want)
		}
	}
	return page
}

// approveFirst approves a page's first bill alone.
func (w *walker) approveFirst(page string) {
	if bill := billField.FindStringSubmatch(page); bill != nil {
		w.click(page, "approve", "bill", bill[1])
	} else {
		w.expect(nil, "a bill", "one to approve")
	}
}

// click posts a page's first form, with further fields as names and values in turn.
func (w *walker) click(page, decision string, fields ...string) {
	first, _, _ := strings.Cut(page, "</form>")
	action := formAction.FindStringSubmatch(first)
	if action == nil {
		w.expect(nil, "a form", "one to "+decision)
		return
	}
	form := url.Values{"decision": {decision}}
	for _, field := range hiddenField.FindAllStringSubmatch(first, -1) {
		form.Add(field[1], field[2])
	}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	w.asOwner(http.MethodPost, w.site+action[1], form)
}

func (w *walker) asOwner(method, link string, form url.Values) string {
	if w.err != nil {
		return ""
	}
	var r *http.Request
	if r, w.err = http.NewRequestWithContext(w.ctx, method, link, strings.NewReader(form.Encode())); w.err != nil {
		return ""
	}
	r.SetBasicAuth(owner, owner)
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	client := http.Client{Transport: &http.Transport{DisableKeepAlives: true}}
	reply, err := client.Do(r)
	if w.err = err; err != nil {
		return ""
	}
	defer reply.Body.Close()
	page, err := io.ReadAll(reply.Body)
	w.err = err
	return string(page)
}
