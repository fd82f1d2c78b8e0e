package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

const (
	ownersBearer = "the-benchmark's-bearer"
	tanSecret    = "the-benchmark's-tan-secret"
)

// ownersRig has the owner's pages, on which everyone counts as signed in.
type ownersRig struct{ *rig }

func (b *bench) withOwner(work func(ownersRig) error) error {
	hibiscus := simulator.New(simulator.Options{})
	defer hibiscus.Close()
	if err := hibiscus.Listen("127.0.0.1:0"); err != nil {
		return err
	}
	caddyfile, err := b.writeCaddyfile("off", fmt.Sprintf(`vars owner anna
	hibiscus_mcp {
		upstream %s
		password %s
		gateway %s
		scopes transfer transactions
		approve_above 1000
		approvals http://127.0.0.1:{$HIBISCUS_MCP_PORT}/approve anna
		owner_from {vars.owner}
		tan_handler %s
	}
	respond /healthz ok`, hibiscus.URL(), password, ownersBearer, tanSecret))
	if err != nil {
		return err
	}
	s, err := b.start([]string{"run", "--config", caddyfile}, nil)
	if err != nil {
		return err
	}
	defer s.stop()
	c, err := s.openAs(newLine(), ownersBearer)
	if err != nil {
		return err
	}
	defer c.close()
	return work(ownersRig{&rig{s, hibiscus, c}})
}

// poll asks as an open page's script does.
func poll(l line, link string) (string, error) {
	r, err := l.send(http.MethodGet, link, http.Header{"Hibiscus-Live": {"1"}}, nil)
	return string(r.body), errors.Join(err, r.expect(http.StatusOK, "data-live"))
}

func pollUntil(l line, link, part string) (page string, err error) {
	for polls := 0; err == nil && !strings.Contains(page, part); polls++ {
		page, err = poll(l, link)
		err = errors.Join(err, unless(polls < 10, "the page does not show %q", part))
	}
	return page, err
}

func measureOwner(b *bench) error {
	return errors.Join(b.withOwner(func(r ownersRig) error { return r.measureChange(b.samples(8, 2)) }),
		b.withOwner(func(r ownersRig) error { return r.measureOpenPages(b.samples(10, 2)) }),
		b.withOwner(func(r ownersRig) error { return r.measureTAN(b.samples(8, 2)) }),
		b.withOwner(func(r ownersRig) error { return r.measureFullList(b.samples(5, 2)) }))
}

// measureChange makes each change just after the page has looked, which is the worst moment.
func (r ownersRig) measureChange(rounds int) error {
	var delays []time.Duration
	start := r.url + "/approve"
	_, err := poll(r.client.line, start)
	for round := 0; round < rounds && err == nil; round++ {
		name, began := fmt.Sprintf("Payee %d.", round), time.Now()
		r.hibiscus.AddOrder(simulator.Order{AccountID: simulator.CheckingID, Name: name, IBAN: simulator.AnnaIBAN, Cents: 100, Due: r.hibiscus.Today()})
		_, err = pollUntil(r.client.line, start, name)
		delays = append(delays, time.Since(began))
	}
	if err == nil {
		fmt.Println(figure{
			work: "From a change in Hibiscus to an open page", measured: inTime(slices.Max(delays)), baseline: fmt.Sprint("the slowest of ", rounds),
			value: slices.Max(delays).Seconds(), format: "%.1f s", atMost: 3,
		})
	}
	return err
}

// measureOpenPages keeps the pages of one and of ten different requests open.
func (r ownersRig) measureOpenPages(polls int) error {
	var links []string
	for i := range 10 {
		var result struct {
			URL string `json:"approval_url"`
		}
		if _, _, err := r.client.call("create_transfer", billWith("amount", 1001+i, "purpose", fmt.Sprint("Rechnung ", 100+i)), &result); err != nil {
			return err
		}
		links = append(links, result.URL)
	}
	// cost is that of the cheapest round, since the watcher's own looks fall into some.
	cost := func(links []string) (int, error) {
		errs, costs := make([]error, len(links)), []int{}
		for range 1 + polls {
			r.hibiscus.ResetStats()
			var open sync.WaitGroup
			for i, link := range links {
				open.Go(func() { _, err := poll(r.client.line, link); errs[i] = errors.Join(errs[i], err) })
			}
			open.Wait()
			costs = append(costs, requestsOf(r.hibiscus.Stats()))
		}
		return slices.Min(costs), errors.Join(errs...)
	}
	one, err := cost(links[:1])
	ten, errOfTen := cost(links)
	if err = errors.Join(err, errOfTen, unless(one > 0, "an open page asked Hibiscus nothing")); err == nil {
		fmt.Println(figure{
			work: "Requests to Hibiscus for ten open pages", measured: fmt.Sprint(ten, " requests"), baseline: fmt.Sprint(one, " for one page"),
			value: float64(ten) / float64(one), format: "%.2f×", atMost: 1,
		})
	}
	return err
}

var (
	hiddenField = regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`)
	billField   = regexp.MustCompile(`name="bill" value="([^"]*)"`)
)

// addHiddenFields adds those of a page's first form.
func addHiddenFields(form url.Values, page string) {
	first, _, _ := strings.Cut(page, "</form>")
	for _, field := range hiddenField.FindAllStringSubmatch(first, -1) {
		form.Add(field[1], field[2])
	}
}

