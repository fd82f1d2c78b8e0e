package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// callCaps are for a check whose longest part is one tool call.
var callCaps = caps{55 * time.Second, 160 * mib}

func checkSlowSummaries(b *bench) error {
	return b.withTwoClients(raspberryPi, func(r *rig, reader *client) error {
		r.hibiscus.SetTransactions(simulator.ManyTransactions(50_000, r.hibiscus.Today()))
		return r.within(callCaps, "Four summaries of 50,000 on a slow Hibiscus: a transfer, balances", func() error {
			defer meanwhile(4, func(i int) { // other periods, so that they share no call
				to := r.hibiscus.Today().AddDate(0, -i, 0).Format(time.DateOnly)
				_, _ = reader.request("summarize_transactions", fmt.Sprintf(`{"to":%q}`, to))
			})()
			for r.hibiscus.Stats().Rows < 6_000 { // until the slices have their full size
				if err := r.promptBalance(); err != nil {
					return err
				}
			}
			return r.payWithBalances()
		})
	})
}

func (r *rig) promptBalance() error {
	took, err := r.client.expect("get_balance", "{}", `"iban":"`+simulator.CheckingIBAN) // a payment changes the sum
	return errors.Join(err, unless(took < 5*time.Second, "a balance took %s", inTime(took)))
}

// payWithBalances asks for balances for as long as a transfer takes.
func (r *rig) payWithBalances() error {
	paid := make(chan error, 1)
	go func() {
		_, err := r.client.pay(bill)
		paid <- err
	}()
	for {
		if err := r.promptBalance(); err != nil {
			return err
		}
		select {
		case err := <-paid:
			overlaps := r.hibiscus.Stats().Overlaps
			return errors.Join(err, unless(overlaps == 0, "%d calls overlapped in Hibiscus", overlaps))
		case <-time.After(time.Second):
		}
	}
}

func checkOldOrders(b *bench) error {
	check := func(name string, hidden bool) error {
		return b.withTwoClients(raspberryPi, func(r *rig, reader *client) error {
			r.hibiscus.HideREST(hidden)
			r.hibiscus.AddOrders(simulator.ManyOrders(10_000, r.hibiscus.Today())...)
			r.hibiscus.AddOrder(simulator.Order{Name: "Vergessen", IBAN: simulator.LandlordIBAN, Cents: 100, Due: r.hibiscus.Today().AddDate(-9, 0, 0)})
			r.hibiscus.SetTransferOption(simulator.CheckingID, false) // or the transfer's sync would send it
			return r.within(callCaps, name, func() error {
				return together(2, func(i int) error {
					if i == 0 {
						return r.payWithBalances()
					}
					_, err := reader.expect("pending_transfers", `{"action":"list"}`, "Vergessen")
					return err
				})
			})
		})
	}
	return errors.Join(
		check("An unsent order among 10,000 old ones is found, beside a transfer", false),
		check("The same where a proxy hides REST", true))
}

func checkOverdueOrders(b *bench) error {
	return b.withRig(simulator.Options{Latency: 1100 * time.Millisecond, NoTransactions: true}, func(r *rig) error {
		for i := range 10 {
			r.hibiscus.AddOrder(simulator.Order{Name: "Vergessen", IBAN: simulator.IBAN(7000 + i), Cents: 100, Due: r.hibiscus.Today().AddDate(0, -3*(i+1), 0)})
		}
		return r.within(callCaps, "Ten old overdue orders at 1.1 s a call: a transfer is stored", func() error {
			_, err := r.client.pay(bill)
			return err
		})
	})
}

func checkLoopingClient(b *bench) error {
	return b.withTwoClients(quickHibiscus, func(r *rig, looping *client) error {
		return r.within(callCaps, "A client loops on a delete: 12 transfers of another are stored", func() error {
			defer meanwhile(2, func(int) { _, _ = looping.request("pending_transfers", `{"action":"delete","id":"99999"}`) })()
			if !waitFor(func() bool { return len(r.audited("delete")) > 0 }) {
				return errors.New("no delete has arrived")
			}
			for n := range 12 {
				if _, err := r.client.pay(numberedBill(n)); err != nil {
					return err
				}
			}
			return r.promptBalance()
		})
	})
}
