package synclog

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/hibiscus-mcp/hibiscus-mcp/hibiscus"
)

// ring gives the newest 200 rows of a log that has a letter for each row, the newest first.
func ring(letters string) (rows []hibiscus.LogRow) {
	for _, letter := range letters {
		rows = append(rows, hibiscus.LogRow{Message: string(letter)})
	}
	return rows[:min(len(rows), 200)]
}

func distinct(from rune, count int) string {
	var letters strings.Builder
	for i := range rune(count) {
		letters.WriteRune(from + i)
	}
	return letters.String()
}

func TestFreshRows(t *testing.T) {
	full, news := distinct('一', 200), func(count int) string { return distinct('가', count) }
	for _, test := range []struct {
		name, before, now, fresh string
		sure                     bool
	}{
		{"an empty log", "", "", "", true},
		{"its first rows", "", "ba", "ba", true},
		{"a short log grows", "a", "cba", "cb", true},
		{"a short log grows by equal rows", "aaa", "aaaaa", "aa", true},
		{"nothing new", full, full, "", true},
		{"the ring turns", full, "ba" + full, "ba", true},
		{"the ring fills up", "cba", news(197) + "cba", news(197), true},
		{"new rows equal old ones", "ba" + full, "baba" + full, "ba", true},
		{"equal rows in one second", "aaaa" + full, "aaaaaaa" + full, "aaa", true},
		{"three rows of overlap", full, news(197) + full, news(197), true},
		{"two rows of overlap", full, news(198) + full, news(198), false},
		{"no overlap", full, news(250), news(200), false},
		{"an overlap that fits in two places", "aaaa" + full, news(196) + "aaaa", news(196), false},
		{"a ring of equal rows", strings.Repeat("a", 200), strings.Repeat("a", 200), "", false},
		{"a restart", full, "cba", "cba", false},
		{"a restart with a short log", "cba", "zyxw", "zyxw", false},
		{"an emptied log", full, "", "", false},
	} {
		fresh, sure := freshRows(ring(test.before), ring(test.now))
		if !slices.Equal(fresh, ring(test.fresh)) || sure != test.sure {
			t.Errorf("%s: got %d rows, sure=%t; want %d, %t", test.name, len(fresh), sure, len(ring(test.fresh)), test.sure)
		}
	}
}

func TestAStoreTellsEqualSyncsApart(t *testing.T) {
	run := ring(distinct('一', 120))
	for between, want := range map[string]bool{"created transfer [ID: 7 (X)]": true, "any other row": false} {
		before := slices.Concat(run, []hibiscus.LogRow{{Message: between}}, run)[:ringSize]
		now := slices.Concat(ring("ba"), before)[:ringSize]
		if fresh, sure := freshRows(before, now); sure != want || !slices.Equal(fresh, ring("ba")) {
			t.Errorf("with %q between: %d new rows, sure=%t", between, len(fresh), sure)
		}
	}
}

func TestFreshRowsAreRightWhenSure(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	draw := func(count int) string {
		letters := make([]byte, count)
		for i := range letters {
			letters[i] = "aaab"[random.IntN(4)]
		}
		return string(letters)
	}
	sureOf := 0
	for range 2000 {
		old, added := draw(random.IntN(300)), draw(random.IntN(198))
		fresh, sure := freshRows(ring(old), ring(added+old))
		if sure {
			sureOf++
		}
		if sure && !slices.Equal(fresh, ring(added)) {
			t.Fatalf("%q after %q: sure of %d new rows", added, old, len(fresh))
		}
	}
	if sureOf < 500 {
		t.Errorf("sure of only %d of 2000 logs", sureOf)
	}
}
