package main

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/internal/simulator"
)

// withLedger gives a rig whose Hibiscus holds n bookings from ten years.
func (b *bench) withLedger(n int, work func(*rig, []simulator.Transaction) error) error {
	return b.withRig(simulator.Options{NoTransactions: true}, func(r *rig) error {
		bookings := simulator.ManyTransactions(n, r.hibiscus.Today())
		r.hibiscus.SetTransactions(bookings)
		return work(r, bookings)
	})
}

func measureSummaries(b *bench) error {
	return b.withLedger(10_000, func(small *rig, few []simulator.Transaction) error {
		return b.withLedger(100_000, func(large *rig, many []simulator.Transaction) error {
			times, err := interleave(b.samples(7, 1),
				func() (time.Duration, error) { return small.summarize("{}", few) },
				func() (time.Duration, error) { return large.summarize("{}", many) })
			if err != nil {
				return err
			}
			smallPeak, err := small.memory(peakResident)
			if err != nil {
				return err
			}
			largePeak, err := large.memory(peakResident)
			if err != nil {
				return err
			}
			fmt.Println(figure{
				work: "A summary of 100,000 transactions", measured: inTime(times[1]), baseline: inTime(times[0]) + " for 10,000",
				value: ratio(times[1], times[0]), format: "%.1f×", atMost: 12,
			})
			fmt.Println(figure{
				work: "Its peak memory, for the whole process", measured: inMiB(largePeak), baseline: inMiB(smallPeak) + " for 10,000",
				value: float64(largePeak) / mib, format: "%.0f MiB", under: 200,
			})
			return errors.Join(measureMonth(large, many), measureRealSpeed(b, large, many))
		})
	})
}

func measureMonth(r *rig, all []simulator.Transaction) error {
	year := r.hibiscus.Today().Year() - 2
	first, last := simulator.Day(year, time.March, 1), simulator.Day(year, time.March, 31)
	month := slices.DeleteFunc(slices.Clone(all), func(t simulator.Transaction) bool { return t.Date.Before(first) || t.Date.After(last) })
	read, err := r.rowsRead(func() error {
		_, err := r.summarize(fmt.Sprintf(`{"from":%q,"to":%q}`, first.Format(time.DateOnly), last.Format(time.DateOnly)), month)
		return err
	})
	if err != nil {
		return err
	}
	fmt.Println(figure{
		work: "Bookings read for one month of these 100,000", measured: fmt.Sprint(read, " rows"), baseline: fmt.Sprint(len(month), " rows in that month"),
		value: float64(read) / float64(len(month)), format: "%.2f×", atMost: 1,
	})
	return nil
}

// measureRealSpeed tells how many bookings fit into the 45 s that a question may take.
func measureRealSpeed(b *bench, r *rig, all []simulator.Transaction) error {
	r.hibiscus.SetLatency(realSpeed.Latency, realSpeed.RowLatency)
	first := r.hibiscus.Today().AddDate(0, -b.samples(60, 6), 0)
	part := slices.DeleteFunc(slices.Clone(all), func(t simulator.Transaction) bool { return t.Date.Before(first) })
	took, err := r.summarize(fmt.Sprintf(`{"from":%q}`, first.Format(time.DateOnly)), part)
	if err != nil {
		return err
	}
	fmt.Println(figure{
		work: "Bookings that fit into 45 s at 0.5 ms a row", measured: inTime(took), baseline: fmt.Sprint("for ", len(part), " of these"),
		value: float64(len(part)) * ratio(45*time.Second, took), format: "%.0f",
	})
	return nil
}

// summarize fails unless the summary agrees with a plain sum of the bookings.
func (r *rig) summarize(arguments string, bookings []simulator.Transaction) (time.Duration, error) {
	type sums struct {
		Count int
		Net   string
	}
	var summary struct {
		sums
		Own sums `json:"own_transfers"`
	}
	_, took, err := r.client.call("summarize_transactions", arguments, &summary)
	if err != nil {
		return 0, err
	}
	var want, got int64
	for _, t := range bookings {
		want += t.Cents
	}
	for _, net := range []string{summary.Net, summary.Own.Net} {
		cents, err := strconv.ParseInt(strings.Replace(net, ".", "", 1), 10, 64)
		if err != nil {
			return 0, err
		}
		got += cents
	}
	count := summary.Count + summary.Own.Count
	return took, unless(count == len(bookings) && got == want, "the summary has %d bookings and %d cents, and the ledger %d and %d", count, got, len(bookings), want)
}

