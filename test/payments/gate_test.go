package payments_test

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/policy"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/synclog"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/words"
)

// second is another client of the same server.
func (h *home) second() *home {
	other := &home{Simulator: h.Simulator, t: h.t, ctx: h.ctx, service: h.service, link: h.link, caller: h.caller}
	other.household(func(*policy.Client) {})
	return other
}

func TestTheGate(t *testing.T) {
	// paying begins a payment whose sync takes a time, and gives what waits for its answer.
	paying := func(h *home, takes time.Duration) func() {
		var call sync.WaitGroup
		time.AfterFunc(takes, h.HoldSync())
		call.Go(func() { h.call("create_transfer", invoice) })
		h.WaitHeld()
		return call.Wait
	}
	atHome(t, "refuses a client's second call at once", func(h *home) {
		h.byHand(9, toLandlord)
		defer paying(h, 5*time.Second)()
		began := time.Now()
		says(h.t, h.pay("busy", supplier(1)).NextAction, "may be an earlier call for this same payment")
		h.expect("busy", h.call("synchronize", args{"action": "start"}))
		says(h.t, h.delete("1"), "under way")
		equal(h.t, "wait", time.Since(began), 0)
	})
	for takes, want := range map[time.Duration]string{9 * time.Second: "stored", 11 * time.Second: "busy"} {
		atHome(t, line("lets another client wait ten seconds, of", takes), func(h *home) {
			defer paying(h, takes)()
			h.second().pay(want, supplier(1))
		})
	}
	atHome(t, "holds up the server's exit", func(h *home) {
		defer paying(h, 5*time.Second)()
		h.service.Close()
		h.expectRows("sent")
	})
	atHome(t, "opens after a panic, which leaves the payment unclear", func(h *home) {
		h.caller.Progress = func(*synclog.Run) { panic("a bug") }
		h.pay("unclear", invoice)
		h.pass(time.Minute)
		h.pay("duplicate", invoice)
	})
	atHome(t, "fifty equal calls at once, and again after a restart, make one order", func(h *home) {
		h.SetLatency(time.Millisecond, 0)
		for _, first := range []string{"stored", "duplicate"} {
			var calls sync.WaitGroup
			outcomes := make([]string, 50)
			for i := range outcomes {
				calls.Go(func() { outcomes[i] = h.call("create_transfer", invoice).outcome() })
			}
			calls.Wait()
			slices.Sort(outcomes)
			equal(h.t, "outcomes", strings.Join(outcomes, " "), line(times(49, "busy"), first))
			h.restart()
		}
		h.expectRows("sent")
	})
	for tool, arguments := range map[string]args{
		"pending_transfers": {"action": "delete", "id": "999"}, "synchronize": {"action": "start"}, "create_transfer": invoice,
	} {
		atHome(t, "a client that loops on "+tool+" keeps nobody out", func(h *home) {
			h.SetLatency(400*time.Millisecond, 0)
			var loop sync.WaitGroup
			defer loop.Wait()
			looper, stop := h.second(), make(chan struct{})
			defer close(stop)
			loop.Go(func() {
				for {
					select {
					case <-stop:
						return
					case <-time.After(100 * time.Millisecond):
						looper.call(tool, arguments)
					}
				}
			})
			for n := range 3 {
				time.Sleep(time.Second)
				h.pay("stored", supplier(n))
			}
		})
	}
}

// Every call of these tests fails if it answers after 55 seconds.
func TestASlowHibiscus(t *testing.T) {
	atHome(t, "each step at its worst", func(h *home) {
		h.caller.Arrived = time.Now().Add(-35 * time.Second)
		h.HoldSync()
		h.Inject(simulator.SyncPost, simulator.HangAfter, simulator.Once)
		h.at(simulator.CreateOrder, 1, func() {
			time.Sleep(9900 * time.Millisecond)
			h.Inject(simulator.FindOrders, simulator.HangAfter, simulator.UntilCleared)
		})
		h.pay("stored", invoice)
		equal(h.t, "since its arrival", time.Since(h.caller.Arrived) <= 55*time.Second, true)
	})
	atHome(t, "one bill at 2.5 s a call, and its duplicate is still found", func(h *home) {
		h.SetLatency(2500*time.Millisecond, 0)
		h.byHand(0, toLandlord)
		h.paidOutside(390, 1_00, "RE-1", func(t *simulator.Transaction) { t.Name, t.IBAN = "Firma xxx", simulator.IBAN(9001) })
		h.pay("duplicate", supplier(1))
		h.pay("stored", invoice)
	})
	atHome(t, "ten bills at 300 ms a call", func(h *home) {
		h.SetLatency(300*time.Millisecond, 0)
		h.payAll(times(10, "stored"), suppliers(10)...)
	})
	atHome(t, "a bill that there was no time for says so", func(h *home) {
		h.OnRequest(func(endpoint string) {
			if endpoint == simulator.CreateOrder {
				time.Sleep(8 * time.Second)
			}
		})
		says(h.t, h.payAll(times(5, "stored")+" not_tried", suppliers(6)...).Results[5].NextAction, "no time left")
		h.expectPaid(5)
	})
	atHome(t, "twenty bills at 750 ms a call", func(h *home) {
		h.SetLatency(750*time.Millisecond, 0)
		h.payAll(times(20, "stored"), suppliers(20)...)
		h.expectPaid(20)
	})
	for _, hidden := range []bool{false, true} {
		atHome(t, line("ten old overdue orders at 1.1 s a call, REST hidden:", hidden), func(h *home) {
			h.SetLatency(1100*time.Millisecond, 0)
			h.HideREST(hidden)
			for n := range 10 {
				h.AddOrder(simulator.Order{Name: "X", IBAN: simulator.IBAN(n + 1), Cents: 1, Due: h.day(-100 - n*30)})
			}
			equal(h.t, "also_due", len(h.pay("stored", invoice).AlsoDue), 10)
		})
	}
}

func TestWatchingASync(t *testing.T) {
	for _, timeout := range []time.Duration{transfer.MaxSyncTimeout, 5 * time.Second} {
		atHome(t, line("ends after a sync_timeout of", timeout), func(h *home) {
			h.HoldSync()
			h.caller.SyncTimeout = timeout
			began := time.Now()
			says(h.t, h.pay("stored", invoice).SyncDetail, "had not ended")
			equal(h.t, "whole seconds", time.Since(began).Truncate(time.Second), timeout)
			equal(h.t, "at most a hundred pages", h.Stats().PageGets <= 100, true)
		})
	}
	atHome(t, "lets Hibiscus rest as long as a page takes", func(h *home) {
		const work = 500 * time.Millisecond
		h.HoldSync()
		h.OnRequest(func(string) { h.Flood(1); time.Sleep(work) })
		h.ResetStats()
		h.sync()
		equal(h.t, "at most a page a second", h.Stats().PageGets <= 30+4, true)
	})
	atHome(t, "tells its progress every two seconds", func(h *home) {
		var told []string
		h.caller.Progress = func(run *synclog.Run) { told = append(told, words.Progress(run)) }
		h.caller.SyncTimeout = 6 * time.Second
		h.SetBank(simulator.BankPush)
		time.AfterFunc(3*time.Second, h.HoldSync())
		h.pay("stored", invoice)
		equal(h.t, "messages", fmt.Sprintf("%q", told),
			`["Hibiscus is synchronizing with the bank." "Hibiscus is synchronizing with the bank." "Hibiscus is waiting for approval in the bank's app."]`)
	})
}