// post gives the page that a form leads to.
func (r ownersRig) post(link string, form url.Values) (string, error) {
	reply, err := r.client.send(http.MethodPost, link, http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, strings.NewReader(form.Encode()))
	return string(reply.body), errors.Join(err, reply.expect(http.StatusOK, ""))
}

// askFor has some bills wait, each to another payee, and gives their link.
func (r ownersRig) askFor(first, count int) (string, error) {
	var bills []string
	for n := first; n < first+count; n++ {
		bills = append(bills, billWith("amount", 1001, "recipient_iban", simulator.IBAN(9000+n), "recipient_name", fmt.Sprint("Handwerker ", n)))
	}
	var result struct {
		URL string `json:"approval_url"`
	}
	_, _, err := r.client.call("create_transfers", `{"transfers":[`+strings.Join(bills, ",")+`]}`, &result)
	return result.URL, errors.Join(err, unless(result.URL != "", "the bills do not wait"))
}

// measureFullList has 100 bills wait beside 60,000 bookings.
func (r ownersRig) measureFullList(rounds int) error {
	r.hibiscus.SetTransactions(simulator.ManyTransactions(60_000, r.hibiscus.Today()))
	links, asked := map[int]string{}, 0
	for _, count := range []int{19, 20, 20, 20, 20, 1} {
		link, err := r.askFor(asked, count)
		if links[count], asked = link, asked+count; err != nil {
			return err
		}
	}
	var times []time.Duration
	for range 1 + rounds {
		time.Sleep(2 * time.Second) // pages share a reading for so long
		began := time.Now()
		page, err := r.client.send(http.MethodGet, r.url+"/approve", nil, nil)
		if times = append(times, time.Since(began)); err != nil || page.expect(http.StatusOK, "Review 100 bills") != nil {
			return errors.Join(err, page.expect(http.StatusOK, "Review 100 bills"))
		}
	}
	fmt.Println(figure{
		work: "The start page: 100 bills, 60,000 bookings", measured: inTime(median(times[1:])), baseline: inTime(times[0]) + " the first time",
		value: median(times[1:]).Seconds(), format: "%.2f s", under: 0.3,
	})
	return errors.Join(r.measureTap(links[1], 1), r.measureTap(links[20], 20))
}

func (r ownersRig) measureTap(link string, bills int) error {
	page, err := pollUntil(r.client.line, link, `id="approve"`)
	if err != nil {
		return err
	}
	form := url.Values{"decision": {"approve"}}
	addHiddenFields(form, page)
	for _, field := range billField.FindAllStringSubmatch(page, -1) {
		form.Add("bill", field[1])
	}
	started, paid := make(chan time.Time, 1), len(r.hibiscus.Payments())
	noteStart := sync.OnceFunc(func() { started <- time.Now() })
	r.hibiscus.OnRequest(func(endpoint string) {
		if endpoint == simulator.SyncPost {
			noteStart()
		}
	})
	began := time.Now()
	_, err = r.post(link, form)
	answered := time.Since(began)
	if err == nil {
		_, err = pollUntil(r.client.line, link, `"notice good"`)
	}
	if err = errors.Join(err, unless(len(r.hibiscus.Payments()) == paid+bills, "the bank has not paid %d", bills)); err != nil {
		return err
	}
	toSync := (<-started).Sub(began)
	fmt.Println(figure{work: fmt.Sprint("From approving ", bills, " of them to the next page"), measured: inTime(answered), value: answered.Seconds(), format: "%.2f s", atMost: 0.3})
	fmt.Println(figure{work: fmt.Sprint("From approving ", bills, " of them to the sync"), measured: inTime(toSync), value: toSync.Seconds(), format: "%.1f s", atMost: 4})
	return nil
}

func (r ownersRig) measureTAN(rounds int) error {
	err := r.hibiscus.SetTAN(simulator.TAN{Type: simulator.TANNormal, URL: r.url + "/hibiscus-tan", User: "hibiscus", Password: tanSecret})
	var delays []time.Duration
	for round := 0; round < rounds && err == nil; round++ {
		paid := make(chan error, 1)
		go func() {
			_, err := r.client.expect("create_transfer", billWith("amount", 1+round), `"order_status":"sent"`)
			paid <- err
		}()
		page, pollErr := pollUntil(r.client.line, r.url+"/approve", `name="tan"`)
		form := url.Values{"tan": {simulator.RightTAN}}
		addHiddenFields(form, page)
		ended, began := make(chan time.Duration, 1), time.Now()
		go func() {
			r.hibiscus.WaitIdle()
			ended <- time.Since(began)
		}()
		_, err = r.post(r.url+"/approve/tan", form)
		if err = errors.Join(pollErr, err, <-paid); err == nil {
			delays = append(delays, <-ended)
		}
	}
	if err == nil {
		fmt.Println(figure{
			work: "From the owner's TAN to the end of the sync", measured: inTime(slices.Max(delays)), baseline: fmt.Sprint("the slowest of ", rounds),
			value: slices.Max(delays).Seconds(), format: "%.2f s", atMost: 1,
		})
	}
	return err
}