type page struct {
	Transactions []struct{ ID string }
	NextCursor   string `json:"next_cursor"`
}

// bytesPerToken is on the low side for JSON with German text, so the estimate is on the high side.
const bytesPerToken = 2

// measurePages finds the largest default page of the household's year.
func measurePages(b *bench) error {
	return b.withRig(simulator.Options{}, func(r *rig) error {
		var sizes []int
		rows, want := 0, len(r.hibiscus.Transactions())
		for cursor := ""; rows == 0 || cursor != ""; {
			var p page
			text, _, err := r.client.call("list_transactions", fmt.Sprintf(`{"cursor":%q}`, cursor), &p)
			if rows += len(p.Transactions); err == nil && (len(p.Transactions) == 0 || rows > want) {
				err = fmt.Errorf("a page of %d rows makes it %d of %d", len(p.Transactions), rows, want)
			}
			if err != nil {
				return err
			}
			sizes, cursor = append(sizes, len(text)), p.NextCursor
		}
		fmt.Println(figure{
			work: fmt.Sprintf("The largest default page, at %d bytes a token", bytesPerToken), measured: fmt.Sprint(slices.Max(sizes), " bytes"),
			baseline: fmt.Sprintf("%d bytes, median of %d", median(sizes), len(sizes)), value: float64(slices.Max(sizes)) / bytesPerToken, format: "%.0f tok.", under: 8000,
		})
		return unless(rows == want, "the pages have %d rows, and the ledger %d", rows, want)
	})
}

// measurePhrases compares the server's own time, since Hibiscus's is the same for both.
func measurePhrases(b *bench) error {
	return b.withLedger(10_000, func(r *rig, _ []simulator.Transaction) error {
		var phrases []string
		for i := range 100 {
			phrases = append(phrases, fmt.Sprintf(`"Ann%c Kern%c"`, 'a'+i%10, 'a'+i/10), fmt.Sprintf(`"RE-2026-%d"`, 100+i))
		}
		list := func(arguments string) func() (time.Duration, error) {
			return func() (time.Duration, error) {
				before := r.cpuTime()
				_, err := r.client.expect("list_transactions", arguments, `"count":`)
				return r.cpuTime() - before, err
			}
		}
		times, err := interleave(b.samples(7, 1), list(`{}`), list(`{"any_text":[`+strings.Join(phrases, ",")+`]}`))
		if err == nil {
			fmt.Println(figure{
				work: "CPU time for 200 phrases in 10,000 bookings", measured: inTime(times[1]), baseline: inTime(times[0]) + " for none",
				value: ratio(times[1], times[0]), format: "%.1f×",
			})
		}
		return err
	})
}

// measureNewest asks without dates about more bookings than 45 s can bring.
func measureNewest(b *bench) error {
	return b.withLedger(200_000, func(r *rig, all []simulator.Transaction) error {
		r.hibiscus.SetLatency(realSpeed.Latency, realSpeed.RowLatency)
		var result struct {
			Count int
			From  string `json:"searched_from"`
		}
		_, took, err := r.client.call("list_transactions", "{}", &result)
		if err != nil {
			return err
		}
		fmt.Println(figure{
			work: "Bookings in a list without dates, of 200,000", measured: inTime(took), baseline: "back to " + result.From,
			value: float64(result.Count), format: "%.0f",
		})
		want := len(slices.DeleteFunc(all, func(t simulator.Transaction) bool { return t.Date.Format(time.DateOnly) < result.From }))
		return unless(result.Count == want, "it counts %d, and the ledger has %d from that day on", result.Count, want)
	})
}
