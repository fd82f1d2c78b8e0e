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

var epoch = time.Unix(0, 0).UTC()

func timeOf(day hibiscus.Date) time.Time { return epoch.AddDate(0, 0, int(day-hibiscus.DateOf(epoch))) }
