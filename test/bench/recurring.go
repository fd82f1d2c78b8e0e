package main

import (
	"fmt"
	"slices"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// withHousehold gives a rig whose Hibiscus holds the demo's year, and n purchases from ten years.
func (b *bench) withHousehold(n int, work func(*rig) error) error {
	return b.withRig(simulator.Options{}, func(r *rig) error {
		purchases := slices.DeleteFunc(simulator.ManyTransactions(4*n, r.hibiscus.Today()), func(t simulator.Transaction) bool { return t.Kind != "Kartenzahlung" })
		for i := range purchases {
			purchases[i].Name += fmt.Sprint(" ", shops[i%len(shops)])
		}
		r.hibiscus.AddTransactions(purchases[max(0, len(purchases)-n):]...)
		return work(r)
	})
}

var shops = []string{"Nord", "Ost", "Süd", "West", "Mitte", "Hafen", "Bahnhof"}

func measureRecurring(b *bench) error {
	return b.withHousehold(5_000, func(small *rig) error {
		return b.withHousehold(50_000, func(large *rig) error {
			size := 0
			timed := func(r *rig) func() (time.Duration, error) {
				return func() (time.Duration, error) {
					r.hibiscus.ResetStats()
					text, took, err := r.listRecurring()
					size = max(size, len(text))
					return took, err
				}
			}
			times, err := interleave(b.samples(7, 1), timed(small), timed(large))
			if err != nil {
				return err
			}
			fmt.Println(figure{
				work: "Recurring payments among 50,000 purchases", measured: inTime(times[1]), baseline: inTime(times[0]) + " among 5,000",
				value: ratio(times[1], times[0]), format: "%.1f×", atMost: 12,
			})
			read, all := large.hibiscus.Stats().Rows, len(large.hibiscus.Transactions())
			fmt.Println(figure{
				work: "Rows read for that, of ten years", measured: fmt.Sprint(read, " rows"), baseline: fmt.Sprint(all, " rows in Hibiscus"),
				value: float64(read) / float64(all), format: "%.2f×", under: 0.5,
			})
			fmt.Println(figure{
				work: "Its result, with a year's outlook", measured: fmt.Sprint(size, " bytes"),
				value: float64(size) / bytesPerToken, format: "%.0f tok.", under: 8000,
			})
			return nil
		})
	})
}

// listRecurring fails unless the rent is found.
func (r *rig) listRecurring() (text string, took time.Duration, err error) {
	type series struct{ Counterparty, Interval string }
	var result struct{ Recurring []series }
	until := r.hibiscus.Today().AddDate(0, 0, 365).Format(time.DateOnly)
	if text, took, err = r.client.call("list_recurring", fmt.Sprintf(`{"until":%q}`, until), &result); err != nil {
		return "", 0, err
	}
	return text, took, unless(slices.Contains(result.Recurring, series{simulator.LandlordName, "monthly"}), "the rent is not among %v", result.Recurring)
}
