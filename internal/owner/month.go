package owner

import (
	"net/http"
	"strings"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus/sepa"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/orders"
	"github.com/hibiscus-mcp/hibiscus-mcp/internal/transfer"
)

// monthPath is followed by a month in monthLayout.
const (
	monthPath   = "months/"
	monthLayout = "2006-01"
)

// month is what was sent in one.
type month struct {
	transfer.Period
	Rows []row
	// Paid is the sum of what has left, and Unbooked the part of it that no booking shows yet.
	Paid, Unbooked sepa.Amount
}

func monthOf(day hibiscus.Date) transfer.Period {
	first := day.Start().AddDate(0, 0, 1-day.Start().Day())
	return transfer.Period{From: hibiscus.DateOf(first), To: hibiscus.DateOf(first.AddDate(0, 1, 0)) - 1}
}

func parseMonth(text string) (transfer.Period, bool) {
	first, err := hibiscus.ParseDate(text + "-01")
	return monthOf(first), err == nil
}

// wentOut is true also of what came back, or was never booked.
func wentOut(r row) bool { return !r.Acting && (r.Executed || r.Closed) }

func monthWith(period transfer.Period, rows []row) month {
	m := month{Period: period, Rows: where(rows, func(r row) bool { return wentOut(r) && r.Due >= period.From && r.Due <= period.To })}
	m.Paid = total(where(m.Rows, func(r row) bool { return paid(r.Order) }))
	m.Unbooked = m.Paid - total(where(m.Rows, func(r row) bool { return r.Status == orders.Booked }))
	return m
}

// Before and After give a day of the months around.
func (m month) Before() hibiscus.Date { return m.From - 1 }
func (m month) After() hibiscus.Date  { return m.To + 1 }

// MonthHref leads to the month of a day.
func (v *visit) MonthHref(day hibiscus.Date) string {
	return v.Href(monthPath + day.Format(monthLayout))
}

type monthPage struct {
	month
	// Over is true if there is a later month to see.
	Over bool
}

func showMonth(v *visit) {
	period, ok := parseMonth(strings.TrimPrefix(v.path, monthPath))
	if !ok {
		v.refuse(notFound)
		return
	}
	now := v.during(period)
	if now.err != nil {
		v.Notice, v.Reloads = v.unread(now.err), true
		v.live()
		v.show(http.StatusOK, "refusal", nil)
		return
	}
	v.Title = v.Month(period.From)
	v.show(http.StatusOK, "month", monthPage{monthWith(period, v.rows(now, now.Orders)), period.To < now.Book.Today})
}
