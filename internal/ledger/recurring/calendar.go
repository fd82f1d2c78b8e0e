package recurring

import (
	"time"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

const (
	week      = 7
	evenMonth = 30

	secondsPerDay = 24 * 60 * 60
)

var unixEpoch, _ = hibiscus.ParseDate("1970-01-01")

func timeOf(d hibiscus.Date) time.Time { return time.Unix(int64(d-unixEpoch)*secondsPerDay, 0).UTC() }

// dateIn gives that day of a month, or the last of a shorter month. Months count from the year 0.
func dateIn(month, day int) hibiscus.Date {
	first := func(month int) hibiscus.Date {
		return unixEpoch + hibiscus.Date(time.Date(0, time.Month(month+1), 1, 0, 0, 0, 0, time.UTC).Unix()/secondsPerDay)
	}
	return min(first(month)+hibiscus.Date(day-1), first(month+1)-1)
}

// evenDay counts days as if every month had 30.
func evenDay(d hibiscus.Date) int {
	year, month, day := timeOf(d).Date()
	return (12*year+int(month)-1)*evenMonth + min(day, evenMonth) - 1
}

// isBankDay reports whether TARGET, the euro's payment system, is open.
func isBankDay(d hibiscus.Date) bool {
	t := timeOf(d)
	year, month, day := t.Date()
	switch {
	case t.Weekday() == time.Saturday, t.Weekday() == time.Sunday:
		return false
	case month == time.March, month == time.April:
		sunday := easter(year)
		return d != sunday-2 && d != sunday+1
	case month == time.January, month == time.May:
		return day != 1
	}
	return month != time.December || day != 25 && day != 26
}

// easter is Gauss's rule, as amended by Lichtenberg.
func easter(year int) hibiscus.Date {
	century, golden := year/100, year%19
	leaps := (3*century + 3) / 4
	moon := (19*golden + 15 + leaps - (8*century+13)/25) % 30
	fullMoon := 21 + moon - (moon+golden/11)/29
	firstSunday := 7 - (year+year/4+2-leaps)%7
	return dateIn(12*year+2, 1) + hibiscus.Date(fullMoon+7-(fullMoon-firstSunday)%7-1)
}
