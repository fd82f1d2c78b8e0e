package main

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

func (r *rig) fillWithTenYears() {
	r.hibiscus.SetTransactions(simulator.ManyTransactions(100_000, r.hibiscus.Today()))
	r.hibiscus.AddOrders(simulator.ManyOrders(10_000, r.hibiscus.Today())...)
}

// rowsRead counts the orders and bookings that Hibiscus lists during work.
func (r *rig) rowsRead(work func() error) (int, error) {
	r.hibiscus.ResetStats()
	err := work()
	stats := r.hibiscus.Stats()
	return stats.Rows - stats.Calls[simulator.FindAccounts]*len(r.hibiscus.Accounts()), err
}

// rowsSince counts the orders and bookings of the last days.
func (r *rig) rowsSince(days int) (rows int) {
	first := r.hibiscus.Today().AddDate(0, 0, -days)
	for _, order := range r.hibiscus.Orders() {
		if !order.Due.Before(first) {
			rows++
		}
	}
	for _, booking := range r.hibiscus.Transactions() {
		if !booking.Date.Before(first) {
			rows++
		}
	}
	return rows
}

func measureLargeHistory(b *bench) error {
	return b.withRig(realSpeed, func(empty *rig) error {
		return b.withRig(realSpeed, func(large *rig) error {
			large.fillWithTenYears()
			n := 0
			pay := func(r *rig) timed {
				return func() (time.Duration, error) { n++; return r.client.pay(numberedBill(n)) }
			}
			times, err := interleave(b.samples(7, 1), pay(empty), pay(large))
			if err != nil {
				return err
			}
			fmt.Println(figure{
				work: "A transfer, 100,000 bookings, 10,000 orders", measured: inTime(times[1]), baseline: inTime(times[0]) + " with none",
				value: ratio(times[1], times[0]), format: "%.2f×", atMost: 1.5,
			})
			show := func(work, tool, arguments, part string) error {
				read, err := large.rowsRead(func() error {
					_, err := large.client.expect(tool, arguments, part)
					return err
				})
				recent := large.rowsSince(31)
				fmt.Println(figure{
					work: work, measured: fmt.Sprint(read, " rows"), baseline: fmt.Sprint(recent, " in the last 31 days"),
					value: float64(read) / float64(recent), format: "%.2f×", atMost: 1.25,
				})
				return err
			}
			return errors.Join(
				show("Rows that it reads", "create_transfer", numberedBill(0), `"stored":true`),
				show("Rows that list_transfers reads", "list_transfers", "{}", "Handwerker 0"))
		})
	})
}

func measureSeveralBills(b *bench) error {
	return errors.Join(
		b.withRig(realSpeed, func(r *rig) error {
			took, err := r.paySeveral(5)
			syncs := r.hibiscus.Stats().Syncs
			fmt.Println(figure{work: "Syncs for five bills in one call", measured: inTime(took), value: float64(syncs), format: "%.0f", atMost: 1})
			return err
		}),
		b.withRig(raspberryPi, func(r *rig) error {
			took, err := r.paySeveral(10)
			fmt.Println(figure{work: "Ten bills at 300 ms a call", measured: inTime(took), value: took.Seconds(), format: "%.0f s", atMost: 55})
			return err
		}))
}

// paySeveral fails unless all are stored.
func (r *rig) paySeveral(n int) (time.Duration, error) {
	bills := make([]string, n)
	for i := range bills {
		bills[i] = numberedBill(i)
	}
	text, took, err := r.client.call("create_transfers", `{"transfers":[`+strings.Join(bills, ",")+`]}`, new(any))
	said, stored := strings.Count(text, `"stored":true`), len(r.hibiscus.Orders())
	return took, errors.Join(err, unless(said >= n && stored == n, "%d of %d bills are stored, and the answer says %d", stored, n, said))
}

// measureJudging has no targets of its own: --binary gives the same figures for another release.
func measureJudging(b *bench) error {
	return b.withRig(realSpeed, func(r *rig) error {
		r.hibiscus.SetTransactions(simulator.ManyTransactions(60_000, r.hibiscus.Today()))
		n := 0
		check := func(count int) timed {
			return func() (time.Duration, error) {
				bills := make([]string, count)
				for i := range bills {
					n++
					bills[i] = numberedBill(n)
				}
				return r.client.expect("check_transfers", `{"transfers":[`+strings.Join(bills, ",")+`]}`, "would_pay")
			}
		}
		times, err := interleave(b.samples(7, 1), check(1), check(20), func() (time.Duration, error) {
			n++
			return r.client.pay(numberedBill(n))
		})
		for i, work := range []string{"Checking one bill", "Checking 20 bills", "Paying one, with a sync of 1 s"} {
			if err == nil {
				fmt.Println(figure{work: work + ": 60,000 bookings", measured: inTime(times[i]), value: times[i].Seconds(), format: "%.2f s"})
			}
		}
		return err
	})
}
