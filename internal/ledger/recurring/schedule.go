package recurring

import (
	"math"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/bills"
)

// Schedule says when a series is due.
type Schedule struct {
	// Active is false once a series of up to a month has missed two payments, or another series one.
	Active bool
	// Missed marks an active series whose latest payment has not come.
	Missed bool

	rule
	// next is the week or month of the next payment, and every how many of those one comes.
	next, every int
}

// rule gives the day of a payment from its week or month.
type rule struct {
	months int
	// day is of the month, or for months == 0 of the week.
	day int
	// shift is +1 or -1 if a payment moves to the next or the last bank day.
	shift hibiscus.Date
}

func (r rule) date(period int) hibiscus.Date {
	d := hibiscus.Date(period*week + r.day)
	if r.months > 0 {
		d = dateIn(period, r.day)
	}
	for r.shift != 0 && !bills.IsBankDay(d) {
		d += r.shift
	}
	return d
}

// nearest gives the week or month whose payment is closest to a booking.
func (r rule) nearest(e *entry) (period, off int) {
	own := int(e.Date) / week
	if r.months > 0 {
		own = e.day / evenMonth
	}
	off = math.MaxInt
	for p := own - 1; p <= own+1; p++ {
		if distance := abs(int(r.date(p) - e.Date)); distance < off {
			period, off = p, distance
		}
	}
	return period, off
}

// ruleOf gives the rule that fits the latest bookings best. Later ones weigh
// more, and a booking far off counts no more than one that is a few days off.
func ruleOf(c *chain) (best rule) {
	const latest, farOff = 8, 4
	days := []int{0, 1, 2, 3, 4, 5, 6}
	if c.months > 0 { // outwards from the last booking's day, which wins a tie
		days = nil
		for _, away := range []int{0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5, -6, 6, -7, 7} {
			days = append(days, (timeOf(c.last().Date).Day()+away+30)%31+1)
		}
	}
	least := math.MaxInt
	for _, shift := range []hibiscus.Date{1, -1, 0} {
		for _, day := range days {
			r, misfit := rule{c.months, day, shift}, 0
			for i, e := range c.entries[max(0, len(c.entries)-latest):] {
				_, off := r.nearest(e)
				misfit += (2 + i) * min(off, farOff)
			}
			if misfit < least {
				best, least = r, misfit
			}
		}
	}
	return best
}

func scheduleOf(c *chain, known hibiscus.Date) Schedule {
	s := Schedule{rule: ruleOf(c), every: c.weeks + c.months}
	last, _ := s.nearest(c.last())
	s.next = last + s.every
	grace := hibiscus.Date(c.slack)
	if c.months > 1 {
		grace = evenMonth
	}
	if c.months <= 1 && s.date(s.next)+grace < known {
		s.next, s.Missed = s.next+s.every, true
	}
	s.Active = s.date(s.next)+grace >= known
	s.Missed = s.Missed && s.Active
	return s
}

// Next is the day of the first payment that has not been booked. It may lie a little in the past.
func (s Schedule) Next() hibiscus.Date { return s.date(s.next) }

// Until gives the days of the payments from Next up to a day.
func (s Schedule) Until(last hibiscus.Date) (days []hibiscus.Date) {
	for period := s.next; s.Active && s.date(period) <= last; period += s.every {
		days = append(days, s.date(period))
	}
	return days
}
