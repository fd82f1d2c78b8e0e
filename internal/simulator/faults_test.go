package simulator

import (
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"
)

func TestFaults(t *testing.T) {
	for fault, want := range map[Fault]string{
		HangBefore:     "broken, 0 then 0 orders",
		HangAfter:      "broken, 1 then 1 orders",
		DropBefore:     "broken, 0 then 0 orders",
		DropAfter:      "broken, 1 then 1 orders",
		CutReply:       "broken, 1 then 1 orders",
		StoreLate:      "broken, 0 then 1 orders",
		TruncatedReply: "200 other, 1 then 1 orders",
		HTMLPage:       "200 other, 0 then 0 orders",
		HTMLPageAfter:  "200 other, 1 then 1 orders",
		HTTP500:        "500 other, 0 then 0 orders",
		HTTP500After:   "500 other, 1 then 1 orders",
		Redirect:       "200 reply, 1 then 1 orders",
	} {
		onWire(t, Options{}, func(w wire) {
			w.client.Timeout = time.Second
			clearFault := w.Inject(methodPrefix+CreateOrder, fault, Once)
			w.call(FindAccounts)
			r := w.request("/xmlrpc/", callXML(CreateOrder, bill()), "secret")
			seen := fmt.Sprint(r.status, " other")
			if r.err != nil {
				seen = "broken"
			} else if strings.HasSuffix(r.body, "</methodResponse>") {
				seen = fmt.Sprint(r.status, " reply")
			}
			synctest.Wait()
			before := len(w.Orders())
			w.equal("came twice", w.Stats().Stores == 2, fault == Redirect)
			w.expect(w.call(CreateOrder, bill("konto", "99")), "nicht gefunden")
			clearFault()
			w.equal(fmt.Sprint("fault ", fault), fmt.Sprintf("%s, %d then %d orders", seen, before, len(w.Orders())), want)
		})
	}
}

func TestOversizeUntilCleared(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		clearFault := w.Inject(Page, Oversize, UntilCleared)
		for range 2 {
			w.equal("over 2 MiB", len(w.page()) > 2<<20, true)
		}
		clearFault()
		w.equal("over 2 MiB", len(w.page()) > 2<<20, false)
	})
}

func TestHungRequestsEndOnClearAndOnClose(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		done := make(chan response)
		clearFault := w.Inject(SyncPost, HangBefore, Once)
		go func() { done <- w.request("/hibiscus/", "action=execute", "secret") }()
		synctest.Wait()
		w.equal("running", w.Running(), false)
		clearFault()
		w.expect(fromLatin1((<-done).body), running)

		w.Inject(REST, HangAfter, Once)
		go func() { done <- w.request("/webadmin/rest/log/last", "", "secret") }()
		synctest.Wait()
		w.Close()
		w.equal("broken", (<-done).err != nil, true)
	})
}

func TestHookComesBeforeHandling(t *testing.T) {
	onWire(t, Options{}, func(w wire) {
		seen := make(chan string, 3)
		w.OnRequest(func(endpoint string) { seen <- fmt.Sprint(endpoint, len(w.Orders())) })
		w.call(CreateOrder, bill())
		w.post()
		w.page()
		w.equal("endpoints", <-seen+<-seen+<-seen, CreateOrder+"0sync1page1")
		w.equal("amount", w.Calls(CreateOrder)[0].Args[0].(fields)["betrag"], 12.5)
	})
}
