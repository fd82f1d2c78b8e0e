package hibiscus

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // a minimal image has no zone files
)

// Date is a day of the calendar, counted so that adding 1 gives the next day.
// The zero Date means "none".
type Date int32

const (
	secondsPerDay = 24 * 60 * 60
	unixEpoch     = Date(1_000_000)
	germanDate    = "02.01.2006"
	germanMinute  = "02.01.2006 15:04"
)

var berlin = sync.OnceValue(func() *time.Location {
	zone, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		panic(err) // the zone is compiled in
	}
	return zone
})

// DateOf gives the day in Europe/Berlin at the moment t.
func DateOf(t time.Time) Date { return dateOnClock(t.In(berlin())) }

// dateOnClock gives the day in t's own zone.
func dateOnClock(t time.Time) Date {
	year, month, day := t.Date()
	return dateAtUTCMidnight(time.Date(year, month, day, 0, 0, 0, 0, time.UTC))
}

// ParseDate reads YYYY-MM-DD or DD.MM.YYYY. The day must exist.
func ParseDate(text string) (Date, error) {
	layout := "2006-1-2"
	if strings.Contains(text, ".") {
		layout = "2.1.2006"
	}
	t, err := time.Parse(layout, strings.TrimSpace(text))
	if err != nil {
		return 0, fmt.Errorf("%.40q is not a day of the calendar; write it as YYYY-MM-DD", text)
	}
	return dateAtUTCMidnight(t), nil
}

func dateAtUTCMidnight(t time.Time) Date { return unixEpoch + Date(t.Unix()/secondsPerDay) }

// Format writes the date in a layout of package time. The zero Date gives "".
func (d Date) Format(layout string) string {
	if d == 0 {
		return ""
	}
	return time.Unix(int64(d-unixEpoch)*secondsPerDay, 0).UTC().Format(layout)
}

// Start gives the moment at which the day begins in Europe/Berlin.
func (d Date) Start() time.Time {
	return time.Date(1970, time.January, 1+int(d-unixEpoch), 0, 0, 0, 0, berlin())
}

// String gives YYYY-MM-DD.
func (d Date) String() string { return d.Format(time.DateOnly) }

// MarshalJSON gives "YYYY-MM-DD", or null for the zero Date.
func (d Date) MarshalJSON() ([]byte, error) { return quotedOrNull(d.String()), nil }

// UnmarshalJSON reads what MarshalJSON writes.
func (d *Date) UnmarshalJSON(data []byte) error { return unmarshal(data, d, (*int32)(d), ParseDate) }

// unmarshal parses a JSON string, and leaves anything else to the underlying number.
func unmarshal[T any](data []byte, value *T, number any, parse func(string) (T, error)) (err error) {
	var text *string
	if json.Unmarshal(data, &text) != nil || text == nil {
		return json.Unmarshal(data, number)
	}
	*value, err = parse(*text)
	return err
}

func quotedOrNull(plain string) []byte {
	if plain == "" {
		return []byte("null")
	}
	return []byte(`"` + plain + `"`)
}
