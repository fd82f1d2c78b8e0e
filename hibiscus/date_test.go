package hibiscus

import (
	"encoding/json"
	"testing"
	"time"
)

func TestDateOfTurnsAtMidnightInBerlin(t *testing.T) {
	for midnight, want := range map[string]string{
		"2025-12-31T23:00:00Z": "2026-01-01",
		"2026-03-28T23:00:00Z": "2026-03-29", // has 23 hours
		"2026-03-29T22:00:00Z": "2026-03-30",
		"2026-10-24T22:00:00Z": "2026-10-25", // has 25
		"2026-10-25T23:00:00Z": "2026-10-26",
		"2028-02-28T23:00:00Z": "2028-02-29",
		"1969-12-30T23:00:00Z": "1969-12-31",
	} {
		moment := must(time.Parse(time.RFC3339, midnight)).In(time.FixedZone("far west", -11*3600))
		if got, before := DateOf(moment), DateOf(moment.Add(-time.Nanosecond)); got.String() != want || before != got-1 {
			t.Errorf("%s: got %v after %v, want %s", midnight, got, before, want)
		}
	}
}

func TestParseDate(t *testing.T) {
	for text, want := range map[string]string{
		"2026-03-04": "2026-03-04", "\t2026-3-4\r\n": "2026-03-04", "04.03.2026": "2026-03-04", "4.3.2026": "2026-03-04",
		"29.02.2028": "2028-02-29", "15.01.0027": "0027-01-15", "0000-01-01": "0000-01-01", "9999-12-31": "9999-12-31",
		"": "", "2026-02-29": "", "31.04.2026": "", "15.01.27": "", "03/04/2026": "", "04-03-2026": "", "2026-03-04T10:00:00Z": "",
	} {
		if got, err := ParseDate(text); got.String() != want || (err != nil) != (want == "") {
			t.Errorf("%q: got %v, %v, want %q", text, got, err, want)
		}
	}
}

func TestParseID(t *testing.T) {
	for text, want := range map[string]ID{
		"1": 1, " 42\n": 42, "007": 7, "2147483647": 2147483647,
		"": 0, "0": 0, "-1": 0, "+1": 0, "1.0": 0, "1_0": 0, "0x1": 0, "2147483648": 0, "1 OR 1=1": 0, "١": 0,
	} {
		if got, err := ParseID(text); got != want || (err != nil) != (want == 0) {
			t.Errorf("%q: got %d, %v, want %d", text, got, err, want)
		}
	}
}

func TestDatesAndIDsInJSON(t *testing.T) {
	if got := string(must(json.Marshal([]any{day("4.3.2026"), Date(0), ID(7), ID(0)}))); got != `["2026-03-04",null,"7",null]` {
		t.Errorf("got %s", got)
	}
}
