package recurring

import (
	"slices"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
)

// Interval is the time between the payments of a series.
type Interval struct {
	Name    string
	PerYear int
	// One of weeks and months is set.
	weeks, months int
	// slack is by how many days one step may be off.
	slack int
	// fewest is the shortest series.
	fewest int
}

var intervals = []Interval{
	{Name: "weekly", PerYear: 52, weeks: 1, slack: 3, fewest: 5},
	{Name: "two-weekly", PerYear: 26, weeks: 2, slack: 3, fewest: 5},
	{Name: "monthly", PerYear: 12, months: 1, slack: 7, fewest: 3},
	{Name: "two-monthly", PerYear: 6, months: 2, slack: 7, fewest: 3},
	{Name: "quarterly", PerYear: 4, months: 3, slack: 10, fewest: 3},
	{Name: "half-yearly", PerYear: 2, months: 6, slack: 10, fewest: 2},
	{Name: "yearly", PerYear: 1, months: 12, slack: 14, fewest: 2},
}

// Days is the interval's length, with 30 days to a month.
func (i Interval) Days() int { return i.months*evenMonth + i.weeks*week }

// step gives how many intervals lie between two bookings, and by how many days that is off.
func (i Interval) step(a, b *entry) (periods, off int) {
	days := abs(b.day - a.day)
	if i.months == 0 {
		days = abs(int(b.Date - a.Date))
	}
	periods = (days + i.Days()/2) / i.Days()
	return periods, abs(days - periods*i.Days())
}

// chain is evenly spaced bookings, oldest first.
type chain struct {
	Interval
	entries  []*entry
	finished bool
}

func (c *chain) last() *entry { return c.entries[len(c.entries)-1] }

const (
	// longestStep is in intervals: two payments in a row may be missing.
	longestStep = 3
	// mostAtOnce is how many like contracts one part can hold. A denser part is
	// shopping, and is not searched; that keeps the time linear.
	mostAtOnce = 3
)

// bestChain gives the chain that is longest, most regular and most alike, or nil.
func bestChain(part []*entry, interval Interval) *chain {
	if len(part) < interval.fewest {
		return nil
	}
	if periods, _ := interval.step(part[0], part[len(part)-1]); len(part) > mostAtOnce*(periods+1) {
		return nil
	}
	score, before, best := make([]int, len(part)), make([]int, len(part)), 0
	for i, e := range part {
		before[i] = -1
		for j := max(0, i-longestStep*mostAtOnce); j < i; j++ {
			periods, off := interval.step(part[j], e)
			if periods < 1 || periods > longestStep || off > interval.slack {
				continue
			}
			if s := score[j] + 20 - off - 6*(periods-1) + likeness(part[j], e); s > score[i] {
				score[i], before[i] = s, j
			}
		}
		if score[i] > score[best] {
			best = i
		}
	}
	c := &chain{Interval: interval}
	for i := best; i >= 0; i = before[i] {
		c.entries = append(c.entries, part[i])
	}
	slices.Reverse(c.entries)
	return c
}

// likeness is on the scale of days: an equal amount outweighs any date within the slack.
func likeness(a, b *entry) (points int) {
	if a.Amount == b.Amount {
		points += 10
	}
	if near(a.Amount, b.Amount, 25) {
		points += 6
	}
	if a.text == b.text {
		points += 4
	}
	return points
}

// near reports whether two amounts differ by at most that part of the larger.
func near(a, b sepa.Amount, percent int) bool {
	return 100*abs(a-b) <= sepa.Amount(percent)*max(abs(a), abs(b))
}

func abs[T int | sepa.Amount](n T) T { return max(n, -n) }
