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
