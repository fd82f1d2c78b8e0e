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
		b.withOwner(func(r ownersRig) error { return r.measureTAN(b.samples(8, 2)) }))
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
		if _, _, err := r.client.call("create_transfer", billWith("amount", 1001+i), &result); err != nil {
			return err
		}
		links = append(links, result.URL)
	}
	cost := func(links []string) (requests int, err error) {
		errs := make([]error, len(links))
		for round := range 1 + polls {
			if round == 1 { // the first has read the plans
				r.hibiscus.ResetStats()
			}
			var open sync.WaitGroup
			for i, link := range links {
				open.Go(func() { _, err := poll(r.client.line, link); errs[i] = errors.Join(errs[i], err) })
			}
			open.Wait()
		}
		stats := r.hibiscus.Stats()
		for _, calls := range stats.Calls {
			requests += calls
		}
		return requests + stats.PageGets + stats.RESTGets, errors.Join(errs...)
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

var hiddenField = regexp.MustCompile(`type="hidden" name="(\w+)" value="([^"]*)"`)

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
		for _, field := range hiddenField.FindAllStringSubmatch(page, -1) {
			form.Add(field[1], field[2])
		}
		ended, began := make(chan time.Duration, 1), time.Now()
		go func() {
			r.hibiscus.WaitIdle()
			ended <- time.Since(began)
		}()
		_, err = r.client.send(http.MethodPost, r.url+"/approve/tan", http.Header{"Content-Type": {"application/x-www-form-urlencoded"}}, strings.NewReader(form.Encode()))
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
