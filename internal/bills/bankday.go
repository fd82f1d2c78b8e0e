package bills

import (
	"time"

	"github.com/rickar/cal/v2"
	"github.com/rickar/cal/v2/ecb"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

var target = func() *cal.BusinessCalendar {
	calendar := cal.NewBusinessCalendar()
	calendar.AddHoliday(ecb.Holidays...)
	return calendar
}()

// IsBankDay reports whether TARGET, the euro's payment system, is open.
func IsBankDay(day hibiscus.Date) bool { return target.IsWorkday(timeOf(day)) }

// NextBankDay gives the first bank day after a day.
func NextBankDay(day hibiscus.Date) hibiscus.Date {
	for day++; !IsBankDay(day); {
		day++
	}
	return day
}

var epoch, _ = hibiscus.ParseDate("1970-01-01")

func timeOf(day hibiscus.Date) time.Time {
	return time.Date(1970, 1, 1+int(day-epoch), 0, 0, 0, 0, time.UTC)
}
